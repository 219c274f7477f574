package check

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// configs applies "Subobject association requirements" to the three kinds of
// config: each is the same for all exports, and only the last is optional. Nodes take none,
// and plain functions need them only for ray tracing.
func (s *state) configs() {
	if !s.hasRayShaders && s.hasOtherShaders {
		return
	}
	exports := slices.DeleteFunc(slices.Clone(s.exports), func(e *export) bool { return e.Stage == abi.StageNode })
	for _, r := range [...]role{roleShaderConfig, rolePipelineConfig, roleStateConfig} {
		var first *export
		if i := slices.IndexFunc(exports, func(e *export) bool { return e.has[r] != nil }); i >= 0 {
			first = exports[i]
		}
		reported := map[*part]bool{}
		for _, e := range exports {
			switch p := e.has[r]; {
			case p == nil && !e.disputed[r] && (first != nil || r != roleStateConfig):
				s.missingConfig(e, r, first)
			case p != nil && p.definition != first.has[r].definition && !reported[p]:
				reported[p] = true
				s.mismatch(first.has[r], p, first, e)
			}
		}
		if r == rolePipelineConfig && first != nil {
			s.recursion(first.has[r])
		}
	}
	for _, e := range exports {
		if config := e.has[roleShaderConfig]; config != nil {
			s.sizes(e, config)
		}
	}
}

// missingConfig reports that e has no config of a role; other has one, or is nil.
func (s *state) missingConfig(e *export, r role, other *export) {
	report := func() {
		// The specification asks it of "shaders" in one place and of "exports" in another.
		f := s.add(errorIf(e.isShader() || r == roleStateConfig), CodeConfigMissing, e.pos, "%v has no %v", e, r).
			fix("declare one in its library, associate one with it, or supply the host's (--subobjects)")
		if other == nil {
			return
		}
		switch p := other.has[r]; {
		case p.scope == e.scope && p.named:
			f.note(p.pos, "%q is no default, because an explicit association in its library names it", p.Name)
		case p.scope != e.scope:
			f.note(p.pos, "%q, which %q has, does not reach it: a default stays in its own library", p.Name, other.Name)
		}
	}
	if r == roleStateConfig {
		report()
	} else {
		s.leave(abi.AllowLocalDependenciesOnExternalDefinitions, report)
	}
}

func (s *state) mismatch(a, b *part, hasA, hasB *export) {
	s.fail(CodeConfigMismatch, b.pos, "the %v %q of %q differs from %q of %q: %v", b.role, b.Name, hasB.Name, a.Name, hasA.Name, contrast{b, a}).
		also(a.pos, "%q is here", a.Name).fix("make them equal: one %v holds for a whole state object", b.role)
}
