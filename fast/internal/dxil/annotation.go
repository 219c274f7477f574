package dxil

import (
	"math"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/bitcode"
	"github.com/dxabi/dxabi/fast/internal/miscount"
)

// The tags of a member's annotation.
const (
	tagMatrix    = 2
	tagOffset    = 3
	tagName      = 6
	tagComponent = 7
	tagUsed      = 9
	tagBitfields = 11
	tagBitWidth  = 12
	tagVector    = 13
)

// An annotation is what HLSL knows of a member and its LLVM type does not say.
type annotation struct {
	pos           bitcode.Pos
	name          string
	offset        uint32 // in a constant buffer
	component     abi.Component
	major         abi.Major
	rows, columns uint32 // of a matrix
	vector        uint32 // length
	bitfields     bitcode.Ref
	bitWidth      uint32
	used          bool // a constant buffer's own member that DXC found to be read
}

// forgetTypes resets the cached information on types for a new module.
func (r *Reader) forgetTypes() {
	r.narrow, r.types = narrowUnknown, slices.Grow(r.types[:0], r.m.TypeCount())[:r.m.TypeCount()]
	clear(r.types)
}

// indexAnnotations notes which node annotates each struct, without reading any.
func (r *Reader) indexAnnotations() {
	const listOfStructs = 0
	r.forgetTypes()
	lists := r.m.Named("dx.typeAnnotations")
	for i := 0; i < lists.Len() && !r.m.Failed(); i++ {
		mark := r.m.Mark()
		if list := r.m.Child(lists, i); r.m.Integer(list, 0) == listOfStructs {
			r.indexStructs(list)
		}
		r.m.Release(mark)
	}
}

func (r *Reader) indexStructs(list bitcode.Node) {
	for i := 1; i < list.Len(); i += 2 {
		id, ok := r.m.TypeOf(list, i)
		if !ok || r.m.Type(id, list.Pos).Kind != bitcode.TypeStruct {
			r.m.Fail(abi.FaultCorrupt, list.Pos, "a struct annotation is not of a struct")
			return
		}
		r.types[id].annotation = list.Ref(i + 1)
	}
}

// readAnnotation fills a, which must be zero.
func (r *Reader) readAnnotation(a *annotation, list bitcode.Node) {
	m := &r.m
	a.pos = list.Pos
	for i := 0; i < list.Len() && !m.Failed(); i += 2 {
		switch m.Integer(list, i) {
		case tagName:
			a.name = r.names.String(m.String(list, i+1))
		case tagOffset:
			a.offset = m.Integer(list, i+1)
		case tagComponent:
			a.component = abi.Component(r.readEnum(list, i+1))
		case tagUsed:
			a.used = m.Integer(list, i+1) != 0
		case tagVector:
			a.vector = m.Integer(list, i+1)
		case tagMatrix:
			r.readMatrix(a, m.Child(list, i+1))
		case tagBitfields:
			a.bitfields = list.Ref(i + 1)
		case tagBitWidth:
			a.bitWidth = m.Integer(list, i+1)
		}
	}
}

func (r *Reader) readMatrix(a *annotation, n bitcode.Node) {
	const rowMajor = 1
	a.rows, a.columns, a.major = r.m.Integer(n, 0), r.m.Integer(n, 1), abi.MajorColumn
	if r.m.Integer(n, 2) == rowMajor {
		a.major = abi.MajorRow
	}
	if a.rows-1 > 3 || a.columns-1 > 3 {
		r.m.Fail(abi.FaultCorrupt, n.Pos, "a matrix has %d rows and %d columns", a.rows, a.columns)
	}
}

// describe fills t, which must be zero, from a member's LLVM type and its annotation.
// It gives the height of the structs within. depth is the number of structs around it.
func (r *Reader) describe(t *abi.Type, id bitcode.TypeID, from bitcode.Pos, a *annotation, rules abi.Rules, depth int) (height uint8) {
	leafID, leaf, rank := r.innermost(id, from)
	if r.m.Failed() {
		return 0
	}
	if rank > 0 {
		t.Dims = r.dims.Make(rank)
		for i := range t.Dims {
			array := r.m.Type(id, from)
			t.Dims[i], id = array.Len, array.Element
		}
	}
	if leaf.Kind == bitcode.TypeStruct && a.major == abi.MajorNone {
		l := r.layOut(leafID, rules, depth+1)
		if r.m.Failed() {
			return 0
		}
		t.Struct, t.Size, height = l.value, l.value.Size, l.height
	} else {
		r.describeNumbers(t, leaf, a, rules)
	}
	if len(t.Dims) == 0 {
		t.Dims = nil
		return height
	}
	if leaf.Kind == bitcode.TypeStruct { // as a matrix is only with 16-bit types
		t.Uncounted = miscount.Dims(t)
	}
	t.Stride = t.Size
	if rules == abi.RulesCBuffer {
		t.Stride = r.bounded(rows(uint64(t.Size)), a.pos)
	}
	if n := uint64(t.Elements()); n == 0 {
		t.Size = 0
	} else {
		t.Size = r.bounded((n-1)*uint64(t.Stride)+uint64(t.Size), a.pos)
	}
	return height
}

// describeNumbers gives t the shape and size of one scalar, vector or matrix.
func (r *Reader) describeNumbers(t *abi.Type, leaf *bitcode.Type, a *annotation, rules abi.Rules) {
	columns, count, held := a.vector, max(a.vector, 1), uint32(1)
	if leaf.Kind == bitcode.TypeVector {
		held, leaf = leaf.Len, r.m.Type(leaf.Element, leaf.Pos())
		if columns == 0 {
			columns, count = held, held
		}
	}
	if a.major != abi.MajorNone {
		columns, count = a.columns, a.rows*a.columns
		if leaf.Kind == bitcode.TypeStruct {
			held = count
		}
	}
	t.Scalar = r.declaredScalar(a.component)
	if t.Scalar == abi.ScalarNone {
		t.Scalar = r.storedScalar(leaf, a.component)
	}
	if t.Scalar == abi.ScalarNone {
		r.m.Fail(abi.FaultUnsupported, a.pos, "member %.64q is of no type that a buffer can hold", a.name)
		return
	}
	// The innermost arrays may be the vector or matrix itself.
	total := uint64(held)
	for total < uint64(count) && len(t.Dims) > 0 {
		last := len(t.Dims) - 1
		total, t.Dims = total*uint64(t.Dims[last]), t.Dims[:last:last]
	}
	if total != uint64(count) || count-1 >= math.MaxUint16 {
		r.m.Fail(abi.FaultCorrupt, a.pos, "the type of member %.64q does not match its annotation", a.name)
		return
	}
	t.Columns, t.Size = uint16(columns), count*t.Scalar.Size()
	if a.major == abi.MajorNone {
		return
	}
	t.Rows, t.Major = uint16(a.rows), a.major
	vectors, length := a.columns, a.rows*t.Scalar.Size()
	if a.major == abi.MajorRow {
		vectors, length = a.rows, a.columns*t.Scalar.Size()
	}
	t.MatrixStride = length
	if rules == abi.RulesCBuffer {
		t.MatrixStride = uint32(rows(uint64(length)))
	}
	t.Size = (vectors-1)*t.MatrixStride + length
}

// innermost looks through arrays, and gives how many there were.
func (r *Reader) innermost(id bitcode.TypeID, from bitcode.Pos) (_ bitcode.TypeID, t *bitcode.Type, rank int) {
	for t = r.m.Type(id, from); t.Kind == bitcode.TypeArray; rank++ {
		element := r.m.Type(t.Element, t.Pos())
		if element.Kind == bitcode.TypeArray && t.Element >= id {
			r.m.Fail(abi.FaultCorrupt, t.Pos(), "array type %d contains itself or a later array", id)
			break
		}
		if rank == abi.MaxArrayDims {
			r.m.Fail(abi.FaultLimit, t.Pos(), "an array has more than %d dimensions", abi.MaxArrayDims)
			break
		}
		id, t = t.Element, element
	}
	return id, t, rank
}

// rows rounds a size up to whole rows of a constant buffer.
func rows(size uint64) uint64 { return (size + 15) &^ 15 }

// bounded narrows a size or an offset to 32 bits, and fails if it does not fit.
func (r *Reader) bounded(size uint64, at bitcode.Pos) uint32 {
	if size > math.MaxUint32 {
		r.failSize(at)
	}
	return uint32(size)
}

func (r *Reader) failSize(at bitcode.Pos) {
	r.m.Fail(abi.FaultLimit, at, "a type takes 4 GiB or more")
}
