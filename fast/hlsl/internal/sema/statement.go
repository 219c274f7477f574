package sema

import (
	"math"

	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/syntax"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

func (u *Unit) newStmt(kind StmtKind, pos pp.Pos) *Stmt {
	u.text.Grow(pos, 2)
	s := u.stmts.Zero()
	s.Kind, s.Pos = kind, pos
	return s
}

// block gives a block of those statements that are not nil.
func (u *Unit) block(pos pp.Pos, list ...*Stmt) *Stmt {
	mark := u.stmtLists.Mark()
	for _, s := range list {
		if s != nil {
			u.stmtLists.Push(s)
		}
	}
	return u.finishBlock(pos, mark)
}

func (u *Unit) finishBlock(pos pp.Pos, mark int) *Stmt {
	s := u.newStmt(StmtBlock, pos)
	s.List = u.stmtLists.Finish(mark)
	return s
}

// statement checks one that has a scope of its own, as the body of a branch or loop does.
func (u *Unit) statement(s *syntax.Stmt) *Stmt {
	mark, locals := u.stmtLists.Mark(), len(u.locals)
	u.pushStatement(s)
	u.dropLocals(locals)
	if list := u.stmtLists.Since(mark); len(list) == 1 {
		u.stmtLists.Drop(mark)
		return list[0]
	}
	return u.finishBlock(u.pos(s.Start), mark)
}

// pushStatement adds to the current block the statements, if any, that s comes to.
func (u *Unit) pushStatement(s *syntax.Stmt) {
	if u.Halted() {
		return
	}
	out, uses := (*Stmt)(nil), u.uses.Mark()
	switch pos := u.pos(s.Start); s.Kind {
	case syntax.StmtDecl:
		u.localDeclaration(s.Decl)
		u.uses.Drop(uses)
		return
	case syntax.StmtBad:
		out = u.newStmt(StmtExpr, pos)
		out.X = u.notUnderstood(s.Range, s.Fault)
	case syntax.StmtBlock:
		mark, locals := u.stmtLists.Mark(), len(u.locals)
		directives, declarations := len(u.scope.also), len(u.code.used)
		for _, inner := range s.List {
			u.pushStatement(inner)
		}
		u.dropUsing(directives, declarations)
		u.dropLocals(locals)
		out = u.finishBlock(pos, mark)
	case syntax.StmtExpr:
		if declared := u.declarationLikeCall(s.X); declared != nil {
			u.stmtLists.Push(declared)
			u.uses.Drop(uses)
			return
		}
		out = u.newStmt(StmtExpr, pos)
		out.X = u.expr(s.X)
	case syntax.StmtIf:
		out = u.ifStatement(s)
	case syntax.StmtFor:
		out = u.forStatement(s)
	case syntax.StmtDo:
		out = u.hinted(StmtDo, s)
		out.Body = u.statement(s.Body)
		out.X = u.truth(u.expr(s.X))
	case syntax.StmtSwitch:
		out = u.switchStatement(s)
	case syntax.StmtCase:
		out = u.label(s)
	default:
		out = u.jump(s)
	}
	out.Uses = u.uses.Finish(uses)
	u.stmtLists.Push(out)
}

// dropUsing ends a block that began with so many using directives and declarations.
func (u *Unit) dropUsing(directives, declarations int) {
	if u.code.hasMethods {
		return
	}
	for _, sym := range u.code.used[declarations:] {
		sym.ended = true
	}
	u.scope.also, u.code.used = u.scope.also[:directives], u.code.used[:declarations]
}

// hinted starts a loop or branch with what its attributes ask for.
func (u *Unit) hinted(kind StmtKind, s *syntax.Stmt) *Stmt {
	out := u.newStmt(kind, u.pos(s.Start))
	if s.Attributes == nil {
		return out
	}
	for hint, name := range [...]string{HintUnroll: "unroll", HintLoop: "loop", HintBranch: "branch", HintFlatten: "flatten"} {
		a, ok := u.attributeNamed(s.Attributes, name)
		if !ok {
			continue
		}
		out.Hint = Hint(hint)
		if args, _ := u.parser.Arguments(a); out.Hint == HintUnroll && len(args) == 1 {
			count, _ := u.scalarValue(u.expr(args[0]))
			out.Unroll = int32(min(max(count.Int(), 0), math.MaxInt32))
		}
	}
	return out
}

// condition checks that of a branch or loop. If it declares a variable, that is
// pushed before the statement, and the condition assigns to it.
func (u *Unit) condition(s *syntax.Stmt) *Expr {
	if s.Kind == syntax.StmtExpr {
		return u.expr(s.X)
	}
	mark := u.stmtLists.Mark()
	u.pushStatement(s)
	list := u.stmtLists.Since(mark)
	if len(list) != 1 || list[0].X == nil {
		return u.unknown(types.Unknown, u.pos(s.Start))
	}
	declared := list[0]
	x := u.assign(u.read(declared.Var, declared.Pos), declared.X, declared.Pos)
	declared.X = nil
	return x
}

func (u *Unit) ifStatement(s *syntax.Stmt) *Stmt {
	locals := len(u.locals)
	out := u.hinted(StmtIf, s)
	out.X = u.truth(u.condition(s.Cond))
	out.Body = u.statement(s.Body)
	if s.Else != nil {
		out.Else = u.statement(s.Else)
	}
	u.dropLocals(locals)
	return out
}

func (u *Unit) forStatement(s *syntax.Stmt) *Stmt {
	locals := len(u.locals)
	if s.Init != nil {
		u.pushStatement(s.Init)
	}
	if u.opts.Version < 2021 { // the variable outlives its loop
		locals = len(u.locals)
	}
	out := u.hinted(StmtLoop, s)
	if s.Cond != nil {
		out.X = u.truth(u.condition(s.Cond))
	}
	if s.X != nil {
		out.Step = u.expr(s.X)
	}
	out.Body = u.statement(s.Body)
	u.dropLocals(locals)
	return out
}

func (u *Unit) switchStatement(s *syntax.Stmt) *Stmt {
	locals, outer := len(u.locals), u.code.selector
	out := u.hinted(StmtSwitch, s)
	out.X = u.condition(s.Cond)
	scalar := out.X.Type.Scalar.Concrete()
	if scalar <= types.Bool || scalar.IsFloat() {
		scalar = types.Int
	}
	u.code.selector = u.Types.Scalar(scalar)
	out.X = u.convert(out.X, u.code.selector)
	body := u.statement(s.Body)
	if body.Kind != StmtBlock {
		body = u.block(body.Pos, body)
	}
	out.List, u.code.selector = body.List, outer
	u.dropLocals(locals)
	return out
}

func (u *Unit) label(s *syntax.Stmt) *Stmt {
	if u.code.selector == nil {
		return u.block(u.pos(s.Start))
	}
	out := u.newStmt(StmtCase, u.pos(s.Start))
	if s.X != nil {
		out.X = u.convert(u.expr(s.X), u.code.selector)
		if c, ok := u.scalarValue(out.X); ok {
			out.X = u.constant(c, out.Pos)
		}
	}
	return out
}

func (u *Unit) jump(s *syntax.Stmt) *Stmt {
	out := u.newStmt(StmtBreak+StmtKind(s.Kind-syntax.StmtBreak), u.pos(s.Start))
	if s.X == nil {
		return out
	}
	x := u.expr(s.X)
	if u.code.result != types.Void {
		out.X = u.convert(x, u.code.result)
		return out
	}
	call := u.newStmt(StmtExpr, out.Pos) // return f(), where f gives nothing
	call.X = x
	return u.block(out.Pos, call, out)
}

// localDeclaration checks one inside a function, and pushes a statement for each variable.
func (u *Unit) localDeclaration(d *syntax.Decl) {
	if d.Kind != syntax.DeclPlain {
		u.declaration(d)
		return
	}
	specified := u.typeOf(d.Type)
	for i := 0; i < len(d.Declarators) && !u.Halted(); i++ {
		if one := &d.Declarators[i]; one.Func == nil {
			u.stmtLists.Push(u.local(d, one, specified))
		} else if !one.Func.HasBody() && !u.scope.generic {
			u.addFunction(function{decl: d, syntax: one, scope: u.scope.namespace(), result: specified}, u.lookupLimit)
		} else {
			u.code.incomplete = true
		}
	}
}

// declarationLikeCall checks "S (name);", which the parser took for a call, or gives nil if e is not that.
func (u *Unit) declarationLikeCall(e *syntax.Expr) *Stmt {
	if e.Kind != syntax.ExprCall || e.X.Kind != syntax.ExprName || len(e.Args) != 1 || e.Args[0].Kind != syntax.ExprName || e.Args[0].Name != nil {
		return nil
	}
	name := e.Args[0].Named()
	if sym, _ := u.lookup(name.Sym, name.At, anySymbol); sym != nil {
		return nil
	}
	callee := e.X.Named()
	found := u.resolve(&callee, anySymbol)
	if found.Type == nil {
		return nil
	}
	d := &syntax.Decl{Range: e.Range, Kind: syntax.DeclPlain, Declarators: []syntax.Declarator{{Name: name}}}
	return u.local(d, &d.Declarators[0], found.Declared)
}

func (u *Unit) local(decl *syntax.Decl, one *syntax.Declarator, specified types.Declared) *Stmt {
	uses := u.uses.Mark()
	d := u.declarator(decl, one, specified)
	u.complete(d.Type)
	u.checkGlobalOnly(&d, false)
	out := u.newStmt(StmtDeclare, d.Pos)
	if d.Has(types.Static | types.GroupShared) {
		out.Var = u.newGlobal(&d, staticStorage(d.Declared))
	} else {
		out.Var = u.variables.New(Variable{Field: d.Field, Index: int32(u.variableLists.Mark() - u.code.firstLocal), Member: -1})
		u.variableLists.Push(out.Var)
		u.declareVariable(out.Var, one.Name.At)
	}
	if one.Init != nil {
		out.X = u.initialize(out.Var, u.parser.Value(one.Init))
		if d.Has(types.Const) {
			out.Var.initial = u.initializers.New(initializer{expr: out.X})
		}
	}
	u.use(out.Var.Type, d.Pos)
	out.Uses = u.uses.Finish(uses)
	return out
}
