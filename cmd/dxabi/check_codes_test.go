package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/bindtable"
	"github.com/dxabi/dxabi/fast/resource"
)

// A codeCase is input that draws a finding, and a near miss that draws none. In
// each field, «A~B» is A for the first and B for the second.
type codeCase struct {
	code    abi.Code
	source  string // of a.hlsl, which gains a pixel shader that returns its use if it has one
	command string // after dxabi check; by default a.hlsl as that pixel shader
	other   string // the file b.txt
}

const (
	asPixel     = "a.hlsl -- -T ps_6_6 "
	withRoot    = "--rootsig b.txt " + asPixel
	withTable   = asPixel + "-import-binding-table b.txt"
	oneBuffer   = "Buffer<float> a;\n#define use a[0]"
	tableHeader = "ResourceName,Binding,Space\n"
)

func rootCase(code abi.Code, text string) codeCase { return codeCase{code, "", withRoot, text} }

func tableCase(code abi.Code, text string) codeCase {
	return codeCase{code, oneBuffer, withTable, text}
}

// These are the codes that packages check and hlsl do not hold in their own tests.
func codeCases() []codeCase {
	const twoArrays = "\n#define use a[0][0] + b[0][0]"
	return []codeCase{
		{code: "register-overlap", source: "Buffer<float> a[4] : register(t0), b[2] : register(t«3~4»);" + twoArrays},
		{code: "two-unbounded-arrays", source: "Buffer<float> a[«~2»], b[];" + twoArrays},
		{code: "no-free-register", source: "Buffer<float> a[] : register(t«1~2»), b[2];" + twoArrays},
		{"unbounded-with-legacy-reservation", "Buffer<float> a[«~2»], b[2];" + twoArrays, asPixel + "-flegacy-resource-reservation", ""},

		rootCase("root-syntax", "CBV(b0)«~,» SRV(t0)"),
		rootCase("root-value", "\x02\x00\x00\x00\x01\x00\x00\x00\x18\x00\x00\x00\x00\x00\x00\x00\x30\x00\x00\x00\x00\x00\x00\x00"+
			"\x02\x00\x00\x00«\x08~\x07»\x00\x00\x00\x24\x00\x00\x00"+strings.Repeat("\x00", 12)),
		rootCase("root-flags", "SRV(t0, flags=DATA_STATIC« | DATA_VOLATILE~»)"),
		rootCase("root-range", "DescriptorTable(SRV(t0, numDescriptors=«0~1»))"),
		rootCase("root-mixed-table", "DescriptorTable(SRV(t0), «Sampler(s0)~UAV(u0)»)"),
		rootCase("root-empty-table", "DescriptorTable(«~SRV(t0), »visibility=SHADER_VISIBILITY_ALL)"),
		rootCase("root-reserved-space", "UAV(u0, space=42949672«80~79»)"),
		rootCase("root-overlap", "DescriptorTable(SRV(t0, numDescriptors=4)), SRV(t«3~4»)"),
		rootCase("root-static-sampler", "StaticSampler(s0, mipLODBias=«16~15.99»)"),
		rootCase("root-limit", "«"+strings.Repeat("SRV(t0), ", abi.MaxRootEntries)+"~»SRV(t0)"),

		{code: "array-length", source: "cbuffer C { float a[«0~1»]; };"},
		{"unsupported-layout", "cbuffer C { vector<float, «8~4»> a; };", "a.hlsl -- -T ps_6_9", ""},
		{code: "type-too-large", source: "cbuffer C { float4 a[«0x10000001~0x1000»]; };"},
		{code: "source-limit", source: "static const int n = «" + strings.Repeat("(", abi.MaxSourceNesting) + "~(»1«" + strings.Repeat(")", abi.MaxSourceNesting) + "~)»; float a[n];"},
		{code: "file-not-found", source: `#include "«c~b».txt"`},
		{code: "bad-token", source: "/* a comment «~*/»"},
		{code: "bad-directive", source: "«~#if 1»\n#endif"},
		{code: "bad-condition", source: "#if 1 +«~ 1»\n#endif"},
		{code: "bad-macro", source: "#define F(a, «a~b»)"},
		{code: "macro-arguments", source: "#define F(a)\nF(1«, 2~»)"},
		{code: "macro-redefined", source: "#define N 1\n#define N «2~1»"},
		{code: "error-directive", source: "#if «1~0»\n#error\n#endif"},
		{code: "warning-directive", source: "#if «1~0»\n#warning\n#endif"},
		{code: "ignored-directive", source: "#pragma pack_matrix(row_major)« now~»"},
		{"source-limit", `#include "b.txt"`, "", "«~#pragma once»\n#include \"b.txt\""},

		tableCase("table-syntax", tableHeader+`"a«~"»,t0,0`),
		tableCase("table-headings", "ResourceName,«~Binding,»Space\n"),
		tableCase("table-row-length", tableHeader+"a,t0,0«,0~»"),
		tableCase("table-binding", tableHeader+"a,«x~t»0,0"),
		tableCase("table-space", tableHeader+"a,t0,«one~1»"),
		tableCase("table-range", tableHeader+"a,t0,«9999999999~9999»"),
		tableCase("table-too-large", tableHeader+"«"+strings.Repeat("\n", abi.MaxTableSize)+"~»"),
		tableCase("table-unknown-column", "ResourceName,Binding,Space«,Notes~»\n"),
		tableCase("table-duplicate-row", tableHeader+"a,t0,0«\na,t1,0~»"),
		tableCase("table-octal", tableHeader+"a,t«0~»10,0"),
		tableCase("table-text-after-nul", tableHeader+"«\x00~»a,t0,0"),
		tableCase("table-unmatched-row", tableHeader+"«b~a»,t0,0"),
		tableCase("table-not-for-dxc", "«\ufeff~»"+tableHeader+"a,t0,0"),
		tableCase("table-more", tableHeader+"«"+strings.Repeat("a,t0,0\n", abi.MaxTableDiagnostics+1)+"~»a,t0,0"),

		{"unreadable-input", "", "«c~a».hlsl", ""},
		{"unreadable-input", oneBuffer, asPixel + "-import-binding-table «c~b».txt", tableHeader},
		{"bad-arguments", "", "@b.txt", "a.hlsl -T «pixel~ps_6_6»"},
		{"bad-container", "", "«b.txt~a.hlsl»", "DXBC\x00\x00\x00\x00"},
	}
}

// findings runs the case with one side of each choice: 0 or 1.
func (c codeCase) findings(t *testing.T, side int) abi.Diagnostics {
	t.Helper()
	choose := func(text string) (chosen string) {
		for {
			before, rest, found := strings.Cut(text, "«")
			if !found {
				return chosen + text
			}
			choice, after, _ := strings.Cut(rest, "»")
			chosen, text = chosen+before+strings.Split(choice, "~")[side], after
		}
	}
	source := choose(c.source) + "\n#ifndef use\n#define use 0\n#endif\nfloat4 main() : SV_Target { return use; }\n"
	for name, text := range map[string]string{"a.hlsl": source, "b.txt": choose(c.other)} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if c.command == "" {
		c.command = asPixel
	}
	var out bytes.Buffer
	run(strings.Fields("check --json "+choose(c.command)), nil, &out, io.Discard)
	var log struct{ Findings abi.Diagnostics }
	if err := json.Unmarshal(out.Bytes(), &log); err != nil {
		t.Fatal(err)
	}
	return log.Findings
}

// Each code in docs/findings.md fires with the severity given there, and has a near miss.
func TestEveryCodeFiresAndHasANearMiss(t *testing.T) {
	read := func(pattern string) (text []byte) {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			text = append(text, data...)
		}
		return text
	}
	tested, checkTests := map[abi.Code]bool{}, read("../../fast/check/*_test.go")
	for _, m := range regexp.MustCompile(`(Code\w+) +abi\.Code = "(.*)"`).FindAllSubmatch(read("../../fast/check/codes.go"), -1) {
		tested[abi.Code(m[2])] = regexp.MustCompile(`check\.` + string(m[1]) + `\b`).Match(checkTests)
	}
	for _, m := range regexp.MustCompile(`"(?:error|warning) ([a-z-]+)"`).FindAllSubmatch(read("../../fast/hlsl/diagnostics_test.go"), -1) {
		tested[abi.Code(m[1])] = true
	}
	for _, m := range regexp.MustCompile(`(?m)^stderr .*\\\[([a-z-]+)\\\]`).FindAllSubmatch(read("testdata/script/*.txtar"), -1) {
		tested[abi.Code(m[1])] = true
	}
	// The command cannot draw these everywhere, or at all.
	elsewhere := append(read("../../fast/layout/*_test.go"), read("../../fast/hlsl/internal/pp/*_test.go")...)
	elsewhere = append(elsewhere, read("../../fast/hlsl/reflector_test.go")...)
	for code, mention := range map[abi.Code]string{
		"invalid-member": `"invalid-member"`, "type-too-deep": `"type-too-deep"`, "include-case": "CodeIncludeCase", "unreadable-file": "CodeUnreadableFile",
		"absent-type": "CodeAbsentType", "continued-comment": "CodeContinuedComment",
	} {
		tested[code] = bytes.Contains(elsewhere, []byte(mention))
	}
	tested[resource.CodeInvalid], tested[bindtable.CodeMetadata] = true, true // below
	severities := map[abi.Code]abi.Severity{}
	for _, m := range regexp.MustCompile("(?m)^\\| `([a-z-]+)` \\| ([EW]) ").FindAllSubmatch(read("../../docs/findings.md"), -1) {
		severities[abi.Code(m[1])] = map[string]abi.Severity{"E": abi.SeverityError, "W": abi.SeverityWarning}[string(m[2])]
	}

	t.Chdir(t.TempDir())
	for _, c := range codeCases() {
		tested[c.code] = true
		t.Run(string(c.code), func(t *testing.T) {
			got := c.findings(t, 0)
			if !slices.ContainsFunc(got, func(d abi.Diagnostic) bool { return d.Code == c.code && d.Severity == severities[c.code] }) {
				t.Errorf("want the %v, got:\n%.1000v", severities[c.code], got)
			}
			if got := c.findings(t, 1); len(got) > 0 {
				t.Errorf("the near miss draws:\n%.1000v", got)
			}
		})
	}
	for code := range severities {
		if !tested[code] {
			t.Errorf("%s has no test", code)
		}
	}
}

func TestCodesThatOnlyAProgramDraws(t *testing.T) {
	assign := func(count abi.Count) []resource.Conflict {
		return new(resource.Assigner).Assign([]abi.Resource{{Name: "a", Count: count}}, resource.Options{})
	}
	if got := assign(0); len(got) != 1 || got[0].Code != resource.CodeInvalid || len(assign(1)) > 0 {
		t.Errorf("a count of 0 gives %v, and of 1 %v", got, assign(1))
	}
	parse := func(node string) error {
		return new(bindtable.Table).ParseMetadata("a.ll", []byte("!dx.binding.table = !{!0}\n"+node+` = !{!"a", i32 0, i32 3, i32 1}`))
	}
	if got, _ := errors.AsType[abi.Diagnostics](parse("!1")); len(got) != 1 || got[0].Code != bindtable.CodeMetadata || parse("!0") != nil {
		t.Errorf("an undefined node gives %v, and a defined one %v", got, parse("!0"))
	}
}
