package bench

import (
	"errors"
	"fmt"
	"slices"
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
	b.Run("impl=ref", warmLoop(func() {
		if err := new(refsubobject.Store).Load(library); err != nil {
			b.Fatal(err)
		}
	}))
	b.Run("impl=fast", warmLoop(subobjectsFast(b)))
}

// subobjectsRDAT writes an RDAT part with n hit groups, each with a shader of its own.
func subobjectsRDAT(n int) []byte {
	const version, stringsPart, subobjectsPart, hitGroup = 0x10, 1, 6, 11
	names, table := make([]byte, 4), words(nil, n, 24)
	for i := range n {
		table = words(table, hitGroup, len(names), 0, 0, len(names)+16, 0)
		names = fmt.Appendf(names, "HitGroup%07d\x00Material%07d\x00", i, i)
	}
	return slices.Concat(words(nil, version, 2, 16, 24+len(names), stringsPart, len(names)), names,
		words(nil, subobjectsPart, len(table)), table)
}

func BenchmarkSubobjectsGrowth(b *testing.B) {
	for _, n := range []int{110, 1100, 11_000} {
		b.Run(fmt.Sprintf("subobjects=%d/impl=fast", n), func(b *testing.B) {
			part := subobjectsRDAT(n)
			var store subobject.Store
			growthLoop(b, func() {
				store.Reset()
				if err := store.LoadRDAT(part); err != nil || store.Len() != n {
					b.Fatalf("%d subobjects, %v", store.Len(), err)
				}
			})
		})
	}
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

func BenchmarkSubobjectRemovalGrowth(b *testing.B) {
	for _, n := range []int{110, 1100, 11_000} {
		b.Run(fmt.Sprintf("subobjects=%d/impl=fast", n), func(b *testing.B) { growthLoop(b, subobjectRemoval(b, n)) })
	}
}

func TestSubobjectsAllocateNothing(t *testing.T) {
	noAllocs(t, subobjectsFast(t))
	noAllocs(t, subobjectRemoval(t, 110))

	blob := rootsigBlobs(t)[0]
	var store subobject.Store
	added := func(s subobject.Subobject, err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	noAllocs(t, func() {
		store.Reset()
		added(store.AddStateObjectConfig("state", 0))
		added(store.AddGlobalRootSignature("global", blob, "text"))
		added(store.AddLocalRootSignature("local", blob, "text"))
		added(store.AddAssociation("link", "local", "first", "second"))
		added(store.AddShaderConfig("sizes", 16, 8))
		added(store.AddPipelineConfig("depth", 1))
		added(store.AddPipelineConfig1("depth1", 1, 0))
		link, _ := store.Find("link")
		if _, exports, _ := link.Association(); string(exports.At(1)) != "second" {
			t.Fatal("the association lost its exports")
		}
	})
}
