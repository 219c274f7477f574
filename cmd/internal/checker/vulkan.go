package checker

import (
	"slices"
	"sync"

	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/check"
)

// vulkanTwins holds the shaders that sources give under -spirv, until their pipelines are checked.
type vulkanTwins struct {
	listed pipelineShaders // those in a project's pipelines

	mu      sync.Mutex
	shaders map[shaderKey]*abi.Shader // all of them, if the inputs are one pipeline
}

// A shaderKey tells the shaders of one run apart.
type shaderKey struct {
	file, arguments, entry string
	stage                  abi.Stage
}

func keyOf(s *abi.Shader) shaderKey { return shaderKey{s.File, s.Arguments, s.Entry, s.Stage} }

// addVulkanCheck makes the run read each source for Vulkan too, if c.Vulkan or the project says so.
func (c *Checker) addVulkanCheck() {
	args := c.Project.VulkanArgs()
	if c.Vulkan {
		c.Loader.Args = input.WithoutSPIRV(c.Loader.Args)
	} else if c.Project == nil || c.Project.Vulkan == nil {
		return
	}
	if c.Project != nil {
		c.twins.listed.expect(c.Project.Pipelines)
	}
	if c.together() {
		c.twins.shaders = map[shaderKey]*abi.Shader{}
	}
	c.Extras = append(c.Extras, Extra{Each: func(r input.Result) abi.Diagnostics { return c.checkForVulkan(r, args) }})
}

func (c *Checker) checkForVulkan(r input.Result, args []string) abi.Diagnostics {
	s := r.Shader
	if s.Target == abi.TargetVulkan || s.Stage == abi.StageNone && len(s.Resources)+len(s.Types) == 0 {
		return nil
	}
	twin, isSource := r.Again(args...)
	if !isSource {
		return abi.Diagnostics{{
			Severity: abi.SeverityWarning, Code: check.CodeNotChecked, Pos: abi.Position{File: s.File},
			Message: "this is not a source, so it was not compared with Vulkan",
			Fix:     "check its source, or compare it with its module: dxabi diff a.dxil a.spv",
		}}
	}
	list := slices.DeleteFunc(twin.Diagnostics, func(d abi.Diagnostic) bool {
		return slices.ContainsFunc(r.Diagnostics, func(known abi.Diagnostic) bool { return known.Code == d.Code && known.Pos == d.Pos })
	})
	if twin.Shader != nil {
		list = append(list, check.Shader(twin.Shader, check.Options{})...)
	}
	markAsVulkan(list)
	if twin.Shader == nil {
		return list
	}
	if c.twins.listed.first[r.Listed] != nil {
		c.twins.listed.keep(r.Listed, twin.Shader)
	}
	if c.twins.shaders != nil {
		c.twins.mu.Lock()
		c.twins.shaders[keyOf(s)] = twin.Shader.Clone()
		c.twins.mu.Unlock()
	}
	return append(list, check.Targets(s, twin.Shader)...)
}

func markAsVulkan(list abi.Diagnostics) abi.Diagnostics {
	for i := range list {
		list[i].Notes = append(slices.Clip(list[i].Notes), abi.Note{Message: "when compiled for Vulkan"})
	}
	return list
}

// checkTogether checks the twins of a pipeline's shaders, if all have one.
func (v *vulkanTwins) checkTogether(shaders []*abi.Shader) abi.Diagnostics {
	var twins []*abi.Shader
	for _, s := range shaders {
		twins = append(twins, v.shaders[keyOf(s)])
	}
	if twins == nil || slices.Contains(twins, nil) {
		return nil
	}
	return checkVulkanPipeline(twins)
}

func checkVulkanPipeline(twins []*abi.Shader) abi.Diagnostics {
	_, list := check.Pipeline(twins, check.Options{})
	return markAsVulkan(list)
}
