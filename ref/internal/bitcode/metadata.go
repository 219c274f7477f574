package bitcode

import "github.com/dxabi/dxabi/fast/abi"

// The records of a metadata block. All others define metadata that is never looked at.
const (
	metadataString       = 1
	metadataValue        = 2 // type, value
	metadataNode         = 3 // each operand's index plus one, or zero for null
	metadataName         = 4
	metadataDistinctNode = 5
	metadataKind         = 6
	metadataNamedNode    = 10 // each operand's index
)

func (m *Module) readMetadata(b block) {
	var name string
	m.walk(b, func(r record) {
		switch r.code {
		case metadataName:
			name = r.text()
		case metadataNamedNode:
			m.named[name] = r
		case metadataKind:
		case metadataValue:
			m.need(r, 2)
			fallthrough
		default:
			m.metadata = append(m.metadata, r)
		}
	}, nil)
}

// A Ref names metadata by its index plus one.
type Ref int64

// Null is the reference to nothing.
const Null Ref = 0

// A Node is a tuple of metadata.
type Node struct {
	Pos  Pos
	Refs []Ref
}

// Ref gives operand i, which is null if there are not so many.
func (n Node) Ref(i int) Ref {
	if i >= len(n.Refs) {
		return Null
	}
	return n.Refs[i]
}

func (m *Module) node(r record, bias Ref) Node {
	n := Node{Pos: r.pos}
	for i := range m.look(r).operands {
		n.Refs = append(n.Refs, Ref(r.index(i))+bias)
	}
	return n
}

func (m *Module) lookUp(ref Ref) record {
	if ref == Null || ref > Ref(len(m.metadata)) {
		return record{}
	}
	return m.metadata[ref-1]
}

// Named gives the last named metadata of a name, or else a node without operands.
func (m *Module) Named(name string) Node { return m.node(m.named[name], 1) }

// Child gives operand i of n as a node. Null is a node without operands.
func (m *Module) Child(n Node, i int) Node { return m.Node(n.Ref(i), n.Pos) }

// Node is Child for a reference that was kept from the node at from.
func (m *Module) Node(ref Ref, from Pos) Node {
	r := m.lookUp(ref)
	if r.code == metadataNode || r.code == metadataDistinctNode {
		return m.node(r, 0)
	}
	if ref != Null {
		m.Fail(abi.FaultCorrupt, from, "metadata %d is not a node", ref-1)
	}
	return Node{Pos: from}
}

// Integer gives the low 32 bits of operand i of n.
func (m *Module) Integer(n Node, i int) uint32 {
	v := m.ValueOf(n, i)
	if !v.IsInteger {
		m.Fail(abi.FaultCorrupt, n.Pos, "operand %d of a metadata node is not an integer", i)
	}
	return v.Integer
}

// String gives operand i of n.
func (m *Module) String(n Node, i int) string {
	r := m.lookUp(n.Ref(i))
	if r.code != metadataString {
		m.Fail(abi.FaultCorrupt, n.Pos, "operand %d of a metadata node is not a string", i)
		return ""
	}
	return m.look(r).text()
}

// ValueOf gives operand i of n. Nothing is known of it if it is not a value.
func (m *Module) ValueOf(n Node, i int) Value {
	if r := m.lookUp(n.Ref(i)); r.code == metadataValue {
		return m.Value(ValueID(r.index(1)))
	}
	return Value{}
}

// TypeOf gives the type of operand i of n, or one of no kind if that is not a value.
func (m *Module) TypeOf(n Node, i int) *Type {
	r := m.lookUp(n.Ref(i))
	if r.code != metadataValue {
		return &Type{}
	}
	return m.Type(TypeID(r.index(0)), n.Pos)
}
