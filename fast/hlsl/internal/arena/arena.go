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
	free   []T // the rest of the last of those
}

// New gives a pointer to a copy of value.
func (a *Arena[T]) New(value T) *T {
	slot := &a.Make(1)[0]
	*slot = value
	return slot
}

// Copy gives a copy of list.
func (a *Arena[T]) Copy(list []T) []T {
	kept := a.Make(len(list))
	copy(kept, list)
	return kept
}

// Make gives n zero values. Appending to them cannot reach a neighbour.
func (a *Arena[T]) Make(n int) []T {
	if n > len(a.free) {
		if n > chunkLength/4 {
			return make([]T, n)
		}
		if a.used == len(a.chunks) {
			a.chunks = append(a.chunks, make([]T, chunkLength))
		}
		a.free = a.chunks[a.used]
		a.used++
	}
	list := a.free[:n:n]
	a.free = a.free[n:]
	return list
}

// Reset takes everything back.
func (a *Arena[T]) Reset() {
	for i, chunk := range a.chunks[:a.used] {
		if i == a.used-1 {
			chunk = chunk[:chunkLength-len(a.free)]
		}
		clear(chunk)
	}
	if len(a.chunks) > keptChunks {
		clear(a.chunks[keptChunks:])
		a.chunks = a.chunks[:keptChunks]
	}
	a.used, a.free = 0, nil
}
