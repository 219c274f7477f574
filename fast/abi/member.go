package abi

import (
	"iter"
	"strconv"
	"strings"
)

// A Member is a field at its place in a buffer. Its Offset counts from the start of
// the buffer, or of one element of a structured buffer, and not from its parent.
type Member struct {
	Field
	Parent *Member // the struct, or array of structs, that it lies in; nil at the top
}

// Path gives the name by which HLSL reaches m, such as lights[0].color. The
// members of a base class are named as if the derived struct declared them.
func (m Member) Path() string {
	parent := m.Parent
	for parent != nil && parent.Base {
		parent = parent.Parent
	}
	if parent == nil {
		return m.Name
	}
	return parent.Path() + strings.Repeat("[0]", len(parent.Type.Dims)) + "." + m.Name
}

// Walk calls visit for each of fields, in order. If visit returns true for a
// struct or a base class, its members come next. Of an array of structs only the
// first element is visited; the others follow at [Type.Stride].
//
// A struct is visited again wherever it is used, so call [Shader.Printable] before
// walking all of a shader that you do not trust.
func Walk(fields []Field, visit func(Member) (enter bool)) {
	walk(fields, nil, visit)
}

func walk(fields []Field, parent *Member, visit func(Member) bool) {
	for i := range fields {
		m := memberOf(parent, &fields[i])
		if visit(m) && m.Type.Struct != nil {
			walk(m.Type.Struct.Fields, new(m), visit)
		}
	}
}

func memberOf(parent *Member, f *Field) Member {
	m := Member{*f, parent}
	if parent != nil {
		m.Offset += parent.Offset
	}
	return m
}

// Members yields the members of a constant or texture buffer, or of the element of
// a structured buffer. Each struct is followed by its own members, as in [Walk],
// and a base class is replaced by its members. Those of ConstantBuffer<T> are T's.
func (r *Resource) Members() iter.Seq[Member] {
	return func(yield func(Member) bool) {
		stopped := false
		Walk(r.topFields(), func(m Member) bool {
			stopped = stopped || !m.Base && !yield(m)
			return !stopped
		})
	}
}

// topFields gives the fields from which the paths of r's members start.
func (r *Resource) topFields() []Field {
	switch {
	case r.Kind == KindStructuredBuffer && r.Element != nil && r.Element.Struct != nil:
		return r.Element.Struct.Fields
	case len(r.Fields) != 1:
		return r.Fields
	}
	f := &r.Fields[0]
	if f.Name == r.Name && f.Offset == 0 && f.Type.Struct != nil && len(f.Type.Dims) == 0 {
		return f.Type.Struct.Fields
	}
	return r.Fields
}

// FindResource gives the first resource with the name, or nil if there is none.
// The result points into s.
func (s *Shader) FindResource(name string) *Resource {
	for i := range s.Resources {
		if s.Resources[i].Name == name {
			return &s.Resources[i]
		}
	}
	return nil
}

// FindMember gives the member or array element at a path such as lights[2].color,
// and reports whether there is one. A path starts where those of [Resource.Members]
// do. For ConstantBuffer<T> x it may also begin with x, as it does in HLSL.
func (r *Resource) FindMember(path string) (Member, bool) {
	m, found := findMember(r.topFields(), path)
	if !found {
		return findMember(r.Fields, path)
	}
	return m, true
}

func findMember(fields []Field, path string) (Member, bool) {
	var parent *Member
	for {
		step, rest, more := strings.Cut(path, ".")
		name, _, _ := strings.Cut(step, "[")
		m, found := findField(fields, parent, name, 0)
		if !found || !m.selectElement(step[len(name):]) {
			return Member{}, false
		}
		if !more {
			return m, true
		}
		if m.Type.Struct == nil || len(m.Type.Dims) > 0 {
			return Member{}, false
		}
		fields, parent, path = m.Type.Struct.Fields, new(m), rest
	}
}

// findField looks among a struct's own members first, since they hide those of its base.
func findField(fields []Field, parent *Member, name string, depth int) (Member, bool) {
	for i := range fields {
		if f := &fields[i]; f.Name == name && name != "" && !f.Base {
			return memberOf(parent, f), true
		}
	}
	if len(fields) == 0 || !fields[0].Base || fields[0].Type.Struct == nil || depth == MaxTypeDepth {
		return Member{}, false
	}
	return findField(fields[0].Type.Struct.Fields, new(memberOf(parent, &fields[0])), name, depth+1)
}

// selectElement narrows an array to what subscripts such as [2][0] select, and
// reports whether they are well formed and in range.
func (m *Member) selectElement(subscripts string) bool {
	m.Name += subscripts
	t := &m.Type
	for subscripts != "" {
		digits, rest, closed := strings.Cut(subscripts[1:], "]")
		index, err := strconv.ParseUint(digits, 10, 32)
		if subscripts[0] != '[' || !closed || err != nil || len(t.Dims) == 0 || index >= uint64(t.Dims[0]) {
			return false
		}
		all := t.Elements()
		t.Dims = t.Dims[1:]
		selected := max(t.Elements(), 1)
		m.Offset += uint32(index) * selected * t.Stride
		t.Size -= (all - selected) * t.Stride
		t.Uncounted = min(t.Uncounted, uint8(min(len(t.Dims), 255)))
		if len(t.Dims) == 0 {
			t.Dims, t.Stride = nil, 0
		}
		subscripts = rest
	}
	return true
}
