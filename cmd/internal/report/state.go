package report

import (
	"fmt"

	"github.com/dxabi/dxabi/cmd/internal/display"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/check"
)

// StateObject gives what the host needs to create a ray-tracing state object and
// its shader tables. paint is a [display.Writer]'s Paint method.
func StateObject(s *check.StateObject, paint func(display.Style, string) string) []byte {
	p := page{paint: paint}
	fmt.Fprintf(&p.text, "The shader config needs %d bytes of payload and %d of attributes.\n", s.PayloadSize, s.AttributeSize)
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
	return p.text.Bytes()
}
