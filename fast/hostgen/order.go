package hostgen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// selected keeps the declarations that Content and Only ask for. They all have
// their names by now, so the choice changes none.
func (a *arranger) selected(all []*declaration) ([]*declaration, error) {
	kept := map[*declaration]bool{}
	var keep func(d *declaration)
	keep = func(d *declaration) {
		if !kept[d] {
			kept[d] = true
			for _, need := range d.first.needs {
				keep(need.decl)
			}
		}
	}
	wanted, found := nameSet{}, nameSet{}
	for _, name := range a.Only {
		wanted[name] = true
	}
	for _, d := range all {
		isType := d.first.subject.kind <= subjectStruct
		if len(a.Only) == 0 && (a.Content == ContentAll || isType == (a.Content == ContentTypes)) {
			keep(d)
		}
		for _, name := range a.typeNames(d) {
			if wanted[name] {
				found[name] = true
				keep(d)
			}
		}
	}
	for _, name := range a.Only {
		if !found[name] {
			return nil, fmt.Errorf("%w: no struct or enum of the shaders is called %q", ErrOptions, name)
		}
	}
	return slices.DeleteFunc(all, func(d *declaration) bool { return !kept[d] }), nil
}

// typeNames gives the names by which Only may ask for d.
func (a *arranger) typeNames(d *declaration) []string {
	switch {
	case d.alias != nil && d.alias.target.constant == nil:
		return []string{a.pathFrom(nil, d.symbol)}
	case d.record != nil:
		return []string{d.record.hlsl, d.name, a.pathFrom(nil, d.symbol)}
	case d.enum != nil:
		return []string{d.enum.hlsl, d.name, a.pathFrom(nil, d.symbol)}
	}
	return nil
}

// assemble puts the declarations into parts, in the order of their sources.
func (a *arranger) assemble(files []*sourceFile, declarations []*declaration) {
	slices.SortStableFunc(declarations, func(d, e *declaration) int {
		s, t := d.first.subject, e.first.subject
		return cmp.Or(compareBools(d.home != nil, e.home != nil), cmp.Compare(s.kind, t.kind), cmp.Compare(s.origin.line, t.origin.line),
			compareVariants(d, e))
	})
	byPart := map[*sourcePart][]*declaration{}
	var parts []*sourcePart
	for _, d := range declarations {
		if d.first.unit == nil {
			parts = append(parts, d.part)
		}
		byPart[d.part] = append(byPart[d.part], d)
	}
	for _, f := range files {
		parts = append(parts, f.part)
	}
	if a.dialect.declareBeforeUse {
		parts = neededFirst(parts, byPart)
	}
	writtenIn := map[*declaration]*sourcePart{}
	var write func(d *declaration, part *sourcePart)
	write = func(d *declaration, part *sourcePart) {
		if writtenIn[d] != nil {
			return
		}
		writtenIn[d] = part
		for _, need := range d.first.needs {
			if !a.dialect.declareBeforeUse {
				break
			}
			write(need.decl, part) // from a later part only if two files need each other
			if other := writtenIn[need.decl]; other != part && !slices.Contains(part.needs, other) {
				part.needs = append(part.needs, other)
			}
		}
		part.add(d.home, d.item)
		if d.home != nil && d.first.subject.origin.relation == relationOwn && d.isNamedBySource() {
			d.home.exposed = true
		}
	}
	for _, part := range parts {
		for _, d := range byPart[part] {
			write(d, part)
		}
		if len(part.blocks) > 0 {
			a.parts = append(a.parts, part)
		}
	}
	a.keepUsedTypes()
	a.listHelpers()
}

// compareVariants orders the variants of one subject by name, with shorter numbers first.
func compareVariants(d, e *declaration) int {
	if d.first.subject.origin.line == 0 { // without lines, the order is the shader's
		return 0
	}
	if d.first.subject.name == e.first.subject.name {
		return cmp.Or(cmp.Compare(len(d.name), len(e.name)), strings.Compare(d.name, e.name))
	}
	return strings.Compare(d.first.subject.name, e.first.subject.name)
}

// isNamedBySource reports whether d is a type or constant that the shader's code can name.
func (d *declaration) isNamedBySource() bool {
	return d.first.subject.kind < subjectStruct || d.record != nil && d.record.role == roleStruct && d.record.hlsl != ""
}

// neededFirst moves each part before those that refer to it, unless they need each other.
func neededFirst(parts []*sourcePart, byPart map[*sourcePart][]*declaration) (ordered []*sourcePart) {
	visited := map[*sourcePart]bool{}
	var visit func(part *sourcePart)
	visit = func(part *sourcePart) {
		if visited[part] {
			return
		}
		visited[part] = true
		for _, d := range byPart[part] {
			for _, need := range d.first.needs {
				visit(need.decl.part)
			}
		}
		ordered = append(ordered, part)
	}
	for _, part := range parts {
		visit(part)
	}
	return ordered
}

// keepUsedTypes drops the records and helper types that were not selected, and
// sorts the helper types by name, so that their order does not depend on the shaders'.
func (a *arranger) keepUsedTypes() {
	var used []*hostType
	seen := map[*hostType]bool{}
	a.records = sheet{parts: a.parts}.records()
	for _, r := range a.records {
		for _, f := range r.fields {
			for t := f.typ; t != nil && !seen[t]; t = t.elem {
				seen[t] = true
				if t.kind != kindScalar && t.kind != kindStruct && t.kind != kindEnum {
					used = append(used, t)
				}
			}
		}
	}
	slices.SortFunc(used, func(s, t *hostType) int {
		return cmp.Or(cmp.Compare(s.depth(), t.depth()), strings.Compare(s.name, t.name), strings.Compare(s.host, t.host), cmp.Compare(s.size, t.size))
	})
	a.types = used
}

// depth is greater for a sequence than for its elements.
func (t *hostType) depth() int {
	if t.elem == nil {
		return 0
	}
	return 1 + t.elem.depth()
}
