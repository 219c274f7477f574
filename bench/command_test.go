package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"
)

// A tree is the texts of files, by name.
type tree map[string]string

// benchCommand runs dxabi in trees of 1, 10 and 100 times a usual size. Each run must
// end by saying that it read so many shaders. It reports CPU time and peak memory.
func benchCommand(b *testing.B, usual int, args string, generate func(shaders int) tree) {
	program := filepath.Join(b.TempDir(), "dxabi.exe")
	if out, err := exec.Command("go", "build", "-o", program, "../cmd/dxabi").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	for _, times := range []int{1, 10, 100} {
		b.Run(fmt.Sprintf("size=%dx/impl=fast", times), func(b *testing.B) {
			dir := b.TempDir()
			for name, text := range generate(usual * times) {
				if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
					b.Fatal(err)
				}
			}
			var cpu time.Duration
			var peak int64
			for b.Loop() {
				cmd := exec.Command(program, strings.Fields(args)...)
				cmd.Dir = dir
				out, err := cmd.CombinedOutput()
				if err != nil || !strings.HasPrefix(string(out), fmt.Sprint(usual*times, " shaders read")) {
					b.Fatalf("%v\n%.2000s", err, out)
				}
				cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
				if runtime.GOOS == "linux" { // where it is in kilobytes
					peak = max(peak, reflect.ValueOf(cmd.ProcessState.SysUsage()).Elem().FieldByName("Maxrss").Int()<<10)
				}
			}
			b.ReportMetric(cpu.Seconds()/float64(b.N), "cpu-sec/op")
			b.ReportMetric(float64(peak), "peak-B")
		})
	}
}

// BenchmarkProjectGrowth checks 200 to 20,000 permutations: for each material, a pipeline
// of 4 vertex and 96 pixel shaders. All include one header of 40 structs and 200 functions.
func BenchmarkProjectGrowth(b *testing.B) {
	benchCommand(b, 200, "check --werror", func(shaders int) tree {
		var common, project strings.Builder
		for i := range 40 {
			fmt.Fprintf(&common, "struct Block%d { float4x4 transform; float3 color; float range; uint flags; float4 lights[TAPS]; };\n", i)
			fmt.Fprintf(&common, "ConstantBuffer<Block%d> block%[1]d : register(b%[1]d, space1);\n", i)
		}
		for i := range 200 {
			fmt.Fprintf(&common, "float3 Light%d(float3 n) { return saturate(dot(n, block%d.lights[TAPS - 1].xyz)) * block%[2]d.color; }\n", i, i%40)
		}
		common.WriteString("struct Pixel { float4 clip : SV_Position; float3 normal : NORMAL;\n#if SKINNED\nfloat weight : WEIGHT;\n#endif\n};\n")
		files := tree{"common.hlsli": common.String(), "engine.rootsig": "DescriptorTable(CBV(b0, space=1, numDescriptors=40)), CBV(b0)"}
		project.WriteString("version = 1\nrootsig = 'engine.rootsig'\n")
		for i := range shaders / 100 {
			files[fmt.Sprintf("m%d.hlsl", i)] = fmt.Sprintf(`#include "common.hlsli"
cbuffer Material : register(b0) { float4 tint%d; };
Pixel Place(uint id : SV_VertexID) { Pixel p = (Pixel)0; p.clip = block0.transform[id & 3]; return p; }
float4 Shade(Pixel p) : SV_Target { return tint%[1]d * float4(Light%d(p.normal) + FOG * Light1(p.normal), MODE); }
`, i, i%200)
			fmt.Fprintf(&project, `[[shader]]
name = 'vs%d'
file = 'm%[1]d.hlsl'
profile = 'vs_6_6'
entry = 'Place'
defines = { SKINNED = [0, 1], TAPS = [1, 4], FOG = 0, MODE = 0 }
[[shader]]
name = 'ps%[1]d'
file = 'm%[1]d.hlsl'
profile = 'ps_6_6'
entry = 'Shade'
defines = { SKINNED = [0, 1], TAPS = [1, 4], FOG = [0, 1], MODE = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11] }
[[pipeline]]
name = 'm%[1]d'
shaders = ['vs%[1]d', 'ps%[1]d']
`, i)
		}
		files["dxabi.toml"] = project.String()
		return files
	})
}

// textureShaders gives a list of shaders that each use a texture of their own, and a file with a line for each of those.
func textureShaders(shaders int, register, file, start, line, end string) tree {
	var list, rows strings.Builder
	for i := range shaders {
		fmt.Fprintf(&list, "s.hlsl -T ps_6_0 -DNAME=texture%d -DREGISTER=t%[1]d\n", i)
		fmt.Fprintf(&rows, line, i)
	}
	return tree{
		"s.hlsl": "Texture2D NAME " + register + "; float4 main() : SV_Target { return NAME[uint2(0, 0)]; }", "all.txt": list.String(),
		file: start + rows.String() + end,
	}
}

// BenchmarkLockGrowth grows the shaders and the rows of their binding table together.
func BenchmarkLockGrowth(b *testing.B) {
	benchCommand(b, 400, "bindings lock --check -o table.csv @all.txt", func(shaders int) tree {
		return textureShaders(shaders, "", "table.csv", "ResourceName,Binding,Space\n", "texture%d,t%[1]d,0\n", "")
	})
}

// BenchmarkHostRootSignatureGrowth grows the shaders and the ranges of their root signature together.
func BenchmarkHostRootSignatureGrowth(b *testing.B) {
	benchCommand(b, 400, "check --rootsig engine.rootsig @all.txt", func(shaders int) tree {
		return textureShaders(shaders, ": register(REGISTER)", "engine.rootsig", "DescriptorTable(", "SRV(t%d),\n", "CBV(b0))")
	})
}
