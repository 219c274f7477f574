package build

import (
	"encoding/binary"
	"slices"
)

// TypeStream gives a TPI or IPI stream that holds CodeView records.
func TypeStream(records []byte) []byte {
	header := make([]byte, 56)
	for i, word := range [...]uint32{20040203, 56, 0x1000, 0, uint32(len(records))} {
		binary.LittleEndian.PutUint32(header[4*i:], word)
	}
	return append(header, records...)
}

// PDB gives a multi-stream file with blocks of 512 bytes. It stores each stream
// backwards, so that no two of its blocks follow each other.
func PDB(streams ...[]byte) []byte {
	const blockSize = 512
	word := binary.LittleEndian.AppendUint32
	file := make([]byte, blockSize)
	store := func(data []byte) (numbers []byte) {
		blocks := slices.Collect(slices.Chunk(data, blockSize))
		for _, block := range slices.Backward(blocks) {
			numbers = append(word(nil, uint32(len(file)/blockSize)), numbers...)
			file = append(append(file, block...), make([]byte, blockSize-len(block))...)
		}
		return numbers
	}
	directory := word(nil, uint32(len(streams)))
	for _, s := range streams {
		directory = word(directory, uint32(len(s)))
	}
	for _, s := range streams {
		directory = append(directory, store(s)...)
	}
	blockMap := store(store(directory))
	header := []byte("Microsoft C/C++ MSF 7.00\r\n\x1aDS\x00\x00\x00")
	for _, field := range [...]int{blockSize, 1, len(file) / blockSize, len(directory), 0} {
		header = word(header, uint32(field))
	}
	copy(file, append(header, blockMap...))
	return file
}
