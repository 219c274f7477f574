package baked

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/intern"
)

// ErrInvalid is the error for a shader that no reader of dxabi could have given,
// such as one with a zero byte in a name.
var ErrInvalid = errors.New("cannot be baked")

// A Writer collects shaders into one baked file. The zero value is ready for use.
type Writer struct {
	tables [tableCount]tableWriter
	// stack holds the lists being built. What a record refers to is built on top
	// of it, and has moved to its own table before the record goes on.
	stack []byte
	// structs remembers the current shader's structs, which keeps the walk of its
	// type graph linear. Package ref/baked does the same with new maps.
	structs map[*abi.Struct]uint32
	depth   int // of the struct being written
	hasher  abi.LayoutHasher
	err     error
}

// A tableWriter stores each distinct list of records once.
type tableWriter struct {
	data   []byte
	lists  intern.Interner
	firsts []uint32 // firsts[h-1] is the index of the first record of the list with handle h
}

// Reset forgets all shaders and any error, and keeps the memory.
func (w *Writer) Reset() {
	for i := range w.tables {
		t := &w.tables[i]
		t.data, t.firsts = t.data[:0], t.firsts[:0]
		t.lists.Reset()
	}
	w.err = nil
}

// Add copies a shader into the file. The name is what dxabi_find_shader finds it
// by, and may be empty. An error is [ErrInvalid] or [abi.ErrLimit], and is returned
// by every call until the next [Writer.Reset].
func (w *Writer) Add(name string, s *abi.Shader) error {
	if w.err != nil {
		return w.err
	}
	w.begin()
	w.putShader(name, s)
	shaders := &w.tables[tableShaders]
	shaders.data, w.stack = append(shaders.data, w.stack...), w.stack[:0]
	clear(w.structs)
	w.hasher.Reset()
	if w.size() > abi.MaxFileSize {
		w.fail(fmt.Errorf("a baked file of more than %d MB is %w (MaxFileSize)", abi.MaxFileSize>>20, abi.ErrLimit))
	}
	return w.err
}

// Append appends the file with all the shaders added so far to dst. Its size is
// a multiple of four. After an error from Add, it returns dst and that error.
func (w *Writer) Append(dst []byte) ([]byte, error) {
	if w.err != nil {
		return dst, w.err
	}
	w.begin()
	le, size := binary.LittleEndian, uint32(w.size())
	start := len(dst)
	dst = append(slices.Grow(dst, int(size)), magic...)
	dst = le.AppendUint32(le.AppendUint32(le.AppendUint32(dst, Version), size), uint32(tableCount))
	at := headerSize
	for t := range tableCount {
		dst = le.AppendUint32(le.AppendUint32(dst, at), w.count(t))
		at += uint32(padded(len(w.tables[t].data)))
	}
	for t := range tableCount {
		data := w.tables[t].data
		dst = append(append(dst, data...), "\x00\x00\x00"[:padded(len(data))-len(data)]...)
	}
	file := dst[start:]
	first := size - uint32(len(w.tables[tableShaders].data))
	for at := first; at < size; at += schemas[tableShaders].size {
		setWord(file[at:], positionWord, at)
	}
	w.link(tableShaders, file[first:])
	return dst, nil
}

// begin makes sure that offset 0 of the strings is the empty string.
func (w *Writer) begin() {
	if w.structs == nil {
		w.structs = map[*abi.Struct]uint32{}
	}
	if w.count(tableStrings) == 0 {
		w.tables[tableStrings].data = append(w.tables[tableStrings].data, 0)
	}
}

func (w *Writer) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

func (w *Writer) size() int64 {
	size := int64(headerSize)
	for t := range tableCount {
		size += int64(padded(len(w.tables[t].data)))
	}
	return size
}

func (w *Writer) count(t table) uint32 { return uint32(len(w.tables[t].data)) / schemas[t].size }

func padded(size int) int { return (size + 3) &^ 3 }

func word(record []byte, i uint32) uint32 { return binary.LittleEndian.Uint32(record[4*i:]) }

func setWord(record []byte, i, value uint32) { binary.LittleEndian.PutUint32(record[4*i:], value) }

// put adds words to the record on top of the stack.
func (w *Writer) put(words ...uint32) {
	for _, value := range words {
		w.stack = binary.LittleEndian.AppendUint32(w.stack, value)
	}
}

func (w *Writer) putSpan(s span) { w.put(s.first, s.count) }

func (w *Writer) putWide(value uint64) { w.put(uint32(value), uint32(value>>32)) }

// putName starts a record that can be found by name. link fills in the other two words.
func (w *Writer) putName(name string) { w.put(w.text(name), 0, 0) }

// text stores a string, and gives its offset.
func (w *Writer) text(s string) uint32 {
	if s == "" {
		return 0
	}
	t := &w.tables[tableStrings]
	handle := int(t.lists.InternString(s))
	if handle > len(t.firsts) {
		if strings.IndexByte(s, 0) >= 0 {
			w.fail(fmt.Errorf("the name %.200q has a zero byte, so it %w", s, ErrInvalid))
		}
		t.firsts = append(t.firsts, uint32(len(t.data)))
		t.data = append(append(t.data, s...), 0)
	}
	return t.firsts[handle-1]
}

// store moves the records from start up on the stack to a table, unless the same list is already there.
func (w *Writer) store(to table, start int) span {
	records, t := w.stack[start:], &w.tables[to]
	w.stack = w.stack[:start]
	if len(records) == 0 {
		return span{}
	}
	handle := int(t.lists.Intern(records))
	if handle > len(t.firsts) {
		t.firsts = append(t.firsts, w.count(to))
		t.data = append(t.data, records...)
	}
	return span{t.firsts[handle-1], uint32(len(records)) / schemas[to].size}
}

// storeNamed is store for records that can be found by name.
func (w *Writer) storeNamed(to table, start int) span {
	w.link(to, w.stack[start:])
	return w.store(to, start)
}

// link builds the hash table of a list. Going backwards leaves each chain in the list's order.
func (w *Writer) link(t table, records []byte) {
	size := schemas[t].size
	count := uint32(len(records)) / size
	for i := count; i > 0; i-- {
		record := records[(i-1)*size:]
		name := w.tables[tableStrings].data[word(record, 0):]
		bucket := records[hashName(name[:bytes.IndexByte(name, 0)])%count*size:]
		setWord(record, nextWord, word(bucket, bucketWord))
		setWord(bucket, bucketWord, i)
	}
}

// hashName is 32-bit FNV-1a. Package hash/fnv gives it only behind an interface.
func hashName(name []byte) uint32 {
	hash := uint32(2166136261)
	for _, c := range name {
		hash = (hash ^ uint32(c)) * 16777619
	}
	return hash
}
