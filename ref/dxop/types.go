package dxop

import (
	"fmt"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	table "github.com/dxabi/dxabi/fast/dxop"
	"github.com/dxabi/dxabi/ref/internal/llvmtext"
)

// A Type is an LLVM type. Two are the same if their text is.
type Type struct {
	text   string
	suffix string // what it adds to a name as an overload
	letter string // what stands for it in a list of overloads

	element *Type // of a vector
	length  int
	target  *Type // of a pointer
	fields  []*Type
}

// String gives t as LLVM text.
func (t *Type) String() string { return t.text }

// Void and the scalars.
var (
	Void = &Type{text: "void", letter: "v"}
	I1   = &Type{text: "i1", suffix: "i1", letter: "b"}
	I8   = &Type{text: "i8", suffix: "i8", letter: "c"}
	I16  = &Type{text: "i16", suffix: "i16", letter: "h"}
	I32  = &Type{text: "i32", suffix: "i32", letter: "i"}
	I64  = &Type{text: "i64", suffix: "i64", letter: "l"}
	F16  = &Type{text: "half", suffix: "f16", letter: "e"}
	F32  = &Type{text: "float", suffix: "f32", letter: "f"}
	F64  = &Type{text: "double", suffix: "f64", letter: "g"}
)

var scalars = map[string]*Type{"b": I1, "c": I8, "h": I16, "i": I32, "l": I64, "e": F16, "f": F32, "g": F64}

func (t *Type) isScalar() bool { return scalars[t.letter] != nil }
func (t *Type) isStruct() bool { return t.letter == "o" }

// isOverload is false only for a pointer to what is not a struct.
func (t *Type) isOverload() bool { return t.target == nil || t.target.isStruct() }

func (t *Type) depth() int {
	if t.target == nil {
		return 0
	}
	return 1 + t.target.depth()
}

// Vector gives a vector of 1 to 1024 scalars.
func Vector(element *Type, length int) (*Type, error) {
	if !element.isScalar() || length < 1 || length > 1024 {
		return nil, table.ErrType
	}
	return &Type{text: fmt.Sprintf("<%d x %s>", length, element), suffix: fmt.Sprintf("v%d%s", length, element.suffix), element: element, length: length}, nil
}

// Pointer gives a pointer into an address space.
func Pointer(target *Type, addressSpace uint32) (*Type, error) {
	if target == Void || addressSpace >= 1<<24 || target.depth() == abi.MaxTypeDepth {
		return nil, table.ErrType
	}
	t := &Type{text: target.text + "*", suffix: target.suffix, letter: "u", target: target}
	if addressSpace != 0 {
		t.text = fmt.Sprintf("%s addrspace(%d)*", target, addressSpace)
	}
	return t, nil
}

func structOf(name string, fields ...*Type) *Type {
	return &Type{text: "%" + llvmtext.Name(name), suffix: name, letter: "o", fields: fields}
}

func join(types []*Type) string {
	var texts []string
	for _, t := range types {
		texts = append(texts, t.text)
	}
	return strings.Join(texts, ", ")
}
