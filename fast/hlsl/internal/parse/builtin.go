package parse

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// builtin gives what the language means by a name, or nil. Nothing is declared
// ahead of time: each name is classified when it is first looked up.
func (p *Parser) builtin(name pp.Symbol) *symbol {
	if b := &p.names[name]; !b.classified {
		b.classified = true
		if sym, ok := p.classify(name); ok {
			sym.name = name
			b.builtin = p.symbolArena.New(sym)
		}
	}
	return p.names[name].builtin
}

func (p *Parser) classify(name pp.Symbol) (symbol, bool) {
	text := p.text.Bytes(name)
	if t := p.builtinType(name, text); t != nil {
		return symbol{kind: typeSymbol, Declared: types.Declared{Type: t}}, true
	}
	if in := intrinsicNamed(text); in.result != notIntrinsic {
		return symbol{kind: intrinsicSymbol, intrinsic: in}, true
	}
	if n, ok := builtinConstant(text); ok {
		return constant(name, 0, p.scalar(types.Integer(types.Uint, n))), true
	}
	switch string(text) {
	case "vector":
		return symbol{kind: templateSymbol, index: vectorTemplate}, true
	case "matrix":
		return symbol{kind: templateSymbol, index: matrixTemplate}, true
	case "ResourceDescriptorHeap":
		return p.heap(abi.FeatureResourceHeapIndexing), true
	case "SamplerDescriptorHeap":
		return p.heap(abi.FeatureSamplerHeapIndexing), true
	case "dx":
		dx := p.newScope(namespaceScope, p.global, "dx")
		p.add(dx, symbol{kind: typeSymbol, name: kwHitObject, Declared: types.Declared{Type: p.types.Object(types.HitObject, nil, 0, 0)}})
		return symbol{kind: namespaceSymbol, scope: dx}, true
	}
	switch object := types.ObjectNamed(text); {
	case object == types.NoObject:
		return symbol{}, false
	case object.Traits().Arguments == types.TakesNothing:
		return symbol{kind: typeSymbol, Declared: types.Declared{Type: p.types.Object(object, nil, 0, 0)}}, true
	default:
		return symbol{kind: templateSymbol, index: objectTemplate(object)}, true
	}
}

func constant(name pp.Symbol, at int, value operand) symbol {
	return symbol{kind: constantSymbol, name: name, at: at, Declared: types.Declared{Type: value.typ}, known: value}
}

func (p *Parser) heap(feature abi.Features) symbol {
	t := p.types.Array(p.types.Object(types.HeapItem, nil, 0, 0), types.Unsized)
	return symbol{kind: uniformSymbol, Declared: types.Declared{Type: t}, known: operand{typ: t, node: p.newFact(fact{features: feature})}}
}

// builtinType gives the type, other than an object, with a given name, or nil.
func (p *Parser) builtinType(name pp.Symbol, text []byte) *types.Type {
	if s, rows, columns := p.numericNamed(text); s != types.NoScalar {
		if !p.opts.Native16Bit && (s == types.Float16 || s == types.Int16 || s == types.Uint16) {
			return nil
		}
		return p.types.Numeric(s, rows, columns)
	}
	field := func(name pp.Symbol, columns int) types.Field {
		return types.Field{Name: name, Declared: types.Declared{Type: p.types.Numeric(types.Float, 0, columns)}}
	}
	switch string(text) {
	case "void":
		return types.Void
	case "string":
		return types.String
	case "sampler", "sampler1D", "sampler2D", "sampler3D", "samplerCUBE":
		return p.types.Object(types.SamplerState, nil, 0, 0)
	case "RAY_FLAG", "RAYQUERY_FLAG", "COMMITTED_STATUS", "CANDIDATE_TYPE", "MEMORY_TYPE_FLAG", "BARRIER_SEMANTIC_FLAG":
		return p.types.Scalar(types.Uint)
	case "RayDesc":
		return p.builtinStruct(name, field(kwOrigin, 3), field(kwTMin, 0), field(kwDirection, 3), field(kwTMax, 0))
	case "BuiltInTriangleIntersectionAttributes":
		return p.builtinStruct(name, field(kwBarycentrics, 2))
	case "BuiltInTrianglePositions":
		return p.builtinStruct(name, field(kwP0, 3), field(kwP1, 3), field(kwP2, 3))
	}
	return nil
}

// numericNamed takes apart a name such as float, float3 or float3x4.
func (p *Parser) numericNamed(text []byte) (s types.Scalar, rows, columns int) {
	extent := func(fromEnd int) int {
		if i := len(text) - fromEnd; i > 0 && text[i] >= '1' && text[i] <= '4' {
			return int(text[i] - '0')
		}
		return 0
	}
	switch rows, columns = extent(3), extent(1); {
	case columns == 0:
		rows = 0
	case rows != 0 && text[len(text)-2] == 'x':
		text = text[:len(text)-3]
	default:
		rows, text = 0, text[:len(text)-1]
	}
	return types.ScalarNamed(text, p.opts.Native16Bit), rows, columns
}

func (p *Parser) builtinStruct(name pp.Symbol, fields ...types.Field) *types.Type {
	t := p.newRecord(p.global, p.text.Name(name), 0)
	for i, f := range fields {
		p.add(p.scopeOf(t), symbol{kind: fieldSymbol, name: f.Name, Declared: f.Declared, scope: p.scopeOf(t), index: int32(i)})
	}
	t.Record.Finish(p.fieldArena.Copy(fields))
	return t
}

// The built-in templates have negative handles.
const (
	vectorTemplate = -1 - iota
	matrixTemplate
	arrayTemplate
)

func objectTemplate(o types.Object) int32 { return arrayTemplate - int32(o) }

// builtinInstance applies vector, matrix or an object's template to arguments.
func (p *Parser) builtinInstance(handle int32, args []types.Declared, pos pp.Pos) *types.Type {
	if handle < arrayTemplate {
		return p.objectInstance(types.Object(arrayTemplate-handle), args, pos)
	}
	full := [...]*types.Type{p.types.Scalar(types.Float), p.types.Value(4), p.types.Value(4)}
	list := full[:1-handle]
	for i, arg := range args[:min(len(args), len(list))] {
		list[i] = arg.Type
	}
	if t := p.dependentInstance(handle, list); t != nil {
		return t
	}
	rows, columns, widest := int64(0), list[len(list)-1], int64(4)
	switch {
	case handle == matrixTemplate:
		rows = list[1].Length
	case p.opts.LongVectors:
		widest = 1024
	}
	t := list[0]
	switch {
	case len(args) > len(list) || t.Kind != types.KindScalar && t.Kind != types.KindEnum || columns.Kind != types.KindValue || list[1].Kind != types.KindValue:
		t = p.faulty(pos, source.CodeInvalidType, "a vector or matrix takes a scalar type and then its size")
	case columns.Length < 1 || columns.Length > widest || handle == matrixTemplate && (rows < 1 || rows > 4):
		t = p.faulty(pos, source.CodeInvalidType, "the size of this vector or matrix must be from 1 to %d", widest)
	default:
		t = p.types.Numeric(t.Scalar, int(rows), int(columns.Length))
	}
	return t
}

func (p *Parser) objectInstance(object types.Object, args []types.Declared, pos pp.Pos) *types.Type {
	traits := object.Traits()
	full := [...]*types.Type{nil, p.types.Value(0)}
	for i, arg := range args[:min(len(args), len(full))] {
		full[i] = arg.Type
	}
	switch {
	case len(args) == 0 && object.HasDefaultTexel():
		return p.types.Object(object, p.types.Numeric(types.Float, 0, 4), 0, 0)
	case len(args) == 0 && traits.Arguments == types.TakesTexel:
		return p.faulty(pos, source.CodeInvalidType, "%s needs the type of its elements, as in %[1]s<float4>", traits.Name)
	case len(args) == 0 || len(args) > len(full):
		return p.faulty(pos, source.CodeInvalidType, "wrong number of template arguments for %s", traits.Name)
	case traits.Role == types.RoleOpaque && traits.Arguments == types.TakesFlags && !isDependent(full[0]):
		return p.types.Object(object, nil, 0, full[0].Length)
	}
	if t := p.dependentInstance(objectTemplate(object), full[:]); t != nil {
		return t
	}
	elem := full[0]
	if traits.Arguments == types.TakesFlags && elem.Kind == types.KindValue {
		return p.types.Object(object, nil, 0, elem.Length)
	}
	p.complete(elem)
	switch t := p.types.Object(object, elem, args[0].Modifiers&(types.Unorm|types.Snorm), full[1].Length); {
	case t.IsStructuredBuffer() && elem.Kind == types.KindObject && args[0].Has(types.Bare): // DXC overlooks it
		return t
	case elem.Kind == types.KindValue || elem.Kind == types.KindVoid || elem.Innermost().Kind == types.KindObject || traits.Arguments == types.TakesFlags:
		return p.faulty(pos, source.CodeInvalidType, "%s cannot take %s as its argument", traits.Name, elem.AppendName(nil))
	case t.IsBufferView() && elem.Kind != types.KindStruct:
		return p.faulty(pos, source.CodeInvalidType, "%s takes a struct, not %s", traits.Name, elem.AppendName(nil))
	case traits.Arguments == types.TakesTexel && (!elem.IsNumeric() || elem.Kind == types.KindMatrix || elem.Components() > 4):
		return p.faulty(pos, source.CodeInvalidType, "%s takes a scalar or a vector of up to four, not %s", traits.Name, elem.AppendName(nil))
	default:
		return t
	}
}

// builtinConstant gives the value of one of the flags that the language declares.
func builtinConstant(name []byte) (int64, bool) {
	switch string(name) {
	case "RAY_FLAG_NONE", "RAYQUERY_FLAG_NONE", "COMMITTED_NOTHING", "CANDIDATE_NON_OPAQUE_TRIANGLE", "HIT_KIND_NONE",
		"RAYTRACING_PIPELINE_FLAG_NONE", "SAMPLER_FEEDBACK_MIN_MIP":
		return 0, true
	case "RAY_FLAG_FORCE_OPAQUE", "RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS", "COMMITTED_TRIANGLE_HIT", "CANDIDATE_PROCEDURAL_PRIMITIVE",
		"SAMPLER_FEEDBACK_MIP_REGION_USED", "UAV_MEMORY", "GROUP_SYNC",
		"STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", "STATE_OBJECT_FLAG_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS":
		return 1, true
	case "RAY_FLAG_FORCE_NON_OPAQUE", "COMMITTED_PROCEDURAL_PRIMITIVE_HIT", "GROUP_SHARED_MEMORY", "GROUP_SCOPE",
		"STATE_OBJECT_FLAGS_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", "STATE_OBJECT_FLAG_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS":
		return 2, true
	case "RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH", "NODE_INPUT_MEMORY", "DEVICE_SCOPE", "STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS":
		return 4, true
	case "RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", "NODE_OUTPUT_MEMORY", "REORDER_SCOPE":
		return 8, true
	case "ALL_MEMORY":
		return 0xf, true
	case "RAY_FLAG_CULL_BACK_FACING_TRIANGLES":
		return 0x10, true
	case "RAY_FLAG_CULL_FRONT_FACING_TRIANGLES":
		return 0x20, true
	case "RAY_FLAG_CULL_OPAQUE":
		return 0x40, true
	case "RAY_FLAG_CULL_NON_OPAQUE":
		return 0x80, true
	case "HIT_KIND_TRIANGLE_FRONT_FACE":
		return 0xfe, true
	case "HIT_KIND_TRIANGLE_BACK_FACE":
		return 0xff, true
	case "RAY_FLAG_SKIP_TRIANGLES", "RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES":
		return 0x100, true
	case "RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES", "RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES":
		return 0x200, true
	case "RAY_FLAG_FORCE_OMM_2_STATE", "RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS":
		return 0x400, true
	case "CLUSTER_ID_INVALID":
		return 0xffffffff, true
	}
	return 0, false
}
