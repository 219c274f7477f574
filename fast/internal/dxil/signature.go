package dxil

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/intern"
	"github.com/dxabi/dxabi/fast/internal/bitcode"
)

// Signatures is a stage's signatures in the order of their declarations.
type Signatures struct{ Inputs, Outputs, PatchConstants []abi.SignatureElement }

// The operands of a signature element's node, and the tags of its properties.
const (
	elementName          = 1
	elementComponent     = 2
	elementSemantic      = 3
	elementIndexes       = 4
	elementInterpolation = 5
	elementColumns       = 7
	elementRow           = 8
	elementColumn        = 9
	elementProperties    = 10

	elementStream = 0
	elementUsage  = 3
)

// The kinds of semantic whose system value depends on their number of rows.
const (
	semanticTessFactor       = 25
	semanticInsideTessFactor = 26
)

// systemValues gives the system value of each other kind of semantic.
var systemValues = [...]abi.SystemValue{
	1: abi.SystemVertexID, 2: abi.SystemInstanceID, 3: abi.SystemPosition, 4: abi.SystemRenderTargetArrayIndex,
	5: abi.SystemViewportArrayIndex, 6: abi.SystemClipDistance, 7: abi.SystemCullDistance, 10: abi.SystemPrimitiveID,
	12: abi.SystemSampleIndex, 13: abi.SystemIsFrontFace, 14: abi.SystemCoverage, 15: abi.SystemInnerCoverage,
	16: abi.SystemTarget, 17: abi.SystemDepth, 18: abi.SystemDepthLessEqual, 19: abi.SystemDepthGreaterEqual,
	20: abi.SystemStencilRef, 28: abi.SystemBarycentrics, 29: abi.SystemShadingRate, 30: abi.SystemCullPrimitive,
}

// Signatures reads the signatures of the program in a part, for a file that has no parts
// for them. The result is valid until the next call of Signatures.
func (r *Reader) Signatures(tag abi.FourCC, part []byte, names *intern.Strings) (Signatures, error) {
	if err := r.open(tag, part, bitcode.ScopeMetadata); err != nil {
		return Signatures{}, err
	}
	r.names, r.rows = names, r.rows[:0]
	entry := r.m.Child(r.required("dx.entryPoints"), 0)
	var properties EntryPoint
	r.readEntryPoint(&properties, entry)
	r.native16 = properties.native16
	lists := r.m.Child(entry, entrySignatures)
	s := Signatures{r.readSignature(r.m.Child(lists, 0)), r.readSignature(r.m.Child(lists, 1)), r.readSignature(r.m.Child(lists, 2))}
	if r.m.Failed() {
		return Signatures{}, r.m.Err()
	}
	return s, nil
}

func (r *Reader) readSignature(list bitcode.Node) []abi.SignatureElement {
	start := len(r.rows)
	for i := 0; i < list.Len() && !r.m.Failed(); i++ {
		mark := r.m.Mark()
		r.readRows(r.m.Child(list, i), abi.MaxSignatureElements-(len(r.rows)-start))
		r.m.Release(mark)
	}
	if len(r.rows) == start {
		return nil
	}
	return slices.Clip(r.rows[start:])
}

// readRows adds a row for each of an element's semantic indexes, if there is room.
func (r *Reader) readRows(n bitcode.Node, room int) {
	m := &r.m
	e := abi.SignatureElement{Semantic: r.names.String(m.String(n, elementName))}
	e.Type = r.declaredScalar(abi.Component(r.readEnum(n, elementComponent)))
	e.Interpolation = abi.Interpolation(r.readEnum(n, elementInterpolation))
	if e.Type == abi.ScalarBool {
		e.Type = abi.ScalarUint32
	}
	semantic, indexes, columns := m.Integer(n, elementSemantic), m.Child(n, elementIndexes), m.Integer(n, elementColumns)
	e.Register = abi.Register(m.Integer(n, elementRow))
	column := max(int32(m.Integer(n, elementColumn)), 0)
	e.Mask = (1<<columns - 1) << column & 15
	properties := m.Child(n, elementProperties)
	for i := 0; i < properties.Len() && !m.Failed(); i += 2 {
		switch m.Integer(properties, i) {
		case elementStream:
			e.Stream = m.Integer(properties, i+1)
		case elementUsage:
			e.Used = abi.Mask(m.Integer(properties, i+1)) << column & e.Mask
		}
	}
	if indexes.Len() > room {
		m.Fail(abi.FaultLimit, n.Pos, "a signature has more than %d rows", abi.MaxSignatureElements)
		return
	}
	for i := range indexes.Len() {
		e.Index, e.SystemValue = m.Integer(indexes, i), systemValue(semantic, i, indexes.Len())
		r.rows = append(r.rows, e)
		if e.Register != abi.NoRegister {
			e.Register++
		}
	}
}

func systemValue(semantic uint32, row, rows int) abi.SystemValue {
	switch {
	case semantic == semanticTessFactor && rows == 2:
		return abi.SystemLineDensityTessFactor - abi.SystemValue(row)
	case semantic == semanticTessFactor && rows == 3:
		return abi.SystemTriEdgeTessFactor
	case semantic == semanticTessFactor:
		return abi.SystemQuadEdgeTessFactor
	case semantic == semanticInsideTessFactor && rows == 1:
		return abi.SystemTriInsideTessFactor
	case semantic == semanticInsideTessFactor:
		return abi.SystemQuadInsideTessFactor
	case semantic < uint32(len(systemValues)):
		return systemValues[semantic]
	}
	return abi.SystemNone
}
