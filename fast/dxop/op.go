package dxop

import (
	"iter"
	"strconv"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// An Op is a DXIL operation.
type Op struct {
	Opcode abi.Opcode
	Name   string // such as Sin
	// Function is what it is called through, less the overload's suffix, such as
	// dx.op.unary. Operations may share one: the first argument is the opcode.
	Function string
	// Result, Params and Overloads are descriptors.
	Result, Params, Overloads string
	Attributes                Attributes
	Model                     abi.Model // the first shader model that has it
	Stages                    Stages    // where it may be called
}

// Lookup gives the operation with an opcode. A reserved opcode has none, nor has
// one that is newer than the table.
func Lookup(opcode abi.Opcode) (Op, bool) {
	r := rowOf(opcode)
	if r == nil {
		return Op{}, false
	}
	return Op{opcode, r.name, r.function, r.result, r.params, r.overloads, r.attributes, abi.Model{Major: 6, Minor: r.minor}, r.stages}, true
}

func rowOf(opcode abi.Opcode) *row {
	if opcode >= abi.Opcode(len(table)) || table[opcode].name == "" {
		return nil
	}
	return &table[opcode]
}

// All yields every operation in the order of their opcodes.
func All() iter.Seq[Op] {
	return func(yield func(Op) bool) {
		for opcode := range abi.Opcode(len(table)) {
			if op, ok := Lookup(opcode); ok && !yield(op) {
				return
			}
		}
	}
}

// Name gives the name of an operation, or if it has none its opcode in decimal.
func Name(opcode abi.Opcode) string {
	if r := rowOf(opcode); r != nil {
		return r.name
	}
	return strconv.FormatUint(uint64(opcode), 10)
}

// Stages is a set of stages: bit s is set for the [abi.Stage] s.
type Stages uint32

// AllStages is the stages of an operation that any shader may call.
const AllStages Stages = 2<<abi.StageNode - 1<<abi.StagePixel

// Has reports whether stage is in the set. [abi.StageLibrary] stands for a
// library's plain functions.
func (s Stages) Has(stage abi.Stage) bool { return s>>stage&1 != 0 }

// String gives "all", or the stages' names with commas between.
func (s Stages) String() string {
	if s == AllStages {
		return "all"
	}
	var names []string
	for stage := abi.StagePixel; stage <= abi.StageNode; stage++ {
		if s.Has(stage) {
			names = append(names, stage.String())
		}
	}
	return strings.Join(names, ",")
}

// Attributes is a set of LLVM function attributes.
type Attributes uint8

// The attributes, in the order that LLVM 3.7 prints them.
const (
	NoDuplicate Attributes = 1 << iota
	NoReturn
	NoUnwind
	ReadNone
	ReadOnly
	ArgMemOnly
)

var attributeNames = [...]string{"noduplicate", "noreturn", "nounwind", "readnone", "readonly", "argmemonly"}

// String gives the attributes as LLVM spells them.
func (a Attributes) String() string { return strings.TrimPrefix(string(a.appendTo(nil)), " ") }

// appendTo appends each attribute after a space.
func (a Attributes) appendTo(dst []byte) []byte {
	for bit, name := range attributeNames {
		if a>>bit&1 != 0 {
			dst = append(append(dst, ' '), name...)
		}
	}
	return dst
}
