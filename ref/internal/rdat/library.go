package rdat

import (
	"math"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/wire"
)

// A sectionType is DXC's RuntimeDataPartType.
type sectionType uint32

const (
	stringPool     sectionType = 1
	indexPool      sectionType = 2
	resourceTable  sectionType = 3
	functionTable  sectionType = 4
	bytePool       sectionType = 5
	subobjectTable sectionType = 6
)

// tableKinds gives the size of each table's records in their first version.
var tableKinds = map[sectionType]struct {
	what string
	size uint32
}{
	resourceTable:  {"resources", 32},
	functionTable:  {"functions", 44},
	subobjectTable: {"subobjects", 24},
}

// null stands for no string or list.
const null = math.MaxUint32

// A Library is the sections of an RDAT part.
type Library struct {
	part   *wire.Part
	pools  map[sectionType]wire.Span
	tables map[sectionType][]wire.Span
}

// Open finds the sections of data, the contents of an RDAT part. It looks at no record.
func Open(data []byte) (*Library, error) {
	p := &wire.Part{Tag: abi.FourCC([]byte("RDAT")), Data: data}
	l := &Library{p, map[sectionType]wire.Span{}, map[sectionType][]wire.Span{}}
	header := wire.Read[struct{ Version, Sections uint32 }](p, p.All(), 0, "the header")
	if header.Version < 0x10 {
		p.Fail(abi.FaultUnsupported, 0, "version %#x is from before the format's release", header.Version)
	}
	for _, row := range p.Table(p.All(), 8, header.Sections, 4, 4, "section offsets") {
		l.addSection(int64(wire.Decode[uint32](p, row)))
	}
	if p.Err != nil {
		return nil, p.Err
	}
	return l, nil
}

// addSection lets a later section of a type replace an earlier, as DXC does.
func (l *Library) addSection(at int64) {
	p := l.part
	header := wire.Read[struct {
		Type sectionType
		Size uint32
	}](p, p.All(), at, "a section's header")
	body := p.Sub(p.All(), at+8, int64(header.Size), "a section")
	if kind, isTable := tableKinds[header.Type]; isTable {
		table := wire.Read[struct{ Count, Stride uint32 }](p, body, 0, "a table's header")
		l.tables[header.Type] = p.Table(body, 8, table.Count, table.Stride, kind.size, kind.what)
	} else {
		l.pools[header.Type] = body
	}
}

func (l *Library) name(ref uint32) string {
	if ref == null {
		return ""
	}
	return l.part.Name(l.pools[stringPool], ref)
}

// list reads a list of the index pool: its length, then its items.
func (l *Library) list(ref uint32) []uint32 {
	if ref == null {
		return nil
	}
	pool, at := l.pools[indexPool], 4*int64(ref)
	count := wire.Read[uint32](l.part, pool, at, "a list's length")
	var items []uint32
	for _, row := range l.part.Table(pool, at+4, count, 4, 4, "list items") {
		items = append(items, wire.Decode[uint32](l.part, row))
	}
	return items
}

func (l *Library) names(ref uint32) []string {
	var names []string
	for _, item := range l.list(ref) {
		if l.part.Err != nil {
			break
		}
		names = append(names, l.name(item))
	}
	return names
}

// done ends the reading of a record or table, and gives its error.
func (l *Library) done() error {
	err := l.part.Err
	l.part.Err = nil
	return err
}
