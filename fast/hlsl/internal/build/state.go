package build

import (
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// stageState gives what a function's attributes and parameters fix about its stage. The
// groupshared size depends on its body, and is left at zero.
func (b *Builder) stageState(fn *sema.Function, stage abi.Stage) (state abi.StageState) {
	switch stage {
	case abi.StagePixel:
		state.EarlyDepthStencil = b.unit.Attribute(fn, "earlydepthstencil").Pos != 0
		state.SampleFrequency = b.hasInput(fn, b.isPerSample)
	case abi.StageGeometry:
		state.Geometry = b.geometry(fn)
	case abi.StageHull, abi.StageDomain:
		state.Tessellation = b.tessellation(fn, stage)
	case abi.StageMesh:
		state.Mesh = b.mesh(fn)
	case abi.StageCompute, abi.StageNode:
		state.WaveSize = b.waveSize(fn)
	}
	return state
}

// primitiveOfLength gives a geometry shader's primitive by its number of vertices, which
// DXC demands of the array.
var primitiveOfLength = map[int64]abi.Primitive{
	1: abi.PrimitivePoint, 2: abi.PrimitiveLine, 3: abi.PrimitiveTriangle, 4: abi.PrimitiveLineAdjacency, 6: abi.PrimitiveTriangleAdjacency,
}

var primitiveOfStream = map[string]abi.Primitive{
	"PointStream": abi.PrimitivePoint, "LineStream": abi.PrimitiveLine, "TriangleStream": abi.PrimitiveTriangle,
}

func (b *Builder) geometry(fn *sema.Function) abi.Geometry {
	g := abi.Geometry{MaxVertices: b.numbers(b.unit.Attribute(fn, "maxvertexcount"))[0], Instances: max(b.numbers(b.unit.Attribute(fn, "instance"))[0], 1)}
	for param := range fn.Parameters() {
		switch {
		case param.Role() == types.RoleStream:
			g.Output = primitiveOfStream[param.Object.Traits().Name]
		case param.Has(types.Primitive):
			g.Input = primitiveOfLength[param.Length]
		}
	}
	return g
}

func (b *Builder) tessellation(fn *sema.Function, stage abi.Stage) (t abi.Tessellation) {
	t.Domain = choice(b, fn, "domain", abi.DomainIsoline, abi.DomainTriangle, abi.DomainQuad)
	patch := types.OutputPatch
	if stage == abi.StageHull {
		patch = types.InputPatch
		t.OutputControlPoints = b.numbers(b.unit.Attribute(fn, "outputcontrolpoints"))[0]
		t.Partitioning = choice(b, fn, "partitioning", abi.PartitioningInteger, abi.PartitioningPow2, abi.PartitioningFractionalOdd, abi.PartitioningFractionalEven)
		t.Topology = choice(b, fn, "outputtopology", abi.TopologyPoint, abi.TopologyLine, abi.TopologyTriangleCW, abi.TopologyTriangleCCW)
	}
	for param := range fn.Parameters() {
		if param.Object == patch {
			t.InputControlPoints = uint32(param.Length)
		}
	}
	return t
}

func (b *Builder) mesh(fn *sema.Function) abi.Mesh {
	var m abi.Mesh
	if word, pos := b.word(fn, "outputtopology"); slices.Contains([]string{"point", "triangle_cw", "triangle_ccw"}, word) {
		b.text.Warn(pos, source.CodeAttribute, "%q is a hull shader's topology, so DXC gives this mesh shader none", word).Fix = "use line or triangle"
	} else {
		m.Topology = choice(b, fn, "outputtopology", abi.PrimitiveLine, abi.PrimitiveTriangle)
	}
	for param := range fn.Parameters() {
		switch {
		case param.Has(types.Vertices):
			m.MaxVertices = uint32(param.Length)
		case param.Has(types.Indices | types.Primitives):
			m.MaxPrimitives = uint32(param.Length)
		}
	}
	return m
}

// waveSize gives a range of one size as that size alone, as DXC does.
func (b *Builder) waveSize(fn *sema.Function) abi.WaveSize {
	sizes := b.numbers(b.unit.Attribute(fn, "WaveSize"))
	if sizes[1] == sizes[0] {
		return abi.WaveSize{Min: sizes[0]}
	}
	return abi.WaveSize{Min: sizes[0], Max: sizes[1], Preferred: sizes[2]}
}

// numbers gives the first three arguments of an attribute, and zero for those that it lacks.
func (b *Builder) numbers(attribute sema.Attribute) (list [3]uint32) {
	for i := range min(len(list), len(attribute.Args)) {
		list[i] = b.number(attribute.Args[i])
	}
	return list
}

// A keyword is an enumeration whose names are the strings of an attribute.
type keyword interface {
	~uint8
	String() string
}

// choice gives the one of some values that an attribute names, or zero if there is no such attribute.
func choice[K keyword](b *Builder, fn *sema.Function, attribute string, values ...K) K {
	word, pos := b.word(fn, attribute)
	var names []string
	for _, value := range values {
		if strings.EqualFold(word, value.String()) {
			return value
		}
		names = append(names, value.String())
	}
	if word != "" {
		b.text.Error(pos, source.CodeAttribute, "%q is not a value of %s for this stage", word, attribute).Fix = "use one of " + strings.Join(names, ", ")
	}
	return 0
}

func (b *Builder) hasSemantic(f types.Field, name string) bool {
	return f.Semantic != 0 && strings.EqualFold(strings.TrimSuffix(b.text.Name(f.Semantic), "0"), name)
}

func (b *Builder) isPerSample(f types.Field) bool {
	return f.Has(types.Sample) && !f.Has(types.NoInterpolation) || b.hasSemantic(f, "SV_SampleIndex")
}

// hasInput reports whether an input of a function, or a member of one, matches.
func (b *Builder) hasInput(fn *sema.Function, matches func(types.Field) bool) bool {
	seen := map[*types.Record]bool{}
	var search func(f types.Field) bool
	search = func(f types.Field) bool {
		t := f.Innermost()
		if matches(f) {
			return true
		}
		if t.Kind != types.KindStruct || seen[t.Record] {
			return false
		}
		seen[t.Record] = true
		return slices.ContainsFunc(t.Record.Fields, search)
	}
	for param := range fn.Parameters() {
		if (param.Has(types.In) || !param.Has(types.Out)) && search(param) {
			return true
		}
	}
	return false
}
