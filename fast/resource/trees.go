package resource

import (
	"math/bits"
	"slices"
)

// The two trees here answer in O(log n) what ref/resource answers by scanning
// every span. BenchmarkAssignGrowth measures the gain.

// A prefixMax is a Fenwick tree: a list of numbers that only increase.
type prefixMax []int

func (p *prefixMax) reset(n int) {
	*p = slices.Grow((*p)[:0], n)[:n]
	clear(*p)
}

// raise makes the number at i at least v.
func (p prefixMax) raise(i, v int) {
	for ; i < len(p); i |= i + 1 {
		p[i] = max(p[i], v)
	}
}

// max gives the greatest of the first n numbers, or 0.
func (p prefixMax) max(n int) (v int) {
	for ; n > 0; n &= n - 1 {
		v = max(v, p[n-1])
	}
	return v
}

// A gapTree holds the runs of free registers, lowest first. Registers are only
// taken from a gap's start, so gaps shrink and never split.
type gapTree struct {
	gaps []gap
	// largest is a binary tree in heap order, from 1. Its second half are the
	// gaps' sizes, and each other node is the larger of its children.
	largest []uint64
}

type gap struct{ start, end uint64 }

func (t *gapTree) reset() { t.gaps = t.gaps[:0] }

// add appends a gap, unless it is empty.
func (t *gapTree) add(start, end uint64) {
	if start < end {
		t.gaps = append(t.gaps, gap{start, end})
	}
}

// finish appends the gap above all spans, even if it is empty, and builds the tree.
func (t *gapTree) finish(start, end uint64) {
	t.gaps = append(t.gaps, gap{min(start, end), end})
	leaves := 1 << bits.Len(uint(len(t.gaps)-1))
	t.largest = slices.Grow(t.largest[:0], 2*leaves)[:2*leaves]
	clear(t.largest)
	for i, g := range t.gaps {
		t.largest[leaves+i] = g.end - g.start
	}
	for node := leaves - 1; node > 0; node-- {
		t.largest[node] = max(t.largest[2*node], t.largest[2*node+1])
	}
}

// takeFirst takes n registers from the lowest gap that has them and gives the
// first, or registerCount if there is no such gap.
func (t *gapTree) takeFirst(n uint64) uint64 {
	if t.largest[1] < n {
		return registerCount
	}
	node, leaves := 1, len(t.largest)/2
	for node < leaves {
		node *= 2
		if t.largest[node] < n {
			node++
		}
	}
	return t.take(node-leaves, n)
}

// takeLast takes all the registers above every span and gives the first, or
// registerCount if there are none.
func (t *gapTree) takeLast() uint64 {
	last := len(t.gaps) - 1
	return t.take(last, t.gaps[last].end-t.gaps[last].start)
}

func (t *gapTree) take(i int, n uint64) uint64 {
	start := t.gaps[i].start
	t.gaps[i].start += n
	node := len(t.largest)/2 + i
	t.largest[node] -= n
	for node /= 2; node > 0; node /= 2 {
		t.largest[node] = max(t.largest[2*node], t.largest[2*node+1])
	}
	return start
}
