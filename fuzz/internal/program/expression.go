package program

import "fmt"

func (w *writer) texture() string {
	w.textures++
	return fmt.Sprintf("t%d.Load(int3(at, 0))", w.textures-1)
}

func (w *writer) knob() string {
	w.knobs++
	return fmt.Sprint("c", w.knobs-1)
}

func (w *writer) leaf(s scope) string {
	switch n := w.IntN(16); {
	case n < 5:
		return w.texture()
	case n < 9:
		return w.knob()
	case n == 9 && s.result == "main":
		return w.oneOf("a.x", "a.y", "a.z", "a.w", "b.x", "b.y", "b.z", "pick")
	case n == 10:
		return w.oneOf("carried", w.one(with(s.counters, "HALF")))
	}
	return w.one(s.floats)
}

func (w *writer) float(s scope, depth int) string {
	if depth == 0 {
		return w.leaf(s)
	}
	x := func() string { return w.float(s, w.IntN(depth)) }
	switch n := w.IntN(14); {
	case n < 3:
		return fmt.Sprintf("(%s %s %s)", x(), w.oneOf("+", "*"), x())
	case n == 3:
		return fmt.Sprintf("(%s + %s * %s)", x(), x(), w.oneOf("HALF", "NONE", "QUALITY"))
	case n < 6:
		return fmt.Sprintf("(%s ? %s : %s)", w.condition(s), x(), x())
	case n == 6:
		return w.vector(s, depth-1) + w.oneOf(".x", ".y", ".z")
	case n == 7:
		return fmt.Sprintf("lerp(%s, %s, %s)", x(), x(), w.oneOf("HALF", "NONE", "1"))
	case n == 8:
		return fmt.Sprintf("%s(%s, %s)", w.oneOf("min", "max", "step"), x(), x())
	case n == 9:
		return fmt.Sprintf("dot(%s, float3(1, 0, 2))", w.vector(s, depth-1))
	case n == 10 && len(s.surfaces) > 0:
		return w.one(s.surfaces) + ".sum()"
	case n == 11 && len(s.arrays) > 0:
		return fmt.Sprintf("%s[%s & 1]", w.one(s.arrays), w.oneOf(w.integer(s), "choice"))
	}
	return w.leaf(s)
}

func (w *writer) vector(s scope, depth int) string {
	switch n := w.IntN(6); {
	case n == 0 && len(s.vectors) > 0:
		return w.one(s.vectors) + ".zxy"
	case n == 1 && depth > 0:
		return fmt.Sprintf("(%s * float3(1, NONE, 2))", w.vector(s, depth-1))
	case n == 2 && depth > 0:
		return fmt.Sprintf("mul(%s, float3x3(1, 0, 0, 2, 0, 3, 0, 1, 0))", w.vector(s, depth-1))
	}
	return fmt.Sprintf("float3(%s, %s, %s)", w.float(s, depth), w.leaf(s), w.leaf(s))
}

func (w *writer) integer(s scope) string {
	return fmt.Sprintf(w.oneOf("%s", "%s", "(%s + 1)", "(%s * 2)", "(%s & 1)", "min(%s, 2)"), w.one(s.ints))
}

func (w *writer) condition(s scope) string {
	switch n := w.IntN(10); {
	case n < 2:
		return w.oneOf("ON", "OFF", "!ON", "debug", "!debug")
	case n < 5:
		return fmt.Sprintf("%s %s %d", w.integer(s), w.oneOf("==", "!=", "<", ">"), w.IntN(4))
	case n == 5:
		return fmt.Sprintf("(%s %s %s)", w.condition(s), w.oneOf("&&", "||"), w.condition(s))
	case n == 6:
		return w.oneOf(w.leaf(s)+" > 0.25", "choice > 0")
	}
	return w.knob() + " > 0.5"
}
