package syntax

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/internal/arena"
)

// Options are the settings that change the grammar.
type Options struct {
	Operators bool // "operator" is a keyword, as from HLSL 2021 on
}

// A Parser parses translation units. The zero value is ready for use.
type Parser struct {
	// Tokens are those that the tree refers to.
	Tokens []pp.Token

	context
	text *source.Text
	opts Options

	names    []nameClass // by symbol
	hidden   []hiddenName
	declared int
	unclosed bool    // a "{" is never closed
	inserted []Index // the tokens that were added to close them
	appended []appendedBody

	exprs        arena.Arena[Expr]
	stmts        arena.Arena[Stmt]
	decls        arena.Arena[Decl]
	typeNodes    arena.Arena[Type]
	nameNodes    arena.Arena[Name]
	records      arena.Arena[Record]
	functions    arena.Arena[Function]
	initializers arena.Arena[Initializer]
	exprLists    arena.List[*Expr]
	stmtLists    arena.List[*Stmt]
	declLists    arena.List[*Decl]
	declarators  arena.List[Declarator]
	annotations  arena.List[Annotation]
	attributes   arena.List[Attribute]
	enumerators  arena.List[Enumerator]
}

// A context is a place in the tokens, with what bears on how they are parsed.
type context struct {
	cursor
	template *Template // the innermost
	place    place
	inAngles bool // ">" ends an expression
}

type cursor struct {
	at      Index
	sym     pp.Symbol
	tok     pp.Kind // differs from Tokens[at] after a failure, and halfway through ">>"
	failure source.Fault
}

// A place is what a declaration stands in.
type place uint8

const (
	inNamespace place = iota
	inRecord
	inFunction
)

// Parse gives the declarations in tokens, which end in EOF. It reports to text
// only the limits that are passed and the braces that do not pair up.
func (p *Parser) Parse(text *source.Text, tokens []pp.Token, opts Options) []*Decl {
	p.text, p.opts, p.inserted, p.appended = text, opts, p.inserted[:0], p.appended[:0]
	text.Allow(len(tokens))
	decls := p.file(tokens)
	if p.unclosed && !text.Halted() {
		decls = p.file(p.closeBraces(tokens))
	}
	return decls
}

func (p *Parser) file(tokens []pp.Token) []*Decl {
	p.reset(tokens)
	mark := p.declLists.Mark()
	for errors := 0; p.tok != pp.EOF && errors < abi.MaxSourceDiagnostics; { // which are all that is reported
		var d *Decl
		if p.tok == pp.RBrace {
			d = p.decls.New(Decl{Range: Range{p.at, p.at + 1}, Fault: p.text.Fault(p.pos(), source.CodeSyntax, `this "}" closes nothing`)})
			p.next()
		} else if p.accept(pp.Semicolon) {
			continue
		} else {
			d = p.declaration()
		}
		p.declLists.Push(d)
		if d.Kind == DeclBad && d.Template == nil {
			errors++
		}
	}
	return p.declLists.Finish(mark)
}

func (p *Parser) reset(tokens []pp.Token) {
	p.Tokens, p.context, p.unclosed = tokens, context{}, false
	p.names = append(p.names[:0], make([]nameClass, p.text.NumSymbols())...)
	p.hidden, p.declared = p.hidden[:0], 0
	p.exprs.Reset()
	p.stmts.Reset()
	p.decls.Reset()
	p.typeNodes.Reset()
	p.nameNodes.Reset()
	p.records.Reset()
	p.functions.Reset()
	p.initializers.Reset()
	p.exprLists.Reset()
	p.stmtLists.Reset()
	p.declLists.Reset()
	p.declarators.Reset()
	p.annotations.Reset()
	p.attributes.Reset()
	p.enumerators.Reset()
	p.seek(0)
}

// Pos gives the position of a token.
func (p *Parser) Pos(at Index) pp.Pos { return p.Tokens[at].Pos }

// MajorAt gives the matrix order that #pragma pack_matrix puts in force at a token.
func (p *Parser) MajorAt(at Index) abi.Major { return p.text.MajorAt(p.beforeMending(p.InSource(at))) }

// seek moves to a token, and forgets any failure.
func (p *Parser) seek(at Index) {
	t := &p.Tokens[at]
	p.rewind(cursor{at: at, sym: t.Sym, tok: t.Kind})
}

func (p *Parser) rewind(to cursor) {
	p.cursor = to
	if p.text.Halted() || p.unclosed {
		p.stop()
	}
}

func (p *Parser) stop() { p.tok, p.sym = pp.EOF, 0 }

func (p *Parser) next() {
	if p.tok != pp.EOF {
		p.at++
		t := &p.Tokens[p.at]
		p.tok, p.sym = t.Kind, t.Sym
	}
}

// peek gives the nth token after the current one.
func (p *Parser) peek(n int) *pp.Token { return &p.Tokens[min(int(p.at)+n, len(p.Tokens)-1)] }

func (p *Parser) pos() pp.Pos { return p.Tokens[p.at].Pos }

func (p *Parser) accept(kind pp.Kind) bool {
	if p.tok != kind {
		return false
	}
	p.next()
	return true
}

func (p *Parser) acceptWord(word pp.Symbol) bool {
	if p.sym != word {
		return false
	}
	p.next()
	return true
}

func (p *Parser) expect(kind pp.Kind) {
	if !p.accept(kind) {
		p.expected(`"` + kind.String() + `"`)
	}
}

// identifier reads a name, which a message is to call what, and gives its place.
func (p *Parser) identifier(what string) Index {
	at := p.at
	if !p.accept(pp.Ident) {
		p.expected(what)
	}
	return at
}

func (p *Parser) expected(what string) {
	switch {
	case p.failed():
	case p.tok == pp.EOF:
		p.fail("expected %s before the end of the file", what)
	default:
		p.fail("expected %s before %q", what, p.text.Text(p.Tokens[p.at]))
	}
}

// faultNodes is what a fault counts for, given the time and memory that it takes.
const faultNodes = 32

// fail gives up the statement or declaration being read.
func (p *Parser) fail(format string, args ...any) {
	if !p.failed() && p.grow(faultNodes) {
		p.failure = p.text.Fault(p.pos(), source.CodeSyntax, format, args...)
		p.stop()
	}
}

func (p *Parser) failed() bool { return p.failure != 0 || p.text.Halted() || p.unclosed }

// enter guards every recursion. If it succeeds, the caller must call p.text.Leave.
func (p *Parser) enter() bool {
	if p.text.Enter(p.pos()) {
		return true
	}
	p.stop()
	return false
}

// spend counts work beyond reading each token once, and reports whether to go on.
func (p *Parser) spend(steps int) bool {
	if p.text.Spend(p.pos(), steps) {
		return true
	}
	p.stop()
	return false
}

// grow counts new nodes, and reports whether to go on.
func (p *Parser) grow(nodes int) bool {
	if p.text.Grow(p.pos(), nodes) {
		return true
	}
	p.stop()
	return false
}
