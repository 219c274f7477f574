// Package hostgen writes the host's side of shaders' interfaces in Go, C++, Rust
// or C#: a struct for each buffer and nested type, with explicit padding and an
// assertion of every offset and size, and values for bindings, root signatures,
// thread groups, vertex inputs and shader records.
//
// There are two forms. The compact form, which [Options.Compact] asks for, is
// meant to be checked in: it writes each declaration once, in a place that
// follows from the file that declares it. The plain form has one flat list of
// types, and loose constants for every permutation. docs/gen.md shows both.
//
// [Generate] and [GenerateFiles] only read the shaders they are given and keep
// nothing, so goroutines may call them at once. The same input gives the same bytes.
//
// The work has four steps:
//
//  1. Collect what each shader declares, with one record for each distinct struct
//     (collect.go, record.go).
//  2. Give each member a host type that fits its place (place.go, types.go).
//  3. Arrange and name the declarations, which is all that the two forms do
//     differently (plain.go, compact.go). The result is the model of model.go.
//  4. Print the model (cpp.go, golang.go, rust.go, csharp.go).
package hostgen
