package fast

import (
	"sync"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/baked"
	"github.com/dxabi/dxabi/fast/container"
	"github.com/dxabi/dxabi/fast/intern"
	"github.com/dxabi/dxabi/fast/internal/arena"
	"github.com/dxabi/dxabi/fast/internal/dxbc"
	"github.com/dxabi/dxabi/fast/internal/dxil"
	"github.com/dxabi/dxabi/fast/internal/psv"
	"github.com/dxabi/dxabi/fast/internal/rdat"
	"github.com/dxabi/dxabi/fast/internal/spirv"
	"github.com/dxabi/dxabi/fast/internal/wire"
	"github.com/dxabi/dxabi/fast/rootsig"
)

// A Reflector reads containers and SPIR-V modules, reusing its memory from one to the
// next. The zero value is ready for use. It must not be copied, and go vet reports a copy.
type Reflector struct {
	_ [0]sync.Mutex // takes no room, and makes go vet's copylocks check apply

	shader abi.Shader
	names  intern.Strings

	file, companion container.File // the input, and [abi.Options.Reflection]
	module          dxil.Module
	pipeline        psv.Info
	dxil            dxil.Reader
	dxbc            dxbc.Reader
	rdat            rdat.Reader
	spirv           spirv.Reader
	rootSignatures  rootsig.Decoder
	embedded        baked.Reader

	// The memory behind the shader's lists.
	resources  []abi.Resource
	elements   []abi.SignatureElement
	functions  []abi.Function
	subobjects []abi.Subobject
	exports    arena.Arena[string]
}

// Detect reports whether data starts like a container or a SPIR-V module, which are
// what a [Reflector] reads. The file may still be truncated or corrupt.
func Detect(data []byte) bool { return container.Detect(data) || spirv.Detect(data) }

// reflectors serve [Reflect].
var reflectors = sync.Pool{New: func() any { return new(Reflector) }}

// Reflect is [Reflector.Reflect] for a caller that keeps the result: the shader is
// the caller's own, and shares nothing with data. Any goroutine may call it.
func Reflect(data []byte) (*abi.Shader, error) {
	r := reflectors.Get().(*Reflector)
	defer reflectors.Put(r)
	shader, err := r.Reflect(data)
	if err != nil {
		return nil, err
	}
	return shader.Clone(), nil
}

// Reflect reads everything about the container or SPIR-V module in data that needs
// no look at function bodies. The result is valid until the next call of any of r's methods.
func (r *Reflector) Reflect(data []byte) (*abi.Shader, error) {
	return r.ReflectWith(data, abi.Options{})
}

// ReflectWith is [Reflector.Reflect], and does what opts ask for besides. It
// refuses an [abi.Options.Reflection] whose stage, model, thread group size or
// resources are not the container's.
func (r *Reflector) ReflectWith(data []byte, opts abi.Options) (*abi.Shader, error) {
	if spirv.Detect(data) {
		err := r.spirv.Read(&r.shader, data, opts.Entry, &r.names)
		if err != nil {
			return nil, err
		}
		return &r.shader, nil
	}
	if err := r.file.Reset(data); err != nil {
		return nil, err
	}
	r.shader, r.module, r.pipeline = abi.Shader{Parts: r.file.Parts()}, dxil.Module{}, psv.Info{}
	r.rootSignatures.Reset()
	if err := r.readCode(opts); err != nil {
		return nil, err
	}
	if err := r.readEmbedded(); err != nil {
		return nil, err
	}
	if err := r.readSignatures(); err != nil {
		return nil, err
	}
	if r.shader.Stage == abi.StagePixel {
		r.describePixelInputs()
	}
	if err := r.readFeatures(); err != nil {
		return nil, err
	}
	if err := r.readRootSignature(); err != nil {
		return nil, err
	}
	if opts.Digest {
		r.shader.Digest = r.file.Digest()
	}
	return &r.shader, nil
}

// readCode reads the parts that depend on which compiler wrote the container.
func (r *Reflector) readCode(opts abi.Options) (err error) {
	r.shader.Origin, err = originOf(&r.file)
	if err != nil {
		return err
	}
	switch {
	case r.shader.Origin == abi.OriginDXIL:
		return r.readDXIL(opts)
	case len(opts.Reflection) > 0:
		return errForeign("the container is not of shader model 6")
	case r.shader.Origin == abi.OriginDXBC:
		return r.readDXBC()
	}
	return nil
}

func (r *Reflector) readFeatures() error {
	sfi := find(&r.file, "SFI0")
	if !sfi.found {
		if r.file.Bare() {
			r.shader.Missing |= abi.MissingFeatures
		}
		return nil
	}
	p := wire.NewPart(sfi.tag, sfi.data)
	flags := p.Record(0, 8, "the set of feature flags")
	r.shader.Features = abi.Features(flags.U32(4))<<32 | abi.Features(flags.U32(0))
	return p.Err()
}

func (r *Reflector) readRootSignature() (err error) {
	if blob, found := r.file.Find("RTS0"); found {
		r.shader.RootSignature, err = r.rootSignatures.Decode(blob)
	} else if r.file.Bare() {
		r.shader.Missing |= abi.MissingRootSignature
	}
	return err
}
