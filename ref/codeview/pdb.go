// Package codeview is the plain account of how structs are read from CodeView debug
// information. It follows LLVM's "The PDB File Format" and cvinfo.h in
// microsoft/microsoft-pdb. Programs should import its twin, fast/codeview, which
// does not copy the streams of a PDB.
package codeview

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// PDB gives the structs of a PDB that keep chooses, in the order of the file. The
// error is an [*abi.FormatError].
func PDB(file []byte, keep abi.HostFilter) (structs []*abi.HostType, err error) {
	defer catch(&err)
	pdb := openMSF(file)
	stream := pdb.stream(2, "TYPE")
	types := streamRecords(stream, "TYPE")
	if len(types) == 0 {
		fail(abi.FaultUnsupported, "TYPE", 0, "the PDB holds no types")
	}
	d := newDecoder(types, len(stream))
	structs = d.chosen(keep)
	items := streamRecords(pdb.stream(4, "ITEM"), "ITEM")
	d.addPositions(items, pdb.fileNames())
	return structs, nil
}

// Section is like [PDB] for the contents of an object's .debug$T section, where
// types and source lines are in one sequence of records.
func Section(section []byte, keep abi.HostFilter) (structs []*abi.HostType, err error) {
	defer catch(&err)
	if !bytes.HasPrefix(section, []byte{4, 0, 0, 0}) || int64(len(section)) > math.MaxUint32 {
		fail(abi.FaultWrongKind, "TYPE", 0, "the section does not hold CodeView type records")
	}
	records := splitRecords(section, 4, "TYPE")
	d := newDecoder(records, len(section))
	structs = d.chosen(keep)
	d.addPositions(records, nil)
	return structs, nil
}

// fail ends the reading with an error, which catch returns to the caller.
func fail(fault abi.Fault, part string, offset int64, format string, args ...any) {
	panic(&abi.FormatError{Fault: fault, Part: abi.FourCC([]byte(part)), Offset: offset, Detail: fmt.Sprintf(format, args...)})
}

func catch(err *error) {
	switch thrown := recover().(type) {
	case nil:
	case *abi.FormatError:
		*err = thrown
	default:
		panic(thrown)
	}
}

// A reader takes little-endian fields from the front of data. Its errors are
// placed at offset in part.
type reader struct {
	data   []byte
	part   string
	offset int64
}

func (r *reader) fail(fault abi.Fault, format string, args ...any) {
	fail(fault, r.part, r.offset, format, args...)
}

func (r *reader) bytes(n int64) []byte {
	if n > int64(len(r.data)) {
		r.fail(abi.FaultTruncated, "%d bytes are needed, but %d are left", n, len(r.data))
	}
	taken := r.data[:n]
	r.data = r.data[n:]
	return taken
}

func (r *reader) u8() uint8   { return r.bytes(1)[0] }
func (r *reader) u16() uint16 { return binary.LittleEndian.Uint16(r.bytes(2)) }
func (r *reader) u32() uint32 { return binary.LittleEndian.Uint32(r.bytes(4)) }

// counted reads a 32-bit count, and then that many items of size bytes.
func (r *reader) counted(size int64) []byte { return r.bytes(size * int64(r.u32())) }

// An msf is a multi-stream file: blocks of one size, which a directory assigns to streams.
type msf struct {
	file      []byte
	blockSize int64
	sizes     []int64 // of the streams
	blocks    []byte  // the block numbers of each stream in turn
}

func openMSF(file []byte) *msf {
	rest, isPDB := bytes.CutPrefix(file, []byte("Microsoft C/C++ MSF 7.00\r\n\x1aDS\x00\x00\x00"))
	if !isPDB {
		fail(abi.FaultWrongKind, "MSF7", 0, "this is not a PDB of version 7")
	}
	header := reader{rest, "MSF7", 0}
	blockSize, _, blockCount, directorySize, _ := header.u32(), header.u32(), header.u32(), header.u32(), header.u32()
	if !slices.Contains([]uint32{512, 1024, 2048, 4096, 8192, 16384, 32768, 65536}, blockSize) {
		fail(abi.FaultCorrupt, "MSF7", 32, "a block cannot have %d bytes", blockSize)
	}
	m := &msf{file: file, blockSize: int64(blockSize)}
	if int64(blockCount)*m.blockSize > int64(len(file)) {
		fail(abi.FaultTruncated, "MSF7", 40, "the file does not hold its %d blocks", blockCount)
	}
	// The rest of the header lists the blocks of the block map, which lists those of the directory.
	blockMap := m.gather(header.data, 4*m.blockCount(int64(directorySize)), "MSF7")
	directory := reader{m.gather(blockMap, int64(directorySize), "MSF7"), "MSF7", 44}
	for word := range slices.Chunk(directory.counted(4), 4) {
		size := int64(binary.LittleEndian.Uint32(word))
		if size == math.MaxUint32 { // a deleted stream
			size = 0
		}
		m.sizes = append(m.sizes, size)
	}
	m.blocks = directory.data
	return m
}

func (m *msf) blockCount(size int64) int64 { return (size + m.blockSize - 1) / m.blockSize }

// gather joins the blocks whose numbers start numbers, up to size bytes.
func (m *msf) gather(numbers []byte, size int64, part string) []byte {
	if size > int64(len(m.file)) {
		fail(abi.FaultTruncated, part, 0, "a stream of %d bytes is larger than the file", size)
	}
	list := reader{numbers, part, 0}
	var joined []byte
	for word := range slices.Chunk(list.bytes(4*m.blockCount(size)), 4) {
		start := int64(binary.LittleEndian.Uint32(word)) * m.blockSize
		if start+m.blockSize > int64(len(m.file)) {
			fail(abi.FaultTruncated, part, int64(len(joined)), "a block is past the end of the file")
		}
		joined = append(joined, m.file[start:start+m.blockSize]...)
	}
	return joined[:size]
}

// stream gives the contents of a stream, or nothing if the file has no such stream.
func (m *msf) stream(number uint32, part string) []byte {
	if int64(number) >= int64(len(m.sizes)) {
		return nil
	}
	numbers := m.blocks
	for _, size := range m.sizes[:number] {
		numbers = numbers[min(4*m.blockCount(size), int64(len(numbers))):]
	}
	return m.gather(numbers, m.sizes[number], part)
}

// fileNames gives the string table, which stream 1 lists under the name /names.
func (m *msf) fileNames() []byte {
	info := reader{m.stream(1, "INFO"), "INFO", 0}
	if len(info.data) == 0 {
		return nil
	}
	info.bytes(4 + 4 + 4 + 16) // version, signature, age, GUID
	names := info.counted(1)
	count, _ := info.u32(), info.u32() // the size and capacity of a hash table
	info.counted(4)                    // a bit for each slot that is present
	info.counted(4)                    // a bit for each slot that is deleted
	for entry := range slices.Chunk(info.bytes(8*int64(count)), 8) {
		name, ok := stringAt(names, binary.LittleEndian.Uint32(entry))
		if ok && name == "/names" {
			table := reader{m.stream(binary.LittleEndian.Uint32(entry[4:]), "NAME"), "NAME", 0}
			table.bytes(4 + 4) // signature, hash version
			return table.counted(1)
		}
	}
	return nil
}

// stringAt gives the zero-terminated string at an offset, if there is one.
func stringAt(table []byte, offset uint32) (string, bool) {
	if int64(offset) > int64(len(table)) {
		return "", false
	}
	text, _, ended := bytes.Cut(table[offset:], []byte{0})
	return string(text), ended
}
