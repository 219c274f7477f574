package input

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/bindtable"
	"github.com/dxabi/dxabi/fast/resource"
)

func (r *reader) container(j job, name string, data []byte) Result {
	options := r.Options
	options.Entry = r.entryFor(j)
	path, tried := r.reflectionFor(j.path)
	if path != "" {
		var err error
		options.Reflection, err = r.Files.read(&r.reflection, path)
		if err != nil {
			return Result{Name: name, Diagnostics: refusal(path, CodeUnreadable, err)}
		}
		r.Files.Note(DisplayName(path))
	}
	shader, err := r.containers.ReflectWith(data, options)
	if err != nil {
		return Result{Name: name, Diagnostics: refusal(name, CodeBadContainer, err)}
	}
	shader.File = name
	diagnostics := r.applyTable(shader)
	if tried != "" && shader.Origin == abi.OriginDXIL && shader.Missing&(abi.MissingNames|abi.MissingLayouts) != 0 {
		message := "there is no reflection file " + tried
		if path != "" {
			message = path + " is stripped too: --reflection takes the file that -Fre wrote"
		}
		diagnostics = append(diagnostics, abi.Diagnostic{Severity: abi.SeverityWarning, Code: CodeUnreadable, Pos: abi.Position{File: name}, Message: message})
	}
	if diagnostics.Err() != nil {
		shader = nil
	}
	r.tables.note(r.options.BindingTable, shader, shader != nil && lacksRegister(shader))
	return Result{Name: name, Shader: shader, Diagnostics: diagnostics}
}

// entryFor gives the -E among j's arguments, which picks an entry point of a SPIR-V module.
func (r *reader) entryFor(j job) string {
	if j.listed != nil {
		options, err := r.parseListed(slices.Concat(j.listed.Common, j.listed.Own))
		if err == nil {
			return options.Entry
		}
	}
	return r.options.Entry
}

// reflectionFor gives the reflection file of a container, if there is one, and
// the paths that were tried for it.
func (r *reader) reflectionFor(container string) (path, tried string) {
	if !r.reflectionIsExtension() {
		return r.Reflection, r.Reflection
	}
	paths := slices.Compact([]string{strings.TrimSuffix(container, filepath.Ext(container)) + r.Reflection, container + r.Reflection})
	if i := slices.IndexFunc(paths, r.Files.isFile); i >= 0 {
		path = paths[i]
	}
	return path, strings.Join(paths, " or ")
}

func lacksRegister(shader *abi.Shader) bool {
	return slices.ContainsFunc(shader.Resources, func(r abi.Resource) bool { return r.Register == abi.NoRegister })
}

// applyTable gives a library's unassigned resources the registers that
// -import-binding-table would have given them.
func (r *reader) applyTable(shader *abi.Shader) abi.Diagnostics {
	if r.options.BindingTable == "" {
		return nil
	}
	var diagnostics abi.Diagnostics
	if shared := r.tables.parsed(r.options.BindingTable); shared != nil {
		r.bindings.SetMatching(shared, shader.Resources)
	} else {
		var err error
		diagnostics, err = r.bindings.Parse(r.options.BindingTable, r.table, bindtable.Spreadsheet)
		if err != nil {
			return slices.Clone(diagnostics)
		}
	}
	// A container lists no unused resource, so a row that matches nothing is
	// suspect only while some resource still lacks a register.
	unmatched := r.bindings.Apply(shader.Resources)
	if lacksRegister(shader) {
		diagnostics = slices.Concat(diagnostics, unmatched)
	}
	resources := slices.Clone(shader.Resources) // only the conflicts are wanted
	for _, conflict := range new(resource.Assigner).Assign(resources, resource.Options{Library: true}) {
		d := conflict.Diagnostic(resources)
		d.Pos.File = shader.File
		diagnostics = append(diagnostics, d)
	}
	return diagnostics
}
