// Package input turns the paths on a command line into shaders: containers,
// HLSL, C headers, saved JSON, standard input, folders, lists and projects. It reads them
// on every core and delivers them in the order given.
package input

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dxabi/dxabi/cmd/internal/display"
	"github.com/dxabi/dxabi/cmd/internal/project"
	"github.com/dxabi/dxabi/fast/abi"
)

// ErrUsage is wrapped by the errors that are mistakes in the command line.
var ErrUsage = errors.New("command line")

// The codes of the diagnostics for input that cannot be read.
const (
	CodeUnreadable   abi.Code = "unreadable-input"
	CodeBadContainer abi.Code = "bad-container"
)

// A Loader says how to read shaders.
type Loader struct {
	Files *Files

	Args       []string    // dxc's arguments, for every source
	Types      []string    // NAME or NAME:cbuffer
	Reflection string      // a -Fre file, or the extension of one beside each container
	Options    abi.Options // what to read of containers
	Saved      bool        // take saved JSON from folders too, not only where it is named
	Unassigned bool        // take a source in which some resource finds no free register

	// Listed are further inputs, each with its own arguments. They are read after the paths.
	Listed []*project.Shader

	Select        []string // the shaders and pipelines to take from a project; all if empty
	Configuration string   // of Visual Studio projects

	AllExports   bool // disregard -exports, which is meant for other sources
	Declarations bool // also read the enums, constants and comments of sources
	// Results leave out the warnings that Ignore or a project's "ignore" accepts, unless AllWarnings is set.
	Ignore      []project.Word
	AllWarnings bool

	// Progress, if not nil, is told how many of a run's files are done, on the goroutine
	// that called [Each]. Its last call has done equal to total, however the run ends.
	Progress func(done, total int)

	// ProjectLoaded, if not nil, is called with each project once it is read. An error refuses the project.
	ProjectLoaded func(*project.Project) error

	projects map[loadedProject]*project.Project
}

// A Result is one shader, or the refusal of one input.
type Result struct {
	Name        string      // the path; FILE#ARRAY for an array in a C header
	Shader      *abi.Shader // nil if refused
	Diagnostics abi.Diagnostics
	Saved       bool     // read from saved JSON; Shader.File is what was reflected then
	Includes    []string // the files that a source included
	BakedName   string   // its name in the baked file that it was read from, which counts as saved
	// Listed is the entry of a project or the line of a list that names the input, if any.
	Listed *project.Shader
	// Closing marks a last result that is no input: it has only the warnings
	// about projects, and about the binding tables that the inputs share.
	Closing bool

	again func(args []string) Result
}

// Again reads the source of r once more, with further dxc arguments. It may be called
// only from the work function of [Each], and the shader is valid until that returns or
// calls Again again. It reports false for a result that was not read from source.
func (r Result) Again(args ...string) (Result, bool) {
	if r.again == nil {
		return Result{}, false
	}
	return r.again(args), true
}

// A Summary counts what a run read.
type Summary struct {
	Shaders, Refused, PassedOver int
	Sources                      int  // how many of Shaders are source, read now or saved
	Batch                        bool // a folder, list or project was read
}

// String reads like: 12 shaders read, 1 refused, 3 other files passed over.
func (s Summary) String() string {
	text := display.Plural(s.Shaders, "shader") + " read"
	if s.Refused > 0 {
		text += fmt.Sprintf(", %d refused", s.Refused)
	}
	if s.PassedOver > 0 {
		text += ", " + display.Plural(s.PassedOver, "other file") + " passed over"
	}
	return text
}

// All reads every shader in paths and keeps them. Closing warnings go with the last.
func (l *Loader) All(paths []string) (results []Result, summary Summary, err error) {
	keep := func(r Result) Result {
		if r.Shader != nil {
			r.Shader = r.Shader.Clone()
		}
		return r
	}
	summary, err = Each(l, paths, keep, func(r Result) error {
		if r.Closing {
			last := &results[len(results)-1]
			last.Diagnostics = slices.Concat(last.Diagnostics, r.Diagnostics)
		} else {
			results = append(results, r)
		}
		return nil
	})
	return results, summary, err
}
