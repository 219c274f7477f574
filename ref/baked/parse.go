package baked

import (
	"bytes"
	"encoding/binary"
	"reflect"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// A File is a baked file in which every reference has been checked.
type File struct {
	tables
	header header
	err    error
}

// Detect reports whether data starts like a baked file. The highest byte of the
// version is zero, which no text has.
func Detect(data []byte) bool { return len(data) >= 8 && abi.FourCC(data) == magic && data[7] == 0 }

// Parse reads and checks a baked file. An error is an [*abi.FormatError].
func Parse(data []byte) (*File, error) {
	f := new(File)
	for _, step := range []func([]byte){f.readHeader, f.readTables, f.checkReferences, f.checkRules} {
		step(data)
		if f.err != nil {
			return nil, f.err
		}
	}
	return f, nil
}

func fault(kind abi.Fault, at uint32, detail string) error {
	return &abi.FormatError{Fault: kind, Part: magic, Offset: int64(at), Detail: detail}
}

func (f *File) readHeader(data []byte) {
	h := &f.header
	_, short := binary.Decode(data, binary.LittleEndian, h)
	switch {
	case len(data) < 8 || abi.FourCC(data) != magic:
		f.err = fault(abi.FaultWrongKind, 0, "this is not a baked shader")
	case binary.LittleEndian.Uint32(data[4:]) != version:
		f.err = fault(abi.FaultUnsupported, 4, "this version of the baked format is not known")
	case len(data) > abi.MaxFileSize:
		f.err = fault(abi.FaultLimit, 0, "the file is larger than MaxFileSize")
	case short != nil || int64(h.Size) > int64(len(data)):
		f.err = fault(abi.FaultTruncated, 8, "the file is shorter than it says")
	case h.TableCount < tableCount || 16+8*int64(h.TableCount) > int64(h.Size): // A later release may add tables.
		f.err = fault(abi.FaultCorrupt, 12, "the number of tables is wrong")
	}
}

func (f *File) readTables(data []byte) {
	for i, table := range f.inOrder() {
		at, slice := f.header.Tables[i], reflect.ValueOf(table).Elem()
		recordSize := binary.Size(reflect.Zero(slice.Type().Elem()).Interface())
		if at.Offset%4 != 0 || int64(at.Offset)+int64(at.Count)*int64(recordSize) > int64(f.header.Size) {
			f.err = fault(abi.FaultCorrupt, uint32(16+8*i), "a table is misaligned or outside the file")
			return
		}
		slice.Set(reflect.MakeSlice(slice.Type(), int(at.Count), int(at.Count)))
		binary.Decode(data[at.Offset:], binary.LittleEndian, slice.Interface()) // The size is checked above.
	}
	if !bytes.HasSuffix(f.strings, []byte{0}) {
		f.err = fault(abi.FaultCorrupt, 16, "the strings do not end with a zero byte")
	}
}

// offsetOf gives the offset in the file of a record.
func offsetOf[T any](f *File, table *[]T, i int) uint32 {
	all := f.inOrder()
	return f.header.Tables[slices.Index(all[:], any(table))].Offset + uint32(i*binary.Size((*table)[i]))
}

// require fails at the first record of a table that is not valid, unless there was an earlier failure.
func require[T any](f *File, table *[]T, detail string, valid func(T) bool) {
	for i, record := range *table {
		if f.err == nil && !valid(record) {
			f.err = fault(abi.FaultCorrupt, offsetOf(f, table, i), detail)
		}
	}
}

func has[T any](table []T, i id) bool { return int64(i) < int64(len(table)) }

func mayHave[T any](table []T, i id) bool { return i == none || has(table, i) }

func holds[T any](table []T, lists ...list) bool {
	return !slices.ContainsFunc(lists, func(l list) bool { return int64(l.First)+int64(l.Count) > int64(len(table)) })
}

func (f *File) hasText(texts ...text) bool {
	return !slices.ContainsFunc(texts, func(t text) bool { return !has(f.strings, id(t)) })
}

func (f *File) checkReferences([]byte) {
	const detail = "a record refers past the end of a table"
	require(f, &f.names, detail, func(t text) bool { return f.hasText(t) })
	require(f, &f.types, detail, func(t typeRecord) bool { return holds(f.numbers, t.Dims) && mayHave(f.structs, t.Struct) })
	require(f, &f.fields, detail, func(m field) bool { return f.hasText(m.Name) && has(f.types, m.Type) })
	require(f, &f.structs, detail, func(s structRecord) bool { return f.hasText(s.Name) && holds(f.fields, s.Fields) })
	require(f, &f.resources, detail, func(r resource) bool {
		return f.hasText(r.Name) && mayHave(f.structs, r.Fields) && mayHave(f.types, r.Element)
	})
	require(f, &f.elements, detail, func(e element) bool { return f.hasText(e.Semantic) })
	require(f, &f.dataTypes, detail, func(d dataType) bool { return f.hasText(d.Name) && has(f.types, d.Type) })
	require(f, &f.specConstants, detail, func(c specConstant) bool { return f.hasText(c.Name) })
	require(f, &f.rootParameters, detail, func(p rootParameter) bool { return holds(f.rootRanges, p.Ranges) })
	require(f, &f.rootSignatures, detail, func(r rootSignature) bool {
		return holds(f.rootParameters, r.Parameters) && holds(f.staticSamplers, r.Samplers)
	})
	require(f, &f.nodeOutputs, detail, func(o nodeOutput) bool { return f.hasText(o.Name) && mayHave(f.types, o.Record.Type) })
	require(f, &f.nodes, detail, func(n node) bool {
		return f.hasText(n.Name, n.ShareInputName) && mayHave(f.types, n.Input.Type) && holds(f.nodeOutputs, n.Outputs)
	})
	require(f, &f.rayCalls, detail, func(c rayCall) bool { return mayHave(f.types, c.Type) })
	require(f, &f.functions, detail, func(r function) bool {
		return f.hasText(r.Name, r.MangledName) && mayHave(f.types, r.Attributes) && mayHave(f.types, r.State.Payload) &&
			holds(f.numbers, r.Resources, r.Callees) && holds(f.rayCalls, r.Calls) && holds(f.names, r.Dependencies) && mayHave(f.nodes, r.Node)
	})
	require(f, &f.subobjects, detail, func(o subobject) bool {
		return f.hasText(o.Name, o.Subobject, o.AnyHit, o.ClosestHit, o.Intersection) &&
			mayHave(f.rootSignatures, o.RootSignature) && holds(f.names, o.Exports)
	})
	require(f, &f.shaders, detail, func(s shader) bool {
		return f.hasText(s.Name, s.File, s.Arguments, s.Entry) && mayHave(f.rootSignatures, s.RootSignature) &&
			holds(f.elements, s.Inputs, s.Outputs, s.PatchConstants) && holds(f.resources, s.Resources) &&
			holds(f.dataTypes, s.DataTypes) && holds(f.specConstants, s.SpecConstants) &&
			holds(f.functions, s.Functions) && holds(f.subobjects, s.Subobjects) && mayHave(f.types, s.State.Payload)
	})
}

func (f *File) checkRules([]byte) {
	require(f, &f.types, "an array has too many dimensions", func(t typeRecord) bool { return t.Dims.Count <= abi.MaxArrayDims })

	// Each struct's fields follow those of the struct before it. A struct is deeper
	// than any that it contains, so none can contain itself.
	var nextField uint32
	require(f, &f.structs, "a struct's depth or first field is wrong", func(s structRecord) bool {
		follows := s.Fields.First == nextField
		nextField += s.Fields.Count
		return follows && 1 <= s.Depth && s.Depth <= maxDepth &&
			!slices.ContainsFunc(items(f.fields, s.Fields), func(m field) bool { return f.depthOf(m) >= s.Depth })
	})

	i := -1
	require(f, &f.shaders, "a shader is not at the position that it states", func(s shader) bool {
		i++
		return s.Position == offsetOf(f, &f.shaders, i)
	})
}

func items[T any](table []T, l list) []T { return table[l.First:][:l.Count] }

func (t *tables) stringAt(offset text) string {
	name, _, _ := bytes.Cut(t.strings[offset:], []byte{0})
	return string(name)
}

// depthOf gives the depth of a field's struct, or zero if it is not a struct.
func (t *tables) depthOf(f field) uint32 {
	inner := t.types[f.Type].Struct
	if inner == none {
		return 0
	}
	return t.structs[inner].Depth
}
