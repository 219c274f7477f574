package flow

import (
	"github.com/dxabi/dxabi/fast/hlsl/internal/flow/ssa"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
	"github.com/dxabi/dxabi/fast/internal/arena"
)

// Options are the settings that change what the optimizer removes.
type Options struct {
	StrictFloats   bool     // -Gis
	Unoptimized    bool     // -Od
	PreciseOutputs []string // -precise-output
	// Exports are the functions of a library, which share its statics. They are nil
	// for a single shader.
	Exports []*sema.Function
	// OnlyShaders says that all of Exports are shaders. DXC then gives each its own statics.
	OnlyShaders bool
}

// The bounds on work, in steps. A step is about one scalar operation or one move.
const (
	// stepsPerEntry is where loops stop being unrolled and calls inlined. At twice
	// that, lowering is given up, and all that the entry point names is used.
	stepsPerEntry = 1 << 21
	// stepsPerUnit is shared by a library's functions, each of which adds stepsPerExport.
	stepsPerUnit   = 1 << 23
	stepsPerExport = 1 << 11
	// mostSteps is where a unit is refused, since even listing what is named takes too long.
	mostSteps = 1 << 27
	// deepest is how deeply expressions, statements and calls nest before calls stop being inlined.
	deepest = 1 << 14
)

// An Analyzer finds what the functions of a unit use. Call Reset before use.
type Analyzer struct {
	opts Options
	text *source.Text
	unit *sema.Unit

	// What is learnt once for the unit.
	shapes        map[*types.Type]*shape
	surveys       []*survey // by function
	updates       map[*sema.Stmt][]int32
	globals       []*global // by variable
	buffers       []buffer
	bufferIDs     map[bufferKey]int32
	unitSteps     int
	allowance     int
	hasLibrary    bool // the statics that the exports read and write are known
	outOfLineCall bool // an export may call a [noinline] function
	arenas

	run int32 // counts lowerings, to tell current marks from old ones
	lowering
	scratch
}

// A lowering is the state of the work on one entry point.
type lowering struct {
	steps, budget int
	depth         int
	approximate   bool
	deciding      bool // conditions that DXC decides only sometimes are taken to be decided; see erratic.go
	sawErratic    bool // there has been such a condition
	rewritten     bool // a loop is being unrolled that DXC rewrites with flags
	anyComponent  bool // a patch or a stream is used, and it is not known how
	anyCounter    bool // the counter of some buffer is used, and it is not known which

	// Control. The code at hand runs if context and path are true; path starts anew in
	// each function and loop, and is False where the code cannot be reached.
	context, path ssa.Value
	cases         ssa.Value // true in the cases around the code at hand, which DXC only sometimes uses
	frame         frame
	inner         *join
	lowest        int   // the least depth of a join that has been jumped to from inside inner
	forks         int   // counts branches
	clock         int32 // orders writes, joins and loops
	top           slot  // the first free one
	epoch         int32 // counts side effects, after which DXC reads a constant buffer again

	initializing int // how many initializers of statics are being lowered out of their turn
	unrolling    int // how many loops are being unrolled
	outOfLine    int // how many functions that DXC does not inline are being lowered
}

// scratch is memory that each lowering starts afresh.
type scratch struct {
	graph        ssa.Graph
	stack        []ssa.Value // the slots of expressions
	cells        []cell      // of locals, by slot
	statics      []cell
	initial      []ssa.Value // of each of statics
	trail        []change
	locals       []place
	loops        []*loop
	hints        map[loopKey][]slot
	needed       []ssa.Value // by effects
	doubtful     []ssa.Value // that DXC may compute though nothing needs them
	tests        []ssa.Test  // in loops that are not unrolled
	unchanged    []slot      // that were given their constant again in such a loop
	bags         []ssa.Value // of the arrays that are accessed at a varying index
	precise      []ssa.Value
	assumed      []ssa.Leaf // needed whatever becomes of the graph
	stores       []staticStore
	sharedBags   map[ssa.Value]ssa.Value // by leaf
	sharedArrays map[*sema.Stmt][]int32  // the bags of each array that is declared in an unrolled loop
	notes        []note
	uses         []sema.Use
	seenUses     map[*sema.Stmt]int32 // the last run in which the statement was reached
	pending      []*sema.Body         // to be assumed

	least      Reach // what is needed if deciding is set
	spareJoins []*join
	spareLoops []*loop
	merging    []merging
	leaves     []ssa.Leaf
	scalars    []types.Scalar
	offsets    arena.Arena[int32]
}

type arenas struct {
	shapeArena  arena.Arena[shape]
	fieldArena  arena.Arena[offsets]
	surveyArena arena.Arena[survey]
	flagArena   arena.Arena[bool]
	globalArena arena.Arena[global]
}

// Reset starts on a translation unit.
func (a *Analyzer) Reset(text *source.Text, unit *sema.Unit, opts Options) {
	a.text, a.unit, a.opts, a.graph.Plain = text, unit, opts, opts.Unoptimized
	if a.shapes == nil {
		a.shapes, a.updates, a.bufferIDs = map[*types.Type]*shape{}, map[*sema.Stmt][]int32{}, map[bufferKey]int32{}
		a.hints, a.seenUses, a.sharedBags = map[loopKey][]slot{}, map[*sema.Stmt]int32{}, map[ssa.Value]ssa.Value{}
		a.sharedArrays = map[*sema.Stmt][]int32{}
	}
	clear(a.shapes)
	clear(a.updates)
	clear(a.bufferIDs)
	clear(a.hints)
	clear(a.seenUses)
	a.surveys, a.globals, a.buffers = a.surveys[:0], a.globals[:0], a.buffers[:0]
	a.run, a.unitSteps, a.allowance, a.hasLibrary, a.outOfLineCall = 0, 0, stepsPerUnit, false, false
	a.shapeArena.Reset()
	a.fieldArena.Reset()
	a.surveyArena.Reset()
	a.flagArena.Reset()
	a.globalArena.Reset()
}

// Reach sets r, whose lists it reuses, to what a function needs when the pipeline or
// another library calls it.
func (a *Analyzer) Reach(r *Reach, fn *sema.Function) {
	r.reset()
	if a.unitSteps > mostSteps {
		return
	}
	a.allowance += stepsPerExport
	floats := ssa.FloatsFast
	if a.opts.StrictFloats {
		floats = ssa.FloatsStrict
	}
	a.lower(fn, floats, false)
	if a.graph.Vanished && len(a.precise) > 0 {
		floats = ssa.FloatsPrecise
		a.lower(fn, floats, false)
	}
	a.collect(r, fn)
	if a.sawErratic && !r.Approximate {
		a.lower(fn, floats, true)
		a.least.reset()
		a.collect(&a.least, fn)
		r.Approximate = !r.isAsSmallAs(&a.least)
	}
	if a.unitSteps > mostSteps {
		a.text.Error(fn.Result.Pos, source.CodeSourceLimit, "finding what the exports use takes more than %d steps, which is the limit", mostSteps)
	}
}

func (a *Analyzer) lower(fn *sema.Function, floats ssa.Floats, deciding bool) {
	a.run++
	a.lowering = lowering{
		budget:  min(stepsPerEntry, max(a.allowance-a.unitSteps, stepsPerExport)),
		context: ssa.True, path: ssa.True, cases: ssa.True, deciding: deciding,
	}
	a.graph.Reset(floats)
	a.offsets.Reset()
	clear(a.sharedBags)
	clear(a.sharedArrays)
	a.stack, a.statics, a.initial, a.trail, a.locals = a.stack[:0], a.statics[:0], a.initial[:0], a.trail[:0], a.locals[:0]
	a.needed, a.precise, a.assumed, a.stores = a.needed[:0], a.precise[:0], a.assumed[:0], a.stores[:0]
	a.notes, a.uses, a.bags, a.doubtful = a.notes[:0], a.uses[:0], a.bags[:0], a.doubtful[:0]
	a.tests, a.unchanged = a.tests[:0], a.unchanged[:0]

	outermost := a.open()
	outermost.start = 0
	a.startUp()
	a.enter(fn)
	a.release(outermost)
	if a.exhausted() {
		a.assumeEntry(fn)
	}
	a.keepEscapedStatics()
	a.unitSteps += a.steps
}

// thrifty reports whether work is to be saved at the cost of precision.
func (a *Analyzer) thrifty() bool { return a.steps > a.budget || a.depth > deepest }

// exhausted reports whether lowering has been given up.
func (a *Analyzer) exhausted() bool { return a.steps > 2*a.budget }

// keep makes values part of something that leaves the shader, if the code at hand runs.
func (a *Analyzer) keep(values ...ssa.Value) {
	if a.path != ssa.False {
		a.needed = append(append(a.needed, values...), a.context, a.path)
		a.epoch++
	}
}
