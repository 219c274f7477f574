package pp

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
)

// chain defines n macros, each by format from its own number and the one before.
func chain(n int, format string) string {
	var b strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&b, "#define "+format+"\n", i, i-1)
	}
	return b.String()
}

func TestLimits(t *testing.T) {
	const million = 1_000_000
	repeat := strings.Repeat
	doubling := files{"main.hlsl": `#include "40"`, "0": ""}
	for i := 1; i <= 40; i++ {
		doubling[fmt.Sprint(i)] = repeat(fmt.Sprintf("#include \"%d\"\n", i-1), 2)
	}
	for name, sources := range map[string]files{
		"doubling macros":          {"main.hlsl": chain(60, "M%d M%[2]d M%[2]d") + "M60"},
		"doubling to nothing":      {"main.hlsl": "#define M0\n" + chain(60, "M%d M%[2]d M%[2]d") + "#if M60 1\n#endif"},
		"doubling arguments":       {"main.hlsl": "#define D(x) x x\n" + repeat("D(", 60) + "a" + repeat(")", 60)},
		"doubling a name":          {"main.hlsl": "#define C(x) x##x\n#define D(x) C(x)\n" + repeat("D(", 60) + "a" + repeat(")", 60)},
		"doubling a string":        {"main.hlsl": "#define C(x) #x\n#define D(x) C(x)\n" + repeat("D(", 60) + "a" + repeat(")", 60)},
		"repeating a string":       {"main.hlsl": `#define M0 "` + repeat("a", million) + "\"\n" + chain(10, "M%d M%[2]d M%[2]d") + "M10"},
		"long paths":               {"main.hlsl": `#define P "` + repeat("a/", 2000) + "\"\n" + repeat("__has_include(P)", 100)},
		"nested invocations":       {"main.hlsl": "#define F(x) x\n" + repeat("F(", 5000) + repeat(")", 5000)},
		"a chain of macros":        {"main.hlsl": chain(abi.MaxMacroDepth+1, "M%d M%d") + fmt.Sprint("M", abi.MaxMacroDepth+1)},
		"parentheses":              {"main.hlsl": "#if " + repeat("(", million)},
		"negations":                {"main.hlsl": "#if " + repeat("!", million)},
		"choices":                  {"main.hlsl": "#if " + repeat("0?0:", million/4)},
		"including itself twice":   {"main.hlsl": repeat("#include \"main.hlsl\"\n", 2)},
		"doubling includes":        doubling,
		"including a large header": {"main.hlsl": repeat("#include \"a.h\"\n", 100), "a.h": "//" + repeat(" ", million)},
		"spellings":                {"main.hlsl": "#define M0" + repeat(" __COUNTER__", 33) + "\n" + chain(15, "M%d M%[2]d M%[2]d") + "M15"},
		"tokens":                   {"main.hlsl": repeat(";", abi.MaxTokens+1)},
	} {
		t.Run(name, func(t *testing.T) {
			_, diags := used.Run(tree(sources), "main.hlsl", Config{})
			if len(diags) != 1 || diags[0].Code != CodeLimit || len(diags[0].Notes) > 2*maxChain {
				t.Errorf("got %.500v", diags)
			}
		})
	}
}

func TestDiagnosticsAreBounded(t *testing.T) {
	text := strings.Repeat("#warning\n", 1000) + strings.Repeat("#error\n", 1000)
	if got := len(run(t, files{"main.hlsl": text}, Config{}).Diags); got != maxWarnings+maxErrors {
		t.Errorf("%d diagnostics", got)
	}
}
