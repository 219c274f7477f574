package sema

import (
	"strings"
	"sync"

	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// A Builtin is a built-in function or method. The facts in this file follow DXC's gen_intrin_main.txt.
type Builtin struct {
	Name string

	result        resultRule
	operands      operandRule
	scalar        types.Scalar // of the result; that of the arguments if none
	rows, columns uint8        // of a fixedResult; for a commonShape, the columns that it must have
	arity         uint8        // how many arguments it takes, unless that is anyArity
	written       uint16       // its out and inout arguments, as a set of bits
	withStatus    uint8        // of a method: how many arguments it has if the last is a status
}

const anyArity = 255

func (b *Builtin) takes(count int) bool {
	return int(b.arity) == count || b.arity == anyArity && count < 16 && (count > 0 || b.result < commonShape)
}

// A resultRule says how the type of a result comes about.
type resultRule uint8

// Those from commonShape on depend on the arguments.
const (
	voidResult      resultRule = iota
	fixedResult                // scalar, rows and columns
	explicitResult             // the first template argument, or else as fixedResult
	positionsResult            // BuiltInTrianglePositions
	hitObjectResult
	elementResult  // of a method: the object's element
	recordResult   // likewise, and it is a place
	gatheredResult // four of the element's scalar
	recordsResult  // the node records that the method is named after

	commonShape      // all arguments are converted to one type, and the result has its shape
	reducedResult    // likewise, and the result is a scalar
	firstResult      // the shape of the first argument
	productResult    // of mul
	transposedResult // of transpose
	selectedResult   // of select
	descriptorResult // an item of the resource heap
)

// An operandRule says which scalars a function works on.
type operandRule uint8

const (
	anyOperands operandRule = iota
	numberOperands
	floatOperands
	boolOperands
)

// scalar gives the type to which an argument of type s is converted.
func (r operandRule) scalar(s types.Scalar) types.Scalar {
	switch {
	case r == boolOperands:
		return types.Bool
	case r == floatOperands && !s.IsFloat():
		return types.Float
	case r == numberOperands && s == types.Bool:
		return types.Int
	}
	return s
}

// A builtinTable holds built-in functions by name.
type builtinTable map[string]*Builtin

// add gives each of names, which are separated by spaces, a copy of b.
func (t builtinTable) add(b Builtin, names string) {
	for name := range strings.FieldsSeq(names) {
		b.Name = name
		t[name] = new(b)
	}
}

func fixed(s types.Scalar, rows, columns uint8) Builtin {
	return Builtin{result: fixedResult, scalar: s, rows: rows, columns: columns, arity: anyArity}
}

func writing(arguments uint16) Builtin { return Builtin{arity: anyArity, written: arguments} }

// intrinsics gives the built-in functions, those of a namespace or class by their full names.
var intrinsics = sync.OnceValue(func() builtinTable {
	t := builtinTable{}
	addArithmetic(t)
	addConversions(t)
	addWaveFunctions(t)
	addRayFunctions(t)
	addOtherFunctions(t)
	return t
})

func addArithmetic(t builtinTable) {
	each := func(r operandRule, arity uint8) Builtin {
		return Builtin{result: commonShape, operands: r, arity: arity}
	}
	t.add(each(floatOperands, 1), `acos asin atan ceil cos cosh ddx ddx_coarse ddx_fine ddy ddy_coarse ddy_fine degrees exp exp2 floor frac
		fwidth log log10 log2 normalize radians rcp round rsqrt saturate sin sinh sqrt tan tanh trunc`)
	t.add(each(floatOperands, 2), "atan2 fmod ldexp pow reflect step")
	t.add(each(floatOperands, 3), "faceforward fma lerp smoothstep")
	t.add(each(numberOperands, 1), "abs reversebits")
	t.add(each(numberOperands, 2), "max min AddUint64")
	t.add(each(numberOperands, 3), "clamp mad")
	t.add(each(boolOperands, 2), "and or")
	t.add(Builtin{result: commonShape, operands: floatOperands, arity: 2, columns: 3}, "cross")
	t.add(Builtin{result: commonShape, operands: numberOperands, arity: 2, columns: 4}, "dst")
	t.add(Builtin{result: commonShape, operands: floatOperands, arity: 1, scalar: types.Bool}, "isfinite isinf isnan isnormal")
	t.add(Builtin{result: commonShape, operands: numberOperands, arity: 1, scalar: types.Int}, "sign")
	t.add(Builtin{result: commonShape, operands: numberOperands, arity: 1, scalar: types.Uint}, "countbits firstbithigh firstbitlow")
	t.add(Builtin{result: reducedResult, operands: numberOperands, arity: 2}, "dot")
	t.add(Builtin{result: reducedResult, operands: floatOperands, arity: 2}, "distance")
	t.add(Builtin{result: reducedResult, operands: floatOperands, arity: 1}, "length determinant")
	t.add(Builtin{result: reducedResult, arity: 1, scalar: types.Bool}, "all any")
	t.add(Builtin{result: productResult, operands: numberOperands, arity: 2}, "mul")
	t.add(Builtin{result: transposedResult, arity: 1}, "transpose")
	t.add(Builtin{result: selectedResult, arity: 3}, "select")
	t.add(Builtin{result: firstResult, operands: floatOperands, arity: 3}, "refract")
	t.add(Builtin{result: firstResult, operands: floatOperands, arity: 2, written: 0b10}, "frexp modf")
	t.add(Builtin{arity: 3, written: 0b110}, "sincos")
	t.add(fixed(types.Float, 0, 4), "lit")
	t.add(fixed(types.Float, 0, 0), "dot2add")
	t.add(fixed(types.Int, 0, 0), "dot4add_i8packed")
	t.add(fixed(types.Uint, 0, 0), "dot4add_u8packed")
	t.add(fixed(types.Uint, 0, 4), "msad4")
}

func addConversions(t builtinTable) {
	to := func(s types.Scalar) Builtin { return Builtin{result: firstResult, scalar: s, arity: 1} }
	t.add(to(types.Int), "asint")
	t.add(to(types.Uint), "f32tof16")
	t.add(to(types.Float), "asfloat f16tof32")
	t.add(to(types.Float16), "asfloat16")
	t.add(to(types.Int16), "asint16")
	t.add(to(types.Uint16), "asuint16")
	t.add(Builtin{result: firstResult, scalar: types.Double, arity: 2}, "asdouble")
	t.add(Builtin{result: firstResult, scalar: types.Uint, arity: anyArity, written: 0b110}, "asuint")
	t.add(fixed(types.Int, 0, 4), "D3DCOLORtoUBYTE4 unpack_s8s32")
	t.add(fixed(types.Uint, 0, 4), "unpack_u8u32")
	t.add(fixed(types.Int16, 0, 4), "unpack_s8s16")
	t.add(fixed(types.Uint16, 0, 4), "unpack_u8u16")
	t.add(fixed(types.PackedInt8, 0, 0), "pack_s8 pack_clamp_s8")
	t.add(fixed(types.PackedUint8, 0, 0), "pack_u8 pack_clamp_u8")
}

func addWaveFunctions(t builtinTable) {
	t.add(Builtin{result: firstResult, arity: 1}, `WaveReadLaneFirst WaveActiveSum WaveActiveProduct WaveActiveBitAnd WaveActiveBitOr
		WaveActiveBitXor WaveActiveMin WaveActiveMax WavePrefixSum WavePrefixProduct QuadReadAcrossX QuadReadAcrossY QuadReadAcrossDiagonal`)
	t.add(Builtin{result: firstResult, arity: 2}, `WaveReadLaneAt QuadReadLaneAt WaveMultiPrefixBitAnd WaveMultiPrefixBitOr
		WaveMultiPrefixBitXor WaveMultiPrefixProduct WaveMultiPrefixSum`)
	t.add(Builtin{result: firstResult, scalar: types.Bool, arity: 1}, "WaveActiveAllEqual")
	t.add(fixed(types.Bool, 0, 0), "WaveIsFirstLane WaveActiveAnyTrue WaveActiveAllTrue QuadAny QuadAll IsHelperLane")
	t.add(fixed(types.Uint, 0, 0), `WaveGetLaneIndex WaveGetLaneCount WaveActiveCountBits WavePrefixCountBits WaveMultiPrefixCountBits
		GetGroupWaveIndex GetGroupWaveCount`)
	t.add(fixed(types.Uint, 0, 4), "WaveActiveBallot WaveMatch")
}

func addRayFunctions(t builtinTable) {
	t.add(Builtin{arity: 8, written: 1 << 7}, "TraceRay")
	t.add(Builtin{arity: 2, written: 0b10}, "CallShader dx::HitObject::Invoke")
	t.add(Builtin{result: fixedResult, scalar: types.Bool, arity: 3}, "ReportHit")
	t.add(writing(0), "IgnoreHit AcceptHitAndEndSearch dx::MaybeReorderThread")
	t.add(fixed(types.Uint, 0, 0), "PrimitiveIndex InstanceID InstanceIndex GeometryIndex HitKind RayFlags ClusterID AllocateRayQuery")
	t.add(fixed(types.Uint, 0, 3), "DispatchRaysIndex DispatchRaysDimensions")
	t.add(fixed(types.Float, 0, 0), "RayTMin RayTCurrent")
	t.add(fixed(types.Float, 0, 3), "WorldRayOrigin WorldRayDirection ObjectRayOrigin ObjectRayDirection")
	t.add(fixed(types.Float, 3, 4), "ObjectToWorld WorldToObject ObjectToWorld3x4 WorldToObject3x4")
	t.add(fixed(types.Float, 4, 3), "ObjectToWorld4x3 WorldToObject4x3")
	t.add(Builtin{result: positionsResult}, "TriangleObjectPositions")
	t.add(Builtin{result: hitObjectResult, arity: anyArity}, "dx::HitObject::MakeNop dx::HitObject::MakeMiss dx::HitObject::FromRayQuery")
	t.add(Builtin{result: hitObjectResult, arity: 8, written: 1 << 7}, "dx::HitObject::TraceRay")
}

func addOtherFunctions(t builtinTable) {
	t.add(writing(0), `abort AllMemoryBarrier AllMemoryBarrierWithGroupSync Barrier DebugBreak DeviceMemoryBarrier DeviceMemoryBarrierWithGroupSync
		GroupMemoryBarrier GroupMemoryBarrierWithGroupSync printf source_mark vk::RawBufferStore vk::ext_execution_mode vk::ext_execution_mode_id`)
	t.add(Builtin{arity: 1}, "clip")
	t.add(Builtin{arity: 2}, "SetMeshOutputCounts")
	t.add(Builtin{arity: 4}, "DispatchMesh")
	t.add(writing(0b101), "InterlockedAdd InterlockedMin InterlockedMax InterlockedAnd InterlockedOr InterlockedXor InterlockedExchange")
	t.add(writing(0b1), "InterlockedCompareStore InterlockedCompareStoreFloatBitwise")
	t.add(writing(0b1001), "InterlockedCompareExchange InterlockedCompareExchangeFloatBitwise")
	t.add(writing(0b11100), `ProcessIsolineTessFactors Process2DQuadTessFactorsAvg Process2DQuadTessFactorsMax Process2DQuadTessFactorsMin
		ProcessQuadTessFactorsAvg ProcessQuadTessFactorsMax ProcessQuadTessFactorsMin ProcessTriTessFactorsAvg ProcessTriTessFactorsMax ProcessTriTessFactorsMin`)
	t.add(Builtin{result: firstResult, arity: 1}, "NonUniformResourceIndex EvaluateAttributeCentroid")
	t.add(Builtin{result: firstResult, arity: 2}, "EvaluateAttributeAtSample EvaluateAttributeSnapped GetAttributeAtVertex")
	t.add(fixed(types.Bool, 0, 0), "CheckAccessFullyMapped dx::IsDebuggerPresent")
	t.add(fixed(types.Uint, 0, 0), "GetRenderTargetSampleCount GetRemainingRecursionLevels")
	t.add(fixed(types.Float, 0, 2), "GetRenderTargetSamplePosition")
	t.add(fixed(types.Uint64, 0, 0), "vk::ReadClock")
	t.add(Builtin{result: explicitResult, scalar: types.Uint, arity: anyArity}, "vk::RawBufferLoad")
	t.add(Builtin{result: descriptorResult, arity: 1}, "CreateResourceFromHeap")
	for _, shape := range [...]string{"tex1D", "tex2D", "tex3D", "texCUBE"} {
		for _, how := range [...]string{"", "bias", "grad", "lod", "proj"} {
			t.add(fixed(types.Float, 0, 4), shape+how)
		}
	}
}

// methods gives the methods of all built-in objects by name.
var methods = sync.OnceValue(func() builtinTable {
	t := builtinTable{}
	addResourceMethods(t)
	addQueryMethods(t)
	t.add(writing(0), "RestartStrip GroupIncrementOutputCount ThreadIncrementOutputCount OutputComplete")
	t.add(Builtin{result: recordResult}, "Get")
	t.add(Builtin{result: recordsResult}, "GetThreadNodeOutputRecords GetGroupNodeOutputRecords")
	t.add(fixed(types.Uint, 0, 0), "Count")
	t.add(fixed(types.Bool, 0, 0), "IsValid FinishedCrossGroupSharing")
	return t
})

func addResourceMethods(t builtinTable) {
	status := func(b Builtin, count uint8) Builtin { b.withStatus = count; return b }
	element, gathered, depth := Builtin{result: elementResult}, Builtin{result: gatheredResult}, fixed(types.Float, 0, 0)
	t.add(status(element, 2), "Load")
	t.add(status(fixed(types.Uint, 0, 2), 2), "Load2")
	t.add(status(fixed(types.Uint, 0, 3), 2), "Load3")
	t.add(status(fixed(types.Uint, 0, 4), 2), "Load4")
	t.add(status(element, 5), "Sample SampleLevel")
	t.add(status(element, 6), "SampleBias")
	t.add(status(element, 7), "SampleGrad")
	t.add(status(depth, 5), "SampleCmpLevelZero")
	t.add(status(depth, 6), "SampleCmp SampleCmpLevel")
	t.add(status(depth, 7), "SampleCmpBias")
	t.add(status(depth, 8), "SampleCmpGrad")
	t.add(status(gathered, 4), "Gather GatherRed GatherGreen GatherBlue GatherAlpha GatherRaw")
	t.add(status(gathered, 5), "GatherCmp GatherCmpRed GatherCmpGreen GatherCmpBlue GatherCmpAlpha")
	t.add(element, "Consume SubpassLoad")
	t.add(depth, "CalculateLevelOfDetail CalculateLevelOfDetailUnclamped")
	t.add(fixed(types.Float, 0, 2), "GetSamplePosition")
	t.add(fixed(types.Uint, 0, 0), "IncrementCounter DecrementCounter")
	t.add(writing(0), `Append GetDimensions Store Store2 Store3 Store4 WriteSamplerFeedback WriteSamplerFeedbackBias WriteSamplerFeedbackGrad
		WriteSamplerFeedbackLevel InterlockedCompareStore InterlockedCompareStore64 InterlockedCompareStoreFloatBitwise`)
	t.add(writing(0b100), `InterlockedAdd InterlockedMin InterlockedMax InterlockedAnd InterlockedOr InterlockedXor InterlockedExchange
		InterlockedAdd64 InterlockedMin64 InterlockedMax64 InterlockedAnd64 InterlockedOr64 InterlockedXor64 InterlockedExchange64 InterlockedExchangeFloat`)
	t.add(writing(0b1000), "InterlockedCompareExchange InterlockedCompareExchange64 InterlockedCompareExchangeFloatBitwise")
}

// addQueryMethods adds those of RayQuery and dx::HitObject.
func addQueryMethods(t builtinTable) {
	t.add(writing(0), "TraceRayInline Abort CommitNonOpaqueTriangleHit CommitProceduralPrimitiveHit SetShaderTableIndex")
	t.add(writing(0b1), "GetAttributes")
	t.add(fixed(types.Bool, 0, 0), "Proceed CandidateProceduralPrimitiveNonOpaque IsMiss IsHit IsNop")
	t.add(fixed(types.Uint, 0, 0), "CommittedStatus CandidateType RayFlags GetRayFlags GetHitKind GetShaderTableIndex LoadLocalRootTableConstant")
	t.add(fixed(types.Float, 0, 0), "RayTMin CandidateTriangleRayT CommittedRayT GetRayTMin GetRayTCurrent")
	t.add(fixed(types.Float, 0, 3), "WorldRayOrigin WorldRayDirection GetWorldRayOrigin GetWorldRayDirection")
	t.add(Builtin{result: positionsResult}, "TriangleObjectPositions")
	for _, prefix := range [...]string{"Candidate", "Committed", "Get"} {
		add := func(b Builtin, names string) { t.add(b, prefix+strings.ReplaceAll(names, " ", " "+prefix)) }
		add(fixed(types.Bool, 0, 0), "TriangleFrontFace")
		add(fixed(types.Uint, 0, 0), "InstanceIndex InstanceID GeometryIndex PrimitiveIndex ClusterID InstanceContributionToHitGroupIndex")
		add(fixed(types.Float, 0, 2), "TriangleBarycentrics")
		add(fixed(types.Float, 0, 3), "ObjectRayOrigin ObjectRayDirection")
		add(fixed(types.Float, 3, 4), "ObjectToWorld3x4 WorldToObject3x4")
		add(fixed(types.Float, 4, 3), "ObjectToWorld4x3 WorldToObject4x3")
		add(Builtin{result: positionsResult}, "TriangleObjectPositions")
	}
}
