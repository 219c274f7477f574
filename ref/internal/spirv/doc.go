// Package spirv reads a SPIR-V module for Vulkan, and is the plain twin of
// fast/internal/spirv. Section numbers are those of the SPIR-V specification, version 1.6.
//
// A module is a list of 32-bit words, in the byte order that its first word shows (2.3):
//
//	module      = magic version generator bound schema instruction*
//	instruction = (word count << 16 | opcode) operand*
//	string      = UTF-8 bytes and a zero, padded to whole words
//
// Instructions refer to each other by IDs, which are below the bound. The order of a module
// is fixed (2.4): entry points, execution modes, names, decorations, then types, constants
// and global variables, and last the functions. A type is defined before it is used, except
// that a pointer may be declared ahead.
//
// A descriptor is a global variable with Binding and DescriptorSet decorations. A buffer's
// layout follows no rules but is stated, by Offset, ArrayStride and MatrixStride decorations.
package spirv
