package arena

import (
	"slices"
	"testing"
)

func TestValuesStartAtZeroAndStayApart(t *testing.T) {
	var a Arena[int]
	for _, sizes := range [][]int{{1, 7, 3, 5000, 0, 2}, {5000, 1, 9}, {keptValues + 1, 4}, {3, 2000}} {
		a.Reset()
		var lists [][]int
		for i, n := range sizes {
			list := a.Make(n)
			if len(list) != n || cap(list) != n || slices.ContainsFunc(list, func(v int) bool { return v != 0 }) {
				t.Fatalf("Make(%d) gives %d values, room for %d, or stale ones", n, len(list), cap(list))
			}
			for j := range list {
				list[j] = i + 1
			}
			lists = append(lists, list)
		}
		for i, list := range lists {
			if slices.ContainsFunc(list, func(v int) bool { return v != i+1 }) {
				t.Errorf("list %d of %v was overwritten", i, sizes)
			}
		}
	}
	if a.room > keptValues {
		t.Errorf("room for %d values is kept", a.room)
	}
}

func TestTheSameWorkAgainAllocatesNothing(t *testing.T) {
	var a Arena[int]
	work := func() {
		for _, n := range []int{3, 4096, 70} {
			a.Reset()
			for range 20 {
				a.Make(n)
			}
		}
	}
	if n := testing.AllocsPerRun(1, work); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestSingleValuesForgetTheLastUse(t *testing.T) {
	var a Arena[int]
	old := a.New(7)
	a.Reset()
	if again := a.Zero(); again != old || *again != 0 {
		t.Errorf("got %d at %p, after 7 at %p", *again, again, old)
	}
}

func TestListsNest(t *testing.T) {
	var l List[int]
	outer := l.Mark()
	l.Push(1)
	mark := l.Mark()
	l.Push(2)
	inner := l.Finish(mark)
	l.Push(3)
	if got := l.Finish(outer); !slices.Equal(got, []int{1, 3}) || !slices.Equal(inner, []int{2}) || l.Finish(outer) != nil {
		t.Errorf("got %v around %v", got, inner)
	}
}
