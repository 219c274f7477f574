package layout

import "github.com/dxabi/dxabi/fast/abi"

// A Kind is what sort of type a [Type] is.
type Kind int

// The kinds.
const (
	Scalar Kind = iota
	Enum
	Vector
	Matrix
	Array
	Resource
	Struct
)

// A Type is an HLSL type. Only the fields that its kind has are set.
type Type struct {
	Kind          Kind
	Scalar        abi.Scalar
	Rows, Columns int // a vector has only columns
	Major         abi.Major
	Element       *Type // of an array, or of a resource that is a structured buffer
	Length        int64
	Name          string // of a struct
	Members       []Member
}

// A Member is a member of a struct or buffer, as in fast/layout.
type Member struct {
	Name     string
	Type     *Type
	Base     bool
	Bitfield bool
	Placed   bool
	Bits     uint32
	Offset   uint32
	Pos      abi.Position
}

// valid reports whether HLSL has such a scalar, vector or matrix.
func (t *Type) valid() bool {
	known := abi.ScalarBool <= t.Scalar && t.Scalar <= abi.ScalarPackedUint8
	switch t.Kind {
	case Scalar, Enum:
		return known
	case Vector:
		return known && 1 <= t.Columns && t.Columns <= 1024
	case Matrix:
		return known && 1 <= t.Rows && t.Rows <= 4 && 1 <= t.Columns && t.Columns <= 4 &&
			(t.Major == abi.MajorRow || t.Major == abi.MajorColumn)
	}
	return false
}

func (t *Type) isNumeric() bool { return t.Kind <= Matrix }

// narrow gives what each minimum-precision scalar is with native 16-bit types.
var narrow = map[abi.Scalar]abi.Scalar{
	abi.ScalarMin16Float: abi.ScalarFloat16,
	abi.ScalarMin16Int:   abi.ScalarInt16,
	abi.ScalarMin16Uint:  abi.ScalarUint16,
}

func (t *Type) isMinPrecision() bool { return narrow[t.Scalar] != abi.ScalarNone }

// stored gives t as the flags have it.
func (l *Layouter) stored(t *Type) *Type {
	if !l.opts.Enable16BitTypes || !t.isMinPrecision() {
		return t
	}
	narrowed := *t
	narrowed.Scalar = narrow[t.Scalar]
	return &narrowed
}

func (t *Type) scalarSize() uint64 { return uint64(t.Scalar.Size()) }

// packedSize is that of the numbers of a scalar, vector or matrix, back to back.
func (t *Type) packedSize() uint64 {
	return t.scalarSize() * uint64(max(t.Rows, 1)*max(t.Columns, 1))
}

// vectors gives how many vectors a matrix is stored as in an order, and their length.
func (t *Type) vectors(order abi.Major) (count, length uint64) {
	if order == abi.MajorRow {
		return uint64(t.Rows), uint64(t.Columns)
	}
	return uint64(t.Columns), uint64(t.Rows)
}

// innermost gives t without its array dimensions, and those.
func (t *Type) innermost() (*Type, []uint32) {
	var dims []uint32
	for t.Kind == Array {
		t, dims = t.Element, append(dims, uint32(t.Length))
	}
	return t, dims
}
