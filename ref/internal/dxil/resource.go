package dxil

import (
	"strconv"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/bitcode"
	"github.com/dxabi/dxabi/ref/internal/wire"
)

// Every resource starts {rangeID symbol name space register count}. The symbol is a pointer
// to the resource's struct, or to an array of them.
const (
	resourceSymbol = iota + 1
	resourceName
	resourceSpace
	resourceRegister
	resourceCount
)

// resources reads {srvs uavs cbvs samplers}, and gives them in the order of DXC's reflection.
func (r *reader) resources(lists bitcode.Node) (all []abi.Resource) {
	for _, class := range []abi.Class{abi.ClassCBV, abi.ClassSampler, abi.ClassSRV, abi.ClassUAV} {
		for n := range r.resultsIn(r.Child(lists, int(class)), 0) {
			all = append(all, r.resource(class, n))
		}
	}
	return all
}

// resource reads one of a class, whose own operands follow the common ones. DXC: LoadDxilResourceBase.
func (r *reader) resource(class abi.Class, n bitcode.Node) abi.Resource {
	res := abi.Resource{
		Class:    class,
		Name:     r.String(n, resourceName),
		Space:    abi.Space(r.Integer(n, resourceSpace)),
		Register: abi.Register(r.Integer(n, resourceRegister)),
		Count:    abi.Count(r.Integer(n, resourceCount)),
	}
	if res.Name == "" {
		r.missing |= abi.MissingNames
	}
	own := func(i int) operand { return r.operand(n, resourceCount+1+i) }
	switch class {
	case abi.ClassCBV: // size
		res.Kind, res.Size = abi.KindCBuffer, r.wholeRows(own(0).integer(), n.Pos)
	case abi.ClassSampler: // mode, which is 1 for comparison
		res.Kind, res.Comparison = abi.KindSampler, own(0).integer() == 1
	case abi.ClassSRV: // kind samples properties
		res.Kind, res.Samples = r.viewKind(own(0)), own(1).integer()
		r.readView(&res, own(2).child())
	case abi.ClassUAV: // kind globallyCoherent counter rasterizerOrdered properties
		res.Kind = r.viewKind(own(0))
		res.GloballyCoherent, res.Counter, res.RasterizerOrdered = own(1).flag(), own(2).flag(), own(3).flag()
		r.readView(&res, own(4).child())
	}
	r.readContents(&res, n)
	return res
}

func (r *reader) viewKind(o operand) abi.Kind {
	kind := wire.Kind(o.integer())
	if kind == abi.KindInvalid || kind == abi.KindCBuffer || kind == abi.KindSampler {
		r.Fail(abi.FaultCorrupt, o.node.Pos, "an SRV or UAV is of kind %s", kind)
	}
	return kind
}

// hasComponents reports whether a kind is a texture or a typed buffer.
func hasComponents(k abi.Kind) bool {
	return abi.KindTexture1D <= k && k <= abi.KindTextureCubeArray || k == abi.KindTypedBuffer
}

// readView reads the tags of an SRV or UAV.
func (r *reader) readView(res *abi.Resource, list bitcode.Node) {
	const component, stride, feedback = 0, 1, 2
	if res.Kind == abi.KindStructuredBuffer {
		res.Stride = 4 // unless it says otherwise
	}
	for tag, value := range r.tags(list) {
		switch {
		case tag == component && hasComponents(res.Kind):
			res.Component = abi.Component(value.enum())
		case tag == stride && res.Kind == abi.KindStructuredBuffer:
			res.Stride = value.integer()
		case tag == feedback && (res.Kind == abi.KindFeedbackTexture2D || res.Kind == abi.KindFeedbackTexture2DArray):
			res.Feedback = abi.FeedbackMinMip + abi.Feedback(value.enum())
		}
	}
}

// readContents gives a resource its members or its element.
func (r *reader) readContents(res *abi.Resource, n bitcode.Node) {
	switch {
	case res.Kind == abi.KindCBuffer, res.Kind == abi.KindTBuffer:
		if t := r.declaredStruct(n); r.annotations[t] != bitcode.Null {
			s := r.layoutOf(t, abi.RulesCBuffer)
			res.Fields = s.Fields
			if res.Kind == abi.KindTBuffer {
				res.Size = r.wholeRows(s.Size, n.Pos)
			}
		} else if res.Kind == abi.KindTBuffer || res.Size > 0 {
			r.missing |= abi.MissingLayouts
		}
	case res.Kind == abi.KindStructuredBuffer:
		res.Element = r.structuredElement(r.declaredStruct(n), res.Stride)
		if res.Element == nil {
			r.missing |= abi.MissingLayouts
			if res.Name != "" { // DXC gives it an element of no known type.
				res.Element = &abi.Type{Size: res.Stride}
			}
		}
	case hasComponents(res.Kind):
		view := r.declaredStruct(n)
		res.Element = r.typedElement(view, res.Component)
		if res.Element != nil {
			r.readTemplateArguments(res, view)
		}
	}
}

// readTemplateArguments adds what only the name of a typed resource's struct says:
// that its u32 components are signed or bool, and a UAV's number of samples.
func (r *reader) readTemplateArguments(res *abi.Resource, view *bitcode.Type) {
	if res.Component == abi.ComponentU32 {
		switch name := r.TypeName(view); {
		case res.Element.Scalar == abi.ScalarUint64 && strings.Contains(name, "<long long"):
			res.Element.Scalar = abi.ScalarInt64
		case res.Element.Scalar == abi.ScalarUint32 && strings.Contains(name, "<bool"):
			res.Element.Scalar = abi.ScalarBool
		}
	}
	if res.Class == abi.ClassUAV && (res.Kind == abi.KindTexture2DMS || res.Kind == abi.KindTexture2DMSArray) {
		words := strings.Split(r.TypeName(view), " ")
		digits, closed := strings.CutSuffix(words[len(words)-1], ">")
		if samples, err := strconv.ParseUint(digits, 10, 16); closed && err == nil {
			res.Samples = uint32(samples)
		}
	}
}

// declaredStruct gives the struct that a resource, or each of an array of them, was
// declared as, or nil if the producer does not say.
func (r *reader) declaredStruct(n bitcode.Node) *bitcode.Type {
	pointer := r.TypeOf(n, resourceSymbol)
	if pointer.Kind != bitcode.TypePointer {
		return nil
	}
	if t, _ := r.unwrap(r.Element(pointer)); t.Kind == bitcode.TypeStruct {
		return t
	}
	return nil
}

// structuredElement gives the one member of the struct that stands for a structured buffer.
func (r *reader) structuredElement(buffer *bitcode.Type, stride uint32) *abi.Type {
	if buffer == nil || r.annotations[buffer] == bitcode.Null && stride != 0 {
		return nil
	}
	members, notes := r.Members(buffer), r.Node(r.annotations[buffer], buffer.Pos)
	if len(members) == 0 {
		return nil
	}
	if len(notes.Refs) < 2 { // Only a buffer of an empty struct needs no annotation.
		if stride != 0 || r.Type(members[0], buffer.Pos).Kind != bitcode.TypeStruct {
			return nil
		}
	}
	a := r.annotation(r.Child(notes, 1))
	element := r.describe(r.Type(members[0], buffer.Pos), a, abi.RulesStructured)
	return &element
}

// typedElement gives the first member of the struct that stands for a texture or typed
// buffer, if it is a scalar or a vector.
func (r *reader) typedElement(view *bitcode.Type, c abi.Component) *abi.Type {
	if view == nil {
		return nil
	}
	members := r.Members(view)
	if len(members) == 0 {
		return nil
	}
	t, columns := r.Type(members[0], view.Pos), uint32(0)
	if t.Kind == bitcode.TypeVector {
		t, columns = r.Element(t), t.Len
	}
	scalar := r.storedScalar(t, c)
	if scalar == abi.ScalarNone || columns > 4 {
		return nil
	}
	return &abi.Type{Scalar: scalar, Columns: uint16(columns), Size: max(columns, 1) * scalar.Size()}
}
