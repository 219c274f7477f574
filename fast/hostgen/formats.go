package hostgen

import (
	"strconv"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// vertexFormats are the DXGI_FORMAT values that an input element may have.
var vertexFormats = map[string]uint32{
	"R32G32B32A32_FLOAT": 2, "R32G32B32A32_UINT": 3, "R32G32B32A32_SINT": 4, "R32G32B32_FLOAT": 6,
	"R32G32B32_UINT": 7, "R32G32B32_SINT": 8, "R16G16B16A16_FLOAT": 10, "R16G16B16A16_UNORM": 11,
	"R16G16B16A16_UINT": 12, "R16G16B16A16_SNORM": 13, "R16G16B16A16_SINT": 14, "R32G32_FLOAT": 16,
	"R32G32_UINT": 17, "R32G32_SINT": 18, "R10G10B10A2_UNORM": 24, "R10G10B10A2_UINT": 25,
	"R11G11B10_FLOAT": 26, "R8G8B8A8_UNORM": 28, "R8G8B8A8_UINT": 30, "R8G8B8A8_SNORM": 31,
	"R8G8B8A8_SINT": 32, "R16G16_FLOAT": 34, "R16G16_UNORM": 35, "R16G16_UINT": 36,
	"R16G16_SNORM": 37, "R16G16_SINT": 38, "R32_FLOAT": 41, "R32_UINT": 42,
	"R32_SINT": 43, "R8G8_UNORM": 49, "R8G8_UINT": 50, "R8G8_SNORM": 51,
	"R8G8_SINT": 52, "R16_FLOAT": 54, "R16_UNORM": 56, "R16_UINT": 57,
	"R16_SNORM": 58, "R16_SINT": 59, "R8_UNORM": 61, "R8_UINT": 62,
	"R8_SNORM": 63, "R8_SINT": 64, "B5G6R5_UNORM": 85, "B5G5R5A1_UNORM": 86,
	"B8G8R8A8_UNORM": 87, "B8G8R8X8_UNORM": 88, "B4G4R4A4_UNORM": 115,
}

// A vertexFormat is a DXGI_FORMAT with the type that holds its data.
type vertexFormat struct {
	name   string
	value  uint32
	stored abi.Type
}

// findVertexFormat takes a name in either letter case, with or without DXGI_FORMAT_.
// A format whose channels are not whole bytes is stored as one integer.
func findVertexFormat(name string) (vertexFormat, bool) {
	name = strings.TrimPrefix(strings.ToUpper(name), "DXGI_FORMAT_")
	value, ok := vertexFormats[name]
	if !ok {
		return vertexFormat{}, false
	}
	channels, kind, _ := strings.Cut(name, "_")
	widths := strings.FieldsFunc(channels, func(r rune) bool { return r > '9' })
	bits, _ := strconv.Atoi(widths[0])
	stored := abi.Type{Scalar: channelScalar(bits, kind)}
	switch {
	case bits > 8 && bits < 16:
		stored.Scalar = abi.ScalarUint32
	case bits < 8:
		stored.Scalar = abi.ScalarUint16
	case len(widths) > 1:
		stored.Columns = uint16(len(widths))
	}
	return vertexFormat{name, value, stored}, true
}

func channelScalar(bits int, kind string) abi.Scalar {
	byWidth := map[int]abi.Scalar{8: abi.ScalarUint8, 16: abi.ScalarUint16, 32: abi.ScalarUint32}
	switch kind {
	case "FLOAT":
		byWidth = map[int]abi.Scalar{16: abi.ScalarFloat16, 32: abi.ScalarFloat32}
	case "SINT", "SNORM":
		byWidth = map[int]abi.Scalar{8: abi.ScalarInt8, 16: abi.ScalarInt16, 32: abi.ScalarInt32}
	}
	return byWidth[bits]
}
