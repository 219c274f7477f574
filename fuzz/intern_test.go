package fuzz

import (
	"bytes"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/intern"
	refintern "github.com/dxabi/dxabi/ref/intern"
	"pgregory.net/rapid"
)

// internTwins applies each operation to both interners and to a Strings.
type internTwins struct {
	ref     refintern.Interner
	fast    intern.Interner
	strings intern.Strings
}

func (in *internTwins) intern(t failer, s string) {
	wantFound, wantOK := in.ref.Find(s)
	if got, ok := in.fast.FindString(s); ok != wantOK || got != intern.Handle(wantFound) {
		t.Fatalf("Find(%q) = %d, %v, want %d, %v", s, got, ok, wantFound, wantOK)
	}
	scratch := []byte(s)
	got, text := in.fast.Intern(scratch), in.strings.String(scratch)
	clear(scratch) // neither may alias it
	if want := in.ref.Intern(s); got != intern.Handle(want) || text != s {
		t.Fatalf("%q has handle %d and string %q, want handle %d", s, got, text, want)
	}
}

func (in *internTwins) internPool(t failer, pool string, offsets []uint32) {
	want := []intern.Handle{7}
	for _, h := range in.ref.InternPool(pool, offsets) {
		want = append(want, intern.Handle(h))
	}
	agree(t, want, in.fast.InternPool([]intern.Handle{7}, []byte(pool), offsets))
}

func (in *internTwins) reset() {
	in.ref.Reset()
	in.fast.Reset()
}

func (in *internTwins) check(t failer) {
	agree(t, in.ref.Len(), in.fast.Len())
	for h := range in.ref.Len() + 2 {
		got := in.fast.Bytes(intern.Handle(h))
		if want := in.ref.String(refintern.Handle(h)); string(got) != want || cap(got) != len(got) {
			t.Fatalf("handle %d names %q with capacity %d, want %q", h, got, cap(got), want)
		}
	}
}

func FuzzIntern(f *testing.F) {
	f.Add([]byte("a b a  ! albedo albedo_and_normal_and_roughness_texture b"))
	f.Add(corpusFiles(f, "layout/struct_nested.hlsl")[0])
	var in internTwins
	f.Fuzz(func(t *testing.T, data []byte) {
		in.reset()
		for word := range bytes.SplitSeq(data, []byte(" ")) {
			if in.intern(t, string(word)); string(word) == "!" {
				in.reset()
			}
		}
		offsets := make([]uint32, len(data))
		for i, c := range data {
			offsets[i] = uint32(c) % uint32(len(data))
		}
		in.internPool(t, strings.ReplaceAll(string(data), " ", "\x00"), offsets)
		in.check(t)
	})
}

func TestInternStateMachine(t *testing.T) {
	name := rapid.StringOfN(rapid.RuneFrom([]rune("ab\x00")), 0, 5, -1)
	rapid.Check(t, func(t *rapid.T) {
		var in internTwins
		t.Repeat(map[string]func(*rapid.T){
			"intern": func(t *rapid.T) { in.intern(t, name.Draw(t, "name")) },
			"intern every length": func(t *rapid.T) {
				suffix := name.Draw(t, "suffix")
				for n := range 40 {
					in.intern(t, strings.Repeat("a", n)+suffix)
				}
			},
			"intern a pool": func(t *rapid.T) {
				var pool string
				for range 3 {
					pool += strings.Repeat("ab", rapid.SampledFrom([]int{20, 4, 12, 130}).Draw(t, "length")) + name.Draw(t, "end") + "\x00"
				}
				offsets := rapid.SliceOfN(rapid.Uint32Max(uint32(len(pool))), 10, 30).Draw(t, "offsets")
				in.internPool(t, pool[:len(pool)-rapid.IntRange(0, 1).Draw(t, "cut")], offsets)
			},
			"reset": func(*rapid.T) { in.reset() },
			"":      func(t *rapid.T) { in.check(t) },
		})
	})
}
