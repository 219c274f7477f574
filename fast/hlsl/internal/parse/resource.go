package parse

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	flow "github.com/dxabi/dxabi/fast/hlsl/internal/parse/graph"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// A Resource is something that takes registers.
type Resource struct {
	Name      string
	Pos       pp.Pos
	Class     abi.Class
	Space     abi.Space    // as written, or NoSpace
	Register  abi.Register // as written, or NoRegister
	Count     abi.Count
	Type      *types.Type // of one element; nil for a cbuffer, a tbuffer and $Globals
	Members   []Member    // of a constant or texture buffer
	Coherent  bool
	HasStatic bool      // a buffer in which a static variable is declared
	Buffer    *Resource // what it was declared in and split off from, or nil
	Nested    bool      // it was in a struct or array there
	Index     int       // for the caller's use

	node flow.Node
}

// A Member is a variable in a constant or texture buffer.
type Member struct {
	types.Field
	FullName string
	Offset   uint32
	PlacedAt pp.Pos // of the annotation that gives Offset, or zero
}

func (p *Parser) newResource(r Resource) *Resource {
	kept := p.resourceArena.New(r)
	kept.node = p.newFact(fact{resource: kept})
	return kept
}

func (p *Parser) addResource(r *Resource) {
	p.Resources = append(p.Resources, r)
	if declared := len(p.Resources) - 1; declared > abi.MaxSourceResources { // $Globals is not declared
		p.halt("there are more than %d resources, with those inside structs, which is the limit", abi.MaxSourceResources)
	}
}

func (p *Parser) newBuffer(name string, pos pp.Pos, class abi.Class) *Resource {
	return p.newResource(Resource{Name: name, Pos: pos, Class: class, Count: 1, Space: abi.NoSpace, Register: abi.NoRegister})
}

// bufferBlock reads a cbuffer or tbuffer.
func (p *Parser) bufferBlock() {
	keyword, class := p.sym, abi.ClassCBV
	if keyword == kwTbuffer {
		class = abi.ClassSRV
	}
	p.next()
	p.skipAttributes()
	pos := p.pos()
	buffer := p.newBuffer(p.text.Name(p.identifier("the buffer's name")), pos, class)
	if p.tok == pp.LBracket && p.peek().Kind != pp.LBracket {
		e := p.text.Error(p.pos(), source.CodeSyntax, "a %s cannot be an array", words[keyword])
		e.Fix = "declare an array of ConstantBuffer<T> or TextureBuffer<T>"
	}
	var d declarator
	p.annotations(&d)
	if d.packoffset.pos != 0 {
		p.text.Error(d.packoffset.pos, source.CodePackoffset, "packoffset belongs on a buffer's members, not on the buffer")
	}
	for _, reg := range d.registers {
		if reg.profile != 0 && reg.letter != 0 {
			e := p.text.Error(reg.pos, source.CodeRegisterInvalid, "the register of a %s cannot name a profile", words[keyword])
			e.Fix = "drop " + p.text.Name(reg.profile)
		}
	}
	p.bind(buffer, &d, string(class.Letter()), words[keyword])

	// DXC declares the names in a buffer at global scope, and looks there first, whatever namespace it is in.
	outer, in, around, base := p.buffer, p.scope, p.aroundBuffer, len(p.bufferMembers)
	if in != p.global {
		p.aroundBuffer = in
	}
	p.buffer, p.scope = buffer, p.global
	p.block()
	p.scope, p.aroundBuffer = in, around
	p.buffer, buffer.Members, p.bufferMembers = outer, p.memberArena.Copy(p.bufferMembers[base:]), p.bufferMembers[:base]
	p.addResource(buffer) // after any nested in it

	placed := func(m Member) bool { return m.PlacedAt != 0 }
	unplaced := slices.IndexFunc(buffer.Members, func(m Member) bool { return !placed(m) && !m.HasObjects() })
	if unplaced >= 0 && slices.ContainsFunc(buffer.Members, placed) {
		m := buffer.Members[unplaced]
		w := p.text.Warn(m.Pos, source.CodeMixedPackoffset, "%q has no packoffset but others in %q do, so it goes after the highest of them", m.FullName, buffer.Name)
		w.Fix = "give every member a packoffset, or none"
	}
}

// bind gives r the last of a declarator's registers, whatever its profile, as DXC does.
func (p *Parser) bind(r *Resource, d *declarator, letters, what string) {
	p.checkRegisters(d, letters, what)
	for _, reg := range d.registers {
		if r.Space = reg.space; reg.letter != 0 {
			r.Register = abi.Register(reg.number)
			if reg.space == abi.NoSpace {
				r.Space = 0
			}
		}
	}
}

func (p *Parser) checkRegisters(d *declarator, letters, what string) {
	for i, reg := range d.registers {
		if reg.letter != 0 && letters != "" && strings.IndexByte(letters, reg.letter) < 0 {
			e := p.text.Error(reg.pos, source.CodeRegisterClass, "a %s takes a %c register, not %c%d", what, letters[0], reg.letter, reg.number)
			e.Fix = "write " + letters[:1] + " for " + string(reg.letter)
		}
		if !p.spend(len(d.registers)) {
			return
		}
		for _, later := range d.registers[i+1:] {
			if later.profile == reg.profile && later.letter == reg.letter && later.number != reg.number {
				e := p.text.Error(reg.pos, source.CodeRegisterConflict, "conflicting registers %c%d and %c%d", reg.letter, reg.number, later.letter, later.number)
				p.text.Also(e, later.pos, "the other register is here")
				break
			}
		}
	}
}

// uniform declares a variable that the host supplies.
func (p *Parser) uniform(d *declarator) {
	pos := p.tokens[d.at].Pos
	if d.Kind == types.KindArray && d.Length == types.Unsized && d.initial != 0 {
		d.Type = p.evaluate(p.newInitializer(d.initial, p.scope, d.Type)).typ
	}
	d.Type = p.sized(d.Type, pos)
	if d.Kind == types.KindArray && d.Length == types.Unsized && d.Innermost().Kind != types.KindObject {
		d.Type = p.faulty(pos, source.CodeInvalidType, "this array needs a size")
	}
	value := operand{typ: d.Type}
	switch inner := d.Innermost(); {
	case !p.Require(d.Type):
	case d.packoffset.pos != 0 && p.buffer == nil:
		p.text.Error(d.packoffset.pos, source.CodePackoffset, "packoffset is only allowed in a cbuffer or tbuffer")
	case inner.Role() == types.RoleResource && p.buffer == nil && d.initial != 0:
		p.static(d) // DXC gives it no register
		return
	case inner.Role() == types.RoleResource && p.buffer == nil:
		value = p.resource(d, pos)
	case inner.Kind == types.KindObject && inner.Role() != types.RoleResource:
		p.text.Error(pos, source.CodeInvalidType, "a global %s must be static", inner.Object.Traits().Name)
	default:
		value = p.bufferMember(d, pos)
	}
	p.declare(symbol{kind: uniformSymbol, name: d.name, at: d.at, Declared: d.Declared, known: value, shared: true})
}

// Require reports whether t is wholly understood, and if not, makes that an error.
func (p *Parser) Require(t *types.Type) bool {
	f := t.Fault()
	if f != 0 && !p.halted {
		p.text.Raise(f)
	}
	return f == 0 && t.Innermost().Kind != types.KindUnknown
}

// resource declares a resource, or an array of them, outside any buffer.
func (p *Parser) resource(d *declarator, pos pp.Pos) operand {
	t := d.Innermost()
	traits := t.Object.Traits()
	r := p.newBuffer(p.text.Name(d.name), pos, traits.Class)
	r.Type, r.Count, r.Coherent = t, p.descriptors(d.Type, pos), d.Has(types.GloballyCoherent)
	p.bind(r, d, traits.Letters, traits.Name)
	p.addResource(r)
	if !t.IsBufferView() {
		return operand{typ: d.Type, node: r.node}
	}
	p.viewMember(r, d.name)
	if !t.Elem.HasObjects() {
		return operand{typ: d.Type, node: r.node}
	}
	if r.Count > 1 {
		p.text.Error(pos, source.CodeInvalidType, "the struct in an array of %s cannot hold resources", traits.Name)
	}
	value := p.split(&splitter{buffer: r, pos: pos, next: noRegisters}, types.Declared{Type: t.Elem}, r.Name)
	if value.typ = d.Type; d.Kind == types.KindArray {
		value.parts = 0
	}
	return value
}

// viewMember gives ConstantBuffer<T> x its one member, x.
func (p *Parser) viewMember(r *Resource, name pp.Symbol) {
	r.Members = p.memberArena.Make(1)
	r.Members[0] = Member{FullName: r.Name, Field: types.Field{Name: name, Pos: r.Pos, Declared: types.Declared{Type: r.Type.Elem}}}
}

// descriptors gives the number of elements in an array of resources.
func (p *Parser) descriptors(t *types.Type, pos pp.Pos) abi.Count {
	count := int64(1)
	for ; t.Kind == types.KindArray; t = t.Elem {
		switch {
		case t.Length == types.Unsized:
			return abi.Unbounded
		case t.Length <= 0:
			p.text.Error(pos, source.CodeInvalidType, "an array's size must be at least 1, not %d", t.Length)
		case t.Length > math.MaxUint32/count:
			p.text.Error(pos, source.CodeInvalidType, "this array has more elements than there are registers")
		default:
			count *= t.Length
		}
	}
	return abi.Count(count)
}

// bufferMember adds a variable to the buffer being declared, or to $Globals.
func (p *Parser) bufferMember(d *declarator, pos pp.Pos) operand {
	m := Member{Field: types.Field{Declared: d.Declared, Name: d.name, Pos: pos}, Offset: d.packoffset.offset, PlacedAt: d.packoffset.pos}
	switch inner := d.Innermost(); {
	case inner.IsNumeric():
		p.checkRegisters(d, "cbi", "constant")
	case inner.Kind == types.KindObject:
		p.checkRegisters(d, inner.Object.Traits().Letters, inner.Object.Traits().Name)
	default:
		p.checkRegisters(d, "", "")
	}
	m.FullName = p.qualify(p.scope, d.name)
	parts := splitter{buffer: p.buffer, name: m.FullName, pos: pos, next: noRegisters}
	if p.buffer == nil {
		parts.buffer = p.globals
		p.placeGlobal(&m, d)
		if p.globals.Members = append(p.globals.Members, m); p.globals.Pos == 0 {
			p.globals.Pos = pos
		}
	} else {
		p.bufferMembers = append(p.bufferMembers, m)
		p.warnOfRegisters(&m, d)
	}
	for _, reg := range d.registers {
		if class := strings.IndexByte("tubs", reg.letter); class >= 0 && abi.Class(class) != abi.ClassCBV {
			parts.next[class] = abi.Register(reg.number)
		}
	}
	p.warnOfInitializer(&m, d)
	return p.split(&parts, d.Declared, m.FullName)
}

// placeGlobal applies registers to a member of $Globals. DXC takes the number of
// any register for a row, even one that is meant for the resources in a struct.
func (p *Parser) placeGlobal(m *Member, d *declarator) {
	for _, reg := range d.registers {
		if reg.space != abi.NoSpace {
			p.text.Error(reg.pos, source.CodeRegisterInvalid, "%q is a member of $Globals, so it cannot be given a space", m.FullName)
		}
		m.Offset, m.PlacedAt = rowOffset(reg.number), reg.pos
	}
}

func (p *Parser) warnOfRegisters(m *Member, d *declarator) {
	for _, reg := range d.registers {
		switch {
		case !d.HasObjects():
			w := p.text.Warn(reg.pos, source.CodeRegisterIgnored, "DXC ignores the register of %q, since it is a member of %q", m.FullName, p.buffer.Name)
			w.Fix = "use packoffset to place a member of a named buffer"
		case reg.space != abi.NoSpace && reg.space != 0:
			w := p.text.Warn(reg.pos, source.CodeRegisterIgnored, "DXC puts %q in space 0, since it is declared inside %q", m.FullName, p.buffer.Name)
			w.Fix = "declare it outside the buffer"
		}
	}
}

func (p *Parser) warnOfInitializer(m *Member, d *declarator) {
	isConstantID := func(t pp.Token) bool { return t.Sym == kwConstantId }
	switch {
	case slices.ContainsFunc(p.tokens[d.attributes.start:d.attributes.end], isConstantID):
		w := p.text.Warn(m.Pos, source.CodeConstantID, "vk::constant_id means nothing in DXIL, so %q is a uniform that the host must supply", m.FullName)
		w.Fix = "declare it static const unless __spirv__ is defined"
	case d.initial != 0 && d.Has(types.Const):
		w := p.text.Warn(m.Pos, source.CodeInitializerIgnored, "%q is a uniform that the host must supply, and its initializer is ignored", m.FullName)
		w.Fix = "declare it static const"
	}
}

// A splitter makes resources of those inside one variable of a buffer.
type splitter struct {
	buffer *Resource
	name   string // of the variable
	pos    pp.Pos
	next   [4]abi.Register // by class
}

var noRegisters = [4]abi.Register{abi.NoRegister, abi.NoRegister, abi.NoRegister, abi.NoRegister}

// split gives the value of a variable, or of a part of one, that DXC would call name.
func (p *Parser) split(s *splitter, d types.Declared, name string) operand {
	value := operand{typ: d.Type, node: s.buffer.node}
	if !d.HasObjects() || d.Innermost().Kind == types.KindObject && d.Innermost().Role() != types.RoleResource {
		return value
	}
	if d.Kind == types.KindObject {
		value.node = p.innerResource(s, d, name).node
		return value
	}
	if d.Kind == types.KindArray && d.Length == types.Unsized {
		p.text.Error(s.pos, source.CodeInvalidType, "an array of resources inside a struct or buffer must have a size")
	}
	base := len(p.operands)
	if d.Kind == types.KindArray {
		for i := int64(0); i < d.Length && p.spend(visitSteps); i++ {
			part := p.split(s, types.Declared{Type: d.Elem, Modifiers: d.Modifiers}, name+"."+strconv.FormatInt(i, 10))
			p.operands = append(p.operands, part)
		}
	} else if p.spend(visitSteps * len(d.Record.Fields)) {
		for _, f := range d.Record.Fields {
			part := p.split(s, f.Declared, name+"."+p.Layouts.FieldName(f))
			p.operands = append(p.operands, part)
		}
	}
	value = p.aggregate(d.Type, p.operands[base:])
	p.operands = p.operands[:base]
	return value
}

func (p *Parser) innerResource(s *splitter, d types.Declared, name string) *Resource {
	class := d.Object.Traits().Class
	r := p.newResource(Resource{Name: name, Pos: s.pos, Class: class, Count: 1, Register: s.next[class], Type: d.Type, Buffer: s.buffer, Nested: name != s.name})
	r.Coherent = d.Has(types.GloballyCoherent)
	if s.next[class] != abi.NoRegister {
		s.next[class]++
	}
	if d.IsBufferView() {
		p.viewMember(r, 0)
	}
	if d.IsStructuredBuffer() {
		w := p.text.Warn(s.pos, source.CodeBufferInConstants, "DXC gives the structured buffer %q the room of one element among the constants around it", name)
		w.Fix = "declare it on its own"
	}
	p.spend(len(name) / skippedPerStep)
	p.addResource(r)
	return r
}
