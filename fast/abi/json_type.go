package abi

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// In JSON a field, its type and that type's struct are one object. These are
// that form. They have no marshalling methods, so that a tree is encoded in one
// pass however deep it is.
type (
	jsonField struct {
		Name   string `json:"name"`
		Offset uint32 `json:"offset"`
		jsonType
		BitOffset    uint8        `json:"bitOffset,omitzero"`
		BitWidth     uint8        `json:"bitWidth,omitzero"`
		Base         bool         `json:"base,omitzero"`
		Placed       bool         `json:"placed,omitzero"`
		Unused       bool         `json:"unused,omitzero"`
		DynamicIndex bool         `json:"dynamicIndex,omitzero"`
		Pos          Position     `json:"position,omitzero"`
		Source       *FieldSource `json:"source,omitzero"`
		Joined       bool         `json:"joined,omitzero"`
		Bitfields    []jsonField  `json:"bitfields,omitempty"` // those joined to it
	}
	jsonType struct {
		Type         string        `json:"type,omitzero"`
		Major        Major         `json:"major,omitzero"`
		Size         uint32        `json:"size,omitzero"`
		Elements     uint32        `json:"elements,omitzero"`
		Dims         []uint32      `json:"dims,omitempty"`
		Stride       uint32        `json:"stride,omitzero"`
		MatrixStride uint32        `json:"matrixStride,omitzero"`
		Struct       string        `json:"struct,omitzero"`
		StructSize   uint32        `json:"structSize,omitzero"`
		StructSource *StructSource `json:"structSource,omitzero"`
		Fields       []jsonField   `json:"fields,omitzero"` // present, if empty, for every struct
	}
)

// MarshalJSON writes t with its members as a tree.
func (t Type) MarshalJSON() ([]byte, error) {
	if err := (treeSizes{}).ofStruct(t.Struct, 0).check(t.Name()); err != nil {
		return nil, err
	}
	return json.Marshal(typeToJSON(&t))
}

// UnmarshalJSON reads what [Type.MarshalJSON] wrote.
func (t *Type) UnmarshalJSON(data []byte) (err error) {
	var j jsonType
	if err = json.Unmarshal(data, &j); err == nil {
		*t, err = j.toType(0)
	}
	return err
}

// MarshalJSON writes f and its type as one object.
func (f Field) MarshalJSON() ([]byte, error) {
	if err := (treeSizes{}).ofStruct(f.Type.Struct, 0).check(f.Name); err != nil {
		return nil, err
	}
	return json.Marshal(fieldToJSON(&f))
}

// UnmarshalJSON reads what [Field.MarshalJSON] wrote.
func (f *Field) UnmarshalJSON(data []byte) (err error) {
	var j jsonField
	if err = json.Unmarshal(data, &j); err == nil {
		*f, err = j.toField(0)
	}
	return err
}

func fieldToJSON(f *Field) jsonField {
	return jsonField{f.Name, f.Offset, typeToJSON(&f.Type), f.BitOffset, f.BitWidth, f.Base, f.Placed, f.Unused, f.DynamicIndex, f.Pos, f.Source, f.Joined, nil}
}

func typeToJSON(t *Type) jsonType {
	j := jsonType{Major: t.Major, Size: t.Size, Elements: t.counted(), Dims: t.Dims, Stride: t.Stride, MatrixStride: t.MatrixStride}
	if t.Struct == nil {
		j.Type = t.Name()
		return j
	}
	j.Struct, j.StructSize, j.Fields = t.Struct.Name, t.Struct.Size, make([]jsonField, 0, len(t.Struct.Fields))
	j.StructSource = t.Struct.Source
	for i := range t.Struct.Fields {
		f, list := &t.Struct.Fields[i], &j.Fields
		if f.Joined && i > 0 {
			list = &j.Fields[len(j.Fields)-1].Bitfields
		}
		*list = append(*list, fieldToJSON(f))
	}
	return j
}

// counted gives the number of elements as DXC's reflection has it.
func (t Type) counted() uint32 {
	t.Dims = t.Dims[:max(len(t.Dims)-int(t.Uncounted), 0)]
	return t.Elements()
}

func (j *jsonField) toField(level int) (Field, error) {
	t, err := j.toType(level)
	if err != nil && level < 8 { // A path of a hundred names would bury the cause.
		err = fmt.Errorf("in %.64q: %w", j.Name, err)
	}
	return Field{j.Name, j.Offset, j.BitOffset, j.BitWidth, j.Joined, j.Base, j.Placed, j.Unused, j.DynamicIndex, t, j.Pos, j.Source}, err
}

// toType converts j, which is inside level structs.
func (j *jsonType) toType(level int) (t Type, err error) {
	t = Type{Major: j.Major, Size: j.Size, Dims: j.Dims, Stride: j.Stride, MatrixStride: j.MatrixStride}
	if len(t.Dims) > MaxArrayDims {
		return t, errorOf(ErrLimit, "an array has more than %d dimensions, which is the limit", MaxArrayDims)
	}
	for t.Major != MajorNone && t.Uncounted < 2 && j.Elements != t.counted() {
		t.Uncounted++
	}
	switch {
	case j.Elements != t.counted():
		return t, fmt.Errorf(`"elements" is %d, but "dims" is %v`, j.Elements, j.Dims)
	case j.Fields == nil:
		return t, t.parseName(j.Type)
	case level == MaxTypeDepth:
		return t, errTooDeep(j.Struct)
	}
	t.Struct = &Struct{Name: j.Struct, Size: j.StructSize, Fields: make([]Field, 0, len(j.Fields)), Source: j.StructSource}
	for i := range j.Fields {
		for _, member := range append(j.Fields[i:i+1:i+1], j.Fields[i].Bitfields...) {
			f, err := member.toField(level + 1)
			if err != nil {
				return t, err
			}
			t.Struct.Fields = append(t.Struct.Fields, f)
		}
	}
	return t, nil
}

// parseName sets the scalar and shape of t from what [Type.Name] gives.
func (t *Type) parseName(name string) error {
	base := strings.TrimRight(name, "0123456789x") // no scalar's name ends in one of these
	scalar := slices.Index(scalarNames[:], base)
	columns := name[len(base):]
	if rows, rest, isMatrix := strings.Cut(columns, "x"); isMatrix {
		t.Rows, columns = parseExtent(rows), rest
	}
	t.Scalar, t.Columns = Scalar(scalar), parseExtent(columns)
	if scalar < 0 || t.Name() != name {
		return fmt.Errorf("unknown type %.64q", name)
	}
	return nil
}

// parseExtent gives a number of rows or columns. What is not one gives a value
// that spells differently, which the caller notices.
func parseExtent(text string) uint16 {
	n, _ := strconv.ParseUint(text, 10, 16)
	return uint16(n)
}
