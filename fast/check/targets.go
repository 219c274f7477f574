package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/dxabi/dxabi/fast/abi"
)

// Targets checks that one host struct serves a shader under both Direct3D and Vulkan.
// The two are one source, read without and with -spirv. It reports each struct or
// buffer in which a member or a stride differs once, with a fix that it has tried under both.
func Targets(direct3D, vulkan *abi.Shader) abi.Diagnostics {
	var c checker
	reported := map[structIdentity]bool{}
	pairs := pairData(direct3D, vulkan)
	uses := sync.OnceValue(func() map[structIdentity][]structUse { return usesOf(pairs) })
	for _, data := range pairs {
		compareData(data, func(d *disagreement) {
			key := identityOf(d.direct3D)
			if reported[key] {
				return
			}
			reported[key] = true
			f := c.fail(CodeTargetsDiffer, in(direct3D, place(d.pos, data.pos)), "%s is laid out differently for Vulkan: %s", d.subject(), d.details())
			if d.form == formStruct && data.pos != (abi.Position{}) {
				f.also(in(direct3D, data.pos), "it is used here")
			}
			if f.kept() {
				f.fix("%s", remedy(d, data, uses()[key], vulkan.VulkanLayout))
			}
		})
	}
	return c.list
}

// A structIdentity is the same for all layouts of one declaration.
type structIdentity struct {
	name string
	pos  abi.Position // of its first member
}

func identityOf(s *abi.Struct) structIdentity {
	if len(s.Fields) == 0 {
		return structIdentity{name: s.Name}
	}
	return structIdentity{s.Name, s.Fields[0].Pos}
}

// A sharedData is one buffer or type under both targets.
type sharedData struct {
	name             string
	pos              abi.Position
	direct3D, vulkan abi.Type // structs
	form             dataForm
	rules            abi.Rules // Direct3D's
	isUniform        bool      // Vulkan lays it out as a uniform buffer
}

// A dataForm says what a struct stands for.
type dataForm uint8

const (
	formStruct  dataForm = iota
	formBuffer           // the members of a cbuffer or tbuffer
	formElement          // a number, vector or matrix that is the element of a structured buffer
)

func structOf(name string, fields []abi.Field, stride uint32) abi.Type {
	return abi.Type{Stride: stride, Struct: &abi.Struct{Name: name, Fields: fields}}
}

// pairData gives the buffers and types that both shaders use.
func pairData(direct3D, vulkan *abi.Shader) (pairs []sharedData) {
	byName := map[string]*abi.Resource{}
	for i := range direct3D.Resources {
		r := &direct3D.Resources[i]
		if len(r.Fields) > 0 || r.Kind == abi.KindStructuredBuffer {
			byName[r.Name] = r
		}
	}
	for i := range vulkan.Resources {
		v := &vulkan.Resources[i]
		d := byName[v.Name]
		if globals := byName["$Globals"]; d == nil && globals != nil && v.Vulkan.Type == abi.DescriptorPushConstant {
			d = globalAsBuffer(globals, v.Name)
		}
		if d != nil && !d.Unused && !v.Unused {
			pairs = appendResource(pairs, d, v)
		}
	}
	uniform, storage := vulkan.VulkanLayout.Rules()
	for _, d := range direct3D.Types {
		data, rules := sharedData{name: d.Name, direct3D: d.Type, rules: d.Rules, isUniform: d.Rules == abi.RulesCBuffer}, storage
		if data.isUniform {
			rules = uniform
		}
		i := slices.IndexFunc(vulkan.Types, func(v abi.DataType) bool { return v.Name == d.Name && v.Rules == rules })
		if i < 0 || d.Unused || d.Type.Struct == nil || vulkan.Types[i].Type.Struct == nil {
			continue
		}
		data.vulkan = vulkan.Types[i].Type
		if !data.isUniform && d.Type.Dims == nil {
			data.direct3D.Stride, data.vulkan.Stride = data.direct3D.Size, data.vulkan.Size
		}
		if len(d.Uses) > 0 {
			data.pos = d.Uses[0]
		}
		pairs = append(pairs, data)
	}
	return pairs
}

// globalAsBuffer gives a member of $Globals as a buffer of its own, or nil. That is
// where Direct3D has a struct that is Vulkan's push constants.
func globalAsBuffer(globals *abi.Resource, name string) *abi.Resource {
	for _, f := range globals.Fields {
		if f.Name == name {
			f.Offset = 0
			return &abi.Resource{Name: name, Kind: abi.KindCBuffer, Unused: globals.Unused, Fields: []abi.Field{f}, Pos: f.Pos}
		}
	}
	return nil
}

func appendResource(pairs []sharedData, d, v *abi.Resource) []sharedData {
	data := sharedData{name: d.Name, pos: d.Pos, rules: abi.RulesStructured, isUniform: v.Vulkan.Type == abi.DescriptorUniformBuffer}
	switch {
	case len(d.Fields) > 0 && len(v.Fields) > 0:
		data.form, data.rules, data.direct3D, data.vulkan = formBuffer, abi.RulesCBuffer, structOf(d.Name, d.Fields, 0), structOf(d.Name, v.Fields, 0)
	case d.Element == nil || v.Element == nil:
		return pairs
	case d.Element.Struct != nil && v.Element.Struct != nil && d.Element.Dims == nil:
		data.direct3D, data.vulkan = abi.Type{Stride: d.Stride, Struct: d.Element.Struct}, abi.Type{Stride: v.Stride, Struct: v.Element.Struct}
	default:
		only := func(r *abi.Resource) abi.Type {
			return structOf(d.Name, []abi.Field{{Name: d.Name, Type: *r.Element, Pos: d.Pos}}, r.Stride)
		}
		data.form, data.direct3D, data.vulkan = formElement, only(d), only(v)
	}
	return append(pairs, data)
}

// A disagreement is a struct whose own members or stride differ between the targets.
type disagreement struct {
	direct3D, vulkan *abi.Struct
	form             dataForm
	hasStride        bool // it is the element of an array or structured buffer
	pos              abi.Position
	differences      []string
	firstMoved       string // the first member whose offset differs
}

func (d *disagreement) subject() string {
	switch {
	case d.form == formBuffer:
		return sprintf("the buffer %q", d.direct3D.Name)
	case d.form == formElement:
		return sprintf("an element of %q", d.direct3D.Name)
	case d.direct3D.Name == "":
		return "a struct"
	}
	return sprintf("the struct %q", d.direct3D.Name)
}

func (d *disagreement) details() string {
	const shown = 3
	text := strings.Join(d.differences[:min(len(d.differences), shown)], "; ")
	if more := len(d.differences) - shown; more > 0 {
		text += fmt.Sprintf("; and %d more", more)
	}
	return text
}

// compareData reports each innermost struct that differs. One that holds such a struct
// is skipped, since fixing the inner one may fix it too.
func compareData(data sharedData, report func(*disagreement)) (differs bool) {
	c := structComparison{report: report, seen: map[structPair]bool{}}
	return c.compare(&data.direct3D, &data.vulkan, data.form, 0)
}

type structComparison struct {
	report func(*disagreement)
	seen   map[structPair]bool
}

type structPair struct {
	direct3D, vulkan             *abi.Struct
	direct3DStride, vulkanStride uint32
}

// compare reports whether two structs, or two arrays of them, differ.
func (c *structComparison) compare(a, b *abi.Type, form dataForm, depth int) bool {
	key := structPair{a.Struct, b.Struct, a.Stride, b.Stride}
	if a.Elements() == 1 { // The stride of a single element shows in what follows it, if at all.
		key.direct3DStride, key.vulkanStride = 0, 0
	}
	differs, seen := c.seen[key]
	if seen || depth > abi.MaxTypeDepth {
		return differs
	}
	c.seen[key] = false
	d := &disagreement{direct3D: a.Struct, vulkan: b.Struct, form: form, hasStride: key.direct3DStride != 0}
	if key.direct3DStride != key.vulkanStride {
		d.differences = append(d.differences, fmt.Sprintf("its stride is %d bytes for Direct3D and %d for Vulkan", a.Stride, b.Stride))
	}
	others := make(map[string]*abi.Field, len(b.Struct.Fields))
	for i := range b.Struct.Fields {
		others[b.Struct.Fields[i].Name] = &b.Struct.Fields[i]
	}
	for i := range a.Struct.Fields {
		x := &a.Struct.Fields[i]
		y := others[x.Name]
		if y == nil || x.Name == "" || x.Type.Size == 0 {
			continue
		}
		if x.Type.Struct != nil && y.Type.Struct != nil && c.compare(&x.Type, &y.Type, formStruct, depth+1) {
			differs = true
		}
		d.addMember(x, y)
	}
	if !differs && d.differences != nil {
		if len(a.Struct.Fields) > 0 {
			d.pos = cmp.Or(d.pos, a.Struct.Fields[0].Pos)
		}
		differs = true
		c.report(d)
	}
	c.seen[key] = differs
	return differs
}

func (d *disagreement) addMember(x, y *abi.Field) {
	var text string
	switch a, b := stepsOf(&x.Type), stepsOf(&y.Type); {
	case x.Offset != y.Offset:
		text = sprintf("%q is at offset %d for Direct3D and %d for Vulkan", x.Name, x.Offset, y.Offset)
		d.firstMoved = cmp.Or(d.firstMoved, x.Name)
	case x.BitOffset != y.BitOffset:
		text = sprintf("%q starts at bit %d for Direct3D and %d for Vulkan", x.Name, x.BitOffset, y.BitOffset)
	case x.Type.Struct != nil && y.Type.Struct != nil, slices.Equal(a, b):
		return
	case x.Type.Dims != nil && len(x.Type.Dims) == len(y.Type.Dims) && x.Type.Stride != y.Type.Stride:
		text = sprintf("%v %q has a stride of %d bytes for Direct3D and %d for Vulkan", x.Type, x.Name, x.Type.Stride, y.Type.Stride)
	default:
		text = sprintf("%v %q spans %d bytes for Direct3D and %d for Vulkan", x.Type, x.Name, x.Type.Size, y.Type.Size)
	}
	d.differences, d.pos = append(d.differences, text), cmp.Or(d.pos, x.Pos)
}

// A step is one dimension of a type: elements, rows or columns that lie a stride apart.
type step struct{ count, stride uint64 }

// stepsOf says where the bytes of a numeric type lie, from its elements down through
// rows and columns. It is the same for a matrix and for the array that SPIR-V makes of it.
func stepsOf(t *abi.Type) (steps []step) {
	width := uint64(t.Scalar.Size())
	rows, columns := step{uint64(t.Rows), uint64(t.MatrixStride)}, step{uint64(t.Columns), width}
	if t.Major == abi.MajorColumn {
		rows.stride, columns.stride = columns.stride, rows.stride
	}
	for _, s := range [...]step{{uint64(t.Elements()), uint64(t.Stride)}, rows, columns, {width, 1}} {
		switch last := len(steps) - 1; {
		case s.count <= 1:
		case last >= 0 && steps[last].stride == s.count*s.stride:
			steps[last] = step{steps[last].count * s.count, s.stride}
		default:
			steps = append(steps, s)
		}
	}
	return steps
}
