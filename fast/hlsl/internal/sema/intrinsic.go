package sema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// intrinsicFor gives the built-in function that a name may mean, or nil. One of the
// global namespace may be meant even where the unit declares functions by its name.
func (u *Unit) intrinsicFor(e *entity) *Builtin {
	switch {
	case e.sym == nil:
		return nil
	case e.sym.kind == intrinsicSymbol:
		return e.sym.builtin
	case e.owner.kind == recordScope || e.qualifier != nil && e.qualifier != u.global:
		return nil
	}
	if sym := u.builtin(e.name); sym != nil {
		return sym.builtin
	}
	return nil
}

func allNumeric(args []*Expr) bool {
	return !slices.ContainsFunc(args, func(x *Expr) bool { return !x.Type.IsNumeric() })
}

// surelyFits reports whether a built-in function is known to take args.
func (u *Unit) surelyFits(b *Builtin, args []*Expr) bool {
	switch {
	case !b.takes(len(args)) || !allNumeric(args):
		return false
	case b.result == productResult:
		return true
	case b.result == commonShape, b.result == reducedResult:
		t := u.commonOf(b, args)
		return t.IsNumeric() && (b.result == commonShape || t.Kind != types.KindMatrix)
	}
	return len(args) == 0
}

// intrinsic checks a call of a built-in function. It may keep args.
func (u *Unit) intrinsic(b *Builtin, e *entity, args []*Expr) *Expr {
	pos := u.pos(e.at)
	t := types.Unknown
	switch {
	case !b.takes(len(args)):
	case b.result == selectedResult:
		return u.selection(args[0], args[1], args[2], pos)
	case b.result == descriptorResult:
		return u.newExpr(OpHeap, u.Types.Object(types.HeapItem, nil, 0, 0), pos, u.subscript(args[0]))
	default:
		t = u.intrinsicType(b, e, args)
	}
	if !isKnown(t) {
		return u.unknownOf(t, pos, args)
	}
	x := u.newExpr(OpIntrinsic, t, pos)
	x.Builtin, x.Args, x.Written = b, args, b.written&(1<<len(args)-1)
	return x
}

// intrinsicType gives the type of a call, and converts its arguments.
func (u *Unit) intrinsicType(b *Builtin, e *entity, args []*Expr) *types.Type {
	if b.result < commonShape {
		return u.fixedType(b, e)
	}
	if b.result == firstResult && !args[0].Type.IsNumeric() {
		return args[0].Type
	}
	if !allNumeric(args) {
		return types.Unknown
	}
	t := args[0].Type
	switch b.result {
	case commonShape, reducedResult:
		t = u.commonOf(b, args)
		for i, arg := range args {
			args[i] = u.convert(arg, t)
		}
		if b.result == reducedResult {
			t = u.Types.Scalar(t.Scalar)
		}
	case productResult:
		s := b.operands.scalar(types.Combine(t.Scalar, args[1].Type.Scalar))
		args[0], args[1] = u.withScalar(args[0], s), u.withScalar(args[1], s)
		t = u.product(args[0].Type, args[1].Type)
	case transposedResult:
		if t.Kind == types.KindMatrix {
			t = u.Types.Numeric(t.Scalar, int(t.Columns), int(t.Rows))
		}
	case firstResult:
		if b.written != 0 && b.scalar != types.NoScalar && len(args) > 1 { // asuint of a double
			return types.Void
		}
		t = u.Types.Like(t, b.operands.scalar(t.Scalar.Concrete()))
	}
	return u.Types.Like(t, cmp.Or(b.scalar, t.Scalar))
}

// fixedType gives the type of a built-in function or method that does not depend on its arguments.
func (u *Unit) fixedType(b *Builtin, e *entity) *types.Type {
	switch b.result {
	case voidResult:
		return types.Void
	case positionsResult:
		return u.builtin(u.intern("BuiltInTrianglePositions")).Type
	case hitObjectResult:
		return u.Types.Object(types.HitObject, nil, 0, 0)
	case explicitResult:
		if len(e.args) > 0 {
			u.complete(e.args[0])
			return e.args[0]
		}
	}
	return u.Types.Numeric(b.scalar, int(b.rows), int(b.columns))
}

// commonOf gives the one type to which a built-in function converts all its arguments.
func (u *Unit) commonOf(b *Builtin, args []*Expr) *types.Type {
	t := args[0].Type
	for _, arg := range args[1:] {
		t = u.common(t, arg.Type)
	}
	if b.columns != 0 && t.IsNumeric() {
		return u.Types.Numeric(b.operands.scalar(t.Scalar), 0, int(b.columns))
	}
	return u.Types.Like(t, b.operands.scalar(t.Scalar))
}

// product gives the type of mul(a, b).
func (u *Unit) product(a, b *types.Type) *types.Type {
	switch s := a.Scalar; {
	case a.Kind == types.KindScalar || b.Kind == types.KindScalar:
		return u.Types.Common(a, b)
	case a.Kind == types.KindMatrix && b.Kind == types.KindMatrix:
		return u.Types.Numeric(s, int(a.Rows), int(b.Columns))
	case a.Kind == types.KindMatrix:
		return u.Types.Numeric(s, 0, int(a.Rows))
	case b.Kind == types.KindMatrix:
		return u.Types.Numeric(s, 0, int(b.Columns))
	default:
		return u.Types.Scalar(s)
	}
}

// builtinMethod checks a call of a method of a built-in object.
func (u *Unit) builtinMethod(e *entity, object *Expr, args []*Expr) *Expr {
	pos, all := u.pos(e.at), u.prepend(object, args)
	b := methods()[string(u.text.Bytes(e.name))]
	if b == nil {
		return u.unknownOf(types.Unknown, pos, all)
	}
	t := u.methodType(b, e, object.Type, args)
	if !isKnown(t) {
		return u.unknownOf(t, pos, all)
	}
	x := u.newExpr(OpMethod, t, pos)
	x.Builtin, x.Args, x.Written = b, all, writtenBy(b, object.Type, len(args))<<1
	return x
}

func (u *Unit) methodType(b *Builtin, e *entity, object *types.Type, args []*Expr) *types.Type {
	elem := cmp.Or(object.Elem, types.Unknown)
	isRaw := object.Object.Traits().Kind == abi.KindRawBuffer
	switch {
	case b.Name == "Load" && isRaw:
		t := u.Types.Scalar(types.Uint)
		if len(e.args) == 1 {
			t = e.args[0]
		}
		u.useAs(t, abi.RulesStructured, u.pos(e.at))
		return t
	case b.Name == "Store" && len(args) == 2:
		if len(e.args) == 1 {
			args[1] = u.convert(args[1], e.args[0])
		}
		u.useAs(args[1].Type, abi.RulesStructured, u.pos(e.at))
	case b.result == elementResult, b.result == recordResult:
		u.complete(elem)
		return elem
	case b.result == gatheredResult:
		return u.Types.Numeric(elem.Scalar, 0, 4)
	case b.result == recordsResult:
		return u.Types.Object(types.ObjectNamed([]byte(strings.TrimPrefix(b.Name, "Get"))), elem, 0, 0)
	}
	return u.fixedType(b, e)
}

// writtenBy gives the arguments, of so many, that a method writes, as a set of bits.
func writtenBy(b *Builtin, object *types.Type, count int) uint16 {
	count = min(count, 15)
	all, traits := uint16(1)<<count-1, object.Object.Traits()
	if b.Name == "GetDimensions" {
		if traits.Class == abi.ClassSRV && count == coordinates(traits.Kind)+2 {
			return all &^ 1 // the first is a mip level
		}
		return all
	}
	full := int(b.withStatus) // how many arguments it has if the last is a status
	switch kind := traits.Kind; {
	case full == 0:
		return b.written & all
	case strings.HasPrefix(b.Name, "Load"):
		if kind == abi.KindTexture2DMS || kind == abi.KindTexture2DMSArray {
			full++
		}
		if traits.Class == abi.ClassSRV && traits.Arguments == types.TakesTexel && kind != abi.KindTypedBuffer {
			full++ // an offset
		}
	case kind == abi.KindTextureCube || kind == abi.KindTextureCubeArray:
		full-- // no offset
	case b.result == gatheredResult && count == full+3: // four offsets
		full = count
	}
	if count != full {
		return 0
	}
	return 1 << (count - 1)
}

// coordinates gives how many sizes GetDimensions gives of a texture with mip levels.
// For another resource it is negative.
func coordinates(kind abi.Kind) int {
	switch kind {
	case abi.KindTexture1D:
		return 1
	case abi.KindTexture1DArray, abi.KindTexture2D, abi.KindTextureCube:
		return 2
	case abi.KindTexture2DArray, abi.KindTexture3D, abi.KindTextureCubeArray:
		return 3
	}
	return -3
}
