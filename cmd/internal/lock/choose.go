package lock

import (
	"cmp"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/resource"
)

// choose gives every new row its register: the one written in a source; else the
// one that it has today, if nothing before it claims that; else the lowest gap in
// its space; else, where an unbounded array leaves no room, a space that is new.
func (l *locker) choose() {
	var free []*pin
	for _, p := range l.order {
		switch {
		case p.old:
		case p.written != nil && !p.alone:
			p.row.Register, p.row.Space = p.written.Register, p.written.Space
		default:
			free = append(free, p)
		}
	}
	all := l.taken()
	first := len(all)
	for _, p := range free {
		all = append(all, abi.Resource{Class: p.row.Class, Count: p.row.Count, Register: p.today.Register, Space: p.today.Space})
	}

	var assigner resource.Assigner
	for _, c := range assigner.Assign(all, resource.Options{Library: true}) {
		all[c.Resource].Register = abi.NoRegister
	}
	auto := resource.Options{AutoBindingSpace: l.autoSpace, HasAutoBindingSpace: true}
	spaces := newSpaces(all, l.autoSpace)
	for _, c := range assigner.Assign(all, auto) {
		all[c.Resource].Space = spaces.forResource(&all[c.Resource])
	}
	for _, c := range assigner.Assign(all, auto) {
		p := free[c.Resource-first]
		l.report(abi.Diagnostic{Code: c.Code, Message: "no space has room for " + quoted(&p.row)}, &p.row)
	}
	for i, p := range free {
		p.row.Register, p.row.Space = all[first+i].Register, all[first+i].Space
	}
}

// taken gives the registers of the old rows and those written in sources, merged
// so that none overlap. A row for none of the shaders counts as one register.
func (l *locker) taken() (merged []abi.Resource) {
	type run struct { // a tenth of the size of a resource
		class    abi.Class
		space    abi.Space
		register abi.Register
		count    abi.Count
	}
	runs := make([]run, 0, l.table.Len())
	add := func(class abi.Class, space abi.Space, register abi.Register, count abi.Count) {
		if register != abi.NoRegister {
			runs = append(runs, run{class, space, register, max(count, 1)})
		}
	}
	for e := range l.table.All() {
		add(e.Class, e.Space, e.Register, 1)
	}
	for _, p := range l.order {
		if p.old || p.written != nil && !p.alone {
			add(p.row.Class, p.row.Space, p.row.Register, p.row.Count)
		}
	}
	for _, s := range l.shaders {
		for _, r := range s.resources {
			if r.Binding == abi.BindingExplicit {
				add(r.Class, r.Space, r.Register, r.Count)
			}
		}
	}
	slices.SortFunc(runs, func(a, b run) int {
		return cmp.Or(cmp.Compare(a.class, b.class), cmp.Compare(a.space, b.space), cmp.Compare(a.register, b.register))
	})
	var end uint64
	for _, r := range runs {
		if n := len(merged); n == 0 || merged[n-1].Class != r.class || merged[n-1].Space != r.space || uint64(r.register) >= end {
			merged, end = append(merged, abi.Resource{Class: r.class, Space: r.space, Register: r.register}), 0
		}
		last := &merged[len(merged)-1]
		end = max(end, uint64(r.register)+uint64(r.count))
		last.Count = abi.Count(end - uint64(last.Register))
		if end >= uint64(abi.Unbounded) {
			last.Count, end = abi.Unbounded, 1<<32
		}
	}
	return merged
}

// spaces hands out the spaces that nothing uses.
type spaces struct {
	used    map[abi.Space]bool
	next    abi.Space
	bounded abi.Space // the one that bounded resources share, or abi.NoSpace
}

func newSpaces(resources []abi.Resource, auto abi.Space) *spaces {
	s := &spaces{used: map[abi.Space]bool{auto: true}, bounded: abi.NoSpace}
	for i := range resources {
		s.used[resources[i].Space] = true
	}
	return s
}

func (s *spaces) forResource(r *abi.Resource) abi.Space {
	if r.Count != abi.Unbounded && s.bounded != abi.NoSpace {
		return s.bounded
	}
	for s.used[s.next] {
		s.next++
	}
	s.used[s.next] = true
	if r.Count != abi.Unbounded {
		s.bounded = s.next
	}
	return s.next
}
