package bitcode

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// Only a module with over a thousand nodes has long numbers among short ones, so
// the word-at-a-time readers are held here to numbers written bit by bit.
func TestVBR6OfEveryLength(t *testing.T) {
	random, shifts := rand.New(rand.NewPCG(1, 0)), []int{64, 59, 58, 54, 53, 40, 32, 31, 0}
	for range 1000 {
		start := random.Uint64N(64)
		data, end := make([]byte, 512), start
		var want []uint32
		for range 1 + random.IntN(30) {
			value := (random.Uint64() | 1<<63) >> shifts[random.IntN(len(shifts))]
			want = append(want, uint32(min(value, 1<<32-1)))
			for more := true; more; {
				chunk := value & 31
				if value >>= 5; value != 0 {
					chunk |= 32
				}
				more = value != 0
				for bit := range 6 {
					data[end/8] |= byte(chunk>>bit&1) << (end % 8)
					end++
				}
			}
		}
		in, got := newInput(data[:(end+7)/8]), make([]uint32, len(want))
		if in.fillVBR6(got, start); !slices.Equal(got, want) {
			t.Fatalf("read %v, want %v", got, want)
		}
		if got := in.skipVBR6(start, uint64(len(want)), end); got != end {
			t.Fatalf("skipped to %d, want %d", got, end)
		}
	}
}
