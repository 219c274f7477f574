package build

import (
	"cmp"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/flow"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// missingWithoutCode is what is not known of a source that has no entry point.
const missingWithoutCode = abi.MissingUsage | abi.MissingNestedUsage | abi.MissingGroupShared | abi.MissingCalls

// A usage says what is read of a buffer, or of one of its members at any depth.
type usage struct {
	whole, some bool     // whether all of it is read, and whether any part is
	dynamic     bool     // it is indexed at run time
	parts       []*usage // by member or field
}

// analyze starts on the code of the unit. exports are those of a library.
func (b *Builder) analyze(exports []export) {
	opts := flow.Options{StrictFloats: b.opts.StrictFloats, Unoptimized: b.opts.Unoptimized, PreciseOutputs: b.opts.PreciseOutputs, OnlyShaders: true}
	for _, e := range exports {
		opts.Exports, opts.OnlyShaders = append(opts.Exports, e.function), opts.OnlyShaders && e.stage != abi.StageLibrary
	}
	b.analyzer.Reset(b.text, b.unit, opts)
	b.usages = append(b.usages[:0], make([]usage, len(b.declared))...)
	b.usageArena.Reset()
}

// run analyzes a function. It marks the resources that it reaches, and leaves the whole result in b.reach.
func (b *Builder) run(fn *sema.Function) {
	b.roots = append(b.roots, fn)
	b.analyzer.Reach(&b.reach, fn)
	if b.opts.Vulkan != nil {
		b.keepAsSPIRVOpt(fn)
	}
	for _, r := range b.reach.Resources {
		b.shader.Resources[r.Index].Unused = false
	}
	for _, r := range b.reach.Counters {
		if out := &b.shader.Resources[r.Index]; out.Kind == abi.KindStructuredBuffer && out.Class == abi.ClassUAV {
			out.Counter = true
		}
	}
	for _, m := range b.reach.Members {
		if !m.Dynamic || m.Resource.Class == abi.ClassCBV { // any index is as good for a texture buffer
			b.noteMember(m)
		}
	}
	b.shader.Features |= b.reach.Features
	b.shader.Approximate = b.shader.Approximate || b.reach.Approximate
	b.uses = append(b.uses, b.reach.Uses...)
}

func (b *Builder) noteMember(m flow.Member) {
	u := &b.usages[m.Resource.Index]
	u.dynamic = u.dynamic || m.Dynamic
	for _, index := range m.Path {
		u.some = u.some || !m.Dynamic
		if missing := int(index) + 1 - len(u.parts); missing > 0 {
			u.parts = append(u.parts, make([]*usage, missing)...)
		}
		if u.parts[index] == nil {
			u.parts[index] = b.usageArena.New(usage{})
		}
		u = u.parts[index]
	}
	u.whole, u.dynamic = u.whole || !m.Dynamic, u.dynamic || m.Dynamic
}

// markMembers marks the members of the buffers that are not read, and those that are indexed dynamically.
func (b *Builder) markMembers() {
	if b.isHeader {
		return
	}
	for i, r := range b.declared {
		out, u := &b.shader.Resources[i], b.usages[i]
		if out.Kind != abi.KindCBuffer && out.Kind != abi.KindTBuffer {
			continue
		}
		u.whole = !out.Unused && !u.some // its handle goes where it cannot be followed
		out.DynamicIndex = u.dynamic
		out.Fields = b.markFields(out.Fields, u, u.whole, len(r.Members), func(i int) (string, *types.Type) {
			return b.memberName(&r.Members[i]), r.Members[i].Type
		})
	}
}

// markFields gives a copy of fields, marked by the parts of u. They lay out the n members
// that declared gives, in order, but may leave out some that take no room.
func (b *Builder) markFields(fields []abi.Field, u usage, allRead bool, n int, declared func(int) (string, *types.Type)) []abi.Field {
	fields = b.markedFields.Copy(fields)
	next := 0
	for i := range n {
		name, t := declared(i)
		if next == len(fields) || fields[next].Name != name {
			continue
		}
		f, part := &fields[next], usage{}
		next++
		if i < len(u.parts) && u.parts[i] != nil {
			part = *u.parts[i]
		}
		f.Unused, f.DynamicIndex = !allRead && !part.whole && !part.some, part.dynamic
		t = t.Innermost()
		if f.Unused || len(part.parts) == 0 || f.Type.Struct == nil || t.Kind != types.KindStruct {
			continue
		}
		own := *f.Type.Struct
		own.Fields = b.markFields(own.Fields, part, allRead || part.whole, len(t.Record.Fields), func(i int) (string, *types.Type) {
			return b.unit.Layouts.FieldName(t.Record.Fields[i]), t.Record.Fields[i].Type
		})
		f.Type.Struct = &own
	}
	return fields
}

// noteState adds to an entry point's state what the function that has just been analyzed uses.
func (b *Builder) noteState(state *abi.StageState, fn *sema.Function) {
	state.GroupSharedSize = max(state.GroupSharedSize, b.reach.GroupShared)
	for _, c := range b.reach.Inputs {
		state.ViewID = state.ViewID || b.isViewID(&fn.Params[c.Parameter].Field, int64(c.Index))
	}
}

// isViewID reports whether a component of a parameter or field has the semantic SV_ViewID.
func (b *Builder) isViewID(f *types.Field, component int64) bool {
	if f.Semantic != 0 || f.Kind != types.KindStruct {
		return b.hasSemantic(*f, "SV_ViewID")
	}
	for i := range f.Record.Fields {
		inner := &f.Record.Fields[i]
		if component < inner.Components() {
			return b.isViewID(inner, component)
		}
		component -= inner.Components()
	}
	return false
}

// rayCalls describes the distinct ray-tracing calls of the function that has just been analyzed.
func (b *Builder) rayCalls() (list []abi.RayCall) {
	calls, seen := b.reach.Calls, map[flow.Call]bool{}
	slices.SortFunc(calls, func(x, y flow.Call) int { return b.text.Compare(x.Pos, y.Pos) })
	for _, call := range calls {
		key := flow.Call{Kind: call.Kind, Type: call.Type}
		if seen[key] || call.Type.HasObjects() {
			continue
		}
		seen[key] = true
		t := b.structOf(types.Field{Declared: types.Declared{Type: call.Type}, Pos: call.Pos})
		if t != nil {
			list = append(list, abi.RayCall{Kind: call.Kind, Size: t.Size, Type: t, Pos: b.text.Position(call.Pos)})
		}
	}
	slices.SortStableFunc(list, func(x, y abi.RayCall) int { return cmp.Or(cmp.Compare(x.Kind, y.Kind), cmp.Compare(x.Size, y.Size)) })
	return list
}

// A componentUse is what an entry point reads of its inputs and writes of its outputs.
type componentUse struct {
	read, written []flow.Component
	unknown       bool
}

// componentUse copies the used inputs and outputs of the function that has just been analyzed.
func (b *Builder) componentUse() componentUse {
	return componentUse{slices.Clone(b.reach.Inputs), slices.Clone(b.reach.Outputs), b.reach.NoComponents}
}

// componentsOf gives those in a list that belong to one parameter.
func componentsOf(list []flow.Component, parameter int) (indexes []uint32) {
	for _, c := range list {
		if int(c.Parameter) == parameter {
			indexes = append(indexes, uint32(c.Index))
		}
	}
	return indexes
}
