// Package baked writes shader interfaces as flat bytes that a C program uses in
// place through dxabi.h, and reads them back. docs/baked.md specifies the format.
// Numbers are little-endian, and have 32 bits:
//
//	file  = "DXAB" version size count (offset records){count} table...
//	table = record{records}
//
// A file holds any number of shaders. A string, type, struct or list that occurs
// more than once, in one shader or in several, is stored once. A file of version 1
// opens in every later release.
//
// The baked form leaves out what a running program has no use for: positions in
// the source, comments, enums, constants, [abi.Shader.Args], dx.op calls, heap
// views, and the container's parts and digest.
//
// A [Writer] or a [Reader] belongs to one goroutine, and allocates nothing once it
// has grown to fit its input. Its twin is [github.com/dxabi/dxabi/ref/baked].
package baked
