// Package report prints a shader's interface as tables for a person.
package report

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/cmd/internal/display"
	"github.com/dxabi/dxabi/fast/abi"
)

// Shader gives the report of s. paint is a [display.Writer]'s Paint method.
func Shader(s *abi.Shader, paint func(display.Style, string) string) ([]byte, error) {
	p := page{paint: paint}
	err := p.shader(s)
	return p.text.Bytes(), err
}

// A Section is one titled table of a report. Its text is safe to print.
type Section struct {
	Title    string     `json:"title"`
	Details  string     `json:"details"`
	Headings []string   `json:"headings"` // One that starts with ">" is over a column of numbers.
	Rows     [][]string `json:"rows"`
}

// Sections gives the tables of the report of s, and the rest of it as plain text.
func Sections(s *abi.Shader) (sections []Section, rest string, err error) {
	p := page{paint: display.Plain, collect: func(t Section) { sections = append(sections, t) }}
	err = p.shader(s)
	return sections, p.text.String(), err
}

func (p *page) shader(s *abi.Shader) error {
	if err := s.Printable(); err != nil {
		return err
	}
	p.title(s)
	resources := slices.Clone(s.Resources)
	slices.SortStableFunc(resources, func(a, b abi.Resource) int {
		const order = "btus"
		return cmp.Or(
			strings.IndexByte(order, a.Class.Letter())-strings.IndexByte(order, b.Class.Letter()),
			cmp.Compare(a.Space, b.Space), cmp.Compare(a.Register, b.Register))
	})
	if s.Target == abi.TargetVulkan {
		p.vulkanResources(resources)
	} else {
		p.resources(resources, s.Origin == abi.OriginSource)
	}
	for i := range resources {
		p.buffer(&resources[i])
	}
	for i := range s.Types {
		p.dataType(&s.Types[i])
	}
	p.specConstants(s.SpecConstants)
	p.heap(s.Heap)
	p.signature("Inputs", s.Inputs)
	p.signature("Outputs", s.Outputs)
	if s.Stage == abi.StageMesh {
		p.signature("Primitive outputs", s.PatchConstants)
	} else {
		p.signature("Patch constants", s.PatchConstants)
	}
	p.rootSignature("Root signature", s.RootSignature)
	p.functions(s.Functions)
	p.nodes(s.Functions)
	p.passedStructs(s)
	p.subobjects(s.Subobjects)
	p.ops(s.Ops)
	p.notes(s)
	return nil
}

// A page is a report being written.
type page struct {
	text    bytes.Buffer
	paint   func(display.Style, string) string
	collect func(Section) // if set, it takes the tables instead of text
}

func (p *page) title(s *abi.Shader) {
	var facts []string
	switch {
	case s.Stage == abi.StageLibrary:
		facts = append(facts, "library")
	case s.Stage != abi.StageNone:
		facts = append(facts, s.Stage.String()+" shader")
	case s.Origin == abi.OriginRootSignature:
		facts = append(facts, "root signature")
	default:
		facts = append(facts, "declarations")
	}
	if s.Target == abi.TargetVulkan {
		facts[0] += " " + targetFact(s)
	}
	if s.Model != (abi.Model{}) {
		facts = append(facts, "model "+s.Model.String())
	}
	if s.Entry != "" {
		facts = append(facts, "entry point "+s.Entry)
	}
	if s.Threads != [3]uint32{} {
		facts = append(facts, threads(s.Threads))
	}
	if s.PayloadSize != 0 {
		facts = append(facts, "payload "+byteCount(s.PayloadSize))
	}
	facts = append(facts, stateFacts(&s.StageState)...)
	name := strings.TrimSpace(s.File + " " + s.Arguments)
	fmt.Fprintf(&p.text, "%s %s\n", p.paint(display.Bold, display.Safe(name)+":"), display.Safe(strings.Join(facts, ", ")))
}

// notes ends a report with what else the input says, and what it does not.
func (p *page) notes(s *abi.Shader) {
	var t table
	if s.Features != 0 {
		t.add("needs", s.Features.String())
	}
	if s.Digest != abi.DigestUnchecked {
		t.add("digest", s.Digest.String())
	}
	const held = abi.MissingNames | abi.MissingLayouts | abi.MissingResources | abi.MissingSignatures | abi.MissingRootSignature | abi.MissingFeatures | abi.MissingFunctions
	if missing := s.Missing & held; missing != 0 && (s.Target != abi.TargetVulkan || missing != abi.MissingFeatures) {
		advice := ""
		if s.Origin == abi.OriginDXIL && missing&abi.MissingLayouts != 0 {
			advice = " (stripped of reflection: give the file from -Fre with --reflection)"
		}
		if missing&abi.MissingFunctions != 0 {
			advice += " (the library has no RDAT part)"
		}
		t.add("missing", missing.String()+advice)
	}
	if s.Missing&abi.MissingTypes != 0 && s.Features&abi.FeatureResourceHeapIndexing != 0 {
		t.add("unseen", "the members of data in descriptor heaps; reflecting the source shows them")
	}
	if s.Approximate {
		t.add("approximate", "some code could not be followed, so more may be marked as used than is")
	}
	for _, what := range s.NotUnderstood() {
		t.add("not understood", what)
	}
	var unknown []string
	for _, part := range s.Parts {
		if part.Unknown {
			unknown = append(unknown, fmt.Sprintf("%s (%s)", part.Tag, byteCount(part.Size)))
		}
	}
	if unknown != nil {
		t.add("unknown parts", strings.Join(unknown, ", "))
	}
	p.section("Notes", "", t)
}

func dimensions(size [3]uint32) string { return fmt.Sprintf("%dx%dx%d", size[0], size[1], size[2]) }

func threads(size [3]uint32) string { return dimensions(size) + " threads" }

func byteCount(n uint32) string { return fmt.Sprint(n, " bytes") }
