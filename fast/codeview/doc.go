// Package codeview reads the layout of a program's structs from CodeView debug
// information, which MSVC and clang-cl write: from a PDB, or from the .debug$T
// section of a COFF object. Package host uses it to check structs against shaders.
//
// The format is that of LLVM's "The PDB File Format" and of cvinfo.h in
// microsoft/microsoft-pdb:
//
//	PDB       = a header, then blocks, which a directory assigns to streams
//	stream 1  = version, GUID, and the numbers of named streams such as /names
//	stream 2  = a header, then type records (the TPI stream)
//	stream 4  = a header, then records that give source lines (the IPI stream)
//	.debug$T  = the number 4, then records of both kinds
//	record    = length:u16 kind:u16 contents; records are numbered from 0x1000
//
// Symbols, functions and what pointers point to are left out. A record is decoded
// only if a struct that the caller's filter chooses needs it, so the input can be
// a mapped file of any size.
//
// Results belong to the [Reader] and last until its next call. Their strings last
// for ever. A Reader that has read an input once reads it again without
// allocating. It must not be shared between goroutines.
package codeview
