// Package bitwriter writes LLVM 3.7 bitcode and DXIL programs for tests. It shares no code
// with the readers.
//
// A [Module] collects types, constants, metadata and calls, and becomes a tree of [Block]s,
// which a test may damage. [Encode] writes such a tree with whatever abbreviations a
// [Chooser] picks. Nothing here is for several goroutines at once.
package bitwriter
