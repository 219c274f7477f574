package build

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// Signature writes rows, in the order given, in the format that the tag implies.
// Like FXC, the older formats leave a pixel shader's outputs unmarked.
func Signature(tag string, rows []abi.SignatureElement, isOutput bool) Part {
	p := pool{make([]byte, 8)}
	var table []byte
	for _, e := range rows {
		usage, value := e.Used, e.SystemValue
		if isOutput {
			usage ^= 15
		}
		if tag[3] != '1' && value >= abi.SystemTarget {
			value = abi.SystemNone
		}
		component, precision := componentType(e.Type)
		row := Words(p.name(e.Semantic), e.Index, uint32(value), component, uint32(e.Register), uint32(e.Mask)|uint32(usage)<<8)
		switch tag[3] {
		case '5':
			row = slices.Concat(Words(e.Stream), row)
		case '1':
			row = slices.Concat(Words(e.Stream), row, Words(precision))
		}
		table = append(table, row...)
	}
	header := Words(uint32(len(rows)), p.add(table))
	copy(p.data, header)
	return Part{tag, p.data}
}

func componentType(s abi.Scalar) (component, precision uint32) {
	switch s {
	case abi.ScalarMin16Float:
		return 3, 1
	case abi.ScalarMin16Int:
		return 2, 4
	case abi.ScalarMin16Uint:
		return 1, 5
	}
	return number(s, 0, abi.ScalarNone, abi.ScalarUint32, abi.ScalarInt32, abi.ScalarFloat32, abi.ScalarUint16, abi.ScalarInt16,
		abi.ScalarFloat16, abi.ScalarUint64, abi.ScalarInt64, abi.ScalarFloat64), 0
}
