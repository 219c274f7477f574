package sema

import (
	"cmp"
	"slices"

	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/syntax"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// A code is the state of a body or initializer that is being checked.
type code struct {
	Body
	scope      *scope
	this       *Variable
	result     *types.Type
	selector   *types.Type    // of the innermost switch
	firstLocal int            // where its Locals start in their list
	missing    []source.Fault // names that mean nothing
	incomplete bool           // a statement was not understood, and may have declared one of them
	used       []*symbol      // the functions that using declarations have named in the blocks at hand
	hasMethods bool           // it has a struct with methods, which are checked after their block has ended
}

// Body gives the checked code of a function, or nil if it has no definition. It
// does not check the functions that the code calls. Asking for it says that the
// code is reached, which makes errors of its undeclared names.
func (u *Unit) Body(fn *Function) *Body {
	if fn.body != nil || !fn.HasBody() {
		return fn.body
	}
	written := fn.decl.syntax.Func
	tokens := u.parser.BodyTokens(written)
	u.growNames()
	saved := u.visit(tokens.Start, u.newScope(functionScope, fn.scope, fn.scope.name))
	u.quiet = fn.broken || slices.ContainsFunc(fn.args, func(t *types.Type) bool { return t.Kind == types.KindUnknown })
	c := u.codes.New(code{scope: u.scope, result: fn.Result.Type, firstLocal: u.variableLists.Mark()})
	u.code, fn.body, c.Size = c, &c.Body, int(tokens.End-tokens.Start)
	locals, uses := len(u.locals), u.uses.Mark()
	u.declareParameters(fn)

	depth := u.templateDepth
	u.templateDepth = fn.depth
	if u.deeper(fn.decl.at()) && u.spend(fn.decl.at(), c.Size) {
		c.Code = u.statement(u.parser.Body(written))
	}
	u.templateDepth = depth
	if c.Code == nil || c.Code.Kind != StmtBlock {
		c.Code = u.block(fn.Result.Pos, c.Code)
	}
	c.Code.Uses, c.Locals = u.uses.Finish(uses), u.variableLists.Finish(c.firstLocal)
	u.dropLocals(locals)
	u.context = saved
	u.reportMissing(c)
	return fn.body
}

func (u *Unit) declareParameters(fn *Function) {
	u.complete(fn.Result.Type)
	u.use(fn.Result.Type, fn.Result.Pos)
	for _, param := range fn.Params {
		u.complete(param.Type)
		u.use(param.Type, param.Pos)
		u.variableLists.Push(param)
		u.addLocal(symbol{kind: variableSymbol, name: param.Name, Declared: param.Declared, variable: param})
	}
	if fn.HasThis {
		u.code.this = fn.Params[0]
	}
}

func (u *Unit) reportMissing(c *code) {
	for _, f := range c.missing {
		switch {
		case u.Halted():
		case c.incomplete || u.incomplete:
			u.text.Mention(f)
		default:
			u.text.Raise(f)
		}
	}
	c.missing = nil
}

// An initializer is that of a variable.
type initializer struct {
	syntax *syntax.Initializer // nil once checking has begun
	scope  *scope
	code   *code // nil inside a function
	expr   *Expr // nil until it has been checked

	undeclared pp.Symbol
	value      []types.Constant
	evaluated  bool
}

func (u *Unit) newInitializer(written *syntax.Initializer, in *scope) *initializer {
	return u.initializers.New(initializer{syntax: written, scope: in})
}

func (u *Unit) initializeStatic(v *Variable, written *syntax.Initializer, in *scope) {
	v.initial = u.newInitializer(written, in)
	u.incomplete = u.incomplete || u.aroundBuffer != nil // which it will be checked without
	if u.mayHaveEffects(written.Range) {
		u.Startup = append(u.Startup, v)
	}
}

// mayHaveEffects reports whether tokens may write a variable, or call a method or a function of the unit's own.
func (u *Unit) mayHaveEffects(r syntax.Range) bool {
	for at := r.Start; at < r.End; at++ {
		switch kind, before := u.parser.Tokens[at].Kind, u.parser.Tokens[at-1]; {
		case kind >= pp.Assign, kind == pp.PlusPlus, kind == pp.MinusMinus:
			return true
		case kind != pp.LParen:
		case before.Kind == pp.Greater, before.Kind == pp.Ident && (u.builtin(before.Sym) == nil || u.names[before.Sym].global != nil):
			return true
		}
	}
	return false
}

// Initializer gives the checked initializer of a static that is declared outside
// functions, or nil if it has none. Like [Unit.Body], it says that the code is reached.
func (u *Unit) Initializer(v *Variable) *Body {
	if v.initial == nil || u.checkInitializer(v) == nil || v.initial.code == nil {
		return nil
	}
	u.reportMissing(v.initial.code)
	return &v.initial.code.Body
}

// checkInitializer gives the initial value of a variable that has one, or nil while
// that is being checked. An array without a size takes it from there.
func (u *Unit) checkInitializer(v *Variable) *Expr {
	in := v.initial
	written := in.syntax
	if written == nil || !u.enter(written.Start) {
		u.undeclared = cmp.Or(u.undeclared, in.undeclared)
		return in.expr
	}
	defer u.text.Leave()
	saved, undeclared, uses := u.visit(written.Start, in.scope), u.undeclared, u.uses.Mark()
	c := u.codes.New(code{Body: Body{Size: int(written.End - written.Start)}})
	in.syntax, u.code, u.quiet, u.undeclared = nil, c, false, 0
	u.spend(written.Start, c.Size)
	u.use(v.Type, v.Pos)
	x := u.initialize(v, u.parser.Value(written))
	c.Code = u.stmts.New(Stmt{Kind: StmtDeclare, Pos: v.Pos, Var: v, X: x, Uses: u.uses.Finish(uses)})
	in.code, in.expr, in.undeclared = c, x, u.undeclared
	u.context, u.undeclared = saved, cmp.Or(undeclared, u.undeclared)
	return x
}

// initialize checks the initial value of a variable, which may complete its type.
func (u *Unit) initialize(v *Variable, e *syntax.Expr) *Expr {
	x := u.initialValue(e, v.Type)
	if isUnsized(v.Type) && x.Type.Kind == types.KindArray || isAuto(v.Type) {
		v.Type = x.Type
	}
	return x
}

func isAuto(t *types.Type) bool { return t == types.Unknown }

// initialValue checks an expression or a list as a value of type t.
func (u *Unit) initialValue(e *syntax.Expr, t *types.Type) *Expr {
	u.complete(t)
	if e.Kind == syntax.ExprList {
		mark := u.exprLists.Mark()
		u.listItems(e)
		return u.construct(t, u.exprLists.Finish(mark), u.pos(e.At))
	}
	x := u.expr(e)
	if isAuto(t) {
		t = u.concrete(x.Type)
	}
	return u.convert(x, t)
}

// listItems pushes the items of a list. Inner braces mean nothing in HLSL.
func (u *Unit) listItems(list *syntax.Expr) {
	for _, item := range list.Args {
		if item.Kind == syntax.ExprList {
			u.listItems(item)
		} else {
			u.exprLists.Push(u.expr(item))
		}
	}
}

// notUnderstood gives code that could not be parsed as an OpUnknown of all that it names.
func (u *Unit) notUnderstood(r syntax.Range, fault source.Fault) *Expr {
	u.mention(fault)
	if u.code != nil {
		u.code.incomplete = true
	}
	mark := u.exprLists.Mark()
	u.pushNamed(r)
	return u.unknownOf(types.Unknown, u.pos(r.Start), u.exprLists.Finish(mark))
}

// pushNamed pushes all that the identifiers among some tokens may mean.
func (u *Unit) pushNamed(r syntax.Range) {
	for at := r.Start; at < r.End && u.spend(at, 1); at++ {
		t := u.parser.Tokens[at]
		if t.Kind == pp.Deferred {
			body := u.parser.Expand(at)
			u.growNames()
			u.pushNamed(body)
		}
		if t.Kind != pp.Ident {
			continue
		}
		n := syntax.Name{Sym: t.Sym, At: at}
		if at >= r.Start+2 && u.parser.Tokens[at-1].Kind == pp.ColonColon {
			u.pushNamespaceMembers(t.Sym, at)
		}
		e := u.find(&n, anySymbol)
		if e.sym != nil && e.sym.kind <= fieldSymbol {
			u.exprLists.Push(u.valueOf(&e))
		}
		base := len(u.candidates)
		u.gatherOverloads(&e, nil)
		u.gatherMethods(t.Sym, at)
		u.pushAnyOf(base, at)
	}
}

// pushNamespaceMembers pushes whatever any namespace or struct declares by a name.
func (u *Unit) pushNamespaceMembers(name pp.Symbol, at syntax.Index) {
	if !u.names[name].isMember() || !u.spend(at, len(u.scopes)) {
		return
	}
	for _, in := range u.scopes {
		sym := u.own(in, name)
		if sym != nil && sym.kind == variableSymbol && sym.variable.Storage >= Static {
			u.exprLists.Push(u.read(sym.variable, u.pos(at)))
		}
		base := len(u.candidates)
		u.gatherFrom(in, name, at)
		u.pushAnyOf(base, at)
	}
}
