package hostgen

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/dxabi/dxabi/fast/abi"
)

// A Language is a language that [Generate] writes.
type Language string

// The languages.
const (
	Go     Language = "go"
	CPP    Language = "cpp"
	Rust   Language = "rust"
	CSharp Language = "csharp"
)

// Options say what to generate. Only Language is required. The others are the
// caller's own code and go into the output as they are.
type Options struct {
	Language Language
	// Namespace is where the output lives: the Go package or C++ namespace, by
	// default shaders but none with AssertsOnly; the C# namespace, by default
	// Shaders; or a Rust module around everything, by default none.
	Namespace string
	// Prefix starts every top-level name, which lets several files share a Go
	// package or a C# namespace.
	Prefix string
	// Mappings put the host's own types in the place of scalars, vectors and
	// matrices. The first that fits a member is used.
	Mappings []Mapping
	// Includes are the C++ headers to include, with or without <> or quotes.
	Includes []string
	// QualifyConflicts lets shaders mean different types by one name. Each such
	// type then starts with the name of the first shader that has it.
	QualifyConflicts bool
	// RootSignature is the host's, which must be valid. Root parameter indices
	// then come from it, and not from a shader's own.
	RootSignature *abi.RootSignature

	// AssertsOnly writes nothing but assertions about C++ structs that the host
	// already has.
	AssertsOnly bool
	// Names gives, with AssertsOnly, the host's name for "Type" or "Type.member"
	// where that differs from HLSL's. The name "-" leaves it out.
	Names map[string]string
}

// ErrOptions is wrapped by the errors that are about [Options].
var ErrOptions = errors.New("invalid options")

// The codes of the diagnostics from [Generate].
const (
	CodeNoLayouts     abi.Code = "no-layouts"          // a container is stripped of names or members
	CodeNothing       abi.Code = "nothing-to-generate" // an error, or a warning for a shader that needs nothing
	CodeTypeConflict  abi.Code = "type-conflict"       // two shaders mean different types by one name
	CodeBadLayout     abi.Code = "bad-layout"          // members overlap or do not fit
	CodeTooLarge      abi.Code = "output-too-large"    // a limit is passed
	CodeUnseenMembers abi.Code = "unseen-members"      // a warning: only source shows some of the data
)

// Generate returns one source file for all of shaders, and its warnings. The
// error wraps [ErrOptions] or is an [abi.Diagnostics]. Read containers with
// [abi.Options.Heap] for the most exact warnings about bindless data.
func Generate(shaders []*abi.Shader, opts Options) (source []byte, warnings abi.Diagnostics, err error) {
	p, err := newPlan(shaders, opts)
	if err != nil {
		return nil, nil, err
	}
	if opts.AssertsOnly {
		source, err = printAsserts(p)
	} else {
		source, err = p.dialect.print(p)
	}
	return source, p.diagnostics, err
}

// A plan is everything that a printer writes.
type plan struct {
	Options
	dialect     *dialect
	records     []*record   // each after those that it contains
	types       []*hostType // likewise; all but the scalars and structs
	scopes      []*scope
	contested   map[typeName]bool // the names, without rules, that QualifyConflicts applies to
	diagnostics abi.Diagnostics
}

func newPlan(shaders []*abi.Shader, opts Options) (*plan, error) {
	p := &plan{Options: opts, dialect: dialectOf(opts.Language), contested: map[typeName]bool{}}
	if err := p.checkOptions(); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrOptions, err)
	}
	shaders = slices.Clone(shaders)
	slices.SortStableFunc(shaders, func(a, b *abi.Shader) int {
		return cmp.Or(strings.Compare(baseName(a.File), baseName(b.File)), strings.Compare(a.Entry, b.Entry),
			cmp.Compare(a.Stage, b.Stage), strings.Compare(a.File, b.File), strings.Compare(a.Arguments, b.Arguments))
	})
	p.collect(shaders)
	if p.diagnostics.Err() == nil {
		p.place()
	}
	if err := p.diagnostics.Err(); err != nil {
		return nil, err
	}
	p.countRootConstants()
	p.name()
	return p, nil
}

func (p *plan) fail(code abi.Code, pos abi.Position, format string, args ...any) *abi.Diagnostic {
	p.diagnostics = append(p.diagnostics, abi.Diagnostic{Code: code, Pos: pos, Message: fmt.Sprintf(format, args...)})
	return &p.diagnostics[len(p.diagnostics)-1]
}

func (p *plan) checkOptions() error {
	switch {
	case p.dialect == nil:
		return fmt.Errorf("the language %q is not one of go, cpp, rust and csharp", p.Language)
	case p.Language != CPP && p.AssertsOnly:
		return errors.New("assertions alone are written only in C++")
	case p.Language != CPP && len(p.Includes) > 0:
		return errors.New("only C++ includes headers; give a mapped type's full path instead")
	case p.Prefix != "" && p.dialect.prefixed == "":
		return errors.New("only Go and C# take a prefix; give each file a namespace instead")
	case p.Prefix != "" && !isIdentifier(p.Prefix):
		return fmt.Errorf("%q cannot start a name", p.Prefix)
	case p.AssertsOnly && len(p.Mappings) > 0:
		return errors.New("assertions alone take no type mapping")
	case !p.AssertsOnly && len(p.Names) > 0:
		return errors.New("the host's names apply only when assertions alone are written")
	}
	if p.Namespace == "" && !p.AssertsOnly {
		p.Namespace = p.dialect.namespace
	}
	if p.Prefix != "" {
		p.Prefix = p.dialect.typeName(p.Prefix)
	}
	keywords := setOf(p.dialect.keywords)
	for _, part := range p.namespaces() {
		if !isIdentifier(part) || keywords[part] {
			return fmt.Errorf("%q cannot name a namespace or package", p.Namespace)
		}
	}
	for _, header := range p.Includes {
		if !isOneLine(header) {
			return fmt.Errorf("%q cannot name a header", header)
		}
	}
	for _, m := range p.Mappings {
		if err := m.check(); err != nil {
			return err
		}
	}
	return nil
}

// namespaces gives the parts of the namespace, outermost first.
func (p *plan) namespaces() []string {
	switch {
	case p.Namespace == "":
		return nil
	case p.dialect.separator == "":
		return []string{p.Namespace}
	}
	return strings.Split(p.Namespace, p.dialect.separator)
}

func isOneLine(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
}
