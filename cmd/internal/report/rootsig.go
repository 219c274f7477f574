package report

import (
	"fmt"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/rootsig"
)

var (
	rootFlagNames = [...]string{
		"input layout", "deny vertex", "deny hull", "deny domain", "deny geometry", "deny pixel", "stream output",
		"local", "deny amplification", "deny mesh", "resource heap indexed", "sampler heap indexed",
	}
	descriptorFlagNames = [...]string{
		"descriptors volatile", "data volatile", "data static while set at execute", "data static",
		16: "descriptors static keeping bounds checks",
	}
	subobjectFlagNames = [...]string{
		"local dependencies on external definitions", "external dependencies on local definitions", "additions",
		8: "skip triangles", "skip procedural primitives", "opacity micromaps",
	}
)

// flagList names the bits of flags, giving one without a name as its value.
func flagList[F ~uint32](names []string, flags F) (list []string) {
	for bit := range 32 {
		switch {
		case flags>>bit&1 == 0:
		case bit < len(names) && names[bit] != "":
			list = append(list, names[bit])
		default:
			list = append(list, fmt.Sprintf("%#x", uint32(1)<<bit))
		}
	}
	return list
}

func (p *page) rootSignature(title string, rs *abi.RootSignature) {
	if rs == nil {
		return
	}
	t := newTable(">index", "type", "register", ">space", "visibility", "")
	row := func(index, what string, class abi.Class, register, space uint32, count abi.Count, visibility abi.Visibility, notes []string) {
		r := abi.Resource{Class: class, Register: abi.Register(register), Count: count}
		t.add(index, what, r.Registers(), number(space), visibility.String(), strings.Join(notes, ", "))
	}
	for i, param := range rs.Parameters {
		index, flags := fmt.Sprint(i), flagList(descriptorFlagNames[:], param.Flags)
		switch param.Type {
		case abi.ParameterTable:
			if len(param.Ranges) == 0 {
				t.add(index, "table", "", "", param.Visibility.String(), "no ranges")
			}
			what := "table"
			for _, r := range param.Ranges {
				notes := flagList(descriptorFlagNames[:], r.Flags)
				if r.Offset != abi.OffsetAppend {
					notes = append(notes, "offset "+number(r.Offset))
				}
				row(index, what, r.Class, r.Register, r.Space, r.Count, param.Visibility, notes)
				index, what = "", ""
			}
		case abi.ParameterConstants:
			row(index, "constants", abi.ClassCBV, param.Register, param.Space, 1, param.Visibility, []string{number(param.Count) + " x 32 bits"})
		case abi.ParameterCBV:
			row(index, "root CBV", abi.ClassCBV, param.Register, param.Space, 1, param.Visibility, flags)
		case abi.ParameterSRV:
			row(index, "root SRV", abi.ClassSRV, param.Register, param.Space, 1, param.Visibility, flags)
		case abi.ParameterUAV:
			row(index, "root UAV", abi.ClassUAV, param.Register, param.Space, 1, param.Visibility, flags)
		}
	}
	for _, s := range rs.Samplers {
		row("", "static sampler", abi.ClassSampler, s.Register, s.Space, 1, s.Visibility, samplerSettings(s))
	}
	details := append([]string{"version " + rs.Version.String()}, flagList(rootFlagNames[:], rs.Flags)...)
	p.section(title, strings.Join(details, ", "), t)
}

// samplerSettings gives what s says besides its place, as the text form spells it.
func samplerSettings(s abi.StaticSampler) []string {
	s.Space, s.Visibility = 0, abi.VisibilityAll
	text, err := rootsig.Format(&abi.RootSignature{Version: abi.RootVersion12, Samplers: []abi.StaticSampler{s}})
	if err != nil {
		return []string{"settings that have no name: see --json"}
	}
	return strings.Split(strings.TrimSuffix(text, ")"), ", ")[1:]
}

func (p *page) subobjects(subobjects []abi.Subobject) {
	t := newTable("name", "kind", "")
	for i := range subobjects {
		o := &subobjects[i]
		t.add(o.Name, o.Kind.String(), strings.Join(subobjectFacts(o), ", "))
	}
	p.section("Subobjects", "", t)
	for i := range subobjects {
		p.rootSignature("Root signature "+subobjects[i].Name, subobjects[i].RootSignature)
	}
}

func subobjectFacts(o *abi.Subobject) []string {
	flags := flagList(subobjectFlagNames[:], o.Flags)
	switch o.Kind {
	case abi.SubobjectAssociation:
		if len(o.Exports) == 0 {
			return []string{o.Subobject + " as a default"}
		}
		return []string{o.Subobject + " with " + strings.Join(o.Exports, "; ")}
	case abi.SubobjectShaderConfig:
		return []string{"payload " + byteCount(o.MaxPayloadSize), "attributes " + byteCount(o.MaxAttributeSize)}
	case abi.SubobjectPipelineConfig, abi.SubobjectPipelineConfig1:
		return append([]string{"recursion depth " + number(o.MaxRecursionDepth)}, flags...)
	case abi.SubobjectHitGroup:
		facts := []string{o.Type.String()}
		for _, member := range [...][2]string{{"any hit ", o.AnyHit}, {"closest hit ", o.ClosestHit}, {"intersection ", o.Intersection}} {
			if member[1] != "" {
				facts = append(facts, member[0]+member[1])
			}
		}
		return facts
	}
	return flags
}
