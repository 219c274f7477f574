package types

import "github.com/dxabi/dxabi/fast/abi"

// A Scalar is a numeric type as the language sees it, which tells apart some
// that are stored alike.
type Scalar uint8

// The scalars. Each group is in the order in which the usual arithmetic
// conversions prefer its members, and floating types beat integers.
const (
	NoScalar Scalar = iota
	Bool
	LiteralInt
	Min12Int
	Min16Int
	Min16Uint
	Int16
	Uint16
	Int
	Uint
	PackedInt8
	PackedUint8
	Int64
	Uint64
	LiteralFloat
	Min10Float
	Min16Float
	Float16
	Half // without 16-bit types; with them, half is Float16
	Float
	Double
	numScalars
)

var scalars = [numScalars]struct {
	name           string
	bits           uint8
	unsigned       bool
	stored, native abi.Scalar // without and with 16-bit types
}{
	Bool:         {"bool", 1, true, abi.ScalarBool, abi.ScalarBool},
	LiteralInt:   {"int", 64, false, abi.ScalarInt32, abi.ScalarInt32},
	Min12Int:     {"min12int", 16, false, abi.ScalarMin16Int, abi.ScalarInt16},
	Min16Int:     {"min16int", 16, false, abi.ScalarMin16Int, abi.ScalarInt16},
	Min16Uint:    {"min16uint", 16, true, abi.ScalarMin16Uint, abi.ScalarUint16},
	Int16:        {"int16_t", 16, false, abi.ScalarInt16, abi.ScalarInt16},
	Uint16:       {"uint16_t", 16, true, abi.ScalarUint16, abi.ScalarUint16},
	Int:          {"int", 32, false, abi.ScalarInt32, abi.ScalarInt32},
	Uint:         {"uint", 32, true, abi.ScalarUint32, abi.ScalarUint32},
	PackedInt8:   {"int8_t4_packed", 32, true, abi.ScalarPackedInt8, abi.ScalarPackedInt8},
	PackedUint8:  {"uint8_t4_packed", 32, true, abi.ScalarPackedUint8, abi.ScalarPackedUint8},
	Int64:        {"int64_t", 64, false, abi.ScalarInt64, abi.ScalarInt64},
	Uint64:       {"uint64_t", 64, true, abi.ScalarUint64, abi.ScalarUint64},
	LiteralFloat: {"float", 64, false, abi.ScalarFloat32, abi.ScalarFloat32},
	Min10Float:   {"min10float", 16, false, abi.ScalarMin16Float, abi.ScalarFloat16},
	Min16Float:   {"min16float", 16, false, abi.ScalarMin16Float, abi.ScalarFloat16},
	Float16:      {"half", 16, false, abi.ScalarFloat16, abi.ScalarFloat16},
	Half:         {"half", 32, false, abi.ScalarFloat32, abi.ScalarFloat32},
	Float:        {"float", 32, false, abi.ScalarFloat32, abi.ScalarFloat32},
	Double:       {"double", 64, false, abi.ScalarFloat64, abi.ScalarFloat64},
}

// IsFloat reports whether s is a floating type.
func (s Scalar) IsFloat() bool { return s >= LiteralFloat }

// IsLiteral reports whether s is the type of a number written without a suffix.
func (s Scalar) IsLiteral() bool { return s == LiteralInt || s == LiteralFloat }

// Concrete gives the type that a literal takes when nothing asks for another.
func (s Scalar) Concrete() Scalar {
	switch s {
	case LiteralInt:
		return Int
	case LiteralFloat:
		return Float
	}
	return s
}

// Unsigned gives the type that "unsigned" makes of s, or NoScalar.
func (s Scalar) Unsigned() Scalar {
	switch s {
	case Min16Int, Int16, Int, Int64:
		return s + 1
	case Min16Uint, Uint16, Uint, Uint64:
		return s
	}
	return NoScalar
}

// Combine gives the type in which an operation on a and b is done.
func Combine(a, b Scalar) Scalar {
	low, high := min(a, b), max(a, b)
	switch {
	case high.IsLiteral() && !low.IsLiteral():
		return high.Concrete()
	case !high.IsFloat() && low != Bool && scalars[low].unsigned && high.Unsigned() != NoScalar:
		return high.Unsigned() // unlike C, even if the unsigned operand is the narrower
	}
	return high
}

// ScalarNamed gives the scalar with a given name, or NoScalar.
func ScalarNamed(name []byte, native16Bit bool) Scalar {
	switch string(name) {
	case "bool":
		return Bool
	case "int", "int32_t":
		return Int
	case "uint", "dword", "uint32_t":
		return Uint
	case "float", "float32_t":
		return Float
	case "double", "float64_t":
		return Double
	case "half":
		if native16Bit {
			return Float16
		}
		return Half
	case "float16_t":
		return Float16
	case "int16_t":
		return Int16
	case "uint16_t":
		return Uint16
	case "int64_t":
		return Int64
	case "uint64_t":
		return Uint64
	case "min10float":
		return Min10Float
	case "min16float":
		return Min16Float
	case "min12int":
		return Min12Int
	case "min16int":
		return Min16Int
	case "min16uint":
		return Min16Uint
	case "int8_t4_packed":
		return PackedInt8
	case "uint8_t4_packed":
		return PackedUint8
	}
	return NoScalar
}

// NumericNamed takes apart a name such as float, float3 or float3x4, in the terms
// of [Table.Numeric]. It gives NoScalar for any other name.
func NumericNamed(name []byte, native16Bit bool) (s Scalar, rows, columns int) {
	extent := func(fromEnd int) int {
		if i := len(name) - fromEnd; i > 0 && name[i] >= '1' && name[i] <= '4' {
			return int(name[i] - '0')
		}
		return 0
	}
	rows, columns = extent(3), extent(1)
	switch {
	case columns == 0:
		rows = 0
	case rows != 0 && name[len(name)-2] == 'x':
		name = name[:len(name)-3]
	default:
		rows, name = 0, name[:len(name)-1]
	}
	return ScalarNamed(name, native16Bit), rows, columns
}
