package hostgen

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/dxgi"
)

// A vertexFormat is a DXGI_FORMAT with the type that holds its data.
type vertexFormat struct {
	name   string
	value  uint32
	stored abi.Type
}

// findVertexFormat takes a name in either letter case, with or without DXGI_FORMAT_.
// A format whose channels are not whole bytes is stored as one integer.
func findVertexFormat(name string) (vertexFormat, bool) {
	format, ok := dxgi.Find(name, dxgi.Vertex)
	if !ok {
		return vertexFormat{}, false
	}
	widths := format.Widths()
	bits := widths[0]
	stored := abi.Type{Scalar: channelScalar(bits, format.Kind())}
	switch {
	case bits > 8 && bits < 16:
		stored.Scalar = abi.ScalarUint32
	case bits < 8:
		stored.Scalar = abi.ScalarUint16
	case len(widths) > 1:
		stored.Columns = uint16(len(widths))
	}
	return vertexFormat{format.Name, format.Value, stored}, true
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
