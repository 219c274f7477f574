package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

func (p *page) resources(resources []abi.Resource, fromSource bool) {
	t := newTable("register", ">space", "name", "type", "notes", "declared at")
	for i := range resources {
		r := &resources[i]
		space := "-"
		if r.Space != abi.NoSpace {
			space = number(r.Space)
		}
		t.add(r.Registers(), space, r.Name, r.TypeName(), resourceNotes(r, fromSource).String(), r.Pos.String())
	}
	p.section("Resources", "", t)
}

// notes are the remarks in one cell of a table.
type notes []string

func (n *notes) add(applies bool, text string) {
	if applies {
		*n = append(*n, text)
	}
}

func (n notes) String() string { return strings.Join(n, ", ") }

func resourceNotes(r *abi.Resource, fromSource bool) (list notes) {
	list.add(r.Unused, "unused")
	list.add(r.Binding == abi.BindingPredicted, "predicted register")
	list.add(r.Binding == abi.BindingTable, "register from the binding table")
	list.add(r.Register == abi.NoRegister && !(fromSource && r.Unused), "unassigned")
	list.add(r.Size != 0, byteCount(r.Size))
	list.add(r.Stride != 0, "stride "+number(r.Stride))
	list.add(r.Samples != 0, number(r.Samples)+" samples")
	list.add(r.Counter, "counter")
	list.add(r.GloballyCoherent, "globally coherent")
	list.add(r.DynamicIndex, "indexed dynamically")
	return list
}

func (p *page) buffer(r *abi.Resource) {
	name := cmp.Or(r.Name, r.Registers())
	unused := ""
	if r.Unused {
		unused = ", unused"
	}
	switch {
	case len(r.Fields) > 0:
		keyword := "cbuffer "
		if r.Kind == abi.KindTBuffer {
			keyword = "tbuffer "
		}
		p.members(keyword+name, byteCount(r.Size)+unused+hashed(r.LayoutHash()), r.Fields, !r.Unused)
	case r.Kind == abi.KindStructuredBuffer && r.Element != nil && r.Element.Struct != nil:
		p.members(r.Element.Name()+" in "+name, "stride "+number(r.Stride)+unused+hashed(r.LayoutHash()), r.Element.Struct.Fields, false)
	}
}

func (p *page) dataType(d *abi.DataType) {
	details := fmt.Sprintf("%s by %s rules", byteCount(d.Type.Size), d.Rules)
	if d.Unused {
		details += ", unused"
	}
	if len(d.Uses) > 0 {
		details += ", used at " + d.Uses[0].String()
	}
	if len(d.Uses) > 1 {
		details += fmt.Sprintf(" and %d more", len(d.Uses)-1)
	}
	fields := []abi.Field{{Type: d.Type}}
	if d.Type.Struct != nil && len(d.Type.Dims) == 0 {
		fields = d.Type.Struct.Fields
	}
	p.members("Type "+d.Name, details+hashed(d.LayoutHash()), fields, false)
}

func hashed(hash abi.LayoutHash) string { return ", layout hash " + hash.String() }

// members lists fields with offsets from the start of the buffer or element.
// Under an array of structs those are the first element's.
func (p *page) members(title, details string, fields []abi.Field, showUsage bool) {
	t := newTable(">offset", ">size", "name", "type", "")
	abi.Walk(fields, func(m abi.Member) (enter bool) {
		var list notes
		if m.BitWidth != 0 {
			list.add(true, fmt.Sprintf("bits %d-%d", m.BitOffset, int(m.BitOffset)+int(m.BitWidth)-1))
		}
		list.add(m.Base, "base")
		list.add(len(m.Type.Dims) > 0, "stride "+number(m.Type.Stride))
		list.add(showUsage && m.Unused, "unused")
		list.add(showUsage && m.DynamicIndex, "indexed dynamically")
		indent := ""
		for parent := m.Parent; parent != nil; parent = parent.Parent {
			indent += "  "
		}
		t.add(number(m.Offset), number(m.Type.Size), indent+m.Name, m.Type.String(), list.String())
		return true
	})
	p.section(title, details, t)
}

func (p *page) heap(views []abi.HeapView) {
	t := newTable("type", ">stride", ">size")
	for _, v := range views {
		r := abi.Resource{Class: v.Class, Kind: v.Kind, Count: 1}
		t.add(r.TypeName(), unlessZero(v.Stride), unlessZero(v.Size))
	}
	p.section("Descriptor heap views", "", t)
}
