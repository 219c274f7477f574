package report

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/dxabi/dxabi/cmd/internal/display"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/check"
)

// StateObject gives what the host needs to create a ray-tracing state object and
// its shader tables. paint is a [display.Writer]'s Paint method.
func StateObject(s *check.StateObject, paint func(display.Style, string) string) []byte {
	p := page{paint: paint}
	isNode := func(e check.Export) bool { return e.Stage == abi.StageNode }
	switch {
	case len(s.Exports) == 0:
		fmt.Fprintln(&p.text, "The libraries export no ray-tracing shader, node or function.")
	case s.PayloadSize > 0 || !slices.ContainsFunc(s.Exports, isNode):
		fmt.Fprintf(&p.text, "The shader config needs %d bytes of payload and %d of attributes.\n", s.PayloadSize, s.AttributeSize)
	}
	if s.CallsUnknown {
		fmt.Fprintln(&p.text, "A library has no code, so what its functions call and pass was not checked or counted.")
	}
	t := newTable("name", "kind", "global", "local", "shader config", "pipeline config", ">record")
	for _, e := range s.Exports {
		kind := e.Stage.String()
		if e.HitGroup {
			kind = "hit group"
		} else if e.Stage == abi.StageLibrary {
			kind = "function"
		}
		t.add(e.Name, kind, e.GlobalRootSignature, e.LocalRootSignature, e.ShaderConfig, e.PipelineConfig, unlessZero(e.RecordSize))
	}
	p.section("Exports", "", t)
	return bytes.TrimPrefix(p.text.Bytes(), []byte("\n"))
}

// Needs gives what a project needs of a GPU, and which shader asks for each thing.
func Needs(needs []check.Need, paint func(display.Style, string) string) []byte {
	p := page{paint: paint}
	var t table
	for _, need := range needs {
		others := ""
		if need.Count > 1 {
			others = fmt.Sprintf(" and %d more", need.Count-1)
		}
		t.add(need.What, "for "+need.Shader+others)
	}
	p.section("The GPU must have", "", t)
	return bytes.TrimPrefix(p.text.Bytes(), []byte("\n"))
}
