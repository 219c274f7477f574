package check

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// Options describe the host program's side of the interface.
type Options struct {
	// RootSignature is the one that the host passes when it creates the
	// pipeline. In a state object it is the host's default global root signature.
	RootSignature *abi.RootSignature
	// Subobjects are those that the host creates for a state object. Their
	// associations, default ones too, override those in the libraries.
	Subobjects []abi.Subobject
	// Collection checks the libraries as a collection, which may leave functions,
	// associations and root signatures to a later state object.
	Collection bool

	// InputLayout and RenderTargets are those of a raster or mesh pipeline. Each is
	// checked unless it is nil.
	InputLayout   []InputElement
	RenderTargets []RenderTarget
	// RasterizedStream is the stream of a geometry shader that the pixel shader links with.
	RasterizedStream uint32
	// Device is the least capable GPU that must run the shaders, or nil.
	Device *Device
	// Rules are the codes of the findings to report besides the usual ones:
	// [CodeImplicitPadding] and [CodeSDL].
	Rules []abi.Code

	prepared *preparedHost
}

// Shader checks one shader, library or lone root signature. Of opts it uses only
// RootSignature, Device and Rules. A library's subobjects cause at most warnings here, since
// the host may override them. A shader for Vulkan is checked by Vulkan's rules instead.
func Shader(s *abi.Shader, opts Options) abi.Diagnostics {
	c := checker{host: opts.prepared}
	if isVulkan(s) {
		c.vulkanShader(s)
		c.optional(s, opts)
		return c.list
	}
	own := c.shader(s)
	for i := range s.Subobjects {
		c.subobject(&s.Subobjects[i], fileOf(s), abi.SeverityWarning)
	}
	if host := c.hostSignature(opts.RootSignature); host != nil && !host.equal(own) {
		c.bind(s, host)
	}
	c.optional(s, opts)
	return c.list
}

// Pipeline checks each shader, and all of them together: as the stages of one
// pipeline, in any order, or as the libraries of one state object or work graph.
// A lone root signature among them stands for opts.RootSignature. For a state
// object without errors it also gives what the host needs to know.
func Pipeline(shaders []*abi.Shader, opts Options) (*StateObject, abi.Diagnostics) {
	c := checker{host: opts.prepared}
	shaders = slices.Clone(shaders)
	if i := slices.IndexFunc(shaders, isLoneSignature); i >= 0 && opts.RootSignature == nil {
		rs := *shaders[i].RootSignature
		rs.Pos = in(shaders[i], rs.Pos)
		opts.RootSignature, shaders = &rs, slices.Delete(shaders, i, i+1)
	}
	if len(shaders) == 0 {
		c.fail(CodeStages, abi.Position{}, "the pipeline has no shaders").fix("give its stages or libraries")
		return nil, c.list
	}
	for _, s := range shaders {
		c.optional(s, opts)
	}
	c.hostFormats(shaders, opts)
	c.creating = true
	if slices.ContainsFunc(shaders, isVulkan) {
		c.vulkanPipeline(shaders)
		return nil, c.list
	}
	if slices.ContainsFunc(shaders, func(s *abi.Shader) bool { return s.Stage == abi.StageLibrary }) {
		summary := c.stateObject(shaders, opts)
		if c.list.Err() != nil {
			return nil, c.list
		}
		return summary, c.list
	}
	c.stages(shaders, opts)
	return nil, c.list
}

func isLoneSignature(s *abi.Shader) bool {
	return s.Stage == abi.StageNone && s.RootSignature != nil && len(s.Resources) == 0
}

// A checker is one run of [Shader] or [Pipeline].
type checker struct {
	findings
	creating bool          // The shaders make a pipeline, so their root signature is the one in force.
	host     *preparedHost // or nil
	prepared map[*abi.RootSignature]*prepared
	dataEnds map[*abi.Resource]uint64 // every function of a library may use one buffer
	users    map[*abi.Resource]int    // of the library that was last asked about
}

// notChecked says that a check could not run because of what a file lacks.
func (c *checker) notChecked(s *abi.Shader, format string, args ...any) {
	c.warn(CodeNotChecked, fileOf(s), format, args...).fix("check the whole container")
}
