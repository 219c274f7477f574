package host

import (
	"cmp"
	"debug/dwarf"
	"fmt"
	"math"
	"math/bits"
	"path"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/hostlimit"
)

// A decoder turns DWARF entries into host types. Package dwarf's own Type method
// leaves out base classes and positions, and follows pointers.
type decoder struct {
	data        *dwarf.Data
	reader      *dwarf.Reader
	units       []unit
	bySignature map[uint64]dwarf.Offset
	scanners    []*scanner // of the first pass, for their definitions

	types        map[dwarf.Offset]*abi.HostType // nil for one that is being decoded
	files        map[unit][]string
	declarations map[unit]map[dwarf.Offset]uint64
	entriesRead  int
	err          error // the first failure
}

func newDecoder(data *dwarf.Data, units []unit, bySignature map[uint64]dwarf.Offset, scanners []*scanner) *decoder {
	return &decoder{data: data, reader: data.Reader(), units: units, bySignature: bySignature, scanners: scanners,
		types: map[dwarf.Offset]*abi.HostType{}, files: map[unit][]string{}, declarations: map[unit]map[dwarf.Offset]uint64{}}
}

// maxEntries is how many entries the second pass may read. A class has many that are not data.
const maxEntries = 16 * hostlimit.Types

func unknownType() *abi.HostType { return &abi.HostType{Name: "unknown type"} }

func (d *decoder) fail(err error) *abi.HostType {
	d.err = cmp.Or(d.err, err)
	return unknownType()
}

func (d *decoder) failAt(offset dwarf.Offset, problem string) *abi.HostType {
	return d.fail(corrupt("DWARF debug information", fmt.Errorf("the type at offset %#x %s", offset, problem)))
}

// next reads an entry. After a failure it gives the entry that ends a list.
func (d *decoder) next() *dwarf.Entry {
	e, err := d.reader.Next()
	d.entriesRead++
	switch {
	case err != nil:
		d.fail(corrupt("DWARF debug information", err))
	case d.entriesRead > maxEntries || len(d.types) > hostlimit.Types:
		d.fail(fmt.Errorf("more than %d types, or %d entries in them, would have to be decoded, which is the limit", hostlimit.Types, maxEntries))
	case e != nil && d.err == nil:
		return e
	}
	return &dwarf.Entry{}
}

// children reads those children of e that describe its layout. It must follow the reading of e.
func (d *decoder) children(e *dwarf.Entry) (list []*dwarf.Entry) {
	for depth := 1; e.Children && depth > 0; {
		child := d.next()
		if depth == 1 && (child.Tag == dwarf.TagMember || child.Tag == dwarf.TagInheritance || child.Tag == dwarf.TagSubrangeType || child.Tag == dwarf.TagVariantPart) {
			list = append(list, child)
		}
		if child.Tag == 0 {
			depth--
		} else if child.Children {
			depth++
		}
	}
	return list
}

// typeOf decodes the type that an attribute of e refers to.
func (d *decoder) typeOf(e *dwarf.Entry, attribute dwarf.Attr, depth int) *abi.HostType {
	switch reference := e.Val(attribute).(type) {
	case dwarf.Offset:
		return d.typeAt(reference, depth)
	case uint64:
		if offset, known := d.bySignature[reference]; known {
			return d.typeAt(offset, depth)
		}
	}
	return unknownType()
}

func (d *decoder) typeAt(offset dwarf.Offset, depth int) *abi.HostType {
	t, seen := d.types[offset]
	switch {
	case seen && t == nil:
		return d.failAt(offset, "contains itself")
	case seen:
		return t
	case depth >= hostlimit.Depth:
		return d.fail(fmt.Errorf("types nest more than %d deep, which is the limit", hostlimit.Depth))
	}
	d.types[offset] = nil
	d.reader.Seek(offset)
	e := d.next()
	if e.Tag == 0 {
		t = d.failAt(offset, "does not exist")
	} else {
		t = d.decode(e, depth+1)
	}
	if t.Size > hostlimit.TypeSize {
		t = d.failAt(offset, "has an impossible size")
	}
	d.types[offset] = t
	return t
}

func (d *decoder) decode(e *dwarf.Entry, depth int) *abi.HostType {
	name, size := nameOf(e), uint64(number(e, dwarf.AttrByteSize))
	if e.Val(dwarf.AttrSignature) != nil {
		return d.typeOf(e, dwarf.AttrSignature, depth)
	}
	switch e.Tag {
	case dwarf.TagBaseType:
		return &abi.HostType{Kind: kindOfEncoding(number(e, dwarf.AttrEncoding)), Name: name, Size: size}
	case dwarf.TagEnumerationType:
		if size == 0 {
			size = d.typeOf(e, dwarf.AttrType, depth).Size
		}
		return &abi.HostType{Kind: abi.HostEnum, Name: cmp.Or(name, "enum"), Size: size}
	case dwarf.TagPointerType, dwarf.TagReferenceType, dwarf.TagRvalueReferenceType, dwarf.TagPtrToMemberType:
		return &abi.HostType{Kind: abi.HostPointer, Name: "pointer", Size: cmp.Or(size, uint64(d.reader.AddressSize()))}
	case dwarf.TagConstType, dwarf.TagVolatileType, dwarf.TagRestrictType, dwarf.TagAtomicType:
		return d.typeOf(e, dwarf.AttrType, depth)
	case dwarf.TagTypedef: // It names the type as the member's declaration does.
		renamed := *d.typeOf(e, dwarf.AttrType, depth)
		renamed.Name = cmp.Or(name, renamed.Name)
		return &renamed
	case dwarf.TagArrayType:
		return d.array(e, depth)
	case dwarf.TagStructType, dwarf.TagClassType, dwarf.TagUnionType:
		if isDeclaration(e) {
			return d.definitionOf(e, depth)
		}
		t := &abi.HostType{Kind: abi.HostStruct, Name: name, Size: size}
		children := d.children(e)
		t.Pos = d.position(e)
		for _, child := range children {
			switch {
			case child.Tag == dwarf.TagVariantPart && size <= 4: // a Rust enum such as Option<NonZeroU32>
				return &abi.HostType{Kind: abi.HostEnum, Name: name, Size: size}
			case child.Tag == dwarf.TagVariantPart || child.Tag == dwarf.TagSubrangeType:
			case !isDeclaration(child): // A static member is a declaration.
				t.Members = append(t.Members, d.member(child, depth))
			}
		}
		return t
	}
	return unknownType()
}

// kindOfEncoding interprets a DW_ATE constant.
func kindOfEncoding(encoding int64) abi.HostKind {
	switch encoding {
	case 0x02:
		return abi.HostBool
	case 0x04:
		return abi.HostFloat
	case 0x05, 0x06:
		return abi.HostInt
	case 0x07, 0x08, 0x10:
		return abi.HostUint
	}
	return abi.HostUnknown
}

func (d *decoder) array(e *dwarf.Entry, depth int) *abi.HostType {
	dims := d.children(e)
	t := d.typeOf(e, dwarf.AttrType, depth)
	if len(dims) == 0 || len(dims) > abi.MaxArrayDims {
		return unknownType()
	}
	for _, dim := range slices.Backward(dims) {
		count, counted := dim.Val(dwarf.AttrCount).(int64)
		if last, bounded := dim.Val(dwarf.AttrUpperBound).(int64); bounded && !counted {
			count = last + 1
		}
		overflow, size := bits.Mul64(uint64(max(count, 0)), t.Size)
		if overflow != 0 {
			return d.failAt(e.Offset, "has an impossible size")
		}
		t = &abi.HostType{Kind: abi.HostArray, Size: size, Element: t}
	}
	t.Size = max(t.Size, uint64(number(e, dwarf.AttrByteSize))) // A SIMD vector of three takes the room of four.
	return t
}

func (d *decoder) member(e *dwarf.Entry, depth int) abi.HostMember {
	offset, constant := memberLocation(e)
	if !constant { // A virtual base makes the struct unfit for a GPU, as a pointer does.
		return abi.HostMember{Name: "virtual base", Type: &abi.HostType{Kind: abi.HostPointer, Name: "pointer"}}
	}
	m := abi.HostMember{Name: nameOf(e), Offset: offset, Pos: d.position(e), Type: d.typeOf(e, dwarf.AttrType, depth)}
	width := number(e, dwarf.AttrBitSize)
	first := 8*int64(offset) + number(e, dwarf.AttrDataBitOffset)
	if fromTop, old := e.Val(dwarf.AttrBitOffset).(int64); old { // Before DWARF 4, bits count from the top of their integer.
		first += 8*cmp.Or(number(e, dwarf.AttrByteSize), int64(m.Type.Size)) - fromTop - width
	}
	if offset > hostlimit.TypeSize || first < 0 || first/8 > hostlimit.TypeSize || width < 0 {
		d.failAt(e.Offset, "has a member at an impossible offset")
	} else if width > 0 {
		unit := min(max(m.Type.Size, 1), 16)
		m.Offset = uint64(first) / 8 / unit * unit
		m.BitOffset, m.BitWidth = uint8(uint64(first)-8*m.Offset), uint8(min(width, math.MaxUint8))
	}
	return m
}

func (d *decoder) unitOf(offset dwarf.Offset) unit {
	i, _ := slices.BinarySearchFunc(d.units, uint64(offset), func(u unit, at uint64) int { return cmp.Compare(u.end-1, at) })
	return d.units[min(i, len(d.units)-1)]
}

// definitionOf finds the definition of a struct that e only declares. Compilers
// describe a class just in the unit that has its constructor or its virtual table.
func (d *decoder) definitionOf(e *dwarf.Entry, depth int) *abi.HostType {
	u := d.unitOf(e.Offset)
	if d.declarations[u] == nil { // Only a pass through the unit tells the namespaces of an entry.
		s := newScanner(d.data, &wanted{})
		s.declarations = map[dwarf.Offset]uint64{}
		d.err = cmp.Or(d.err, s.scan(u))
		d.declarations[u] = s.declarations
	}
	first := dwarf.Offset(math.MaxUint32)
	for _, s := range d.scanners {
		if offset, defined := s.definitions[d.declarations[u][e.Offset]]; defined {
			first = min(first, offset)
		}
	}
	if first == math.MaxUint32 {
		return &abi.HostType{Name: cmp.Or(nameOf(e), "unknown type")}
	}
	return d.typeAt(first, depth)
}

// position gives where e is declared, or nothing if the line table does not say.
func (d *decoder) position(e *dwarf.Entry) abi.Position {
	index, stated := e.Val(dwarf.AttrDeclFile).(int64)
	if !stated {
		return abi.Position{}
	}
	files := d.filesOf(d.unitOf(e.Offset))
	if index < 0 || index >= int64(len(files)) || files[index] == "" {
		return abi.Position{}
	}
	clamp := func(attribute dwarf.Attr) int32 { return int32(min(max(number(e, attribute), 0), math.MaxInt32)) }
	return abi.Position{File: files[index], Line: clamp(dwarf.AttrDeclLine), Column: clamp(dwarf.AttrDeclColumn)}
}

// filesOf gives the source files of a unit, by their numbers.
func (d *decoder) filesOf(u unit) []string {
	if files, known := d.files[u]; known {
		return files
	}
	d.files[u] = nil
	d.reader.Seek(u.first)
	root := d.next()
	lines, err := d.data.LineReader(root)
	if err != nil {
		d.fail(corrupt("DWARF line table", err))
	}
	if lines == nil {
		return nil
	}
	folder, _ := root.Val(dwarf.AttrCompDir).(string)
	for _, file := range lines.Files() {
		name := ""
		if file != nil && len(file.Name) <= hostlimit.Path {
			name = file.Name
			if absolute := strings.HasPrefix(name, "/") || strings.HasPrefix(name, `\`) || len(name) > 1 && name[1] == ':'; !absolute {
				name = path.Join(folder, name)
			}
		}
		d.files[u] = append(d.files[u], name)
	}
	return d.files[u]
}
