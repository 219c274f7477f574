// Package dxop is the table of DXIL's core operations as of DXC v1.9.2607, and a
// declarer that gives each of their dx.op functions one declaration in a
// [Module], as DXC would write it.
//
// # Descriptors
//
// A descriptor spells a list of types, one letter each, and * makes a pointer
// to the type that follows it. So "i@*f" is (i32, %dx.types.Handle, float*).
//
//	v void (a result only)   b i1   c i8   h i16   i i32   l i64
//	e half   f float   g double
//
// These stand for structs named %dx.types.NAME:
//
//	@ Handle       D Dimensions   G splitdouble   S SamplePos
//	K ResBind      A ResourceProperties           H HitObject
//	N NodeHandle   n NodeInfo     Q NodeRecordHandle   q NodeRecordInfo
//	2 twoi32       4 fouri32      C i32c
//
// And these depend on the overload:
//
//	O the overload itself          E its element, if it is a vector
//	P i1, or a vector of as many   I i32, or a vector of as many
//	R %dx.types.ResRet.*           B %dx.types.CBufRet.*   F %dx.types.four*
//
// An operation's overloads are the letters of its scalars, then < and those of
// its vectors' elements. There v is no overload, u a pointer to any struct, and
// o any struct.
//
// # Memory
//
// The table is constant, and any goroutine may read it. A Module is for one
// goroutine at a time. It keeps its memory over Reset, and once that has grown
// it allocates only to report an error.
package dxop
