package build

import (
	"cmp"
	"errors"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/parse"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/layout"
)

// describeBuffer lays out a constant or texture buffer.
func (b *Builder) describeBuffer(out *abi.Resource, r *parse.Resource) {
	layouts := &b.unit.Layouts
	b.members = b.members[:0]
	for _, m := range r.Members {
		member := layouts.Member(m.Field, m.FullName)
		member.Placed, member.Offset = m.PlacedAt != 0, m.Offset
		b.members = append(b.members, member)
	}
	var err error
	out.Fields, out.Size, err = layouts.Buffer(b.members)
	if errors.Is(err, layout.ErrOverlap) && !b.refusesOverlap(r) {
		d := layouts.Explain(err, r.Pos)
		d.Severity, d.Code = abi.SeverityWarning, source.CodeMembersOverlap
		b.text.Add(d)
		out.Fields, out.Size, err = b.overlapping(b.members)
	}
	if err != nil {
		b.text.Add(layouts.Explain(err, r.Pos))
	}
}

// refusesOverlap reports whether DXC notices that members overlap. It looks only
// at a named buffer whose members all have a packoffset, for one that starts
// after another does and before its sizeof is over.
func (b *Builder) refusesOverlap(r *parse.Resource) bool {
	if r == b.unit.Resources[0] || slices.ContainsFunc(r.Members, func(m parse.Member) bool { return m.PlacedAt == 0 }) {
		return false
	}
	byOffset := slices.SortedStableFunc(slices.Values(r.Members), func(x, y parse.Member) int { return cmp.Compare(x.Offset, y.Offset) })
	var end, endBefore uint64 // of the members so far, and of those that start lower
	for i, m := range byOffset {
		if i > 0 && m.Offset > byOffset[i-1].Offset {
			endBefore = end
		}
		if uint64(m.Offset) < endBefore {
			return true
		}
		size, _ := b.unit.Layouts.SizeOf(m.Type)
		end = max(end, uint64(m.Offset)+uint64(size))
	}
	return false
}

// overlapping lays out members that share bytes, which the engine refuses to do
// at once: each placed member alone, and the rest after the one that ends highest.
func (b *Builder) overlapping(members []layout.Member) (fields []abi.Field, size uint32, err error) {
	rest := []layout.Member{{}}
	byName, highest := map[string]abi.Field{}, uint32(0)
	for i, m := range members {
		if !m.Placed {
			rest = append(rest, m)
			continue
		}
		alone, _, err := b.unit.Layouts.Buffer(members[i : i+1])
		if err != nil {
			return nil, 0, err
		}
		for _, f := range alone {
			if byName[f.Name] = f; f.Offset+f.Type.Size >= highest {
				rest[0], highest = m, f.Offset+f.Type.Size
			}
		}
	}
	others, size, err := b.unit.Layouts.Buffer(rest)
	for _, f := range others {
		byName[f.Name] = f
	}
	for _, m := range members {
		if f, ok := byName[m.Name]; ok {
			fields = append(fields, f)
		}
	}
	return fields, size, err
}
