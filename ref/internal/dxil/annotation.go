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
}

// findAnnotations notes which node annotates each struct, without reading any.
func (r *reader) findAnnotations() {
	lists := r.Named("dx.typeAnnotations")
	for i := 0; i < len(lists.Refs) && !r.Failed(); i++ {
		list := r.Child(lists, i)
		if r.Integer(list, 0) != 0 { // It is of functions.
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

func (r *reader) annotation(list bitcode.Node) annotation {
	a := annotation{pos: list.Pos}
	r.eachTag(list, func(tag uint32, value int) {
		switch tag {
		case 2:
			a.rows, a.columns, a.major = r.matrix(r.Child(list, value))
		case 3:
			a.offset = r.Integer(list, value)
		case 6:
			a.name = r.String(list, value)
		case 7:
			a.component = abi.Component(r.enum(list, value))
		case 11:
			a.bitfields = list.Ref(value)
		case 12:
			a.bitWidth = r.Integer(list, value)
		case 13:
			a.vectorLength = r.Integer(list, value)
		}
	})
	return a
}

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
