package sema

import (
	"cmp"
	"slices"

	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// maxConstant is how many components a value may have and still be evaluated.
const maxConstant = 1024

// Value gives the components of a const variable whose initializer is constant,
// or nil. The caller must not change them.
func (u *Unit) Value(v *Variable) []types.Constant {
	in := v.initial
	if in == nil || !v.Has(types.Const) {
		return nil
	}
	x := u.checkInitializer(v)
	if !in.evaluated && x != nil && u.text.Enter(v.Pos) {
		undeclared := u.undeclared
		in.evaluated, u.undeclared = true, in.undeclared
		in.value = u.evaluate(x)
		in.undeclared, u.undeclared = u.undeclared, cmp.Or(undeclared, u.undeclared)
		u.text.Leave()
	}
	return in.value
}

// scalarValue evaluates a number that has one component.
func (u *Unit) scalarValue(x *Expr) (types.Constant, bool) {
	if x.Op == OpConstant {
		return x.Value, true
	}
	if list := u.evaluate(x); len(list) == 1 && x.Type.IsNumeric() {
		return list[0], true
	}
	return types.Constant{}, false
}

// evaluate gives the components of a constant expression, or nil if x is not one.
func (u *Unit) evaluate(x *Expr) []types.Constant {
	n := x.Type.Components()
	if x.Op == OpVariable {
		return u.Value(x.Var)
	}
	if n > maxConstant || u.height >= maxHeight || !u.text.Spend(x.Pos, 1+int(n)) {
		return nil
	}
	u.height++
	list := u.evaluateOp(x, int(n))
	u.height--
	if len(list) != int(n) || n == 0 || slices.Contains(list, types.Constant{}) {
		return nil
	}
	return list
}

func (u *Unit) evaluateOp(x *Expr, n int) []types.Constant {
	switch x.Op {
	case OpConstant:
		return u.components(1, func(int) types.Constant { return x.Value })
	case OpConstruct:
		return u.evaluateList(x, n)
	case OpLogical, OpConditional, OpSelect:
		return u.evaluateChoice(x, n)
	case OpUnknown:
		for _, arg := range x.Args {
			u.evaluate(arg) // which may come upon the undeclared name that explains it
		}
		return nil
	case OpField, OpIndex, OpSwizzle, OpConvert, OpUnary, OpBinary, OpComma, OpIntrinsic:
	default:
		return nil
	}
	var args [3][]types.Constant
	for i, arg := range x.Args {
		if i == len(args) {
			return nil
		}
		args[i] = u.evaluate(arg)
		if args[i] == nil {
			return nil
		}
	}
	a, b := args[0], args[1]
	switch x.Op {
	case OpField:
		return fieldValue(x, a)
	case OpIndex:
		if i := b[0].Int(); i >= 0 && i < int64(len(a)/max(n, 1)) {
			return a[int(i)*n:][:n]
		}
		return nil
	case OpSwizzle:
		return u.components(n, func(i int) types.Constant { return a[x.Lanes[i]] })
	case OpConvert:
		return u.converted(x.Type, func(i int) types.Constant { return componentAs(a, x.Args[0].Type, x.Type, i) })
	case OpUnary:
		return u.components(n, func(i int) types.Constant { return a[i].Unary(x.Operator) })
	case OpBinary:
		return u.components(n, func(i int) types.Constant { return a[i].Binary(x.Operator, b[i]) })
	case OpComma:
		return b
	}
	return u.evaluateIntrinsic(x, args[:len(x.Args)], n)
}

func (u *Unit) components(n int, component func(i int) types.Constant) []types.Constant {
	list := u.constants.Make(n)
	for i := range list {
		list[i] = component(i)
	}
	return list
}

// converted gives a value of type t, with each component converted.
func (u *Unit) converted(t *types.Type, component func(i int) types.Constant) []types.Constant {
	u.scalars = t.AppendScalars(u.scalars[:0])
	return u.components(len(u.scalars), func(i int) types.Constant { return component(i).To(u.scalars[i]) })
}

// componentAs gives component i of a constant that is repeated or truncated to type t.
func componentAs(list []types.Constant, from, t *types.Type, i int) types.Constant {
	if from.Kind == types.KindMatrix && t.Kind == types.KindMatrix {
		i = i/int(t.Columns)*int(from.Columns) + i%int(t.Columns)
	}
	return list[min(i, len(list)-1)]
}

func fieldValue(x *Expr, whole []types.Constant) []types.Constant {
	fields, start := x.Args[0].Type.Record.Fields, int64(0)
	for _, f := range fields[:x.Index] {
		start += f.Components()
	}
	if fields[x.Index].Bitfield {
		return nil
	}
	return whole[start:][:x.Type.Components()]
}

func (u *Unit) evaluateList(x *Expr, n int) []types.Constant {
	all := u.constants.Make(n)[:0]
	for _, item := range x.Args {
		all = append(all, u.evaluate(item)...)
	}
	if len(all) != n {
		return nil
	}
	return u.converted(x.Type, func(i int) types.Constant { return all[i] })
}

// evaluateChoice evaluates &&, || or ?:, whose other operand need not be constant.
func (u *Unit) evaluateChoice(x *Expr, n int) []types.Constant {
	condition := u.evaluate(x.Args[0])
	switch {
	case condition == nil:
		return nil
	case x.Op == OpLogical && condition[0].IsTrue() == (x.Operator == pp.PipePipe):
		return condition
	case x.Op == OpLogical, len(condition) == 1 && condition[0].IsTrue():
		return u.evaluate(x.Args[1])
	case len(condition) == 1:
		return u.evaluate(x.Args[2])
	}
	a, b := u.evaluate(x.Args[1]), u.evaluate(x.Args[2])
	if a == nil || b == nil {
		return nil
	}
	return u.components(n, func(i int) types.Constant {
		if condition[i].IsTrue() {
			return a[i]
		}
		return b[i]
	})
}

func (u *Unit) evaluateIntrinsic(x *Expr, args [][]types.Constant, n int) []types.Constant {
	switch name := x.Name(); {
	case len(args) == 0:
		return nil
	case name == "any":
		return u.components(1, func(int) types.Constant { return types.Truth(slices.ContainsFunc(args[0], types.Constant.IsTrue)) })
	case name == "all":
		isFalse := func(c types.Constant) bool { return !c.IsTrue() }
		return u.components(1, func(int) types.Constant { return types.Truth(!slices.ContainsFunc(args[0], isFalse)) })
	case slices.ContainsFunc(args, func(arg []types.Constant) bool { return len(arg) != n }):
		return nil
	}
	return u.components(n, func(i int) types.Constant {
		var operands [3]types.Constant
		for k, arg := range args {
			operands[k] = arg[i]
		}
		return Fold(x.Name(), operands[:len(args)])
	})
}
