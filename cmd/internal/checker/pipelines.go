package checker

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/dxabi/dxabi/cmd/internal/findings"
	"github.com/dxabi/dxabi/cmd/internal/project"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/check"
)

// maxPairings is how many different combinations of its shaders one pipeline is checked in.
const maxPairings = 250_000

// pipelineShaders holds the shaders of a project's pipelines until all are read.
// Permutations with the same interface share one copy, so they are checked once.
type pipelineShaders struct {
	// first has the first pipeline of each shader. It does not change while shaders are read.
	first map[*project.Shader]*project.Pipeline

	mutex    sync.Mutex
	read     map[*project.Shader]*abi.Shader
	distinct map[[sha256.Size]byte]*abi.Shader
}

func (p *pipelineShaders) expect(pipelines []*project.Pipeline) {
	p.first, p.read, p.distinct = map[*project.Shader]*project.Pipeline{}, map[*project.Shader]*abi.Shader{}, map[[sha256.Size]byte]*abi.Shader{}
	for _, pipeline := range slices.Backward(pipelines) {
		for _, s := range slices.Concat(pipeline.Shaders...) {
			p.first[s] = pipeline
		}
	}
}

// keep stores what the checks of pipelines need of s. Any goroutine may call it.
func (p *pipelineShaders) keep(listed *project.Shader, s *abi.Shader) {
	needed := *s
	needed.Arguments, needed.Args, needed.Types = "", nil, nil
	if s.Stage != abi.StageLibrary { // A library's functions refer to resources by index.
		needed.Resources = slices.DeleteFunc(slices.Clone(s.Resources), func(r abi.Resource) bool { return r.Unused })
	}
	text, err := needed.MarshalJSON()
	digest := sha256.Sum256(text)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if err != nil || p.distinct[digest] == nil {
		p.distinct[digest] = needed.Clone()
	}
	p.read[listed] = p.distinct[digest]
}

// checkMember checks a shader of a pipeline by itself, with the pipeline's root signature
// unless it names its own. What that pipeline accepts is left to the checks of the others.
func (c *Checker) checkMember(pipeline *project.Pipeline, listed *project.Shader, s *abi.Shader) abi.Diagnostics {
	switch {
	case s.Stage == abi.StageLibrary: // What covers its resources depends on its state object.
		return nil
	case !listed.Inherits:
		return check.Shader(s, c.optionsFor(listed.RootSignature))
	}
	has := func(ignore []project.Word, code abi.Code) bool {
		return slices.ContainsFunc(ignore, func(word project.Word) bool { return word.Text == string(code) })
	}
	return slices.DeleteFunc(check.Shader(s, c.optionsFor(pipeline.RootSignature)), func(d abi.Diagnostic) bool {
		return has(pipeline.Ignore, d.Code) && !has(listed.Ignore, d.Code)
	})
}

// A choice is one way to fill a place in a pipeline. It stands for all the permutations
// that have its interface and its values on the axes that other places have too.
type choice struct {
	listed *project.Shader // the first of them
	shader *abi.Shader
	shared []project.Axis
	count  int
	paired bool // it is in some combination
}

// places gives the choices for each place in a pipeline: each stage that a listed name
// has, and each library. It reports false if one of the shaders was refused.
func (p *pipelineShaders) places(pipeline *project.Pipeline) (places [][]*choice, complete bool) {
	type placeKey struct {
		name    int
		stage   abi.Stage
		library string
	}
	var members [][]*project.Shader
	index, axisPlaces := map[placeKey]int{}, map[string]map[int]bool{}
	for name, shaders := range pipeline.Shaders {
		for _, listed := range shaders {
			s := p.read[listed]
			if s == nil {
				return nil, false
			}
			key := placeKey{name: name, stage: s.Stage}
			if s.Stage == abi.StageLibrary {
				key.library = s.File
			}
			if _, known := index[key]; !known {
				index[key], members = len(members), append(members, nil)
			}
			members[index[key]] = append(members[index[key]], listed)
			for _, axis := range listed.Axes {
				if axisPlaces[axis.Name] == nil {
					axisPlaces[axis.Name] = map[int]bool{}
				}
				axisPlaces[axis.Name][index[key]] = true
			}
		}
	}
	type choiceKey struct {
		shader *abi.Shader
		pos    abi.Position // Another entry may accept other findings.
		shared string
	}
	places = make([][]*choice, len(members))
	for i, shaders := range members {
		choices := map[choiceKey]*choice{}
		for _, listed := range shaders {
			shared := slices.DeleteFunc(slices.Clone(listed.Axes), func(a project.Axis) bool { return len(axisPlaces[a.Name]) < 2 })
			key := choiceKey{p.read[listed], listed.Pos, axesText(shared)}
			if choices[key] == nil {
				choices[key] = &choice{listed: listed, shader: key.shader, shared: shared}
				places[i] = append(places[i], choices[key])
			}
			choices[key].count++
		}
	}
	return places, true
}

// axesText reads like: FOG=1 TAPS=4 no SKINNED.
func axesText(axes []project.Axis) string {
	words := make([]string, len(axes))
	for i, a := range axes {
		words[i] = a.Name + "=" + a.Value
		if a.Undefined {
			words[i] = "no " + a.Name
		}
	}
	return strings.Join(words, " ")
}

// A pairer finds the combinations of choices that agree on the axes that they share.
type pairer struct {
	places [][]*choice
	// indexes has, for a place and the names of the axes that are fixed when it is
	// reached, its choices by their values on those.
	indexes map[indexKey]map[string][]*choice
	steps   int
}

type indexKey struct {
	place int
	names string
}

// candidates gives the choices of a place that may agree with the fixed axes. It uses
// the axes that all of the place's choices have, so it is exact unless they differ in those.
func (p *pairer) candidates(place int, fixed []project.Axis) []*choice {
	valuesOn := func(axes []project.Axis, names []string) string {
		var values []project.Axis
		for _, name := range names {
			values = append(values, axes[indexOfAxis(axes, name)])
		}
		return axesText(values)
	}
	var names []string
	for _, a := range p.places[place][0].shared {
		if indexOfAxis(fixed, a.Name) >= 0 {
			names = append(names, a.Name)
		}
	}
	key := indexKey{place, strings.Join(names, " ")}
	index, known := p.indexes[key]
	if !known {
		index = map[string][]*choice{}
		for _, c := range p.places[place] {
			if slices.ContainsFunc(names, func(name string) bool { return indexOfAxis(c.shared, name) < 0 }) {
				index = nil
				break
			}
			values := valuesOn(c.shared, names)
			index[values] = append(index[values], c)
		}
		p.indexes[key] = index
	}
	if index == nil {
		return p.places[place]
	}
	return index[valuesOn(fixed, names)]
}

func indexOfAxis(axes []project.Axis, name string) int {
	return slices.IndexFunc(axes, func(a project.Axis) bool { return a.Name == name })
}

// extend calls visit with each combination that starts with chosen. It reports false
// if it has to stop at the limit.
func (p *pairer) extend(chosen []*choice, fixed []project.Axis, visit func([]*choice)) bool {
	if len(chosen) == len(p.places) {
		visit(chosen)
		return true
	}
	for _, c := range p.candidates(len(chosen), fixed) {
		p.steps++
		if p.steps > maxPairings*len(p.places) {
			return false
		}
		agrees := !slices.ContainsFunc(c.shared, func(a project.Axis) bool {
			i := indexOfAxis(fixed, a.Name)
			return i >= 0 && fixed[i] != a
		})
		if agrees && !p.extend(append(chosen, c), append(fixed, c.shared...), visit) {
			return false
		}
	}
	return true
}

// checkPipelines checks each of the project's pipelines in every pairing of its permutations.
func (c *Checker) checkPipelines() error {
	if c.Project == nil {
		return nil
	}
	for _, pipeline := range c.Project.Pipelines {
		options := c.optionsFor(pipeline.RootSignature)
		places, complete := c.pipelines.places(pipeline)
		if complete && pipeline.Subobjects != "" {
			var err error
			options.Subobjects, complete, err = c.readSubobjects(pipeline.Subobjects, pipeline.Shaders[0][0].Common)
			if err != nil {
				return err
			}
		}
		if complete { // Otherwise an error has already reported what could not be read.
			c.checkPairings(pipeline, places, func(shaders []*abi.Shader) abi.Diagnostics { return c.checkPipeline(pipeline, shaders, options) })
		}
		if places, complete := c.twins.listed.places(pipeline); complete {
			c.checkPairings(pipeline, places, checkVulkanPipeline)
		}
	}
	return nil
}

func (c *Checker) checkPairings(pipeline *project.Pipeline, places [][]*choice, checkTogether func([]*abi.Shader) abi.Diagnostics) {
	results := map[string]abi.Diagnostics{} // by the interfaces that were checked together
	p := pairer{places: places, indexes: map[indexKey]map[string][]*choice{}}
	finished := p.extend(nil, nil, func(chosen []*choice) {
		origin := findings.Origin{Pipeline: pipeline.Name, Count: 1, Ignore: slices.Clip(pipeline.Ignore)}
		var shaders []*abi.Shader
		var axes []project.Axis
		var key []byte
		for _, choice := range chosen {
			choice.paired, shaders, key = true, append(shaders, choice.shader), fmt.Appendf(key, "%p", choice.shader)
			origin.Count, origin.Ignore = min(origin.Count, (1<<30)/choice.count)*choice.count, append(origin.Ignore, choice.listed.Ignore...)
			for _, a := range choice.listed.Axes {
				if indexOfAxis(axes, a.Name) < 0 {
					axes = append(axes, a)
				}
			}
		}
		list, known := results[string(key)]
		if !known {
			list = checkTogether(shaders)
			if len(results) < maxPairings/16 {
				results[string(key)] = list
			}
		}
		origin.Permutation = axesText(axes)
		c.Log.AddFrom(origin, list)
	})
	warning := abi.Diagnostic{Severity: abi.SeverityWarning, Code: check.CodeNotChecked, Pos: pipeline.Pos}
	all := slices.Concat(places...)
	switch alone := slices.IndexFunc(all, func(c *choice) bool { return !c.paired }); {
	case !finished:
		warning.Message = fmt.Sprintf("the pipeline %q has more than %d different pairings of permutations, which is the limit, so the rest were not checked", pipeline.Name, maxPairings)
		warning.Fix = "give the shaders the same names for the axes on which they go together"
	case alone >= 0:
		warning.Message = fmt.Sprintf("%q with %s has no partner in the pipeline %q, so it was checked only by itself", all[alone].listed.Name, axesText(all[alone].shared), pipeline.Name)
		warning.Fix = "give the shaders the same values on the axes that they share"
	default:
		return
	}
	c.Log.AddFrom(findings.Origin{Ignore: pipeline.Ignore}, abi.Diagnostics{warning})
}
