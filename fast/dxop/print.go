package dxop

import (
	"strconv"
	"strings"

	"github.com/dxabi/dxabi/fast/internal/llvmtext"
)

var (
	scalarNames    = [firstDerived]string{"void", "i1", "i8", "i16", "i32", "i64", "half", "float", "double"}
	scalarSuffixes = [firstDerived]string{"", "i1", "i8", "i16", "i32", "i64", "f16", "f32", "f64"}
)

// AppendLLVM appends the module as LLVM text: its structs and then its
// functions, each in order of first use.
func (m *Module) AppendLLVM(dst []byte) []byte {
	start := len(dst)
	for i := range m.nodes {
		n := &m.nodes[i]
		if n.kind != kindStruct {
			continue
		}
		dst = append(m.AppendType(dst, firstDerived+Type(i)), " = type {"...)
		if fields := n.fields.of(m.fields); len(fields) > 0 {
			dst = append(m.appendList(append(dst, ' '), fields), ' ')
		}
		dst = append(dst, "}\n"...)
	}
	if len(dst) > start && len(m.funcs) > 0 {
		dst = append(dst, '\n')
	}
	for i, f := range m.funcs {
		dst = append(m.AppendType(append(dst, "declare "...), f.result), ' ')
		dst = quoteTail(m.AppendName(dst, Func(i+1)), len(dst), '@')
		dst = append(m.appendList(append(dst, '('), f.params.of(m.params)), ')')
		dst = append(f.attributes.appendTo(dst), '\n')
	}
	return dst
}

// quoteTail replaces the name that ends text, from start, by its LLVM spelling.
func quoteTail(text []byte, start int, sigil byte) []byte {
	end := len(text)
	text = llvmtext.AppendName(text, sigil, text[start:])
	return append(text[:start], text[end:]...)
}

// AppendName appends the whole name of f, such as dx.op.unary.f32, without
// quotes. It appends nothing if f is not a handle of m.
func (m *Module) AppendName(dst []byte, f Func) []byte {
	switch fn := m.function(f); {
	case fn == nil:
		return dst
	case fn.name != 0:
		return append(dst, m.funcNames.Bytes(fn.name)...)
	default:
		return m.appendSuffix(append(dst, table[fn.opcode].function...), fn.suffix)
	}
}

// AppendSignature appends the type of f as LLVM text, such as "float (i32, float)".
func (m *Module) AppendSignature(dst []byte, f Func) []byte {
	s := m.Signature(f)
	return append(m.appendList(append(m.AppendType(dst, s.Result), " ("...), s.Params), ')')
}

// AppendType appends t as LLVM text, or <invalid> if it is not a handle of m.
func (m *Module) AppendType(dst []byte, t Type) []byte {
	switch m.kindOf(t) {
	case kindVoid, kindScalar:
		return append(dst, scalarNames[t]...)
	case kindVector:
		dst = strconv.AppendUint(append(dst, '<'), uint64(m.node(t).n), 10)
		return append(m.AppendType(append(dst, " x "...), m.node(t).elem), '>')
	case kindPointer:
		dst = m.AppendType(dst, m.node(t).elem)
		if space := m.node(t).n; space != 0 {
			dst = append(strconv.AppendUint(append(dst, " addrspace("...), uint64(space), 10), ')')
		}
		return append(dst, '*')
	case kindStruct:
		return quoteTail(m.appendStem(dst, t), len(dst), '%')
	}
	return append(dst, "<invalid>"...)
}

func (m *Module) appendList(dst []byte, types []Type) []byte {
	for i, t := range types {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		dst = m.AppendType(dst, t)
	}
	return dst
}

func (m *Module) appendSuffix(dst []byte, t Type) []byte {
	if t == Void {
		return dst
	}
	return m.appendStem(append(dst, '.'), t)
}

// appendStem appends what stands for a scalar, vector or struct within a name.
func (m *Module) appendStem(dst []byte, t Type) []byte {
	if t < firstDerived {
		return append(dst, scalarSuffixes[t]...)
	}
	switch n := m.node(t); {
	case n.kind == kindVector:
		return m.appendStem(strconv.AppendUint(append(dst, 'v'), uint64(n.n), 10), n.elem)
	case n.name != 0:
		return append(dst, m.structNames.Bytes(n.name)...)
	case n.elem == Void:
		return append(append(dst, structPrefix...), fixedStructs[n.letter].name...)
	default:
		dst = append(append(dst, structPrefix...), familyNames[strings.IndexByte(familyLetters, n.letter)]...)
		dst = m.appendStem(dst, n.elem)
		if len(n.fields.of(m.fields)) == 8 {
			dst = append(dst, ".8"...)
		}
		return dst
	}
}
