package checker

import (
	"github.com/dxabi/dxabi/cmd/internal/project"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/check"
)

// addProjectChecks turns the project's keys into c.Options and c.Extras, before any
// shader is read. c.Project may be nil.
func (c *Checker) addProjectChecks() {
}

// checkPipeline checks one combination of the shaders of one of the project's
// pipelines. options are c.Options with the pipeline's root signature and subobjects.
func (c *Checker) checkPipeline(p *project.Pipeline, shaders []*abi.Shader, options check.Options) abi.Diagnostics {
	_, list := check.Pipeline(shaders, options)
	return list
}
