package diagram

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/layout"
)

// An order is a smaller arrangement of the members of a buffer or struct.
type order struct {
	summary string // such as: In this order it would take 64 bytes, not 96
	names   []string
	members []abi.Field // in the order in which they are declared

	// The subject so arranged; unset for a struct within it.
	fields []abi.Field
	size   uint32
	rows   []row
}

// An adviser looks for orders. It suggests only those that package layout confirms.
type adviser struct {
	types layout.Types
	// A shader does not say which flags it was compiled with, so there is a
	// layouter for each combination that matters.
	cbuffer    [4]layout.Layouter
	structured [1]layout.Layouter
	seen       map[ruledStruct]bool
}

type ruledStruct struct {
	*abi.Struct
	rules abi.Rules
}

func newAdviser() *adviser {
	a := &adviser{seen: map[ruledStruct]bool{}}
	for i := range a.cbuffer {
		a.cbuffer[i].Reset(&a.types, layout.Options{Rules: layout.CBuffer, Enable16BitTypes: i&1 != 0, RowMajor: i&2 != 0})
	}
	a.structured[0].Reset(&a.types, layout.Options{Rules: layout.Structured})
	return a
}

// orders gives a smaller order for sub if there is one, and then one for each
// struct within it that has not been looked at before.
func (a *adviser) orders(sub subject) (found []order) {
	if o, ok := a.improve(sub.fields, sub.size, sub.rules, sub.owner == nil); ok {
		o.summary = fmt.Sprintf("In this order it would take %d bytes, not %d", o.size, sub.size)
		found = append(found, o)
	}
	return a.within(found, sub.fields, sub.rules, adviceDepth)
}

// adviceDepth is how many levels of structs get advice. Each level imports all
// that is below it again.
const adviceDepth = 8

func (a *adviser) within(found []order, fields []abi.Field, rules abi.Rules, levels int) []order {
	if levels == 0 {
		return found
	}
	for i := range fields {
		s := fields[i].Type.Struct
		if s == nil || a.seen[ruledStruct{s, rules}] {
			continue
		}
		a.seen[ruledStruct{s, rules}] = true
		size := allocatedSize(s.Size, rules)
		if o, ok := a.improve(s.Fields, size, rules, false); ok {
			name := cmp.Or(s.Name, "of "+fields[i].Name)
			found = append(found, order{summary: fmt.Sprintf("In this order struct %s would take %d bytes, not %d", clean(name), o.size, size), names: o.names, members: o.members})
		}
		found = a.within(found, s.Fields, rules, levels-1)
	}
	return found
}

// allocatedSize rounds a size up to whole rows if it is that of a constant buffer.
func allocatedSize(size uint32, rules abi.Rules) uint32 {
	if rules == abi.RulesCBuffer {
		return uint32(roundUp(uint64(size)))
	}
	return size
}

// A trial lays out members as a struct, or directly in a constant buffer.
type trial struct {
	types  *layout.Types
	l      *layout.Layouter
	rules  abi.Rules
	direct bool
}

func (t trial) layOut(members []layout.Member) (layout.Layout, error) {
	if t.direct {
		return t.l.Buffer(members)
	}
	return t.l.Type(t.types.Struct("", members))
}

func (t trial) describe(members []layout.Member) ([]abi.Field, error) {
	if t.direct {
		fields, _, err := t.l.Fields(members)
		return fields, err
	}
	described, err := t.l.Describe(t.types.Struct("", members))
	if err != nil {
		return nil, err
	}
	return described.Struct.Fields, nil
}

// improve looks for an order of fields that takes less than size.
func (a *adviser) improve(fields []abi.Field, size uint32, rules abi.Rules, direct bool) (best order, ok bool) {
	if len(fields) < 2 || slices.ContainsFunc(fields, func(f abi.Field) bool { return f.Placed }) {
		return best, false
	}
	members := a.types.ImportFields(fields)
	trials := a.matchingTrials(fields, members, size, rules, direct)
	if len(trials) == 0 {
		return best, false
	}
	best.size = size
	for _, candidate := range trials[0].candidates(fields, members) {
		cost, worst := worstCase(trials, candidate)
		if cost >= best.size {
			continue
		}
		if arranged, err := worst.describe(candidate); err == nil {
			best, ok = order{members: fields, fields: arranged, size: cost}, true
		}
	}
	for i := range best.fields {
		if f := &best.fields[i]; !f.Base {
			best.names = append(best.names, cmp.Or(clean(f.Name), "(unnamed)"))
		}
	}
	return best, ok
}

// matchingTrials gives the trials that put members exactly where fields are. There is
// none if something else has moved them, such as a packoffset or a resource, and
// then the size in another order cannot be predicted.
func (a *adviser) matchingTrials(fields []abi.Field, members []layout.Member, size uint32, rules abi.Rules, direct bool) (trials []trial) {
	layouters := a.cbuffer[:]
	if rules == abi.RulesStructured {
		layouters, direct = a.structured[:], false
	}
	for i := range layouters {
		t := trial{&a.types, &layouters[i], rules, direct}
		got, err := t.layOut(members)
		same := func(p layout.Placement, f abi.Field) bool { return p.Offset == f.Offset && p.Size == f.Type.Size }
		if err == nil && allocatedSize(got.Size, rules) == size && slices.EqualFunc(got.Members, fields, same) {
			trials = append(trials, t)
		}
	}
	return trials
}

// worstCase gives the largest size of members among trials, and the trial that gives it.
func worstCase(trials []trial, members []layout.Member) (cost uint32, worst trial) {
	for _, t := range trials {
		got, err := t.layOut(members)
		if err != nil {
			return 1<<32 - 1, t
		}
		if size := allocatedSize(got.Size, t.rules); size > cost || worst.l == nil {
			cost, worst = size, t
		}
	}
	return cost, worst
}
