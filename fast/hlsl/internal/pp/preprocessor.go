package pp

import (
	"io/fs"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// A Config holds the compiler's settings that bear on preprocessing.
type Config struct {
	Stage            abi.Stage
	Model            abi.Model
	Language         int // the value of __HLSL_VERSION
	Enable16BitTypes bool

	Defines              []Define
	IncludeDirs          []string
	LegacyMacroExpansion bool // expand the operands of ## first, as FXC did
	IgnoreLineDirectives bool
	SkipMissingIncludes  bool   // report a file that is not found, and go on
	Cache                *Cache // may be nil
}

// A Define is a macro of the command line. Name may have a parameter list.
type Define struct{ Name, Value string }

// A Preprocessor turns source files into tokens, one translation unit at a time,
// and keeps its memory from each for the next.
type Preprocessor struct {
	lexer
	initial symbols // what lexer.symbols is at the start of a run
	words   words
	config  Config

	finder
	reader
	definitions
	expander
	reporter

	out     []Token
	majors  []majorChange
	counter int    // the next value of __COUNTER__
	scratch []byte // a spelling being put together
}

// words are the identifiers that mean something to the preprocessor.
type words struct {
	defined, vaArgs, truth Symbol
	beforeBlock            [4]Symbol // "(...) {" follows them, and starts no function
}

// New returns a Preprocessor in which reserved[i] is always Symbol(i). The words
// are distinct, and the first is empty.
func New(reserved []string) *Preprocessor {
	p := &Preprocessor{lexer: lexer{symbols: newSymbols(16 << 10)}}
	for _, text := range reserved {
		p.Intern(text)
	}
	p.words = words{defined: p.Intern("defined"), vaArgs: p.Intern("__VA_ARGS__"), truth: p.Intern("true")}
	p.words.beforeBlock = [...]Symbol{p.Intern("if"), p.Intern("while"), p.Intern("switch"), p.Intern("register")}
	for b := firstBuiltin; b < firstDefinedMacro; b++ {
		sym := p.Intern(builtinNames[b])
		p.entries[sym].macro = b
	}
	p.initial.restore(&p.symbols)
	return p
}

// Run preprocesses the named file. The tokens end with EOF; they are of no use if
// any diagnostic is an error.
func (p *Preprocessor) Run(fsys fs.FS, name string, config Config) ([]Token, abi.Diagnostics) {
	p.reset(fsys, config)
	end := Token{Kind: EOF}
	if main := p.openMain(name); main != nil {
		p.enter(main, 0)
		end.Pos = p.inclusions[0].base + Pos(endOfContent(&main.source))
		p.enter(p.commandLine(), 0)
		p.drain(&p.out)
		p.checkOutput(p.out)
	}
	p.out = append(p.out, end)
	return p.out, p.takeDiagnostics()
}

// endOfContent is where an error at the end of a file is shown: on its last line
// that is not blank.
func endOfContent(s *source) int {
	end := s.size()
	for end > 0 && s.text[end-1] <= ' ' {
		end--
	}
	return end
}

func (p *Preprocessor) reset(fsys fs.FS, config Config) {
	// What one enormous source took is not kept for ever.
	const usualBytes, usualTokens = 16 << 20, 1 << 20
	if cap(p.texts) > usualBytes || max(cap(p.out), cap(p.run), cap(p.line), cap(p.bodies), cap(p.expansions)) > usualTokens {
		*p = Preprocessor{initial: p.initial, words: p.words}
	}
	p.restore(&p.initial)
	p.sawInvalid = false
	p.config = config
	p.finder.reset(fsys, config.IncludeDirs)
	p.reader.reset()
	p.definitions.reset()
	p.expander.reset()
	p.reporter = reporter{}
	p.out, p.majors, p.counter = p.out[:0], p.majors[:0], 0
}

// Includes gives the names of the files that the last run entered by #include, each
// once, in the order of first inclusion.
func (p *Preprocessor) Includes() (names []string) {
	seen := map[*file]bool{}
	for _, in := range p.inclusions {
		if in.from != 0 && !seen[in.file] {
			seen[in.file] = true
			names = append(names, in.file.name)
		}
	}
	return names
}

// IsMacro reports whether the name was defined at the end of the last run.
func (p *Preprocessor) IsMacro(name string) bool {
	return p.macroOf(p.Intern(name)) >= firstDefinedMacro
}

// ExpandMacro gives what the named macro expands to at the end of the last run,
// and whether it is defined as one without parameters.
func (p *Preprocessor) ExpandMacro(name string) (tokens []Token, defined bool, diags abi.Diagnostics) {
	sym := p.Intern(name)
	id := p.macroOf(sym)
	if id < firstDefinedMacro || p.macros[id].function {
		return nil, false, nil
	}
	p.expandAlone(&tokens, []Token{{Kind: Ident, Sym: sym, Pos: p.macros[id].pos}})
	p.checkOutput(tokens)
	return tokens, true, p.takeDiagnostics()
}

// Tokenize gives the tokens of the first line of text, and EOF. It expands no
// macro, and the tokens have no position.
func (p *Preprocessor) Tokenize(text string) []Token {
	p.scratch = append(p.scratch[:0], text...)
	return append(p.lexScratch(nil, 0), Token{Kind: EOF})
}

// lexScratch appends the tokens of p.scratch, all at one position.
func (p *Preprocessor) lexScratch(dst []Token, pos Pos) []Token {
	first := len(dst)
	p.scratch = append(p.scratch, lineEnd...)
	dst, _ = p.lex(dst, p.scratch, 0, 0, toLineEnd)
	p.scratch = p.scratch[:len(p.scratch)-len(lineEnd)]
	for i := first; i < len(dst); i++ {
		dst[i].Pos = pos
	}
	return dst
}

// NumSymbols is above every Symbol given out since the last run began.
func (p *Preprocessor) NumSymbols() int { return len(p.entries) }

// Intern gives the number of a spelling, which is new if the run has not met it.
func (p *Preprocessor) Intern(text string) Symbol {
	p.scratch = append(p.scratch[:0], text...)
	return p.internScratch()
}

func (p *Preprocessor) internScratch() Symbol {
	size := len(p.scratch)
	if size == 0 {
		return 0
	}
	p.scratch = slices.Grow(p.scratch, padding)
	return p.intern(p.scratch[:size+padding], 0, size)
}

// Bytes gives a symbol's text, which the caller must not change.
func (p *Preprocessor) Bytes(sym Symbol) []byte { return p.bytes(sym) }

// Text gives a token's spelling, for messages.
func (p *Preprocessor) Text(t Token) string { return string(p.appendSpelling(nil, t)) }

func (p *Preprocessor) appendSpelling(dst []byte, t Token) []byte {
	if t.Sym == 0 {
		return append(dst, t.Kind.String()...)
	}
	return append(dst, p.bytes(t.Sym)...)
}
