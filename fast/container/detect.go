package container

import (
	"bytes"
	"unicode/utf8"
)

// Detect reports whether data starts like a container, or like the bare parts
// that dxc -Fre writes. It looks at the first 24 bytes only, so the file may still
// be truncated or corrupt. Text that happens to start with a tag does not pass.
func Detect(data []byte) bool { return hasHeader(data) || startsWithReflection(data) }

func hasHeader(data []byte) bool {
	const majorHigh = versionAt + 1 // zero in a container, never in text
	return hasMagic(data, 0, "DXBC") && (len(data) <= majorHigh || data[majorHigh] == 0)
}

// startsWithReflection looks for a STAT part that holds a DXIL program.
func startsWithReflection(data []byte) bool {
	const minorHigh = partHeaderSize + 1 // as in hasHeader
	return hasMagic(data, 0, "STAT") && hasMagic(data, partHeaderSize+8, "DXIL") && data[minorHigh] == 0
}

func hasMagic(data []byte, at int, magic string) bool {
	return len(data) >= at+len(magic) && string(data[at:at+len(magic)]) == magic
}

// otherKinds are the kinds of file that people mistake for containers, with the
// bytes that identify each.
var otherKinds = [...]struct {
	at          int
	magic, name string
}{
	{0, "\x03\x02\x23\x07", "a SPIR-V module"},
	{0, "\x07\x23\x02\x03", "a SPIR-V module"},
	{0, "Microsoft C/C++ MSF", "a PDB"},
	{0, "BC\xc0\xde", "bare LLVM bitcode"},
	{0, "\xde\xc0\x17\x0b", "bare LLVM bitcode"},
	{0, "MTLB", "a Metal library"},
	{0, "\x7fELF", "an ELF file"},
	{0, "MZ\x90\x00", "a Windows executable"},
	{0, "PK\x03\x04", "a zip archive"},
	{0, "\x1f\x8b", "a gzip file"},
	{0, "version https://git-lfs", "a Git LFS pointer"},
	{2, "\xfe\xff", "a Direct3D 9 vertex shader"},
	{2, "\xff\xff", "a Direct3D 9 pixel shader"},
	{8, "DXIL", "a DXIL program without its container"},
}

// describe names the kind of a file that is not a container, for an error message.
func describe(data []byte) string {
	if len(data) == 0 {
		return "an empty file"
	}
	for _, kind := range otherKinds {
		if hasMagic(data, kind.at, kind.magic) {
			return kind.name
		}
	}
	if utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 {
		return "text"
	}
	return "a file of unknown kind"
}
