package syntax

import (
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// The words that have the same symbol in every unit.
const (
	_ pp.Symbol = iota

	// Modifiers. Those from kwGloballycoherent on may also be names.
	kwConst
	kwConstexpr
	kwStatic
	kwExtern
	kwUniform
	kwGroupshared
	kwExport
	kwIn
	kwOut
	kwInout
	kwRowMajor
	kwColumnMajor
	kwUnorm
	kwSnorm
	kwInline
	kwVolatile
	kwShared
	kwTypename
	kwSigned
	kwUnsigned
	kwGloballycoherent
	kwReordercoherent
	kwPrecise
	kwCenter
	kwLinear
	kwCentroid
	kwNointerpolation
	kwNoperspective
	kwSample
	kwPoint
	kwLine
	kwLineadj
	kwTriangle
	kwTriangleadj
	kwIndices
	kwVertices
	kwPrimitives
	kwPayload

	// Tags.
	kwStruct
	kwClass
	kwInterface
	kwEnum
	kwDecltype // not a tag, but likewise sure to start a type

	// Other keywords.
	kwTypedef
	kwUsing
	kwNamespace
	kwTemplate
	kwCbuffer
	kwTbuffer
	kwOperator
	kwRegister
	kwPackoffset
	kwPublic
	kwPrivate
	kwProtected
	kwStaticAssert
	kwCStaticAssert
	kwIf
	kwElse
	kwFor
	kwWhile
	kwDo
	kwSwitch
	kwCase
	kwDefault
	kwBreak
	kwContinue
	kwReturn
	kwDiscard
	True
	False
	This
	kwSizeof
	kwStaticCast

	// Names with a meaning in some places.
	kwFinal
	kwVoid
	kwRead
	kwWrite
	kwCompile
	kwSamplerState

	// Conversion is the name of a conversion operator. The other operators follow it.
	Conversion

	lastKeyword = kwStaticCast
)

// Operator gives the name of an overloaded operator.
func Operator(op pp.Kind) pp.Symbol { return Conversion + pp.Symbol(op) }

var modifiers = [kwStruct]types.Modifiers{
	kwConst: types.Const, kwConstexpr: types.Const, kwStatic: types.Static, kwExtern: types.Extern,
	kwUniform: types.Ignored, kwGroupshared: types.GroupShared, kwExport: types.Export, kwIn: types.In,
	kwOut: types.Out, kwInout: types.In | types.Out, kwRowMajor: types.RowMajor,
	kwColumnMajor: types.ColumnMajor, kwUnorm: types.Unorm, kwSnorm: types.Snorm, kwInline: types.Inline,
	kwVolatile: types.Ignored, kwShared: types.Ignored, kwTypename: types.Ignored, kwSigned: types.Ignored,
	kwUnsigned: types.Ignored, kwGloballycoherent: types.GloballyCoherent, kwReordercoherent: types.Ignored,
	kwPrecise: types.Precise, kwCenter: types.Ignored, kwLinear: types.Linear, kwCentroid: types.Centroid,
	kwNointerpolation: types.NoInterpolation, kwNoperspective: types.NoPerspective, kwSample: types.Sample,
	kwPoint: types.Primitive, kwLine: types.Primitive, kwLineadj: types.Primitive,
	kwTriangle: types.Primitive, kwTriangleadj: types.Primitive, kwIndices: types.Indices,
	kwVertices: types.Vertices, kwPrimitives: types.Primitives, kwPayload: types.Payload,
}

var words = [Conversion]string{
	kwConst: "const", kwConstexpr: "constexpr", kwStatic: "static", kwExtern: "extern",
	kwUniform: "uniform", kwGroupshared: "groupshared", kwExport: "export", kwIn: "in", kwOut: "out",
	kwInout: "inout", kwRowMajor: "row_major", kwColumnMajor: "column_major", kwUnorm: "unorm",
	kwSnorm: "snorm", kwInline: "inline", kwVolatile: "volatile", kwShared: "shared",
	kwTypename: "typename", kwSigned: "signed", kwUnsigned: "unsigned",
	kwGloballycoherent: "globallycoherent", kwReordercoherent: "reordercoherent", kwPrecise: "precise",
	kwCenter: "center", kwLinear: "linear", kwCentroid: "centroid", kwNointerpolation: "nointerpolation",
	kwNoperspective: "noperspective", kwSample: "sample", kwPoint: "point", kwLine: "line",
	kwLineadj: "lineadj", kwTriangle: "triangle", kwTriangleadj: "triangleadj", kwIndices: "indices",
	kwVertices: "vertices", kwPrimitives: "primitives", kwPayload: "payload", kwStruct: "struct",
	kwClass: "class", kwInterface: "interface", kwEnum: "enum", kwDecltype: "__decltype", kwTypedef: "typedef", kwUsing: "using",
	kwNamespace: "namespace", kwTemplate: "template", kwCbuffer: "cbuffer", kwTbuffer: "tbuffer",
	kwOperator: "operator", kwRegister: "register", kwPackoffset: "packoffset", kwPublic: "public",
	kwPrivate: "private", kwProtected: "protected", kwStaticAssert: "static_assert",
	kwCStaticAssert: "_Static_assert", kwIf: "if", kwElse: "else", kwFor: "for", kwWhile: "while",
	kwDo: "do", kwSwitch: "switch", kwCase: "case", kwDefault: "default", kwBreak: "break",
	kwContinue: "continue", kwReturn: "return", kwDiscard: "discard", True: "true", False: "false",
	This: "this", kwSizeof: "sizeof", kwStaticCast: "static_cast", kwFinal: "final", kwVoid: "void", kwRead: "read", kwWrite: "write",
	kwCompile:      "compile",
	kwSamplerState: "sampler_state",
}

// Words gives the words that the preprocessor must be made with.
func Words() []string {
	list := append(make([]string, 0, len(words)+int(pp.NumKinds)), words[:]...)
	for k := range pp.NumKinds {
		list = append(list, "operator "+k.String())
	}
	return list
}
