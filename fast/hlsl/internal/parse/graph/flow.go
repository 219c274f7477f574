// Package graph records what the values of a shader are computed from, so that
// the resources which its results depend on can be told from those that an
// optimizer drops.
//
// A [Graph] has a node for each variable and intermediate value, with edges to
// what it may be computed from. A function's parameters are leaves. That makes
// its nodes independent of its callers: a call depends on the callee's result,
// and on those arguments that [Graph.Inputs] finds behind that result.
//
// What is stored in a member of a struct, or in a static, counts only if that is
// read somewhere. The store is a gate, whose key is a node that every read
// depends on: see [Graph.Gate].
//
// A Graph serves one goroutine.
package graph

// A Node is a value. The zero Node depends on nothing, as a constant does.
type Node int32

// A Label is the caller's name, above zero, for a leaf that it wants to find again.
type Label int32

// An Owner is the function that nodes belong to.
type Owner int32

// Inputs is a set of parameters. Those from the 64th on count as one.
type Inputs uint64

// Input gives the set that holds parameter i.
func Input(i int) Inputs { return 1 << min(i, 63) }

// Has reports whether parameter i is in the set.
func (in Inputs) Has(i int) bool { return in&Input(i) != 0 }

// A Path says which edges a search follows.
type Path bool

// The paths.
const (
	Values     Path = false // all of them
	Identities Path = true  // none past [Graph.Content]: what an object may be, not what it was chosen by
)

// A role says what a node's operands are to it.
type role uint8

const (
	computed role = iota // from a and b
	content              // read out of the object a
	gate                 // a, if the key b is reached
	whole                // the struct a, and b for the keys of its members
)

type node struct {
	a, b    Node
	gates   Node // the latest gate that has this node for its key
	sibling Node // of a gate: the one before it with that key
	owner   Owner
	label   Label
	visited uint32 // the last search that came here
	input   uint8  // one more than the parameter's index
	role    role
}

// A Graph is a set of nodes. Call Reset before use.
type Graph struct {
	// Owner is given to new nodes.
	Owner Owner
	// Steps counts the nodes that searches have visited.
	Steps int

	nodes  []node
	stack  []Node
	search uint32
}

// Reset empties the graph.
func (g *Graph) Reset() {
	*g = Graph{nodes: append(g.nodes[:0], node{}), stack: g.stack}
}

func (g *Graph) add(n node) Node {
	n.owner = g.Owner
	g.nodes = append(g.nodes, n)
	return Node(len(g.nodes) - 1)
}

// Leaf makes a node that [Graph.Labels] reports.
func (g *Graph) Leaf(label Label) Node { return g.add(node{label: label}) }

// Parameter makes the variable of the owner's parameter i.
func (g *Graph) Parameter(i int) Node { return g.add(node{input: uint8(min(i, 63) + 1)}) }

// Variable makes a node that depends on initial, and later on what is assigned to it.
func (g *Graph) Variable(initial Node) Node { return g.add(node{a: initial}) }

// Content makes a value that was read out of an object.
func (g *Graph) Content(object Node) Node {
	if object == 0 {
		return 0
	}
	return g.add(node{a: object, role: content})
}

// Gate makes a value that matters only to a search that also comes to key.
func (g *Graph) Gate(value, key Node) Node {
	if value == 0 || key == 0 {
		return value
	}
	id := g.add(node{a: value, b: key, sibling: g.nodes[key].gates, role: gate})
	g.nodes[key].gates = id
	return id
}

// Whole makes a struct that is read with all its members, whose keys are given.
func (g *Graph) Whole(value, keys Node) Node {
	if value == 0 {
		return 0
	}
	return g.add(node{a: value, b: keys, role: whole})
}

// Unread undoes [Graph.Whole], for a struct that is only moved or picked from.
func (g *Graph) Unread(value Node) Node {
	if n := &g.nodes[value]; n.role == whole {
		return n.a
	}
	return value
}

// Join gives a value that depends on a and b.
func (g *Graph) Join(a, b Node) Node {
	switch {
	case a == 0 || a == b:
		return b
	case b == 0:
		return a
	}
	return g.add(node{a: a, b: b})
}

// Assign makes a variable, and all that has read it, depend on value too.
func (g *Graph) Assign(variable, value Node) {
	joined := g.Join(g.nodes[variable].b, value)
	g.nodes[variable].b = joined
}

// Inputs gives the parameters of the current owner that from depends on. It takes
// every gate to be open, since the callers are yet to be read.
func (g *Graph) Inputs(from Node, path Path) (inputs Inputs) {
	g.walk(from, path, true, func(n *node) {
		if n.input != 0 {
			inputs |= Input(int(n.input) - 1)
		}
	})
	return inputs
}

// Labels appends the label of each leaf that from depends on, once.
func (g *Graph) Labels(labels []Label, from Node, path Path) []Label {
	g.walk(from, path, false, func(n *node) {
		if n.label != 0 {
			labels = append(labels, n.label)
		}
	})
	return labels
}

// walk visits what from depends on, earlier operands first.
func (g *Graph) walk(from Node, path Path, ownOnly bool, visit func(*node)) {
	g.search++
	stack := append(g.stack[:0], from)
	for len(stack) > 0 {
		id := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		n := &g.nodes[id]
		if id == 0 || n.visited == g.search || ownOnly && n.owner != g.Owner || path == Identities && n.role == content {
			continue
		}
		n.visited = g.search
		g.Steps++
		visit(n)
		switch {
		case n.role != gate:
			stack = append(stack, n.b, n.a)
		case ownOnly || g.nodes[n.b].visited == g.search:
			stack = append(stack, n.a)
		}
		if n.gates != 0 && !ownOnly {
			stack = g.open(stack, n)
		}
	}
	g.stack = stack
}

// open pushes what is behind the gates of a key that the search has stopped at.
func (g *Graph) open(stack []Node, key *node) []Node {
	for id := key.gates; id != 0; id = g.nodes[id].sibling {
		if g.Steps++; g.nodes[id].visited == g.search {
			stack = append(stack, g.nodes[id].a)
		}
	}
	return stack
}
