package dxil

import (
	"cmp"
	"maps"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/bitcode"
)

// groupSharedSpace is the address space of groupshared variables.
const groupSharedSpace = 3

// groupSharedSize adds up the groupshared variables among some globals. DXC: GetTGSMSizeInBytes.
func (r *reader) groupSharedSize(variables []*bitcode.Variable) (size uint64) {
	for _, v := range variables {
		if v.AddressSpace == groupSharedSpace {
			size += r.measure(v.Type, v.Pos).size
		}
	}
	return size
}

// rayCalls are the operations whose last argument points to a struct that other shaders see.
var rayCalls = map[string]abi.RayCallKind{
	"TraceRay":                        abi.CallTraceRay,
	"ReportHit":                       abi.CallReportHit,
	"CallShader":                      abi.CallShader,
	"HitObject_TraceRay":              abi.CallHitObjectTraceRay,
	"HitObject_Invoke":                abi.CallHitObjectInvoke,
	"HitObject_FromRayQueryWithAttrs": abi.CallHitObjectFromRayQuery,
	"HitObject_Attributes":            abi.CallHitObjectGetAttributes,
}

// A definition is what the body of one of a library's functions does itself.
type definition struct {
	function  *bitcode.Function
	callees   map[*bitcode.Function]bool
	variables map[*bitcode.Variable]bool // the groupshared ones
	rayCalls  map[abi.RayCall]bool
}

func (c *code) definition(body bitcode.Body) definition {
	d := definition{body.Function, map[*bitcode.Function]bool{}, map[*bitcode.Variable]bool{}, map[abi.RayCall]bool{}}
	var operands []bitcode.Value
	for _, call := range body.Calls {
		if kind, passes := rayCalls[c.operation(call)]; passes {
			d.rayCalls[abi.RayCall{Kind: kind, Size: c.passedSize(call)}] = true
		} else if call.Callee.Defined {
			d.callees[call.Callee] = true
		}
		for i := range 5 { // DispatchMesh has its payload fifth, and no operation has a groupshared pointer later.
			operands = append(operands, c.Argument(call, i))
		}
	}
	for _, in := range body.Instructions {
		for _, id := range in.Operands {
			operands = append(operands, c.Value(id))
		}
	}
	for _, operand := range operands {
		if v := c.VariableOf(operand); v != nil && v.AddressSpace == groupSharedSpace {
			d.variables[v] = true
		}
	}
	return d
}

func (c *code) passedSize(call *bitcode.Call) uint32 {
	pointer := c.LastParameter(call.Callee)
	if pointer.Kind != bitcode.TypePointer {
		c.Fail(abi.FaultCorrupt, call.Pos, "a ray-tracing call does not end with a pointer")
		return 0
	}
	return uint32(c.measure(pointer.ElementID, pointer.Pos).size)
}

// describeFunctions adds what the bodies show to a library's functions. RDAT lists every
// function that has a body, internal ones too, in the same order (UpdateFunctionInfo). If
// it does not, the functions are left as they are.
func (r *reader) describeFunctions(s *abi.Shader, definitions []definition) {
	sameName := func(f abi.Function, d definition) bool { return f.MangledName == r.FunctionName(d.function) }
	if s.Missing&abi.MissingFunctions != 0 || !slices.EqualFunc(s.Functions, definitions, sameName) {
		return
	}
	indexes := map[*bitcode.Function]uint32{}
	for i, d := range definitions {
		indexes[d.function] = uint32(i)
	}
	for i, d := range definitions {
		s.Functions[i].Internal = d.function.Internal
		for callee := range d.callees {
			s.Functions[i].Callees = append(s.Functions[i].Callees, indexes[callee])
		}
		slices.Sort(s.Functions[i].Callees)
	}
	for i := range s.Functions {
		r.addReached(s.Functions, definitions, uint32(i))
	}
	s.Missing &^= abi.MissingGroupShared | abi.MissingCalls
}

// addReached gives a function the ray-tracing calls and the groupshared variables of all
// the functions that it leads to.
func (r *reader) addReached(functions []abi.Function, definitions []definition, own uint32) {
	calls, variables, seen := map[abi.RayCall]bool{}, map[*bitcode.Variable]bool{}, map[uint32]bool{}
	var size uint64
	for queue := []uint32{own}; len(queue) > 0; queue = queue[1:] {
		d := definitions[queue[0]]
		if seen[queue[0]] || !r.CountSteps(len(d.callees)+len(d.variables)+len(d.rayCalls)) {
			continue
		}
		seen[queue[0]], queue = true, append(queue, functions[queue[0]].Callees...)
		maps.Copy(calls, d.rayCalls)
		size += r.groupSharedSize(slices.DeleteFunc(slices.Clone(r.Variables), func(v *bitcode.Variable) bool { return !d.variables[v] || variables[v] }))
		maps.Copy(variables, d.variables)
	}
	r.countResults(len(calls), 0)
	functions[own].GroupSharedSize = r.size(size, 0)
	functions[own].Calls = slices.SortedFunc(maps.Keys(calls), func(a, b abi.RayCall) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Size, b.Size))
	})
}
