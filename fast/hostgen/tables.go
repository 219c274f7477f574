package hostgen

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// A tableRow is a binding in the table of one permutation.
type tableRow struct {
	*binding
	variant *variant
}

// A tableGroup is the permutations that may share a table of bindings.
type tableGroup struct {
	entryKey
	target abi.Target
	root   string // serialized, if it is the shader's own
}

// listTables lists the tables of bindings of u, given the rows of each permutation.
//
// A resource that only some permutations declare is in the tables of all, or else ten
// optional textures would make 1,024 tables. That holds unless permutations disagree
// on its value, or give its register to another resource.
func (a *arranger) listTables(u *unit, rows map[*scope][]tableRow) {
	var groups []tableGroup
	members := map[tableGroup][]*scope{}
	for _, s := range u.scopes {
		g := tableGroup{entryKey: s.entryKey(), target: s.Target}
		if a.hasOwnRoot(s) {
			data, _ := serialize(s.root) // listRootSignature reports the error
			g.root = string(data)
		}
		if members[g] == nil {
			groups = append(groups, g)
		}
		members[g] = append(members[g], s)
	}
	for _, g := range groups {
		all := mergeRows(members[g], rows)
		rivals := rivalRows(all)
		for _, s := range members[g] {
			own := map[*variant]bool{}
			for _, r := range rows[s] {
				own[r.variant] = true
			}
			var table []*variant
			for _, r := range all {
				if own[r.variant] || !rivals[r.variant] {
					table = append(table, r.variant)
				}
			}
			a.listTable(u, s, table)
		}
	}
}

// mergeRows gives each row of scopes once, after the row that it follows where it first appears.
func mergeRows(scopes []*scope, rows map[*scope][]tableRow) (all []tableRow) {
	next := map[*variant]tableRow{} // nil is before the first
	for _, s := range scopes {
		var previous *variant
		for _, r := range rows[s] {
			if _, listed := next[r.variant]; !listed {
				next[r.variant], next[previous] = next[previous], r
			}
			previous = r.variant
		}
	}
	for r := next[nil]; r.variant != nil; r = next[r.variant] {
		all = append(all, r)
	}
	return all
}

// rivalRows gives those of rows that share a name or a register with another.
func rivalRows(rows []tableRow) map[*variant]bool {
	rivals, named := map[*variant]bool{}, map[string]*variant{}
	var furthest tableRow // of the rows so far, the one that ends last
	for _, r := range slices.SortedFunc(slices.Values(rows), func(q, r tableRow) int {
		return cmp.Or(cmp.Compare(q.span().space, r.span().space), cmp.Compare(q.span().first, r.span().first))
	}) {
		if other := named[r.Name]; other != nil {
			rivals[other], rivals[r.variant] = true, true
		}
		named[r.Name] = r.variant
		overlaps := furthest.variant != nil && furthest.span().space == r.span().space && r.span().first < furthest.span().end
		if overlaps {
			rivals[furthest.variant], rivals[r.variant] = true, true
		}
		if !overlaps || r.span().end > furthest.span().end {
			furthest = r
		}
	}
	return rivals
}

// A span is some registers of one class and space, or a binding of one Vulkan set.
type span struct{ space, first, end uint64 }

func (b *binding) span() span {
	if b.onVulkan() {
		return span{uint64(b.Vulkan.Set), uint64(b.Vulkan.Binding), uint64(b.Vulkan.Binding) + 1}
	}
	s := span{uint64(b.Class)<<32 | uint64(b.Space), uint64(b.Register), uint64(b.Register) + uint64(b.Count)}
	if b.Count == abi.Unbounded {
		s.end = math.MaxUint64
	}
	return s
}

func (a *arranger) listTable(u *unit, s *scope, table []*variant) {
	if len(table) == 0 {
		return
	}
	var content []byte
	for _, v := range table {
		content = fmt.Appendf(content, "%p ", v)
	}
	v, isNew := a.constantVariant(u, s, subjectTable, origin{file: u.file}, s.entryStem()+"Bindings", string(content))
	if isNew {
		v.needs = table
		v.build = func(d *declaration) { d.setConstant(listValue(references(table))) }
	}
}
