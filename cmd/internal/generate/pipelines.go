package generate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/cmd/internal/project"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hostgen"
)

// addPipelines gives the compact form the pipelines of the project among paths.
func (g *run) addPipelines(paths []string) error {
	p, err := g.loader.Project(paths)
	if err != nil || p == nil || !g.options.Compact {
		return err
	}
	for _, listed := range p.Pipelines {
		pipeline, err := g.pipeline(listed)
		if err != nil {
			return err
		}
		g.options.Pipelines = append(g.options.Pipelines, pipeline)
	}
	return nil
}

func (g *run) pipeline(listed *project.Pipeline) (p hostgen.Pipeline, err error) {
	p.Name = listed.Name
	members := slices.Concat(listed.Shaders...)
	for _, member := range members {
		if s := g.listed[member]; s != nil {
			p.Shaders = append(p.Shaders, s)
		}
	}
	for _, in := range listed.Inputs {
		p.Inputs = append(p.Inputs, vertexInput(in))
	}
	isOwn := slices.ContainsFunc(members, func(s *project.Shader) bool { return s.RootSignature != listed.RootSignature })
	if isOwn && listed.RootSignature != "" && g.options.RootSignature == nil {
		p.RootSignature, err = g.rootSignature(listed.RootSignature)
	}
	if err == nil && listed.Subobjects != "" {
		p.Subobjects, err = g.subobjects(listed.Subobjects, members[0].Common)
	}
	return p, err
}

func vertexInput(in project.Input) hostgen.VertexInput {
	semantic := strings.TrimRight(in.Semantic, "0123456789")
	index, _ := strconv.ParseUint(in.Semantic[len(semantic):], 10, 32) // 0 if there is none
	return hostgen.VertexInput{
		Semantic: semantic, Index: uint32(index), Format: in.Format.Text, Slot: in.Slot,
		Offset: abi.Optional{Value: in.Offset, Valid: in.HasOffset}, Instanced: in.Instanced,
	}
}

// subobjects reads the host's subobjects from a source, with further arguments, or from a library.
func (g *run) subobjects(path string, args []string) (list []abi.Subobject, err error) {
	loader := input.Loader{Files: g.loader.Files, Args: slices.Concat(g.loader.Args, args, []string{"-T", "lib_6_9"}), AllExports: true}
	results, _, err := loader.All([]string{path})
	for _, r := range results {
		g.show(r.Diagnostics)
		if r.Shader == nil {
			return nil, ErrRefused
		}
		list = append(list, r.Shader.Subobjects...)
	}
	return list, err
}
