package bitwriter

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// A Shader writes an interface into a module, as DXC would.
type Shader struct {
	*Module
	resources   [4][]Ref // by abi.Class
	annotations []Ref
	structs     map[*abi.Struct]Type
}

// NewShader gives a shader without resources.
func NewShader() *Shader { return &Shader{Module: New(), structs: map[*abi.Struct]Type{}} }

// Annotate gives a struct an annotation, of its size in a constant buffer and its members'.
func (s *Shader) Annotate(t Type, size uint32, members ...Ref) Type {
	s.annotations = append(s.annotations, s.Undef(t), s.Node(append([]Ref{s.Int(size)}, members...)...))
	return t
}

// Member gives the annotation of a member, followed by more tags and values.
func (s *Shader) Member(name string, offset uint32, more ...Ref) Ref {
	return s.Node(append([]Ref{s.Int(6), s.String(name), s.Int(3), s.Int(offset)}, more...)...)
}

func bit(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

// Bind adds a resource that was declared as the struct t.
func (s *Shader) Bind(r abi.Resource, t Type) {
	if r.Count != 1 {
		t = s.Array(t, uint32(r.Count))
	}
	node := append([]Ref{s.Int(uint32(len(s.resources[r.Class]))), s.Undef(s.Pointer(t)), s.String(r.Name)},
		s.Ints(uint32(r.Space), uint32(r.Register), uint32(r.Count))...)
	view := s.Ints(0, uint32(r.Component), 1, r.Stride, 3, 1)
	if r.Feedback != abi.FeedbackNone {
		view = s.Ints(2, uint32(r.Feedback-1))
	}
	switch r.Class {
	case abi.ClassCBV:
		node = append(node, s.Int(r.Size), 0)
	case abi.ClassSampler:
		node = append(node, s.Int(bit(r.Comparison)), 0)
	case abi.ClassSRV:
		node = append(node, s.Int(uint32(r.Kind)), s.Int(r.Samples), s.Node(view...))
	case abi.ClassUAV:
		node = slices.Concat(node, s.Ints(uint32(r.Kind), bit(r.GloballyCoherent), bit(r.Counter), bit(r.RasterizerOrdered)), []Ref{s.Node(view...)})
	}
	s.resources[r.Class] = append(s.resources[r.Class], s.Node(node...))
}

// Declare adds a resource with the types that its fields or its element stand for.
func (s *Shader) Declare(r abi.Resource) {
	switch {
	case r.Kind == abi.KindCBuffer || r.Kind == abi.KindTBuffer:
		s.Bind(r, s.record(r.Name, r.Size, r.Fields))
	case r.Kind == abi.KindStructuredBuffer:
		s.Bind(r, s.record("class.StructuredBuffer<T>", r.Stride, []abi.Field{{Name: "h", Type: *r.Element}}))
	case r.Element != nil:
		t, _ := s.typeOf(*r.Element)
		s.Bind(r, s.Struct("class.Texture2D<T>", t, I32))
	default:
		s.Bind(r, s.Struct("struct.SamplerState", I32))
	}
}

// record adds an annotated struct. Bitfields that do not start an integer join the one before.
func (s *Shader) record(name string, size uint32, fields []abi.Field) Type {
	var members []Type
	var notes []Ref
	for i := 0; i < len(fields); {
		f := fields[i]
		t, more := s.typeOf(f.Type)
		var bitfields []Ref
		for ; i < len(fields) && fields[i].BitWidth != 0 && (bitfields == nil || fields[i].BitOffset != 0); i++ {
			b := fields[i]
			bitfields = append(bitfields, s.Member(b.Name, uint32(b.BitOffset), s.Ints(7, uint32(Component(b.Type.Scalar)), 12, uint32(b.BitWidth))...))
		}
		if bitfields != nil {
			f.Name, more = "", append(more, s.Int(11), s.Node(bitfields...))
		} else {
			i++
		}
		members, notes = append(members, t), append(notes, s.Member(f.Name, f.Offset, more...))
	}
	return s.Annotate(s.Struct(name, members...), size, notes...)
}

// Component gives the component type by which DXIL knows a scalar.
func Component(s abi.Scalar) abi.Component { return scalars[s].component }

var scalars = map[abi.Scalar]struct {
	llvm      Type
	component abi.Component
}{
	abi.ScalarBool: {I32, abi.ComponentI1}, abi.ScalarInt32: {I32, abi.ComponentI32}, abi.ScalarUint32: {I32, abi.ComponentU32},
	abi.ScalarInt16: {I16, abi.ComponentI16}, abi.ScalarUint16: {I16, abi.ComponentU16}, abi.ScalarFloat16: {Half, abi.ComponentF16},
	abi.ScalarMin16Int: {I16, abi.ComponentI16}, abi.ScalarMin16Uint: {I16, abi.ComponentU16}, abi.ScalarMin16Float: {Half, abi.ComponentF16},
	abi.ScalarInt64: {I64, abi.ComponentI64}, abi.ScalarUint64: {I64, abi.ComponentU64},
	abi.ScalarFloat32: {Float, abi.ComponentF32}, abi.ScalarFloat64: {Double, abi.ComponentF64},
	abi.ScalarPackedInt8: {I32, abi.ComponentPackedI8}, abi.ScalarPackedUint8: {I32, abi.ComponentPackedU8},
}

// typeOf gives the LLVM type of t, and the tags and values that its annotation needs.
func (s *Shader) typeOf(t abi.Type) (llvm Type, tags []Ref) {
	if t.Struct != nil {
		if _, written := s.structs[t.Struct]; !written {
			s.structs[t.Struct] = s.record("hostlayout.struct."+t.Struct.Name+".7", t.Struct.Size, t.Struct.Fields)
		}
		return s.Array(s.structs[t.Struct], t.Dims...), nil
	}
	llvm, tags = scalars[t.Scalar].llvm, s.Ints(7, uint32(Component(t.Scalar)))
	vectors, length, order := t.Columns, t.Rows, uint32(2)
	if t.Major == abi.MajorRow {
		vectors, length, order = t.Rows, t.Columns, 1
	}
	switch {
	case t.Rows == 0 && t.Columns != 0:
		llvm, tags = s.Vector(llvm, t.Columns), append(tags, s.Ints(13, uint32(t.Columns))...)
	case t.Rows == 0:
	case s.Native16:
		llvm = s.Struct("class.matrix", s.Array(s.Vector(llvm, t.Columns), uint32(t.Rows)))
	case vectors == 1:
		llvm = s.Vector(llvm, length)
	default:
		llvm = s.Array(s.Vector(llvm, length), uint32(vectors))
	}
	if t.Rows != 0 {
		tags = append(tags, s.Int(2), s.Node(s.Ints(uint32(t.Rows), uint32(t.Columns), order)...))
	}
	return s.Array(llvm, t.Dims...), tags
}

// Finish adds the named metadata of a shader with these tags and values as properties.
// Function bodies may follow.
func (s *Shader) Finish(profile string, model abi.Model, entry string, properties ...Ref) {
	var lists []Ref
	for _, list := range s.resources {
		lists = append(lists, s.Node(list...))
	}
	properties = append(s.Ints(0, bit(s.Native16)<<23), properties...)
	s.Name("dx.shaderModel", s.Node(s.String(profile), s.Int(uint32(model.Major)), s.Int(uint32(model.Minor))))
	s.Name("dx.typeAnnotations", s.Node(s.Int(1)), s.Node(append([]Ref{s.Int(0)}, s.annotations...)...))
	s.Name("dx.entryPoints", s.Node(0, s.String(entry), 0, s.Node(lists...), s.Node(properties...)))
}
