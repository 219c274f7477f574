package check

import (
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// registerLayout reports whether two stages read the buffer in one register differently,
// and if so adds an error. hasSignature says that a root signature is known to give them
// one binding.
func (c *checker) registerLayout(a, b usedResource, hasSignature bool) bool {
	if a.Kind != b.Kind {
		return false
	}
	fix := "declare the buffer once, in a header that gives its matrices their order, and compile both stages with the same macros"
	if !hasSignature {
		fix += "; if each stage has a binding of its own, give check the root signature"
	}
	byPath, byOffset := map[string]value{}, map[uint64]value{}
	for _, v := range valuesOf(a.Resource) {
		byPath[v.path], byOffset[v.bit()] = v, v
	}
	values := valuesOf(b.Resource)
	report := func(v, other value) bool {
		c.fail(CodeRegisterLayout, in(b.shader, place(v.Pos, b.Pos)), "the stages disagree on %v: the %v shader has %v, but the %v shader has %v",
			named{b.Resource}, b.shader.Stage, v, a.shader.Stage, other).
			also(in(a.shader, place(other.Pos, a.Pos)), "the %v shader's is here", a.shader.Stage).
			fix("%s", fix)
		return true
	}
	for _, v := range values {
		if other, found := byPath[v.path]; found && !v.isPadding() && (v.bit() != other.bit() || !v.sameType(other)) {
			return report(v, other)
		}
	}
	for _, v := range values {
		other, found := byOffset[v.bit()]
		matters := found && !(v.unused && other.unused) && !v.isPadding() && !other.isPadding()
		if matters && (!v.sameType(other) || differ(v.Name, other.Name)) {
			return report(v, other)
		}
	}
	if len(values) == 0 || len(byPath) == 0 || !differ(a.Stride, b.Stride) {
		return false
	}
	c.fail(CodeRegisterLayout, in(b.shader, b.Pos), "the stages disagree on %v: its stride is %d in the %v shader, but %d in the %v shader",
		named{b.Resource}, b.Stride, b.shader.Stage, a.Stride, a.shader.Stage).
		also(in(a.shader, a.Pos), "the %v shader's is here", a.shader.Stage).fix("%s", fix)
	return true
}

// A value is a member that is no struct.
type value struct {
	abi.Member
	path   string
	unused bool // it, or a struct that holds it
}

// maxComparedValues is how many members of a buffer are compared between two stages.
const maxComparedValues = 1 << 14

func valuesOf(r *abi.Resource) (values []value) {
	visited := 0
	for m := range r.Members() {
		visited++
		if visited > maxComparedValues {
			break
		}
		if m.Type.Struct != nil {
			continue
		}
		v := value{Member: m, path: m.Path()}
		for at := &m; at != nil; at = at.Parent {
			v.unused = v.unused || at.Unused
		}
		values = append(values, v)
	}
	return values
}

func (v value) bit() uint64 { return 8*uint64(v.Offset) + uint64(v.BitOffset) }

// sameType allows one array to be longer than the other: the members after it tell if that matters.
func (v value) sameType(other value) bool {
	a, b := &v.Type, &other.Type
	return a.Scalar == b.Scalar && a.Rows == b.Rows && max(a.Columns, 1) == max(b.Columns, 1) && a.Major == b.Major && !differ(a.Stride, b.Stride) && v.BitWidth == other.BitWidth
}

func (v value) isPadding() bool { return isPaddingName(v.Name) }

func isPaddingName(name string) bool {
	name = strings.ToLower(strings.TrimLeft(name, "_"))
	return strings.HasPrefix(name, "pad") || strings.HasPrefix(name, "unused") || strings.HasPrefix(name, "reserved")
}

// String reads like: row_major float4x4 "toClip" at offset 16.
func (v value) String() string {
	kind := v.Type.String()
	if v.Type.Major == abi.MajorColumn {
		kind = "column_major " + kind
	}
	return sprintf("%s %q at offset %d", kind, v.path, v.Offset)
}
