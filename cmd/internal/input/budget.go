package input

import (
	"bytes"
	"context"
	"sync"
	"sync/atomic"

	"github.com/dxabi/dxabi/fast/hlsl"
	"golang.org/x/sync/semaphore"
)

// Reading a source takes up to fifty times its size, so large ones take turns.
const (
	largeSource = 1 << 20 // bytes of a source with its includes
	largeBudget = 8 << 20 // bytes of the large sources that are read at once
)

// A sourceBudget keeps the memory for large sources from growing with the number of cores.
type sourceBudget struct {
	room *semaphore.Weighted
	// included is the most that one source has included. The next will often include the same.
	included atomic.Int64
	first    sync.Once
}

// withinBudget calls read, which reads the source in the named file, once there is room for it.
func (r *reader) withinBudget(name string, read func()) {
	measured := func() {
		size := r.Files.size(name) + r.budget.included.Load()
		if size > largeSource {
			weight := min(size, largeBudget)
			r.budget.room.Acquire(context.Background(), weight) // It cannot fail without a deadline.
			defer r.budget.room.Release(weight)
		}
		read()
		if size > largeSource { // Otherwise every goroutine would keep the memory.
			r.sources, r.sourcesAgain, r.file = hlsl.Reflector{}, hlsl.Reflector{}, bytes.Buffer{}
		}
	}
	wasFirst := false
	r.budget.first.Do(func() { // The others wait to learn how large the includes are.
		wasFirst = true
		measured()
	})
	if !wasFirst {
		measured()
	}
}

// noteIncludes tells the budget what a source has included.
func (r *reader) noteIncludes(names []string) {
	var size int64
	for _, name := range names {
		size += r.Files.size(name)
	}
	if size > r.budget.included.Load() {
		r.budget.included.Store(size)
	}
}

// size gives that of a file in bytes, or zero if it is not known.
func (f *Files) size(name string) int64 {
	if kept := f.lookUp(name); kept != nil {
		return int64(len(kept.data))
	}
	info, err := f.Stat(name)
	if err != nil {
		return 0
	}
	return info.Size()
}
