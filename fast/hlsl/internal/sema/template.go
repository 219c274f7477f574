package sema

import (
	"cmp"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/syntax"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// A template is that of a struct, alias, variable or function, or a specialization of a struct's or variable's.
type template struct {
	name     pp.Symbol
	at       syntax.Index
	scope    *scope // where it is declared
	params   []templateParameter
	record   *syntax.Record // the definition of a struct, or nil
	alias    *syntax.Type
	variable *syntax.Decl
	// asArgument is what stands for it in a list of arguments, once it has been in
	// one. It is a placeholder if the template is a parameter still to be deduced.
	asArgument *types.Type

	instances       instance
	specializations []*template
	outside         []outsideMethod
	outsideStatics  []outsideStatic

	// Of a specialization.
	arguments []*syntax.Expr
	pattern   []*types.Type // those arguments, in terms of its parameters
}

type templateParameter struct {
	syntax.TemplateParam
	placeholder *types.Type
}

// An outsideOwner says which form of a struct template a definition after it belongs to.
type outsideOwner struct {
	header  *template     // names the struct's parameters
	pattern []*types.Type // the struct's arguments, in terms of those
}

// An outsideMethod is a method of a struct template, defined after the struct.
type outsideMethod struct {
	outsideOwner
	method *function
}

// An outsideStatic is a static member of a struct template, initialized after the struct.
type outsideStatic struct {
	outsideOwner
	member *syntax.Declarator
}

// An instance is a node in the tree of a template's argument lists.
type instance struct {
	declared types.Declared
	function *Function
	variable *symbol
}

type instanceKey struct {
	before *instance
	arg    *types.Type
}

func (u *Unit) instanceOf(t *template, args []*types.Type) *instance {
	node := &t.instances
	for _, arg := range args {
		next := u.instances[instanceKey{node, arg}]
		if next == nil {
			next = new(instance)
			u.instances[instanceKey{node, arg}] = next
			u.spend(t.at, visitSteps)
		}
		node = next
	}
	return node
}

// templateDeclaration checks a declaration that has a template header.
func (u *Unit) templateDeclaration(d *syntax.Decl) {
	in, quiet := u.scope, u.quiet
	u.quiet = true
	var outer *template
	if d.Template.Before != nil {
		outer = u.templateHeader(d.Template.Before, d.Start)
	}
	t := u.templateHeader(d.Template, d.Start)
	t.scope = in
	switch {
	case d.Kind == syntax.DeclTypedef && len(d.Declarators) == 1:
		t.name, t.at, t.alias = d.Declarators[0].Name.Sym, d.Declarators[0].Name.At, d.Type
		u.addTemplate(t)
	case d.Kind != syntax.DeclPlain:
		u.incomplete = true
	case len(d.Declarators) == 0 && d.Type.Record != nil && d.Type.Record.Name != nil:
		u.structTemplate(t, d.Type.Record)
	case len(d.Declarators) == 1 && d.Declarators[0].Func != nil:
		u.functionTemplate(t, outer, d)
	case len(d.Declarators) == 1 && d.Declarators[0].Name.Qualifier != nil:
		u.staticMemberTemplate(t, &d.Declarators[0])
	case len(d.Declarators) == 1 && (d.Type.Modifiers&types.Static != 0 || d.Declarators[0].Name.HasArgs):
		u.variableTemplate(t, d)
	default:
		u.incomplete = true
	}
	u.scope, u.quiet = in, quiet
}

// templateHeader enters a scope in which each parameter is something to be deduced.
func (u *Unit) templateHeader(header *syntax.Template, at syntax.Index) *template {
	t := &template{scope: u.scope, at: at, params: make([]templateParameter, len(header.Params))}
	u.scope = u.newScope(argumentScope, u.scope, u.scope.name)
	u.spend(at, visitSteps*(1+len(header.Params)))
	for i, param := range header.Params {
		t.params[i] = templateParameter{param, u.Types.New(types.KindParameter, types.Record{Scope: int32(i)})}
		u.bindParameter(u.scope, &t.params[i], t.params[i].placeholder)
	}
	return t
}

// bindParameter declares a parameter, and gives its argument converted to its type.
func (u *Unit) bindParameter(in *scope, param *templateParameter, arg *types.Type) *types.Type {
	sym := symbol{kind: constantSymbol, name: param.Name, Declared: types.Declared{Type: arg}}
	switch {
	case param.IsTemplate:
		sym.kind, sym.index = templateSymbol, u.templateOf(arg)
		if sym.index == 0 {
			sym.kind = typeSymbol
		}
	case param.Type == nil:
		sym.kind = typeSymbol
	case arg.Kind == types.KindValue:
		saved := u.visit(param.Type.Start, in)
		sym.Type = u.typeOf(param.Type).Type
		u.context = saved
		if sym.Components() == 1 && sym.IsNumeric() {
			sym.value = types.Integer(types.LiteralInt, arg.Length).To(sym.Scalar)
			arg = u.Types.Value(sym.value.Int())
		}
	}
	u.add(in, sym)
	return arg
}

// bindAll gives a scope in which t's parameters stand for args. Where an
// argument is nil it is set to the default; the result is nil if there is none.
func (u *Unit) bindAll(t *template, parent *scope, args []*types.Type) *scope {
	in := u.newScope(argumentScope, parent, parent.name)
	for i := range t.params {
		param := &t.params[i]
		if args[i] == nil {
			if param.Default == nil {
				return nil
			}
			saved := u.visit(param.Default.Start, in)
			u.quiet = true
			args[i] = u.templateArgument(param.Default).Type
			u.context = saved
		}
		u.spend(t.at, visitSteps)
		args[i] = u.bindParameter(in, param, args[i])
	}
	return in
}

func (u *Unit) addTemplate(t *template) {
	u.add(t.scope, symbol{kind: templateSymbol, name: t.name, at: t.at, index: int32(len(u.templates))})
	u.templates = append(u.templates, t)
}

func (u *Unit) structTemplate(t *template, r *syntax.Record) {
	t.name, t.at = r.Name.Sym, r.Name.At
	if r.Defined {
		t.record = r
	}
	in := cmp.Or(u.qualifierOf(r.Name).qualifier, t.scope) // a specialization may be outside the namespace
	var primary *template
	if sym := u.own(in, t.name); sym != nil && sym.kind == templateSymbol && sym.index > 0 {
		primary = u.templates[sym.index]
	}
	switch {
	case in == u.nowhere:
		u.incomplete = true
	case primary == nil:
		u.addTemplate(t)
	case r.Name.HasArgs:
		t.arguments, t.pattern = r.Name.Args, u.argumentTypes(r.Name.Args)
		u.convertValues(primary, primary.scope, t.pattern)
		primary.specializations = append(primary.specializations, t)
	case r.Defined && primary.record != nil:
		u.redefined(t.name, u.pos(t.at), u.pos(primary.at))
	case r.Defined && len(t.params) == len(primary.params):
		for i := range t.params {
			t.params[i].Default = cmp.Or(t.params[i].Default, primary.params[i].Default)
		}
		primary.params, primary.record = t.params, r
	}
}

// applyTemplate applies a template that names a type to the arguments, if any, of a name.
func (u *Unit) applyTemplate(handle int32, n *syntax.Name) types.Declared {
	args := u.typeLists.Make(len(n.Args))
	at, first := n.At, types.Modifiers(0)
	for i, arg := range n.Args {
		d := u.templateArgument(arg)
		args[i] = d.Type
		if i == 0 {
			at, first = arg.Start, d.Modifiers
		}
	}
	if handle > 0 {
		return u.userInstance(handle, args, at)
	}
	d := types.Declared{Type: u.builtinInstance(handle, args, first, at)}
	if !n.HasArgs {
		d.Modifiers = types.Bare
	}
	return d
}

func (u *Unit) userInstance(handle int32, args []*types.Type, at syntax.Index) types.Declared {
	if !u.deeper(at) {
		return types.Declared{Type: types.Unknown}
	}
	defer u.shallower()
	t := u.templates[handle]
	if u.isParameter(handle) {
		return types.Declared{Type: u.Types.New(types.KindPattern, types.Record{Template: handle, Args: args})}
	}
	full := u.typeLists.Make(len(t.params))
	copy(full, args)
	if len(args) > len(full) || len(args) < len(full) && u.bindAll(t, t.scope, full) == nil {
		return types.Declared{Type: u.faulty(u.pos(at), source.CodeInvalidType, "wrong number of template arguments for %q", u.text.Bytes(t.name))}
	}
	u.convertValues(t, t.scope, full)
	if dependent := u.dependentInstance(handle, full, at); dependent != nil && t.alias == nil {
		return types.Declared{Type: dependent}
	}
	known := u.instanceOf(t, full)
	switch {
	case known.declared.Type != nil:
	case t.alias != nil:
		saved := u.visit(t.alias.Start, u.bindAll(t, t.scope, full))
		known.declared = aliased(u.ordered(u.typeOf(t.alias), t.alias.Start))
		u.context = saved
	default:
		known.declared.Type = u.newInstance(handle, full)
	}
	return known.declared
}

// deeper guards the instantiation of a template. If it succeeds, call shallower.
func (u *Unit) deeper(at syntax.Index) bool {
	if u.templateDepth >= abi.MaxTemplateDepth {
		u.text.Halt(u.pos(at), "templates are instantiated more than %d deep, which is the limit", abi.MaxTemplateDepth)
	}
	if !u.spend(at, visitSteps) {
		return false
	}
	u.templateDepth++
	return true
}

func (u *Unit) shallower() { u.templateDepth-- }

// newInstance makes a struct whose members are checked when they are first needed.
func (u *Unit) newInstance(handle int32, args []*types.Type) *types.Type {
	t := u.templates[handle]
	name := append(u.spell(t.scope, t.name), '<')
	for i, arg := range args {
		if i > 0 {
			name = append(name, ", "...)
		}
		name = arg.AppendName(name)
		if len(name) > maxNameLength {
			name = append(name[:maxNameLength], "..."...)
			break
		}
	}
	u.spelling = append(name, '>')
	u.spend(t.at, len(name)/8)
	record := u.newRecord(t.scope, u.text.Strings.String(u.spelling), u.pos(t.at))
	record.Record.Template, record.Record.Args = handle, args
	u.scopes[record.Record.Scope].pending = t
	return record
}

// complete checks the members of t, if it is an instance of a template or an array of one.
func (u *Unit) complete(t *types.Type) {
	t = t.Innermost()
	if t.Kind != types.KindStruct || t.Record.Complete {
		return
	}
	s := u.scopes[t.Record.Scope]
	primary := s.pending
	if primary == nil || !u.deeper(primary.at) {
		return
	}
	defer u.shallower()
	s.pending = nil
	chosen, args := u.specialization(primary, t.Record.Args)
	if chosen.record == nil {
		s.pending = primary
		return
	}
	s.parent, s.generic = u.bindAll(chosen, primary.scope, args), true
	u.add(s, symbol{kind: typeSymbol, name: primary.name, Declared: types.Declared{Type: t}})
	saved := u.visit(chosen.at, s)
	u.quiet = false
	u.spend(chosen.at, visitSteps*len(chosen.record.Members))
	u.define(t, chosen.record)
	u.context = saved
}
