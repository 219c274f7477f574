package checker

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/cmd/internal/project"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/check"
)

// Rules are the codes of the findings that are only reported on request.
var Rules = []string{string(check.CodeImplicitPadding), string(check.CodeUnreadMember), string(check.CodeSDL)}

// addProjectChecks turns c.Rules and the project's keys into c.Options and c.Extras, before
// any shader is read. c.Project may be nil.
func (c *Checker) addProjectChecks() error {
	for _, rule := range c.Rules {
		if !slices.Contains(Rules, rule) {
			return fmt.Errorf("there is no rule %q; %s", rule, choices(rule, Rules))
		}
		c.Options.Rules = append(c.Options.Rules, abi.Code(rule))
	}
	if c.Project != nil {
		var problems settingProblems
		for _, rule := range c.Project.Rules {
			problems.require(rule, "rule", Rules)
			c.Options.Rules = append(c.Options.Rules, abi.Code(rule.Text))
		}
		c.Options.Device = problems.device(c.Project.Device)
		if problems != nil {
			return abi.Diagnostics(problems)
		}
	}
	if slices.Contains(c.Options.Rules, check.CodeUnreadMember) {
		c.surveyMembers()
	}
	if c.Options.Device != nil {
		c.surveyNeeds()
	}
	return nil
}

func (c *Checker) surveyMembers() {
	survey := new(check.Survey)
	c.Extras = append(c.Extras, Extra{
		Each: func(r input.Result) abi.Diagnostics {
			survey.AddMembers(r.Shader)
			return nil
		},
		Finish: func() (abi.Diagnostics, error) {
			if c.outcome.Refused > 0 { // One of those may read anything, and its error is reported.
				return nil, nil
			}
			return survey.Unread(), nil
		},
	})
}

func (c *Checker) surveyNeeds() {
	survey := new(check.Survey)
	c.Extras = append(c.Extras, Extra{
		Each: func(r input.Result) abi.Diagnostics {
			path := ""
			if r.Listed != nil {
				path = r.Listed.RootSignature
			}
			survey.AddNeeds(r.Shader, c.optionsFor(path).RootSignature)
			return nil
		},
		Finish: func() (abi.Diagnostics, error) {
			c.outcome.Needs = survey.Needs()
			return nil, nil
		},
	})
}

// settingProblems are the values of a project file that are not understood.
type settingProblems abi.Diagnostics

func (p *settingProblems) add(pos abi.Position, message, fix string) {
	*p = append(*p, abi.Diagnostic{Code: project.CodeBadProject, Pos: pos, Message: message, Fix: fix})
}

func (p *settingProblems) require(word project.Word, what string, known []string) {
	if !slices.Contains(known, word.Text) {
		p.add(word.Pos, fmt.Sprintf("there is no %s %q", what, word.Text), choices(word.Text, known))
	}
}

func choices(word string, known []string) string {
	return cmp.Or(project.Suggest(word, known), "use one of "+strings.Join(known, ", "))
}

// device gives nil if the project names none.
func (p *settingProblems) device(written project.Device) *check.Device {
	if written.Pos == (abi.Position{}) {
		return nil
	}
	d := &check.Device{BindingTier: int(written.BindingTier), Pos: written.Pos}
	if model := written.Model; model.Text != "" && d.Model.UnmarshalText([]byte(strings.ReplaceAll(model.Text, "_", "."))) != nil {
		p.add(model.Pos, fmt.Sprintf("%q is not a shader model", model.Text), `write it like "6.6"`)
	}
	if written.BindingTier > 3 {
		p.add(written.Pos, fmt.Sprintf("there is no resource binding tier %d", written.BindingTier), "use 1, 2 or 3")
	}
	if written.Features != nil {
		d.Features = []string{}
	}
	for _, feature := range written.Features {
		p.require(feature, "optional feature", check.FeatureNames())
		d.Features = append(d.Features, feature.Text)
	}
	return d
}

// checkPipeline checks one combination of the shaders of one of the project's
// pipelines. options are c.Options with the pipeline's root signature and subobjects.
func (c *Checker) checkPipeline(p *project.Pipeline, shaders []*abi.Shader, options check.Options) abi.Diagnostics {
	options.RasterizedStream = p.RasterizedStream
	if p.Inputs != nil {
		options.InputLayout = make([]check.InputElement, len(p.Inputs))
	}
	for i, written := range p.Inputs {
		name := strings.TrimRight(written.Semantic, "0123456789")
		index, _ := strconv.ParseUint(written.Semantic[len(name):], 10, 32) // 0 without digits
		options.InputLayout[i] = check.InputElement{
			Semantic: name, Index: uint32(index), Format: written.Format.Text, Slot: written.Slot,
			Offset: check.AppendAligned, Instanced: written.Instanced, Pos: written.Pos,
		}
		if written.HasOffset {
			options.InputLayout[i].Offset = written.Offset
		}
	}
	if p.Targets != nil {
		options.RenderTargets = make([]check.RenderTarget, len(p.Targets))
	}
	for i, format := range p.Targets {
		options.RenderTargets[i] = check.RenderTarget{Format: format.Text, Pos: format.Pos}
	}
	_, list := check.Pipeline(shaders, options)
	return list
}
