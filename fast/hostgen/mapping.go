package hostgen

import (
	"encoding/json"
	"fmt"
	"math/bits"
	"strconv"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// A Mapping names a host type to use for an HLSL type. It is applied to the
// members whose place has the size and alignment for it, and asserted there.
type Mapping struct {
	// HLSL is a scalar, vector or matrix, as in float3, float4x3 or
	// "row_major float3x4". A square matrix without row_major stands for both
	// orders. The host type must hold the numbers in the buffer's order.
	HLSL string
	// Host is the type with its full path, as in glam::Vec3 or, for Go,
	// example.com/linear.Vec3.
	Host string
	// Size and Align are Host's, in bytes. Zero means that it holds only the
	// numbers, and is aligned like one of them.
	Size, Align uint32
}

// Preset gives the mappings for a library, and the language that they are in.
// The names are directxmath, glam and numerics (System.Numerics).
func Preset(name string) ([]Mapping, Language, error) {
	switch strings.ToLower(name) {
	case "directxmath":
		return append(vectorMappings("float", "DirectX::XMFLOAT", "int", "DirectX::XMINT", "uint", "DirectX::XMUINT"),
			Mapping{HLSL: "float4x4", Host: "DirectX::XMFLOAT4X4"},
			Mapping{HLSL: "float3x3", Host: "DirectX::XMFLOAT3X3"},
			Mapping{HLSL: "float4x3", Host: "DirectX::XMFLOAT3X4"},
			Mapping{HLSL: "float3x4", Host: "DirectX::XMFLOAT4X3"},
			Mapping{HLSL: "row_major float3x4", Host: "DirectX::XMFLOAT3X4"},
			Mapping{HLSL: "row_major float4x3", Host: "DirectX::XMFLOAT4X3"},
		), CPP, nil
	case "glam":
		return append(vectorMappings("int", "glam::IVec", "uint", "glam::UVec", "double", "glam::DVec"),
			Mapping{HLSL: "float2", Host: "glam::Vec2"},
			Mapping{HLSL: "float3", Host: "glam::Vec3"},
			Mapping{HLSL: "float4", Host: "glam::Vec4", Align: 16},
			Mapping{HLSL: "float2x2", Host: "glam::Mat2", Align: 16},
			Mapping{HLSL: "float3x3", Host: "glam::Mat3"},
			Mapping{HLSL: "float3x3", Host: "glam::Mat3A", Size: 48, Align: 16},
			Mapping{HLSL: "float4x4", Host: "glam::Mat4", Align: 16},
		), Rust, nil
	case "numerics", "system.numerics":
		return append(vectorMappings("float", "System.Numerics.Vector"),
			Mapping{HLSL: "float4x4", Host: "System.Numerics.Matrix4x4"},
			Mapping{HLSL: "float2x3", Host: "System.Numerics.Matrix3x2"},
			Mapping{HLSL: "row_major float3x2", Host: "System.Numerics.Matrix3x2"},
		), CSharp, nil
	}
	return nil, "", fmt.Errorf("%w: the preset %q is not one of directxmath, glam and numerics", ErrOptions, name)
}

// vectorMappings takes pairs of an HLSL scalar and the start of its vectors' host names.
func vectorMappings(pairs ...string) (mappings []Mapping) {
	for i := 0; i < len(pairs); i += 2 {
		for _, length := range []string{"2", "3", "4"} {
			mappings = append(mappings, Mapping{HLSL: pairs[i] + length, Host: pairs[i+1] + length})
		}
	}
	return mappings
}

// parse gives the type that m stands for.
func (m Mapping) parse() (t abi.Type, ok bool) {
	name, rowMajor := strings.CutPrefix(m.HLSL, "row_major ")
	if json.Unmarshal([]byte(`{"type":`+strconv.Quote(name)+`}`), &t) != nil {
		return t, false
	}
	if rowMajor {
		t.Major = abi.MajorRow
	}
	return t, t.Scalar != abi.ScalarNone && t.Scalar == storedAs(t.Scalar) && (t.Rows != 0 || !rowMajor)
}

func (m Mapping) check() error {
	t, ok := m.parse()
	switch {
	case !ok:
		return fmt.Errorf(`cannot map %q: want a type like float16_t, uint3, float4x3 or "row_major float3x4"`, m.HLSL)
	case !isOneLine(m.Host):
		return fmt.Errorf("cannot map %s to %q", m.HLSL, m.Host)
	case m.Align > maxAlign || bits.OnesCount32(m.Align) > 1:
		return fmt.Errorf("the alignment of %s must be a power of two up to %d", m.Host, maxAlign)
	}
	if size, align := m.measure(t); size < tightSize(t) || size%align != 0 {
		return fmt.Errorf("the size of %s, %d, must be a multiple of its alignment, %d, and hold a %s", m.Host, size, align, m.HLSL)
	}
	return nil
}

// measure gives the size and alignment of m's host type, which stands for t.
func (m Mapping) measure(t abi.Type) (size, align int64) {
	size, align = tightSize(t), int64(t.Scalar.Size())
	if m.Size != 0 {
		size = int64(m.Size)
	}
	if m.Align != 0 {
		align = int64(m.Align)
	}
	return size, align
}

// matches reports whether m is for t, which is not an array.
func (m Mapping) matches(t abi.Type) bool {
	return m.HLSL == t.String() || t.Rows == t.Columns && m.HLSL == t.Name()
}

func tightSize(t abi.Type) int64 {
	return int64(t.Scalar.Size()) * int64(max(t.Rows, 1)) * int64(max(t.Columns, 1))
}
