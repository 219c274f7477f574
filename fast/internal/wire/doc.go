// Package wire reads the little-endian records, tables and names that a
// container's parts are made of, without copying them.
//
// A [Part] keeps its first error and from then on yields nothing, so a decoder
// reads straight through and checks once. It also counts the bytes of every table
// and name that it hands out: records may share those, and a small part could
// otherwise stand for an enormous result.
//
// Everything returned is a view of the input. A Part serves one goroutine.
package wire
