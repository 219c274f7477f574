// Package ssa is a scalar static single assignment form that simplifies itself as
// it is built.
//
// It is a gated form (Ottenstein, Ballance and MacCabe, "The program dependence web",
// 1990): there are no basic blocks. Where control flow joins, a select names the
// condition that chooses the value, and a phi at the head of a loop names the loop.
// So control dependence is data dependence, and dead-code removal is one search.
//
//	graph.go     values, and the numbering that makes equal computations one value
//	logic.go     conditions and selects
//	simplify.go  constant folding and algebra
//	loop.go      phis and trip counts
//	live.go      the search for what is needed
//
// Each rule is one that DXC's optimizer also applies. A rule that DXC lacks would
// call a resource unused that DXC keeps.
//
// A [Graph] serves one goroutine.
package ssa

import (
	"math"

	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// A Value is one scalar or one object. Equal Values are equal at run time.
type Value int32

// The values that every graph has.
const (
	None      Value = iota // no value, on which nothing depends
	Undefined              // what a variable holds before it is written
	False
	True
	numFixed
)

// An op says what a node computes from a, b and c.
type op uint8

// The fields of the first three are numbers, and those of the others are values.
const (
	opFixed    op = iota
	opConstant    // a and b are its bits
	opLeaf        // a, b and c are a Leaf's

	opOpaque   // something that depends on a and b
	opEither   // a or b, or a part of one
	opWith     // a, as b picks or delays it
	opVanished // a zero that depends on a if it is needed for a precise value
	opNot
	opAnd
	opOr
	opSelect // b if a, or else c
	opConvert
	opBinary
	opApply // a function of up to three values
	opLoop  // a is the condition on which it repeats
	opPhi   // a at first, and then b, in the loop c
)

type node struct {
	op      op
	scalar  types.Scalar // of a constant, of a conversion's result, or of a binary operation's operands
	detail  uint16       // an operator, a Function or the kind of a Leaf
	a, b, c Value
}

// Floats says how far floating-point algebra goes.
type Floats uint8

// The ways to treat x*0 and x-x.
const (
	FloatsFast    Floats = iota // they are zero
	FloatsPrecise               // they need x only if a precise value needs them
	FloatsStrict                // they need x
)

// A Graph holds values. Call Reset before use.
type Graph struct {
	// Cost grows by about the size that DXC's unroller would give each operation asked for.
	Cost int
	// Vanished is set once floating-point algebra has dropped an operand.
	Vanished bool

	// Plain leaves out the rules that DXC only has when it optimizes. Reset does not change it.
	Plain bool

	floats  Floats
	nodes   []node
	table   []Value // open addressing; its length is a power of two, and None is a free place
	spare   []Value // the table before it last grew
	entries int
	marks   []mark
	stack   []Value
}

const firstTableLength = 256

// Reset forgets all values.
func (g *Graph) Reset(floats Floats) {
	g.Cost, g.Vanished, g.floats, g.entries = 0, false, floats, 0
	g.nodes = append(g.nodes[:0], node{}, node{}, node{op: opConstant, scalar: types.Bool}, node{op: opConstant, scalar: types.Bool, a: 1})
	g.table = append(g.table[:0], make([]Value, firstTableLength)...)
}

// Len gives the number of values. Those made from now on are at least Value(Len()).
func (g *Graph) Len() int { return len(g.nodes) }

// add makes a value that equals no other.
func (g *Graph) add(n node) Value {
	g.nodes = append(g.nodes, n)
	return Value(len(g.nodes) - 1)
}

func (n *node) hash() int {
	h := (uint64(uint32(n.a)) | uint64(uint32(n.b))<<32) * 0x9e3779b97f4a7c15
	h = (h ^ h>>32 ^ uint64(uint32(n.c))<<32 ^ uint64(n.detail)<<16 ^ uint64(n.scalar)<<8 ^ uint64(n.op)) * 0xff51afd7ed558ccd
	return int(h >> 33)
}

// number gives the one value that computes n.
func (g *Graph) number(n node) Value {
	mask := len(g.table) - 1
	i := n.hash() & mask
	for ; g.table[i] != None; i = (i + 1) & mask {
		if g.nodes[g.table[i]] == n {
			return g.table[i]
		}
	}
	v := g.add(n)
	g.table[i] = v
	g.entries++
	if 2*g.entries > len(g.table) {
		g.grow()
	}
	return v
}

func (g *Graph) grow() {
	g.spare = append(g.spare[:0], g.table...)
	g.table = append(g.table[:0], make([]Value, 4*len(g.spare))...)
	mask := len(g.table) - 1
	for _, v := range g.spare {
		if v == None {
			continue
		}
		i := g.nodes[v].hash() & mask
		for g.table[i] != None {
			i = (i + 1) & mask
		}
		g.table[i] = v
	}
}

// instruction is number for what DXC would make an instruction of.
func (g *Graph) instruction(n node) Value {
	g.Cost++
	return g.number(n)
}

// Const gives a constant. One that is undefined, or that would be rounded to 16
// bits, is a value of which nothing is known.
func (g *Graph) Const(c types.Constant) Value {
	var bits uint64
	switch {
	case c.Scalar == types.Bool:
		return Truth(c.IsTrue())
	case c.Scalar == types.NoScalar, isHalf(c.Scalar) && !fitsHalf(c.Float()):
		return g.Opaque(None, None)
	case c.Scalar.IsFloat():
		bits = math.Float64bits(c.Float())
	default:
		bits = uint64(c.Int())
	}
	return g.number(node{op: opConstant, scalar: c.Scalar, a: Value(bits), b: Value(bits >> 32)})
}

func isHalf(s types.Scalar) bool { return s >= types.Min10Float && s <= types.Float16 }

func fitsHalf(f float64) bool {
	fraction, exponent := math.Frexp(f)
	scaled := math.Ldexp(fraction, 11)
	return scaled == math.Trunc(scaled) && exponent >= -13 && exponent <= 16
}

// Number gives a small whole number as a constant of any scalar type.
func (g *Graph) Number(s types.Scalar, n int64) Value {
	return g.Const(types.Integer(types.Int, n).To(s))
}

// Truth gives True or False.
func Truth(b bool) Value {
	if b {
		return True
	}
	return False
}

// IsConstant reports whether v is a constant.
func (g *Graph) IsConstant(v Value) bool { return g.nodes[v].op == opConstant }

// Constant gives the constant that v is, if it is one.
func (g *Graph) Constant(v Value) (types.Constant, bool) {
	n := &g.nodes[v]
	if n.op != opConstant {
		return types.Constant{}, false
	}
	bits := uint64(uint32(n.a)) | uint64(uint32(n.b))<<32
	if n.scalar.IsFloat() {
		return types.Real(n.scalar, math.Float64frombits(bits)), true
	}
	return types.Integer(n.scalar, int64(bits)), true
}

// A Leaf is something outside the graph that values may need, such as a resource.
// Its meaning is the caller's.
type Leaf struct {
	Kind    LeafKind
	X, Y, Z int32
}

// A LeafKind is a class of leaves.
type LeafKind uint16

// Leaf gives the value of a leaf.
func (g *Graph) Leaf(l Leaf) Value {
	return g.number(node{op: opLeaf, detail: uint16(l.Kind), a: Value(l.X), b: Value(l.Y), c: Value(l.Z)})
}

func (n *node) leaf() Leaf { return Leaf{LeafKind(n.detail), int32(n.a), int32(n.b), int32(n.c)} }

// LeafOf gives the leaf that v certainly is, if there is one.
func (g *Graph) LeafOf(v Value) (Leaf, bool) {
	const longest = 8
	n := &g.nodes[v]
	for i := 0; n.op == opWith && i < longest; i++ {
		n = &g.nodes[n.a]
	}
	return n.leaf(), n.op == opLeaf
}

// Opaque gives a new value of which it is only known that it depends on a and b.
func (g *Graph) Opaque(a, b Value) Value { return g.add(node{op: opOpaque, a: a, b: b}) }

// Gather gives something that depends on all of list, to stand for them in a
// dependence. It is None if there is nothing to depend on.
func (g *Graph) Gather(all Value, list ...Value) Value {
	for _, v := range list {
		switch {
		case v == all || g.nodes[v].op <= opConstant:
		case all == None:
			all = v
		default:
			all = g.Opaque(all, v)
		}
	}
	return all
}

// Either gives a new value that may be a or b.
func (g *Graph) Either(a, b Value) Value { return g.add(node{op: opEither, a: a, b: b}) }

// Loaded gives a if v is Either(a, None), and otherwise v.
func (g *Graph) Loaded(v Value) Value {
	if n := &g.nodes[v]; n.op == opEither && n.b == None {
		return n.a
	}
	return v
}

// Bag gives a new value that may be any that is put in it, before or after it is used.
func (g *Graph) Bag() Value { return g.Either(None, None) }

// Put adds v to a bag.
func (g *Graph) Put(bag, v Value) {
	if g.nodes[v].op > opConstant {
		contents := g.Either(g.nodes[bag].a, v)
		g.nodes[bag].a = contents
	}
}

// With gives v as something picks it, such as the index into an array of resources.
func (g *Graph) With(v, picker Value) Value {
	if picker == None {
		return v
	}
	return g.number(node{op: opWith, a: v, b: picker})
}

// A Function names a function that has no side effects. Its meaning is the caller's.
type Function uint16

// Apply gives a function of up to three values. The others are None.
func (g *Graph) Apply(f Function, a, b, c Value) Value {
	return g.instruction(node{op: opApply, detail: uint16(f), a: a, b: b, c: c})
}

func (n *node) is(operator pp.Kind) bool { return n.op == opBinary && pp.Kind(n.detail) == operator }
