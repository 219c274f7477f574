package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/rootslot"
)

// A role is a kind of subobject that can be associated with exports.
type role uint8

const (
	roleGlobal role = iota
	roleLocal
	roleShaderConfig
	rolePipelineConfig
	roleStateConfig
	roleCount // also stands for a subobject that cannot be associated
)

func (r role) String() string {
	return [...]string{"global root signature", "local root signature", "shader config", "pipeline config", "state object config"}[r]
}

func roleOf(kind abi.SubobjectKind) role {
	switch kind {
	case abi.SubobjectGlobalRootSignature:
		return roleGlobal
	case abi.SubobjectLocalRootSignature:
		return roleLocal
	case abi.SubobjectShaderConfig:
		return roleShaderConfig
	case abi.SubobjectPipelineConfig, abi.SubobjectPipelineConfig1:
		return rolePipelineConfig
	case abi.SubobjectStateObjectConfig:
		return roleStateConfig
	}
	return roleCount
}

// A scope is a library, or the host's own part of the state object.
type scope struct {
	library  *abi.Shader // nil for the host
	parts    []*part
	byName   map[string]*part
	defaults [roleCount]defaults
}

// A part is a subobject in its scope.
type part struct {
	*abi.Subobject
	scope      *scope
	pos        abi.Position
	role       role
	definition int        // equal for parts of one role that match
	named      bool       // by an explicit association in its own scope
	user       *export    // the first export that ends up with it
	signature  *signature // of a root signature, once it is checked
	members    []*export  // of a hit group
}

// An export is a ray-tracing shader, a node or a plain function. One that is internal has
// no name in the state object, and is only reached through its callers.
type export struct {
	*abi.Function
	scope   *scope
	pos     abi.Position
	callees []*export
	index   int   // among its library's functions
	reached bool  // by a shader
	group   *part // the first hit group that has it
	// fromHost and fromLibraries are its explicit associations; has is the outcome.
	fromHost, fromLibraries [roleCount]claim
	has                     [roleCount]*part
	disputed                [roleCount]bool // a conflict was reported, so the missing subobject is not
}

// String reads like: "LeafAnyHit" (of the hit group "Leaf").
func (e *export) String() string {
	if e.group != nil {
		return sprintf("%q (of the hit group %q)", e.Name, e.group.Name)
	}
	return sprintf("%q", e.Name)
}

func (e *export) isShader() bool { return e.Stage != abi.StageLibrary }

// A state is a state object being checked: a ray-tracing pipeline, a work graph or both.
type state struct {
	*checker
	collection bool
	host       *scope
	scopes     []*scope // the host first
	exports    []*export
	internal   []*export
	hitGroups  []*part
	functions  map[string][]*export // by plain name and by mangled name
	groups     map[string]*part
	parts      map[string]*part
	// otherStages are the names of entry points that take no associations.
	otherStages map[string]bool
	unresolved  map[abi.SubobjectFlags][]func() // unresolved references, by the flag that would allow them
	steps       int

	hasRayShaders, hasOtherShaders bool
	saidNoNodeSignature            bool
}

func (c *checker) stateObject(libraries []*abi.Shader, opts Options) *StateObject {
	s := &state{
		checker: c, collection: opts.Collection, functions: map[string][]*export{},
		groups: map[string]*part{}, parts: map[string]*part{}, otherStages: map[string]bool{},
		unresolved: map[abi.SubobjectFlags][]func(){},
	}
	subobjects := opts.Subobjects
	if rs := opts.RootSignature; rs != nil {
		subobjects = append(slices.Clip(subobjects), abi.Subobject{Name: "(host)", Kind: abi.SubobjectGlobalRootSignature, RootSignature: rs, Pos: rs.Pos})
	}
	s.host = s.addScope(nil, subobjects)
	complete := true
	for _, library := range libraries {
		complete = s.addLibrary(library) && complete
	}
	if !complete {
		return nil
	}
	s.numberDefinitions()
	s.linkHitGroups()
	s.linkCalls()
	s.callCycles()
	s.associate()
	for _, sc := range s.scopes {
		for _, p := range sc.parts {
			s.values(p)
		}
	}
	s.configs()
	s.rootSignatures()
	s.otherFunctions(opts.RootSignature)
	s.workGraph()
	s.reportUnresolved()
	summary := s.summary()
	if s.steps > abi.MaxCheckSteps {
		c.fail(CodeLimit, fileOf(libraries[0]), "checking the state object takes more than %d steps, which is the limit", abi.MaxCheckSteps).
			fix("check it as several collections")
	}
	return summary
}

// values checks a subobject on its own. The runtime need not look at one in a
// library that no export ends up with.
func (s *state) values(p *part) {
	before := len(s.list)
	p.signature = s.subobject(p.Subobject, p.pos, errorIf(p.user != nil || p.scope == s.host || p.Kind == abi.SubobjectHitGroup))
	if p.user != nil && len(s.list) > before {
		finding{&s.list[before]}.note(p.user.pos, "%q is associated with %v", p.Name, p.user)
	}
}

// bytesInStep is how many bytes of a name count as one step of work, where one name can recur
// for every export.
const bytesInStep = abi.MaxPrintedText / abi.MaxCheckSteps

// step counts work, and reports whether the limit allows it.
func (s *state) step(n int) bool {
	s.steps = min(s.steps+min(n, abi.MaxCheckSteps), abi.MaxCheckSteps+1)
	return s.steps <= abi.MaxCheckSteps
}

// addLibrary adds a library, and reports whether it has enough information to be checked with the others.
func (s *state) addLibrary(library *abi.Shader) bool {
	s.shader(library)
	switch {
	case library.Stage != abi.StageLibrary:
		s.fail(CodeStages, fileOf(library), "a state object takes only libraries, and this is not one").
			fix("check it apart, or compile it with -T lib_6_3 or later")
		return false
	case library.Model == linkingModel:
		s.fail(CodeStages, fileOf(library), "a state object cannot take this library, since lib_6_x is only for linking").
			fix("link it to lib_6_3 or later, and check the result")
		return false
	case library.Model != abi.Model{} && !library.Model.AtLeast(6, 3):
		s.fail(CodeStages, fileOf(library), "a state object takes libraries of shader model 6.3 or later, and this is of %v", library.Model).
			fix("compile it with -T lib_6_3 or later")
		return false
	case library.Missing&abi.MissingFunctions != 0: // That is reported.
		return false
	case library.Missing&abi.MissingResources != 0:
		s.notChecked(library, "the file does not list its exports, so the state object was not checked")
		return false
	}
	sc := s.addScope(library, library.Subobjects)
	functions := make([]export, len(library.Functions))
	for i := range functions {
		f, e := &library.Functions[i], &functions[i]
		e.Function, e.scope, e.pos, e.index = f, sc, in(library, f.Pos), i
		for _, callee := range f.Callees {
			if uint64(callee) < uint64(len(functions)) {
				e.callees = append(e.callees, &functions[callee])
			}
		}
		s.hasRayShaders = s.hasRayShaders || isRayStage(f.Stage)
		s.hasOtherShaders = s.hasOtherShaders || e.isShader() && !isRayStage(f.Stage)
		switch {
		case f.Internal:
			s.internal = append(s.internal, e)
		case rootslot.TakesLocals(f.Stage):
			s.addExport(e)
		default:
			s.otherStages[f.Name] = true
		}
	}
	return true
}

// otherFunctions checks the functions that take no association against the host's root
// signature, as the check of a single library does. Those are compute and raster shaders, and
// functions that nothing calls.
func (s *state) otherFunctions(rs *abi.RootSignature) {
	if rs == nil || s.prepared[rs] == nil || !s.prepared[rs].valid {
		return
	}
	host := s.signature(rs, abi.Position{}, "the host's root signature", abi.SeverityError)
	locals := map[*scope]*rootslot.Index{}
	for _, sc := range s.scopes[1:] {
		locals[sc] = rootslot.Locals(sc.library)
		for i := range sc.library.Functions {
			if !rootslot.TakesLocals(sc.library.Functions[i].Stage) {
				s.bindFunction(sc.library, i, host, nil)
			}
		}
	}
	for _, e := range s.exports {
		if !e.isShader() && !e.reached && !s.collection {
			s.bindFunction(e.scope.library, e.index, host, locals[e.scope])
		}
	}
}

func (s *state) addScope(library *abi.Shader, subobjects []abi.Subobject) *scope {
	sc := &scope{library: library, byName: make(map[string]*part, len(subobjects))}
	s.scopes = append(s.scopes, sc)
	for i := range subobjects {
		p := &part{Subobject: &subobjects[i], scope: sc, pos: subobjects[i].Pos, role: roleOf(subobjects[i].Kind)}
		if library != nil {
			p.pos = in(library, p.pos)
		}
		sc.parts = append(sc.parts, p)
		sc.byName[p.Name] = cmp.Or(sc.byName[p.Name], p)
		if p.Kind == abi.SubobjectHitGroup {
			s.addHitGroup(p)
		} else if first := s.parts[p.Name]; first == nil {
			s.parts[p.Name] = p
		} else if first.scope != s.host { // the host's subobjects have no names in Direct3D
			s.duplicate(abi.SeverityWarning, p.Name, p.pos, first.pos)
		}
	}
	return sc
}

func (s *state) addHitGroup(p *part) {
	if first := s.groups[p.Name]; first != nil {
		s.duplicate(abi.SeverityError, p.Name, p.pos, first.pos)
		return
	}
	if list := s.functions[p.Name]; list != nil {
		s.duplicate(abi.SeverityError, p.Name, p.pos, list[0].pos)
	}
	s.groups[p.Name] = p
	s.hitGroups = append(s.hitGroups, p)
}

// addExport lets plain functions overload one name, in one library or several.
func (s *state) addExport(e *export) {
	if group := s.groups[e.Name]; group != nil {
		s.duplicate(abi.SeverityError, e.Name, e.pos, group.pos)
	}
	if same := s.functions[e.Name]; same != nil && same[0].scope != e.scope && (e.isShader() || same[0].isShader()) {
		s.duplicate(abi.SeverityError, e.Name, e.pos, same[0].pos)
		return
	}
	if mangled := strings.TrimPrefix(e.MangledName, "\x01"); mangled != "" && mangled != e.Name {
		if same := s.functions[mangled]; same != nil {
			s.duplicate(abi.SeverityError, e.Name, e.pos, same[0].pos)
			return
		}
		s.functions[mangled] = []*export{e}
	}
	s.functions[e.Name] = append(s.functions[e.Name], e)
	s.exports = append(s.exports, e)
}

func (s *state) duplicate(severity abi.Severity, name string, pos, first abi.Position) {
	s.add(severity, CodeDuplicateExport, pos, "%q is exported twice", name).
		also(first, "it is first exported here").fix("rename one, or leave it out of its library's exports")
}
