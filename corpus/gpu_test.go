package corpus

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl"
	"github.com/dxabi/dxabi/fast/hostgen"
	"github.com/dxabi/dxabi/fast/pack"
)

// These match the structs of vulkan/gpu_values.hlsli under every layout.
type (
	gpuUniforms struct {
		Origin    [2]float32
		First     float32
		Direction [3]float32
		Taps      [2][2]float32
		Columns   [3][2]float32
		Enabled   bool
		Inner     [2]struct {
			Color [3]float32
			Flag  uint16
		}
		AfterArray float32
		Rows       [2][3]float32
		Wide       float64
		Shorts     [3]int16
		Single     [1][3]float32
	}
	gpuItem struct {
		Position, Velocity [3]float32
		Turn               [2][3]float32
		ID                 uint64
		Cells              [2][3]int32
		Last               float32
	}
	gpuPush struct {
		Index          uint32
		Scale, Weights [2]float32
		Tint           [3]float32
	}
)

// countInto sets the numbers in v to those that follow count, and gives the last.
func countInto(v reflect.Value, count int) int {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			count = countInto(v.Field(i), count)
		}
		return count
	case reflect.Array:
		for i := range v.Len() {
			count = countInto(v.Index(i), count)
		}
		return count
	case reflect.Bool:
		v.SetBool(true)
	default:
		v.Set(reflect.ValueOf(count + 1).Convert(v.Type()))
	}
	return count + 1
}

func writeTestFile(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
}

// packToFile writes values in the layout of a buffer to the file prefix.name.
func packToFile[T any](t *testing.T, s *abi.Shader, prefix, name string, values ...T) {
	t.Helper()
	plan, err := pack.Compile[T](s, name)
	if err != nil {
		t.Fatal(err)
	}
	data := make([]byte, plan.Size()*len(values))
	for i := range values {
		if err := plan.Write(data[i*plan.Size():], &values[i]); err != nil {
			t.Fatal(err)
		}
	}
	writeTestFile(t, prefix+"."+name, data)
}

func skipWithoutGPU(t *testing.T, missing string) {
	t.Helper()
	if os.Getenv("DXABI_REQUIRE_COMPILERS") != "" {
		t.Fatalf("%s is required", missing)
	}
	fmt.Printf("skipping the test on a Vulkan driver, since %s is not installed\n", missing)
	t.SkipNow()
}

// TestGPUReadsEveryValue has DXC's modules, on Mesa's software driver, read what generated
// C++ structs and pack plans hold. The layouts come from the source.
func TestGPUReadsEveryValue(t *testing.T) {
	if testing.Short() {
		t.Skip("-short leaves out the compiler and the driver")
	}
	t.Parallel()
	probe := exec.CommandContext(t.Context(), "g++", "-x", "c++", "-E", "-o", os.DevNull, "-")
	probe.Stdin = strings.NewReader("#include <vulkan/vulkan.h>")
	if probe.Run() != nil {
		skipWithoutGPU(t, "g++ or libvulkan-dev")
	}
	var data struct {
		Uniforms gpuUniforms
		Items    [2]gpuItem
		Push     gpuPush
	}
	var want strings.Builder
	for n := range countInto(reflect.ValueOf(&data).Elem(), 0) {
		fmt.Fprint(&want, n+1, " ")
	}
	dir, layouts := t.TempDir(), []string{"default", "gl", "scalar", "dx"}
	for _, layout := range layouts {
		path := "vulkan/gpu_" + layout + ".hlsl"
		s, err := hlsl.Reflect(nil, path, dxcArgs(t, path)...)
		if err != nil {
			t.Fatal(err)
		}
		header, _, err := hostgen.Generate([]*abi.Shader{s}, hostgen.Options{Language: hostgen.CPP, Namespace: layout + "_layout"})
		if err != nil {
			t.Fatal(err)
		}
		writeTestFile(t, filepath.Join(dir, layout+".h"), header)
		packed := filepath.Join(dir, layout+"-packed")
		packToFile(t, s, packed, "uniforms", data.Uniforms)
		packToFile(t, s, packed, "items", data.Items[:]...)
		packToFile(t, s, packed, "push", data.Push)
	}
	run := func(in string, command ...string) string {
		cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
		var stderr strings.Builder
		cmd.Dir, cmd.Stderr, cmd.Env = in, &stderr, append(os.Environ(), "MESA_SHADER_CACHE_DISABLE=true")
		out, err := cmd.Output()
		if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 77 {
			skipWithoutGPU(t, "mesa-vulkan-drivers")
		} else if err != nil {
			t.Fatalf("%v: %v\n%.4000s", command, err, &stderr)
		}
		return string(out)
	}
	fill, gpu := filepath.Join(dir, "fill"), filepath.Join(dir, "run")
	run(".", "g++", "-std=c++17", "-Wall", "-Wextra", "-Werror", "-I", dir, "-o", fill, "testdata/gpu/fill.cpp")
	run(".", "g++", "-std=c++17", "-Wall", "-Wextra", "-Werror", "-o", gpu, "testdata/gpu/run.cpp", "-lvulkan")
	run(dir, fill)
	read := func(layout, files string) string {
		files = filepath.Join(dir, files)
		return run(".", gpu, "vulkan/gpu_"+layout+".spv", files+".uniforms", files+".items", files+".push")
	}
	for _, layout := range layouts {
		for _, files := range []string{layout, layout + "-packed"} {
			if got := read(layout, files); got != want.String() {
				t.Errorf("%s: the shader read\n%s\nwant\n%s", files, got, &want)
			}
		}
	}
	if read("default", "scalar") == want.String() {
		t.Error("the shader read the right values from buffers in another layout")
	}
}
