package build

import (
	"cmp"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
	"github.com/dxabi/dxabi/fast/internal/bufferlimit"
)

func kindOf(r *sema.Resource) abi.Kind {
	switch {
	case r.Type != nil:
		return r.Type.Object.Traits().Kind
	case r.Class == abi.ClassSRV:
		return abi.KindTBuffer
	}
	return abi.KindCBuffer
}

// rank orders resources as a container does: by class, and within a class those
// split off from structs after the others, and texture buffers last.
func rank(r *sema.Resource) int {
	n := 3 * [...]int{abi.ClassCBV: 0, abi.ClassSampler: 1, abi.ClassSRV: 2, abi.ClassUAV: 3}[r.Class]
	switch {
	case kindOf(r) == abi.KindTBuffer:
		return n + 2
	case r.Buffer != nil:
		return n + 1
	}
	return n
}

// compareResources predicts the order in which DXC splits off resources: buffer
// by buffer, those in structs and arrays, and then the others from last to first.
func compareResources(a, b *sema.Resource) int {
	switch order := cmp.Compare(rank(a), rank(b)); {
	case order != 0 || a.Buffer == nil || b.Buffer == nil:
		return order
	case a.Buffer != b.Buffer:
		return cmp.Compare(a.Buffer.Index, b.Buffer.Index)
	case a.Nested != b.Nested && a.Nested:
		return -1
	case a.Nested != b.Nested:
		return 1
	case a.Nested:
		return 0
	}
	return cmp.Compare(b.Index, a.Index)
}

// listResources enters each declared resource as unused, without its layout.
func (b *Builder) listResources() {
	b.declared = append(b.declared[:0], b.unit.Resources...)
	for i, r := range b.declared {
		r.Index = i
	}
	if globals := b.declared[0]; len(globals.Members) == 0 {
		b.declared, globals.Index = slices.Delete(b.declared, 0, 1), -1
	}
	slices.SortStableFunc(b.declared, compareResources)
	for i, r := range b.declared {
		r.Index = i
		b.shader.Resources = append(b.shader.Resources, abi.Resource{
			Name: r.Name, Class: r.Class, Kind: kindOf(r), Space: r.Space, Register: r.Register, Count: r.Count,
			Unused: true, GloballyCoherent: r.Coherent && r.Class == abi.ClassUAV, Pos: b.text.Position(r.Pos),
		})
	}
}

func (b *Builder) describeResources() {
	for i, r := range b.declared {
		out := &b.shader.Resources[i]
		validated := !out.Unused && !b.isHeader && !b.opts.SkipValidation
		switch {
		case b.text.Full():
			return
		case out.Kind == abi.KindCBuffer || out.Kind == abi.KindTBuffer:
			b.describeBuffer(out, r)
		case out.Kind == abi.KindStructuredBuffer:
			b.describeStructured(out, r)
		default:
			b.describeTyped(out, r.Type)
		}
		if validated {
			b.validateBuffer(out, r)
			b.validateTyped(out, r)
		}
	}
}

func (b *Builder) describeStructured(out *abi.Resource, r *sema.Resource) {
	out.RasterizerOrdered = r.Type.Object.Traits().Ordered
	if r.Type.Elem.Kind == types.KindObject && (out.Unused || b.isHeader) { // DXC removes an unused resource before it validates
		return
	}
	if element, ok := b.layOut(r.Type.Elem, abi.RulesStructured, r.Pos); ok {
		out.Element, out.Stride = b.elements.New(element), element.Size
	}
}

func (b *Builder) validateBuffer(out *abi.Resource, r *sema.Resource) {
	for _, fault := range bufferlimit.Check(out) {
		b.text.Error(r.Pos, fault.Code, "%q %s", r.Name, fault.Problem).Fix = fault.Fix
	}
}

// validateTyped only warns, since DXC's validators before 1.8 let a read pass. It leaves a
// library alone, since DXC checks only its entry points against the shader model.
func (b *Builder) validateTyped(out *abi.Resource, r *sema.Resource) {
	multisampled := out.Kind == abi.KindTexture2DMS || out.Kind == abi.KindTexture2DMSArray
	if stage := b.opts.Stage; multisampled && out.Class == abi.ClassUAV && stage != abi.StageNone && stage != abi.StageLibrary && !b.opts.Model.AtLeast(6, 7) {
		b.text.Warn(r.Pos, source.CodeInvalidType, "using the %s %q needs shader model 6.7", r.Type.Object.Traits().Name, r.Name)
	}
}

// describeTyped describes a texture, a sampler, or a buffer without members.
func (b *Builder) describeTyped(out *abi.Resource, t *types.Type) {
	traits := t.Object.Traits()
	out.RasterizerOrdered, out.Comparison = traits.Ordered, t.Object == types.SamplerComparisonState
	switch traits.Arguments {
	case types.TakesFlags:
		out.Feedback = abi.Feedback(t.Length&1) + abi.FeedbackMinMip
	case types.TakesTexel:
		scalar := b.unit.Layouts.Stored(t.Elem.Scalar)
		element := abi.Type{Scalar: scalar, Size: scalar.Size() * uint32(t.Elem.Components())}
		if t.Elem.Kind == types.KindVector {
			element.Columns = t.Elem.Columns
		}
		out.Element, out.Component = b.elements.New(element), component(scalar, t.Norm)
		if out.Kind == abi.KindTexture2DMS || out.Kind == abi.KindTexture2DMSArray {
			out.Samples = uint32(t.Length)
		}
	}
}

// component gives the channel type that DXC records, which is u32 for all that
// the hardware has no format for.
func component(s abi.Scalar, norm types.Modifiers) abi.Component {
	pick := func(plain, snorm, unorm abi.Component) abi.Component {
		switch {
		case norm&types.Snorm != 0:
			return snorm
		case norm&types.Unorm != 0:
			return unorm
		}
		return plain
	}
	switch s {
	case abi.ScalarInt16, abi.ScalarMin16Int:
		return abi.ComponentI16
	case abi.ScalarUint16, abi.ScalarMin16Uint:
		return abi.ComponentU16
	case abi.ScalarInt32:
		return abi.ComponentI32
	case abi.ScalarFloat16, abi.ScalarMin16Float:
		return pick(abi.ComponentF16, abi.ComponentSNormF16, abi.ComponentUNormF16)
	case abi.ScalarFloat32:
		return pick(abi.ComponentF32, abi.ComponentSNormF32, abi.ComponentUNormF32)
	}
	return abi.ComponentU32
}
