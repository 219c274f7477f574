// Package dxil reads a shader's stage, resources, buffer layouts and operations from the
// LLVM module in a container's STAT or DXIL part. It is the plain twin of
// fast/internal/dxil, and states what both accept. Results belong to the caller, and
// goroutines may call its functions at once.
//
// # The format
//
// A part is a short header and an LLVM 3.7 module. DXIL keeps what LLVM has no place for
// in named metadata, and each file here describes one piece of it, in this order:
//
//	program.go     the header; how nodes and lists of tags are read
//	module.go      dx.shaderModel and dx.entryPoints, from which everything else hangs
//	entry.go       an entry point's properties: thread group and stage state
//	node.go        the properties of a work graph's node
//	signature.go   a stage's inputs and outputs
//	resource.go    the four lists of resources
//	annotation.go  dx.typeAnnotations: what HLSL knows of a struct's members
//	layout.go      a struct's fields, from its LLVM type and its annotation
//	types.go       scalars, vectors, matrices and arrays
//	extent.go      LLVM's own sizes, which are a structured buffer's
//	name.go        the names of types
//	calls.go       the dx.op calls in function bodies
//	loads.go       which numbers of a constant buffer the code reads
//	marks.go       which members those are
//	functions.go   what a library's functions call, pass and share
//
// In their comments, braces are a metadata node. Null stands for an empty node, operands
// past those shown are not read, and a list of tags and values may come in any order, with
// unknown tags passed over. The limits on input are all in limits.go.
//
// # What is validated
//
// Only what a resource leads to is read, in the order of this package's code, and the first
// error stands. Its offset is that of the node or type at fault, or of the bitcode if there
// is none. An operand that is read must be what the grammar says. A type may not contain
// itself, take 4 GiB, or disagree with its annotation in shape or in number of members.
// A name, a symbol's type or an annotation that is absent is no error, but [abi.Missing].
// A kind of shader or resource that is not known is kept as its number.
//
// # Where this differs from DXC's reflection
//
// A struct is taken for a resource only if it has the very name of one. Arrays of
// TextureBuffer<T> are read. Arrays keep all their dimensions (see [abi.Type.Uncounted]),
// and bitfields their own types. Packed 8-bit types, the elements of typed resources and
// the samples of a RWTexture2DMS are given.
package dxil
