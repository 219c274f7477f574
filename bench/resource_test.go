package bench

import (
	"fmt"
	"slices"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/resource"
	refresource "github.com/dxabi/dxabi/ref/resource"
)

// assignWork is the worst case for gap filling: half the resources leave gaps of
// one register, in descending order, and the other half need two.
func assignWork(n int, assign func([]abi.Resource)) func() {
	declared := make([]abi.Resource, n)
	for i := range declared {
		declared[i] = abi.Resource{Register: abi.Register(n - i), Count: 1}
		if i%2 == 1 {
			declared[i] = abi.Resource{Register: abi.NoRegister, Count: 2}
		}
	}
	scratch := slices.Clone(declared)
	return func() {
		copy(scratch, declared)
		assign(scratch)
	}
}

func assignFast(t testing.TB, n int) func() {
	var assigner resource.Assigner
	return assignWork(n, func(resources []abi.Resource) {
		if conflicts := assigner.Assign(resources, resource.Options{}); conflicts != nil {
			t.Fatal(conflicts)
		}
	})
}

func BenchmarkAssign(b *testing.B) {
	b.Run("impl=ref", warmLoop(assignWork(100, func(resources []abi.Resource) {
		refresource.Assign(resources, refresource.Options{})
	})))
	b.Run("impl=fast", warmLoop(assignFast(b, 100)))
}

func BenchmarkAssignGrowth(b *testing.B) {
	for _, n := range []int{100, 1000, 10_000} {
		b.Run(fmt.Sprintf("resources=%d/impl=fast", n), func(b *testing.B) { growthLoop(b, assignFast(b, n)) })
	}
}

// BenchmarkOverlapGrowth has every resource overlap every other.
func BenchmarkOverlapGrowth(b *testing.B) {
	for _, n := range []int{100, 1000, 10_000} {
		b.Run(fmt.Sprintf("resources=%d/impl=fast", n), func(b *testing.B) {
			resources := make([]abi.Resource, n)
			for i := range resources {
				resources[i] = abi.Resource{Register: abi.Register(n - i), Count: abi.Count(n)}
			}
			var assigner resource.Assigner
			growthLoop(b, func() {
				if assigner.Assign(resources, resource.Options{}) == nil {
					b.Fatal("no conflict")
				}
			})
		})
	}
}

func TestAssignAllocatesNothing(t *testing.T) { noAllocs(t, assignFast(t, 100)) }
