package signature

import (
	"fmt"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// An Entry is what, beside its parameters, shapes an entry point's signatures.
type Entry struct {
	Stage              abi.Stage
	Model              abi.Model
	Domain             string // of a hull or domain shader: "tri", "quad" or "isoline"
	ClipPlanes         int    // how many a vertex shader's clipplanes attribute names
	PackOptimized      bool
	BackwardCompatible bool // translate the semantics of Direct3D 9
}

// A Role is what a parameter is to its entry point.
type Role uint8

// The roles. An inout parameter is given twice, as an Input and as an Output.
const (
	Input         Role = iota // an ordinary input
	Output                    // a result, an out parameter, a geometry stream's vertex or a mesh's vertices
	Vertices                  // an InputPatch, a domain shader's OutputPatch or a geometry shader's primitive
	PatchInput                // an input of a patch-constant function, other than its patches
	PatchConstant             // an output of a patch-constant function
	Primitives                // a mesh's primitives
)

// A Parameter is a parameter or the result of an entry point. For an array of
// vertices or primitives, or a stream of them, Value describes one.
type Parameter struct {
	Role   Role
	Stream uint32 // which of a geometry shader's streams it is, from 0
	// Used are the components of Value that are read, or written, counted as in an
	// initializer list. Those of further vertices follow. AllUsed stands for all.
	Used    []uint32
	AllUsed bool
	Value
}

// A Value is a parameter or a member of one: numbers, or else a struct.
type Value struct {
	Name          string // for messages
	Semantic      string // as written, with its index; empty if it has none
	Interpolation Interpolation
	Count         uint32 // the product of its array dimensions; 0 if it is no array

	Scalar        abi.Scalar // ScalarNone for a struct
	Rows, Columns uint8      // registers and components; a column-major float4x3 has 3 and 4
	Normalized    bool       // snorm or unorm, which DXC does not interpolate unless told to
	Members       []Value    // of a struct, with a base as the first; values may share them
	Transposed    bool       // it is a column-major matrix

	// Components is the number of those in one element, and Start that of its first in the struct that holds it.
	Components, Start uint32

	Pos   abi.Position
	Token uint32 // the caller's own handle, given back in a Problem
}

// Interpolation is a set of interpolation modifiers.
type Interpolation uint8

// The interpolation modifiers.
const (
	Linear Interpolation = 1 << iota
	Centroid
	Sample
	NoPerspective
	NoInterpolation
)

// Signatures are the rows of a shader's signatures, in the order declared.
type Signatures struct{ Inputs, Outputs, PatchConstants []abi.SignatureElement }

// A Problem is something that DXC refuses.
type Problem struct {
	Token   uint32 // of the Value at fault
	Message string
}

// An element is a run of registers under one semantic.
type element struct {
	value          *Value
	name           string   // the semantic without its index
	indexes        []uint32 // one for each register
	modifiers      Interpolation
	point          point
	stream         uint32
	usedComponents []usedComponent // its components that are used
	allUsed        bool

	system    *systemValue
	treatment treatment
	mode      mode
	row, col  int // row is -1 until it is placed
}

type builder struct {
	Entry
	elements []*element
	problems []Problem
	rows     int // in all elements
	visits   int
}

// Build gives an entry point's signatures, which must not be used if there are problems. The
// result comes first among the parameters, and those of a patch-constant function follow a
// hull shader's own.
func Build(entry Entry, params []Parameter) (Signatures, []Problem) {
	b := builder{Entry: entry}
	for i := range params {
		p := &params[i]
		if at, ok := pointOf(entry.Stage, p.Role); ok && p.Stream < maxStreams {
			b.flatten(&p.Value, element{point: at, stream: p.Stream, usedComponents: usedComponents(p), allUsed: p.AllUsed}, 1, 0)
		} else {
			b.fail(&p.Value, "a %v shader cannot have a parameter such as '%s'", entry.Stage, p.Name)
		}
	}
	if b.problems != nil {
		return Signatures{}, b.problems
	}
	b.addClipPlanes()
	var sides [numSides][]*element
	seen := map[use]bool{}
	for _, e := range b.elements {
		if b.interpret(e) && e.treatment != unlisted && b.claim(e, seen) {
			sides[e.point.side()] = append(sides[e.point.side()], e)
		}
	}
	if b.problems != nil {
		return Signatures{}, b.problems
	}
	return Signatures{b.list(sides[inputs]), b.list(sides[outputs]), b.list(sides[patchConstants])}, b.problems
}

func (b *builder) fail(v *Value, format string, args ...any) {
	const mostProblems = 20
	if len(b.problems) < mostProblems {
		b.problems = append(b.problems, Problem{v.Token, fmt.Sprintf(format, args...)})
	}
}

// addClipPlanes adds the distances that DXC computes for the clipplanes attribute.
func (b *builder) addClipPlanes() {
	for i := range uint32(min(b.ClipPlanes, maxClipPlanes)) {
		distance := &Value{Scalar: abi.ScalarFloat32, Rows: 1, Columns: 1}
		b.elements = append(b.elements, &element{value: distance, name: "SV_ClipDistance", indexes: []uint32{i}, point: vertexOut, allUsed: true})
	}
}

// A use is a system value as one signature holds it.
type use struct {
	system        *systemValue
	side          side
	stream, index uint32
}

// claim refuses a system value that is given twice. Other semantics that repeat
// are a matter for validation.
func (b *builder) claim(e *element, seen map[use]bool) bool {
	if e.system == nil {
		return true
	}
	for _, index := range e.indexes {
		u := use{e.system, e.point.side(), e.stream, index}
		if seen[u] {
			b.fail(e.value, "semantic %s is given twice, at index %d", e.name, index)
			return false
		}
		seen[u] = true
	}
	return true
}

// list places the elements of one signature, and gives their rows.
func (b *builder) list(elements []*element) []abi.SignatureElement {
	place(elements, b.PackOptimized)
	var rows []abi.SignatureElement
	for _, e := range elements {
		if e.row < 0 && e.treatment != unpacked {
			b.fail(e.value, "%s does not fit in the signature's registers", e.name)
		}
		for i, index := range e.indexes {
			row := abi.SignatureElement{
				Semantic: e.name, Index: index, Register: abi.NoRegister, Mask: (1<<e.value.Columns - 1) << e.col,
				Type: e.value.Scalar, SystemValue: b.systemValue(e, i), Stream: e.stream, Interpolation: abi.Interpolation(e.mode), Pos: e.value.Pos,
			}
			row.Used = e.used() << e.col
			if e.row >= 0 {
				row.Register = abi.Register(e.row + i)
			}
			if row.Type == abi.ScalarBool || row.Type == abi.ScalarPackedInt8 || row.Type == abi.ScalarPackedUint8 {
				row.Type = abi.ScalarUint32
			}
			rows = append(rows, row)
		}
	}
	return rows
}

// systemValue gives the D3D_NAME of an element's nth row.
func (b *builder) systemValue(e *element, n int) abi.SystemValue {
	if e.system == nil || e.treatment == arbitrary {
		return abi.SystemNone
	}
	if e.treatment != tessFactor {
		return e.system.value
	}
	inside := e.system.value == abi.SystemQuadInsideTessFactor
	switch domain := strings.ToLower(b.Domain); {
	case domain == "quad":
		return e.system.value
	case domain == "tri" && inside:
		return abi.SystemTriInsideTessFactor
	case domain == "tri":
		return abi.SystemTriEdgeTessFactor
	case domain != "isoline" || inside:
		return abi.SystemNone
	case n == 0:
		return abi.SystemLineDensityTessFactor
	}
	return abi.SystemLineDetailTessFactor
}
