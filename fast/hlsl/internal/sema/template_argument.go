package sema

import (
	"math"

	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// placeholders gives t's parameters as arguments that are still to be deduced.
func (u *Unit) placeholders(t *template) []*types.Type {
	args := u.typeLists.Make(len(t.params))
	for i, param := range t.params {
		args[i] = param.placeholder
	}
	return args
}

// convertValues converts the values among args to the types of t's parameters, so that
// S<flags & 4> is S<true>. Most need nothing, and then no scope is made.
func (u *Unit) convertValues(t *template, parent *scope, args []*types.Type) {
	for i, arg := range args[:min(len(args), len(t.params))] {
		written := t.params[i].Type
		if arg == nil || arg.Kind != types.KindValue || written == nil || arg.Length == 0 || arg.Length == 1 {
			continue
		}
		if written.Name != nil && arg.Length > 0 && arg.Length <= math.MaxInt32 {
			if name := u.text.Bytes(written.Name.Sym); string(name) == "int" || string(name) == "uint" {
				continue
			}
		}
		full := u.typeLists.Make(len(t.params))
		copy(full, args)
		u.bindAll(t, parent, full)
		copy(args, full)
		return
	}
}

// needsArguments reports whether sym is one of the shader's templates, and its name alone is not a type's.
func (u *Unit) needsArguments(sym *symbol) bool {
	if sym == nil || sym.kind != templateSymbol || sym.index <= 0 {
		return false
	}
	t := u.templates[sym.index]
	return t.variable == nil && (len(t.params) == 0 || t.params[0].Default == nil)
}

// asArgument gives what stands for one of the shader's templates as the argument of another.
func (u *Unit) asArgument(handle int32) *types.Type {
	t := u.templates[handle]
	if t.asArgument == nil {
		t.asArgument = u.Types.New(types.KindTemplate, types.Record{Name: u.qualify(t.scope, t.name), Template: handle})
	}
	return t.asArgument
}

// templateOf gives the template that an argument names, or 0. The name of one whose
// parameters all have defaults has by now been taken for an instance.
func (u *Unit) templateOf(arg *types.Type) int32 {
	switch arg.Kind {
	case types.KindTemplate:
		return arg.Record.Template
	case types.KindParameter:
		u.templates = append(u.templates, &template{scope: u.nowhere, asArgument: arg})
		return int32(len(u.templates) - 1)
	case types.KindArray:
		return 0
	}
	handle, _ := u.decompose(arg)
	return handle
}

// isParameter reports whether a template is a parameter that is still to be deduced.
func (u *Unit) isParameter(handle int32) bool {
	return handle > 0 && u.templates[handle].asArgument != nil && u.templates[handle].asArgument.Kind == types.KindParameter
}
