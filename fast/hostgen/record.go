package hostgen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/shape"
)

// A record is one struct of the output.
type record struct {
	id      int
	role    role
	hlsl    string    // its name there; empty for an unnamed struct
	rules   abi.Rules // structured if it serves for both
	both    bool
	size    int64    // as the shader has it
	members []member // those of its bases too, in order of offset
	empties []string // the members that hold nothing
	scope   *scope   // of the first shader that has it

	owner       *record // the first to contain it,
	ownerMember string  // and as which member
	buffer      string  // the first buffer that it is the data of
	exactSize   int64   // what a stride or a block requires, or zero
	constants   bool    // it is the T of a ConstantBuffer<T>
	conflicted  bool    // it or a struct in it is reported already

	maxAlign int64 // it may be aligned and padded to this and still fit wherever it is used
	typ      *hostType
	fields   []field
	variant  bool   // another record has as good a claim to its HLSL name
	bytes    string // the name of the method that gives its bytes
}

type role uint8

const (
	roleStruct  role = iota
	roleBlock        // a cbuffer or tbuffer
	roleGlobals      // a block that is the shader's own, as $Globals is
	roleElement      // around the element of a structured buffer that is no struct
	roleVertex       // one vertex of an input table
)

// A member is a field of a shader's struct.
type member struct {
	*abi.Field
	offset int64   // in the record, which may differ from that in a base
	base   string  // the base that declares it
	record *record // of its struct type
}

// describe gives the HLSL type of m, as it is written beside the host's field.
func (m member) describe() string {
	t := m.Type
	text := t.String()
	switch {
	case m.BitWidth != 0:
		text += fmt.Sprintf(" : %d", m.BitWidth)
	case t.Major == abi.MajorColumn:
		text = "column_major " + text
	}
	return commentText(text)
}

// A collector gives each distinct struct of the shaders one record.
type collector struct {
	*plan
	scope    *scope
	visited  map[visit]*record // in this shader
	distinct map[string]*record
	meanings map[typeName]*meaning
	members  int // of all the records
}

type visit struct {
	of    *abi.Struct
	rules abi.Rules
}

type typeName struct {
	role  role
	hlsl  string
	rules abi.Rules
}

// A meaning is what the first shader to use a name means by it. That can be
// several types, since two cbuffers of one shader may share a name.
type meaning struct {
	scope   *scope
	first   *record
	records map[*record]bool
}

// addBuffer records the data of a buffer. It returns nil if that is empty.
func (c *collector) addBuffer(name string, b shape.Buffer) *record {
	if shape.Empty(b.Type) {
		return nil
	}
	s, role := b.Type.Struct, roleStruct
	switch {
	case b.Block && strings.HasPrefix(name, "$"):
		role = roleGlobals
	case b.Block:
		role = roleBlock
	case s == nil || len(b.Type.Dims) > 0:
		role = roleElement
		s = &abi.Struct{Name: name, Size: b.Size, Fields: []abi.Field{{Name: "value", Type: b.Type}}}
	}
	r := c.addStruct(s, role, b.Rules)
	r.buffer = cmp.Or(r.buffer, name)
	if role == roleStruct && b.Rules == abi.RulesCBuffer {
		r.constants = true
	} else {
		r.exactSize = int64(b.Size)
	}
	return r
}

func (c *collector) addStruct(s *abi.Struct, role role, rules abi.Rules) *record {
	if r := c.visited[visit{s, rules}]; r != nil {
		return r
	}
	r := &record{role: role, hlsl: s.Name, rules: rules, size: int64(s.Size), scope: c.scope}
	c.addMembers(r, s, 0, "")
	slices.SortStableFunc(r.members, func(a, b member) int { return cmp.Compare(a.offset, b.offset) })
	key := r.key()
	if known := c.distinct[key]; known != nil {
		if r = known; r.rules != rules {
			r.rules, r.both = abi.RulesStructured, true
		}
	} else {
		r.id, c.members = len(c.records), c.members+len(r.members)
		c.distinct[key], c.records = r, append(c.records, r)
		for _, m := range r.members {
			if m.record != nil && m.record.owner == nil {
				m.record.owner, m.record.ownerMember = r, m.Name
			}
		}
	}
	if r.hlsl != "" && role <= roleBlock {
		c.checkMeaning(r, rules)
	}
	c.visited[visit{s, rules}] = r
	return r
}

// addMembers gives r the members of s, which is r's struct or a base at offset.
// Bases are flattened, since a derived member may lie in the tail of its base.
func (c *collector) addMembers(r *record, s *abi.Struct, offset int64, base string) {
	for i := range s.Fields {
		f := &s.Fields[i]
		m := member{Field: f, offset: offset + int64(f.Offset), base: base}
		switch {
		case f.Base && f.Type.Struct != nil:
			c.addMembers(r, f.Type.Struct, m.offset, f.Name)
			continue
		case shape.Empty(f.Type):
			r.empties = append(r.empties, f.Name)
			continue
		case f.Type.Struct != nil:
			m.record = c.addStruct(f.Type.Struct, roleStruct, r.rules)
			r.conflicted = r.conflicted || m.record.conflicted
		}
		r.members = append(r.members, m)
	}
}

// key is the same for two records only if one host struct serves for both.
func (r *record) key() string {
	key := fmt.Appendf(nil, "%d %q%d %d", r.role, clip(r.hlsl), len(r.hlsl), r.size)
	if r.role > roleBlock {
		key = fmt.Appendf(key, " %p", r.scope)
	}
	for _, m := range r.members {
		t := m.Type
		key = fmt.Appendf(key, "|%q%d %d %d %d %d %d %d %d %v %d %d", clip(m.Name), len(m.Name), m.offset, m.BitOffset, m.BitWidth,
			t.Scalar, t.Rows, t.Columns, t.Major, t.Dims, t.Stride, t.MatrixStride)
		if m.record != nil {
			key = fmt.Appendf(key, " #%d", m.record.id)
		}
	}
	return string(key)
}

// checkMeaning reports r if an earlier shader means something else by its name.
func (c *collector) checkMeaning(r *record, rules abi.Rules) {
	name := typeName{r.role, r.hlsl, rules}
	known := c.meanings[name]
	if known == nil {
		known = &meaning{c.scope, r, map[*record]bool{}}
		c.meanings[name] = known
		name.rules = abi.RulesCBuffer - rules
		if other := c.meanings[name]; other != nil && other.scope != c.scope && !sameDeclaration(other.first, r) {
			c.conflict(other, r)
		}
	}
	switch {
	case known.scope == c.scope:
		known.records[r] = true
	case !known.records[r]:
		c.conflict(known, r)
	}
}

// sameDeclaration reports whether a and b may be one struct under two rule sets.
func sameDeclaration(a, b *record) bool {
	return slices.EqualFunc(a.members, b.members, func(a, b member) bool { return a.Name == b.Name && a.describe() == b.describe() })
}

func (c *collector) conflict(first *meaning, second *record) {
	if c.QualifyConflicts {
		c.contested[typeName{role: second.role, hlsl: second.hlsl}] = true
		return
	}
	if second.conflicted {
		return
	}
	second.conflicted = true
	a, b := first.first, second
	at := 0
	for at < min(len(a.members), len(b.members)) && a.members[at].listing() == b.members[at].listing() {
		at++
	}
	d := c.fail(CodeTypeConflict, abi.Position{File: c.scope.File}, "two different types are called %q", commentText(b.hlsl))
	d.Notes = []abi.Note{a.show(first.scope, at), b.show(c.scope, at)}
	d.Fix = "rename one of them, or pass --qualify-conflicts to start each with its shader's name"
}

func (m member) listing() string {
	return fmt.Sprintf("%s %s @%d;", m.describe(), commentText(m.Name), m.offset)
}

// show lists the members of r around the one at which it differs from another.
func (r *record) show(s *scope, at int) abi.Note {
	const context = 4
	from, to := max(0, at-context), min(len(r.members), at+context+1)
	var parts []string
	if from > 0 {
		parts = append(parts, "...")
	}
	for _, m := range r.members[from:to] {
		parts = append(parts, m.listing())
	}
	if to < len(r.members) {
		parts = append(parts, "...")
	}
	return abi.Note{
		Pos:     r.position(r.members[min(at, len(r.members)-1)]),
		Message: fmt.Sprintf("for %s it is { %s }, %d bytes", s.title(), strings.Join(parts, " "), r.size),
	}
}

// position gives where m is declared, or else the file that r came from.
func (r *record) position(m member) abi.Position {
	return cmp.Or(m.Pos, abi.Position{File: r.scope.File})
}

// summary says what r is in HLSL.
func (r *record) summary() string {
	name := commentText(r.hlsl)
	switch {
	case r.role == roleBlock:
		return "the buffer " + name
	case r.role == roleGlobals:
		return name + " of " + r.scope.title()
	case r.role == roleElement:
		return "an element of " + name + " in " + r.scope.title()
	case r.role == roleVertex:
		return "the input elements of " + r.scope.title()
	case r.hlsl == "":
		name = "the unnamed struct of " + commentText(cmp.Or(r.buffer, r.ownerMember))
	default:
		name = "struct " + name
	}
	switch {
	case r.both:
		return name + " in any buffer"
	case r.rules == abi.RulesCBuffer:
		return name + " in a constant buffer"
	}
	return name + " in a structured or raw buffer"
}
