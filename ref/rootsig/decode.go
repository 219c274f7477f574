package rootsig

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/dxabi/dxabi/fast/abi"
)

// The records, field for field. Offsets count from the start of the blob.
type (
	list struct{ Count, Offset uint32 }

	header struct {
		Version              abi.RootVersion
		Parameters, Samplers list
		Flags                abi.RootFlags
	}
	parameter struct {
		Type       abi.ParameterType
		Visibility abi.Visibility
		Offset     uint32 // of a list of ranges, of constants or of a descriptor
	}
	constants    struct{ Register, Space, Count uint32 }
	descriptor10 struct{ Register, Space uint32 }
	descriptor11 struct {
		Register, Space uint32
		Flags           abi.DescriptorFlags
	}
	range10 struct{ Class, Count, Register, Space, Offset uint32 }
	range11 struct{ Class, Count, Register, Space, Flags, Offset uint32 }

	sampler10 struct {
		Filter                       abi.Filter
		AddressU, AddressV, AddressW abi.AddressMode
		MipLODBias                   lodBits
		MaxAnisotropy                uint32
		ComparisonFunc               abi.ComparisonFunc
		BorderColor                  abi.BorderColor
		MinLOD, MaxLOD               lodBits
		Register, Space              uint32
		Visibility                   abi.Visibility
	}
	sampler12 struct {
		Common sampler10
		Flags  abi.SamplerFlags
	}
)

// lodBits is a float read as a word, since package binary would change a signalling NaN.
type lodBits uint32

func (b lodBits) value() abi.LOD { return abi.LOD(math.Float32frombits(uint32(b))) }

// A decoder holds a blob and what has been read of it.
type decoder struct {
	blob       []byte
	version    abi.RootVersion
	entries    int64 // parameters, ranges and samplers
	rangeBytes int64
}

// Decode reads the contents of an RTS0 part. An error is an [*abi.FormatError].
func Decode(blob []byte) (*abi.RootSignature, error) {
	d := &decoder{blob: blob}
	h, ok := read[header](d, 0)
	if !ok {
		return nil, fail(abi.FaultTruncated, 0, "a root signature has at least %d bytes, and this has %d", binary.Size(h), len(blob))
	}
	if h.Version < abi.RootVersion10 || h.Version > abi.RootVersion12 {
		return nil, fail(abi.FaultUnsupported, 0, "root signature version %d is not 1.0, 1.1 or 1.2", uint32(h.Version))
	}
	d.version = h.Version
	rs := &abi.RootSignature{Version: h.Version, Flags: h.Flags}

	parameters, err := readList[parameter](d, h.Parameters, 4, "parameters")
	if err != nil {
		return nil, err
	}
	for i, record := range parameters {
		p, err := d.parameter(record, int64(h.Parameters.Offset)+int64(i*binary.Size(record)))
		if err != nil {
			return nil, err
		}
		rs.Parameters = append(rs.Parameters, p)
	}
	rs.Samplers, err = d.samplers(h.Samplers)
	if err != nil {
		return nil, err
	}
	return rs, nil
}

func (d *decoder) parameter(record parameter, at int64) (p abi.RootParameter, err error) {
	p.Type, p.Visibility = record.Type, record.Visibility
	var ok bool
	switch {
	case p.Type > abi.ParameterUAV:
		return p, fail(abi.FaultCorrupt, at, "%d is not a type of root parameter", uint32(p.Type))
	case p.Type == abi.ParameterTable:
		var ranges list
		ranges, ok = read[list](d, record.Offset)
		if ok {
			p.Ranges, err = d.ranges(ranges, int64(record.Offset))
		}
	case p.Type == abi.ParameterConstants:
		var c constants
		c, ok = read[constants](d, record.Offset)
		p.Register, p.Space, p.Count = c.Register, c.Space, c.Count
	case d.version == abi.RootVersion10:
		var r descriptor10
		r, ok = read[descriptor10](d, record.Offset)
		p.Register, p.Space = r.Register, r.Space
	default:
		var r descriptor11
		r, ok = read[descriptor11](d, record.Offset)
		p.Register, p.Space, p.Flags = r.Register, r.Space, r.Flags
	}
	if !ok {
		return p, fail(abi.FaultTruncated, at+8, "a parameter at %#x does not fit in %d bytes", record.Offset, len(d.blob))
	}
	return p, err
}

func (d *decoder) ranges(l list, at int64) (ranges []abi.DescriptorRange, err error) {
	var records []range11
	size := int64(binary.Size(range11{}))
	if d.version == abi.RootVersion10 {
		var old []range10
		size = int64(binary.Size(range10{}))
		old, err = readList[range10](d, l, at, "ranges")
		for _, r := range old {
			records = append(records, range11{r.Class, r.Count, r.Register, r.Space, 0, r.Offset})
		}
	} else {
		records, err = readList[range11](d, l, at, "ranges")
	}
	if err != nil {
		return nil, err
	}
	// Tables may share bytes, but not so as to have more ranges than the blob could hold.
	d.rangeBytes += int64(l.Count) * size
	if d.rangeBytes > int64(len(d.blob)) {
		return nil, fail(abi.FaultCorrupt, at, "the tables have more ranges than %d bytes can hold", len(d.blob))
	}
	for i, r := range records {
		if r.Class > uint32(abi.ClassSampler) {
			return nil, fail(abi.FaultCorrupt, int64(l.Offset)+int64(i)*size, "%d is not a type of descriptor range", r.Class)
		}
		ranges = append(ranges, abi.DescriptorRange{
			Class: abi.Class(r.Class), Space: r.Space, Register: r.Register,
			Count: abi.Count(r.Count), Offset: abi.Count(r.Offset), Flags: abi.DescriptorFlags(r.Flags),
		})
	}
	return ranges, nil
}

func (d *decoder) samplers(l list) (samplers []abi.StaticSampler, err error) {
	const at = 12 // of l, in the header
	var records []sampler12
	if d.version == abi.RootVersion12 {
		records, err = readList[sampler12](d, l, at, "static samplers")
	} else {
		var old []sampler10
		old, err = readList[sampler10](d, l, at, "static samplers")
		for _, s := range old {
			records = append(records, sampler12{Common: s})
		}
	}
	for _, record := range records {
		s := record.Common
		samplers = append(samplers, abi.StaticSampler{
			Space: s.Space, Register: s.Register, Visibility: s.Visibility, Filter: s.Filter,
			AddressU: s.AddressU, AddressV: s.AddressV, AddressW: s.AddressW,
			MipLODBias: s.MipLODBias.value(), MinLOD: s.MinLOD.value(), MaxLOD: s.MaxLOD.value(),
			MaxAnisotropy: s.MaxAnisotropy, ComparisonFunc: s.ComparisonFunc, BorderColor: s.BorderColor,
			Flags: record.Flags,
		})
	}
	return samplers, err
}

// read gives the record at offset, if the blob holds all of it.
func read[T any](d *decoder, offset uint32) (record T, ok bool) {
	if int64(offset) > int64(len(d.blob)) {
		return record, false
	}
	_, err := binary.Decode(d.blob[offset:], binary.LittleEndian, &record)
	return record, err == nil
}

// readList gives the records of l, which itself lies at offset at. The offset of
// an empty list means nothing.
func readList[T any](d *decoder, l list, at int64, what string) ([]T, error) {
	if l.Count == 0 {
		return nil, nil
	}
	var record T
	if int64(l.Offset)+int64(l.Count)*int64(binary.Size(record)) > int64(len(d.blob)) {
		return nil, fail(abi.FaultTruncated, at, "%d %s at %#x do not fit in %d bytes", l.Count, what, l.Offset, len(d.blob))
	}
	d.entries += int64(l.Count)
	if d.entries > abi.MaxRootEntries {
		return nil, fail(abi.FaultLimit, at, "more than %d parameters, ranges and static samplers", abi.MaxRootEntries)
	}
	records := make([]T, l.Count)
	_, err := binary.Decode(d.blob[l.Offset:], binary.LittleEndian, records)
	return records, err
}

func fail(fault abi.Fault, offset int64, format string, args ...any) error {
	return &abi.FormatError{Fault: fault, Part: abi.FourCC([]byte("RTS0")), Offset: offset, Detail: fmt.Sprintf(format, args...)}
}
