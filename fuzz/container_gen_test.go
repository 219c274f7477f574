package fuzz

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"pgregory.net/rapid"
)

var (
	containerName   = rapid.SampledFrom([]string{"a", "b", "lights", "$Globals", "sky.dome", "héllo", "\x1b[2J", "\x01?f@@YAXXZ"})
	containerNumber = rapid.OneOf(rapid.Uint32Range(0, 20), rapid.SampledFrom([]uint32{255, 256, 1 << 16, 1<<31 - 1}))
)

func containerPick[T any](t *rapid.T, label string, from ...T) T {
	return rapid.SampledFrom(from).Draw(t, label)
}

func containerThreads(t *rapid.T) (threads [3]uint32) {
	for i := range threads {
		threads[i] = containerPick[uint32](t, "threads", 1, 1, 8, 1024)
	}
	return threads
}

// containerResource has a class, a kind up to last, registers and a counter.
func containerResource(t *rapid.T, last abi.Kind) abi.Resource {
	r := abi.Resource{
		Kind:     abi.Kind(rapid.Uint8Range(1, uint8(last)).Draw(t, "kind")),
		Space:    abi.Space(containerNumber.Draw(t, "space")),
		Register: abi.Register(containerNumber.Draw(t, "register")),
		Count:    containerPick(t, "count", 1, 1, 2, 1<<20, abi.Unbounded),
	}
	switch r.Kind {
	case abi.KindCBuffer:
		r.Class = abi.ClassCBV
	case abi.KindSampler:
		r.Class = abi.ClassSampler
	case abi.KindTBuffer, abi.KindRTAccelerationStructure, abi.KindTexture2DMS, abi.KindTexture2DMSArray:
		r.Class = abi.ClassSRV
	default:
		r.Class = containerPick(t, "class", abi.ClassSRV, abi.ClassUAV)
	}
	r.Counter = r.Class == abi.ClassUAV && r.Kind == abi.KindStructuredBuffer && rapid.Bool().Draw(t, "counter")
	return r
}

func containerAccessFlags(t *rapid.T, r *abi.Resource) {
	if r.Class == abi.ClassUAV {
		r.GloballyCoherent, r.RasterizerOrdered = rapid.Bool().Draw(t, "coherent"), rapid.Bool().Draw(t, "ordered")
	}
}

// containerRows is a signature in order of declaration. No two rows start at one place.
var containerRows = rapid.SliceOfNDistinct(rapid.Custom(func(t *rapid.T) abi.SignatureElement {
	e := abi.SignatureElement{
		Semantic: containerName.Draw(t, "semantic"),
		Index:    containerNumber.Draw(t, "index"),
		Register: containerPick(t, "register", 0, 1, 2, 31, abi.NoRegister),
		Mask:     containerPick[abi.Mask](t, "mask", 1, 2, 3, 6, 7, 8, 12, 15),
		Stream:   containerPick[uint32](t, "stream", 0, 0, 1, 3),
		Type: containerPick(t, "type", abi.ScalarFloat32, abi.ScalarUint32, abi.ScalarInt32, abi.ScalarFloat16, abi.ScalarInt16, abi.ScalarUint16,
			abi.ScalarFloat64, abi.ScalarInt64, abi.ScalarUint64, abi.ScalarMin16Float, abi.ScalarMin16Int, abi.ScalarMin16Uint),
		SystemValue: containerPick(t, "value", abi.SystemNone, abi.SystemPosition, abi.SystemCullPrimitive),
	}
	e.Used = e.Mask & abi.Mask(rapid.Uint8().Draw(t, "used"))
	return e
}), 0, 6, func(e abi.SignatureElement) string { return fmt.Sprint(e.Stream, e.Register, e.Mask&-e.Mask) })

// containerByRegister gives rows in the order of a signature part.
func containerByRegister(rows []abi.SignatureElement) []abi.SignatureElement {
	return slices.SortedStableFunc(slices.Values(rows), func(a, b abi.SignatureElement) int {
		return cmp.Or(cmp.Compare(a.Stream, b.Stream), cmp.Compare(a.Register, b.Register))
	})
}

// containerPipeline is what PSV0 and the signature parts can say.
var containerPipeline = rapid.Custom(func(t *rapid.T) *abi.Shader {
	s := &abi.Shader{
		Stage: containerPick(t, "stage", abi.StagePixel, abi.StageHull, abi.StageDomain, abi.StageCompute, abi.StageMesh, abi.StageAmplification),
		Entry: containerName.Draw(t, "entry"), Features: abi.Features(rapid.Uint64().Draw(t, "features")),
		Inputs: containerRows.Draw(t, "inputs"), Outputs: containerRows.Draw(t, "outputs"), PatchConstants: containerRows.Draw(t, "patch"),
	}
	if s.Stage >= abi.StageCompute {
		s.Threads = containerThreads(t)
	}
	if s.Stage >= abi.StageMesh {
		s.PayloadSize = containerNumber.Draw(t, "payload")
	}
	for range rapid.IntRange(0, 6).Draw(t, "resources") {
		s.Resources = append(s.Resources, containerResource(t, abi.KindFeedbackTexture2DArray))
	}
	return s
})

// containerLibrary is what RDAT can say.
var containerLibrary = rapid.Custom(func(t *rapid.T) *abi.Shader {
	s := &abi.Shader{Stage: abi.StageLibrary}
	for range rapid.IntRange(1, 5).Draw(t, "resources") {
		r := containerResource(t, abi.KindFeedbackTexture2DArray)
		r.Name = containerName.Draw(t, "name")
		containerAccessFlags(t, &r)
		if r.Count != abi.Unbounded && rapid.Bool().Draw(t, "unbound") {
			r.Space, r.Register = abi.NoSpace, abi.NoRegister
		}
		s.Resources = append(s.Resources, r)
	}
	for range rapid.IntRange(0, 4).Draw(t, "functions") {
		s.Functions = append(s.Functions, containerFunction(t, s.Resources))
	}
	s.Subobjects = rapid.SliceOfN(rapid.Custom(containerSubobject), 0, 6).Draw(t, "subobjects")
	return s
})

func containerFunction(t *rapid.T, resources []abi.Resource) abi.Function {
	f := abi.Function{
		Name: containerName.Draw(t, "name"), MangledName: containerName.Draw(t, "mangled"),
		Stage:       containerPick(t, "stage", abi.StagePixel, abi.StageLibrary, abi.StageClosestHit, abi.StageNode),
		PayloadSize: containerNumber.Draw(t, "payload"), AttributeSize: containerNumber.Draw(t, "attributes"),
		Features:        containerPick(t, "features", 0, abi.FeatureWaveOps, abi.FeatureExtendedCommandInfo|abi.FeatureDoubles),
		ResourceIndexes: rapid.SliceOfN(rapid.Uint32Range(0, uint32(len(resources)-1)), 0, 4).Draw(t, "uses"),
		Dependencies:    rapid.SliceOfN(containerName, 0, 3).Draw(t, "dependencies"),
	}
	for _, i := range f.ResourceIndexes {
		f.Resources = append(f.Resources, resources[i].Name)
	}
	return f
}

func containerSubobject(t *rapid.T) abi.Subobject {
	name, value := containerName.Draw(t, "other"), containerPick[uint32](t, "value", 0, 7, math.MaxUint32)
	rs := &abi.RootSignature{Version: abi.RootVersion11, Flags: abi.RootFlags(value & 0xff)}
	s := containerPick(t, "subobject",
		abi.Subobject{Kind: abi.SubobjectStateObjectConfig, Flags: abi.SubobjectFlags(value)},
		abi.Subobject{Kind: abi.SubobjectGlobalRootSignature, RootSignature: rs},
		abi.Subobject{Kind: abi.SubobjectLocalRootSignature, RootSignature: rs},
		abi.Subobject{Kind: abi.SubobjectAssociation, Subobject: name, Exports: rapid.SliceOfN(containerName, 0, 3).Draw(t, "exports")},
		abi.Subobject{Kind: abi.SubobjectShaderConfig, MaxPayloadSize: value, MaxAttributeSize: 8},
		abi.Subobject{Kind: abi.SubobjectPipelineConfig, MaxRecursionDepth: value},
		abi.Subobject{Kind: abi.SubobjectPipelineConfig1, MaxRecursionDepth: value, Flags: abi.SkipTriangles},
		abi.Subobject{Kind: abi.SubobjectHitGroup, Type: abi.HitGroupTriangle, AnyHit: name, ClosestHit: "closest"},
		abi.Subobject{Kind: abi.SubobjectHitGroup, Type: abi.HitGroupProcedural, Intersection: name})
	s.Name = containerName.Draw(t, "name")
	return s
}

// containerFXCShader is what FXC's tokens and RDEF can say.
var containerFXCShader = rapid.Custom(func(t *rapid.T) *abi.Shader {
	s := &abi.Shader{
		Stage:    abi.Stage(rapid.Uint8Range(uint8(abi.StagePixel), uint8(abi.StageCompute)).Draw(t, "stage")),
		Model:    abi.Model{Major: containerPick[uint8](t, "major", 5, 4), Minor: containerPick[uint8](t, "minor", 1, 0)},
		Features: containerPick(t, "features", 0, abi.FeatureDoubles),
	}
	if s.Stage == abi.StageCompute {
		s.Threads = containerThreads(t)
	}
	for i := range rapid.IntRange(0, 8).Draw(t, "resources") {
		r := containerResource(t, abi.KindTBuffer)
		r.Name, r.Register = containerName.Draw(t, "name"), 8*r.Register%1024+abi.Register(i)
		if !s.Model.AtLeast(5, 1) {
			r.Space, r.Count = 0, 1
		}
		containerAccessFlags(t, &r)
		containerFXCDetails(t, &r, s.Model)
		s.Resources = append(s.Resources, r)
	}
	return s
})

func containerFXCDetails(t *rapid.T, r *abi.Resource, model abi.Model) {
	switch r.Kind {
	case abi.KindSampler:
		r.Comparison = rapid.Bool().Draw(t, "comparison")
	case abi.KindRawBuffer:
	case abi.KindCBuffer, abi.KindTBuffer:
		s := containerStruct(t, model, 16, 2)
		r.Fields, r.Size = s.Fields, (s.Size+15)/16*16
	case abi.KindStructuredBuffer:
		r.Element = new(containerType(t, model, 4, 2))
		r.Stride = r.Element.Size
	default:
		r.Component = containerPick(t, "component", abi.ComponentF32, abi.ComponentUNormF32, abi.ComponentSNormF32, abi.ComponentI32, abi.ComponentU32)
		r.Element = &abi.Type{Scalar: abi.ScalarFloat32, Columns: containerPick[uint16](t, "channels", 0, 2, 3, 4)}
		r.Element.Size = 4 * uint32(max(r.Element.Columns, 1))
		switch r.Component {
		case abi.ComponentI32:
			r.Element.Scalar = abi.ScalarInt32
		case abi.ComponentU32:
			r.Element.Scalar = abi.ScalarUint32
		}
		if r.Kind == abi.KindTexture2DMS || r.Kind == abi.KindTexture2DMSArray {
			r.Samples = containerPick[uint32](t, "samples", 0, 4, 64)
		}
	}
}

// containerType is a type of 4-byte scalars whose arrays and matrices have strides
// that are multiples of unit.
func containerType(t *rapid.T, model abi.Model, unit uint32, depth int) abi.Type {
	repeat := func(size, n uint32) (stride, total uint32) {
		stride = (size + unit - 1) / unit * unit
		return stride, stride*(n-1) + size
	}
	scalar := containerPick(t, "scalar", abi.ScalarFloat32, abi.ScalarInt32, abi.ScalarUint32, abi.ScalarBool,
		abi.ScalarMin16Float, abi.ScalarMin16Int, abi.ScalarMin16Uint)
	rows, columns := rapid.Uint16Range(1, 4).Draw(t, "rows"), rapid.Uint16Range(1, 4).Draw(t, "columns")
	typ := abi.Type{Scalar: scalar, Size: 4}
	switch shape := rapid.IntRange(0, 4).Draw(t, "shape"); {
	case shape == 0 && depth > 0:
		s := containerStruct(t, model, unit, depth-1)
		typ = abi.Type{Struct: s, Size: s.Size}
	case shape == 1:
		typ.Columns, typ.Size = columns, 4*uint32(columns)
	case shape == 2:
		typ.Major, typ.Rows, typ.Columns = abi.MajorRow, rows, columns
		typ.MatrixStride, typ.Size = repeat(4*uint32(columns), uint32(rows))
	case shape == 3:
		typ.Major, typ.Rows, typ.Columns = abi.MajorColumn, rows, columns
		typ.MatrixStride, typ.Size = repeat(4*uint32(rows), uint32(columns))
	}
	if n := containerPick[uint32](t, "elements", 0, 0, 1, 2, 9); n > 0 {
		typ.Dims = []uint32{n}
		typ.Stride, typ.Size = repeat(typ.Size, n)
	}
	return typ
}

func containerStruct(t *rapid.T, model abi.Model, unit uint32, depth int) *abi.Struct {
	s := &abi.Struct{}
	if model.AtLeast(5, 0) {
		s.Name = containerPick(t, "struct", "Light", "")
	}
	for i := range rapid.IntRange(1, 3).Draw(t, "members") {
		f := abi.Field{Name: fmt.Sprint("m", i), Offset: (s.Size + unit - 1) / unit * unit, Type: containerType(t, model, unit, depth)}
		if inner := f.Type.Struct; i == 0 && depth < 2 && inner != nil && f.Type.Dims == nil {
			f.Name, f.Base = inner.Name, true
		}
		s.Fields, s.Size = append(s.Fields, f), f.Offset+f.Type.Size
	}
	return s
}
