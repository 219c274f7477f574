package rootsig

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/rootslot"
)

const (
	firstReservedSpace = 0xfffffff0
	// lowTierFlag is a root flag that the runtime accepts and the text language lacks.
	lowTierFlag  = 0x80000000
	dataFlags    = abi.DataVolatile | abi.DataStaticWhileSetAtExecute | abi.DataStatic
	samplerFlags = 0x3 // D3D12_SAMPLER_FLAG_UINT_BORDER_COLOR and _NON_NORMALIZED_COORDINATES
)

// Validate applies the rules that DXC and the runtime share for a root signature
// on its own, and gives an error for each fault, not just the first. A table
// without ranges is a warning. Package check compares shaders with it.
func Validate(rs *abi.RootSignature) abi.Diagnostics {
	v := validator{fallback: rs.Pos}
	if _, known := sizesOf(rs.Version); !known {
		v.report(CodeValue, rs.Pos, "use version 1.0, 1.1 or 1.2", "root signature version %v does not exist", rs.Version)
	}
	if _, unknown := rootFlagWords.split(uint32(rs.Flags &^ lowTierFlag)); unknown != 0 {
		v.report(CodeFlags, rs.Pos, "clear them", "the root signature has the unknown flags %#x", unknown)
	}
	for i := range rs.Parameters {
		v.parameter(i, &rs.Parameters[i])
	}
	slots := rootslot.Slots(rs)
	for _, slot := range slots {
		v.slot(slot, rs)
	}
	for i, j := range rootslot.Overlaps(len(slots), func(i int) (rootslot.Run, abi.Visibility) { return slots[i].Run, slots[i].Visibility }) {
		v.overlap(slots[i], slots[j])
	}
	return v.found
}

type validator struct {
	fallback abi.Position // for a part that has none
	found    abi.Diagnostics
}

func (v *validator) report(code abi.Code, pos abi.Position, fix, format string, args ...any) *abi.Diagnostic {
	v.found = append(v.found, abi.Diagnostic{Code: code, Pos: cmp.Or(pos, v.fallback), Message: fmt.Sprintf(format, args...), Fix: fix})
	return &v.found[len(v.found)-1]
}

func (v *validator) parameter(index int, p *abi.RootParameter) {
	if p.Visibility > abi.VisibilityMesh {
		v.report(CodeValue, p.Pos, "use a D3D12_SHADER_VISIBILITY", "parameter %d has the unknown visibility %v", index, p.Visibility)
	}
	switch p.Type {
	case abi.ParameterTable:
		v.table(index, p)
	case abi.ParameterConstants:
	case abi.ParameterCBV, abi.ParameterSRV, abi.ParameterUAV:
		if fault, fix := flagFault(p.Flags, descriptorFlagWords, false); fault != "" {
			v.report(CodeFlags, p.Pos, fix, "parameter %d %s", index, fault)
		}
	default:
		v.report(CodeValue, p.Pos, "use a D3D12_ROOT_PARAMETER_TYPE", "parameter %d has the unknown type %v", index, p.Type)
	}
}

// flagFault says what is wrong with a range's or root descriptor's flags, if anything.
func flagFault(flags abi.DescriptorFlags, known vocabulary, sampler bool) (fault, fix string) {
	if flags == 0 {
		return "", ""
	}
	data, _ := known.split(uint32(flags & dataFlags))
	switch _, unknown := known.split(uint32(flags)); {
	case unknown != 0:
		return fmt.Sprintf("has the flags %#x, which it cannot take", unknown), "clear them"
	case sampler && data != "":
		return "has " + data + ", but samplers point at no data", "remove " + data
	case bits.OnesCount32(uint32(flags&dataFlags)) > 1:
		return "has more than one data flag: " + data, "keep one of them"
	case flags&abi.DataStatic != 0 && flags&abi.DescriptorsVolatile != 0:
		return "has DATA_STATIC with DESCRIPTORS_VOLATILE: data cannot be static behind a descriptor that may change",
			"use DATA_STATIC_WHILE_SET_AT_EXECUTE, or remove DESCRIPTORS_VOLATILE"
	}
	return "", ""
}

func (v *validator) table(index int, p *abi.RootParameter) {
	if len(p.Ranges) == 0 {
		d := v.report(CodeEmptyTable, p.Pos, "give it a range, or remove it", "parameter %d is a descriptor table with no ranges", index)
		d.Severity = abi.SeverityWarning
	}
	var next uint64 // the offset that an appended range gets
	mixed := false
	for i, r := range p.Ranges {
		report := func(code abi.Code, fault, fix string) {
			run := rootslot.NewRun(r.Class, r.Space, r.Register, 1)
			v.report(code, r.Pos, fix, "the range at %v of parameter %d %s", run, index, fault)
		}
		if r.Class > abi.ClassSampler {
			report(CodeValue, "has the unknown type "+r.Class.String(), "use a D3D12_DESCRIPTOR_RANGE_TYPE")
		}
		if !mixed && (r.Class == abi.ClassSampler) != (p.Ranges[0].Class == abi.ClassSampler) {
			mixed = true
			report(CodeMixedTable, "puts samplers and views in one table, but they live in different heaps", "give the samplers a table of their own")
		}
		if fault, fix := flagFault(r.Flags, rangeFlagWords, r.Class == abi.ClassSampler); fault != "" {
			report(CodeFlags, fault, fix)
		}
		if r.Offset != abi.OffsetAppend {
			next = uint64(r.Offset)
		}
		if fault, fix := extentFault(&p.Ranges[i], next); fault != "" {
			report(CodeRange, fault, fix)
		}
		next += uint64(r.Count)
		if r.Count == abi.Unbounded {
			next = math.MaxUint32 + 1
		}
	}
}

// extentFault says why r cannot lie at the given offset in its table, if it cannot.
func extentFault(r *abi.DescriptorRange, offset uint64) (fault, fix string) {
	const end = math.MaxUint32 + 1
	switch {
	case r.Count == 0:
		return "has no descriptors", "make numDescriptors at least 1, or remove the range"
	case offset >= end:
		return "is appended after a range that has no end", "put the unbounded range last, or give this one an offset"
	case r.Count == abi.Unbounded:
	case uint64(r.Register)+uint64(r.Count) > end:
		return fmt.Sprintf("has %d descriptors, which run past the last register", r.Count), "lower numDescriptors, or make it unbounded"
	case offset+uint64(r.Count) > end:
		return fmt.Sprintf("has %d descriptors at offset %d, which run past the last offset", r.Count, offset), "lower numDescriptors or the offset"
	}
	return "", ""
}

func (v *validator) slot(slot rootslot.Slot, rs *abi.RootSignature) {
	if slot.Space >= firstReservedSpace {
		v.report(CodeReservedSpace, slot.Pos, fmt.Sprintf("use a space below %d", uint32(firstReservedSpace)),
			"the space of %v is reserved for the system", slot)
	}
	if slot.Kind == rootslot.StaticSampler {
		v.sampler(slot, &rs.Samplers[slot.Index])
	}
}

func (v *validator) sampler(slot rootslot.Slot, s *abi.StaticSampler) {
	require := func(ok bool, field string, value any, allowed string) {
		if !ok {
			v.report(CodeStaticSampler, s.Pos, "make it "+allowed, "%v has %s=%v", slot, field, value)
		}
	}
	if s.Visibility > abi.VisibilityMesh {
		v.report(CodeValue, s.Pos, "use a D3D12_SHADER_VISIBILITY", "%v has the unknown visibility %v", slot, s.Visibility)
	}
	_, named := samplingWords.name(uint32(s.Filter &^ filterReduction))
	require(named || s.Filter&^filterReduction == filterAnisotropicMipPoint, "filter", s.Filter, "a D3D12_FILTER")
	for i, mode := range [...]abi.AddressMode{s.AddressU, s.AddressV, s.AddressW} {
		_, named := addressWords.name(uint32(mode))
		require(named, [...]string{"addressU", "addressV", "addressW"}[i], mode, "a D3D12_TEXTURE_ADDRESS_MODE")
	}
	require(s.MipLODBias >= -16 && s.MipLODBias <= 15.99, "mipLODBias", s.MipLODBias, "from -16 to 15.99")
	require(s.MaxAnisotropy <= 16, "maxAnisotropy", s.MaxAnisotropy, "from 0 to 16")
	require(!math.IsNaN(float64(s.MinLOD)), "minLOD", s.MinLOD, "a number")
	require(!math.IsNaN(float64(s.MaxLOD)), "maxLOD", s.MaxLOD, "a number")
	require(s.Flags&^samplerFlags == 0, "flags", s.Flags, "a set of D3D12_SAMPLER_FLAGS")
	if _, named := comparisonWords.name(uint32(s.ComparisonFunc)); s.Filter&filterReduction == filterComparison && (!named || s.ComparisonFunc == 0) {
		v.report(CodeStaticSampler, s.Pos, "set comparisonFunc, for example to COMPARISON_LESS_EQUAL", "%v has a comparison filter and no comparison function", slot)
	}
}

func (v *validator) overlap(first, second rootslot.Slot) {
	d := v.report(CodeOverlap, second.Pos, "move one to other registers or another space, or give them different visibilities",
		"%v is bound twice: by %v, visible to %s, and by %v, visible to %s", first.Shared(second.Run),
		first, rootslot.Audience(first.Visibility), second, rootslot.Audience(second.Visibility))
	if first.Pos.Line != 0 {
		d.Notes = []abi.Note{{Pos: first.Pos, Message: "the first is here"}}
	}
}
