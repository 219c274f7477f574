package dxil

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/bitcode"
)

// Calls is what a program's function bodies say of its interface. Both lists are sorted
// and without repeats.
type Calls struct {
	Ops  []abi.Op
	Heap []abi.HeapView
}

// ReadCalls reads the function bodies of the program in a part, whose tag only labels errors.
func ReadCalls(tag abi.FourCC, part []byte) (Calls, error) {
	p, err := open(tag, part, bitcode.ScopeCode)
	if err != nil {
		return Calls{}, err
	}
	names := map[*bitcode.Function]string{}
	for _, f := range p.Functions {
		names[f] = p.FunctionName(f)
	}
	var out Calls
	callees := map[abi.Opcode]map[*bitcode.Function]bool{}
	for call := range p.Calls() {
		if !strings.HasPrefix(names[call.Callee], "dx.op.") {
			continue
		}
		first := p.Argument(call, 0)
		if !first.IsInteger {
			p.Fail(abi.FaultCorrupt, call.Pos, "the opcode of a dx.op call is not a constant")
		}
		opcode := abi.Opcode(first.Integer)
		if callees[opcode] == nil {
			callees[opcode] = map[*bitcode.Function]bool{}
		}
		callees[opcode][call.Callee] = true
		if names[call.Callee] == "dx.op.annotateHandle" && names[p.Argument(call, 1).ResultOf] == "dx.op.createHandleFromHeap" {
			if view := p.heapView(p.Argument(call, 2), call.Pos); view.Kind != abi.KindInvalid {
				p.countResults(1, call.Pos)
				out.Heap = append(out.Heap, view)
			}
		}
	}
	if out.Ops = p.ops(callees); p.Failed() {
		return Calls{}, p.Err()
	}
	slices.SortFunc(out.Heap, func(a, b abi.HeapView) int {
		return cmp.Or(cmp.Compare(a.Class, b.Class), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Stride, b.Stride), cmp.Compare(a.Size, b.Size))
	})
	out.Heap = slices.Compact(out.Heap)
	return out, nil
}

// ops lists each opcode with each function that it was passed to.
func (p *program) ops(callees map[abi.Opcode]map[*bitcode.Function]bool) (ops []abi.Op) {
	for _, functions := range callees {
		p.countResults(len(functions), 0)
	}
	for _, opcode := range slices.Sorted(maps.Keys(callees)) {
		var names []string
		for _, f := range slices.SortedFunc(maps.Keys(callees[opcode]), func(a, b *bitcode.Function) int { return cmp.Compare(a.Pos, b.Pos) }) {
			names = append(names, p.FunctionName(f))
		}
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			ops = append(ops, abi.Op{Opcode: opcode, Function: name})
		}
	}
	return ops
}

// heapView reads the two words of a resource's properties (DxilResourceProperties).
func (p *program) heapView(properties bitcode.Value, at bitcode.Pos) abi.HeapView {
	if properties.IsZero {
		return abi.HeapView{}
	}
	words := properties.Elements
	if len(words) != 2 || !p.Value(words[0]).IsInteger || !p.Value(words[1]).IsInteger {
		p.Fail(abi.FaultCorrupt, at, "the properties of a heap view are not constant")
		return abi.HeapView{}
	}
	basic, extra := p.Value(words[0]).Integer, p.Value(words[1]).Integer
	view := abi.HeapView{Class: abi.ClassSRV, Kind: abi.Kind(basic & 0xff)}
	if basic&(1<<12) != 0 {
		view.Class = abi.ClassUAV
	}
	switch {
	case view.Kind == abi.KindCBuffer:
		view.Class, view.Size = abi.ClassCBV, p.wholeRows(extra, at)
	case view.Kind == abi.KindSampler:
		view.Class = abi.ClassSampler
	case view.Kind == abi.KindStructuredBuffer:
		view.Stride = extra
	case view.Kind > abi.KindFeedbackTexture2DArray:
		p.Fail(abi.FaultUnsupported, at, "unknown resource kind %d", view.Kind)
	}
	return view
}
