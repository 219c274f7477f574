package rootsig_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/rootsig"
)

func parse(t *testing.T, text string) *abi.RootSignature {
	t.Helper()
	rs, err := rootsig.Parse(text, rootsig.ParseOptions{})
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return rs
}

func TestSpellingsThatDXCAccepts(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      "",
		"  ":                                    "",
		"CBV(b0),":                              "CBV(b0)",
		"CBV(b0)\x00junk":                       "CBV(b0)",
		"rootflags(+00)":                        "",
		"SRV(space=010,t3_lights)":              "SRV(t3, space=10)",
		"UAV(u0x10, space=+4, flags=0)":         "UAV(u0, space=4)",
		"CBV(b4294967295)":                      "CBV(b4294967295)",
		"SRV(t0,flags=data_static|DATA_STATIC)": "SRV(t0, flags=DATA_STATIC)",

		"RootConstants(b1, num32BitConstants=0)":                                 "RootConstants(b1, num32BitConstants=0)",
		"DescriptorTable(visibility=SHADER_VISIBILITY_ALL)":                      "DescriptorTable(visibility=SHADER_VISIBILITY_ALL)",
		"DescriptorTable(SRV(t0, numDescriptors=4294967295, offset=4294967295))": "DescriptorTable(SRV(t0, numDescriptors=unbounded))",
		"DescriptorTable(Sampler(s0, offset=descriptor_range_offset_append))":    "DescriptorTable(Sampler(s0))",

		"StaticSampler(s0, minLOD=-0)":                             "StaticSampler(s0)",
		"StaticSampler(s0, minLOD=-0.0)":                           "StaticSampler(s0, minLOD=-0.0)",
		"StaticSampler(s0, minLOD=.5, maxLOD=7.f, mipLODBias=1F)":  "StaticSampler(s0, mipLODBias=1, minLOD=0.5, maxLOD=7)",
		"StaticSampler(s0, minLOD=1e-50, maxLOD=3.402823466e+38f)": "StaticSampler(s0)",
		"StaticSampler(s0, minLOD=-3.402823466E38)":                "StaticSampler(s0, minLOD=-3.4028234663852886e+38)",
		"StaticSampler(s0, maxLOD=4294967295)":                     "StaticSampler(s0, maxLOD=4.2949673e+09)",
		"StaticSampler(s0, filter=filter_maximum_anisotropic)":     "StaticSampler(s0, filter=FILTER_MAXIMUM_ANISOTROPIC)",
	} {
		if got, err := rootsig.Format(parse(t, text)); got != want || err != nil {
			t.Errorf("%q reads as %q (%v), want %q", text, got, err, want)
		}
	}
}

// In each text, ^ marks where the one error must point.
func TestSpellingsThatDXCRefuses(t *testing.T) {
	for marked, want := range map[string]string{
		"^,":                                   "expected RootFlags",
		"CBV(b0),^,":                           "expected RootFlags",
		"CBV(b0) ^SRV(t0)":                     `expected ","`,
		"CBV(b0),^\tSRV(t0)":                   "use spaces",
		"CBV(b0,^\nspace=1)":                   "a line break",
		"CBV(^B0)":                             "lower case",
		"CBV(^t0)":                             "takes a b register",
		"CBV(^b4294967296)":                    "below 4294967296",
		"CBV(b0, ^b1)":                         "a register twice",
		"CBV(b0,^)":                            "expected a b register",
		"CBV(b0^":                              "the end of the text",
		"CBV ^b0":                              `expected "("`,
		"^CBV(space=1)":                        "has no register",
		"CBV(b0, space=^0x10)":                 "in decimal",
		"CBV(b0, space=^-0)":                   "from 0 to",
		"CBV(b0, space=^1.0)":                  "from 0 to",
		"CBV(b0, space=1, ^SPACE=1)":           "space twice",
		"CBV(b0, ^ſpace=1)":                    "expected a b register",
		"CBV(b0, flags=^2)":                    "by name",
		"CBV(b0, flags=0^|DATA_STATIC)":        `expected "," or ")"`,
		"CBV(b0, flags=^DESCRIPTORS_VOLATILE)": "a root descriptor's flag",
		"^Sampler(s0)":                         "expected RootFlags",
		"^RootConstants(b0)":                   "how many",
		"RootFlags(0), ^RootFlags(0)":          "twice",
		"RootFlags(^)":                         "a root flag",
		"DescriptorTable(^)":                   "expected CBV",

		"CBV(b0, visibility=^D3D12_SHADER_VISIBILITY_ALL)":            "prefix",
		"CBV(b0, space=^" + strings.Repeat("0", 128) + ")":            "longer than",
		"DescriptorTable(SRV(t0, numDescriptors=^-1))":                "unbounded or",
		"DescriptorTable(SRV(t0, ^visibility=SHADER_VISIBILITY_ALL))": "expected a t register",
		"StaticSampler(s0, filter=^FILTER_COMPARISON_)":               "a filter",
		"StaticSampler(s0, maxLOD=^3.4028235e38)":                     "32-bit",
		"StaticSampler(s0, maxLOD=^4294967296)":                       "32-bit",
		"StaticSampler(s0, maxLOD=^-2147483649)":                      "32-bit",
		"StaticSampler(s0, maxLOD=^1e-400)":                           "32-bit",
		"StaticSampler(s0, maxLOD=^1e)":                               "32-bit",
		"StaticSampler(s0, maxLOD=^+inf)":                             "32-bit",
		"StaticSampler(s0, maxLOD=^1_0.0)":                            "32-bit",
	} {
		_, err := rootsig.Parse(strings.Replace(marked, "^", "", 1), rootsig.ParseOptions{})
		list, _ := errors.AsType[abi.Diagnostics](err)
		if len(list) != 1 || list[0].Code != rootsig.CodeSyntax || int(list[0].Pos.Column) != strings.Index(marked, "^")+1 || !strings.Contains(list[0].Message+list[0].Fix, want) {
			t.Errorf("%q: got %+v, want one error at the mark that says %q", marked, list, want)
		}
	}
}

func TestParseResumesAtTheNextElement(t *testing.T) {
	_, err := rootsig.Parse("DescriptorTable(SRV(u0, space=1), UAV(u1)), CBV(b0), SRV(T0)", rootsig.ParseOptions{
		Locate: func(offset int) abi.Position {
			return abi.Position{File: "a.hlsl", Line: 3, Column: int32(offset) + 100}
		},
	})
	list, _ := errors.AsType[abi.Diagnostics](err)
	if len(list) != 2 || list[0].Pos.String() != "a.hlsl:3:120" || list[1].Pos.String() != "a.hlsl:3:157" {
		t.Errorf("got %v", err)
	}
}

func TestParseOptions(t *testing.T) {
	const local = "RootFlags(LOCAL_ROOT_SIGNATURE)"
	for _, c := range []struct {
		text  string
		opts  rootsig.ParseOptions
		flags abi.RootFlags
		code  abi.Code
	}{
		{local, rootsig.ParseOptions{}, abi.RootLocal, ""},
		{local, rootsig.ParseOptions{Scope: rootsig.ScopeGlobal}, 0, rootsig.CodeFlags},
		{"RootFlags(0)", rootsig.ParseOptions{Scope: rootsig.ScopeLocal}, abi.RootLocal, ""},
		{"CBV(b0, flags=0)", rootsig.ParseOptions{Version: abi.RootVersion10}, 0, rootsig.CodeFlags},
		{"CBV(b0, flags=0)", rootsig.ParseOptions{Version: abi.RootVersion12}, 0, ""},
		{strings.Repeat("CBV(b0),", abi.MaxRootEntries), rootsig.ParseOptions{}, 0, ""},
		{strings.Repeat("CBV(b0),", abi.MaxRootEntries+9), rootsig.ParseOptions{}, 0, rootsig.CodeLimit},
	} {
		rs, err := rootsig.Parse(c.text, c.opts)
		list, _ := errors.AsType[abi.Diagnostics](err)
		if c.code == "" && (err != nil || rs.Flags != c.flags) || c.code != "" && (len(list) != 1 || list[0].Code != c.code) {
			t.Errorf("%.40s with %+v: got %v", c.text, c.opts, err)
		}
	}
}

func TestWhatCannotBeWritten(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*abi.RootSignature)
		binary bool // Encode can write it
	}{
		"version":        {func(rs *abi.RootSignature) { rs.Version = 4 }, false},
		"flags in 1.0":   {func(rs *abi.RootSignature) { rs.Version = abi.RootVersion10 }, false},
		"parameter type": {func(rs *abi.RootSignature) { rs.Parameters[0].Type = 5 }, false},
		"range class":    {func(rs *abi.RootSignature) { rs.Parameters[1].Ranges[0].Class = 4 }, false},
		"flags in 1.1":   {func(rs *abi.RootSignature) { rs.Samplers[0].Flags = 1 }, false},
		"flags in 1.2":   {func(rs *abi.RootSignature) { rs.Version, rs.Samplers[0].Flags = abi.RootVersion12, 1 }, true},
		"root flag":      {func(rs *abi.RootSignature) { rs.Flags = 1 << 31 }, true},
		"visibility":     {func(rs *abi.RootSignature) { rs.Parameters[0].Visibility = 8 }, true},
		"range flag":     {func(rs *abi.RootSignature) { rs.Parameters[1].Ranges[0].Flags = 16 }, true},
		"filter":         {func(rs *abi.RootSignature) { rs.Samplers[0].Filter = 0x54 }, true},
		"infinity":       {func(rs *abi.RootSignature) { rs.Samplers[0].MaxLOD = abi.LOD(math.Inf(1)) }, true},
	} {
		rs := parse(t, "CBV(b0, flags=DATA_STATIC), DescriptorTable(SRV(t0)), StaticSampler(s0)")
		c.change(rs)
		if _, err := rootsig.Format(rs); !errors.Is(err, rootsig.ErrInexpressible) {
			t.Errorf("%s: Format gives %v", name, err)
		}
		if _, err := rootsig.Encode(rs); errors.Is(err, rootsig.ErrInexpressible) == c.binary {
			t.Errorf("%s: Encode gives %v", name, err)
		}
	}
}
