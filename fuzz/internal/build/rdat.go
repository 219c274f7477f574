package build

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/rootsig"
)

const null = 1<<32 - 1

// The types of RDAT's sections.
const (
	Strings    = 1
	Indexes    = 2
	Resources  = 3
	Functions  = 4
	Bytes      = 5
	Subobjects = 6
)

// A Section is one of RDAT's pools or tables.
type Section struct {
	Type uint32
	Data []byte
}

// Table writes a section of records, which are all as long as the first.
func Table(typ uint32, records ...[]byte) Section {
	stride := 0
	if len(records) > 0 {
		stride = len(records[0])
	}
	return Section{typ, append(Words(uint32(len(records)), uint32(stride)), slices.Concat(records...)...)}
}

// Sections writes RDAT from its sections.
func Sections(sections ...Section) Part {
	p := pool{make([]byte, 8+4*len(sections))}
	header := Words(0x10, uint32(len(sections)))
	for _, s := range sections {
		header = append(header, Words(p.add(append(Words(s.Type, uint32(len(s.Data))), s.Data...)))...)
	}
	copy(p.data, header)
	return Part{"RDAT", p.data}
}

type library struct {
	strings, indexes, bytes pool
}

// RDAT writes the resources, functions and subobjects of s. Functions have the
// longer record of validator 1.8 if long.
func RDAT(s *abi.Shader, long bool) Part {
	var l library
	var resources, functions, subobjects [][]byte
	for i, r := range s.Resources {
		flags := bit(r.GloballyCoherent, 0) | bit(r.Counter, 1) | bit(r.RasterizerOrdered, 2)
		resources = append(resources, Words(uint32(r.Class), uint32(r.Kind), uint32(i),
			uint32(r.Space), uint32(r.Register), upper(r), l.strings.name(r.Name), flags))
	}
	for _, f := range s.Functions {
		const usesDerivatives = 0x100 // which is no feature
		record := Words(l.strings.name(f.MangledName), l.strings.name(f.Name), l.list(f.ResourceIndexes), l.names(f.Dependencies),
			uint32(f.Stage-1), f.PayloadSize, f.AttributeSize, uint32(f.Features), uint32(f.Features>>32)|usesDerivatives, 0, 0)
		if long {
			record = append(record, Words(0, null)...)
		}
		functions = append(functions, record)
	}
	for _, o := range s.Subobjects {
		values := l.values(o)
		subobjects = append(subobjects, append(Words(uint32(o.Kind), l.strings.name(o.Name)), Words(values[:]...)...))
	}
	return Sections(Section{Strings, l.strings.data}, Section{Indexes, l.indexes.data}, Section{Bytes, l.bytes.data},
		Table(Resources, resources...), Table(Functions, functions...), Table(Subobjects, subobjects...),
		Section{99, Words(1, 2, 3)})
}

func (l *library) list(items []uint32) uint32 {
	if len(items) == 0 {
		return null
	}
	return l.indexes.add(append(Words(uint32(len(items))), Words(items...)...)) / 4
}

func (l *library) names(names []string) uint32 {
	var items []uint32
	for _, name := range names {
		items = append(items, l.strings.name(name))
	}
	return l.list(items)
}

func (l *library) values(o abi.Subobject) [4]uint32 {
	switch o.Kind {
	case abi.SubobjectStateObjectConfig:
		return [4]uint32{uint32(o.Flags)}
	case abi.SubobjectGlobalRootSignature, abi.SubobjectLocalRootSignature:
		blob := RootSignature(o.RootSignature).Data
		return [4]uint32{l.bytes.add(blob), uint32(len(blob))}
	case abi.SubobjectAssociation:
		return [4]uint32{l.strings.name(o.Subobject), l.names(o.Exports)}
	case abi.SubobjectShaderConfig:
		return [4]uint32{o.MaxPayloadSize, o.MaxAttributeSize}
	case abi.SubobjectHitGroup:
		return [4]uint32{uint32(o.Type - 1), l.strings.name(o.AnyHit), l.strings.name(o.ClosestHit), l.strings.name(o.Intersection)}
	}
	return [4]uint32{o.MaxRecursionDepth, uint32(o.Flags)}
}

// RootSignature writes RTS0.
func RootSignature(rs *abi.RootSignature) Part {
	blob, err := rootsig.Encode(rs)
	if err != nil {
		panic(err)
	}
	return Part{"RTS0", blob}
}
