package fuzz

import (
	"bytes"
	"debug/pe"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	fastcv "github.com/dxabi/dxabi/fast/codeview"
	"github.com/dxabi/dxabi/fuzz/internal/build"
	refcv "github.com/dxabi/dxabi/ref/codeview"
	"pgregory.net/rapid"
)

// describeHostTypes spells types so that equal texts mean equal trees. It visits
// each node once, since a graph can stand for an exponentially larger tree.
func describeHostTypes(types []*abi.HostType) (list []string) {
	digests := map[*abi.HostType]string{nil: ""}
	var describe func(*abi.HostType) string
	digest := func(t *abi.HostType) string {
		if _, known := digests[t]; !known {
			h := fnv.New64()
			h.Write([]byte(describe(t)))
			digests[t] = fmt.Sprintf("%x", h.Sum64())
		}
		return digests[t]
	}
	describe = func(t *abi.HostType) string {
		var text strings.Builder
		fmt.Fprintf(&text, "%d %q %d %v %s", t.Kind, t.Name, t.Size, t.Pos, digest(t.Element))
		for _, m := range t.Members {
			fmt.Fprintf(&text, "; %q %d %d:%d %s", m.Name, m.Offset, m.BitOffset, m.BitWidth, digest(m.Type))
		}
		return text.String()
	}
	for _, t := range types {
		list = append(list, describe(t))
	}
	return list
}

// A codeViewResult is all that a reader shows of an input.
type codeViewResult struct {
	Offered, Structs []string
	Err              error
}

func readCodeView(read func([]byte, abi.HostFilter) ([]*abi.HostType, error), data []byte) (r codeViewResult) {
	structs, err := read(data, func(name []byte, members [][]byte) bool {
		r.Offered = append(r.Offered, fmt.Sprintf("%q %d %q", name, len(members), members[:min(len(members), 40)]))
		return !bytes.HasPrefix(name, []byte("Skip"))
	})
	r.Structs, r.Err = describeHostTypes(structs), err
	return r
}

// codeViewAgrees holds the twins equal on data as a PDB or a section, and gives the result.
func codeViewAgrees(t failer, used *fastcv.Reader, data []byte) codeViewResult {
	t.Helper()
	viaRef, viaFast := refcv.Section, used.Section
	if bytes.HasPrefix(data, []byte("Micro")) {
		viaRef, viaFast = refcv.PDB, used.PDB
	}
	want := readCodeView(viaRef, data)
	agree(t, want, readCodeView(viaFast, data))
	return want
}

func recordedTypeSection(t testing.TB) []byte {
	object, err := pe.NewFile(bytes.NewReader(corpusFiles(t, "host/*.obj")[0]))
	if err != nil {
		t.Fatal(err)
	}
	section, err := object.Section(".debug$T").Data()
	if err != nil {
		t.Fatal(err)
	}
	return section
}

func inPDB(section []byte) []byte { return build.PDB(nil, nil, build.TypeStream(section[4:])) }

func FuzzCodeView(f *testing.F) {
	section := recordedTypeSection(f)
	f.Add(section)
	f.Add(inPDB(section))
	f.Add(corpusFiles(f, "host/*.pdb")[0])
	var used fastcv.Reader
	f.Fuzz(func(t *testing.T, data []byte) { codeViewAgrees(t, &used, data) })
}

// A typeWriter writes CodeView records.
type typeWriter struct {
	section []byte
	count   uint32
}

// numeric is a size or an offset.
type numeric uint64

func leafBytes(parts ...any) (b []byte) {
	for _, part := range parts {
		switch v := part.(type) {
		case string:
			b = append(append(b, v...), 0)
		case numeric:
			switch {
			case v < 0x8000:
				b = append(b, leafBytes(uint16(v))...)
			case v < 1<<16:
				b = append(b, leafBytes(uint16(0x8002), uint16(v))...)
			case v < 1<<32:
				b = append(b, leafBytes(uint16(0x8004), uint32(v))...)
			default:
				b = append(b, leafBytes(uint16(0x800a), uint64(v))...)
			}
		default:
			b, _ = binary.Append(b, binary.LittleEndian, v)
		}
	}
	return b
}

func padLeaf(b []byte) []byte {
	for len(b)%4 != 0 {
		b = append(b, byte(0xf4-len(b)%4))
	}
	return b
}

func (w *typeWriter) add(kind uint16, parts ...any) uint32 {
	if w.section == nil {
		w.section = []byte{4, 0, 0, 0}
	}
	body := padLeaf(leafBytes(parts...))
	w.section = append(append(w.section, leafBytes(uint16(len(body)+2), kind)...), body...)
	w.count++
	return 0xfff + w.count
}

func memberLeaf(name string, typ uint32, offset uint64) []byte {
	return padLeaf(leafBytes(uint16(0x150d), uint16(3), typ, numeric(offset), name))
}

// class adds a struct, in the form with 32 bits of properties if wide is set. Without a field list it is a declaration.
func (w *typeWriter) class(name string, fields uint32, size uint64, wide bool) uint32 {
	properties := uint16(0x200)
	if fields == 0 {
		properties |= 0x80
	}
	if wide {
		return w.add(0x1609, uint32(properties), fields, uint64(0), uint16(0), numeric(size), name, ".?AU"+name)
	}
	return w.add(0x1505, uint16(0), properties, fields, uint64(0), numeric(size), name, ".?AU"+name)
}

// drawTypeRecords writes random structs, and gives them as a reader must.
func drawTypeRecords(t *rapid.T) (section []byte, structs []*abi.HostType) {
	type known struct {
		index uint32
		typ   *abi.HostType
	}
	var w typeWriter
	unsigned := &abi.HostType{Kind: abi.HostUint, Name: "unsigned", Size: 4}
	types := []known{{0x40, &abi.HostType{Kind: abi.HostFloat, Name: "float", Size: 4}}, {0x75, unsigned}, {0x30, &abi.HostType{Kind: abi.HostBool, Name: "bool", Size: 1}},
		{0x603, &abi.HostType{Kind: abi.HostPointer, Name: "pointer", Size: 8}},
		{w.add(0x1507, uint32(0), uint32(0x21), uint32(0), "Mode"), &abi.HostType{Kind: abi.HostEnum, Name: "Mode", Size: 2}},
		{w.class("Opaque", 0, 0, false), &abi.HostType{Name: "Opaque"}}}
	sizes := rapid.SampledFrom([]uint64{0, 4, 0x7fff, 0x8000, 0xffff, 0x10000, 1 << 32, 1 << 48})
	for i := range rapid.IntRange(1, 8).Draw(t, "structs") {
		s := &abi.HostType{Kind: abi.HostStruct, Name: fmt.Sprint("n::S", i, strings.Repeat("x", rapid.IntRange(0, 600).Draw(t, "length"))), Size: sizes.Draw(t, "size")}
		declaration := w.class(s.Name, 0, 0, rapid.Bool().Draw(t, "wide"))
		var entries [][]byte
		for k := range rapid.IntRange(1, 6).Draw(t, "members") {
			of := rapid.SampledFrom(types).Draw(t, "type")
			m := abi.HostMember{Name: fmt.Sprint("m", k), Offset: sizes.Draw(t, "offset"), Type: of.typ}
			switch rapid.IntRange(0, 4).Draw(t, "form") {
			case 1:
				of.index = w.add(0x1001, of.index, uint16(1))
			case 2:
				m.Type = &abi.HostType{Kind: abi.HostArray, Size: sizes.Draw(t, "array"), Element: of.typ}
				of.index = w.add(0x1503, of.index, uint32(0x23), numeric(m.Type.Size), "")
			case 3:
				m.Type, m.BitWidth, m.BitOffset = unsigned, 3, uint8(k)
				of.index = w.add(0x1205, uint32(0x75), m.BitWidth, m.BitOffset)
			case 4: // a virtual method and a static member come first
				entries = append(entries, padLeaf(leafBytes(uint16(0x1511), uint16(4<<2), uint32(0), uint32(8), "f")), padLeaf(leafBytes(uint16(0x150e), uint16(3), uint32(0x74), "s")))
			}
			s.Members, entries = append(s.Members, m), append(entries, memberLeaf(m.Name, of.index, m.Offset))
		}
		if split := rapid.IntRange(1, len(entries)).Draw(t, "split"); split < len(entries) {
			rest := w.add(0x1203, slices.Concat(entries[split:]...))
			entries = append(entries[:split], leafBytes(uint16(0x1404), uint16(0), rest))
		}
		definition := w.class(s.Name, w.add(0x1203, slices.Concat(entries...)), s.Size, rapid.Bool().Draw(t, "wide"))
		types, structs = append(types, known{declaration, s}, known{definition, s}), append(structs, s)
	}
	return w.section, structs
}

func TestCodeViewGivesBackWhatWasWritten(t *testing.T) {
	var used fastcv.Reader
	rapid.Check(t, func(t *rapid.T) {
		data, want := drawTypeRecords(t)
		if rapid.Bool().Draw(t, "pdb") {
			data = inPDB(data)
		}
		got := codeViewAgrees(t, &used, data)
		agree(t, nil, got.Err)
		agree(t, describeHostTypes(want), got.Structs)
		for range 4 {
			data[rapid.IntRange(0, len(data)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "damage")
			codeViewAgrees(t, &used, data)
		}
	})
}

func TestBadCodeViewIsRefused(t *testing.T) {
	holding := func(w *typeWriter, typ uint32) { w.class("A", w.add(0x1203, memberLeaf("m", typ, 0)), 4, false) }
	for _, c := range []struct {
		says  string
		fault abi.Fault
		write func(*typeWriter)
	}{
		{"contains itself", abi.FaultCorrupt, func(w *typeWriter) { holding(w, w.class("A", 0, 0, false)) }},
		{"contains itself", abi.FaultCorrupt, func(w *typeWriter) { holding(w, w.add(0x1001, uint32(0x1000), uint16(1))) }},
		{"does not exist", abi.FaultCorrupt, func(w *typeWriter) { holding(w, 0x7777) }},
		{"in a circle", abi.FaultCorrupt, func(w *typeWriter) { w.class("A", w.add(0x1203, uint16(0x1404), uint16(0), uint32(0x1000)), 4, false) }},
		{"malformed", abi.FaultCorrupt, func(w *typeWriter) { w.class("A", 0, 1<<48+1, false) }},
		{"malformed", abi.FaultTruncated, func(w *typeWriter) { w.add(0x1505, uint32(0)) }},
		{"malformed", abi.FaultUnsupported, func(w *typeWriter) { w.class("A", w.add(0x1203, uint16(0x1234), uint16(0), uint32(0)), 4, false) }},
		{`in "vc143.pdb"`, abi.FaultUnsupported, func(w *typeWriter) { w.add(0x1515, [20]byte{}, "vc143.pdb") }},
		{"precompiled header", abi.FaultUnsupported, func(w *typeWriter) { w.add(0x1509, [12]byte{}, "pch.obj") }},
		{"512 deep", abi.FaultLimit, func(w *typeWriter) {
			typ := uint32(0x40)
			for range 512 {
				typ = w.add(0x1001, typ, uint16(1))
			}
			holding(w, typ)
		}},
		{"64 times", abi.FaultLimit, func(w *typeWriter) {
			list := w.add(0x1203, bytes.Repeat(memberLeaf("m", 0x40, 0), 2000))
			for range 100 {
				w.class("Skip", list, 4, false)
			}
		}},
	} {
		var w typeWriter
		c.write(&w)
		for _, data := range [][]byte{w.section, inPDB(w.section)} {
			codeViewAgrees(t, new(fastcv.Reader), data)
		}
		err := readCodeView(new(fastcv.Reader).Section, w.section).Err
		if failure, ok := errors.AsType[*abi.FormatError](err); !ok || failure.Fault != c.fault || !strings.Contains(failure.Detail, c.says) {
			t.Errorf("got %v, want %v and %q", err, c.fault, c.says)
		}
	}
	pdb := corpusFiles(t, "host/*.pdb")[0]
	for size := 8; size < len(pdb); size += 1 + size/3 {
		if codeViewAgrees(t, new(fastcv.Reader), pdb[:size]).Err == nil {
			t.Errorf("the first %d bytes of a PDB were accepted", size)
		}
	}
}

func TestTheLatestDefinitionOfANameCounts(t *testing.T) {
	var w typeWriter
	inner := w.class("SkipInner", 0, 0, false)
	w.class("SkipInner", w.add(0x1203, memberLeaf("old", 0x40, 0)), 4, false)
	w.class("Outer", w.add(0x1203, memberLeaf("m", inner, 0)), 8, false)
	w.class("SkipInner", w.add(0x1203, memberLeaf("new", 0x41, 0)), 8, false)
	codeViewAgrees(t, new(fastcv.Reader), w.section)
	structs, err := new(fastcv.Reader).Section(w.section, func(name []byte, _ [][]byte) bool { return string(name) == "Outer" })
	if err != nil || structs[0].Members[0].Type.Members[0].Name != "new" {
		t.Errorf("got %q and %v", describeHostTypes(structs), err)
	}
}

// The padding moves the end of a block through each word of the records after it.
func TestARecordMaySpanTheBlocksOfAPDB(t *testing.T) {
	var used fastcv.Reader
	for padding := 0; padding < 512; padding += 4 {
		var w typeWriter
		w.class("Skip"+string(bytes.Repeat([]byte("p"), padding/2)), 0, 0, false)
		w.class("Light", w.add(0x1203, memberLeaf("intensity", 0x40, 0)), 4, false)
		want := codeViewAgrees(t, &used, w.section)
		if want.Err != nil || len(want.Structs) == 0 {
			t.Fatalf("the section gives %+v", want)
		}
		agree(t, want, codeViewAgrees(t, &used, inPDB(w.section)))
	}
}
