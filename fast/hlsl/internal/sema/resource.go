package sema

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/syntax"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

func (u *Unit) newResource(name string, pos pp.Pos, class abi.Class) *Resource {
	return u.resources.New(Resource{Name: name, Pos: pos, Class: class, Count: 1, Space: abi.NoSpace, Register: abi.NoRegister})
}

func (u *Unit) addResource(r *Resource) {
	u.Resources = append(u.Resources, r)
	if declared := len(u.Resources) - 1; declared > abi.MaxSourceResources { // $Globals is not declared
		u.text.Halt(r.Pos, "there are more than %d resources, with those inside structs, which is the limit", abi.MaxSourceResources)
	}
}

// bufferBlock checks a cbuffer or tbuffer.
func (u *Unit) bufferBlock(decl *syntax.Decl) {
	buffer := u.bufferHead(decl)

	// DXC declares the names in a buffer at global scope, and looks there first, whatever namespace it is in.
	outer, in, around, mark := u.buffer, u.scope, u.aroundBuffer, u.bufferMembers.Mark()
	if in != u.global {
		u.aroundBuffer, in.hasBuffer = in, true
	}
	u.buffer, u.scope = buffer, u.global
	buffer.firstMember = mark
	u.declarationList(decl.Members)
	u.buffer, u.scope, u.aroundBuffer = outer, in, around
	buffer.Members = u.bufferMembers.Finish(mark)
	u.addResource(buffer) // after any nested in it

	placed := func(m Member) bool { return m.PlacedAt != 0 }
	unplaced := slices.IndexFunc(buffer.Members, func(m Member) bool { return !placed(m) && !m.HasObjects() })
	if unplaced >= 0 && !u.isVulkan() && slices.ContainsFunc(buffer.Members, placed) {
		m := buffer.Members[unplaced]
		w := u.text.Warn(m.Pos, source.CodeMixedPackoffset, "%q has no packoffset but others in %q do, so it goes after the highest of them", m.FullName, buffer.Name)
		w.Fix = "give every member a packoffset, or none"
	}
}

// bufferHead checks what stands before the members of a cbuffer or tbuffer.
func (u *Unit) bufferHead(decl *syntax.Decl) *Resource {
	keyword, class := "cbuffer", abi.ClassCBV
	if decl.Kind == syntax.DeclTBuffer {
		keyword, class = "tbuffer", abi.ClassSRV
	}
	d := declarator{decl: decl, syntax: &decl.Declarators[0]}
	name := d.syntax.Name
	buffer := u.newResource(u.text.Name(name.Sym), u.pos(name.At), class)
	if d.syntax.Dims != nil {
		e := u.text.Error(u.pos(name.At+1), source.CodeSyntax, "a %s cannot be an array", keyword)
		e.Fix = "declare an array of ConstantBuffer<T> or TextureBuffer<T>"
	}
	u.annotate(&d)
	if d.packoffset.pos != 0 {
		u.text.Error(d.packoffset.pos, source.CodePackoffset, "packoffset belongs on a buffer's members, not on the buffer")
	}
	for _, reg := range d.registers {
		if reg.profile != 0 && reg.letter != 0 {
			e := u.text.Error(reg.pos, source.CodeRegisterInvalid, "the register of a %s cannot name a profile", keyword)
			e.Fix = "drop " + u.text.Name(reg.profile)
		}
	}
	u.bind(buffer, &d, string(class.Letter()), keyword)
	return buffer
}

// uniform declares a variable that the host supplies.
func (u *Unit) uniform(d *declarator) {
	if isUnsized(d.Type) && d.syntax.Init != nil {
		sample := Variable{Field: d.Field, initial: u.newInitializer(d.syntax.Init, u.scope)}
		u.checkInitializer(&sample)
		d.Type = sample.Type
	}
	d.Type = u.sized(d.Type, d.Pos)
	if isUnsized(d.Type) && d.Innermost().Kind != types.KindObject {
		d.Type = u.faulty(d.Pos, source.CodeInvalidType, "this array needs a size")
	}
	inner := d.Innermost()
	switch {
	case !u.Require(d.Type):
	case d.packoffset.pos != 0 && u.buffer == nil:
		u.text.Error(d.packoffset.pos, source.CodePackoffset, misplacedPackoffset)
	case u.isVulkan() && u.vulkanUniform(d):
		return
	case inner.Role() == types.RoleResource && u.buffer == nil && d.syntax.Init != nil:
		u.static(d, d.syntax.Init) // DXC gives it no register
		return
	case inner.Role() == types.RoleResource && u.buffer == nil:
		u.resource(d, u.newGlobal(d, Uniform))
		return
	case inner.Kind == types.KindObject && inner.Role() != types.RoleResource:
		u.text.Error(d.Pos, source.CodeInvalidType, "a global %s must be static", inner.Object.Traits().Name)
	default:
		u.bufferMember(d, u.newGlobal(d, Uniform))
		return
	}
	if inner.Kind != types.KindObject || u.buffer != nil {
		u.leaveGap()
	}
	d.Type = types.Unknown // it is refused, and only its name is declared
	u.newGlobal(d, Static)
}

// leaveGap notes that what may have been a member of the current buffer, or of $Globals, is refused.
func (u *Unit) leaveGap() {
	r, before := u.globals, len(u.globals.Members)
	if u.buffer != nil {
		r, before = u.buffer, u.bufferMembers.Mark()-u.buffer.firstMember
	}
	r.Gap = cmp.Or(r.Gap, before+1)
}

// resource declares a resource, or an array of them, outside any buffer.
func (u *Unit) resource(d *declarator, v *Variable) {
	t := d.Innermost()
	traits := t.Object.Traits()
	r := u.newResource(u.text.Name(d.Name), d.Pos, traits.Class)
	r.Type, r.Count, r.Coherent = t, u.descriptors(d.Type, d.Pos), d.Has(types.GloballyCoherent)
	u.bind(r, d, traits.Letters, traits.Name)
	u.addResource(r)
	v.Resource = r
	if !t.IsBufferView() {
		return
	}
	u.viewMember(r, d.Name)
	if t.Elem.HasObjects() && r.Count > 1 {
		u.text.Error(d.Pos, source.CodeInvalidType, "the struct in an array of %s cannot hold resources", traits.Name)
	}
	v.Inner = u.splitAll(&splitter{buffer: r, pos: d.Pos, next: noRegisters}, types.Declared{Type: t.Elem}, r.Name)
}

// viewMember gives ConstantBuffer<T> x its one member, x.
func (u *Unit) viewMember(r *Resource, name pp.Symbol) {
	r.Members = u.bufferMembers.Make(1)
	r.Members[0] = Member{FullName: r.Name, Field: types.Field{Name: name, Pos: r.Pos, Declared: types.Declared{Type: r.Type.Elem}}}
}

// descriptors gives the number of elements in an array of resources.
func (u *Unit) descriptors(t *types.Type, pos pp.Pos) abi.Count {
	count := int64(1)
	for ; t.Kind == types.KindArray; t = t.Elem {
		switch {
		case t.Length == types.Unsized:
			return abi.Unbounded
		case t.Length <= 0:
			u.text.Error(pos, source.CodeInvalidType, "an array's size must be at least 1, not %d", t.Length)
		case t.Length > math.MaxUint32/count:
			u.text.Error(pos, source.CodeInvalidType, "this array has more elements than there are registers")
		default:
			count *= t.Length
		}
	}
	return abi.Count(count)
}

// bufferMember adds a variable to the buffer being declared, or to $Globals.
func (u *Unit) bufferMember(d *declarator, v *Variable) {
	m := Member{Field: d.Field, FullName: u.qualify(u.scope, d.Name), Offset: d.packoffset.offset, PlacedAt: d.packoffset.pos}
	switch inner := d.Innermost(); {
	case inner.IsNumeric():
		u.checkRegisters(d, "cbi", "constant")
	case inner.Kind == types.KindObject:
		u.checkRegisters(d, inner.Object.Traits().Letters, inner.Object.Traits().Name)
	default:
		u.checkRegisters(d, "", "")
	}
	if u.buffer == nil {
		u.placeGlobal(&m, d)
		v.Resource, v.Member = u.globals, int32(len(u.globals.Members))
		u.globals.Members, u.globals.Pos = append(u.globals.Members, m), cmp.Or(u.globals.Pos, d.Pos)
	} else {
		v.Resource, v.Member = u.buffer, int32(u.bufferMembers.Mark()-u.buffer.firstMember)
		u.bufferMembers.Push(m)
		u.warnOfRegisters(&m, d)
	}
	u.warnOfInitializer(&m, d)
	parts := splitter{buffer: v.Resource, name: m.FullName, pos: d.Pos, next: noRegisters}
	for _, reg := range d.registers {
		if class := strings.IndexByte("tubs", reg.letter); class >= 0 && abi.Class(class) != abi.ClassCBV {
			parts.next[class] = abi.Register(reg.number)
		}
	}
	v.Inner = u.splitAll(&parts, d.Declared, m.FullName)
}

// placeGlobal applies registers to a member of $Globals. DXC takes the number of
// any register for a row, even one that is meant for the resources in a struct.
func (u *Unit) placeGlobal(m *Member, d *declarator) {
	for _, reg := range d.registers {
		if reg.space != abi.NoSpace {
			u.text.Error(reg.pos, source.CodeRegisterInvalid, "%q is a member of $Globals, so it cannot be given a space", m.FullName)
		}
		m.Offset, m.PlacedAt = rowOffset(reg.number), reg.pos
	}
}

func (u *Unit) warnOfRegisters(m *Member, d *declarator) {
	for _, reg := range d.registers {
		switch {
		case !d.HasObjects():
			w := u.text.Warn(reg.pos, source.CodeRegisterIgnored, "DXC ignores the register of %q, since it is a member of %q", m.FullName, u.buffer.Name)
			w.Fix = "use packoffset to place a member of a named buffer"
		case reg.space != abi.NoSpace && reg.space != 0:
			w := u.text.Warn(reg.pos, source.CodeRegisterIgnored, "DXC puts %q in space 0, since it is declared inside %q", m.FullName, u.buffer.Name)
			w.Fix = "declare it outside the buffer"
		}
	}
}

func (u *Unit) warnOfInitializer(m *Member, d *declarator) {
	isConstantID := func(a syntax.Attribute) bool { return string(u.text.Bytes(a.Name)) == "constant_id" }
	switch {
	case slices.ContainsFunc(d.decl.Attributes, isConstantID):
		w := u.text.Warn(m.Pos, source.CodeConstantID, "vk::constant_id means nothing in DXIL, so %q is a uniform that the host must supply", m.FullName)
		w.Fix = "declare it static const unless __spirv__ is defined"
	case d.syntax.Init != nil && d.Has(types.Const):
		w := u.text.Warn(m.Pos, source.CodeInitializerIgnored, "%q is a uniform that the host must supply, and its initializer is ignored", m.FullName)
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

// splitAll gives the [Variable.Inner] of a variable that DXC would call name.
func (u *Unit) splitAll(s *splitter, d types.Declared, name string) []*Resource {
	mark := u.resourceLists.Mark()
	u.split(s, d, name)
	return u.resourceLists.Finish(mark)
}

func (u *Unit) split(s *splitter, d types.Declared, name string) {
	switch {
	case !d.HasObjects():
	case d.Kind == types.KindObject:
		u.resourceLists.Push(u.innerResource(s, d, name))
	case isUnsized(d.Type):
		u.text.Error(s.pos, source.CodeInvalidType, "an array of resources inside a struct or buffer must have a size")
	case d.Kind == types.KindArray:
		for i := int64(0); i < d.Length && u.text.Spend(s.pos, visitSteps); i++ {
			u.split(s, types.Declared{Type: d.Elem, Modifiers: d.Modifiers}, name+"."+strconv.FormatInt(i, 10))
		}
	case u.text.Spend(s.pos, visitSteps*len(d.Record.Fields)):
		for _, f := range d.Record.Fields {
			if f.HasObjects() {
				u.split(s, f.Declared, name+"."+u.Layouts.FieldName(f))
			}
		}
	}
}

func (u *Unit) innerResource(s *splitter, d types.Declared, name string) *Resource {
	if d.Role() != types.RoleResource {
		return nil
	}
	class := d.Object.Traits().Class
	r := u.resources.New(Resource{Name: name, Pos: s.pos, Class: class, Count: 1, Register: s.next[class], Type: d.Type, Buffer: s.buffer, Nested: name != s.name})
	r.Coherent = d.Has(types.GloballyCoherent)
	if s.next[class] != abi.NoRegister {
		s.next[class]++
	}
	if d.IsBufferView() {
		u.viewMember(r, 0)
	}
	if d.IsStructuredBuffer() && !u.isVulkan() {
		w := u.text.Warn(s.pos, source.CodeBufferInConstants, "DXC gives the structured buffer %q the room of one element among the constants around it", name)
		w.Fix = "declare it on its own"
	}
	u.text.Spend(s.pos, len(name)/8)
	u.addResource(r)
	return r
}
