package hostgen

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/shape"
)

// A scope is what belongs to one shader and is not shared with the others.
type scope struct {
	*abi.Shader
	stem        string   // distinct among the scopes, and the start of their names
	folder      string   // the end of its folder's path, if others of its name lie elsewhere
	permutation []string // the entry point and macros that tell it from others of its file
	groups      []group
	inputs      []inputElement
	notes       []string // what the output cannot show

	name, inputsName string
}

// A group is the constants about one thing.
type group struct {
	comment   string
	subject   string // the start of their names
	data      *record
	constants []constant
	single    bool // it is about one constant buffer, which root constants could fill
}

type constant struct {
	name  string // the end of its name, until it is named in full
	value string
	wide  bool // 64 bits, not 32
}

// describe gives the comment above g, which points to a struct of another name.
func (g *group) describe() string {
	if g.data == nil || g.data.role == roleBlock && g.data.typ.name == g.subject {
		return g.comment
	}
	return g.comment + "; fill it with " + g.data.typ.name
}

func (g *group) add(name string, value uint32) {
	g.constants = append(g.constants, constant{name: name, value: strconv.FormatUint(uint64(value), 10)})
}

func (g *group) addHash(hash abi.LayoutHash) {
	g.constants = append(g.constants, constant{"LayoutHash", "0x" + hash.String(), true})
}

func (s *scope) fileTitle() string {
	return commentText(cmp.Or(path.Join(s.folder, baseName(s.File)), s.Entry, "the shader"))
}

// title names the shader in comments and messages.
func (s *scope) title() string {
	if len(s.permutation) == 0 {
		return s.fileTitle()
	}
	return s.fileTitle() + " (" + commentText(strings.Join(s.permutation, " ")) + ")"
}

func (s *scope) empty() bool { return len(s.groups) == 0 && len(s.inputs) == 0 }

func (p *plan) empty() bool {
	return !slices.ContainsFunc(p.scopes, func(s *scope) bool { return !s.empty() })
}

// baseName leaves out the folders, so that the output does not depend on where
// it is made.
func baseName(file string) string { return file[strings.LastIndexAny(file, `/\`)+1:] }

func (p *plan) collect(shaders []*abi.Shader) {
	c := collector{plan: p, distinct: map[string]*record{}, meanings: map[typeName]*meaning{}}
	fallback := loneRootSignature(shaders)
	for _, s := range shaders {
		if s.Origin != abi.OriginRootSignature && p.usable(s) {
			p.scopes = append(p.scopes, &scope{Shader: s})
		}
	}
	p.nameStems()
	for _, s := range p.scopes {
		c.scope, c.visited = s, map[visit]*record{}
		c.addShader(newRootIndex(cmp.Or(p.RootSignature, rootSignatureOf(s.Shader), fallback), s.Stage))
		if c.members > abi.MaxGeneratedFields {
			p.fail(CodeTooLarge, abi.Position{File: s.File}, "the output needs more than %d struct members, which is the limit", abi.MaxGeneratedFields)
			return
		}
	}
	if p.diagnostics.Err() != nil || !p.empty() {
		return
	}
	d := p.fail(CodeNothing, abi.Position{}, "nothing to generate: there are no buffers, bindings, thread groups or vertex inputs")
	d.Fix = "name an entry point with -T and -E, or a struct with --type"
	if len(p.scopes) > 0 {
		d.Pos.File = p.scopes[0].File
	}
	if slices.ContainsFunc(p.scopes, func(s *scope) bool { return s.Stage != abi.StageNone }) {
		d.Severity, d.Fix = abi.SeverityWarning, "" // a shader may well need nothing
	}
}

// usable reports whether s tells all that the output needs.
func (p *plan) usable(s *abi.Shader) bool {
	pos := abi.Position{File: s.File}
	if err := s.Printable(); err != nil {
		p.fail(CodeTooLarge, pos, "%v", err)
		return false
	}
	stripped := s.Missing&abi.MissingResources != 0 || s.Missing&abi.MissingNames != 0 && len(s.Resources) > 0
	for i := range s.Resources {
		r := &s.Resources[i]
		if _, known := shape.OfResource(r); shape.HasLayout(r.Kind) {
			stripped = stripped || s.Missing&abi.MissingLayouts != 0 || !known && (r.Size != 0 || r.Stride != 0)
		}
	}
	if stripped {
		d := p.fail(CodeNoLayouts, pos, "the container is stripped of its reflection, so the names or members of its resources are not known")
		d.Fix = "give the source, a build without -Qstrip_reflect, or with --reflection the file that -Fre wrote"
	}
	return !stripped
}

func (c *collector) addShader(root rootIndex) {
	s := c.scope
	s.addThreads("", s.Threads)
	for i := range s.Functions {
		s.addThreads(s.Functions[i].Name, s.Functions[i].Threads)
	}
	for i := range s.Resources {
		r := &s.Resources[i]
		g := bindingGroup(r, root)
		if b, ok := shape.OfResource(r); ok {
			c.addData(&g, r.Name, b, r.LayoutHash())
		}
		s.addGroup(g)
	}
	for i := range s.Types {
		d := &s.Types[i]
		g := group{comment: fmt.Sprintf("A buffer of %s by %s rules", commentText(d.Name), d.Rules), subject: d.Name, single: d.Rules == abi.RulesCBuffer}
		c.addData(&g, d.Name, shape.OfDataType(d), d.LayoutHash())
		s.addGroup(g)
	}
	if s.Stage == abi.StageVertex {
		c.addInputs()
	}
	c.warnOfHeap()
}

func (s *scope) addGroup(g group) {
	if len(g.constants) > 0 {
		s.groups = append(s.groups, g)
	}
}

func (s *scope) addThreads(function string, threads [3]uint32) {
	if threads == [3]uint32{} {
		return
	}
	g := group{comment: "Thread group size", subject: function}
	if function != "" {
		g.comment += " of " + commentText(function)
	}
	for i, axis := range []string{"X", "Y", "Z"} {
		g.add("Threads"+axis, threads[i])
	}
	s.addGroup(g)
}

func (c *collector) addData(g *group, name string, b shape.Buffer, hash abi.LayoutHash) {
	if g.data = c.addBuffer(name, b); g.data == nil {
		c.scope.notes = append(c.scope.notes, commentText(name)+" holds no data, so it has no struct.")
	}
	if b.Rules == abi.RulesCBuffer {
		g.add("Size", b.Size)
	} else {
		g.add("Stride", b.Size)
	}
	g.addHash(hash)
}

func bindingGroup(r *abi.Resource, root rootIndex) group {
	g := group{comment: commentText(r.TypeName()) + " " + commentText(r.Name), subject: r.Name, single: r.Class == abi.ClassCBV && r.Count == 1}
	if r.Register == abi.NoRegister {
		g.comment += ", with no register"
	} else {
		g.comment += " at " + r.Registers()
		g.add("Register", uint32(r.Register))
	}
	switch {
	case r.Binding == abi.BindingPredicted:
		g.comment += " (predicted: the source does not say)"
	case r.Unused:
		g.comment += " (unused)"
	}
	if r.Space != abi.NoSpace && (r.Register != abi.NoRegister || r.Space != 0) {
		g.add("Space", uint32(r.Space))
	}
	if r.Count != 1 && r.Count != abi.Unbounded {
		g.add("Count", uint32(r.Count))
	}
	root.describe(&g, r)
	return g
}

// warnOfHeap says which data a container reaches without showing its members.
func (c *collector) warnOfHeap() {
	s := c.scope
	var views []string
	for _, v := range s.Heap {
		switch {
		case v.Kind == abi.KindRawBuffer:
			views = append(views, v.Kind.String())
		case shape.HasLayout(v.Kind):
			views = append(views, fmt.Sprintf("%v of %d bytes", v.Kind, cmp.Or(v.Stride, v.Size)))
		}
	}
	unread := s.Missing&abi.MissingHeap != 0 && s.Features&abi.FeatureResourceHeapIndexing != 0
	if s.Origin == abi.OriginSource || len(views) == 0 && !unread {
		return
	}
	what := "any buffers"
	if len(views) > 0 {
		slices.Sort(views)
		what = "the buffers (" + strings.Join(slices.Compact(views), ", ") + ")"
	}
	d := c.fail(CodeUnseenMembers, abi.Position{File: s.File},
		"the members of %s reached through the descriptor heap are unseen, since a container does not hold them", what)
	d.Severity, d.Fix = abi.SeverityWarning, "generate from the source, which shows them"
	s.notes = append(s.notes, "The buffers that "+s.title()+" takes from the descriptor heap are unseen; its source would show them.")
}
