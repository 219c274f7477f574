package pairing

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
)

func TestSets(t *testing.T) {
	names := func(list string) (set []Name) {
		for word := range strings.FieldsSeq(list) {
			file, arguments, _ := strings.Cut(word, ",")
			set = append(set, NameOf(&abi.Shader{File: file, Arguments: strings.ReplaceAll(arguments, ",", " ")}))
		}
		return set
	}
	for _, c := range []struct{ what, old, new, want string }{
		{"two folders", "old/a/x.dxil old/b/x.dxil", "new/b/x.dxil new/a/x.dxil", "[{1 0} {0 1}]"},
		{"a snapshot from Windows", `C:\out\a\x.dxil C:\out\x.dxil`, "./build/x.dxil ./build/a/x.dxil", "[{1 0} {0 1}]"},
		{"source against containers", "src/a.hlsl src/b.hlsl", "out/b.dxil out/c.dxil", "[{1 0} {-1 1} {0 -1}]"},
		{"the extension first", "o/a.hlsl o/a.dxil", "n/a.dxil n/a.hlsl", "[{1 0} {0 1}]"},
		{"permutations", "o/a.hlsl,-DX o/a.hlsl,-DY", "n/a.hlsl,-DY n/a.hlsl,-DX", "[{1 0} {0 1}]"},
		{"other flags", "a.hlsl,-Tps_6_0,-DX,-DY a.hlsl,-Tps_6_0,-DY", "a.hlsl,-Tps_6_6,-D,Y=1,-Zi a.hlsl,-Tps_6_6,-DY,-DX", "[{1 0} {0 1}]"},
		{"a permutation added", "a.hlsl,-DX", "a.hlsl,-DY a.hlsl,-DX", "[{-1 0} {0 1}]"},
		{"a macro added", "o/a.hlsl,-DX=0 o/a.hlsl,-DX=1", "n/a.hlsl,-DX=1,-DQ n/a.hlsl,-DX=0,-DQ", "[{1 0} {0 1}]"},
		{"a macro's one value changed", "a.hlsl,-DX=0,-DN=4 a.hlsl,-DX=1,-DN=4", "a.hlsl,-DX=1,-DN=8 a.hlsl,-DX=0,-DN=8", "[{1 0} {0 1}]"},
		{"an axis added", "a.hlsl", "a.hlsl,-DY=1 a.hlsl,-DY=0", "[{-1 0} {0 1}]"},
		{"an axis removed", "a.hlsl,-DX=0,-DY=0 a.hlsl,-DX=0,-DY=1 a.hlsl,-DX=1,-DY=0", "a.hlsl,-DX=1 a.hlsl,-DX=0", "[{2 0} {0 1} {1 -1}]"},
		{"other values of an axis", "a.hlsl,-DX=0 a.hlsl,-DX=1", "a.hlsl,-DX=2 a.hlsl,-DX=3", "[{-1 0} {-1 1} {0 -1} {1 -1}]"},
		{"arrays of a header", "o/s.h#vs o/s.h#ps", "n/s.inc#ps n/s.inc#vs", "[{1 0} {0 1}]"},
		{"repeats", "a.dxil a.dxil", "a.dxil a.dxil", "[{0 0} {1 1}]"},
		{"one array under two #ifs", "o/s.h#vs o/s.h#vs", "n/s.h#vs n/s.h#vs", "[{0 0} {1 1}]"},
		{"a path without end", strings.Repeat("a/", 1e5) + "x y", "z " + strings.Repeat("b/", 1e5) + "x", "[{-1 0} {0 1} {1 -1}]"},
		{"ambiguous", "a/x.dxil b/x.dxil", "c/x.dxil", "[{-1 0} {0 -1} {1 -1}]"},
	} {
		if got := fmt.Sprint(Sets(names(c.old), names(c.new))); got != c.want {
			t.Errorf("%s: got %s, want %s", c.what, got, c.want)
		}
	}
}
