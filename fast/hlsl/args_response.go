package hlsl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// A responseReader replaces each @NAME by the arguments in that file.
type responseReader struct {
	readFile func(name string) ([]byte, error)
	args     []string
	open     []string // the files being read, outermost first
	count    int      // of arguments, @NAME included
	size     int      // of the files read
}

func (r *responseReader) expand(args []string) error {
	for _, arg := range args {
		r.count++
		if r.count > abi.MaxArguments {
			return badArgument("more than the limit of %d arguments", abi.MaxArguments)
		}
		if name, ok := strings.CutPrefix(arg, "@"); !ok {
			r.args = append(r.args, arg)
		} else if err := r.include(name); err != nil {
			return err
		}
	}
	return nil
}

func (r *responseReader) include(name string) error {
	switch {
	case r.readFile == nil:
		return badArgument("response file %q cannot be read here", name)
	case slices.Contains(r.open, name) || len(r.open) == abi.MaxIncludeDepth:
		return badArgument("response file %q includes itself, or nests more deeply than %d", name, abi.MaxIncludeDepth)
	}
	data, err := r.readFile(name)
	r.size += len(data)
	if r.size > abi.MaxArgumentsSize {
		return badArgument("response files are larger than the limit of %d MB", abi.MaxArgumentsSize>>20)
	}
	if err != nil {
		return fmt.Errorf("%w: response file: %w", ErrBadArgument, err)
	}
	r.open = append(r.open, name)
	for line := range strings.FieldsFuncSeq(string(abi.DecodeText(data)), func(r rune) bool { return r == '\n' || r == '\r' }) {
		args, closed := splitArguments(line)
		if !closed {
			return badArgument("response file %q has a line whose quotes are not closed", name)
		}
		if err := r.expand(args); err != nil {
			return err
		}
	}
	r.open = r.open[:len(r.open)-1]
	return nil
}

// splitArguments splits a line as Windows does, so that backslashes in paths need
// no escape: double quotes group, and backslashes are special only before one,
// where two stand for one and an odd one makes the quote literal. A line that
// begins with # is a comment.
func splitArguments(line string) (args []string, closed bool) {
	if strings.HasPrefix(strings.TrimSpace(line), "#") {
		return nil, true
	}
	var arg []byte
	begun, quoted, backslashes := false, false, 0
	for _, c := range []byte(line + " ") {
		switch {
		case c <= ' ' && !quoted:
			if begun {
				args = append(args, string(arg))
			}
			arg = arg[:0]
		case c != '"':
			arg = append(arg, c)
		case backslashes%2 == 1:
			arg = append(arg[:len(arg)-backslashes/2-1], c)
		default:
			arg, quoted = arg[:len(arg)-backslashes/2], !quoted
		}
		begun = c > ' ' || quoted
		backslashes++
		if c != '\\' {
			backslashes = 0
		}
	}
	return args, !quoted
}
