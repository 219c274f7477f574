package sema

import (
	"slices"

	"github.com/dxabi/dxabi/fast/hlsl/internal/syntax"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// specialization gives the most specialized form of a template that fits args,
// with the arguments of its own parameters.
func (u *Unit) specialization(primary *template, args []*types.Type) (*template, []*types.Type) {
	best, bestArgs := primary, args
	for _, candidate := range primary.specializations {
		if !u.spend(candidate.at, 1+len(candidate.params)) {
			break
		}
		own := u.typeLists.Make(len(candidate.params))
		if !u.deduceAll(candidate, candidate.pattern, args, own) || slices.Contains(own, nil) || !u.substitutes(candidate, primary, own, args) {
			continue
		}
		if best == primary || best.record == nil && best.variable == nil || u.covers(best, best.pattern, candidate.pattern) && !u.covers(candidate, candidate.pattern, best.pattern) {
			best, bestArgs = candidate, own
		}
	}
	return best, bestArgs
}

// bindOutside gives the scope in which to check a definition that follows a struct template, for one
// instance. It gives nil if the definition belongs to another form of the template.
func (u *Unit) bindOutside(owner outsideOwner, r *types.Record, parent *scope) *scope {
	chosen, _ := u.specialization(u.templates[r.Template], r.Args)
	pattern := chosen.pattern
	if chosen == u.templates[r.Template] {
		pattern = u.placeholders(chosen)
	}
	own := u.typeLists.Make(len(owner.header.params))
	if !u.covers(owner.header, owner.pattern, pattern) || !u.covers(chosen, pattern, owner.pattern) || !u.deduceAll(owner.header, owner.pattern, r.Args, own) {
		return nil
	}
	return u.bindAll(owner.header, parent, own)
}

// covers reports whether general, in terms of t's parameters, fits all that special does.
func (u *Unit) covers(t *template, general, special []*types.Type) bool {
	return u.deduceAll(t, general, special, u.typeLists.Make(len(t.params)))
}

// substitutes reports whether a specialization's arguments come to args when its
// parameters are own. That settles those that could not be deduced from.
func (u *Unit) substitutes(t, primary *template, own, args []*types.Type) bool {
	saved := u.visit(t.at, u.bindAll(t, t.scope, own))
	u.quiet = true
	written := u.argumentTypes(t.arguments)
	u.context = saved
	full := u.typeLists.Make(len(args))
	copy(full, written)
	u.convertValues(primary, primary.scope, full)
	return (len(written) >= len(full) || u.bindAll(primary, primary.scope, full) != nil) && slices.Equal(full, args)
}

func isDependent(t *types.Type) bool {
	return t.Kind == types.KindParameter || t.Kind == types.KindPattern
}

// dependentInstance gives what stands for a template applied to args, if one of
// them is still to be deduced or is unknown. Otherwise it gives nil.
func (u *Unit) dependentInstance(handle int32, args []*types.Type, at syntax.Index) *types.Type {
	if slices.ContainsFunc(args, isDependent) {
		u.spend(at, visitSteps)
		return u.Types.New(types.KindPattern, types.Record{Template: handle, Args: u.typeLists.Copy(args)})
	}
	for _, arg := range args {
		if arg.Kind == types.KindUnknown {
			return arg
		}
	}
	return nil
}

// decompose gives the template that t is an instance of, or 0, and its arguments.
func (u *Unit) decompose(t *types.Type) (int32, []*types.Type) {
	list := func(args ...*types.Type) []*types.Type { return u.typeLists.Copy(args) }
	switch t.Kind {
	case types.KindVector:
		return vectorTemplate, list(u.Types.Scalar(t.Scalar), u.Types.Value(int64(t.Columns)))
	case types.KindMatrix:
		return matrixTemplate, list(u.Types.Scalar(t.Scalar), u.Types.Value(int64(t.Rows)), u.Types.Value(int64(t.Columns)))
	case types.KindArray:
		return arrayTemplate, list(t.Elem, u.Types.Value(t.Length))
	case types.KindObject:
		if t.Elem == nil {
			return objectTemplate(t.Object), list(u.Types.Value(t.Length), u.Types.Value(0))
		}
		return objectTemplate(t.Object), list(t.Elem, u.Types.Value(t.Length))
	case types.KindStruct, types.KindPattern:
		return t.Record.Template, t.Record.Args
	}
	return 0, nil
}

func (u *Unit) deduceAll(t *template, patterns, actual, deduced []*types.Type) bool {
	for i := range min(len(patterns), len(actual)) {
		if !u.deduce(t, patterns[i], actual[i], deduced) {
			return false
		}
	}
	return true
}

// deduce fills in deduced so that pattern, in terms of t's parameters, is actual.
func (u *Unit) deduce(t *template, pattern, actual *types.Type, deduced []*types.Type) bool {
	if pattern.Kind == types.KindParameter {
		i := int(pattern.Record.Scope)
		if i >= len(t.params) || t.params[i].placeholder != pattern {
			return true
		}
		if deduced[i] == nil || deduced[i].Kind == types.KindUnknown {
			deduced[i] = actual
		}
		return deduced[i] == actual || actual.Kind == types.KindUnknown
	}
	if pattern.Kind != types.KindPattern {
		return pattern == actual || pattern.Kind == types.KindUnknown || actual.Kind == types.KindUnknown
	}
	if !u.spend(t.at, 1) || !u.enter(t.at) {
		return false
	}
	defer u.text.Leave()
	handle, args := u.decompose(actual)
	if actual.Kind == types.KindUnknown {
		handle, args = pattern.Record.Template, slices.Repeat([]*types.Type{actual}, len(pattern.Record.Args))
	}
	if wanted := pattern.Record.Template; handle > 0 && handle != wanted && u.isParameter(wanted) {
		if !u.deduce(t, u.templates[wanted].asArgument, u.asArgument(handle), deduced) {
			return false
		}
		handle = wanted
	}
	return handle == pattern.Record.Template && u.deduceAll(t, pattern.Record.Args, args, deduced)
}

// deduceCall gives the instance of a function template for a call, or nil.
func (u *Unit) deduceCall(pattern *Function, explicit []*types.Type, args []*Expr) *Function {
	t, params := pattern.decl.template, pattern.explicit()
	if len(explicit) > len(t.params) || !u.spend(t.at, len(t.params)) {
		return nil
	}
	deduced := u.typeLists.Make(len(t.params))
	args = args[:min(len(args), len(params))]
	for i, arg := range args {
		actual := arg.Type
		if actual.Scalar.IsLiteral() {
			continue // the other arguments decide
		}
		for actual != nil && !u.deduce(t, params[i].Type, actual, deduced) {
			actual = u.baseOf(actual)
		}
	}
	for i, arg := range args {
		if arg.Type.Scalar.IsLiteral() {
			u.deduce(t, params[i].Type, u.concrete(arg.Type), deduced)
		}
	}
	copy(deduced, explicit)
	fn := u.instantiate(pattern.decl, deduced)
	isFaulty := func(t *types.Type) bool { return t.Kind == types.KindUnknown && t.Fault() != 0 }
	if fn == nil || isFaulty(fn.Result.Type) && !fn.broken || slices.ContainsFunc(deduced, isFaulty) {
		return nil // substitution failed, as with enable_if
	}
	return fn
}

// baseOf gives the base of a struct or the contents of a buffer view, or nil.
func (u *Unit) baseOf(t *types.Type) *types.Type {
	if t.IsBufferView() {
		return t.Elem
	}
	u.complete(t)
	if t.Kind != types.KindStruct || len(t.Record.Fields) == 0 || !t.Record.Fields[0].Base {
		return nil
	}
	return t.Record.Fields[0].Type
}

// isMoreSpecialized reports whether the function template a fits only calls that b fits too.
func (u *Unit) isMoreSpecialized(a, b *function) bool {
	paramTypes := func(f *function) []*types.Type {
		params := u.typed(f).explicit()
		list := u.typeLists.Make(len(params))
		for i, param := range params {
			list[i] = param.Type
		}
		return list
	}
	if a.template == nil || b.template == nil || !u.spend(a.at(), visitSteps) {
		return false
	}
	ofA, ofB := paramTypes(a), paramTypes(b)
	return u.covers(b.template, ofB, ofA) && !u.covers(a.template, ofA, ofB)
}
