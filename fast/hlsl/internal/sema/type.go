package sema

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/syntax"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

const (
	orders = types.RowMajor | types.ColumnMajor
	norms  = types.Unorm | types.Snorm
)

// typeOf checks a type as written, and declares any struct or enum that it defines.
func (u *Unit) typeOf(t *syntax.Type) types.Declared {
	pos, dependencies := u.pos(t.Start), u.dependencies
	var d types.Declared
	switch {
	case t.Name != nil:
		d = u.typeNamed(t.Name)
	case t.Record != nil:
		d.Type = u.record(t.Record, t.Alone)
	case t.Of != nil:
		d.Type = u.concrete(u.typeOfValue(t.Of))
	case t.Enum != nil:
		d.Type = u.enum(t.Enum)
	default:
		d.Type = u.Types.Scalar(types.Int)
	}
	if t.Unsigned && d.IsNumeric() {
		d.Type = u.Types.Like(d.Type, d.Scalar.Unsigned())
		if d.Kind == types.KindUnknown {
			d.Type = u.faulty(pos, source.CodeInvalidType, "only an integer type can be unsigned")
		}
	}
	written := t.Modifiers
	if u.dependencies != dependencies {
		written |= types.Dependent
	}
	if written&(orders|norms) != 0 && !t.Alone {
		d.Type = u.qualified(d.Type, written, pos)
	}
	if written&orders != 0 {
		d.Modifiers &^= orders
	}
	d.Modifiers |= written
	d.Type = u.arrayOf(d.Type, t.Dims, t.Start)
	return d
}

// ordered applies #pragma pack_matrix to a declaration at a given token. DXC does
// that as it parses, when it cannot tell that a dependent type is a matrix.
func (u *Unit) ordered(d types.Declared, at syntax.Index) types.Declared {
	if d.Innermost().Kind == types.KindMatrix && !d.Has(orders|types.Dependent) {
		switch u.parser.MajorAt(at) {
		case abi.MajorRow:
			d.Modifiers |= types.RowMajor
		case abi.MajorColumn:
			d.Modifiers |= types.ColumnMajor
		}
	}
	return d
}

// arrayOf gives the array of elem with some dimensions, which are written near a token.
func (u *Unit) arrayOf(elem *types.Type, dims []*syntax.Expr, at syntax.Index) *types.Type {
	if len(dims) == 0 {
		return elem
	}
	count := len(dims)
	for inner := elem; inner.Kind == types.KindArray; inner = inner.Elem {
		count++
	}
	if count > abi.MaxArrayDims {
		return u.faulty(u.pos(at), source.CodeSourceLimit, "an array has more than %d dimensions, which is the limit", abi.MaxArrayDims)
	}
	lengths := u.typeLists.Make(len(dims))
	for i, dim := range dims {
		if dim == nil {
			lengths[i] = u.Types.Value(types.Unsized)
		} else {
			lengths[i] = u.integer(dim, "an array's size")
		}
	}
	for _, length := range slices.Backward(lengths) {
		elem = u.array(elem, length, at)
	}
	return elem
}

func (u *Unit) array(elem, length *types.Type, at syntax.Index) *types.Type {
	if t := u.dependentInstance(arrayTemplate, []*types.Type{elem, length}, at); t != nil {
		return t
	}
	if isUnsized(elem) {
		return u.faulty(u.pos(at), source.CodeInvalidType, "only an array's first dimension may be left without a size")
	}
	return u.Types.Array(elem, length.Length)
}

func isUnsized(t *types.Type) bool { return t.Kind == types.KindArray && t.Length == types.Unsized }

// sized gives t if a variable can have that type, and otherwise a fault.
func (u *Unit) sized(t *types.Type, pos pp.Pos) *types.Type {
	u.complete(t)
	switch inner := t.Innermost(); {
	case inner.Kind == types.KindVoid, inner.Kind == types.KindStruct && !inner.Record.Complete:
		return u.faulty(pos, source.CodeInvalidType, "the type %q is incomplete here", inner.AppendName(nil))
	case inner.Kind == types.KindUnknown && inner.Fault() == 0, isDependent(inner), inner.Kind == types.KindValue, inner.Kind == types.KindTemplate:
		return u.Types.Faulty(u.text.Fault(pos, source.CodeUnknownType, "cannot work out this type"))
	}
	return t
}

// qualified gives t if the modifiers written with it suit it, and otherwise a fault.
func (u *Unit) qualified(t *types.Type, written types.Modifiers, pos pp.Pos) *types.Type {
	switch inner := t.Innermost(); {
	case written&types.Dependent != 0, inner.Kind == types.KindUnknown, isDependent(inner):
	case written&orders == orders:
		return u.faulty(pos, source.CodeInvalidType, "a matrix cannot be both row_major and column_major")
	case written&norms == norms:
		return u.faulty(pos, source.CodeInvalidType, "a type cannot be both unorm and snorm")
	case written&orders != 0 && t.Kind != types.KindMatrix:
		return u.faulty(pos, source.CodeInvalidType, "only a matrix can be row_major or column_major, not %s", t.AppendName(nil))
	case written&norms != 0 && !t.Scalar.IsFloat():
		return u.faulty(pos, source.CodeInvalidType, "only a floating type can be unorm or snorm, not %s", t.AppendName(nil))
	}
	return t
}

// viewed gives the struct that t is a view of and by which rules, or nil.
func viewed(t *types.Type) (*types.Type, abi.Rules) {
	t = t.Innermost()
	switch {
	case t.IsBufferView():
		return t.Elem, abi.RulesCBuffer
	case t.IsStructuredBuffer():
		return t.Elem, abi.RulesStructured
	}
	return nil, 0
}

// use records that a value of type t is handled here, which matters if it is a view of a struct.
func (u *Unit) use(t *types.Type, pos pp.Pos) {
	if elem, rules := viewed(t); elem != nil {
		u.useAs(elem, u.viewRules(t, rules), pos)
	}
}

func (u *Unit) useAs(t *types.Type, rules abi.Rules, pos pp.Pos) {
	if inner := t.Innermost(); inner.Kind == types.KindStruct && u.code != nil {
		u.complete(inner)
		u.uses.Push(Use{inner, rules, pos})
	}
}
