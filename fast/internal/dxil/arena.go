package dxil

// An arena hands out values that stay where they are until it is reset, where
// ref/internal/dxil allocates each. BenchmarkReflect pays for it.
type arena[T any] struct{ items []T }

func (a *arena[T]) reset() { a.items = a.items[:0] }

// take gives room for n values, which hold whatever they held before.
func (a *arena[T]) take(n int) []T {
	used := len(a.items)
	if n > cap(a.items)-used {
		// What was handed out stays in the old array. The new one leaves room for it,
		// so that the same work fits the next time.
		a.items = make([]T, used, 2*used+n)
	}
	a.items = a.items[:used+n]
	return a.items[used : used+n : used+n]
}

// add gives a lasting copy of v.
func (a *arena[T]) add(v T) *T {
	p := &a.take(1)[0]
	*p = v
	return p
}
