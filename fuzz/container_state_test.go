package fuzz

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
	bw "github.com/dxabi/dxabi/fuzz/internal/bitwriter"
	"github.com/dxabi/dxabi/fuzz/internal/build"
	"pgregory.net/rapid"
)

// The tokens are those of d3d12TokenizedProgramFormat.hpp.
func TestFXCStageStateComesBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		below := func(n uint32) uint32 { return rapid.Uint32Range(1, n-1).Draw(t, "n") }
		declare := func(op, value uint32, rest ...uint32) []byte { return build.Instruction(op|value<<11, rest...) }
		read := func(stage abi.Stage, body []byte, parts ...build.Part) *abi.Shader {
			return containerShader(t, append(parts, build.Program(stage, abi.Model{Major: 5}, body))...)
		}
		g := abi.Geometry{Input: abi.PrimitiveLineAdjacency, Output: abi.PrimitiveTriangle, MaxVertices: below(1025), Instances: below(33)}
		agree(t, g, read(abi.StageGeometry, slices.Concat(declare(93, 6), declare(92, 5), declare(94, 0, g.MaxVertices), declare(206, 0, g.Instances))).Geometry)

		h := abi.Tessellation{Domain: abi.Domain(below(4)), InputControlPoints: below(33), OutputControlPoints: below(33), Partitioning: abi.Partitioning(below(5)), Topology: abi.Topology(below(5))}
		agree(t, h, read(abi.StageHull, slices.Concat(declare(147, h.InputControlPoints), declare(148, h.OutputControlPoints),
			declare(149, uint32(h.Domain)), declare(150, uint32(h.Partitioning)), declare(151, uint32(h.Topology)))).Tessellation)

		const shared = 31<<12 | 1<<20
		size, stride, count := below(4096), below(64), below(64)
		agree(t, size+stride*count, read(abi.StageCompute, slices.Concat(declare(159, 0, shared, 0, size), declare(160, 0, shared, 1, stride, count))).GroupSharedSize)

		mode, register := below(8), below(32)
		inputs := []abi.SignatureElement{
			{Semantic: "A", Register: abi.Register(register), Mask: 3, Type: abi.ScalarFloat32},
			{Semantic: "B", Register: abi.Register(register), Mask: 12, Used: 8, Type: abi.ScalarFloat32},
		}
		s := read(abi.StagePixel, slices.Concat(declare(106, 4), declare(98, mode, 2|8<<4|1<<12|1<<20, register)), build.Signature("ISGN", inputs, false))
		inputs[1].Interpolation = abi.Interpolation(mode)
		agree(t, inputs, s.Inputs)
		agree(t, abi.StageState{EarlyDepthStencil: true, SampleFrequency: mode >= 6}, s.StageState)
	})
}

func TestValuesFromALaterCompilerKeepTheRest(t *testing.T) {
	library := &abi.Shader{
		Resources:  []abi.Resource{{Name: "Grid", Kind: 19, Count: 1}},
		Functions:  []abi.Function{{Name: "Novel", Stage: 17}, {Name: "Sky", Stage: abi.StageMiss, PayloadSize: 16}},
		Subobjects: []abi.Subobject{{Name: "Later", Kind: 13}, {Name: "Curves", Kind: abi.SubobjectHitGroup, Type: 3}},
	}
	got := containerShader(t, build.RDAT(library, true))
	agree(t, []any{library.Resources, library.Functions, library.Subobjects}, []any{got.Resources, got.Functions, got.Subobjects})
	agree(t, []string{`"Grid" is a resource of kind 19`, `"Novel" is a shader of kind 16`, `"Later" is a subobject of kind 13`, `"Curves" is a hit group of type 2`}, got.NotUnderstood())

	s := bw.NewShader()
	s.Declare(library.Resources[0])
	s.Finish("xs", abi.Model{Major: 7}, "main")
	got = containerShader(t, build.PSV(&abi.Shader{Stage: 17}, 3), build.Part{Tag: "DXIL", Data: plainBitcode(s.Block())})
	agree(t, []string{"the shader is of kind 16", `"Grid" is a resource of kind 19`}, got.NotUnderstood())
}

func TestLibraryWithoutRuntimeData(t *testing.T) {
	parts := slices.DeleteFunc(containerParts(t, corpusFiles(t, "stages/noinline_first.dxil")[0]), func(p build.Part) bool { return p.Tag == "RDAT" })
	s, err := containerTwins(t, build.Container(parts...), containerEverything)
	if err != nil || s.Missing&abi.MissingFunctions == 0 {
		t.Errorf("got %+v (%v), which should lack its functions", s, err)
	}
}

// TestFXCContainersOfAFolder holds the readers to real output of FXC, which this repository
// cannot contain. The code and RDEF are read by different means, so each checks the other.
func TestFXCContainersOfAFolder(t *testing.T) {
	folder := os.Getenv("DXABI_FXC_CONTAINERS")
	if folder == "" {
		t.Skip("DXABI_FXC_CONTAINERS names no folder")
	}
	found := 0
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		if bytes.HasPrefix(data, []byte("DXBC")) && slices.ContainsFunc(containerParts(t, data), func(p build.Part) bool { return p.Tag == "SHDR" || p.Tag == "SHEX" }) {
			found++
			t.Run(entry.Name(), func(t *testing.T) { checkFXCContainer(t, data) })
		}
		return err
	})
	if err != nil || found == 0 {
		t.Fatalf("%d of FXC's containers are in %s (%v)", found, folder, err)
	}
}

func checkFXCContainer(t *testing.T, data []byte) {
	whole, err := containerTwins(t, data, containerEverything)
	if err != nil {
		t.Fatal(err)
	}
	code := containerShader(t, slices.DeleteFunc(containerParts(t, data), func(p build.Part) bool { return p.Tag == "RDEF" })...)
	for _, declared := range code.Resources {
		holds := func(r abi.Resource) bool {
			return r.Class == declared.Class && r.Space == declared.Space && r.Kind == declared.Kind &&
				r.Register <= declared.Register && uint64(declared.Register) < uint64(r.Register)+uint64(r.Count)
		}
		if !slices.ContainsFunc(whole.Resources, holds) {
			t.Errorf("the code declares %+v, which RDEF lacks", declared)
		}
	}
	var r fast.Reflector
	if n := testing.AllocsPerRun(2, func() { r.Reflect(data) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
