package build

import (
	"cmp"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
	"github.com/dxabi/dxabi/fast/layout"
)

// describeBuffer lays out a constant or texture buffer. DXC lets through many offsets that
// package layout would refuse, so its own checks are made here.
func (b *Builder) describeBuffer(out *abi.Resource, r *sema.Resource) {
	layouts := &b.unit.Layouts
	b.members = b.members[:0]
	placed := 0
	for i := range r.Members {
		m := &r.Members[i]
		member := layouts.Member(m.Field, m.FullName)
		member.Placed, member.Offset = m.PlacedAt != 0, m.Offset
		if member.Placed {
			b.checkComponent(m)
			placed++
		}
		b.members = append(b.members, member)
	}
	var err error
	out.Fields, out.Size, err = layouts.Buffer(b.members)
	if err != nil {
		b.text.Add(layouts.Explain(err, r.Pos))
	} else if placed > 1 {
		b.checkOverlap(r, out.Fields, placed == len(r.Members))
	}
}

// checkComponent refuses a packoffset as DXC's DiagnosePackingOffset does, which
// counts a vector's components whatever their size, and overlooks a class.
func (b *Builder) checkComponent(m *sema.Member) {
	left := 4 - m.Offset%16/4
	switch {
	case left == 4:
	case m.Kind == types.KindArray, m.Kind == types.KindMatrix, m.Kind == types.KindStruct && !m.Record.Class:
		b.text.Error(m.Pos, layout.CodeMisaligned, "%q is an array, struct or matrix, so it must be placed at component x", m.FullName)
	case m.Kind == types.KindVector && uint32(m.Columns) > left:
		b.text.Error(m.Pos, layout.CodeMisaligned, "%q has %d components, but is placed where the row has %d left", m.FullName, m.Columns, left)
	}
}

// checkOverlap reports two members that overlap. DXC looks only at a named buffer whose
// variables all have a packoffset, and there for a member that starts after the start of
// another and within its sizeof. An overlap that DXC misses is a warning.
func (b *Builder) checkOverlap(r *sema.Resource, fields []abi.Field, allPlaced bool) {
	var placed []*sema.Member
	for i := range r.Members {
		if m := &r.Members[i]; m.PlacedAt != 0 {
			placed = append(placed, m)
		}
	}
	slices.SortStableFunc(placed, func(x, y *sema.Member) int { return cmp.Compare(x.Offset, y.Offset) })
	const overlaps, note = "%q overlaps %q", "%q is placed here"
	if allPlaced && !r.HasStatic && r != b.unit.Resources[0] {
		sizeOf := func(m *sema.Member) uint32 { size, _ := b.unit.Layouts.SizeOf(m.Type); return size }
		if low, high := firstOverlap(placed, sizeOf, false); low != nil {
			b.text.Also(b.text.Error(high.Pos, layout.CodeOverlap, overlaps, high.FullName, low.FullName), low.Pos, note, low.FullName)
			return
		}
	}
	sizes := make(map[string]uint32, len(fields))
	for i := range fields {
		sizes[fields[i].Name] = fields[i].Type.Size
	}
	if low, high := firstOverlap(placed, func(m *sema.Member) uint32 { return sizes[m.FullName] }, true); low != nil {
		b.text.Also(b.text.Warn(high.Pos, source.CodeMembersOverlap, overlaps, high.FullName, low.FullName), low.Pos, note, low.FullName)
	}
}

// firstOverlap finds, among members in the order of their offsets, the first that
// starts within another. Two that start together count only if together is set.
func firstOverlap(members []*sema.Member, sizeOf func(*sema.Member) uint32, together bool) (low, high *sema.Member) {
	var end uint64 // of low, which ends highest
	for _, m := range members {
		start, size := uint64(m.Offset), uint64(sizeOf(m))
		if size != 0 && start < end && (together || m.Offset != low.Offset) {
			return low, m
		}
		if start+size > end {
			low, end = m, start+size
		}
	}
	return nil, nil
}
