package abi

// A FieldSource is what only the source says of a [Field].
type FieldSource struct {
	// Comment is the comment on the lines just before the member, and then the one
	// that ends its line. It has no comment marks, and may have several lines.
	Comment string `json:"comment,omitzero"`
	// Enum is the [Enum.Name] of its type, or of its elements' type.
	Enum string `json:"enum,omitzero"`
}

// A StructSource is what only the source says of a [Struct].
type StructSource struct {
	Pos     Position `json:"position,omitzero"`
	Comment string   `json:"comment,omitzero"` // as in [FieldSource]
}

// An Enum is an enumeration.
type Enum struct {
	Name    string       `json:"name,omitzero"`   // qualified by its namespaces and structs; empty if it has none
	Scope   string       `json:"scope,omitzero"`  // the qualified name of the namespace or struct that declares it
	Scoped  bool         `json:"scoped,omitzero"` // it is an enum class
	Scalar  Scalar       `json:"scalar"`          // as it is stored
	Values  []Enumerator `json:"values,omitempty"`
	Comment string       `json:"comment,omitzero"` // as in [FieldSource]
	Pos     Position     `json:"position,omitzero"`
}

// An Enumerator is one value of an [Enum].
type Enumerator struct {
	Name    string `json:"name"` // unqualified
	Value   Number `json:"value"`
	Comment string `json:"comment,omitzero"`
}

// A Constant is a static const scalar, vector or matrix, or an array of them,
// whose value is known.
type Constant struct {
	Name   string `json:"name"` // qualified by its namespaces and structs
	Scalar Scalar `json:"scalar"`
	// Rows, Columns and Dims are as in [Type].
	Rows    uint16   `json:"rows,omitzero"`
	Columns uint16   `json:"columns,omitzero"`
	Dims    []uint32 `json:"dims,omitempty"`
	Enum    string   `json:"enum,omitzero"` // the [Enum.Name] of its type
	Values  []Number `json:"values"`        // element by element, and a matrix row by row
	Comment string   `json:"comment,omitzero"`
	Pos     Position `json:"position,omitzero"`
}

// A Number is the exact value of a scalar, as package strconv writes and reads it:
// an integer in decimal, true or false, or the shortest text that gives the same
// floating value at its precision, such as 0.1, 1e+20, 3 or -Inf.
type Number string
