// Package fast reads the binary interface of a compiled Direct3D 12 shader: its
// resources and their layouts, stage signatures, root signature, library
// functions and ray-tracing subobjects.
//
// It takes the containers of DXC and other producers of DXIL (shader model 6),
// those of FXC (models 4.0 to 5.1), containers that hold only a root signature,
// and the bare parts that dxc -Fre writes. What the input does not hold is named
// in [abi.Shader.Missing]. Bad input gives an [*abi.FormatError], which has the
// cause, the part and the offset. For HLSL source, see package hlsl.
//
// # Memory
//
// A [Reflector] owns its results: they are valid until its next call, and
// [abi.Shader.Clone] keeps one for longer. Strings never change, and nothing in a
// result aliases the input. Once its buffers have grown, a Reflector allocates
// only for names that it has not seen, once for many of them, and its memory stays
// bounded however many shaders it reads.
//
// A Reflector serves one goroutine at a time. Any number may read the same input.
package fast
