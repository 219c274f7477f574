package layout

import (
	"math"

	"github.com/dxabi/dxabi/fast/abi"
)

// Rules is a set of layout rules.
type Rules uint8

// The rule sets.
const (
	Structured Rules = iota // DXC's, for structured buffers
	CBuffer                 // DXC's, for constant and texture buffers
	Clang                   // Clang's, for constant buffers

	VulkanUniform // DXC's default for Vulkan's uniform buffers
	VulkanStorage // and for its storage buffers and push constants
	Std140        // -fvk-use-gl-layout, for uniform buffers
	Std430        // and for the others
	ScalarBlock   // -fvk-use-scalar-layout, for all buffers
	DXUniform     // -fvk-use-dx-layout, for uniform buffers
	DXStorage     // and for the others
)

// Options are the rules, the flags -enable-16bit-types and -Zpr, and whether
// placed members may be misaligned or overlap.
type Options struct {
	Rules                                    Rules
	Enable16BitTypes, RowMajor, TrustOffsets bool
}

// A Layout is the size of a type or buffer, and where its members are.
type Layout struct {
	Size, Stride uint32
	Members      []Placement
}

// A Placement is where a member is.
type Placement struct {
	Offset, Size, Stride uint32
	BitOffset            uint8
}

// A Layouter applies one set of rules. It remembers the layout of each struct, so a
// type whose every level holds two of the level below takes linear time.
type Layouter struct {
	opts      Options
	structs   map[*Type]*laid
	described map[*Type]*abi.Struct
}

// New returns a Layouter that has laid out nothing.
func New(opts Options) *Layouter {
	return &Layouter{opts, map[*Type]*laid{}, map[*Type]*abi.Struct{}}
}

const (
	rowSize = 16
	maxSize = math.MaxUint32 - (rowSize - 1) // the last multiple of a row
)

func roundUp(n, multiple uint64) uint64 { return (n + multiple - 1) / multiple * multiple }

// laid is the layout of one type.
type laid struct {
	size      uint64 // to the end of its last value
	room      uint64 // to where the next member may start
	stride    uint64
	alignment uint64 // in a structured buffer, or under Vulkan's rules
	members   []Placement

	depth, dims int
	hasResource bool
}

func (s *laid) at(offset uint64) Placement {
	return Placement{Offset: uint32(offset), Size: uint32(s.size), Stride: uint32(s.stride)}
}

// Type lays out t.
func (l *Layouter) Type(t *Type) (Layout, error) {
	if l.opts.Rules > DXStorage {
		return Layout{}, blameType(ErrInvalid)
	}
	s, err := l.lay(t)
	if err != nil {
		return Layout{}, blameType(err)
	}
	return Layout{uint32(s.size), uint32(s.stride), s.members}, nil
}

func (l *Layouter) lay(t *Type) (*laid, error) {
	switch {
	case t == nil:
		return nil, ErrInvalid
	case t.Kind == Struct && l.isVulkan():
		return l.layVulkanStruct(t)
	case t.Kind == Struct:
		return l.layStruct(t)
	case t.Kind == Array:
		return l.layArray(t)
	case t.Kind == Resource:
		return l.layResource(t)
	case l.isVulkan():
		return l.layVulkanNumeric(t)
	}
	return l.layNumeric(l.stored(t))
}

func (l *Layouter) layNumeric(t *Type) (*laid, error) {
	s := &laid{size: t.packedSize(), room: t.packedSize(), alignment: t.scalarSize()}
	switch {
	case !t.valid():
		return nil, ErrInvalid
	case l.opts.Rules == Structured: // Numbers are back to back, a matrix's too.
	case l.opts.Rules == Clang && (t.Kind == Matrix || t.isMinPrecision()): // Clang's builder has neither.
		return nil, ErrUnsupported
	case l.opts.Rules == CBuffer && t.Columns > 4: // DXC has long vectors only in other buffers.
		return nil, ErrUnsupported
	case t.Kind == Matrix:
		// Each vector starts a row, and the next member may follow the last.
		count, length := t.vectors(t.Major)
		last := l.matrixStride(t) * (count - 1)
		s.size = last + length*t.scalarSize()
		// Quirk, 16-bit matrix: GetMatrixSizeInCB knows only 4-byte and 8-byte numbers.
		s.room = last + length*max(t.scalarSize(), 4)
	}
	return s, nil
}

func (l *Layouter) matrixStride(t *Type) uint64 {
	_, length := t.vectors(t.Major)
	if l.opts.Rules == Structured {
		return length * t.scalarSize()
	}
	return roundUp(length*t.scalarSize(), rowSize)
}

func (l *Layouter) layArray(t *Type) (*laid, error) {
	element, err := l.lay(t.Element)
	switch {
	case err != nil:
		return nil, err
	case t.Length <= 0:
		return nil, ErrArrayLength
	case t.Length > math.MaxUint32:
		return nil, ErrTooLarge
	case element.dims == abi.MaxArrayDims:
		return nil, ErrTooDeep
	}
	if l.isVulkan() {
		return l.layVulkanArray(t, element)
	}
	// In a constant buffer each element starts a row, and the last is not padded.
	step := element.room
	if l.opts.Rules != Structured {
		step = roundUp(step, rowSize)
	}
	s, last := *element, step*uint64(t.Length-1)
	s.size, s.room, s.dims, s.members = last+element.size, last+element.room, element.dims+1, nil
	if t.Element.Kind != Array {
		s.stride = step
	}
	if s.room > maxSize {
		return nil, ErrTooLarge
	}
	return &s, nil
}

func (l *Layouter) layResource(t *Type) (*laid, error) {
	s := &laid{hasResource: true} // A resource is bound separately, and takes no room.
	if t.Element != nil {
		element, err := l.lay(t.Element)
		if err != nil {
			return nil, err
		}
		// Quirk, structured buffer among constants: AddTypeAnnotation measures the
		// struct that wraps its element.
		s.size, s.room, s.depth = element.room, element.room, element.depth
	}
	if l.opts.Rules != CBuffer {
		return nil, ErrUnsupported
	}
	return s, nil
}

// inRow gives where a scalar or vector goes after end: aligned to its scalar, or
// on the next row if it would straddle two (DXC: AlignBufferOffsetInLegacy).
func inRow(end, size, alignment uint64) uint64 {
	offset := roundUp(end, alignment)
	if offset%rowSize+size > rowSize {
		return roundUp(offset, rowSize)
	}
	return offset
}

// placeAsClang gives where a member of a struct or buffer goes after end (Clang:
// HLSLBufferLayoutBuilder::layoutField).
func placeAsClang(end uint64, t *Type) uint64 {
	if t.Kind == Array || t.Kind == Struct { // Aggregates start a row, even empty ones.
		return roundUp(end, rowSize)
	}
	return inRow(end, t.packedSize(), t.scalarSize())
}
