// Package bitcode reads as much of an LLVM 3.7 module as reflection needs: types,
// integer constants, metadata, and the calls and some other instructions
// in function bodies.
//
// The grammar, and exactly what is validated, is in the documentation of its twin,
// ref/internal/bitcode. This side differs in doing less: one pass finds where each
// record's operands lie, and they are decoded only when asked for. BenchmarkReflect
// pays for that and for every other trick here.
//
// A [Module] borrows its input until the next [Module.Read], allocates nothing once
// its tables have grown, and is for one goroutine at a time. It keeps its first error
// and answers with zero values from then on.
package bitcode
