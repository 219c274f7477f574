package wire

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// A Part is the contents of one part, and the state of reading them.
type Part struct {
	tag   abi.FourCC
	data  []byte
	spent int64
	err   *abi.FormatError
}

// NewPart starts reading data. The tag only labels errors.
func NewPart(tag abi.FourCC, data []byte) Part { return Part{tag: tag, data: data} }

// All gives the whole of the contents.
func (p *Part) All() Record { return Record{0, p.data} }

// OK reports whether nothing has failed.
func (p *Part) OK() bool { return p.err == nil }

// Err gives the first failure as an [*abi.FormatError], or nil, and forgets it,
// so that a caller may go on to the next record.
func (p *Part) Err() error {
	err := p.err
	if err == nil {
		return nil
	}
	p.err = nil
	return err
}

// Fail records a failure at an offset in the part, unless there is an earlier one.
func (p *Part) Fail(fault abi.Fault, at int64, format string, args ...any) {
	if p.err == nil {
		p.err = &abi.FormatError{Fault: fault, Part: p.tag, Offset: at, Detail: fmt.Sprintf(format, args...)}
	}
}

// Spend counts size bytes against [abi.MaxPartExpansion], and reports whether
// reading may go on.
func (p *Part) Spend(at, size int64) bool {
	p.spent += size
	if p.spent > abi.MaxPartExpansion {
		p.Fail(abi.FaultLimit, at, "the part's tables and names come to more than %d bytes (MaxPartExpansion)", abi.MaxPartExpansion)
	}
	return p.err == nil
}

// Room gives how many more bytes [Part.Spend] allows.
func (p *Part) Room() int64 { return abi.MaxPartExpansion - p.spent }

// Record gives size bytes from offset at of the part.
func (p *Part) Record(at, size int64, what string) Record { return p.Within(p.All(), at, size, what) }

// Within gives size bytes from offset at of outer.
func (p *Part) Within(outer Record, at, size int64, what string) Record {
	if at+size > outer.Len() {
		p.Fail(abi.FaultTruncated, outer.At+at, "%s takes %d bytes, but %d are left", what, size, max(outer.Len()-at, 0))
	}
	if p.err != nil {
		return Record{}
	}
	return Record{outer.At + at, outer.Data[at : at+size : at+size]}
}

// A Shape describes the records of a table.
type Shape struct {
	What    string // in the plural, for messages
	MinSize uint32 // of the earliest version of the record
}

// Table gives count records, stride bytes apart, from offset at of outer. The
// place and stride of an empty table are not looked at.
func (p *Part) Table(outer Record, at int64, count, stride uint32, shape Shape) Table {
	size, left := uint64(count)*uint64(stride), max(outer.Len()-at, 0)
	switch {
	case count == 0 || p.err != nil:
	case stride < shape.MinSize:
		p.Fail(abi.FaultCorrupt, outer.At+at, "%s take at least %d bytes each, not %d", shape.What, shape.MinSize, stride)
	case size > uint64(left):
		p.Fail(abi.FaultTruncated, outer.At+at, "%d %s do not fit in %d bytes", count, shape.What, left)
	case p.Spend(outer.At+at, int64(size)):
		return Table{Record{outer.At + at, outer.Data[at : at+int64(size)]}, int(count), int(stride)}
	}
	return Table{}
}

// Name gives the text from offset at of outer up to the next zero byte.
func (p *Part) Name(outer Record, at uint32) []byte {
	start := outer.At + int64(at)
	if !p.Spend(start, 1) {
		return nil
	}
	text := outer.Data[min(int64(at), outer.Len()):]
	n := bytes.IndexByte(text, 0)
	if n < 0 {
		p.Fail(abi.FaultTruncated, start, "a name does not end within the bytes that hold it")
		p.spent += int64(len(text))
		return nil
	}
	if !p.Spend(start, int64(n)) {
		return nil
	}
	return text[:n:n]
}

// A Record is a run of bytes in a part. Formats grow by adding fields to the end
// of their records, so a field past the end reads as zero.
type Record struct {
	At   int64 // from the start of the part
	Data []byte
}

// Len gives the size of r in bytes.
func (r Record) Len() int64 { return int64(len(r.Data)) }

// End gives the offset in the part of the first byte after r.
func (r Record) End() int64 { return r.At + r.Len() }

// U8 gives the byte at an offset in r.
func (r Record) U8(at int) uint8 {
	if at >= len(r.Data) {
		return 0
	}
	return r.Data[at]
}

// U16 gives the 16-bit field at an offset in r.
func (r Record) U16(at int) uint16 {
	if at+2 > len(r.Data) {
		return 0
	}
	return binary.LittleEndian.Uint16(r.Data[at:])
}

// U32 gives the 32-bit field at an offset in r.
func (r Record) U32(at int) uint32 {
	if at+4 > len(r.Data) {
		return 0
	}
	return binary.LittleEndian.Uint32(r.Data[at:])
}

// A Table is records of one size, back to back.
type Table struct {
	all           Record
	count, stride int
}

// Len gives the number of records.
func (t *Table) Len() int { return t.count }

// Size gives the bytes that the records take together.
func (t *Table) Size() int64 { return t.all.Len() }

// Raw gives all the records, and the size of each.
func (t *Table) Raw() (records []byte, stride int) { return t.all.Data, t.stride }

// Row gives record i.
func (t *Table) Row(i int) Record {
	at := i * t.stride
	return Record{t.all.At + int64(at), t.all.Data[at : at+t.stride]}
}

// Bind sets the registers of res from an inclusive range, which is how every
// part but RDEF spells them. The range of an array that has no register starts
// at [abi.NoRegister] and wraps around.
func (p *Part) Bind(res *abi.Resource, at int64, space, lower, upper uint32) {
	res.Space, res.Register, res.Count = abi.Space(space), abi.Register(lower), abi.Count(upper-lower+1)
	switch {
	case res.Register == abi.NoRegister:
	case abi.Register(upper) == abi.NoRegister:
		res.Count = abi.Unbounded
	case upper < lower:
		p.Fail(abi.FaultCorrupt, at, "a range of registers runs from %d back to %d", lower, upper)
	}
}

// Kind converts DXIL's number for a kind of resource, which may be one that has no name yet.
func Kind(number uint32) abi.Kind { return abi.Kind(min(number, math.MaxUint8)) }

// Stage converts DXIL's number for a kind of shader, which may be one that has no name yet.
func Stage(number uint32) abi.Stage { return abi.Stage(min(number, math.MaxUint8-1) + 1) }

// Extend appends n zero items to *list and returns them.
func Extend[T any](list *[]T, n int) []T {
	start := len(*list)
	*list = slices.Grow(*list, n)[:start+n]
	added := (*list)[start : start+n : start+n]
	clear(added)
	return added
}
