package diagram

import (
	"math"

	"github.com/dxabi/dxabi/cmd/internal/display"
	"github.com/dxabi/dxabi/fast/abi"
)

// A Difference is a finding about a host's struct, and where it is on each side.
type Difference struct {
	Finding                  abi.Diagnostic
	ShaderOffset, HostOffset uint64
}

// CompareHost sets a shader's struct beside the host's struct for it.
func CompareHost(name string, shader *abi.Struct, host *abi.HostType, differences []Difference) Comparison {
	c := Comparison{name: name, title: clean(name), sides: [2]side{
		{label: "shader", size: shader.Size, fields: shader.Fields},
		{label: "host's " + clean(host.String()), size: clamp(host.Size), fields: hostTypes{}.fields(host)},
	}}
	for _, d := range differences {
		if d.Finding.Severity != abi.SeverityError {
			c.remarks = append(c.remarks, display.Safe(d.Finding.Message)+".")
			continue
		}
		c.sides[0].marks, c.sides[1].marks = append(c.sides[0].marks, d.ShaderOffset), append(c.sides[1].marks, d.HostOffset)
		c.notes = append(c.notes, display.Safe(d.Finding.Message)+".", "Fix: "+display.Safe(d.Finding.Fix))
	}
	return c
}

func clamp(n uint64) uint32 { return uint32(min(n, math.MaxUint32)) }

// hostTypes turns a host's types into a shader's, each once, so that they can be drawn alike.
type hostTypes map[*abi.HostType]abi.Type

// wholeValue gives a type that is drawn as one value under the host's name for it.
func wholeValue(t *abi.HostType) abi.Type {
	return abi.Type{Size: clamp(t.Size), Struct: &abi.Struct{Name: t.String(), Size: clamp(t.Size)}}
}

// fields gives the members of a struct. Of those that overlap, as in a union, it
// keeps the first.
func (h hostTypes) fields(t *abi.HostType) (fields []abi.Field) {
	var start, end uint64 // of the latest member
	for i := range t.Members {
		m := &t.Members[i]
		sameInteger := m.BitWidth != 0 && len(fields) > 0 && fields[len(fields)-1].BitWidth != 0
		if start <= m.Offset && m.Offset < end && !sameInteger || m.Type.Kind == abi.HostStruct && len(m.Type.Members) == 0 {
			continue
		}
		start, end = m.Offset, m.Offset+m.Type.Size
		fields = append(fields, abi.Field{Name: m.Name, Offset: clamp(m.Offset), BitWidth: m.BitWidth, Type: h.convert(m.Type)})
		if m.Name == "" && m.Type.Kind == abi.HostStruct { // The members of a base or an anonymous union have their own names.
			fields[len(fields)-1].Type = h.opened(m.Type)
		}
	}
	return fields
}

// opened converts a host's struct to one that is drawn member by member.
func (h hostTypes) opened(t *abi.HostType) abi.Type {
	if _, known := h[t]; !known {
		h[t] = abi.Type{Size: clamp(t.Size), Struct: &abi.Struct{Name: t.String(), Size: clamp(t.Size), Fields: h.fields(t)}}
	}
	return h[t]
}

func (h hostTypes) convert(t *abi.HostType) abi.Type {
	switch {
	case t.Kind == abi.HostStruct && !isMathType(h.opened(t).Struct.Fields, 0):
		return h.opened(t)
	case t.Kind != abi.HostArray || t.Element.Size == 0 || t.Element.Members == nil && t.Size <= rowSize:
		return wholeValue(t)
	}
	array := h.convert(t.Element)
	if len(array.Dims) == 0 {
		array.Stride = clamp(t.Element.Size)
	}
	array.Size, array.Dims = clamp(t.Size), append([]uint32{clamp(t.Size / t.Element.Size)}, array.Dims...)
	return array
}

// isMathType reports whether members are those of a vector or a matrix: one array,
// or values with names as short as x or _11.
func isMathType(fields []abi.Field, depth int) bool {
	const deepest = 4 // a union in a base, and a struct in that
	for i := range fields {
		f := &fields[i]
		if hasMembers(&f.Type) && (f.Name != "" || depth == deepest || !isMathType(f.Type.Struct.Fields, depth+1)) || len(fields) > 1 && len(f.Name) > 3 {
			return false
		}
	}
	return true
}
