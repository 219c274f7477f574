package dxbc

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/intern"
	"github.com/dxabi/dxabi/fast/internal/arena"
	"github.com/dxabi/dxabi/fast/internal/wire"
)

// definitions is the state of reading an RDEF part.
type definitions struct {
	part          wire.Part
	names         *intern.Strings
	header        wire.Record
	sizes         recordSizes
	listed, bound []abi.Resource // in the part's order, and by class

	buffers  wire.Table
	byName   map[bufferKey]sameKeyBuffers
	nextSame []int // for each buffer, the next with its key, or itself
	structs  map[structKey]structInfo

	typeArena   arena.Arena[abi.Type]
	structArena arena.Arena[abi.Struct]
	fieldArena  arena.Arena[abi.Field]
	dimArena    arena.Arena[uint32]
}

type recordSizes struct{ buffer, binding, variable, typ, member uint32 }

// firstSizes are those of shader model 4, whose header does not state them.
var firstSizes = recordSizes{buffer: 24, binding: 32, variable: 24, typ: 16, member: 12}

// inputTypes are by D3D_SHADER_INPUT_TYPE. The dimension gives the kind of a typed view.
var inputTypes = [...]struct {
	class   abi.Class
	kind    abi.Kind
	counter bool
}{
	{abi.ClassCBV, abi.KindCBuffer, false},
	{abi.ClassSRV, abi.KindTBuffer, false},
	{abi.ClassSRV, abi.KindInvalid, false},
	{abi.ClassSampler, abi.KindSampler, false},
	{abi.ClassUAV, abi.KindInvalid, false},
	{abi.ClassSRV, abi.KindStructuredBuffer, false},
	{abi.ClassUAV, abi.KindStructuredBuffer, false},
	{abi.ClassSRV, abi.KindRawBuffer, false},
	{abi.ClassUAV, abi.KindRawBuffer, false},
	{abi.ClassUAV, abi.KindStructuredBuffer, true}, // append
	{abi.ClassUAV, abi.KindStructuredBuffer, true}, // consume
	{abi.ClassUAV, abi.KindStructuredBuffer, true},
}

// viewDimensions are by D3D_SRV_DIMENSION.
var viewDimensions = [...]abi.Kind{
	1: abi.KindTypedBuffer, abi.KindTexture1D, abi.KindTexture1DArray, abi.KindTexture2D,
	abi.KindTexture2DArray, abi.KindTexture2DMS, abi.KindTexture2DMSArray, abi.KindTexture3D,
	abi.KindTextureCube, abi.KindTextureCubeArray,
}

// Bindings reads the resources of an RDEF part, but not the layouts of buffers.
func (d *definitions) Bindings(data []byte, names *intern.Strings) ([]abi.Resource, error) {
	d.part, d.names, d.sizes = wire.NewPart(abi.FourCC{'R', 'D', 'E', 'F'}, data), names, firstSizes
	d.listed = d.listed[:0]
	d.typeArena.Reset()
	p := &d.part
	d.header = p.Record(0, 28, "the header")
	if major := d.header.U8(17); major >= 5 {
		s := p.Record(28, 32, "the table of sizes")
		d.sizes = recordSizes{s.U32(8), s.U32(12), s.U32(16), s.U32(20), s.U32(24)}
	}
	table := d.table(d.header.U32(12), d.header.U32(8), d.sizes.binding, wire.Shape{What: "bindings", MinSize: firstSizes.binding})
	resources := wire.Extend(&d.listed, table.Len())
	for i := 0; i < len(resources) && p.OK(); i++ {
		d.binding(table.Row(i), &resources[i])
	}
	d.bound = appendByClass(d.bound[:0], resources)
	return d.bound, p.Err()
}

func (d *definitions) table(at, count, stride uint32, shape wire.Shape) wire.Table {
	return d.part.Table(d.part.All(), int64(at), count, stride, shape)
}

func (d *definitions) name(at uint32) string { return d.names.String(d.part.Name(d.part.All(), at)) }

func (d *definitions) binding(row wire.Record, res *abi.Resource) {
	res.Name = d.name(row.U32(0))
	number := row.U32(4)
	if number >= uint32(len(inputTypes)) {
		d.part.Fail(abi.FaultUnsupported, row.At, "unknown binding type %d", number)
		return
	}
	t := inputTypes[number]
	res.Class, res.Kind, res.Counter = t.class, t.kind, t.counter
	res.Register, res.Count, res.Space = abi.Register(row.U32(20)), abi.Count(row.U32(24)), abi.Space(row.U32(32))
	if res.Count == 0 {
		res.Count = abi.Unbounded
	}
	switch t.kind {
	case abi.KindSampler:
		res.Comparison = row.U32(28)&2 != 0
	case abi.KindStructuredBuffer:
		res.Stride = row.U32(16) // in place of the samples
	case abi.KindInvalid:
		d.typedView(row, res)
	}
}

func (d *definitions) typedView(row wire.Record, res *abi.Resource) {
	dimension := row.U32(12)
	if dimension == 0 || dimension >= uint32(len(viewDimensions)) {
		d.part.Fail(abi.FaultUnsupported, row.At, "unknown resource dimension %d", dimension)
		return
	}
	res.Kind = viewDimensions[dimension]
	if samples := row.U32(16); isMultisampled(res.Kind) && int32(samples) != -1 {
		res.Samples = samples
	}
	returns := returnTypes[min(row.U32(8), 15)]
	res.Component = returns.component
	if returns.scalar != abi.ScalarNone {
		channels := row.U32(28)>>2&3 + 1
		res.Element = d.typeArena.Zero()
		res.Element.Scalar, res.Element.Size = returns.scalar, 4*channels
		if channels > 1 {
			res.Element.Columns = uint16(channels)
		}
	}
}
