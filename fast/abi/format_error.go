package abi

import "fmt"

// A Fault is the kind of thing that is wrong with binary input.
type Fault uint8

// The faults.
const (
	FaultWrongKind   Fault = iota + 1 // a file of another kind
	FaultTruncated                    // something runs past the end of what holds it
	FaultCorrupt                      // a value that cannot be right
	FaultUnsupported                  // a version or feature that dxabi does not know
	FaultLimit                        // past one of the limits in this package
)

var faultNames = [...]string{"", "wrong kind of file", "truncated", "corrupt", "unsupported", "over the limit"}

// String describes the fault in a few words.
func (f Fault) String() string { return enumName(faultNames[:], f) }

// A FormatError says what is wrong with binary input, and where. Readers of
// containers and serialized root signatures return it as a pointer.
type FormatError struct {
	Fault  Fault
	Part   FourCC // zero for the container's own header
	Offset int64  // in bytes, from the start of the part's contents or else of the file
	Detail string // for people; its wording may change
}

// Error reads like: PSV0+0x1c: truncated: 900 resources do not fit in 48 bytes.
func (e *FormatError) Error() string {
	part := "header"
	if e.Part != (FourCC{}) {
		part = e.Part.String()
	}
	return fmt.Sprintf("%s+%#x: %s: %s", part, e.Offset, e.Fault, e.Detail)
}

// Is reports whether target is [ErrLimit] and e's fault is [FaultLimit].
func (e *FormatError) Is(target error) bool { return target == ErrLimit && e.Fault == FaultLimit }
