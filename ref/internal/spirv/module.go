package spirv

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// The limits of docs/limits.md.
const (
	maxBound          = 1 << 22
	maxDeclarations   = 1 << 20
	maxEntryPoints    = 1 << 12
	maxScanned        = 1 << 30
	maxSignatureSteps = 1 << 14
)

// An op is the name of an opcode, without its prefix Op.
type op string

// ops are the instructions that affect the interface, with the least number of operands of each.
var ops = map[uint32]struct {
	name     op
	operands int
}{
	5: {"Name", 2}, 6: {"MemberName", 3}, 15: {"EntryPoint", 3}, 16: {"ExecutionMode", 2}, 331: {"ExecutionMode", 2},
	20: {"TypeBool", 1}, 21: {"TypeInt", 3}, 22: {"TypeFloat", 2}, 23: {"TypeVector", 3}, 24: {"TypeMatrix", 3},
	25: {"TypeImage", 8}, 26: {"TypeSampler", 1}, 27: {"TypeSampledImage", 2}, 28: {"TypeArray", 3},
	29: {"TypeRuntimeArray", 2}, 30: {"TypeStruct", 1}, 32: {"TypePointer", 3}, 5341: {"TypeAccelerationStructure", 1},
	43: {"Constant", 3}, 44: {"ConstantComposite", 2}, 48: {"SpecConstantTrue", 2}, 49: {"SpecConstantFalse", 2},
	50: {"SpecConstant", 3}, 51: {"ConstantComposite", 2}, 52: {"SpecConstantOp", 3},
	54: {"Function", 4}, 59: {"Variable", 3}, 4418: {"UntypedVariable", 3},
	71: {"Decorate", 2}, 332: {"Decorate", 2}, 5632: {"Decorate", 2}, 72: {"MemberDecorate", 3}, 73: {"DecorationGroup", 1},
}

const opFunctionEnd, opFunctionCall = 56, 57

// A decoration is one of section 3.20.
type decoration uint32

const (
	specID               decoration = 1
	bufferBlock          decoration = 3
	rowMajor             decoration = 4
	arrayStride          decoration = 6
	matrixStride         decoration = 7
	builtIn              decoration = 11
	patch                decoration = 15
	coherent             decoration = 23
	nonWritable          decoration = 24
	location             decoration = 30
	component            decoration = 31
	index                decoration = 32
	binding              decoration = 33
	descriptorSet        decoration = 34
	offset               decoration = 35
	inputAttachmentIndex decoration = 43
	perVertex            decoration = 5285
	counterBuffer        decoration = 5634
	userSemantic         decoration = 5635
)

var takesValue = []decoration{
	specID, arrayStride, matrixStride, builtIn, location, component, index, binding, descriptorSet, offset, inputAttachmentIndex, counterBuffer,
}

type instruction struct {
	at       int // in bytes
	opcode   uint32
	op       op
	operands []uint32
}

// A target is what can be named and decorated: an ID, or a member of a struct.
type target struct {
	name        string
	semantic    *string
	decorations map[decoration]uint32
}

func (t *target) has(d decoration) bool {
	_, found := t.decorations[d]
	return found
}

func (t *target) optional(d decoration) abi.Optional {
	return abi.Optional{Value: t.decorations[d], Valid: t.has(d)}
}

// An object is what an ID stands for. One that is not defined has no instruction.
type object struct {
	target
	instruction
	members     map[uint32]*target
	body        []instruction // of a function
	value       abi.Optional  // of an integer constant that fits in 32 bits
	usedAsType  bool
	depth, dims int // of nested structs, and of nested arrays
}

func (o *object) member(i uint32) *target {
	if o.members[i] == nil {
		o.members[i] = &target{decorations: map[decoration]uint32{}}
	}
	return o.members[i]
}

// A module is the declarations of a file. It keeps the first error that reading them meets.
type module struct {
	size          int
	bound         uint32
	objects       map[uint32]*object
	entries       []instruction
	modes         []instruction
	calls         []instruction
	variables     []*object
	specConstants []*object
	workgroupSize *object

	structs   map[*object]*abi.Struct
	dataTypes []*object
	err       error
}

func (m *module) fail(fault abi.Fault, at int, format string, args ...any) {
	if m.err == nil {
		m.err = &abi.FormatError{Fault: fault, Part: abi.FourCC{'S', 'P', 'I', 'R'}, Offset: int64(at), Detail: fmt.Sprintf(format, args...)}
	}
}

func (m *module) object(id uint32) *object {
	if m.objects[id] == nil {
		m.objects[id] = &object{target: target{decorations: map[decoration]uint32{}}, members: map[uint32]*target{}}
	}
	return m.objects[id]
}

// Detect reports whether data starts with SPIR-V's magic number, in either byte order.
func Detect(data []byte) bool {
	return bytes.HasPrefix(data, []byte{3, 2, 0x23, 7}) || bytes.HasPrefix(data, []byte{7, 0x23, 2, 3})
}

func parse(data []byte) *module {
	m := &module{size: len(data), objects: map[uint32]*object{}, structs: map[*object]*abi.Struct{}}
	var order binary.ByteOrder = binary.LittleEndian
	if data[0] == 7 {
		order = binary.BigEndian
	}
	words := make([]uint32, len(data)/4)
	for i := range words {
		words[i] = order.Uint32(data[4*i:])
	}
	switch {
	case len(data) > abi.MaxFileSize:
		m.fail(abi.FaultLimit, 0, "the module is too large")
	case len(words) < 5 || len(data)%4 != 0:
		m.fail(abi.FaultTruncated, 4*len(words), "the module ends inside its header or inside a word")
	case words[1]>>16 != 1:
		m.fail(abi.FaultUnsupported, 4, "the major version is not 1")
	case words[3] > maxBound:
		m.fail(abi.FaultLimit, 12, "the ID bound is too large")
	default:
		m.bound = words[3]
		m.readInstructions(words)
	}
	return m
}

func (m *module) readInstructions(words []uint32) {
	var function *object // whose body is being read
	declarations := 0
	for i := 5; i < len(words) && m.err == nil; i += int(words[i] >> 16) {
		count, known := int(words[i]>>16), ops[words[i]&0xffff]
		if count == 0 || function == nil && count <= known.operands {
			m.fail(abi.FaultCorrupt, 4*i, "an instruction is too short")
			return
		}
		if i+count > len(words) {
			m.fail(abi.FaultTruncated, 4*i, "an instruction runs past the end")
			return
		}
		in := instruction{4 * i, words[i] & 0xffff, known.name, words[i+1 : i+count]}
		switch {
		case function != nil && in.opcode == opFunctionEnd:
			function = nil
		case function != nil:
			function.body = append(function.body, in)
			if in.opcode == opFunctionCall && len(in.operands) >= 3 {
				m.calls = append(m.calls, in)
			}
		case in.op != "":
			declarations++
			if in.op == "TypeStruct" {
				declarations += len(in.operands) - 1
			}
			if declarations > maxDeclarations {
				m.fail(abi.FaultLimit, in.at, "too many declarations")
			}
			m.declare(in)
			if in.op == "Function" {
				function = m.object(in.operands[1])
			}
		}
	}
	if function != nil {
		m.fail(abi.FaultTruncated, m.size, "the module ends inside a function")
	}
}

// checked gives the object that operand i names, which must be a valid ID.
func (m *module) checked(in instruction, i int) *object {
	if in.operands[i] == 0 || in.operands[i] >= m.bound {
		m.fail(abi.FaultCorrupt, in.at, "ID %d is out of bounds", in.operands[i])
	}
	return m.object(in.operands[i])
}

// text gives the string that starts at operand i, and the operands after it.
func (m *module) text(in instruction, i int) (string, []uint32) {
	var text []byte
	for k, word := range in.operands[i:] {
		for _, c := range binary.LittleEndian.AppendUint32(nil, word) {
			if c == 0 {
				return string(text), in.operands[i+k+1:]
			}
			text = append(text, c)
		}
	}
	m.fail(abi.FaultCorrupt, in.at, "a string does not end")
	return "", nil
}

func (m *module) declare(in instruction) {
	switch in.op {
	case "Name":
		o := m.checked(in, 0)
		o.name, _ = m.text(in, 1)
	case "MemberName":
		member := m.checked(in, 0).member(in.operands[1])
		member.name, _ = m.text(in, 2)
	case "Decorate":
		o := m.checked(in, 0)
		if decoration(in.operands[1]) == userSemantic {
			semantic, _ := m.text(in, 2)
			o.semantic = &semantic
		}
		m.decorate(&o.target, in, in.operands[1:])
	case "MemberDecorate":
		m.decorate(m.checked(in, 0).member(in.operands[1]), in, in.operands[2:])
	case "DecorationGroup":
		m.fail(abi.FaultUnsupported, in.at, "decoration groups are deprecated")
	case "EntryPoint":
		m.text(in, 2)
		m.entries = append(m.entries, in)
	case "ExecutionMode":
		m.modes = append(m.modes, in)
	case "Variable", "UntypedVariable":
		m.variables = append(m.variables, m.define(in, 1))
	case "SpecConstant", "SpecConstantTrue", "SpecConstantFalse":
		c := m.define(in, 1)
		c.value, m.specConstants = m.evaluate(in), append(m.specConstants, c)
	case "ConstantComposite":
		const workgroupSize = 25
		o := m.define(in, 1)
		if o.decorations[builtIn] == workgroupSize && len(in.operands) >= 5 {
			m.workgroupSize = o
		}
	case "Constant", "SpecConstantOp":
		value := m.evaluate(in)
		m.define(in, 1).value = value
	case "Function":
		m.define(in, 1)
	default:
		m.defineType(in)
	}
}

func (m *module) decorate(t *target, in instruction, operands []uint32) {
	switch d := decoration(operands[0]); {
	case !slices.Contains(takesValue, d):
		t.decorations[d] = 0
	case len(operands) == 1:
		m.fail(abi.FaultCorrupt, in.at, "a decoration lacks its value")
	default:
		t.decorations[d] = operands[1]
	}
}

// define makes in the definition of the ID in its operand i.
func (m *module) define(in instruction, i int) *object {
	o := m.checked(in, i)
	if o.op != "" || o.usedAsType && in.op != "TypePointer" {
		m.fail(abi.FaultCorrupt, in.at, "ID %d is defined twice, or after a type was made of it", in.operands[i])
	}
	o.instruction = in
	return o
}

func (m *module) defineType(in instruction) {
	parts := 0
	switch in.op {
	case "TypeStruct":
		parts = len(in.operands) - 1
	case "TypeVector", "TypeMatrix", "TypeImage", "TypeSampledImage", "TypeArray", "TypeRuntimeArray":
		parts = 1
	}
	depth := 0
	for i := 1; i <= parts; i++ {
		part := m.checked(in, i)
		part.usedAsType, depth = true, max(depth, part.depth)
	}
	t := m.define(in, 0)
	t.depth = depth
	if in.op == "TypeStruct" {
		t.depth++
	}
	if t.isArray() {
		t.dims = m.element(t).dims + 1
	}
	if t.depth > abi.MaxTypeDepth || t.dims > abi.MaxArrayDims {
		m.fail(abi.FaultLimit, in.at, "a type is nested too deeply")
	}
}

func (o *object) isArray() bool { return o.op == "TypeArray" || o.op == "TypeRuntimeArray" }

// element gives the type that an array, vector, matrix, image or sampled image is made of.
func (m *module) element(t *object) *object { return m.object(t.operands[1]) }
