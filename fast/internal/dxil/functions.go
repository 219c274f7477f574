package dxil

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/bitcode"
)

// A body is what one function does itself. Each list is sorted and without repeats.
type body struct {
	callees, variables span // in usage.direct: bodies, and groupshared variables
	rays               span // in usage.directRays
}

type span struct{ from, to int }

// A rayCall is an [abi.RayCallKind] in its upper half, and a size in its lower.
type rayCall uint64

// groupSharedSpace is the address space of groupshared variables.
const groupSharedSpace = 3

// groupSharedSize gives the size of a global variable if it is groupshared, and else zero.
func (r *Reader) groupSharedSize(variable int) uint64 {
	v := &r.m.Variables()[variable]
	if v.AddressSpace != groupSharedSpace {
		return 0
	}
	return uint64(r.measure(v.Type, v.Pos, 0).size)
}

func rayCallKind(opcode abi.Opcode) abi.RayCallKind {
	switch opcode {
	case opTraceRay:
		return abi.CallTraceRay
	case opReportHit:
		return abi.CallReportHit
	case opCallShader:
		return abi.CallShader
	case opHitObjectTraceRay:
		return abi.CallHitObjectTraceRay
	case opHitObjectInvoke:
		return abi.CallHitObjectInvoke
	case opHitObjectFromRayQuery:
		return abi.CallHitObjectFromRayQuery
	case opHitObjectAttributes:
		return abi.CallHitObjectGetAttributes
	}
	return abi.CallNone
}

// traceCalls adds a body for the function that has just been read.
func (r *Reader) traceCalls() {
	u, m := &r.usage, &r.m
	firstCallee, firstRay := len(u.direct), len(u.directRays)
	for i := 0; i < len(u.calls) && !m.Failed(); i++ {
		call := &u.calls[i]
		opcode, isOp := r.operation(call)
		if kind := rayCallKind(opcode); isOp && kind != abi.CallNone {
			u.directRays = append(u.directRays, rayCall(kind)<<32|rayCall(r.passedSize(call)))
		} else if callee := u.bodyOf[call.Callee]; callee >= 0 {
			u.direct = append(u.direct, uint32(callee))
		}
	}
	b := body{callees: sortTail(&u.direct, firstCallee), rays: sortTail(&u.directRays, firstRay)}
	for i := range m.Instructions() {
		r.noteGroupShared(m.Operands(&m.Instructions()[i]))
	}
	for i := range u.calls {
		r.noteGroupShared(u.calls[i].Arguments[:])
	}
	b.variables = sortTail(&u.direct, b.callees.to)
	u.bodies = append(u.bodies, b)
}

// passedSize gives the size of the struct that a ray-tracing call's last argument points to.
func (r *Reader) passedSize(call *bitcode.Call) uint32 {
	pointer := r.m.LastParameter(call.Callee)
	if pointer.Kind != bitcode.TypePointer {
		r.m.Fail(abi.FaultCorrupt, call.Pos, "a ray-tracing call does not end with a pointer")
		return 0
	}
	return r.measure(pointer.Element, pointer.Pos(), 0).size
}

// noteGroupShared notes the groupshared variables that values lead to.
func (r *Reader) noteGroupShared(values []bitcode.ValueID) {
	for _, id := range values {
		if variable, found := r.m.VariableOf(id); found && r.m.Variables()[variable].AddressSpace == groupSharedSpace {
			r.usage.direct = append(r.usage.direct, uint32(variable))
		}
	}
}

// sortTail sorts the end of a list, drops its repeats, and gives what is left of it.
func sortTail[T ~uint32 | ~uint64](list *[]T, from int) span {
	slices.Sort((*list)[from:])
	*list = (*list)[:from+len(slices.Compact((*list)[from:]))]
	return span{from, len(*list)}
}

// describeFunctions adds what the bodies showed to a library's functions. RDAT lists them
// in the order of the bodies; if it does not, they are left as they are.
func (r *Reader) describeFunctions(s *abi.Shader) {
	u, defined := &r.usage, r.m.Defined()
	if len(s.Functions) != len(u.bodies) || s.Missing&abi.MissingFunctions != 0 {
		return
	}
	for i := range s.Functions {
		if string(r.m.FunctionName(defined[i])) != s.Functions[i].MangledName {
			return
		}
	}
	u.reached = filled(u.reached, len(u.bodies)+len(r.m.Variables()), 0)
	for i := 0; i < len(s.Functions) && !r.m.Failed(); i++ {
		f, callees := &s.Functions[i], u.bodies[i].callees
		f.Internal, f.Callees = r.m.IsInternal(defined[i]), u.callees.Copy(u.direct[callees.from:callees.to])
		r.addReached(f, uint32(i))
	}
	s.Missing &^= abi.MissingGroupShared | abi.MissingCalls
}

// addReached gives f the ray-tracing calls and the groupshared variables of every body that
// its own leads to.
func (r *Reader) addReached(f *abi.Function, own uint32) {
	u, stamp, size := &r.usage, own+1, uint64(0)
	bodySeen, variableSeen := u.reached[:len(u.bodies)], u.reached[len(u.bodies):]
	u.rays, u.queue, bodySeen[own] = u.rays[:0], append(u.queue[:0], own), stamp
	for next := 0; next < len(u.queue); next++ {
		b := &u.bodies[u.queue[next]]
		if !r.m.CountSteps(b.variables.to - b.callees.from + b.rays.to - b.rays.from) {
			return
		}
		u.rays = append(u.rays, u.directRays[b.rays.from:b.rays.to]...)
		for _, variable := range u.direct[b.variables.from:b.variables.to] {
			if variableSeen[variable] != stamp {
				variableSeen[variable], size = stamp, size+r.groupSharedSize(int(variable))
			}
		}
		for _, callee := range u.direct[b.callees.from:b.callees.to] {
			if bodySeen[callee] != stamp {
				bodySeen[callee], u.queue = stamp, append(u.queue, callee)
			}
		}
	}
	sortTail(&u.rays, 0)
	if !r.countResults(len(u.rays), 0) {
		return
	}
	f.GroupSharedSize, f.Calls = r.bounded(size, 0), u.rayCalls.Make(len(u.rays))
	for i, call := range u.rays {
		f.Calls[i].Kind, f.Calls[i].Size = abi.RayCallKind(call>>32), uint32(call)
	}
}
