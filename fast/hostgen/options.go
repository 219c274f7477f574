package hostgen

import (
	"errors"
	"fmt"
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

// Content selects a part of the compact form.
type Content string

// The kinds of content. A name is the same whichever is chosen.
const (
	ContentAll      Content = ""
	ContentTypes    Content = "types"    // structs, enums and the source's constants
	ContentBindings Content = "bindings" // everything else
)

// Options say what to generate. Only Language is required. Names, headers and
// mapped types are the caller's own code and go into the output as they are.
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
	// type then starts with the name of the first shader that has it. The compact
	// form has no such conflicts, and ignores this.
	QualifyConflicts bool
	// RootSignature is the host's, which must be valid. Root parameter indices
	// then come from it, and not from a shader's own.
	RootSignature *abi.RootSignature
	// Bytemuck makes Rust types derive bytemuck::Pod and bytemuck::Zeroable.
	Bytemuck bool
	// SDL adds the numbers of resources that SDL_CreateGPUShader and
	// SDL_CreateGPUComputePipeline ask for.
	SDL bool

	// Compact asks for the compact form. Read sources with the Declarations option
	// of package hlsl to get their enums, constants and comments.
	Compact bool
	// Content selects a part of the compact form.
	Content Content
	// Only limits the compact form, or the assertions, to the types of these names
	// and the types that they contain.
	Only []string
	// Pipelines give the compact form what only the host decides.
	Pipelines []Pipeline
	// WorkingDir is the absolute path of the folder that relative paths count from. With
	// it, the compact form knows a header for the same under an absolute and a relative path.
	WorkingDir string

	// AssertsOnly writes nothing but assertions about C++ structs that the host
	// already has.
	AssertsOnly bool
	// Names gives, with AssertsOnly, the host's name for "Type" or "Type.member"
	// where that differs from HLSL's. The name "-" leaves it out.
	Names map[string]string
	// Naming is, with AssertsOnly, how the host spells the members that Names does
	// not list: snake_case, camelCase or PascalCase, with any text before and
	// after it, as in m_camelCase or snake_case_. By default they are HLSL's.
	Naming string
}

// ErrOptions is wrapped by the errors that are about [Options].
var ErrOptions = errors.New("invalid options")

// checkOptions also fills in the defaults.
func (p *plan) checkOptions() error {
	if err := p.checkCombination(); err != nil {
		return err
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

func (p *plan) checkCombination() error {
	switch {
	case p.dialect == nil:
		return fmt.Errorf("the language %q is not one of go, cpp, rust and csharp", p.Language)
	case p.Language != CPP && p.AssertsOnly:
		return errors.New("assertions alone are written only in C++")
	case p.Language != CPP && len(p.Includes) > 0:
		return errors.New("only C++ includes headers; give a mapped type's full path instead")
	case p.Language != Rust && p.Bytemuck:
		return errors.New("only Rust derives bytemuck's traits")
	case p.Prefix != "" && p.dialect.prefixed == "":
		return errors.New("only Go and C# take a prefix; give each file a namespace instead")
	case p.Prefix != "" && !isIdentifier(p.Prefix):
		return fmt.Errorf("%q cannot start a name", p.Prefix)
	case p.AssertsOnly && len(p.Mappings) > 0:
		return errors.New("assertions alone take no type mapping")
	case p.AssertsOnly && (p.Compact || p.SDL):
		return errors.New("assertions alone have no compact form and no SDL counts")
	case !p.AssertsOnly && (len(p.Names) > 0 || p.Naming != ""):
		return errors.New("the host's names apply only when assertions alone are written")
	case p.Naming != "" && namingRule(p.Naming) == nil:
		return fmt.Errorf("the naming rule %q is not snake_case, camelCase or PascalCase, with or without text around it as in m_camelCase", p.Naming)
	case p.Content != ContentAll && p.Content != ContentTypes && p.Content != ContentBindings:
		return fmt.Errorf("the content %q is not types or bindings", p.Content)
	case !p.Compact && (p.Content != ContentAll || len(p.Pipelines) > 0):
		return errors.New("only the compact form has a choice of content, and takes pipelines")
	case len(p.Only) > 0 && !p.Compact && !p.AssertsOnly:
		return errors.New("types can be named only for the compact form or for assertions alone")
	case len(p.Only) > 0 && p.Content == ContentBindings:
		return errors.New("bindings alone have no types to name")
	}
	return nil
}

// namespaces gives the parts of the namespace, outermost first.
func (p *plan) namespaces() []string {
	switch {
	case p.Namespace == "":
		return nil
	case p.Language == Go || p.Language == Rust:
		return []string{p.Namespace}
	}
	return strings.Split(p.Namespace, p.dialect.separator)
}

func isOneLine(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
}
