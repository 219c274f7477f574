package dxop

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	table "github.com/dxabi/dxabi/fast/dxop"
	"github.com/dxabi/dxabi/ref/internal/llvmtext"
)

// A Func is a function's declaration.
type Func struct {
	Name       string
	Result     *Type
	Params     []*Type
	Attributes table.Attributes
}

// Signature gives the type of f as LLVM text.
func (f *Func) Signature() string { return fmt.Sprintf("%s (%s)", f.Result, join(f.Params)) }

// A Module is the declarations of one LLVM module. The zero value is empty.
// Errors wrap those of fast/dxop, and leave it as it was.
type Module struct {
	MinPrecision bool // compiled without -enable-16bit-types

	structs      []*Type // in order of first use, as are funcs
	funcs        []*Func
	structByName map[string]*Type
	funcByName   map[string]*Func
}

// Declare gives the function of an operation for an overload.
func (m *Module) Declare(opcode abi.Opcode, overload *Type) (*Func, error) {
	op, ok := table.Lookup(opcode)
	switch {
	case !ok:
		return nil, fmt.Errorf("%w: opcode %d", table.ErrUnknown, opcode)
	case !allows(op, overload):
		return nil, fmt.Errorf("%w: %s for %s", table.ErrOverload, overload, op.Name)
	}
	result, err := m.parseOne(op.Result, overload)
	if err != nil {
		return nil, err
	}
	return m.declare(withSuffix(op.Function, overload), overload, result, op.Params, op.Attributes)
}

// DeclareName declares the first operation that has this name or function and
// allows the overload.
func (m *Module) DeclareName(name string, overload *Type) (*Func, error) {
	err := table.ErrUnknown
	for op := range table.All() {
		if op.Name != name && op.Function != name && !(overload.isOverload() && withSuffix(op.Function, overload) == name) {
			continue
		}
		if allows(op, overload) {
			return m.Declare(op.Opcode, overload)
		}
		err = table.ErrOverload
	}
	return nil, fmt.Errorf("%w: %q for %s", err, name, overload)
}

// allows follows DXC's IsOverloadLegal.
func allows(op table.Op, overload *Type) bool {
	plain, vectors, _ := strings.Cut(op.Overloads, "<")
	if overload.element != nil {
		return strings.Contains(vectors, overload.element.letter)
	}
	return overload.isOverload() && strings.Contains(plain, overload.letter)
}

func withSuffix(name string, overload *Type) string {
	if overload == Void {
		return name
	}
	return name + "." + overload.suffix
}

// Define declares a function that is not in the table.
func (m *Module) Define(name string, overload, result *Type, params string, attributes table.Attributes) (*Func, error) {
	const all = table.NoDuplicate | table.NoReturn | table.NoUnwind | table.ReadNone | table.ReadOnly | table.ArgMemOnly
	switch {
	case !validName(name):
		return nil, fmt.Errorf("%w: %q", table.ErrName, name)
	case !overload.isOverload():
		return nil, fmt.Errorf("%w: %s for %q", table.ErrOverload, overload, name)
	case attributes&^all != 0, attributes&table.ReadNone != 0 && attributes&table.ReadOnly != 0:
		return nil, fmt.Errorf("%w: those of %q", table.ErrAttributes, name)
	}
	name = withSuffix(name, overload)
	for op := range table.All() {
		if strings.HasPrefix(name+".", op.Function+".") {
			return nil, fmt.Errorf("%w: %q is in the table", table.ErrName, name)
		}
	}
	return m.declare(name, overload, result, params, attributes)
}

func validName(name string) bool { return name != "" && !strings.ContainsRune(name, 0) }

func (m *Module) declare(name string, overload, result *Type, descriptor string, attributes table.Attributes) (*Func, error) {
	params, err := m.parse(descriptor, overload)
	if err != nil {
		return nil, fmt.Errorf("%w: %q", err, descriptor)
	}
	f := &Func{name, result, params, attributes}
	if old := m.funcByName[name]; old != nil {
		if old.Signature() != f.Signature() || old.Attributes != attributes {
			return nil, fmt.Errorf("%w: %q", table.ErrConflict, name)
		}
		return old, nil
	}
	m.use(result)
	for _, t := range params {
		m.use(t)
	}
	if m.funcByName == nil {
		m.funcByName = map[string]*Func{}
	}
	m.funcs, m.funcByName[name] = append(m.funcs, f), f
	return f, nil
}

// Type gives the one type that a descriptor spells.
func (m *Module) Type(descriptor string, overload *Type) (*Type, error) {
	if !overload.isOverload() {
		return nil, fmt.Errorf("%w: %s", table.ErrOverload, overload)
	}
	t, err := m.parseOne(descriptor, overload)
	if err == nil {
		m.use(t)
	}
	return t, err
}

func (m *Module) parseOne(descriptor string, overload *Type) (*Type, error) {
	if descriptor == "v" {
		return Void, nil
	}
	types, err := m.parse(descriptor, overload)
	if err != nil || len(types) != 1 {
		return nil, fmt.Errorf("%w: %q", table.ErrDescriptor, descriptor)
	}
	return types[0], nil
}

// Struct gives a struct of the caller's own.
func (m *Module) Struct(name string, fields ...*Type) (*Type, error) {
	switch old := m.structByName[name]; {
	case !validName(name), isDXILStruct(name):
		return nil, fmt.Errorf("%w: %q", table.ErrName, name)
	case slices.Contains(fields, Void):
		return nil, fmt.Errorf("%w: a field of %q", table.ErrType, name)
	case old != nil && join(old.fields) != join(fields):
		return nil, fmt.Errorf("%w: %q", table.ErrConflict, name)
	}
	m.use(structOf(name, slices.Clone(fields)...))
	return m.structByName[name], nil
}

// use adds to the module the struct that t is or points to, if it is new.
func (m *Module) use(t *Type) {
	for t.target != nil {
		t = t.target
	}
	if !t.isStruct() || m.structByName[t.suffix] != nil {
		return
	}
	if m.structByName == nil {
		m.structByName = map[string]*Type{}
	}
	m.structs, m.structByName[t.suffix] = append(m.structs, t), t
}

// LLVM gives the module as LLVM text.
func (m *Module) LLVM() string {
	var text strings.Builder
	for _, t := range m.structs {
		if len(t.fields) == 0 {
			fmt.Fprintf(&text, "%s = type {}\n", t)
		} else {
			fmt.Fprintf(&text, "%s = type { %s }\n", t, join(t.fields))
		}
	}
	if len(m.structs) > 0 && len(m.funcs) > 0 {
		text.WriteString("\n")
	}
	for _, f := range m.funcs {
		line := fmt.Sprintf("declare %s @%s(%s) %s", f.Result, llvmtext.Name(f.Name), join(f.Params), f.Attributes)
		text.WriteString(strings.TrimSuffix(line, " ") + "\n")
	}
	return text.String()
}
