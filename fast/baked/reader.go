package baked

import (
	"bytes"
	"fmt"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/intern"
)

// A Reader reads a baked file, reusing its memory from one shader to the next. The
// zero value has no shaders.
type Reader struct {
	data   []byte
	tables [tableCount]span // here, first is an offset in bytes
	names  intern.Strings

	// The state of reading one shader.
	result    abi.Shader
	arenas    arenas
	structs   map[uint32]*abi.Struct
	expansion int64
	badIndex  bool // a function uses a resource that the shader does not have
}

// Reset checks every offset in data, exactly as dxabi_open_archive does in C, and
// keeps a view of it. Bytes after the size in the header are ignored. An error is an
// [*abi.FormatError], and leaves r without shaders.
func (r *Reader) Reset(data []byte) error {
	r.data = data
	for _, check := range [...]func(*Reader) error{
		(*Reader).checkHeader, (*Reader).checkDirectory, (*Reader).checkReferences, (*Reader).checkRules,
	} {
		err := check(r)
		if err != nil {
			r.data, r.tables = nil, [tableCount]span{}
			return err
		}
	}
	return nil
}

// Len gives the number of shaders.
func (r *Reader) Len() int { return int(r.tables[tableShaders].count) }

// Name gives the name that shader i was added under. It panics if i is out of range.
func (r *Reader) Name(i int) string {
	return r.names.String(r.bytesOf(word(r.shaderRecord(i), 0)))
}

// Shader reads shader i. The result lasts until the next call of Shader or Reset. An
// error is an [*abi.FormatError]. It panics if i is out of range.
func (r *Reader) Shader(i int) (*abi.Shader, error) {
	record := r.shaderRecord(i)
	if r.structs == nil {
		r.structs = map[uint32]*abi.Struct{}
	}
	clear(r.structs)
	r.arenas.reset()
	r.expansion, r.badIndex, r.result = 0, false, abi.Shader{}
	r.readShader(&cursor{record}, &r.result)
	switch at := word(record, positionWord); {
	case r.expansion > maxExpansion:
		return nil, errorAt(abi.FaultLimit, at, "the shader's records and names come to more than %d MB", maxExpansion>>20)
	case r.badIndex:
		return nil, errorAt(abi.FaultCorrupt, at, "a function uses a resource that its shader does not have")
	}
	return &r.result, nil
}

func (r *Reader) shaderRecord(i int) []byte {
	if i < 0 || i >= r.Len() {
		panic(fmt.Sprintf("baked: shader %d of %d", i, r.Len()))
	}
	return r.record(tableShaders, uint32(i))
}

func (r *Reader) offset(t table, i uint32) uint32 { return r.tables[t].first + i*schemas[t].size }

// record gives the file's bytes from a record on.
func (r *Reader) record(t table, i uint32) []byte { return r.data[r.offset(t, i):] }

func (r *Reader) bytesOf(text uint32) []byte {
	rest := r.record(tableStrings, text)
	return rest[:bytes.IndexByte(rest, 0)]
}

func errorAt(fault abi.Fault, at uint32, format string, args ...any) error {
	return &abi.FormatError{Fault: fault, Part: abi.FourCC([]byte(magic)), Offset: int64(at), Detail: fmt.Sprintf(format, args...)}
}

func (r *Reader) checkHeader() error {
	data := r.data
	switch {
	case len(data) < sizeAt || string(data[:len(magic)]) != magic:
		return errorAt(abi.FaultWrongKind, 0, "this is not a baked shader")
	case word(data, versionAt/4) != Version:
		return errorAt(abi.FaultUnsupported, versionAt, "baked format version %d needs a newer dxabi", word(data, versionAt/4))
	case len(data) > abi.MaxFileSize:
		return errorAt(abi.FaultLimit, 0, "the file has more than %d bytes (MaxFileSize)", abi.MaxFileSize)
	case len(data) < int(headerSize) || word(data, sizeAt/4) > uint32(len(data)):
		return errorAt(abi.FaultTruncated, sizeAt, "the file ends after %d bytes", len(data))
	}
	size, count := word(data, sizeAt/4), word(data, countAt/4)
	if count < uint32(tableCount) || directoryAt+8*uint64(count) > uint64(size) {
		return errorAt(abi.FaultCorrupt, countAt, "a file of %d bytes cannot have %d tables", size, count)
	}
	r.data = data[:size]
	return nil
}

func (r *Reader) checkDirectory() error {
	for t := range tableCount {
		at := directoryAt + 8*uint32(t)
		place := span{word(r.data[at:], 0), word(r.data[at:], 1)}
		if place.first%4 != 0 || uint64(place.first)+uint64(place.count)*uint64(schemas[t].size) > uint64(len(r.data)) {
			return errorAt(abi.FaultCorrupt, at, "the table of %s is misaligned or outside the file", schemas[t].name)
		}
		r.tables[t] = place
	}
	size := r.tables[tableStrings].count
	if size == 0 || r.record(tableStrings, size-1)[0] != 0 {
		return errorAt(abi.FaultCorrupt, directoryAt, "the strings do not end with a zero byte")
	}
	return nil
}

func (r *Reader) checkReferences() error {
	for t := range tableCount {
		references := schemas[t].references
		if len(references) == 0 {
			continue
		}
		for i := range r.tables[t].count {
			record := r.record(t, i)
			for _, ref := range references {
				end := uint64(word(record, ref.word))
				switch {
				case ref.kind == list:
					end += uint64(word(record, ref.word+1))
				case ref.kind == optional && end == none:
					continue
				default:
					end++
				}
				if end > uint64(r.tables[ref.to].count) {
					return errorAt(abi.FaultCorrupt, r.offset(t, i), "one of the %s refers past the end of the %s", schemas[t].name, schemas[ref.to].name)
				}
			}
		}
	}
	return nil
}

// checkRules checks what keeps a walk finite and lets C find the file from a shader.
func (r *Reader) checkRules() error {
	for i := range r.tables[tableTypes].count {
		if word(r.record(tableTypes, i), typeDimsWord) > abi.MaxArrayDims {
			return errorAt(abi.FaultCorrupt, r.offset(tableTypes, i), "an array has more than %d dimensions", abi.MaxArrayDims)
		}
	}
	var next uint32
	for i := range r.tables[tableStructs].count {
		record := r.record(tableStructs, i)
		depth, first, count := word(record, depthWord), word(record, fieldsWord), word(record, fieldsWord+1)
		valid := depth >= 1 && depth <= maxDepth && first == next
		for next = first; valid && next < first+count; next++ {
			inner := word(r.record(tableTypes, word(r.record(tableFields, next), fieldTypeWord)), typeStructWord)
			valid = inner == none || word(r.record(tableStructs, inner), depthWord) < depth
		}
		if !valid {
			return errorAt(abi.FaultCorrupt, r.offset(tableStructs, i), "a struct's depth or first field is wrong")
		}
	}
	for i := range r.tables[tableShaders].count {
		at := r.offset(tableShaders, i)
		if word(r.data[at:], positionWord) != at {
			return errorAt(abi.FaultCorrupt, at, "a shader is not at the position that it states")
		}
	}
	return nil
}
