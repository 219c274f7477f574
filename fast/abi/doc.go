// Package abi is dxabi's vocabulary: the [Shader] model with its JSON form, the
// enumerations it is written in, diagnostics, and the limits on input.
//
// Every producer (containers, HLSL source, saved JSON) fills the same model and
// every consumer (checks, generators, diffs) reads it. Offsets, sizes and
// strides are in bytes.
//
// The slices and pointers in a Shader belong to whatever produced it and may be
// overwritten by that producer's next call; [Shader.Clone] keeps a result.
// Strings never change. Any number of goroutines may read one Shader.
package abi
