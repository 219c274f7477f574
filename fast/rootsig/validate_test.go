package rootsig_test

import (
	"math"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/rootsig"
)

func TestValidateText(t *testing.T) {
	const pixel, vertex = "visibility=SHADER_VISIBILITY_PIXEL", "visibility=SHADER_VISIBILITY_VERTEX"
	for _, c := range []struct {
		code            abi.Code
		text, bad, good string // text has a ? for one or the other
		says            string
	}{
		{rootsig.CodeFlags, "SRV(t0, flags=DATA_STATIC?)", "|DATA_VOLATILE", "", "DATA_VOLATILE | DATA_STATIC"},
		{rootsig.CodeFlags, "DescriptorTable(UAV(u0, flags=DATA_VOLATILE|?))", "DATA_STATIC_WHILE_SET_AT_EXECUTE", "DESCRIPTORS_VOLATILE", "more than one"},
		{rootsig.CodeFlags, "DescriptorTable(SRV(t0, flags=DESCRIPTORS_VOLATILE|DATA_STATIC?))", "", "_WHILE_SET_AT_EXECUTE", "cannot be static"},
		{rootsig.CodeFlags, "DescriptorTable(Sampler(s0, flags=?_VOLATILE))", "DATA", "DESCRIPTORS", "no data"},
		{rootsig.CodeRange, "DescriptorTable(SRV(t0, numDescriptors=?))", "0", "1", "no descriptors"},
		{rootsig.CodeRange, "DescriptorTable(SRV(t0, numDescriptors=unbounded), UAV(u0?))", "", ", offset=0", "no end"},
		{rootsig.CodeRange, "DescriptorTable(SRV(t0, offset=4294967294), UAV(u0), CBV(b0?))", "", ", offset=0", "no end"},
		{rootsig.CodeRange, "DescriptorTable(SRV(t4294967290, numDescriptors=?))", "7", "6", "last register"},
		{rootsig.CodeRange, "DescriptorTable(SRV(t0, offset=4294967290, numDescriptors=?))", "7", "6", "last offset"},
		{rootsig.CodeMixedTable, "DescriptorTable(SRV(t0), ?)", "Sampler(s0), Sampler(s1)", "UAV(u0)", "samplers and views"},
		{rootsig.CodeEmptyTable, "DescriptorTable(?)", pixel, "SRV(t0)", "no ranges"},
		{rootsig.CodeReservedSpace, "UAV(u0, space=?)", "4294967280", "4294967279", "reserved"},
		{rootsig.CodeReservedSpace, "StaticSampler(s0, space=?)", "4294967295", "1", "reserved"},
		{rootsig.CodeOverlap, "DescriptorTable(SRV(t0, numDescriptors=4)), SRV(t?)", "3", "4", "t3 is bound twice"},
		{rootsig.CodeOverlap, "RootConstants(b2, num32BitConstants=1, " + pixel + "), CBV(b2?)", "", ", " + vertex, "visible to the pixel stage, and by"},
		{rootsig.CodeOverlap, "StaticSampler(s9, space=?), DescriptorTable(Sampler(s0, numDescriptors=unbounded))", "0", "1", "s0 and up"},
		{rootsig.CodeStaticSampler, "StaticSampler(s0, mipLODBias=?)", "15.991", "15.99", "mipLODBias"},
		{rootsig.CodeStaticSampler, "StaticSampler(s0, mipLODBias=?)", "-16.01", "-16", "mipLODBias"},
		{rootsig.CodeStaticSampler, "StaticSampler(s0, maxAnisotropy=?)", "17", "16", "maxAnisotropy"},
		{rootsig.CodeStaticSampler, "StaticSampler(s0, comparisonFunc=COMPARISON_NONE, filter=FILTER_?_ANISOTROPIC)", "COMPARISON", "MAXIMUM", "no comparison function"},
	} {
		bad := strings.Replace(c.text, "?", c.bad, 1)
		if got := rootsig.Validate(parse(t, bad)); len(got) != 1 || got[0].Code != c.code || !strings.Contains(got[0].Message, c.says) || got[0].Fix == "" || got[0].Pos.Line != 1 {
			t.Errorf("%s: got %+v, want %s saying %q", bad, got, c.code, c.says)
		}
		good := strings.Replace(c.text, "?", c.good, 1)
		if got := rootsig.Validate(parse(t, good)); got != nil {
			t.Errorf("%s: %v", good, got)
		}
	}
}

func TestValidateWhatOnlyABlobCanHold(t *testing.T) {
	nan := math.Float32bits(float32(math.NaN()))
	lod := func(bits uint32) abi.LOD { return abi.LOD(math.Float32frombits(bits)) }
	for i, c := range []struct {
		code      abi.Code
		bad, good uint32
		set       func(*abi.RootSignature, uint32)
	}{
		{rootsig.CodeValue, 4, 3, func(rs *abi.RootSignature, v uint32) { rs.Version = abi.RootVersion(v) }},
		{rootsig.CodeValue, 5, 4, func(rs *abi.RootSignature, v uint32) { rs.Parameters[0].Type = abi.ParameterType(v) }},
		{rootsig.CodeValue, 8, 7, func(rs *abi.RootSignature, v uint32) { rs.Parameters[0].Visibility = abi.Visibility(v) }},
		{rootsig.CodeValue, 8, 7, func(rs *abi.RootSignature, v uint32) { rs.Samplers[0].Visibility = abi.Visibility(v) }},
		{rootsig.CodeValue, 4, 1, func(rs *abi.RootSignature, v uint32) { rs.Parameters[1].Ranges[0].Class = abi.Class(v) }},
		{rootsig.CodeFlags, 0x1000, 0x80000fff, func(rs *abi.RootSignature, v uint32) { rs.Flags = abi.RootFlags(v) }},
		{rootsig.CodeFlags, 1, 2, func(rs *abi.RootSignature, v uint32) { rs.Parameters[0].Flags = abi.DescriptorFlags(v) }},
		{rootsig.CodeFlags, 0x10, 0x10001, func(rs *abi.RootSignature, v uint32) { rs.Parameters[1].Ranges[0].Flags = abi.DescriptorFlags(v) }},
		{rootsig.CodeStaticSampler, 0x56, 0x154, func(rs *abi.RootSignature, v uint32) { rs.Samplers[0].Filter = abi.Filter(v) }},
		{rootsig.CodeStaticSampler, 0, 5, func(rs *abi.RootSignature, v uint32) { rs.Samplers[0].AddressW = abi.AddressMode(v) }},
		{rootsig.CodeStaticSampler, 4, 3, func(rs *abi.RootSignature, v uint32) { rs.Samplers[0].Flags = abi.SamplerFlags(v) }},
		{rootsig.CodeStaticSampler, nan, 0, func(rs *abi.RootSignature, v uint32) { rs.Samplers[0].MipLODBias = lod(v) }},
		{rootsig.CodeStaticSampler, nan, 0xff800000, func(rs *abi.RootSignature, v uint32) { rs.Samplers[0].MinLOD = lod(v) }},
		{rootsig.CodeStaticSampler, nan, 0x7f800000, func(rs *abi.RootSignature, v uint32) { rs.Samplers[0].MaxLOD = lod(v) }},
	} {
		rs := parse(t, "CBV(b0), DescriptorTable(SRV(t0)), StaticSampler(s0)")
		c.set(rs, c.bad)
		if got := rootsig.Validate(rs); len(got) != 1 || got[0].Code != c.code {
			t.Errorf("case %d: got %+v, want %s", i, got, c.code)
		}
		c.set(rs, c.good)
		if got := rootsig.Validate(rs); got != nil {
			t.Errorf("case %d: %v", i, got)
		}
	}
}
