package container

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/wire"
)

// ErrTag is the error for a part whose tag is not four bytes long.
var ErrTag = errors.New("a part's tag must be four bytes long")

// A Builder writes a container from parts. The zero value has no parts.
type Builder struct {
	header  header
	bare    bool
	parts   []builderPart
	badTags []string
}

type builderPart struct {
	tag      string
	contents []byte
}

// Edit gives a Builder with f's parts, version and digest.
func (f *File) Edit() *Builder {
	b := &Builder{bare: f.bare}
	if !f.bare {
		binary.Decode(f.data, binary.LittleEndian, &b.header) // Parse has checked the size.
	}
	for _, p := range f.parts {
		b.parts = append(b.parts, builderPart{string(p.Tag[:]), f.data[p.Offset:][:p.Size]})
	}
	return b
}

// Set replaces the first part with a tag, or adds one. As in DXC's
// DxcContainerBuilder::AddPart, private data stays last.
func (b *Builder) Set(tag string, contents []byte) {
	part, last := builderPart{tag, contents}, len(b.parts)-1
	switch existing := b.index(tag); {
	case len(tag) != 4:
		b.badTags = append(b.badTags, tag)
	case existing >= 0:
		b.parts[existing] = part
	case last >= 0 && b.parts[last].tag == "PRIV":
		b.parts = slices.Insert(b.parts, last, part)
	default:
		b.parts = append(b.parts, part)
	}
	b.unsign()
}

// Remove removes every part with a tag, and reports whether there was one.
func (b *Builder) Remove(tag string) (removed bool) {
	for i := b.index(tag); i >= 0; i = b.index(tag) {
		b.parts, removed = slices.Delete(b.parts, i, i+1), true
		b.unsign()
	}
	return removed
}

func (b *Builder) index(tag string) int {
	return slices.IndexFunc(b.parts, func(p builderPart) bool { return p.tag == tag })
}

// unsign clears a checksum, which an edit makes wrong. The two bypass values
// do not depend on the contents, so they stay.
func (b *Builder) unsign() {
	digest := b.header.Digest[:]
	if bytes.Count(digest, []byte{1}) != 16 && bytes.Count(digest, []byte{2}) != 16 {
		clear(digest)
	}
}

// Bytes gives the container: the header, the offset of each part, and then the
// parts with nothing between them. An error is [ErrTag] or [abi.ErrLimit].
func (b *Builder) Bytes() ([]byte, error) {
	if len(b.badTags) > 0 {
		return nil, fmt.Errorf("%q: %w", b.badTags[0], ErrTag)
	}
	var table, body []byte
	bodyAt := headerSize + 4*len(b.parts)
	for _, p := range b.parts {
		table = binary.LittleEndian.AppendUint32(table, uint32(bodyAt+len(body)))
		body = append(body, p.tag...)
		body = binary.LittleEndian.AppendUint32(body, uint32(len(p.contents)))
		body = append(body, p.contents...)
	}
	data := body
	if !b.bare {
		h := b.header
		h.Magic, h.Major = abi.FourCC([]byte("DXBC")), 1
		h.Size, h.Parts = uint32(bodyAt+len(body)), uint32(len(b.parts))
		start, _ := binary.Append(nil, binary.LittleEndian, h) // This cannot fail for a struct of numbers.
		data = slices.Concat(start, table, body)
	}
	if len(b.parts) > abi.MaxParts || len(data) > abi.MaxFileSize {
		return nil, fmt.Errorf("a container of %d parts and %d bytes is %w (MaxParts, MaxFileSize)", len(b.parts), len(data), abi.ErrLimit)
	}
	return data, nil
}

// Sign writes the checksum into the header of the container in data. An error
// is an [*abi.FormatError].
func Sign(data []byte) error {
	p := &wire.Part{Data: data}
	if !isContainer(data) {
		p.Fail(abi.FaultWrongKind, 0, "only a container with a header can be signed")
	}
	h := readHeader(p)
	if p.Err != nil {
		return p.Err
	}
	sum := (&File{data: data[:h.Size]}).Sum()
	copy(data[4:], sum[:])
	return nil
}
