package container

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/wire"
)

// A File is the table of contents of a container or of bare parts.
type File struct {
	data  []byte
	parts []abi.Part
	bare  bool
}

// header is DXC's DxilContainerHeader. The offsets of the parts follow it.
type header struct {
	Magic        abi.FourCC
	Digest       [16]byte
	Major, Minor uint16 // at 20
	Size         uint32 // at 24
	Parts        uint32 // at 28
}

const headerSize = 32

// knownTags are those of the parts that Microsoft's compilers write.
var knownTags = []string{
	"Aon9", "DXIL", "FX10", "HASH", "IFCE", "ILDB", "ILDN", "ISG1", "ISGN", "LFS0", "LIBF",
	"LIBH", "OSG1", "OSG5", "OSGN", "PCSG", "PDBI", "PRIV", "PSG1", "PSV0", "RDAT", "RDEF",
	"RTS0", "SDBG", "SFI0", "SHDR", "SHEX", "SPDB", "SRCI", "STAT", "VERS", "XNAP", "XNAS",
}

// Parse reads the table of contents of data. An error is an [*abi.FormatError].
func Parse(data []byte) (*File, error) {
	f, p := &File{data: data}, &wire.Part{Data: data}
	switch {
	case len(data) > abi.MaxFileSize:
		p.Fail(abi.FaultLimit, 0, "the file has more than %d bytes (MaxFileSize)", abi.MaxFileSize)
	case isContainer(data):
		f.readContainer(p)
	case isBareParts(data):
		f.bare = true
		for at := int64(0); at < p.All().End && p.Err == nil; {
			at = f.readPart(p, at)
		}
	default:
		p.Fail(abi.FaultWrongKind, 0, "%s, not a shader container", kindOfFile(data))
	}
	if p.Err != nil {
		return nil, p.Err
	}
	return f, nil
}

func readHeader(p *wire.Part) header {
	h := wire.Read[header](p, p.All(), 0, "the header")
	switch {
	case h.Major != 1:
		p.Fail(abi.FaultUnsupported, 20, "container version %d.%d", h.Major, h.Minor)
	case int64(h.Size) > p.All().End:
		p.Fail(abi.FaultTruncated, 24, "the container takes %d bytes, but the file has %d", h.Size, len(p.Data))
	case h.Size < headerSize:
		p.Fail(abi.FaultCorrupt, 24, "a size of %d bytes does not cover the header", h.Size)
	case headerSize+4*int64(h.Parts) > int64(h.Size):
		p.Fail(abi.FaultTruncated, 28, "the offsets of %d parts do not fit in %d bytes", h.Parts, h.Size-headerSize)
	}
	return h
}

func (f *File) readContainer(p *wire.Part) {
	h := readHeader(p)
	if p.Err != nil {
		return
	}
	// Any bytes that follow the container in the file are ignored.
	f.data, p.Data = f.data[:h.Size], f.data[:h.Size]
	tableEnd := headerSize + 4*int64(h.Parts)
	for entry := int64(headerSize); entry < tableEnd && p.Err == nil; entry += 4 {
		at := int64(wire.Read[uint32](p, p.All(), entry, "a part's offset"))
		if at < tableEnd {
			p.Fail(abi.FaultCorrupt, entry, "a part at offset %d would be inside the header", at)
		}
		f.readPart(p, at)
	}
}

func (f *File) readPart(p *wire.Part, at int64) (end int64) {
	h := wire.Read[struct {
		Tag  abi.FourCC
		Size uint32
	}](p, p.All(), at, "a part's header")
	start := at + 8
	if left := p.All().End - start; int64(h.Size) > left {
		p.Fail(abi.FaultTruncated, at, "part %s takes %d bytes, but %d are left", h.Tag, h.Size, left)
	}
	f.parts = append(f.parts, abi.Part{
		Tag: h.Tag, Offset: uint32(start), Size: h.Size,
		Unknown: !slices.Contains(knownTags, string(h.Tag[:])),
	})
	if len(f.parts) > abi.MaxParts {
		p.Fail(abi.FaultLimit, at, "more than %d parts (MaxParts)", abi.MaxParts)
	}
	return start + int64(h.Size)
}

// Bare reports whether the parts came without a header, as from dxc -Fre.
func (f *File) Bare() bool { return f.bare }

// Parts lists the parts in the order of the table of contents.
func (f *File) Parts() []abi.Part { return slices.Clone(f.parts) }

// Find gives the contents of the first part with a tag such as "RTS0".
func (f *File) Find(tag string) (contents []byte, found bool) {
	for _, p := range f.parts {
		if string(p.Tag[:]) == tag {
			return slices.Clip(f.data[p.Offset:][:p.Size]), true
		}
	}
	return nil, false
}
