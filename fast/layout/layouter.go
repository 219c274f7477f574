package layout

import "github.com/dxabi/dxabi/fast/abi"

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
	// Size is as in [abi.Type]; a buffer's is not rounded up. Under Vulkan's rules it
	// ends with the last value, so ask for the Stride of an array to include padding.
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
	types   *Types
	opts    Options
	rules   ruleSet
	narrows traits // isMinimum if the minimum-precision types are 16 bits wide
	resets  uint64 // of types, when the tables below were started

	shapes []shape     // by Type, as far as the forward pass has come
	places []Placement // of struct members, at the indexes of types.members

	buffer []Placement // of the last buffer's members
	placed []span      // of those among them that have an offset of their own

	described descriptions
	llvm      llvmWriter
}

// Reset forgets all layouts and makes l work on types under opts. Types may be
// added at any time afterwards.
func (l *Layouter) Reset(types *Types, opts Options) {
	l.types, l.opts, l.narrows = types, opts, 0
	if opts.Rules.known() {
		l.rules = ruleSets[opts.Rules]
	}
	if opts.Enable16BitTypes {
		l.narrows = isMinimum
	}
	l.shapes, l.places = l.shapes[:0], l.places[:0]
	l.described.reset()
	if types != nil {
		l.resets = types.resets
	}
}

// notReady gives the error for a call that no type could make succeed.
func (l *Layouter) notReady() error {
	f := faultStructuredBuffer
	if l.types == nil {
		f = faultNoTypes
	} else if !l.opts.Rules.known() {
		f = faultRules
	}
	return f.at("", Ref{Index: -1})
}

// Type lays out t. The result lasts until l or its types are reset.
func (l *Layouter) Type(t Type) (Layout, error) {
	if l.types == nil || !l.opts.Rules.known() {
		return Layout{}, l.notReady()
	}
	l.update()
	s := l.shapeOf(t)
	if s.fault != faultNone {
		return Layout{}, l.explain(t, "", Ref{Index: -1})
	}
	layout := Layout{Size: s.extent, Stride: s.stride}
	if l.types.nodes[t].kind == kindStruct {
		r := l.types.record(t)
		layout.Members = l.places[r.first:r.end:r.end]
	}
	return layout, nil
}

// Describe lays out t and gives it as reflection of a compiled shader does. A
// struct has one [abi.Struct] however often it is used. Under Vulkan's rules, a matrix
// that SPIR-V has no type for is given as the vector or array that DXC makes of it.
// The result lasts until l or its types are reset.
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
	fields, err = l.fields("", members, layout.Members)
	if err != nil {
		return nil, 0, err
	}
	return fields, uint32(align(uint64(layout.Size), rowMask)), nil
}
