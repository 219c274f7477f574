package layout

import (
	"hash/maphash"
	"math"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// A Type is a handle to a type in one [Types], where equal descriptions have
// equal handles. Zero is no type.
type Type uint32

// A Member is a member of a struct or buffer.
type Member struct {
	// Name is empty for an unnamed bitfield, and for an anonymous struct, whose
	// members are described as its parent's.
	Name string
	Type Type
	// Base marks a struct's first member as its base class.
	Base bool
	// Bitfield makes a struct's member Bits wide. No bits, and no name, end the
	// integer that the bitfields before it share.
	Bitfield bool
	// Placed puts a buffer's member at Offset, as packoffset(cN.k) and
	// register(cN) do: 16 bytes for each N, and 4 for each component after x.
	// Under Vulkan's rules it also places a struct's member, as vk::offset does.
	Placed bool
	Bits   uint32       // zero unless Bitfield is set
	Offset uint32       // zero unless Placed is set
	Pos    abi.Position // copied to fields and errors
}

// unmarked reports whether m has a width or an offset that would be ignored.
func (m *Member) unmarked() bool { return m.Bits != 0 && !m.Bitfield || m.Offset != 0 && !m.Placed }

// Types is a set of interned types. The zero value is empty and ready for use.
type Types struct {
	// A type's parts have smaller handles than it has, so no type contains itself
	// and one pass in order meets every part before its users.
	nodes   []node
	records []record
	members []Member // of all records, back to back
	slots   []slot   // what layout reads of members, at the same indexes

	plain   map[node]Type   // all but structs
	structs map[uint64]Type // by a hash of the name and members
	seed    maphash.Seed
	resets  uint64 // lets a Layouter see that its tables are stale
}

type kind uint8

const (
	kindNone kind = iota
	kindScalar
	kindEnum
	kindVector
	kindMatrix
	kindArray
	kindResource
	kindStruct
	kindInvalid // a scalar, vector or matrix that HLSL does not have
)

// A node is a type, with those of its traits that hold under all rules.
type node struct {
	elem    Type   // of an array or structured buffer
	n       uint32 // an array's length, or the index of a struct's record
	columns uint16
	rows    uint8
	kind    kind
	scalar  abi.Scalar
	major   abi.Major
	fault   fault
	depth   uint8 // of nested structs, itself included; saturates
	dims    uint8 // of an array; saturates
	// isResource is set for a resource or an array of them, and hasResource also
	// for whatever contains one.
	isResource, hasResource bool

	// A numeric type is stored as a number of vectors of one length, with numbers
	// of width bytes each unless the rules or options say otherwise.
	length         uint16
	vectors, width uint8
	traits         traits
}

type record struct {
	name       string
	first, end uint32 // its range in members and slots
}

// A slot is what the forward pass needs to know of most members of structs.
type slot struct {
	typ     Type
	fault   fault // of the member itself, whatever its type's layout
	special bool  // it has a fault, is placed or is a bitfield
}

const (
	maxVectorLength = 1024 // from shader model 6.9
	maxShortVector  = 4    // before it, in a constant buffer, and along a matrix
)

// Reset empties ts and keeps its memory. All handles become invalid.
func (ts *Types) Reset() {
	ts.nodes, ts.records, ts.members, ts.slots = ts.nodes[:0], ts.records[:0], ts.members[:0], ts.slots[:0]
	clear(ts.plain)
	clear(ts.structs)
	ts.resets++
}

// Scalar gives the type of one number.
func (ts *Types) Scalar(s abi.Scalar) Type {
	return ts.numeric(node{kind: kindScalar, scalar: s})
}

// Enum gives an enumeration with an underlying type. It is described as that
// scalar, but DXC does not always align it as one.
func (ts *Types) Enum(underlying abi.Scalar) Type {
	return ts.numeric(node{kind: kindEnum, scalar: underlying})
}

// Vector gives a vector of 1 to 1024 numbers.
func (ts *Types) Vector(s abi.Scalar, length int) Type {
	if length < 1 || length > maxVectorLength {
		return ts.invalid(faultVectorLength)
	}
	return ts.numeric(node{kind: kindVector, scalar: s, columns: uint16(length)})
}

// Matrix gives a matrix of 1 to 4 rows and columns, as in float3x4, stored in
// the given order.
func (ts *Types) Matrix(s abi.Scalar, rows, columns int, major abi.Major) Type {
	switch {
	case min(rows, columns) < 1 || max(rows, columns) > maxShortVector:
		return ts.invalid(faultMatrixSize)
	case major != abi.MajorRow && major != abi.MajorColumn:
		return ts.invalid(faultMajor)
	}
	return ts.numeric(node{kind: kindMatrix, scalar: s, rows: uint8(rows), columns: uint16(columns), major: major})
}

func (ts *Types) numeric(n node) Type {
	if n.scalar == abi.ScalarNone || n.scalar > abi.ScalarPackedUint8 {
		return ts.invalid(faultScalar)
	}
	n.measure()
	return ts.intern(n)
}

func (ts *Types) invalid(why fault) Type { return ts.intern(node{kind: kindInvalid, fault: why}) }

// Array gives an array. The type of float a[2][3] is Array(Array(float, 3), 2).
func (ts *Types) Array(element Type, length int64) Type {
	element, n := ts.lookup(element)
	array := node{kind: kindArray, elem: element, depth: n.depth, dims: increment(n.dims), isResource: n.isResource, hasResource: n.hasResource}
	switch {
	case length <= 0:
		array.fault = faultLength
	case length > math.MaxUint32:
		array.fault = faultTooLarge
	case array.dims > abi.MaxArrayDims:
		array.fault = faultDims
	default:
		array.n = uint32(length)
	}
	return ts.intern(array)
}

// Resource gives a texture, sampler or buffer that is declared among constants.
// It is never described as a field, but it can move the members after it.
// element is T for a StructuredBuffer<T> of any kind, and otherwise zero.
func (ts *Types) Resource(element Type) Type {
	known, n := ts.lookup(element)
	if known != element {
		return 0
	}
	return ts.intern(node{kind: kindResource, elem: element, depth: n.depth, isResource: true, hasResource: true})
}

// Struct gives a struct with a copy of members. Its name may be empty.
func (ts *Types) Struct(name string, members []Member) Type {
	ts.start()
	hash := maphash.String(ts.seed, name)
	for i := range members {
		hash = (hash<<7 | hash>>57) + hash + maphash.Comparable(ts.seed, members[i])
	}
	if t, ok := ts.structs[hash]; ok {
		if r := ts.record(t); r.name == name && slices.Equal(ts.members[r.first:r.end], members) {
			return t
		}
	}
	n := node{kind: kindStruct, n: uint32(len(ts.records))}
	first := uint32(len(ts.members))
	for i, m := range members {
		var part node
		m.Type, part = ts.lookup(m.Type)
		n.depth, n.hasResource = max(n.depth, part.depth), n.hasResource || part.hasResource
		ts.members = append(ts.members, m)
		f := declarationFault(&m, i, part)
		ts.slots = append(ts.slots, slot{m.Type, f, f != faultNone || m.Placed || m.Bitfield})
	}
	n.depth = increment(n.depth)
	ts.records = append(ts.records, record{name, first, uint32(len(ts.members))})
	t := ts.add(n)
	ts.structs[hash] = t
	return t
}

// declarationFault finds what no rules allow in the member m, of type n, at index i
// of a struct.
func declarationFault(m *Member, i int, n node) fault {
	switch {
	case n.depth >= abi.MaxTypeDepth:
		return faultDepth
	case m.unmarked():
		return faultUnmarked
	case m.Base && (i > 0 || n.kind != kindStruct):
		return faultBase
	case !m.Bitfield:
		return faultNone
	case n.bitCapacity() == 0:
		return faultBitfieldType
	case m.Bits > uint32(n.bitCapacity()) || m.Bits == 0 && m.Name != "":
		return faultBitfieldWidth
	}
	return faultNone
}

// bitCapacity gives how many bits of bitfields n holds. A minimum-precision
// integer has 16, in however many bytes it is stored.
func (n *node) bitCapacity() uint8 {
	s := narrowed(n.scalar)
	if n.kind != kindScalar && n.kind != kindEnum || isFloat(s) {
		return 0
	}
	return uint8(8 * s.Size())
}

// start makes the zero value, or one that was reset, ready.
func (ts *Types) start() {
	if ts.plain == nil {
		ts.plain, ts.structs, ts.seed = map[node]Type{}, map[uint64]Type{}, maphash.MakeSeed()
	}
	if len(ts.nodes) == 0 {
		ts.nodes = append(ts.nodes, node{})
	}
}

func (ts *Types) intern(n node) Type {
	ts.start()
	t, ok := ts.plain[n]
	if !ok {
		t = ts.add(n)
		ts.plain[n] = t
	}
	return t
}

func (ts *Types) add(n node) Type {
	ts.nodes = append(ts.nodes, n)
	return Type(len(ts.nodes) - 1)
}

// lookup gives t with its node, or no type if t is not a handle of ts.
func (ts *Types) lookup(t Type) (Type, node) {
	if uint64(t) >= uint64(len(ts.nodes)) {
		return 0, node{}
	}
	return t, ts.nodes[t]
}

func (ts *Types) record(t Type) record { return ts.records[ts.nodes[t].n] }

func increment(n uint8) uint8 { return min(n, math.MaxUint8-1) + 1 }
