package bench

import (
	"runtime"
	"testing"
)

// warmLoop makes a benchmark of work, which it runs once beforehand to warm up.
func warmLoop(work func()) func(*testing.B) {
	return func(b *testing.B) {
		b.ReportAllocs()
		work()
		for b.Loop() {
			work()
		}
	}
}

// growthLoop is warmLoop for work that has not run yet. It also reports the bytes
// that the first call allocates, since later calls reuse them and show no growth.
func growthLoop(b *testing.B, work func()) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	b.ReportAllocs()
	for b.Loop() {
		work()
	}
	b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc), "first-B")
}
