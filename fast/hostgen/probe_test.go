package hostgen

import (
	"fmt"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/shape"
)

// A probe is a statement that sets every bit of one number in a zeroed struct,
// the way a user would reach it. The program then prints which bits changed.
type probe struct {
	statement   string
	leaf        string // the member's name in HLSL
	last        bool   // through the last element of every array, not the first
	first, bits int64  // where the reflected layout has it; bits is 0 for a mapped type
}

// A syntax is how a language's probes are spelled.
type syntax struct {
	spell     func(p *plan, t *hostType) string
	index     func(p *plan, t *hostType, value string, i int64) string
	assign    string // place, type
	setBits   func(value string, b bitfield) string
	unaligned string // place, type, temporary, statement
	function  string // name, type, statements
	report    string
	call      string
}

func plainIndex(_ *plan, _ *hostType, value string, i int64) string {
	return fmt.Sprintf("%s[%d]", value, i)
}

var syntaxes = map[Language]syntax{
	Go: {
		spell: func(*plan, *hostType) string { return "" },
		index: func(p *plan, t *hostType, value string, i int64) string {
			if t.kind == kindPadded {
				return fmt.Sprintf("(*%s.At(%d))", value, i)
			}
			return plainIndex(p, t, value, i)
		},
		assign: "ones(&%[1]s)%[2]s;",
		setBits: func(v string, b bitfield) string {
			return fmt.Sprintf("%s.%s(%[1]s.%[3]s() | ^%[1]s.%[3]s());", v, b.setter, b.getter)
		},
		unaligned: "{ %[3]s := %[1]s.Get(); %[4]s %[1]s.Set(%[3]s) }%[2]s;",
		function:  "func %s() {\nv := new(%s.%s)\n%s}\n",
		report:    "report(v)",
		call:      "%s()\n",
	},
	CPP: {
		spell:  func(*plan, *hostType) string { return "" },
		index:  plainIndex,
		assign: "ones(%[1]s)%[2]s;",
		setBits: func(v string, b bitfield) string {
			return fmt.Sprintf("%s.%s(decltype(%[1]s.%[3]s())(-1));", v, b.setter, b.getter)
		},
		unaligned: "{ auto %[3]s = %[1]s.get(); %[4]s %[1]s = %[3]s; }%[2]s",
		function:  "void %s() {\nstatic %s::%s v;\n%s}\n",
		report:    "report(&v, sizeof v);",
		call:      "%s();\n",
	},
	Rust: {
		spell:  func(*plan, *hostType) string { return "" },
		index:  func(_ *plan, _ *hostType, value string, i int64) string { return fmt.Sprintf("%s[%dusize]", value, i) },
		assign: "ones(&mut %[1]s)%[2]s;",
		setBits: func(v string, b bitfield) string {
			return fmt.Sprintf("{ let mut x = %[1]s.%[3]s(); ones(&mut x); %[1]s.%[2]s(x); }", v, b.setter, b.getter)
		},
		unaligned: "{ let mut %[3]s = %[1]s.get(); %[4]s %[1]s = %[3]s.into(); }%[2]s",
		function:  "fn %s() {\nlet mut v = %s::%s::default();\n%s}\n",
		report:    "report(&mut v);",
		call:      "%s();\n",
	},
	CSharp: {
		spell: func(p *plan, t *hostType) string {
			if t.kind == kindScalar || t.kind == kindMapped {
				return (&csharpPrinter{}).spell(t)
			}
			return p.Namespace + "." + t.name
		},
		index: func(p *plan, t *hostType, value string, i int64) string {
			if t.kind == kindVector {
				return value + "." + "XYZW"[i:i+1]
			}
			return fmt.Sprintf("%s.%s.At(ref %s, %d)", p.Namespace, t.name, value, i)
		},
		assign: "%s = *(%s*)ones;",
		setBits: func(v string, b bitfield) string {
			if b.enum != nil {
				return fmt.Sprintf("%s.%s |= ~%[1]s.%[2]s;", v, b.getter)
			}
			return fmt.Sprintf("%s.%s = *(%s*)ones;", v, b.getter, csharpScalars.of(b.scalar()))
		},
		unaligned: "{ %[2]s %[3]s = %[1]s; %[4]s %[1]s = %[3]s; }",
		function:  "static void %s() {\nvar v = new %s.%s();\n%s}\n",
		report:    "Report((byte*)&v, (byte*)unchecked(&v + 1));",
		call:      "%s();\n",
	},
}

// A prober lists the probes of one struct. It takes the ways to reach members
// from the plan, but their offsets from the reflected types.
type prober struct {
	syntax
	plan   *plan
	last   bool
	probes []probe
	probed map[int64]bool // by offset
}

func (p *plan) probes(r *record) []probe {
	w := prober{syntax: syntaxes[p.Language], plan: p, probed: map[int64]bool{}}
	for _, w.last = range []bool{false, true} {
		w.record(r, "v", 0, "%s")
	}
	return w.probes
}

// In these, around formats the statement that holds the one for a number.
func (w *prober) record(r *record, value string, offset int64, around string) {
	for _, f := range r.fields {
		for _, b := range f.bitfields {
			if !w.last {
				w.probes = append(w.probes, probe{fmt.Sprintf(around, w.setBits(value, b)), b.Name, false, 8*(offset+b.offset) + int64(b.BitOffset), int64(b.BitWidth)})
			}
		}
		if m := f.member; m.Field != nil {
			w.value(f.typ, m.Type, m.Name, value+"."+f.name, offset+m.offset, around)
		}
	}
}

func (w *prober) value(host *hostType, t abi.Type, leaf, value string, offset int64, around string) {
	count, stride := int64(t.Columns), int64(t.Scalar.Size())
	switch {
	case host.kind == kindUnaligned:
		temporary := fmt.Sprint("t", len(around))
		inner := fmt.Sprintf(w.unaligned, value, w.spell(w.plan, host.elem), temporary, "%s")
		w.value(host.elem, t, leaf, temporary, offset, fmt.Sprintf(around, inner))
		return
	case host.kind == kindStruct:
		w.record(host.record, value, offset, around)
		return
	case !host.isSequence():
		if host.kind == kindMapped {
			stride = 0
		}
		if !w.probed[offset] {
			w.probed[offset] = true
			w.probes = append(w.probes, probe{fmt.Sprintf(around, fmt.Sprintf(w.assign, value, w.spell(w.plan, host))), leaf, w.last, 8 * offset, 8 * stride})
		}
		return
	case len(t.Dims) > 0:
		count, t.Dims = int64(t.Dims[0]), t.Dims[1:]
		stride = int64(t.Stride) * int64(max(t.Elements(), 1))
	case t.Rows != 0:
		vectors, length := shape.Vectors(t)
		count, stride = int64(vectors), int64(t.MatrixStride)
		t.Rows, t.Columns = 0, uint16(length)
	}
	i := int64(0)
	if w.last {
		i = count - 1
	}
	w.value(host.elem, t, leaf, w.index(w.plan, host, value, i), offset+i*stride, around)
}
