package hostgen

import (
	"fmt"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// A bitfield is a member that is reached through accessors, since none of the
// languages promises where bits go.
type bitfield struct {
	member
	getter, setter string
}

func (b bitfield) mask() uint64 { return 1<<b.BitWidth - 1 }

// scalar gives the type of b's value.
func (b bitfield) scalar() abi.Scalar {
	if b.Type.Scalar == abi.ScalarBool {
		return abi.ScalarUint32
	}
	return storedAs(b.Type.Scalar)
}

func unsigned(s abi.Scalar) abi.Scalar {
	switch s.Size() {
	case 1:
		return abi.ScalarUint8
	case 2:
		return abi.ScalarUint16
	case 8:
		return abi.ScalarUint64
	}
	return abi.ScalarUint32
}

// holds reports whether f is the integer that the bitfield m is in.
func (f *field) holds(m member) bool {
	return f.bitfields != nil && f.offset == m.offset && f.size == int64(m.Type.Scalar.Size())
}

func (f *field) bitfieldNames() string {
	var names []string
	for _, b := range f.bitfields {
		names = append(names, commentText(b.Name))
	}
	return "the bits of " + strings.Join(names, ", ")
}

// bitfieldProse gives the source's comment on b, which only the compact form keeps.
func (p *plan) bitfieldProse(b bitfield) []string {
	if !p.Compact {
		return nil
	}
	return b.prose()
}

// A bitSyntax is how a language writes what the accessors do.
type bitSyntax struct {
	scalars scalarNames
	cast    string // formats a type and an operand
	not     string // between the two operands of "and not"
	// The suffixes of unsigned literals. A language that needs them also widens
	// narrower operands, so that results need a cast.
	suffix32, suffix64 string
	name               func(symbol) string // of an enum
	newtypes           bool                // an enum is a struct around its number
}

func (s bitSyntax) convert(typ, operand string) string {
	if strings.HasSuffix(s.cast, "(%s)") && operand[0] == '(' { // one pair is enough
		operand = operand[1 : len(operand)-1]
	}
	return fmt.Sprintf(s.cast, typ, operand)
}

// accessors gives the type of b's accessors, which may be an enum, and their expressions.
func (s bitSyntax) accessors(b bitfield, unit, value string) (typ, read, write string) {
	typ = s.scalars.of(b.scalar())
	switch {
	case b.enum == nil:
		read, write = s.expressions(b, unit, value)
		return typ, read, write
	case s.newtypes:
		read, write = s.expressions(b, unit, value+".0")
		return s.name(b.enum.symbol), s.name(b.enum.symbol) + "(" + read + ")", write
	}
	read, write = s.expressions(b, unit, fmt.Sprintf(s.cast, typ, value))
	return s.name(b.enum.symbol), s.convert(s.name(b.enum.symbol), "("+read+")"), write
}

// expressions gives one that reads b from unit, and one for unit with value in b.
func (s bitSyntax) expressions(b bitfield, unit, value string) (read, write string) {
	storage := unsigned(b.scalar())
	cast := func(to abi.Scalar, operand string) string { return s.convert(s.scalars.of(to), operand) }
	literal := func(n uint64) string {
		if storage == abi.ScalarUint64 {
			return fmt.Sprintf("%#x%s", n, s.suffix64)
		}
		return fmt.Sprintf("%#x%s", n, s.suffix32)
	}
	offset := uint32(b.BitOffset)
	read = shifted(unit, ">>", offset) + " & " + literal(b.mask())
	if storage != b.scalar() { // shift to the top and back, which extends the sign
		spare := 8*storage.Size() - uint32(b.BitWidth)
		read = fmt.Sprintf("%s >> %d", cast(b.scalar(), shifted(unit, "<<", spare-offset)), spare)
		value = cast(storage, value)
	}
	place := literal(b.mask() << offset)
	write = fmt.Sprintf("(%s%s%s) | (%s & %[3]s)", unit, s.not, place, shifted(value, "<<", offset))
	if storage.Size() < 4 && s.suffix32 != "" {
		return cast(b.scalar(), "("+read+")"), cast(storage, "("+write+")")
	}
	return read, write
}

func shifted(operand, operator string, by uint32) string {
	if by == 0 {
		return operand
	}
	return fmt.Sprintf("(%s %s %d)", operand, operator, by)
}
