// Package hlsl reads a shader's binary interface straight from its source.
//
// A [Reflector] gives the [abi.Shader] that compiling with DXC and reflecting
// the container would give, and adds what DXC drops: unused resources, source
// positions, and the structs that code reaches through descriptor heaps and
// Load<T>. [ParseArgs] turns a dxc command line into its [Options], and
// [Reflector.Draft] reads a source that has mistakes.
//
// It reads HLSL 2016 to 2021, and 202x as far as declarations go, with DXC
// v1.9.2607 as the authority. It is not a compiler. It refuses what it cannot
// understand in a declaration that bears on the interface, but in a function
// only an undeclared name, so a shader that it accepts may still fail to compile. Which
// resources are used, and so which registers are assigned automatically, is a
// prediction of DXC's optimizer that errs towards "used".
//
// A Reflector serves one goroutine and owns its result until its next call.
// Goroutines may share Options and a [Cache].
package hlsl
