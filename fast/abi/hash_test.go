package abi

import "testing"

func hashedBuffer() *Resource {
	light := &Struct{Name: "Light", Size: 16, Fields: []Field{
		{Name: "color", Type: Type{Scalar: ScalarFloat32, Columns: 3, Size: 12}},
		{Name: "kind", Offset: 12, BitOffset: 4, BitWidth: 3, Type: Type{Scalar: ScalarUint32, Size: 4}},
	}}
	return &Resource{Name: "Frame", Kind: KindCBuffer, Size: 96, Fields: []Field{
		{Name: "view", Type: Type{Scalar: ScalarFloat32, Rows: 2, Columns: 4, Major: MajorRow, Size: 32, MatrixStride: 16}},
		{Name: "lights", Offset: 32, Type: Type{Struct: light, Dims: []uint32{4}, Stride: 16, Size: 64}},
	}}
}

// Hosts keep hashes in generated code, so this value, computed from the
// definition in the docs by another program, must never change.
const hashOfBuffer LayoutHash = 0x6aafdb254a99058c

func TestLayoutHashCoversTheLayoutAndNothingElse(t *testing.T) {
	inner := func(r *Resource, i int) *Field { return &r.Fields[1].Type.Struct.Fields[i] }
	for name, c := range map[string]struct {
		edit func(*Resource)
		same bool
	}{
		"nothing":    {func(*Resource) {}, true},
		"type names": {func(r *Resource) { r.Name, r.Fields[1].Type.Struct.Name = "a", "b" }, true},
		"member":     {func(r *Resource) { inner(r, 0).Name = "tint" }, false},
		"register":   {func(r *Resource) { r.Register = 3 }, true},
		"size":       {func(r *Resource) { r.Size += 16 }, false},
		"offset":     {func(r *Resource) { inner(r, 0).Offset += 4 }, false},
		"scalar":     {func(r *Resource) { inner(r, 0).Type.Scalar = ScalarInt32 }, false},
		"order":      {func(r *Resource) { r.Fields[0].Type.Major = MajorColumn }, false},
		"count":      {func(r *Resource) { r.Fields[1].Type.Dims[0]-- }, false},
		"stride":     {func(r *Resource) { r.Fields[1].Type.Stride *= 2 }, false},
		"bit offset": {func(r *Resource) { inner(r, 1).BitOffset++ }, false},
		"bit sign":   {func(r *Resource) { inner(r, 1).Type.Scalar = ScalarInt32 }, false},
		"bit width":  {func(r *Resource) { inner(r, 1).BitWidth++ }, false},
	} {
		r := hashedBuffer()
		c.edit(r)
		if got := r.LayoutHash(); (got == hashOfBuffer) != c.same {
			t.Errorf("after changing %s the hash is %v; it was %v", name, got, hashOfBuffer)
		}
	}
}

func TestAnUnknownElementHasNoHash(t *testing.T) {
	if got := (&Resource{Kind: KindStructuredBuffer, Stride: 8, Element: &Type{Size: 8}}).LayoutHash(); got != 0 {
		t.Errorf("got %v", got)
	}
}

func TestADataTypeHashesLikeABufferOfIt(t *testing.T) {
	typ := Type{Size: 12, Struct: &Struct{Size: 12, Fields: []Field{{Type: Type{Scalar: ScalarFloat32, Columns: 3, Size: 12}}}}}
	for rules, r := range map[Rules]*Resource{
		RulesStructured: {Kind: KindStructuredBuffer, Stride: 12, Element: &typ},
		RulesCBuffer:    {Kind: KindCBuffer, Size: 16, Fields: []Field{{Name: "x", Type: typ}}},
	} {
		if got, want := (&DataType{Rules: rules, Type: typ}).LayoutHash(), r.LayoutHash(); got != want || got == 0 {
			t.Errorf("%v: got %v, want %v", rules, got, want)
		}
	}
}
