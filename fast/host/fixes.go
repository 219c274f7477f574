package host

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/shape"
)

// A language is the one in which a fix is written.
type language uint8

const (
	languageC language = iota // also C++
	languageRust
	languageGo
	languageZig
)

// languageOf guesses the language from a file's name or, since Go and Rust record
// no positions for types, from the way that they spell the types of t's numbers.
func (c *comparer) languageOf(pos abi.Position, t *abi.HostType) language {
	switch extension := path.Ext(pos.File); {
	case extension == ".zig":
		return languageZig
	case extension == ".rs":
		return languageRust
	case pos.File != "" || !c.step():
	case t.Element != nil:
		return c.languageOf(pos, t.Element)
	case t.Kind == abi.HostStruct:
		for i := range t.Members {
			if l := c.languageOf(pos, t.Members[i].Type); l != languageC {
				return l
			}
		}
	case len(t.Name) > 1 && strings.ContainsRune("fiu", rune(t.Name[0])) && isDigit(t.Name[1]):
		return languageRust
	case slices.Contains([]string{"float32", "float64", "int32", "uint32", "int64", "uint64", "int16", "uint16", "uint8"}, t.Name):
		return languageGo
	}
	return languageC
}

// scalarName gives the host's name for a number of a shader's type.
func (l language) scalarName(s abi.Scalar) string {
	kind, bits := "uint", 8*s.Size() // which also serves for a bool and a 16-bit float
	if isSigned(s) {
		kind = "int"
	} else if isFloat(s) && bits > 16 {
		kind = "float"
	}
	switch {
	case l == languageGo:
		return fmt.Sprint(kind, bits)
	case l != languageC:
		return fmt.Sprint(kind[:1], bits)
	case kind != "float":
		return fmt.Sprintf("%s%d_t", kind, bits)
	case bits == 64:
		return "double"
	}
	return "float"
}

// member spells the declaration of a member, which is an array if it has dims.
func (l language) member(typ, name string, dims ...uint64) string {
	brackets := ""
	for _, n := range slices.Backward(dims) {
		if l == languageRust {
			typ = fmt.Sprintf("[%s; %d]", typ, n)
		} else {
			brackets = fmt.Sprintf("[%d]", n) + brackets
		}
	}
	switch l {
	case languageC:
		return typ + " " + name + brackets + ";"
	case languageGo:
		return name + " " + brackets + typ
	}
	return name + ": " + brackets + typ + ","
}

// separator gives what stands between two members on one line.
func (l language) separator() string {
	if l == languageGo {
		return "; "
	}
	return " "
}

// declaration spells a member that has exactly the layout of f.
func (l language) declaration(f *field, name string) string {
	t, size := f.typ, uint64(max(f.typ.Scalar.Size(), 1))
	var dims []uint64
	for _, n := range t.Dims {
		dims = append(dims, uint64(n))
	}
	if t.Struct != nil {
		return l.member(unqualified(t.Name()), name, dims...)
	}
	if f.width != 0 && l == languageC {
		return fmt.Sprintf("%s %s : %d;", l.scalarName(t.Scalar), name, f.width)
	}
	length := uint64(max(t.Columns, 1))
	if t.Rows != 0 {
		count, inVector := shape.Vectors(t)
		dims, length = append(dims, uint64(count)), max(uint64(inVector), uint64(t.MatrixStride)/size)
	} else if len(dims) > 0 {
		length = max(length, uint64(t.Stride)/size)
	}
	if length > 1 {
		dims = append(dims, length)
	}
	return l.member(l.scalarName(t.Scalar), name, dims...)
}

// padding spells a member that fills the bytes from start up to end.
func (l language) padding(name string, start, end uint64) string {
	scalar := abi.ScalarFloat32
	if start%4 != 0 || end%4 != 0 {
		scalar = abi.ScalarUint8
	}
	if count := (end - start) / uint64(scalar.Size()); count > 1 {
		return l.member(l.scalarName(scalar), name, count)
	}
	return l.member(l.scalarName(scalar), name)
}

// scalarPadding spells padding that HLSL and C++ lay out alike, which an array is
// not. It gives nothing if that would take many members.
func scalarPadding(typ, name string, count uint64) string {
	if count == 0 || count > 16 {
		return ""
	}
	if count == 1 {
		return typ + " " + name + ";"
	}
	var names []string
	for i := range count {
		names = append(names, fmt.Sprint(name, i))
	}
	return typ + " " + strings.Join(names, ", ") + ";"
}

// sameFile reports whether two positions seem to be in one file. A compiler and
// dxabi reach it by different paths, so only the last part is compared.
func sameFile(shader, host abi.Position) bool {
	base := func(file string) string { return file[strings.LastIndexAny(file, `/\`)+1:] }
	return shader.Line > 0 && host.Line > 0 && strings.EqualFold(base(shader.File), base(host.File))
}

func (k *structCheck) redeclare(f *field, m *member) string {
	if sameFile(f.pos, m.pos) && len(f.typ.Dims) == 0 {
		switch t := f.typ; {
		case t.Scalar == abi.ScalarBool && t.Columns == 0:
			return fmt.Sprintf("declare it for both sides as: uint %s;", m.name)
		case t.Rows != 0 && t.Scalar == abi.ScalarFloat32:
			return fmt.Sprintf("declare it for both sides as: float4x4 %s;", m.name)
		}
	}
	var covered []string // the padding whose place the new member takes
	for _, other := range k.members {
		if other.padding && other != m && other.offset >= m.offset && other.end() <= m.offset+declaredSize(f.typ) {
			covered = append(covered, other.name)
		}
	}
	fix := "declare it in the host as: " + k.languageOf(m.pos, k.host).declaration(f, m.name)
	if covered != nil {
		return fmt.Sprintf("remove %s, and %s", strings.Join(covered, " and "), fix)
	}
	return fix
}

// declaredSize gives the size of what [language.declaration] spells for a type, which
// has the padding after an array's last element or a matrix's last vector.
func declaredSize(t abi.Type) uint64 {
	switch {
	case len(t.Dims) > 0:
		return uint64(t.Elements()) * uint64(t.Stride)
	case t.Rows != 0:
		return paddedMatrixSize(t)
	}
	return uint64(t.Size)
}

// endBefore gives where the host's members before an offset end.
func (k *structCheck) endBefore(offset uint64) (end uint64) {
	for _, m := range k.members {
		if m.offset < offset {
			end = max(end, m.end())
		}
	}
	return end
}

func (k *structCheck) offsetFix(f *field, m *member) string {
	l := k.languageOf(m.pos, k.host)
	if m.offset < f.offset {
		start, name := min(k.endBefore(m.offset), m.offset), "pad_"+strings.TrimLeft(m.name, "_")
		padding := l.padding(name, start, f.offset)
		if sameFile(f.pos, m.pos) && (f.offset-start)%4 == 0 {
			padding = cmp.Or(scalarPadding("float", name, (f.offset-start)/4), padding)
		}
		return fmt.Sprintf("insert before %s: %s", m.name, padding)
	}
	for _, before := range k.members {
		switch {
		case before.offset >= m.offset || before.end() <= f.offset:
		case before.padding && before.offset < f.offset:
			return fmt.Sprintf("shorten %s to: %s", before.name, l.padding(before.name, before.offset, f.offset))
		case before.padding:
			return fmt.Sprintf("remove %s from the host's struct", before.name)
		case before.partner == nil:
			return fmt.Sprintf("the shader has no %s; move it to the end of the host's struct, or add it to the shader", before.name)
		default:
			return k.oversizeFix(before, f, m)
		}
	}
	return fmt.Sprintf("the host aligns %v further than the shader does; declare it in the host as: %s", m.typ, l.declaration(f, m.name))
}

// oversizeFix is for a member that reaches into the bytes where the shader has f.
func (k *structCheck) oversizeFix(large *member, f *field, m *member) string {
	cause := fmt.Sprintf("%s takes %s in the host and %d in the shader; ", large.name, byteCount(large.typ.Size), large.partner.typ.Size)
	if t := large.partner.typ; t.Struct == nil && t.Rows == 0 && len(t.Dims) == 0 && !sameFile(f.pos, m.pos) {
		return cause + k.redeclare(large.partner, large)
	}
	if t, room := large.partner.typ, f.offset-large.offset; t.Struct != nil && len(t.Dims) == 0 && large.offset < f.offset && k.holdsData(large, f.offset) {
		return cause + k.resizeFix(t.Struct, large.typ, room)
	}
	// The shader uses the padding at the end of an array, a matrix or a struct, and no host type can leave that out.
	gap := m.offset - f.offset
	if padding := scalarPadding("uint", "pad_"+f.name, gap/4); padding != "" && gap%4 == 0 {
		return cause + fmt.Sprintf("insert before %s in the shader only: %s", f.name, padding)
	}
	return cause + fmt.Sprintf("add %s of padding before %s in the shader only", byteCount(gap), f.name)
}

// holdsData reports whether m has a number at an offset, and not padding.
func (c *comparer) holdsData(m *member, at uint64) bool { return len(c.leavesAt([]*member{m}, at)) > 0 }

// paddingArrayFix is for an array of padding, whose elements a constant buffer puts in rows of their own.
func (k *structCheck) paddingArrayFix(f *field, m *member) string {
	const cause = "each element of an array in a constant buffer starts a row; "
	if padding := scalarPadding(f.typ.Name(), f.name, uint64(f.typ.Elements())); padding != "" {
		return cause + "declare it in the shader as: " + padding
	}
	return cause + k.redeclare(f, m)
}

func (k *structCheck) arrayStrideFix(f *field, m *member, element *abi.HostType) string {
	t := f.typ
	switch {
	case t.Struct != nil && element.Kind == abi.HostStruct:
		return k.resizeFix(t.Struct, element, uint64(t.Stride))
	case sameFile(f.pos, m.pos) && t.Rows == 0 && t.Scalar.Size() == 4 && t.Stride == rowSize:
		return fmt.Sprintf("declare it for both sides with whole rows: %v4 %s[%d];", t.Scalar, m.name, t.Elements())
	}
	return k.redeclare(f, m)
}

// resizeFix is for a host struct that must have exactly size bytes to serve as s.
func (c *comparer) resizeFix(s *abi.Struct, h *abi.HostType, size uint64) string {
	var end uint64
	for _, m := range h.Members {
		end = max(end, m.Offset+m.Type.Size)
	}
	if h.Size < size {
		start := min(end, h.Size)
		padding := c.languageOf(h.Pos, h).padding("pad_end", start, size)
		if n := len(s.Fields); n > 0 && sameFile(s.Fields[n-1].Pos, h.Pos) && (size-start)%4 == 0 {
			padding = cmp.Or(scalarPadding("float", "pad_end", (size-start)/4), padding)
		}
		return fmt.Sprintf("add at the end of the host's %v: %s", h, padding)
	}
	cause := fmt.Sprintf("lower the alignment of the host's %v", h)
	if end > size {
		cause = fmt.Sprintf("remove what follows offset %d in the host's %v", size, h)
	}
	if padding := scalarPadding("uint", "pad_end", (h.Size-size)/4); padding != "" && (h.Size-size)%4 == 0 {
		return cause + ", or add at the end of the shader's struct: " + padding
	}
	return cause
}

// bitfieldFix spells all the bitfields that share f's integer.
func (k *structCheck) bitfieldFix(f *field, m *member) string {
	if f.width == 0 {
		return k.redeclare(f, m)
	}
	var list []string
	for _, other := range k.fields {
		if other.offset == f.offset && other.width != 0 {
			name := other.name
			if other.partner != nil {
				name = other.partner.name
			}
			list = append(list, languageC.declaration(other, name))
		}
	}
	return fmt.Sprintf("declare the host's bitfields at offset %d as: %s", f.offset, strings.Join(list, " "))
}

// insertFix is for a member that the host lacks. It belongs before next, or at the end if that is nil.
func (k *structCheck) insertFix(f *field, next *member) string {
	l, where, end := k.languageOf(k.host.Pos, k.host), "add at the end of the host's struct", k.endBefore(k.host.Size)
	switch {
	case next != nil && next.padding && next.offset == f.offset && next.end() == f.end():
		return fmt.Sprintf("replace %s with: %s", next.name, l.declaration(f, f.name))
	case next != nil:
		where, end = "insert before "+next.name, k.endBefore(next.offset)
	}
	for _, m := range k.members {
		// A host vector may be wider than the shader's, and cover the place for f.
		if p := m.partner; p != nil && p.typ.Struct == nil && p.typ.Rows == 0 && len(p.typ.Dims) == 0 && p.end() == f.offset && m.end() > f.offset {
			return fmt.Sprintf("replace %s with: %s", m.name, l.declaration(p, m.name)+l.separator()+l.declaration(f, f.name))
		}
	}
	text := l.declaration(f, f.name)
	if end < f.offset {
		text = l.padding("pad_"+f.name, end, f.offset) + l.separator() + text
	}
	if i, after := slices.Index(k.fields, f)+1, f.offset+declaredSize(f.typ); next != nil && f.typ.Struct == nil &&
		i < len(k.fields) && k.fields[i] == next.partner && after < next.partner.offset {
		text += l.separator() + l.padding("pad_after_"+f.name, after, next.partner.offset)
	}
	return where + ": " + text
}
