package check

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// triangleAttributeSize is that of BuiltInTriangleIntersectionAttributes.
const triangleAttributeSize = 8

const opTraceRay abi.Opcode = 157

func passesPayload(kind abi.RayCallKind) bool {
	return kind == abi.CallTraceRay || kind == abi.CallHitObjectTraceRay || kind == abi.CallHitObjectInvoke
}

// A need is the largest payload or attribute struct that a function takes or passes.
type need struct {
	size uint32
	call *abi.RayCall // nil if it is the function's own parameter
}

func largest(own uint32, calls []abi.RayCall, counts func(abi.RayCallKind) bool) need {
	most := need{size: own}
	for i, call := range calls {
		if counts(call.Kind) && call.Size > most.size {
			most = need{call.Size, &calls[i]}
		}
	}
	return most
}

// payloadOf gives what e needs of the payload limit. A callable shader's parameter is
// recorded as a payload, but is exempt.
func payloadOf(e *export) need {
	if e.Stage == abi.StageCallable {
		return largest(0, e.Calls, passesPayload)
	}
	return largest(e.PayloadSize, e.Calls, passesPayload)
}

func attributesOf(e *export) need {
	return largest(e.AttributeSize, e.Calls, abi.RayCallKind.PassesAttributes)
}

// describe reads like: "Gen" passes TraceRay a payload of 128 bytes. It also gives where that is.
func (n need) describe(e *export, what string) (string, abi.Position) {
	if n.call == nil {
		return sprintf("%v takes %s of %d bytes", e, what, n.size), e.pos
	}
	return sprintf("%v passes %v %s of %d bytes", e, n.call.Kind, what, n.size), place(n.call.Pos, e.pos)
}

// sizes checks the payloads and attributes that a function takes and passes against its shader config.
func (s *state) sizes(e *export, config *part) {
	if payload := payloadOf(e); payload.size > config.MaxPayloadSize {
		library := e.scope.library
		qualified := library.Model.AtLeast(6, 7) && (library.PayloadQualifiers || library.Missing&abi.MissingState != 0)
		subject, pos := payload.describe(e, "a payload")
		f := s.add(errorIf(!qualified), CodePayloadTooLarge, pos, "%s, and its shader config %q allows %d", subject, config.Name, config.MaxPayloadSize).
			also(config.pos, "%q is here", config.Name).fix("raise the config's payload size to %d", payload.size)
		if qualified {
			f.note(abi.Position{}, "the specification lifts the limit for payloads with access qualifiers, but the runtime is reported to enforce it (hlsl-specs issue 592)")
		}
	}
	if attributes := attributesOf(e); attributes.size > config.MaxAttributeSize {
		subject, pos := attributes.describe(e, "attributes")
		s.fail(CodeAttributesTooLarge, pos, "%s, and its shader config %q allows %d", subject, config.Name, config.MaxAttributeSize).
			also(config.pos, "%q is here", config.Name).fix("raise the config's attribute size to %d", attributes.size)
	}
}

// hitGroupData checks that the shaders of a hit group mean the same by their payload and
// attributes. These are warnings, since a mismatch is undefined only for a ray that runs both.
func (s *state) hitGroupData(g *part) {
	var first *export // the any hit shader, if there is a closest hit shader too
	for _, e := range g.members {
		if e.Stage == abi.StageIntersection {
			s.reportedAttributes(g, e)
			continue
		}
		if g.Type == abi.HitGroupTriangle && e.AttributeSize > triangleAttributeSize {
			s.warn(CodeHitGroupData, e.pos, "%q takes %d bytes of attributes, but its hit group %q is for triangles, which give %d", e.Name, e.AttributeSize, g.Name, triangleAttributeSize).
				also(g.pos, "the hit group is here").fix("take BuiltInTriangleIntersectionAttributes")
		}
		if first == nil {
			first = e
			continue
		}
		if how := contrastData(first.PayloadSize, e.PayloadSize, first.Payload, e.Payload); how != "" {
			s.warn(CodeHitGroupData, g.pos, "in the hit group %q, %q and %q take different payloads: %s", g.Name, first.Name, e.Name, how).
				also(first.pos, "%q is here", first.Name).also(e.pos, "%q is here", e.Name).fix("give both the struct that is passed to TraceRay")
		}
	}
}

// reportedAttributes checks that an intersection shader reports what its group's other shaders take.
func (s *state) reportedAttributes(g *part, intersection *export) {
	if !s.step(len(intersection.Calls)) {
		return
	}
	for _, call := range intersection.Calls {
		for _, e := range g.members {
			if call.Kind == abi.CallReportHit && e.AttributeSize > call.Size {
				s.warn(CodeHitGroupData, e.pos, "in the hit group %q, %q takes %d bytes of attributes, but %q reports %d", g.Name, e.Name, e.AttributeSize, intersection.Name, call.Size).
					also(place(call.Pos, intersection.pos), "ReportHit is called here").fix("use one struct for both")
			}
		}
	}
}

// contrastData says how two structs that must be the same differ, or gives "". Their
// members are nil where they are not known.
func contrastData(sizeA, sizeB uint32, a, b *abi.Type) string {
	if sizeA != sizeB {
		return sprintf("%d bytes against %d", sizeA, sizeB)
	}
	if a == nil || b == nil || a.Struct == nil || b.Struct == nil {
		return ""
	}
	i := firstDifference(a.Struct.Fields, b.Struct.Fields)
	if i < 0 {
		return ""
	}
	x, y := a.Struct.Fields[i], b.Struct.Fields[i]
	return sprintf("%v %q at offset %d against %v %q at offset %d", x.Type, x.Name, x.Offset, y.Type, y.Name, y.Offset)
}

// recursion checks the calls that start a ray against the depth in the pipeline config. A
// closest hit or miss shader runs at a depth of at least 1, so a ray from it needs 2.
func (s *state) recursion(config *part) {
	depth := config.MaxRecursionDepth
	if depth > 1 {
		return
	}
	known := map[*export]bool{}
	for _, e := range s.exports {
		nested := e.Stage == abi.StageClosestHit || e.Stage == abi.StageMiss
		if e.isShader() && (depth == 0 || nested) && tracesRays(e, known) {
			s.warn(CodeRecursionDepth, e.pos, "the %v shader %v calls TraceRay, which removes the device if it runs, since %q sets a recursion depth of %d", e.Stage, e, config.Name, depth).
				also(config.pos, "%q is here", config.Name).fix("raise the depth to the number of rays that can be nested")
		}
	}
	for _, sc := range s.scopes[1:] { // Without the calls, the operations still show one somewhere in a library.
		unknown := sc.library.Missing&abi.MissingCalls != 0
		if depth == 0 && unknown && slices.ContainsFunc(sc.library.Ops, func(op abi.Op) bool { return op.Opcode == opTraceRay }) {
			s.warn(CodeRecursionDepth, config.pos, "%q sets a recursion depth of 0, so the TraceRay in %s removes the device if it runs", config.Name, sc.library.File).
				fix("make the depth at least 1")
		}
	}
}

// tracesRays reports whether e, or a function that it leads to, starts a ray.
func tracesRays(e *export, known map[*export]bool) bool {
	traces, seen := known[e]
	if !seen {
		known[e] = false // which ends a cycle
		traces = slices.ContainsFunc(e.Calls, func(call abi.RayCall) bool { return passesPayload(call.Kind) }) ||
			slices.ContainsFunc(e.callees, func(callee *export) bool { return tracesRays(callee, known) })
		known[e] = traces
	}
	return traces
}
