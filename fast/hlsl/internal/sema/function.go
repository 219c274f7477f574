package sema

import (
	"cmp"
	"slices"

	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/syntax"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// A function is the declaration of a function or of a template of one.
type function struct {
	decl   *syntax.Decl
	syntax *syntax.Declarator
	scope  *scope         // what it is a member of
	result types.Declared // if the declaration had to be checked for another reason

	template *template
	explicit []*types.Type // the arguments that a specialization is written with
	special  bool          // it is a specialization of a function template
	outside  bool          // it is defined outside its struct, so calls find its prototype

	typed    *Function // for a template, in terms of its parameters
	sameName *function // the method declared before it by that name, in any struct
}

func (f *function) name() pp.Symbol  { return f.syntax.Name.Sym }
func (f *function) at() syntax.Index { return f.syntax.Name.At }
func (f *function) hasBody() bool    { return f.syntax.Func.HasBody() }

// HasBody reports whether fn is defined in this unit.
func (fn *Function) HasBody() bool { return fn.decl.hasBody() }

// explicit gives the parameters without "this".
func (fn *Function) explicit() []*Variable {
	if fn.HasThis {
		return fn.Params[1:]
	}
	return fn.Params
}

func (u *Unit) declareFunction(d *syntax.Decl, one *syntax.Declarator, result types.Declared) {
	f := function{decl: d, syntax: one, scope: u.scope, result: result}
	if n := &one.Name; n.Qualifier != nil || n.Global {
		f.scope = u.qualifierOf(n).qualifier
		f.outside = f.scope.kind == recordScope
	}
	if u.code != nil {
		u.code.hasMethods = true
	}
	u.addFunction(f, f.at())
}

// addFunction declares a function, which is visible from a token on.
func (u *Unit) addFunction(f function, from syntax.Index) {
	kept := u.declarations.New(f)
	u.incomplete = u.incomplete || u.aroundBuffer != nil // which its body will be checked without
	u.add(f.scope, symbol{kind: functionSymbol, name: f.name(), at: from, function: kept})
	if b := &u.names[f.name()]; f.scope.kind == recordScope {
		kept.sameName, b.methods = b.methods, kept
	} else if f.template == nil && !f.special {
		u.functions = append(u.functions, kept)
	}
}

// functionTemplate declares a function with the header t, whose parameters are in
// scope. outer is the header before that one, if any.
func (u *Unit) functionTemplate(t, outer *template, d *syntax.Decl) {
	f := function{decl: d, syntax: &d.Declarators[0], scope: t.scope, template: t}
	e := u.qualifierOf(&f.syntax.Name)
	if e.through != nil && e.through.Kind == types.KindPattern && e.through.Record.Template > 0 {
		if outer == nil {
			outer, f.template = t, nil
		}
		owner := u.templates[e.through.Record.Template]
		owner.outside = append(owner.outside, outsideMethod{outsideOwner{outer, e.through.Record.Args}, u.declarations.New(f)})
		return
	}
	if e.qualifier != nil {
		f.scope, f.outside = e.qualifier, e.qualifier.kind == recordScope
	}
	if len(t.params) == 0 {
		f.template, f.special, f.explicit = nil, true, u.argumentTypes(f.syntax.Name.Args)
	}
	u.addFunction(f, f.at())
}

// typed gives a function with its types. Those of a template hold its parameters.
func (u *Unit) typed(f *function) *Function {
	if f.typed == nil {
		var args []*types.Type
		if f.template != nil {
			args = u.placeholders(f.template)
		}
		u.checkSignature(f, args, &f.typed)
	}
	return f.typed
}

// instantiate gives the instance of a function template, or nil if an argument
// is neither given nor has a default.
func (u *Unit) instantiate(f *function, args []*types.Type) *Function {
	if slices.Contains(args, nil) && u.bindAll(f.template, f.scope, args) == nil {
		return nil
	}
	u.convertValues(f.template, f.scope, args)
	known := u.instanceOf(f.template, args)
	if known.function == nil {
		u.checkSignature(f, args, &known.function)
	}
	return known.function
}

// checkSignature sets *kept before it starts, since a signature can refer to itself.
func (u *Unit) checkSignature(f *function, args []*types.Type, kept **Function) {
	fn := u.signatures.New(Function{Index: u.numFunctions, decl: f, scope: f.scope, args: args, broken: true})
	fn.Result = types.Field{Declared: types.Declared{Type: types.Unknown}, Name: f.name(), Pos: u.pos(f.at())}
	*kept = fn
	u.numFunctions++
	if !u.enter(f.at()) {
		return
	}
	defer u.text.Leave()
	if f.template != nil {
		fn.scope = u.bindAll(f.template, f.scope, args)
	}
	saved := u.visit(f.at(), fn.scope)
	defer func() { u.context = saved }()
	u.quiet = fn.scope.generic
	if fn.scope.generic {
		fn.depth = u.templateDepth
	}
	written, fault := u.parser.Params(f.syntax.Func)
	if fault != 0 {
		fn.Result.Type = u.Types.Faulty(fault)
		u.mention(fault)
		return
	}
	result := f.result
	if result.Type == nil {
		result = u.typeOf(f.decl.Type)
	}
	fn.Result = u.declarator(f.decl, f.syntax, result).Field
	fn.Params, fn.HasThis = u.parameters(f, written)
	fn.written, fn.broken = written, false
	// The parameters after one with a default may have theirs from an earlier declaration.
	for fn.required < len(written) && written[fn.required].Declarators[0].Init == nil {
		fn.required++
	}
}

func (u *Unit) parameters(f *function, written []*syntax.Decl) (params []*Variable, hasThis bool) {
	mark := u.variableLists.Mark()
	add := func(field types.Field) {
		u.variableLists.Push(u.variables.New(Variable{Field: field, Storage: Parameter, Index: int32(u.variableLists.Mark() - mark), Member: -1}))
	}
	hasThis = f.scope.record != nil && f.decl.Type.Modifiers&types.Static == 0
	if hasThis {
		add(types.Field{Declared: types.Declared{Type: f.scope.record, Modifiers: types.In | types.Out}, Name: syntax.This, Pos: u.pos(f.at())})
	}
	u.spend(f.at(), 4*len(written))
	for _, param := range written {
		d := u.declarator(param, &param.Declarators[0], u.typeOf(param.Type))
		u.checkGlobalOnly(&d, false)
		add(d.Field)
	}
	return u.variableLists.Finish(mark), hasThis
}

func sameParameters(a, b *Function) bool {
	return slices.EqualFunc(a.explicit(), b.explicit(), func(x, y *Variable) bool {
		return x.Type == y.Type && x.Has(types.Out) == y.Has(types.Out) || x.Kind == types.KindUnknown && y.Kind == types.KindUnknown
	})
}

// definition gives the function whose body runs when fn is called: itself, a
// later definition of a prototype, or a specialization.
func (u *Unit) definition(fn *Function) *Function {
	if fn.definition != nil {
		return fn.definition
	}
	fn.definition = fn
	f := fn.decl
	if fn.HasBody() && !fn.scope.generic {
		return fn
	}
	for sym := u.own(f.scope, f.name()); sym != nil && u.spend(f.at(), 1); sym = sym.next {
		other := sym.function
		if other == nil || other == f || !other.hasBody() || !other.special && fn.HasBody() {
			continue
		}
		if found := u.defines(other, fn); found != nil {
			fn.definition = found
			if other.special {
				break
			}
		}
	}
	if record := f.scope.record; !fn.definition.HasBody() && record != nil && record.Record.Template > 0 {
		fn.definition = cmp.Or(u.outsideDefinition(fn, record), fn.definition)
	}
	return fn.definition
}

// outsideDefinition finds a method of an instance among those defined after its template, or gives nil.
func (u *Unit) outsideDefinition(fn *Function, record *types.Type) *Function {
	for _, outside := range u.templates[record.Record.Template].outside {
		if !u.spend(fn.decl.at(), 1) || outside.method.name() != fn.decl.name() {
			continue
		}
		method := *outside.method
		method.scope = u.bindOutside(outside.outsideOwner, record.Record, fn.decl.scope)
		if method.scope == nil {
			continue
		}
		method.scope.record = record
		if method.template != nil {
			method.template = &template{at: method.at(), params: method.template.params}
		}
		if found := u.defines(u.declarations.New(method), fn); found != nil {
			return found
		}
	}
	return nil
}

// defines gives other with its types, if it is a definition of fn.
func (u *Unit) defines(other *function, fn *Function) *Function {
	var found *Function
	switch t := fn.decl.template; {
	case other.special:
		found = u.typed(other)
		if len(other.explicit) > len(fn.args) || !slices.Equal(other.explicit, fn.args[:len(other.explicit)]) || found.Result.Type != fn.Result.Type {
			return nil
		}
	case other.template == nil && t == nil:
		found = u.typed(other)
	case other.template != nil && t != nil && len(other.template.params) == len(t.params):
		found = u.instantiate(other, fn.args)
	}
	if found == nil || !sameParameters(found, fn) {
		return nil
	}
	if found.prototype == nil || fn.required < found.prototype.required {
		found.prototype = fn
	}
	if found.HasThis && !fn.HasThis && found.body == nil { // only the prototype says static
		found.Params, found.HasThis = found.Params[1:], false
		for _, param := range found.Params {
			param.Index--
		}
	}
	return found
}
