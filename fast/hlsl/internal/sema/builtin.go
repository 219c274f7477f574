package sema

import (
	"slices"

	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/syntax"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// builtin gives what the language means by a name, or nil. Nothing is declared
// ahead of time: each name is classified when it is first looked up.
func (u *Unit) builtin(name pp.Symbol) *symbol {
	if !u.names[name].classified {
		u.names[name].classified = true
		if sym, ok := u.classify(name); ok {
			sym.name = name
			u.names[name].builtin = u.symbols.New(sym)
		}
	}
	return u.names[name].builtin
}

func typeSymbolOf(t *types.Type) symbol {
	return symbol{kind: typeSymbol, Declared: types.Declared{Type: t}}
}

func (u *Unit) flag(n int64) symbol {
	return symbol{kind: constantSymbol, Declared: types.Declared{Type: u.Types.Scalar(types.Uint)}, value: types.Integer(types.Uint, n)}
}

func (u *Unit) classify(name pp.Symbol) (symbol, bool) {
	text := u.text.Bytes(name)
	if t := u.builtinType(name, text); t != nil {
		return typeSymbolOf(t), true
	}
	if b := intrinsics()[string(text)]; b != nil {
		return symbol{kind: intrinsicSymbol, builtin: b}, true
	}
	if n, ok := builtinConstant(text); ok {
		return u.flag(n), true
	}
	switch string(text) {
	case "vector":
		return symbol{kind: templateSymbol, index: vectorTemplate}, true
	case "matrix":
		return symbol{kind: templateSymbol, index: matrixTemplate}, true
	case "ResourceDescriptorHeap":
		return u.heap(resourceHeap), true
	case "SamplerDescriptorHeap":
		return u.heap(samplerHeap), true
	case "dx", "vk", "std":
		s := u.newScope(namespaceScope, u.global, u.text.Name(name))
		s.builtin = true
		return symbol{kind: namespaceSymbol, scope: s}, true
	}
	return u.objectSymbol(text)
}

func (u *Unit) objectSymbol(name []byte) (symbol, bool) {
	switch object := types.ObjectNamed(name); {
	case object == types.NoObject, object.IsVulkanOnly() && !u.isVulkan():
		return symbol{}, false
	case object.Traits().Arguments == types.TakesNothing:
		return typeSymbolOf(u.Types.Object(object, nil, 0, 0)), true
	default:
		return symbol{kind: templateSymbol, index: objectTemplate(object)}, true
	}
}

// builtinMember gives what the language declares by a name in one of its scopes, or nil.
func (u *Unit) builtinMember(in *scope, name pp.Symbol, want filter) *symbol {
	full := u.spell(in, name)
	sym, ok := u.objectSymbol(full)
	if b := intrinsics()[string(full)]; b != nil {
		sym, ok = symbol{kind: intrinsicSymbol, builtin: b}, true
	} else if n := slices.Index(vulkanScopes[:], string(full)); n >= 0 {
		sym, ok = u.flag(int64(n)), true
	}
	if !ok || !want.passes(&sym) {
		return nil
	}
	sym.name = name
	return u.add(in, sym)
}

// vulkanScopes are constants, in the order of their values.
var vulkanScopes = [...]string{
	"vk::CrossDeviceScope", "vk::DeviceScope", "vk::WorkgroupScope", "vk::SubgroupScope", "vk::InvocationScope", "vk::QueueFamilyScope",
}

func (u *Unit) hitObjectScope() *scope {
	if u.hitObject == nil {
		u.hitObject = u.newScope(namespaceScope, u.global, types.HitObject.Traits().Name)
		u.hitObject.builtin = true
	}
	return u.hitObject
}

// isSame gives std::is_same of two types, as a struct that has only its value.
func (u *Unit) isSame(args []*types.Type) *types.Type {
	if !isKnown(args[0]) || !isKnown(args[1]) {
		return types.Unknown
	}
	t := u.newRecord(u.global, "std::is_same", 0)
	t.Record.Finish(nil)
	same := symbol{kind: constantSymbol, name: u.intern("value"), value: types.Truth(args[0] == args[1])}
	same.Type = u.Types.Scalar(types.Bool)
	u.add(u.scopeOf(t), same)
	return t
}

func (u *Unit) heap(which int32) symbol {
	t := u.Types.Array(u.Types.Object(types.HeapItem, nil, 0, 0), types.Unsized)
	return symbol{kind: heapSymbol, Declared: types.Declared{Type: t}, index: which}
}

// builtinType gives the type, other than an object, with a given name, or nil.
func (u *Unit) builtinType(name pp.Symbol, text []byte) *types.Type {
	if s, rows, columns := types.NumericNamed(text, u.opts.Native16Bit); s != types.NoScalar {
		if !u.opts.Native16Bit && (s == types.Float16 || s == types.Int16 || s == types.Uint16) {
			return nil
		}
		return u.Types.Numeric(s, rows, columns)
	}
	field := func(name string, columns int) types.Field {
		return types.Field{Name: u.intern(name), Declared: types.Declared{Type: u.Types.Numeric(types.Float, 0, columns)}}
	}
	switch string(text) {
	case "void":
		return types.Void
	case "string":
		return types.String
	case "sampler", "sampler1D", "sampler2D", "sampler3D", "samplerCUBE":
		return u.Types.Object(types.SamplerState, nil, 0, 0)
	case "RAY_FLAG", "RAYQUERY_FLAG", "COMMITTED_STATUS", "CANDIDATE_TYPE", "MEMORY_TYPE_FLAG", "BARRIER_SEMANTIC_FLAG":
		return u.Types.Scalar(types.Uint)
	case "RayDesc":
		return u.builtinStruct(name, field("Origin", 3), field("TMin", 0), field("Direction", 3), field("TMax", 0))
	case "BuiltInTriangleIntersectionAttributes":
		return u.builtinStruct(name, field("barycentrics", 2))
	case "BuiltInTrianglePositions":
		return u.builtinStruct(name, field("p0", 3), field("p1", 3), field("p2", 3))
	}
	return nil
}

func (u *Unit) builtinStruct(name pp.Symbol, fields ...types.Field) *types.Type {
	t := u.newRecord(u.global, u.text.Name(name), 0)
	s := u.scopeOf(t)
	for i, f := range fields {
		u.add(s, symbol{kind: fieldSymbol, name: f.Name, Declared: f.Declared, scope: s, index: int32(i)})
	}
	t.Record.Finish(u.fields.Copy(fields))
	return t
}

// The built-in templates have negative handles.
const (
	vectorTemplate = -1 - iota
	matrixTemplate
	arrayTemplate
)

func objectTemplate(o types.Object) int32 { return arrayTemplate - int32(o) }

// builtinInstance applies vector, matrix or an object's template to arguments, of
// which the first was written with some modifiers.
func (u *Unit) builtinInstance(handle int32, args []*types.Type, first types.Modifiers, at syntax.Index) *types.Type {
	if handle < arrayTemplate {
		return u.objectInstance(types.Object(arrayTemplate-handle), args, first, at)
	}
	full := [...]*types.Type{u.Types.Scalar(types.Float), u.Types.Value(4), u.Types.Value(4)}
	list := full[:1-handle]
	copy(list, args)
	if t := u.dependentInstance(handle, list, at); t != nil {
		return t
	}
	rows, columns, widest := int64(0), list[len(list)-1], int64(4)
	switch {
	case handle == matrixTemplate:
		rows = list[1].Length
	case u.opts.LongVectors:
		widest = 1024
	}
	t := list[0]
	switch {
	case len(args) > len(list) || t.Kind != types.KindScalar && t.Kind != types.KindEnum || columns.Kind != types.KindValue || list[1].Kind != types.KindValue:
		t = u.faulty(u.pos(at), source.CodeInvalidType, "a vector or matrix takes a scalar type and then its size")
	case columns.Length < 1 || columns.Length > widest || handle == matrixTemplate && (rows < 1 || rows > 4):
		t = u.faulty(u.pos(at), source.CodeInvalidType, "the size of this vector or matrix must be from 1 to %d", widest)
	default:
		t = u.Types.Numeric(t.Scalar, int(rows), int(columns.Length))
	}
	return t
}

func (u *Unit) objectInstance(object types.Object, args []*types.Type, first types.Modifiers, at syntax.Index) *types.Type {
	traits := object.Traits()
	full := [...]*types.Type{nil, u.Types.Value(0)}
	copy(full[:], args)
	switch {
	case len(args) == 0 && object.HasDefaultTexel():
		return u.Types.Object(object, u.Types.Numeric(types.Float, 0, 4), 0, 0)
	case len(args) == 0 && traits.Arguments == types.TakesTexel:
		return u.faulty(u.pos(at), source.CodeInvalidType, "%s needs the type of its elements, as in %[1]s<float4>", traits.Name)
	case len(args) == 0 || len(args) > len(full):
		return u.faulty(u.pos(at), source.CodeInvalidType, "wrong number of template arguments for %s", traits.Name)
	case traits.Role == types.RoleOpaque && traits.Arguments == types.TakesFlags && !isDependent(full[0]):
		return u.Types.Object(object, nil, 0, full[0].Length)
	}
	if t := u.dependentInstance(objectTemplate(object), full[:], at); t != nil {
		return t
	}
	elem := full[0]
	if traits.Arguments == types.TakesFlags && elem.Kind == types.KindValue {
		return u.Types.Object(object, nil, 0, elem.Length)
	}
	if object == types.BufferPointer {
		return u.bufferPointer(elem)
	}
	kept := norms
	if u.isVulkan() && elem.Kind == types.KindMatrix {
		kept |= orders
	}
	u.complete(elem)
	switch t := u.Types.Object(object, elem, first&kept, full[1].Length); {
	case t.IsStructuredBuffer() && elem.Kind == types.KindObject && first&types.Bare != 0: // DXC overlooks it
		return t
	case elem.Kind == types.KindValue || elem.Kind == types.KindVoid || elem.Innermost().Kind == types.KindObject || traits.Arguments == types.TakesFlags:
		return u.faulty(u.pos(at), source.CodeInvalidType, "%s cannot take %s as its argument", traits.Name, elem.AppendName(nil))
	case t.IsBufferView() && elem.Kind != types.KindStruct:
		return u.faulty(u.pos(at), source.CodeInvalidType, "%s takes a struct, not %s", traits.Name, elem.AppendName(nil))
	case traits.Arguments == types.TakesTexel && (!elem.IsNumeric() || elem.Kind == types.KindMatrix || elem.Components() > 4):
		return u.faulty(u.pos(at), source.CodeInvalidType, "%s takes a scalar or a vector of up to four, not %s", traits.Name, elem.AppendName(nil))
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
