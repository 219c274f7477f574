package rootsig

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// The sizes in bytes of the records that are alike in every version.
const (
	headerSize    = 24
	parameterSize = 12
	tableSize     = 8
	constantsSize = 12
)

// recordSizes are the sizes in bytes of the records that grew between versions.
type recordSizes struct{ descriptor, descriptorRange, sampler uint32 }

func sizesOf(v abi.RootVersion) (sizes recordSizes, known bool) {
	switch v {
	case abi.RootVersion10:
		return recordSizes{8, 20, 52}, true
	case abi.RootVersion11:
		return recordSizes{12, 24, 52}, true
	case abi.RootVersion12:
		return recordSizes{12, 24, 56}, true
	}
	return recordSizes{}, false
}

// A Decoder reads serialized root signatures. Once it has grown to fit its
// input it allocates nothing on success. The zero value is ready for use.
type Decoder struct {
	// Results are cut from these arenas (ref/rootsig allocates each one;
	// BenchmarkRootSignature).
	signatures []abi.RootSignature
	parameters []abi.RootParameter
	ranges     []abi.DescriptorRange
	samplers   []abi.StaticSampler
}

// Reset invalidates every earlier result, and reuses its memory.
func (d *Decoder) Reset() {
	d.signatures, d.parameters = d.signatures[:0], d.parameters[:0]
	d.ranges, d.samplers = d.ranges[:0], d.samplers[:0]
}

// Decode reads the contents of an RTS0 part. The result lasts until
// [Decoder.Reset], whatever is decoded meanwhile, and its size is linear in the
// blob's. It need not be valid: see [Validate]. An error is an [*abi.FormatError].
func (d *Decoder) Decode(blob []byte) (*abi.RootSignature, error) {
	if len(blob) < headerSize {
		return nil, faultAt(abi.FaultTruncated, 0, "a root signature has at least %d bytes, and this has %d", headerSize, len(blob))
	}
	version := abi.RootVersion(word(blob, 0))
	sizes, known := sizesOf(version)
	if !known {
		return nil, faultAt(abi.FaultUnsupported, 0, "root signature version %d is not 1.0, 1.1 or 1.2", uint32(version))
	}
	r := blobReader{blob: blob, sizes: sizes, flagged: version != abi.RootVersion10}
	rs := &take(&d.signatures, 1)[0]
	*rs = abi.RootSignature{Version: version, Flags: abi.RootFlags(word(blob, 5))}

	at, n, err := r.list(4, parameterSize, "parameters")
	if err != nil {
		return nil, err
	}
	rs.Parameters = take(&d.parameters, n)
	for i := range n {
		if err := r.parameter(&rs.Parameters[i], at+i*parameterSize, &d.ranges); err != nil {
			return nil, err
		}
	}

	at, n, err = r.list(12, sizes.sampler, "static samplers")
	if err != nil {
		return nil, err
	}
	rs.Samplers = take(&d.samplers, n)
	for i := range n {
		rs.Samplers[i] = decodeSampler(blob[at+i*int(sizes.sampler):][:sizes.sampler])
	}
	return rs, nil
}

// take extends an arena by n items, which the caller must overwrite. Slices
// taken earlier stay valid when the arena moves.
func take[T any](arena *[]T, n int) []T {
	if n == 0 {
		return nil
	}
	start := len(*arena)
	*arena = slices.Grow(*arena, n)[:start+n]
	return (*arena)[start : start+n : start+n]
}

// A blobReader follows the offsets in one blob.
type blobReader struct {
	blob       []byte
	sizes      recordSizes
	flagged    bool // ranges and root descriptors have flags
	entries    int  // parameters, ranges and samplers so far
	rangeBytes uint64
}

// list reads the count and offset at field, and checks that the records exist.
func (r *blobReader) list(field int, size uint32, what string) (at, n int, err error) {
	count, offset := word(r.blob[field:], 0), word(r.blob[field:], 1)
	switch {
	case count == 0:
		return 0, 0, nil
	case uint64(offset)+uint64(count)*uint64(size) > uint64(len(r.blob)):
		return 0, 0, faultAt(abi.FaultTruncated, field, "%d %s at %#x do not fit in %d bytes", count, what, offset, len(r.blob))
	}
	r.entries += int(count)
	if r.entries > abi.MaxRootEntries {
		return 0, 0, faultAt(abi.FaultLimit, field, "more than %d parameters, ranges and static samplers", abi.MaxRootEntries)
	}
	return int(offset), int(count), nil
}

func (r *blobReader) parameter(p *abi.RootParameter, at int, ranges *[]abi.DescriptorRange) error {
	record := r.blob[at:][:parameterSize]
	*p = abi.RootParameter{Type: abi.ParameterType(word(record, 0)), Visibility: abi.Visibility(word(record, 1))}
	size := r.sizes.descriptor
	switch {
	case p.Type > abi.ParameterUAV:
		return faultAt(abi.FaultCorrupt, at, "%d is not a type of root parameter", uint32(p.Type))
	case p.Type == abi.ParameterTable:
		size = tableSize
	case p.Type == abi.ParameterConstants:
		size = constantsSize
	}
	offset := word(record, 2)
	if uint64(offset)+uint64(size) > uint64(len(r.blob)) {
		return faultAt(abi.FaultTruncated, at+8, "a parameter at %#x does not fit in %d bytes", offset, len(r.blob))
	}
	if p.Type == abi.ParameterTable {
		return r.table(p, int(offset), ranges)
	}
	body := r.blob[offset:]
	p.Register, p.Space = word(body, 0), word(body, 1)
	if p.Type == abi.ParameterConstants {
		p.Count = word(body, 2)
	} else if r.flagged {
		p.Flags = abi.DescriptorFlags(word(body, 2))
	}
	return nil
}

func (r *blobReader) table(p *abi.RootParameter, field int, ranges *[]abi.DescriptorRange) error {
	size := int(r.sizes.descriptorRange)
	at, n, err := r.list(field, r.sizes.descriptorRange, "ranges")
	if err != nil {
		return err
	}
	// Tables that point at the same bytes could make a small blob a huge result.
	r.rangeBytes += uint64(n * size)
	if r.rangeBytes > uint64(len(r.blob)) {
		return faultAt(abi.FaultCorrupt, field, "the tables have more ranges than %d bytes can hold", len(r.blob))
	}
	p.Ranges = take(ranges, n)
	for i := range n {
		record := r.blob[at+i*size:][:size]
		class := word(record, 0)
		if class > uint32(abi.ClassSampler) {
			return faultAt(abi.FaultCorrupt, at+i*size, "%d is not a type of descriptor range", class)
		}
		p.Ranges[i] = abi.DescriptorRange{
			Class: abi.Class(class), Count: abi.Count(word(record, 1)),
			Register: word(record, 2), Space: word(record, 3), Offset: abi.Count(word(record, size/4-1)),
		}
		if r.flagged {
			p.Ranges[i].Flags = abi.DescriptorFlags(word(record, 4))
		}
	}
	return nil
}

func decodeSampler(record []byte) abi.StaticSampler {
	lod := func(i int) abi.LOD { return abi.LOD(math.Float32frombits(word(record, i))) }
	s := abi.StaticSampler{
		Filter:         abi.Filter(word(record, 0)),
		AddressU:       abi.AddressMode(word(record, 1)),
		AddressV:       abi.AddressMode(word(record, 2)),
		AddressW:       abi.AddressMode(word(record, 3)),
		MipLODBias:     lod(4),
		MaxAnisotropy:  word(record, 5),
		ComparisonFunc: abi.ComparisonFunc(word(record, 6)),
		BorderColor:    abi.BorderColor(word(record, 7)),
		MinLOD:         lod(8),
		MaxLOD:         lod(9),
		Register:       word(record, 10),
		Space:          word(record, 11),
		Visibility:     abi.Visibility(word(record, 12)),
	}
	if len(record) > 13*4 {
		s.Flags = abi.SamplerFlags(word(record, 13))
	}
	return s
}

func word(record []byte, i int) uint32 { return binary.LittleEndian.Uint32(record[4*i:]) }

func faultAt(fault abi.Fault, offset int, format string, args ...any) error {
	return &abi.FormatError{Fault: fault, Part: abi.FourCC{'R', 'T', 'S', '0'}, Offset: int64(offset), Detail: fmt.Sprintf(format, args...)}
}
