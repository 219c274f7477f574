package layout

import (
	"errors"
	"fmt"

	"github.com/dxabi/dxabi/fast/abi"
)

// The kinds of [Error], for errors.Is. Each reads as its twin in fast/layout.
var (
	ErrInvalid     = errors.New("invalid member")
	ErrArrayLength = errors.New("invalid array length")
	ErrBitfield    = errors.New("invalid bitfield")
	ErrMisaligned  = errors.New("misaligned offset")
	ErrOverlap     = errors.New("overlapping members")
	ErrUnsupported = errors.New("not possible under these rules")
	ErrTooLarge    = errors.New("too large")
	ErrTooDeep     = errors.New("nested too deeply")
)

// An Error is the first fault in order of declaration, looking into each
// member's type before the member itself.
type Error struct {
	Err    error
	Struct string // the innermost struct that has Member; empty for a buffer
	Member Ref    // its Index is -1 if no member is at fault
	Other  Ref    // with [ErrOverlap], the member declared earlier
}

// A Ref names a member of a struct or buffer.
type Ref struct {
	Name  string
	Index int
	Pos   abi.Position
}

// Error names the member and the kind of fault.
func (e *Error) Error() string { return fmt.Sprintf("%q: %v", e.Member.Name, e.Err) }

// Unwrap gives e.Err.
func (e *Error) Unwrap() error { return e.Err }

// blame attributes err to member i of the struct named parent, unless it already
// names a member of an inner struct.
func blame(err error, parent string, members []Member, i int) error {
	if _, blamed := errors.AsType[*Error](err); blamed {
		return err
	}
	return &Error{Err: err, Struct: parent, Member: Ref{members[i].Name, i, members[i].Pos}}
}

// blameType attributes err to the type that was asked for, unless it already names a member.
func blameType(err error) error {
	if _, blamed := errors.AsType[*Error](err); blamed {
		return err
	}
	return &Error{Err: err, Member: Ref{Index: -1}}
}
