package pack

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/shape"
)

// A goField is a field of a Go struct that may stand for a member.
type goField struct {
	value
	name     string // in Go
	tagName  string // the member's exact name, if the tag gives one
	optional bool
	embedded bool
	taken    bool
}

// A fieldSet is the fields that the members of one struct choose from.
type fieldSet struct {
	all      []*goField
	byTag    map[string][]*goField
	byFolded map[string][]*goField
}

// fold gives a name in lower case and without underscores.
func fold(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// fieldsOf lists the fields of the struct v. An embedded struct that no member
// of s is named after gives its own fields instead.
func fieldsOf(v value, s *abi.Struct) (*fieldSet, error) {
	names := map[string]bool{}
	collectNames(names, s)
	set := &fieldSet{byTag: map[string][]*goField{}, byFolded: map[string][]*goField{}}
	return set, set.add(v, names)
}

func collectNames(names map[string]bool, s *abi.Struct) {
	abi.Walk(s.Fields, func(m abi.Member) bool {
		names[fold(unqualified(m.Name))] = true
		return m.Base
	})
}

func unqualified(name string) string { return name[strings.LastIndexByte(name, ':')+1:] }

func (set *fieldSet) add(v value, memberNames map[string]bool) error {
	for declared := range v.typ.Fields() {
		tag, tagged := declared.Tag.Lookup("hlsl")
		embedded := declared.Anonymous && declared.Type.Kind() == reflect.Struct
		if tag == "-" || !tagged && !embedded && !declared.IsExported() {
			continue
		}
		f := &goField{name: declared.Name, embedded: embedded, value: v.field(declared)}
		if err := f.parseTag(tag); err != nil {
			return err
		}
		switch key := fold(f.name); {
		case f.tagName != "":
			set.byTag[f.tagName] = append(set.byTag[f.tagName], f)
		case f.embedded && !f.optional && !memberNames[key]:
			if err := set.add(f.value, memberNames); err != nil {
				return err
			}
			continue
		default:
			set.byFolded[key] = append(set.byFolded[key], f)
		}
		set.all = append(set.all, f)
	}
	return nil
}

func (f *goField) parseTag(tag string) error {
	name, options, _ := strings.Cut(tag, ",")
	f.tagName = name
	for option := range strings.SplitSeq(options, ",") {
		switch option {
		case "":
		case "optional":
			f.optional = true
		case "rows":
			f.order = abi.MajorRow
		case "columns":
			f.order = abi.MajorColumn
		default:
			return fmt.Errorf("pack: %w: the tag of %s has the option %q; there are optional, rows and columns", ErrType, f.path, option)
		}
	}
	return nil
}

// take gives the field for a member, or nil if there is none.
func (set *fieldSet) take(m member, name string) (*goField, error) {
	found := set.byTag[name]
	if len(found) == 0 {
		found = set.byFolded[fold(unqualified(name))]
	}
	switch {
	case len(found) == 0:
		return nil, nil
	case len(found) > 1:
		return nil, fmt.Errorf("pack: %w: both %s and %s match %q; name the member in a tag", ErrType, found[0].path, found[1].path, m.path)
	case found[0].taken && !shape.Empty(m.typ):
		return nil, fmt.Errorf("pack: %w: %s matches another member as well as %q; name each in a tag", ErrMissing, found[0].path, m.path)
	}
	found[0].taken = true
	return found[0], nil
}

// checkTaken reports a field that no member asked for.
func (set *fieldSet) checkTaken(m member) error {
	for _, f := range set.all {
		if !f.taken && !f.optional {
			return fmt.Errorf("pack: %w: %q has no member for %s; tag it `hlsl:\"-\"` or `hlsl:\",optional\"` if that is meant", ErrMissing, m.path, f.path)
		}
	}
	return nil
}
