// Package arena hands out values and slices from chunks that are reused from one input
// to the next, so that a reader allocates nothing once it has seen inputs like this one.
// BenchmarkReflect and BenchmarkSource measure the gain.
//
// What an [Arena] gave out stays where it is until its Reset. It serves one goroutine.
package arena

const (
	// Chunks double in length from the first to the longest, so that a small input
	// takes little memory and a large one wastes little.
	firstChunk   = 8
	longestChunk = 1024
	// keptValues is how much room survives a Reset. What one huge input needed beyond
	// it goes to the garbage collector.
	keptValues = 1 << 17
)

// An Arena is a source of values of one type. The zero value is ready for use.
//
// A value is overwritten when it is given out and not at Reset, which would bring
// all of them into the processor's cache once more.
type Arena[T any] struct {
	chunk  []T // where values come from
	next   int // the first of them that is free
	chunks [][]T
	used   int // how many chunks have been begun since Reset
	room   int // the length of all chunks together
}

// New gives a pointer to a copy of value.
func (a *Arena[T]) New(value T) *T {
	if a.next == len(a.chunk) {
		a.grow(1)
	}
	slot := &a.chunk[a.next]
	a.next++
	*slot = value
	return slot
}

// Zero gives a pointer to a zero value. Setting a few fields of that is quicker
// than copying a large one.
func (a *Arena[T]) Zero() *T {
	if a.next == len(a.chunk) {
		a.grow(1)
	}
	slot := &a.chunk[a.next]
	a.next++
	*slot = *new(T)
	return slot
}

// Copy gives a copy of list.
func (a *Arena[T]) Copy(list []T) []T {
	kept := a.take(len(list))
	copy(kept, list)
	return kept
}

// Make gives n zero values, or nil for none. Appending to them cannot reach a neighbour.
func (a *Arena[T]) Make(n int) []T {
	list := a.take(n)
	clear(list)
	return list
}

func (a *Arena[T]) take(n int) []T {
	if n == 0 {
		return nil
	}
	if n > len(a.chunk)-a.next {
		a.grow(n)
	}
	a.next += n
	return a.chunk[a.next-n : a.next : a.next]
}

// grow moves on to the next chunk that has room for n values.
func (a *Arena[T]) grow(n int) {
	for a.chunk, a.next = nil, 0; len(a.chunk) < n; a.used++ {
		if a.used == len(a.chunks) {
			length := max(n, min(a.room, longestChunk), firstChunk)
			a.chunks = append(a.chunks, make([]T, length))
			a.room += length
		}
		a.chunk = a.chunks[a.used]
	}
}

// Reset frees all values for reuse.
func (a *Arena[T]) Reset() {
	a.chunk, a.next, a.used = nil, 0, 0
	if a.room <= keptValues {
		return
	}
	for last := len(a.chunks) - 1; a.room > keptValues; last-- {
		a.room -= len(a.chunks[last])
		a.chunks[last], a.chunks = nil, a.chunks[:last]
	}
	for _, chunk := range a.chunks {
		clear(chunk) // it may point into those that were dropped
	}
}
