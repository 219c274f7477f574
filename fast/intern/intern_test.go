package intern

import (
	"bytes"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"testing"
)

func numbered(format string, n int) [][]byte {
	names := make([][]byte, n)
	for i := range names {
		names[i] = fmt.Appendf(nil, format, i)
	}
	return names
}

func TestNoAllocations(t *testing.T) {
	names := numbered("material%d", 1000)
	var in Interner
	var s Strings
	allocs := testing.AllocsPerRun(3, func() {
		for _, n := range []int{1000, 3} { // the table shrinks and grows again
			in.Reset()
			for _, name := range names[:n] {
				in.InternString(s.String(name))
			}
		}
	})
	if allocs != 0 {
		t.Errorf("%v allocations, want 0", allocs)
	}
}

func TestStringsStayFlatAndNeverChange(t *testing.T) {
	var s Strings
	kept := map[int]string{}
	live := func() uint64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return m.HeapAlloc
	}
	before := live()
	name := []byte("a_rather_long_resource_name_")
	for i := range 2_000_000 {
		if got := s.String(strconv.AppendInt(name, int64(i), 10)); i%100_000 == 0 {
			kept[i] = got
		}
	}
	if grown := int64(live() - before); grown > 2*maxStringBytes {
		t.Errorf("the heap grew by %d bytes", grown)
	}
	for i, got := range kept {
		if want := string(name) + strconv.Itoa(i); got != want {
			t.Errorf("kept string is now %q, want %q", got, want)
		}
	}
	runtime.KeepAlive(&s)
}

func TestStringsOfEverySize(t *testing.T) {
	var s Strings
	for _, n := range []int{0, 1, minChunk + 1, maxChunk / 8, maxChunk + 1, maxStringBytes + 1, 2} {
		want := strings.Repeat("x", n)
		for range 2 {
			if got := s.String([]byte(want)); got != want {
				t.Errorf("%d bytes came back as %d", n, len(got))
			}
		}
		if s.bytes > maxStringBytes {
			t.Errorf("%d bytes are remembered", s.bytes)
		}
	}
}

func TestHashReadsEveryByte(t *testing.T) {
	for n := 1; n < 70; n++ {
		for i := range n {
			a, b, c := make([]byte, n), make([]byte, n), make([]byte, n)
			b[i], c[i] = 1, 2 // one collision could be chance
			if hash(a) == hash(b) && hash(a) == hash(c) {
				t.Errorf("byte %d of %d does not change the hash", i, n)
			}
		}
	}
}

func TestRegularNamesDoNotCluster(t *testing.T) {
	zeros := string(bytes.Repeat([]byte{0}, 8))
	for _, format := range []string{"%d", "t%07d", zeros + "%08d", "%08d" + zeros + zeros, "g_Material%d_albedo_texture_of_the_scene"} {
		var in Interner
		for _, name := range numbered(format, 30_000) {
			in.Intern(name)
		}
		steps, mask := 0, uint32(len(in.index.slots)-1)
		for at, slot := range in.index.slots {
			if slot != 0 {
				steps += int((uint32(at) - in.index.entries[slot&mask-1].hash) & mask)
			}
		}
		if steps > 2*in.Len() { // a random hash makes about half a step
			t.Errorf("%q: %d steps for %d names", format, steps, in.Len())
		}
	}
}

// Among this many names of one length, some agree in every bit of the hash that
// a slot keeps, so only comparing them tells them apart.
func TestNamesWithOneHashStayDistinct(t *testing.T) {
	byHash := map[uint32][]byte{}
	for _, format := range []string{"%07d", "%07d_suffix", "a_prefix_of_some_length_%07d"} {
		for i := 0; ; i++ {
			name := fmt.Appendf(nil, format, i)
			twin, found := byHash[hash(name)]
			if byHash[hash(name)] = name; !found {
				continue
			}
			var in Interner
			var s Strings
			in.InternString(strings.Repeat("x", 100)) // leaves room for short cuts
			in.Reset()
			for range 2 {
				a, b := in.Intern(twin), in.Intern(name)
				if a != 1 || b != 2 || s.String(twin) != string(twin) || s.String(name) != string(name) {
					t.Errorf("%s and %s are confused", twin, name)
				}
			}
			break
		}
		clear(byHash)
	}
}
