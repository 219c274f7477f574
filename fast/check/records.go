package check

import (
	"cmp"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/rootslot"
)

// A binding identifies a shader's global and local root signatures by their definition
// numbers, with zero for none.
type binding [2]int

func bindingOf(e *export) (b binding) {
	for r := range b {
		if p := e.has[r]; p != nil {
			b[r] = p.definition
		}
	}
	return b
}

// A visit is a function, as called under one binding.
type visit struct {
	function *export
	binding  binding
}

// rootSignatures applies "Local root signatures vs global root signatures".
func (s *state) rootSignatures() {
	paired, visited := map[binding]bool{}, map[visit]bool{}
	for _, e := range s.exports {
		if !e.isShader() || e.disputed[roleGlobal] || e.disputed[roleLocal] {
			continue
		}
		if b := bindingOf(e); !paired[b] {
			paired[b] = true
			s.localOverlap(e)
		}
		s.callGraph(e, visited)
	}
	for _, g := range s.hitGroups {
		s.membersAgree(g, roleGlobal)
		s.membersAgree(g, roleLocal)
	}
	s.localSamplers()
	s.samplerTotal()
}

// samplerTotal counts the static samplers of all the root signatures in use. It
// is silent if one has too many alone, since that is reported.
func (s *state) samplerTotal() {
	all, seen := samplerStates{}, map[int]bool{}
	for _, e := range s.exports {
		for _, p := range [...]*part{e.has[roleGlobal], e.has[roleLocal]} {
			if p == nil || p.signature == nil || seen[p.definition] {
				continue
			}
			seen[p.definition] = true
			if len(samplerStates{}.add(p.RootSignature)) > maxStaticSamplers {
				return
			}
			if len(all.add(p.RootSignature)) > maxStaticSamplers {
				s.tooManySamplers(abi.SeverityError, p.pos, "with "+p.signature.name+", the state object has", len(all))
				return
			}
		}
	}
}

// signatureOf gives e's root signature of one role, or nil.
func signatureOf(e *export, r role) *signature {
	if p := e.has[r]; p != nil {
		return p.signature
	}
	return nil
}

func (s *state) localOverlap(e *export) {
	global, local := signatureOf(e, roleGlobal), signatureOf(e, roleLocal)
	if global == nil || local == nil {
		return
	}
	few, many := local, global
	if len(few.slots) > len(many.slots) {
		few, many = many, few
	}
	if !s.step(len(few.slots)) {
		return
	}
	for i := range few.slots {
		a := &few.slots[i]
		b := many.index(abi.VisibilityAll).Overlapping(a.Run)
		if b == nil || a.Visibility != abi.VisibilityAll {
			continue
		}
		if few == global {
			a, b = b, a
		}
		s.fail(CodeLocalOverlap, place(a.Pos, local.pos), "%v has %v bound twice: by %v of %s, which is local, and by %v of %s, which is global",
			e, a.Shared(b.Run), a, local.name, b, global.name).
			also(place(b.Pos, global.pos), "the global binding is here").fix("keep local bindings in a space of their own")
	}
}

// callGraph checks a shader and all that it calls against the shader's root
// signatures. A function is visited once for each binding.
func (s *state) callGraph(shader *export, visited map[visit]bool) {
	b := bindingOf(shader)
	for todo := []*export{shader}; len(todo) > 0; {
		e := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if !s.step(1 + len(e.ResourceIndexes) + 8*len(e.callees)) {
			return
		}
		e.reached = true
		s.calleeAgrees(shader, e)
		s.coverFunction(shader, e)
		for _, callee := range e.callees {
			if !visited[visit{callee, b}] {
				visited[visit{callee, b}] = true
				todo = append(todo, callee)
			}
		}
	}
}

// calleeAgrees checks that a function has its caller's root signatures or none.
func (s *state) calleeAgrees(shader, callee *export) {
	for _, r := range [...]role{roleGlobal, roleLocal} {
		theirs, ours := callee.has[r], shader.has[r]
		switch {
		case theirs == nil:
		case ours == nil:
			s.leave(abi.AllowLocalDependenciesOnExternalDefinitions, func() {
				s.fail(CodeCallSignature, shader.pos, "%q has no %v, but it calls %q, which has %q", shader.Name, r, callee.Name, theirs.Name).
					also(callee.pos, "%q is here", callee.Name).fix("associate %q with %q too", theirs.Name, shader.Name)
			})
		case ours.definition != theirs.definition:
			s.fail(CodeCallSignature, shader.pos, "%q has the %v %q, but it calls %q, which has %q: %v", shader.Name, r, ours.Name, callee.Name, theirs.Name, contrast{ours, theirs}).
				also(callee.pos, "%q is here", callee.Name).fix("give the function its caller's root signature, or none")
		}
	}
}

// coverFunction checks the resources of e, which is shader or is called by it.
func (s *state) coverFunction(shader, e *export) {
	u := user{shader: e.scope.library, function: e.Function, entry: shader, stage: shader.Stage}
	var sigs []*signature
	for _, r := range [...]role{roleGlobal, roleLocal} {
		if sig := signatureOf(shader, r); sig != nil && !sig.valid {
			return
		} else if sig != nil {
			sigs = append(sigs, sig)
		}
	}
	switch global := signatureOf(shader, roleGlobal); {
	case global != nil:
		s.heapFlags(u, global)
	case shader.Stage == abi.StageNode && s.host.parts == nil:
		s.coverNodeLocally(u, sigs)
		return
	case rootslot.HeapFlags(e.Features) != 0:
		s.leave(abi.AllowLocalDependenciesOnExternalDefinitions, func() {
			s.fail(CodeHeapFlag, u.pos(), "%v indexes a descriptor heap, and has no global root signature to allow that", u).
				fix("give it a GlobalRootSignature with RootFlags(CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED), or SAMPLER_HEAP_DIRECTLY_INDEXED for samplers")
		})
	}
	for r := range u.resources() {
		run, bound := rootslot.OfResource(r)
		switch {
		case !bound:
			s.fail(CodeNotCovered, in(u.shader, r.Pos), "%v uses %v, which has no register for a root signature to cover", u, named{r}).
				fix("give it a register, or compile with -auto-binding-space")
		case len(sigs) < 2 && !covers(sigs, run): // a collection may get the other signature later
			s.leave(abi.AllowLocalDependenciesOnExternalDefinitions, func() { s.cover(u, r, run, sigs...) })
		default:
			s.cover(u, r, run, sigs...)
		}
	}
}

// coverNodeLocally checks what it can of a node without a global root signature. A host usually
// makes that itself, and has not said what it is. local has the node's local one, if any.
func (s *state) coverNodeLocally(u user, local []*signature) {
	needsGlobal := rootslot.HeapFlags(u.features()) != 0
	for r := range u.resources() {
		if run, bound := rootslot.OfResource(r); bound && covers(local, run) {
			s.cover(u, r, run, local...)
		} else {
			needsGlobal = true
		}
	}
	if needsGlobal && !s.saidNoNodeSignature && !s.collection {
		s.saidNoNodeSignature = true
		s.warn(CodeNotChecked, u.entry.pos, "the node %q has no global root signature, so the resources that need one were not checked", u.entry.Name).
			fix("give the host's with --rootsig, or declare a GlobalRootSignature in the library")
	}
}

func covers(sigs []*signature, run rootslot.Run) bool {
	return len(sigs) > 0 && sigs[0].index(abi.VisibilityAll).Covering(rootslot.Needed(run)) != nil
}

// groupHas gives a hit group's subobject of one role, and the member it is taken from.
func groupHas(g *part, r role) (*part, *export) {
	for _, e := range g.members {
		if e.has[r] != nil {
			return e.has[r], e
		}
	}
	return nil, nil
}

// membersAgree applies "Subobject associations for hit groups".
func (s *state) membersAgree(g *part, r role) {
	const fix = "associate one root signature with the hit group itself"
	common, first := groupHas(g, r)
	for _, e := range g.members {
		switch p := e.has[r]; {
		case common == nil || e.disputed[r]:
		case p == nil: // root signatures are optional, so this may pass
			s.warn(CodeHitGroupMismatch, g.pos, "in the hit group %q, %q has the %v %q, and %q has none", g.Name, first.Name, r, common.Name, e.Name).fix(fix)
		case p.definition != common.definition:
			s.fail(CodeHitGroupMismatch, g.pos, "in the hit group %q, %q has the %v %q, but %q has %q: %v", g.Name, first.Name, r, common.Name, e.Name, p.Name, contrast{common, p}).
				also(common.pos, "%q is here", common.Name).also(p.pos, "%q is here", p.Name).fix(fix)
		}
	}
}

// localSamplers checks that the local root signatures in use agree on each static
// sampler that they share.
func (s *state) localSamplers() {
	type definition struct {
		sampler abi.StaticSampler
		owner   *part
	}
	first, seen := map[rootslot.Run]definition{}, map[int]bool{}
	for _, e := range s.exports {
		p := e.has[roleLocal]
		if p == nil || p.signature == nil || !p.signature.valid || seen[p.definition] {
			continue
		}
		seen[p.definition] = true
		for _, sampler := range p.RootSignature.Samplers {
			run := rootslot.NewRun(abi.ClassSampler, sampler.Space, sampler.Register, 1)
			other := cmp.Or(first[run], definition{sampler, p})
			first[run] = other
			if !equalSamplers(sampler, other.sampler) {
				s.fail(CodeLocalSampler, place(sampler.Pos, p.pos), "the local root signatures %q and %q define the static sampler %v differently: %v", p.Name, other.owner.Name, run, samplerContrast{sampler, other.sampler}).
					also(place(other.sampler.Pos, other.owner.pos), "the other is here").
					note(abi.Position{}, "they are associated with %v and %v", e, other.owner.user).fix("define it alike in both, or give one another register")
			}
		}
	}
}

// samplerContrast prints two static samplers side by side.
type samplerContrast [2]abi.StaticSampler

func (c samplerContrast) String() string {
	return difference(&abi.RootSignature{Version: abi.RootVersion12, Samplers: c[:1]}, &abi.RootSignature{Version: abi.RootVersion12, Samplers: c[1:]})
}
