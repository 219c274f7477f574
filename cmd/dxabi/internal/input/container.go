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
	path := r.Reflection
	if r.reflectionIsExtension() {
		if path = strings.TrimSuffix(j.path, filepath.Ext(j.path)) + path; !isFile(path) {
			path = ""
		}
	}
	if path != "" {
		if err := readPath(&r.reflection, path, r.Stdin); err != nil {
			return Result{Name: name, Diagnostics: refusal(path, CodeUnreadable, err)}
		}
		options.Reflection = r.reflection.Bytes()
	}
	shader, err := r.containers.ReflectWith(data, options)
	if err != nil {
		return Result{Name: name, Diagnostics: refusal(name, CodeBadContainer, err)}
	}
	shader.File = name
	diagnostics := r.applyTable(shader)
	if diagnostics.Err() != nil {
		shader = nil
	}
	return Result{Name: name, Shader: shader, Diagnostics: diagnostics}
}

// applyTable gives a library's unassigned resources the registers that
// -import-binding-table would have given them.
func (r *reader) applyTable(shader *abi.Shader) abi.Diagnostics {
	if r.options.BindingTable == "" {
		return nil
	}
	diagnostics, err := r.bindings.Parse(r.options.BindingTable, r.table, bindtable.Spreadsheet)
	if err != nil {
		return slices.Clone(diagnostics)
	}
	// A container lists no unused resource, so a row that matches nothing is
	// suspect only while some resource still lacks a register.
	unmatched := r.bindings.Apply(shader.Resources)
	if slices.ContainsFunc(shader.Resources, func(r abi.Resource) bool { return r.Register == abi.NoRegister }) {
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
