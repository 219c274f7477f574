package abi

import (
	"errors"
	"fmt"
)

// The errors of a [Shader]'s methods, for [errors.Is].
var (
	// ErrLimit is for a shader, or its JSON, that is past one of the limits.
	// A [*FormatError] with [FaultLimit] matches it too.
	ErrLimit = errors.New("over the limit")
	// ErrFormatVersion is for JSON that has no version, or one after [FormatVersion].
	ErrFormatVersion = errors.New("unknown format version")
)

// A wordedError matches one of the errors above, but has its own message.
type wordedError struct {
	kind    error
	message string
}

func (e wordedError) Error() string { return e.message }

func (e wordedError) Unwrap() error { return e.kind }

func errorOf(kind error, format string, args ...any) error {
	return wordedError{kind, fmt.Sprintf(format, args...)}
}
