package project

import (
	"cmp"
	"slices"
)

// A pipelineReader reads the [[pipeline]] entries, once all shaders are known.
type pipelineReader struct {
	*loader
	listed []*Shader // the shaders that pipelines can name
	byName map[string][]*Shader
	names  map[string]bool         // of the pipelines so far
	users  map[*Shader][]*Pipeline // the pipelines that a shader is in
	copied map[*Shader]bool        // a pipeline has a copy of it with further arguments
}

func (l *loader) readPipelines(t *table) {
	r := pipelineReader{l, slices.Clone(l.Shaders), map[string][]*Shader{}, map[string]bool{}, map[*Shader][]*Pipeline{}, map[*Shader]bool{}}
	for _, s := range l.Shaders {
		r.byName[s.Name] = append(r.byName[s.Name], s)
		if s.stem != "" {
			r.byName[s.stem] = append(r.byName[s.stem], s)
		}
	}
	complete := l.errors == nil // Otherwise a name may be that of a shader with an error.
	t.each("pipeline", func(t *table) { r.read(t, complete) })

	// A shader that only runs with some pipeline's arguments may not compile without them.
	l.Shaders = slices.DeleteFunc(l.Shaders, func(s *Shader) bool { return r.copied[s] && r.users[s] == nil })
	for _, p := range l.Pipelines {
		for _, s := range slices.Concat(p.Shaders...) {
			p.RootSignature = cmp.Or(p.RootSignature, s.RootSignature)
		}
		p.RootSignature = cmp.Or(p.RootSignature, l.RootSignature)
	}
	for s, pipelines := range r.users {
		s.Inherits = s.RootSignature == ""
		s.RootSignature = cmp.Or(s.RootSignature, pipelines[0].RootSignature)
		s.Ignore = slices.Concat(s.Ignore, ignoredByAll(pipelines))
	}
}

// ignoredByAll gives the entries of "ignore" for the codes that every pipeline ignores.
func ignoredByAll(pipelines []*Pipeline) (common []Word) {
	for _, first := range pipelines[0].Ignore {
		var entries []Word
		for _, p := range pipelines {
			if i := slices.IndexFunc(p.Ignore, func(w Word) bool { return w.Text == first.Text }); i >= 0 {
				entries = append(entries, p.Ignore[i])
			}
		}
		if len(entries) == len(pipelines) {
			common = append(common, entries...)
		}
	}
	return common
}

func (r *pipelineReader) read(t *table, complete bool) {
	name, shaders, args := t.required("name"), t.words("shaders"), r.readArgs(t)
	p := &Pipeline{
		Name: name.Text, Pos: t.pos, RootSignature: t.path("rootsig"), Subobjects: t.path("subobjects"),
		Ignore: t.words("ignore"), Targets: t.words("targets"),
	}
	p.RasterizedStream, _ = t.number("rasterized-stream")
	if t.byKey["inputs"] != nil {
		p.Inputs = []Input{}
	}
	t.each("inputs", func(t *table) { p.Inputs = append(p.Inputs, readInput(t)) })
	if r.names[p.Name] && p.Name != "" {
		r.errorf(name.Pos, "an earlier pipeline is called %q too", p.Name)
	}
	r.names[p.Name] = true
	if len(shaders) == 0 {
		r.errorf(t.pos, "the pipeline %q names no shader", p.Name).Fix = `list them, as in: shaders = ["mesh", "lit"]`
	}
	for _, shader := range shaders {
		members := r.byName[shader.Text]
		if members == nil && isPattern(shader.Text) {
			members = slices.DeleteFunc(slices.Clone(r.listed), func(s *Shader) bool { return !s.isCalled(shader.Text) })
		}
		if len(members) == 0 && complete && len(r.errors) < maxDiagnostics {
			known := shaderNames(r.listed)
			r.errorf(shader.Pos, "the pipeline %q names %q, which is no shader of the project", p.Name, shader.Text).Fix =
				cmp.Or(Suggest(shader.Text, known), "the shaders are "+cmp.Or(someOf(known), "still to be listed"))
		}
		r.words += len(members) // A pipeline's list takes room too.
		if !r.hasRoom(t.pos, 0, 0) {
			return
		}
		if len(args.all()) > 0 {
			members = r.withArgs(members, args, p)
		}
		for _, s := range members {
			r.users[s] = append(r.users[s], p)
		}
		p.Shaders = append(p.Shaders, members)
	}
	r.Pipelines = append(r.Pipelines, p)
}

// withArgs adds copies of shaders that have a pipeline's own arguments.
func (r *pipelineReader) withArgs(shaders []*Shader, args arguments, p *Pipeline) (copies []*Shader) {
	for _, original := range shaders {
		if !r.hasRoom(p.Pos, 1, len(original.Common)+len(original.Own)+len(args.paths)+len(args.others)) {
			break
		}
		s := *original
		s.Common, s.Own = slices.Concat(s.Common, args.paths), slices.Concat(s.Own, args.others)
		r.copied[original], r.Shaders, copies = true, append(r.Shaders, &s), append(copies, &s)
	}
	return copies
}

func readInput(t *table) Input {
	in := Input{Pos: t.pos, Semantic: t.required("semantic").Text, Format: t.required("format"), Instanced: t.boolean("instanced")}
	in.Slot, _ = t.number("slot")
	in.Offset, in.HasOffset = t.number("offset")
	return in
}
