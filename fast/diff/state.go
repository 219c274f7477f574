package diff

import (
	"fmt"

	"github.com/dxabi/dxabi/fast/abi"
)

// state compares what two entry points fix about their stage. The host chooses the
// primitive topology, so that can break it. The rest lies between shaders.
func (c *comparison) state(path string, old, new *abi.StageState) {
	if c.sees(abi.MissingGroupShared) && c.sameProducer() {
		compare(c, harmless, Resized, path, "groupshared size", old.GroupSharedSize, new.GroupSharedSize)
	}
	if !c.sees(abi.MissingState) {
		return
	}
	compare(c, breaks, Changed, path, "input primitive", old.Geometry.Input, new.Geometry.Input)
	compare(c, harmless, Changed, path, "output primitive", old.Geometry.Output, new.Geometry.Output)
	compare(c, harmless, Changed, path, "maximum vertex count", old.Geometry.MaxVertices, new.Geometry.MaxVertices)
	compare(c, harmless, Changed, path, "instance count", old.Geometry.Instances, new.Geometry.Instances)

	was, is := &old.Tessellation, &new.Tessellation
	isHull := is.Partitioning != abi.PartitioningNone
	compare(c, verdict(isHull), Changed, path, "number of input control points", was.InputControlPoints, is.InputControlPoints)
	compare(c, harmless, Changed, path, "number of output control points", was.OutputControlPoints, is.OutputControlPoints)
	compare(c, harmless, Changed, path, "domain", was.Domain, is.Domain)
	compare(c, harmless, Changed, path, "partitioning", was.Partitioning, is.Partitioning)
	compare(c, harmless, Changed, path, "output topology", was.Topology, is.Topology)

	compare(c, harmless, Changed, path, "output topology", old.Mesh.Topology, new.Mesh.Topology)
	compare(c, harmless, Changed, path, "maximum vertex count", old.Mesh.MaxVertices, new.Mesh.MaxVertices)
	compare(c, harmless, Changed, path, "maximum primitive count", old.Mesh.MaxPrimitives, new.Mesh.MaxPrimitives)

	compare(c, harmless, Changed, path, "wave size", waveSizeText(old.WaveSize), waveSizeText(new.WaveSize))
	compare(c, harmless, Changed, path, "earlydepthstencil", old.EarlyDepthStencil, new.EarlyDepthStencil)
	compare(c, harmless, Changed, path, "running for each sample", old.SampleFrequency, new.SampleFrequency)
	compare(c, harmless, Changed, path, "use of SV_ViewID", old.ViewID, new.ViewID)
}

func waveSizeText(w abi.WaveSize) string {
	switch {
	case w.Min == 0:
		return "any"
	case w.Max == 0:
		return fmt.Sprint(w.Min)
	case w.Preferred == 0:
		return fmt.Sprintf("%d-%d", w.Min, w.Max)
	}
	return fmt.Sprintf("%d-%d (%d preferred)", w.Min, w.Max, w.Preferred)
}

// passedData compares the members of a payload, of hit attributes or of a record,
// which only source has. Unless the host writes the data, no change of them breaks it.
func (c *comparison) passedData(v verdict, path string, old, new *abi.Type) {
	if old == nil || new == nil {
		return
	}
	first := len(c.Changes)
	c.value(scope{path: path, room: old.Size}, old, new)
	for i := first; i < len(c.Changes) && v == harmless; i++ {
		c.Changes[i].Breaking = false
	}
}

// rayCalls compares the most that a function passes to each ray-tracing intrinsic,
// which the host's shader config must allow for.
func (c *comparison) rayCalls(path string, old, new []abi.RayCall) {
	if !c.sees(abi.MissingCalls) {
		return
	}
	largest := func(calls []abi.RayCall, kind abi.RayCallKind) (size uint32) {
		for _, call := range calls {
			if call.Kind == kind {
				size = max(size, call.Size)
			}
		}
		return size
	}
	for kind := abi.CallTraceRay; kind <= abi.CallHitObjectGetAttributes; kind++ {
		was, is := largest(old, kind), largest(new, kind)
		limited := kind != abi.CallShader // no shader config limits a callable shader's parameter
		compare(c, verdict(limited && is > was), Resized, path, "the most bytes passed to "+kind.String(), was, is)
	}
}

// node compares two nodes of a work graph, either of which may be nil.
func (c *comparison) node(path string, old, new *abi.Node) {
	if old == nil || new == nil || !c.sees(abi.MissingState) {
		return
	}
	compare(c, breaks, Renamed, path, "node ID", old.ID, new.ID)
	compare(c, breaks, Changed, path, "launch type", old.Launch, new.Launch)
	compare(c, verdict(old.ProgramEntry), Changed, path, "being a program entry", old.ProgramEntry, new.ProgramEntry)
	compare(c, breaks, Changed, path, "local root arguments index", old.LocalRootIndex, new.LocalRootIndex)
	compare(c, harmless, Changed, path, "dispatch grid", gridText(old.DispatchGrid), gridText(new.DispatchGrid))
	compare(c, breaks, Changed, path, "maximum dispatch grid", gridText(old.MaxDispatchGrid), gridText(new.MaxDispatchGrid))
	compare(c, harmless, Changed, path, "maximum recursion depth", old.MaxRecursionDepth, new.MaxRecursionDepth)
	compare(c, harmless, Changed, path, "node whose input it shares", fmt.Sprintf("%q", old.ShareInputOf), fmt.Sprintf("%q", new.ShareInputOf))
	// The host may send records to any node that no other library's node feeds.
	c.nodeRecord(breaks, path+".input", &old.Input, &new.Input)

	m := newMatching(old.Outputs, new.Outputs)
	pairBy(m, func(o *abi.NodeOutput) abi.NodeID { return o.To })
	for o := range m.added {
		c.record(harmless, Added, path, "", o.To.String(), "now sends records to "+o.To.String())
	}
	for o := range m.removed {
		c.record(harmless, Removed, path, o.To.String(), "", "no longer sends records to "+o.To.String())
	}
	for old, new := range m.pairs {
		at := path + ".output to " + new.To.String()
		compare(c, harmless, Resized, at, "array size", countText(old.ArraySize), countText(new.ArraySize))
		compare(c, harmless, Changed, at, "allowing sparse nodes", old.AllowSparse, new.AllowSparse)
		c.nodeRecord(harmless, at, &old.NodeRecord, &new.NodeRecord)
	}
}

func (c *comparison) nodeRecord(v verdict, path string, old, new *abi.NodeRecord) {
	c.passedData(v, path, old.Type, new.Type)
	compare(c, v, Resized, path, "record size", old.Size, new.Size)
	compare(c, harmless, Changed, path, "maximum number of records", old.MaxRecords, new.MaxRecords)
	compare(c, v, Moved, path, "SV_DispatchGrid", recordGridText(old.Grid), recordGridText(new.Grid))
}

func gridText(size [3]uint32) string { return fmt.Sprintf("%dx%dx%d", size[0], size[1], size[2]) }

func recordGridText(g abi.RecordGrid) string {
	if g.Components == 0 {
		return "none"
	}
	return fmt.Sprintf("%v%d at offset %d", g.Type, g.Components, g.Offset)
}
