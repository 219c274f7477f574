package ssa

// A mark says which searches have come to a node.
type mark uint8

const (
	markPrecise mark = 1 << iota
	markLive
	markOrigin
	markSeen
	markAcyclic
)

// Live appends the leaves that any of needed depends on. This is the marking phase
// of dead-code removal: what it does not reach is dead. What any of precise depends
// on is computed without floating-point algebra.
func (g *Graph) Live(leaves []Leaf, needed, precise []Value) []Leaf {
	g.marks = append(g.marks[:0], make([]mark, len(g.nodes))...)
	if g.floats == FloatsPrecise {
		leaves = g.search(leaves, precise, markPrecise)[:len(leaves)]
	}
	return g.search(leaves, needed, markLive)
}

// AlsoLive appends the leaves that any of needed depends on and that Live has not given.
func (g *Graph) AlsoLive(leaves []Leaf, needed []Value) []Leaf {
	return g.search(leaves, needed, markLive)
}

// LiveCycles appends the leaves needed by those of bags that Live did not reach, but
// whose contents depend on the bag itself. DXC removes memory that nothing loads, and
// not memory whose loads only feed its own stores. It must follow Live.
func (g *Graph) LiveCycles(leaves []Leaf, bags []Value) []Leaf {
	work := 4 * len(g.nodes)
	for i, bag := range bags {
		if g.marks[bag]&(markLive|markAcyclic) != 0 {
			continue
		}
		if work < 0 || g.reachesItself(bag, &work) {
			leaves = g.search(leaves, bags[i:i+1], markLive)
		}
		g.marks[bag] |= markAcyclic
	}
	return leaves
}

// A Test is the condition of a branch inside a loop, with the two on which it is reached and the outermost loop.
type Test struct{ Cond, Context, Path, Loop Value }

// SelfDeciding appends what is needed for those of tests that Live did not reach, but that lie in a
// live loop and decide their own later values. DXC removes a branch only when nothing comes out
// of it, so it may keep such a one. It must follow Live.
func (g *Graph) SelfDeciding(needed []Value, tests []Test) []Value {
	work := 4 * len(g.nodes)
	for _, t := range tests {
		if g.marks[t.Loop]&markLive != 0 && g.marks[t.Cond]&markLive == 0 && (work < 0 || g.reachesItself(t.Cond, &work)) {
			needed = append(needed, t.Cond, t.Context, t.Path)
		}
	}
	return needed
}

// reachesItself searches the dead values that v depends on for v.
func (g *Graph) reachesItself(v Value, work *int) bool {
	seen, found := append(g.stack[:0], v), false
	for i := 0; i < len(seen) && !found; i++ {
		n := &g.nodes[seen[i]]
		if n.op <= opLeaf {
			continue
		}
		for _, operand := range [...]Value{n.a, n.b, n.c} {
			found = found || operand == v
			if g.marks[operand]&(markLive|markSeen) == 0 {
				g.marks[operand] |= markSeen
				seen = append(seen, operand)
			}
		}
	}
	for _, s := range seen {
		g.marks[s] &^= markSeen
	}
	g.stack, *work = seen, *work-len(seen)
	return found
}

// Origins appends the leaves that any of values may be, as opposed to those that only
// choose among them. It must follow Live.
func (g *Graph) Origins(leaves []Leaf, values []Value) []Leaf {
	if len(values) == 0 {
		return leaves
	}
	for i := range g.marks {
		g.marks[i] &^= markOrigin
	}
	return g.search(leaves, values, markOrigin)
}

func (g *Graph) search(leaves []Leaf, from []Value, m mark) []Leaf {
	stack := append(g.stack[:0], from...)
	for len(stack) > 0 {
		v := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if v < numFixed || g.marks[v]&m != 0 {
			continue
		}
		g.marks[v] |= m
		switch n := &g.nodes[v]; {
		case n.op == opLeaf:
			leaves = append(leaves, n.leaf())
		case n.op == opConstant, n.op == opVanished && g.marks[v]&markPrecise == 0:
		case m != markOrigin:
			stack = append(stack, n.c, n.b, n.a)
		case n.op == opSelect:
			stack = append(stack, n.c, n.b)
		case n.op == opEither || n.op == opPhi:
			stack = append(stack, n.b, n.a)
		case n.op == opWith:
			stack = append(stack, n.a)
		}
	}
	g.stack = stack
	return leaves
}
