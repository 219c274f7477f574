package bitcode

import (
	"encoding/binary"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// A record says where operands lie, so that they can be decoded later or never.
// They are its abbreviation's scalars after the code, then a list.
// It has four fields so that the compiler copies it by fields: copying it whole just after
// those were written would stall the processor.
type record struct {
	start  Pos
	list   Pos
	length uint32 // the number of operands
	recordForm
}

type recordForm struct {
	abbreviation abbreviationID
	idWidth      uint8 // the scalars lie this far after start
	code         uint8 // higher ones read as 255, which nothing uses
}

func (r *record) set(code uint64, id abbreviationID, list, length uint64) {
	r.code, r.abbreviation, r.list, r.length = uint8(min(code, 255)), id, Pos(list), uint32(length)
}

// need reports whether the current record has at least n operands, and fails if not.
func (s *stream) need(n uint32) bool {
	if s.record.length < n {
		s.failShort()
		return false
	}
	return true
}

func (s *stream) failShort() {
	s.failEntry(abi.FaultCorrupt, "a record of code %d has too few operands", s.record.code)
}

// pair gives the first two operands of the current record. One that it does not have
// is arbitrary.
func (s *stream) pair() (first, second uint64) {
	r := &s.record
	pos := uint64(r.list)
	if r.abbreviation == unabbreviated {
		w := s.load(pos)
		first, width := shortVBR6(w)
		rest := w >> (width & 63)
		if w&longVBR6 != longVBR6 && rest&longVBR6 != longVBR6 {
			second, _ = shortVBR6(rest)
			return first, second
		}
	}
	a := &s.abbreviations[r.abbreviation]
	switch {
	case a.scalars > 2 || r.length < a.scalars:
		return s.scalars[1], s.scalars[2]
	case a.scalars == 2:
		first = s.scalars[1]
	default:
		first, pos = s.operand(&a.element, pos)
	}
	second, _ = s.operand(&a.element, pos)
	return first, second
}

// fillCurrent is fill for the current record, whose scalars have been decoded already.
func (s *stream) fillCurrent(dst []uint32) {
	if uint32(len(dst)) >= s.abbreviations[s.record.abbreviation].scalars {
		s.fill(dst, &s.record)
		return
	}
	for i := range dst {
		dst[i] = saturate(s.scalars[i+1])
	}
}

// fill decodes the first len(dst) operands of r, which must have as many.
func (s *stream) fill(dst []uint32, r *record) {
	if r.abbreviation == unabbreviated {
		s.fillVBR6(dst, uint64(r.list))
		return
	}
	a := &s.abbreviations[r.abbreviation]
	formats := s.formats[a.first : a.first+a.scalars]
	_, pos := s.operand(&formats[0], uint64(r.start)+uint64(r.idWidth))
	formats = formats[1:]
	for i := range dst {
		f := &a.element
		if i < len(formats) {
			f = &formats[i]
		} else if i == len(formats) {
			pos = uint64(r.list)
		}
		value, next := s.operand(f, pos)
		dst[i], pos = saturate(value), next
	}
}

// text gives the operands of r as bytes, which are valid until its next call.
func (m *Module) text(r *record) []byte {
	n := int(r.length)
	m.bytes = slices.Grow(m.bytes[:0], n+8)
	a := &m.abbreviations[r.abbreviation]
	is8Bit := a.element.encoding == encodingFixed && a.element.width == 8
	others := n // how many operands take the general way
	if is8Bit || a.element.encoding == encodingChar6 {
		others = min(n, int(a.scalars)-1)
	}
	text, pos := m.bytes[:n+8], uint64(r.list)
	if others > 0 {
		mark := m.Mark()
		values := m.push(others)
		m.fill(values, r)
		for i, v := range values {
			text[i] = byte(v)
		}
		m.Release(mark)
	}
	for i := others; i < n && is8Bit; i, pos = i+7, pos+56 {
		binary.LittleEndian.PutUint64(text[i:], m.load(pos))
	}
	for i := others; i < n && !is8Bit; i, pos = i+8, pos+48 {
		w, chunk := m.load(pos), text[i:i+8]
		for j := range chunk {
			chunk[j], w = char6[w&63], w>>6
		}
	}
	return text[:n]
}

// A Mark is a height of the stack that holds decoded operands.
type Mark int

// Mark gives the present height of the stack.
func (m *Module) Mark() Mark { return Mark(len(m.stack)) }

// Release frees each [Node] and list of members that was made since mark. They must not be used afterwards.
func (m *Module) Release(mark Mark) { m.stack = m.stack[:mark] }

func (m *Module) push(n int) []uint32 {
	height := len(m.stack)
	m.stack = slices.Grow(m.stack, n)[:height+n]
	return m.stack[height:]
}

// CountSteps counts the caller's own work as that many operands, and reports whether the total
// is still within [abi.MaxBitcodeOperands].
func (m *Module) CountSteps(n int) bool {
	return m.countOperands(&record{length: uint32(n)}) && !m.Failed()
}

// countOperands counts the operands of r towards [abi.MaxBitcodeOperands], and reports whether
// the total is still within it.
func (m *Module) countOperands(r *record) bool {
	m.operandBudget -= int64(r.length)
	if m.operandBudget < 0 {
		m.failOperands(r)
	}
	return m.operandBudget >= 0
}

func (m *Module) failOperands(r *record) {
	m.Fail(abi.FaultLimit, r.start, "reflection would look at more than %d operands", abi.MaxBitcodeOperands)
}

// operands decodes all of r onto the stack.
func (m *Module) operands(r *record) []uint32 {
	if !m.countOperands(r) {
		return nil
	}
	values := m.push(int(r.length))
	m.fill(values, r)
	return values
}

// name gives the operands of r as text, and counts them towards the limit on operands.
func (m *Module) name(r *record) []byte {
	if !m.countOperands(r) {
		return nil
	}
	return m.text(r)
}
