package signature

import (
	"encoding/binary"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/wire"
)

// row is the first version of a row.
type row struct {
	Name, Index uint32
	SystemValue abi.SystemValue
	Component   uint32
	Register    abi.Register
	Mask        abi.Mask
	Usage       abi.Mask // of an input, what is always read; of an output, what is never written
	_           uint16
}

// row5 is OSG5's.
type row5 struct {
	Stream uint32
	Row    row
}

// row1 is DXC's DxilProgramSignatureElement.
type row1 struct {
	Stream       uint32
	Row          row
	MinPrecision uint32
}

// Read gives the rows of a signature part, in the part's order.
func Read(tag string, data []byte, isOutput bool) ([]abi.SignatureElement, error) {
	p := &wire.Part{Tag: abi.FourCC([]byte(tag)), Data: data}
	size := binary.Size(row{})
	switch tag {
	case "OSG5":
		size = binary.Size(row5{})
	case "ISG1", "OSG1", "PSG1":
		size = binary.Size(row1{})
	}
	header := wire.Read[struct{ Count, Offset uint32 }](p, p.All(), 0, "the header")
	table := p.Table(p.All(), int64(header.Offset), header.Count, uint32(size), 0, "signature elements")
	if len(table) > abi.MaxSignatureElements {
		p.Fail(abi.FaultLimit, 0, "more than %d signature elements (MaxSignatureElements)", abi.MaxSignatureElements)
		return nil, p.Err
	}
	var elements []abi.SignatureElement
	for _, span := range table {
		r := wire.Decode[row1](p, span)
		if size == binary.Size(row{}) {
			r = row1{Row: wire.Decode[row](p, span)}
		}
		elements = append(elements, element(p, span.Start, r, isOutput))
	}
	return elements, p.Err
}

func element(p *wire.Part, at int64, r row1, isOutput bool) abi.SignatureElement {
	e := abi.SignatureElement{
		Semantic:    p.Name(p.All(), r.Row.Name),
		Index:       r.Row.Index,
		SystemValue: r.Row.SystemValue,
		Register:    r.Row.Register,
		Mask:        r.Row.Mask % 16,
		Stream:      r.Stream,
	}
	e.Used = e.Mask & r.Row.Usage
	if isOutput {
		e.Used = e.Mask &^ r.Row.Usage
	}
	if isOutput && e.SystemValue == abi.SystemNone {
		e.SystemValue = systemValueByName(e.Semantic)
	}
	var known bool
	e.Type, known = componentTypes[r.Row.Component]
	if !known { // A later compiler's type is left as none.
		return e
	}
	switch r.MinPrecision {
	case 1, 2: // min10float is min16float to DXC
		e.Type = abi.ScalarMin16Float
	case 4:
		e.Type = abi.ScalarMin16Int
	case 5:
		e.Type = abi.ScalarMin16Uint
	}
	return e
}

// componentTypes are by DxilProgramSigCompType.
var componentTypes = map[uint32]abi.Scalar{
	0: abi.ScalarNone, // snorm, unorm, and bool before validator 1.5
	1: abi.ScalarUint32, 2: abi.ScalarInt32, 3: abi.ScalarFloat32,
	4: abi.ScalarUint16, 5: abi.ScalarInt16, 6: abi.ScalarFloat16,
	7: abi.ScalarUint64, 8: abi.ScalarInt64, 9: abi.ScalarFloat64,
}

// systemValueByName knows a pixel shader's outputs, which FXC leaves unmarked.
func systemValueByName(semantic string) abi.SystemValue {
	for name, value := range map[string]abi.SystemValue{
		"SV_Target":            abi.SystemTarget,
		"SV_Depth":             abi.SystemDepth,
		"SV_DepthGreaterEqual": abi.SystemDepthGreaterEqual,
		"SV_DepthLessEqual":    abi.SystemDepthLessEqual,
		"SV_Coverage":          abi.SystemCoverage,
		"SV_StencilRef":        abi.SystemStencilRef,
	} {
		if strings.EqualFold(name, semantic) {
			return value
		}
	}
	return abi.SystemNone
}

// IsPerSample reports whether an input makes a pixel shader run once for each sample.
// DXC: SetShaderProps.
func IsPerSample(e abi.SignatureElement) bool {
	switch e.Interpolation {
	case abi.InterpolationSample, abi.InterpolationNoPerspectiveSample:
		return true
	}
	return e.SystemValue == abi.SystemSampleIndex
}
