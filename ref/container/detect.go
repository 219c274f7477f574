package container

import (
	"strings"
	"unicode/utf8"
)

// Detect reports whether data starts like a container, or like the bare parts
// that dxc -Fre writes.
func Detect(data []byte) bool { return isContainer(data) || isBareParts(data) }

// isContainer tells a container from text by the high byte of its major version.
func isContainer(data []byte) bool {
	return matches(data, "DXBC") && (len(data) < 22 || data[21] == 0)
}

// isBareParts looks for a STAT part's tag and size, then a program's version,
// size and magic number.
func isBareParts(data []byte) bool { return matches(data, "STAT"+"????"+"?\x00??"+"????"+"DXIL") }

// matches reports whether data starts with pattern, in which ? is any byte.
func matches(data []byte, pattern string) bool {
	for i := range len(pattern) {
		if i == len(data) || pattern[i] != '?' && pattern[i] != data[i] {
			return false
		}
	}
	return true
}

// kindOfFile says what a file that is not a container is.
func kindOfFile(data []byte) string {
	switch {
	case len(data) == 0:
		return "an empty file"
	case matches(data, "\x03\x02\x23\x07"), matches(data, "\x07\x23\x02\x03"):
		return "a SPIR-V module"
	case matches(data, "Microsoft C/C++ MSF"):
		return "a PDB"
	case matches(data, "BC\xc0\xde"), matches(data, "\xde\xc0\x17\x0b"):
		return "bare LLVM bitcode"
	case matches(data, "MTLB"):
		return "a Metal library"
	case matches(data, "\x7fELF"):
		return "an ELF file"
	case matches(data, "MZ\x90\x00"):
		return "a Windows executable"
	case matches(data, "PK\x03\x04"):
		return "a zip archive"
	case matches(data, "\x1f\x8b"):
		return "a gzip file"
	case matches(data, "version https://git-lfs"):
		return "a Git LFS pointer"
	case matches(data, "??\xfe\xff"):
		return "a Direct3D 9 vertex shader"
	case matches(data, "??\xff\xff"):
		return "a Direct3D 9 pixel shader"
	case matches(data, "????????DXIL"):
		return "a DXIL program without its container"
	case utf8.Valid(data) && !strings.Contains(string(data), "\x00"):
		return "text"
	}
	return "a file of unknown kind"
}
