package abi

import (
	"fmt"
	"testing"
)

func TestText(t *testing.T) {
	float4 := &Type{Scalar: ScalarFloat32, Columns: 4}
	warning := Diagnostic{Severity: SeverityWarning, Message: "odd"}
	failure := Diagnostic{Pos: Position{"a.hlsl", 3, 7}, Message: "bad"}
	for _, c := range [][2]any{
		{(&Resource{Register: 3, Count: 1}).Registers(), "t3"},
		{(&Resource{Class: ClassUAV, Register: 4294967294, Count: 3}).Registers(), "u4294967294-u4294967296"},
		{(&Resource{Class: ClassCBV, Count: Unbounded}).Registers(), "b0+"},
		{(&Resource{Class: ClassSampler, Register: NoRegister}).Registers(), "s?"},
		{(&Resource{Class: ClassUAV, Kind: KindTexture2D, Component: ComponentUNormF32, Element: float4, Count: 4}).TypeName(), "RWTexture2D<unorm float4>[4]"},
		{(&Resource{Class: ClassUAV, Kind: KindRawBuffer, RasterizerOrdered: true, Count: 1}).TypeName(), "RasterizerOrderedByteAddressBuffer"},
		{(&Resource{Class: ClassUAV, Kind: KindFeedbackTexture2D, Feedback: FeedbackMinMip, Count: 1}).TypeName(), "FeedbackTexture2D<minMip>"},
		{(&Resource{Class: ClassSampler, Kind: KindSampler, Comparison: true, Count: Unbounded}).TypeName(), "SamplerComparisonState[]"},
		{(&Resource{Kind: KindTypedBuffer, Component: ComponentU32, Count: 1}).TypeName(), "Buffer<u32>"},
		{Type{Scalar: ScalarFloat16, Rows: 3, Columns: 4, Major: MajorRow, Dims: []uint32{2, 5}}, "row_major float16_t3x4[2][5]"},
		{Type{Dims: []uint32{1 << 31, 1 << 31, 4}}.Elements(), "4294967295"},
		{Mask(0b1010), "yw"},
		{FeatureDoubles | FeatureResourceHeapIndexing | FeatureExtendedCommandInfo, "doubles, resourceHeapIndexing, extendedCommandInfo"},
		{uint64(FeatureResourceHeapIndexing), "33554432"},
		{FourCC{'A', 0x1b, '[', 'm'}, "411b5b6d"},
		{&FormatError{FaultTruncated, FourCC([]byte("PSV0")), 28, "short"}, "PSV0+0x1c: truncated: short"},
		{&FormatError{Fault: FaultWrongKind, Detail: "empty"}, "header+0x0: wrong kind of file: empty"},
		{Diagnostics{warning}.Err(), "<nil>"},
		{Diagnostics{warning, failure}.Err(), "warning: odd\na.hlsl:3:7: error: bad"},
		{Model{6, 2}.AtLeast(5, 9) && Model{6, 2}.AtLeast(6, 2) && !Model{6, 2}.AtLeast(6, 3), "true"},
	} {
		if got := fmt.Sprint(c[0]); got != c[1] {
			t.Errorf("got %q, want %q", got, c[1])
		}
	}
}
