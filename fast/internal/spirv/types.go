package spirv

import (
	"bytes"
	"math"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/wire"
)

const maxSize = math.MaxUint32 &^ 15

// scalarOf gives the number that a type is, or ScalarNone.
func (r *Reader) scalarOf(t *entity) abi.Scalar {
	var bySize [4]abi.Scalar
	switch {
	case t.op == opTypeBool:
		return abi.ScalarBool
	case t.op == opTypeFloat && r.length(t.definition) == 3: // A fourth word selects an encoding such as bfloat16.
		bySize = [...]abi.Scalar{abi.ScalarNone, abi.ScalarFloat16, abi.ScalarFloat32, abi.ScalarFloat64}
	case t.op != opTypeInt:
		return abi.ScalarNone
	case r.word(t.definition, 3) != 0:
		bySize = [...]abi.Scalar{abi.ScalarInt8, abi.ScalarInt16, abi.ScalarInt32, abi.ScalarInt64}
	default:
		bySize = [...]abi.Scalar{abi.ScalarUint8, abi.ScalarUint16, abi.ScalarUint32, abi.ScalarUint64}
	}
	for i, s := range bySize {
		if r.word(t.definition, 2) == 8<<i {
			return s
		}
	}
	return abi.ScalarNone
}

// numeric sets the scalar, rows and columns of out. As in DXC's output, a SPIR-V
// matrix of R vectors is an HLSL matrix of R rows. user is the instruction that names t.
func (r *Reader) numeric(t *entity, user instruction, out *abi.Type) {
	rows, columns := uint32(0), uint32(0)
	valid := true
	if t.op == opTypeMatrix {
		rows, t = r.word(t.definition, 3), r.operand(t, 2)
		valid = rows-2 <= 2 && t.op == opTypeVector
	}
	if t.op == opTypeVector {
		columns, t = r.word(t.definition, 3), r.operand(t, 2)
		valid = valid && columns-2 <= 2
	}
	out.Scalar, out.Rows, out.Columns = r.scalarOf(t), uint16(rows), uint16(columns)
	if !valid || out.Scalar == abi.ScalarNone {
		r.fail(abi.FaultUnsupported, user, "a type here is undefined, or is not a number, vector, matrix, array or struct that dxabi knows")
	}
}

func isArray(t *entity) bool { return t.op == opTypeArray || t.op == opTypeRuntimeArray }

// arrayLength gives 0 for an array whose length is set at run time.
func (r *Reader) arrayLength(t *entity) uint32 {
	if t.op == opTypeRuntimeArray {
		return 0
	}
	n := r.constant(r.word(t.definition, 3), t.definition)
	if n == 0 {
		r.fail(abi.FaultCorrupt, t.definition, "an array has a length of 0")
	}
	return n
}

// describe fills in out, which is zero, for a type in a buffer. member has the
// decorations that say how a matrix is stored.
func (r *Reader) describe(t *entity, member *annotations, user instruction, out *abi.Type) {
	if t.dims > 0 {
		out.Dims = wire.Extend(&r.dims, int(t.dims))
	}
	outerStride := uint32(0)
	for i := range out.Dims {
		out.Dims[i], out.Stride = r.arrayLength(t), t.values[arrayStride]
		switch {
		case !t.has(arrayStride):
			r.fail(abi.FaultCorrupt, t.definition, "an array in a buffer has no stride")
		case i > 0 && (out.Dims[i] == 0 || uint64(out.Dims[i])*uint64(out.Stride) != uint64(outerStride)):
			r.fail(abi.FaultUnsupported, t.definition, "an array of arrays has a stride of %d, which is not the length of the inner array times its stride", outerStride)
		}
		outerStride, user, t = out.Stride, t.definition, r.operand(t, 2)
	}
	size := r.describeElement(t, member, user, out)
	if len(out.Dims) > 0 && out.Dims[0] == 0 {
		size = 0
	} else if len(out.Dims) > 0 {
		size += uint64(out.Elements()-1) * uint64(out.Stride)
	}
	if size > maxSize {
		r.fail(abi.FaultLimit, user, "a type reaches past 4 GiB")
	}
	out.Size = uint32(size)
}

// describeElement is describe for a type that is not an array, and gives its size.
func (r *Reader) describeElement(t *entity, member *annotations, user instruction, out *abi.Type) uint64 {
	switch {
	case !r.part.OK():
		return 0
	case t.op == opTypeStruct:
		out.Struct = r.describeStruct(t)
		return uint64(out.Struct.Size)
	case t.op == opTypePointer && storageClass(r.word(t.definition, 2)) == storagePhysicalBuffer:
		r.addDataType(r.operand(t, 3))
		out.Scalar = abi.ScalarUint64
		return 8
	}
	r.numeric(t, user, out)
	width := uint64(out.Scalar.Size())
	if out.Rows == 0 {
		return width * uint64(max(out.Columns, 1))
	}
	if !member.has(matrixStride) {
		r.fail(abi.FaultCorrupt, user, "a matrix in a buffer has no stride")
	}
	vectors, length := uint64(out.Rows), uint64(out.Columns)
	out.Major, out.MatrixStride = abi.MajorRow, member.values[matrixStride]
	if member.has(rowMajor) { // SPIR-V's rows are HLSL's columns.
		out.Major, vectors, length = abi.MajorColumn, length, vectors
	}
	return (vectors-1)*uint64(out.MatrixStride) + length*width
}

func (r *Reader) describeStruct(t *entity) *abi.Struct {
	if t.described != 0 {
		return r.described[t.described-1]
	}
	members, s := r.membersOf(t), &wire.Extend(&r.structs, 1)[0]
	s.Name, s.Fields = r.names.String(r.structName(t)), wire.Extend(&r.fields, len(members))
	for i := range members {
		m, f := &members[i], &s.Fields[i]
		if !m.has(byteOffset) {
			r.fail(abi.FaultCorrupt, t.definition, "member %d of a struct in a buffer has no offset", i)
		}
		f.Name, f.Offset = r.names.String(r.nameOf(m)), m.values[byteOffset]
		r.describe(r.operand(t, 2+i), m, t.definition, &f.Type)
		if uint64(f.Offset)+uint64(f.Type.Size) > maxSize {
			r.fail(abi.FaultLimit, t.definition, "a type reaches past 4 GiB")
		}
		s.Size, t.isWritable = max(s.Size, f.Offset+f.Type.Size), t.isWritable || !m.has(nonWritable)
		if i == 0 && f.Name == "" && f.Type.Struct != nil && f.Type.Struct.Name != "" && f.Type.Dims == nil { // DXC gives a base no name.
			f.Name, f.Base = f.Type.Struct.Name, true
		}
	}
	r.described = append(r.described, s)
	t.described = int32(len(r.described))
	return s
}

// structName gives the name of a struct without what DXC adds for a block, as in
// type.ConstantBuffer.Light.
func (r *Reader) structName(t *entity) []byte {
	name, isBlock := bytes.CutPrefix(r.nameOf(&t.annotations), []byte("type."))
	if isBlock {
		name = name[bytes.IndexByte(name, '.')+1:]
	}
	return name
}

// addDataType notes a struct that is reached other than through a descriptor.
func (r *Reader) addDataType(t *entity) {
	if t.op == opTypeStruct && !t.isDataType {
		t.isDataType, r.dataTypes = true, append(r.dataTypes, t.id)
	}
}

// describeDataTypes describes the noted structs, and those that they point to in turn.
func (r *Reader) describeDataTypes() []abi.DataType {
	r.types = r.types[:0]
	for i := 0; i < len(r.dataTypes) && r.part.OK(); i++ {
		s := r.describeStruct(r.find(r.dataTypes[i]))
		r.types = append(r.types, abi.DataType{Name: s.Name, Rules: abi.RulesDecorated, Type: abi.Type{Size: s.Size, Struct: s}})
	}
	return slices.Clip(r.types)
}
