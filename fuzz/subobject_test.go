package fuzz

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/container"
	"github.com/dxabi/dxabi/fast/subobject"
	refsubobject "github.com/dxabi/dxabi/ref/subobject"
	"pgregory.net/rapid"
)

// storeContents reads a subobject through every getter. Just one may apply, and
// the others must give zeros, which add nothing.
func storeContents(t failer, sub subobject.Subobject) (s refsubobject.Subobject) {
	s.Name, s.Kind = string(sub.Name()), sub.Kind()
	stateFlags, isState := sub.StateObjectConfig()
	globalBlob, globalText, isGlobal := sub.GlobalRootSignature()
	localBlob, localText, isLocal := sub.LocalRootSignature()
	associated, exports, isAssociation := sub.Association()
	payload, attributes, isShader := sub.ShaderConfig()
	depth, isPipeline := sub.PipelineConfig()
	depth1, pipelineFlags, isPipeline1 := sub.PipelineConfig1()
	group, isGroup := sub.HitGroup()
	for kind, applies := range map[abi.SubobjectKind]bool{
		abi.SubobjectStateObjectConfig: isState, abi.SubobjectGlobalRootSignature: isGlobal,
		abi.SubobjectLocalRootSignature: isLocal, abi.SubobjectAssociation: isAssociation,
		abi.SubobjectShaderConfig: isShader, abi.SubobjectPipelineConfig: isPipeline,
		abi.SubobjectPipelineConfig1: isPipeline1, abi.SubobjectHitGroup: isGroup,
	} {
		if applies != (kind == s.Kind) {
			t.Fatalf("the getter for %v says %v of a %v", kind, applies, s.Kind)
		}
	}
	s.Flags, s.MaxRecursionDepth = stateFlags+pipelineFlags, depth+depth1
	s.Blob, s.Text = string(globalBlob)+string(localBlob), string(globalText)+string(localText)
	s.Subobject.Subobject, s.MaxPayloadSize, s.MaxAttributeSize = string(associated), payload, attributes
	for i := range exports.Len() {
		s.Exports = append(s.Exports, string(exports.At(i)))
	}
	s.Type, s.AnyHit, s.ClosestHit, s.Intersection = group.Type, string(group.AnyHit), string(group.ClosestHit), string(group.Intersection)
	return s
}

// storeFaults spells the place and cause of each error, in terms that both twins share.
func storeFaults(err error) (faults []string) {
	all := []error{err}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		all = joined.Unwrap()
	}
	for _, err := range all {
		text := "none"
		if err != nil {
			text = "error"
		}
		if format, ok := errors.AsType[*abi.FormatError](err); ok {
			text = fmt.Sprintf("%v+%d %v", format.Part, format.Offset, format.Fault)
		}
		for _, cause := range []error{
			subobject.ErrEmptyName, subobject.ErrNameInUse, subobject.ErrInvalidFlags, subobject.ErrInvalidType,
			refsubobject.ErrEmptyName, refsubobject.ErrNameInUse, refsubobject.ErrInvalidFlags, refsubobject.ErrInvalidType,
		} {
			if errors.Is(err, cause) {
				text += ": " + cause.Error()
			}
		}
		faults = append(faults, text)
	}
	return faults
}

type storeTwins struct {
	ref  refsubobject.Store
	fast subobject.Store
}

func (s *storeTwins) reset() {
	s.ref.Reset()
	s.fast.Reset()
}

func (s *storeTwins) check(t failer) {
	var got []refsubobject.Subobject
	for sub := range s.fast.All() {
		got = append(got, storeContents(t, sub))
		if found, ok := s.fast.Find(string(sub.Name())); !ok || found != sub {
			t.Fatalf("%q is not found", sub.Name())
		}
	}
	if want := s.ref.All(); !reflect.DeepEqual(want, got) {
		agree(t, want, got)
	}
	agree(t, len(got), s.fast.Len())
	want, wantErr := s.ref.List()
	list, err := s.fast.List()
	agree(t, storeFaults(wantErr), storeFaults(err))
	if !reflect.DeepEqual(want, list) {
		agree(t, want, list)
	}
}

func (s *storeTwins) loadRDAT(t failer, part []byte) []string {
	scratch := slices.Clone(part)
	faults := storeFaults(s.fast.LoadRDAT(scratch))
	clear(scratch) // the store may not alias it
	agree(t, storeFaults(s.ref.LoadRDAT(part)), faults)
	s.check(t)
	return faults
}

func FuzzSubobjectStore(f *testing.F) {
	for _, data := range corpusFiles(f, "subobjects/*.dxil") {
		var file container.File
		if err := file.Reset(data); err != nil {
			f.Fatal(err)
		}
		if part, _ := file.Find("RDAT"); len(part) < 3000 {
			f.Add(part)
		}
	}
	var used storeTwins
	f.Fuzz(func(t *testing.T, part []byte) {
		used.reset()
		used.loadRDAT(t, part)
		agree(t, storeFaults(used.ref.Load(part)), storeFaults(used.fast.Load(part)))
	})
}

// storeRDAT builds an RDAT part whose strings "", "a", "b" and "c" are at 0, 1, 3 and 5.
func storeRDAT(records ...[6]uint32) []byte {
	part, _ := binary.Append(nil, binary.LittleEndian, []uint32{0x10, 2, 16, 32, 1, 8})
	part = append(part, "\x00a\x00b\x00c\x00\x00"...)
	part, _ = binary.Append(part, binary.LittleEndian, []uint32{6, uint32(8 + 24*len(records)), uint32(len(records)), 24})
	part, _ = binary.Append(part, binary.LittleEndian, records)
	return part
}

func TestStoreKeepsGoodRecordsAndReportsBadOnes(t *testing.T) {
	var s storeTwins
	faults := s.loadRDAT(t, storeRDAT(
		[6]uint32{10, 1, 2},    // a pipeline config, a
		[6]uint32{9, 1, 16, 8}, // a again
		[6]uint32{9, 0, 16, 8}, // no name
		[6]uint32{0, 3, 16},    // state object flags
		[6]uint32{12, 3, 1, 1}, // pipeline flags
		[6]uint32{7, 3},        // no such kind
		[6]uint32{11, 5, 1, 3}, // a hit group, c
	))
	agree(t, []string{
		"error: the name is in use",
		"RDAT+96 corrupt: a subobject needs a name",
		"RDAT+120 corrupt: unknown flags",
		"RDAT+144 corrupt: unknown flags",
		"RDAT+168 unsupported",
	}, faults)
	agree(t, 2, s.fast.Len())

	faults = s.loadRDAT(t, storeRDAT(make([][6]uint32, 2*abi.MaxBadSubobjects)...))
	agree(t, []string{fmt.Sprintf("RDAT+%d over the limit", 48+24*abi.MaxBadSubobjects)}, faults[abi.MaxBadSubobjects:])
}

var storeName = rapid.SampledFrom([]string{"A", "B", "C", "D", "E", "F", "G", "H", "ClosestHit", ""})

// add draws a subobject of any kind, valid or not, and adds it to both stores.
func (s *storeTwins) add(t *rapid.T) {
	var sub refsubobject.Subobject
	var err error
	name := func() string { return storeName.Draw(t, "name") }
	number := func() uint32 { return rapid.Uint32().Draw(t, "number") }
	flags := func() abi.SubobjectFlags { return 1 << rapid.IntRange(0, 12).Draw(t, "flag") >> 1 }
	sub.Name, sub.Kind = name(), rapid.SampledFrom([]abi.SubobjectKind{8, 11, 0, 1, 2, 9, 10, 12}).Draw(t, "kind")
	const emptySignature = "\x02\x00\x00\x00\x00\x00\x00\x00\x18\x00\x00\x00\x00\x00\x00\x00\x18\x00\x00\x00\x00\x00\x00\x00"
	switch sub.Kind {
	case abi.SubobjectStateObjectConfig:
		sub.Flags = flags()
		_, err = s.fast.AddStateObjectConfig(sub.Name, sub.Flags)
	case abi.SubobjectGlobalRootSignature:
		sub.Blob, sub.Text = emptySignature, name()
		_, err = s.fast.AddGlobalRootSignature(sub.Name, []byte(sub.Blob), sub.Text)
	case abi.SubobjectLocalRootSignature:
		sub.Blob, sub.Text = name(), name()
		_, err = s.fast.AddLocalRootSignature(sub.Name, []byte(sub.Blob), sub.Text)
	case abi.SubobjectAssociation:
		sub.Subobject.Subobject, sub.Exports = name(), rapid.SliceOfN(storeName, 0, 3).Draw(t, "exports")
		_, err = s.fast.AddAssociation(sub.Name, sub.Subobject.Subobject, sub.Exports...)
	case abi.SubobjectShaderConfig:
		sub.MaxPayloadSize, sub.MaxAttributeSize = number(), number()
		_, err = s.fast.AddShaderConfig(sub.Name, sub.MaxPayloadSize, sub.MaxAttributeSize)
	case abi.SubobjectPipelineConfig:
		sub.MaxRecursionDepth = number()
		_, err = s.fast.AddPipelineConfig(sub.Name, sub.MaxRecursionDepth)
	case abi.SubobjectPipelineConfig1:
		sub.MaxRecursionDepth, sub.Flags = number(), flags()
		_, err = s.fast.AddPipelineConfig1(sub.Name, sub.MaxRecursionDepth, sub.Flags)
	case abi.SubobjectHitGroup:
		sub.Type, sub.AnyHit, sub.ClosestHit, sub.Intersection = abi.HitGroupType(number()%4), name(), name(), name()
		_, err = s.fast.AddHitGroup(sub.Name, sub.Type, sub.AnyHit, sub.ClosestHit, sub.Intersection)
	}
	agree(t, storeFaults(s.ref.Add(sub)), storeFaults(err))
}

func TestStoreStateMachine(t *testing.T) {
	var stores [2]storeTwins
	rapid.Check(t, func(t *rapid.T) {
		stores[0].reset()
		stores[1].reset()
		either := func(t *rapid.T) *storeTwins { return &stores[rapid.IntRange(0, 1).Draw(t, "store")] }
		t.Repeat(map[string]func(*rapid.T){
			"add": func(t *rapid.T) {
				for range 4 {
					either(t).add(t)
				}
			},
			"remove": func(t *rapid.T) {
				s, name := either(t), storeName.Draw(t, "name")
				agree(t, s.ref.Remove(name), s.fast.Remove(name))
			},
			"clone": func(t *rapid.T) {
				from, to := either(t), either(t)
				name, newName := storeName.Draw(t, "name"), storeName.Draw(t, "new name")
				plain, wantOK := from.ref.Find(name)
				sub, ok := from.fast.Find(name)
				if agree(t, wantOK, ok); ok {
					_, err := to.fast.Clone(sub, newName)
					agree(t, storeFaults(to.ref.Clone(plain, newName)), storeFaults(err))
				}
			},
			"load": func(t *rapid.T) {
				name := rapid.Uint32Max(8).Draw(t, "offset of the name")
				either(t).loadRDAT(t, storeRDAT([6]uint32{11, name, 0, 1, 3, 5}, [6]uint32{12, 1, name, 0x100}))
			},
			"reset": func(t *rapid.T) { either(t).reset() },
			"": func(t *rapid.T) {
				stores[0].check(t)
				stores[1].check(t)
			},
		})
	})
}

// storePooled builds an RDAT part with every pool that subobjects refer to.
func storePooled(strings []byte, indexes []uint32, records ...[6]uint32) []byte {
	le := binary.LittleEndian
	indexBytes, _ := binary.Append(nil, le, indexes)
	table, _ := binary.Append(nil, le, []uint32{uint32(len(records)), 24})
	table, _ = binary.Append(table, le, records)
	part, body := le.AppendUint32(le.AppendUint32(nil, 0x10), 4), []byte{}
	for i, section := range [][]byte{strings, indexBytes, []byte("a pool of blobs."), table} {
		part = le.AppendUint32(part, uint32(24+len(body)))
		body = append(le.AppendUint32(le.AppendUint32(body, []uint32{1, 2, 5, 6}[i]), uint32(len(section))), section...)
	}
	return append(part, body...)
}

// Few records, mostly right, so that whole parts are good as well as bad.
func TestStoreLoadsAnyReferences(t *testing.T) {
	strings := []byte("\x00a\x00HitGroup\x00a\x00AVeryLongNameOfAClosestHitShaderIndeed\x00no end")
	small := rapid.Uint32Max(3)
	ref := rapid.OneOf(small, small, rapid.Uint32Max(16), rapid.Uint32Max(uint32(len(strings))+1), rapid.SampledFrom([]uint32{0x100, 1<<32 - 1}))
	record := rapid.Custom(func(t *rapid.T) [6]uint32 {
		kind := rapid.SampledFrom([]uint32{11, 8, 2, 1, 0, 9, 10, 12, 7}).Draw(t, "kind")
		return [6]uint32(append([]uint32{kind, rapid.Uint32Range(1, 40).Draw(t, "name")}, rapid.SliceOfN(ref, 4, 4).Draw(t, "references")...))
	})
	var s storeTwins
	rapid.Check(t, func(t *rapid.T) {
		s.reset()
		for range 8 {
			s.loadRDAT(t, storePooled(strings, rapid.SliceOfN(ref, 4, 8).Draw(t, "lists"), rapid.SliceOfN(record, 0, 3).Draw(t, "records")...))
		}
	})
}

func TestStoreStopsAtTheLimitOnExpansion(t *testing.T) {
	const long = 1 << 20
	strings := append(bytes.Repeat([]byte("x"), long), 0)
	var records [][6]uint32
	for i := range uint32(2 * abi.MaxPartExpansion / long) {
		records = append(records, [6]uint32{11, long - 1 - i, 0, 0, long, long})
	}
	var s storeTwins
	part := storePooled(strings, nil, records...)
	faults := storeFaults(s.fast.LoadRDAT(part))
	agree(t, storeFaults(s.ref.LoadRDAT(part)), faults)
	agree(t, []int{1, abi.MaxPartExpansion/long - 1}, []int{len(faults), s.fast.Len()})
}
