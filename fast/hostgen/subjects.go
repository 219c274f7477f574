package hostgen

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// listTypes lists the structs of u, and the enums and constants of the files that
// declare them.
func (a *arranger) listTypes(u *unit) {
	kinds := kindsOfStructs(u)
	for _, s := range u.scopes {
		declaring := map[string]bool{} // by the path as s spells it
		memberEnums, byName := map[*abi.Enum]bool{}, map[string]*variant{}
		for _, use := range s.uses {
			declaring[use.pos.File] = use.pos.File != ""
			for _, m := range use.record.members {
				if m.declared != nil {
					memberEnums[s.enums[m.declared.Name]] = true
				}
			}
		}
		for i := range s.Constants {
			if k := &s.Constants[i]; declaring[k.Pos.File] && k.Enum != "" {
				memberEnums[s.enums[k.Enum]] = true
			}
		}
		for i := range s.Enums {
			if e := &s.Enums[i]; isInteger(e.Scalar) && (declaring[e.Pos.File] || memberEnums[e]) {
				byName[e.Name] = a.listEnum(u, s, e)
			}
		}
		for i := range s.Constants {
			if k := &s.Constants[i]; declaring[k.Pos.File] {
				a.listConstant(u, s, k, byName[k.Enum])
			}
		}
		listed := map[*record]bool{}
		for _, use := range s.uses {
			if !listed[use.record] {
				listed[use.record] = true
				a.listStruct(u, s, use, kinds, byName)
			}
		}
	}
}

// structKinds says how a unit uses its structs.
type structKinds struct {
	structured map[*record]bool // it is used outside constant buffers
	// structuredNames and names are the HLSL names of those structs, and of all.
	structuredNames, names nameSet
	// elements has the structured form that each permutation has of each name.
	elements map[elementKey]*record
}

type elementKey struct {
	scope *scope
	name  string
}

// isStructured reports whether the record of use stands for its name's structured form in s. A record
// may be that in one permutation and only the constant buffer's form in another, as
// when Vulkan pads an element and Direct3D does not.
func (k structKinds) isStructured(s *scope, use structUse) bool {
	element := k.elements[elementKey{s, cmp.Or(use.record.stem, use.record.hlsl)}]
	return k.structured[use.record] && (use.rules == abi.RulesStructured || element == nil || element == use.record)
}

func kindsOfStructs(u *unit) structKinds {
	kinds := structKinds{map[*record]bool{}, nameSet{}, nameSet{}, map[elementKey]*record{}}
	for _, s := range u.scopes {
		for _, use := range s.uses {
			r := use.record
			if r.role == roleStruct {
				kinds.names[r.hlsl] = true
			}
			if r.role == roleStruct && use.rules == abi.RulesStructured {
				kinds.structured[r], kinds.structuredNames[cmp.Or(r.stem, r.hlsl)] = true, true
				kinds.elements[elementKey{s, cmp.Or(r.stem, r.hlsl)}] = r
			}
		}
	}
	return kinds
}

func (a *arranger) listStruct(u *unit, s *scope, use structUse, kinds structKinds, enums map[string]*variant) {
	r := use.record
	name, rules := a.dialect.typeName(cmp.Or(r.stem, r.hlsl)), abi.RulesCBuffer
	switch {
	case kinds.isStructured(s, use):
		rules = abi.RulesStructured
	case r.role == roleStruct && kinds.structuredNames[cmp.Or(r.stem, r.hlsl)]:
		name += "CBuffer"
	case r.role == roleBlock && kinds.names[r.hlsl]:
		name += "Buffer"
	}
	key := fmt.Sprint(name, " ", r.hlsl) // which tells apart names that the language spells alike
	v, isNew := u.variantOf(s, subjectStruct, a.originOf(s, use.pos), key, fmt.Sprint("struct ", r.id), func(suffix string) string { return name + suffix })
	if !isNew {
		return
	}
	u.records[r], v.record, v.rules = v, r, rules
	types := make([]*variant, len(r.members))
	for i, m := range r.members {
		if m.record != nil {
			types[i] = u.records[m.record]
		} else if m.declared != nil {
			types[i] = enums[m.declared.Name]
		}
		if types[i] != nil {
			v.needs = append(v.needs, types[i])
		}
	}
	v.build = func(d *declaration) {
		own := *r
		own.members, own.prose = slices.Clone(r.members), append(prose(r.comment), v.notes...)
		for i, t := range types {
			if t != nil {
				own.members[i].record, own.members[i].enum = t.decl.record, t.decl.enum
			}
		}
		d.record, a.records = &own, append(a.records, &own)
	}
}

// enumFingerprint is equal for enums that one declaration can serve.
func enumFingerprint(e *abi.Enum) string {
	text := fmt.Appendf(nil, "enum %q %v %d", e.Name, e.Scoped, e.Scalar)
	for _, v := range e.Values {
		text = append(append(append(append(text, ' '), v.Name...), '='), v.Value...)
	}
	return string(text)
}

// listEnum returns nil for an enum without a name, whose values become constants.
func (a *arranger) listEnum(u *unit, s *scope, e *abi.Enum) *variant {
	if e.Name == "" {
		for _, value := range e.Values {
			k := &abi.Constant{Name: qualified(e.Scope, value.Name), Scalar: e.Scalar, Values: []abi.Number{value.Value}, Comment: value.Comment, Pos: e.Pos}
			a.listConstant(u, s, k, nil)
		}
		return nil
	}
	v, isNew := u.variantOf(s, subjectEnum, a.originOf(s, e.Pos), e.Name, enumFingerprint(e), func(suffix string) string { return a.dialect.typeName(e.Name) + suffix })
	if isNew {
		v.enum = e
		v.build = func(d *declaration) { d.enum = a.buildEnum(d) }
	}
	return v
}

func qualified(scope, name string) string { return strings.TrimPrefix(scope+"::"+name, "::") }

// withSuffix ends a constant's name with what tells its variant from the others.
func withSuffix(name, suffix string) string {
	if suffix == "" {
		return name
	}
	return name + "_" + shout(suffix)
}

// enumeratorStem gives what an enumerator of v is named after. One that HLSL puts
// outside its enum is named like a constant there.
func (v *variant) enumeratorStem(e abi.Enumerator) string {
	if v.enum.Scoped {
		return e.Name
	}
	return withSuffix(qualified(v.enum.Scope, e.Name), v.suffix)
}

func (a *arranger) buildEnum(d *declaration) *enum {
	v := d.first
	e := &enum{symbol: d.symbol, hlsl: v.enum.Name, scoped: v.enum.Scoped, scalar: v.enum.Scalar, comment: append(prose(v.enum.Comment), v.notes...)}
	inside := newTable(a.top.reserved)
	for _, source := range v.enum.Values {
		number, ok := numberValue(e.scalar, source.Value)
		if !ok {
			a.fail(CodeBadLayout, v.enum.Pos, "the enumerator %q has the value %q, which its type cannot hold", source.Name, source.Value)
			continue
		}
		name := a.dialect.enumeratorName(e, v.enumeratorStem(source))
		switch {
		case a.dialect.enumeratorsOutside == nil || !a.dialect.enumeratorsOutside(e):
			name = inside.claim(name)
		case e.scoped: // the name starts with the enum's
			name = a.top.claim(name)
		default:
			name = a.claimIn(d.home, name)
		}
		e.enumerators = append(e.enumerators, enumerator{name, number.text, prose(source.Comment)})
	}
	return e
}

// listConstant takes the variant of k's enum type, if it has one.
func (a *arranger) listConstant(u *unit, s *scope, k *abi.Constant, enum *variant) {
	content := fmt.Sprint("constant ", constantScalar(k.Scalar), k.Rows, k.Columns, k.Dims, k.Enum, k.Values)
	v, isNew := u.variantOf(s, subjectConstant, a.originOf(s, k.Pos), k.Name, content, func(suffix string) string {
		return a.dialect.sourceConstantName(withSuffix(k.Name, suffix))
	})
	if !isNew {
		return
	}
	if enum != nil && enum.enum.Scalar == k.Scalar {
		v.needs = []*variant{enum}
	}
	v.build = func(d *declaration) {
		var numbers []value
		for _, text := range k.Values {
			number, ok := numberValue(k.Scalar, text)
			if !ok {
				d.group = &group{heading: commentText(k.Name) + " is left out, since not every language has a constant for " + commentText(string(text)) + "."}
				return
			}
			if len(v.needs) > 0 {
				number.enum = enum.decl.enum
			}
			numbers = append(numbers, number)
		}
		if len(numbers) == 0 {
			d.group = &group{heading: commentText(k.Name) + " holds no data and is left out."}
		} else if k.Columns == 0 && len(k.Dims) == 0 {
			d.setConstant(numbers[0], prose(k.Comment)...)
		} else {
			d.setConstant(listValue(numbers), append(prose(k.Comment), describeConstant(k))...)
		}
	}
}

func describeConstant(k *abi.Constant) string {
	text := abi.Type{Scalar: k.Scalar, Rows: k.Rows, Columns: k.Columns, Dims: k.Dims}.String()
	if k.Rows != 0 {
		text += ", row by row"
	}
	return commentText(text)
}

func (d *declaration) setConstant(v value, comment ...string) {
	d.constant = &constant{d.symbol, v, append(comment, d.first.notes...)}
	d.group = &group{constants: []*constant{d.constant}}
}

// constantScalar gives the host's type for a constant. A 16-bit float becomes a
// 32-bit one, since the languages have no literal for it.
func constantScalar(s abi.Scalar) abi.Scalar {
	if s == abi.ScalarFloat16 {
		return abi.ScalarFloat32
	}
	return storedAs(s)
}

// numberValue reads a number of the source, which must be finite and fit its type.
func numberValue(s abi.Scalar, number abi.Number) (v value, ok bool) {
	var err error
	v.scalar = constantScalar(s)
	bits := int(8 * v.scalar.Size())
	switch v.scalar {
	case abi.ScalarBool:
		var truth bool
		truth, err = strconv.ParseBool(string(number))
		v.text = strconv.FormatBool(truth)
	case abi.ScalarInt8, abi.ScalarInt16, abi.ScalarInt32, abi.ScalarInt64:
		var n int64
		n, err = strconv.ParseInt(string(number), 10, bits)
		v.text = strconv.FormatInt(n, 10)
	case abi.ScalarUint8, abi.ScalarUint16, abi.ScalarUint32, abi.ScalarUint64:
		var n uint64
		n, err = strconv.ParseUint(string(number), 10, bits)
		v.text = strconv.FormatUint(n, 10)
	case abi.ScalarFloat32, abi.ScalarFloat64:
		var f float64
		f, err = strconv.ParseFloat(string(number), bits)
		v.text = strconv.FormatFloat(f, 'g', -1, bits)
		if !strings.ContainsAny(v.text, ".e") {
			v.text += ".0"
		}
		return v, err == nil && !math.IsInf(f, 0) && !math.IsNaN(f)
	default:
		return v, false
	}
	return v, err == nil
}
