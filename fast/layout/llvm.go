package layout

import (
	"iter"
	"strconv"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/intern"
	"github.com/dxabi/dxabi/fast/internal/llvmtext"
)

// AppendLLVM appends the struct t as Clang gives it to LLVM: a line that defines
// a packed struct for each struct within it and for itself, and then its layout
// type, which holds its size and the offset of each member.
//
//	%Light = type <{ <3 x float>, float }>
//	target("dx.Layout", %Light, 16, 0, 12)
//
// A nameless struct is called anon. The rules must be [Clang].
func (l *Layouter) AppendLLVM(dst []byte, t Type) ([]byte, error) {
	layout, err := l.Type(t)
	if err != nil {
		return dst, err
	}
	if l.types.nodes[t].kind != kindStruct {
		return dst, faultNotClang.at("", Ref{Index: -1})
	}
	r := l.types.record(t)
	return l.appendLLVM(dst, r.name, l.types.members[r.first:r.end], layout)
}

// AppendBufferLLVM is [Layouter.AppendLLVM] for a constant buffer, whose members
// may be placed.
func (l *Layouter) AppendBufferLLVM(dst []byte, name string, members []Member) ([]byte, error) {
	layout, err := l.Buffer(members)
	if err != nil {
		return dst, err
	}
	return l.appendLLVM(dst, name, members, layout)
}

// An llvmWriter is the state of one text.
type llvmWriter struct {
	text    []byte
	offsets int // written so far

	names   intern.Interner
	defined []intern.Handle // the name of each struct that has been written, by its record
	suffix  uint64          // the number to add to the next name that is already taken
	name    []byte
}

func (w *llvmWriter) full() bool { return w.offsets > abi.MaxPrintedFields }

func (l *Layouter) appendLLVM(dst []byte, name string, members []Member, layout Layout) ([]byte, error) {
	if l.opts.Rules != Clang {
		return dst, faultNotClang.at("", Ref{Index: -1})
	}
	w := &l.llvm
	w.text, w.offsets, w.suffix, w.defined = dst, 0, 0, w.defined[:0]
	w.names.Reset()
	take(&w.defined, len(l.types.records))
	l.writeLayoutType(l.define(name, members, layout), members, layout)
	text := append(w.text, '\n')
	w.text = nil
	if w.full() {
		return dst, faultFieldCount.at("", Ref{Index: -1})
	}
	return text, nil
}

// flattened yields the members of a struct, with their offsets, after those of its bases.
func (l *Layouter) flattened(members []Member, places []Placement) iter.Seq2[*Member, uint32] {
	return func(yield func(*Member, uint32) bool) { l.flatten(members, places, yield) }
}

func (l *Layouter) flatten(members []Member, places []Placement, yield func(*Member, uint32) bool) bool {
	for i := range members {
		if m := &members[i]; m.Base {
			inherited, layout := l.contents(m.Type)
			if !l.flatten(inherited, layout.Members, yield) {
				return false
			}
		} else if l.llvm.full() || !yield(m, places[i].Offset) {
			return false
		}
	}
	return true
}

func (l *Layouter) contents(t Type) ([]Member, Layout) {
	r := l.types.record(t)
	return l.types.members[r.first:r.end], Layout{Size: l.shapes[t].size, Members: l.places[r.first:r.end]}
}

// define writes the definition of a struct, after those that it needs in the
// order that Clang lays them out, and gives its name.
func (l *Layouter) define(name string, members []Member, layout Layout) intern.Handle {
	w := &l.llvm
	for _, placed := range [...]bool{true, false} {
		for m := range l.flattened(members, layout.Members) {
			if m.Placed == placed {
				l.defineWithin(m.Type)
			}
		}
	}
	h := w.newName(name)
	w.text = append(llvmtext.AppendName(w.text, '%', w.names.Bytes(h)), " = type <{"...)
	separator, closing := " ", "}>\n"
	for m := range l.flattened(members, layout.Members) {
		w.text, separator, closing = append(w.text, separator...), ", ", " }>\n"
		l.writeType(m.Type)
	}
	w.text = append(w.text, closing...)
	return h
}

func (l *Layouter) defineWithin(t Type) {
	for l.types.nodes[t].kind == kindArray {
		t = l.types.nodes[t].elem
	}
	if n := &l.types.nodes[t]; n.kind == kindStruct && l.llvm.defined[n.n] == 0 {
		members, layout := l.contents(t)
		l.llvm.defined[n.n] = l.define(l.types.record(t).name, members, layout)
	}
}

// newName gives a struct a name of its own, by numbering as LLVM does.
func (w *llvmWriter) newName(name string) intern.Handle {
	if name == "" {
		name = "anon"
	}
	w.name = append(w.name[:0], name...)
	for {
		if _, taken := w.names.Find(w.name); !taken {
			return w.names.Intern(w.name)
		}
		w.name = strconv.AppendUint(append(w.name[:len(name)], '.'), w.suffix, 10)
		w.suffix++
	}
}

func (l *Layouter) writeLayoutType(name intern.Handle, members []Member, layout Layout) {
	w := &l.llvm
	w.text = llvmtext.AppendName(append(w.text, `target("dx.Layout", `...), '%', w.names.Bytes(name))
	w.number(", ", layout.Size, "")
	for _, offset := range l.flattened(members, layout.Members) {
		w.number(", ", offset, "")
		w.offsets++
	}
	w.text = append(w.text, ')')
}

func (l *Layouter) writeType(t Type) {
	w := &l.llvm
	switch n := &l.types.nodes[t]; n.kind {
	case kindStruct:
		members, layout := l.contents(t)
		l.writeLayoutType(w.defined[n.n], members, layout)
	case kindArray:
		w.number("[", n.n, " x ")
		l.writeType(n.elem)
		w.text = append(w.text, ']')
	case kindVector:
		w.number("<", uint32(n.columns), " x ")
		w.scalar(l.scalarOf(n))
		w.text = append(w.text, '>')
	default:
		w.scalar(l.scalarOf(n))
	}
}

func (w *llvmWriter) number(before string, n uint32, after string) {
	w.text = append(strconv.AppendUint(append(w.text, before...), uint64(n), 10), after...)
}

func (w *llvmWriter) scalar(s abi.Scalar) {
	switch s {
	case abi.ScalarFloat16:
		w.text = append(w.text, "half"...)
	case abi.ScalarFloat32:
		w.text = append(w.text, "float"...)
	case abi.ScalarFloat64:
		w.text = append(w.text, "double"...)
	default:
		w.number("i", 8*s.Size(), "")
	}
}
