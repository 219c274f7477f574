// Package host checks the structs of a host program against those of its shaders.
//
// The host's compiler knows how it laid the structs out, so the package reads debug
// information and never parses the host's language: DWARF in ELF, Mach-O and PE
// files, and CodeView in PDBs and COFF objects. For a C or C++ header it can run
// the compiler first.
//
// A [Checker] collects the distinct structs of any number of shaders. It then
// decodes those of the host's structs that might match, pairs the two by their
// names and the names of their members, and compares what lies at each byte.
// docs/host.md gives the rules.
//
// Goroutines may share a Checker while they add shaders. A [Report] belongs to the
// caller, and stays valid after the files are closed.
package host
