package bench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/intern"
	refintern "github.com/dxabi/dxabi/ref/intern"
)

// internNames gives 500 names of 2 to 30 bytes, each of them twice.
func internNames() (names [][]byte) {
	for i := range 1000 {
		names = append(names, fmt.Appendf(nil, "g%s%d", strings.Repeat("x", i%500%27), i%500))
	}
	return names
}

func BenchmarkIntern(b *testing.B) {
	names := internNames()
	b.Run("impl=ref", warmLoop(func() {
		var in refintern.Interner
		for _, name := range names {
			in.Intern(string(name))
		}
	}))
	var in intern.Interner
	b.Run("impl=fast", warmLoop(func() {
		in.Reset()
		for _, name := range names {
			in.Intern(name)
		}
	}))
}

func BenchmarkStrings(b *testing.B) {
	names := internNames()
	kept := make([]string, len(names))
	b.Run("impl=ref", warmLoop(func() {
		for i, name := range names {
			kept[i] = string(name)
		}
	}))
	var seen intern.Strings
	b.Run("impl=fast", warmLoop(func() {
		for i, name := range names {
			kept[i] = seen.String(name)
		}
	}))
}
