package pp

import (
	"fmt"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// The codes of the preprocessor's diagnostics.
const (
	CodeFileNotFound     abi.Code = "file-not-found"
	CodeUnreadableFile   abi.Code = "unreadable-file"
	CodeIncludeCase      abi.Code = "include-case"
	CodeContinuedComment abi.Code = "continued-comment"
	CodeBadToken         abi.Code = "bad-token"
	CodeBadDirective     abi.Code = "bad-directive"
	CodeBadCondition     abi.Code = "bad-condition"
	CodeBadMacro         abi.Code = "bad-macro"
	CodeMacroArguments   abi.Code = "macro-arguments"
	CodeMacroRedefined   abi.Code = "macro-redefined"
	CodeErrorDirective   abi.Code = "error-directive"
	CodeWarningDirective abi.Code = "warning-directive"
	CodeIgnored          abi.Code = "ignored-directive"
	CodeLimit            abi.Code = "source-limit"
)

const (
	maxErrors   = 20  // after which the run stops
	maxWarnings = 100 // after which the others are dropped
	maxChain    = 8   // notes for a chain of macros or of includes
)

// A reporter collects the diagnostics of a run.
type reporter struct {
	diags            abi.Diagnostics
	errors, warnings int
	stopped          bool // no more tokens are read
}

func (r *reporter) takeDiagnostics() abi.Diagnostics {
	diags := r.diags
	r.diags = nil
	return diags
}

// Errorf makes an error at pos, with its line of source and with notes that say
// through which macros and includes it was reached.
func (p *Preprocessor) Errorf(pos Pos, code abi.Code, format string, args ...any) abi.Diagnostic {
	at := p.Note(pos, fmt.Sprintf(format, args...))
	d := abi.Diagnostic{Code: code, Pos: at.Pos, Message: at.Message, Excerpt: at.Excerpt}
	var macros, includes []Pos
	for ; pos >= firstExpanded; pos = p.expansionAt(pos).site {
		macros = append(macros, pos)
	}
	slices.Reverse(macros)
	for _, pos := range endsOfChain(macros) {
		name := p.macros[p.expansionAt(pos).macro].name
		d.Notes = append(d.Notes, p.Note(p.spelledAt(pos), fmt.Sprintf("expanded from macro '%s'", p.brief(name))))
	}
	for pos != 0 {
		in, _ := p.inclusionAt(pos)
		pos = in.from
		if pos != 0 {
			includes = append(includes, pos)
		}
	}
	for _, pos := range endsOfChain(includes) {
		d.Notes = append(d.Notes, p.Note(pos, "in the file included here"))
	}
	return d
}

// endsOfChain leaves out the middle of a long chain.
func endsOfChain(chain []Pos) []Pos {
	if len(chain) <= maxChain {
		return chain
	}
	return slices.Delete(chain, maxChain/2, len(chain)-maxChain/2)
}

// Note makes a note that points at pos.
func (p *Preprocessor) Note(pos Pos, message string) abi.Note {
	pos = p.invokedAt(pos)
	return abi.Note{Pos: p.Position(pos), Message: message, Excerpt: p.excerpt(pos)}
}

// brief gives a spelling at a length fit for a message.
func (p *Preprocessor) brief(sym Symbol) string { return shorten(p.bytes(sym)) }

func shorten(text []byte) string {
	if len(text) > longestExcerpt {
		return string(text[:longestExcerpt]) + "..."
	}
	return string(text)
}

// errorf records an error, and returns it for the caller to add to.
func (p *Preprocessor) errorf(pos Pos, code abi.Code, format string, args ...any) *abi.Diagnostic {
	if p.stopped {
		return new(abi.Diagnostic)
	}
	p.diags = append(p.diags, p.Errorf(pos, code, format, args...))
	p.errors++
	if p.errors == maxErrors {
		p.stopped = true
	}
	return &p.diags[len(p.diags)-1]
}

// fatalf records an error after which nothing that follows can be trusted.
func (p *Preprocessor) fatalf(pos Pos, code abi.Code, format string, args ...any) *abi.Diagnostic {
	d := p.errorf(pos, code, format, args...)
	p.stopped = true
	return d
}

// warnf records a warning, and returns it unless there have been too many.
func (p *Preprocessor) warnf(pos Pos, code abi.Code, format string, args ...any) *abi.Diagnostic {
	if p.stopped || p.warnings == maxWarnings {
		return nil
	}
	p.warnings++
	d := p.Errorf(pos, code, format, args...)
	d.Severity = abi.SeverityWarning
	p.diags = append(p.diags, d)
	return &p.diags[len(p.diags)-1]
}

// checkOutput looks over finished tokens. Macros can repeat a long one until the
// text is more than a caller could join into a string.
func (p *Preprocessor) checkOutput(tokens []Token) {
	if p.sawInvalid {
		p.reportInvalid(tokens)
	}
	if len(tokens) <= abi.MaxSourceSize/p.longest {
		return
	}
	size := 0
	for _, t := range tokens {
		size += len(p.bytes(t.Sym))
		if size > abi.MaxSourceSize {
			p.fatalf(t.Pos, CodeLimit, "macros make the source larger than the limit of %d MB", abi.MaxSourceSize>>20)
			return
		}
	}
}

// reportInvalid reports the stray characters and unclosed literals among tokens.
// They are errors only there: a macro that is never used may hold anything.
func (p *Preprocessor) reportInvalid(tokens []Token) {
	for _, t := range tokens {
		if t.Kind != Invalid || p.stopped {
			continue
		}
		switch text := p.bytes(t.Sym); text[0] {
		case '"', '\'':
			p.errorf(t.Pos, CodeBadToken, "missing terminating %c character", text[0])
		case '/':
			p.errorf(t.Pos, CodeBadToken, "unterminated /* comment")
		default:
			p.errorf(t.Pos, CodeBadToken, "stray %+q in the source", text)
		}
	}
}
