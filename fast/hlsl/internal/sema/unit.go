package sema

import (
	"math"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/syntax"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
	"github.com/dxabi/dxabi/fast/internal/arena"
)

// Options are the settings that change the language.
type Options struct {
	Version     int // as in __HLSL_VERSION
	Native16Bit bool
	RowMajor    bool
	Vulkan      abi.VulkanLayout // none without -spirv
	LongVectors bool             // vectors may have more than four components
	KeepSources bool             // layouts have the Source of their structs and fields
}

// A Unit is a translation unit whose declarations have been checked. The zero
// value is ready for [Unit.Check].
type Unit struct {
	// Resources are all that the unit declares, in order, after $Globals, which
	// may have no members. A cbuffer comes after what is nested in it.
	Resources []*Resource
	// BeforeGlobals is how many of the others are declared before the first member of $Globals.
	// It is set only under -spirv.
	BeforeGlobals int
	// Globals are the variables that are neither locals nor parameters. The list
	// grows as bodies and instances of templates are checked.
	Globals []*Variable
	// Startup are the statics whose initializers may do more than give a value.
	Startup []*Variable
	// Subobjects are in the order declared.
	Subobjects []Subobject
	// Wrapped are the structs in statics such as Bindless<StructuredBuffer<T>>,
	// which an engine declares in place of unbounded arrays of buffers.
	Wrapped []Use
	// Enums and Constants are those outside functions and templates, in order.
	Enums     []Enum
	Constants []Constant
	// Types makes the unit's types, and Layouts lays them out.
	Types   types.Table
	Layouts types.Layouts

	context
	opts   Options
	text   *source.Text
	parser syntax.Parser
	file   []*syntax.Decl

	names     []binding // by symbol
	members   map[memberKey]*symbol
	scopes    []*scope // by id
	global    *scope
	nowhere   *scope // stands for a scope that is not known
	templates []*template
	instances map[instanceKey]*instance
	functions []*function // those in namespaces
	globals   *Resource   // $Globals
	hitObject *scope      // the static methods of dx::HitObject, or nil until needed

	pointers map[*types.Type]*types.Type // each vk::BufferPointer, by what it points to

	numSymbols    int
	numFunctions  int32
	numFrames     int32
	numSearches   int
	templateDepth int
	height        int // of the expressions being checked or evaluated

	usesBuiltin  bool      // a using directive or a definition has opened one of the language's namespaces
	incomplete   bool      // a declaration was not understood, so a name may seem undeclared that is not
	undeclared   pp.Symbol // the last name in an expression that meant nothing
	warnedHidden map[syntax.Index]bool

	memory
}

// A context is all that gives a piece of syntax its meaning. Whatever is checked on
// demand is checked in a context of its own.
type context struct {
	scope        *scope
	code         *code        // the body or initializer being checked, or nil
	buffer       *Resource    // the cbuffer or tbuffer being declared
	aroundBuffer *scope       // the namespace that it is in, or nil
	lookupLimit  syntax.Index // what namespaces declare after this token cannot be seen
	frame        int32        // only the locals with this number can be seen
	firstField   int          // where those of the struct being defined start in their list
	dependencies int          // how often something that depends on a template's arguments has been named
	quiet        bool         // faults are expected, as in a template whose arguments are not known
	secondPhase  bool         // a look-up in a template sees what was declared after it, and its dependent bases
}

// memory is where a unit keeps what it makes.
type memory struct {
	symbols         arena.Arena[symbol]
	scopeArena      arena.Arena[scope]
	declarations    arena.Arena[function]
	signatures      arena.Arena[Function]
	variables       arena.Arena[Variable]
	initializers    arena.Arena[initializer]
	resources       arena.Arena[Resource]
	codes           arena.Arena[code]
	exprs           arena.Arena[Expr]
	stmts           arena.Arena[Stmt]
	typeLists       arena.Arena[*types.Type]
	registerLists   arena.Arena[register]
	enumeratorLists arena.Arena[Enumerator]

	fields        arena.List[types.Field]
	bufferMembers arena.List[Member]
	variableLists arena.List[*Variable]
	resourceLists arena.List[*Resource]
	exprLists     arena.List[*Expr]
	stmtLists     arena.List[*Stmt]
	uses          arena.List[Use]
	constants     arena.List[types.Constant]

	// Stacks, from which each user pops what it pushed.
	locals     []*symbol
	candidates []*function
	chosen     []*Function

	// Scratch space, which nothing holds across a call.
	spelling []byte
	scalars  []types.Scalar
}

func (m *memory) reset() {
	for _, a := range [...]interface{ Reset() }{
		&m.symbols, &m.scopeArena, &m.declarations, &m.signatures, &m.variables, &m.initializers, &m.resources, &m.codes,
		&m.exprs, &m.stmts, &m.typeLists, &m.fields, &m.bufferMembers, &m.variableLists, &m.resourceLists, &m.exprLists,
		&m.stmtLists, &m.uses, &m.constants, &m.enumeratorLists, &m.registerLists,
	} {
		a.Reset()
	}
}

// Check parses tokens, which end in EOF, and checks their declarations. Problems go to text.
func (u *Unit) Check(text *source.Text, tokens []pp.Token, opts Options) {
	u.reset(text, opts)
	u.file = u.parser.Parse(text, tokens, syntax.Options{Operators: opts.Version >= 2021})
	u.declarationList(u.file)
}

func (u *Unit) reset(text *source.Text, opts Options) {
	u.memory.reset()
	u.Types.Reset()
	u.Layouts.Reset(text, opts.Native16Bit, opts.RowMajor)
	if opts.KeepSources {
		u.Layouts.KeepSources()
	}
	if u.members == nil {
		u.members, u.instances, u.warnedHidden = map[memberKey]*symbol{}, map[instanceKey]*instance{}, map[syntax.Index]bool{}
	}
	clear(u.members)
	clear(u.pointers)
	u.BeforeGlobals = 0
	clear(u.instances)
	clear(u.warnedHidden)
	u.text, u.opts, u.hitObject = text, opts, nil
	u.names = append(u.names[:0], make([]binding, text.NumSymbols())...)
	u.Resources, u.Globals, u.Startup, u.Subobjects = u.Resources[:0], u.Globals[:0], u.Startup[:0], u.Subobjects[:0]
	u.Wrapped, u.Enums, u.Constants = u.Wrapped[:0], u.Enums[:0], u.Constants[:0]
	u.functions, u.scopes = u.functions[:0], u.scopes[:0]
	u.templates = append(u.templates[:0], nil) // handle zero stands for none
	u.numSymbols, u.numFunctions, u.numFrames, u.incomplete, u.usesBuiltin = 0, 0, 0, false, false

	u.nowhere = u.newScope(namespaceScope, nil, "")
	u.global = u.newScope(namespaceScope, nil, "")
	u.context = context{scope: u.global, lookupLimit: math.MaxInt32}
	u.globals = u.newResource("$Globals", 0, abi.ClassCBV)
	u.globals.Space = 0
	u.Resources = append(u.Resources, u.globals)
}

// Halted reports whether a limit has been passed, after which nothing more is checked.
func (u *Unit) Halted() bool { return u.text.Halted() }

// visit starts on syntax at a token that is to be checked in a scope, out of sight
// of the current function. The caller restores the context that it gives.
func (u *Unit) visit(at syntax.Index, in *scope) context {
	saved := u.context
	u.numFrames++
	u.context = context{scope: in, lookupLimit: u.parser.InSource(at), frame: u.numFrames, quiet: u.quiet}
	u.spend(at, visitSteps)
	return saved
}

// visitSteps is what a visit counts for, given the memory that it may leave behind.
const visitSteps = 16

func (u *Unit) pos(at syntax.Index) pp.Pos { return u.parser.Tokens[at].Pos }

// word gives the spelling of a token.
func (u *Unit) word(at syntax.Index) []byte { return u.text.Bytes(u.parser.Tokens[at].Sym) }

// intern gives the symbol of a name that the source need not have.
func (u *Unit) intern(name string) pp.Symbol {
	sym := u.text.Intern(name)
	u.growNames()
	return sym
}

func (u *Unit) growNames() {
	u.names = append(u.names, make([]binding, u.text.NumSymbols()-len(u.names))...)
}

// spend counts work, and reports whether to go on.
func (u *Unit) spend(at syntax.Index, steps int) bool { return u.text.Spend(u.pos(at), steps) }

// enter guards a recursion. If it succeeds, the caller must call u.text.Leave.
func (u *Unit) enter(at syntax.Index) bool { return u.text.Enter(u.pos(at)) }

// mention warns of a fault, unless faults are to be expected here.
func (u *Unit) mention(f source.Fault) {
	if f != 0 && !u.quiet && !u.Halted() {
		u.text.Mention(f)
	}
}

// faulty gives a type that stands for a problem, which becomes an error if the
// type turns out to bear on the interface.
func (u *Unit) faulty(pos pp.Pos, code abi.Code, format string, args ...any) *types.Type {
	if !u.text.Spend(pos, visitSteps) {
		return types.Unknown
	}
	f := u.text.Fault(pos, code, format, args...)
	u.mention(f)
	return u.Types.Faulty(f)
}

// Require reports whether t is wholly understood, and if not, makes that an error.
func (u *Unit) Require(t *types.Type) bool {
	f := t.Fault()
	if f != 0 && !u.Halted() {
		u.text.Raise(f)
	}
	return f == 0 && t.Innermost().Kind != types.KindUnknown
}
