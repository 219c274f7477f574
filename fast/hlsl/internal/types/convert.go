package types

// A Cost ranks implicit conversions. Costs of several arguments add up, and
// each constant outweighs any sum of those before it. The order is that of
// DXC's ScoreCast.
type Cost uint64

const (
	costSplat Cost = 1 << (7 * iota)
	costDemotion
	costPromotion
	costLiteral
	costNarrowingCast
	costWideningCast
	costTruncation
)

// ConversionCost gives the cost of passing from as to, and whether it can be
// done. An unknown type converts at no cost.
func ConversionCost(from, to *Type) (cost Cost, ok bool) {
	switch {
	case from == to || from.Kind == KindUnknown || to.Kind == KindUnknown:
		return 0, true
	case to.Kind == KindEnum:
		return 0, false
	case from.IsNumeric() && to.IsNumeric():
		cost, ok = shapeCost(from, to)
		if from.Kind == KindEnum {
			cost += costDemotion
		}
		return cost + scalarCost(from.Scalar, to.Scalar), ok
	case from.Object == HeapItem:
		return costWideningCast, to.Role() == RoleResource
	case from.IsBufferView() && to.Kind == KindStruct:
		cost, ok = ConversionCost(from.Elem, to)
		return cost + costSplat, ok
	case from.Kind == KindArray && to.Kind == KindArray:
		cost, ok = ConversionCost(from.Elem, to.Elem)
		return cost, ok && (from.Length == to.Length || to.Length == Unsized || from.Length == Unsized)
	case from.Kind == KindObject && to.Kind == KindObject:
		return costWideningCast, from.Object == to.Object && !from.IsBufferView() && !from.IsStructuredBuffer()
	case from.Kind == KindStruct && to.Kind == KindStruct:
		steps := from.Derivation(to)
		return Cost(steps) * costWideningCast, steps > 0
	}
	return 0, false
}

// Derivation gives how many steps of inheritance lead from t to base, or 0.
func (t *Type) Derivation(base *Type) int {
	for steps := 1; t.Kind == KindStruct && len(t.Record.Fields) > 0 && t.Record.Fields[0].Base; steps++ {
		t = t.Record.Fields[0].Type
		if t == base {
			return steps
		}
	}
	if base.Record.Interface {
		return 1
	}
	return 0
}

func shapeCost(from, to *Type) (Cost, bool) {
	have, want := from.Components(), to.Components()
	switch {
	case have == 1 && want > 1:
		return costSplat, true
	case have > 1 && want == 1:
		return costTruncation, true
	case from.Kind != to.Kind && have == want:
		return costSplat, true
	case from.Kind == KindMatrix && to.Kind == KindMatrix:
		if from.Rows < to.Rows || from.Columns < to.Columns {
			return 0, false
		}
	case from.Rows > 1 && from.Columns > 1, to.Rows > 1 && to.Columns > 1:
		return 0, false
	}
	if have > want {
		return costTruncation, true
	}
	return 0, have == want
}

// scalarCost gives the cost of converting from one scalar to the combined type of the two, and
// from there to the other.
func scalarCost(from, to Scalar) (cost Cost) {
	if from.IsLiteral() && to != Bool && from.IsFloat() == to.IsFloat() {
		return costLiteral
	}
	combined := Combine(from, to)
	if combined != to {
		cost += costNarrowingCast
	}
	switch {
	case combined == from:
	case from.IsFloat() == combined.IsFloat() && from != Bool && (from.IsFloat() || scalars[from].bits < scalars[combined].bits):
		cost += costPromotion
		if to == Double && from != Float { // a half goes to float rather than to double
			cost += costDemotion
		}
	default:
		cost += costWideningCast
	}
	return cost
}

// Common gives the type of an operation on each pair of components of a and b.
func (tb *Table) Common(a, b *Type) *Type {
	if a == b && a.Kind != KindEnum {
		return a
	}
	if !a.IsNumeric() || !b.IsNumeric() {
		return Unknown
	}
	s := Combine(a.Scalar, b.Scalar)
	switch {
	case b.Components() == 1 && (a.Components() > 1 || a.Kind == KindVector || a.Kind == KindMatrix):
		return tb.Like(a, s)
	case a.Components() == 1:
		return tb.Like(b, s)
	case a.Kind != b.Kind:
		return Unknown
	case a.Kind == KindVector:
		return tb.Numeric(s, 0, int(min(a.Columns, b.Columns)))
	}
	return tb.Numeric(s, int(min(a.Rows, b.Rows)), int(min(a.Columns, b.Columns)))
}
