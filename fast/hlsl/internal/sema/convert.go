package sema

import (
	"cmp"
	"math"

	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/syntax"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// concrete gives the type that t takes when nothing asks for another, which differs for a literal.
func (u *Unit) concrete(t *types.Type) *types.Type {
	if t.Scalar.IsLiteral() {
		return u.Types.Like(t, t.Scalar.Concrete())
	}
	return t
}

func (u *Unit) truth(x *Expr) *Expr { return u.convert(x, u.Types.Scalar(types.Bool)) }

// withScalar converts each component of x to s.
func (u *Unit) withScalar(x *Expr, s types.Scalar) *Expr {
	return u.convert(x, u.Types.Like(x.Type, s))
}

// convert gives x as a value of type t, as a cast or an assignment does.
func (u *Unit) convert(x *Expr, t *types.Type) *Expr {
	from := x.Type
	switch {
	case from == t:
		return x
	case from.IsNumeric() && t.IsNumeric():
		if x.Op == OpConstant && t.Kind == types.KindScalar {
			return u.typedAs(u.constant(x.Value.To(t.Scalar), x.Pos), t)
		}
	case !isKnown(from) || !isKnown(t) || from == types.Void:
		return u.unknown(t, x.Pos, x)
	case t == types.Void:
		return u.newExpr(OpComma, t, x.Pos, x, u.unknown(t, x.Pos))
	case t.Kind == types.KindArray && from.Kind == types.KindArray && from.Elem == t.Elem && (isUnsized(t) || isUnsized(from)):
		return x
	case from.IsBufferView() && t.Kind != types.KindObject:
		return u.convert(u.contents(x), t)
	case from.Kind == types.KindStruct:
		if converted := cmp.Or(u.toBase(x, t), u.userConversion(x, t)); converted != nil {
			return converted
		}
	}
	u.complete(t)
	if have := from.Components(); have != 1 && have < t.Components() || t.Kind == types.KindStruct && t.Record.Interface || isUnsized(t) || !fitsMatrix(from, t) {
		return u.unknown(t, x.Pos, x)
	}
	return u.newExpr(OpConvert, t, x.Pos, x)
}

// fitsMatrix reports false for a matrix that is narrower or shorter than the one it is to become.
func fitsMatrix(from, to *types.Type) bool {
	if from.Kind != types.KindMatrix || to.Kind != types.KindMatrix || from.Components() == 1 {
		return true
	}
	return from.Rows >= to.Rows && from.Columns >= to.Columns
}

func (u *Unit) typedAs(x *Expr, t *types.Type) *Expr {
	x.Type = t
	return x
}

// toBase gives the part of the struct x that has type t, being a base or an anonymous member, or nil.
func (u *Unit) toBase(x *Expr, t *types.Type) *Expr {
	if x.Type == t {
		return x
	}
	if x.Type.Kind != types.KindStruct || t.Kind != types.KindStruct {
		return nil
	}
	for i, f := range x.Type.Record.Fields {
		if !u.text.Spend(x.Pos, 1) {
			break
		}
		if f.Name != 0 || f.Kind != types.KindStruct {
			continue
		}
		if found := u.toBase(u.fieldAt(x, i, x.Pos), t); found != nil {
			return found
		}
	}
	return nil
}

// conversions pushes the conversion operators of t, and reports whether there are any.
func (u *Unit) conversions(t *types.Type) bool {
	if t.Kind != types.KindStruct || u.names[syntax.Conversion].methods == nil {
		return false
	}
	sym, owner := u.member(u.scopeOf(t), syntax.Conversion, 0, anySymbol)
	if sym != nil {
		u.gatherFrom(owner, syntax.Conversion, 0)
	}
	return sym != nil
}

// userConversion converts x by the operator of its struct that fits t best, or gives nil.
func (u *Unit) userConversion(x *Expr, t *types.Type) *Expr {
	base := len(u.candidates)
	u.conversions(x.Type)
	var best *Function
	var lowest types.Cost
	for _, f := range u.candidates[base:] {
		fn := u.typed(f)
		if f.template != nil {
			args := u.typeLists.Make(len(f.template.params))
			u.deduce(f.template, fn.Result.Type, t, args)
			fn = u.instantiate(f, args)
		}
		if fn == nil || fn.Result.Kind == types.KindStruct && fn.Result.Type != t {
			continue
		}
		if cost, ok := types.ConversionCost(fn.Result.Type, t); ok && (best == nil || cost < lowest) {
			best, lowest = fn, cost
		}
	}
	u.candidates = u.candidates[:base]
	if best == nil {
		return nil
	}
	return u.convert(u.invoke(u.definition(best), x, nil, x.Pos), t)
}

// contents gives a ConstantBuffer<T> as the T that it stands for, and anything else as it is.
func (u *Unit) contents(x *Expr) *Expr {
	if !x.Type.IsBufferView() {
		return x
	}
	return u.newExpr(OpContents, x.Type.Elem, x.Pos, x)
}

func (u *Unit) cast(x *Expr, t *types.Type, pos pp.Pos) *Expr {
	u.complete(t)
	u.use(t, pos)
	return u.convert(x, t)
}

// construct gives the value of type t that is made of the components of items, which it may keep.
func (u *Unit) construct(t *types.Type, items []*Expr, pos pp.Pos) *Expr {
	count := int64(0)
	for i, item := range items {
		if item.Type.IsBufferView() && !t.HasObjects() {
			items[i] = u.contents(item)
		}
		if !isKnown(item.Type) {
			return u.unknownOf(t, pos, items)
		}
		count = min(count+items[i].Type.Components(), math.MaxInt32)
	}
	if isUnsized(t) && t.Elem.Components() > 0 {
		t = u.Types.Array(t.Elem, count/t.Elem.Components())
	}
	if !isKnown(t) || count != t.Components() {
		return u.unknownOf(t, pos, items)
	}
	x := u.newExpr(OpConstruct, t, pos)
	x.Args = items
	return x
}
