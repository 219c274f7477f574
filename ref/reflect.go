package ref

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/dxbc"
	"github.com/dxabi/dxabi/ref/internal/dxil"
	"github.com/dxabi/dxabi/ref/internal/psv"
	"github.com/dxabi/dxabi/ref/internal/spirv"
	"github.com/dxabi/dxabi/ref/internal/wire"
	"github.com/dxabi/dxabi/ref/rootsig"
)

// Reflect reads everything about the container or SPIR-V module in data that needs
// no look at function bodies. An error is an [*abi.FormatError].
func Reflect(data []byte) (*abi.Shader, error) { return ReflectWith(data, abi.Options{}) }

// ReflectWith is [Reflect], and does what opts ask for besides.
func ReflectWith(data []byte, opts abi.Options) (*abi.Shader, error) {
	if spirv.Detect(data) {
		return spirv.Read(data, opts.Entry)
	}
	f, err := open(data)
	if err != nil {
		return nil, err
	}
	r := &reflection{file: f, opts: opts, Shader: &abi.Shader{Parts: f.Parts()}}
	for _, step := range []func() error{r.code, r.embedded, r.signatures, r.pixelInputs, r.features, r.rootSignature} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	if opts.Digest {
		r.Digest = f.Digest()
	}
	return r.Shader, nil
}

// A reflection is a shader that is being filled in from a file.
type reflection struct {
	*abi.Shader
	file     file
	opts     abi.Options
	pipeline psv.Info
	metadata dxil.Module
	program  dxbc.Program
}

func (r *reflection) code() (err error) {
	r.Origin, err = r.file.origin()
	if err != nil {
		return err
	}
	if r.Origin != abi.OriginDXIL && len(r.opts.Reflection) > 0 {
		return foreign("the container is not of shader model 6")
	}
	switch r.Origin {
	case abi.OriginDXIL:
		return r.dxil()
	case abi.OriginDXBC:
		return r.dxbc()
	}
	return nil
}

func (r *reflection) features() error {
	if !r.file.has("SFI0") {
		if r.file.Bare() { // -Fre leaves it out.
			r.Missing |= abi.MissingFeatures
		}
		return nil
	}
	p := &wire.Part{Tag: fourCC("SFI0"), Data: r.file.part("SFI0")}
	r.Features = abi.Features(wire.Read[uint64](p, p.All(), 0, "the set of feature flags"))
	return p.Err
}

func (r *reflection) rootSignature() (err error) {
	switch {
	case r.file.has("RTS0"):
		r.RootSignature, err = rootsig.Decode(r.file.part("RTS0"))
	case r.file.Bare(): // -Fre leaves it out.
		r.Missing |= abi.MissingRootSignature
	}
	return err
}
