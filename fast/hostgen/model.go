package hostgen

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// A plan is the model of the output, in either form. The printers only read it.
type plan struct {
	Options
	dialect  *dialect
	scopes   []*scope           // one for each shader given
	loneRoot *abi.RootSignature // the root signature that came without a shader

	parts   []*sourcePart
	records []*record   // of all parts; each after those that it contains
	types   []*hostType // likewise; all but the scalars and structs
	// helperEnums and helperTuples are the types that the constants need.
	helperEnums  []*enum
	helperTuples []*tuple
	// helperHome is the namespace of those, in a language that keeps them apart.
	helperHome *namespace

	plainGroups []*plainGroup    // in the plain form, those of all scopes
	unasserted  map[*record]bool // with AssertsOnly, the records that Only or Names leave out

	diagnostics abi.Diagnostics
}

func (p *plan) empty() bool { return len(p.parts) == 0 }

// uses reports whether the output has a type of kind k.
func (p *plan) uses(k kind) bool {
	return slices.ContainsFunc(p.types, func(t *hostType) bool { return t.kind == k })
}

// A sheet is what one output file holds.
type sheet struct {
	name    string // empty if it is the only file
	parts   []*sourcePart
	helpers bool // the helper types
	index   bool // what joins the parts together
}

func (s sheet) split() bool { return s.name != "" }

func (s sheet) records() (records []*record) {
	for _, part := range s.parts {
		for _, b := range part.blocks {
			for _, it := range b.items {
				if it.record != nil {
					records = append(records, it.record)
				}
			}
		}
	}
	return records
}

// A sourcePart is the declarations that come from one source file. The plain form
// has a single part.
type sourcePart struct {
	title    string
	stem     string
	fileName string // set if each part gets a file
	blocks   []*block
	needs    []*sourcePart // the parts that it refers to
}

// A block is a run of declarations in one namespace.
type block struct {
	home  *namespace
	items []item
}

// An item is an enum, a struct, an alias or a group of constants.
type item struct {
	enum   *enum
	record *record
	alias  *alias
	group  *group
}

// add appends it to the part. Constants without a heading join those before them.
func (part *sourcePart) add(home *namespace, it item) {
	if len(part.blocks) == 0 || part.blocks[len(part.blocks)-1].home != home {
		part.blocks = append(part.blocks, &block{home: home})
	}
	b := part.blocks[len(part.blocks)-1]
	if len(b.items) > 0 && it.group != nil && it.group.heading == "" {
		if last := b.items[len(b.items)-1].group; last != nil {
			last.constants = append(last.constants, it.group.constants...)
			return
		}
	}
	b.items = append(b.items, it)
}

// A namespace is a C++ namespace, a Rust module, a static class of C#, or in Go
// the start of some names. Namespaces do not nest, and nil stands for the top level.
type namespace struct {
	name    string
	summary string // what it is the interface of
	names   *table
	// exposed is set for a shader's namespace with named types or constants. C++
	// lets those be found from the top level too, as long as that is unambiguous.
	exposed bool
}

// A symbol is a declared name.
type symbol struct {
	name string
	home *namespace
}

// A group is constants that belong together.
type group struct {
	heading   string
	constants []*constant
}

// A constant is a named value.
type constant struct {
	symbol
	value   value
	comment []string // lines
}

// An enum is an enumeration of the source, or one that a tuple needs.
type enum struct {
	symbol
	hlsl        string
	scoped      bool
	scalar      abi.Scalar
	enumerators []enumerator
	comment     []string
}

type enumerator struct {
	name, number string
	comment      []string
}

// A tuple is a helper struct whose values are constants, such as Binding.
type tuple struct {
	symbol
	summary string
	fields  []tupleField
	// vertexInput is set if it describes a vertex input, for which C++ has a function.
	vertexInput bool
	guard       string // the end of the macro that keeps C++ from defining it twice
}

type tupleField struct {
	name    string // in camel case
	initial value  // gives the type, and the value of an optional field that is left out
	// optional fields come last.
	optional bool
	comment  string
}

// A value is what a constant is set to.
type value struct {
	kind    valueKind
	scalar  abi.Scalar // of a number
	text    string     // a string, or a number in the syntax that all the languages share
	enum    *enum      // of a number that has an enum's type
	tuple   *tuple
	target  *constant // of a reference
	items   []value   // the fields of a tuple, or the elements of a list
	comment string    // for an element that is written on a line of its own
}

type valueKind uint8

const (
	valueNumber    valueKind = iota // or a truth value
	valueText                       // a string for the host's own use
	valueCText                      // a string that Direct3D takes as an LPCSTR
	valueWideText                   // a string that Direct3D takes as an LPCWSTR
	valueTuple                      //
	valueList                       // never empty
	valueReference                  // another constant's value
)

// resolved follows a reference.
func (v value) resolved() value {
	if v.kind == valueReference {
		return v.target.value
	}
	return v
}

// enumerator gives the name of the enumerator that v equals, or "".
func (v value) enumerator() string {
	for _, e := range v.enum.enumerators {
		if e.number == v.text {
			return e.name
		}
	}
	return ""
}
