// Package dxil reads a shader's stage, resources, buffer layouts and operations from the
// LLVM module in a container's STAT or DXIL part. It is the plain twin of
// fast/internal/dxil, and states what both accept. Results belong to the caller, and
// goroutines may call its functions at once.
//
// # The part
//
//	version:32 words:32 "DXIL" version:32 offset:32 size:32
//
// The bitcode is size bytes, at offset from "DXIL". The other fields are not read.
//
// # The metadata
//
// Braces are a node, _ is an operand that is not read, and a list of tag:value may come in
// any order, with other tags passed over. Null stands for an empty node, and operands past
// those shown are not read. A library's first entry point holds what its functions share;
// of the others only the thread group is read.
//
//	dx.shaderModel     = {{profile major minor}}
//	dx.entryPoints     = {{_ name signatures {{srv*} {uav*} {cbv*} {sampler*}} properties}+}
//	signatures         = {{element*} {element*} {element*}}
//	element            = {_ name component semantic {index*} _ _ columns row column
//	                      {0:stream 3:usage}}
//	properties         = {0:flags 4:threads 9:{threads _ _ _ payload} 10:{threads payload}}
//	threads            = {x y z}
//	srv                = {common kind samples view}
//	uav                = {common kind coherent counter ordered view}
//	cbv                = {common size}
//	sampler            = {common mode}
//	common             = _ symbol name space register count
//	view               = {0:component 1:stride 2:feedback}
//	dx.typeAnnotations = {{0 (value struct)*} {1 ...}}
//	struct             = {size member* templateArguments?}
//	member             = {2:{rows columns order} 3:offset 6:name 7:component
//	                      11:{member*} 12:bitWidth 13:vectorLength}
//
// A symbol is a pointer to the resource's struct, or to an array of them. Sizes and offsets
// in annotations are those of a constant buffer; a structured buffer's follow from the LLVM
// types. Tag 11 lists the bitfields that share a member.
//
// # What is validated
//
// Only what a resource leads to is read, in the order of this package's code, and the first
// error stands. Its offset is that of the node or type at fault, or of the bitcode if there
// is none. An operand that is read must be what the grammar says. A type may not contain
// itself, take 4 GiB, or disagree with its annotation in shape or in number of members.
// A name, a symbol's type or an annotation that is absent is no error, but [abi.Missing].
//
// # Where this differs from DXC's reflection
//
// A struct is taken for a resource only if it has the very name of one. Arrays of
// TextureBuffer<T> are read. Arrays keep all their dimensions (see [abi.Type.Uncounted]),
// and bitfields their own types. Packed 8-bit types, the elements of typed resources and
// the samples of a RWTexture2DMS are given.
package dxil
