package diff

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// noteUnseen lists what was not compared, unless neither shader can have any of it.
func (c *comparison) noteUnseen() {
	note := func(what abi.Missing, matters func(*abi.Shader) bool, subject, advice string) {
		if c.sees(what) || !matters(c.old) && !matters(c.new) {
			return
		}
		holder := "neither shader holds them"
		if c.new.Missing&what == 0 {
			holder = "the old shader does not hold them"
		} else if c.old.Missing&what == 0 {
			holder = "the new shader does not hold them"
		}
		c.Unseen = append(c.Unseen, subject+" are unseen: "+holder+advice)
	}
	always := func(*abi.Shader) bool { return true }
	note(abi.MissingResources, always, "resources", "")
	note(abi.MissingNames, func(s *abi.Shader) bool { return len(s.Resources) > 0 }, "resource names", ", so resources are matched by register")
	note(abi.MissingLayouts, func(s *abi.Shader) bool { return len(s.Resources) > 0 }, "buffer members and element types", "; source or unstripped reflection would show them")
	if hasNoEntry(c.old) || hasNoEntry(c.new) {
		c.Unseen = append(c.Unseen, "entry points are unseen: source was read without a profile (-T)")
		if len(c.old.Resources)+len(c.old.Types)+len(c.new.Resources)+len(c.new.Types) == 0 {
			c.Unseen = append(c.Unseen, "structs that no buffer holds are unseen: name them with --type")
		}
	} else {
		note(abi.MissingSignatures, always, "inputs and outputs", "")
	}
	note(abi.MissingRootSignature, always, "root signatures", "")
	note(abi.MissingFunctions, always, "exports and subobjects", "")
	note(abi.MissingState, hasStateForHost, "input patches, input primitives and work graph nodes", "")
	note(abi.MissingCalls, func(s *abi.Shader) bool { return exports(s, abi.StageRayGeneration) }, "the sizes passed to TraceRay", "")
	note(abi.MissingTypes, hasUndeclaredData, "members of data in descriptor heaps and byte-address buffers", "; source would show them")
	if !c.both(abi.OriginSource) { // where the types say more than the views would
		note(abi.MissingHeap, indexesHeap, "descriptor heap views", "")
	} else if indexesHeap(c.old) || indexesHeap(c.new) {
		c.Unseen = append(c.Unseen, "the kinds of descriptor heap views are not listed from source; containers would show them")
	}
	if c.sees(abi.MissingHeap) && (hasTypedView(c.old) || hasTypedView(c.new)) {
		c.Unseen = append(c.Unseen, "element types of textures and typed buffers in descriptor heaps are unseen: a heap view does not hold them")
	}
	c.noteUnread()
}

// noteUnread lists what the new shader's stages have that one of the shaders does not hold.
func (c *comparison) noteUnread() {
	if lacksPassedMembers(c.old) || lacksPassedMembers(c.new) {
		c.Unseen = append(c.Unseen, "members of payloads, hit attributes and node records are unseen: only source has them, so their sizes are compared")
	}
	if exports(c.new, abi.StageVertex, abi.StagePixel) {
		c.Unseen = append(c.Unseen, "inputs and outputs of a library's vertex and pixel shaders are unseen: compare them once linked")
	}
}

func lacksPassedMembers(s *abi.Shader) bool {
	return s.PayloadSize != 0 && s.Payload == nil || slices.ContainsFunc(s.Functions, func(f abi.Function) bool {
		return f.PayloadSize != 0 && f.Payload == nil || f.AttributeSize != 0 && f.Attributes == nil ||
			f.Node != nil && f.Node.Input.Size != 0 && f.Node.Input.Type == nil
	})
}

// hasStateForHost reports whether s is of a stage with state that can break a host.
func hasStateForHost(s *abi.Shader) bool {
	return s.Stage == abi.StageHull || s.Stage == abi.StageGeometry || exports(s, abi.StageNode)
}

func hasTypedView(s *abi.Shader) bool {
	return slices.ContainsFunc(s.Heap, func(v abi.HeapView) bool { return v.Kind >= abi.KindTexture1D && v.Kind <= abi.KindTypedBuffer })
}

// exports reports whether s is a library with a function of one of the stages.
func exports(s *abi.Shader, stages ...abi.Stage) bool {
	return slices.ContainsFunc(s.Functions, func(f abi.Function) bool { return slices.Contains(stages, f.Stage) })
}

func hasNoEntry(s *abi.Shader) bool {
	return s.Origin == abi.OriginSource && s.Stage == abi.StageNone && s.Missing&abi.MissingSignatures != 0
}

func indexesHeap(s *abi.Shader) bool {
	return s.Features&abi.FeatureResourceHeapIndexing != 0 || len(s.Heap) > 0
}

// hasUndeclaredData reports whether s may read structs that no resource declares.
func hasUndeclaredData(s *abi.Shader) bool {
	holdsStructs := func(v abi.HeapView) bool {
		return v.Kind == abi.KindStructuredBuffer || v.Kind == abi.KindRawBuffer || v.Kind == abi.KindCBuffer || v.Kind == abi.KindTBuffer
	}
	if s.Missing&abi.MissingTypes == 0 {
		return len(usedTypes(s)) > 0
	}
	return s.Missing&abi.MissingHeap != 0 && indexesHeap(s) ||
		slices.ContainsFunc(s.Heap, holdsStructs) ||
		slices.ContainsFunc(s.Resources, func(r abi.Resource) bool { return r.Kind == abi.KindRawBuffer })
}
