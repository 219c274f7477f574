package check

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/layout"
)

// A retyping gives one member a type that the targets are likelier to agree on.
type retyping struct {
	member int
	to     abi.Type
	text   string
}

// retype describes other types for some members, and the padding to add with them, so
// that the targets agree, or gives nil. It makes every change that it knows, and
// then takes back each that is not needed.
func (t *trial) retype(fields []abi.Field, members []layout.Member, vulkan abi.VulkanLayout) (steps, padding []string) {
	changes := t.retypings(fields)
	if len(changes) == 0 || len(changes) > maxRetyped {
		return nil, nil
	}
	changed := slices.Clone(members)
	for _, c := range changes {
		changed[c.member].Type = t.types.Import(c.to)
	}
	padding, works := t.pad(changed, vulkan)
	if !works {
		return nil, nil
	}
	for _, c := range changes {
		without := slices.Clone(changed)
		without[c.member] = members[c.member]
		if other, works := t.pad(without, vulkan); works {
			changed, padding = without, other
		} else if !slices.Contains(steps, c.text) {
			steps = append(steps, c.text)
		}
	}
	return steps, padding
}

// retypings gives bitfields the type of the one before them, makes the vectors of
// arrays and matrices four wide, and pads structs to whole rows.
func (t *trial) retypings(fields []abi.Field) (changes []retyping) {
	var run abi.Scalar // of the bitfields just before
	for i := range fields {
		f := &fields[i]
		to := f.Type
		switch {
		case f.BitWidth != 0 && i > 0 && fields[i-1].BitWidth != 0 && run.Size() == to.Scalar.Size():
			to.Scalar = run
		case to.Struct != nil:
			if c, needed := t.padToRow(i, to); needed {
				changes = append(changes, c)
			}
		case to.Major == abi.MajorColumn:
			to.Rows = 4
		case to.Major == abi.MajorRow, to.Dims != nil:
			to.Columns = 4
		}
		run = to.Scalar
		if to.Scalar != f.Type.Scalar || to.Rows != f.Type.Rows || to.Columns != f.Type.Columns {
			changes = append(changes, retyping{i, to, sprintf("declare %q as %v", f.Name, to)})
		}
	}
	return changes
}

// padToRow pads the struct of a member, or of its elements, to the end of its last row.
func (t *trial) padToRow(member int, to abi.Type) (c retyping, needed bool) {
	inner := *to.Struct
	if len(inner.Fields) == 0 || inner.Name == "" {
		return retyping{}, false
	}
	last := inner.Fields[len(inner.Fields)-1]
	end := last.Offset + last.Type.Size
	if end%16 == 0 {
		return retyping{}, false
	}
	pad := abi.Field{Name: padName(t.types.ImportFields(inner.Fields)), Type: padding(end, end-end%16+16)}
	inner.Fields = append(slices.Clip(inner.Fields), pad)
	to.Struct = &inner
	return retyping{member, to, sprintf("add %s %s at the end of %q", pad.Type.Name(), pad.Name, inner.Name)}, true
}
