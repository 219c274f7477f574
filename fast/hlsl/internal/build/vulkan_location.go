package build

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/flow"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/signature"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// A stageVariable is an input or output that is not a struct. DXC makes a variable of each.
type stageVariable struct {
	types.Field
	semantic  semantic
	system    abi.SystemValue
	isBuiltIn bool
	stream    uint32
	location  uint32
	// used has the components of its parameter that are read or written, in order, and first is its own first.
	used  []uint32
	first int64
}

// A semantic is a semantic as written, with its current index.
type semantic struct {
	written, name string
	index         uint32
}

// String gives the spelling by which DXC sorts.
func (s semantic) String() string {
	if s.index == 0 {
		return s.written
	}
	return s.name + strconv.FormatUint(uint64(s.index), 10)
}

// A stageSide is the inputs or the outputs of an entry point.
type stageSide struct {
	*Builder
	isInput   bool
	variables []stageVariable
	stream    uint32
	allUsed   bool

	// These describe the current parameter.
	used      []uint32
	component int64
}

// vulkanSignatures gives the inputs and outputs their locations (DXC:
// finalizeStageIOLocations). Patch constants share the locations of the rest.
func (b *Builder) vulkanSignatures(fn, patch *sema.Function, own, ofPatch componentUse) {
	unknown := own.unknown || ofPatch.unknown
	in, out := stageSide{Builder: b, isInput: true, allUsed: unknown}, stageSide{Builder: b, allUsed: unknown}
	out.addParameter(fn.Result, componentsOf(own.written, flow.Result), false)
	for i, param := range fn.Params {
		read, written, element := componentsOf(own.read, i), componentsOf(own.written, i), param.Field
		if param.Elem != nil {
			element.Type = param.Elem
		}
		switch {
		case param.Role() == types.RoleStream:
			out.addParameter(element, written, false)
			out.stream++
		case param.Role() == types.RolePatch, param.Has(types.Primitive):
			if patch != nil {
				same := slices.IndexFunc(patch.Params, func(v *sema.Variable) bool { return v.Object == param.Object })
				read = append(read, componentsOf(ofPatch.read, same)...)
			}
			in.addParameter(element, read, false)
		case param.Has(types.Vertices | types.Primitives):
			out.addParameter(element, written, false)
		case param.Has(types.Indices | types.Payload):
		default:
			if param.Has(types.In) || !param.Has(types.Out) {
				in.addParameter(param.Field, read, b.opts.Stage == abi.StageDomain)
			}
			if param.Has(types.Out) {
				out.addParameter(param.Field, written, false)
			}
		}
	}
	if patch != nil {
		out.addParameter(patch.Result, componentsOf(ofPatch.written, flow.Result), true)
		for i, param := range patch.Params {
			if param.Has(types.Out) {
				out.addParameter(param.Field, componentsOf(ofPatch.written, i), true)
			}
		}
	}
	b.shader.Inputs, b.shader.Outputs = in.rows(), out.rows()
}

func (s *stageSide) addParameter(f types.Field, used []uint32, perPatch bool) {
	slices.Sort(used)
	s.used, s.component = used, 0
	s.add(f, nil, perPatch)
}

// add lists the variables in f. A semantic on a struct overrides those of its members,
// and each takes the next index.
func (s *stageSide) add(f types.Field, inherited *semantic, perPatch bool) {
	if f.Kind == types.KindVoid || !s.unit.Complete(f) || !s.text.Spend(f.Pos, 16) {
		return
	}
	if inherited == nil && f.Semantic != 0 {
		written := s.text.Name(f.Semantic)
		name := strings.TrimRight(written, "0123456789")
		index, _ := strconv.ParseUint(written[len(name):], 10, 32)
		inherited = &semantic{written, name, uint32(index)}
	}
	switch inner := f.Innermost(); {
	case f.Kind == types.KindStruct:
		for _, member := range f.Record.Fields {
			s.add(member, inherited, perPatch)
		}
	case inherited == nil:
		s.text.Error(f.Pos, source.CodeSignature, "%q needs a semantic", s.text.Name(f.Name))
	case !inner.IsNumeric() || inner.Columns > 4:
		s.text.Error(f.Pos, source.CodeSignature, "for Vulkan, %q cannot be an input or output, since it is a %s", s.text.Name(f.Name), f.AppendName(nil))
	default:
		v := stageVariable{Field: f, semantic: *inherited, stream: s.stream, used: s.used, first: s.component}
		s.component += f.Components()
		s.classify(&v, perPatch)
		s.variables = append(s.variables, v)
		inherited.index++
	}
}

// classify decides whether v is one of SPIR-V's built-in variables. Where a stage has no
// such thing, DXC passes a system value through a location (createSpirvStageVar).
func (s *stageSide) classify(v *stageVariable, perPatch bool) {
	value, isSystem := signature.SystemValueNamed(v.semantic.name)
	stage, isBuiltIn := s.opts.Stage, isSystem
	isVertexInput := stage == abi.StageVertex && s.isInput
	switch {
	case !isSystem && strings.HasPrefix(strings.ToUpper(v.semantic.name), "SV_"):
		s.text.Error(v.Pos, source.CodeSignature, "%q is not a system value", v.semantic.written)
	case value == abi.SystemTarget:
		v.system, isBuiltIn = value, false
	case value == abi.SystemPosition, value == abi.SystemClipDistance, value == abi.SystemCullDistance:
		isBuiltIn = !isVertexInput && !perPatch
	case value == abi.SystemInstanceID:
		isBuiltIn = isVertexInput
	case value == abi.SystemIsFrontFace:
		isBuiltIn = s.isInput
	case value == abi.SystemRenderTargetArrayIndex, value == abi.SystemViewportArrayIndex:
		isBuiltIn = stage == abi.StagePixel || !s.isInput && stage != abi.StageHull
	}
	if isBuiltIn {
		v.system = value
	}
	v.isBuiltIn = isBuiltIn || v.Vulkan.OrNone().BuiltIn
}

// shape gives how many vectors v has, their length, and how many locations each takes.
// A matrix is its rows, whatever its order in memory.
func (s *stageSide) shape(v *stageVariable) (vectors uint32, length uint16, each uint32) {
	t := v.Innermost()
	length, each = t.Columns, 1
	if length == 1 {
		length = t.Rows
	}
	if s.unit.Layouts.Stored(t.Scalar).Size() == 8 && length > 2 {
		each = 2
	}
	return uint32(min(v.Components()/int64(length), abi.MaxSignatureElements+1)), length, each
}

func (s *stageSide) rows() (rows []abi.SignatureElement) {
	if len(s.variables) > abi.MaxSignatureElements {
		s.variables = s.variables[:abi.MaxSignatureElements+1]
	}
	s.assignLocations()
	for i := range s.variables {
		v := &s.variables[i]
		vectors, length, each := s.shape(v)
		row := abi.SignatureElement{
			Semantic: v.semantic.name, Index: v.semantic.index, Register: abi.NoRegister, Mask: 1<<length - 1, SystemValue: v.system, Stream: v.stream,
			Type: s.unit.Layouts.Stored(v.Innermost().Scalar), DualSource: v.Vulkan.OrNone().Index.Value != 0, Pos: s.text.Position(v.Pos),
		}
		if v.isBuiltIn && v.system == abi.SystemNone { // As for Direct3D, a thread's ID and the like are not listed.
			continue
		}
		for k := range vectors {
			if !v.isBuiltIn {
				row.Location, row.Register = abi.Some(v.location+k*each), abi.Register(v.location+k*each)
			}
			row.Used = s.usedMask(v, k, length)
			rows = append(rows, row)
			row.Index++
		}
		if len(rows) > abi.MaxSignatureElements {
			s.text.Error(v.Pos, source.CodeSourceLimit, "there are more than %d inputs or outputs, which is the limit", abi.MaxSignatureElements)
			return nil
		}
	}
	return rows
}

// usedMask gives the components that are read or written of one of v's vectors.
func (s *stageSide) usedMask(v *stageVariable, vector uint32, length uint16) (mask abi.Mask) {
	for i := range length {
		_, isUsed := slices.BinarySearch(v.used, uint32(v.first)+vector*uint32(length)+uint32(i))
		if isUsed || s.allUsed {
			mask |= 1 << i
		}
	}
	return mask
}

// A locationKey is a location with its index for dual-source blending.
type locationKey struct{ location, index uint32 }

func (s *stageSide) assignLocations() {
	var located []*stageVariable
	spelled := map[string]bool{}
	for i := range s.variables {
		v := &s.variables[i]
		if !v.isBuiltIn {
			located = append(located, v)
		}
		if !v.isBuiltIn && spelled[v.semantic.String()] {
			s.text.Error(v.Pos, source.CodeSignature, "the semantic %v is used more than once", v.semantic)
		}
		spelled[v.semantic.String()] = true
	}
	hasLocation := func(v *stageVariable) bool { return v.Vulkan.OrNone().Location.Valid }
	isExplicit := slices.ContainsFunc(located, hasLocation)
	// A hull shader's outputs and a domain shader's inputs come from several structs, so DXC sorts
	// them to give the two stages the same locations.
	if s.opts.Vulkan.AlphabeticLocations || s.opts.Stage == abi.StageHull && !s.isInput || s.opts.Stage == abi.StageDomain && s.isInput {
		slices.SortStableFunc(located, func(x, y *stageVariable) int { return cmp.Compare(x.semantic.String(), y.semantic.String()) })
	}
	taken, next := map[locationKey]*stageVariable{}, uint32(0)
	for _, v := range located {
		vectors, _, each := s.shape(v)
		count := vectors * each
		switch {
		case isExplicit && !hasLocation(v):
			e := s.text.Error(v.Pos, source.CodeSignature, "%v has no vk::location, although others beside it do", v.semantic)
			e.Fix = "give every input, or every output, a location, or none"
			return
		case isExplicit:
			v.location = v.Vulkan.Location.Value
		case v.system == abi.SystemTarget:
			v.location = v.semantic.index
		default:
			v.location, next = next, next+count
			continue
		}
		for k := range count {
			key := locationKey{v.location + k, v.Vulkan.OrNone().Index.Value}
			if other := taken[key]; other != nil {
				s.text.Also(s.text.Error(v.Pos, source.CodeSignature, "%v and %v are both at location %d", v.semantic, other.semantic, key.location), other.Pos, "the other is here")
				return
			}
			taken[key] = v
		}
	}
}
