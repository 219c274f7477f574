package dxbc

import (
	"math"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/wire"
)

const rowSize = 16

// typeRecord is RDEF's form of a D3D12_SHADER_TYPE_DESC. It has no size: that
// follows from the shape, or from the members' offsets.
type typeRecord struct {
	Class                 typeClass
	Scalar, Rows, Columns uint16
	Elements, MemberCount uint16
	Members               uint32
	// From model 5.0 on.
	Subtype, Base uint32
	Interfaces    list
	Name          uint32
}

type member struct{ Name, Type, Offset uint32 }

// A typeClass is a D3D_SHADER_VARIABLE_CLASS.
type typeClass uint16

const (
	scalar typeClass = iota
	vector
	matrixRows
	matrixColumns
	object
	structure
	interfaceClass
	interfacePointer
)

// A layout is a type and what the struct around it needs to know.
type layout struct {
	abi.Type
	alignment uint64 // in a structured buffer
	nesting   int    // how deep its structs go
}

// A structKey is a record and the rules, since both kinds of buffer may share one.
type structKey struct {
	at    int64
	rules abi.Rules
}

// layout reads the type at an offset, found within depth structs. It gives nil
// for what is not data, such as a texture, and after a failure.
func (d *definitions) layout(at uint32, rules abi.Rules, depth int) *layout {
	span := d.Sub(d.All(), int64(at), int64(max(d.sizes.Type, model4Sizes.Type)), "a type")
	if d.Err != nil {
		return nil
	}
	record := wire.Decode[typeRecord](&d.Part, span)
	var l layout
	switch record.Class {
	case object, interfaceClass, interfacePointer:
		return nil
	case scalar, vector, matrixRows, matrixColumns:
		l.Type = d.numeric(span.Start, record, rules)
		l.alignment = uint64(l.Scalar.Size())
	case structure:
		l = d.structure(span, record, rules, depth)
	default:
		d.Fail(abi.FaultUnsupported, span.Start, "unknown class of type %d", record.Class)
	}
	if record.Elements > 0 { // An array's dimensions are multiplied together.
		l.Dims = []uint32{uint32(record.Elements)}
		l.Stride, l.Size = d.sequence(span.Start, record.Elements, l.Size, rules)
	}
	if d.Err != nil {
		return nil
	}
	return &l
}

// scalarType converts a D3D_SHADER_VARIABLE_TYPE.
func scalarType(number uint16) abi.Scalar {
	switch number {
	case 1:
		return abi.ScalarBool
	case 2:
		return abi.ScalarInt32
	case 3:
		return abi.ScalarFloat32
	case 19:
		return abi.ScalarUint32
	case 39:
		return abi.ScalarFloat64
	case 53, 54: // min10float is min16float to DXC
		return abi.ScalarMin16Float
	case 55, 56: // and min12int is min16int
		return abi.ScalarMin16Int
	case 57:
		return abi.ScalarMin16Uint
	}
	return abi.ScalarNone
}

func (d *definitions) numeric(at int64, r typeRecord, rules abi.Rules) abi.Type {
	t := abi.Type{Scalar: scalarType(r.Scalar)}
	if t.Scalar == abi.ScalarNone {
		d.Fail(abi.FaultUnsupported, at, "unknown scalar type %d", r.Scalar)
	}
	if min(r.Rows, r.Columns) < 1 || max(r.Rows, r.Columns) > 4 {
		d.Fail(abi.FaultCorrupt, at, "a type of %d rows and %d columns", r.Rows, r.Columns)
	}
	row, column := uint32(r.Columns)*t.Scalar.Size(), uint32(r.Rows)*t.Scalar.Size()
	switch r.Class {
	case scalar:
		t.Size = t.Scalar.Size()
	case vector:
		t.Columns, t.Size = r.Columns, row
	case matrixRows:
		t.Rows, t.Columns, t.Major = r.Rows, r.Columns, abi.MajorRow
		t.MatrixStride, t.Size = d.sequence(at, r.Rows, row, rules)
	case matrixColumns:
		t.Rows, t.Columns, t.Major = r.Rows, r.Columns, abi.MajorColumn
		t.MatrixStride, t.Size = d.sequence(at, r.Columns, column, rules)
	}
	return t
}

// sequence lays out count items. In a constant buffer each starts a row, and the
// last is not padded.
func (d *definitions) sequence(at int64, count uint16, item uint32, rules abi.Rules) (stride, size uint32) {
	padded := uint64(item)
	if rules == abi.RulesCBuffer {
		padded = roundUp(padded, rowSize)
	}
	return d.size(at, padded), d.size(at, uint64(count-1)*padded+uint64(item))
}

// structure reads each struct once, so that one nested by doubling takes linear time.
func (d *definitions) structure(span wire.Span, record typeRecord, rules abi.Rules, depth int) layout {
	key := structKey{span.Start, rules}
	l, seen := d.structs[key]
	if seen && l == nil {
		d.Fail(abi.FaultCorrupt, span.Start, "a struct contains itself")
		return layout{}
	}
	if !seen && depth < abi.MaxTypeDepth {
		d.Spend(span.Start, span.Len())
		d.structs[key] = nil
		l = d.members(span.Start, record, rules, depth+1)
		d.structs[key] = l
	}
	if l == nil || depth+l.nesting > abi.MaxTypeDepth {
		d.Fail(abi.FaultLimit, span.Start, "structs nest more than %d deep (MaxTypeDepth)", abi.MaxTypeDepth)
		return layout{}
	}
	return *l
}

func (d *definitions) members(at int64, record typeRecord, rules abi.Rules, depth int) *layout {
	s := &abi.Struct{}
	if record.Name != 0 {
		s.Name = d.name(record.Name)
	}
	if s.Name == "<unnamed>" {
		s.Name = ""
	}
	whole := &layout{alignment: 4, nesting: 1}
	var end uint64
	for _, row := range d.table(list{uint32(record.MemberCount), record.Members}, d.sizes.Member, model4Sizes.Member, "members") {
		m := wire.Decode[member](&d.Part, row)
		name, l := d.name(m.Name), d.layout(m.Type, rules, depth)
		if l == nil {
			continue
		}
		whole.alignment, whole.nesting = max(whole.alignment, l.alignment), max(whole.nesting, 1+l.nesting)
		field := abi.Field{Name: name, Offset: m.Offset, Type: l.Type}
		if name == "$super" && l.Struct != nil { // DXC names a base after its type, and drops an empty one.
			if len(l.Struct.Fields) == 0 {
				continue
			}
			field.Name, field.Base = l.Struct.Name, true
		}
		s.Fields = append(s.Fields, field)
		end = max(end, uint64(m.Offset)+uint64(l.Size))
	}
	if rules == abi.RulesStructured {
		end = roundUp(end, whole.alignment)
	}
	s.Size = d.size(at, end)
	whole.Type = abi.Type{Struct: s, Size: s.Size}
	return whole
}

func (d *definitions) size(at int64, size uint64) uint32 {
	if size > math.MaxUint32 {
		d.Fail(abi.FaultCorrupt, at, "a size of %d bytes does not fit in 32 bits", size)
		return 0
	}
	return uint32(size)
}

func roundUp(n, unit uint64) uint64 { return (n + unit - 1) / unit * unit }
