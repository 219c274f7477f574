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
	stem    string    // what the compact form names it after, if not its HLSL name
	about   string    // what it matches, if its role does not say
	comment string    // the source's
	rules   abi.Rules // RulesCBuffer, or RulesStructured for any other buffer and for both
	both    bool      // it serves under both rules
	size    int64     // as the shader has it
	members []member  // those of its bases too, in order of offset
	empties []string  // the members that hold nothing
	tail    string    // the array of no fixed length that follows its members, if any
	scope   *scope    // of the first shader that has it

	owner       *record // the first struct that contains it
	ownerMember string  // the member of owner that it is the type of
	buffer      string  // the first buffer that it is the data of
	exactSize   int64   // what a stride or a block requires, or zero
	constants   bool    // it is the T of a Direct3D ConstantBuffer<T>

	maxAlign int64 // it may be aligned and padded to this and still fit wherever it is used
	typ      *hostType
	fields   []field
	variant  bool     // another record has as good a claim to its HLSL name
	bytes    string   // the name of the method that gives its bytes
	prose    []string // the comment above it, besides its summary
	alias    string   // a second name, if its own is a macro
}

type role uint8

// The roles after roleBlock are those of records that belong to one shader.
const (
	roleStruct       role = iota
	roleBlock             // a cbuffer or tbuffer
	roleGlobals           // a block that is the shader's own, as $Globals is
	roleElement           // around the element of a structured buffer that is no struct
	roleVertex            // one vertex of an input table
	roleShaderRecord      // one entry of a ray-tracing shader table
)

// A member is a field of a shader's struct.
type member struct {
	*abi.Field
	offset   int64     // in the record, which may differ from that in a base
	base     string    // the base that declares it
	record   *record   // of its struct type
	declared *abi.Enum // its enum type, in the compact form
	enum     *enum     // the same in the output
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

// A structUse is a record as one shader has it.
type structUse struct {
	record *record
	rules  abi.Rules
	pos    abi.Position // of its declaration, if that is known
}

// A collector gives each distinct struct of the shaders one record.
type collector struct {
	*plan
	// ownerOf gives, in the compact form, what keeps apart equal structs that are
	// declared at different places. It is "" for those that may be shared.
	ownerOf  func(s *scope, pos abi.Position) string
	laidOut  map[*abi.Shader]bool // the vertex shaders whose input layout a pipeline gives
	distinct map[string]*record
	roots    map[rootView]rootIndex
	members  int // of all the records

	scope   *scope
	visited map[visit]*record // in this shader
}

type visit struct {
	of    *abi.Struct
	rules abi.Rules
}

func newCollector(p *plan) *collector {
	return &collector{plan: p, distinct: map[string]*record{}, roots: map[rootView]rootIndex{}}
}

// begin makes s the scope that records are added to.
func (c *collector) begin(s *scope) {
	c.scope, c.visited, s.enums = s, map[visit]*record{}, map[string]*abi.Enum{}
	for i := range s.Enums {
		if e := &s.Enums[i]; c.Compact && e.Name != "" && isInteger(e.Scalar) {
			s.enums[e.Name] = e
		}
	}
}

// addBuffer records the data of a buffer. It returns nil if that has no members.
func (c *collector) addBuffer(name string, b shape.Buffer) *record {
	s, r := b.Type.Struct, &record{rules: abi.RulesStructured, stem: pascal(name) + "Data"}
	if isUniform(b.Rules) {
		r.rules = abi.RulesCBuffer
	}
	if shape.Empty(b.Type) {
		if s != nil {
			c.addMembers(r, s, 0, "") // for the elements of a run-time array
		}
		return nil
	}
	switch {
	case b.Block && strings.HasPrefix(name, "$"):
		r.role, r.stem = roleGlobals, pascal(name)
	case b.Block:
		r.role = roleBlock
	case s == nil || len(b.Type.Dims) > 0:
		r.role, r.stem = roleElement, pascal(name)+"Element"
		s = &abi.Struct{Name: name, Size: b.Size, Fields: []abi.Field{{Name: "value", Type: b.Type}}}
	}
	isConstantBuffer := r.role == roleStruct && r.rules == abi.RulesCBuffer
	r = c.addStruct(s, r)
	r.buffer = cmp.Or(r.buffer, name)
	if !isConstantBuffer {
		r.exactSize = int64(b.Size)
	} else if c.scope.Target == abi.TargetDirect3D {
		r.constants = true
	}
	return r
}

// addStruct completes r, which has its role, rules and stem, from s. It returns
// r, or an equal record that is already known.
func (c *collector) addStruct(s *abi.Struct, r *record) *record {
	rules := r.rules
	if known := c.visited[visit{s, rules}]; known != nil {
		return known
	}
	r.hlsl, r.size, r.scope = s.Name, int64(s.Size), c.scope
	if r.role <= roleBlock && s.Name != "" {
		r.stem = ""
	}
	if s.Source != nil {
		r.comment = s.Source.Comment
	}
	c.addMembers(r, s, 0, "")
	slices.SortStableFunc(r.members, func(a, b member) int { return cmp.Compare(a.offset, b.offset) })
	var pos abi.Position
	if r.role <= roleBlock {
		pos = declaredAt(s)
	}
	key := c.key(r, pos)
	if known := c.distinct[key]; known == nil {
		c.register(key, r)
	} else {
		r = known
	}
	if r.rules != rules {
		r.rules, r.both = abi.RulesStructured, true
	}
	c.visited[visit{s, rules}] = r
	c.scope.uses = append(c.scope.uses, structUse{r, rules, pos})
	return r
}

func (c *collector) register(key string, r *record) {
	r.id, c.members = len(c.records), c.members+len(r.members)
	c.distinct[key], c.records = r, append(c.records, r)
	for _, m := range r.members {
		if m.record != nil && m.record.owner == nil {
			m.record.owner, m.record.ownerMember = r, m.Name
		}
	}
}

// declaredAt gives the position of s, or else that of its first member.
func declaredAt(s *abi.Struct) abi.Position {
	if s.Source != nil && s.Source.Pos.File != "" {
		return s.Source.Pos
	}
	for i := range s.Fields {
		if s.Fields[i].Pos.File != "" {
			return s.Fields[i].Pos
		}
	}
	return abi.Position{}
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
		case isRuntimeArray(f.Type):
			c.addRuntimeArray(r, m)
			continue
		case shape.Empty(f.Type):
			r.empties = append(r.empties, f.Name)
			continue
		case f.Type.Struct != nil:
			m.record = c.addStruct(f.Type.Struct, &record{rules: r.rules, stem: clip(cmp.Or(r.stem, r.hlsl)) + pascal(f.Name)})
		case f.Source != nil && f.Type.Columns == 0:
			if e := c.scope.enums[f.Source.Enum]; e != nil && e.Scalar == f.Type.Scalar {
				m.declared = e
			}
		}
		r.members = append(r.members, m)
	}
}

// isRuntimeArray reports whether t is the array that ends a SPIR-V storage block.
func isRuntimeArray(t abi.Type) bool { return len(t.Dims) > 0 && t.Dims[0] == 0 && t.Stride != 0 }

func hasRuntimeArray(t abi.Type) bool {
	return t.Struct != nil && slices.ContainsFunc(t.Struct.Fields, func(f abi.Field) bool { return isRuntimeArray(f.Type) })
}

// addRuntimeArray gives the elements of m a struct of their own, since r cannot hold them.
func (c *collector) addRuntimeArray(r *record, m member) {
	r.tail = fmt.Sprintf("%s %s follows at offset %d, with its elements %d bytes apart.",
		commentText(m.Type.Name()), commentText(m.Name+"[]"), m.offset, m.Type.Stride)
	element := m.Type
	element.Dims = nil
	if element.Struct != nil {
		c.addBuffer(m.Name, shape.Buffer{Type: element, Rules: abi.RulesStructured, Size: m.Type.Stride})
	}
}

// key is the same for two records only if one host struct serves for both.
func (c *collector) key(r *record, pos abi.Position) string {
	key := fmt.Appendf(nil, "%d %q%d %d", r.role, clip(r.hlsl), len(r.hlsl), r.size)
	if c.Compact {
		key = fmt.Appendf(key, " %q %q", r.stem, c.ownerOf(c.scope, pos))
	} else if r.role > roleBlock {
		key = fmt.Appendf(key, " %p", r.scope)
	}
	for _, m := range r.members {
		key = m.appendKey(key)
		if m.record != nil {
			key = fmt.Appendf(key, " #%d", m.record.id)
		}
		if m.declared != nil {
			key = append(key, enumFingerprint(m.declared)...)
		}
	}
	return string(key)
}

// appendKey appends what m's name, place and shape are, but not which struct it is.
func (m member) appendKey(key []byte) []byte {
	t := m.Type
	return fmt.Appendf(key, "|%q%d %d %d %d %d %d %d %d %v %d %d", clip(m.Name), len(m.Name), m.offset, m.BitOffset, m.BitWidth,
		t.Scalar, t.Rows, t.Columns, t.Major, t.Dims, t.Stride, t.MatrixStride)
}

// sameDeclaration reports whether a and b may be one struct under two rule sets.
func sameDeclaration(a, b *record) bool {
	return slices.EqualFunc(a.members, b.members, func(a, b member) bool { return a.Name == b.Name && a.describe() == b.describe() })
}

// position gives where m is declared, or else the file that r came from.
func (r *record) position(m member) abi.Position {
	return cmp.Or(m.Pos, abi.Position{File: r.scope.File})
}

// summary says what r is in HLSL.
func (r *record) summary() string {
	name := commentText(r.hlsl)
	switch {
	case r.about != "":
		return r.about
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

// notes say which members of r have no field.
func (r *record) notes() (lines []string) {
	for _, name := range r.empties {
		lines = append(lines, "The member "+commentText(name)+" holds no data and is left out.")
	}
	if r.tail != "" {
		lines = append(lines, r.tail)
	}
	return lines
}
