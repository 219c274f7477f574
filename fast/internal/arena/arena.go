// Package arena hands out values and slices from chunks that are reused from one input
// to the next, so that a reader allocates nothing once it has seen inputs like this one.
// BenchmarkReflect and BenchmarkSource pay for it.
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
type Arena[T any] struct {
	chunks  [][]T // the length of each is the part that is given out
	current int   // the chunk that values come from; the later ones are empty
	room    int   // the capacity of all chunks together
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

// Make gives n zero values, or nil for none. Appending to them cannot reach a neighbour.
func (a *Arena[T]) Make(n int) []T {
	if n == 0 {
		return nil
	}
	for ; ; a.current++ {
		if a.current == len(a.chunks) {
			length := max(n, min(a.room, longestChunk), firstChunk)
			a.chunks = append(a.chunks, make([]T, 0, length))
			a.room += length
		}
		chunk := &a.chunks[a.current]
		if used := len(*chunk); n <= cap(*chunk)-used {
			*chunk = (*chunk)[:used+n]
			return (*chunk)[used : used+n : used+n]
		}
	}
}

// Reset takes everything back.
func (a *Arena[T]) Reset() {
	for last := len(a.chunks) - 1; a.room > keptValues; last-- {
		a.room -= cap(a.chunks[last])
		a.chunks[last], a.chunks = nil, a.chunks[:last]
	}
	for i, chunk := range a.chunks[:min(a.current+1, len(a.chunks))] {
		clear(chunk)
		a.chunks[i] = chunk[:0]
	}
	a.current = 0
}
