package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"runtime/debug"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/dxabi/dxabi/cmd/internal/bake"
	"github.com/dxabi/dxabi/cmd/internal/checker"
	"github.com/dxabi/dxabi/cmd/internal/display"
	"github.com/dxabi/dxabi/cmd/internal/findings"
	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/cmd/internal/project"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/diff"
)

// An inputFile is a dxabi_input.
type inputFile struct {
	name    string
	data    []byte
	args    []string
	include func(path string) (data []byte, found bool) // may be nil
}

// The values of these two enums are those of dxabi.h.
type (
	status   uint32
	severity uint32
)

const (
	statusOK status = iota
	statusRefused
	statusBadInput
	statusInternal
)

const (
	severityNote severity = iota
	severityWarning
	severityError
)

// A finding is a dxabi_finding.
type finding struct {
	severity      severity
	code, message string
	pos           abi.Position
}

// A result is a dxabi_result.
type result struct {
	status   status
	text     bytes.Buffer
	findings []finding
	baked    []byte
}

// A call is one call of the library. Its work runs on other goroutines, while the
// calling thread waits and runs the host's callbacks.
type call struct {
	result
	callbacks chan func()
}

// run does work, and turns its error or panic into findings.
func run(work func(*call) error) *result {
	c := &call{callbacks: make(chan func())}
	go func() {
		defer close(c.callbacks)
		defer func() {
			if value := recover(); value != nil {
				c.result = result{status: statusInternal}
				c.addLine(severityError, "internal-error", fmt.Sprintf("internal error in dxabi: %v", value))
				c.text.Write(debug.Stack())
			}
		}()
		c.fail(work(c))
	}()
	for callback := range c.callbacks {
		callback()
	}
	return &c.result
}

func (r *result) fail(err error) {
	if err == nil {
		return
	}
	list, isList := errors.AsType[abi.Diagnostics](err)
	if !isList {
		list = abi.Diagnostics{{Code: input.CodeUnreadable, Message: strings.TrimPrefix(err.Error(), input.ErrUsage.Error()+": ")}}
	}
	r.status = statusBadInput
	r.add(list)
}

func (r *result) add(list abi.Diagnostics) {
	display.Diagnostics(display.NewWriter(&r.text, display.Plain), list)
	for _, d := range list {
		level := severityWarning
		if d.Severity == abi.SeverityError {
			level = severityError
		}
		r.findings = append(r.findings, finding{level, string(d.Code), d.Message, d.Pos})
		for _, note := range d.Notes {
			r.findings = append(r.findings, finding{severityNote, string(d.Code), note.Message, note.Pos})
		}
	}
}

func (r *result) addLine(level severity, code, message string) {
	r.findings = append(r.findings, finding{severity: level, code: code, message: message})
	fmt.Fprintln(&r.text, display.SafeLines(message))
}

// loader gives a loader of shaders whose only files are those inputs, the others, and what their callbacks give.
func (c *call) loader(shaders []*inputFile, others ...*inputFile) (*input.Loader, error) {
	files := hostFiles{call: c, inputs: slices.Concat(shaders, others), named: map[string][]byte{}}
	for i, in := range files.inputs {
		if in == nil {
			return nil, errors.New("an input, its data or one of its arguments is NULL")
		}
		in.name = path.Clean(strings.ReplaceAll(cmp.Or(in.name, fmt.Sprint("input", i+1)), `\`, "/"))
		data, taken := files.named[in.name]
		if taken && !bytes.Equal(data, in.data) {
			return nil, fmt.Errorf("two different inputs are called %s", in.name)
		}
		files.named[in.name] = in.data
	}
	if len(shaders) == 0 {
		return nil, errors.New("there are no inputs")
	}
	l := &input.Loader{Files: &input.Files{FS: files}, Options: abi.Options{Usage: true}}
	for _, in := range shaders {
		l.Listed = append(l.Listed, &project.Shader{File: in.name, Common: in.args})
	}
	return l, nil
}

// load reads an input that holds one shader.
func (c *call) load(in *inputFile) (*abi.Shader, error) {
	l, err := c.loader([]*inputFile{in})
	if err != nil {
		return nil, err
	}
	results, _, err := l.All(nil)
	if err != nil {
		return nil, err
	}
	if len(results) > 1 {
		return nil, fmt.Errorf("%s holds %d shaders, and this call takes one", in.name, len(results))
	}
	list := input.WithoutUnmatchedRows(results[0].Diagnostics)
	l.Files.Quote(list)
	if results[0].Shader == nil {
		return nil, list
	}
	c.add(list)
	return results[0].Shader, nil
}

func (c *call) reflect(in *inputFile) error {
	shader, err := c.load(in)
	if err == nil {
		c.baked, err = bake.One(shader)
	}
	return err
}

// check takes no root signature or one.
func (c *call) check(inputs, rootSignature []*inputFile, pipeline bool) error {
	l, err := c.loader(inputs, rootSignature...)
	if err != nil {
		return err
	}
	checks := checker.Checker{Loader: l, Pipeline: pipeline, Log: findings.Log{Show: c.add}}
	for _, in := range rootSignature {
		checks.RootSignature = in.name
	}
	outcome, err := checks.Run(nil)
	switch {
	case outcome.Refused > 0 || outcome.Shaders == 0:
		c.status = statusBadInput
	case checks.Log.Errors > 0:
		c.status = statusRefused
	}
	return err
}

func (c *call) diff(before, after *inputFile) error {
	old, err := c.load(before)
	if err != nil {
		return err
	}
	edited, err := c.load(after)
	if err != nil {
		return err
	}
	report, err := diff.Shaders(old, edited)
	if err != nil {
		return err
	}
	for _, change := range report.Changes {
		level, verdict := severityNote, "safe: "
		if change.Breaking {
			level, verdict, c.status = severityError, "breaking: ", statusRefused
		}
		c.text.WriteString(verdict)
		c.addLine(level, string(change.Kind), change.String())
	}
	for _, what := range report.Unseen {
		c.addLine(severityWarning, "not-compared", "not compared: "+what)
	}
	return nil
}

// hostFiles is a file system without folders, made of a call's inputs and callbacks.
type hostFiles struct {
	call   *call
	inputs []*inputFile
	named  map[string][]byte
}

func (h hostFiles) Open(name string) (fs.File, error) {
	data, found := h.named[path.Clean(name)]
	for _, in := range h.inputs {
		if !found && in.include != nil {
			done := make(chan struct{})
			h.call.callbacks <- func() {
				data, found = in.include(name)
				close(done)
			}
			<-done
		}
	}
	if !found {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return fstest.MapFS{"file": {Data: data}}.Open("file")
}

// ReadDir keeps the callbacks from being asked for a folder.
func (hostFiles) ReadDir(name string) ([]fs.DirEntry, error) {
	return nil, &fs.PathError{Op: "readdir", Path: name, Err: fs.ErrNotExist}
}
