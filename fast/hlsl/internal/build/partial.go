package build

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
)

// Partial gives what is certain of a unit that has errors. As for a header, it
// lists every resource and predicts no register. A buffer has only the members
// before the first that was refused.
func (b *Builder) Partial(text *source.Text, unit *sema.Unit, opts Options) *abi.Shader {
	for _, r := range unit.Resources {
		if r.Gap != 0 {
			r.Members = r.Members[:r.Gap-1]
		}
	}
	b.start(text, unit, opts)
	b.header()
	b.describeResources()
	b.dataTypes()
	b.declarations()
	return &b.shader
}
