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
	p, err := open(tag, part, bitcode.ScopeMetadata)
	if err != nil {
		return Signatures{}, err
	}
	r := &reader{program: p}
	entry := r.Child(r.required("dx.entryPoints"), 0)
	r.native16 = r.properties(r.Child(entry, 4)).native16
	lists := r.Child(entry, 2)
	s := Signatures{r.signature(r.Child(lists, 0)), r.signature(r.Child(lists, 1)), r.signature(r.Child(lists, 2))}
	if r.Failed() {
		return Signatures{}, r.Err()
	}
	return s, nil
}

// signature gives a row for each semantic index of each element.
func (r *reader) signature(list bitcode.Node) (rows []abi.SignatureElement) {
	for i := 0; i < len(list.Refs) && !r.Failed(); i++ {
		n := r.Child(list, i)
		e := abi.SignatureElement{Semantic: r.String(n, 1), Type: r.declaredScalar(abi.Component(r.enum(n, 2)))}
		if e.Type == abi.ScalarBool {
			e.Type = abi.ScalarUint32
		}
		semantic, indexes := r.Integer(n, 3), r.Child(n, 4)
		columns, register := r.Integer(n, 7), abi.Register(r.Integer(n, 8))
		column := max(int32(r.Integer(n, 9)), 0) // -1 if it has no register
		e.Mask = (abi.Mask(1)<<columns - 1) << column % 16
		properties := r.Child(n, 10)
		r.eachTag(properties, func(tag uint32, value int) {
			switch tag {
			case 0:
				e.Stream = r.Integer(properties, value)
			case 3:
				e.Used = e.Mask & (abi.Mask(r.Integer(properties, value)) << column)
			}
		})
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
