package host

import (
	"cmp"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// A label is a member's name in the forms that are compared.
type label struct {
	name       string
	key, loose string // its key, and that of the name without prefixes
	padding    bool
}

func labelOf(name string) label {
	return label{name, nameKey(name), nameKey(withoutPrefixes(name)), isPadding(name)}
}

// A field is a member of a shader's struct.
type field struct {
	label
	offset     uint64
	bit, width uint8
	typ        abi.Type
	pos        abi.Position
	partner    *member // the host's member of the same name
	guessed    bool    // the partner's name only resembles this one
}

func (f *field) end() uint64 { return f.offset + uint64(f.typ.Size) }

// A member is a member of a host struct.
type member struct {
	label
	offset     uint64
	bit, width uint8
	typ        *abi.HostType
	pos        abi.Position // its own, or else that of its struct
	exact      bool         // pos is its own
	partner    *field
}

func (m *member) end() uint64 { return m.offset + m.typ.Size }

// fieldsOf lists the members of a shader's struct that hold data, with those of its
// bases in place of the bases. The struct is at offset base.
func fieldsOf(fields []abi.Field, base uint64) (list []*field) {
	abi.Walk(fields, func(m abi.Member) (enter bool) {
		if !m.Base && m.Type.Size > 0 {
			list = append(list, &field{label: labelOf(m.Name), offset: base + uint64(m.Offset), bit: m.BitOffset, width: m.BitWidth, typ: m.Type, pos: m.Pos})
		}
		return m.Base
	})
	return list
}

// membersOf lists the members of a host struct, with those of its bases and of its
// anonymous structs and unions in their place. The struct is at offset base.
func (c *comparer) membersOf(t *abi.HostType, base uint64) (list []*member) {
	for i := range t.Members {
		m := &t.Members[i]
		switch {
		case !c.step():
			return list
		case m.Name == "" && m.Type.Kind == abi.HostStruct:
			list = append(list, c.membersOf(m.Type, base+m.Offset)...)
		case m.Name != "" || m.BitWidth == 0:
			list = append(list, &member{label: c.label(m.Name), offset: base + m.Offset, bit: m.BitOffset, width: m.BitWidth,
				typ: m.Type, pos: cmp.Or(m.Pos, t.Pos), exact: m.Pos.Line > 0})
		}
	}
	return list
}

// label is labelOf with a cache.
func (c *comparer) label(name string) label {
	l, known := c.labels[name]
	if !known {
		l = labelOf(name)
		c.labels[name] = l
	}
	return l
}

// pairMembers lists the members of both structs by offset, and links those with the
// same name. Where one side groups members in a struct that the other side does not
// have, that struct is replaced by its members.
func (c *comparer) pairMembers(s *abi.Struct, h *abi.HostType) (fields []*field, members []*member) {
	fields, members = fieldsOf(s.Fields, 0), c.membersOf(h, 0)
	for opened := true; opened && !c.exhausted(); {
		c.link(fields, members)
		fields, members, opened = c.openGroups(fields, members)
	}
	slices.SortStableFunc(fields, func(a, b *field) int { return cmp.Compare(a.offset, b.offset) })
	slices.SortStableFunc(members, func(a, b *member) int { return cmp.Compare(a.offset, b.offset) })
	c.unlinkNamesakes(fields, members)
	linkResembling(fields, members)
	return fields, members
}

// maxResembling is how many members of each side may be compared by linkResembling.
const maxResembling = 64

// linkResembling pairs the remaining members that have one size, if the name of each
// resembles only the other's. That is weak evidence, so it gives way to an unpaired
// member that lies where the shader has its own.
func linkResembling(fields []*field, members []*member) {
	fields = slices.DeleteFunc(slices.Clone(fields), func(f *field) bool { return f.partner != nil || f.padding || f.width != 0 })
	members = slices.DeleteFunc(slices.Clone(members), func(m *member) bool { return m.partner != nil || m.padding })
	if len(fields) > maxResembling || len(members) > maxResembling {
		return
	}
	guesses, claims := map[*field][]*member{}, map[*member]int{}
	for _, f := range fields {
		for _, m := range members {
			if resembles(f.loose, m.loose) {
				guesses[f] = append(guesses[f], m)
				claims[m]++
			}
		}
	}
	for _, f := range fields {
		if len(guesses[f]) != 1 {
			continue
		}
		m := guesses[f][0]
		standsIn := slices.ContainsFunc(members, func(other *member) bool { return claims[other] == 0 && other.offset == f.offset })
		if claims[m] == 1 && m.width == 0 && m.typ.Size == uint64(f.typ.Size) && !standsIn {
			f.partner, m.partner, f.guessed = m, f, true
		}
	}
}

// unlinkNamesakes separates two members that have only their name in common: they
// differ in place and in size, and each has an unpaired member across from it.
func (c *comparer) unlinkNamesakes(fields []*field, members []*member) {
	for _, f := range fields {
		m := f.partner
		if m == nil || m.offset == f.offset || m.typ.Size == uint64(f.typ.Size) || m.typ.Kind == abi.HostUnknown {
			continue
		}
		standsIn := slices.ContainsFunc(members, func(other *member) bool {
			return c.step() && other.partner == nil && !other.padding && other.offset == f.offset && other.end() >= f.end()
		})
		means := slices.ContainsFunc(fields, func(other *field) bool {
			return c.step() && other.partner == nil && !other.padding && other.offset == m.offset && other.end() == m.end()
		})
		if standsIn && means {
			f.partner, m.partner = nil, nil
		}
	}
}

// link pairs the members that have no partner yet: first by their whole names, and
// then without prefixes where that is not ambiguous, as xScale and yScale would be.
func (c *comparer) link(fields []*field, members []*member) {
	for _, loose := range [...]bool{false, true} {
		keyOf := func(l label) string {
			if loose {
				return l.loose
			}
			return l.key
		}
		free, askers := map[string][]*member{}, map[string]int{}
		for _, m := range members {
			if m.partner == nil && m.key != "" {
				free[keyOf(m.label)] = append(free[keyOf(m.label)], m)
			}
		}
		for _, f := range fields {
			if f.partner == nil && c.step() {
				askers[keyOf(f.label)]++
			}
		}
		for _, f := range fields {
			key := keyOf(f.label)
			list := free[key]
			if f.partner != nil || len(list) == 0 || loose && (len(list) > 1 || askers[key] > 1) {
				continue
			}
			// A derived struct may repeat a name of its base, and two names may have one key.
			i := slices.IndexFunc(list, func(m *member) bool { return c.step() && m.offset == f.offset && m.name == f.name })
			if i < 0 {
				i = max(slices.IndexFunc(list, func(m *member) bool { return m.name == f.name }), 0)
			}
			f.partner, list[i].partner = list[i], f
			free[key] = slices.Delete(list, i, i+1)
		}
	}
}

// openGroups replaces each struct without a partner by its members, if most of
// those have the names of unpaired members on the other side.
func (c *comparer) openGroups(fields []*field, members []*member) (newFields []*field, newMembers []*member, opened bool) {
	shaderKeys, hostKeys := map[string]bool{}, map[string]bool{}
	for _, f := range fields {
		shaderKeys[f.loose] = shaderKeys[f.loose] || f.partner == nil
	}
	for _, m := range members {
		hostKeys[m.loose] = hostKeys[m.loose] || m.partner == nil
	}
	for _, m := range members {
		var inner []*member
		if m.partner == nil && m.typ.Kind == abi.HostStruct {
			inner = c.membersOf(m.typ, m.offset)
		}
		if mostlyIn(inner, shaderKeys) {
			newMembers, opened = append(newMembers, inner...), true
		} else {
			newMembers = append(newMembers, m)
		}
	}
	for _, f := range fields {
		var inner []*field
		if f.partner == nil && f.typ.Struct != nil && len(f.typ.Dims) == 0 && c.step() {
			inner = fieldsOf(f.typ.Struct.Fields, f.offset)
		}
		if mostlyIn(inner, hostKeys) {
			newFields, opened = append(newFields, inner...), true
		} else {
			newFields = append(newFields, f)
		}
	}
	return newFields, newMembers, opened
}

func (l label) labelled() label { return l }

// mostlyIn reports whether more than half of list have their names in keys. Padding
// is not counted, and one letter, as in a vector's x, is no evidence.
func mostlyIn[T interface{ labelled() label }](list []T, keys map[string]bool) bool {
	balance := 0
	for _, item := range list {
		switch l := item.labelled(); {
		case l.padding:
		case len(l.loose) > 1 && keys[l.loose]:
			balance++
		default:
			balance--
		}
	}
	return balance > 0
}
