package dxop

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/intern"
)

// The errors, for errors.Is. A call that fails leaves its module as it was.
var (
	ErrUnknown    = errors.New("unknown operation")
	ErrOverload   = errors.New("illegal overload")
	ErrDescriptor = errors.New("bad descriptor")
	ErrType       = errors.New("invalid type")
	ErrName       = errors.New("unusable name")
	ErrAttributes = errors.New("invalid attributes")
	ErrConflict   = errors.New("conflicting declaration")
)

// A Func is a handle to a function of one [Module]. They count from 1 in order
// of first use.
type Func uint32

// A Module is the function declarations and types of one LLVM module. The zero
// value is empty and ready for use.
type Module struct {
	// MinPrecision is for code compiled without -enable-16bit-types, where a row of
	// a constant buffer holds four 16-bit values and not eight. Set it while the
	// module is empty.
	MinPrecision bool

	funcs  []function
	nodes  []node // the Type of nodes[i] is firstDerived+i
	params []Type // of all functions, back to back
	fields []Type // of all structs

	// slots finds the table's functions by open addressing, without spelling their
	// names as ref/dxop does; BenchmarkDeclare measures the gain. Its length is a power
	// of two, and 0 is a free slot.
	slots    []Func
	fixed    [len(fixedStructs)]Type
	families [len(familyNames)][firstDerived]Type
	derived  map[derivation]Type

	// A caller's own functions and structs, by the handles of their names less 1.
	funcNames, structNames intern.Interner
	ownFuncs               []Func
	ownStructs             []Type

	scratch []Type
	name    []byte
}

type function struct {
	name             intern.Handle // of a caller's own; otherwise zero, and opcode is set
	opcode           uint16
	attributes       Attributes
	overload, result Type
	suffix           Type // what its name ends in
	params           span
}

// Reset empties m and keeps its memory. All handles other than the constants become invalid.
func (m *Module) Reset() {
	m.funcs, m.nodes, m.params, m.fields = m.funcs[:0], m.nodes[:0], m.params[:0], m.fields[:0]
	m.ownFuncs, m.ownStructs = m.ownFuncs[:0], m.ownStructs[:0]
	clear(m.slots)
	clear(m.fixed[:])
	clear(m.families[:])
	clear(m.derived)
	m.funcNames.Reset()
	m.structNames.Reset()
}

// Len gives the number of functions, which is also the highest handle.
func (m *Module) Len() int { return len(m.funcs) }

// Declare gives the function that an operation is called through, declaring it
// and its types if this is their first use. The overload is Void for an
// operation that has none.
func (m *Module) Declare(opcode abi.Opcode, overload Type) (Func, error) {
	r := rowOf(opcode)
	switch {
	case r == nil:
		return 0, fmt.Errorf("%w: opcode %d", ErrUnknown, opcode)
	case !m.allows(r.overloads, overload):
		return 0, m.overloadError(r.name, overload)
	case 2*len(m.funcs) >= len(m.slots):
		m.growSlots()
	}
	suffix := m.suffixOf(overload)
	slot := m.slotOf(r.function, suffix)
	if *slot == 0 {
		result, start := m.first(r.result, overload), uint32(len(m.params))
		m.params = m.appendTypes(m.params, r.params, overload)
		m.funcs = append(m.funcs, function{})
		f := &m.funcs[len(m.funcs)-1]
		f.opcode, f.attributes, f.overload, f.suffix = uint16(opcode), r.attributes, overload, suffix
		f.result, f.params = result, span{start, uint32(len(m.params))}
		*slot = Func(len(m.funcs))
	} else if m.funcs[*slot-1].overload != overload {
		return 0, fmt.Errorf("%w: %q is declared for another address space", ErrConflict, m.AppendName(nil, *slot))
	}
	return *slot, nil
}

// DeclareName is [Module.Declare] by the name of an operation, such as "Sin", or
// of a function, such as "dx.op.unary". That may have the overload's suffix too.
func (m *Module) DeclareName(name string, overload Type) (Func, error) {
	if overload != Void && m.isOverload(overload) {
		m.name = m.appendSuffix(m.name[:0], m.suffixOf(overload))
		if base := len(name) - len(m.name); base > 0 && strings.HasPrefix(name, "dx.op.") && name[base:] == string(m.name) {
			name = name[:base]
		}
	}
	known := false
	for opcode := range table {
		if r := &table[opcode]; r.name != "" && (r.name == name || r.function == name) {
			if m.allows(r.overloads, overload) {
				return m.Declare(abi.Opcode(opcode), overload)
			}
			known = true
		}
	}
	if known {
		return 0, m.overloadError(name, overload)
	}
	return 0, fmt.Errorf("%w: %q", ErrUnknown, name)
}

// allows reports whether t is among the overloads of a row.
func (m *Module) allows(overloads string, t Type) bool {
	var letter byte
	switch k := m.kindOf(t); {
	case t < firstDerived:
		letter = scalarLetters[t]
	case k == kindVector:
		_, overloads, _ = strings.Cut(overloads, "<")
		letter = scalarLetters[m.node(t).elem]
	case k == kindStruct:
		letter = 'o'
	case m.isOverload(t):
		letter = 'u'
	}
	for i := 0; i < len(overloads) && overloads[i] != '<'; i++ {
		if overloads[i] == letter {
			return true
		}
	}
	return false
}

// isOverload reports whether t has a suffix for a function's name.
func (m *Module) isOverload(t Type) bool {
	k := m.kindOf(t)
	return k != kindInvalid && (k != kindPointer || m.kindOf(m.node(t).elem) == kindStruct)
}

// suffixOf gives the type that an overload is named after: a pointer's target.
func (m *Module) suffixOf(overload Type) Type {
	if overload >= firstDerived && m.node(overload).kind == kindPointer {
		return m.node(overload).elem
	}
	return overload
}

func (m *Module) overloadError(name string, overload Type) error {
	return fmt.Errorf("%w: %s for %q", ErrOverload, m.AppendType(nil, overload), name)
}

// slotOf gives the slot that holds one of the table's functions, or the free one
// where it belongs. The few bytes hashed tell most of the table's names apart.
func (m *Module) slotOf(name string, suffix Type) *Func {
	n := len(name)
	hash := uint64(name[6]) | uint64(name[n-3])<<8 | uint64(name[n-1])<<16 | uint64(n)<<24 | uint64(suffix)<<32
	for i := hash * 0x9e3779b97f4a7c15 >> 32; ; i++ {
		slot := &m.slots[i&uint64(len(m.slots)-1)]
		if *slot == 0 {
			return slot
		}
		if f := &m.funcs[*slot-1]; f.suffix == suffix && table[f.opcode].function == name {
			return slot
		}
	}
}

func (m *Module) growSlots() {
	size := max(len(m.slots), 64)
	for size <= 4*len(m.funcs) {
		size *= 2
	}
	m.slots = make([]Func, size)
	for i, f := range m.funcs {
		if f.name == 0 {
			*m.slotOf(table[f.opcode].function, f.suffix) = Func(i + 1)
		}
	}
}

// Define declares a function that is not in the table. Its name gains the
// overload's suffix, params is a descriptor, and result may come from
// [Module.Type] or [Module.Struct]. A second definition must equal the first.
func (m *Module) Define(name string, overload, result Type, params string, attributes Attributes) (Func, error) {
	switch {
	case !validName(name):
		return 0, fmt.Errorf("%w: %q", ErrName, name)
	case !m.isOverload(overload):
		return 0, m.overloadError(name, overload)
	case m.kindOf(result) == kindInvalid:
		return 0, fmt.Errorf("%w: the result of %q", ErrType, name)
	case attributes >= 1<<len(attributeNames) || attributes&(ReadNone|ReadOnly) == ReadNone|ReadOnly:
		return 0, fmt.Errorf("%w: those of %q", ErrAttributes, name)
	}
	m.name = m.appendSuffix(append(m.name[:0], name...), m.suffixOf(overload))
	if inTable(m.name) {
		return 0, fmt.Errorf("%w: %q is in the table, so use Declare", ErrName, m.name)
	}
	if err := m.check(params, overload); err != nil {
		return 0, fmt.Errorf("%q: %w", name, err)
	}
	before := len(m.nodes)
	m.scratch = m.appendTypes(m.scratch[:0], params, overload)
	h := m.funcNames.Intern(m.name)
	if int(h) > len(m.ownFuncs) {
		m.funcs = append(m.funcs, function{name: h, attributes: attributes, result: result, params: appendSpan(&m.params, m.scratch)})
		m.ownFuncs = append(m.ownFuncs, Func(len(m.funcs)))
	}
	handle := m.ownFuncs[h-1]
	if f := &m.funcs[handle-1]; f.result != result || f.attributes != attributes || !slices.Equal(f.params.of(m.params), m.scratch) {
		m.forgetTypes(before)
		return 0, fmt.Errorf("%w: %q already has another signature", ErrConflict, m.name)
	}
	return handle, nil
}

// forgetTypes drops the types that a descriptor added after the first n.
func (m *Module) forgetTypes(n int) {
	for _, t := range m.nodes[n:] {
		switch {
		case t.kind == kindVector:
			delete(m.derived, derivation{'<', t.elem, t.n})
		case t.kind == kindPointer:
			delete(m.derived, derivation{'*', t.elem, t.n})
		case t.elem == Void:
			m.fixed[t.letter] = Void
		case t.elem >= firstDerived:
			delete(m.derived, derivation{how: 'R', elem: t.elem})
		default:
			m.families[strings.IndexByte(familyLetters, t.letter)][t.elem] = Void
		}
	}
	m.nodes = m.nodes[:n]
}

// inTable reports whether name is one of the table's functions, with any suffix.
func inTable(name []byte) bool {
	for i := range table {
		base := table[i].function
		if n := len(base); n > 0 && len(name) >= n && (len(name) == n || name[n] == '.') && string(name[:n]) == base {
			return true
		}
	}
	return false
}

// A Signature is the type and attributes of a function.
type Signature struct {
	Result     Type
	Params     []Type // read-only, and valid until the module is reset
	Attributes Attributes
}

// Signature gives that of f, or the zero value if f is not a handle of m.
func (m *Module) Signature(f Func) Signature {
	if fn := m.function(f); fn != nil {
		return Signature{fn.result, fn.params.of(m.params), fn.attributes}
	}
	return Signature{}
}

func (m *Module) function(f Func) *function {
	if f == 0 || uint64(f) > uint64(len(m.funcs)) {
		return nil
	}
	return &m.funcs[f-1]
}
