package spirv

import (
	"math"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

const maxSize = math.MaxUint32 - 15

// The storage classes of section 3.7.
const (
	uniformConstant       = 0
	input                 = 1
	uniform               = 2
	output                = 3
	pushConstant          = 9
	storageBuffer         = 12
	shaderRecordBuffer    = 5343
	physicalStorageBuffer = 5349
)

var (
	signed   = map[uint32]abi.Scalar{8: abi.ScalarInt8, 16: abi.ScalarInt16, 32: abi.ScalarInt32, 64: abi.ScalarInt64}
	unsigned = map[uint32]abi.Scalar{8: abi.ScalarUint8, 16: abi.ScalarUint16, 32: abi.ScalarUint32, 64: abi.ScalarUint64}
	floats   = map[uint32]abi.Scalar{16: abi.ScalarFloat16, 32: abi.ScalarFloat32, 64: abi.ScalarFloat64}
)

func scalarOf(t *object) abi.Scalar {
	switch {
	case t.op == "TypeBool":
		return abi.ScalarBool
	case t.op == "TypeInt" && t.operands[2] == 0:
		return unsigned[t.operands[1]]
	case t.op == "TypeInt":
		return signed[t.operands[1]]
	case t.op == "TypeFloat" && len(t.operands) == 2: // With a third operand it is not IEEE 754.
		return floats[t.operands[1]]
	}
	return abi.ScalarNone
}

// numeric gives a scalar, vector or matrix without its layout. A matrix is a number of
// column vectors, which DXC makes of HLSL's rows. at is where t is used.
func (m *module) numeric(t *object, at int) abi.Type {
	var out abi.Type
	inRange := func(n uint32) bool { return 2 <= n && n <= 4 }
	if t.op == "TypeMatrix" && inRange(t.operands[2]) && m.element(t).op == "TypeVector" {
		out.Rows, t = uint16(t.operands[2]), m.element(t)
	}
	if t.op == "TypeVector" && inRange(t.operands[2]) {
		out.Columns, t = uint16(t.operands[2]), m.element(t)
	}
	out.Scalar = scalarOf(t)
	if out.Scalar == abi.ScalarNone {
		m.fail(abi.FaultUnsupported, at, "unknown type")
	}
	return out
}

// evaluate gives the value of a constant, or the default of a specialization constant.
// glslang writes a length such as COUNT + 1 as an OpSpecConstantOp.
func (m *module) evaluate(in instruction) abi.Optional {
	if in.op == "Constant" || in.op == "SpecConstant" {
		return abi.Optional{Value: in.operands[2], Valid: len(in.operands) == 3 || in.operands[3] == 0}
	}
	if in.op != "SpecConstantOp" || len(in.operands) != 5 {
		return abi.Optional{}
	}
	a, b := m.object(in.operands[3]).value, m.object(in.operands[4]).value
	// By opcode: OpIAdd, OpISub, OpIMul, OpShiftRightLogical and OpShiftLeftLogical, then OpUDiv and OpSDiv.
	results := map[uint32]uint32{128: a.Value + b.Value, 130: a.Value - b.Value, 132: a.Value * b.Value, 194: a.Value >> b.Value, 196: a.Value << b.Value}
	if b.Value != 0 {
		results[134], results[135] = a.Value/b.Value, uint32(int32(a.Value)/int32(b.Value))
	}
	result, known := results[in.operands[2]]
	return abi.Optional{Value: result, Valid: known && a.Valid && b.Valid}
}

// constant gives a length or size, which the instruction at an offset needs.
func (m *module) constant(id uint32, at int) uint32 {
	if !m.object(id).value.Valid {
		m.fail(abi.FaultUnsupported, at, "a length or size is not known")
		return 1
	}
	return m.object(id).value.Value
}

// length gives that of an array, or 0 if it is set at run time.
func (m *module) length(t *object) uint32 {
	if t.op == "TypeRuntimeArray" {
		return 0
	}
	n := m.constant(t.operands[2], t.at)
	if n == 0 {
		m.fail(abi.FaultCorrupt, t.at, "an array has no elements")
	}
	return n
}

// layout describes a type in a buffer. The struct member that holds it has the
// decorations of a matrix, even of one inside arrays.
func (m *module) layout(t *object, member *target, at int) abi.Type {
	var dims []uint32
	var stride uint32
	for ; t.isArray(); t = m.element(t) {
		n := m.length(t)
		if !t.has(arrayStride) {
			m.fail(abi.FaultCorrupt, t.at, "an array has no stride")
		}
		// The model has one stride for all dimensions.
		if dims != nil && (n == 0 || uint64(n)*uint64(t.decorations[arrayStride]) != uint64(stride)) {
			m.fail(abi.FaultUnsupported, t.at, "the inner arrays of an array are not back to back")
		}
		dims, stride, at = append(dims, n), t.decorations[arrayStride], t.at
	}
	if m.err != nil {
		return abi.Type{}
	}
	out, size := m.layoutOfOne(t, member, at)
	out.Dims, out.Stride = dims, stride
	switch {
	case dims == nil:
	case dims[0] == 0:
		size = 0
	default:
		size += uint64(out.Elements()-1) * uint64(stride)
	}
	if size > maxSize {
		m.fail(abi.FaultLimit, at, "a type reaches past 4 GiB")
	}
	out.Size = uint32(size)
	return out
}

// layoutOfOne describes a type that is not an array, and gives its size.
func (m *module) layoutOfOne(t *object, member *target, at int) (abi.Type, uint64) {
	if t.op == "TypeStruct" {
		s := m.structOf(t)
		return abi.Type{Struct: s}, uint64(s.Size)
	}
	if t.op == "TypePointer" && t.operands[1] == physicalStorageBuffer { // It is a device address.
		m.addDataType(m.object(t.operands[2]))
		return abi.Type{Scalar: abi.ScalarUint64}, 8
	}
	out := m.numeric(t, at)
	vectors, length := uint64(1), uint64(max(out.Columns, 1))
	if out.Rows > 0 {
		if !member.has(matrixStride) {
			m.fail(abi.FaultCorrupt, at, "a matrix has no stride")
		}
		out.MatrixStride = member.decorations[matrixStride]
		if member.has(rowMajor) {
			out.Major, vectors, length = abi.MajorColumn, uint64(out.Columns), uint64(out.Rows)
		} else {
			out.Major, vectors = abi.MajorRow, uint64(out.Rows)
		}
	}
	return out, (vectors-1)*uint64(out.MatrixStride) + length*uint64(out.Scalar.Size())
}

func (m *module) structOf(t *object) *abi.Struct {
	if m.structs[t] != nil {
		return m.structs[t]
	}
	s := &abi.Struct{Name: t.name}
	// DXC names a block type.NAME, or as in type.ConstantBuffer.NAME.
	if strings.HasPrefix(t.name, "type.") {
		parts := strings.SplitN(t.name, ".", 3)
		s.Name = parts[len(parts)-1]
	}
	for i, id := range t.operands[1:] {
		member := t.member(uint32(i))
		if !member.has(offset) {
			m.fail(abi.FaultCorrupt, t.at, "a member has no offset")
		}
		f := abi.Field{Name: member.name, Offset: member.decorations[offset], Type: m.layout(m.object(id), member, t.at)}
		if uint64(f.Offset)+uint64(f.Type.Size) > maxSize {
			m.fail(abi.FaultLimit, t.at, "a type reaches past 4 GiB")
		}
		// DXC makes a base class a first member without a name.
		if i == 0 && f.Name == "" && f.Type.Struct != nil && f.Type.Dims == nil && f.Type.Struct.Name != "" {
			f.Name, f.Base = f.Type.Struct.Name, true
		}
		s.Fields, s.Size = append(s.Fields, f), max(s.Size, f.Offset+f.Type.Size)
	}
	m.structs[t] = s
	return s
}

// addDataType lists a struct that is reached by its address, or that is a shader record.
func (m *module) addDataType(t *object) {
	if t.op == "TypeStruct" && !slices.Contains(m.dataTypes, t) {
		m.dataTypes = append(m.dataTypes, t)
	}
}

func (m *module) specConstant(c *object) abi.SpecConstant {
	out := abi.SpecConstant{Name: c.name, ID: c.decorations[specID], Type: scalarOf(m.object(c.operands[0]))}
	if out.Type == abi.ScalarNone {
		m.fail(abi.FaultUnsupported, c.at, "a specialization constant is of an unknown type")
	}
	switch c.op {
	case "SpecConstantTrue":
		out.Bits = 1
	case "SpecConstant":
		out.Bits = uint64(c.operands[2])
		if len(c.operands) > 3 {
			out.Bits |= uint64(c.operands[3]) << 32
		}
		out.Bits &= math.MaxUint64 >> (64 - 8*out.Type.Size())
	}
	return out
}
