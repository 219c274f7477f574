package container

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/wire"
)

// A Builder writes a container from parts. The zero value has no parts and is
// ready for use. It keeps views of the contents that it is given, so they must
// not change until the last call of [Builder.Append]. A Builder that is used
// again allocates nothing.
type Builder struct {
	parts  []pendingPart
	digest [digestSize]byte
	minor  uint16 // the header's minor version
	bare   bool
	err    error // from the first call of Set with a bad tag
}

type pendingPart struct {
	tag      abi.FourCC
	contents []byte
}

func (p *pendingPart) is(tag string) bool { return string(p.tag[:]) == tag }

// Reset removes all parts, and starts an unsigned container of version 1.0.
func (b *Builder) Reset() {
	clear(b.parts)
	*b = Builder{parts: b.parts[:0]}
}

// Load replaces b's parts by those of f, and takes over f's version and digest.
// If f is bare parts, b writes bare parts too. Without an edit, [Builder.Append]
// then gives the same bytes for any file that Microsoft's compilers wrote.
func (b *Builder) Load(f *File) {
	b.Reset()
	b.bare = f.bare
	if !f.bare && f.data != nil {
		b.digest = [digestSize]byte(f.data[digestAt:])
		b.minor = binary.LittleEndian.Uint16(f.data[versionAt+2:])
	}
	for _, p := range f.parts {
		b.parts = append(b.parts, pendingPart{p.Tag, f.Contents(p)})
	}
}

// Set replaces the contents of the first part with a tag such as "RTS0", or adds
// such a part. A new part goes last, except that private data (PRIV) stays at the
// end, as in DXC: it is the one part whose size need not be a multiple of four.
//
// The container is unsigned after an edit, unless its digest was one that tells
// the runtime to skip the check. See [Sign].
func (b *Builder) Set(tag string, contents []byte) {
	if len(tag) != len(abi.FourCC{}) {
		b.err = cmp.Or(b.err, fmt.Errorf("%q: %w", tag, ErrTag))
		return
	}
	b.dropChecksum()
	for i := range b.parts {
		if b.parts[i].is(tag) {
			b.parts[i].contents = contents
			return
		}
	}
	at := len(b.parts)
	if at > 0 && b.parts[at-1].is("PRIV") {
		at--
	}
	b.parts = slices.Insert(b.parts, at, pendingPart{abi.FourCC{tag[0], tag[1], tag[2], tag[3]}, contents})
}

// Remove removes every part with a tag, and reports whether there was one. That
// counts as an edit, as for [Builder.Set].
func (b *Builder) Remove(tag string) bool {
	before := len(b.parts)
	b.parts = slices.DeleteFunc(b.parts, func(p pendingPart) bool { return p.is(tag) })
	if len(b.parts) == before {
		return false
	}
	b.dropChecksum()
	return true
}

func (b *Builder) dropChecksum() {
	if !isBypass(b.digest) {
		b.digest = [digestSize]byte{}
	}
}

// Append appends the container to dst, which must not overlap the contents of
// any part. It returns dst unchanged with [ErrTag] if Set was given a tag that
// is not four bytes long, or with [abi.ErrLimit] for a container that
// [File.Reset] would refuse as too large.
func (b *Builder) Append(dst []byte) ([]byte, error) {
	if b.err != nil {
		return dst, b.err
	}
	tableEnd := offsetsAt + 4*len(b.parts)
	if b.bare {
		tableEnd = 0
	}
	size := int64(tableEnd)
	for _, p := range b.parts {
		size += partHeaderSize + int64(len(p.contents))
	}
	if len(b.parts) > abi.MaxParts || size > abi.MaxFileSize {
		return dst, fmt.Errorf("a container of %d parts and %d bytes is %w (MaxParts, MaxFileSize)", len(b.parts), size, abi.ErrLimit)
	}

	le := binary.LittleEndian
	dst = slices.Grow(dst, int(size))
	if !b.bare {
		dst = append(append(dst, "DXBC"...), b.digest[:]...)
		dst = le.AppendUint16(le.AppendUint16(dst, 1), b.minor)
		dst = le.AppendUint32(le.AppendUint32(dst, uint32(size)), uint32(len(b.parts)))
		at := tableEnd
		for _, p := range b.parts {
			dst = le.AppendUint32(dst, uint32(at))
			at += partHeaderSize + len(p.contents)
		}
	}
	for _, p := range b.parts {
		dst = le.AppendUint32(append(dst, p.tag[:]...), uint32(len(p.contents)))
		dst = append(dst, p.contents...)
	}
	return dst, nil
}

// ErrTag is the error for a part whose tag is not four bytes long.
var ErrTag = errors.New("a part's tag must be four bytes long")

// Sign writes the checksum into the header of the container in data, as DXC's
// validator does when it accepts a shader. It does not validate: sign only what
// was signed before an edit that validation does not depend on. An error is an
// [*abi.FormatError].
func Sign(data []byte) error {
	p := wire.NewPart(abi.FourCC{}, data)
	if !hasHeader(data) {
		p.Fail(abi.FaultWrongKind, 0, "only a container with a header can be signed")
	}
	size, _ := readHeader(&p)
	if !p.OK() {
		return p.Err()
	}
	whole := File{data: data[:size]}
	sum := whole.Sum()
	copy(data[digestAt:], sum[:])
	return nil
}
