package rdat

import (
	"math"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/arena"
	"github.com/dxabi/dxabi/fast/internal/wire"
)

const (
	firstVersion = 0x10
	nullRef      = math.MaxUint32
)

// A sectionType is DXC's RuntimeDataPartType.
type sectionType uint32

const (
	sectionStrings    sectionType = 1
	sectionIndexes    sectionType = 2
	sectionResources  sectionType = 3
	sectionFunctions  sectionType = 4
	sectionBytes      sectionType = 5
	sectionSubobjects sectionType = 6
)

// A Reader reads one RDAT part at a time. The zero value is ready for Reset.
type Reader struct {
	sections

	exports [][]byte            // of the latest subobject
	names   arena.Arena[string] // the functions' lists of names
	used    arena.Arena[uint32] // the functions' lists of resources
}

type sections struct {
	part                             wire.Part
	strings, indexes, bytes          wire.Record
	resources, functions, subobjects wire.Table
}

// Reset finds the sections of data, the contents of an RDAT part. It looks at
// no record. After an error, the reader holds nothing.
func (r *Reader) Reset(data []byte) error {
	r.sections = sections{part: wire.NewPart(abi.FourCC{'R', 'D', 'A', 'T'}, data)}
	r.names.Reset()
	r.used.Reset()
	p := &r.part
	header := p.Record(0, 8, "the header")
	if version := header.U32(0); version < firstVersion && p.OK() {
		p.Fail(abi.FaultUnsupported, 0, "version %#x is from before the format's release", version)
	}
	offsets := p.Table(p.All(), 8, header.U32(4), 4, wire.Shape{What: "section offsets", MinSize: 4})
	for i := 0; i < offsets.Len() && p.OK(); i++ {
		head := p.Record(int64(offsets.Row(i).U32(0)), 8, "a section's header")
		r.addSection(sectionType(head.U32(0)), p.Record(head.End(), int64(head.U32(4)), "a section"))
	}
	err := p.Err()
	if err != nil {
		r.sections = sections{}
	}
	return err
}

func (r *Reader) addSection(kind sectionType, body wire.Record) {
	switch kind {
	case sectionStrings:
		r.strings = body
	case sectionIndexes:
		r.indexes = body
	case sectionBytes:
		r.bytes = body
	case sectionResources:
		r.resources = r.table(body, wire.Shape{What: "resources", MinSize: 32})
	case sectionFunctions:
		r.functions = r.table(body, wire.Shape{What: "functions", MinSize: 44})
	case sectionSubobjects:
		r.subobjects = r.table(body, wire.Shape{What: "subobjects", MinSize: 24})
	}
}

func (r *Reader) table(body wire.Record, shape wire.Shape) wire.Table {
	header := r.part.Within(body, 0, 8, "a table's header")
	return r.part.Table(body, 8, header.U32(0), header.U32(4), shape)
}

func (r *Reader) name(ref uint32) []byte {
	if ref == nullRef {
		return nil
	}
	return r.part.Name(r.strings, ref)
}

func (r *Reader) list(ref uint32) wire.Table {
	if ref == nullRef {
		return wire.Table{}
	}
	at := 4 * int64(ref)
	count := r.part.Within(r.indexes, at, 4, "a list's length").U32(0)
	return r.part.Table(r.indexes, at+4, count, 4, wire.Shape{What: "list items", MinSize: 4})
}
