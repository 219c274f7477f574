// Libdxabi is dxabi as a shared library with a C interface, for editors and hot
// reload. include/dxabi.h declares it, and docs/library.md describes it. Build it with:
//
//	go build -buildmode=c-shared -o libdxabi.so ./cmd/libdxabi
//
// library.go does the work in plain Go, export.go converts to and from C, and api.c
// has the functions that the header declares.
package main

// main is never called, but a shared library must be built from a main package.
func main() {}
