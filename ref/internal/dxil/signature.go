package dxil

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/bitcode"
)

// Signatures is a stage's signatures in the order of their declarations.
type Signatures struct{ Inputs, Outputs, PatchConstants []abi.SignatureElement }

// ReadSignatures reads the signatures of the program in a part, for a file that has no
// parts for them.
func ReadSignatures(tag abi.FourCC, part []byte) (Signatures, error) {
	r, err := open(tag, part, bitcode.ScopeMetadata)
	if err != nil {
		return Signatures{}, err
	}
	entry := r.Child(r.required("dx.entryPoints"), 0)
	r.native16 = r.entryPoint(r.Child(entry, entryProperties)).native16
	lists := r.Child(entry, entrySignatures) // {inputs outputs patchConstants}
	s := Signatures{r.signature(r.Child(lists, 0)), r.signature(r.Child(lists, 1)), r.signature(r.Child(lists, 2))}
	if r.Failed() {
		return Signatures{}, r.Err()
	}
	return s, nil
}

// An element is {id name component semantic {index*} interpolation rows columns row column properties}.
const (
	elementName = iota + 1
	elementComponent
	elementSemantic
	elementIndexes
	elementInterpolation
	_
	elementColumns
	elementRow
	elementColumn
	elementProperties
)

// signature gives a row for each semantic index of each element. DXC: LoadSignatureElement.
func (r *reader) signature(list bitcode.Node) (rows []abi.SignatureElement) {
	const stream, usedComponents = 0, 3
	for n := range r.children(list, 0) {
		e := abi.SignatureElement{
			Semantic:      r.String(n, elementName),
			Type:          r.declaredScalar(abi.Component(r.operand(n, elementComponent).enum())),
			Interpolation: abi.Interpolation(r.operand(n, elementInterpolation).enum()),
		}
		if e.Type == abi.ScalarBool {
			e.Type = abi.ScalarUint32
		}
		semantic, indexes := r.Integer(n, elementSemantic), r.Child(n, elementIndexes)
		columns, register := r.Integer(n, elementColumns), abi.Register(r.Integer(n, elementRow))
		column := max(int32(r.Integer(n, elementColumn)), 0) // -1 if it has no register
		e.Mask = (abi.Mask(1)<<columns - 1) << column % 16
		for tag, value := range r.tags(r.Child(n, elementProperties)) {
			switch tag {
			case stream:
				e.Stream = value.integer()
			case usedComponents:
				e.Used = e.Mask & (abi.Mask(value.integer()) << column)
			}
		}
		if len(rows)+len(indexes.Refs) > abi.MaxSignatureElements {
			r.Fail(abi.FaultLimit, n.Pos, "a signature has more than %d rows", abi.MaxSignatureElements)
			break
		}
		for row := range indexes.Refs {
			e.Index, e.Register = r.Integer(indexes, row), register
			e.SystemValue = systemValue(semantic, row, len(indexes.Refs))
			rows = append(rows, e)
			if register != abi.NoRegister {
				register++
			}
		}
	}
	return rows
}

// systemValue converts a DXIL::SemanticKind. The number of tessellation factors tells
// the domain.
func systemValue(semantic uint32, row, rows int) abi.SystemValue {
	const tessFactor, insideTessFactor = 25, 26
	switch {
	case semantic == tessFactor && rows == 2:
		return []abi.SystemValue{abi.SystemLineDensityTessFactor, abi.SystemLineDetailTessFactor}[row]
	case semantic == tessFactor && rows == 3:
		return abi.SystemTriEdgeTessFactor
	case semantic == insideTessFactor && rows == 1:
		return abi.SystemTriInsideTessFactor
	}
	return map[uint32]abi.SystemValue{
		1:                abi.SystemVertexID,
		2:                abi.SystemInstanceID,
		3:                abi.SystemPosition,
		4:                abi.SystemRenderTargetArrayIndex,
		5:                abi.SystemViewportArrayIndex,
		6:                abi.SystemClipDistance,
		7:                abi.SystemCullDistance,
		10:               abi.SystemPrimitiveID,
		12:               abi.SystemSampleIndex,
		13:               abi.SystemIsFrontFace,
		14:               abi.SystemCoverage,
		15:               abi.SystemInnerCoverage,
		16:               abi.SystemTarget,
		17:               abi.SystemDepth,
		18:               abi.SystemDepthLessEqual,
		19:               abi.SystemDepthGreaterEqual,
		20:               abi.SystemStencilRef,
		tessFactor:       abi.SystemQuadEdgeTessFactor,
		insideTessFactor: abi.SystemQuadInsideTessFactor,
		28:               abi.SystemBarycentrics,
		29:               abi.SystemShadingRate,
		30:               abi.SystemCullPrimitive,
	}[semantic]
}
