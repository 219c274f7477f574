package codeview

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/wire"
)

const magic = "Microsoft C/C++ MSF 7.00\r\n\x1aDS\x00\x00\x00"

// The streams that have fixed numbers.
const (
	infoStream  = 1
	typesStream = 2
	itemsStream = 4
)

// These label the place of an error.
var (
	tagFile    = abi.FourCC{'M', 'S', 'F', '7'}
	tagInfo    = abi.FourCC{'I', 'N', 'F', 'O'}
	tagTypes   = abi.FourCC{'T', 'Y', 'P', 'E'}
	tagItems   = abi.FourCC{'I', 'T', 'E', 'M'}
	tagStrings = abi.FourCC{'N', 'A', 'M', 'E'}
)

// A directory assigns the blocks of a PDB to its streams.
type directory struct {
	file      []byte
	blockSize int64
	sizes     []byte // of each stream, as 32-bit words
	blocks    []byte // the block numbers of all streams, one stream after another
}

func (d *directory) blocksFor(size int64) int64 { return (size + d.blockSize - 1) / d.blockSize }

// streamSize gives the size of stream i. A stream that was deleted has none.
func (d *directory) streamSize(i int64) int64 {
	size := binary.LittleEndian.Uint32(d.sizes[4*i:])
	if size == math.MaxUint32 {
		return 0
	}
	return int64(size)
}

func (r *Reader) readDirectory(file []byte) directory {
	const headerSize = len(magic) + 20
	if !bytes.HasPrefix(file, []byte(magic)) {
		r.fail(abi.FaultWrongKind, tagFile, 0, "this is not a PDB of version 7")
		return directory{}
	}
	if len(file) < headerSize {
		r.fail(abi.FaultTruncated, tagFile, 0, "the file ends within its header")
		return directory{}
	}
	header := wire.Record{Data: file}
	d := directory{file: file, blockSize: int64(header.U32(32))}
	if d.blockSize < 512 || d.blockSize > 65536 || bits.OnesCount64(uint64(d.blockSize)) != 1 {
		r.fail(abi.FaultCorrupt, tagFile, 32, "a block cannot have %d bytes", d.blockSize)
		return directory{}
	}
	if size := int64(header.U32(40)) * d.blockSize; size > int64(len(file)) {
		r.fail(abi.FaultTruncated, tagFile, 40, "the file has %d of its %d bytes", len(file), size)
		return directory{}
	}
	// The header lists the blocks that hold the list of the directory's blocks.
	size := int64(header.U32(44))
	list := r.streamOf(&d, tagFile, file[headerSize:], 4*d.blocksFor(size))
	whole := r.streamOf(&d, tagFile, r.bytes(&list, 0, list.size), size)
	c := cursor{data: r.bytes(&whole, 0, whole.size)}
	d.sizes = c.take(4 * int64(c.u32()))
	d.blocks = c.data
	if c.bad != 0 {
		r.fail(c.bad, tagFile, 44, "the directory of streams is cut short")
	}
	return d
}

// streamOf gives the stream of size bytes whose block numbers start blocks.
func (r *Reader) streamOf(d *directory, tag abi.FourCC, blocks []byte, size int64) stream {
	if r.err != nil {
		return stream{}
	}
	s := stream{tag: tag, data: d.file, blocks: blocks, blockSize: d.blockSize, size: size}
	count := d.blocksFor(size)
	if size > int64(len(d.file)) || 4*count > int64(len(blocks)) {
		r.fail(abi.FaultTruncated, tag, 0, "the file does not hold a stream of %d bytes", size)
		return stream{}
	}
	for i := range count {
		if (s.block(i)+1)*d.blockSize > int64(len(d.file)) {
			r.fail(abi.FaultTruncated, tag, i*d.blockSize, "block %d is past the end of the file", s.block(i))
			return stream{}
		}
	}
	return s
}

// stream gives the stream with a number, which is empty if there is none.
func (r *Reader) stream(d *directory, number int64, tag abi.FourCC) stream {
	if number >= int64(len(d.sizes)/4) {
		return stream{}
	}
	var before int64
	for i := range number {
		before += 4 * d.blocksFor(d.streamSize(i))
	}
	return r.streamOf(d, tag, d.blocks[min(before, int64(len(d.blocks))):], d.streamSize(number))
}

// indexStream finds the records of a TPI or IPI stream.
func (r *Reader) indexStream(t *table, s stream) {
	const headerSize, version = 56, 20040203
	t.stream, t.offsets = s, t.offsets[:0]
	if s.size == 0 {
		return
	}
	if s.size < headerSize {
		r.fail(abi.FaultTruncated, s.tag, 0, "the stream ends within its header")
		return
	}
	header := wire.Record{Data: r.bytes(&s, 0, headerSize)}
	start := int64(header.U32(4))
	end := start + int64(header.U32(16))
	switch {
	case header.U32(0) != version:
		r.fail(abi.FaultUnsupported, s.tag, 0, "type records of version %d", header.U32(0))
	case header.U32(8) != firstIndex:
		r.fail(abi.FaultCorrupt, s.tag, 8, "the first record is numbered %#x", header.U32(8))
	case end > s.size:
		r.fail(abi.FaultTruncated, s.tag, 16, "the records end at %d, in a stream of %d bytes", end, s.size)
	default:
		r.index(t, start, end)
	}
}

// fileNames gives the strings of the stream called /names, if there is one.
func (r *Reader) fileNames(d *directory) []byte {
	info := r.stream(d, infoStream, tagInfo)
	if info.size == 0 {
		return nil
	}
	c := cursor{data: r.bytes(&info, 0, info.size)}
	c.take(28) // version, time, age and GUID
	names := c.take(int64(c.u32()))
	count := int64(c.u32())
	c.u32()                    // the capacity of the hash table
	c.take(4 * int64(c.u32())) // which slots are filled
	c.take(4 * int64(c.u32())) // which slots were deleted
	entries := cursor{data: c.take(8 * count)}
	if c.bad != 0 {
		r.fail(c.bad, tagInfo, 0, "the list of named streams is cut short")
	}
	for len(entries.data) > 0 {
		name, number := int64(entries.u32()), int64(entries.u32())
		if !bytes.HasPrefix(names[min(name, int64(len(names))):], []byte("/names\x00")) {
			continue
		}
		s := r.stream(d, number, tagStrings)
		c = cursor{data: r.bytes(&s, 0, s.size)}
		c.take(8) // signature and version
		text := c.take(int64(c.u32()))
		if c.bad != 0 {
			r.fail(c.bad, tagStrings, 0, "the table of file names is cut short")
		}
		return text
	}
	return nil
}
