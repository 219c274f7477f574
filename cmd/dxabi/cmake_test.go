package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// The recipe of docs/integration.md follows a header in a subfolder, outlives its
// deletion, and does nothing when nothing has changed.
func TestTheCMakeRecipe(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs CMake")
	}
	page, err := os.ReadFile("../../docs/integration.md")
	if err != nil {
		t.Fatal(err)
	}
	recipe := string(regexp.MustCompile("(?s)```cmake\n(.*?)```").FindSubmatch(page)[1])
	for generator, tool := range map[string]string{"Ninja": "ninja", "Unix Makefiles": "make"} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			for _, program := range []string{"cmake", "g++", tool} {
				if _, err := exec.LookPath(program); err != nil && os.Getenv("DXABI_REQUIRE_COMPILERS") == "" {
					t.Skip(err)
				}
			}
			dir := filepath.Join(t.TempDir(), "my engine")
			write := func(name, text string) {
				time.Sleep(20 * time.Millisecond) // so that its time differs from the last build's
				name = filepath.Join(dir, name)
				if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil || os.WriteFile(name, []byte(text), 0o666) != nil {
					t.Fatal("cannot write", name)
				}
			}
			run := func(program string, args ...string) string {
				cmd := exec.Command(program, args...)
				cmd.Dir = dir
				out, err := cmd.CombinedOutput()
				if err != nil {
					t.Fatalf("%s %s: %v\n%s", program, args, err, out)
				}
				return string(out)
			}
			expectSize := func(want string) {
				t.Helper()
				run("cmake", "--build", "build")
				if got := run("build/engine"); got != want {
					t.Fatalf("the struct has %s bytes, want %s", got, want)
				}
			}
			const shader = "ConstantBuffer<Light> light;\nfloat4 main() : SV_Target { return light.color; }\n"
			write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.21)\nproject(engine CXX)\nset(CMAKE_CXX_STANDARD 17)\nadd_executable(engine main.cpp)\n"+recipe)
			write("main.cpp", "#include <cstdio>\n#include \"object.h\"\nint main() { std::printf(\"%d\", int(sizeof(shaders::Light))); }\n")
			write("shaders/object.hlsl", "#include \"common/light.hlsli\"\n"+shader)
			write("shaders/common/light.hlsli", "struct Light { float4 color; };\n")
			run("cmake", "-G", generator, "-B", "build", "-DCMAKE_CXX_COMPILER=g++")
			expectSize("16")
			write("shaders/common/light.hlsli", "struct Light { float4 color, spot; };\n")
			expectSize("32")

			write("shaders/object.hlsl", "#include \"common/light.hlsli\"\n\n"+shader)
			if out := run("cmake", "--build", "build"); !strings.Contains(out, "object.stamp") || strings.Contains(out, "main.cpp") {
				t.Errorf("an edit that leaves the interface alone should run gen and no compiler:\n%s", out)
			}
			if out := run("cmake", "--build", "build"); strings.Contains(out, "object.stamp") {
				t.Errorf("gen ran although nothing had changed:\n%s", out)
			}

			write("shaders/object.hlsl", "struct Light { float4 color, spot, fog; };\n"+shader)
			os.Remove(filepath.Join(dir, "shaders/common/light.hlsli"))
			expectSize("48")
		})
	}
}
