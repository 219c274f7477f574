// Package pack writes ordinary Go values into GPU buffers whose layout is known
// only at run time. Compile a [Plan] once from a Go type and a reflected buffer;
// each write then puts every member at its offset and zeroes the padding.
//
// # Matching
//
// Each member of the buffer needs a Go field, and each exported Go field a
// member. Names match without regard to letter case and underscores, and order
// does not matter. The members of a base class and the fields of an embedded
// struct may be matched as if they were declared in place. A struct tag overrides that:
//
//	Tint  [4]float32  `hlsl:"g_color"`   // the member's exact name
//	Fog   float32     `hlsl:",optional"` // some shaders lack it
//	Cache *Mesh       `hlsl:"-"`         // not part of the buffer
//	_     struct{}    `hlsl:"pad0"`      // leave this member zero
//	View  [16]float32 `hlsl:",columns"`  // the Go value holds column after column
//
// # Types
//
//	float, min16float    float32
//	double               float64
//	float16_t            float32, which is rounded, or uint16 for the bits
//	int, min16int        int32, and so on for every width and sign
//	bool                 bool, which is written as four bytes, or uint32 or int32
//	int8_t4_packed       uint32, as is uint8_t4_packed
//	a bitfield           bool or any integer, which is cut to the field's width
//	float3               [3]float32, or a struct of three float32 fields
//	float3x4             [3][4]float32, indexed [row][column] as in HLSL
//	T[2][3]              [2][3]T or [6]T
//
// A matrix keeps its meaning whichever order the shader stores it in: the plan
// transposes where they differ. With the option "columns" the Go value is
// indexed [column][row]. A flat array or struct of numbers must say "rows" or
// "columns".
//
// # Memory
//
// A write allocates nothing, writes the destination from front to back, and
// never reads it, which suits write-combined memory. It may read any byte of the
// value, even of a field that it skips. A Plan keeps nothing of the shader it was
// compiled from and never changes, so goroutines may share it. The processor must
// be little-endian and allow unaligned access, as those of all Direct3D hosts do.
package pack
