package spirv

// An opcode is the low half of an instruction's first word.
type opcode uint16

const (
	opName                      opcode = 5
	opMemberName                opcode = 6
	opEntryPoint                opcode = 15
	opExecutionMode             opcode = 16
	opTypeBool                  opcode = 20
	opTypeInt                   opcode = 21
	opTypeFloat                 opcode = 22
	opTypeVector                opcode = 23
	opTypeMatrix                opcode = 24
	opTypeImage                 opcode = 25
	opTypeSampler               opcode = 26
	opTypeSampledImage          opcode = 27
	opTypeArray                 opcode = 28
	opTypeRuntimeArray          opcode = 29
	opTypeStruct                opcode = 30
	opTypePointer               opcode = 32
	opConstant                  opcode = 43
	opConstantComposite         opcode = 44
	opSpecConstantTrue          opcode = 48
	opSpecConstantFalse         opcode = 49
	opSpecConstant              opcode = 50
	opSpecConstantComposite     opcode = 51
	opSpecConstantOp            opcode = 52
	opFunction                  opcode = 54
	opFunctionEnd               opcode = 56
	opFunctionCall              opcode = 57
	opVariable                  opcode = 59
	opImageTexelPointer         opcode = 60
	opLoad                      opcode = 61
	opStore                     opcode = 62
	opCopyMemory                opcode = 63
	opAccessChain               opcode = 65
	opInBoundsAccessChain       opcode = 66
	opPtrAccessChain            opcode = 67
	opArrayLength               opcode = 68
	opDecorate                  opcode = 71
	opMemberDecorate            opcode = 72
	opDecorationGroup           opcode = 73
	opCopyObject                opcode = 83
	opSelect                    opcode = 169
	opPhi                       opcode = 245
	opExecutionModeID           opcode = 331
	opDecorateID                opcode = 332
	opUntypedVariable           opcode = 4418
	opTypeAccelerationStructure opcode = 5341
	opDecorateString            opcode = 5632
)

// leastWords gives the shortest valid length of a declaration that the reader uses,
// or 0 for one that it skips.
func (op opcode) leastWords() int {
	switch op {
	case opTypeBool, opTypeSampler, opTypeStruct, opTypeAccelerationStructure, opDecorationGroup:
		return 2
	case opName, opExecutionMode, opExecutionModeID, opTypeFloat, opTypeSampledImage, opTypeRuntimeArray, opConstantComposite,
		opSpecConstantTrue, opSpecConstantFalse, opSpecConstantComposite, opDecorate, opDecorateID, opDecorateString:
		return 3
	case opMemberName, opEntryPoint, opTypeInt, opTypeVector, opTypeMatrix, opTypeArray, opTypePointer, opConstant,
		opSpecConstant, opSpecConstantOp, opVariable, opUntypedVariable, opMemberDecorate:
		return 4
	case opFunction:
		return 5
	case opTypeImage:
		return 9
	}
	return 0
}

type storageClass uint32

const (
	storageUniformConstant storageClass = 0
	storageInput           storageClass = 1
	storageUniform         storageClass = 2
	storageOutput          storageClass = 3
	storagePushConstant    storageClass = 9
	storageStorageBuffer   storageClass = 12
	storageShaderRecord    storageClass = 5343
	storagePhysicalBuffer  storageClass = 5349
)

// A decoration is the reader's own number for one that it uses. Those before
// numValued carry a value.
type decoration uint8

const (
	specID decoration = iota
	arrayStride
	matrixStride
	builtIn
	location
	component
	blendIndex
	binding
	descriptorSet
	byteOffset
	inputAttachment
	counterBuffer
	bufferBlock
	rowMajor
	patch
	perVertex
	coherent
	nonWritable
	otherDecoration

	numValued = bufferBlock
)

const userSemantic = 5635

func decorationOf(word uint32) decoration {
	switch word {
	case 1:
		return specID
	case 3:
		return bufferBlock
	case 4:
		return rowMajor
	case 6:
		return arrayStride
	case 7:
		return matrixStride
	case 11:
		return builtIn
	case 15:
		return patch
	case 23:
		return coherent
	case 24:
		return nonWritable
	case 30:
		return location
	case 31:
		return component
	case 32:
		return blendIndex
	case 33:
		return binding
	case 34:
		return descriptorSet
	case 35:
		return byteOffset
	case 43:
		return inputAttachment
	case 5285:
		return perVertex
	case 5634:
		return counterBuffer
	}
	return otherDecoration
}

const (
	modeLocalSize        = 17
	modeLocalSizeID      = 38
	builtInWorkgroupSize = 25
)
