package bench

import (
	"errors"
	"fmt"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/subobject"
	refsubobject "github.com/dxabi/dxabi/ref/subobject"
)

func subobjectsFast(t testing.TB) func() {
	library := corpusFiles(t, "subobjects/material_library.dxil")[0]
	var store subobject.Store
	return func() {
		store.Reset()
		if err := store.Load(library); err != nil || store.Len() != 110 {
			t.Fatalf("%d subobjects, %v", store.Len(), err)
		}
	}
}

func BenchmarkSubobjects(b *testing.B) {
	library := corpusFiles(b, "subobjects/material_library.dxil")[0]
	b.Run("impl=ref", storesLoop(func() {
		if err := new(refsubobject.Store).Load(library); err != nil {
			b.Fatal(err)
		}
	}))
	b.Run("impl=fast", storesLoop(subobjectsFast(b)))
}

// subobjectRemoval adds n hit groups, clones each into another store, and then
// removes the first of them until there is none.
func subobjectRemoval(t testing.TB, n int) func() {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprint("HitGroup", i)
	}
	var store, other subobject.Store
	return func() {
		store.Reset()
		other.Reset()
		for _, name := range names {
			group, addErr := store.AddHitGroup(name, abi.HitGroupTriangle, "", "ClosestHit", "")
			if _, cloneErr := other.Clone(group, name); addErr != nil || cloneErr != nil {
				t.Fatal(errors.Join(addErr, cloneErr))
			}
		}
		for _, name := range names {
			for first := range store.All() {
				if string(first.Name()) != name || !store.Remove(name) {
					t.Fatalf("%s is not first", name)
				}
				break
			}
		}
	}
}

func BenchmarkSubobjectRemoval(b *testing.B) {
	for _, n := range []int{110, 1100, 11_000} {
		b.Run(fmt.Sprintf("subobjects=%d/impl=fast", n), storesLoop(subobjectRemoval(b, n)))
	}
}

func TestSubobjectsAllocateNothing(t *testing.T) {
	noAllocs(t, subobjectsFast(t))
	noAllocs(t, subobjectRemoval(t, 110))
}
