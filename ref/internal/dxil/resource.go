package dxil

import (
	"strconv"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/bitcode"
)

// readResources reads the four lists, which the file has in the order of the classes' values.
func (r *reader) readResources(lists bitcode.Node) {
	for _, class := range []abi.Class{abi.ClassCBV, abi.ClassSampler, abi.ClassSRV, abi.ClassUAV} {
		list := r.Child(lists, int(class))
		r.countResults(len(list.Refs), list.Pos)
		for i := 0; i < len(list.Refs) && !r.Failed(); i++ {
			r.out.Resources = append(r.out.Resources, r.resource(class, r.Child(list, i)))
		}
	}
}

func (r *reader) resource(class abi.Class, n bitcode.Node) abi.Resource {
	res := abi.Resource{
		Class:    class,
		Name:     r.String(n, 2),
		Space:    abi.Space(r.Integer(n, 3)),
		Register: abi.Register(r.Integer(n, 4)),
		Count:    abi.Count(r.Integer(n, 5)),
	}
	if res.Name == "" {
		r.out.Missing |= abi.MissingNames
	}
	switch class {
	case abi.ClassCBV:
		res.Kind, res.Size = abi.KindCBuffer, r.wholeRows(r.Integer(n, 6), n.Pos)
	case abi.ClassSampler:
		res.Kind, res.Comparison = abi.KindSampler, r.Integer(n, 6) == 1
	case abi.ClassSRV:
		res.Kind, res.Samples = r.viewKind(n), r.Integer(n, 7)
		r.readView(&res, r.Child(n, 8))
	case abi.ClassUAV:
		res.Kind = r.viewKind(n)
		res.GloballyCoherent, res.Counter, res.RasterizerOrdered = r.Integer(n, 7) != 0, r.Integer(n, 8) != 0, r.Integer(n, 9) != 0
		r.readView(&res, r.Child(n, 10))
	}
	r.readContents(&res, n)
	return res
}

func (r *reader) viewKind(n bitcode.Node) abi.Kind {
	value := r.Integer(n, 6)
	if value > uint32(abi.KindFeedbackTexture2DArray) {
		r.Fail(abi.FaultUnsupported, n.Pos, "unknown resource kind %d", value)
	}
	kind := abi.Kind(value)
	if kind == abi.KindInvalid || kind == abi.KindCBuffer || kind == abi.KindSampler {
		r.Fail(abi.FaultCorrupt, n.Pos, "an SRV or UAV is of kind %s", kind)
	}
	return kind
}

// hasComponents reports whether a kind is a texture or a typed buffer.
func hasComponents(k abi.Kind) bool {
	return abi.KindTexture1D <= k && k <= abi.KindTextureCubeArray || k == abi.KindTypedBuffer
}

func (r *reader) readView(res *abi.Resource, list bitcode.Node) {
	const component, stride, feedback = 0, 1, 2
	if res.Kind == abi.KindStructuredBuffer {
		res.Stride = 4 // unless it says otherwise
	}
	r.eachTag(list, func(tag uint32, value int) {
		switch {
		case tag == component && hasComponents(res.Kind):
			res.Component = abi.Component(r.enum(list, value))
		case tag == stride && res.Kind == abi.KindStructuredBuffer:
			res.Stride = r.Integer(list, value)
		case tag == feedback && (res.Kind == abi.KindFeedbackTexture2D || res.Kind == abi.KindFeedbackTexture2DArray):
			res.Feedback = abi.FeedbackMinMip + abi.Feedback(r.enum(list, value))
		}
	})
}

// readContents gives a resource its members or its element.
func (r *reader) readContents(res *abi.Resource, n bitcode.Node) {
	switch {
	case res.Kind == abi.KindCBuffer, res.Kind == abi.KindTBuffer:
		if t := r.declaredStruct(n); r.annotations[t] != bitcode.Null {
			s := r.layOut(t, abi.RulesCBuffer, 0)
			if res.Fields = s.Fields; res.Kind == abi.KindTBuffer {
				res.Size = r.wholeRows(s.Size, n.Pos)
			}
		} else if res.Kind == abi.KindTBuffer || res.Size > 0 {
			r.out.Missing |= abi.MissingLayouts
		}
	case res.Kind == abi.KindStructuredBuffer:
		if res.Element = r.structuredElement(r.declaredStruct(n), res.Stride); res.Element == nil {
			r.out.Missing |= abi.MissingLayouts
			if res.Name != "" { // DXC gives it an element of no known type.
				res.Element = &abi.Type{Size: res.Stride}
			}
		}
	case hasComponents(res.Kind):
		view := r.declaredStruct(n)
		if res.Element = r.typedElement(view, res.Component); res.Element != nil {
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
	pointer := r.TypeOf(n, 1)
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
	element := r.describe(r.Type(members[0], buffer.Pos), a, abi.RulesStructured, 0)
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
