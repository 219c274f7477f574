package host

import (
	"cmp"
	"debug/dwarf"
	"encoding/binary"
	"fmt"
	"hash/maphash"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/wire"
)

// DWARF is read in two passes. The first, in this file, goes through all units in
// parallel and looks only at the names of structs and their members. The second
// decodes the structs that the filter chose, one copy of each.

// maxScopeDepth is how deeply the entries of a unit may nest.
const maxScopeDepth = 4096

func readDWARF(s sections, w *wanted) (found, error) {
	data, err := dwarf.New(s["abbrev"], nil, nil, s["info"], s["line"], nil, nil, s["str"])
	for _, name := range [...]string{"line_str", "str_offsets", "addr", "rnglists"} {
		if err == nil && s[name] != nil {
			err = data.AddSection(".debug_"+name, s[name])
		}
	}
	if err != nil {
		return found{}, corrupt("DWARF debug information", err)
	}
	return readUnits(data, s["info"], w)
}

var errSplit = &fixableError{"the debug information was split off by -gsplit-dwarf", "compile without that flag, or give a header that declares the structs"}

// A unit is the debug information of one source file, or of one type.
type unit struct {
	first dwarf.Offset // of its first entry
	end   uint64
}

// parseUnits finds the units in .debug_info, and the types that DWARF 5 keeps in
// units of their own. Package dwarf does not tell either.
func parseUnits(info []byte) (units []unit, bySignature map[uint64]dwarf.Offset, err error) {
	const typeUnit, skeletonUnit, splitUnit, splitTypeUnit = 2, 4, 5, 6
	if uint64(len(info)) > math.MaxUint32 {
		return nil, nil, &fixableError{"there are more than 4 GB of DWARF entries, which is the limit", "give the libraries or objects that have the renderer's structs"}
	}
	bySignature = map[uint64]dwarf.Offset{}
	for start := uint64(0); start < uint64(len(info)); {
		header := wire.Record{Data: info[start:]}
		length, at, word := uint64(header.U32(0)), 4, 4
		if length == math.MaxUint32 {
			length, at, word = uint64(header.U32(4))|uint64(header.U32(8))<<32, 12, 8
		}
		if uint64(at) > uint64(header.Len()) || length > uint64(header.Len())-uint64(at) {
			return nil, nil, corrupt("DWARF debug information", fmt.Errorf("the unit at offset %#x runs past the end of its section", start))
		}
		end, version, kind := start+uint64(at)+length, header.U16(at), header.U8(at+2)
		at += 2 + word + 1 // the version, the offset of the abbreviations, and the size of an address
		if version >= 5 {
			at++
			switch kind {
			case skeletonUnit, splitUnit:
				return nil, nil, errSplit
			case typeUnit, splitTypeUnit:
				bySignature[uint64(header.U32(at))|uint64(header.U32(at+4))<<32] = dwarf.Offset(start) + dwarf.Offset(header.U32(at+8))
				at += 8 + word
			}
		}
		if start+uint64(at) < end {
			units = append(units, unit{dwarf.Offset(start) + dwarf.Offset(at), end})
		}
		start = end
	}
	return units, bySignature, nil
}

// A choice is a struct or typedef that the filter chose.
type choice struct {
	offset dwarf.Offset
	name   string
}

// A scanner is one goroutine's share of the first pass. Where several units have
// the same key, it keeps the first entry.
type scanner struct {
	reader      *dwarf.Reader
	filter      *filter
	choices     map[uint64]choice       // by a hash of name, line, size and members
	definitions map[uint64]dwarf.Offset // of all structs, by a hash of the qualified name
	// declarations, if not nil, gets the hash of each struct that is only declared.
	declarations map[dwarf.Offset]uint64

	scopes  []scope
	members []*dwarf.Entry // of the structs in scopes, the innermost last
	text    []byte
	names   [][]byte
}

// A scope is an entry whose children are being read.
type scope struct {
	entry       *dwarf.Entry
	name        string
	hash        uint64 // of the qualified name
	firstMember int
}

var seed = maphash.MakeSeed()

func mix(hash uint64, name string, number int64) uint64 {
	return maphash.Comparable(seed, [...]uint64{hash, maphash.String(seed, name), uint64(number)})
}

func newScanner(data *dwarf.Data, w *wanted) *scanner {
	return &scanner{reader: data.Reader(), filter: w.newFilter(), choices: map[uint64]choice{}, definitions: map[uint64]dwarf.Offset{}}
}

func readUnits(data *dwarf.Data, info []byte, w *wanted) (found, error) {
	units, bySignature, err := parseUnits(info)
	if err != nil {
		return found{}, err
	}
	scanners, err := scanInParallel(data, units, w)
	if err != nil {
		return found{}, err
	}
	var result found
	choices := map[uint64]choice{}
	for _, s := range scanners {
		result.any = result.any || s.filter.any
		for key, c := range s.choices {
			if known, ok := choices[key]; !ok || c.offset < known.offset {
				choices[key] = c
			}
		}
	}
	var list []choice
	for _, c := range choices {
		list = append(list, c)
	}
	slices.SortFunc(list, func(a, b choice) int { return cmp.Compare(a.offset, b.offset) })
	d := newDecoder(data, units, bySignature, scanners)
	for _, c := range list {
		t := d.typeAt(c.offset, 0)
		if d.err != nil {
			return found{}, d.err
		}
		if t.Kind == abi.HostStruct {
			named := *t
			named.Name = c.name
			result.structs = append(result.structs, &named)
		}
	}
	for _, u := range units {
		result.sources = append(result.sources, d.files[u]...)
	}
	return result, nil
}

// scanInParallel runs the first pass. Of several errors it gives that of the first unit.
func scanInParallel(data *dwarf.Data, units []unit, w *wanted) ([]*scanner, error) {
	// Package dwarf completes its record of a unit when a reader first gets there.
	first := data.Reader()
	for _, u := range units {
		first.Seek(u.first)
	}
	scanners, errs := make([]*scanner, min(runtime.GOMAXPROCS(0), len(units))), make([]error, len(units))
	var next atomic.Int64
	var group sync.WaitGroup
	for i := range scanners {
		s := newScanner(data, w)
		scanners[i] = s
		group.Go(func() {
			for k := next.Add(1) - 1; k < int64(len(units)); k = next.Add(1) - 1 {
				errs[k] = guard(func() error { return s.scan(units[k]) })
				if errs[k] != nil {
					next.Store(int64(len(units)))
				}
			}
		})
	}
	group.Wait()
	return scanners, cmp.Or(errs...)
}

func isStruct(tag dwarf.Tag) bool {
	return tag == dwarf.TagStructType || tag == dwarf.TagClassType || tag == dwarf.TagUnionType
}

func nameOf(e *dwarf.Entry) string {
	name, _ := e.Val(dwarf.AttrName).(string)
	return name
}

func number(e *dwarf.Entry, attribute dwarf.Attr) int64 {
	n, _ := e.Val(attribute).(int64)
	return n
}

func isDeclaration(e *dwarf.Entry) bool { return e.Val(dwarf.AttrDeclaration) == true }

// mayHoldStructs reports whether a struct may be defined among the children of e.
func mayHoldStructs(e *dwarf.Entry) bool {
	switch e.Tag {
	case dwarf.TagNamespace, dwarf.TagLexDwarfBlock, dwarf.TagModule:
		return true
	case dwarf.TagSubprogram:
		return !isDeclaration(e)
	}
	return isStruct(e.Tag)
}

// scan goes through the entries of one unit.
func (s *scanner) scan(u unit) error {
	const attrGNUSplitName dwarf.Attr = 0x2130
	s.scopes, s.members = s.scopes[:0], s.members[:0]
	s.reader.Seek(u.first)
	for {
		e, err := s.reader.Next()
		switch {
		case err != nil:
			return corrupt("DWARF debug information", err)
		case e == nil || uint64(e.Offset) >= u.end:
			return corrupt("DWARF debug information", fmt.Errorf("the unit at offset %#x ends within an entry", u.first))
		case e.Tag == 0 && len(s.scopes) > 0:
			s.leave()
		case len(s.scopes) == 0 && e.Val(attrGNUSplitName) != nil:
			return errSplit
		case len(s.scopes) == maxScopeDepth:
			return fmt.Errorf("DWARF entries nest more than %d deep, which is the limit", maxScopeDepth)
		default:
			s.visit(e, u)
		}
		if len(s.scopes) == 0 {
			return nil
		}
	}
}

func (s *scanner) visit(e *dwarf.Entry, u unit) {
	inner := scope{entry: e, firstMember: len(s.members)}
	if len(s.scopes) > 0 {
		outer := &s.scopes[len(s.scopes)-1]
		inner.hash = outer.hash
		switch {
		case e.Tag == dwarf.TagMember && isStruct(outer.entry.Tag) && !isDeclaration(e):
			s.members = append(s.members, e)
			inner.firstMember++
		case e.Tag == dwarf.TagTypedef:
			s.offerTypedef(e, outer.hash)
		case mayHoldStructs(e):
			inner.name = nameOf(e)
			inner.hash = mix(outer.hash, inner.name, 0)
			if s.declarations != nil && isDeclaration(e) {
				s.declarations[e.Offset] = inner.hash
			}
		}
	}
	if !e.Children {
		return
	}
	sibling, _ := e.Val(dwarf.AttrSibling).(dwarf.Offset)
	if len(s.scopes) > 0 && !mayHoldStructs(e) && sibling > e.Offset && uint64(sibling) < u.end {
		s.reader.Seek(sibling)
		return
	}
	s.scopes = append(s.scopes, inner)
}

// leave ends the innermost scope. If that is a struct, it is offered to the filter.
func (s *scanner) leave() {
	last := s.scopes[len(s.scopes)-1]
	members := s.members[last.firstMember:]
	s.scopes, s.members = s.scopes[:len(s.scopes)-1], s.members[:last.firstMember]
	e := last.entry
	if !isStruct(e.Tag) || isDeclaration(e) {
		return
	}
	if _, known := s.definitions[last.hash]; !known && last.name != "" {
		s.definitions[last.hash] = e.Offset
	}
	s.text, s.names = append(s.text[:0], last.name...), s.names[:0]
	for _, m := range members {
		start := len(s.text)
		s.text = append(s.text, nameOf(m)...)
		s.names = append(s.names, s.text[start:])
	}
	if !s.filter.keep(s.text[:len(last.name)], s.names) {
		return
	}
	key := mix(mix(last.hash, "", number(e, dwarf.AttrDeclLine)), "", number(e, dwarf.AttrByteSize))
	for _, m := range members {
		key = mix(key, nameOf(m), number(m, dwarf.AttrDataMemberLoc))
	}
	s.choose(key, e.Offset, last.name)
}

// offerTypedef offers another name for a type, which is how C names its structs.
func (s *scanner) offerTypedef(e *dwarf.Entry, outerHash uint64) {
	name := nameOf(e)
	s.text = append(s.text[:0], name...)
	if s.filter.keepName(s.text) {
		s.choose(mix(outerHash, name, number(e, dwarf.AttrDeclLine)), e.Offset, name)
	}
}

func (s *scanner) choose(key uint64, offset dwarf.Offset, name string) {
	if _, known := s.choices[key]; known {
		return
	}
	var parts []string
	for _, outer := range s.scopes {
		if outer.name != "" && name != "" {
			parts = append(parts, outer.name)
		}
	}
	s.choices[key] = choice{offset, strings.Join(append(parts, name), "::")}
}

// memberLocation gives a member's offset in bytes. DWARF 2 has a small program for
// it, and a virtual base has one that can only be run on an object.
func memberLocation(e *dwarf.Entry) (offset uint64, constant bool) {
	const opPlusConstant = 0x23
	switch location := e.Val(dwarf.AttrDataMemberLoc).(type) {
	case nil:
		return 0, true
	case int64:
		return uint64(location), true
	case []byte:
		if len(location) > 1 && location[0] == opPlusConstant {
			if offset, n := binary.Uvarint(location[1:]); n == len(location)-1 {
				return offset, true
			}
		}
	}
	return 0, false
}
