package sema

import (
	"bytes"
	"strings"

	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/syntax"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// selector checks "x.name" where that is not called.
func (u *Unit) selector(e *syntax.Expr) *Expr {
	x, pos := u.contents(u.expr(e.X)), u.pos(e.At)
	switch t := x.Type; {
	case t.IsNumeric():
		return u.swizzle(x, u.text.Bytes(e.Sym), pos)
	case t.Kind == types.KindStruct:
		found := u.memberOf(t, e)
		switch {
		case found.sym == nil:
			u.missing(&found, source.CodeUndeclared, notAMember)
		case found.sym.kind == fieldSymbol:
			return u.fieldOf(x, found.sym, pos)
		case found.sym.kind < fieldSymbol:
			return u.after(x, u.valueOf(&found))
		}
	case t.Role() == types.RoleResource && t.Elem != nil && isLevelSelector(u.text.Bytes(e.Sym)):
		level := u.newExpr(OpUnknown, t, pos, x) // until it has been indexed twice
		level.Index = pendingLevel
		return level
	case (t.Kind == types.KindArray || t.Role() == types.RolePatch) && t.Length > 0 && string(u.text.Bytes(e.Sym)) == "Length":
		return u.constant(types.Integer(types.Uint, t.Length), pos)
	}
	return u.unknown(types.Unknown, pos, x)
}

const notAMember = "the struct has no member named %q"

// pendingLevel is the Index of an OpUnknown that stands for texture.mips or texture.mips[level].
const pendingLevel = -1

func isLevelSelector(name []byte) bool { return string(name) == "mips" || string(name) == "sample" }

// after gives x, having evaluated first for its effects.
func (u *Unit) after(first, x *Expr) *Expr {
	switch {
	case isPlace(first):
		return x
	case !isKnown(x.Type):
		return u.unknown(x.Type, x.Pos, first, x)
	}
	return u.newExpr(OpComma, x.Type, x.Pos, first, x)
}

// memberOf looks up the name after the "." of a struct.
func (u *Unit) memberOf(t *types.Type, e *syntax.Expr) entity {
	n, in := e.Named(), u.scopeOf(t)
	if n.Qualifier != nil { // x.Base::member
		outer := u.scope
		if sym, _ := u.member(in, n.Qualifier.Sym, e.At, typesOnly); sym != nil {
			u.scope = in
		}
		found := u.resolve(&n, anySymbol)
		u.scope = outer
		return found
	}
	found := entity{name: n.Sym, at: n.At, qualifier: in}
	found.sym, found.owner = u.member(in, n.Sym, n.At, anySymbol)
	if n.HasArgs {
		found.args = u.argumentTypes(n.Args)
	}
	return found
}

// fieldOf gives a field of x, or of one of its bases.
func (u *Unit) fieldOf(x *Expr, field *symbol, pos pp.Pos) *Expr {
	owner := u.toBase(x, field.scope.record)
	if owner == nil || int(field.index) >= len(owner.Type.Record.Fields) || !isKnown(field.Type) {
		return u.unknown(field.Type, pos, x)
	}
	return u.fieldAt(owner, int(field.index), pos)
}

func (u *Unit) fieldAt(x *Expr, i int, pos pp.Pos) *Expr {
	field := u.newExpr(OpField, x.Type.Record.Fields[i].Type, pos, x)
	field.Index = int32(i)
	return field
}

// swizzle gives the components of a scalar, vector or matrix that a name such as xy or _m00_m11 selects.
func (u *Unit) swizzle(x *Expr, name []byte, pos pp.Pos) *Expr {
	lanes, count := vectorLanes(name, int(x.Type.Columns))
	if x.Type.Kind == types.KindMatrix {
		lanes, count = matrixLanes(name, x.Type)
	}
	if count == 0 {
		return u.unknown(types.Unknown, pos, x)
	}
	if count == 1 {
		count = 0 // a scalar, not a vector of one
	}
	result := u.newExpr(OpSwizzle, u.Types.Numeric(x.Type.Scalar, 0, count), pos, x)
	result.Lanes = lanes
	return result
}

// vectorLanes takes apart a swizzle of a vector of a given length. count is zero if it is not one.
func vectorLanes(name []byte, length int) (lanes [4]uint8, count int) {
	for i, letter := range name {
		lane := strings.IndexByte("xyzwrgba", letter)
		if i == len(lanes) || lane < 0 || lane%4 >= length {
			return [4]uint8{}, 0
		}
		lanes[i] = uint8(lane % 4)
	}
	return lanes, len(name)
}

// matrixLanes is like [vectorLanes] for _m00, which counts from zero, and _11, which counts from one.
func matrixLanes(name []byte, t *types.Type) (lanes [4]uint8, count int) {
	for ; len(name) > 0; count++ {
		digits, zeroBased := bytes.CutPrefix(name, []byte("_m"))
		first := byte('0')
		if !zeroBased {
			digits, first = name[1:], '1'
		}
		if count == len(lanes) || name[0] != '_' || len(digits) < 2 || uint16(digits[0]-first) >= t.Rows || uint16(digits[1]-first) >= t.Columns {
			return [4]uint8{}, 0
		}
		lanes[count], name = (digits[0]-first)*uint8(t.Columns)+digits[1]-first, digits[2:]
	}
	return lanes, count
}

func (u *Unit) index(x, i *Expr, at syntax.Index) *Expr {
	t, pos := x.Type, u.pos(at)
	var elem *types.Type
	switch {
	case x.Op == OpUnknown && x.Index == pendingLevel && len(x.Args) == 1:
		x.Args = u.exprLists.Copy([]*Expr{x.Args[0], i})
		return x
	case x.Op == OpUnknown && x.Index == pendingLevel:
		return u.newExpr(OpSubscript, t.Elem, pos, x.Args[0], x.Args[1], i)
	case x.Op == OpUnknown && x.Args == nil && t.Kind == types.KindArray && t.Elem.Object == types.HeapItem:
		item := u.newExpr(OpHeap, t.Elem, pos, u.subscript(i))
		item.Index = x.Index
		return item
	case t.Kind == types.KindArray:
		elem = t.Elem
	case t.Kind == types.KindMatrix:
		elem = u.Types.Numeric(t.Scalar, 0, int(t.Columns))
	case t.IsNumeric():
		elem = u.Types.Scalar(t.Scalar)
	case t.Kind == types.KindObject && !t.IsBufferView():
		return u.element(x, i, pos)
	default:
		return u.overloaded(pp.LBracket, at, x, i)
	}
	u.complete(elem)
	return u.newExpr(OpIndex, elem, pos, x, u.subscript(i))
}

// subscript converts an index to an integer, unless it is one.
func (u *Unit) subscript(i *Expr) *Expr {
	if s := i.Type.Scalar; i.Type.Kind == types.KindScalar && s > types.LiteralInt && !s.IsFloat() {
		return i
	}
	return u.convert(i, u.Types.Scalar(types.Int))
}

// element gives an element of a built-in object.
func (u *Unit) element(x, i *Expr, pos pp.Pos) *Expr {
	elem := x.Type.Elem
	if one, ok := strings.CutSuffix(x.Type.Object.Traits().Name, "Array"); ok && x.Type.Role() == types.RoleOpaque { // of a node's outputs
		elem = u.Types.Object(types.ObjectNamed([]byte(one)), elem, 0, 0)
	}
	if elem == nil || !isKnown(elem) {
		return u.unknown(types.Unknown, pos, x, i)
	}
	return u.newExpr(OpSubscript, elem, pos, x, i)
}
