// Package page works out what the playground shows. Its requests and responses are
// the JSON that web/src/protocol.ts describes.
package page

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/cmd/internal/checker"
	"github.com/dxabi/dxabi/cmd/internal/findings"
	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/cmd/internal/project"
	"github.com/dxabi/dxabi/cmd/internal/report"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl"
	"github.com/dxabi/dxabi/fast/hostgen"
)

// These limits keep the page responsive. docs/playground.md lists them.
const (
	maxCells     = 6000
	maxTableRows = 2000
	maxCodeSize  = 256 << 10
	maxFindings  = 200
)

// A View is one of the page's tabs. Only the one that is showing is worked out.
type View string

// The views.
const (
	ViewLayout    View = "layout"
	ViewInterface View = "interface"
	ViewFindings  View = "findings"
	ViewCode      View = "code"
)

// A Request is the page's settings.
type Request struct {
	Main     string           `json:"main"`
	Flags    string           `json:"flags"`  // dxc's arguments, as on a command line
	Types    string           `json:"types"`  // structs to lay out, as for --type, separated by spaces or commas
	Vulkan   string           `json:"vulkan"` // the name of an [abi.VulkanLayout]
	View     View             `json:"view"`
	Language hostgen.Language `json:"language"`
	Compact  bool             `json:"compact"` // as gen --compact
	// Reorder, if not zero, asks for the text in the order that has this ID.
	Reorder int `json:"reorder"`
}

// A Response is what to show. If Failed is set it has only findings, and any pictures
// or sections are of the declarations that were understood in spite of the errors.
type Response struct {
	Failed   bool             `json:"failed"`
	Findings abi.Diagnostics  `json:"findings,omitempty"`
	Read     []string         `json:"read,omitempty"`  // the files that were read
	Notes    []string         `json:"notes,omitempty"` // about the view
	Pictures []picture        `json:"pictures,omitempty"`
	Members  []abi.Position   `json:"members,omitempty"` // which cells refer to by index
	Sections []report.Section `json:"sections,omitempty"`
	Code     string           `json:"code,omitempty"`
	Edit     *Edit            `json:"edit,omitempty"`
}

// A reading is a shader under both targets.
type reading struct {
	files          *input.Files
	shader, vulkan *abi.Shader
	isDraft        bool // the source has errors, so the shaders may lack resources and members
	findings       abi.Diagnostics
	notes          []string
}

// Respond answers a request about files. It never panics.
func Respond(files fs.FS, request Request) (response Response) {
	defer func() {
		if value := recover(); value != nil {
			response = Response{Failed: true, Findings: abi.Diagnostics{{Code: "internal-error", Message: fmt.Sprint("internal error in dxabi: ", value)}}}
		}
	}()
	r := read(files, request)
	response = Response{Failed: r.shader == nil || r.isDraft, Findings: r.findings[:min(len(r.findings), maxFindings)], Read: r.files.Inputs()}
	if r.shader == nil {
		return response
	}
	var err error
	switch {
	case request.Reorder != 0:
		response.Edit, err = reorder(files, request, r)
	case request.View == ViewLayout:
		response.Notes = r.notes
		err = response.addPictures(r)
	case request.View == ViewInterface:
		err = response.addSections(r.shader)
	case request.View == ViewCode:
		err = response.addCode(r.shader, hostgen.Options{Language: request.Language, Compact: request.Compact})
	case len(r.findings) > maxFindings:
		err = fmt.Errorf("only the first %d of %d findings are shown", maxFindings, len(r.findings))
	}
	if err != nil {
		response.Notes = append(response.Notes, sentence(err.Error()))
	}
	return response
}

func sentence(text string) string {
	return strings.ToUpper(text[:1]) + strings.TrimSuffix(text[1:], ".") + "."
}

var vulkanFlags = map[string][]string{
	"default": {"-spirv"}, "gl": {"-spirv", "-fvk-use-gl-layout"},
	"scalar": {"-spirv", "-fvk-use-scalar-layout"}, "dx": {"-spirv", "-fvk-use-dx-layout"},
}

// read loads and checks the main file, and reads it for Vulkan too if that is to be drawn.
func read(files fs.FS, request Request) *reading {
	r := &reading{files: &input.Files{FS: files}}
	loader := &input.Loader{Files: r.files, Options: abi.Options{Usage: true, Heap: true}}
	loader.Declarations = request.View == ViewCode && request.Compact
	loader.Types = strings.Fields(strings.ReplaceAll(request.Types, ",", " "))
	var err error
	_, loader.Args, err = project.SplitListLine([]byte("shader "+request.Flags), func([]string) (hlsl.Options, error) { return hlsl.Options{}, nil })
	loader.Listed = []*project.Shader{{File: request.Main}}

	c := checker.Checker{Loader: loader, Log: findings.Log{Show: func(list abi.Diagnostics) { r.findings = append(r.findings, list...) }}}
	c.Extras = []checker.Extra{{Each: func(result input.Result) abi.Diagnostics {
		if r.shader != nil {
			r.notes = []string{"The file has several shaders, and this is the first."}
			return nil
		}
		r.shader = result.Shader.Clone()
		if request.View == ViewLayout && request.Reorder == 0 {
			r.readForVulkan(result, vulkanFlags[request.Vulkan])
		}
		return nil
	}}}
	if err == nil {
		_, err = c.Run(nil)
	}
	if err != nil {
		message := strings.TrimPrefix(err.Error(), input.ErrUsage.Error()+": ")
		r.shader, r.findings = nil, append(r.findings, abi.Diagnostic{Code: input.CodeBadArguments, Message: message})
	}
	if err == nil && r.shader == nil && request.Reorder == 0 && (request.View == ViewLayout || request.View == ViewInterface) {
		r.readDraft(loader, request)
	}
	return r
}

func (r *reading) readForVulkan(result input.Result, flags []string) {
	if flags == nil || r.shader.Target == abi.TargetVulkan {
		return
	}
	again, isSource := result.Again(flags...)
	switch {
	case !isSource:
		r.notes = append(r.notes, "A compiled file has only one target. Open its source to see Vulkan beside it.")
	case again.Shader == nil:
		first := slices.IndexFunc(again.Diagnostics, func(d abi.Diagnostic) bool { return d.Severity == abi.SeverityError })
		r.notes = append(r.notes, "Vulkan is not drawn: "+again.Diagnostics[max(first, 0)].Error())
	default:
		r.vulkan = again.Shader.Clone()
	}
}

func (response *Response) addSections(s *abi.Shader) error {
	sections, rest, err := report.Sections(s)
	for line := range strings.Lines(rest) {
		if strings.TrimSpace(line) != "" {
			response.Notes = append(response.Notes, strings.TrimSpace(line))
		}
	}
	rows := 0
	for _, section := range sections {
		rows += 1 + len(section.Rows)
		if rows > maxTableRows {
			return cmp.Or(err, fmt.Errorf("the rest has more than %d rows, which is the limit here; dxabi reflect prints it all", maxTableRows))
		}
		response.Sections = append(response.Sections, section)
	}
	return err
}

func (response *Response) addCode(s *abi.Shader, options hostgen.Options) error {
	code, warnings, err := hostgen.Generate([]*abi.Shader{s}, options)
	for _, warning := range warnings[:min(len(warnings), maxFindings)] {
		response.Notes = append(response.Notes, sentence(warning.Message))
	}
	if len(code) > maxCodeSize {
		return errors.New("the code is too long to show here; dxabi gen writes it to a file")
	}
	response.Code = string(code)
	return err
}
