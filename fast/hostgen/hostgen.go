package hostgen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// The codes of the diagnostics from [Generate].
const (
	CodeNoLayouts     abi.Code = "no-layouts"          // a container is stripped of names or members
	CodeNothing       abi.Code = "nothing-to-generate" // an error, or a warning for a shader that needs nothing
	CodeTypeConflict  abi.Code = "type-conflict"       // two shaders mean different types by one name
	CodeBadLayout     abi.Code = "bad-layout"          // members overlap or do not fit
	CodeTooLarge      abi.Code = "output-too-large"    // a limit is passed
	CodeUnseenMembers abi.Code = "unseen-members"      // a warning: only source shows some of the data
	CodeLeftOut       abi.Code = "not-generated"       // a warning: shader records or a root signature could not be written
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
		source, err = p.dialect.print(p, sheet{parts: p.parts, helpers: true, index: true})
	}
	return source, p.diagnostics, err
}

// A File is one of the files that [GenerateFiles] returns.
type File struct {
	Name   string // without a folder; all the files belong in one
	Source []byte
}

// SplitMark is in the opening comment of every [File], and of no other output.
// It tells a file that is left over from an earlier run from the user's own.
const SplitMark = "One of the files that dxabi gen --split keeps in this folder."

// GenerateFiles is like [Generate] for the compact form, but returns one file for
// each source file, and one with the helper types. C++ also gets dxabi_all.h, which
// includes the others, and Rust gets mod.rs.
func GenerateFiles(shaders []*abi.Shader, opts Options) (files []File, warnings abi.Diagnostics, err error) {
	if !opts.Compact {
		return nil, nil, fmt.Errorf("%w: only the compact form can be split into files", ErrOptions)
	}
	p, err := newPlan(shaders, opts)
	if err != nil {
		return nil, nil, err
	}
	for _, s := range p.sheets() {
		source, err := p.dialect.print(p, s)
		if err != nil {
			return nil, nil, err
		}
		files = append(files, File{s.name, source})
	}
	return files, p.diagnostics, nil
}

// sheets distributes the model over files, and names them.
func (p *plan) sheets() []sheet {
	d := p.dialect
	names := newTable(nil, helpersStem, d.indexStem)
	sheets := []sheet{{name: d.fileName(helpersStem), helpers: true}}
	for _, part := range p.parts {
		part.fileName = d.fileName(names.claim(snake(part.stem)))
		sheets = append(sheets, sheet{name: part.fileName, parts: []*sourcePart{part}})
	}
	if d.indexStem != "" {
		sheets = append(sheets, sheet{name: d.fileName(d.indexStem), index: true})
	}
	return sheets
}

// helpersStem names the file with the helper types.
const helpersStem = "dxabi_helpers"

func newPlan(shaders []*abi.Shader, opts Options) (*plan, error) {
	p := &plan{Options: opts, dialect: dialectOf(opts.Language)}
	if err := p.checkOptions(); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrOptions, err)
	}
	shaders = slices.Clone(shaders)
	slices.SortStableFunc(shaders, func(a, b *abi.Shader) int {
		return cmp.Or(strings.Compare(baseName(a.File), baseName(b.File)), strings.Compare(a.Entry, b.Entry),
			cmp.Compare(a.Stage, b.Stage), strings.Compare(a.File, b.File), strings.Compare(a.Arguments, b.Arguments))
	})
	for _, s := range shaders {
		if s.Origin != abi.OriginRootSignature && p.usable(s) {
			p.scopes = append(p.scopes, &scope{Shader: s})
		}
	}
	p.loneRoot = loneRootSignature(shaders)
	arrange := p.arrangePlain
	if p.Compact {
		arrange = p.arrangeCompact
	}
	if err := cmp.Or(arrange(), p.diagnostics.Err()); err != nil {
		return nil, err
	}
	if p.empty() {
		p.reportNothing()
	}
	return p, p.diagnostics.Err()
}

func (p *plan) fail(code abi.Code, pos abi.Position, format string, args ...any) *abi.Diagnostic {
	p.diagnostics = append(p.diagnostics, abi.Diagnostic{Code: code, Pos: pos, Message: fmt.Sprintf(format, args...)})
	return &p.diagnostics[len(p.diagnostics)-1]
}

func (p *plan) warn(code abi.Code, pos abi.Position, format string, args ...any) *abi.Diagnostic {
	d := p.fail(code, pos, format, args...)
	d.Severity = abi.SeverityWarning
	return d
}

func (p *plan) failed() bool { return p.diagnostics.Err() != nil }

func (p *plan) reportNothing() {
	d := p.fail(CodeNothing, abi.Position{}, "nothing to generate: there are no buffers, bindings, thread groups or vertex inputs")
	d.Fix = "name an entry point with -T and -E, or a struct with --type"
	if p.Content != ContentAll {
		d.Message = "nothing to generate: there are no " + string(p.Content)
	}
	if len(p.scopes) > 0 {
		d.Pos.File = p.scopes[0].File
	}
	if slices.ContainsFunc(p.scopes, func(s *scope) bool { return s.Stage != abi.StageNone }) {
		d.Severity, d.Fix = abi.SeverityWarning, "" // a shader may well need nothing
	}
}
