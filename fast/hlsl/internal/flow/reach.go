package flow

import (
	"cmp"
	"math"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/flow/ssa"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// A Reach is what running a function needs. Its lists have no set order, and only
// Resources and Counters are free of repeats.
type Reach struct {
	Resources []*sema.Resource
	Counters  []*sema.Resource // those that may have their counters used
	Members   []Member
	Externals []*sema.Function // called, and not defined
	Uses      []sema.Use
	Calls     []Call
	Features  abi.Features
	Payload   *types.Type // what it gives to DispatchMesh, or nil

	// Inputs are the components of its parameters that it reads, and Outputs those
	// that it writes. They are not complete if NoComponents is set.
	Inputs, Outputs []Component
	NoComponents    bool

	GroupShared uint32 // bytes
	// Approximate says that some code was not followed, and so counts as using more than it may.
	Approximate bool

	paths []int32
	seen  map[*sema.Resource]bool
}

// A Member is a part of a constant or texture buffer that is read.
type Member struct {
	Resource *sema.Resource
	// Path has its index among the buffer's members, and then that of a field for each
	// struct on the way to it. All that is inside it is read.
	Path []int32
	// Dynamic says, instead, that it is an array or matrix whose rows are chosen at run time.
	Dynamic bool
}

// A Component is one scalar of an entry point's parameter, or of one element if that is a
// patch or a stream. They count as in an initializer list. Parameter may be [Result].
type Component struct{ Parameter, Index int32 }

// A Call passes a struct to other ray-tracing shaders, or takes one from them.
type Call struct {
	Kind abi.RayCallKind
	Type *types.Type
	Pos  pp.Pos
}

func (r *Reach) reset() {
	*r = Reach{
		Resources: r.Resources[:0], Counters: r.Counters[:0], Members: r.Members[:0], Externals: r.Externals[:0], Uses: r.Uses[:0],
		Calls: r.Calls[:0], Inputs: r.Inputs[:0], Outputs: r.Outputs[:0], paths: r.paths[:0], seen: r.seen,
	}
}

// The kinds of leaf, with what their numbers mean. A buffer is an index into
// [Analyzer.buffers], and a member is numbered as in [offsets].
const (
	leafResource  ssa.LeafKind = iota // a handle: buffer, 0, element
	leafMember                        // buffer, member, what tells this read from others
	leafDynamic                       // buffer, member
	leafWhole                         // buffer, with all that is in it
	leafContents                      // a handle as a value: all that is in the constant buffers that it may be
	leafCounter                       // a handle as a value: the counters of the buffers that it may be
	leafCounted                       // buffer
	leafShared                        // global, member, 1 + component if that is a variable of its own
	leafInput                         // parameter, 0, component
	leafOutput                        // parameter, 0, component
	leafParameter                     // an entry point's parameter that is an object
	leafNote                          // an index into the notes
)

func (a *Analyzer) leaf(kind ssa.LeafKind, x, y, z int32) ssa.Value {
	return a.graph.Leaf(ssa.Leaf{Kind: kind, X: x, Y: y, Z: z})
}

// A note is one of the rarer things that code may need. A call without a kind is of DispatchMesh.
type note struct {
	external *sema.Function
	call     Call
	features abi.Features
	isGuess  bool // what needs it may be simpler to DXC than it is here
}

func (a *Analyzer) note(n note) ssa.Value {
	if last := len(a.notes) - 1; last < 0 || a.notes[last] != n {
		a.notes = append(a.notes, n)
	}
	return a.leaf(leafNote, int32(len(a.notes)-1), 0, 0)
}

func (a *Analyzer) heapLeaf(e *sema.Expr) ssa.Value { return a.note(note{features: e.Feature()}) }

// collect removes dead code, and describes what is left.
func (a *Analyzer) collect(r *Reach, fn *sema.Function) {
	leaves := a.graph.Live(append(a.leaves[:0], a.assumed...), a.needed, a.precise)
	leaves = a.graph.LiveCycles(leaves, a.bags)
	certain := len(leaves)
	leaves = a.graph.AlsoLive(leaves, a.graph.SelfDeciding(a.doubtful, a.tests))
	a.approximate = a.approximate || len(leaves) > certain
	leaves = a.resolveHandles(leaves, leafContents, leafWhole)
	leaves = a.resolveHandles(leaves, leafCounter, leafCounted)
	for i := range leaves {
		if leaves[i].Kind <= leafMember {
			leaves[i].Z = 0
		}
	}
	slices.SortFunc(leaves, func(x, y ssa.Leaf) int {
		return cmp.Or(cmp.Compare(x.Kind, y.Kind), cmp.Compare(x.X, y.X), cmp.Compare(x.Y, y.Y), cmp.Compare(x.Z, y.Z))
	})
	a.leaves = slices.Compact(leaves)

	if r.seen == nil {
		r.seen = map[*sema.Resource]bool{}
	}
	var shared sharedMemory
	for _, l := range a.leaves {
		switch l.Kind {
		case leafResource:
			r.use(a.buffers[l.X].resource)
		case leafMember, leafDynamic:
			a.readMember(r, l)
		case leafWhole:
			a.readWhole(r, a.buffers[l.X])
		case leafCounted:
			r.Counters = append(r.Counters, a.buffers[l.X].resource)
		case leafShared:
			shared.add(a, l)
		case leafInput:
			r.Inputs = append(r.Inputs, Component{l.X, l.Z})
		case leafOutput:
			r.Outputs = append(r.Outputs, Component{l.X, l.Z})
		case leafNote:
			r.add(a.notes[l.X])
		}
	}
	for _, resource := range r.Resources {
		delete(r.seen, resource)
	}
	if a.anyCounter {
		r.Counters = append(r.Counters[:0], r.Resources...)
	}
	r.Uses = append(r.Uses, a.uses...)
	r.GroupShared = uint32(min(shared.size, math.MaxUint32))
	r.Approximate, r.NoComponents = r.Approximate || a.approximate, a.exhausted() || a.anyComponent || a.survey(fn).body == nil
	a.unitSteps += len(a.leaves)
}

// resolveHandles appends a leaf of the kind to for each resource that the handle in a leaf of the kind from may be.
func (a *Analyzer) resolveHandles(leaves []ssa.Leaf, from, to ssa.LeafKind) []ssa.Leaf {
	handles := a.stack[:0]
	for _, l := range leaves {
		if l.Kind == from {
			handles = append(handles, ssa.Value(l.X))
		}
	}
	all := a.graph.Origins(leaves, handles)
	kept := all[:len(leaves)]
	for _, l := range all[len(kept):] {
		if l.Kind == leafResource {
			kept = append(kept, ssa.Leaf{Kind: to, X: l.X})
		}
	}
	return kept
}

func (r *Reach) use(resource *sema.Resource) {
	if resource != nil && !r.seen[resource] {
		r.seen[resource] = true
		r.Resources = append(r.Resources, resource)
	}
}

func (r *Reach) add(n note) {
	switch {
	case n.external != nil:
		r.Externals = append(r.Externals, n.external)
	case n.call.Kind != abi.CallNone:
		r.Calls = append(r.Calls, n.call)
	case n.call.Type != nil:
		r.Payload = n.call.Type
	}
	r.Features |= n.features
	r.Approximate = r.Approximate || n.isGuess
}

func (a *Analyzer) readWhole(r *Reach, b buffer) {
	for _, inner := range b.inner {
		if inner != nil {
			a.readWhole(r, buffer{bufferKey: bufferKey{resource: inner}})
		}
	}
	if int(b.member) >= len(b.resource.Members) {
		r.use(b.resource)
	} else if b.resource.Members[b.member].Innermost().Kind != types.KindObject {
		r.use(b.resource)
		r.paths = append(r.paths, b.member)
		r.Members = append(r.Members, Member{Resource: b.resource, Path: r.paths[len(r.paths)-1:]})
	}
}

func (a *Analyzer) readMember(r *Reach, l ssa.Leaf) {
	b, first := a.buffers[l.X], len(r.paths)
	if l.Kind == leafMember {
		r.use(b.resource)
	}
	if int(b.member) >= len(b.resource.Members) {
		return
	}
	r.paths = append(r.paths, b.member)
	for t, member := b.resource.Members[b.member].Type, l.Y; member > 0; {
		var field int
		field, t, member = a.descend(t, member)
		r.paths = append(r.paths, int32(field))
	}
	r.Members = append(r.Members, Member{b.resource, r.paths[first:], l.Kind == leafDynamic})
}

// descend gives the field of t that holds a member other than t itself, its type, and
// the member's number in that.
func (a *Analyzer) descend(t *types.Type, member int32) (field int, inner *types.Type, rest int32) {
	t = t.Innermost()
	if t.Kind != types.KindStruct || len(t.Record.Fields) == 0 {
		return 0, t, 0
	}
	fields := a.shapeOf(t).fields
	field, found := slices.BinarySearchFunc(fields, member, func(o offsets, member int32) int { return cmp.Compare(o.member, member) })
	if !found {
		field--
	}
	return field, t.Record.Fields[field].Type, member - fields[field].member
}
