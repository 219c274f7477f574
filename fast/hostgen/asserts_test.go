package hostgen

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
)

const engineHeader = `#pragma once
#include <cstdint>
struct Float3 { float x, y, z; };
struct Slot { float value, pad[3]; };
template <class T, int> struct Keyed { T key; };
namespace gfx {
struct Base { Float3 color; };
struct Lamp : Base { float radius; float cone[2]; float pad[2]; };
struct alignas(256) FrameData {
    Lamp lamps[2];
    Slot weights[2];
    struct { float gain; } bloom;
    struct { float time; } clock;
    std::uint32_t pad[2];
    Keyed<float, 1> keyed;
    std::uint32_t bits : 3;
};
}
struct Particle { Float3 position; float age; };
`

func engineShader() *abi.Shader {
	base := at(0, "Base", structOf("Base", 12, at(0, "color", vector(abi.ScalarFloat32, 3))))
	base.Base = true
	lamp := structOf("Light", 24, base, at(12, "range", float), at(16, "cone", vector(abi.ScalarFloat32, 2)))
	return shaderOf("scene",
		cbuffer("Frame", 128, at(0, "lamps", arrayOf(lamp, 32, 2)), at(64, "weights", arrayOf(float, 16, 2)),
			at(96, "bloom", structOf("", 4, at(0, "gain", float))), at(100, "time", float), at(104, "debug", float),
			at(112, "keyed", structOf("Keyed<float, 1>", 4, at(0, "key", float))), bitsAt(116, "bits", abi.ScalarUint32, 0, 3)),
		structured("particles", structOf("Particle", 16, at(0, "position", vector(abi.ScalarFloat32, 3)), at(12, "age", float))),
		structured("counts", abi.Type{Scalar: abi.ScalarUint32, Size: 4}))
}

func compileHeader(t *testing.T, header string, source []byte) (string, error) {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "engine.h"), []byte(header))
	writeFile(t, filepath.Join(dir, "asserts.h"), source)
	writeFile(t, filepath.Join(dir, "main.cpp"), []byte(`#include "asserts.h"`+"\n"))
	out, err := run(t, dir, "g++", "-std=c++11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only", "main.cpp")
	return string(out), err
}

func TestAssertsCatchDrift(t *testing.T) {
	toolchains[1].require(t)
	source, _, err := Generate([]*abi.Shader{engineShader()}, Options{
		Language: CPP, AssertsOnly: true, Includes: []string{"engine.h"},
		Names: map[string]string{
			"Frame": "gfx::FrameData", "Light": "gfx::Lamp", "Light.range": "radius", "Frame.time": "clock.time", "Frame.debug": "-",
			"Keyed<float, 1>": "Keyed<float, 1>",
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	if out, err := compileHeader(t, engineHeader, source); err != nil {
		t.Fatalf("matching structs fail: %s\n%s", out, source)
	}
	for _, c := range []struct{ old, new, want string }{
		{"Float3 position; float age;", "float age; Float3 position;", "Particle.age is at offset 12"},
		{"float age;", "float age, extra;", "Particle takes 16 bytes"},
		{"float age;", "std::uint16_t age;", "Particle.age is float"},
		{"Slot weights[2];", "float weights[2], pads[6];", "Frame.weights is float[2]"},
		{"float cone[2]; float pad[2];", "float cone[2]; float pad[1];", "Frame.lamps is Light[2]"},
		{"struct { float gain; }", "struct { char gain; }", "FrameBloom.gain is float"},
	} {
		out, err := compileHeader(t, strings.Replace(engineHeader, c.old, c.new, 1), source)
		if err == nil || !strings.Contains(out, "static assertion failed: "+c.want) {
			t.Errorf("with %q: want %q, got %s", c.new, c.want, out)
		}
	}
}

// TestAssertsAcceptGenerated holds the generated structs to the assertions.
func TestAssertsAcceptGenerated(t *testing.T) {
	toolchains[1].require(t)
	shaders := append(corpusShaders(t, "layout/*.dxil"), append(corpusShaders(t, "random/*.dxil"), awkwardShader())...)
	p, err := newPlan(shaders, Options{Language: CPP})
	if err != nil {
		t.Fatal(err)
	}
	structs, _ := printCPP(p)
	names := map[string]string{}
	for _, r := range p.records {
		names[r.typ.name] = r.typ.name
	}
	asserts, _, err := Generate(shaders, Options{Language: CPP, AssertsOnly: true, Namespace: "shaders", Includes: []string{"engine.h"}, Names: names})
	if err != nil {
		t.Fatal(err)
	}
	if out, err := compileHeader(t, string(structs), asserts); err != nil {
		t.Errorf("%.4000s", out)
	}
}
