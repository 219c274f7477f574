package layout

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/llvmtext"
)

// LLVM gives the struct t as Clang gives it to LLVM: a packed struct for each
// struct within it and for itself, and then its layout type.
func (l *Layouter) LLVM(t *Type) (string, error) {
	layout, err := l.Type(t)
	if err != nil {
		return "", err
	}
	if t.Kind != Struct {
		return "", blameType(ErrUnsupported)
	}
	return l.llvm(t.Name, t.Members, layout)
}

// BufferLLVM is [Layouter.LLVM] for a constant buffer.
func (l *Layouter) BufferLLVM(name string, members []Member) (string, error) {
	layout, err := l.Buffer(members)
	if err != nil {
		return "", err
	}
	return l.llvm(name, members, layout)
}

func (l *Layouter) llvm(name string, members []Member, layout Layout) (string, error) {
	if l.opts.Rules != Clang {
		return "", blameType(ErrUnsupported)
	}
	m := module{Layouter: l, defined: map[*Type]layoutType{}, taken: map[string]bool{}}
	last := m.use(m.define(name, members, layout))
	if m.offsets > abi.MaxPrintedFields {
		return "", blameType(ErrTooLarge)
	}
	return m.text.String() + last + "\n", nil
}

// A module is the LLVM text being written.
type module struct {
	*Layouter
	text    strings.Builder
	defined map[*Type]layoutType
	taken   map[string]bool
	suffix  int
	offsets int // written so far
}

// A layoutType is the text target("dx.Layout", ...), and how many offsets are in it.
type layoutType struct {
	text    string
	offsets int
}

func (m *module) use(t layoutType) string {
	m.offsets += t.offsets
	if m.offsets > abi.MaxPrintedFields {
		return ""
	}
	return t.text
}

// flatten gives the members of a struct after those of its bases, each with its offset.
func (m *module) flatten(members []Member, places []Placement) (flat []Member) {
	for i, member := range members {
		if member.Base {
			flat = m.flatten(member.Type.Members, m.structs[member.Type].members)
			continue
		}
		member.Offset = places[i].Offset
		flat = append(flat, member)
	}
	return flat
}

// define follows HLSLBufferLayoutBuilder::createLayoutType.
func (m *module) define(name string, members []Member, layout Layout) layoutType {
	members = m.flatten(members, layout.Members)
	types, numbers := make([]string, len(members)), []string{fmt.Sprint(layout.Size)}
	for _, placed := range []bool{true, false} { // Members without an offset wait for the others.
		for i, member := range members {
			if member.Placed == placed {
				types[i] = m.spell(member.Type)
			}
		}
	}
	for _, member := range members {
		numbers = append(numbers, fmt.Sprint(member.Offset))
	}
	body := "<{}>"
	if len(types) > 0 {
		body = "<{ " + strings.Join(types, ", ") + " }>"
	}
	name = llvmtext.Name(m.unique(cmp.Or(name, "anon")))
	fmt.Fprintf(&m.text, "%%%s = type %s\n", name, body)
	return layoutType{fmt.Sprintf(`target("dx.Layout", %%%s, %s)`, name, strings.Join(numbers, ", ")), len(members)}
}

// unique numbers a name that is taken, from one counter, as LLVM does.
func (m *module) unique(stem string) string {
	name := stem
	for m.taken[name] {
		name = fmt.Sprintf("%s.%d", stem, m.suffix)
		m.suffix++
	}
	m.taken[name] = true
	return name
}

func (m *module) spell(t *Type) string {
	switch t.Kind {
	case Struct:
		if _, ok := m.defined[t]; !ok {
			m.defined[t] = m.define(t.Name, t.Members, Layout{Size: uint32(m.structs[t].size), Members: m.structs[t].members})
		}
		return m.use(m.defined[t])
	case Array:
		return fmt.Sprintf("[%d x %s]", t.Length, m.spell(t.Element))
	case Vector:
		return fmt.Sprintf("<%d x %s>", t.Columns, spellScalar(m.stored(t).Scalar))
	}
	return spellScalar(m.stored(t).Scalar)
}

func spellScalar(s abi.Scalar) string {
	floats := map[abi.Scalar]string{abi.ScalarFloat16: "half", abi.ScalarFloat32: "float", abi.ScalarFloat64: "double"}
	return cmp.Or(floats[s], fmt.Sprintf("i%d", 8*s.Size())) // In memory, bool is i32.
}
