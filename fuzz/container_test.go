package fuzz

import (
	"errors"
	"slices"
	"testing"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/container"
	"github.com/dxabi/dxabi/fuzz/internal/build"
	"github.com/dxabi/dxabi/ref"
	refcontainer "github.com/dxabi/dxabi/ref/container"
)

// containerReflector has read every earlier input of the process, good or bad.
var containerReflector fast.Reflector

var containerEverything = abi.Options{Ops: true, Heap: true, Usage: true, Digest: true}

// containerTwins reflects data by both twins, which must agree on that and on its
// bindings, and gives the result.
func containerTwins(t failer, data []byte, opts abi.Options) (*abi.Shader, error) {
	t.Helper()
	wantBindings, wantErr := ref.Bindings(data)
	gotBindings, gotErr := containerReflector.Bindings(data)
	agree(t, wantErr, gotErr)
	agree(t, wantBindings, gotBindings)

	want, wantErr := ref.ReflectWith(data, opts)
	input := slices.Clone(data)
	got, gotErr := containerReflector.ReflectWith(input, opts)
	clear(input) // a result must not alias it
	agree(t, wantErr, gotErr)
	agree(t, want, got)
	if _, typed := errors.AsType[*abi.FormatError](gotErr); gotErr != nil && !typed {
		t.Fatalf("error %v is not a FormatError", gotErr)
	}
	return want, gotErr
}

// containerShader is containerTwins for parts that must be read.
func containerShader(t failer, parts ...build.Part) *abi.Shader {
	t.Helper()
	s, err := containerTwins(t, build.Container(parts...), abi.Options{})
	if err != nil {
		t.Fatalf("refused: %v", err)
	}
	return s
}

func containerParts(t failer, data []byte) (parts []build.Part) {
	t.Helper()
	var f container.File
	if err := f.Reset(data); err != nil {
		t.Fatalf("%v", err)
	}
	for _, p := range f.Parts() {
		parts = append(parts, build.Part{Tag: string(p.Tag[:]), Data: f.Contents(p)})
	}
	return parts
}

// containerSeedParts gives the parts with a tag from corpus files.
func containerSeedParts(f *testing.F, tag string, patterns ...string) (seeds [][]byte) {
	for _, pattern := range patterns {
		for _, data := range corpusFiles(f, pattern) {
			for _, p := range containerParts(f, data) {
				if p.Tag == tag {
					seeds = append(seeds, p.Data)
				}
			}
		}
	}
	return seeds
}

func FuzzContainer(f *testing.F) {
	for _, data := range corpusFiles(f, "containers/[ls]*[^g].dxil") {
		f.Add(data)
	}
	for seed := range 5 {
		s := containerFXCShader.Example(seed)
		f.Add(build.Container(build.RDEF(s), build.Tokens(s), build.Features(s.Features)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		agree(t, refcontainer.Detect(data), container.Detect(data))
		containerTwins(t, data, containerEverything)
	})
}

func FuzzReflectionFile(f *testing.F) {
	for _, name := range []string{"struct_nested", "library_raytracing"} {
		f.Add(corpusFiles(f, "containers/"+name+"_stripped.dxil")[0], corpusFiles(f, "containers/"+name+"_reflection_only.dxil")[0])
	}
	f.Fuzz(func(t *testing.T, data, reflection []byte) {
		containerTwins(t, data, abi.Options{Reflection: reflection})
	})
}

func FuzzRDAT(f *testing.F) {
	for _, data := range containerSeedParts(f, "RDAT", "subobjects/[a-l]*.dxil") {
		f.Add(data)
	}
	for seed := range 10 {
		f.Add(build.RDAT(containerLibrary.Example(seed), true).Data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		containerTwins(t, build.Container(build.Part{Tag: "RDAT", Data: data}), abi.Options{})
	})
}

func FuzzPSV0(f *testing.F) {
	for seed := range 20 {
		s := containerPipeline.Example(seed)
		f.Add(build.PSV(s, seed%5).Data, build.Signature("ISG1", containerByRegister(s.Inputs), false).Data)
	}
	const pattern = "containers/[as]*_validator_*.dxil"
	inputs := containerSeedParts(f, "ISG1", pattern)
	for i, data := range containerSeedParts(f, "PSV0", pattern) {
		f.Add(data, inputs[i])
	}
	f.Fuzz(func(t *testing.T, data, inputs []byte) {
		containerTwins(t, build.Container(build.Part{Tag: "PSV0", Data: data}, build.Part{Tag: "ISG1", Data: inputs}), abi.Options{})
	})
}

var containerSignatureTags = []string{"ISGN", "OSGN", "PCSG", "OSG5", "ISG1", "OSG1", "PSG1"}

func FuzzSignaturePart(f *testing.F) {
	for i, tag := range containerSignatureTags {
		f.Add(uint8(i), build.Signature(tag, containerRows.Example(i), tag[0] != 'I').Data)
	}
	f.Fuzz(func(t *testing.T, which uint8, data []byte) {
		tag := containerSignatureTags[int(which)%len(containerSignatureTags)]
		containerTwins(t, build.Container(build.Part{Tag: tag, Data: data}), abi.Options{})
	})
}

func FuzzRDEF(f *testing.F) {
	for seed := range 20 {
		f.Add(build.RDEF(containerFXCShader.Example(seed)).Data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		containerTwins(t, build.Container(build.Part{Tag: "RDEF", Data: data}), abi.Options{})
	})
}

func FuzzTokens(f *testing.F) {
	for seed := range 20 {
		f.Add(build.Tokens(containerFXCShader.Example(seed)).Data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		containerTwins(t, build.Container(build.Part{Tag: "SHEX", Data: data}), abi.Options{})
	})
}

func FuzzDigest(f *testing.F) {
	for size := range 65 { // every way for the last block to be filled
		f.Add(slices.Repeat([]byte{0xa5}, size), uint16(31*size))
	}
	var file container.File
	f.Fuzz(func(t *testing.T, contents []byte, flip uint16) {
		data := build.Container(build.Part{Tag: "PRIV", Data: contents})
		state := func(want abi.Digest) [16]byte {
			plain, err := refcontainer.Parse(data)
			agree(t, nil, errors.Join(err, file.Reset(data)))
			agree(t, [2]abi.Digest{want, want}, [2]abi.Digest{plain.Digest(), file.Digest()})
			agree(t, plain.Sum(), file.Sum())
			return file.Sum()
		}
		sum := state(abi.DigestUnsigned)
		for _, bypass := range []byte{1, 2} {
			copy(data[4:], slices.Repeat([]byte{bypass}, 16))
			state(abi.DigestBypassed)
		}
		copy(data[4:], sum[:])
		state(abi.DigestSigned)
		if len(contents) > 0 {
			data[len(data)-1-int(flip/8)%len(contents)] ^= 1 << (flip % 8)
			state(abi.DigestCorrupt)
		}
	})
}
