package fuzz

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/container"
	"github.com/dxabi/dxabi/fuzz/internal/build"
	"github.com/dxabi/dxabi/ref"
	refcontainer "github.com/dxabi/dxabi/ref/container"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// containerRefused expects both twins to refuse data with a message that starts with want.
func containerRefused(t *testing.T, data []byte, opts abi.Options, want string) {
	t.Helper()
	_, plainErr := ref.ReflectWith(data, opts)
	_, fastErr := containerReflector.ReflectWith(data, opts)
	for _, err := range []error{plainErr, fastErr} {
		if _, typed := errors.AsType[*abi.FormatError](err); !typed || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// containerPatched gives data with words written over it from an offset.
func containerPatched(data []byte, at int, words ...uint32) []byte {
	data = slices.Clone(data)
	copy(data[at:], build.Words(words...))
	return data
}

func containerOf(tag string, data ...[]byte) []byte {
	return build.Container(build.Part{Tag: tag, Data: slices.Concat(data...)})
}

func TestOtherKindsOfFileAreNamed(t *testing.T) {
	for start, kind := range map[string]string{
		"":                                        "an empty file",
		"Microsoft C/C++ MSF 7.00\r\n\x1aDS":      "a PDB",
		"BC\xc0\xde\x21\x0c\x00\x00":              "bare LLVM bitcode",
		"\xde\xc0\x17\x0b\x00\x00\x00\x00":        "bare LLVM bitcode",
		"MTLB\x01\x80":                            "a Metal library",
		"\x7fELF\x02":                             "an ELF file",
		"MZ\x90\x00\x03":                          "a Windows executable",
		"PK\x03\x04":                              "a zip archive",
		"\x1f\x8b\x08":                            "a gzip file",
		"version https://git-lfs.github.com/":     "a Git LFS pointer",
		"\x00\x03\xfe\xff":                        "a Direct3D 9 vertex shader",
		"\x00\x03\xff\xff":                        "a Direct3D 9 pixel shader",
		"\x60\x00\x00\x00\x06\x00\x00\x00DXIL":    "a DXIL program without its container",
		"DXBC_INLINE float4 main() { return 1; }": "text",
		"STATIC_ASSERT(  DXIL == 1);":             "text",
		"\x00\x01\x02":                            "a file of unknown kind",
	} {
		if container.Detect([]byte(start)) || refcontainer.Detect([]byte(start)) {
			t.Errorf("%q passes for a container", start)
		}
		containerRefused(t, []byte(start), abi.Options{}, "header+0x0: wrong kind of file: "+kind+", not a shader container")
	}
}

func TestBadContainersGiveCausePartAndOffset(t *testing.T) {
	w, none := build.Words, uint32(1<<32-1)
	good := containerOf("SFI0", w(0, 0))
	strs := build.Section{Type: build.Strings, Data: []byte("abc\x00last")}
	library := func(sections ...build.Section) []byte {
		return build.Container(build.Sections(append(sections, strs)...))
	}
	subobject := func(words ...uint32) []byte { return library(build.Table(build.Subobjects, w(words...))) }
	psv := func(words ...uint32) []byte { return containerOf("PSV0", w(24), make([]byte, 24), w(words...)) }
	tokens := func(minor uint8, body []byte) []byte {
		return build.Container(build.Program(abi.StagePixel, abi.Model{Major: 5, Minor: minor}, body))
	}
	binding := func(words ...uint32) []byte { return containerOf("RDEF", w(0, 0, 1, 28, 0x400, 0, 0), w(words...)) }
	typed := func(words ...uint32) []byte { return containerRDEF(w(words...)) }
	for want, data := range map[string][]byte{
		"header+0x0: truncated: the header takes 32 bytes":           good[:31],
		"header+0x14: unsupported: container version 2.0":            containerPatched(good, 20, 2),
		"header+0x18: truncated: the container takes 52 bytes":       good[:51],
		"header+0x18: corrupt: a size of 31 bytes":                   containerPatched(good, 24, 31),
		"header+0x1c: truncated: the offsets of 4294967295 parts":    containerPatched(good, 28, none),
		"header+0x20: corrupt: a part at offset 32":                  containerPatched(good, 32, 32),
		"header+0xffffffff: truncated: a part's header":              containerPatched(good, 32, none),
		"header+0x24: truncated: part SFI0 takes 9 bytes":            containerPatched(good, 40, 9),
		"header+0x0: unsupported: the container holds neither":       good,
		"header+0x0: unsupported: an effect":                         containerOf("FX10"),
		"header+0x0: unsupported: a library for Direct3D 11":         containerOf("LIBH"),
		"header+0x3024: over the limit: more than 1024 parts":        build.Container(slices.Repeat([]build.Part{{Tag: "PRIV"}}, abi.MaxParts+1)...),
		"PSV0+0x0: corrupt: the info takes at least 24":              containerOf("PSV0", w(20)),
		"PSV0+0x24: truncated: 4294967295 resources do not fit":      psv(none, none),
		"PSV0+0x24: corrupt: resources take at least 16":             psv(none, 0),
		"PSV0+0x24: unsupported: unknown resource type 10":           psv(1, 16, 10, 0, 0, 0),
		"PSV0+0x24: corrupt: a range of registers runs from 2":       psv(1, 16, 3, 0, 2, 1),
		"ISG1+0x8: truncated: 9 signature elements":                  containerOf("ISG1", w(9, 8)),
		"OSGN+0x0: over the limit: more than 1024 signature":         containerOf("OSGN", w(1025, 8), make([]byte, 1025*24)),
		"RDAT+0x0: unsupported: version 0x3":                         containerOf("RDAT", w(3, 0)),
		"RDAT+0x20: unsupported: unknown resource class 4":           library(build.Table(build.Resources, w(4, 1, 0, 0, 0, 0, 0, 0))),
		"RDAT+0x44: truncated: a name does not end":                  subobject(0, 4, 0, 0, 0, 0),
		"RDAT+0x0: truncated: a root signature takes 8 bytes":        subobject(1, 0, 0, 8, 0, 0),
		`RDAT+0x44: unsupported: in root signature "abc"`:            library(build.Table(build.Subobjects, w(1, 0, 0, 24, 0, 0)), build.Section{Type: build.Bytes, Data: make([]byte, 24)}),
		"RDAT+0x24: corrupt: a function uses resource 0":             library(build.Table(build.Functions, w(0, 0, 0, none, 0, 0, 0, 0, 0, 0, 0)), build.Section{Type: build.Indexes, Data: w(1, 0)}),
		"SHEX+0x0: unsupported: unknown program type 0x6":            containerOf("SHEX", w(6<<16|0x50, 2)),
		"SHEX+0x0: unsupported: shader model 6.0":                    containerOf("SHEX", w(0x60, 2)),
		"SHEX+0x4: corrupt: a length of 1 tokens":                    containerOf("SHEX", w(0x50, 1)),
		"SHEX+0x8: corrupt: an instruction has no length":            tokens(0, w(62)),
		"SHEX+0x8: truncated: an instruction takes 8 bytes":          tokens(0, w(62|2<<24)),
		"SHEX+0x10: truncated: an instruction's next token":          tokens(0, build.Instruction(155, 8)),
		"SHEX+0x8: corrupt: a declared register has 1 indexes":       tokens(1, build.Instruction(90, 1<<20, 0)),
		"SHEX+0x8: unsupported: a register index of form 1":          tokens(0, build.Instruction(90, 1<<20|1<<22, 0, 0)),
		"SHEX+0x8: corrupt: a constant buffer of 268435456 rows":     tokens(0, build.Instruction(89, 2<<20, 0, 1<<28)),
		"SHEX+0x8: unsupported: unknown resource dimension 11":       tokens(0, build.Instruction(88|11<<11, 1<<20, 0, 0x5555)),
		"RDEF+0x1c: unsupported: unknown binding type 12":            binding(0, 12, 0, 0, 0, 0, 1, 0),
		"RDEF+0x1c: unsupported: unknown resource dimension 11":      binding(0, 2, 5, 11, 0, 0, 1, 0),
		"RDEF+0x6c: unsupported: unknown class of type 8":            typed(8, 0, 0, 0),
		"RDEF+0x6c: unsupported: unknown scalar type 4":              typed(4<<16, 1|1<<16, 0, 0),
		"RDEF+0x6c: corrupt: a type of 5 rows":                       typed(2|3<<16, 5|1<<16, 0, 0),
		"RDEF+0x6c: corrupt: a struct contains itself":               typed(5, 0, 1<<16, 0x7c, 0, 0x6c, 0),
		"RDEF+0x6c: corrupt: a size of 4294967299 bytes":             typed(5, 0, 1<<16, 0x7c, 0, 0x88, none, 3<<16, 1|1<<16, 0, 0),
		"RDEF+0x146c: over the limit: structs nest more than 128":    containerRDEF(containerDoubling(abi.MaxTypeDepth + 1)),
		"SFI0+0x0: truncated: the set of feature flags takes 8 byte": build.Container(build.Signature("ISGN", nil, false), build.Part{Tag: "SFI0", Data: w(0)}),
	} {
		containerRefused(t, data, abi.Options{}, want)
	}
}

// containerRDEF has one constant buffer of one variable, whose type is the first of types.
func containerRDEF(types []byte) []byte {
	const empty, typesAt = 24, 0x6c
	return containerOf("RDEF", build.Words(1, 60, 1, 28, 0x400, 0, 0), build.Words(empty, 0, 0, 0, 0, 0, 1, 0),
		build.Words(empty, 1, 84, 16, 0, 0), build.Words(empty, 0, 0, 0, typesAt, 0), types)
}

// containerDoubling writes structs that each hold the next twice, and then a float.
func containerDoubling(depth int) (types []byte) {
	for i := range uint32(depth) {
		at := 0x6c + 40*i
		types = append(types, build.Words(5, 0, 2<<16, at+16, 0, at+40, 0, 0, at+40, 0)...)
	}
	return append(types, build.Words(3<<16, 1|1<<16, 0, 0)...)
}

func TestDoublingTypesInRDEFTakeLinearTime(t *testing.T) {
	s, err := containerTwins(t, containerRDEF(containerDoubling(abi.MaxTypeDepth)), abi.Options{})
	if err != nil {
		t.Fatal(err)
	}
	depth := 0
	for typ := s.Resources[0].Fields[0].Type; typ.Struct != nil; typ = typ.Struct.Fields[1].Type {
		depth++
	}
	agree(t, abi.MaxTypeDepth, depth)
}

// Records may share a name or a list, so a small part can stand for gigabytes.
func TestSharedNamesCountAgainstTheLimit(t *testing.T) {
	w := build.Words
	long := build.Section{Type: build.Strings, Data: []byte(strings.Repeat("x", 1<<20) + "\x00")}
	list := build.Section{Type: build.Indexes, Data: append(w(1000), make([]byte, 4000)...)}
	const none = 1<<32 - 1
	for name, part := range map[string]build.Part{
		"exports":   build.Sections(long, list, build.Table(build.Subobjects, w(8, 0, 0, 0, 0, 0))),
		"resources": build.Sections(long, list, build.Table(build.Resources, w(0, 1, 0, 0, 0, 0, 0, 0)), build.Table(build.Functions, w(0, 0, 0, none, 0, 0, 0, 0, 0, 0, 0))),
		"semantics": {Tag: "ISGN", Data: slices.Concat(w(100, 8), slices.Repeat(w(2408, 0, 0, 3, 0, 0), 100), long.Data)},
	} {
		_, err := containerTwins(t, build.Container(part), abi.Options{})
		if e, ok := errors.AsType[*abi.FormatError](err); !ok || e.Fault != abi.FaultLimit {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// A part cut short inside a sound container is an error, unless nothing that is
// read was lost.
func TestTruncatedPartsNeverGiveAShorterAnswer(t *testing.T) {
	var parts []build.Part
	for seed := range 3 {
		fxc, pipeline := containerFXCShader.Example(seed), containerPipeline.Example(seed)
		parts = append(parts, build.Tokens(fxc), build.RDEF(fxc), build.PSV(pipeline, 2*seed),
			build.RDAT(containerLibrary.Example(seed), true), build.Signature("ISG1", pipeline.Inputs, false))
	}
	for _, part := range parts {
		want := containerShader(t, part)
		for size := range len(part.Data) {
			if got, err := containerTwins(t, containerOf(part.Tag, part.Data[:size]), abi.Options{}); err == nil {
				agree(t, want, got, cmpopts.IgnoreFields(abi.Shader{}, "Parts"))
			}
		}
	}
}

func TestReflectionFileThatCannotServe(t *testing.T) {
	stripped := corpusFiles(t, "containers/library_raytracing_stripped.dxil")[0]
	reflection := corpusFiles(t, "containers/library_raytracing_reflection_only.dxil")[0]
	fxc := build.Container(build.Tokens(containerFXCShader.Example(0)))
	const foreign = "header+0x0: wrong kind of file: the reflection file belongs to another shader: "
	containerRefused(t, fxc, abi.Options{Reflection: reflection}, foreign+"the container is not")
	containerRefused(t, stripped, abi.Options{Reflection: fxc}, foreign+"it is not")
	containerRefused(t, build.Container(build.Sections()), abi.Options{Reflection: reflection}, foreign+"the container has no code")
	containerRefused(t, stripped, abi.Options{Reflection: reflection[:100]}, "header+0x0: truncated: in the reflection file")
	containerRefused(t, stripped, abi.Options{Reflection: containerPatched(reflection, 32, 0)}, "STAT+0x18: ")
}

// containerWith gives a corpus container with parts replaced or, by one without data, dropped.
func containerWith(t *testing.T, name string, changes ...build.Part) []byte {
	var parts []build.Part
	for _, p := range containerParts(t, corpusFiles(t, name)[0]) {
		if i := slices.IndexFunc(changes, func(c build.Part) bool { return c.Tag == p.Tag }); i >= 0 {
			p = changes[i]
		}
		if p.Data != nil {
			parts = append(parts, p)
		}
	}
	return build.Container(parts...)
}

func TestRuntimeDataOfAnotherLibraryIsRefused(t *testing.T) {
	data := containerWith(t, "resources/library_raytracing.dxil", build.RDAT(containerLibrary.Example(1), true))
	containerRefused(t, data, abi.Options{}, "RDAT+0x0: corrupt: its resources are not those of the code")
}

func TestOnlyThePartsAskedForAreRead(t *testing.T) {
	junk := []byte("neither statistics nor bitcode")
	for _, name := range []string{"layout/struct_nested.dxil", "resources/library_raytracing.dxil"} {
		whole := corpusFiles(t, name)[0]
		want, _ := ref.Bindings(whole)
		got, err := containerReflector.Bindings(containerWith(t, name, build.Part{Tag: "STAT", Data: junk}, build.Part{Tag: "DXIL", Data: junk}))
		agree(t, nil, err)
		agree(t, want, got)
		_, err = containerTwins(t, containerWith(t, name, build.Part{Tag: "DXIL", Data: junk}), abi.Options{})
		agree(t, nil, err)
	}
}

func TestWhatAProducerLeavesOutIsAbsent(t *testing.T) {
	const name = "containers/struct_nested_debug.dxil"
	want, _ := ref.Reflect(corpusFiles(t, name)[0])
	for _, tags := range [][]string{{"STAT"}, {"PSV0"}, {"ISG1", "OSG1"}, {"SFI0", "HASH", "ILDB", "ILDN"}} {
		want := want.Clone()
		if tags[0] == "STAT" { // The debug module has the members, but does not say which are read.
			want.Missing |= abi.MissingUsage
			want.Resources[0].Fields[2].Unused = false
		}
		var dropped []build.Part
		for _, tag := range tags {
			dropped = append(dropped, build.Part{Tag: tag})
		}
		got, err := containerTwins(t, containerWith(t, name, dropped...), abi.Options{})
		agree(t, nil, err)
		agree(t, want, got, cmpopts.IgnoreFields(abi.Shader{}, "Parts"))
	}

	rs := &abi.RootSignature{Version: abi.RootVersion10, Flags: 1}
	alone := containerShader(t, build.RootSignature(rs))
	agree(t, &abi.Shader{Origin: abi.OriginRootSignature, RootSignature: rs, Parts: alone.Parts}, alone)

	layout := containerShader(t, build.Signature("ISGN", want.Inputs, false))
	want.Inputs[0].Interpolation = abi.InterpolationNone // a signature part does not hold it
	agree(t, want.Inputs, layout.Inputs)
	agree(t, "resources, signatures, ops, types, nestedUsage, state, groupShared", layout.Missing.String())
}

func TestOrderOfDeclarationWherePSV0HasNone(t *testing.T) {
	const name = "containers/signature_declaration_order.dxil"
	want, _ := ref.Reflect(corpusFiles(t, name)[0])
	counted := build.PSV(want, 3).Data
	counted = counted[:len(counted)-16*(len(want.Inputs)+len(want.Outputs))]
	for _, psv := range [][]byte{nil, build.PSV(want, 0).Data, counted} {
		got, err := containerTwins(t, containerWith(t, name, build.Part{Tag: "PSV0", Data: psv}), abi.Options{})
		agree(t, nil, err)
		agree(t, want, got, cmpopts.IgnoreFields(abi.Shader{}, "Parts"))
	}
}

func TestMetadataDecidesWhereSignaturePartsFallShort(t *testing.T) {
	const name = "layout/struct_nested.dxil"
	want, _ := ref.Reflect(corpusFiles(t, name)[0])
	untyped := slices.Clone(want.Outputs)
	untyped[0].Type = abi.ScalarNone
	for _, rows := range [][]abi.SignatureElement{
		untyped,                        // as for snorm float
		slices.Repeat(want.Outputs, 3), // as older releases of DXC write out vertices float4 v[3] : SV_Position
	} {
		got, err := containerTwins(t, containerWith(t, name, build.Signature("OSG1", rows, true)), abi.Options{})
		agree(t, nil, err)
		agree(t, want.Outputs, got.Outputs)
	}
}

func TestDebugVariantOfTheDigest(t *testing.T) {
	data := build.Container()
	copy(data[4:], "\xd3\x30\x7e\xc1\x68\xd8\x3f\x5a\xb7\x33\xde\x37\x8a\xab\xb9\xad")
	var file container.File
	plain, err := refcontainer.Parse(data)
	agree(t, nil, errors.Join(err, file.Reset(data)))
	agree(t, [2]abi.Digest{abi.DigestSigned, abi.DigestSigned}, [2]abi.Digest{plain.Digest(), file.Digest()})
}

// With a high bit set, a count times its stride, or an offset plus a size, wraps
// round to what it was if it is worked out in 32 bits.
func TestNoCountOrOffsetWrapsRound(t *testing.T) {
	for seed := range 4 {
		pipeline, old := containerPipeline.Example(seed), containerFXCShader.Example(seed)
		for _, part := range []build.Part{
			build.PSV(pipeline, seed), build.RDAT(containerLibrary.Example(seed), true), build.RDEF(old), build.Tokens(old),
			build.Signature("ISG1", containerRows.Example(seed), false),
		} {
			for at := 3; at < min(len(part.Data), 1024); at += 4 {
				for _, bit := range []byte{0x20, 0x80} {
					part.Data[at] ^= bit
					containerTwins(t, build.Container(part), abi.Options{})
					part.Data[at] ^= bit
				}
			}
		}
	}
}
