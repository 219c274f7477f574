package dxop

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

const structPrefix = "dx.types."

// fixedStructs are the structs that are the same for every overload, by letter.
var fixedStructs = [128]struct {
	name   string
	fields []Type // nil for an opaque handle, which wraps an i8*
}{
	'@': {"Handle", nil},
	'A': {"ResourceProperties", []Type{I32, I32}},
	'C': {"i32c", []Type{I32, I1}},
	'D': {"Dimensions", []Type{I32, I32, I32, I32}},
	'G': {"splitdouble", []Type{I32, I32}},
	'H': {"HitObject", nil},
	'K': {"ResBind", []Type{I32, I32, I32, I8}},
	'N': {"NodeHandle", nil},
	'n': {"NodeInfo", []Type{I32, I32}},
	'Q': {"NodeRecordHandle", nil},
	'q': {"NodeRecordInfo", []Type{I32, I32}},
	'S': {"SamplePos", []Type{F32, F32}},
	'2': {"twoi32", []Type{I32, I32}},
}

// A struct that depends on the overload is named by its family and the overload.
const familyLetters = "RBF"

var familyNames = [len(familyLetters)]string{"ResRet.", "CBufRet.", "four"}

func isDXILStruct(name string) bool {
	name, ok := strings.CutPrefix(name, structPrefix)
	if !ok || name == "" {
		return false
	}
	for i := range fixedStructs {
		if fixedStructs[i].name == name {
			return true
		}
	}
	return slices.ContainsFunc(familyNames[:], func(family string) bool { return strings.HasPrefix(name, family) })
}

// Type gives the one type that a descriptor spells, for an overload.
func (m *Module) Type(descriptor string, overload Type) (Type, error) {
	if !m.isOverload(overload) {
		return Void, m.overloadError(descriptor, overload)
	}
	if descriptor == "v" {
		return Void, nil
	}
	if err := m.check(descriptor, overload); err != nil {
		return Void, err
	}
	if len(strings.TrimLeft(descriptor, "*")) != 1 {
		return Void, fmt.Errorf("%w: %q is not one type", ErrDescriptor, descriptor)
	}
	return m.first(descriptor, overload), nil
}

// check finds the first fault in a list of types, so that creating them cannot fail partway.
func (m *Module) check(descriptor string, overload Type) error {
	k, stars := m.kindOf(overload), 0
	for i := range len(descriptor) {
		c, depth, fits := descriptor[i], stars, true
		switch c {
		case '*':
			stars++
			continue
		case 'O':
			depth, fits = stars+m.depthOf(overload), k != kindVoid
		case 'E', 'P', 'I', 'R':
			fits = k == kindScalar || k == kindVector
		case 'B', 'F':
			fits = k == kindScalar
		case '4':
		default:
			if c >= 128 || scalarOf[c] == Void && fixedStructs[c].name == "" {
				return fmt.Errorf("%w: %q at %d in %q is not a value's type", ErrDescriptor, descriptor[i:i+1], i, descriptor)
			}
		}
		stars = 0
		switch {
		case !fits:
			return fmt.Errorf("%w: %q in %q has no meaning for %s", ErrDescriptor, c, descriptor, m.AppendType(nil, overload))
		case depth > abi.MaxTypeDepth:
			return fmt.Errorf("%w: pointers nest more than %d deep, which is the limit", ErrDescriptor, abi.MaxTypeDepth)
		}
	}
	if stars > 0 {
		return fmt.Errorf("%w: %q ends in a pointer to nothing", ErrDescriptor, descriptor)
	}
	return nil
}

var scalarOf = [256]Type{'b': I1, 'c': I8, 'h': I16, 'i': I32, 'l': I64, 'e': F16, 'f': F32, 'g': F64}

// appendTypes appends the types of a valid descriptor.
func (m *Module) appendTypes(types []Type, descriptor string, overload Type) []Type {
	for i := 0; i < len(descriptor); i++ {
		c := descriptor[i]
		t := m.fixed[c&127] | scalarOf[c]
		if c == 'O' {
			t = overload
		}
		if t == Void {
			t = m.first(descriptor[i:], overload)
			for descriptor[i] == '*' {
				i++
			}
		}
		types = append(types, t)
	}
	return types
}

// first gives the first type of a valid descriptor.
func (m *Module) first(descriptor string, overload Type) Type {
	switch c := descriptor[0]; c {
	case 'O':
		return overload
	case 'v', 'b', 'c', 'h', 'i', 'l', 'e', 'f', 'g':
		return scalarOf[c]
	case '*':
		return m.pointer(m.first(descriptor[1:], overload), 0)
	case 'E':
		if overload >= firstDerived {
			return m.node(overload).elem
		}
		return overload
	case 'P':
		return m.shapedLike(overload, I1)
	case 'I':
		return m.shapedLike(overload, I32)
	case 'R', 'B', 'F':
		return m.familyStruct(c, overload)
	case '4':
		return m.familyStruct('F', I32)
	default:
		if m.fixed[c] == Void {
			m.addFixed(c)
		}
		return m.fixed[c]
	}
}

func (m *Module) addFixed(letter byte) {
	fields := fixedStructs[letter].fields
	if fields == nil {
		fields = []Type{m.pointer(I8, 0)}
	}
	m.fixed[letter] = m.add(node{kind: kindStruct, letter: letter, fields: appendSpan(&m.fields, fields)})
}

func (m *Module) shapedLike(overload, scalar Type) Type {
	if overload < firstDerived {
		return scalar
	}
	return m.vector(scalar, m.node(overload).n)
}

func (m *Module) familyStruct(letter byte, t Type) Type {
	if t >= firstDerived { // only R takes a vector
		key := derivation{how: 'R', elem: t}
		if m.derived[key] == Void {
			m.remember(key, m.add(node{kind: kindStruct, letter: letter, elem: t, fields: appendSpan(&m.fields, []Type{t, I32})}))
		}
		return m.derived[key]
	}
	known := &m.families[strings.IndexByte(familyLetters, letter)][t]
	if *known != Void {
		return *known
	}
	fields, n := [...]Type{t, t, t, t, t, t, t, t}, 4
	switch {
	case letter == 'R':
		fields[4], n = I32, 5 // the status that CheckAccessFullyMapped takes
	case letter == 'B' && (t == I64 || t == F64):
		n = 2
	case letter == 'B' && (t == I16 || t == F16) && !m.MinPrecision:
		n = 8
	}
	*known = m.add(node{kind: kindStruct, letter: letter, elem: t, fields: appendSpan(&m.fields, fields[:n])})
	return *known
}
