package bitcode

import (
	"bytes"

	"github.com/dxabi/dxabi/fast/abi"
)

// A Scope is which blocks of a module are read, besides its types and constants.
type Scope uint8

// The scopes.
const (
	ScopeMetadata Scope = iota // metadata
	ScopeCode                  // functions
	ScopeDataFlow              // both, with global variables and the operands of instructions
)

// A Module is an LLVM module. It keeps its first error, after which its answers mean nothing.
type Module struct {
	stream
	DataLayout string
	Functions  []*Function
	Variables  []*Variable

	scope    Scope
	relative bool // instructions number their operands backwards from themselves
	types    []*Type
	values   []Value
	metadata []record
	named    map[string]record
	bodies   []block
	operands int64 // looked at so far
}

// Read reads the module in data, which lies at offset base of a part.
func Read(tag abi.FourCC, base int64, data []byte, scope Scope) *Module {
	m := &Module{scope: scope, named: map[string]record{}}
	m.stream = stream{data: data, tag: tag, base: base, inherited: map[blockKind][]abbreviation{}}
	if len(data) > abi.MaxFileSize {
		m.Fail(abi.FaultLimit, 0, "the bitcode is longer than %d bytes", abi.MaxFileSize)
	}
	if !bytes.HasPrefix(data, []byte("BC\xc0\xde")) {
		m.Fail(abi.FaultCorrupt, 0, "the program is not LLVM bitcode")
	}
	m.walk(m.findModule(), m.readGlobal, m.readBlock)
	return m
}

func (m *Module) readGlobal(r record) {
	const version, dataLayout, variable, function, alias = 1, 3, 7, 8, 9
	switch {
	case r.code == version && m.need(r, 1):
		if r.operands[0] > 1 {
			m.Fail(abi.FaultUnsupported, r.pos, "bitcode version %d is later than DXIL's", r.operands[0])
		}
		m.relative = r.operands[0] == 1
	case r.code == dataLayout:
		m.DataLayout = r.text()
		if len(m.DataLayout) > 1024 {
			m.Fail(abi.FaultCorrupt, r.pos, "the data layout is longer than 1024 bytes")
		}
	case r.code == function && m.scope != ScopeMetadata && m.need(r, 3): // type, convention, only declared, linkage
		f := &Function{Pos: r.pos, typ: TypeID(r.index(0)), Defined: r.operands[2] == 0}
		const internal, private = 3, 9
		f.Internal = len(r.operands) > 3 && (r.operands[3] == internal || r.operands[3] == private)
		m.Functions, m.values = append(m.Functions, f), append(m.values, Value{function: f})
	case r.code == variable && m.scope == ScopeDataFlow && m.need(r, 2): // type, then the address space above two flags
		v := &Variable{Pos: r.pos, Type: TypeID(r.index(0)), AddressSpace: r.index(1) / 4}
		m.Variables, m.values = append(m.Variables, v), append(m.values, Value{variable: v})
	case r.code == function, r.code == variable, r.code == alias:
		m.values = append(m.values, Value{})
	}
}

func (m *Module) readBlock(b block) {
	switch {
	case b.kind == blockInfo:
		m.walk(b, nil, nil)
	case b.kind == blockTypes:
		m.readTypes(b)
	case b.kind == blockConstants:
		m.walk(b, m.readConstant, nil)
	case b.kind == blockMetadata && m.scope != ScopeCode && len(m.named) == 0:
		m.readMetadata(b)
	case b.kind == blockSymbols && m.scope != ScopeMetadata:
		m.walk(b, m.readSymbol, nil)
	case b.kind == blockFunction && m.scope != ScopeMetadata:
		m.bodies = append(m.bodies, b)
	}
}

// look counts the operands of r towards the limit. Records may be used any number of
// times, so the file's size does not bound the work.
func (m *Module) look(r record) record {
	if !m.countOperands(len(r.operands), r.pos) {
		return record{}
	}
	return r
}

func (m *Module) countOperands(n int, at Pos) bool {
	m.operands += int64(n)
	if m.operands > abi.MaxBitcodeOperands {
		m.Fail(abi.FaultLimit, at, "reflection would look at more than %d operands", abi.MaxBitcodeOperands)
	}
	return m.operands <= abi.MaxBitcodeOperands
}

// CountSteps counts the caller's own work as that many operands, and reports whether reading may go on.
func (m *Module) CountSteps(n int) bool { return m.countOperands(n, 0) && !m.Failed() }
