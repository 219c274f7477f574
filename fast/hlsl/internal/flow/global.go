package flow

import (
	"strings"

	"github.com/dxabi/dxabi/fast/hlsl/internal/flow/ssa"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// A global is a variable that is neither a local nor a parameter.
type global struct {
	variable  *sema.Variable
	place     place
	constants []types.Constant // its value, if that is known

	// readAnywhere is the last lowering in which it is not known which parts of a groupshared variable are read.
	readAnywhere int32

	// Of a static.
	run        int32 // the lowering in which it has its slots
	started    slot  // says whether one declared in a function has been initialized
	escaped    bool  // code that is not lowered may read and write it
	assumed    int32 // the lowering in which its initializer has been assumed
	atStartUp  bool
	exportsGet bool // some export of the library may read it
	exportsSet bool // or write it
}

// A staticStore is a store to a static, which is needed if code that is not lowered may read that.
type staticStore struct {
	global int32
	needs  [4]ssa.Value
}

// A buffer is a resource, or one member of a constant or texture buffer.
type buffer struct {
	bufferKey
	inner []*sema.Resource // the resources inside that member
}

type bufferKey struct {
	resource *sema.Resource
	member   int32
}

func (a *Analyzer) bufferID(r *sema.Resource, member int32, inner []*sema.Resource) int32 {
	key := bufferKey{r, member}
	id, ok := a.bufferIDs[key]
	if !ok {
		id = int32(len(a.buffers))
		a.buffers, a.bufferIDs[key] = append(a.buffers, buffer{key, inner}), id
	}
	return id
}

// describe gives what is known of a global, without giving slots to a static.
func (a *Analyzer) describe(v *sema.Variable) *global {
	if missing := int(v.Index) + 1 - len(a.globals); missing > 0 {
		a.globals = append(a.globals, make([]*global, missing)...)
	}
	if g := a.globals[v.Index]; g != nil {
		return g
	}
	g := a.globalArena.New(global{variable: v, place: place{typ: v.Type, root: v.Index, modifiers: v.Modifiers, precise: v.Has(types.Precise)}})
	a.globals[v.Index] = g
	switch {
	case v.Storage == sema.GroupShared:
		g.place.space = inShared
	case v.Storage == sema.Uniform && v.Resource == nil:
		g.place.space = inDevice
	case v.Storage == sema.Uniform && v.Member < 0:
		g.place.space, g.place.root = inResources, a.bufferID(v.Resource, 0, v.Inner)
	case v.Storage == sema.Uniform:
		g.place.space, g.place.root = inUniforms, a.bufferID(v.Resource, v.Member, v.Inner)
	case v.Has(types.Const):
		g.constants = a.unit.Value(v)
		if g.constants != nil {
			g.place.space = inConstants
		}
	}
	return g
}

// global gives a global that is about to be read or written.
func (a *Analyzer) global(v *sema.Variable) *global {
	g := a.describe(v)
	if g.place.space != inSlots {
		return g
	}
	if g.run != a.run {
		a.createStatic(g)
	}
	if a.outOfLine > 0 && !v.Has(types.Const) {
		a.escape(g)
	}
	return g
}

// createStatic gives a static its slots and the value that it has when the entry point
// starts. That is put off until now so that statics that are not used cost nothing.
func (a *Analyzer) createStatic(g *global) {
	v, first, n := g.variable, len(a.statics), a.width(g.variable.Type)
	g.run, g.escaped = a.run, g.assumed == a.run && !v.Has(types.Const)
	g.place.at.slot = int32(firstStatic) + int32(first)
	g.started = firstStatic + slot(first+n)
	a.statics = append(a.statics, make([]cell, n+1)...)
	a.initial = append(a.initial, make([]ssa.Value, n+1)...)
	a.giveBags(slot(g.place.at.slot), v.Type)
	base := len(a.stack)
	a.pushZeros(v.Type)
	a.push(ssa.False)
	a.setInitial(first, base)
	if !g.atStartUp {
		a.initializeOutOfTurn(g, first)
	}
	if a.opts.Exports != nil && !v.Has(types.Const) {
		a.shareWithExports(g, first, n)
	}
}

// setInitial pops the first values of the static slots from an index on.
func (a *Analyzer) setInitial(first, base int) {
	for i, v := range a.stack[base:] {
		a.statics[first+i].value, a.initial[first+i] = v, v
		if bag := a.statics[first+i].bag; bag != ssa.None {
			a.graph.Put(bag, v)
		}
	}
	a.stack = a.stack[:base]
}

func (a *Analyzer) initializeOutOfTurn(g *global, first int) {
	body := a.unit.Initializer(g.variable)
	if body == nil || body.Code.X == nil {
		return
	}
	if a.thrifty() {
		a.escape(g)
		a.assume(body)
		return
	}
	loops, context, path, base := a.loops, a.context, a.path, len(a.stack)
	a.loops, a.context, a.path = nil, ssa.True, ssa.True
	a.initializing++
	a.evalInitializer(body, g.variable.Type)
	a.initializing--
	a.loops, a.context, a.path = loops, context, path
	for _, v := range a.stack[base:] {
		a.stores = append(a.stores, staticStore{global: g.place.root, needs: [4]ssa.Value{v}})
	}
	if g.place.precise {
		a.precise = append(a.precise, a.stack[base:]...)
	}
	a.setInitial(first, base)
}

// evalInitializer pushes the value that a static outside functions is declared with.
func (a *Analyzer) evalInitializer(body *sema.Body, t *types.Type) {
	caller, top := a.frame, a.top
	a.frame = frame{locals: len(a.locals)}
	a.noteUses(body.Code)
	a.evalAs(body.Code.X, t)
	a.frame, a.top = caller, top
}

// shareWithExports allows for what the other functions of a library do with a static.
func (a *Analyzer) shareWithExports(g *global, first, n int) {
	a.surveyLibrary()
	if a.opts.OnlyShaders && !a.outOfLineCall {
		return
	}
	g.place.pinned = g.exportsGet && g.exportsSet
	for i := first; g.exportsSet && i <= first+n; i++ {
		v := a.graph.Either(a.initial[i], ssa.None)
		a.statics[i].value, a.initial[i] = v, v
	}
}

// startUp runs the initializers that may have side effects, in their order.
func (a *Analyzer) startUp() {
	for _, v := range a.unit.Startup {
		a.describe(v).atStartUp = true
	}
	for i := 0; i < len(a.unit.Startup) && !a.exhausted(); i++ { // the list grows as bodies are checked
		v := a.unit.Startup[i]
		g, body := a.describe(v), a.unit.Initializer(v)
		g.atStartUp = true
		if g.place.space != inSlots || body == nil || body.Code.X == nil {
			continue
		}
		base := len(a.stack)
		a.evalInitializer(body, v.Type)
		p := a.global(v).place
		p.pinned = false
		a.store(&p, base)
		first := int(slot(p.at.slot) - firstStatic)
		copy(a.initial[first:], a.stack[base:])
		a.stack = a.stack[:base]
		if g.place.pinned {
			a.shareWithExports(g, first, a.width(v.Type))
		}
	}
	a.steps += len(a.unit.Startup)
	for i, c := range a.statics { // an initializer that has been put off may have run before or after a write
		if c.value != a.initial[i] {
			a.initial[i] = a.graph.Either(a.initial[i], c.value)
		}
	}
}

// declareStatic initializes a static inside a function, the first time that it is reached.
func (a *Analyzer) declareStatic(s *sema.Stmt) {
	if s.X == nil || a.describe(s.Var).place.space != inSlots {
		return
	}
	g := a.global(s.Var)
	p, first := g.place, a.graph.Not(a.read(g.started))
	if first == ssa.False {
		return
	}
	j := a.fork(first)
	base := len(a.stack)
	a.evalAs(s.X, p.typ)
	a.store(&p, base)
	a.stack = a.stack[:base]
	a.otherwise(j, first)
	a.rejoin(j, first)
	a.write(g.started, ssa.True)
}

// escape hands a static over to code that is not lowered.
func (a *Analyzer) escape(g *global) {
	if !g.escaped {
		g.escaped = true
		p := g.place
		p.shared = true
		a.clobber(&p, ssa.None)
	}
}

// keepEscapedStatics makes all that is ever stored in those needed.
func (a *Analyzer) keepEscapedStatics() {
	for i := range a.stores {
		if s := &a.stores[i]; a.globals[s.global].escaped || a.globals[s.global].readAnywhere == a.run {
			a.needed = append(a.needed, s.needs[:]...)
		}
	}
}

// isPrecise reports whether what is stored in a field, parameter or result is computed precisely.
func (a *Analyzer) isPrecise(f *types.Field) bool {
	for _, semantic := range a.opts.PreciseOutputs {
		if f.Semantic != 0 && strings.EqualFold(semantic, a.text.Name(f.Semantic)) {
			return true
		}
	}
	return f.Has(types.Precise)
}
