package host

import (
	"bytes"
	"compress/zlib"
	"debug/elf"
	"debug/macho"
	"debug/pe"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/dxabi/dxabi/fast/codeview"
	"github.com/dxabi/dxabi/fast/internal/wire"
)

// This file finds the sections with debug information in each format of binary. It
// takes them as slices of the file, because the standard library's DWARF methods
// would copy them all into memory.

// maxExpansion is how many times larger than its file a compressed section may be.
const maxExpansion = 200

// sections are those of DWARF, by their names after ".debug_".
type sections map[string][]byte

// neededSections are those that reading types and their files takes.
var neededSections = []string{"abbrev", "info", "str", "line", "line_str", "str_offsets", "addr", "rnglists"}

// dwarfName gives the name of a DWARF section without its prefix, and reports
// whether the section is needed.
func dwarfName(section string) (string, bool) {
	for _, prefix := range [...]string{".debug_", ".zdebug_", "__debug_", "__zdebug_"} {
		if rest, found := strings.CutPrefix(section, prefix); found {
			if len(section) == 16 && prefix[0] == '_' { // Mach-O cuts names short.
				i := slices.IndexFunc(neededSections, func(name string) bool { return name == rest || len(rest) > 4 && strings.HasPrefix(name, rest) })
				return neededSections[max(i, 0)], i >= 0
			}
			return rest, slices.Contains(neededSections, rest)
		}
	}
	return "", false
}

// slice gives size bytes of a file from an offset.
func slice(file []byte, offset, size uint64, section string) ([]byte, error) {
	if offset > uint64(len(file)) || size > uint64(len(file))-offset {
		return nil, corrupt("file", fmt.Errorf("section %q runs past its end", section))
	}
	return file[offset : offset+size], nil
}

// expand reads the size bytes of a compressed section.
func expand(r io.Reader, size uint64, file []byte, section string) ([]byte, error) {
	if size/maxExpansion > uint64(len(file)) {
		return nil, fmt.Errorf("section %q would expand to more than %d times the size of the file, which is the limit", section, maxExpansion)
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(r, data); err != nil {
		return nil, corrupt("compressed section "+section, err)
	}
	return data, nil
}

// add notes a section if it is one of DWARF's. Go's linker compresses them with a
// header of its own.
func (s sections) add(file []byte, section string, offset, size uint64) error {
	name, needed := dwarfName(section)
	if !needed {
		return nil
	}
	data, err := slice(file, offset, size, section)
	if err == nil && len(data) >= 12 && bytes.HasPrefix(data, []byte("ZLIB")) && strings.Contains(section, "zdebug") {
		r, zipErr := zlib.NewReader(bytes.NewReader(data[12:]))
		if zipErr != nil {
			return corrupt("compressed section "+section, zipErr)
		}
		data, err = expand(r, binary.BigEndian.Uint64(data[4:]), file, section)
	}
	s[name] = data
	return err
}

var errTypeUnits = &fixableError{"the types are in sections of their own, which can only be read from a linked program with DWARF 5",
	"compile without -fdebug-types-section, or with -gdwarf-5 and link"}

func readELF(data []byte, w *wanted) (found, error) {
	f, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		return found{}, corrupt("ELF file", err)
	}
	switch {
	case f.ByteOrder != binary.LittleEndian:
		return found{}, errors.New("the program is big-endian, and shaders' buffers are little-endian")
	case f.Section(".debug_info.dwo") != nil:
		return found{}, errSplit
	case f.Section(".debug_types") != nil:
		return found{}, errTypeUnits
	case f.Section(".gnu_debugaltlink") != nil || f.Section(".debug_sup") != nil:
		return found{}, &fixableError{"dwz has moved part of the debug information to another file", "give the program as the linker wrote it"}
	}
	s := sections{}
	for _, section := range f.Sections {
		name, needed := dwarfName(section.Name)
		switch {
		case !needed || section.Type == elf.SHT_NOBITS:
			continue
		case name == "info" && s[name] != nil:
			return found{}, errTypeUnits
		case section.Flags&elf.SHF_COMPRESSED != 0:
			s[name], err = expand(section.Open(), section.Size, data, section.Name)
		default:
			err = s.add(data, section.Name, section.Offset, section.FileSize)
		}
		if err != nil {
			return found{}, err
		}
	}
	switch {
	case len(s["info"]) == 0 && f.Section(".gnu_debuglink") != nil:
		return found{}, fmt.Errorf("%w; it was moved to a file of its own, which you can give instead", errNoDebugInfo)
	case len(s["info"]) == 0:
		return found{}, errNoDebugInfo
	case f.Type == elf.ET_REL: // Its sections refer to each other through relocations, which DWARF applies.
		for _, section := range f.Sections {
			if section.Size/maxExpansion > uint64(len(data)) && section.Type != elf.SHT_NOBITS {
				return found{}, corrupt("ELF file", fmt.Errorf("section %q is larger than the file can hold", section.Name))
			}
		}
		relocated, err := f.DWARF()
		if err != nil {
			return found{}, corrupt("DWARF debug information", err)
		}
		return readUnits(relocated, s["info"], w)
	}
	return readDWARF(s, w)
}

func readMachO(data []byte, w *wanted) (found, error) {
	f, err := macho.NewFile(bytes.NewReader(data))
	if err != nil {
		return found{}, corrupt("Mach-O file", err)
	}
	s := sections{}
	for _, section := range f.Sections {
		if err := s.add(data, section.Name, uint64(section.Offset), section.Size); err != nil {
			return found{}, err
		}
	}
	switch {
	case len(s["info"]) > 0:
		return readDWARF(s, w)
	case f.Type == macho.TypeObj:
		return found{}, errNoDebugInfo
	}
	return found{}, &fixableError{"the file has no debug information, which Apple's linker leaves in the objects", "compile with -g, run dsymutil on this file, and give the .dSYM folder"}
}

// readUniversal reads the first architecture of a universal Mach-O file.
func readUniversal(data []byte, w *wanted) (found, error) {
	const firstOffset = 16 // after the magic number, the count, and the first CPU's type and subtype
	if len(data) < firstOffset+8 {
		return found{}, corrupt("universal binary", io.ErrUnexpectedEOF)
	}
	first, err := slice(data, uint64(binary.BigEndian.Uint32(data[firstOffset:])), uint64(binary.BigEndian.Uint32(data[firstOffset+4:])), "first architecture")
	switch {
	case err != nil:
		return found{}, err
	case bytes.HasPrefix(first, []byte(archiveMagic)):
		return readArchive(first, w)
	}
	return readMachO(first, w)
}

// A coffSection is a section of a COFF object or a PE image.
type coffSection struct {
	name         string
	offset, size uint32
}

func readPE(data []byte, w *wanted) (found, error) {
	f, err := pe.NewFile(bytes.NewReader(data))
	if err != nil {
		return found{}, corrupt("PE or COFF file", err)
	}
	var list []coffSection
	for _, s := range f.Sections {
		size := s.Size
		if s.VirtualSize > 0 { // In an image the rest is padding.
			size = min(size, s.VirtualSize)
		}
		list = append(list, coffSection{s.Name, s.Offset, size})
	}
	result, err := readCOFFSections(data, list, w)
	if errors.Is(err, errNoDebugInfo) && f.OptionalHeader != nil {
		return result, &fixableError{"the file has no debug information in it", "give its PDB, which linking with /DEBUG writes; with MinGW, compile with -g and do not strip the result"}
	}
	return result, err
}

// readBigObject reads an object that was compiled with /bigobj, which debug/pe does
// not know. Import stubs and objects for link-time code generation start the same way.
func readBigObject(data []byte, w *wanted) (found, error) {
	const classID, headerSize, symbolSize = "\xc7\xa1\xba\xd1\xee\xba\xa9\x4b\xaf\x20\xfa\xf6\x6a\xa4\xdc\xb8", 56, 20
	header := wire.Record{Data: data}
	switch {
	case header.U16(4) == 0:
		return found{}, errNoDebugInfo
	case len(data) < headerSize:
		return found{}, corrupt("COFF object", io.ErrUnexpectedEOF)
	case string(data[12:28]) != classID:
		return found{}, errLinkTime
	}
	table, err := slice(data, headerSize, uint64(header.U32(44))*40, "table")
	if err != nil {
		return found{}, err
	}
	longNames := data[min(uint64(header.U32(48))+symbolSize*uint64(header.U32(52)), uint64(len(data))):]
	var list []coffSection
	for entry := range slices.Chunk(table, 40) {
		name := bytes.TrimRight(entry[:8], "\x00")
		if at, err := strconv.ParseUint(string(bytes.TrimPrefix(name, []byte("/"))), 10, 31); err == nil {
			name = longNames[min(int(at), len(longNames)):]
			name, _, _ = bytes.Cut(name[:min(len(name), 32)], []byte{0})
		}
		fields := wire.Record{Data: entry}
		list = append(list, coffSection{string(name), fields.U32(20), fields.U32(16)})
	}
	return readCOFFSections(data, list, w)
}

// readCOFFSections reads CodeView or else DWARF. An object's relocations can be
// ignored, since they only add the start of a section to offsets within it.
func readCOFFSections(data []byte, list []coffSection, w *wanted) (found, error) {
	s := sections{}
	for _, section := range list {
		offset, size := uint64(section.offset), uint64(section.size)
		if section.name == ".debug$T" || section.name == ".debug$P" { // The second is that of a precompiled header.
			records, err := slice(data, offset, size, section.name)
			if err != nil {
				return found{}, err
			}
			return readCodeView((*codeview.Reader).Section, records, w)
		}
		if err := s.add(data, section.name, offset, size); err != nil {
			return found{}, err
		}
	}
	if len(s["info"]) == 0 {
		return found{}, errNoDebugInfo
	}
	return readDWARF(s, w)
}
