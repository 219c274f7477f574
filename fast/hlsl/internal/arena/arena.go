// Package arena hands out values and slices from chunks that are reused from one
// translation unit to the next, so that a warm front end seldom allocates.
//
// What an [Arena] gave out lasts until its Reset. It serves one goroutine.
package arena

const (
	chunkLength = 256
	keptChunks  = 256 // what one huge input needed beyond these goes to the collector
)

// An Arena is a source of values of one type. The zero value is ready for use.
type Arena[T any] struct {
	chunks [][]T
	used   int // chunks given out, wholly or in part
	chunk  []T // the last of those
	next   int // the first of its values that is free
}

// New gives a pointer to a copy of value.
func (a *Arena[T]) New(value T) *T {
	slot := a.Zero()
	*slot = value
	return slot
}

// Zero gives a pointer to a zero value. Setting a few fields of that is quicker
// than copying a large one.
func (a *Arena[T]) Zero() *T {
	if a.next == len(a.chunk) {
		a.grow()
	}
	a.next++
	return &a.chunk[a.next-1]
}

func (a *Arena[T]) grow() {
	if a.used == len(a.chunks) {
		a.chunks = append(a.chunks, make([]T, chunkLength))
	}
	a.chunk, a.next = a.chunks[a.used], 0
	a.used++
}

// Copy gives a copy of list.
func (a *Arena[T]) Copy(list []T) []T {
	kept := a.Make(len(list))
	copy(kept, list)
	return kept
}

// Make gives n zero values. Appending to them cannot reach a neighbour.
func (a *Arena[T]) Make(n int) []T {
	if n > len(a.chunk)-a.next {
		if n > chunkLength/4 {
			return make([]T, n)
		}
		a.grow()
	}
	a.next += n
	return a.chunk[a.next-n : a.next : a.next]
}

// Reset takes everything back.
func (a *Arena[T]) Reset() {
	for i, chunk := range a.chunks[:a.used] {
		if i == a.used-1 {
			chunk = chunk[:a.next]
		}
		clear(chunk)
	}
	if len(a.chunks) > keptChunks {
		clear(a.chunks[keptChunks:])
		a.chunks = a.chunks[:keptChunks]
	}
	a.used, a.chunk, a.next = 0, nil, 0
}

// A List gathers lists that may nest: each is pushed item by item, and then moved
// to an arena. The zero value is ready for use.
type List[T any] struct {
	Arena[T]
	stack []T
}

// Mark starts a list, and gives what [List.Finish] needs.
func (l *List[T]) Mark() int { return len(l.stack) }

// Push adds an item to the latest list.
func (l *List[T]) Push(item T) { l.stack = append(l.stack, item) }

// Since gives the items pushed since a mark, until the next Push.
func (l *List[T]) Since(mark int) []T { return l.stack[mark:] }

// Drop ends a list without keeping it.
func (l *List[T]) Drop(mark int) { l.stack = l.stack[:mark] }

// Finish ends a list and gives its items, or nil if there are none.
func (l *List[T]) Finish(mark int) []T {
	if mark == len(l.stack) {
		return nil
	}
	kept := l.Copy(l.stack[mark:])
	l.Drop(mark)
	return kept
}
