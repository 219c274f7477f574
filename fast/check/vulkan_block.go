package check

import (
	"cmp"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// A blockValidator applies the rules of Vulkan's "Offset and Stride Assignment" as
// spirv-val does, which DXC runs on every module. DXC's own layouts break them in
// places, and so may offsets that are written in the source.
type blockValidator struct {
	// scalar selects the weakest rules, those of VK_EXT_scalar_block_layout. DXC applies
	// them under the flags for scalar and Direct3D layout. Otherwise they are the relaxed ones.
	scalar    bool
	decorated bool // the layouts are a module's, which need not be DXC's
	uniform   bool // the current block aligns arrays, structs and matrices to 16
	measured  map[blockStruct]blockMeasure
	problems  []blockProblem
}

type blockStruct struct {
	*abi.Struct
	uniform bool
}

type blockMeasure struct{ size, alignment uint64 }

type blockProblem struct {
	pos       abi.Position
	text, fix string
}

func newBlockValidator(layout abi.VulkanLayout) *blockValidator {
	return &blockValidator{
		scalar:    layout != abi.VulkanLayoutDefault && layout != abi.VulkanLayoutGL,
		decorated: layout == abi.VulkanLayoutNone,
		measured:  map[blockStruct]blockMeasure{},
	}
}

// resource gives the first problem of each struct in r that no earlier call has seen.
func (v *blockValidator) resource(r *abi.Resource) []blockProblem {
	v.uniform, v.problems = !v.scalar && r.Vulkan.Type == abi.DescriptorUniformBuffer, nil
	fields := r.Fields
	if r.Kind == abi.KindStructuredBuffer && r.Element != nil && r.Element.Dims == nil {
		elements := *r.Element
		elements.Dims, elements.Stride = []uint32{1}, r.Stride
		fields = []abi.Field{{Name: r.Name, Type: elements, Pos: r.Pos}}
	}
	v.fields(fields, 0)
	return v.problems
}

// fields checks the members of a struct or block, and measures it.
func (v *blockValidator) fields(fields []abi.Field, depth int) blockMeasure {
	whole := blockMeasure{alignment: 1}
	if v.uniform {
		whole.alignment = 16
	}
	measures, order := make([]blockMeasure, len(fields)), make([]int, 0, len(fields))
	for i := range fields {
		f := &fields[i]
		measures[i] = v.measure(&f.Type, depth)
		whole.alignment, whole.size = max(whole.alignment, measures[i].alignment), uint64(f.Offset)+measures[i].size
		if f.Type.Rows > 0 && f.Type.Dims == nil { // spirv-val loses the stride of a struct's last member.
			whole.size = uint64(f.Offset)
		}
		if f.BitOffset == 0 { // The others share its integer.
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(fields[a].Offset, fields[b].Offset) })
	var previous *abi.Field
	var end uint64
	for _, i := range order {
		f, m := &fields[i], measures[i]
		text, fix := v.member(f, m, depth)
		if uint64(f.Offset) < end {
			text = sprintf("%q at offset %d lies within %v %q, which Vulkan counts up to offset %d", f.Name, f.Offset, previous.Type, previous.Name, end)
			fix = sprintf("put %q before %q, or start it at offset %d or later", f.Name, previous.Name, end)
			if previous.Type.Size > f.Offset-previous.Offset && !f.Placed {
				fix = sprintf("declare %q as an array of vectors", previous.Name)
			}
		}
		if text != "" {
			v.problems = append(v.problems, blockProblem{f.Pos, text, fix})
			break
		}
		previous, end = f, uint64(f.Offset)+m.size
		if !v.scalar && (f.Type.Dims != nil || f.Type.Struct != nil) {
			end = (end + m.alignment - 1) / m.alignment * m.alignment
		}
	}
	return whole
}

// member says what is wrong with a member, apart from overlapping another.
func (v *blockValidator) member(f *abi.Field, m blockMeasure, depth int) (text, fix string) {
	t, alignment := f.Type, m.alignment
	isVector := t.Dims == nil && t.Rows == 0 && t.Columns > 0
	if isVector {
		alignment = uint64(t.Scalar.Size())
	}
	t.Dims = nil
	isFloat := t.Scalar == abi.ScalarFloat16 || t.Scalar == abi.ScalarFloat32 || t.Scalar == abi.ScalarFloat64
	element := v.measure(&t, depth)
	switch inRow := uint64(f.Offset % 16); {
	case uint64(f.Offset)%max(alignment, 1) != 0:
		return sprintf("%v %q is at offset %d, which is not a multiple of %d", f.Type, f.Name, f.Offset, alignment), "place it at such a multiple"
	case isVector && !v.scalar && inRow != 0 && inRow+m.size > 16:
		return sprintf("%v %q at offset %d crosses a 16-byte boundary", f.Type, f.Name, f.Offset), "place it within one row, or use -fvk-use-scalar-layout"
	case len(f.Type.Dims) > 1 && t.Rows > 1 && t.Columns > 1 && isFloat && !v.decorated:
		return sprintf("DXC gives no matrix stride to %q, an array of arrays of matrices", f.Name), "give the array one dimension"
	case f.Type.Dims != nil && f.Type.Stride == 0:
		return sprintf("the elements of %q take no room", f.Name), "give their struct a member"
	case f.Type.Dims != nil && element.size > uint64(f.Type.Stride):
		return sprintf("the elements of %q take %d bytes but lie %d apart", f.Name, element.size, f.Type.Stride),
			"keep written offsets in order, and declare a matrix of doubles as an array of vectors"
	}
	return "", ""
}

// measure gives the size and alignment that the validator takes a type to have.
func (v *blockValidator) measure(t *abi.Type, depth int) (m blockMeasure) {
	width, length := uint64(t.Scalar.Size()), uint64(max(t.Columns, 1))
	m.size = width * length
	switch {
	case t.Struct != nil:
		m = v.structure(t.Struct, depth)
	case t.Major == abi.MajorRow: // Here the last row counts in full.
		m.size = uint64(t.Rows) * uint64(t.MatrixStride)
	case t.Major == abi.MajorColumn:
		m.size, length = (length-1)*uint64(t.MatrixStride)+uint64(t.Rows)*width, uint64(t.Rows)
	}
	switch {
	case t.Struct != nil:
	case v.scalar:
		m.alignment = max(width, 1)
	case length == 3:
		m.alignment = 4 * width
	default:
		m.alignment = max(length*width, 1)
	}
	if v.uniform && (t.Dims != nil || t.Rows > 0) {
		m.alignment = max(m.alignment, 16)
	}
	if t.Dims != nil && t.Elements() > 0 {
		m.size += uint64(t.Elements()-1) * uint64(t.Stride)
	}
	return m
}

func (v *blockValidator) structure(s *abi.Struct, depth int) blockMeasure {
	key := blockStruct{s, v.uniform}
	m, seen := v.measured[key]
	if !seen && depth < abi.MaxTypeDepth {
		v.measured[key] = blockMeasure{alignment: 1}
		m = v.fields(s.Fields, depth+1)
		v.measured[key] = m
	}
	m.alignment = max(m.alignment, 1)
	return m
}
