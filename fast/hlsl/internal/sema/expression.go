package sema

import (
	"bytes"
	"math"
	"strconv"

	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/syntax"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

func (u *Unit) newExpr(op Op, t *types.Type, pos pp.Pos, args ...*Expr) *Expr {
	u.text.Grow(pos, 1)
	e := u.exprs.Zero()
	e.Op, e.Type, e.Pos = op, t, pos
	e.Args = u.exprLists.Copy(args)
	return e
}

// unknown gives code of type t that was not understood.
func (u *Unit) unknown(t *types.Type, pos pp.Pos, args ...*Expr) *Expr {
	return u.newExpr(OpUnknown, t, pos, args...)
}

// unknownOf is like [Unit.unknown] for a list that it may keep.
func (u *Unit) unknownOf(t *types.Type, pos pp.Pos, args []*Expr) *Expr {
	e := u.unknown(t, pos)
	e.Args = args
	return e
}

// isKnown reports whether t is the type of a value, and has been worked out.
func isKnown(t *types.Type) bool { return t.Kind != types.KindUnknown && t.Kind < types.KindValue }

func (u *Unit) constant(c types.Constant, pos pp.Pos) *Expr {
	if c.Scalar == types.NoScalar {
		return u.unknown(types.Unknown, pos)
	}
	e := u.newExpr(OpConstant, u.Types.Scalar(c.Scalar), pos)
	e.Value = c
	return e
}

// maxHeight bounds the recursion through expressions and those that they make be checked or evaluated.
const maxHeight = 2 * source.MaxChain

// expr checks an expression.
func (u *Unit) expr(e *syntax.Expr) *Expr {
	if u.height >= maxHeight {
		u.text.Halt(u.pos(e.At), "operators are chained more than %d times, which is the limit", source.MaxChain)
	}
	if u.Halted() {
		return u.unknown(types.Unknown, u.pos(e.At))
	}
	u.height++
	x := u.exprOfKind(e)
	u.height--
	return x
}

func (u *Unit) exprOfKind(e *syntax.Expr) *Expr {
	pos := u.pos(e.At)
	switch e.Kind {
	case syntax.ExprLiteral:
		return u.literal(e)
	case syntax.ExprName:
		return u.name(e)
	case syntax.ExprThis:
		return u.this(pos)
	case syntax.ExprMember:
		return u.selector(e)
	case syntax.ExprIndex:
		return u.index(u.expr(e.X), u.expr(e.Y), e.At)
	case syntax.ExprCall:
		return u.call(e)
	case syntax.ExprCast:
		t := u.typeOf(e.Type).Type
		return u.cast(u.expr(e.X), t, pos)
	case syntax.ExprSizeof:
		return u.sizeof(e)
	case syntax.ExprPrefix, syntax.ExprPostfix:
		return u.unary(e)
	case syntax.ExprBinary:
		return u.binary(e)
	case syntax.ExprConditional:
		return u.conditional(e)
	case syntax.ExprList:
		return u.initialValue(e, types.Unknown)
	case syntax.ExprBad:
		return u.notUnderstood(e.Range, e.Fault)
	}
	return u.unknown(types.Unknown, pos)
}

func (u *Unit) name(e *syntax.Expr) *Expr {
	if sym := u.names[e.Sym].local; sym != nil && sym.frame == u.frame && sym.variable != nil && e.Name == nil {
		return u.read(sym.variable, u.pos(e.At))
	}
	n := e.Named()
	found := u.resolve(&n, anySymbol)
	return u.valueOf(&found)
}

const undeclaredName = "%q is not declared"

// valueOf gives what a name stands for in an expression.
func (u *Unit) valueOf(e *entity) *Expr {
	pos, sym := u.pos(e.at), e.sym
	switch {
	case sym == nil && e.through != nil && e.through.Fault() != 0:
		return u.unknown(u.Types.Faulty(e.through.Fault()), pos)
	case sym == nil:
		u.missing(e, source.CodeUndeclared, undeclaredName)
	case sym.kind == variableSymbol:
		if v, record := sym.variable, e.owner.record; v.Storage == Static && v.initial == nil && record != nil && record.Record.Template > 0 {
			u.defineStaticMember(v, e.owner)
		}
		return u.read(sym.variable, pos)
	case sym.kind == fieldSymbol:
		return u.fieldOf(u.this(pos), sym, pos)
	case sym.kind == heapSymbol:
		x := u.newExpr(OpUnknown, sym.Type, pos) // until it is indexed
		x.Index = sym.index
		return x
	case sym.kind == constantSymbol && sym.value.Scalar == types.NoScalar:
		return u.unknown(sym.Type, pos)
	case sym.kind == constantSymbol:
		x := u.constant(sym.value, pos)
		x.Type = sym.Type
		return x
	}
	return u.unknown(types.Unknown, pos)
}

func (u *Unit) read(v *Variable, pos pp.Pos) *Expr {
	if v.Storage >= Static {
		if v.initial != nil && (isUnsized(v.Type) || isAuto(v.Type)) {
			u.checkInitializer(v)
		}
		u.complete(v.Type)
	} else if u.code == nil || !u.owns(v) { // a constant of the function around a local struct
		if list := u.Value(v); len(list) == 1 {
			return u.constant(list[0], pos)
		}
		return u.unknown(v.Type, pos)
	}
	x := u.newExpr(OpVariable, v.Type, pos)
	x.Var = v
	return x
}

// owns reports whether a local or parameter is one of the code being checked.
func (u *Unit) owns(v *Variable) bool {
	locals := u.variableLists.Since(u.code.firstLocal)
	return u.code.scope != nil && int(v.Index) < len(locals) && locals[v.Index] == v
}

func (u *Unit) this(pos pp.Pos) *Expr {
	if u.code == nil || u.code.this == nil {
		return u.unknown(types.Unknown, pos)
	}
	return u.read(u.code.this, pos)
}

// typeOfValue gives the type of an expression that is not evaluated, or the type that it names.
func (u *Unit) typeOfValue(e *syntax.Expr) *types.Type {
	defer u.uses.Drop(u.uses.Mark())
	switch e.Kind {
	case syntax.ExprType:
		return u.typeOf(e.Type).Type
	case syntax.ExprName:
		n := e.Named()
		found := u.resolve(&n, anySymbol)
		if found.sym != nil && found.sym.kind == fieldSymbol {
			return found.sym.Type
		}
		if found.Type != nil {
			return found.Type
		}
		return u.valueOf(&found).Type
	}
	return u.expr(e).Type
}

func (u *Unit) sizeof(e *syntax.Expr) *Expr {
	t := u.typeOfValue(e.X)
	u.complete(t)
	if t.Fault() != 0 {
		return u.unknown(u.Types.Faulty(t.Fault()), u.pos(e.At))
	}
	if size, ok := u.Layouts.SizeOf(t); ok {
		return u.constant(types.Integer(types.Uint, int64(size)), u.pos(e.At))
	}
	return u.unknown(u.Types.Scalar(types.Uint), u.pos(e.At))
}

func (u *Unit) literal(e *syntax.Expr) *Expr {
	t := u.parser.Tokens[e.At]
	switch t.Kind {
	case pp.Number:
		return u.constant(u.number(u.text.Bytes(t.Sym)), t.Pos)
	case pp.Char:
		return u.constant(types.Integer(types.LiteralInt, u.text.CharValue(t)), t.Pos)
	case pp.String:
		x := u.newExpr(OpString, types.String, t.Pos)
		x.Index = int32(e.At)
		return x
	}
	return u.constant(types.Truth(t.Sym == syntax.True), t.Pos)
}

// number gives the value of a literal, or none if it is not a valid one.
func (u *Unit) number(text []byte) types.Constant {
	if len(text) == 1 { // by far the most common
		return types.Integer(u.integerType(pp.Integer{}), int64(text[0]-'0'))
	}
	if bytes.IndexByte(text, '.') < 0 {
		if n, ok := pp.ParseInteger(text); ok {
			return types.Integer(u.integerType(n), int64(n.Value))
		}
	}
	s := types.LiteralFloat
	if u.opts.Version > 2021 {
		s = types.Float
	}
	if bytes.Contains(text, []byte("#INF")) {
		return types.Real(s, math.Inf(1))
	}
	digits := text[:len(text)-1]
	switch text[len(text)-1] | 0x20 {
	case 'f':
		s = types.Float
	case 'l':
		s = types.Double
	case 'h':
		s = types.ScalarNamed([]byte("half"), u.opts.Native16Bit)
	default:
		digits = text
	}
	f, err := strconv.ParseFloat(string(digits), 64)
	if err != nil && !math.IsInf(f, 0) {
		return types.Constant{}
	}
	return types.Real(s, f)
}

func (u *Unit) integerType(n pp.Integer) types.Scalar {
	wide := n.Long || n.Value > math.MaxUint32
	switch {
	case n.Unsigned && wide, n.Value > math.MaxInt64:
		return types.Uint64
	case n.Unsigned:
		return types.Uint
	case !n.Long && u.opts.Version <= 2021:
		return types.LiteralInt
	case wide || n.Value > math.MaxInt32 && n.Decimal:
		return types.Int64
	case n.Value > math.MaxInt32:
		return types.Uint
	}
	return types.Int
}
