package build

import (
	"math"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/flow"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/signature"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// A describer converts an entry point's parameters to the types of package signature.
type describer struct {
	*Builder
	params  []signature.Parameter
	structs map[*types.Record][]signature.Value
	streams uint32
	// The used components of the current parameter.
	read, written []uint32
	allUsed       bool
}

// signatures works out the inputs and outputs of an entry point. patch is a hull shader's
// patch-constant function. own and ofPatch are the components that the entry point and that
// function use.
func (b *Builder) signatures(fn, patch *sema.Function, own, ofPatch componentUse) {
	if b.opts.Vulkan != nil {
		b.vulkanSignatures(fn, patch, own, ofPatch)
		return
	}
	entry := signature.Entry{
		Stage: b.opts.Stage, Model: b.opts.Model, PackOptimized: b.opts.PackOptimized, BackwardCompatible: b.opts.BackwardCompatible,
		ClipPlanes: len(b.unit.Attribute(fn, "clipplanes").Args),
	}
	domain, _ := b.word(fn, "domain")
	entry.Domain = strings.ToLower(domain)

	d := describer{Builder: b, structs: map[*types.Record][]signature.Value{}}
	d.allUsed = own.unknown || ofPatch.unknown
	d.selectParameter(own, flow.Result)
	d.add(signature.Output, fn.Result)
	for i, param := range fn.Params {
		d.selectParameter(own, i)
		if param.Object == types.InputPatch && patch != nil {
			same := slices.IndexFunc(patch.Params, func(v *sema.Variable) bool { return v.Object == types.InputPatch })
			d.read = append(d.read, componentsOf(ofPatch.read, same)...)
		}
		d.parameter(param.Field)
	}
	if patch != nil {
		d.selectParameter(ofPatch, flow.Result)
		d.add(signature.PatchConstant, patch.Result)
		for i, param := range patch.Params {
			if param.Role() != types.RolePatch {
				d.selectParameter(ofPatch, i)
				d.plain(param.Field, signature.PatchInput, signature.PatchConstant)
			}
		}
	}
	if b.text.Failed() {
		return
	}
	built, problems := signature.Build(entry, d.params)
	for _, problem := range problems {
		b.text.Error(pp.Pos(problem.Token), source.CodeSignature, "%s", problem.Message)
	}
	b.shader.Inputs, b.shader.Outputs, b.shader.PatchConstants = built.Inputs, built.Outputs, built.PatchConstants
}

// selectParameter makes a parameter the current one.
func (d *describer) selectParameter(t componentUse, parameter int) {
	d.read, d.written = componentsOf(t.read, parameter), componentsOf(t.written, parameter)
}

func (d *describer) parameter(f types.Field) {
	element := f
	if f.Elem != nil {
		element.Type = f.Elem
	}
	switch {
	case f.Role() == types.RoleStream:
		d.add(signature.Output, element)
		d.streams++
	case f.Role() == types.RolePatch, f.Has(types.Primitive):
		d.add(signature.Vertices, element)
	case f.Has(types.Vertices):
		d.add(signature.Output, element)
	case f.Has(types.Primitives):
		d.add(signature.Primitives, element)
	case !f.Has(types.Indices | types.Payload):
		d.plain(f, signature.Input, signature.Output)
	}
}

func (d *describer) plain(f types.Field, in, out signature.Role) {
	if f.Has(types.Out) {
		d.add(out, f)
	}
	if f.Has(types.In) || !f.Has(types.Out) {
		d.add(in, f)
	}
}

func (d *describer) add(role signature.Role, f types.Field) {
	if f.Kind != types.KindVoid && d.unit.Complete(f) {
		param := signature.Parameter{Role: role, Value: d.value(f), Used: d.written, AllUsed: d.allUsed}
		if role == signature.Input || role == signature.Vertices || role == signature.PatchInput {
			param.Used = d.read
		}
		if role == signature.Output {
			param.Stream = d.streams
		}
		d.params = append(d.params, param)
	}
}

func (d *describer) value(f types.Field) signature.Value {
	v := signature.Value{
		Name: d.unit.Layouts.FieldName(f), Semantic: d.text.Name(f.Semantic), Interpolation: interpolation(f.Modifiers),
		Pos: d.text.Position(f.Pos), Token: uint32(f.Pos), Normalized: f.Has(types.Snorm | types.Unorm),
	}
	t := f.Type
	for ; t.Kind == types.KindArray; t = t.Elem {
		v.Count = uint32(min(int64(max(v.Count, 1))*min(max(t.Length, 1), math.MaxInt32), math.MaxUint32))
	}
	v.Components = uint32(t.Components())
	switch {
	case t.Kind == types.KindStruct:
		v.Members = d.members(t.Record)
	case !t.IsNumeric() || t.Columns > 4:
		d.text.Error(f.Pos, source.CodeSignature, "%q cannot be an input or output, since it is a %s", v.Name, t.AppendName(nil))
	case t.Kind == types.KindMatrix && d.unit.Layouts.Major(f.Declared) == abi.MajorColumn:
		v.Scalar, v.Rows, v.Columns = d.unit.Layouts.Stored(t.Scalar), uint8(t.Columns), uint8(t.Rows)
		v.Transposed = true
	default:
		v.Scalar, v.Rows, v.Columns = d.unit.Layouts.Stored(t.Scalar), uint8(t.Rows), uint8(t.Columns)
	}
	return v
}

func (d *describer) members(r *types.Record) []signature.Value {
	list, ok := d.structs[r]
	if !ok {
		var unit, free uint32 // bits: bitfields that share an integer are one value
		var start uint32
		for _, f := range r.Fields {
			bits := 8 * d.unit.Layouts.Stored(f.Scalar).Size()
			switch {
			case f.Bitfield && f.Bits == 0:
				free = 0
			case f.Bitfield && bits == unit && f.Bits <= free:
				free -= f.Bits
				list[len(list)-1].Components++
			default:
				list, unit, free = append(list, d.value(f)), bits, 0
				if f.Bitfield {
					free = bits - min(f.Bits, bits)
				}
				list[len(list)-1].Start = start
			}
			start += uint32(f.Components())
		}
		d.structs[r] = list
	}
	return list
}

func interpolation(mods types.Modifiers) (modes signature.Interpolation) {
	for _, pair := range [...]struct {
		modifier types.Modifiers
		mode     signature.Interpolation
	}{
		{types.Linear, signature.Linear}, {types.Centroid, signature.Centroid}, {types.Sample, signature.Sample},
		{types.NoPerspective, signature.NoPerspective}, {types.NoInterpolation, signature.NoInterpolation},
	} {
		if mods&pair.modifier != 0 {
			modes |= pair.mode
		}
	}
	return modes
}
