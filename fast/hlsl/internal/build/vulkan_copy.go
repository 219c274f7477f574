package build

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// checkCopiedBuffers warns of a fault of DXC under -fvk-use-dx-layout. A matrix of one row or
// column that is stored as several vectors is an array in the buffer but a vector in the code,
// so the shader reads a copy of the whole buffer (SpirvBuilder::initializeCloneVarForFxcCTBuffer).
// The copying is invalid for bools and for bitfields that share an integer, unless it is dead code.
func (b *Builder) checkCopiedBuffers() {
	if b.opts.Vulkan.Layout != abi.VulkanLayoutDX || b.opts.SkipValidation || b.isHeader {
		return
	}
	c := copySearch{Builder: b, records: map[*types.Record]bool{}, structs: map[*abi.Struct]*abi.Field{}}
	for i, r := range b.declared {
		out := &b.shader.Resources[i]
		if out.Unused || vulkanOf(r).Role != sema.RoleDescriptor {
			continue
		}
		matrix := slices.IndexFunc(r.Members, func(m sema.Member) bool { return c.hasSplitVector(m.Declared) })
		if f := c.uncopyable(out.Fields); f != nil && matrix >= 0 {
			w := b.text.Warn(r.Members[matrix].Pos, source.CodeVulkanLayout,
				"under -fvk-use-dx-layout, DXC makes an invalid module of %q, which has both a matrix of one row or column and the bool or bitfield %q", r.Name, f.Name)
			w.Fix = "declare that matrix as a vector, or use uint for bools and bitfields"
		}
	}
}

// A copySearch looks through each struct once.
type copySearch struct {
	*Builder
	records map[*types.Record]bool
	structs map[*abi.Struct]*abi.Field
}

func (c *copySearch) hasSplitVector(d types.Declared) bool {
	d.Type = d.Innermost()
	switch d.Kind {
	case types.KindMatrix:
		length, count := d.Rows, d.Columns
		if c.unit.Layouts.Major(d) == abi.MajorRow {
			length, count = count, length
		}
		return length == 1 && count > 1
	case types.KindStruct:
		if _, seen := c.records[d.Record]; !seen {
			c.records[d.Record] = false
			c.records[d.Record] = slices.ContainsFunc(d.Record.Fields, func(f types.Field) bool { return c.hasSplitVector(f.Declared) })
		}
		return c.records[d.Record]
	}
	return false
}

// uncopyable gives a bool that is read, or a joined bitfield of a struct that is read, or nil.
func (c *copySearch) uncopyable(fields []abi.Field) *abi.Field {
	for i := range fields {
		switch f := &fields[i]; {
		case f.Joined:
			return f
		case f.Unused && !c.opts.Unoptimized:
		case f.Type.Scalar == abi.ScalarBool:
			return f
		case f.Type.Struct != nil:
			if _, seen := c.structs[f.Type.Struct]; !seen {
				c.structs[f.Type.Struct] = c.uncopyable(f.Type.Struct.Fields)
			}
			if inner := c.structs[f.Type.Struct]; inner != nil {
				return inner
			}
		}
	}
	return nil
}
