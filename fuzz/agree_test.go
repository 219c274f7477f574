package fuzz

import (
	"flag"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	_ "pgregory.net/rapid" // defines the flag that TestMain sets
)

// TestMain makes the properties repeatable. -rapid.seed=0 draws a fresh seed.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// A failer is a *testing.T or a *rapid.T.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// agree fails unless want (ref's answer) and got are equal. Nil and empty slices
// are alike, and errors of type *abi.FormatError are compared without their wording.
func agree(t failer, want, got any, opts ...cmp.Option) {
	t.Helper()
	if diff := difference(want, got, opts...); diff != "" {
		t.Fatalf("disagreement (-want +got):\n%s", diff)
	}
}

// difference compares each pair of structs once, since a type graph can stand
// for an exponentially larger tree.
func difference(want, got any, opts ...cmp.Option) string {
	type pair [2]*abi.Struct
	equal, innermost := map[pair]bool{}, ""
	all := cmp.Options{
		cmp.Options(opts),
		cmpopts.EquateEmpty(),
		cmpopts.IgnoreFields(abi.FormatError{}, "Detail"),
		cmp.Comparer(func(a, b abi.LOD) bool { return math.Float32bits(float32(a)) == math.Float32bits(float32(b)) }),
	}
	all = append(all, cmp.Comparer(func(a, b *abi.Struct) bool {
		if a == nil || b == nil {
			return a == b
		}
		same, seen := equal[pair{a, b}]
		if !seen {
			same = cmp.Equal(*a, *b, all)
			equal[pair{a, b}], equal[pair{b, a}] = same, same
			if !same && innermost == "" {
				innermost = cmp.Diff(*a, *b, all)
			}
		}
		return same
	}))
	if cmp.Equal(want, got, all) {
		return ""
	}
	return cmp.Diff(want, got, all) + innermost
}

// corpusFiles returns the contents of the corpus files that match pattern, such as "*/*.dxil".
func corpusFiles(t testing.TB, pattern string) [][]byte {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("..", "corpus", pattern))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no corpus files match %s (%v)", pattern, err)
	}
	files := make([][]byte, len(paths))
	for i, path := range paths {
		if files[i], err = os.ReadFile(path); err != nil {
			t.Fatal(err)
		}
	}
	return files
}

func TestDifferenceSeesToTheBottomOfADoublingType(t *testing.T) {
	doubling := func(leaf uint32) abi.Type {
		typ := abi.Type{Scalar: abi.ScalarFloat32, Size: leaf}
		for range 60 {
			typ = abi.Type{Struct: &abi.Struct{Fields: []abi.Field{{Name: "a", Type: typ}, {Name: "b", Type: typ}}}}
		}
		return typ
	}
	agree(t, doubling(4), doubling(4))
	if difference(doubling(4), doubling(8)) == "" {
		t.Error("a difference in the innermost struct went unseen")
	}
}
