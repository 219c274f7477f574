package host

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// A fault is a difference between two structs, in words.
type fault struct {
	code         abi.Code
	message, fix string

	hostPos    abi.Position
	hostMember string // to look for from hostPos on, if that lacks a column
	exactLine  bool   // hostPos has the member's line, and not only the struct's
	hostType   string
	shaderPos  abi.Position
	shaderSays string // how the shader declares it

	shaderOffset, hostOffset uint64 // from the start of the outermost struct compared so far
	inner                    bool   // it is in a struct within that one
	inArray                  bool   // it is in an array of padding
}

func (f fault) isError() bool { return f.code != CodeSign && f.code != CodeNotChecked }

// diagnostic gives f as a finding at the host's member, with a note at the shader's.
func (f fault) diagnostic(s *subject, file *File) abi.Diagnostic {
	d := abi.Diagnostic{Code: f.code, Pos: file.place(f.hostPos, ""), Message: f.message, Fix: f.fix}
	if !f.exactLine || f.hostPos.Column == 0 {
		if found := file.place(f.hostPos, f.hostMember); !f.exactLine || found.Line == d.Pos.Line {
			d.Pos = found
		}
	}
	if !f.isError() {
		d.Severity = abi.SeverityWarning
	}
	pos := f.shaderPos
	if pos.Line == 0 {
		pos = s.pos
	}
	target := ""
	if s.target == abi.TargetVulkan {
		target = " for Vulkan"
	}
	d.Notes = []abi.Note{{Pos: pos, Message: fmt.Sprintf("%s has %s%s; the host's struct is %s", cmp.Or(s.shader, "the shader"), f.shaderSays, target, f.hostType)}}
	return d
}

// newFault starts a fault about a shader's member and the host's, which may be nil.
// The message continues the member's name.
func (k *structCheck) newFault(code abi.Code, f *field, m *member, fix, format string, args ...any) *fault {
	name := k.name + "." + f.name
	found := &fault{code: code, fix: fix, hostType: k.host.String(), hostPos: k.host.Pos, hostOffset: f.offset,
		shaderPos: f.pos, shaderOffset: f.offset, shaderSays: fmt.Sprintf("%q as %v at offset %d", f.name, f.typ, f.offset)}
	if m != nil {
		found.hostPos, found.hostOffset = m.pos, m.offset
		found.hostMember, found.exactLine = m.name, m.exact
		if m.name != f.name && m.name != "" && code != CodeMissing {
			name += " (the host's " + m.name + ")"
		}
	}
	found.message = name + " " + fmt.Sprintf(format, args...)
	return found
}

func (k *structCheck) offsetFault(f *field, m *member) *fault {
	return k.newFault(CodeOffset, f, m, k.offsetFix(f, m), "is at offset %d in the host, but at %d in the shader", m.offset, f.offset)
}

// orderFault is for a member f that the host declares after other, and the shader before.
func (k *structCheck) orderFault(f, other *field) *fault {
	m, early := f.partner, other.partner
	var fields []*field
	var members []*member
	for _, each := range k.fields {
		if each.partner != nil && !each.padding {
			fields, members = append(fields, each), append(members, each.partner)
		}
	}
	slices.SortStableFunc(members, func(a, b *member) int { return cmp.Compare(a.offset, b.offset) })
	if slices.Index(members, m) == slices.Index(fields, other) {
		return k.newFault(CodeOrder, f, m, fmt.Sprintf("exchange %s and %s in the host's struct", early.name, m.name),
			"and %s are swapped: the host has them at offsets %d and %d, and the shader at %d and %d", other.name, m.offset, early.offset, f.offset, other.offset)
	}
	return k.newFault(CodeOrder, f, m, fmt.Sprintf("declare %s before %s in the host's struct", m.name, early.name),
		"is at offset %d in the host, after %s, but at %d in the shader, before it", m.offset, early.name, f.offset)
}

func (k *structCheck) typeFault(f *field, m *member) *fault {
	if m.typ.Kind == abi.HostBool && f.typ.Scalar == abi.ScalarBool {
		return k.newFault(CodeType, f, m, k.redeclare(f, m), "at offset %d is a bool of %s in the host, but of 4 in the shader", f.offset, byteCount(m.typ.Size))
	}
	return k.newFault(CodeType, f, m, k.redeclare(f, m), "at offset %d is %v (%s) in the host, but %v (%s) in the shader",
		f.offset, m.typ, byteCount(m.typ.Size), f.typ, byteCount(uint64(f.typ.Size)))
}

func (k *structCheck) signFault(f *field, m *member) *fault {
	return k.newFault(CodeSign, f, m, k.redeclare(f, m), "at offset %d is %v in the host, but %v in the shader, so one side has a sign", f.offset, m.typ, f.typ)
}

// sizeFault is for a vector, matrix or array whose host type h has too few numbers, or too many.
func (k *structCheck) sizeFault(f *field, m *member, h *abi.HostType) *fault {
	t := f.typ
	if h != m.typ {
		t = elementOf(t)
	}
	detail := ""
	if t.Rows != 0 && len(t.Dims) == 0 {
		detail = fmt.Sprintf(": the matrix size differs, with a stride of %d bytes between the shader's %ss", t.MatrixStride, t.Major)
	}
	return k.newFault(CodeLength, f, m, k.redeclare(f, m), "at offset %d is %v (%s) in the host, but %v (%s) in the shader%s",
		f.offset, h, byteCount(h.Size), t, byteCount(uint64(t.Size)), detail)
}

func (k *structCheck) lengthFault(f *field, m *member, count uint64) *fault {
	return k.newFault(CodeLength, f, m, k.redeclare(f, m), "at offset %d has a length of %d in the host, but of %d in the shader", f.offset, count, f.typ.Elements())
}

func (k *structCheck) arrayStrideFault(f *field, m *member, element *abi.HostType) *fault {
	stride := uint64(f.typ.Stride)
	found := k.newFault(CodeStride, f, m, k.arrayStrideFix(f, m, element), "has a stride of %d in the host, but of %d in the shader, so its second element is at offset %d and not at %d",
		element.Size, stride, m.offset+element.Size, f.offset+stride)
	found.hostOffset += element.Size
	found.shaderOffset += stride
	return found
}

func (k *structCheck) bitfieldFault(f *field, m *member) *fault {
	// Both are counted from the shader's integer, unless the host's bits come before it.
	bits := func(offset uint64, bit, width uint8, size uint64) string {
		first := uint64(bit)
		if f.offset < offset && offset < f.end() {
			first, offset = first+8*(offset-f.offset), f.offset
		}
		return fmt.Sprintf("bits %d to %d at offset %d", first, first+max(cmp.Or(uint64(width), 8*size), 1)-1, offset)
	}
	return k.newFault(CodeBitfield, f, m, k.bitfieldFix(f, m), "is %s in the host, but %s in the shader",
		bits(m.offset, m.bit, m.width, m.typ.Size), bits(f.offset, f.bit, f.width, uint64(f.typ.Size)))
}

func (k *structCheck) missingFault(f *field) *fault {
	if k.failed {
		return nil
	}
	i := slices.IndexFunc(k.members, func(m *member) bool {
		return m.end() > f.offset && (m.partner == nil || m.partner.offset > f.offset || m.partner.offset == f.offset && m.partner.bit > f.bit)
	})
	if i < 0 {
		var end uint64
		for _, m := range k.members {
			end = max(end, m.end())
		}
		return k.newFault(CodeMissing, f, nil, k.insertFix(f, nil), "is at offset %d in the shader, but is missing from the host's struct, whose members end at %d", f.offset, end)
	}
	m := k.members[i]
	return k.newFault(CodeMissing, f, m, k.insertFix(f, m), "is at offset %d in the shader, but is missing from the host's struct, which has %s at %d", f.offset, m.name, m.offset)
}

func (k *structCheck) uncheckedFault(f *field, m *member, unknown *abi.HostType) *fault {
	return k.newFault(CodeNotChecked, f, m, "give the linked program, or compile with -fstandalone-debug",
		"has the type %v, which the debug information does not define, so only its offset was checked", unknown)
}

// strideFault is for a host struct that agrees in its members but not in its size.
func (c *comparer) strideFault(s *subject, h *abi.HostType) fault {
	stride := uint64(s.stride)
	return fault{code: CodeStride, fix: c.resizeFix(s.members, h, stride), hostPos: h.Pos, hostType: h.String(),
		message:    fmt.Sprintf("%s has a size of %d in the host, but the shader's buffer has a stride of %d", s.name, h.Size, stride),
		shaderSays: fmt.Sprintf("a buffer of %s with elements %d bytes apart", s.name, stride), shaderOffset: stride, hostOffset: min(stride, h.Size)}
}

func byteCount(n uint64) string {
	if n == 1 {
		return "1 byte"
	}
	return fmt.Sprintf("%d bytes", n)
}
