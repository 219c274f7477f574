package parse

import (
	"math"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/arena"
	flow "github.com/dxabi/dxabi/fast/hlsl/internal/parse/graph"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// Options are the settings that change the language.
type Options struct {
	Version      int // as in __HLSL_VERSION
	Native16Bit  bool
	RowMajor     bool
	LongVectors  bool // vectors may have more than four components
	Library      bool // functions that others call share the statics
	StrictFloats bool // x*0 is not 0
}

// A Parser reads translation units. The zero value is ready for use.
type Parser struct {
	// Resources are all that the unit declares, in order, after $Globals, which
	// may have no members. A cbuffer comes after what is nested in it.
	Resources []*Resource
	// Subobjects are in the order declared.
	Subobjects []Subobject
	// Wrapped are the structs in statics such as Bindless<StructuredBuffer<T>>,
	// which an engine declares in place of unbounded arrays of buffers.
	Wrapped []Use
	// Layouts lays out the unit's types.
	Layouts types.Layouts

	context
	opts   Options
	text   *source.Text
	tokens []pp.Token
	types  types.Table
	graph  flow.Graph

	// Limits.
	depth, templateDepth int
	steps, maxSteps      int
	declared             int
	halted               bool

	// Names.
	names     []binding // by symbol
	members   map[memberKey]*symbol
	scopes    []*scope // by id
	global    *scope
	nowhere   *scope // stands for a scope that is not known
	templates []*template
	instances map[instanceKey]*instance
	functions []*function    // those in namespaces
	startup   []*initializer // of statics, that may do more than give a value
	globals   *Resource      // $Globals

	// What the tokens show without being parsed.
	surveyed, hasPrecise bool
	localWrites          map[bodyName]int32

	unsettled map[bodyName]bool // local structs whose constant members a loop changes

	warnedHidden map[int]bool // by token

	undeclared pp.Symbol // the last name in an expression that meant nothing

	// What operands refer to.
	constants  []types.Constant
	aggregates []aggregate
	facts      []fact // by label
	regions    region
	owners     flow.Owner

	stacks
	arenas
}

// A context is a place in the tokens with all that gives them their meaning.
// Whatever is read on demand is read in a context of its own.
type context struct {
	cursor
	scope          *scope
	frame          *frame
	buffer         *Resource // the cbuffer or tbuffer being declared
	aroundBuffer   *scope    // the namespace that it is in, or nil
	argumentsNamed int       // how often something that depends on a template's arguments has been named
	horizon        int       // what namespaces declare after this token cannot be seen
	inAngles       bool      // ">" ends an expression
	dead           bool      // the code is never run, so only its types count
	quiet          bool      // faults are expected, as in a template whose arguments are not known
}

type cursor struct {
	at      int
	sym     pp.Symbol
	tok     pp.Kind // differs from tokens[at] after a failure, and halfway through ">>"
	failure source.Fault
}

// stacks hold lists while they are being read. Each user pops what it pushed.
type stacks struct {
	locals     []*symbol
	operands   []operand
	fields     []types.Field
	parameters []parameter
	arguments  []types.Declared
	candidates []*function
	chosen     []*Function

	bufferMembers []Member

	// Scratch space, which nothing holds across a call.
	spelling []byte
	scalars  []types.Scalar
	labels   []flow.Label
}

type arenas struct {
	symbolArena    arena.Arena[symbol]
	scopeArena     arena.Arena[scope]
	functionArena  arena.Arena[function]
	signatureArena arena.Arena[Function]
	summaryArena   arena.Arena[summary]
	outputArena    arena.Arena[output]
	frameArena     arena.Arena[frame]
	lazyArena      arena.Arena[initializer]
	fieldArena     arena.Arena[types.Field]
	parameterArena arena.Arena[parameter]
	typeArena      arena.Arena[*types.Type]
	operandArena   arena.Arena[operand]
	resourceArena  arena.Arena[Resource]
	memberArena    arena.Arena[Member]
}

func (a *arenas) reset() {
	a.symbolArena.Reset()
	a.scopeArena.Reset()
	a.functionArena.Reset()
	a.signatureArena.Reset()
	a.summaryArena.Reset()
	a.outputArena.Reset()
	a.frameArena.Reset()
	a.lazyArena.Reset()
	a.fieldArena.Reset()
	a.parameterArena.Reset()
	a.typeArena.Reset()
	a.operandArena.Reset()
	a.resourceArena.Reset()
	a.memberArena.Reset()
}

// Parse reads the declarations in tokens, which end in EOF. Problems go to text.
func (p *Parser) Parse(text *source.Text, tokens []pp.Token, opts Options) {
	p.reset(text, tokens, opts)
	for p.declarations(); p.tok == pp.RBrace; p.declarations() {
		text.Error(p.pos(), source.CodeSyntax, `this "}" closes nothing`)
		p.next()
	}
}

func (p *Parser) reset(text *source.Text, tokens []pp.Token, opts Options) {
	p.text, p.tokens, p.opts = text, tokens, opts
	p.arenas.reset()
	p.types.Reset()
	p.graph.Reset()
	p.Layouts.Reset(text, opts.Native16Bit, opts.RowMajor)
	if p.members == nil {
		p.members, p.instances = map[memberKey]*symbol{}, map[instanceKey]*instance{}
		p.localWrites, p.unsettled = map[bodyName]int32{}, map[bodyName]bool{}
	}
	p.warnedHidden = map[int]bool{}
	clear(p.localWrites)
	clear(p.unsettled)
	clear(p.members)
	clear(p.instances)
	p.names = append(p.names[:0], make([]binding, text.NumSymbols())...)
	p.Resources, p.Subobjects, p.functions, p.scopes = p.Resources[:0], p.Subobjects[:0], p.functions[:0], p.scopes[:0]

	p.startup, p.Wrapped = p.startup[:0], p.Wrapped[:0]

	// Index zero stands for none.
	p.templates = append(p.templates[:0], nil)
	p.constants = append(p.constants[:0], types.Constant{})
	p.aggregates = append(p.aggregates[:0], aggregate{})
	p.facts = append(p.facts[:0], fact{})

	p.steps, p.maxSteps, p.halted = 0, abi.MaxParseSteps+4*len(tokens), false
	p.declared, p.regions, p.owners, p.surveyed = 0, 0, 0, false
	p.nowhere = p.newScope(namespaceScope, nil, "")
	p.global = p.newScope(namespaceScope, nil, "")
	p.globals = p.newBuffer("$Globals", 0, abi.ClassCBV)
	p.globals.Space = 0
	p.Resources = append(p.Resources, p.globals)
	p.context = context{scope: p.global, frame: p.frameArena.New(frame{}), horizon: math.MaxInt}
	p.seek(0)
}

// visit moves to a token that is to be read in scope, out of sight of the
// current function. The caller gives the result to resume.
func (p *Parser) visit(at int, in *scope) context {
	saved := p.context
	p.context = context{scope: in, frame: p.frameArena.New(frame{}), horizon: at, quiet: p.quiet}
	if in.generic {
		p.horizon = math.MaxInt
	}
	p.steps += visitSteps
	p.seek(at)
	return saved
}

// visitSteps is what a visit counts for, given the memory that it may leave behind.
const visitSteps = 16

func (p *Parser) resume(saved context) {
	p.context = saved
	p.rewind(saved.cursor)
}

// seek moves to a token, and forgets any failure.
func (p *Parser) seek(at int) {
	t := &p.tokens[at]
	p.rewind(cursor{at: at, sym: t.Sym, tok: t.Kind})
}

func (p *Parser) rewind(to cursor) {
	p.cursor = to
	if p.halted {
		p.tok, p.sym = pp.EOF, 0
	}
}

func (p *Parser) next() {
	if p.tok != pp.EOF {
		p.at++
		p.steps++
		t := &p.tokens[p.at]
		p.tok, p.sym = t.Kind, t.Sym
	}
}

// peek gives the token after the current one.
func (p *Parser) peek() pp.Token { return p.tokens[min(p.at+1, len(p.tokens)-1)] }

func (p *Parser) pos() pp.Pos { return p.tokens[p.at].Pos }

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

// identifier reads a name, of what the message is to call what.
func (p *Parser) identifier(what string) pp.Symbol {
	name := p.sym
	if !p.accept(pp.Ident) {
		p.expected(what)
		return 0
	}
	return name
}

// until reports whether a list goes on, or else reads the token that ends it.
func (p *Parser) until(end pp.Kind) bool {
	if p.tok != end && p.tok != pp.EOF {
		return true
	}
	p.expect(end)
	return false
}

func (p *Parser) expected(what string) {
	switch {
	case p.failed():
	case p.tok == pp.EOF:
		p.fail("expected %s before the end of the file", what)
	default:
		p.fail("expected %s before %q", what, p.text.Text(p.tokens[p.at]))
	}
}

// fail gives up the statement or declaration being read.
func (p *Parser) fail(format string, args ...any) {
	if !p.failed() {
		p.failure = p.text.Fault(p.pos(), source.CodeSyntax, format, args...)
		p.tok, p.sym = pp.EOF, 0
	}
}

func (p *Parser) failed() bool { return p.failure != 0 || p.halted }

// mention warns of a fault, unless faults are to be expected here.
func (p *Parser) mention(f source.Fault) {
	if f != 0 && !p.quiet && !p.halted {
		p.text.Mention(f)
	}
}

// faulty gives a type that stands for a problem, which becomes an error if the
// type turns out to bear on the interface.
func (p *Parser) faulty(pos pp.Pos, code abi.Code, format string, args ...any) *types.Type {
	if p.failed() {
		return p.types.Faulty(p.failure)
	}
	p.steps += visitSteps
	f := p.text.Fault(pos, code, format, args...)
	p.mention(f)
	return p.types.Faulty(f)
}

// enter guards every recursion. If it succeeds, the caller must leave.
func (p *Parser) enter() bool {
	if p.depth >= abi.MaxSourceNesting || p.steps > p.maxSteps {
		p.exceeded()
		return false
	}
	p.depth++
	return true
}

func (p *Parser) leave() { p.depth-- }

func (p *Parser) exceeded() {
	if p.steps > p.maxSteps {
		p.halt("templates, overloads and constants take more than %d steps to work out, which is the limit", abi.MaxParseSteps)
	} else {
		p.halt("expressions, blocks, declarations and calls nest more than %d deep, which is the limit", abi.MaxSourceNesting)
	}
}

// spend counts work that reads no tokens, and reports whether to go on.
func (p *Parser) spend(steps int) bool {
	if p.steps += steps; p.steps > p.maxSteps {
		p.exceeded()
	}
	return !p.halted
}

// halt reports that a limit is passed, and ends all reading.
func (p *Parser) halt(format string, args ...any) {
	if !p.halted {
		p.text.Error(p.pos(), source.CodeSourceLimit, format, args...)
	}
	p.stop()
}

func (p *Parser) stop() { p.halted, p.tok, p.sym = true, pp.EOF, 0 }
