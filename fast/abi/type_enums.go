package abi

// A Scalar is the type of a number, or of each number in a vector or matrix.
// Its name is HLSL's.
type Scalar uint8

// The scalar types. ScalarNone stands for a struct, or for a type not known.
const (
	ScalarNone Scalar = iota
	ScalarBool
	ScalarInt16
	ScalarUint16
	ScalarInt32
	ScalarUint32
	ScalarInt64
	ScalarUint64
	ScalarFloat16
	ScalarFloat32
	ScalarFloat64
	ScalarMin16Float
	ScalarMin16Int
	ScalarMin16Uint
	ScalarPackedInt8
	ScalarPackedUint8
	ScalarInt8  // only in SPIR-V modules; HLSL has none
	ScalarUint8 // likewise
)

var scalarNames = [...]string{
	"none", "bool", "int16_t", "uint16_t", "int", "uint", "int64_t", "uint64_t", "float16_t",
	"float", "double", "min16float", "min16int", "min16uint", "int8_t4_packed", "uint8_t4_packed",
	"int8_t", "uint8_t",
}

// String gives the name used in JSON.
func (s Scalar) String() string { return enumName(scalarNames[:], s) }

// MarshalText implements [encoding.TextMarshaler].
func (s Scalar) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (s *Scalar) UnmarshalText(text []byte) error {
	return parseEnum(scalarNames[:], "scalar type", text, s)
}

// Size gives the bytes that one value takes in a buffer. Bool and the
// minimum-precision types take four.
func (s Scalar) Size() uint32 {
	switch s {
	case ScalarNone:
		return 0
	case ScalarInt8, ScalarUint8:
		return 1
	case ScalarInt16, ScalarUint16, ScalarFloat16:
		return 2
	case ScalarInt64, ScalarUint64, ScalarFloat64:
		return 8
	}
	return 4
}

// Major is the order in which a matrix is stored.
type Major uint8

// The matrix orders.
const (
	MajorNone Major = iota // not a matrix
	MajorColumn
	MajorRow
)

var majorNames = [...]string{
	"none", "column", "row",
}

// String gives the name used in JSON.
func (m Major) String() string { return enumName(majorNames[:], m) }

// MarshalText implements [encoding.TextMarshaler].
func (m Major) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (m *Major) UnmarshalText(text []byte) error {
	return parseEnum(majorNames[:], "matrix order", text, m)
}

// Rules names a set of layout rules.
type Rules uint8

// The rule sets.
const (
	RulesStructured Rules = iota // structured buffers, Load<T> and Store<T>
	RulesCBuffer                 // constant and texture buffers
	_                            // layout.Clang

	RulesVulkanUniform // DXC's default for Vulkan: std140 with vectors aligned as their scalars
	RulesVulkanStorage // likewise for std430
	RulesStd140        // -fvk-use-gl-layout, for uniform buffers
	RulesStd430        // -fvk-use-gl-layout, for storage buffers
	RulesScalar        // -fvk-use-scalar-layout, for both
	RulesDXUniform     // -fvk-use-dx-layout, for uniform buffers
	RulesDXStorage     // -fvk-use-dx-layout, for storage buffers
	RulesDecorated     // no rules: the offsets are those that a SPIR-V module states
)

var rulesNames = [...]string{
	"structured", "cbuffer", "", "vulkanUniform", "vulkanStorage", "std140", "std430", "scalar",
	"dxUniform", "dxStorage", "decorated",
}

// IsUniform reports whether r is only for constant or uniform buffers, whose size is rounded up to 16.
func (r Rules) IsUniform() bool {
	return r == RulesCBuffer || r == RulesVulkanUniform || r == RulesStd140 || r == RulesDXUniform
}

// String gives the name used in JSON.
func (r Rules) String() string { return enumName(rulesNames[:], r) }

// MarshalText implements [encoding.TextMarshaler].
func (r Rules) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (r *Rules) UnmarshalText(text []byte) error {
	return parseEnum(rulesNames[:], "rule set", text, r)
}
