package hlsl_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
)

func offsetsOf(fields []abi.Field) string {
	var list []string
	for _, f := range fields {
		text := fmt.Sprintf("%s@%d", f.Name, f.Offset)
		if f.BitWidth != 0 {
			text += fmt.Sprint(".", f.BitOffset)
		}
		if f.Type.Struct != nil {
			text += "{" + offsetsOf(f.Type.Struct.Fields) + "}"
		}
		list = append(list, text)
	}
	return strings.Join(list, " ")
}

// The offsets and sizes are those of DXC v1.9.2607, which compiles all of these.
func TestDoubtfulOffsetsAreDXCs(t *testing.T) {
	for _, c := range []struct{ args, text, want string }{
		{"", "cbuffer C { double a : packoffset(c0.y); float k; }", "a@4 k@12 in 16"},
		{"", "cbuffer C { double3 a : packoffset(c0.y); float k; }", "a@4 k@28 in 32"},
		{"", "cbuffer C { double2 a : packoffset(c0.z); float k : packoffset(c2); }", "a@8 k@32 in 48"},
		{"", "class K { float a; float4 b; }; cbuffer C { K a : packoffset(c0.y); float k; }", "a@4{a@0 b@16} k@36 in 48"},
		{"", "cbuffer C { Texture2D t : packoffset(c4.y); float k; }", "k@68 in 80"},
		{"", "cbuffer C { float4 a : packoffset(c0); float k : packoffset(c0.y); static float z = 1; }", "a@0 k@4 in 16"},
		{"-enable-16bit-types", "cbuffer C { half3x3 a : packoffset(c0); float b : packoffset(c0); half k; }", "a@0 b@0 k@44 in 48"},
		{
			"", "struct S { min16uint a : 3; min16uint b : 13; min16uint c : 4; uint d : 3; float k; }; cbuffer C { S s; float k; }",
			"s@0{a@0.0 b@0.3 c@4.0 d@8.0 k@12} k@16 in 32",
		},
		{
			"-enable-16bit-types", "struct S { half h; min16uint a : 3; uint16_t b : 13; min16uint c : 4; uint d : 3; float k; }; cbuffer C { S s; float k; }",
			"s@0{h@0 a@4.0 b@4.3 c@8.0 d@12.0 k@16} k@20 in 32",
		},
		{"", "struct S { uint8_t4_packed a : 3; uint b : 3; }; cbuffer C { S s; float k; }", "s@0{a@0.0 b@0.3} k@4 in 16"},
	} {
		s, diags := reflectText(t, c.text+"float4 main() : SV_Target { return k; }", "-T ps_6_6 "+c.args)
		if s == nil {
			t.Errorf("%s: %v", c.text, diags)
			continue
		}
		for _, r := range s.Resources {
			if got := fmt.Sprint(offsetsOf(r.Fields), " in ", r.Size); r.Name == "C" && got != c.want {
				t.Errorf("%s: got %s, want %s", c.text, got, c.want)
			}
		}
	}
}
