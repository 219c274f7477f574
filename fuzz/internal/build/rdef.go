package build

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

type definitions struct {
	pool
	model abi.Model
	types map[typeKey]uint32
}

type typeKey struct {
	s        *abi.Struct
	elements uint32
}

// RDEF writes the resources of s with their layouts, in the version for its
// model. It does as FXC does: a base is named $super, the T of an array of
// ConstantBuffer<T> is an array of one, and an array of structured buffers has
// its layout under the name of its first element.
func RDEF(s *abi.Shader) Part {
	d := definitions{pool{make([]byte, 60)}, s.Model, map[typeKey]uint32{}}
	var bindings, buffers []byte
	for _, r := range s.Resources {
		bindings = append(bindings, d.binding(r)...)
		buffers = append(buffers, d.buffer(r)...)
	}
	header := Words(uint32(len(buffers)/24), d.add(buffers), uint32(len(s.Resources)), d.add(bindings),
		uint32(s.Model.Minor)|uint32(s.Model.Major)<<8, 0, d.name("dxabi"))
	if s.Model.AtLeast(5, 0) {
		header = slices.Concat(header, []byte("RD11"), Words(60, 24, 32+8*uint32(s.Model.Minor), 40, 36, 12, 0))
	}
	copy(d.data, header)
	return Part{"RDEF", d.data}
}

func (d *definitions) binding(r abi.Resource) []byte {
	uav := bit(r.Class == abi.ClassUAV, 0)
	var typ, returns, dimension, samples, flags uint32
	switch r.Kind {
	case abi.KindCBuffer:
	case abi.KindTBuffer:
		typ = 1
	case abi.KindSampler:
		typ, flags = 3, bit(r.Comparison, 1)
	case abi.KindRawBuffer:
		typ, returns, dimension = 7+uav, 6, 1
	case abi.KindStructuredBuffer:
		typ, returns, dimension, samples = 5+uav, 6, 1, r.Stride
		if r.Counter {
			typ = 9 + uint32(r.Register%3) // append, consume or plain
		}
	default:
		typ, returns, samples = 2+2*uav, returnType(r.Component), null
		dimension = number(r.Kind, 1, abi.KindTypedBuffer, abi.KindTexture1D, abi.KindTexture1DArray, abi.KindTexture2D, abi.KindTexture2DArray,
			abi.KindTexture2DMS, abi.KindTexture2DMSArray, abi.KindTexture3D, abi.KindTextureCube, abi.KindTextureCubeArray)
		if dimension == 6 || dimension == 7 {
			samples = r.Samples
		}
		if r.Element != nil {
			flags = uint32(max(r.Element.Columns, 1)-1) << 2
		}
	}
	count := uint32(r.Count)
	if r.Count == abi.Unbounded {
		count = 0
	}
	record := Words(d.name(r.Name), typ, returns, dimension, samples, uint32(r.Register), count, flags)
	if d.model.AtLeast(5, 1) {
		record = append(record, Words(uint32(r.Space), 0)...)
	}
	return record
}

func (d *definitions) buffer(r abi.Resource) []byte {
	name, fields, size, typ := r.Name, slices.Clone(r.Fields), r.Size, uint32(0)
	switch r.Kind {
	case abi.KindTBuffer:
		typ = 1
	case abi.KindStructuredBuffer:
		fields, size, typ = []abi.Field{{Name: "$Element", Type: *r.Element}}, r.Stride, 3
		if r.Count != 1 {
			name += "[0]"
		}
	case abi.KindCBuffer:
		if r.Count != 1 && len(fields) == 1 && fields[0].Name == name && fields[0].Type.Struct != nil {
			fields[0].Type.Dims = []uint32{1}
		}
	default:
		return nil
	}
	var variables []byte
	for _, f := range fields {
		variables = append(variables, Words(d.name(f.Name), f.Offset, f.Type.Size, bit(!f.Unused, 1), d.typeRecord(f.Type), 0)...)
		if d.model.AtLeast(5, 0) {
			variables = append(variables, Words(null, 0, null, 0)...)
		}
	}
	return Words(d.name(name), uint32(len(fields)), d.add(variables), size, 0, typ)
}

var scalarNumbers = map[abi.Scalar]uint32{
	abi.ScalarBool: 1, abi.ScalarInt32: 2, abi.ScalarFloat32: 3, abi.ScalarUint32: 19, abi.ScalarFloat64: 39,
	abi.ScalarMin16Float: 54, abi.ScalarMin16Int: 56, abi.ScalarMin16Uint: 57,
}

// HasScalar reports whether RDEF can spell s.
func HasScalar(s abi.Scalar) bool { return scalarNumbers[s] != 0 }

// typeRecord writes t, a struct only once, and gives its offset.
func (d *definitions) typeRecord(t abi.Type) uint32 {
	key := typeKey{t.Struct, t.Elements()}
	if at, written := d.types[key]; written && t.Struct != nil {
		return at
	}
	var class uint32
	var members []byte
	name := t.Name()
	switch {
	case t.Struct != nil:
		class, members = 5, d.members(t.Struct)
		if t.Struct.Name == "" {
			name = "<unnamed>"
		}
	case t.Major != abi.MajorNone:
		class = number(t.Major, 2, abi.MajorRow, abi.MajorColumn)
	case t.Columns != 0:
		class = 1
	}
	record := Words(class|scalarNumbers[t.Scalar]<<16, uint32(max(t.Rows, 1))|uint32(max(t.Columns, 1))<<16,
		t.Elements()|uint32(len(members)/12)<<16, d.add(members))
	if d.model.AtLeast(5, 0) {
		record = append(record, Words(0, 0, 0, 0, d.name(name))...)
	}
	d.types[key] = d.add(record)
	return d.types[key]
}

func (d *definitions) members(s *abi.Struct) (members []byte) {
	for _, f := range s.Fields {
		if f.Base {
			f.Name = "$super"
		}
		members = append(members, Words(d.name(f.Name), d.typeRecord(f.Type), f.Offset)...)
	}
	return members
}
