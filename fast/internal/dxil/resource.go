package dxil

import (
	"bytes"
	"math"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/bitcode"
)

// The operands of a resource's node.
const (
	resourceSymbol   = 1
	resourceName     = 2
	resourceSpace    = 3
	resourceRegister = 4
	resourceCount    = 5

	cbvSize     = 6
	samplerMode = 6
	viewKind    = 6

	srvSamples    = 7
	srvProperties = 8

	uavCoherent   = 7
	uavCounter    = 8
	uavOrdered    = 9
	uavProperties = 10
)

// The tags of a view's properties.
const (
	viewComponent = 0
	viewStride    = 1
	viewFeedback  = 2
)

// readResources reads the four lists, which the file has in the order of the classes' values.
func (r *Reader) readResources(lists bitcode.Node) {
	r.resources = r.resources[:0]
	for _, class := range [...]abi.Class{abi.ClassCBV, abi.ClassSampler, abi.ClassSRV, abi.ClassUAV} {
		list := r.m.Child(lists, int(class))
		if r.countResults(list.Len(), list.Pos) {
			r.resources = slices.Grow(r.resources, list.Len())
		}
		for i := 0; i < list.Len() && !r.m.Failed(); i++ {
			mark := r.m.Mark()
			r.resources = append(r.resources, abi.Resource{})
			r.readResource(&r.resources[len(r.resources)-1], class, r.m.Child(list, i))
			r.m.Release(mark)
		}
	}
	if n := len(r.resources); n > 0 {
		r.module.Resources = r.resources[:n:n]
	}
}

func (r *Reader) readResource(res *abi.Resource, class abi.Class, n bitcode.Node) {
	const modeComparison = 1
	m := &r.m
	res.Class = class
	res.Name = r.names.String(m.String(n, resourceName))
	if res.Name == "" {
		r.module.Missing |= abi.MissingNames
	}
	res.Space = abi.Space(m.Integer(n, resourceSpace))
	res.Register = abi.Register(m.Integer(n, resourceRegister))
	res.Count = abi.Count(m.Integer(n, resourceCount))
	switch class {
	case abi.ClassCBV:
		res.Kind, res.Size = abi.KindCBuffer, r.bounded(rows(uint64(m.Integer(n, cbvSize))), n.Pos)
	case abi.ClassSampler:
		res.Kind, res.Comparison = abi.KindSampler, m.Integer(n, samplerMode) == modeComparison
	case abi.ClassSRV:
		res.Kind = r.readViewKind(n)
		res.Samples = m.Integer(n, srvSamples)
		r.readViewProperties(res, m.Child(n, srvProperties))
	case abi.ClassUAV:
		res.Kind = r.readViewKind(n)
		res.GloballyCoherent = m.Integer(n, uavCoherent) != 0
		res.Counter = m.Integer(n, uavCounter) != 0
		res.RasterizerOrdered = m.Integer(n, uavOrdered) != 0
		r.readViewProperties(res, m.Child(n, uavProperties))
	}
	switch {
	case res.Kind == abi.KindCBuffer || res.Kind == abi.KindTBuffer:
		r.readMembers(res, n)
	case res.Kind == abi.KindStructuredBuffer:
		res.Element = r.structuredElement(n, res.Stride)
		if res.Element == nil {
			r.module.Missing |= abi.MissingLayouts
			if res.Name != "" { // DXC gives it an element of no known type.
				res.Element = r.elements.New(abi.Type{Size: res.Stride})
			}
		}
	case isTyped(res.Kind):
		r.readTypedElement(res, n)
	}
}

// isTyped reports whether a kind is a texture or a typed buffer.
func isTyped(k abi.Kind) bool { return k >= abi.KindTexture1D && k <= abi.KindTypedBuffer }

func (r *Reader) readViewKind(n bitcode.Node) abi.Kind {
	kind := abi.Kind(min(r.m.Integer(n, viewKind), math.MaxUint8))
	if kind == abi.KindInvalid || kind == abi.KindCBuffer || kind == abi.KindSampler {
		r.m.Fail(abi.FaultCorrupt, n.Pos, "an SRV or UAV is of kind %s", kind)
	}
	return kind
}

func (r *Reader) readViewProperties(res *abi.Resource, list bitcode.Node) {
	feedback := res.Kind == abi.KindFeedbackTexture2D || res.Kind == abi.KindFeedbackTexture2DArray
	if res.Kind == abi.KindStructuredBuffer {
		res.Stride = 4
	}
	for i := 0; i < list.Len() && !r.m.Failed(); i += 2 {
		switch tag := r.m.Integer(list, i); {
		case tag == viewComponent && isTyped(res.Kind):
			res.Component = abi.Component(r.readEnum(list, i+1))
		case tag == viewStride && res.Kind == abi.KindStructuredBuffer:
			res.Stride = r.m.Integer(list, i+1)
		case tag == viewFeedback && feedback:
			res.Feedback = abi.Feedback(r.readEnum(list, i+1) + 1)
		}
	}
}

// readEnum reads a value of an enumeration that later versions may extend.
func (r *Reader) readEnum(n bitcode.Node, i int) uint8 {
	value := r.m.Integer(n, i)
	if value >= math.MaxUint8 {
		r.m.Fail(abi.FaultCorrupt, n.Pos, "operand %d of a metadata node is out of range: %d", i, value)
	}
	return uint8(value)
}

// declaredStruct gives the struct that a resource, or each of an array of them, was declared
// as. Not every compiler records it.
func (r *Reader) declaredStruct(n bitcode.Node) (id bitcode.TypeID, t *bitcode.Type, ok bool) {
	id, ok = r.m.TypeOf(n, resourceSymbol)
	if !ok {
		return 0, nil, false
	}
	pointer := r.m.Type(id, n.Pos)
	if pointer.Kind != bitcode.TypePointer {
		return 0, nil, false
	}
	id, t, _ = r.innermost(pointer.Element, pointer.Pos())
	return id, t, t.Kind == bitcode.TypeStruct && !r.m.Failed()
}

// readMembers gives a constant or texture buffer its fields.
func (r *Reader) readMembers(res *abi.Resource, n bitcode.Node) {
	id, _, ok := r.declaredStruct(n)
	if !ok || r.types[id].annotation == 0 {
		if res.Kind == abi.KindTBuffer || res.Size > 0 {
			r.module.Missing |= abi.MissingLayouts
		}
		return
	}
	l := r.layOut(id, abi.RulesCBuffer, 0)
	if r.m.Failed() {
		return
	}
	res.Fields = l.value.Fields
	if res.Kind == abi.KindTBuffer {
		res.Size = r.bounded(rows(uint64(l.value.Size)), n.Pos)
	}
}

// structuredElement reads the one member of the struct that stands for the buffer.
func (r *Reader) structuredElement(n bitcode.Node, stride uint32) *abi.Type {
	id, t, ok := r.declaredStruct(n)
	if !ok || r.types[id].annotation == 0 && stride != 0 {
		return nil
	}
	members, notes := r.m.Members(t), r.m.Node(r.types[id].annotation, t.Pos())
	if len(members) == 0 {
		return nil
	}
	// A buffer of an empty struct has no annotation.
	if notes.Len() < 2 && (stride != 0 || r.m.Type(bitcode.TypeID(members[0]), t.Pos()).Kind != bitcode.TypeStruct) {
		return nil
	}
	var note annotation
	r.readAnnotation(&note, r.m.Child(notes, 1))
	element := r.elements.Zero()
	r.describe(element, bitcode.TypeID(members[0]), t.Pos(), &note, abi.RulesStructured, 0)
	return element
}

// readTypedElement reads the first member of the struct that stands for a texture or
// typed buffer, which has no annotation.
func (r *Reader) readTypedElement(res *abi.Resource, n bitcode.Node) {
	_, t, ok := r.declaredStruct(n)
	if !ok {
		return
	}
	members := r.m.Members(t)
	if len(members) == 0 {
		return
	}
	element, columns := r.m.Type(bitcode.TypeID(members[0]), t.Pos()), uint32(0)
	if element.Kind == bitcode.TypeVector {
		columns, element = element.Len, r.m.Type(element.Element, element.Pos())
	}
	scalar := r.storedScalar(element, res.Component)
	if scalar == abi.ScalarNone || columns > 4 {
		return
	}
	// What the metadata leaves out, the struct's name still says.
	if res.Component == abi.ComponentU32 {
		switch name := r.m.TypeName(t); {
		case scalar == abi.ScalarUint64 && bytes.Contains(name, []byte("<long long")):
			scalar = abi.ScalarInt64
		case scalar == abi.ScalarUint32 && bytes.Contains(name, []byte("<bool")):
			scalar = abi.ScalarBool
		}
	}
	if res.Class == abi.ClassUAV && (res.Kind == abi.KindTexture2DMS || res.Kind == abi.KindTexture2DMSArray) {
		res.Samples = lastArgument(r.m.TypeName(t))
	}
	res.Element = r.elements.New(abi.Type{Scalar: scalar, Columns: uint16(columns), Size: scalar.Size() * max(columns, 1)})
}
