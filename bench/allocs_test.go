package bench

import (
	"runtime"
	"strings"
	"testing"
)

// noAllocs fails if work allocates once it has been run to warm up.
func noAllocs(t *testing.T, work func()) {
	t.Helper()
	work()
	work()
	if n := allocationsOf(work); n != 0 {
		t.Errorf("%v allocations after warm-up, want 0", n)
	}
}

// allocationsOf counts by the heap profile. testing.AllocsPerRun would add what
// the runtime's own goroutines happen to allocate meanwhile.
func allocationsOf(work func()) int64 {
	before := profiledAllocations()
	profile(work)
	return profiledAllocations() - before
}

func profile(work func()) {
	rate := runtime.MemProfileRate
	runtime.MemProfileRate = 1
	work()
	runtime.MemProfileRate = rate
}

// profiledAllocations counts all that were made under profile, or under a stack
// too deep to tell.
func profiledAllocations() (count int64) {
	runtime.GC() // the profile is up to two collections old
	runtime.GC()
	var records []runtime.MemProfileRecord
	n, ok := runtime.MemProfile(nil, true)
	for !ok {
		records = make([]runtime.MemProfileRecord, n+100)
		n, ok = runtime.MemProfile(records, true)
	}
	for _, r := range records[:n] {
		counts := len(r.Stack()) == len(r.Stack0)
		for frames, more := runtime.CallersFrames(r.Stack()), true; more && !counts; {
			var frame runtime.Frame
			frame, more = frames.Next()
			counts = strings.HasSuffix(frame.Function, "/bench.profile")
		}
		if counts {
			count += r.AllocObjects
		}
	}
	return count
}

var allocated []byte

func TestOneAllocationIsCounted(t *testing.T) {
	for _, size := range []int{1, 100, 1 << 20} {
		if n := allocationsOf(func() { allocated = make([]byte, size) }); n != 1 {
			t.Errorf("%d bytes: counted %d", size, n)
		}
	}
}
