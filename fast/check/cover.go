package check

import (
	"iter"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/rootslot"
)

// A user is a shader, or a function of a library, that needs resources bound.
type user struct {
	shader   *abi.Shader
	function *abi.Function // nil for the shader as a whole
	entry    *export       // in a state object, the shader that is or calls the function
	stage    abi.Stage
	severity abi.Severity // of a resource that is not served
}

func (u user) String() string {
	switch {
	case u.entry != nil && u.entry.Function == u.function:
		return u.entry.String()
	case u.entry != nil:
		return sprintf("%q, called from %v,", u.function.Name, u.entry)
	case u.function != nil:
		return sprintf("%q", u.function.Name)
	case u.stage == abi.StageNone:
		return "the source"
	}
	return "the " + u.stage.String() + " shader"
}

func (u user) pos() abi.Position {
	if u.function != nil {
		return in(u.shader, u.function.Pos)
	}
	return fileOf(u.shader)
}

func (u user) features() abi.Features {
	if u.function != nil {
		return u.function.Features
	}
	return u.shader.Features
}

// resources yields the resources that u uses.
func (u user) resources() iter.Seq[*abi.Resource] {
	return func(yield func(*abi.Resource) bool) {
		all := u.shader.Resources
		if u.function == nil {
			for i := range all {
				if !all[i].Unused && !yield(&all[i]) {
					return
				}
			}
			return
		}
		for _, i := range u.function.ResourceIndexes {
			if uint64(i) < uint64(len(all)) && !yield(&all[i]) {
				return
			}
		}
	}
}

// bind checks a shader, or each function of a library, against a global root signature.
func (c *checker) bind(s *abi.Shader, sig *signature) {
	if !sig.valid || isLoneSignature(s) || s.Origin == abi.OriginRootSignature {
		return
	}
	if s.Missing&abi.MissingResources != 0 {
		c.notChecked(s, "the file does not list its resources, so they were not checked against %s", sig.name)
	}
	if sig.Flags&abi.RootLocal != 0 && s.Stage != abi.StageNone {
		c.add(errorIf(s.Stage != abi.StageLibrary), CodeRootScope, sig.pos, "%s is local, and %s needs a global one", sig.name, s.File).
			fix("remove LOCAL_ROOT_SIGNATURE")
	}
	if s.Stage != abi.StageLibrary {
		c.bindUser(user{shader: s, stage: s.Stage, severity: errorIf(isKnownStage(s.Stage))}, sig, nil)
		if e := rootslot.FirstVertexInput(s); e != nil && sig.Flags&abi.RootAllowInputLayout == 0 {
			c.add(errorIf(c.creating || sig.RootSignature != s.RootSignature), CodeInputLayoutFlag, in(s, e.Pos), "the vertex shader takes %v from the input assembler, and %s does not allow an input layout", semanticOf(e), sig.name).
				also(sig.pos, "%s is here", sig.name).fix("add RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT)")
		}
		return
	}
	// Only a state object says which local root signature a function has.
	locals := rootslot.Locals(s)
	for i := range s.Functions {
		if !s.Functions[i].Internal {
			c.bindFunction(s, i, sig, locals)
		}
	}
}

func isKnownStage(stage abi.Stage) bool { return stage != abi.StageNone && stage <= abi.StageNode }

// bindFunction checks function i of a library, with those that it calls, against a global root
// signature. locals are the registers of the library's local ones.
func (c *checker) bindFunction(s *abi.Shader, i int, sig *signature, locals *rootslot.Index) {
	f := s.Functions[i]
	for callee := range s.Callees(i) {
		f.ResourceIndexes = slices.Concat(f.ResourceIndexes, callee.ResourceIndexes)
	}
	if f.Callees != nil {
		f.ResourceIndexes = slices.Compact(slices.Sorted(slices.Values(f.ResourceIndexes)))
	}
	if rootslot.TakesLocals(f.Stage) {
		c.bindUser(user{shader: s, function: &f, stage: f.Stage, severity: abi.SeverityWarning}, sig, locals)
	} else {
		c.bindUser(user{shader: s, function: &f, stage: f.Stage, severity: errorIf(isKnownStage(f.Stage))}, sig, nil)
	}
}

// bindUser follows DXC's RootSignatureVerifier::VerifyShader. It skips the
// registers in locals, which may be nil.
func (c *checker) bindUser(u user, sig *signature, locals *rootslot.Index) {
	_, deny := rootslot.Access(u.stage)
	denied := sig.Flags&deny != 0
	for r := range u.resources() {
		run, bound := rootslot.OfResource(r)
		if !bound || locals != nil && locals.Covering(rootslot.Needed(run)) != nil {
			continue
		}
		if denied {
			denied = false
			c.fail(CodeDeniedStage, in(u.shader, r.Pos), "%v uses %v, but %s denies the %v stage all access", u, named{r}, sig.name, u.stage).
				also(sig.pos, "%s is here", sig.name).fix("remove DENY_%s_SHADER_ROOT_ACCESS", upper(u.stage))
		}
		c.cover(u, r, run, sig)
	}
	c.heapFlags(u, sig)
}

// cover checks that one of the signatures serves r, which has the registers of run.
func (c *checker) cover(u user, r *abi.Resource, run rootslot.Run, sigs ...*signature) {
	visibility, _ := rootslot.Access(u.stage)
	need := rootslot.Needed(run)
	for _, sig := range sigs {
		if slot := sig.index(visibility).Covering(need); slot != nil {
			c.fit(u, r, sig, slot)
			return
		}
	}
	f := c.add(u.severity, CodeNotCovered, in(u.shader, r.Pos), "%v uses %v, which %v", u, named{r}, uncoveredBy(sigs))
	if !f.kept() {
		return
	}
	explain(f, need, visibility, sigs)
	if r.Binding == abi.BindingPredicted {
		f.note(abi.Position{}, "%q has no register of its own; %v is the one that DXC is expected to assign", r.Name, run)
	}
	if u.shader.Origin == abi.OriginSource && u.stage != abi.StageNone {
		f.note(abi.Position{}, "this goes by the source; if DXC optimizes a use away, check the container instead")
	}
	if u.function != nil && u.function.Pos.Line != 0 {
		f.also(u.pos(), "%v is declared here", u)
	}
}

type uncoveredBy []*signature

func (sigs uncoveredBy) String() string {
	switch len(sigs) {
	case 0:
		return "nothing covers: it has no root signature"
	case 1:
		return sigs[0].name + " does not cover"
	}
	return "neither " + sigs[0].name + " nor " + sigs[1].name + " covers"
}

// fit checks that the slot which covers r is of a kind that can serve it.
func (c *checker) fit(u user, r *abi.Resource, sig *signature, slot *rootslot.Slot) {
	pos, slotPos := in(u.shader, r.Pos), place(slot.Pos, sig.pos)
	switch slot.Kind {
	case rootslot.Descriptor:
		if r.Kind == abi.KindInvalid || r.Kind > abi.KindFeedbackTexture2DArray || rootslot.FitsDescriptor(r) {
			return
		}
		lacks := "format or size"
		if r.Counter {
			lacks = "counter"
		}
		c.add(u.severity, CodeRootDescriptorKind, pos, "%v uses %v, which %s binds by %v: that is a bare address, with no %s", u, named{r}, sig.name, slot, lacks).
			also(slotPos, "the root descriptor is here").fix("bind it with DescriptorTable(%s)", rangeText(slot.Run))
	case rootslot.StaticSampler:
		c.samplerKind(u, r, sig, slot)
	case rootslot.Constants:
		c.indexedConstants(u, r, sig, slot)
		have := 4 * uint64(sig.Parameters[slot.Index].Count)
		if need, exact := c.dataSize(r); need > have {
			bound := "at least "
			if exact {
				bound = ""
			}
			c.warn(CodeConstantsTooSmall, pos, "%v holds %s%d bytes, but %s gives it only %d, as the constants of parameter %d", named{r}, bound, need, sig.name, have, slot.Index).
				also(slotPos, "the root constants are here").fix("make num32BitConstants %s%d, or bind it with CBV", bound, (need+3)/4)
		}
	}
}

// samplerKind checks that a static sampler compares if, and only if, the shader's sampler does.
func (c *checker) samplerKind(u user, r *abi.Resource, sig *signature, slot *rootslot.Slot) {
	const reduction, comparison = 0x180, 0x80 // bits of a D3D12_FILTER
	compares := sig.Samplers[slot.Index].Filter&reduction == comparison
	if compares == r.Comparison || u.shader.Missing&abi.MissingState != 0 { // Without the code, nothing marks a comparison sampler.
		return
	}
	kind, fix := "does not compare", "give it a filter that starts with FILTER_COMPARISON_, and a comparisonFunc"
	if compares {
		kind, fix = "compares", "give it a filter without COMPARISON, or declare a SamplerComparisonState"
	}
	c.warn(CodeSamplerKind, in(u.shader, r.Pos), "%v uses %v, but the filter of %v in %s %s, so the result is undefined", u, named{r}, slot, sig.name, kind).
		also(place(slot.Pos, sig.pos), "the static sampler is here").fix("%s", fix)
}

// indexedConstants checks that a buffer of root constants is only read at fixed offsets.
func (c *checker) indexedConstants(u user, r *abi.Resource, sig *signature, slot *rootslot.Slot) {
	member, pos, hasArray := "", r.Pos, false
	seen := map[*abi.Struct]bool{}
	abi.Walk(r.Fields, func(m abi.Member) (enter bool) {
		if m.DynamicIndex && member == "" {
			member, pos = sprintf("%q of ", m.Path()), place(m.Pos, r.Pos)
		}
		hasArray = hasArray || len(m.Type.Dims) > 0
		enter, seen[m.Type.Struct] = !seen[m.Type.Struct], true
		return enter
	})
	switch s := u.shader; {
	case r.DynamicIndex:
		// Where functions share the buffer, or the analysis gave up, the index may belong to other
		// code. Local root constants are in a shader record, for which no specification has the rule.
		own := u.function == nil || sig.Flags&abi.RootLocal == 0 && c.usersOf(s, r) == 1
		// The runtime refuses only DXIL for it (vkd3d-proton's test_root_constant_indexing).
		certain := u.severity == abi.SeverityError && own && s.Origin != abi.OriginDXBC && !(s.Approximate && s.Origin == abi.OriginSource)
		c.add(errorIf(certain), CodeConstantsIndexed, in(s, pos), "%s%v is indexed by a value that is only known at run time, which root constants do not allow", member, named{r}).
			also(place(slot.Pos, sig.pos), "%s binds it as root constants here", sig.name).fix("bind it with CBV, or choose among its elements with constant indexes")
	case hasArray && s.Missing&abi.MissingNestedUsage != 0 && s.Origin == abi.OriginDXIL:
		c.notChecked(s, "the code was not read, so whether the root constants %q are indexed dynamically was not checked", r.Name)
	}
}

// usersOf gives how many of a library's functions use one of its resources.
func (c *checker) usersOf(library *abi.Shader, r *abi.Resource) int {
	if c.users[r] != 0 {
		return c.users[r]
	}
	counts := map[*abi.Resource]int{}
	for i := range library.Functions {
		for used := range (user{shader: library, function: &library.Functions[i]}).resources() {
			counts[used]++
		}
	}
	c.users = counts
	return counts[r]
}

// dataSize gives where a constant buffer's last member ends. Without the members,
// only the size in whole rows is known.
func (c *checker) dataSize(r *abi.Resource) (size uint64, exact bool) {
	size, known := c.dataEnds[r]
	if !known {
		for _, f := range r.Fields {
			size = max(size, uint64(f.Offset)+uint64(f.Type.Size))
		}
		if c.dataEnds == nil {
			c.dataEnds = map[*abi.Resource]uint64{}
		}
		c.dataEnds[r] = size
	}
	if size == 0 && r.Size >= 16 {
		return uint64(r.Size) - 12, false
	}
	return size, true
}

// heapFlags checks u against its global root signature.
func (c *checker) heapFlags(u user, sig *signature) {
	missing := rootslot.HeapFlags(u.features()) &^ sig.Flags
	for _, heap := range [...]struct {
		flag               abi.RootFlags
		variable, flagName string
	}{
		{abi.RootResourceHeapIndexed, "ResourceDescriptorHeap", "CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED"},
		{abi.RootSamplerHeapIndexed, "SamplerDescriptorHeap", "SAMPLER_HEAP_DIRECTLY_INDEXED"},
	} {
		if missing&heap.flag != 0 {
			c.add(errorIf(isKnownStage(u.stage) && u.stage != abi.StageLibrary), CodeHeapFlag, place(sig.pos, u.pos()), "%v indexes %s, which %s does not allow", u, heap.variable, sig.name).
				also(u.pos(), "%v is here", u).fix("add %s to RootFlags", heap.flagName)
		}
	}
}
