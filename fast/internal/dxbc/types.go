package dxbc

import (
	"math"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/wire"
)

const rowSize = 16

// A typeClass is a D3D_SHADER_VARIABLE_CLASS.
type typeClass uint16

const (
	classScalar typeClass = iota
	classVector
	classRowMajor
	classColumnMajor
	classObject
	classStruct
	classInterface
	classInterfacePointer
)

// scalars are by D3D_SHADER_VARIABLE_TYPE. DXC too widens min10float and min12int.
var scalars = [...]abi.Scalar{
	1: abi.ScalarBool, 2: abi.ScalarInt32, 3: abi.ScalarFloat32, 19: abi.ScalarUint32,
	39: abi.ScalarFloat64, 53: abi.ScalarMin16Float, 54: abi.ScalarMin16Float,
	55: abi.ScalarMin16Int, 56: abi.ScalarMin16Int, 57: abi.ScalarMin16Uint,
}

// traits are what the struct around a type needs to know of it.
type traits struct {
	height    int    // of nested structs
	alignment uint32 // of its widest scalar
}

type structKey struct {
	at    int64
	rules abi.Rules
}

type structInfo struct {
	traits
	done *abi.Struct // nil while its members are being read
}

// readType fills in t, which is zero, from the record at an offset, found within
// depth structs. RDEF holds no sizes, so they are worked out from the offsets.
// Textures, samplers and interfaces are not data, and leave t alone.
func (d *definitions) readType(at uint32, rules abi.Rules, depth int, t *abi.Type) (tr traits, isData bool) {
	record := d.part.Record(int64(at), int64(max(d.sizes.typ, firstSizes.typ)), "a type")
	if !d.part.OK() {
		return tr, false
	}
	switch class := typeClass(record.U16(0)); class {
	case classScalar, classVector, classRowMajor, classColumnMajor:
		d.numeric(record, class, rules, t)
		tr.alignment = t.Scalar.Size()
	case classStruct:
		info := d.readStruct(record, rules, depth+1)
		if info.done == nil {
			return tr, false
		}
		tr, t.Struct, t.Size = info.traits, info.done, info.done.Size
	case classObject, classInterface, classInterfacePointer:
		return tr, false
	default:
		d.part.Fail(abi.FaultUnsupported, record.At, "unknown class of type %d", uint16(class))
	}
	if elements := uint32(record.U16(8)); elements > 0 {
		t.Dims = d.dimArena.Make(1)
		t.Dims[0] = elements
		t.Stride, t.Size = d.repeat(record.At, t.Size, elements, rules)
	}
	return tr, true
}

func (d *definitions) numeric(record wire.Record, class typeClass, rules abi.Rules, t *abi.Type) {
	number, rows, columns := record.U16(2), record.U16(4), record.U16(6)
	if int(number) >= len(scalars) || scalars[number] == abi.ScalarNone {
		d.part.Fail(abi.FaultUnsupported, record.At, "unknown scalar type %d", number)
		return
	}
	if rows-1 > 3 || columns-1 > 3 {
		d.part.Fail(abi.FaultCorrupt, record.At, "a type of %d rows and %d columns", rows, columns)
		return
	}
	t.Scalar = scalars[number]
	t.Size = t.Scalar.Size()
	switch class {
	case classVector:
		t.Columns, t.Size = columns, t.Size*uint32(columns)
	case classRowMajor:
		t.Major, t.Rows, t.Columns = abi.MajorRow, rows, columns
		t.MatrixStride, t.Size = d.repeat(record.At, t.Size*uint32(columns), uint32(rows), rules)
	case classColumnMajor:
		t.Major, t.Rows, t.Columns = abi.MajorColumn, rows, columns
		t.MatrixStride, t.Size = d.repeat(record.At, t.Size*uint32(rows), uint32(columns), rules)
	}
}

// repeat lays out count values of one size.
func (d *definitions) repeat(at int64, size, count uint32, rules abi.Rules) (stride, total uint32) {
	stride = size
	if rules == abi.RulesCBuffer {
		stride = d.fit(at, roundUp(uint64(size), rowSize))
	}
	return stride, d.fit(at, uint64(count-1)*uint64(stride)+uint64(size))
}

func (d *definitions) readStruct(record wire.Record, rules abi.Rules, depth int) structInfo {
	key := structKey{record.At, rules}
	info, seen := d.structs[key]
	switch {
	case seen && info.done == nil:
		d.part.Fail(abi.FaultCorrupt, record.At, "a struct contains itself")
	case depth+max(info.height-1, 0) > abi.MaxTypeDepth:
		d.part.Fail(abi.FaultLimit, record.At, "structs nest more than %d deep (MaxTypeDepth)", abi.MaxTypeDepth)
	case !seen && d.part.Spend(record.At, record.Len()):
		d.structs[key] = structInfo{}
		info = d.members(record, rules, depth)
		d.structs[key] = info
	}
	return info
}

func (d *definitions) members(record wire.Record, rules abi.Rules, depth int) structInfo {
	s := d.structArena.Zero()
	if at := record.U32(32); at != 0 {
		s.Name = d.name(at)
		if s.Name == "<unnamed>" {
			s.Name = ""
		}
	}
	table := d.table(record.U32(12), uint32(record.U16(10)), d.sizes.member, wire.Shape{What: "members", MinSize: firstSizes.member})
	fields, n := d.fieldArena.Make(table.Len()), 0
	all, end := traits{alignment: 4}, uint64(0)
	for i := 0; i < table.Len() && d.part.OK(); i++ {
		row, f := table.Row(i), &fields[n]
		*f = abi.Field{Name: d.name(row.U32(0)), Offset: row.U32(8)}
		tr, isData := d.readType(row.U32(4), rules, depth, &f.Type)
		all = traits{max(all.height, tr.height), max(all.alignment, tr.alignment)}
		if f.Name == "$super" && f.Type.Struct != nil {
			f.Name, f.Base, isData = f.Type.Struct.Name, true, len(f.Type.Struct.Fields) > 0
		}
		if isData {
			end = max(end, uint64(f.Offset)+uint64(f.Type.Size))
			n++
		}
	}
	if rules == abi.RulesStructured {
		end = roundUp(end, uint64(all.alignment))
	}
	s.Fields, s.Size = fields[:n:n], d.fit(record.At, end)
	all.height++
	return structInfo{all, s}
}

func (d *definitions) fit(at int64, size uint64) uint32 {
	if size > math.MaxUint32 {
		d.part.Fail(abi.FaultCorrupt, at, "a size of %d bytes does not fit in 32 bits", size)
	}
	return uint32(size)
}

// roundUp needs a power of two.
func roundUp(n, unit uint64) uint64 { return (n + unit - 1) &^ (unit - 1) }
