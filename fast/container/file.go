package container

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/wire"
)

// Offsets in the header.
const (
	digestAt  = 4
	versionAt = 20
	sizeAt    = 24
	countAt   = 28
	offsetsAt = 32
)

const partHeaderSize = 8

// A File is the table of contents of a container or of bare parts. The zero
// value has no parts. A File that is used again allocates nothing.
type File struct {
	data  []byte // up to the size in the header
	parts []abi.Part
	bare  bool
}

// Reset reads the table of contents of data, and keeps a view of it. Bytes after
// the size that the header states are ignored. An error is an
// [*abi.FormatError], and leaves f without parts.
func (f *File) Reset(data []byte) error {
	f.data, f.parts, f.bare = data, f.parts[:0], false
	p := wire.NewPart(abi.FourCC{}, data)
	switch {
	case len(data) > abi.MaxFileSize:
		p.Fail(abi.FaultLimit, 0, "the file has more than %d bytes (MaxFileSize)", abi.MaxFileSize)
	case hasHeader(data):
		f.readTable(&p)
	case startsWithReflection(data):
		f.readBare(&p)
	default:
		p.Fail(abi.FaultWrongKind, 0, "%s, not a shader container", describe(data))
	}
	err := p.Err()
	if err != nil {
		*f = File{parts: f.parts[:0]}
	}
	return err
}

// readHeader checks the header, and gives the container's size in bytes and its number of parts.
func readHeader(p *wire.Part) (size int64, count uint32) {
	header := p.Record(0, offsetsAt, "the header")
	major, size, count := header.U16(versionAt), int64(header.U32(sizeAt)), header.U32(countAt)
	switch {
	case !p.OK():
	case major != 1:
		p.Fail(abi.FaultUnsupported, versionAt, "container version %d.%d", major, header.U16(versionAt+2))
	case size > p.All().Len():
		p.Fail(abi.FaultTruncated, sizeAt, "the container takes %d bytes, but the file has %d", size, p.All().Len())
	case size < offsetsAt:
		p.Fail(abi.FaultCorrupt, sizeAt, "a size of %d bytes does not cover the header", size)
	case int64(count) > (size-offsetsAt)/4:
		p.Fail(abi.FaultTruncated, countAt, "the offsets of %d parts do not fit in %d bytes", count, size-offsetsAt)
	}
	return size, count
}

func (f *File) readTable(p *wire.Part) {
	size, count := readHeader(p)
	if !p.OK() {
		return
	}
	f.data = f.data[:size]
	end := offsetsAt + 4*int(count)
	for at := offsetsAt; at < end && p.OK(); at += 4 {
		start := int64(p.All().U32(at))
		if start < int64(end) {
			p.Fail(abi.FaultCorrupt, int64(at), "a part at offset %d would be inside the header", start)
		}
		f.addPart(p, start)
	}
}

func (f *File) readBare(p *wire.Part) {
	f.bare = true
	for at := int64(0); at < int64(len(f.data)) && p.OK(); {
		at = f.addPart(p, at)
	}
}

// addPart appends the part whose header is at the given offset, and returns the offset of its end.
func (f *File) addPart(p *wire.Part, at int64) int64 {
	all := wire.Record{Data: f.data}
	header := p.Within(all, at, partHeaderSize, "a part's header")
	if !p.OK() {
		return 0
	}
	tag, size := abi.FourCC(header.Data), header.U32(4)
	end := header.End() + int64(size)
	switch {
	case end > all.Len():
		p.Fail(abi.FaultTruncated, at, "part %s takes %d bytes, but %d are left", tag.String(), size, all.Len()-header.End())
	case len(f.parts) == abi.MaxParts:
		p.Fail(abi.FaultLimit, at, "more than %d parts (MaxParts)", abi.MaxParts)
	default:
		f.parts = append(f.parts, abi.Part{Tag: tag, Offset: uint32(header.End()), Size: size, Unknown: !known(tag)})
	}
	return end
}

// known reports whether Microsoft's compilers write parts with this tag.
func known(tag abi.FourCC) bool {
	switch string(tag[:]) {
	case "DXIL", "STAT", "PSV0", "RDAT", "RTS0", "SFI0", "ISG1", "OSG1", "PSG1", "HASH",
		"ILDB", "ILDN", "PRIV", "VERS", "SRCI", "PDBI",
		"SHDR", "SHEX", "RDEF", "ISGN", "OSGN", "OSG5", "PCSG", "IFCE", "Aon9", "XNAP", "XNAS",
		"SDBG", "SPDB", "FX10", "LIBF", "LIBH", "LFS0":
		return true
	}
	return false
}

// Bare reports whether the parts came without a header, as from dxc -Fre.
func (f *File) Bare() bool { return f.bare }

// Parts lists the parts in the order of the table of contents. The list lasts
// until the next Reset.
func (f *File) Parts() []abi.Part { return f.parts }

// Contents gives the bytes of one of [File.Parts].
func (f *File) Contents(p abi.Part) []byte {
	return f.data[p.Offset : p.Offset+p.Size : p.Offset+p.Size]
}

// Find gives the contents of the first part with a tag such as "RTS0".
func (f *File) Find(tag string) (contents []byte, found bool) {
	for i := range f.parts {
		if p := &f.parts[i]; string(p.Tag[:]) == tag {
			return f.Contents(*p), true
		}
	}
	return nil, false
}
