package codeview

import (
	"bytes"
	"encoding/binary"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/wire"
)

// A stream is a run of bytes that may be scattered over the blocks of a PDB.
type stream struct {
	tag       abi.FourCC
	data      []byte // the whole file, or the stream itself if it has no blocks
	blocks    []byte // the number of each block, as 32-bit words
	blockSize int64
	size      int64
}

func (s *stream) block(i int64) int64 { return int64(binary.LittleEndian.Uint32(s.blocks[4*i:])) }

// bytes gives n bytes of s from offset at, which the caller has checked. They are
// copied to r.scratch only if they span blocks.
func (r *Reader) bytes(s *stream, at, n int64) []byte {
	if s.blockSize == 0 {
		return s.data[at : at+n]
	}
	if n == 0 {
		return nil
	}
	i, within := at/s.blockSize, at%s.blockSize
	if within+n <= s.blockSize {
		return s.data[s.block(i)*s.blockSize+within:][:n]
	}
	joined := wire.Extend(&r.scratch, int(n))
	for rest := joined; len(rest) > 0; i, within = i+1, 0 {
		start := s.block(i) * s.blockSize
		rest = rest[copy(rest, s.data[start+within:start+s.blockSize]):]
	}
	return joined
}

// A cursor reads the fields of a record in turn. After the first field that is
// cut short or malformed it reads zeros, and bad says what was wrong.
type cursor struct {
	data []byte
	bad  abi.Fault
}

func (c *cursor) stop(fault abi.Fault) {
	if c.bad == 0 {
		c.bad = fault
	}
	c.data = nil
}

func (c *cursor) take(n int64) []byte {
	if n > int64(len(c.data)) {
		c.stop(abi.FaultTruncated)
		return nil
	}
	taken := c.data[:n]
	c.data = c.data[n:]
	return taken
}

func (c *cursor) u16() uint16 { return wire.Record{Data: c.take(2)}.U16(0) }

func (c *cursor) u32() uint32 { return wire.Record{Data: c.take(4)}.U32(0) }

func (c *cursor) name() []byte {
	name, rest, ended := bytes.Cut(c.data, []byte{0})
	if !ended {
		c.stop(abi.FaultTruncated)
		return nil
	}
	c.data = rest
	return name
}

// numericSizes gives the bytes that follow each numeric leaf from LF_CHAR on. It
// is zero for those that are not integers.
var numericSizes = [...]uint8{1, 2, 2, 4, 4, 0, 0, 0, 0, 8, 8}

// size reads a numeric leaf that is a size or an offset.
func (c *cursor) size() uint64 {
	const firstLeaf = 0x8000
	leaf := c.u16()
	if leaf < firstLeaf {
		return uint64(leaf)
	}
	if int(leaf-firstLeaf) >= len(numericSizes) || numericSizes[leaf-firstLeaf] == 0 {
		c.stop(abi.FaultCorrupt)
		return 0
	}
	var value [8]byte
	copy(value[:], c.take(int64(numericSizes[leaf-firstLeaf])))
	n := binary.LittleEndian.Uint64(value[:])
	if n > maxTypeSize {
		c.stop(abi.FaultCorrupt)
		return 0
	}
	return n
}
