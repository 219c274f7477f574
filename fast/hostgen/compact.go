package hostgen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// The compact form is arranged in four steps.
//
//  1. The permutations of each input file form a unit, which lists its subjects:
//     the structs, enums, constants, bindings and so on that it has (subjects.go,
//     bindings.go, tables.go).
//  2. A subject that differs between the permutations has several variants, and
//     each is named by the axes that decide between them (axes.go).
//  3. Each variant gets a place (election.go). Variants of different units that
//     are equal and get the same place are one declaration.
//  4. The declarations are built, selected and put in order (order.go).
//
// Steps 1 and 2 look at one unit alone. So other shaders can change a name only
// in step 3, and only by meaning something else by it.

// An arranger builds the compact form.
type arranger struct {
	*plan
	*helpers
	top      *table
	files    map[fileKey]*sourceFile
	included map[string]*sourceFile // by the path as a shader spells it
	units    []*unit
}

// A unit is all the permutations of one file, or of one pipeline.
type unit struct {
	file       *sourceFile
	scopes     []*scope
	isPipeline bool
	subjects   []*subject
	variants   []*variant // of all subjects; each after those that it needs
	byKey      map[subjectKey]*subject
	records    map[*record]*variant
}

// A subjectKind also gives the order of declarations within a namespace.
type subjectKind uint8

const (
	subjectEnum subjectKind = iota
	subjectConstant
	subjectStruct
	subjectBinding
	subjectEntry // something about an entry point or a library
	subjectTable // a value that refers to other constants
)

type subjectKey struct {
	kind subjectKind
	file *sourceFile
	name string
	nth  int // tells apart those that one permutation has under one name
}

// A subject is one thing that a unit declares, in all its permutations.
type subject struct {
	subjectKey
	origin   origin
	spell    func(suffix string) string
	variants map[string]*variant // by content
	last     *scope              // the latest to have it,
	latest   *variant            // and what that has
}

// A variant is a subject as some permutations have it.
type variant struct {
	subject *subject
	unit    *unit
	content string // equal for variants that one declaration can serve
	scopes  []*scope
	needs   []*variant
	build   func(d *declaration)

	record *record   // of a struct
	rules  abi.Rules // that struct's in this unit
	enum   *abi.Enum
	unused bool // it is a binding that no permutation uses

	suffix string // tells it from the other variants
	name   string // with the suffix
	notes  []string
	places []position // those that it may still get, the best first
	// moved is set if it did not get its first choice, and contested if others wanted its place.
	moved, contested bool
	decl             *declaration
}

// A declaration is one item of the output.
type declaration struct {
	symbol
	item
	first    *variant
	part     *sourcePart
	constant *constant
}

// variantOf notes that s has a subject with the given content. It reports
// whether that variant is new, in which case the caller completes it.
func (u *unit) variantOf(s *scope, kind subjectKind, at origin, name, content string, spell func(string) string) (v *variant, isNew bool) {
	key := subjectKey{kind: kind, file: at.file, name: name}
	first := u.byKey[key]
	if first != nil && first.last == s {
		if first.latest.content == content {
			return first.latest, false
		}
		s.repeats[key]++
		key.nth = s.repeats[key]
	}
	t := u.byKey[key]
	if t == nil {
		t = &subject{subjectKey: key, origin: at, spell: spell, variants: map[string]*variant{}}
		u.byKey[key], u.subjects = t, append(u.subjects, t)
	}
	v = t.variants[content]
	if v == nil {
		v, isNew = &variant{subject: t, unit: u, content: content}, true
		t.variants[content], u.variants = v, append(u.variants, v)
	}
	v.scopes, t.last, t.latest = append(v.scopes, s), s, v
	return v, isNew
}

// arrangeCompact builds the compact form.
func (p *plan) arrangeCompact() error {
	p.helperHome = p.dialect.helperHome()
	a := &arranger{plan: p, helpers: p.newHelpers(), top: newTable(p.compactReserved()), files: map[fileKey]*sourceFile{}, included: map[string]*sourceFile{}}
	c := newCollector(p)
	c.ownerOf, c.laidOut = a.ownerOf, laidOutShaders(p.Pipelines)
	units := map[*sourceFile]*unit{}
	join := func(s *scope, f *sourceFile, isPipeline bool) {
		if units[f] == nil {
			units[f] = &unit{file: f, isPipeline: isPipeline, byKey: map[subjectKey]*subject{}, records: map[*record]*variant{}}
			a.units = append(a.units, units[f])
		}
		s.file, s.origins, s.repeats = f, map[string]origin{}, map[subjectKey]int{}
		units[f].scopes = append(units[f].scopes, s)
	}
	for _, s := range p.scopes {
		s.entryFiles = entryFiles(s.Shader)
		join(s, a.inputFile(s), false)
	}
	c.collect()
	for i := range p.Pipelines {
		pipeline := &p.Pipelines[i]
		if s := pipelineScope(pipeline); s != nil && !p.failed() {
			f := a.register(fileKey{stem: pascal(pipeline.Name) + "Pipeline"}, s.File, false)
			f.isInput = true
			join(s, f, true)
			c.addPipeline(s, pipeline)
			for _, stage := range c.stageScopes(pipeline) {
				join(stage, f, true)
			}
		}
	}
	if p.failed() {
		return nil
	}
	for _, u := range a.units {
		a.listTypes(u)
		a.listInterface(u)
		a.nameVariants(u)
	}
	files := a.nameFiles()
	for _, u := range a.units {
		a.summarize(u)
	}
	declarations := a.hostRootSignature()
	a.elect()
	declarations = append(declarations, a.declare()...)
	declarations = append(declarations, a.declareAliases()...)
	if !a.buildAll(declarations) {
		return nil
	}
	declarations, err := a.selected(declarations)
	if err != nil {
		return err
	}
	a.assemble(files, declarations)
	return nil
}

// compactReserved reserves the names of all helpers, used or not, so that no name
// depends on what other shaders need.
func (p *plan) compactReserved() func(string) bool {
	d := p.dialect
	reserved := setOf(d.keywords + " " + d.helpers)
	if d.helperNamespace == "" {
		for name := range strings.FieldsSeq(d.prefixed + " " + helperNames) {
			reserved[p.Prefix+name] = true
		}
	}
	for _, m := range p.Mappings {
		reserved[firstName(m.Host)] = true
	}
	return func(name string) bool { return reserved[name] || d.macros && isMacro(name) }
}

// nameVariants gives each variant of u a name that no other from its file has.
func (a *arranger) nameVariants(u *unit) {
	slices.SortStableFunc(u.subjects, func(s, t *subject) int {
		return cmp.Or(cmp.Compare(s.kind, t.kind), cmp.Compare(s.origin.line, t.origin.line))
	})
	bySubject := map[*subject][]*variant{}
	for _, v := range u.variants {
		bySubject[v.subject] = append(bySubject[v.subject], v)
	}
	tables := map[*sourceFile]*table{}
	for _, t := range u.subjects {
		variants := bySubject[t]
		if len(variants) > 1 {
			var scopes [][]*scope
			for _, v := range variants {
				scopes = append(scopes, v.scopes)
			}
			deciding := decidingAxes(scopes)
			for _, v := range variants {
				suffix, sentence := labelVariant(v.scopes, deciding)
				v.suffix, v.notes = suffix, []string{sentence}
			}
		}
		if tables[t.file] == nil {
			tables[t.file] = newTable(a.top.reserved)
		}
		for _, v := range variants {
			v.name = tables[t.file].claim(t.spell(v.suffix))
		}
	}
}

// summarize says what the namespace of u is for.
func (a *arranger) summarize(u *unit) {
	var stages, code []string
	for _, s := range u.scopes {
		if s.Stage != abi.StageNone && !u.isPipeline {
			stages = append(stages, s.Stage.String())
		}
		for _, o := range s.origins {
			if o.relation == relationCode && !u.isPipeline {
				code = append(code, o.file.home.name)
			}
		}
	}
	slices.Sort(stages)
	slices.Sort(code)
	if len(stages) > 0 {
		u.file.home.summary += fmt.Sprintf(" (%s)", strings.Join(slices.Compact(stages), ", "))
	}
	if len(code) > 0 {
		u.file.home.summary += "; see also " + strings.Join(slices.Compact(code), ", ")
	}
}

// buildAll builds the declarations, and reports whether their structs have layouts.
func (a *arranger) buildAll(declarations []*declaration) bool {
	a.records = nil // from here on they are the declared copies of those collected
	built, members := map[*declaration]bool{}, 0
	var build func(d *declaration)
	build = func(d *declaration) {
		if built[d] {
			return
		}
		built[d] = true
		for _, need := range d.first.needs {
			build(need.decl)
		}
		d.first.build(d)
	}
	for _, d := range declarations {
		build(d)
		if d.record != nil {
			members += len(d.record.members)
		}
		if members > abi.MaxGeneratedFields {
			a.failOnMembers(d.record.scope.File)
			return false
		}
	}
	a.place()
	if a.failed() {
		return false
	}
	memberNames := setOf(a.dialect.keywords)
	for _, d := range declarations {
		if r := d.record; r != nil {
			r.typ.symbol = d.symbol
			a.nameFields(r, newTable(func(name string) bool { return memberNames[name] || a.dialect.macros && isMacro(name) }))
		}
	}
	for _, t := range a.types {
		if name := t.baseName(); t.kind == kindBool || t.kind == kindHalf {
			t.name = a.Prefix + name
		} else if name != "" {
			t.name = a.top.claim(a.withPrefix(name))
		}
	}
	return true
}
