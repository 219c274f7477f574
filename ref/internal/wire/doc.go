// Package wire reads the little-endian records, tables and names that a
// container's parts are made of. A record is described by a Go struct.
//
// A [Part] keeps its first error and from then on yields zero values. It counts
// the bytes of every table and name that it hands out against
// [abi.MaxPartExpansion]. A Part serves one goroutine.
package wire
