package layout

import "github.com/dxabi/dxabi/fast/abi"

// Rules is a set of layout rules. An [abi.Rules] converts to the same set.
type Rules uint8

// The rule sets.
const (
	Structured = Rules(abi.RulesStructured) // DXC's, for structured buffers, Load<T> and Store<T>
	CBuffer    = Rules(abi.RulesCBuffer)    // DXC's, for constant and texture buffers
	Clang      = CBuffer + 1                // Clang's, for constant buffers
)

// Options choose the rules. The zero value is [Structured] with no flags.
type Options struct {
	Rules Rules
	// Enable16BitTypes is -enable-16bit-types, which turns the minimum-precision scalars
	// into 16-bit ones. Pass them as written: DXC does not align the two alike.
	Enable16BitTypes bool
	// RowMajor is -Zpr. It does not set a matrix's order, which is part of its
	// type, but under [CBuffer] it bears on where a matrix starts in a struct.
	RowMajor bool
	// TrustOffsets puts each placed member at its offset even if that is misaligned
	// or overlaps another, to follow a compiler that lets it through.
	TrustOffsets bool
}

// A Layout is the size of a type or buffer, and where its members are.
type Layout struct {
	// Size is as in [abi.Type]; a buffer's is not rounded up.
	Size uint32
	// Stride is the distance between an array's innermost elements.
	Stride uint32
	// Members has an entry for each [Member] of a struct or buffer, in order.
	Members []Placement
}

// A Placement is where a member is.
type Placement struct {
	Offset    uint32 // from the start of its parent; a bitfield's is that of its integer
	Size      uint32
	Stride    uint32 // between an array's innermost elements
	BitOffset uint8  // of a bitfield, from the lowest bit
}

// A Layouter lays out the types of one [Types] under one set of rules, each type
// once. Until its first Reset it has no types.
type Layouter struct {
	types  *Types
	opts   Options
	resets uint64 // of types, when the tables below were started

	leaves, narrowed, leafArrays, compounds int         // how many of each are laid out
	shapes                                  []shape     // by Type, as far as the forward pass has come
	ranges                                  []slotRange // by Type: a struct's, in places
	places                                  []Placement // of struct members, at the indexes of types.slots

	buffer []Placement // of the last buffer's members
	placed []span      // of those among them that have an offset of their own

	described descriptions
	llvm      llvmWriter
}

type slotRange struct{ first, end uint32 }

// Reset forgets all layouts and makes l work on types under opts. Types may be
// added at any time afterwards.
func (l *Layouter) Reset(types *Types, opts Options) {
	l.types, l.opts = types, opts
	l.leaves, l.narrowed, l.leafArrays, l.compounds = 0, 0, 0, 0
	l.shapes, l.places = l.shapes[:0], l.places[:0]
	l.described.reset()
	if types != nil {
		l.resets = types.resets
	}
}

// unready says why l cannot lay out what it is asked for, whatever the types.
func (l *Layouter) unready() error {
	f := faultStructuredBuffer
	if l.types == nil {
		f = faultNoTypes
	} else if l.opts.Rules > Clang {
		f = faultRules
	}
	return f.at("", Ref{Index: -1})
}

// Type lays out t. The result lasts until l or its types are reset.
func (l *Layouter) Type(t Type) (Layout, error) {
	if l.types == nil || l.opts.Rules > Clang {
		return Layout{}, l.unready()
	}
	l.catchUp()
	s := l.shapeOf(t)
	if s.fault != faultNone {
		return Layout{}, l.explain(t, "", Ref{Index: -1})
	}
	if !s.isStruct {
		return Layout{Size: s.extent(), Stride: s.stride}, nil
	}
	r := &l.ranges[t]
	return Layout{Size: s.size, Members: l.places[r.first:r.end:r.end]}, nil
}

// Describe lays out t and gives it as reflection of a compiled shader does. A
// struct has one [abi.Struct] however often it is used. The result lasts until l
// or its types are reset.
func (l *Layouter) Describe(t Type) (abi.Type, error) {
	if _, err := l.Type(t); err != nil {
		return abi.Type{}, err
	}
	if l.types.nodes[t].isResource {
		return abi.Type{}, faultResource.at("", Ref{Index: -1})
	}
	var described abi.Type
	err := l.describe(t, &described)
	return described, err
}

// Fields lays out a constant buffer as [Layouter.Buffer] does, and gives it as
// reflection of a compiled shader does: the size is rounded up to 16. The result
// lasts until l or its types are reset.
func (l *Layouter) Fields(members []Member) (fields []abi.Field, size uint32, err error) {
	layout, err := l.Buffer(members)
	if err != nil {
		return nil, 0, err
	}
	if fields, err = l.fields("", members, layout.Members); err != nil {
		return nil, 0, err
	}
	return fields, uint32(nextRow(uint64(layout.Size))), nil
}
