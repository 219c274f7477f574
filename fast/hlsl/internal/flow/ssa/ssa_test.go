package ssa

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

func newGraph(floats Floats) (g *Graph, x, y, z Value) {
	g = new(Graph)
	g.Reset(floats)
	return g, g.Leaf(Leaf{X: 0}), g.Leaf(Leaf{X: 1}), g.Leaf(Leaf{X: 2})
}

// names spells leaves as x, y and z.
func names(leaves []Leaf) string {
	var list []byte
	for _, l := range leaves {
		list = append(list, "xyz"[l.X])
	}
	slices.Sort(list)
	return string(list)
}

func needs(g *Graph, v Value) string { return names(g.Live(nil, []Value{v}, nil)) }

func TestEqualComputationsAreOneValue(t *testing.T) {
	g, x, y, _ := newGraph(FloatsFast)
	var first []Value
	for round := range 2 { // the table grows in the first
		for n := range int64(2000) {
			v := g.Binary(pp.Plus, types.Int, g.Binary(pp.Star, types.Int, x, y), g.Number(types.Int, n))
			if round == 0 {
				first = append(first, v)
			} else if v != first[n] {
				t.Fatalf("x*y + %d is %d, and then %d", n, first[n], v)
			}
		}
	}
	earlier := g.Opaque(x, y)
	xMinusY, yMinusX := g.Binary(pp.Minus, types.Int, x, y), g.Binary(pp.Minus, types.Int, y, x)
	if xMinusY == yMinusX || g.Opaque(x, y) == earlier {
		t.Error("different values are equal")
	}
}

func TestProductWithZero(t *testing.T) {
	for floats, want := range map[Floats][2]string{FloatsFast: {"z", "z"}, FloatsPrecise: {"z", "xz"}, FloatsStrict: {"xyz", "xyz"}} {
		g, x, y, z := newGraph(floats)
		zero := g.Number(types.Float, 0)
		first, second := g.Binary(pp.Star, types.Float, x, zero), g.Binary(pp.Star, types.Float, zero, y)
		sum := g.Binary(pp.Plus, types.Float, g.Binary(pp.Plus, types.Float, first, second), z)
		if got := [2]string{needs(g, sum), names(g.Live(nil, []Value{sum}, []Value{first}))}; got != want {
			t.Errorf("mode %d: without and with a precise x*0 the sum needs %q, want %q", floats, got, want)
		}
	}
}

func TestSelect(t *testing.T) {
	g, x, y, z := newGraph(FloatsFast)
	one := g.Number(types.Int, 1)
	for name, c := range map[string]struct {
		v    Value
		want string
	}{
		"plain":                  {g.Select(x, y, z), "xyz"},
		"same arms":              {g.Select(x, y, y), "y"},
		"repeated condition":     {g.Select(x, g.Select(g.Not(x), z, y), one), "xyz"},
		"constant or undefined":  {g.Select(x, one, Undefined), ""},
		"value or undefined":     {g.Select(x, y, Undefined), "xy"},
		"both ways of a branch":  {g.Select(g.And(x, y), one, g.Select(g.And(x, g.Not(y)), one, z)), "xz"},
		"decided by the path":    {g.Given(g.And(g.And(x, g.Not(y)), z), y), ""},
		"left open by the path":  {g.Given(g.Or(x, y), y), "y"},
		"constants compared":     {g.Binary(pp.Less, types.Int, g.Select(x, one, g.Number(types.Int, 2)), g.Number(types.Int, 3)), ""},
		"constants told apart":   {g.Binary(pp.Equal, types.Int, g.Select(x, one, g.Number(types.Int, 2)), one), "x"},
		"a half that is rounded": {g.Select(g.Convert(g.Const(types.Real(types.Float16, 1e-9)), types.Float16, types.Bool), y, z), "yz"},
	} {
		if got := needs(g, c.v); got != c.want {
			t.Errorf("%s: needs %q, want %q", name, got, c.want)
		}
	}
}

func TestOriginsLeaveOutWhatOnlyChooses(t *testing.T) {
	g, x, y, z := newGraph(FloatsFast)
	v := g.Select(z, g.With(x, z), g.Either(y, g.Opaque(z, None)))
	if got := needs(g, v) + " " + names(g.Origins(nil, []Value{v})); got != "xyz xy" {
		t.Errorf("got %q", got)
	}
}

func TestTrips(t *testing.T) {
	for _, c := range []struct {
		first, step, bound int64
		operator           pp.Kind
		want               int
	}{{0, 1, 4, pp.Plus, 4}, {1, 2, 9, pp.Star, 4}, {7, 1, 0, pp.Plus, 1}, {0, 1, 9, pp.Plus, 0}, {0, 2, 9, pp.Star, 0}} {
		g, _, _, _ := newGraph(FloatsFast)
		loop, i := g.Loop(), g.Phi(g.Number(types.Int, c.first))
		next := g.Binary(c.operator, types.Int, i, g.Number(types.Int, c.step))
		g.SetNext(i, next, loop)
		if got, ok := g.Trips(loop, g.Binary(pp.Less, types.Int, next, g.Number(types.Int, c.bound)), 8); got != c.want || ok != (got > 0) {
			t.Errorf("%+v: got %d, %v", c, got, ok)
		}
	}
}

// run works out an integer or bool from the values of the leaves.
func (g *Graph) run(v Value, leaves []types.Constant) types.Constant {
	switch n := g.nodes[v]; n.op {
	case opLeaf:
		return leaves[n.a]
	case opNot:
		return g.run(n.a, leaves).Unary(pp.Not)
	case opAnd:
		return g.run(n.a, leaves).Binary(pp.AmpAmp, g.run(n.b, leaves))
	case opOr:
		return g.run(n.a, leaves).Binary(pp.PipePipe, g.run(n.b, leaves))
	case opConvert:
		return g.run(n.a, leaves).To(n.scalar)
	case opBinary:
		return g.run(n.a, leaves).Binary(pp.Kind(n.detail), g.run(n.b, leaves))
	case opSelect:
		if g.run(n.a, leaves).IsTrue() {
			return g.run(n.b, leaves)
		}
		return g.run(n.c, leaves)
	}
	c, _ := g.Constant(v)
	return c
}

// No simplification may change what an expression computes.
func TestSimplificationKeepsValues(t *testing.T) {
	operators := []pp.Kind{
		pp.Plus, pp.Minus, pp.Star, pp.Slash, pp.Percent, pp.Amp, pp.Amp, pp.Pipe, pp.Caret, pp.Shl, pp.Shr,
		pp.Less, pp.Greater, pp.LessEqual, pp.GreaterEqual, pp.Equal, pp.NotEqual, pp.AmpAmp, pp.PipePipe,
	}
	numbers := []int64{0, 0, 1, 1, 2, 3, 4, 7, 31, -1, -2, 1 << 31, 1<<31 - 1}
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 3000 {
		g, x, y, _ := newGraph(FloatsFast)
		s := []types.Scalar{types.Int, types.Uint}[round%2]
		number := func() types.Constant { return types.Integer(s, numbers[random.IntN(len(numbers))]) }
		values, want := []Value{x, y}, []types.Constant{number(), number()}
		pick := func() (Value, types.Constant) {
			if c := number(); random.IntN(3) == 0 {
				return g.Const(c), c
			}
			i := max(random.IntN(len(values)), random.IntN(len(values)))
			return values[i], want[i]
		}
		for range 12 {
			a, left := pick()
			b, right := pick()
			operator := operators[random.IntN(len(operators))]
			c := left.Binary(operator, right)
			if c.Scalar == types.NoScalar || (operator == pp.Slash || operator == pp.Percent) && !g.IsConstant(b) {
				continue
			}
			v := g.Binary(operator, s, a, b)
			if c.Scalar == types.Bool {
				yes, first := pick()
				no, second := pick()
				if v = g.Select(v, yes, no); c.IsTrue() {
					second = first
				}
				c = second
			}
			if got := g.run(v, want[:2]); got != c {
				t.Fatalf("round %d: %v %v %v gives %v, want %v", round, left, operator, right, got, c)
			}
			values, want = append(values, v), append(want, c)
		}
	}
}
