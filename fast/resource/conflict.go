package resource

import (
	"fmt"

	"github.com/dxabi/dxabi/fast/abi"
)

// The codes of a [Conflict].
const (
	// CodeOverlap is for two used resources that share a register.
	CodeOverlap abi.Code = "register-overlap"
	// CodeTwoUnbounded is for a second unbounded array in one class and space.
	CodeTwoUnbounded abi.Code = "two-unbounded-arrays"
	// CodeNoRoom is for a resource that no gap holds, or that runs past the last register.
	CodeNoRoom abi.Code = "no-free-register"
	// CodeLegacyUnbounded is for an unbounded array under [Options.LegacyResourceReservation],
	// other than one of constant or texture buffers.
	CodeLegacyUnbounded abi.Code = "unbounded-with-legacy-reservation"
	// CodeInvalid is for a resource with an unknown class or a count of zero.
	CodeInvalid abi.Code = "invalid-resource"
)

// A Conflict is a reason for which DXC would refuse a shader's registers.
type Conflict struct {
	Code abi.Code
	// Resource is the index of the resource that DXC blames. Other is that of the
	// one in its way, or -1; for [CodeNoRoom], of the one that ends highest.
	Resource, Other int
}

// Diagnostic gives c as an error at the resource's position, with a note at the
// other's if it has one. The resources must be those that were assigned.
func (c Conflict) Diagnostic(resources []abi.Resource) abi.Diagnostic {
	r := &resources[c.Resource]
	d := abi.Diagnostic{Code: c.Code, Pos: r.Pos}
	var other string
	if c.Other >= 0 {
		o := &resources[c.Other]
		other = describe(o)
		if o.Pos != (abi.Position{}) {
			d.Notes = []abi.Note{{Pos: o.Pos, Message: fmt.Sprintf("%q is declared here", o.Name)}}
		}
	}
	switch {
	case c.Code == CodeOverlap:
		d.Message = fmt.Sprintf("%s overlaps %s", describe(r), other)
		d.Fix = "move one of them to other registers or another space"
	case c.Code == CodeTwoUnbounded:
		d.Message = fmt.Sprintf("%q is a second unbounded array in the space of %s", r.Name, other)
		d.Fix = "give each unbounded array a space of its own"
	case c.Code == CodeNoRoom && c.Other >= 0:
		d.Message = fmt.Sprintf("no room for %q: no gap holds it, and the space ends with %s", r.Name, other)
		d.Fix = "move one of them to another space"
	case c.Code == CodeNoRoom:
		d.Message = fmt.Sprintf("%s runs past the last register", describe(r))
	case c.Code == CodeLegacyUnbounded:
		d.Message = fmt.Sprintf("%q is unbounded, which -flegacy-resource-reservation does not allow", r.Name)
	default:
		d.Message = fmt.Sprintf("%q cannot be bound: its class is %s and its count %d", r.Name, r.Class, r.Count)
	}
	return d
}

// describe reads like: "shadows" (t4 to t7, space 1).
func describe(r *abi.Resource) string {
	registers := fmt.Sprintf("%c%d", r.Class.Letter(), r.Register)
	switch {
	case r.Count == abi.Unbounded:
		registers += " onwards"
	case r.Count > 1:
		registers += fmt.Sprintf(" to %c%d", r.Class.Letter(), end(r)-1)
	}
	if r.Binding == abi.BindingTable {
		return fmt.Sprintf("%q (%s, space %d, from the binding table)", r.Name, registers, r.Space)
	}
	return fmt.Sprintf("%q (%s, space %d)", r.Name, registers, r.Space)
}
