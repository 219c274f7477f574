package diff

import (
	"fmt"

	"github.com/dxabi/dxabi/fast/abi"
)

// rootSignature compares two root signatures, either of which may be nil. A host
// sets arguments by index and shares one signature among shaders, so any change breaks it.
func (c *comparison) rootSignature(path string, old, new *abi.RootSignature) {
	switch {
	case old == nil && new == nil:
	case old == nil:
		c.record(breaks, Added, path, "", "version "+new.Version.String(), "added")
	case new == nil:
		c.record(breaks, Removed, path, "version "+old.Version.String(), "", "removed")
	default:
		compare(c, breaks, Changed, path, "version", old.Version, new.Version)
		compare(c, breaks, Changed, path, "flags", hex(old.Flags), hex(new.Flags))
		byIndex(c, path+".parameters", old.Parameters, new.Parameters, describeParameter, c.parameter)
		byIndex(c, path+".samplers", old.Samplers, new.Samplers, describeSampler, c.sampler)
	}
}

// byIndex compares the items that two lists have at each index.
func byIndex[T any](c *comparison, path string, old, new []T, describe func(*T) string, each func(path string, old, new *T)) {
	for i := range max(len(old), len(new)) {
		switch at := fmt.Sprintf("%s[%d]", path, i); {
		case i >= len(old):
			c.record(breaks, Added, at, "", describe(&new[i]), "added as "+describe(&new[i]))
		case i >= len(new):
			c.record(breaks, Removed, at, describe(&old[i]), "", "removed, was "+describe(&old[i]))
		default:
			each(at, &old[i], &new[i])
		}
	}
}

func (c *comparison) parameter(path string, old, new *abi.RootParameter) {
	if compare(c, breaks, Changed, path, "parameter", describeParameter(old), describeParameter(new)) {
		return
	}
	compare(c, breaks, Changed, path, "visibility", old.Visibility, new.Visibility)
	compare(c, breaks, Changed, path, "flags", hex(old.Flags), hex(new.Flags))
	byIndex(c, path+".ranges", old.Ranges, new.Ranges, describeRange, func(path string, old, new *abi.DescriptorRange) {
		compare(c, breaks, Changed, path, "range", describeRange(old), describeRange(new))
		compare(c, breaks, Changed, path, "flags", hex(old.Flags), hex(new.Flags))
	})
}

func (c *comparison) sampler(path string, old, new *abi.StaticSampler) {
	compare(c, breaks, Moved, path, "register", describeSampler(old), describeSampler(new))
	compare(c, breaks, Changed, path, "visibility", old.Visibility, new.Visibility)
	compare(c, breaks, Changed, path, "filter", hex(old.Filter), hex(new.Filter))
	compare(c, breaks, Changed, path, "address modes",
		[...]abi.AddressMode{old.AddressU, old.AddressV, old.AddressW}, [...]abi.AddressMode{new.AddressU, new.AddressV, new.AddressW})
	compare(c, breaks, Changed, path, "mipLODBias", fmt.Sprint(old.MipLODBias), fmt.Sprint(new.MipLODBias)) // as text, so that NaN equals itself
	compare(c, breaks, Changed, path, "minLOD", fmt.Sprint(old.MinLOD), fmt.Sprint(new.MinLOD))
	compare(c, breaks, Changed, path, "maxLOD", fmt.Sprint(old.MaxLOD), fmt.Sprint(new.MaxLOD))
	compare(c, breaks, Changed, path, "maxAnisotropy", old.MaxAnisotropy, new.MaxAnisotropy)
	compare(c, breaks, Changed, path, "comparisonFunc", old.ComparisonFunc, new.ComparisonFunc)
	compare(c, breaks, Changed, path, "borderColor", old.BorderColor, new.BorderColor)
	compare(c, breaks, Changed, path, "flags", hex(old.Flags), hex(new.Flags))
}

func describeParameter(p *abi.RootParameter) string {
	at := registerSlot(abi.ClassCBV, p.Space, p.Register)
	switch p.Type {
	case abi.ParameterTable:
		return "a table"
	case abi.ParameterConstants:
		return fmt.Sprintf("%d constants at %s", p.Count, at)
	case abi.ParameterSRV:
		at.class = abi.ClassSRV
	case abi.ParameterUAV:
		at.class = abi.ClassUAV
	}
	return fmt.Sprint("a root descriptor at ", at)
}

func describeRange(r *abi.DescriptorRange) string {
	text := fmt.Sprintf("%s (count %s)", registerSlot(r.Class, r.Space, r.Register), countText(r.Count))
	if r.Offset != abi.OffsetAppend {
		text += fmt.Sprint(" at offset ", r.Offset)
	}
	return text
}

func describeSampler(s *abi.StaticSampler) string {
	return registerSlot(abi.ClassSampler, s.Space, s.Register).String()
}

func hex[F ~uint32](flags F) string { return fmt.Sprintf("%#x", uint32(flags)) }
