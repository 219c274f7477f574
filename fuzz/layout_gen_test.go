package fuzz

import (
	"fmt"
	"math"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/layout"
	reflayout "github.com/dxabi/dxabi/ref/layout"
	"pgregory.net/rapid"
)

// A layoutPair is one type in both twins.
type layoutPair struct {
	ref  *reflayout.Type
	fast layout.Type
}

// layoutMembers is one list of members in both twins.
type layoutMembers struct {
	ref  []reflayout.Member
	fast []layout.Member
}

func (ms *layoutMembers) add(m reflayout.Member, t layoutPair) {
	m.Type = t.ref
	ms.ref = append(ms.ref, m)
	ms.fast = append(ms.fast, layout.Member{
		Name: m.Name, Type: t.fast, Base: m.Base, Bitfield: m.Bitfield, Placed: m.Placed, Bits: m.Bits, Offset: m.Offset, Pos: m.Pos,
	})
}

// A layoutGen draws types that are sound under its options and, if it is faulty,
// now and then one that is not.
type layoutGen struct {
	t       *rapid.T
	types   *layout.Types
	opts    layout.Options
	faulty  bool
	structs []layoutPair
	lines   int32
}

func newLayoutGen(t *rapid.T, types *layout.Types, faulty bool, rules ...layout.Rules) *layoutGen {
	g := &layoutGen{t: t, types: types, faulty: faulty}
	g.opts = layout.Options{Rules: layoutPick(g, rules...), Enable16BitTypes: g.oneIn(2), RowMajor: g.oneIn(3), TrustOffsets: faulty && g.oneIn(3)}
	for range g.between(0, 4) {
		g.structure()
	}
	return g
}

func (g *layoutGen) refOptions() reflayout.Options {
	return reflayout.Options{
		Rules: reflayout.Rules(g.opts.Rules), Enable16BitTypes: g.opts.Enable16BitTypes, RowMajor: g.opts.RowMajor, TrustOffsets: g.opts.TrustOffsets,
	}
}

// between is close to uniform, where rapid's ranges favour their ends.
func (g *layoutGen) between(low, high int) int {
	return low + int(rapid.Uint64().Draw(g.t, "n")*0x9e3779b97f4a7c15>>33)%(high-low+1)
}

func (g *layoutGen) oneIn(n int) bool { return g.between(1, n) == n }
func (g *layoutGen) isVulkan() bool   { return g.opts.Rules >= layout.VulkanUniform }
func (g *layoutGen) errs() bool       { return g.faulty && g.oneIn(60) }

func layoutPick[T any](g *layoutGen, choices ...T) T { return choices[g.between(0, len(choices)-1)] }

func (g *layoutGen) scalar() abi.Scalar {
	switch {
	case g.errs():
		return abi.Scalar(g.between(0, 17))
	case (g.opts.Rules != layout.Clang || g.opts.Enable16BitTypes) && g.oneIn(4):
		return layoutPick(g, abi.ScalarMin16Float, abi.ScalarMin16Int, abi.ScalarMin16Uint)
	}
	return abi.Scalar(g.between(int(abi.ScalarBool), int(abi.ScalarFloat64)))
}

func (g *layoutGen) extent() int {
	if g.errs() {
		return layoutPick(g, -1, 0, 5, 257, 1024, 1025, 65537)
	}
	return layoutPick(g, 1, 1, 2, 3, 4)
}

func (g *layoutGen) numeric() layoutPair {
	t := &reflayout.Type{Scalar: g.scalar()}
	switch n := g.between(0, 9); {
	case n < 3:
		return layoutPair{t, g.types.Scalar(t.Scalar)}
	case n == 3:
		t.Kind = reflayout.Enum
		return layoutPair{t, g.types.Enum(t.Scalar)}
	case n < 7 || g.opts.Rules == layout.Clang && !g.errs():
		t.Kind, t.Columns = reflayout.Vector, g.extent()
		return layoutPair{t, g.types.Vector(t.Scalar, t.Columns)}
	}
	t.Kind, t.Rows, t.Columns, t.Major = reflayout.Matrix, g.extent(), g.extent(), layoutPick(g, abi.MajorRow, abi.MajorColumn)
	if g.errs() {
		t.Major = abi.MajorNone
	} else if g.isVulkan() && t.Scalar != abi.ScalarFloat32 && t.Scalar != abi.ScalarFloat64 && min(t.Rows, t.Columns) > 1 && !g.errs() {
		t.Major = abi.MajorRow
	}
	return layoutPair{t, g.types.Matrix(t.Scalar, t.Rows, t.Columns, t.Major)}
}

func (g *layoutGen) anyType() layoutPair {
	switch n := g.between(0, 15); {
	case n < 3 && len(g.structs) > 0:
		return layoutPick(g, g.structs...)
	case n == 3, n == 4:
		element, length := g.anyType(), int64(g.between(1, 3))
		if g.faulty && g.oneIn(8) {
			length = layoutPick[int64](g, -1, 0, 1<<28-1, 1<<28, 1<<30-4, math.MaxUint32, 1<<32, math.MaxInt64)
		}
		return layoutPair{&reflayout.Type{Kind: reflayout.Array, Element: element.ref, Length: length}, g.types.Array(element.fast, length)}
	case n == 5 && (g.opts.Rules == layout.CBuffer || g.errs()):
		element := g.numeric()
		if element.fast == 0 || g.oneIn(2) {
			element = layoutPair{}
		}
		return layoutPair{&reflayout.Type{Kind: reflayout.Resource, Element: element.ref}, g.types.Resource(element.fast)}
	case g.errs():
		return layoutPair{}
	}
	return g.numeric()
}

// member gives a new name and position, and perhaps a flag that is out of place.
func (g *layoutGen) member() reflayout.Member {
	g.lines++
	m := reflayout.Member{Name: fmt.Sprint("m", g.lines), Pos: abi.Position{File: "a.hlsl", Line: g.lines}}
	if g.errs() {
		m.Base, m.Bitfield, m.Placed, m.Bits = g.oneIn(3), g.oneIn(3), g.oneIn(3), layoutPick[uint32](g, 0, 1, 33, 65, 257)
	}
	return m
}

func (g *layoutGen) structure() layoutPair {
	var ms layoutMembers
	if len(g.structs) > 0 && g.oneIn(3) {
		m := g.member()
		m.Base = true
		ms.add(m, layoutPick(g, g.structs...))
	}
	for range g.between(0, 5) {
		if g.oneIn(6) && (g.opts.Rules != layout.Clang || g.errs()) {
			g.bitfields(&ms)
			continue
		}
		m, t := g.member(), g.anyType()
		if t.ref != nil && t.ref.Kind == reflayout.Struct && g.oneIn(4) {
			m.Name = ""
		}
		if g.isVulkan() && g.faulty && g.oneIn(6) {
			m.Placed, m.Offset = true, uint32(2*g.between(0, 60))
		}
		ms.add(m, t)
	}
	// Equal structs are one type to fast and two to ref, so only a member's
	// position lets a name repeat.
	name := fmt.Sprint("S", len(g.structs))
	if len(ms.ref) > 0 && g.oneIn(3) {
		name = layoutPick(g, "", "anon.0", "ns::S", "9\"\\\n\xff")
	}
	t := layoutPair{&reflayout.Type{Kind: reflayout.Struct, Name: name, Members: ms.ref}, g.types.Struct(name, ms.fast)}
	g.structs = append(g.structs, t)
	return t
}

func (g *layoutGen) bitfields(ms *layoutMembers) {
	for range g.between(1, 5) {
		s := layoutPick(g, abi.ScalarUint32, abi.ScalarUint32, abi.ScalarInt32, abi.ScalarBool, abi.ScalarUint16, abi.ScalarInt64, abi.ScalarPackedUint8)
		if s == abi.ScalarPackedUint8 && g.isVulkan() {
			s = abi.ScalarUint32
		}
		bits := 8 * s.Size()
		if g.oneIn(4) {
			s, bits = abi.ScalarMin16Uint, 16
		}
		m := g.member()
		m.Bitfield, m.Bits = true, layoutPick(g, 0, 1, 3, bits/2, bits/2+1, bits-1, bits)
		if g.errs() {
			m.Bits, s = m.Bits+1, g.scalar()
		} else if m.Bits == 0 {
			m.Name = ""
		}
		ms.add(m, layoutPair{&reflayout.Type{Scalar: s}, g.types.Scalar(s)})
	}
}

// buffer draws the members of a constant buffer. If placing, some have offsets,
// which may well be misaligned or overlap.
func (g *layoutGen) buffer(placing bool) (ms layoutMembers) {
	for range g.between(0, 8) {
		m := g.member()
		if placing && g.oneIn(2) {
			m.Placed, m.Offset = true, uint32(16*g.between(0, 24)+layoutPick(g, 0, 0, 0, 0, 0, 4, 8, 12))
			if g.errs() {
				m.Offset = layoutPick[uint32](g, 2, 1<<32-32, 1<<32-16, 1<<32-1)
			}
		}
		if g.errs() {
			m.Bits, m.Offset = uint32(g.between(0, 1)), m.Offset+4
		}
		ms.add(m, g.anyType())
	}
	return ms
}
