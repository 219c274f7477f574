package pp

import (
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
)

func TestIncludes(t *testing.T) {
	const twice = "#include \"a.h\"\n#include \"a.h\"\n"
	for _, c := range []struct {
		name    string
		sources files
		want    string
		code    abi.Code
	}{
		{"beside the includer, then beside its includers, then -I", files{
			"main.hlsl": `#include "sub/a.h"`, "sub/a.h": "#include \"b.h\"\n#include \"c.h\"\n#include \"d.h\"",
			"sub/b.h": "near", "b.h": "far", "c.h": "outer", "one/c.h": "dir", "one/d.h": "one", "lib/two/d.h": "two",
		}, "near outer one", ""},
		{"angle brackets search only -I", files{"main.hlsl": "#include <x//a.h>", "x/a.h": "near", "lib/two/x/a.h": "two"}, "two", ""},
		{"so they miss a file beside", files{"main.hlsl": "#include <a.h>", "a.h": ""}, "", CodeFileNotFound},
		{"a folder is passed over", files{"main.hlsl": `#include "a"`, "a/b": "", "one/a": "file"}, "file", ""},
		{"backslashes and dots", files{"main.hlsl": `#include ".\x\..\new\t.h"`, "new/t.h": "__FILE__ __INCLUDE_LEVEL__"}, `"new/t.h" 1`, ""},
		{"names from macros", files{
			"main.hlsl": "#define S(x) #x\n#define N a\n#define H <N.h>\n#include S(a.h)\n#include H", "a.h": "near", "one/a.h": "one",
		}, "near one", ""},
		{"wrong case", files{"main.hlsl": `#include "SUB/Deep/a.H"`, "lib/two/Sub/deep/A.h": "found"}, "found", CodeIncludeCase},
		{"the right case wins", files{"main.hlsl": `#include "a.h"`, "A.h": "near", "one/a.h": "exact"}, "exact", ""},
		{"ambiguous case", files{"main.hlsl": `#include "ab.h"`, "Ab.h": "", "aB.h": ""}, "", CodeUnreadableFile},
		{"once, under two names", files{"main.hlsl": twice + `#include "x/../A.h"`, "a.h": "#pragma once\na"}, "a", CodeIncludeCase},
		{"a guard", files{"main.hlsl": twice + "#undef A\n" + twice, "a.h": "// a\n#ifndef A\n#define A\na\n#endif\n"}, "a a", ""},
		{"text after a guard", files{"main.hlsl": twice, "a.h": "#ifndef A\n#define A\na\n#endif\nb"}, "a b b", ""},
		{"a directive before a guard", files{"main.hlsl": twice, "a.h": "#undef A\n#ifndef A\n#define A\na\n#endif"}, "a a", ""},
		{"a guard with #else", files{"main.hlsl": twice, "a.h": "#ifndef A\n#define A\na\n#else\nb\n#endif"}, "a b", ""},
		{"a condition ends in its file", files{"main.hlsl": "#if 1\n#include \"a.h\"\n#endif", "a.h": "#endif"}, "", CodeBadDirective},
		{"so does an invocation", files{"main.hlsl": "#define F(x)\n#include \"a.h\"\n)", "a.h": "F("}, ")", CodeMacroArguments},
		{"no main file", files{}, "", CodeFileNotFound},
	} {
		got := run(t, c.sources, Config{IncludeDirs: []string{"one/", `.\lib\two`}})
		var code abi.Code
		for _, d := range got.Diags {
			code += d.Code
		}
		if got.Text != c.want || code != c.code {
			t.Errorf("%s: got %q and %v, want %q and %q", c.name, got.Text, got.Diags, c.want, c.code)
		}
	}
}

func TestGuardedFileIsEnteredOnce(t *testing.T) {
	p := New(nil)
	p.Run(tree(files{"main.hlsl": strings.Repeat("#include \"a.h\"\n", 5), "a.h": "#ifndef A\n#define A\n#endif"}), "main.hlsl", Config{})
	if len(p.inclusions) != 3 {
		t.Errorf("%d files were entered, want main.hlsl, the command line and a.h", len(p.inclusions))
	}
}

type countingFS struct {
	fs.FS
	opens atomic.Int32
}

func (c *countingFS) Open(name string) (fs.File, error) {
	c.opens.Add(1)
	return c.FS.Open(name)
}

func TestCacheReadsEachFileOnce(t *testing.T) {
	fsys := &countingFS{FS: tree(files{"main.hlsl": `#include "a.h"`, "inc/a.h": "#if N % 2\nodd N\n#else\neven N\n#endif"})}
	var cache Cache
	var group sync.WaitGroup
	for n := range 8 {
		group.Go(func() {
			p := New(nil)
			tokens, _ := p.Run(fsys, "main.hlsl", Config{Cache: &cache, IncludeDirs: []string{"inc"}, Defines: []Define{{"N", fmt.Sprint(n)}}})
			if got, want := spell(p, tokens), fmt.Sprint([]string{"even ", "odd "}[n%2], n); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
	group.Wait()
	if got := fsys.opens.Load(); got != 3 {
		t.Errorf("%d files were opened, want main.hlsl, the missing a.h and inc/a.h", got)
	}
}

func TestCacheIsBounded(t *testing.T) {
	cache := Cache{entries: map[string]*cacheEntry{}}
	for i := range 100 {
		e := new(cacheEntry)
		cache.entries[fmt.Sprint(i)] = e
		cache.charge(fmt.Sprint(i), e, cacheSize/10)
	}
	if len(cache.entries) != 10 || cache.size > cacheSize {
		t.Errorf("%d entries of %d bytes are kept", len(cache.entries), cache.size)
	}
}
