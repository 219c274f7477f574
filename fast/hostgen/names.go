package hostgen

import (
	"fmt"
	"strings"
)

// A dialect is how one language spells names, and its printer.
type dialect struct {
	namespace string // the default
	separator string // between a namespace and a name in it; empty if there are no namespaces
	keywords  string // and other words that no identifier may be
	helpers   string // the top-level names that the printer uses
	prefixed  string // those that start with the prefix, if the language takes one
	// helperNamespace holds the helper types, if they are outside Options.Namespace.
	helperNamespace string

	typeName, memberName func(hlsl string) string
	// accessors gives the names of the methods that read and write a bitfield,
	// from its name as a member. They are equal for a property.
	accessors func(name string) (getter, setter string)
	// scopeName gives the name of the namespace for a shader or another file.
	scopeName func(stem string, isShader bool) string
	// constantName and bindingName spell a name that the generator makes up, and
	// sourceConstantName the name of one of the source's constants.
	constantName, bindingName func(pascal string) string
	sourceConstantName        func(hlsl string) string
	enumeratorName            func(e *enum, hlsl string) string
	// enumeratorsOutside reports whether the enumerators of e are names of the
	// namespace around it. It is nil if they never are.
	enumeratorsOutside func(e *enum) bool
	inputsHeading      func(s *scope) string // above a table of vertex inputs in the plain form
	bytes              string                // the method that gives a struct's bytes, if any

	ownName          bool // a member may not have the name of its type
	vectorFields     bool // a vector has X, Y, Z and W, and no subscript
	declareBeforeUse bool
	noAliases        bool // a type cannot have a second name
	macros           bool // the C preprocessor reads the output

	fileName  func(stem string) string
	indexStem string // of the file that joins split files together, if one is needed
	print     func(*plan, sheet) ([]byte, error)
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

// flat reports whether a namespace is only the start of some top-level names.
func (d *dialect) flat() bool { return d.separator == "" }

func (d *dialect) helperHome() *namespace {
	if d.helperNamespace == "" {
		return nil
	}
	return &namespace{name: d.helperNamespace, names: newTable(nil)}
}

// withPrefix gives a top-level name the prefix, unless it starts with it already.
func (p *plan) withPrefix(name string) string { return p.Prefix + strings.TrimPrefix(name, p.Prefix) }

// firstName gives the name that a mapped type's path starts with.
func firstName(host string) string {
	if end := strings.IndexAny(host, ":.<"); end >= 0 {
		return host[:end]
	}
	return host
}

// nameFields names the members of r first, so that only the names which the
// generator makes up have to give way.
func (p *plan) nameFields(r *record, names *table) {
	d := p.dialect
	if d.ownName {
		names.taken[r.typ.name] = true
	}
	if p.Compact && p.Language == Rust { // every struct has the method
		r.bytes = names.claim(d.bytes)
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
			if p.Compact && d.macros && isMacroCall(getter) {
				getter = "get_" + getter
			}
			b.getter = claim(getter)
			if setter != getter {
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
	for i := range r.fields {
		if f := &r.fields[i]; d.macros && isMacro(f.name) {
			f.alias = names.claim(f.name + "_")
		}
	}
	if d.bytes != "" && r.bytes == "" && (r.buffer != "" || r.role == roleVertex) {
		r.bytes = names.claim(d.bytes)
	}
}

// nameType names t after its element, which is named already.
func nameType(t *hostType, top *table) {
	if name := t.baseName(); t.kind == kindBool || t.kind == kindHalf {
		t.name = name
	} else if name != "" {
		t.name = top.claim(name)
	}
}

// baseName gives the name that a helper type would like, or "" if t is none.
func (t *hostType) baseName() string {
	switch t.kind {
	case kindBool:
		return "Bool32"
	case kindHalf:
		return "Float16"
	case kindVector, kindArray:
		return t.fullStem()
	case kindPadded:
		return "Padded" + t.fullStem()
	case kindUnaligned:
		return "Unaligned" + t.fullStem()
	}
	return ""
}

// fullStem describes t by what it holds, as in LightArray8.
func (t *hostType) fullStem() string {
	switch {
	case t.kind == kindStruct || t.kind == kindEnum:
		if t.home != nil && !strings.HasPrefix(t.name, t.home.name+"_") {
			return pascal(t.home.name) + pascal(t.name)
		}
		return pascal(t.name)
	case t.kind == kindUnaligned:
		return t.elem.fullStem()
	case t.dims != "":
		return clip(t.elem.fullStem()) + t.stem
	}
	return t.stem
}
