package rootsig

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// Format gives rs in DXC's language, with defaults left out. [Parse], told the
// version, reads it back to the same blob. A value that the language cannot express,
// such as an infinite LOD or a static sampler's flags, is [ErrInexpressible].
func Format(rs *abi.RootSignature) (string, error) {
	elements, err := FormatElements(rs)
	return strings.Join(elements, ", "), err
}

// FormatElements is [Format] with the flags, each parameter and each static
// sampler as a separate string, for a caller that puts one on each line.
func FormatElements(rs *abi.RootSignature) ([]string, error) {
	if err := encodable(rs); err != nil {
		return nil, err
	}
	var elements []string
	if rs.Flags != 0 {
		names, unknown := rootFlagWords.split(uint32(rs.Flags))
		if unknown != 0 {
			return nil, fmt.Errorf("root flags %#x %w as text", unknown, ErrInexpressible)
		}
		elements = append(elements, "RootFlags("+names+")")
	}
	for i := range rs.Parameters {
		c := formatParameter(&rs.Parameters[i])
		if c.inexpressible != "" {
			return nil, fmt.Errorf("parameter %d: %s %w as text", i, c.inexpressible, ErrInexpressible)
		}
		elements = append(elements, c.String())
	}
	for i := range rs.Samplers {
		c := formatSampler(&rs.Samplers[i])
		if c.inexpressible != "" {
			return nil, fmt.Errorf("static sampler %d: %s %w as text", i, c.inexpressible, ErrInexpressible)
		}
		elements = append(elements, c.String())
	}
	return elements, nil
}

// A call is a keyword and its arguments, being written.
type call struct {
	head          string
	args          []string
	inexpressible string // an argument that the language cannot express
}

func newCall(head string, class abi.Class, register uint32) *call {
	return &call{head: head, args: []string{fmt.Sprintf("%c%d", class.Letter(), register)}}
}

func (c *call) String() string { return c.head + "(" + strings.Join(c.args, ", ") + ")" }

func (c *call) set(name, value string, sayable bool) {
	c.args = append(c.args, name+"="+value)
	if !sayable {
		c.inexpressible = name + "=" + value
	}
}

func (c *call) number(name string, value, usual uint32) {
	if value != usual {
		c.set(name, strconv.FormatUint(uint64(value), 10), true)
	}
}

func (c *call) keyword(name string, v vocabulary, value, usual uint32) {
	if word, ok := v.name(value); !ok {
		c.set(name, strconv.FormatUint(uint64(value), 10), false)
	} else if value != usual {
		c.set(name, word, true)
	}
}

func (c *call) flags(v vocabulary, flags abi.DescriptorFlags) {
	if names, unknown := v.split(uint32(flags)); unknown != 0 {
		c.set("flags", fmt.Sprintf("%#x", unknown), false)
	} else if flags != 0 {
		c.set("flags", names, true)
	}
}

// lod writes the first spelling that reads back exactly. The shortest does not
// for negative zero, nor where it rounds up past the largest float.
func (c *call) lod(name string, value, usual abi.LOD) {
	if lodBits(value) == lodBits(usual) {
		return
	}
	short := strconv.FormatFloat(float64(value), 'g', -1, 32)
	for _, text := range [...]string{short, short + ".0", strconv.FormatFloat(float64(value), 'e', -1, 64)} {
		if f, ok := (token{text: text}).float(); ok && lodBits(abi.LOD(f)) == lodBits(value) {
			c.set(name, text, true)
			return
		}
	}
	c.set(name, short, false)
}

func formatParameter(p *abi.RootParameter) (c *call) {
	switch p.Type {
	case abi.ParameterTable:
		return formatTable(p)
	case abi.ParameterConstants:
		c = newCall("RootConstants", abi.ClassCBV, p.Register)
		c.set("num32BitConstants", strconv.FormatUint(uint64(p.Count), 10), true)
	case abi.ParameterCBV:
		c = newCall("CBV", abi.ClassCBV, p.Register)
	case abi.ParameterSRV:
		c = newCall("SRV", abi.ClassSRV, p.Register)
	default:
		c = newCall("UAV", abi.ClassUAV, p.Register)
	}
	c.number("space", p.Space, 0)
	if p.Type != abi.ParameterConstants {
		c.flags(descriptorFlagWords, p.Flags)
	}
	c.keyword("visibility", visibilityWords, uint32(p.Visibility), 0)
	return c
}

func formatTable(p *abi.RootParameter) *call {
	table := &call{head: "DescriptorTable"}
	for _, r := range p.Ranges {
		head, _ := rangeWords.name(uint32(r.Class))
		c := newCall(head, r.Class, r.Register)
		if r.Count == abi.Unbounded {
			c.set("numDescriptors", "unbounded", true)
		} else {
			c.number("numDescriptors", uint32(r.Count), 1)
		}
		c.number("space", r.Space, 0)
		c.number("offset", uint32(r.Offset), uint32(abi.OffsetAppend))
		c.flags(rangeFlagWords, r.Flags)
		if c.inexpressible != "" {
			return c
		}
		table.args = append(table.args, c.String())
	}
	table.keyword("visibility", visibilityWords, uint32(p.Visibility), 0)
	if len(table.args) == 0 { // the parentheses may not be empty
		table.set("visibility", "SHADER_VISIBILITY_ALL", true)
	}
	return table
}

func formatSampler(s *abi.StaticSampler) *call {
	c, usual := newCall("StaticSampler", abi.ClassSampler, s.Register), &defaultSampler
	c.number("space", s.Space, 0)
	if name, ok := filterName(s.Filter); !ok {
		c.set("filter", fmt.Sprintf("%#x", uint32(s.Filter)), false)
	} else if s.Filter != usual.Filter {
		c.set("filter", name, true)
	}
	c.keyword("addressU", addressWords, uint32(s.AddressU), uint32(usual.AddressU))
	c.keyword("addressV", addressWords, uint32(s.AddressV), uint32(usual.AddressV))
	c.keyword("addressW", addressWords, uint32(s.AddressW), uint32(usual.AddressW))
	c.lod("mipLODBias", s.MipLODBias, usual.MipLODBias)
	c.number("maxAnisotropy", s.MaxAnisotropy, usual.MaxAnisotropy)
	c.keyword("comparisonFunc", comparisonWords, uint32(s.ComparisonFunc), uint32(usual.ComparisonFunc))
	c.keyword("borderColor", borderWords, uint32(s.BorderColor), uint32(usual.BorderColor))
	c.lod("minLOD", s.MinLOD, usual.MinLOD)
	c.lod("maxLOD", s.MaxLOD, usual.MaxLOD)
	c.keyword("visibility", visibilityWords, uint32(s.Visibility), 0)
	if s.Flags != 0 {
		c.set("flags", fmt.Sprintf("%#x", uint32(s.Flags)), false)
	}
	return c
}
