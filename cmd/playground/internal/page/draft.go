package page

import (
	"slices"

	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl"
)

// readDraft takes the declarations that were understood of a source that was refused.
func (r *reading) readDraft(loader *input.Loader, request Request) {
	r.shader = draftOf(*loader, request.Main, nil)
	r.isDraft = r.shader != nil
	flags := vulkanFlags[request.Vulkan]
	if r.isDraft && request.View == ViewLayout && flags != nil && r.shader.Target != abi.TargetVulkan {
		r.vulkan = draftOf(*loader, request.Main, flags)
	}
}

// draftOf gives nil if nothing was understood that could be shown.
func draftOf(loader input.Loader, name string, flags []string) *abi.Shader {
	loader.Args = slices.Concat(loader.Args, flags)
	options, err := loader.CompilerOptions()
	if err != nil {
		return nil
	}
	draft, err := new(hlsl.Reflector).Draft(loader.Files, name, options)
	if err != nil || len(draft.Shader.Resources)+len(draft.Shader.Types) == 0 {
		return nil
	}
	return draft.Shader
}
