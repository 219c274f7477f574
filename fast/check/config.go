package check

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

const opTraceRay abi.Opcode = 157

// configs applies "Subobject association requirements" to the three kinds of
// config: each is the same for all exports, and only the last is optional.
func (s *state) configs() {
	for _, r := range [...]role{roleShaderConfig, rolePipelineConfig, roleStateConfig} {
		var first *export
		if i := slices.IndexFunc(s.exports, func(e *export) bool { return e.has[r] != nil }); i >= 0 {
			first = s.exports[i]
		}
		reported := map[*part]bool{}
		for _, e := range s.exports {
			switch p := e.has[r]; {
			case p == nil && !e.disputed[r] && (first != nil || r != roleStateConfig):
				s.missingConfig(e, r, first)
			case p != nil && p.definition != first.has[r].definition && !reported[p]:
				reported[p] = true
				s.mismatch(first.has[r], p, first, e)
			}
		}
		if r == rolePipelineConfig && first != nil {
			s.tracesAtDepthZero(first.has[r])
		}
	}
	for _, e := range s.exports {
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

// sizes holds a shader's payload and attributes against its shader config.
func (s *state) sizes(e *export, config *part) {
	// From shader model 6.7 the limit is ignored for payloads with access
	// qualifiers, and reflection does not say which those are.
	qualifiable := e.scope.library.Model.AtLeast(6, 7)
	if size := payloadSize(e); size > config.MaxPayloadSize && !(qualifiable && config.MaxPayloadSize == 0) {
		f := s.add(errorIf(!qualifiable), CodePayloadTooLarge, e.pos, "%v takes a payload of %d bytes, and its shader config %q allows %d", e, size, config.Name, config.MaxPayloadSize).
			also(config.pos, "%q is here", config.Name).fix("raise the config's payload size to %d", size)
		if qualifiable {
			f.note(abi.Position{}, "this is allowed only if the payload has access qualifiers")
		}
	}
	if e.AttributeSize > config.MaxAttributeSize {
		s.fail(CodeAttributesTooLarge, e.pos, "%v takes %d bytes of attributes, and its shader config %q allows %d", e, e.AttributeSize, config.Name, config.MaxAttributeSize).
			also(config.pos, "%q is here", config.Name).fix("raise the config's attribute size to %d", e.AttributeSize)
	}
}

// payloadSize gives what e needs of the payload limit. A callable shader's
// parameter is recorded as a payload, but is exempt.
func payloadSize(e *export) uint32 {
	if e.Stage == abi.StageCallable {
		return 0
	}
	return e.PayloadSize
}

func (s *state) tracesAtDepthZero(config *part) {
	for _, sc := range s.scopes[1:] {
		if config.MaxRecursionDepth == 0 && slices.ContainsFunc(sc.library.Ops, func(op abi.Op) bool { return op.Opcode == opTraceRay }) {
			s.warn(CodeRecursionDepth, config.pos, "%q sets a recursion depth of 0, so the TraceRay in %s removes the device if it runs", config.Name, sc.library.File).
				fix("make the depth at least 1")
			return
		}
	}
}
