package checker

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"
	"sync"

	"github.com/dxabi/dxabi/cmd/internal/display"
	"github.com/dxabi/dxabi/cmd/internal/findings"
	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/cmd/internal/project"
	"github.com/dxabi/dxabi/fast/abi"
)

// This file finds a struct or cbuffer that one declaration gives different layouts in
// different shaders. It compares each declaration's own members. Offsets follow from those, so
// a change in a struct is not reported again for every struct that holds it.

// CodeLayoutDiffers is the code of that finding.
const CodeLayoutDiffers abi.Code = "layout-differs"

// A declarationKey is what the layouts of one declaration have in common. Two structs
// of one name in one file share it too, and are told apart by their members' places.
type declarationKey struct {
	kind, name, file string
	rules            abi.Rules
	target           abi.Target
}

// A member is what a declaration says about one of its fields.
type member struct {
	name          string
	pos           abi.Position
	shape         abi.Scalar
	structName    string
	rows, columns uint16
	major         abi.Major
	elements      uint32
	bits          uint8
	placedAt      int64 // -1 unless the source gives its offset
}

func memberOf(f *abi.Field) member {
	t := &f.Type
	m := member{f.Name, f.Pos, t.Scalar, "", t.Rows, t.Columns, t.Major, t.Elements(), f.BitWidth, -1}
	if t.Struct != nil {
		m.structName = t.Name()
	}
	if f.Placed {
		m.placedAt = int64(f.Offset)
	}
	return m
}

func (m member) sameLayout(other member) bool {
	m.pos, other.pos = abi.Position{}, abi.Position{}
	return m == other
}

// String reads like: a row-major float4x4.
func (m member) String() string {
	if m.name == "" {
		return "absent"
	}
	text := cmp.Or(m.structName, abi.Type{Scalar: m.shape, Rows: m.rows, Columns: m.columns}.Name())
	switch m.major {
	case abi.MajorRow:
		text = "row-major " + text
	case abi.MajorColumn:
		text = "column-major " + text
	}
	if m.elements > 0 {
		text += fmt.Sprintf("[%d]", m.elements)
	}
	if m.bits > 0 {
		text += fmt.Sprintf(" : %d", m.bits)
	}
	if m.placedAt >= 0 {
		text += fmt.Sprintf(" at offset %d", m.placedAt)
	}
	return text
}

// A variant is one layout of a declaration.
type variant struct {
	key     declarationKey
	members []member

	// These are filled in the order of the inputs.
	shaders   int
	witness   *witness                        // the first shader that has it
	ignore    map[abi.Position][]project.Word // of the entries whose shaders have it and accept the finding
	unwelcome bool                            // some shader has it and does not accept the finding
}

func (v *variant) find(name string) member {
	if i := slices.IndexFunc(v.members, func(m member) bool { return m.name == name }); i >= 0 {
		return v.members[i]
	}
	return member{}
}

// place gives the position of a member among the others, from 1.
func (v *variant) place(name string) int {
	return 1 + slices.IndexFunc(v.members, func(m member) bool { return m.name == name })
}

// reordered gives the members of both variants that have another place among those.
func (v *variant) reordered(other *variant) (names []string) {
	common := func(v, other *variant) []member {
		has := map[string]bool{}
		for _, m := range other.members {
			has[m.name] = true
		}
		return slices.DeleteFunc(slices.Clone(v.members), func(m member) bool { return !has[m.name] || m.placedAt >= 0 })
	}
	ours, theirs := common(v, other), common(other, v)
	for i := range min(len(ours), len(theirs)) {
		if ours[i].name != theirs[i].name {
			names = append(names, ours[i].name)
		}
	}
	return names
}

// differing gives the names of the members in which two variants differ.
func (v *variant) differing(other *variant) (names []string) {
	others := map[string]member{}
	for _, m := range other.members {
		others[m.name] = m
	}
	for _, m := range v.members {
		if !m.sameLayout(others[m.name]) {
			names = append(names, m.name)
		}
		delete(others, m.name)
	}
	for _, m := range other.members {
		if _, only := others[m.name]; only {
			names = append(names, m.name)
		}
	}
	return append(names, v.reordered(other)...)
}

// sameDeclaration reports whether two variants come from the same text. Their members
// may lie in different branches of an #if, but then the declaration does not end or
// start again between them.
func (v *variant) sameDeclaration(other *variant, files *input.Files) bool {
	if v.members[0].pos.Line > other.members[0].pos.Line {
		v, other = other, v
	}
	last, next := v.members[len(v.members)-1].pos.Line, other.members[0].pos.Line
	if last >= next || v.members[0].pos.Line == next {
		return true
	}
	lines := files.Lines(v.key.file)
	if last < 1 || int(next) > len(lines) {
		return false
	}
	name := v.key.name[strings.LastIndexByte(v.key.name, ':')+1:]
	if strings.Contains(lines[last-1], "}") || strings.Contains(lines[next-1], "{") {
		return false
	}
	return !slices.ContainsFunc(lines[last:next-1], func(line string) bool {
		return strings.Contains(line, "}") || slices.Contains(namesIn(line), name)
	})
}

// A witness is a shader that has a layout, with the files and arguments that can explain why.
type witness struct {
	label  string
	files  []string // its source and then its includes
	args   []string
	listed *project.Shader // or nil
}

// A layoutSurvey gathers the layouts that a run's shaders use.
type layoutSurvey struct {
	seed     maphash.Seed
	interned sync.Map // from a variantKey to its *variant

	order    []declarationKey
	variants map[declarationKey][]*variant
	// byFamily has the layout that a family of permutations was first seen with.
	byFamily map[familyKey]*variant
	// followAxis has the members that differ within some family.
	followAxis map[declarationKey]map[string]bool
	compared   map[[2]*variant]bool
	axes       map[string]bool // the macros that the project declares as axes
}

type variantKey struct {
	declarationKey
	hash uint64
}

type familyKey struct {
	declarationKey
	family string
}

func newLayoutSurvey() *layoutSurvey {
	return &layoutSurvey{
		seed: maphash.MakeSeed(), variants: map[declarationKey][]*variant{}, byFamily: map[familyKey]*variant{},
		followAxis: map[declarationKey]map[string]bool{}, compared: map[[2]*variant]bool{}, axes: map[string]bool{},
	}
}

// layoutsOf gives the layouts of the buffers and structs that s uses. A declaration that it
// includes but does not use cannot affect it. Any goroutine may call it.
func (l *layoutSurvey) layoutsOf(s *abi.Shader) (found []*variant) {
	visited := map[*abi.Struct]bool{}
	var visit func(kind, name string, fields []abi.Field, rules abi.Rules)
	visitType := func(t *abi.Type, rules abi.Rules) {
		if t != nil && t.Struct != nil && !visited[t.Struct] {
			visited[t.Struct] = true
			visit("struct", t.Struct.Name, t.Struct.Fields, rules)
		}
	}
	visit = func(kind, name string, fields []abi.Field, rules abi.Rules) {
		for i := range fields {
			visitType(&fields[i].Type, rules)
		}
		if len(fields) > 0 && fields[0].Base {
			fields = fields[1:]
		}
		if name != "" && len(fields) > 0 && fields[0].Pos.Line > 0 {
			v := l.intern(declarationKey{kind, name, fields[0].Pos.File, rules, s.Target}, fields)
			if kind == "global" || !slices.Contains(found, v) { // A global cannot repeat, and there may be thousands.
				found = append(found, v)
			}
		}
	}
	for i := range s.Resources {
		if r := &s.Resources[i]; !r.Unused {
			switch {
			case r.Name == "$Globals": // Each of its members is a declaration by itself.
				for j, f := range r.Fields {
					if !f.Unused {
						visit("global", f.Name, r.Fields[j:j+1], abi.RulesCBuffer)
					}
				}
			case len(r.Fields) == 1 && r.Fields[0].Name == r.Name: // ConstantBuffer<T> declares no members.
				visitType(&r.Fields[0].Type, abi.RulesCBuffer)
			default:
				visit("buffer", r.Name, r.Fields, abi.RulesCBuffer)
			}
			visitType(r.Element, abi.RulesStructured)
		}
	}
	for i := range s.Types {
		if t := &s.Types[i]; !t.Unused {
			visitType(&t.Type, t.Rules)
		}
	}
	return found
}

func (l *layoutSurvey) intern(key declarationKey, fields []abi.Field) *variant {
	var hash maphash.Hash
	hash.SetSeed(l.seed)
	for i := range fields {
		maphash.WriteComparable(&hash, memberOf(&fields[i]))
	}
	id := variantKey{key, hash.Sum64()}
	known, ok := l.interned.Load(id)
	if !ok {
		v := &variant{key: key}
		for i := range fields {
			v.members = append(v.members, memberOf(&fields[i]))
		}
		known, _ = l.interned.LoadOrStore(id, v)
	}
	return known.(*variant)
}

// familyOf gives what the permutations of one shader have in common. In a project file
// that is an entry; elsewhere it is all but the macros.
func familyOf(w *witness) string {
	words := []string{w.files[0]}
	if w.listed != nil && isProjectFile(w.listed.Pos.File) {
		words = append(words, w.listed.Pos.String())
	}
	for i := 0; i < len(w.args); i++ {
		switch arg := w.args[i]; {
		case arg == "-D" || arg == "/D" || len(arg) > 2 && strings.IndexAny(arg, "-/") == 0 && arg[1] == 'F' && len(arg) <= 4: // -Fo and similar flags name outputs.
			i++
		case !strings.HasPrefix(arg, "-D") && !strings.HasPrefix(arg, "/D"):
			words = append(words, arg)
		}
	}
	return strings.Join(words, "\x00")
}

// add notes that a shader has some layouts. It is called in the order of the inputs.
func (l *layoutSurvey) add(w *witness, layouts []*variant) {
	var ignore []project.Word
	if w.listed != nil {
		for _, axis := range w.listed.Axes {
			l.axes[axis.Name] = true
		}
		if slices.ContainsFunc(w.listed.Ignore, func(code project.Word) bool { return code.Text == string(CodeLayoutDiffers) }) {
			ignore = w.listed.Ignore
		}
	}
	family := familyOf(w)
	for _, v := range layouts {
		if v.shaders == 0 {
			if l.variants[v.key] == nil {
				l.order = append(l.order, v.key)
			}
			v.ignore, l.variants[v.key] = map[abi.Position][]project.Word{}, append(l.variants[v.key], v)
		}
		if v.shaders == 0 || ignore == nil && !v.unwelcome {
			v.witness = w
		}
		v.shaders++
		if ignore != nil {
			v.ignore[w.listed.Pos] = ignore
		} else {
			v.unwelcome = true
		}
		first := l.byFamily[familyKey{v.key, family}]
		if first == nil {
			l.byFamily[familyKey{v.key, family}] = v
		} else if first != v && !l.compared[[2]*variant{first, v}] {
			l.compared[[2]*variant{first, v}] = true
			if l.followAxis[v.key] == nil {
				l.followAxis[v.key] = map[string]bool{}
			}
			for _, name := range v.differing(first) {
				l.followAxis[v.key][name] = true
			}
		}
	}
}

// report reports, for each declaration, the first layout that differs from the most common one.
func (l *layoutSurvey) report(files *input.Files, log *findings.Log) {
	causes := newCauseFinder(files)
	type place struct {
		name, member string
		pos          abi.Position
	}
	told := map[place]bool{} // A struct may differ under both sets of rules.
	for _, key := range l.order {
		variants := slices.Clone(l.variants[key])
		slices.SortStableFunc(variants, func(a, b *variant) int { return b.shaders - a.shaders })
		var usuals []*variant // one for each declaration that has the key
		for _, odd := range variants {
			i := slices.IndexFunc(usuals, func(usual *variant) bool { return odd.sameDeclaration(usual, files) })
			if i < 0 {
				usuals = append(usuals, odd)
				continue
			}
			usual := usuals[i]
			for _, name := range odd.differing(usual) {
				if l.followAxis[key][name] {
					continue
				}
				cause := causes.find(odd, usual, name)
				if slices.ContainsFunc(cause.macros, func(macro string) bool { return l.axes[macro] }) {
					continue
				}
				d := layoutFinding(odd, usual, name, cause)
				if at := (place{key.name, name, d.Pos}); !told[at] {
					told[at] = reportLayout(log, d, odd, usual)
				}
				break
			}
		}
	}
}

// reportLayout adds d for each entry that accepts it, and once more if some shader does not.
// It reports whether there is such a shader.
func reportLayout(log *findings.Log, d abi.Diagnostic, odd, usual *variant) bool {
	for _, v := range []*variant{odd, usual} {
		for _, ignore := range v.ignore {
			log.AddFrom(findings.Origin{Ignore: ignore}, abi.Diagnostics{d})
		}
	}
	if odd.unwelcome && usual.unwelcome {
		log.Add(abi.Diagnostics{d}, false)
	}
	return odd.unwelcome && usual.unwelcome
}

func layoutFinding(odd, usual *variant, name string, cause cause) abi.Diagnostic {
	here, there := odd.find(name), usual.find(name)
	isHere, isThere := here.String(), there.String()
	if here.sameLayout(there) {
		isHere, isThere = fmt.Sprintf("member %d", odd.place(name)), fmt.Sprintf("member %d", usual.place(name))
	}
	in := func(v, other *variant) string {
		if v.shaders == 1 {
			return v.witness.nameBeside(other.witness)
		}
		return v.witness.nameBeside(other.witness) + " and " + display.Plural(v.shaders-1, "other shader")
	}
	return abi.Diagnostic{
		Severity: abi.SeverityWarning, Code: CodeLayoutDiffers, Pos: cmp.Or(here.pos, there.pos), Fix: cause.fix,
		Message: fmt.Sprintf("the %s %q has two layouts: %q is %v in %s, but %v in %s%s", odd.key.kind, odd.key.name, name, isHere, in(odd, usual), isThere, in(usual, odd), cause.text),
		Notes: append([]abi.Note{
			{Pos: odd.witness.pos(), Message: fmt.Sprintf("it is %v in %s", isHere, odd.witness.label)},
			{Pos: usual.witness.pos(), Message: fmt.Sprintf("it is %v in %s", isThere, usual.witness.label)},
		}, cause.notes...),
	}
}

func (w *witness) pos() abi.Position { return abi.Position{File: w.files[0]} }

// nameBeside gives the shader's file, with its arguments if the other has the same file.
func (w *witness) nameBeside(other *witness) string {
	if w.files[0] == other.files[0] {
		return w.label
	}
	return w.files[0]
}
