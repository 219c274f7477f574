package bitcode

import (
	"math"

	"github.com/dxabi/dxabi/fast/abi"
)

// The records of a metadata block. All others define metadata that is never looked at.
const (
	metadataString       = 1
	metadataValue        = 2
	metadataNode         = 3
	metadataName         = 4
	metadataDistinctNode = 5
	metadataKind         = 6
	metadataNamedNode    = 10
)

// A metadatum is a string, a value or a node.
type metadatum struct {
	record
	typ   TypeID
	value ValueID
}

type namedNode struct{ name, operands record }

func (m *Module) readMetadata() {
	var name record
	for m.readCommonMetadata(); m.nextRecord(); m.readCommonMetadata() {
		switch m.record.code {
		case metadataValue:
			m.need(2)
			typ, value := m.pair()
			m.metadata = append(m.metadata, metadatum{m.record, TypeID(saturate(typ)), ValueID(saturate(value))})
		case metadataName:
			name = m.record
		case metadataNamedNode:
			m.named = append(m.named, namedNode{name, m.record})
		case metadataKind:
		default:
			m.metadata = append(m.metadata, metadatum{record: m.record})
		}
	}
}

// readCommonMetadata reads a run of short unabbreviated values and nodes and of strings, which are
// most of a module's records, with its state in registers. It stops before anything
// else, and before anything wrong, and leaves that to next.
func (m *Module) readCommonMetadata() {
	const (
		width  = 3 // of an ID, as LLVM writes this block
		header = width + 6 + 6
		value  = entryUnabbreviated | metadataValue<<width | 2<<(width+6)
		node   = entryUnabbreviated | metadataNode<<width
	)
	if m.block.width != width {
		return
	}
	pos, end, list := m.pos, m.block.end, m.metadata
	stringID, stringAbbreviation := m.stringAbbreviation()
	for room := min(cap(list), len(list)+m.budget); len(list) < room; {
		w, d, next := m.load(pos), &list[:len(list)+1][len(list)], pos+header
		if w&(1<<header-1) == value {
			w >>= header
			typ, first := shortVBR6(w)
			rest := w >> (first & 63)
			id, second := shortVBR6(rest)
			if w&longVBR6 == longVBR6 || rest&longVBR6 == longVBR6 {
				break
			}
			d.code, d.typ, d.value, next = metadataValue, TypeID(typ), ValueID(id), next+first+second
		} else if w&(1<<(header-1)|1<<(width+6)-1) == node {
			count := w >> (width + 6) & 31
			d.start = Pos(pos)
			d.set(metadataNode, unabbreviated, next, count)
			next = m.skipVBR6(next, count, end)
		} else if w&(1<<width-1) == stringID && w>>width&longVBR6 != longVBR6 {
			count, size := shortVBR6(w >> width)
			d.start, d.idWidth = Pos(pos), width
			d.set(metadataString, stringAbbreviation, pos+width+size, count)
			next = pos + width + size + 8*count
		} else {
			break
		}
		if next > end {
			break
		}
		pos, list = next, list[:len(list)+1]
	}
	m.budget -= len(list) - len(m.metadata)
	m.pos, m.metadata = pos, m.metadata[:len(list)]
}

// stringAbbreviation gives the block's first abbreviation if it is LLVM's for strings, with its
// ID in the file. Otherwise that ID is [math.MaxUint64], which no entry has.
func (m *Module) stringAbbreviation() (entry uint64, id abbreviationID) {
	set := &m.block.abbreviations
	if set.count > 0 {
		a := &m.abbreviations[set.ids[0]]
		if a.quick && m.formats[a.first].literal == metadataString && a.scalars == 1 && a.element.encoding == encodingFixed && a.element.width == 8 {
			return entryAbbreviated, set.ids[0]
		}
	}
	return math.MaxUint64, unabbreviated
}

// A Ref names a metadatum by its index plus one. Zero is null.
type Ref uint32

// A Node is a tuple of metadata. It is valid until [Module.Release].
type Node struct {
	Pos  Pos
	refs []uint32
}

// Len gives the number of operands.
func (n Node) Len() int { return len(n.refs) }

// Ref gives operand i, which is null if there are not so many.
func (n Node) Ref(i int) Ref {
	if uint(i) < uint(len(n.refs)) {
		return Ref(n.refs[i])
	}
	return 0
}

// Named gives the last named metadata of a name, or else a node without operands.
func (m *Module) Named(name string) Node {
	for i := len(m.named) - 1; i >= 0; i-- {
		n := &m.named[i]
		if n.name.length != uint32(len(name)) || string(m.text(&n.name)) != name {
			continue
		}
		refs := m.operands(&n.operands)
		for j, index := range refs {
			refs[j] = saturate(uint64(index) + 1)
		}
		return Node{n.operands.start, refs}
	}
	return Node{}
}

// noMetadatum is what stands for null or undefined metadata. Nothing writes to it.
var noMetadatum metadatum

func (m *Module) metadatum(ref Ref) *metadatum {
	if i := uint64(ref) - 1; i < uint64(len(m.metadata)) {
		return &m.metadata[i]
	}
	return &noMetadatum
}

func (m *Module) failOperand(n Node, i int, want string) {
	m.Fail(abi.FaultCorrupt, n.Pos, "operand %d of a metadata node is not %s", i, want)
}

// Child gives operand i of n as a node. Null is a node without operands.
func (m *Module) Child(n Node, i int) Node { return m.Node(n.Ref(i), n.Pos) }

// Node is Child for a reference that was kept from the node at from.
func (m *Module) Node(ref Ref, from Pos) Node {
	if d := m.metadatum(ref); d.code == metadataNode || d.code == metadataDistinctNode {
		return Node{d.start, m.operands(&d.record)}
	}
	if ref != 0 {
		m.Fail(abi.FaultCorrupt, from, "metadata %d is not a node", ref-1)
	}
	return Node{Pos: from}
}

// Integer gives the low 32 bits of operand i of n.
func (m *Module) Integer(n Node, i int) uint32 {
	if d := m.metadatum(n.Ref(i)); d.code == metadataValue {
		if value, ok := m.Value(d.value).Integer(); ok {
			return value
		}
	}
	m.failOperand(n, i, "an integer")
	return 0
}

// String gives operand i of n, which is valid until the next call that gives text.
func (m *Module) String(n Node, i int) []byte {
	if d := m.metadatum(n.Ref(i)); d.code == metadataString {
		return m.name(&d.record)
	}
	m.failOperand(n, i, "a string")
	return nil
}

// ValueOf gives operand i of n, or an ID of no value if that is not one.
func (m *Module) ValueOf(n Node, i int) ValueID {
	if d := m.metadatum(n.Ref(i)); d.code == metadataValue {
		return d.value
	}
	return noValue
}

// TypeOf gives the type of operand i of n, if that is a value.
func (m *Module) TypeOf(n Node, i int) (id TypeID, ok bool) {
	d := m.metadatum(n.Ref(i))
	return d.typ, d.code == metadataValue
}
