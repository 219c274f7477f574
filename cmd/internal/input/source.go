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
	options, err := hlsl.ParseArgs(l.Args, diskFS{}.ReadFile)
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

func (r *reader) source(j job, name string, text []byte) Result {
	options := r.options
	if j.line != nil {
		var err error
		if options, err = hlsl.ParseArgs(slices.Concat(r.Args, j.line.args), diskFS{}.ReadFile); err != nil {
			return Result{Name: name, Diagnostics: abi.Diagnostics{{Code: CodeBadArguments, Pos: j.line.pos, Message: err.Error()}}}
		}
	}
	options.Types, options.Cache, options.AllowUnassigned = r.options.Types, r.cache, r.Unassigned
	shader, diagnostics, err := r.sources.Reflect(diskFS{name, text}, name, options)
	if err != nil && diagnostics == nil {
		diagnostics = refusal(name, CodeBadArguments, err)
	}
	if r.types != nil {
		diagnostics = r.types.hold(diagnostics, shader != nil)
	}
	if options.BindingTableDefine == "" {
		diagnostics = r.tables.hold(options.BindingTable, shader, diagnostics)
	}
	if shader != nil {
		shader.File = name
		if j.line != nil {
			shader.Arguments = strings.Join(j.line.args, " ")
		}
	}
	return Result{Name: name, Shader: shader, Diagnostics: j.line.explain(diagnostics)}
}
