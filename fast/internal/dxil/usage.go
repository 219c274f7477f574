package dxil

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/arena"
	"github.com/dxabi/dxabi/fast/internal/bitcode"
)

// usage is the state of finding what function bodies read, call and pass. The method is
// described in ref/internal/dxil.
type usage struct {
	isLibrary bool

	// What the module's metadata says of its constant buffers.
	bufferCount int
	bySlot      []slotOfBuffer // sorted
	byVariable  []bufferID     // by the index of a global variable

	// The body that is being traced.
	calls   []bitcode.Call
	indexes []index  // by instruction
	visited []uint32 // by instruction: the number of the last extraction that reached it
	pending []bitcode.ValueID

	loads      []load
	untraced   bool // a load is from a buffer that could not be identified
	bodies     []body
	bodyOf     []int32 // by FunctionID; -1 for a declaration
	direct     []uint32
	directRays []rayCall
	reached    []uint32 // by body, then by variable: the number of the last function that reached it
	queue      []uint32
	rays       []rayCall

	fields   arena.Arena[abi.Field]
	structs  arena.Arena[abi.Struct]
	callees  arena.Arena[uint32]
	rayCalls arena.Arena[abi.RayCall]
}

// startUsage prepares for the bodies of the module that has just been opened.
func (r *Reader) startUsage(s *abi.Shader) {
	u := &r.usage
	u.loads, u.untraced, u.bodies, u.direct, u.directRays = u.loads[:0], false, u.bodies[:0], u.direct[:0], u.directRays[:0]
	u.fields.Reset()
	u.structs.Reset()
	u.callees.Reset()
	u.rayCalls.Reset()
	u.isLibrary = s.Stage == abi.StageLibrary
	r.forgetTypes()
	u.bodyOf = filled(u.bodyOf, r.m.FunctionCount(), -1)
	for i, id := range r.m.Defined() {
		u.bodyOf[id] = int32(i)
	}
	r.indexBuffers(s)
}

// traceBody notes what the body that has just been read loads, calls and touches.
func (r *Reader) traceBody(calls []bitcode.Call) {
	r.usage.calls = calls
	r.traceLoads()
	if r.usage.isLibrary {
		r.traceCalls()
	}
}

// finishUsage adds what the bodies showed to s.
func (r *Reader) finishUsage(s *abi.Shader) {
	r.markBuffers(s)
	if s.Stage == abi.StageLibrary {
		r.describeFunctions(s)
		return
	}
	var size uint64
	for i := range r.m.Variables() {
		size += r.groupSharedSize(i)
	}
	s.GroupSharedSize = r.bounded(size, 0)
	s.Missing &^= abi.MissingGroupShared | abi.MissingCalls
}

// filled gives a list of n copies of value, in the memory of list if that has room.
func filled[T any](list []T, n int, value T) []T {
	list = slices.Grow(list[:0], n)[:n]
	for i := range list {
		list[i] = value
	}
	return list
}

// operation gives the opcode of a dx.op call, or false for another call.
func (r *Reader) operation(call *bitcode.Call) (abi.Opcode, bool) {
	opcode, _ := r.m.Value(call.Arguments[0]).Integer()
	return abi.Opcode(opcode), r.roles[call.Callee] != roleNone
}

// The operations that the analysis looks at.
const (
	opCreateHandle            abi.Opcode = 57
	opCBufferLoad             abi.Opcode = 58
	opCBufferLoadLegacy       abi.Opcode = 59
	opTraceRay                abi.Opcode = 157
	opReportHit               abi.Opcode = 158
	opCallShader              abi.Opcode = 159
	opCreateHandleForLib      abi.Opcode = 160
	opAnnotateHandle          abi.Opcode = 216
	opCreateHandleFromBinding abi.Opcode = 217
	opCreateHandleFromHeap    abi.Opcode = 218
	opHitObjectTraceRay       abi.Opcode = 262
	opHitObjectFromRayQuery   abi.Opcode = 264
	opHitObjectInvoke         abi.Opcode = 267
	opHitObjectAttributes     abi.Opcode = 289
)
