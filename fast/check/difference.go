package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/rootslot"
	"github.com/dxabi/dxabi/fast/rootsig"
)

// difference names the first way in which two unequal root signatures differ.
func difference(a, b *abi.RootSignature) string {
	if a.Version != b.Version {
		return fmt.Sprintf("version %v against %v", a.Version, b.Version)
	}
	x, y := abi.RootSignature{Version: a.Version}, abi.RootSignature{Version: a.Version}
	if a.Flags != b.Flags {
		x.Flags, y.Flags = a.Flags, b.Flags
	} else {
		x.Parameters, y.Parameters = firstUnequal(a.Parameters, b.Parameters, equalParameters)
	}
	if a.Flags == b.Flags && x.Parameters == nil && y.Parameters == nil {
		x.Samplers, y.Samplers = firstUnequal(a.Samplers, b.Samplers, equalSamplers)
	}
	if x.Parameters != nil && y.Parameters != nil {
		p, q := &x.Parameters[0], &y.Parameters[0]
		if r, s := firstUnequal(p.Ranges, q.Ranges, equalRanges); r != nil && s != nil {
			p.Ranges, q.Ranges = r, s
		}
	}
	first, errA := brief(&x)
	second, errB := brief(&y)
	if errA != nil || errB != nil {
		return "in a setting that has no text form"
	}
	return first + " against " + second
}

// brief formats a root signature of at most one element. It abbreviates a long table.
func brief(rs *abi.RootSignature) (string, error) {
	const most = 4
	if len(rs.Parameters) > 0 && len(rs.Parameters[0].Ranges) > most {
		count := len(rs.Parameters[0].Ranges)
		return fmt.Sprintf("a table of %d ranges, visible to %s", count, rootslot.Audience(rs.Parameters[0].Visibility)), nil
	}
	text, err := rootsig.Format(rs)
	return cmp.Or(text, "nothing"), err
}

// firstUnequal gives copies of the first items in which two lists differ. A list
// that has ended by then gives nil.
func firstUnequal[T any](a, b []T, equal func(T, T) bool) (x, y []T) {
	for len(a) > 0 && len(b) > 0 && equal(a[0], b[0]) {
		a, b = a[1:], b[1:]
	}
	return append(x, a[:min(len(a), 1)]...), append(y, b[:min(len(b), 1)]...)
}

func equalParameters(a, b abi.RootParameter) bool {
	return a.Type == b.Type && a.Visibility == b.Visibility && a.Space == b.Space && a.Register == b.Register &&
		a.Count == b.Count && a.Flags == b.Flags && slices.EqualFunc(a.Ranges, b.Ranges, equalRanges)
}

func equalRanges(a, b abi.DescriptorRange) bool {
	a.Pos = b.Pos
	return a == b
}

func equalSamplers(a, b abi.StaticSampler) bool {
	a.Pos = b.Pos
	return a == b
}

// layoutHint says where two buffers of one name first differ, if they do.
func layoutHint(a, b *abi.Resource) string {
	if i := firstDifference(a.Fields, b.Fields); i >= 0 && a.Name == b.Name {
		x, y := b.Fields[i], a.Fields[i]
		return fmt.Sprintf(": %v %q at offset %d against %v %q at offset %d", x.Type, x.Name, x.Offset, y.Type, y.Name, y.Offset)
	}
	return ""
}
