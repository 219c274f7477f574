package sema

import (
	"cmp"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/syntax"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

func (u *Unit) declarationList(list []*syntax.Decl) {
	for _, d := range list {
		if u.text.Full() || !u.enter(d.Start) {
			return
		}
		u.declaration(d)
		u.text.Leave()
	}
}

// declaration checks one outside a function, or one of a type or name inside.
func (u *Unit) declaration(d *syntax.Decl) {
	if d.Template != nil && d.Kind != syntax.DeclBad {
		u.templateDeclaration(d)
		return
	}
	switch d.Kind {
	case syntax.DeclBad:
		u.badDeclaration(d)
	case syntax.DeclPlain:
		u.plain(d)
	case syntax.DeclTypedef:
		u.typedef(d)
	case syntax.DeclNamespace:
		outer := u.scope
		u.scope = u.openNamespace(d.Name)
		u.declarationList(d.Members)
		u.scope = outer
	case syntax.DeclNamespaceAlias:
		alias := d.Declarators[0].Name
		u.declare(symbol{kind: namespaceSymbol, name: alias.Sym, at: alias.At, scope: u.namespaceNamed(d.Name)})
	case syntax.DeclUsingNamespace:
		used := u.namespaceNamed(d.Name)
		u.scope.also = append(u.scope.also, used)
		u.usesBuiltin = u.usesBuiltin || used.builtin
		u.incomplete = u.incomplete || used == u.nowhere || used.builtin
	case syntax.DeclUsing:
		u.usingDeclaration(d.Name)
	case syntax.DeclCBuffer, syntax.DeclTBuffer:
		u.bufferBlock(d)
	}
}

// badDeclaration makes an error of a syntax error, unless only using the template
// or struct that it is in would be one.
func (u *Unit) badDeclaration(d *syntax.Decl) {
	u.incomplete = true
	switch record := u.scope.record; {
	case d.Fault == 0:
	case d.Template != nil:
		u.mention(d.Fault)
	case record != nil:
		u.mention(d.Fault)
		record.Record.Fault = cmp.Or(record.Record.Fault, d.Fault)
	default:
		u.text.Raise(d.Fault)
		u.leaveGap()
	}
}

func (u *Unit) openNamespace(n *syntax.Name) *scope {
	in := u.scope
	if n.Qualifier != nil {
		in = u.openNamespace(n.Qualifier)
	}
	old := u.own(in, n.Sym)
	if old == nil && in == u.global {
		old = u.builtin(n.Sym)
	}
	if old != nil && old.kind == namespaceSymbol {
		u.usesBuiltin = u.usesBuiltin || old.scope.builtin
		return old.scope
	}
	outer, s := u.scope, u.newScope(namespaceScope, in, u.qualify(in, n.Sym))
	u.scope = in
	u.declare(symbol{kind: namespaceSymbol, name: n.Sym, at: n.At, scope: s})
	u.scope = outer
	return s
}

func (u *Unit) namespaceNamed(n *syntax.Name) *scope {
	if e := u.find(n, typesOnly); e.sym != nil && e.sym.kind == namespaceSymbol {
		return e.sym.scope
	}
	return u.nowhere
}

func (u *Unit) typedef(d *syntax.Decl) {
	specified := u.typeOf(d.Type)
	for i := range d.Declarators {
		name, dims := d.Declarators[i].Name, d.Declarators[i].Dims
		if r := specified.Record; r != nil && r.Name == "" && dims == nil {
			r.Name = u.qualify(u.scope, name.Sym)
		}
		t := types.Declared{Type: u.arrayOf(specified.Type, dims, name.At), Modifiers: specified.Modifiers}
		u.declare(symbol{kind: typeSymbol, name: name.Sym, at: name.At, Declared: aliased(u.ordered(t, d.Declarators[0].Name.At)), isAlias: true})
	}
}

// usingDeclaration brings a name of another scope, with all its overloads, into this one.
func (u *Unit) usingDeclaration(n *syntax.Name) {
	e := u.find(n, anySymbol)
	u.incomplete = u.incomplete || e.sym == nil
	for sym := e.sym; sym != nil && u.spend(n.At, visitSteps); sym = sym.next {
		same := *sym
		same.at = n.At
		if u.scope.kind == functionScope && sym.kind != functionSymbol {
			u.addLocal(same)
		} else if kept := u.add(u.scope, same); u.scope.kind == functionScope {
			u.code.used = append(u.code.used, kept)
		}
		if sym.kind != functionSymbol {
			break
		}
	}
}

// plain checks the declaration of variables and functions outside a function.
func (u *Unit) plain(d *syntax.Decl) {
	var specified types.Declared // a function's result is checked with its signature
	if d.Type.Name == nil || len(d.Declarators) != 1 || d.Declarators[0].Func == nil {
		specified = u.typeOf(d.Type)
	}
	if len(d.Declarators) == 0 && d.Type.Record != nil && d.Type.Record.Name == nil && u.scope.kind == recordScope {
		u.field(&declarator{Field: types.Field{Declared: specified, Pos: u.pos(d.Start)}})
	}
	for i := range d.Declarators {
		one := &d.Declarators[i]
		if one.Func != nil {
			u.declareFunction(d, one, specified)
			continue
		}
		v := u.declarator(d, one, specified)
		u.variable(&v)
	}
}

// A declarator is one variable of a declaration, with its annotations worked out.
type declarator struct {
	types.Field
	decl       *syntax.Decl
	syntax     *syntax.Declarator
	registers  []register
	packoffset packoffset
	bits       *types.Type // a bitfield's width
}

// declarator checks a variable or parameter. A declaration has the matrix order
// that is in force at its first declarator.
func (u *Unit) declarator(decl *syntax.Decl, one *syntax.Declarator, specified types.Declared) (d declarator) {
	d.Name, d.Pos, d.decl, d.syntax = one.Name.Sym, u.pos(one.Name.At), decl, one
	specified.Type = u.arrayOf(specified.Type, one.Dims, one.Name.At)
	d.Declared = u.ordered(specified, decl.Declarators[0].Name.At)
	u.annotate(&d)
	return d
}

// variable declares one outside a function.
func (u *Unit) variable(d *declarator) {
	u.checkCoherence(d)
	role, name := d.Innermost().Role(), &d.syntax.Name
	switch {
	case !u.checkGlobalOnly(d, u.scope == u.global && u.buffer == nil):
		u.static(d, nil)
	case name.Qualifier != nil || name.Global:
		e := u.find(name, anySymbol)
		if e.sym != nil && e.sym.variable != nil && e.sym.variable.Storage != Uniform && d.syntax.Init != nil {
			if v := e.sym.variable; isUnsized(v.Type) {
				v.Type = d.Type
			}
			u.initializeStatic(e.sym.variable, d.syntax.Init, e.qualifier)
		}
	case role == types.RoleSubobject:
		u.subobject(d)
		u.static(d, nil)
	case d.Has(types.Static), d.Has(types.GroupShared) && u.buffer == nil,
		u.scope.kind != recordScope && (role == types.RoleEffect || d.Kind == types.KindString):
		u.static(d, d.syntax.Init)
	case u.scope.kind == recordScope:
		u.field(d)
	default:
		u.uniform(d)
	}
}

func (u *Unit) static(d *declarator, initial *syntax.Initializer) {
	if u.buffer != nil {
		u.buffer.HasStatic = true
	} else if d.packoffset.pos != 0 {
		u.text.Error(d.packoffset.pos, source.CodePackoffset, misplacedPackoffset)
	}
	v := u.newGlobal(d, staticStorage(d.Declared))
	if initial != nil {
		u.initializeStatic(v, initial, u.scope)
	}
	if d.Has(types.Const) && u.scope.isShared() {
		u.Constants = append(u.Constants, Constant{v, u.scope.name})
	}
	if wrapper := d.Innermost(); wrapper.Kind == types.KindStruct && u.text.Spend(d.Pos, len(wrapper.Record.Args)) {
		for _, arg := range wrapper.Record.Args {
			if elem, rules := viewed(arg); elem != nil && elem.Kind == types.KindStruct {
				u.Wrapped = append(u.Wrapped, Use{elem, u.viewRules(arg, rules), d.Pos})
			}
		}
	}
}

func staticStorage(d types.Declared) Storage {
	if d.Has(types.GroupShared) {
		return GroupShared
	}
	return Static
}

// newGlobal declares a variable that is neither a local nor a parameter.
func (u *Unit) newGlobal(d *declarator, storage Storage) *Variable {
	v := u.variables.New(Variable{Field: d.Field, Storage: storage, Index: int32(len(u.Globals)), Member: -1})
	u.Globals = append(u.Globals, v)
	u.declareVariable(v, d.syntax.Name.At)
	return v
}

func (u *Unit) declareVariable(v *Variable, at syntax.Index) {
	u.declare(symbol{kind: variableSymbol, name: v.Name, at: at, Declared: v.Declared, variable: v})
}

// refusesCoherence reports whether t is known to be something that cannot be globallycoherent.
func refusesCoherence(t *types.Type) bool {
	t = t.Innermost()
	if t.Kind == types.KindUnknown || isDependent(t) || t.Role() == types.RoleEffect {
		return false
	}
	return (t.Role() != types.RoleResource || t.Object.Traits().Class != abi.ClassUAV) && t.Object != types.RWDispatchNodeInputRecord
}

// aliased gives d with the modifiers that an alias of it keeps.
func aliased(d types.Declared) types.Declared {
	d.Modifiers &= types.Qualifiers
	if d.Has(types.GloballyCoherent) && refusesCoherence(d.Type) {
		d.Modifiers &^= types.GloballyCoherent // DXC lets it pass here
	}
	return d
}

// checkCoherence refuses a globallycoherent variable that is not a UAV. DXC lets a struct's member pass.
func (u *Unit) checkCoherence(d *declarator) {
	if d.Has(types.GloballyCoherent) && u.scope.kind != recordScope && refusesCoherence(d.Type) {
		u.text.Error(d.Pos, source.CodeInvalidType, "only a UAV can be globallycoherent, not %s", d.Innermost().AppendName(nil))
	}
}

// checkGlobalOnly refuses a string or subobject that is not a plain variable of
// the global scope, and reports whether d is fine.
func (u *Unit) checkGlobalOnly(d *declarator, isGlobal bool) bool {
	what, code := "string", source.CodeInvalidType
	switch t := d.Innermost(); {
	case d.Has(types.Dependent):
		return true
	case t.Role() == types.RoleSubobject:
		what, code = "subobject", source.CodeSubobject
	case t.Kind != types.KindString:
		return true
	}
	switch {
	case !isGlobal:
		u.text.Error(d.Pos, code, "a %s must be declared at global scope", what)
	case d.Kind == types.KindArray:
		u.text.Error(d.Pos, code, "there cannot be an array of %ss", what)
	case d.Has(types.Extern):
		u.text.Error(d.Pos, code, "a %s cannot be extern", what)
	default:
		return true
	}
	return false
}
