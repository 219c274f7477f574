package dxil

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/intern"
	"github.com/dxabi/dxabi/fast/internal/bitcode"
)

// Calls is what a program's function bodies say of its interface. Both lists are sorted
// and without repeats.
type Calls struct {
	Ops  []abi.Op
	Heap []abi.HeapView
}

// A role is what a function is to reflection.
type role uint8

const (
	roleNone role = iota
	roleOp
	roleFromHeap
	roleAnnotate
)

// A use is an opcode in its upper half, and the function it was passed to in its lower.
type use uint64

// Calls reads the function bodies of the program in a part, whose tag only labels errors.
// If usageOf is not nil, it also adds to that shader what [abi.Options.Usage] asks for.
// All that it gives is valid until the next call of Calls.
func (r *Reader) Calls(tag abi.FourCC, part []byte, names *intern.Strings, usageOf *abi.Shader) (Calls, error) {
	scope := bitcode.ScopeCode
	if usageOf != nil {
		scope = bitcode.ScopeDataFlow
	}
	if err := r.open(tag, part, scope); err != nil {
		return Calls{}, err
	}
	r.roles, r.uses, r.ops, r.heap = r.roles[:0], r.uses[:0], r.ops[:0], r.heap[:0]
	for id := range bitcode.FunctionID(r.m.FunctionCount()) {
		r.roles = append(r.roles, roleOf(r.m.FunctionName(id)))
	}
	if usageOf != nil {
		r.startUsage(usageOf)
	}
	for i := 0; i < r.m.BodyCount() && !r.m.Failed(); i++ {
		calls := r.m.Body(i)
		for j := 0; j < len(calls) && !r.m.Failed(); j++ {
			r.readCall(&calls[j])
		}
		if usageOf != nil && !r.m.Failed() {
			r.traceBody(calls)
		}
	}
	r.listOps(names)
	if usageOf != nil && !r.m.Failed() {
		r.finishUsage(usageOf)
	}
	if r.m.Failed() {
		return Calls{}, r.m.Err()
	}
	slices.SortFunc(r.heap, func(a, b abi.HeapView) int {
		return cmp.Or(cmp.Compare(a.Class, b.Class), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Stride, b.Stride), cmp.Compare(a.Size, b.Size))
	})
	return Calls{distinct(r.ops), distinct(r.heap)}, nil
}

// distinct gives a sorted list without its repeats, and nil for an empty one.
func distinct[T comparable](list []T) []T {
	if len(list) == 0 {
		return nil
	}
	return slices.Clip(slices.Compact(list))
}

func roleOf(name []byte) role {
	switch {
	case string(name) == "dx.op.createHandleFromHeap":
		return roleFromHeap
	case string(name) == "dx.op.annotateHandle":
		return roleAnnotate
	case hasPrefix(name, "dx.op."):
		return roleOp
	}
	return roleNone
}

func (r *Reader) readCall(call *bitcode.Call) {
	role := r.roles[call.Callee]
	if role == roleNone {
		return
	}
	opcode, ok := r.m.Value(call.Arguments[0]).Integer()
	if !ok {
		r.m.Fail(abi.FaultCorrupt, call.Pos, "the opcode of a dx.op call is not a constant")
		return
	}
	// Calls of one operation come in runs, so most repeats never reach the sort.
	if u := use(opcode)<<32 | use(call.Callee); !slices.Contains(r.uses[max(len(r.uses)-8, 0):], u) {
		r.uses = append(r.uses, u)
	}
	if role != roleAnnotate {
		return
	}
	if handle := r.m.Value(call.Arguments[1]); handle.Kind == bitcode.ValueResult && r.roles[handle.First] == roleFromHeap {
		r.readHeapView(r.m.Value(call.Arguments[2]), call.Pos)
	}
}

// readHeapView reads the two words of a resource's properties.
func (r *Reader) readHeapView(properties bitcode.Value, at bitcode.Pos) {
	const flagUAV = 1 << 12
	if properties.Kind == bitcode.ValueZero {
		return
	}
	basic, ok1 := r.m.Value(bitcode.ValueID(properties.First)).Integer()
	extra, ok2 := r.m.Value(bitcode.ValueID(properties.Second)).Integer()
	if properties.Kind != bitcode.ValuePair || !ok1 || !ok2 {
		r.m.Fail(abi.FaultCorrupt, at, "the properties of a heap view are not constant")
		return
	}
	view := abi.HeapView{Kind: abi.Kind(basic)}
	if basic&flagUAV != 0 {
		view.Class = abi.ClassUAV
	}
	switch {
	case view.Kind == abi.KindInvalid:
		return
	case view.Kind == abi.KindCBuffer:
		view.Class, view.Size = abi.ClassCBV, r.bounded(rows(uint64(extra)), at)
	case view.Kind == abi.KindSampler:
		view.Class = abi.ClassSampler
	case view.Kind == abi.KindStructuredBuffer:
		view.Stride = extra
	}
	if r.countResults(1, at) {
		r.heap = append(r.heap, view)
	}
}

func (r *Reader) listOps(names *intern.Strings) {
	slices.Sort(r.uses)
	uses := slices.Compact(r.uses)
	r.countResults(len(uses), 0)
	for i := 0; i < len(uses) && !r.m.Failed(); i++ {
		name := names.String(r.m.FunctionName(bitcode.FunctionID(uses[i])))
		r.ops = append(r.ops, abi.Op{Opcode: abi.Opcode(uses[i] >> 32), Function: name})
	}
	slices.SortFunc(r.ops, func(a, b abi.Op) int {
		if a.Opcode != b.Opcode {
			return cmp.Compare(a.Opcode, b.Opcode)
		}
		return strings.Compare(a.Function, b.Function)
	})
}
