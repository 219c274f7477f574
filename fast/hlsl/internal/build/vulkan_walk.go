package build

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// A codeWalk goes through the code in the order in which DXC translates it to SPIR-V,
// dead code included. That is when DXC makes the counters of RWStructuredBuffers and the
// variables for descriptor heaps, and so it decides their bindings.
type codeWalk struct {
	unit  *sema.Unit
	queue []*sema.Function
	seen  map[*sema.Function]bool

	counters   []*sema.Resource // in the order that they are made
	hasCounter map[*sema.Resource]bool
	views      []heapView
	hasView    map[*types.Type]bool
	// heapCounters says that a buffer with a counter is taken from the heap, and
	// countsInHeap that the code may count with one.
	heapCounters, countsInHeap bool
}

// A heapView is a type of resource that the code takes from a descriptor heap.
type heapView struct {
	typ *types.Type
	pos pp.Pos
}

func (b *Builder) walkAsDXC() *codeWalk {
	w := &codeWalk{unit: b.unit, seen: map[*sema.Function]bool{}, hasCounter: map[*sema.Resource]bool{}, hasView: map[*types.Type]bool{}}
	for _, fn := range b.roots {
		w.call(fn)
	}
	for _, v := range b.unit.Globals {
		if len(b.roots) == 0 || v.Storage != sema.Static || !v.HasObjects() {
			continue
		}
		if body := b.unit.Initializer(v); body != nil {
			w.statement(body.Code)
		}
	}
	for i := 0; i < len(w.queue); i++ {
		if body := b.unit.Body(w.queue[i]); body != nil {
			w.statement(body.Code)
		}
	}
	return w
}

func (w *codeWalk) call(fn *sema.Function) {
	if fn != nil && !w.seen[fn] {
		w.seen[fn], w.queue = true, append(w.queue, fn)
	}
}

func (w *codeWalk) statement(s *sema.Stmt) {
	if s == nil {
		return
	}
	if s.Kind == sema.StmtDo {
		w.statement(s.Body)
		w.expression(s.X)
		return
	}
	w.expression(s.X)
	if s.Kind == sema.StmtDeclare || s.Kind == sema.StmtReturn {
		w.needCounter(s.X)
	}
	w.statement(s.Body)
	w.statement(s.Else)
	w.expression(s.Step)
	for _, inner := range s.List {
		w.statement(inner)
	}
}

func (w *codeWalk) expression(e *sema.Expr) {
	switch {
	case e == nil:
		return
	case e.Op == sema.OpAssign:
		w.needCounter(e.Args[1])
		w.expression(e.Args[1])
		w.expression(e.Args[0])
		return
	case usesCounter(e):
		w.countsInHeap = w.countsInHeap || resourceIn(e.Args[0]) == nil
		w.needCounter(e.Args[0])
	case e.Op == sema.OpConvert && e.Args[0].Op == sema.OpHeap && e.Type.Role() == types.RoleResource:
		if !w.hasView[e.Type] {
			w.hasView[e.Type], w.views = true, append(w.views, heapView{e.Type, e.Pos})
		}
		w.heapCounters = w.heapCounters || hasCounter(e.Type)
	}
	for _, arg := range e.Args {
		w.expression(arg)
		if e.Op == sema.OpCall {
			w.needCounter(arg)
		}
	}
	w.call(e.Func)
}

// hasCounter reports whether t is a kind of buffer that can have a counter.
func hasCounter(t *types.Type) bool {
	return t.IsStructuredBuffer() && t.Object.Traits().Class == abi.ClassUAV
}

// usesCounter reports whether e calls a method that counts with a buffer's counter.
func usesCounter(e *sema.Expr) bool {
	return e.Op == sema.OpMethod && hasCounter(e.Args[0].Type) &&
		slices.Contains([]string{"IncrementCounter", "DecrementCounter", "Append", "Consume"}, e.Name())
}

// countsAlways reports whether t is an append or consume buffer, whose counter is made with it.
func countsAlways(t *types.Type) bool {
	name := t.Object.Traits().Name
	return name == "AppendStructuredBuffer" || name == "ConsumeStructuredBuffer"
}

// resourceIn gives the global resource that e names, or an element of, or nil.
func resourceIn(e *sema.Expr) *sema.Resource {
	for e != nil && (e.Op == sema.OpIndex || e.Op == sema.OpConvert) {
		e = e.Args[0]
	}
	if e == nil || e.Op != sema.OpVariable || e.Var.Member >= 0 {
		return nil
	}
	return e.Var.Resource
}

// needCounter makes the counter of the buffer that e names. DXC does that wherever a buffer
// is copied too, since the copy has to know its counter.
func (w *codeWalk) needCounter(e *sema.Expr) {
	r := resourceIn(e)
	if r != nil && r.Type != nil && hasCounter(r.Type) && !countsAlways(r.Type) && !w.hasCounter[r] {
		w.hasCounter[r], w.counters = true, append(w.counters, r)
	}
}

// A heapResource is the unbounded array through which one type is taken from a heap.
type heapResource struct {
	abi.Resource
	heap Heap
	pos  pp.Pos
}

func (h *heapResource) feature() abi.Features {
	if h.heap == SamplerHeap {
		return abi.FeatureSamplerHeapIndexing
	}
	return abi.FeatureResourceHeapIndexing
}

func (b *Builder) heapResources(w *codeWalk) (list []heapResource) {
	if b.opts.Vulkan.NativeHeaps {
		return nil
	}
	for _, view := range w.views {
		traits := view.typ.Object.Traits()
		r := &sema.Resource{Name: "ResourceDescriptorHeap", Pos: view.pos, Type: view.typ}
		h := heapResource{heap: ResourceHeap, pos: view.pos}
		if traits.Class == abi.ClassSampler {
			r.Name, h.heap = "SamplerDescriptorHeap", SamplerHeap
		}
		if view.typ.IsBufferView() {
			r.Members = []sema.Member{{FullName: r.Name, Field: types.Field{Declared: types.Declared{Type: view.typ.Elem}, Pos: view.pos}}}
		}
		h.Resource = abi.Resource{
			Name: r.Name, Class: traits.Class, Kind: traits.Kind, Space: abi.NoSpace, Register: abi.NoRegister, Count: abi.Unbounded,
			Unused: b.shader.Features&h.feature() == 0, Counter: hasCounter(view.typ) && w.countsInHeap, Pos: b.text.Position(view.pos),
		}
		b.describeForVulkan(&h.Resource, r)
		list = append(list, h)
	}
	return list
}
