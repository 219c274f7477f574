package diagram

import (
	"cmp"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/layout"
)

// An item is members that move together: one, or the bitfields of one integer.
type item struct {
	members         []layout.Member
	size, alignment uint32 // an alignment of 16 starts a row
	minimum         bool   // it cannot share a row with full precision
}

// measure learns how members are placed by laying them out after one small scalar,
// so that the rules stay in one place.
func (t trial) measure(members []layout.Member, typ *abi.Type) item {
	it, before := item{members: members}, abi.ScalarUint16
	if t.direct && len(typ.Dims) == 0 && abi.ScalarMin16Float <= typ.Scalar && typ.Scalar <= abi.ScalarMin16Uint {
		it.minimum, before = true, typ.Scalar
	}
	got, err := t.layOut([]layout.Member{{Name: "before", Type: t.types.Scalar(before)}, {Name: "it", Type: members[0].Type}})
	if err != nil { // It is so large that its offset overflows.
		return item{members: members, alignment: rowSize}
	}
	it.alignment = got.Members[1].Offset
	it.size = got.Size - it.alignment
	return it
}

// candidates gives orders of members that are likely to be small. A base stays first.
func (t trial) candidates(fields []abi.Field, members []layout.Member) [][]layout.Member {
	var items []item
	for start, end := 0, 1; start < len(members); start, end = end, end+1 {
		for end < len(members) && sharesUnit(fields, end) {
			end++
		}
		items = append(items, t.measure(members[start:end], &fields[start].Type))
	}
	if t.rules == abi.RulesCBuffer {
		return [][]layout.Member{flatten(packRows(items))}
	}
	// Sorting by decreasing alignment leaves no holes, but increasing alignment can fill the hole after a base.
	falling, rising, movable := items, slices.Clone(items), 0
	if members[0].Base {
		movable = 1
	}
	sortByAlignment(falling[movable:], -1)
	sortByAlignment(rising[movable:], +1)
	return [][]layout.Member{flatten(falling), flatten(rising)}
}

func sortByAlignment(items []item, sign int) {
	slices.SortStableFunc(items, func(a, b item) int { return sign * cmp.Compare(a.alignment, b.alignment) })
}

func flatten(items []item) (members []layout.Member) {
	for _, it := range items {
		members = append(members, it.members...)
	}
	return members
}

// A bin is a row being filled: an empty one, or the last row of a member that starts a row.
type bin struct {
	opener []item
	items  []item
}

// packRows orders items by best fit, largest first. That is optimal when all
// sizes are multiples of four, and takes no longer than the sort.
func packRows(items []item) (packed []item) {
	type room struct {
		bytes   uint32
		minimum bool
	}
	var bins []*bin
	var small []item
	open := map[room][]*bin{}
	for _, it := range items {
		if it.alignment < rowSize {
			small = append(small, it)
			continue
		}
		b, left := &bin{opener: []item{it}}, room{-it.size % rowSize, it.minimum}
		bins, open[left] = append(bins, b), append(open[left], b)
	}
	slices.SortStableFunc(small, func(a, b item) int { return cmp.Compare(b.size, a.size) })
	for _, it := range small {
		fit := room{max(it.size, 1), it.minimum}
		for fit.bytes < rowSize && len(open[fit]) == 0 {
			fit.bytes++
		}
		b := &bin{}
		if fit.bytes < rowSize {
			b, open[fit] = open[fit][0], open[fit][1:]
		} else {
			bins = append(bins, b)
		}
		left := room{(fit.bytes - it.size) % rowSize, it.minimum}
		b.items, open[left] = append(b.items, it), append(open[left], b)
	}
	for _, b := range bins {
		// The most aligned go at the row's start or, if that is taken, at its end.
		sortByAlignment(b.items, 2*len(b.opener)-1)
		packed = append(append(packed, b.opener...), b.items...)
	}
	return packed
}
