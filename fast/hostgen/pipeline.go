package hostgen

import (
	"maps"

	"github.com/dxabi/dxabi/fast/abi"
)

// A Pipeline is shaders that the host uses together, with what only the host
// decides. The compact form gives it a namespace with its vertex structs and input
// layout, its root signature and bindings, or the shader records of its libraries.
type Pipeline struct {
	Name string
	// Shaders are its stages or libraries, in all their permutations. They must be
	// among those being generated. Shader records follow each library's first.
	Shaders []*abi.Shader
	// RootSignature is its own, or nil.
	RootSignature *abi.RootSignature
	// Subobjects are those that the host creates for a state object.
	Subobjects []abi.Subobject
	// Inputs is its input layout. With one, the vertex shader does not get the
	// layout that holds its inputs as they are declared.
	Inputs []VertexInput
}

// A VertexInput is a D3D12_INPUT_ELEMENT_DESC.
type VertexInput struct {
	Semantic string
	Index    uint32
	Format   string // the name of a DXGI_FORMAT, such as R10G10B10A2_UNORM
	Slot     uint32
	// Offset is absent for an element that follows the one before it in its slot.
	Offset    abi.Optional
	Instanced bool
}

// laidOutShaders gives the shaders whose input layout a pipeline states.
func laidOutShaders(pipelines []Pipeline) map[*abi.Shader]bool {
	shaders := map[*abi.Shader]bool{}
	for _, p := range pipelines {
		for _, s := range p.Shaders {
			shaders[s] = shaders[s] || len(p.Inputs) > 0
		}
	}
	return shaders
}

// libraries gives the first permutation of each library.
func (p *Pipeline) libraries() (list []*abi.Shader) {
	listed := nameSet{}
	for _, s := range p.Shaders {
		if s.Stage == abi.StageLibrary && !listed[s.File] {
			listed[s.File], list = true, append(list, s)
		}
	}
	return list
}

// hasStateObject reports whether p's shader records take more than one library to work out.
func (p *Pipeline) hasStateObject() bool { return len(p.libraries()) > 1 || len(p.Subobjects) > 0 }

// pipelineScope gives the scope for what p has as a whole, or nil if p adds nothing
// to what its shaders say by themselves.
func pipelineScope(p *Pipeline) *scope {
	if p.RootSignature == nil && len(p.Inputs) == 0 && !p.hasStateObject() {
		return nil
	}
	s := &scope{Shader: &abi.Shader{File: "the pipeline " + p.Name}, entryFiles: nameSet{}, root: p.RootSignature}
	for _, library := range p.libraries() { // whose structs a shader record may hold
		s.Enums = append(s.Enums, library.Enums...)
		s.entryFiles[cleanPath(library.File)] = true
		maps.Copy(s.entryFiles, entryFiles(library))
	}
	return s
}

func (c *collector) addPipeline(s *scope, p *Pipeline) {
	c.begin(s)
	c.addInputLayout(p.Inputs)
	if p.hasStateObject() {
		c.addRayTracing(p.libraries(), p.Subobjects)
	}
}

// stageScopes gives a scope for each shader of p, with just its bindings under p's
// own root signature.
func (c *collector) stageScopes(p *Pipeline) (scopes []*scope) {
	if p.RootSignature == nil {
		return nil
	}
	for _, stage := range p.Shaders {
		s := &scope{Shader: &abi.Shader{File: stage.File, Stage: stage.Stage, Entry: stage.Entry, Arguments: stage.Arguments, Args: stage.Args}}
		root := c.rootIndex(p.RootSignature, stage.Stage)
		for i := range stage.Resources {
			r := &stage.Resources[i]
			s.bindings = append(s.bindings, binding{r, contents{size: r.Size + r.Stride}, root.find(r)})
		}
		scopes = append(scopes, s)
	}
	return scopes
}
