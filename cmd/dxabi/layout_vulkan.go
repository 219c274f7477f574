package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dxabi/dxabi/cmd/internal/diagram"
	"github.com/dxabi/dxabi/cmd/internal/display"
	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/fast/abi"
)

// compareTargets pairs the Direct3D and Vulkan layouts of each source in paths, or of
// one container and one module. Names, if there are any, choose among the buffers.
func (a *app) compareTargets(loader *input.Loader, paths, names []string) ([]diagram.Comparison, error) {
	loader.Args = input.WithoutSPIRV(loader.Args)
	direct3D, err := a.loadAll(loader, paths)
	if err != nil {
		return nil, err
	}
	var vulkan []*abi.Shader
	if len(direct3D) == 2 && direct3D[0].Target != direct3D[1].Target {
		slices.SortFunc(direct3D, func(x, y *abi.Shader) int { return int(x.Target) - int(y.Target) })
		direct3D, vulkan = direct3D[:1], direct3D[1:]
	} else {
		project, err := loader.Project(paths)
		if err != nil {
			return nil, err
		}
		loader.Args = append(loader.Args, project.VulkanArgs()...)
		vulkan, err = a.loadAll(loader, paths)
		if err != nil {
			return nil, err
		}
	}
	if len(vulkan) != len(direct3D) {
		return nil, errors.New("the inputs changed while they were read")
	}
	kept, err := keepBuffers(slices.Clone(direct3D), names)
	if err != nil {
		return nil, err
	}
	var all []diagram.Comparison
	for i, s := range direct3D {
		if s.Target == vulkan[i].Target {
			return nil, fmt.Errorf("%w: %s is for one target only; --vulkan takes sources, or a container and its SPIR-V module", input.ErrUsage, display.Safe(s.File))
		}
		if !slices.Contains(kept, s) {
			continue
		}
		list, err := diagram.Compare(s, vulkan[i], "Direct3D", "Vulkan")
		if err != nil {
			return nil, err
		}
		all = append(all, list...)
	}
	return all, nil
}
