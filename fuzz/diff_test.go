package fuzz

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/diff"
	"github.com/dxabi/dxabi/fast/hlsl"
	"pgregory.net/rapid"
)

type diffMember struct{ name, typ, dims string }

// diffSource declares the structs S0, S1..., each of which ends with the one before, and a buffer of the last.
func diffSource(structs [][]diffMember, buffer string) string {
	var text strings.Builder
	for i, members := range structs {
		fmt.Fprintf(&text, "struct S%d {", i)
		for _, m := range members {
			fmt.Fprintf(&text, " %s %s%s;", m.typ, m.name, m.dims)
		}
		text.WriteString(" };\n")
	}
	return text.String() + fmt.Sprintf(buffer, len(structs)-1)
}

func diffReflect(t *rapid.T, text string) *abi.Shader {
	shader, diagnostics, _ := new(hlsl.Reflector).Reflect(fstest.MapFS{"a.hlsl": {Data: []byte(text)}}, "a.hlsl", hlsl.Options{})
	if shader == nil {
		t.Fatalf("%s\n%v", text, diagnostics)
	}
	return shader
}

// One breaking edit, anywhere in a type, is reported as breaking, at the member edited.
func propDiffFindsABreakingEdit(t *rapid.T) {
	leaves := []string{"float", "int", "uint2", "float3", "float4", "bool", "double", "float3x3", "row_major float3x3", "row_major float2x4"}
	dims := rapid.SampledFrom([]string{"", "", "", "[2]", "[3]"})
	structs := make([][]diffMember, rapid.IntRange(1, 3).Draw(t, "structs"))
	for i := range structs {
		for j := range rapid.IntRange(2, 4).Draw(t, "members") {
			structs[i] = append(structs[i], diffMember{fmt.Sprintf("m%d%d", i, j), rapid.SampledFrom(leaves).Draw(t, "type"), dims.Draw(t, "dims")})
		}
		if i > 0 {
			structs[i] = append(structs[i], diffMember{fmt.Sprint("inner", i), fmt.Sprint("S", i-1), rapid.SampledFrom([]string{"", "[2]"}).Draw(t, "dims")})
		}
	}
	buffer := rapid.SampledFrom([]string{"ConstantBuffer<S%d> b;", "cbuffer C { float first; S%d s; float last; };", "StructuredBuffer<S%d> b;"}).Draw(t, "buffer")
	oldText := diffSource(structs, buffer)

	in := rapid.IntRange(0, len(structs)-1).Draw(t, "struct")
	members := structs[in]
	at := rapid.IntRange(0, len(members)-2).Draw(t, "member")
	edited := members[at].name
	switch rapid.SampledFrom([]string{"remove", "retype", "resize", "swap", "insert"}).Draw(t, "edit") {
	case "remove":
		structs[in] = slices.Delete(members, at, at+1)
	case "retype":
		members[at].typ = rapid.SampledFrom(leaves).Filter(func(s string) bool { return s != members[at].typ }).Draw(t, "new type")
	case "resize":
		members[at].dims = "[4]"
	case "swap":
		members[at], members[at+1] = members[at+1], members[at]
	case "insert":
		edited = "inserted"
		structs[in] = slices.Insert(members, at, diffMember{edited, "float4", ""})
	}
	newText := diffSource(structs, buffer)
	if strings.HasPrefix(buffer, "Structured") && strings.Count(oldText+newText, "[") > 8 {
		t.Skip("may be past the limit on a stride")
	}

	old, new := diffReflect(t, oldText), diffReflect(t, newText)
	report, err := diff.Shaders(old, new)
	if err != nil || !slices.ContainsFunc(report.Changes, func(c diff.Change) bool { return c.Breaking && strings.HasSuffix(c.Path, "."+edited) }) {
		t.Fatalf("no breaking change of %s from\n%s\nto\n%s\nin %v (%v)", edited, oldText, newText, report, err)
	}
	for i, c := range report.Changes {
		if c.Cause != "" && !slices.ContainsFunc(report.Changes[:i], func(earlier diff.Change) bool { return earlier.Path == c.Cause }) {
			t.Fatalf("%v comes before its cause in %v", c, report)
		}
	}
	if same, _ := diff.Shaders(new, diffReflect(t, newText)); len(same.Changes) > 0 {
		t.Fatalf("a shader differs from itself: %v", same)
	}
}

func TestDiffFindsABreakingEdit(t *testing.T) { rapid.Check(t, propDiffFindsABreakingEdit) }
