package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// The rules here are those of the Work Graphs specification, for a graph that includes all
// of the libraries' nodes under the IDs that they declare.

// maxGraphDepth is D3D12_WORK_GRAPHS_MAX_NODE_DEPTH.
const maxGraphDepth = 32

// A nodeArray is the nodes that share a name. For depth and cycles they count as one.
type nodeArray struct {
	name    string
	nodes   []*export // by index
	feeds   []edge
	sharers []*nodeArray // those with a node that shares the input of one of its own

	visiting bool
	depth    uint64     // of the longest chain that starts with it; zero until that is known
	levels   uint32     // that it takes in that chain: more than 1 if its node there recurses
	next     *nodeArray // in that chain
}

// An edge leads from a node to the array of another.
type edge struct {
	from *export
	to   *nodeArray
}

// A graph is a work graph being checked.
type graph struct {
	*state
	arrays    map[string]*nodeArray
	recursive map[*export]bool    // the nodes that output to themselves
	fedBy     map[*export]*export // a node that outputs to each, other than itself
}

// levels gives how much of the graph's depth a node takes.
func (g graph) levels(e *export) uint32 {
	if g.recursive[e] {
		return e.Node.MaxRecursionDepth
	}
	return 1
}

func (s *state) workGraph() {
	g := graph{s, map[string]*nodeArray{}, map[*export]bool{}, map[*export]*export{}}
	var order []*nodeArray
	for _, e := range s.exports {
		if e.Node == nil {
			continue
		}
		name := e.Node.ID.Name
		if g.arrays[name] == nil {
			g.arrays[name] = &nodeArray{name: name}
			order = append(order, g.arrays[name])
		}
		g.arrays[name].nodes = append(g.arrays[name].nodes, e)
	}
	for _, a := range order {
		g.array(a)
	}
	for _, a := range order {
		for _, e := range a.nodes {
			for i := range e.Node.Outputs {
				g.output(a, e, &e.Node.Outputs[i])
			}
		}
	}
	for _, a := range order {
		for _, e := range a.nodes {
			g.sharedInput(a, e)
		}
	}
	var deepest *nodeArray
	for _, a := range order {
		g.measure(a)
		if deepest == nil || a.depth > deepest.depth {
			deepest = a
		}
	}
	if deepest != nil && deepest.depth > maxGraphDepth {
		g.tooDeep(deepest)
	}
}

// array sorts an array's nodes, and applies "Node array constraints".
func (g graph) array(a *nodeArray) {
	slices.SortStableFunc(a.nodes, func(x, y *export) int { return cmp.Compare(x.Node.ID.Index, y.Node.ID.Index) })
	for i, e := range a.nodes[1:] {
		before, n := a.nodes[i], e.Node
		var f finding
		switch {
		case before.Node.ID == n.ID:
			f = g.warn(CodeNodeArray, e.pos, "%q and %q are both the node %q, so one graph cannot include both", before.Name, e.Name, n.ID.String()).
				fix("give one another [NodeID], or have the host rename it or leave it out")
		case before.Node.Launch != n.Launch:
			f = g.fail(CodeNodeArray, e.pos, "the node %q has the launch type %v, but %q in the same array has %v", n.ID.String(), n.Launch, before.Node.ID.String(), before.Node.Launch).
				fix("give all the nodes of an array one [NodeLaunch]")
		case before.Node.Input.Size != n.Input.Size:
			f = g.fail(CodeNodeArray, e.pos, "the node %q takes records of %d bytes, but %q in the same array takes %d", n.ID.String(), n.Input.Size, before.Node.ID.String(), before.Node.Input.Size).
				fix("give all the nodes of an array one record struct")
		case before.Node.Input.Writable != n.Input.Writable:
			f = g.fail(CodeNodeArray, e.pos, "only one of the nodes %q and %q, which are in one array, can write to its input", before.Node.ID.String(), n.ID.String()).
				fix("give all the nodes of an array an RW input, or none")
		case hasFixedGrid(before.Node) != hasFixedGrid(n):
			f = g.fail(CodeNodeArray, e.pos, "only one of the nodes %q and %q, which are in one array, has a fixed dispatch grid", before.Node.ID.String(), n.ID.String()).
				fix("give all the nodes of an array [NodeDispatchGrid], or none")
		}
		f.also(before.pos, "the other is here")
	}
	a.nodes = slices.CompactFunc(a.nodes, func(x, y *export) bool { return x.Node.ID == y.Node.ID })
}

func hasFixedGrid(n *abi.Node) bool { return n.DispatchGrid != [3]uint32{} }

// nodesFrom gives the nodes that exist among count of them from first on.
func (g graph) nodesFrom(first abi.NodeID, count abi.Count) []*export {
	a := g.arrays[first.Name]
	if a == nil {
		return nil
	}
	at := func(index uint64) int {
		i, _ := slices.BinarySearchFunc(a.nodes, index, func(e *export, index uint64) int { return cmp.Compare(uint64(e.Node.ID.Index), index) })
		return i
	}
	return a.nodes[at(uint64(first.Index)):at(uint64(first.Index)+uint64(count))]
}

// output checks one edge, or one for each node of an output array.
func (g graph) output(from *nodeArray, producer *export, out *abi.NodeOutput) {
	pos, count := place(out.Pos, producer.pos), max(out.ArraySize, 1)
	consumers := g.nodesFrom(out.To, count)
	if !g.step(1 + len(consumers)) {
		return
	}
	if uint64(len(consumers)) < uint64(count) && !out.AllowSparse && count != abi.Unbounded && !g.collection {
		absent := out.To
		for _, e := range consumers {
			if e.Node.ID.Index == absent.Index {
				absent.Index++
			}
		}
		g.fail(CodeNodeMissing, pos, "the node %q outputs to %q, and there is no such node", producer.Node.ID.String(), absent.String()).
			fix("add the library that has it, correct the name with [NodeID], or mark the output [AllowSparseNodes]")
	}
	for _, consumer := range consumers {
		g.records(pos, producer, "sends", &out.NodeRecord, consumer)
		if consumer != producer {
			from.feeds = append(from.feeds, edge{producer, g.arrays[out.To.Name]})
			g.fedBy[consumer] = producer
		} else if producer.Node.MaxRecursionDepth == 0 {
			g.fail(CodeGraphCycle, pos, "the node %q outputs to itself, and does not say how deep that may go", producer.Node.ID.String()).
				fix("give it [NodeMaxRecursionDepth(n)]")
		} else {
			g.recursive[producer] = true
		}
	}
	from.feeds = slices.Compact(from.feeds)
}

// sharedInput applies "Sharing input records across nodes".
func (g graph) sharedInput(a *nodeArray, e *export) {
	of := e.Node.ShareInputOf
	if of.Name == "" {
		return
	}
	if owners := g.nodesFrom(of, 1); len(owners) > 0 {
		g.records(e.pos, owners[0], "shares", &owners[0].Node.Input, e)
		g.mayShare(e, owners[0])
		g.arrays[of.Name].sharers = append(g.arrays[of.Name].sharers, a)
	} else if !g.collection {
		g.fail(CodeNodeMissing, e.pos, "the node %q shares the input of %q, and there is no such node", e.Node.ID.String(), of.String()).
			fix("add the library that has it, or correct [NodeShareInputOf]")
	}
}

// mayShare checks that nothing else starts a node that shares an input, and that the input
// is one that can be shared.
func (g graph) mayShare(e, owner *export) {
	var obstacle string
	switch producer := g.fedBy[e]; {
	case producer != nil:
		obstacle = sprintf("%q outputs to it directly", producer.Node.ID.String())
	case g.recursive[e] || g.recursive[owner]:
		obstacle = "one of the two outputs to itself"
	case e.Node.Input.Writable || owner.Node.Input.Writable:
		obstacle = "one of the two can write to it"
	default:
		return
	}
	g.fail(CodeNodeRecord, e.pos, "the node %q cannot share the input of %q, since %s", e.Node.ID.String(), owner.Node.ID.String(), obstacle).
		also(owner.pos, "%q is here", owner.Node.ID.String()).fix("remove [NodeShareInputOf], and send the node records of its own")
}

// records compares what one node sends or shares with what another takes.
func (g graph) records(pos abi.Position, from *export, verb string, given *abi.NodeRecord, to *export) {
	taken := &to.Node.Input
	how := contrastData(given.Size, taken.Size, given.Type, taken.Type)
	if how == "" && given.TrackSharing != taken.TrackSharing {
		how = "only one has [NodeTrackRWInputSharing]"
	}
	if how != "" {
		g.add(errorIf(given.Size != taken.Size), CodeNodeRecord, pos, "the records that the node %q %s are not those that %q takes: %s", from.Node.ID.String(), verb, to.Node.ID.String(), how).
			also(place(taken.Pos, to.pos), "the input of %q is here", to.Node.ID.String()).fix("use one struct in both nodes")
	}
}

// measure works out the longest chain from an array, and reports the cycles on the way. A node's
// recursion lengthens only its own chains, and not those of the rest of its array.
func (g graph) measure(a *nodeArray) {
	if a.depth != 0 {
		return
	}
	a.visiting = true
	for _, e := range a.nodes {
		a.levels = max(a.levels, g.levels(e))
	}
	depth := uint64(a.levels)
	for _, fed := range a.feeds {
		if !g.step(len(fed.to.sharers)) {
			break
		}
		for _, next := range append([]*nodeArray{fed.to}, fed.to.sharers...) {
			if next.visiting {
				g.cycle(a, next)
				continue
			}
			g.measure(next)
			if levels := g.levels(fed.from); uint64(levels)+next.depth > depth {
				depth, a.levels, a.next = uint64(levels)+next.depth, levels, next
			}
		}
	}
	a.visiting, a.depth = false, depth
}

func (g graph) cycle(from, to *nodeArray) {
	if from == to {
		g.fail(CodeGraphCycle, from.nodes[0].pos, "a node of the array %q outputs to another of the same array", from.name).
			fix("put the two in arrays of different names")
		return
	}
	g.fail(CodeGraphCycle, from.nodes[0].pos, "the node %q outputs to %q, which leads back to it, and only a node that outputs to itself may recurse", from.name, to.name).
		also(to.nodes[0].pos, "%q is here", to.name).fix("merge the nodes into one that recurses, or repeat them under other IDs")
}

func (g graph) tooDeep(start *nodeArray) {
	var chain []string
	for a := start; a != nil && len(chain) <= maxGraphDepth; a = a.next {
		if a.levels > 1 {
			chain = append(chain, sprintf("%s (%d levels)", a.name, a.levels))
		} else {
			chain = append(chain, clip(a.name))
		}
	}
	g.fail(CodeGraphDepth, start.nodes[0].pos, "the work graph is %d nodes deep, and the most is %d: %s", start.depth, maxGraphDepth, strings.Join(chain, " > ")).
		fix("lower a [NodeMaxRecursionDepth], or split the graph")
}
