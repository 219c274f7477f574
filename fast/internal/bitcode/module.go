package bitcode

import (
	"bytes"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// A Scope is which blocks of a module are read, besides its types and constants.
type Scope uint8

// The scopes.
const (
	ScopeMetadata Scope                       = 1 << iota // metadata
	ScopeCode                                             // functions, their names and where their bodies are
	ScopeDataFlow = ScopeMetadata | ScopeCode             // both, with global variables and the operands of instructions
)

// The records of the module block.
const (
	moduleVersion    = 1
	moduleDataLayout = 3
	moduleVariable   = 7
	moduleFunction   = 8
	moduleAlias      = 9
)

// maxDataLayout is how long a data layout can be and still mean something.
const maxDataLayout = 1024

// A Module is the tables of one LLVM module. The zero value is ready for use.
type Module struct {
	stream
	scope      Scope
	relative   bool // instructions number their operands backwards from themselves
	dataLayout record

	types     []Type
	values    []Value
	metadata  []metadatum
	named     []namedNode
	functions []function
	defined   []FunctionID // those with bodies
	bodies    []span
	globals   int // the values that are not a function's own
	calls     []Call

	variables    []Variable
	instructions []Instruction
	inputs       []ValueID // the operands of instructions
	elements     []ValueID // of constant aggregates of four

	operandBudget int64
	stack         []uint32
	bytes         []byte
}

// Read replaces m by the module in data, which lies at offset base of a part.
func (m *Module) Read(tag abi.FourCC, base int64, data []byte, scope Scope) {
	m.reset(tag, base, data)
	m.relative, m.dataLayout, m.operandBudget = false, record{}, abi.MaxBitcodeOperands
	m.types, m.values, m.metadata, m.named = m.types[:0], m.values[:0], m.metadata[:0], m.named[:0]
	m.functions, m.defined, m.bodies, m.stack = m.functions[:0], m.defined[:0], m.bodies[:0], m.stack[:0]
	m.values, m.stack, m.bytes = slices.Grow(m.values, 32), slices.Grow(m.stack, 64), slices.Grow(m.bytes, 128)
	m.scope, m.variables, m.elements = scope, m.variables[:0], m.elements[:0]
	switch {
	case len(data) > abi.MaxFileSize:
		m.Fail(abi.FaultLimit, 0, "the bitcode is longer than %d bytes", abi.MaxFileSize)
	case !bytes.HasPrefix(data, []byte("BC\xc0\xde")):
		m.Fail(abi.FaultCorrupt, 0, "the program is not LLVM bitcode")
	case m.findModule():
		m.enter(m.found)
		m.readModule()
	}
	m.globals = len(m.values)
}

// findModule skips the blocks before the module's.
func (m *Module) findModule() bool {
	for m.pos = 32; ; {
		if m.load(m.pos)&3 != entryBlock {
			m.record.start = Pos(m.pos)
			m.pos += 2
			m.failEntry(abi.FaultCorrupt, "the bitcode has no module")
		}
		if m.next() != eventBlock {
			return false
		}
		if m.found.id == blockModule {
			return true
		}
	}
}

func (m *Module) readModule() {
	for {
		switch m.next() {
		case eventRecord:
			m.readGlobal()
		case eventBlock:
			m.readBlock()
		default:
			return
		}
	}
}

func (m *Module) readGlobal() {
	switch m.record.code {
	case moduleVersion:
		if m.need(1) {
			version, _ := m.pair()
			if version > 1 {
				m.failEntry(abi.FaultUnsupported, "bitcode version %d is later than DXIL's", version)
			}
			m.relative = version == 1
		}
	case moduleDataLayout:
		if m.record.length > maxDataLayout {
			m.failEntry(abi.FaultCorrupt, "the data layout is longer than %d bytes", maxDataLayout)
			return
		}
		m.dataLayout = m.record
	case moduleFunction, moduleVariable, moduleAlias:
		switch code := m.record.code; {
		case code == moduleFunction && m.scope&ScopeCode != 0:
			m.declareFunction()
		case code == moduleVariable && m.scope == ScopeDataFlow:
			m.declareVariable()
		default:
			m.values = append(m.values, Value{})
		}
	}
}

func (m *Module) readBlock() {
	switch id := m.found.id; {
	case id == blockInfo:
		m.within((*Module).readBlockInfo)
	case id == blockTypes:
		m.within((*Module).readTypes)
	case id == blockConstants:
		m.values = withRoom(m.values, m.found, 14)
		m.within((*Module).readConstants)
	case id == blockMetadata && m.scope&ScopeMetadata != 0 && len(m.named) == 0:
		m.metadata, m.named = withRoom(m.metadata, m.found, 80), slices.Grow(m.named, 8)
		m.within((*Module).readMetadata)
	case id == blockSymbols && m.scope&ScopeCode != 0:
		m.within((*Module).readSymbols)
	case id == blockFunction && m.scope&ScopeCode != 0:
		m.bodies = append(m.bodies, m.found)
	}
}

// withRoom gives a table with room for the records of a block, if they have the usual number of
// bits. A new Module thus makes each table once and not by doubling (BenchmarkReflectFirstCall).
func withRoom[T any](table []T, b span, usualBits uint64) []T {
	return slices.Grow(table, int(min((b.end-b.start)/usualBits, mostReserved)))
}

// mostReserved is how many entries of a table are made before their records have been seen.
const mostReserved = 1 << 12

// within reads the block just found, and returns to the one around it.
func (m *Module) within(read func(*Module)) {
	outer := m.block
	m.enter(m.found)
	read(m)
	m.block = outer
}

// DataLayout gives the module's data layout string, which is valid until the next call
// that gives text.
func (m *Module) DataLayout() []byte { return m.text(&m.dataLayout) }
