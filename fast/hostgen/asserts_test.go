package hostgen

import (
	"fmt"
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
	t.Parallel()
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
	// One compiler run takes several faults, as long as each is in another place.
	for _, faults := range [][]struct{ old, new, want string }{{
		{"Float3 position; float age;", "float age; Float3 position;", "Particle.age is at offset 12"},
		{"Slot weights[2];", "float weights[2], pads[6];", "Frame.weights is float[2]"},
		{"struct { float gain; }", "struct { char gain; }", "FrameBloom.gain is float"},
		{"float radius;", "int radius;", "Light.range is float"},
	}, {
		{"float age;", "float age, extra;", "Particle takes 16 bytes"},
		{"float cone[2]; float pad[2];", "float cone[2]; float pad[1];", "Frame.lamps is Light[2]"},
	}, {
		{"float age;", "std::uint16_t age;", "Particle.age is float"},
		{"float cone[2];", "unsigned cone[2];", "Light.cone is float2"},
	}} {
		header := engineHeader
		for _, f := range faults {
			header = strings.Replace(header, f.old, f.new, 1)
		}
		out, _ := compileHeader(t, header, source)
		for _, f := range faults {
			if !strings.Contains(out, "static assertion failed: "+f.want) {
				t.Errorf("with %q: want %q, got %s", f.new, f.want, out)
			}
		}
	}
}

func TestAssertsCheckScalarTypes(t *testing.T) {
	toolchains[1].require(t)
	t.Parallel()
	var source, header strings.Builder
	header.WriteString("#include <array>\n#include <cstdint>\nenum class Mode : int { A };\nstruct Angle { float radians; };\n")
	cases := []struct {
		hlsl, host string
		passes     bool
	}{
		{"float v", "Angle v", true}, {"uint v", "Mode v", true}, {"bool v", "int v", true}, {"uint2 v", "std::uint64_t v", true},
		{"int v[2]", "std::array<std::int32_t, 2> v", true}, {"double v", "const double v", true},
		{"float v", "Mode v", false}, {"uint v", "int v", false}, {"bool v", "float v", false}, {"double v", "float v[2]", false},
		{"float v[2][2]", "int v[2][2]", false}, {"int v[2]", "std::array<float, 2> v", false}, {"uint v", "std::uint16_t v[2]", false},
	}
	for i, c := range cases {
		fmt.Fprintf(&source, "struct S%d { %s; }; StructuredBuffer<S%[1]d> b%[1]d;\n", i, c.hlsl)
		fmt.Fprintf(&header, "struct S%d { %s; };\n", i, c.host)
	}
	asserts, _, err := Generate(fromSource(t, map[string]string{"a.hlsl": source.String()}, "a.hlsl"), Options{Language: CPP, AssertsOnly: true, Includes: []string{"engine.h"}})
	if err != nil {
		t.Fatal(err)
	}
	out, _ := compileHeader(t, header.String(), asserts)
	for i, c := range cases {
		if strings.Contains(out, fmt.Sprintf("static assertion failed: S%d.v is", i)) == c.passes {
			t.Errorf("%q for %q: want it to pass: %v", c.host, c.hlsl, c.passes)
		}
	}
}

func TestWhatIsAsserted(t *testing.T) {
	files := map[string]string{
		"a.hlsl": "struct Fog { float fogDensity; }; struct Tint { float a; }; struct View { Fog fog; float4x4 viewProjection; };" +
			"cbuffer c_View { View g_View; }; cbuffer Post { Tint tint; float gain; };",
		"b.hlsl": "struct Other { int n; }; struct Tint { uint b; }; cbuffer c_View { Other g_Other; }; cbuffer Post { Tint tint; float gain; };",
	}
	shaders := fromSource(t, files, "a.hlsl", "b.hlsl")
	opts := Options{Language: CPP, AssertsOnly: true}
	if _, _, err := Generate(shaders, opts); err == nil || !strings.Contains(err.Error(), `"Tint"`) || strings.Contains(err.Error(), "c_View") {
		t.Errorf("want a conflict of Tint alone, got %v", err)
	}
	opts.Names = map[string]string{"Tint": "-"}
	generates(t, opts, shaders, "offsetof(Post, gain)", "offsetof(View, viewProjection)", "!(Tint", "!Post2", "!c_View")
	opts.Names, opts.Only, opts.Naming = map[string]string{"View.fog": "mist", "Post": "Unasked"}, []string{"View"}, "m_snake_case"
	generates(t, opts, shaders, "offsetof(View, m_view_projection)", "offsetof(View, mist)", "offsetof(Fog, m_fog_density)", "!Unasked", "!Other")
	opts.Names, opts.Only, opts.Naming = map[string]string{"c_View": "Wrapper"}, []string{"c_View"}, "camelCase_"
	generates(t, opts, shaders[:1], "offsetof(Wrapper, gView_)")
}

// TestAssertsAcceptGenerated holds the generated structs to the assertions.
func TestAssertsAcceptGenerated(t *testing.T) {
	toolchains[1].require(t)
	t.Parallel()
	shaders := append(corpusShaders(t, "layout/*.dxil"), append(corpusShaders(t, "random/*1.dxil"), awkwardShader())...)
	p, err := newPlan(shaders, Options{Language: CPP})
	if err != nil {
		t.Fatal(err)
	}
	structs, _, _ := Generate(shaders, Options{Language: CPP})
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
