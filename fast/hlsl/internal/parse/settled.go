package parse

import (
	"slices"

	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// DXC splits a local struct into its members, so one of them can be a constant
// that removes a branch while the others vary. Such a struct is partly settled:
// it has components as a constant has, of which those that vary are zero. That
// is only ever extra knowledge. Its node is what it would be without.

// The bounds on what is followed: the components of one struct, and those kept in all.
const (
	maxSettled    = 64
	maxAllSettled = 1 << 18
)

// An extent is a run of a local struct's components. The zero extent stands for all.
type extent struct {
	start, count uint8
	exact        bool // the operand is that run, and not just somewhere in it
}

func canSettle(t *types.Type) bool {
	return t.Kind == types.KindStruct && t.Components() > 0 && t.Components() <= maxSettled
}

func varies(c types.Constant) bool   { return c.Scalar == types.NoScalar }
func isSteady(c types.Constant) bool { return c.Scalar != types.NoScalar }

// settledValues gives the components of x, or nil if none is constant.
func (p *Parser) settledValues(x operand) []types.Constant {
	if x.settled == 0 {
		return p.values(x)
	}
	return p.constants[x.settled:][:x.typ.Components()]
}

// keepSettled gives start, if any of the components from there on is constant.
// Otherwise it drops them and gives 0.
func (p *Parser) keepSettled(start int) int32 {
	if start > maxAllSettled || !slices.ContainsFunc(p.constants[start:], isSteady) {
		p.constants = p.constants[:start]
		return 0
	}
	return int32(start)
}

// settledOf gives where a variable's components start, if any is constant, or 0.
func settledOf(v *symbol) int32 {
	if v.known.typ == v.Type {
		return v.known.value
	}
	return v.settled
}

// presume gives what is settled of a variable that the current loop may write to,
// on the guess that it leaves those members alone. If [Parser.resettle] finds
// otherwise, the function is read again without that guess.
func (p *Parser) presume(v *symbol) int32 {
	if f := p.frame; f.wary || v.frame != f || p.unsettled[bodyName{f.body.start, v.name}] {
		return 0
	}
	v.presumed = true
	return settledOf(v)
}

// maxGuesses is how often a function is read with guesses, before it is read without.
const maxGuesses = 2

// resettle updates what is settled of a variable for a store to a place in it.
func (p *Parser) resettle(place, value operand) {
	v, f := place.root, p.frame
	after := p.settledAfter(place, value)
	if v.presumed && v.loops < f.loops && after != settledOf(v) {
		p.unsettled[bodyName{f.body.start, v.name}], f.misled = true, true
	}
	v.settled = after
}

// settledAfter gives what is settled of a variable once a value is stored in a place in it.
func (p *Parser) settledAfter(place, value operand) int32 {
	v, at := place.root, place.extent
	if at.count == 0 {
		return 0
	}
	var stored []types.Constant
	if at.exact && value.typ == place.typ && p.isReplaceable(v) {
		stored = p.settledValues(value)
	}
	before, start, n := settledOf(v), len(p.constants), v.Components()
	switch {
	case stored == nil && (before == 0 || !slices.ContainsFunc(p.constants[before:][at.start:][:at.count], isSteady)):
		return before
	case before == 0:
		p.constants = append(p.constants, make([]types.Constant, n)...)
	default:
		p.constants = append(p.constants, p.constants[before:][:n]...)
	}
	run := p.constants[start:][at.start:][:at.count]
	clear(run)
	copy(run, stored)
	return p.keepSettled(start)
}

// settledList gives what is settled of a struct whose components are those of items.
func (p *Parser) settledList(t *types.Type, items []operand) int32 {
	if !canSettle(t) {
		return 0
	}
	start := len(p.constants)
	for _, item := range items {
		if list := p.settledValues(item); list != nil {
			p.constants = append(p.constants, list...)
		} else {
			p.constants = append(p.constants, make([]types.Constant, item.typ.Components())...)
		}
	}
	p.scalars = t.AppendScalars(p.scalars[:0])
	for i, s := range p.scalars {
		if c := &p.constants[start+i]; isSteady(*c) {
			*c = c.To(s)
		}
	}
	return p.keepSettled(start)
}

// settleField adds to member, a field of x, where it lies and what is settled of it.
func (p *Parser) settleField(member, x operand, field *symbol) operand {
	if x.settled == 0 && !x.extent.exact || field.origin != nil {
		return member
	}
	t := x.typ
	for t != nil && t.Kind == types.KindStruct && t != field.scope.record {
		t = p.baseOf(t)
	}
	if t != field.scope.record || int(field.index) >= len(t.Record.Fields) || t.Record.Fields[field.index].Bitfield {
		return member
	}
	start, count := int32(0), field.Components()
	for _, f := range t.Record.Fields[:field.index] {
		start += int32(f.Components())
	}
	if p.steps += int(field.index) / skippedPerStep; count == 0 {
		return member
	}
	if x.extent.exact {
		member.extent = extent{x.extent.start + uint8(start), uint8(count), true}
	}
	if x.settled == 0 {
		return member
	}
	switch list := p.constants[x.settled+start:][:count]; {
	case !slices.ContainsFunc(list, varies):
		member.value, member.node = x.settled+start, 0
	case field.Kind == types.KindStruct && slices.ContainsFunc(list, isSteady):
		member.settled = x.settled + start
	}
	return member
}
