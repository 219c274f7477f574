package dxbc

import (
	"math"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/wire"
)

// definitions is an RDEF part.
type definitions struct {
	wire.Part
	header  header
	sizes   sizes
	structs map[structKey]*layout // nil while a struct is being read
}

// A list is where a table is, and how many records it has.
type list struct{ Count, Offset uint32 }

type header struct {
	Buffers, Bindings list
	Minor, Major      uint8
	Stage             uint16
	Flags, Creator    uint32
}

// sizes follows the header from model 5.0 on, and gives the size of each record.
type sizes struct {
	Magic, Header                           uint32
	Buffer, Binding, Variable, Type, Member uint32
	InterfaceSlots                          uint32
}

var model4Sizes = sizes{Buffer: 24, Binding: 32, Variable: 24, Type: 16, Member: 12}

// binding is a D3D12_SHADER_INPUT_BIND_DESC.
type binding struct {
	Name      uint32
	Type      inputType
	Returns   returnType
	Dimension uint32
	Samples   uint32 // or a structured buffer's stride
	Register  abi.Register
	Count     abi.Count // 0 if unbounded
	Flags     token
	Space     abi.Space // from model 5.1 on
}

// An inputType is a D3D_SHADER_INPUT_TYPE.
type inputType uint32

const (
	inputCBuffer inputType = iota
	inputTBuffer
	inputTexture
	inputSampler
	inputRWTyped
	inputStructured
	inputRWStructured
	inputByteAddress
	inputRWByteAddress
	inputAppend
	inputConsume
	inputRWStructuredWithCounter
)

// ReadBindings reads the resources of an RDEF part, but not the layouts of buffers.
func ReadBindings(data []byte) ([]abi.Resource, error) {
	d := open(data)
	resources := d.bindings()
	return resources, d.Err
}

func open(data []byte) *definitions {
	d := &definitions{Part: wire.Part{Tag: abi.FourCC([]byte("RDEF")), Data: data}, sizes: model4Sizes, structs: map[structKey]*layout{}}
	d.header = wire.Read[header](&d.Part, d.All(), 0, "the header")
	if d.header.Major >= 5 {
		d.sizes = wire.Read[sizes](&d.Part, d.All(), 28, "the table of sizes")
	}
	return d
}

func (d *definitions) table(l list, stride, minStride uint32, what string) []wire.Span {
	return d.Table(d.All(), int64(l.Offset), l.Count, stride, minStride, what)
}

func (d *definitions) name(at uint32) string { return d.Name(d.All(), at) }

func (d *definitions) bindings() []abi.Resource {
	var resources []abi.Resource
	for _, row := range d.table(d.header.Bindings, d.sizes.Binding, model4Sizes.Binding, "bindings") {
		b := wire.Decode[binding](&d.Part, row)
		name := d.name(b.Name)
		res := d.resource(row.Start, b)
		if d.Err != nil {
			return nil
		}
		res.Name, res.Space, res.Register, res.Count = name, b.Space, b.Register, b.Count
		if b.Count == 0 {
			res.Count = abi.Unbounded
		}
		resources = append(resources, res)
	}
	return byClass(resources)
}

func (d *definitions) resource(at int64, b binding) abi.Resource {
	switch b.Type {
	case inputCBuffer:
		return abi.Resource{Class: abi.ClassCBV, Kind: abi.KindCBuffer}
	case inputTBuffer:
		return abi.Resource{Class: abi.ClassSRV, Kind: abi.KindTBuffer}
	case inputSampler:
		return abi.Resource{Class: abi.ClassSampler, Kind: abi.KindSampler, Comparison: b.Flags.bit(1)}
	case inputTexture:
		return d.typedView(at, abi.ClassSRV, b)
	case inputRWTyped:
		return d.typedView(at, abi.ClassUAV, b)
	case inputByteAddress:
		return abi.Resource{Class: abi.ClassSRV, Kind: abi.KindRawBuffer}
	case inputRWByteAddress:
		return abi.Resource{Class: abi.ClassUAV, Kind: abi.KindRawBuffer}
	case inputStructured:
		return abi.Resource{Class: abi.ClassSRV, Kind: abi.KindStructuredBuffer, Stride: b.Samples}
	case inputRWStructured:
		return abi.Resource{Class: abi.ClassUAV, Kind: abi.KindStructuredBuffer, Stride: b.Samples}
	case inputAppend, inputConsume, inputRWStructuredWithCounter:
		return abi.Resource{Class: abi.ClassUAV, Kind: abi.KindStructuredBuffer, Stride: b.Samples, Counter: true}
	}
	d.Fail(abi.FaultUnsupported, at, "unknown binding type %d", b.Type)
	return abi.Resource{}
}

func (d *definitions) typedView(at int64, class abi.Class, b binding) abi.Resource {
	kind, known := map[uint32]abi.Kind{ // by D3D_SRV_DIMENSION
		1: abi.KindTypedBuffer, 2: abi.KindTexture1D, 3: abi.KindTexture1DArray, 4: abi.KindTexture2D,
		5: abi.KindTexture2DArray, 6: abi.KindTexture2DMS, 7: abi.KindTexture2DMSArray,
		8: abi.KindTexture3D, 9: abi.KindTextureCube, 10: abi.KindTextureCubeArray,
	}[b.Dimension]
	if !known {
		d.Fail(abi.FaultUnsupported, at, "unknown resource dimension %d", b.Dimension)
	}
	res := abi.Resource{Class: class, Kind: kind, Component: b.Returns.component(), Element: b.Returns.element(b.Flags.bits(2, 3) + 1)}
	if (kind == abi.KindTexture2DMS || kind == abi.KindTexture2DMSArray) && b.Samples != math.MaxUint32 {
		res.Samples = b.Samples
	}
	return res
}
