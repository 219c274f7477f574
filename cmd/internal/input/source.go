package input

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl"
)

// CodeBadArguments is the code of a mistake in the dxc arguments on a line of a list.
const CodeBadArguments abi.Code = "bad-arguments"

// CompilerOptions gives what l's Args and Types say.
func (l *Loader) CompilerOptions() (hlsl.Options, error) {
	options, err := hlsl.ParseArgs(l.Args, l.Files.ReadFile)
	for _, text := range l.Types {
		request, err := typeRequest(text)
		if err != nil {
			return options, fmt.Errorf("%w: %w", ErrUsage, err)
		}
		options.Types = append(options.Types, request)
	}
	if err != nil {
		err = fmt.Errorf("%w: %w", ErrUsage, err)
	}
	return options, err
}

// ForMSBuild reports whether dxc's arguments ask for diagnostics in MSVC's form.
func ForMSBuild(args []string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		return strings.IndexAny(arg, "-/") == 0 && strings.HasPrefix(arg[1:], "fdiagnostics-format=msvc")
	})
}

// parseListed reads the arguments of a line of a list, after those for every source.
// The line may have been written on Windows, so its paths may have backslashes.
func (p *plan) parseListed(args []string) (hlsl.Options, error) {
	options, err := hlsl.ParseArgs(slices.Concat(p.Args, args), func(name string) ([]byte, error) {
		return p.Files.ReadFile(forwardSlashes(name))
	})
	options.BindingTable = forwardSlashes(options.BindingTable)
	return options, err
}

func forwardSlashes(path string) string { return strings.ReplaceAll(path, `\`, "/") }

// reflectSource reads j's file with its own arguments and then the extra ones.
func (r *reader) reflectSource(reflector *hlsl.Reflector, j job, name string, extra []string) (*abi.Shader, hlsl.Options, abi.Diagnostics) {
	options, pos := r.options, abi.Position{File: name}
	var common, own []string
	if j.listed != nil {
		common, own, pos = j.listed.Common, j.listed.Own, j.listed.Pos
		if twin := j.listed.ForVulkan; twin != nil && slices.Contains(extra, "-spirv") {
			common, own = twin.Common, twin.Own
		}
	}
	if len(common)+len(own)+len(extra) > 0 {
		var err error
		options, err = r.parseListed(slices.Concat(common, own, extra))
		if err != nil {
			return nil, options, abi.Diagnostics{{Code: CodeBadArguments, Pos: pos, Message: err.Error()}}
		}
	}
	options.Types, options.Cache, options.AllowUnassigned = r.options.Types, r.cache, r.Unassigned
	if options.BindingTableDefine == "" {
		options.ParsedBindingTable = r.tables.parsed(options.BindingTable)
	}
	options.Declarations = r.Declarations
	if r.AllExports {
		options.Exports = nil
	}
	shader, diagnostics, err := reflector.Reflect(r.Files, name, options)
	if err != nil && diagnostics == nil {
		diagnostics = refusal(name, CodeBadArguments, err)
	}
	if shader != nil {
		shader.File, shader.Arguments, shader.Args = name, strings.Join(own, " "), own
	}
	return shader, options, diagnostics
}

func (r *reader) source(j job, name string, text []byte) Result {
	if len(text) <= abi.MaxSourceSize && r.Files.lookUp(name) == nil {
		r.Files.keep(name, slices.Clone(text), false)
	}
	shader, options, diagnostics := r.reflectSource(&r.sources, j, name, nil)
	if r.types != nil {
		diagnostics = r.types.hold(diagnostics, shader != nil)
	}
	if options.BindingTableDefine == "" {
		r.tables.note(options.BindingTable, shader, true)
	}
	includes := r.sources.Includes()
	r.noteIncludes(includes)
	again := func(args []string) Result {
		shader, _, diagnostics := r.reflectSource(&r.sourcesAgain, j, name, args)
		return Result{Name: name, Shader: shader, Diagnostics: diagnostics}
	}
	return Result{Name: name, Shader: shader, Diagnostics: j.explain(diagnostics), Includes: includes, again: again}
}
