package spirv

import (
	"bytes"
	"encoding/binary"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/wire"
)

const headerWords = 5

// An instruction is the index of its first word in the module. Zero is none.
type instruction int32

// annotations are the name and decorations of an ID or of a struct's member.
type annotations struct {
	name   instruction // the OpName or OpMemberName
	set    uint32      // a bit for each decoration
	values [numValued]uint32
}

func (a *annotations) has(d decoration) bool { return a.set>>d&1 != 0 }

func (a *annotations) optional(d decoration) abi.Optional {
	return abi.Optional{Value: a.values[d], Valid: a.has(d)}
}

// An entity is what the module says about one ID.
type entity struct {
	annotations
	id         uint32
	op         opcode
	depth      uint8 // of nested structs
	dims       uint8
	definition instruction
	semantic   instruction
	// The annotations of a struct's members are a list in Reader.notes, and move to
	// Reader.members when they are first needed. Each index counts from 1.
	firstNote, lastNote, members int32

	described  int32  // a struct's index in Reader.described, from 1
	resource   int32  // a variable's index in Reader.resources, from 1
	reachedBy  int32  // the last entry point that was found to reach it, from 1
	computed   uint32 // the value of an OpSpecConstantOp, if isComputed
	isComputed bool
	isOperand  bool // a type has been made of it
	isDataType bool // it is in Reader.dataTypes
	isWritable bool // a described struct has a member that is not NonWritable
	isCounter  bool // it is the counter of a buffer
}

// A note is an OpMemberName or OpMemberDecorate, in a linked list.
type note struct {
	at   instruction
	next int32
}

func (r *Reader) word(at instruction, i int) uint32 {
	return binary.LittleEndian.Uint32(r.data[4*(int(at)+i):])
}

func (r *Reader) length(at instruction) int    { return int(r.word(at, 0) >> 16) }
func (r *Reader) opcode(at instruction) opcode { return opcode(r.word(at, 0)) }

// text gives the string that starts at word i of an instruction, and whether it ends there.
func (r *Reader) text(at instruction, i int) ([]byte, bool) {
	rest := r.data[4*(int(at)+i) : 4*(int(at)+r.length(at))]
	end := bytes.IndexByte(rest, 0)
	return rest[:max(end, 0)], end >= 0
}

func (r *Reader) nameOf(a *annotations) []byte {
	if a.name == 0 {
		return nil
	}
	name, _ := r.text(a.name, 2+int(r.opcode(a.name)-opName))
	return name
}

func (r *Reader) fail(fault abi.Fault, at instruction, format string, args ...any) {
	r.part.Fail(fault, 4*int64(at), format, args...)
}

// find gives the entity of an ID, or an empty one that must not be changed.
func (r *Reader) find(id uint32) *entity {
	if uint64(id) >= uint64(len(r.index)) {
		return &r.entities[0]
	}
	return &r.entities[r.index[id]]
}

// enter gives the entity of the ID in word i of an instruction, adding it if it is new.
// The pointer is valid until the next call.
func (r *Reader) enter(at instruction, i int) *entity {
	id := r.word(at, i)
	if id == 0 || uint64(id) >= uint64(len(r.index)) {
		r.fail(abi.FaultCorrupt, at, "ID %d is not between 1 and the module's bound of %d", id, len(r.index))
		return &r.entities[0]
	}
	if r.index[id] == 0 {
		r.index[id] = int32(len(r.entities))
		r.entities = append(r.entities, entity{id: id})
	}
	return &r.entities[r.index[id]]
}

// start checks the header, and empties the tables of the last module.
func (r *Reader) start() {
	for i := range r.entities {
		if id := r.entities[i].id; id != 0 {
			r.index[id] = 0
		}
	}
	r.entities = append(r.entities[:0], entity{})
	r.notes, r.members, r.entries, r.modes = r.notes[:0], r.members[:0], r.entries[:0], r.modes[:0]
	r.variables, r.constants, r.calls, r.workgroupSize = r.variables[:0], r.constants[:0], r.calls[:0], 0
	switch size := len(r.data); {
	case size > abi.MaxFileSize:
		r.fail(abi.FaultLimit, 0, "the module is larger than %d MB", abi.MaxFileSize>>20)
	case size < 4*headerWords || size%4 != 0:
		r.fail(abi.FaultTruncated, instruction(size/4), "the module ends inside its header or inside a word")
	case r.word(1, 0)>>16 != 1:
		r.fail(abi.FaultUnsupported, 1, "the version word %#x is not that of SPIR-V 1", r.word(1, 0))
	case r.word(3, 0) > maxBound:
		r.fail(abi.FaultLimit, 3, "the ID bound is %d, and the most is %d", r.word(3, 0), maxBound)
	case int(r.word(3, 0)) > cap(r.index):
		r.index = make([]int32, r.word(3, 0))
	default:
		r.index = r.index[:r.word(3, 0)]
	}
}

// scan records the declarations, and checks that every instruction and function ends.
func (r *Reader) scan() {
	end, declared := instruction(len(r.data)/4), 0
	for at := instruction(headerWords); at < end && r.part.OK(); {
		op, n := r.opcode(at), r.length(at)
		least := op.leastWords()
		switch {
		case n < max(least, 1) || n > int(end-at):
			r.failLength(at, max(least, 1))
			return
		case least == 0:
			at += instruction(n)
			continue
		case op == opTypeStruct:
			declared += n - 2
		}
		declared++
		if declared > maxDeclarations {
			r.fail(abi.FaultLimit, at, "the module has more than %d declarations, names, decorations and struct members", maxDeclarations)
			return
		}
		r.declare(at, op, n)
		at += instruction(n)
		if op == opFunction {
			at = r.skipBody(at)
		}
	}
}

func (r *Reader) failLength(at instruction, least int) {
	if n := r.length(at); n < least {
		r.fail(abi.FaultCorrupt, at, "an instruction with opcode %d has %d words, but needs %d", r.opcode(at), n, least)
	} else {
		r.fail(abi.FaultTruncated, at, "an instruction has %d words, but %d are left", n, len(r.data)/4-int(at))
	}
}

// skipBody gives the instruction after the next OpFunctionEnd. Most of a module's
// words pass through this loop, which BenchmarkSPIRV measures.
func (r *Reader) skipBody(at instruction) instruction {
	rest := r.data[4*int(at):]
	for len(rest) >= 4 {
		word := binary.LittleEndian.Uint32(rest)
		size := int(word >> 16 * 4)
		if size == 0 || size > len(rest) {
			r.failLength(instruction((len(r.data)-len(rest))/4), 1)
			return 0
		}
		rest = rest[size:]
		switch opcode(word) {
		case opFunctionEnd:
			return instruction((len(r.data) - len(rest)) / 4)
		case opFunctionCall:
			if size >= 16 {
				r.calls = append(r.calls, instruction((len(r.data)-len(rest)-size)/4))
			}
		}
	}
	r.fail(abi.FaultTruncated, instruction(len(r.data)/4), "the module ends inside a function")
	return 0
}

func (r *Reader) declare(at instruction, op opcode, n int) {
	switch op {
	case opName:
		r.enter(at, 1).name = at
		r.checkText(at, 2)
	case opMemberName:
		r.addNote(at)
		r.checkText(at, 3)
	case opMemberDecorate:
		r.addNote(at)
		r.checkValue(at, 3)
	case opDecorate, opDecorateID, opDecorateString:
		e := r.enter(at, 1)
		if r.word(at, 2) == userSemantic {
			e.semantic = at
			r.checkText(at, 3)
		} else if r.checkValue(at, 2) {
			r.decorate(&e.annotations, at, 2)
		}
	case opEntryPoint:
		r.entries = append(r.entries, at)
		r.checkText(at, 3)
	case opExecutionMode, opExecutionModeID:
		if mode := r.word(at, 2); n >= 6 && (mode == modeLocalSize || mode == modeLocalSizeID) {
			r.modes = append(r.modes, at)
		}
	case opDecorationGroup:
		r.fail(abi.FaultUnsupported, at, "the module uses decoration groups, which are deprecated; spirv-opt --flatten-decorations removes them")
	case opVariable, opUntypedVariable:
		r.variables = append(r.variables, r.define(at, 2).id)
	case opSpecConstantTrue, opSpecConstantFalse, opSpecConstant:
		r.constants = append(r.constants, r.define(at, 2).id)
	case opConstantComposite, opSpecConstantComposite:
		if e := r.define(at, 2); e.has(builtIn) && e.values[builtIn] == builtInWorkgroupSize && n >= 6 {
			r.workgroupSize = at
		}
	case opSpecConstantOp:
		e := r.define(at, 2)
		e.computed, e.isComputed = r.compute(at)
	case opConstant, opFunction:
		r.define(at, 2)
	default:
		r.defineType(at, op, n)
	}
}

func (r *Reader) checkText(at instruction, i int) {
	if _, ends := r.text(at, i); !ends {
		r.fail(abi.FaultCorrupt, at, "a string does not end within its instruction")
	}
}

// checkValue reports whether the decoration in word i has the value that it needs.
func (r *Reader) checkValue(at instruction, i int) bool {
	if r.length(at) == i+1 && decorationOf(r.word(at, i)) < numValued {
		r.fail(abi.FaultCorrupt, at, "decoration %d lacks its value", r.word(at, i))
		return false
	}
	return true
}

func (r *Reader) decorate(a *annotations, at instruction, i int) {
	d := decorationOf(r.word(at, i))
	a.set |= 1 << d
	if d < numValued {
		a.values[d] = r.word(at, i+1)
	}
}

func (r *Reader) addNote(at instruction) {
	e := r.enter(at, 1)
	r.notes = append(r.notes, note{at: at})
	if e.lastNote == 0 {
		e.firstNote = int32(len(r.notes))
	} else {
		r.notes[e.lastNote-1].next = int32(len(r.notes))
	}
	e.lastNote = int32(len(r.notes))
}

// define makes an instruction the definition of the ID in its word i.
func (r *Reader) define(at instruction, i int) *entity {
	e, op := r.enter(at, i), r.opcode(at)
	switch {
	case e.definition != 0:
		r.fail(abi.FaultCorrupt, at, "ID %d is defined twice", e.id)
	case e.isOperand && op != opTypePointer:
		r.fail(abi.FaultCorrupt, at, "type %d contains itself, or is used before it is defined", e.id)
	}
	e.definition, e.op = at, op
	return e
}

func (r *Reader) defineType(at instruction, op opcode, n int) {
	operands := 0
	switch op {
	case opTypeStruct:
		operands = n - 2
	case opTypeVector, opTypeMatrix, opTypeImage, opTypeSampledImage, opTypeArray, opTypeRuntimeArray:
		operands = 1
	}
	var depth, dims uint8
	for i := range operands {
		part := r.enter(at, 2+i)
		part.isOperand, depth, dims = true, max(depth, part.depth), part.dims
	}
	e := r.define(at, 1)
	e.depth = depth
	switch op {
	case opTypeStruct:
		e.depth++
	case opTypeArray, opTypeRuntimeArray:
		e.dims = dims + 1
	}
	if e.depth > abi.MaxTypeDepth || e.dims > abi.MaxArrayDims {
		r.fail(abi.FaultLimit, at, "type %d nests more than %d structs or %d arrays", e.id, abi.MaxTypeDepth, abi.MaxArrayDims)
	}
}

// operand gives the entity of the ID in word i of e's definition.
func (r *Reader) operand(e *entity, i int) *entity { return r.find(r.word(e.definition, i)) }

// membersOf gives the annotations of each member of a struct.
func (r *Reader) membersOf(e *entity) []annotations {
	count := r.length(e.definition) - 2
	if e.members != 0 {
		return r.members[e.members-1:][:count]
	}
	e.members = int32(len(r.members)) + 1
	members := wire.Extend(&r.members, count)
	for next := e.firstNote; next != 0; next = r.notes[next-1].next {
		at := r.notes[next-1].at
		switch i := r.word(at, 2); {
		case i >= uint32(count):
		case r.opcode(at) == opMemberName:
			members[i].name = at
		default:
			r.decorate(&members[i], at, 3)
		}
	}
	return members
}
