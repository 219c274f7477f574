package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/dxabi/dxabi/fast/abi"
)

// A Survey gathers what only all of a project's shaders together show. The zero value is
// ready for use. Goroutines may add to it at once, and the order does not change its answers.
type Survey struct {
	mutex sync.Mutex

	model    abi.Model
	byModel  Need
	tier     int
	byTier   Need
	features map[string]Need

	members map[memberKey]*memberUse
	unknown string // the first file in which it is not known what is read
}

// A Need is something that the GPU must have, with the shaders that ask for it.
type Need struct {
	What   string // such as "shader model 6.6" or "waveOps"
	Shader string // the first by name that asks for it
	Count  int    // how many do
}

func (n *Need) add(what, shader string) {
	if n.Count == 0 || shader < n.Shader {
		n.What, n.Shader = what, shader
	}
	n.Count++
}

// AddNeeds notes what s needs of a GPU. rs is the host's root signature, or nil.
func (v *Survey) AddNeeds(s *abi.Shader, rs *abi.RootSignature) {
	if s.Stage == abi.StageNone || isVulkan(s) {
		return
	}
	name, tier, features := strings.TrimSpace(s.File+" "+s.Arguments), bindingTierOf(s, cmp.Or(rs, s.RootSignature)), featuresOf(s)
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if s.Model != linkingModel && !v.model.AtLeast(s.Model.Major, s.Model.Minor) {
		v.model, v.byModel = s.Model, Need{}
	}
	if s.Model == v.model {
		v.byModel.add("shader model "+s.Model.String(), name)
	}
	if tier.tier > v.tier {
		v.tier, v.byTier = tier.tier, Need{}
	}
	if tier.tier == v.tier && tier.tier > 1 {
		v.byTier.add(fmt.Sprint("resource binding tier ", tier.tier), name)
	}
	if v.features == nil {
		v.features = map[string]Need{}
	}
	for _, feature := range features {
		need := v.features[feature]
		need.add(feature, name)
		v.features[feature] = need
	}
}

// Needs gives the highest shader model, the binding tier if it is above the first, and the
// optional features, of the shaders given to AddNeeds.
func (v *Survey) Needs() []Need {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	needs := slices.DeleteFunc([]Need{v.byModel, v.byTier}, func(n Need) bool { return n.Count == 0 })
	for _, feature := range slices.Sorted(maps.Keys(v.features)) {
		needs = append(needs, v.features[feature])
	}
	return needs
}

// A memberKey names a member by the struct or buffer that declares it, so that a struct in
// several buffers has one answer.
type memberKey struct{ owner, name string }

type memberUse struct {
	read bool
	pos  abi.Position
}

// AddMembers notes which members of its constant buffers s reads.
func (v *Survey) AddMembers(s *abi.Shader) {
	if s.Stage == abi.StageNone {
		return
	}
	uses := map[memberKey]*memberUse{}
	w := memberWalk{s, uses, map[*abi.Struct]bool{}}
	for i := range s.Resources {
		switch r := &s.Resources[i]; {
		case r.Kind == abi.KindCBuffer && !r.Unused:
			w.fields(r.Name, r.Fields, r.Pos)
		case r.Element != nil && !r.Unused: // Nothing marks these, so their members count as read.
			w.members(r.Element.Struct, r.Name, r.Pos)
		}
	}
	for i := range s.Types {
		if !s.Types[i].Unused {
			w.members(s.Types[i].Type.Struct, s.Types[i].Name, abi.Position{})
		}
	}
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if s.Missing&(abi.MissingLayouts|abi.MissingUsage) != 0 && (v.unknown == "" || s.File < v.unknown) {
		v.unknown = s.File
	}
	if v.members == nil {
		v.members = map[memberKey]*memberUse{}
	}
	for key, use := range uses {
		all := cmp.Or(v.members[key], use)
		all.read = all.read || use.read
		if comparePositions(use.pos, all.pos) < 0 {
			all.pos = use.pos
		}
		v.members[key] = all
	}
}

// A memberWalk visits each struct of a shader once. It does not enter a member that is
// unused, so a struct that nothing reads is reported once and not by each of its members.
type memberWalk struct {
	shader *abi.Shader
	uses   map[memberKey]*memberUse
	seen   map[*abi.Struct]bool
}

func (w memberWalk) members(s *abi.Struct, name string, home abi.Position) {
	if s != nil && !w.seen[s] {
		w.seen[s] = true
		w.fields(cmp.Or(s.Name, name), s.Fields, home)
	}
}

func (w memberWalk) fields(owner string, fields []abi.Field, home abi.Position) {
	for i := range fields {
		f, key := &fields[i], memberKey{owner, fields[i].Name}
		if w.uses[key] == nil {
			w.uses[key] = &memberUse{pos: in(w.shader, place(f.Pos, home))}
		}
		if !f.Unused {
			w.uses[key].read = true
			w.members(f.Type.Struct, owner+"."+f.Name, home)
		}
	}
}

// comparePositions puts places in source before whole files.
func comparePositions(a, b abi.Position) int {
	return cmp.Or(cmp.Compare(min(b.Line, 1), min(a.Line, 1)), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
}

// Unread gives a warning for each member of a constant buffer that none of the shaders given
// to AddMembers reads. Members that are named as padding are left out, and so are buffers that
// no shader uses.
func (v *Survey) Unread() (list abi.Diagnostics) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if v.unknown != "" {
		var c checker
		c.notChecked(&abi.Shader{File: v.unknown}, "the file does not say which members it reads, so unread members were not listed")
		return c.list
	}
	for key, use := range v.members {
		if !use.read && !isPaddingName(key.name) {
			list = append(list, abi.Diagnostic{
				Severity: abi.SeverityWarning, Code: CodeUnreadMember, Pos: use.pos,
				Message: sprintf("no shader reads %q of %q", key.name, key.owner), Fix: "remove it, unless a shader that was not checked reads it",
			})
		}
	}
	slices.SortFunc(list, func(a, b abi.Diagnostic) int {
		return cmp.Or(comparePositions(a.Pos, b.Pos), cmp.Compare(a.Message, b.Message))
	})
	return list
}
