package signature

import (
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/intern"
	"github.com/dxabi/dxabi/fast/internal/wire"
)

// A Flow says whether a stage reads a signature or writes it.
type Flow uint8

// The flows.
const (
	In Flow = iota
	Out
)

// componentTypes are by DxilProgramSigCompType. DXC writes snorm and unorm as
// unknown, and bool too before validator 1.5.
var componentTypes = [...]abi.Scalar{
	abi.ScalarNone, abi.ScalarUint32, abi.ScalarInt32, abi.ScalarFloat32,
	abi.ScalarUint16, abi.ScalarInt16, abi.ScalarFloat16,
	abi.ScalarUint64, abi.ScalarInt64, abi.ScalarFloat64,
}

// minPrecisions are by DxilProgramSigMinPrecision.
var minPrecisions = [...]abi.Scalar{
	1: abi.ScalarMin16Float, 2: abi.ScalarMin16Float, 4: abi.ScalarMin16Int, 5: abi.ScalarMin16Uint,
}

// Append appends the rows of a signature part to list, in the part's order.
func Append(list []abi.SignatureElement, tag abi.FourCC, data []byte, flow Flow, names *intern.Strings) ([]abi.SignatureElement, error) {
	var stride uint32 = 24
	switch tag[3] {
	case '5':
		stride = 28
	case '1':
		stride = 32
	}
	p := wire.NewPart(tag, data)
	header := p.Record(0, 8, "the header")
	table := p.Table(p.All(), int64(header.U32(4)), header.U32(0), stride, wire.Shape{What: "signature elements"})
	if table.Len() > abi.MaxSignatureElements {
		p.Fail(abi.FaultLimit, 0, "more than %d signature elements (MaxSignatureElements)", abi.MaxSignatureElements)
		return list, p.Err()
	}
	added := wire.Extend(&list, table.Len())
	for i := 0; i < len(added) && p.OK(); i++ {
		readRow(&p, table.Row(i), &added[i], flow, names)
	}
	return list, p.Err()
}

func readRow(p *wire.Part, row wire.Record, e *abi.SignatureElement, flow Flow, names *intern.Strings) {
	if row.Len() > 24 {
		e.Stream, row.Data = row.U32(0), row.Data[4:]
	}
	e.Semantic = names.String(p.Name(p.All(), row.U32(0)))
	e.Index, e.SystemValue, e.Register = row.U32(4), abi.SystemValue(row.U32(8)), abi.Register(row.U32(16))
	e.Mask = abi.Mask(row.U8(20) & 15)
	usage := abi.Mask(row.U8(21))
	if flow == Out {
		usage = ^usage // it lists what is never written
		if e.SystemValue == abi.SystemNone {
			e.SystemValue = pixelOutput(e.Semantic)
		}
	}
	e.Used = usage & e.Mask
	component, precision := row.U32(12), row.U32(24)
	switch {
	case component >= uint32(len(componentTypes)): // A later compiler's type is left as none.
	case precision < uint32(len(minPrecisions)) && minPrecisions[precision] != abi.ScalarNone:
		e.Type = minPrecisions[precision]
	default:
		e.Type = componentTypes[component]
	}
}

// pixelOutputs are the system values that FXC marks by name alone.
var pixelOutputs = [...]struct {
	name  string
	value abi.SystemValue
}{
	{"SV_Target", abi.SystemTarget},
	{"SV_Depth", abi.SystemDepth},
	{"SV_Coverage", abi.SystemCoverage},
	{"SV_DepthGreaterEqual", abi.SystemDepthGreaterEqual},
	{"SV_DepthLessEqual", abi.SystemDepthLessEqual},
	{"SV_StencilRef", abi.SystemStencilRef},
}

func pixelOutput(semantic string) abi.SystemValue {
	for _, o := range pixelOutputs {
		if strings.EqualFold(semantic, o.name) {
			return o.value
		}
	}
	return abi.SystemNone
}

// IsPerSample reports whether an input makes a pixel shader run once for each sample.
func IsPerSample(mode abi.Interpolation, value abi.SystemValue) bool {
	return mode == abi.InterpolationSample || mode == abi.InterpolationNoPerspectiveSample || value == abi.SystemSampleIndex
}
