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
		t.add(r.Registers(), space, r.Name, r.TypeName(), strings.Join(resourceNotes(r, fromSource), ", "), r.Pos.String())
	}
	p.section("Resources", "", t)
}

func resourceNotes(r *abi.Resource, fromSource bool) (notes []string) {
	note := func(applies bool, text string) {
		if applies {
			notes = append(notes, text)
		}
	}
	note(r.Unused, "unused")
	note(r.Binding == abi.BindingPredicted, "predicted register")
	note(r.Binding == abi.BindingTable, "register from the binding table")
	note(r.Register == abi.NoRegister && !(fromSource && r.Unused), "unassigned")
	note(r.Size != 0, byteCount(r.Size))
	note(r.Stride != 0, "stride "+number(r.Stride))
	note(r.Samples != 0, number(r.Samples)+" samples")
	note(r.Counter, "counter")
	note(r.GloballyCoherent, "globally coherent")
	return notes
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
		p.members(keyword+name, byteCount(r.Size)+unused, r.LayoutHash(), r.Fields)
	case r.Kind == abi.KindStructuredBuffer && r.Element != nil && r.Element.Struct != nil:
		p.members(r.Element.Name()+" in "+name, "stride "+number(r.Stride)+unused, r.LayoutHash(), r.Element.Struct.Fields)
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
	p.members("Type "+d.Name, details, d.LayoutHash(), fields)
}

// members lists fields with offsets from the start of the buffer or element.
// Under an array of structs those are the first element's.
func (p *page) members(title, details string, hash abi.LayoutHash, fields []abi.Field) {
	t := newTable(">offset", ">size", "name", "type", "")
	var walk func(fields []abi.Field, start uint32, indent string)
	walk = func(fields []abi.Field, start uint32, indent string) {
		for i := range fields {
			f := &fields[i]
			note := ""
			switch {
			case f.BitWidth != 0:
				note = fmt.Sprintf("bits %d-%d", f.BitOffset, int(f.BitOffset)+int(f.BitWidth)-1)
			case f.Base:
				note = "base"
			case len(f.Type.Dims) > 0:
				note = "stride " + number(f.Type.Stride)
			}
			t.add(number(start+f.Offset), number(f.Type.Size), indent+f.Name, f.Type.String(), note)
			if f.Type.Struct != nil {
				walk(f.Type.Struct.Fields, start+f.Offset, indent+"  ")
			}
		}
	}
	walk(fields, 0, "")
	p.section(title, details+", layout hash "+hash.String(), t)
}

func (p *page) heap(views []abi.HeapView) {
	t := newTable("type", ">stride", ">size")
	for _, v := range views {
		r := abi.Resource{Class: v.Class, Kind: v.Kind, Count: 1}
		t.add(r.TypeName(), unlessZero(v.Stride), unlessZero(v.Size))
	}
	p.section("Descriptor heap views", "", t)
}
