package bitwriter

import "slices"

// A Type is an index into a module's types.
type Type = uint64

// A Value is an index into a module's values.
type Value = uint64

// A Ref names metadata by its index plus one. Zero is null.
type Ref = uint64

// The types that every Module starts with.
const (
	Void Type = iota
	Half
	Float
	Double
	I8
	I16
	I32
	I64
)

// A Module collects the parts of an LLVM module. Functions are declared before any
// constant is made, and bodies written after the last.
type Module struct {
	Absolute bool // instructions number their operands from the first value
	Native16 bool // 16-bit types, in place of minimum precision

	types, constants, metadata, named, symbols []Entry
	functions, bodies                          []Entry

	typeCount, valueCount uint64
	signatures            []Type // by Value
	integers              map[uint32]Ref
}

// New gives a module with only the basic types.
func New() *Module {
	types := []Entry{Record(2), Record(10), Record(3), Record(4), Record(7, 8), Record(7, 16), Record(7, 32), Record(7, 64)}
	return &Module{types: types, typeCount: uint64(len(types)), integers: map[uint32]Ref{}}
}

// Text gives the operands that spell s.
func Text(s string) (operands []uint64) {
	for _, c := range []byte(s) {
		operands = append(operands, uint64(c))
	}
	return operands
}

// NextType gives the index that the next type will have.
func (m *Module) NextType() Type { return m.typeCount }

func (m *Module) addType(code uint64, operands ...uint64) Type {
	m.types = append(m.types, Record(code, operands...))
	m.typeCount++
	return m.typeCount - 1
}

// Pointer adds a pointer type.
func (m *Module) Pointer(to Type) Type { return m.addType(8, to, 0) }

// Array adds an array type for each dimension, outermost first.
func (m *Module) Array(element Type, dims ...uint32) Type {
	for _, n := range slices.Backward(dims) {
		element = m.addType(11, uint64(n), element)
	}
	return element
}

// Vector adds a vector type.
func (m *Module) Vector(element Type, n uint16) Type { return m.addType(12, uint64(n), element) }

// Struct adds a named struct type.
func (m *Module) Struct(name string, members ...Type) Type {
	m.types = append(m.types, Record(19, Text(name)...))
	return m.addType(20, append([]uint64{0}, members...)...)
}

func (m *Module) addValue(list *[]Entry, entries ...Entry) Value {
	*list = append(*list, entries...)
	m.valueCount++
	return m.valueCount - 1
}

// Function declares a function, or defines one whose body is to come.
func (m *Module) Function(name string, defined bool, result Type, parameters ...Type) Value {
	signature, declared := m.addType(21, append([]uint64{0, result}, parameters...)...), uint64(1)
	if defined {
		declared = 0
	}
	m.signatures = append(m.signatures, signature)
	if m.Absolute { // as older writers have it
		signature = m.Pointer(signature)
	}
	v := m.addValue(&m.functions, Record(8, signature, 0, declared, 0, 0, 0, 0, 0))
	m.symbols = append(m.symbols, Record(1, append([]uint64{v}, Text(name)...)...))
	return v
}

func integerRecord(n uint32) Entry {
	switch signed := int64(int32(n)); {
	case signed < 0:
		return Record(4, uint64(-signed)<<1|1)
	case signed > 0:
		return Record(4, uint64(signed)<<1)
	}
	return Record(2)
}

func (m *Module) addMetadata(code uint64, operands ...uint64) Ref {
	m.metadata = append(m.metadata, Record(code, operands...))
	return Ref(len(m.metadata))
}

// Int gives a 32-bit constant as metadata.
func (m *Module) Int(n uint32) Ref {
	if m.integers[n] == 0 {
		m.integers[n] = m.addMetadata(2, I32, m.addValue(&m.constants, Record(1, I32), integerRecord(n)))
	}
	return m.integers[n]
}

// Ints gives several.
func (m *Module) Ints(numbers ...uint32) (refs []Ref) {
	for _, n := range numbers {
		refs = append(refs, m.Int(n))
	}
	return refs
}

// Undef gives an undefined value of a type as metadata.
func (m *Module) Undef(t Type) Ref {
	return m.addMetadata(2, t, m.addValue(&m.constants, Record(1, t), Record(3)))
}

// String adds a metadata string.
func (m *Module) String(s string) Ref { return m.addMetadata(1, Text(s)...) }

// Node adds a metadata node.
func (m *Module) Node(operands ...Ref) Ref { return m.addMetadata(3, operands...) }

// Name adds named metadata.
func (m *Module) Name(name string, nodes ...Ref) {
	var indexes []uint64
	for _, n := range nodes {
		indexes = append(indexes, n-1)
	}
	m.named = append(m.named, Record(4, Text(name)...), Record(10, indexes...))
}

// Block gives the module as a tree, in the order that LLVM writes it.
func (m *Module) Block() *Block {
	nested := func(kind uint64, entries ...[]Entry) Entry {
		return Entry{Block: &Block{kind, slices.Concat(entries...)}}
	}
	version, layout := uint64(1), "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32"
	if m.Absolute {
		version = 0
	}
	if m.Native16 {
		layout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16"
	}
	b := &Block{Kind: BlockModule}
	b.Add(Record(1, version), nested(BlockInfo), nested(BlockTypes, []Entry{Record(1, m.typeCount)}, m.types), Record(3, Text(layout)...))
	b.Add(m.functions...)
	b.Add(nested(BlockConstants, m.constants), nested(BlockMetadata, m.metadata, m.named), nested(BlockSymbols, m.symbols))
	b.Add(m.bodies...)
	return b
}

// A Body is a function body that is being written. Its constants are made before any
// instruction.
type Body struct {
	m                *Module
	block, constants *Block
	next             Value
}

// Body starts the body of the next defined function.
func (m *Module) Body(parameters int) *Body {
	b := &Body{m, &Block{Kind: BlockFunction}, &Block{Kind: BlockConstants}, m.valueCount + uint64(parameters)}
	b.block.Add(Record(1, 1), Entry{Block: b.constants})
	m.bodies = append(m.bodies, Entry{Block: b.block})
	return b
}

// Next gives the index that the next value will have.
func (b *Body) Next() Value { return b.next }

func (b *Body) add(to *Block, e Entry, hasResult bool) Value {
	to.Add(e)
	v := b.next
	if hasResult {
		b.next++
	}
	return v
}

// Int adds a 32-bit constant.
func (b *Body) Int(n uint32) Value { return b.add(b.constants, integerRecord(n), true) }

// Aggregate adds a constant struct.
func (b *Body) Aggregate(elements ...Value) Value {
	return b.add(b.constants, Record(7, elements...), true)
}

// Instruction adds an instruction other than a call.
func (b *Body) Instruction(e Entry, hasResult bool) { b.add(b.block, e, hasResult) }

// Call adds a call.
func (b *Body) Call(callee Value, hasResult bool, arguments ...Value) Value {
	operands := []uint64{0, 1 << 15, b.m.signatures[callee]}
	if b.m.Absolute {
		operands = []uint64{0, 0}
	}
	for _, v := range append([]Value{callee}, arguments...) {
		if !b.m.Absolute {
			v = uint64(uint32(b.next - v))
		}
		operands = append(operands, v)
	}
	return b.add(b.block, Record(34, operands...), hasResult)
}
