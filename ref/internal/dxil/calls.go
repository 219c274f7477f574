package dxil

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/dxop"
	"github.com/dxabi/dxabi/ref/internal/bitcode"
)

// Calls is what a program's function bodies say of its interface. Both lists are sorted
// and without repeats.
type Calls struct {
	Ops  []abi.Op
	Heap []abi.HeapView
}

// code is a module whose function bodies are being read. DXIL's operations are calls of
// functions named dx.op.*, whose first argument is the opcode.
type code struct {
	*reader
	functionNames map[*bitcode.Function]string
	callees       map[abi.Opcode]map[*bitcode.Function]bool
	heap          []abi.HeapView
}

// ReadCalls reads the function bodies of the program in a part, whose tag only labels errors.
// If usageOf is not nil, it also adds to that shader what [abi.Options.Usage] asks for.
func ReadCalls(tag abi.FourCC, part []byte, usageOf *abi.Shader) (Calls, error) {
	scope := bitcode.ScopeCode
	if usageOf != nil {
		scope = bitcode.ScopeDataFlow
	}
	r, err := open(tag, part, scope)
	if err != nil {
		return Calls{}, err
	}
	c := &code{reader: r, functionNames: map[*bitcode.Function]string{}, callees: map[abi.Opcode]map[*bitcode.Function]bool{}}
	for _, f := range r.Functions {
		c.functionNames[f] = r.FunctionName(f)
	}
	var ops []abi.Op
	if usageOf == nil {
		for body := range r.Bodies() {
			c.findOperations(body)
		}
		ops = c.ops()
	} else {
		ops = c.readUsage(usageOf)
	}
	if r.Failed() {
		return Calls{}, r.Err()
	}
	slices.SortFunc(c.heap, func(a, b abi.HeapView) int {
		return cmp.Or(cmp.Compare(a.Class, b.Class), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Stride, b.Stride), cmp.Compare(a.Size, b.Size))
	})
	return Calls{ops, slices.Compact(c.heap)}, nil
}

// readUsage reads each body for its operations, which it gives, and for what it adds to s.
func (c *code) readUsage(s *abi.Shader) []abi.Op {
	buffers := c.newBufferUse(s)
	var definitions []definition
	for body := range c.Bodies() {
		c.findOperations(body)
		c.findLoads(buffers, body)
		if s.Stage == abi.StageLibrary {
			definitions = append(definitions, c.definition(body))
		}
	}
	ops := c.ops()
	c.markBuffers(s, buffers)
	if s.Stage == abi.StageLibrary {
		c.describeFunctions(s, definitions)
	} else {
		s.GroupSharedSize = c.size(c.groupSharedSize(c.Variables), 0)
		s.Missing &^= abi.MissingGroupShared | abi.MissingCalls
	}
	return ops
}

func (c *code) isOperation(call *bitcode.Call) bool {
	return call != nil && strings.HasPrefix(c.functionNames[call.Callee], "dx.op.")
}

// operation gives the name of the operation that a call performs, or "" for another call or nil.
func (c *code) operation(call *bitcode.Call) string {
	if !c.isOperation(call) {
		return ""
	}
	op, _ := dxop.Lookup(abi.Opcode(c.Argument(call, 0).Integer))
	return op.Name
}

func (c *code) is(call *bitcode.Call, name string) bool { return c.operation(call) == name }

// findOperations notes a body's opcodes, and the views that it makes from a descriptor heap.
// Those show as annotateHandle(216, createHandleFromHeap(...), properties).
func (c *code) findOperations(body bitcode.Body) {
	for _, call := range body.Calls {
		if !c.isOperation(call) {
			continue
		}
		first := c.Argument(call, 0)
		if !first.IsInteger {
			c.Fail(abi.FaultCorrupt, call.Pos, "the opcode of a dx.op call is not a constant")
		}
		opcode := abi.Opcode(first.Integer)
		if c.callees[opcode] == nil {
			c.callees[opcode] = map[*bitcode.Function]bool{}
		}
		c.callees[opcode][call.Callee] = true

		maker := c.Argument(call, 1).Call
		if c.functionNames[call.Callee] != "dx.op.annotateHandle" || maker == nil || c.functionNames[maker.Callee] != "dx.op.createHandleFromHeap" {
			continue
		}
		if view := c.heapView(c.Argument(call, 2), call.Pos); view.Kind != abi.KindInvalid {
			c.countResults(1, call.Pos)
			c.heap = append(c.heap, view)
		}
	}
}

// ops lists each opcode with each function that it was passed to.
func (c *code) ops() (ops []abi.Op) {
	for _, functions := range c.callees {
		c.countResults(len(functions), 0)
	}
	for _, opcode := range slices.Sorted(maps.Keys(c.callees)) {
		var names []string
		for _, f := range slices.SortedFunc(maps.Keys(c.callees[opcode]), func(a, b *bitcode.Function) int { return cmp.Compare(a.Pos, b.Pos) }) {
			names = append(names, c.FunctionName(f))
		}
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			ops = append(ops, abi.Op{Opcode: opcode, Function: name})
		}
	}
	return ops
}

// heapView reads the two words of a resource's properties (DxilResourceProperties).
func (c *code) heapView(properties bitcode.Value, at bitcode.Pos) abi.HeapView {
	if properties.IsZero {
		return abi.HeapView{}
	}
	words := properties.Elements
	if len(words) != 2 || !c.Value(words[0]).IsInteger || !c.Value(words[1]).IsInteger {
		c.Fail(abi.FaultCorrupt, at, "the properties of a heap view are not constant")
		return abi.HeapView{}
	}
	basic, extra := c.Value(words[0]).Integer, c.Value(words[1]).Integer
	view := abi.HeapView{Class: abi.ClassSRV, Kind: abi.Kind(basic & 0xff)}
	if basic&(1<<12) != 0 {
		view.Class = abi.ClassUAV
	}
	switch {
	case view.Kind == abi.KindCBuffer:
		view.Class, view.Size = abi.ClassCBV, c.wholeRows(extra, at)
	case view.Kind == abi.KindSampler:
		view.Class = abi.ClassSampler
	case view.Kind == abi.KindStructuredBuffer:
		view.Stride = extra
	}
	return view
}
