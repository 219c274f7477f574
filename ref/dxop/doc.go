// Package dxop is the specification of dx.op declarations: the plain twin of
// fast/dxop, whose table and descriptors it reads. Its types are values that it
// tells apart by their text.
//
// Results are the caller's to keep, and not to change. A [Module] is for one
// goroutine at a time.
package dxop
