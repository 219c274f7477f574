package checker

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/cmd/internal/findings"
	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/cmd/internal/project"
	"github.com/dxabi/dxabi/fast/abi"
)

// ignoreEntries gives the entries of "ignore" that affect checks, at every level of the project.
func ignoreEntries(p *project.Project) (entries []project.Word) {
	if p == nil {
		return nil
	}
	seen := map[project.Word]bool{}
	add := func(words []project.Word) {
		for _, word := range words {
			if !seen[word] {
				seen[word], entries = true, append(entries, word)
			}
		}
	}
	add(p.Ignore)
	for _, s := range p.Shaders {
		add(s.Ignore)
	}
	for _, pipeline := range p.Pipelines {
		add(pipeline.Ignore)
	}
	return entries
}

// readAcceptances checks the codes to ignore, and reads the baseline.
func (c *Checker) readAcceptances() error {
	for i, code := range c.Log.Ignored {
		c.Log.Ignored[i] = strings.TrimSpace(code)
		if err := findings.CheckCode(c.Log.Ignored[i]); err != nil && c.Log.Ignored[i] != "" {
			return fmt.Errorf("%w: --ignore: %w", input.ErrUsage, err)
		}
	}
	var unknown abi.Diagnostics
	for _, code := range ignoreEntries(c.Project) {
		if err := findings.CheckCode(code.Text); err != nil {
			unknown = append(unknown, abi.Diagnostic{Code: project.CodeBadProject, Pos: code.Pos, Message: err.Error()})
		}
	}
	if unknown != nil {
		return unknown
	}
	if c.Project != nil {
		c.Log.Ignore, c.Baseline = c.Project.Ignore, cmp.Or(c.Baseline, c.Project.Baseline)
	}
	if c.Baseline == "" && c.UpdateBaseline {
		return fmt.Errorf("%w: --update-baseline needs a file: name it with --baseline, or with the project's baseline key", input.ErrUsage)
	}
	if c.Baseline == "" {
		return nil
	}
	var data []byte
	_, err := c.Loader.Files.Stat(c.Baseline)
	switch missing := errors.Is(err, fs.ErrNotExist) && c.Baseline != "-"; {
	case missing && !c.UpdateBaseline:
		return abi.Diagnostics{{Code: findings.CodeBadBaseline, Pos: abi.Position{File: c.Baseline}, Message: "there is no such baseline", Fix: "write it with --update-baseline"}}
	case !missing:
		// It is not noted as an input, so that an update replaces it unless a shader reads it too.
		data, err = c.Loader.Files.Fork(c.Loader.Files.FS).Read(c.Baseline)
		if err != nil {
			return err
		}
	}
	baseline := &findings.Baseline{Path: c.Baseline, Relative: c.RelativeTo(filepath.Dir(c.Baseline)), Update: c.UpdateBaseline}
	if err := baseline.Decode(data); err != nil {
		return err
	}
	c.Log.Baseline = baseline
	return nil
}

// RelativeTo gives a function that makes file names relative to a folder, with slashes.
func (c *Checker) RelativeTo(dir string) func(file string) string {
	absolute := func(name string) string {
		if filepath.IsAbs(name) {
			return name
		}
		return filepath.Join(c.WorkingDir, name)
	}
	return func(file string) string {
		if relative, err := filepath.Rel(absolute(dir), absolute(file)); err == nil {
			file = relative
		}
		return path.Clean(filepath.ToSlash(file))
	}
}

// isProjectFile reports whether a file is a dxabi.toml, by any name, rather than one that such a file can import.
func isProjectFile(name string) bool { return strings.EqualFold(path.Ext(name), ".toml") }

// declarationCodes are those of findings that a declaration causes under any compiler arguments.
var declarationCodes = []abi.Code{
	"constant-id-ignored", "continued-comment", "ignored-directive", "initializer-ignored", "matrix-order-dropped",
	"members-overlap", "namespace-ignored", "packoffset-mixed", "register-ignored", "warning-directive",
}

// reportUnused warns of acceptances that match nothing. Only a run over a whole project knows
// that no other shader, permutation or pipeline needs one. Any other run checks only the
// comments in its own sources whose findings do not depend on arguments, and the baseline's
// entries for the files that it read.
func (c *Checker) reportUnused() {
	files := c.Loader.Files
	complete := c.outcome.Refused == 0 && len(c.Loader.Select) == 0
	whole := complete && c.Project != nil && isProjectFile(c.Project.File)
	ran := func(code abi.Code) bool {
		switch {
		case strings.HasPrefix(string(code), "host-"):
			return whole && c.Project.Host.Files != nil && c.Log.Host != nil
		case strings.HasPrefix(string(code), "vulkan-"):
			return whole && c.Project.Vulkan != nil
		}
		return complete
	}
	conditional := map[string]bool{}
	for _, file := range files.Containing("#if") {
		conditional[file] = true
	}
	comments := func(code abi.Code, file string) bool {
		return ran(code) && (whole || c.sources[file] && !conditional[file] && slices.Contains(declarationCodes, code))
	}
	read := map[string]bool{"": true}
	if baseline := c.Log.Baseline; baseline != nil {
		for _, file := range files.Inputs() {
			read[baseline.Relative(file)] = true
		}
	}
	c.Log.ReportUnused(ignoreEntries(c.Project), comments, func(code abi.Code, file string) bool {
		file, _, _ = strings.Cut(file, "#") // An array in a C header is named after its file.
		_, err := files.Stat(filepath.Join(filepath.Dir(c.Baseline), file))
		return ran(code) && (whole || read[file] || errors.Is(err, fs.ErrNotExist))
	})
}
