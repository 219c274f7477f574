package sema

import (
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/syntax"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

func (u *Unit) unary(e *syntax.Expr) *Expr {
	x, pos := u.expr(e.X), u.pos(e.At)
	if !x.Type.IsNumeric() {
		return u.overloaded(e.Op, e.At, x)
	}
	if e.Op == pp.PlusPlus || e.Op == pp.MinusMinus {
		op := pp.Plus + (e.Op - pp.PlusPlus)
		result := u.update(op, x, u.constant(types.Integer(types.LiteralInt, 1), pos), e.At)
		if e.Kind == syntax.ExprPostfix && result.Op == OpUpdate {
			result.Op = OpPostUpdate
		}
		return result
	}
	s := x.Type.Scalar
	if e.Op == pp.Not {
		s = types.Bool
	} else if s == types.Bool {
		s = types.Int
	}
	x = u.withScalar(x, s)
	if x.Op == OpConstant { // as in -1, which a later pass may ask to be a constant
		return u.typedAs(u.constant(x.Value.Unary(e.Op), pos), x.Type)
	}
	result := u.newExpr(OpUnary, x.Type, pos, x)
	result.Operator = e.Op
	return result
}

func (u *Unit) binary(e *syntax.Expr) *Expr {
	x, pos := u.expr(e.X), u.pos(e.At)
	if e.Op == pp.Assign && e.Y.Kind == syntax.ExprList {
		return u.assign(x, u.initialValue(e.Y, x.Type), pos)
	}
	y := u.expr(e.Y)
	switch op := e.Op; {
	case op == pp.Comma:
		if !isKnown(y.Type) {
			return u.unknown(y.Type, pos, x, y)
		}
		return u.newExpr(OpComma, y.Type, pos, x, y)
	case op == pp.Assign:
		return u.assign(x, y, pos)
	case !x.Type.IsNumeric() || !y.Type.IsNumeric():
		return u.overloaded(op, e.At, x, y)
	case op > pp.Assign:
		return u.update(op-pp.PlusAssign+pp.Plus, x, y, e.At)
	}
	return u.arithmetic(e.Op, x, y, pos)
}

func (u *Unit) assign(place, value *Expr, pos pp.Pos) *Expr {
	if inner := assigned(place); inner != nil {
		return u.unknown(place.Type, pos, inner, place, value)
	}
	if !isKnown(place.Type) || !isPlace(place) {
		return u.unknown(place.Type, pos, place, value)
	}
	if value.Type.Object == types.HeapItem {
		u.use(place.Type, pos)
	}
	return u.newExpr(OpAssign, place.Type, pos, place, u.convert(value, place.Type))
}

// root gives what x is a part of, or x.
func root(x *Expr) *Expr {
	for x.Op == OpField || x.Op == OpIndex || x.Op == OpSwizzle || x.Op == OpConvert {
		x = x.Args[0]
	}
	return x
}

// assigned gives the variable that writing to the result of an assignment, as in ++(++i), would change, or nil.
func assigned(x *Expr) *Expr {
	x = root(x)
	if x.Op != OpAssign && x.Op != OpUpdate && (x.Op != OpUnknown || len(x.Args) != 3) {
		return nil
	}
	if v := root(x.Args[0]); v.Op == OpVariable {
		return v
	}
	return nil
}

// isPlace reports whether x can be written.
func isPlace(x *Expr) bool {
	x = root(x)
	return x.Op == OpVariable || x.Op == OpSubscript || x.Op == OpMethod && x.Builtin.result == recordResult
}

// operandType gives the type in which an operator works on numbers of types a and b.
func (u *Unit) operandType(op pp.Kind, a, b *types.Type) *types.Type {
	t := u.common(a, b)
	switch {
	case t.Kind == types.KindUnknown:
	case op == pp.AmpAmp || op == pp.PipePipe:
		return u.Types.Like(t, types.Bool)
	case (op == pp.Shl || op == pp.Shr) && a.Scalar > types.LiteralInt:
		return u.Types.Like(t, a.Scalar)
	case (op == pp.Shl || op == pp.Shr) && a.Scalar == types.Bool:
		return u.Types.Like(t, types.Int)
	case t.Scalar == types.Bool && op != pp.Equal && op != pp.NotEqual:
		return u.Types.Like(t, types.Int)
	}
	return t
}

// common is like [types.Table.Common], and also pairs a vector with a matrix of as many components.
func (u *Unit) common(a, b *types.Type) *types.Type {
	t := u.Types.Common(a, b)
	if t.Kind != types.KindUnknown || !a.IsNumeric() || !b.IsNumeric() {
		return t
	}
	if a.Components() > b.Components() {
		a, b = b, a
	}
	if _, ok := types.ConversionCost(b, a); ok {
		return u.Types.Like(a, types.Combine(a.Scalar, b.Scalar))
	}
	return t
}

func (u *Unit) arithmetic(op pp.Kind, x, y *Expr, pos pp.Pos) *Expr {
	t := u.operandType(op, x.Type, y.Type)
	if t.Kind == types.KindUnknown {
		return u.unknown(t, pos, x, y)
	}
	result := u.newExpr(OpBinary, t, pos, u.convert(x, t), u.convert(y, t))
	result.Operator = op
	switch {
	case op >= pp.Less:
		result.Type = u.Types.Like(t, types.Bool)
	case (op == pp.AmpAmp || op == pp.PipePipe) && u.opts.Version >= 2021 && t.Kind == types.KindScalar:
		result.Op = OpLogical
	}
	return result
}

// update checks a compound assignment of numbers.
func (u *Unit) update(op pp.Kind, place, y *Expr, at syntax.Index) *Expr {
	if inner := assigned(place); inner != nil {
		return u.unknown(place.Type, u.pos(at), inner, place, y)
	}
	t := u.operandType(op, place.Type, y.Type)
	if t.Kind == types.KindUnknown || !isPlace(place) {
		return u.unknown(place.Type, u.pos(at), place, y)
	}
	result := u.newExpr(OpUpdate, place.Type, u.pos(at), place, u.convert(y, u.Types.Like(place.Type, t.Scalar)))
	result.Operator = op
	return result
}

func (u *Unit) conditional(e *syntax.Expr) *Expr {
	condition, a, b := u.expr(e.Args[0]), u.expr(e.Args[1]), u.expr(e.Args[2])
	x := u.selection(condition, a, b, u.pos(e.At))
	if x.Op == OpSelect && u.opts.Version >= 2021 && x.Args[0].Type.Kind == types.KindScalar {
		x.Op = OpConditional
	}
	return x
}

// selection gives a or b by a condition.
func (u *Unit) selection(condition, a, b *Expr, pos pp.Pos) *Expr {
	t := u.common(a.Type, b.Type)
	switch {
	case a.Type == b.Type:
		t = a.Type
	case a.Type.Object == types.HeapItem:
		t = b.Type
	case b.Type.Object == types.HeapItem, a.Type.Kind == types.KindObject && a.Type.Object == b.Type.Object:
		t = a.Type
	case a.Type.IsBufferView() && a.Type.Elem == b.Type:
		t = b.Type
	case b.Type.IsBufferView() && b.Type.Elem == a.Type:
		t = a.Type
	}
	if !isKnown(t) {
		return u.unknown(t, pos, condition, a, b)
	}
	shape := u.Types.Scalar(types.Bool)
	if condition.Type.IsNumeric() && condition.Type.Components() > 1 && t.IsNumeric() {
		shape = u.Types.Like(u.common(condition.Type, t), types.Bool)
		t = u.Types.Like(shape, t.Scalar)
	}
	if !isKnown(t) {
		return u.unknown(t, pos, condition, a, b)
	}
	return u.newExpr(OpSelect, t, pos, u.convert(condition, shape), u.convert(a, t), u.convert(b, t))
}

// overloaded applies an operator that the struct operands[0] may define.
func (u *Unit) overloaded(op pp.Kind, at syntax.Index, operands ...*Expr) *Expr {
	return u.callOperator(op, at, u.exprLists.Copy(operands))
}

func (u *Unit) callOperator(op pp.Kind, at syntax.Index, operands []*Expr) *Expr {
	object := u.contents(operands[0])
	e := entity{name: syntax.Operator(op), at: at, qualifier: u.scopeOf(object.Type)}
	e.sym, e.owner = u.member(e.qualifier, e.name, at, anySymbol)
	if e.sym != nil || !isKnown(object.Type) {
		return u.callFunction(&e, object, operands[1:])
	}
	free := entity{name: e.name, at: at}
	free.sym, free.owner = u.lookup(e.name, at, anySymbol)
	if free.sym != nil && free.owner.kind != recordScope {
		return u.callFunction(&free, nil, operands)
	}
	if len(operands) == 2 && op.Precedence() > 0 {
		if x := u.withConversion(op, operands[0], operands[1], u.pos(at)); x != nil {
			return x
		}
	}
	return u.unknownOf(types.Unknown, u.pos(at), operands)
}

// withConversion applies an operator to a number and a struct that converts to one, or gives nil.
func (u *Unit) withConversion(op pp.Kind, x, y *Expr, pos pp.Pos) *Expr {
	if x.Type.IsNumeric() {
		y = u.userConversion(y, u.concrete(x.Type))
	} else if y.Type.IsNumeric() {
		x = u.userConversion(x, u.concrete(y.Type))
	}
	if x == nil || y == nil || !x.Type.IsNumeric() || !y.Type.IsNumeric() {
		return nil
	}
	return u.arithmetic(op, x, y, pos)
}
