// Package hostgen writes the host's side of a shader's interface in Go, C++,
// Rust or C#: a struct for each buffer and nested type, with explicit padding
// and an assertion of every offset and size; constants for registers, root
// parameters, thread groups and layout hashes; and vertex input tables.
//
// [Generate] only reads the shaders it is given and keeps nothing, so goroutines
// may call it at once. The same input gives the same bytes. docs/gen.md shows
// the output for each kind of member.
//
// The work has three steps, of which only the last depends on the language's
// syntax: the shaders' structs are collected so that each appears once, each
// member is given a host type that fits its place, and a printer writes the plan.
package hostgen
