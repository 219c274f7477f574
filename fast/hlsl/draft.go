package hlsl

import (
	"io/fs"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
)

// A Draft is what was understood of a source that may have mistakes, for an editor to show.
type Draft struct {
	// Shader is never nil, and lasts as that of [Reflector.Reflect] does. Unless the
	// draft is Complete, it lists the resources whose declarations were understood,
	// calls none unused, predicts no register and has no signatures. A buffer then
	// ends before the first of its members that was not understood.
	Shader *abi.Shader
	// Complete reports that there is no error, and so that Shader is what Reflect gives.
	Complete bool
	// Declarations are those outside structs and functions that could be parsed, in
	// order, those of included files too.
	Declarations []Declaration
	Problems     []Problem
}

// A Declaration is a name with the text that declares it.
type Declaration struct {
	Kind       DeclarationKind
	Name       string       // qualified by its namespaces
	Start, End abi.Position // End is just past the last character
}

// A DeclarationKind says what a [Declaration] declares.
type DeclarationKind uint8

// The kinds of declaration.
const (
	DeclaredVariable  = DeclarationKind(sema.ItemVariable) // also a resource, or a member of a cbuffer
	DeclaredFunction  = DeclarationKind(sema.ItemFunction)
	DeclaredType      = DeclarationKind(sema.ItemType)   // a struct, an enum or an alias
	DeclaredBuffer    = DeclarationKind(sema.ItemBuffer) // a cbuffer or tbuffer
	DeclaredNamespace = DeclarationKind(sema.ItemNamespace)
)

// A Problem is a diagnostic with the range of text to underline, which starts at its Pos.
type Problem struct {
	abi.Diagnostic
	End abi.Position // just past the last character; equal to Pos if that names no line
}

// Draft is like [Reflector.Reflect], but goes on after a mistake such as a missing
// include or an unclosed brace, and gives what it understood beside the problems.
// Its only error is an [ErrBadArgument].
func (r *Reflector) Draft(fsys fs.FS, name string, opts Options) (*Draft, error) {
	if err := opts.validate(); err != nil {
		return nil, err
	}
	fsys = diskIfNil(fsys)
	config, building := opts.preprocessing(), opts.building(fsys, name)
	config.SkipMissingIncludes = true
	tokens, found := r.preprocess(fsys, name, config)
	r.check(name, tokens, &opts)

	var draft Draft
	if found.Err() == nil && !r.text.Failed() {
		draft.Shader = r.builder.Build(&r.text, &r.unit, building)
	}
	found = append(found, r.text.Diagnostics()...)
	draft.Complete = found.Err() == nil
	if !draft.Complete {
		draft.Shader = r.builder.Partial(&r.text, &r.unit, building)
	}
	for _, d := range found {
		draft.Problems = append(draft.Problems, Problem{d, endOf(d)})
	}
	for _, item := range r.unit.Outline() {
		draft.Declarations = append(draft.Declarations, Declaration{DeclarationKind(item.Kind), item.Name, r.text.Position(item.First.Pos), r.text.End(item.Last)})
	}
	return &draft, nil
}

// endOf gives the end of the word, string, header name or character that a diagnostic points at.
func endOf(d abi.Diagnostic) abi.Position {
	end := d.Pos
	if end.Column < 1 {
		return end
	}
	rest := d.Excerpt[min(int(end.Column-1), len(d.Excerpt)):]
	_, size := utf8.DecodeRuneInString(rest)
	switch word := len(rest) - len(strings.TrimLeftFunc(rest, isNameRune)); {
	case word > 0:
		size = word
	case strings.HasPrefix(rest, `"`):
		size += strings.IndexByte(rest[1:], '"') + 1
	case strings.HasPrefix(rest, "<") && d.Code == pp.CodeFileNotFound:
		size = strings.IndexByte(rest, '>') + 1
	}
	end.Column += int32(max(size, 1))
	return end
}

func isNameRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
