// Package layout is the specification of buffer layout: the plain twin of
// fast/layout, with one case for each rule and for each of DXC's quirks.
// The DXC functions cited are those of v1.9.2607.
//
// Types are ordinary values that the caller builds and does not change
// afterwards; none may contain itself. Results are the caller's to keep. A
// [Layouter] is for one goroutine at a time.
package layout
