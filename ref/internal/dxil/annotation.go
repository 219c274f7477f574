package dxil

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/bitcode"
)

// An annotation is what HLSL knows of a member and its LLVM type does not say.
type annotation struct {
	pos           bitcode.Pos
	name          string
	offset        uint32 // in a constant buffer
	component     abi.Component
	major         abi.Major
	rows, columns uint32 // of a matrix
	vectorLength  uint32
	bitfields     bitcode.Ref
	bitWidth      uint32
	used          bool // of a constant buffer's own member: DXC found that it is read
}

// findAnnotations notes which node annotates each struct, without reading any. The lists are
// {0 (value annotation)*} for structs, each named by a value of its type, and {1 ...} for functions.
func (r *reader) findAnnotations() {
	for list := range r.children(r.Named("dx.typeAnnotations"), 0) {
		if r.Integer(list, 0) != 0 {
			continue
		}
		for j := 1; j < len(list.Refs); j += 2 {
			t := r.TypeOf(list, j)
			if t.Kind != bitcode.TypeStruct {
				r.Fail(abi.FaultCorrupt, list.Pos, "a struct annotation is not of a struct")
			}
			r.annotations[t] = list.Ref(j + 1)
		}
	}
}

// annotation reads the tags of one member. DXC: LoadDxilFieldAnnotation.
func (r *reader) annotation(list bitcode.Node) annotation {
	const matrix, offset, name, component, used, bitfields, bitWidth, vectorLength = 2, 3, 6, 7, 9, 11, 12, 13
	a := annotation{pos: list.Pos}
	for tag, value := range r.tags(list) {
		switch tag {
		case matrix:
			a.rows, a.columns, a.major = r.matrix(value.child())
		case offset:
			a.offset = value.integer()
		case name:
			a.name = value.text()
		case component:
			a.component = abi.Component(value.enum())
		case used:
			a.used = value.flag()
		case bitfields: // a list of the annotations of those that share this member
			a.bitfields = list.Ref(value.index)
		case bitWidth:
			a.bitWidth = value.integer()
		case vectorLength:
			a.vectorLength = value.integer()
		}
	}
	return a
}

// matrix reads {rows columns order}, where order 1 is row-major.
func (r *reader) matrix(n bitcode.Node) (rows, columns uint32, major abi.Major) {
	rows, columns, major = r.Integer(n, 0), r.Integer(n, 1), abi.MajorColumn
	if r.Integer(n, 2) == 1 {
		major = abi.MajorRow
	}
	if rows < 1 || rows > 4 || columns < 1 || columns > 4 {
		r.Fail(abi.FaultCorrupt, n.Pos, "a matrix has %d rows and %d columns", rows, columns)
	}
	return rows, columns, major
}
