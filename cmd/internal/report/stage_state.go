package report

import (
	"fmt"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// stateFacts describes the state of a stage in a few phrases.
func stateFacts(s *abi.StageState) (facts []string) {
	add := func(applies bool, format string, args ...any) {
		if applies {
			facts = append(facts, fmt.Sprintf(format, args...))
		}
	}
	g, t, m, w := s.Geometry, s.Tessellation, s.Mesh, s.WaveSize
	add(g.Input != abi.PrimitiveNone, "%v input", g.Input)
	add(g.MaxVertices != 0, "%v output of up to %d vertices", g.Output, g.MaxVertices)
	add(g.Instances > 1, "%d instances", g.Instances)
	add(t.Domain != abi.DomainNone, "%v domain", t.Domain)
	add(t.InputControlPoints != 0, "%d control points in", t.InputControlPoints)
	add(t.Topology != abi.TopologyNone, "%d out, %v partitioning, %v output", t.OutputControlPoints, t.Partitioning, t.Topology)
	add(m != abi.Mesh{}, "up to %d vertices and %d %vs", m.MaxVertices, m.MaxPrimitives, m.Topology)
	add(w.Min != 0 && w.Max == 0, "wave size %d", w.Min)
	add(w.Max != 0, "wave size %d to %d", w.Min, w.Max)
	add(w.Preferred != 0, "%d preferred", w.Preferred)
	add(s.GroupSharedSize != 0, "%d bytes groupshared", s.GroupSharedSize)
	add(s.EarlyDepthStencil, "early depth and stencil")
	add(s.SampleFrequency, "runs for each sample")
	add(s.ViewID, "reads the view ID")
	return facts
}

// callFacts gives what a function passes, as in "TraceRay(16 bytes)".
func callFacts(calls []abi.RayCall) string {
	var facts []string
	for _, call := range calls {
		facts = append(facts, fmt.Sprintf("%v(%s)", call.Kind, dataName(call.Type, call.Size)))
	}
	return strings.Join(facts, ", ")
}

// dataName reads like "Tile, 4 bytes", or "4 bytes" if the struct is not known.
func dataName(t *abi.Type, size uint32) string {
	switch {
	case size == 0:
		return "empty"
	case t == nil:
		return byteCount(size)
	}
	return t.Name() + ", " + byteCount(size)
}

// nodes lists a work graph's nodes, and then its edges.
func (p *page) nodes(functions []abi.Function) {
	nodes := newTable("node", "function", "launch", "grid", "input", "notes")
	edges := newTable("from", "to", "record", "at most", "notes")
	for i := range functions {
		n := functions[i].Node
		if n == nil {
			continue
		}
		grid := ""
		if n.DispatchGrid != [3]uint32{} {
			grid = dimensions(n.DispatchGrid)
		} else if n.MaxDispatchGrid != [3]uint32{} {
			grid = "up to " + dimensions(n.MaxDispatchGrid)
		}
		nodes.add(n.ID.String(), functions[i].Name, n.Launch.String(), grid, dataName(n.Input.Type, n.Input.Size), nodeNotes(n))
		for _, out := range n.Outputs {
			most := number(out.MaxRecords)
			if out.SharesMaxRecords && uint64(out.MaxRecordsOf) < uint64(len(n.Outputs)) {
				most = "shared with " + n.Outputs[out.MaxRecordsOf].To.String()
			}
			edges.add(n.ID.String(), out.To.String(), dataName(out.Type, out.Size), most, outputNotes(&out))
		}
	}
	p.section("Nodes", "", nodes)
	p.section("Node outputs", "", edges)
}

func nodeNotes(n *abi.Node) string {
	var list notes
	list.add(n.ProgramEntry, "program entry")
	list.add(n.Input.MaxRecords != 0, "up to "+number(n.Input.MaxRecords)+" records")
	list.add(n.Input.Writable, "writable input")
	list.add(n.Input.Grid.Components != 0, "grid at offset "+number(n.Input.Grid.Offset))
	list.add(n.MaxRecursionDepth != 0, "recursion depth "+number(n.MaxRecursionDepth))
	list.add(n.ShareInputOf.Name != "", "shares the input of "+n.ShareInputOf.String())
	list.add(n.LocalRootIndex >= 0, fmt.Sprint("local root arguments ", n.LocalRootIndex))
	return list.String()
}

func outputNotes(out *abi.NodeOutput) string {
	var list notes
	list.add(out.ArraySize == abi.Unbounded, "unbounded array")
	list.add(out.ArraySize != abi.Unbounded && out.ArraySize != 0, "array of "+number(out.ArraySize))
	list.add(out.AllowSparse, "sparse")
	return list.String()
}

// passedStructs lists the members of each payload, attribute struct and record once.
func (p *page) passedStructs(s *abi.Shader) {
	seen := map[string]bool{}
	list := func(role string, t *abi.Type) {
		if t == nil || t.Struct == nil || seen[role+t.Name()] {
			return
		}
		seen[role+t.Name()] = true
		p.members(role+" "+t.Name(), byteCount(t.Size), t.Struct.Fields, false)
	}
	list("Payload", s.Payload)
	for i := range s.Functions {
		f := &s.Functions[i]
		list("Payload", f.Payload)
		list("Attributes", f.Attributes)
		for _, call := range f.Calls {
			if call.Kind.PassesAttributes() {
				list("Attributes", call.Type)
			} else {
				list("Payload", call.Type)
			}
		}
		if f.Node != nil {
			list("Record", f.Node.Input.Type)
			for _, out := range f.Node.Outputs {
				list("Record", out.Type)
			}
		}
	}
}
