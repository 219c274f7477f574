package hostcheck

import (
	"github.com/dxabi/dxabi/cmd/internal/diagram"
	"github.com/dxabi/dxabi/fast/host"
)

// Comparisons gives a drawing for each pair that has a host struct.
func Comparisons(report *host.Report) (list []diagram.Comparison) {
	for _, p := range report.Pairs {
		if p.Host == nil {
			continue
		}
		var differences []diagram.Difference
		for _, m := range p.Mismatches {
			differences = append(differences, diagram.Difference{Finding: m.Finding, ShaderOffset: m.ShaderOffset, HostOffset: m.HostOffset})
		}
		padded := *p.Shader
		padded.Size = max(padded.Size, p.Stride)
		list = append(list, diagram.CompareHost(p.Name, &padded, p.Host, differences))
	}
	return list
}
