// Package dxil reads a shader's stage, resources, buffer layouts and operations from
// the LLVM module in a container's STAT or DXIL part.
//
// The metadata's grammar, and exactly what is validated, is in the documentation of
// its twin, ref/internal/dxil.
//
// A [Reader] owns the slices and types in its results and reuses them, so it allocates
// nothing once they have grown. It is for one goroutine at a time.
package dxil
