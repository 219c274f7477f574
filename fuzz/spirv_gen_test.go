package fuzz

import (
	"encoding/binary"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fuzz/internal/build"
)

// A spirvModule assembles a module from instructions, in the order that they are given.
type spirvModule struct {
	words   []uint32
	lastID  uint32
	structs map[*abi.Struct]uint32
}

// op adds an instruction, whose operands are numbers and strings, and gives its offset in bytes.
func (m *spirvModule) op(opcode uint32, operands ...any) int64 {
	start := len(m.words)
	m.words = append(m.words, opcode)
	for _, operand := range operands {
		switch v := operand.(type) {
		case int:
			m.words = append(m.words, uint32(v))
		case uint32:
			m.words = append(m.words, v)
		case string:
			for word := range slices.Chunk([]byte(v + "\x00\x00\x00\x00")[:len(v)/4*4+4], 4) {
				m.words = append(m.words, binary.LittleEndian.Uint32(word))
			}
		}
	}
	m.words[start] |= uint32(len(m.words)-start) << 16
	return int64(20 + 4*start)
}

func (m *spirvModule) id() uint32 { m.lastID++; return m.lastID }

// typ adds a type, and value a constant or variable.
func (m *spirvModule) typ(opcode uint32, operands ...any) uint32 {
	id := m.id()
	m.op(opcode, append([]any{id}, operands...)...)
	return id
}

func (m *spirvModule) value(opcode, typ uint32, operands ...any) uint32 {
	id := m.id()
	m.op(opcode, append([]any{typ, id}, operands...)...)
	return id
}

func (m *spirvModule) float() uint32            { return m.typ(22, 32) }
func (m *spirvModule) constant(n uint32) uint32 { return m.value(43, m.typ(21, 32, 0), n) }

// variable adds a named variable, with decorations that each have a number and a value.
func (m *spirvModule) variable(name string, class int, typ uint32, decorations ...int) uint32 {
	id := m.value(59, m.typ(32, class, typ), class)
	m.op(5, id, name)
	for pair := range slices.Chunk(decorations, 2) {
		m.op(71, id, pair[0], pair[1])
	}
	return id
}

// function adds one that loads each of the variables, and then calls each of the functions.
func (m *spirvModule) function(variables []uint32, functions ...uint32) uint32 {
	id := m.value(54, 1, 0, 1)
	for _, v := range variables {
		m.value(61, 1, v)
	}
	for _, f := range functions {
		m.value(57, 1, f)
	}
	m.op(56)
	return id
}

func (m *spirvModule) entry(model int, name string, variables ...any) {
	m.op(15, append([]any{model, m.function(nil), name}, variables...)...)
}

func (m *spirvModule) bytes() []byte {
	return build.Words(append([]uint32{0x07230203, 0x10500, 0, m.lastID + 1, 0}, m.words...)...)
}

// layout adds a type with the decorations that state t.
func (m *spirvModule) layout(t abi.Type) (id uint32) {
	switch s := t.Scalar; {
	case t.Struct != nil:
		id = m.structure(t.Struct)
	case abi.ScalarFloat16 <= s && s <= abi.ScalarMin16Float:
		id = m.typ(22, 8*s.Size())
	case s == abi.ScalarInt16, s == abi.ScalarInt32, s == abi.ScalarInt64, s == abi.ScalarMin16Int:
		id = m.typ(21, 8*s.Size(), 1)
	default:
		id = m.typ(21, 8*s.Size(), 0)
	}
	if t.Columns > 0 {
		id = m.typ(23, id, int(t.Columns))
	}
	if t.Rows > 0 {
		id = m.typ(24, id, int(t.Rows))
	}
	stride := t.Stride
	for _, n := range slices.Backward(t.Dims) {
		id = m.typ(28, id, m.constant(n))
		m.op(71, id, 6, stride)
		stride *= n
	}
	return id
}

func (m *spirvModule) structure(s *abi.Struct) uint32 {
	if m.structs == nil {
		m.structs = map[*abi.Struct]uint32{}
	}
	if m.structs[s] != 0 {
		return m.structs[s]
	}
	var members []any
	for _, f := range s.Fields {
		members = append(members, m.layout(f.Type))
	}
	id := m.typ(30, members...)
	m.op(5, id, s.Name)
	for i, f := range s.Fields {
		m.op(6, id, i, f.Name)
		m.op(72, id, i, 35, f.Offset)
		if f.Type.Rows > 0 {
			m.op(72, id, i, 7, f.Type.MatrixStride)
			m.op(72, id, i, map[abi.Major]int{abi.MajorColumn: 4, abi.MajorRow: 5}[f.Type.Major])
		}
	}
	m.structs[s] = id
	return id
}

// spirvSample gives a module with what DXC's modules in the corpus lack: GLSL's blocks,
// pointers, packed locations and constants. With several, it has three entry points.
func spirvSample(several bool) []byte {
	var m spirvModule
	float, uint8 := m.float(), m.typ(21, 8, 0)
	vec2, dvec3 := m.typ(23, float, 2), m.typ(23, m.typ(22, 64), 3)
	taps := m.value(50, m.typ(21, 32, 1), 3)
	m.op(5, taps, "taps")
	m.op(71, taps, 1, 7)

	pointer := m.id()
	node, items := m.typ(30, pointer, uint8), m.typ(29, vec2)
	m.op(32, pointer, 5349, node)
	block := m.typ(30, pointer, items)
	m.op(71, items, 6, 8)
	for id, names := range [][3]string{{"Node", "next", "kind"}, {"Queue", "head", "items"}} {
		id := []uint32{node, block}[id]
		m.op(5, id, names[0])
		for i, name := range names[1:] {
			m.op(6, id, i, name)
			m.op(72, id, i, 35, 8*i)
		}
	}
	queue := m.variable("", 12, block, 34, 1, 33, 2)
	maps := m.variable("maps", 0, m.typ(28, m.typ(27, m.typ(25, float, 3, 0, 1, 0, 1, 0)), m.value(52, m.typ(21, 32, 1), 128, taps, m.constant(2))), 33, 0)

	varyings := m.typ(30, dvec3, m.typ(24, vec2, 2))
	m.op(6, varyings, 0, "far")
	m.op(6, varyings, 1, "turn")
	in := m.variable("v", 1, m.typ(28, varyings, m.constant(3)), 30, 1)
	out := m.variable("outUV1", 3, vec2, 30, 4, 31, 2)
	m.op(15, 3, m.function(nil, m.function([]uint32{maps})), "shade", in, out, m.variable("", 3, m.typ(23, float, 4), 11, 0))
	if several {
		fill := m.function([]uint32{queue})
		m.op(15, 5, fill, "fill")
		m.op(331, fill, 38, taps, m.constant(2), m.constant(1))
		m.entry(5317, "miss")
	}
	return m.bytes()
}
