package hostgen

import (
	"fmt"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// A dialect is how one language spells names, and its printer.
type dialect struct {
	namespace string // the default
	separator string // between namespaces, if they nest
	keywords  string // and other words that no identifier may be
	helpers   string // the top-level names that the printer uses
	prefixed  string // those that start with the prefix, if the language takes one

	typeName, memberName func(hlsl string) string
	// accessors gives the names of the methods that read and write a bitfield,
	// from its name as a member. They are equal for a property.
	accessors func(name string) (getter, setter string)
	// scopeName gives the name of a shader's namespace. If it is nil, constants
	// are top-level and start with the shader's name.
	scopeName    func(stem string) string
	constantName func(pascal string) string
	bytes        string // the method that gives a struct's bytes, if any
	ownName      bool   // a member may not have the name of its type
	vectorFields bool   // a vector has X, Y, Z and W, and no subscript

	print func(*plan) ([]byte, error)
}

func dialectOf(l Language) *dialect {
	switch l {
	case Go:
		return goDialect()
	case CPP:
		return cppDialect()
	case Rust:
		return rustDialect()
	case CSharp:
		return csharpDialect()
	}
	return nil
}

// name gives out every identifier. What the shader named comes first, so that
// only what the generator adds has to give way.
func (p *plan) name() {
	top := p.topNames("")
	p.nameRecords(top)
	for _, t := range p.types {
		nameType(t, top)
	}
	for _, s := range p.scopes {
		p.nameConstants(s, top)
	}
	if p.Prefix != "" {
		p.prefixNames()
	}
	for _, r := range p.records {
		p.nameFields(r, newTable(top.keywords))
	}
}

// topNames gives a table of top-level names that has those the output needs anyway.
func (p *plan) topNames(prefix string) *table {
	top := newTable(setOf(p.dialect.keywords), strings.Fields(p.dialect.helpers)...)
	for helper := range strings.FieldsSeq(p.dialect.prefixed) {
		top.taken[prefix+helper] = true
	}
	for _, t := range p.types {
		if t.kind == kindMapped {
			first, _, _ := strings.Cut(strings.NewReplacer("::", ".", "<", ".").Replace(t.host), ".")
			top.taken[first] = true
		}
	}
	return top
}

// prefixNames starts every top-level name with the prefix. A name that starts
// with it already does not get it twice.
func (p *plan) prefixNames() {
	top := p.topNames(p.Prefix)
	rename := func(name *string) { *name = top.claim(p.Prefix + strings.TrimPrefix(*name, p.Prefix)) }
	for _, r := range p.records {
		rename(&r.typ.name)
	}
	for _, t := range p.types {
		if t.kind == kindBool || t.kind == kindHalf {
			t.name = p.Prefix + t.name
		} else if t.kind != kindMapped {
			rename(&t.name)
		}
	}
	for _, s := range p.scopes {
		switch {
		case s.empty():
		case p.dialect.scopeName != nil:
			rename(&s.name)
		default:
			for _, g := range s.groups {
				for i := range g.constants {
					rename(&g.constants[i].name)
				}
			}
			rename(&s.inputsName)
		}
	}
}

func (p *plan) nameRecords(top *table) {
	var plain, contested []*record
	for _, r := range p.records {
		if r.role <= roleBlock && p.contested[typeName{role: r.role, hlsl: r.hlsl}] {
			contested = append(contested, r)
		} else if r.role != roleStruct || r.hlsl != "" {
			plain = append(plain, r)
		}
	}
	claimRecords(plain, top, func(r *record) string { return p.dialect.typeName(r.hlsl) })
	claimRecords(contested, top, func(r *record) string { return r.scope.stem + pascal(p.dialect.typeName(r.hlsl)) })
	for _, r := range contested {
		r.variant = true
	}
	for i := len(p.records) - 1; i >= 0; i-- { // owners first
		switch r := p.records[i]; {
		case r.typ.name != "":
		case r.owner != nil:
			r.typ.name = top.claim(clip(r.owner.typ.name) + pascal(r.ownerMember))
		default:
			r.typ.name = top.claim(pascal(r.buffer) + "Data")
		}
	}
}

// claimRecords names records, and its structs and blocks after what spell gives.
func claimRecords(records []*record, top *table, spell func(*record) string) {
	type spelling struct{ hlsl, host string }
	structured := map[spelling]bool{}
	for _, r := range records {
		if r.role == roleStruct && r.rules == abi.RulesStructured {
			structured[spelling{r.hlsl, spell(r)}] = true
		}
	}
	for role := range roleVertex + 1 {
		for _, r := range records {
			if r.role != role {
				continue
			}
			name := spell(r)
			switch {
			case role == roleStruct && r.rules == abi.RulesCBuffer && structured[spelling{r.hlsl, name}]:
				name, r.variant = name+"CBuffer", true
			case role == roleBlock && top.taken[name]:
				name, r.variant = name+"Buffer", true
			case role == roleGlobals:
				name = r.scope.stem + pascal(r.hlsl)
			case role == roleElement:
				name = r.scope.stem + pascal(r.hlsl) + "Element"
			case role == roleVertex:
				name = r.scope.stem + "Vertex"
			}
			r.typ.name = top.claim(name)
		}
	}
}

func (p *plan) nameFields(r *record, names *table) {
	d := p.dialect
	if d.ownName {
		names.taken[r.typ.name] = true
	}
	claim := func(name string) string {
		if d.ownName && name == r.typ.name {
			name += "Value"
		}
		return names.claim(name)
	}
	for _, inherited := range []bool{false, true} { // a derived member hides a base's
		for i := range r.fields {
			f := &r.fields[i]
			if f.member.Field != nil && inherited == (f.member.base != "") {
				f.name = claim(d.memberName(f.member.Name))
			}
		}
	}
	pads, units := 0, 0
	for i := range r.fields {
		f := &r.fields[i]
		for j := range f.bitfields {
			b := &f.bitfields[j]
			getter, setter := d.accessors(d.memberName(b.Name))
			if b.getter = claim(getter); setter != getter {
				b.setter = claim(setter)
			}
		}
		switch {
		case f.typ == nil:
			f.name = names.claim(fmt.Sprint("_pad", pads))
			pads++
		case f.bitfields != nil:
			f.name = claim(d.memberName(fmt.Sprint("bits", units)))
			units++
		}
	}
	if d.bytes != "" && (r.buffer != "" || r.role == roleVertex) {
		r.bytes = names.claim(d.bytes)
	}
}

// nameType names t after its element, which is named already.
func nameType(t *hostType, top *table) {
	switch t.kind {
	case kindBool:
		t.name = "Bool32"
	case kindHalf:
		t.name = "Float16"
	case kindVector, kindArray:
		t.name = top.claim(t.fullStem())
	case kindPadded:
		t.name = top.claim("Padded" + t.fullStem())
	case kindUnaligned:
		t.name = top.claim("Unaligned" + t.fullStem())
	}
}

// fullStem describes t by what it holds, as in LightArray8.
func (t *hostType) fullStem() string {
	switch {
	case t.kind == kindStruct:
		return pascal(t.name)
	case t.kind == kindUnaligned:
		return t.elem.fullStem()
	case t.dims != "":
		return clip(t.elem.fullStem()) + t.stem
	}
	return t.stem
}

func (p *plan) nameConstants(s *scope, top *table) {
	if s.empty() {
		return
	}
	names, prefix := top, s.stem
	if p.dialect.scopeName != nil {
		s.name = top.claim(p.dialect.scopeName(s.stem))
		names, prefix = newTable(top.keywords, s.name), ""
	}
	subjects := newTable(nil)
	for i := range s.groups {
		g := &s.groups[i]
		subject := ""
		if g.subject != "" {
			subject = subjects.claim(pascal(g.subject))
		}
		for j := range g.constants {
			c := &g.constants[j]
			c.name = names.claim(p.dialect.constantName(prefix + subject + c.name))
		}
	}
	s.inputsName = names.claim(p.dialect.constantName(prefix + "InputElements"))
}
