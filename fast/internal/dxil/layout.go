package dxil

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/bitcode"
)

// A typeInfo is what has been worked out about a struct. Each is worked out once, so a
// struct that doubles at every level costs linear time.
type typeInfo struct {
	annotation bitcode.Ref
	extent     extent // without alignment until it is measured
	measuring  bool
	named      bool // name and object are known
	object     bool // a resource, which is no part of a buffer's data
	name       string
	identifier string    // the name that it has as a base
	layouts    [2]layout // by abi.Rules
}

// A layout is a struct under one set of rules.
type layout struct {
	value   *abi.Struct // nil until it is done
	height  uint8       // the levels of structs, itself included
	started bool
}

// descend marks a struct as being worked on. It reports false if the struct contains itself or
// is nested too deeply.
func (r *Reader) descend(started *bool, t *bitcode.Type, depth int) bool {
	switch {
	case *started:
		r.m.Fail(abi.FaultCorrupt, t.Pos(), "a struct contains itself")
	case depth > abi.MaxTypeDepth:
		r.failDepth(t)
	}
	*started = true
	return !r.m.Failed()
}

func (r *Reader) failDepth(t *bitcode.Type) {
	r.m.Fail(abi.FaultLimit, t.Pos(), "structs nest more than %d deep", abi.MaxTypeDepth)
}

// layOut gives a struct's layout. At depth 0 it is a constant buffer's list of members.
func (r *Reader) layOut(id bitcode.TypeID, rules abi.Rules, depth int) *layout {
	t, l := r.m.Type(id, 0), &r.types[id].layouts[rules]
	if l.value != nil {
		if depth-1+int(l.height) > abi.MaxTypeDepth {
			r.failDepth(t)
		}
		return l
	}
	if !r.descend(&l.started, t, depth) {
		return l
	}
	b := builder{r: r, of: t, rules: rules, depth: depth, s: r.structs.Zero()}
	if depth > 0 {
		b.s.Name = r.identify(id, t).name
	}
	mark := r.m.Mark()
	members, notes := r.m.Members(t), r.m.Node(r.types[id].annotation, t.Pos())
	if notes.Len() == 0 {
		r.checkEmpty(members, t)
	} else {
		b.s.Size = r.m.Integer(notes, 0)
	}
	if b.s.Size != 0 && notes.Len() > 1 {
		b.addMembers(members, notes)
	}
	r.m.Release(mark)
	if rules == abi.RulesStructured {
		b.s.Size = r.measureStruct(id, t, depth).size
	}
	l.value, l.height = b.s, b.height+1
	return l
}

// checkEmpty notes that layouts are missing if a struct without an annotation holds
// numbers. An empty one has none, and older compilers pad it with a byte.
func (r *Reader) checkEmpty(members []uint32, t *bitcode.Type) {
	r.countResults(len(members), t.Pos())
	for i := 0; i < len(members) && !r.m.Failed(); i++ {
		_, leaf, _ := r.innermost(bitcode.TypeID(members[i]), t.Pos())
		if leaf.Kind != bitcode.TypeStruct && (leaf.Kind != bitcode.TypeInteger || leaf.Len != 8) {
			r.module.Missing |= abi.MissingLayouts
		}
	}
}

// A builder collects the fields of one struct.
type builder struct {
	r      *Reader
	of     *bitcode.Type
	rules  abi.Rules
	depth  int
	s      *abi.Struct
	height uint8  // of its members
	end    uint64 // of the members so far, under structured rules
}

func (b *builder) addMembers(members []uint32, notes bitcode.Node) {
	r := b.r
	if extra := notes.Len() - 1 - len(members); extra != 0 && extra != 1 {
		r.m.Fail(abi.FaultCorrupt, notes.Pos, "a struct of %d members has %d annotations", len(members), notes.Len()-1)
	}
	if !r.countResults(len(members), notes.Pos) {
		return
	}
	b.s.Fields = r.fields.Make(len(members))[:0]
	// DXC marks the members that are read, if they are a buffer's own and there are several.
	marked, anyUsed := b.depth == 0 && len(members) > 1, false
	for i := 0; i < len(members) && !r.m.Failed(); i++ {
		mark := r.m.Mark()
		var a annotation
		r.readAnnotation(&a, r.m.Child(notes, i+1))
		first := len(b.s.Fields)
		b.addMember(bitcode.TypeID(members[i]), &a, i == 0)
		r.m.Release(mark)
		if marked && !a.used {
			setUnused(b.s.Fields[first:], true)
		}
		anyUsed = anyUsed || a.used
	}
	if marked && !anyUsed { // The compiler marks none before validator 1.5.
		setUnused(b.s.Fields, false)
		r.module.Missing |= abi.MissingUsage
	}
	if n := len(b.s.Fields); n > 0 {
		b.s.Fields = b.s.Fields[:n:n]
	} else {
		b.s.Fields = nil
	}
}

func setUnused(fields []abi.Field, unused bool) {
	for i := range fields {
		fields[i].Unused = unused
	}
}

func (b *builder) addMember(id bitcode.TypeID, a *annotation, first bool) {
	r, from := b.r, b.of.Pos()
	offset := a.offset
	if b.rules == abi.RulesStructured {
		e := r.measure(id, from, b.depth)
		offset = r.bounded(e.place(b.end, b.of.Packed), a.pos)
		b.end = uint64(offset) + uint64(e.size)
	}
	if a.component == abi.ComponentInvalid && r.isObject(id, from) {
		return
	}
	f := b.add()
	f.Name, f.Offset = a.name, offset
	t := &f.Type
	b.height = max(b.height, r.describe(t, id, from, a, b.rules, b.depth))
	b.s.Size = max(b.s.Size, r.bounded(uint64(offset)+uint64(t.Size), a.pos))
	switch {
	case r.m.Failed():
	case a.bitfields != 0:
		b.addBitfields(b.drop(), r.m.Node(a.bitfields, a.pos))
	case t.Struct == nil && a.name == "": // the debug module keeps only the integer that bitfields share
		r.module.Missing |= abi.MissingLayouts
	case t.Struct == nil || t.Dims != nil:
	case a.name == "":
		b.lift(b.drop(), a.pos)
	case first && b.depth > 0:
		f.Base = a.name == r.types[id].identifier
	}
}

// add appends a zero field. There is room for one field for each member, which only
// bitfields and nameless structs exceed.
func (b *builder) add() *abi.Field {
	n := len(b.s.Fields)
	if n == cap(b.s.Fields) {
		b.s.Fields = append(b.r.fields.Make(2*n + 4)[:0], b.s.Fields...)
	}
	b.s.Fields = b.s.Fields[:n+1]
	return &b.s.Fields[n]
}

// drop removes the last field, and gives it.
func (b *builder) drop() abi.Field {
	last := len(b.s.Fields) - 1
	f := b.s.Fields[last]
	b.s.Fields[last], b.s.Fields = abi.Field{}, b.s.Fields[:last]
	return f
}

// lift adds the fields of a nameless struct member.
func (b *builder) lift(member abi.Field, at bitcode.Pos) {
	if !b.r.countResults(len(member.Type.Struct.Fields), at) {
		return
	}
	for _, f := range member.Type.Struct.Fields {
		f.Offset, f.Base = b.r.bounded(uint64(f.Offset)+uint64(member.Offset), at), false
		*b.add() = f
	}
}

// addBitfields adds the bitfields that share an integer.
func (b *builder) addBitfields(storage abi.Field, list bitcode.Node) {
	r, size := b.r, storage.Type.Scalar.Size()
	if storage.Type.Struct != nil || storage.Type.Columns != 0 || storage.Type.Dims != nil {
		r.m.Fail(abi.FaultCorrupt, list.Pos, "bitfields are stored in something other than a scalar")
	}
	r.countResults(list.Len(), list.Pos)
	for i, bit := 0, uint32(0); i < list.Len() && !r.m.Failed(); i++ {
		var a annotation
		r.readAnnotation(&a, r.m.Child(list, i))
		if a.bitWidth == 0 || a.bitWidth > 8*size-bit {
			r.m.Fail(abi.FaultCorrupt, a.pos, "bitfield %.64q, of %d bits from bit %d, does not fit its integer", a.name, a.bitWidth, bit)
		}
		f := b.add()
		*f = storage
		f.Name, f.BitOffset, f.BitWidth = a.name, uint8(bit), uint8(a.bitWidth)
		if own := r.declaredScalar(a.component); own.Size() == size {
			f.Type.Scalar = own
		}
		bit += a.bitWidth
	}
}

// isObject reports whether a type is a resource or an array of them.
func (r *Reader) isObject(id bitcode.TypeID, from bitcode.Pos) bool {
	id, t, _ := r.innermost(id, from)
	return t.Kind == bitcode.TypeStruct && r.identify(id, t).object
}

// identify works out a struct's name and whether it is a resource.
func (r *Reader) identify(id bitcode.TypeID, t *bitcode.Type) *typeInfo {
	info := &r.types[id]
	if !info.named {
		name := trimTypeName(r.m.TypeName(t))
		info.named, info.object = true, isObjectName(name)
		if !info.object {
			info.name = r.names.String(r.respell(name))
			info.identifier = identifier(info.name)
		}
	}
	return info
}
