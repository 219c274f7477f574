// Package hostlimit holds the limits that the readers of CodeView and DWARF share.
// docs/limits.md lists them.
package hostlimit

const (
	// TypeSize is the largest size or offset, in bytes. In bits it still fits in 64.
	TypeSize = 1 << 48
	// Types is how many types, and how many members, are decoded from one file.
	Types = 1 << 21
	// Depth is how deeply types may nest, counting arrays, typedefs and qualifiers.
	Depth = 512
	// Path is the length of the longest name of a source file that is kept.
	Path = 4096
)
