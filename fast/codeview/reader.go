package codeview

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/maphash"
	"math"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/intern"
	"github.com/dxabi/dxabi/fast/internal/hostlimit"
	"github.com/dxabi/dxabi/fast/internal/wire"
)

const (
	maxTypeSize = hostlimit.TypeSize
	// maxExpansion bounds the bytes of field lists that are read, as a multiple of
	// the size of all type records. Structs can share a list.
	maxExpansion = 64
)

// A Reader reads CodeView type records. The zero value is ready to use.
type Reader struct {
	types, items table
	definitions  []definition // sorted
	chosen       []typeIndex
	budget       int64 // the bytes of field lists that may yet be read
	err          *abi.FormatError

	// These three are stacks: each function that adds to one restores its length.
	scratch []byte // records that span blocks
	fields  []field
	names   [][]byte

	slots   []uint32        // for each type record, 0 or one more than its place in decoded
	decoded []*abi.HostType // nil for a type that is being decoded
	nodes   []abi.HostType
	members []abi.HostMember
	results []*abi.HostType
	strings intern.Strings
}

// A definition is a struct that has members, under the hash of its key.
type definition struct {
	hash  uint64
	index typeIndex
}

var seed = maphash.MakeSeed()

// PDB gives the structs of a PDB that keep chooses, in the order of the file. The
// error is an [*abi.FormatError]. Its fault is [abi.FaultUnsupported] for a PDB
// that holds no types.
func (r *Reader) PDB(file []byte, keep abi.HostFilter) ([]*abi.HostType, error) {
	r.reset()
	d := r.readDirectory(file)
	r.indexStream(&r.types, r.stream(&d, typesStream, tagTypes))
	if len(r.types.offsets) == 0 {
		r.fail(abi.FaultUnsupported, tagTypes, 0, "the PDB holds no types; compile with /Zi or /Z7, and link with /DEBUG:FULL")
	}
	r.decodeChosen(keep)
	r.indexStream(&r.items, r.stream(&d, itemsStream, tagItems))
	r.addPositions(&r.items, r.fileNames(&d))
	return r.finish()
}

// Section is like [Reader.PDB] for the contents of an object's .debug$T section.
// The fault is [abi.FaultUnsupported] if the object keeps its types in another file.
func (r *Reader) Section(section []byte, keep abi.HostFilter) ([]*abi.HostType, error) {
	const signature = 4
	r.reset()
	t := &r.types
	t.stream, t.offsets = stream{tag: tagTypes, data: section, size: int64(len(section))}, t.offsets[:0]
	if (wire.Record{Data: section}).U32(0) != signature || t.size > math.MaxUint32 {
		r.fail(abi.FaultWrongKind, tagTypes, 0, "the section does not hold CodeView type records")
		return r.finish()
	}
	r.index(t, 4, t.size)
	r.decodeChosen(keep)
	r.addPositions(t, nil)
	return r.finish()
}

func (r *Reader) reset() {
	r.err, r.scratch, r.fields = nil, r.scratch[:0], r.fields[:0]
	r.definitions, r.chosen, r.results = r.definitions[:0], r.chosen[:0], r.results[:0]
	r.decoded, r.nodes, r.members = r.decoded[:0], r.nodes[:0], r.members[:0]
}

func (r *Reader) finish() ([]*abi.HostType, error) {
	if r.err != nil {
		return nil, r.err
	}
	return r.results, nil
}

// fail records a failure, unless there is an earlier one.
func (r *Reader) fail(fault abi.Fault, tag abi.FourCC, at int64, format string, args ...any) {
	if r.err == nil {
		r.err = &abi.FormatError{Fault: fault, Part: tag, Offset: at, Detail: fmt.Sprintf(format, args...)}
	}
}

// decodeChosen offers every struct to keep, and then decodes those that it chose.
func (r *Reader) decodeChosen(keep abi.HostFilter) {
	r.budget = maxExpansion * r.types.size
	mark := len(r.scratch)
	for i := typeIndex(firstIndex); i < r.types.end() && r.err == nil; i++ {
		r.offer(i, keep)
		r.scratch = r.scratch[:mark]
	}
	if r.err != nil {
		return
	}
	// The latest definition of a name comes first: an incremental link leaves old ones behind.
	slices.SortFunc(r.definitions, func(a, b definition) int {
		return cmp.Or(cmp.Compare(a.hash, b.hash), cmp.Compare(b.index, a.index))
	})
	r.slots = r.slots[:0]
	wire.Extend(&r.slots, len(r.types.offsets))
	for _, i := range r.chosen {
		r.results = append(r.results, r.typeOf(i, 0, 0))
	}
}

func (r *Reader) offer(i typeIndex, keep abi.HostFilter) {
	rec := r.record(&r.types, i)
	switch {
	case rec.kind == leafTypeServer:
		rec.take(20) // GUID and age
		r.fail(abi.FaultUnsupported, tagTypes, rec.at, "the object was compiled with /Zi, so its types are in %q; give that file or the linker's PDB", rec.name())
	case rec.kind == leafPrecompiled:
		r.fail(abi.FaultUnsupported, tagTypes, rec.at, "the object's types continue those of a precompiled header; give the linker's PDB")
	case rec.kind.isAggregate():
		a := rec.aggregate()
		if !r.intact(&r.types, &rec) || a.forward {
			return
		}
		r.definitions = append(r.definitions, definition{maphash.Bytes(seed, a.key), i})
		r.appendFields(a.fields, rec.at)
		r.names = r.names[:0]
		for k := range r.fields {
			if name := r.fields[k].name; len(name) > 0 {
				r.names = append(r.names, name)
			}
		}
		r.fields = r.fields[:0]
		if r.err == nil && keep(ownName(a.name), r.names) {
			r.chosen = append(r.chosen, i)
		}
	}
}

// ownName gives name, or nothing if it is one that compilers give to unnamed types.
func ownName(name []byte) []byte {
	if !bytes.HasSuffix(name, []byte(">")) {
		return name
	}
	last := name[bytes.LastIndexByte(name, ':')+1:]
	if bytes.HasPrefix(last, []byte("<unnamed-")) || bytes.HasPrefix(last, []byte("<anonymous-")) {
		return nil
	}
	return name
}

// definitionOf finds the latest definition that has a key.
func (r *Reader) definitionOf(key []byte) (typeIndex, bool) {
	hash := maphash.Bytes(seed, key)
	k, _ := slices.BinarySearchFunc(r.definitions, hash, func(d definition, h uint64) int { return cmp.Compare(d.hash, h) })
	for ; k < len(r.definitions) && r.definitions[k].hash == hash; k++ {
		rec := r.record(&r.types, r.definitions[k].index)
		if bytes.Equal(rec.aggregate().key, key) {
			return r.definitions[k].index, true
		}
	}
	return 0, false
}

// addPositions gives the decoded structs the source lines that the records of t
// hold. A linker moves the names of files from t to the table fileNames.
func (r *Reader) addPositions(t *table, fileNames []byte) {
	mark := len(r.scratch)
	for i := typeIndex(firstIndex); i < t.end() && r.err == nil; i++ {
		r.scratch = r.scratch[:mark]
		rec := r.record(t, i)
		if rec.kind != leafSourceLine && rec.kind != leafModuleLine {
			continue
		}
		subject, file, line := typeIndex(rec.u32()), rec.u32(), rec.u32()
		if !r.intact(t, &rec) || !r.types.has(subject) || r.slots[subject-firstIndex] == 0 {
			continue
		}
		decoded := r.decoded[r.slots[subject-firstIndex]-1]
		if decoded.Kind != abi.HostStruct {
			continue
		}
		var text cursor
		if rec.kind == leafModuleLine {
			text.data = fileNames[min(int64(file), int64(len(fileNames))):]
		} else if t.has(typeIndex(file)) {
			if source := r.record(t, typeIndex(file)); source.kind == leafString {
				source.take(4)
				text = source.cursor
			}
		}
		if name := text.name(); len(name) > 0 && len(name) <= hostlimit.Path {
			decoded.Pos = abi.Position{File: r.strings.String(name), Line: int32(min(line, math.MaxInt32))}
		}
	}
}
