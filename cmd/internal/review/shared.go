package review

import (
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/diff"
)

// owner gives the struct, buffer or other part of an interface that a change belongs
// to, and the member of it that changed, which is empty for the whole.
func owner(c *diff.Change) (name, member string) {
	if c.Struct != "" {
		return c.Struct, c.Path[strings.LastIndexByte(c.Path, '.')+1:]
	}
	name, member, _ = strings.Cut(c.Path, ".")
	return strings.TrimSuffix(name, "[]"), member
}

// roots gives for each change the index of the change that it finally follows from,
// which is its own if it has no cause.
func roots(changes []diff.Change) []int {
	indexes := make([]int, len(changes))
	byPath := map[string]int{} // the root of the first change at each path that can shift others
	for i, c := range changes {
		root, follows := byPath[c.Cause]
		if !follows {
			root = i
		}
		indexes[i] = root
		if _, known := byPath[c.Path]; !known && c.Kind != diff.Renamed && c.Kind != diff.Changed {
			byPath[c.Path] = root
		}
	}
	return indexes
}

// sharedNames gives the structs and buffers of s whose members are all declared in
// headers that the host includes.
func sharedNames(s *abi.Shader, isShared func(file string) bool) map[string]bool {
	shared, seen := map[string]bool{}, map[*abi.Struct]bool{}
	var noteFields func(name string, fields []abi.Field)
	noteType := func(t *abi.Type) {
		if t != nil && t.Struct != nil && !seen[t.Struct] {
			seen[t.Struct] = true
			noteFields(t.Struct.Name, t.Struct.Fields)
		}
	}
	noteFields = func(name string, fields []abi.Field) {
		for i := range fields {
			f := &fields[i]
			if all, known := shared[name]; (all || !known) && !f.Base {
				shared[name] = isShared(f.Pos.File)
			}
			noteType(&f.Type)
		}
	}
	for i := range s.Resources {
		noteFields(s.Resources[i].Name, s.Resources[i].Fields)
		noteType(s.Resources[i].Element)
	}
	for i := range s.Types {
		noteType(&s.Types[i].Type)
	}
	for i := range s.Functions {
		if node := s.Functions[i].Node; node != nil {
			noteType(node.Input.Type)
		}
	}
	return shared
}

// excuseShared marks as safe the changes that reach the host when it is next compiled:
// those to members of shared structs, and the sizes that follow from them. A member
// that they move in a struct which is not shared still breaks the host's copy of that.
func (o *Outcome) excuseShared() {
	inShared := func(c *diff.Change) bool {
		name, member := owner(c)
		return member != "" && o.shared[name]
	}
	for i, root := range roots(o.Changes) {
		c := &o.Changes[i]
		if inShared(c) || c.Kind == diff.Resized && inShared(&o.Changes[root]) {
			c.Breaking = false
		}
	}
}
