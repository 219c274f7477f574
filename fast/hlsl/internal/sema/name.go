package sema

import (
	"bytes"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/syntax"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// An entity is a name with what it turned out to mean.
type entity struct {
	types.Declared // its Type is nil unless the name is a type's
	name           pp.Symbol
	at             syntax.Index
	sym            *symbol       // nil if the name is not declared
	owner          *scope        // what declares sym
	qualifier      *scope        // what stood before the last "::", or nil
	through        *types.Type   // the same, if it is a type
	args           []*types.Type // written after a function's name
}

// resolve looks up a name with its qualifiers and applies its template arguments.
func (u *Unit) resolve(n *syntax.Name, want filter) (e entity) {
	u.findAs(&e, n, want)
	u.applyArguments(&e, n)
	return e
}

// find is like [Unit.resolve], but leaves out the last name's template arguments.
func (u *Unit) find(n *syntax.Name, want filter) (e entity) {
	u.findAs(&e, n, want)
	return e
}

// findAs sets e, which is zero, to what [Unit.find] gives.
func (u *Unit) findAs(e *entity, n *syntax.Name, want filter) {
	e.name, e.at = n.Sym, n.At
	if n.Qualifier != nil || n.Global {
		*e = u.qualifierOf(n)
	}
	if e.qualifier == nil {
		e.sym, e.owner = u.lookup(e.name, e.at, want)
		if u.aroundBuffer != nil && e.owner == u.global {
			u.warnIfHidden(e, want)
		}
	} else {
		e.sym, e.owner = u.member(e.qualifier, e.name, e.at, want)
		if e.sym == nil && u.scope.generic && e.qualifier != u.global {
			u.secondPhase = true
			e.sym, e.owner = u.member(e.qualifier, e.name, e.at, want)
			u.secondPhase = false
		}
		if e.sym == nil && e.qualifier.hasBuffer {
			e.sym, e.owner = u.member(u.global, e.name, e.at, want)
		}
		if e.sym == nil && e.qualifier == u.global {
			e.sym, e.owner = u.builtin(e.name), u.global
		}
	}
	if e.owner != nil && e.owner.generic {
		u.dependencies++
	}
}

// qualifierOf resolves what stands before a name, but not the name.
func (u *Unit) qualifierOf(n *syntax.Name) entity {
	e := entity{name: n.Sym, at: n.At}
	if n.Global {
		e.qualifier = u.global
	}
	if n.Qualifier == nil {
		return e
	}
	e.qualifier = u.nowhere
	if !u.enter(n.At) {
		return e
	}
	defer u.text.Leave()
	switch outer := u.resolve(n.Qualifier, typesOnly); {
	case outer.Type != nil:
		e.qualifier, e.through = u.scopeOf(outer.Type), outer.Type
	case outer.sym != nil && outer.sym.kind == namespaceSymbol:
		e.qualifier = outer.sym.scope
	case outer.sym == nil:
		u.missing(&outer, source.CodeUndeclared, "%q is not a namespace or type that has been declared")
	}
	return e
}

func (u *Unit) applyArguments(e *entity, n *syntax.Name) {
	switch sym := e.sym; {
	case sym == nil && len(n.Args) == 2 && e.qualifier != nil && e.qualifier.builtin && string(u.text.Bytes(n.Sym)) == "is_same":
		e.Type = u.isSame(u.argumentTypes(n.Args))
	case sym != nil && sym.kind == templateSymbol && sym.index > 0 && u.templates[sym.index].variable != nil:
		e.sym = u.variableInstance(u.templates[sym.index], n)
	case sym != nil && sym.kind == templateSymbol:
		e.Declared = u.applyTemplate(sym.index, n)
	case sym != nil && sym.kind == typeSymbol && n.HasArgs && sym.Record != nil && sym.Record.Template > 0 && e.owner.record == sym.Type:
		e.Declared = u.applyTemplate(sym.Record.Template, n) // within an instance, its template's name
	case sym != nil && sym.kind == typeSymbol && n.HasArgs && sym.Fault() == 0 && sym.Kind != types.KindUnknown:
		e.Type = u.faulty(u.pos(n.At), source.CodeInvalidType, "%q is not a template", u.text.Bytes(n.Sym))
	case sym != nil && sym.kind == typeSymbol:
		e.Declared = sym.Declared
	case n.HasArgs:
		e.args = u.argumentTypes(n.Args)
	}
}

// warnIfHidden warns when a name inside a buffer would have meant something else in the namespace around it.
func (u *Unit) warnIfHidden(e *entity, want filter) {
	for in := u.aroundBuffer; in != nil && in != u.global; in = in.parent {
		hidden, _ := u.member(in, e.name, e.at, want)
		if hidden == nil {
			continue
		}
		if hidden != e.sym && !u.warnedHidden[e.at] {
			u.warnedHidden[e.at] = true
			full := u.qualify(in, e.name)
			w := u.text.Warn(u.pos(e.at), source.CodeNamespaceIgnored, "DXC looks up the names inside a buffer at global scope first, so %q here is not %q", u.text.Bytes(e.name), full)
			w.Fix = "write " + full
		}
		return
	}
}

// missing notes that a name means nothing. In code, that is an error once the code
// is reached, unless the name may have been declared by what was not understood.
// The format takes the name.
func (u *Unit) missing(e *entity, code abi.Code, format string) {
	name, in := u.text.Bytes(e.name), e.qualifier
	if in == u.nowhere || in != nil && (in.builtin || in.record != nil && (in.record.Fault() != 0 || !in.record.Record.Complete)) {
		return
	}
	u.undeclared = e.name
	if u.code != nil && !u.quiet && !isReserved(name) && len(u.code.missing) < abi.MaxSourceDiagnostics && u.spend(e.at, visitSteps) {
		u.code.missing = append(u.code.missing, u.text.Fault(u.pos(e.at), code, format, name))
	}
}

// isReserved reports whether a name is among those that a compiler keeps for its own extensions.
func isReserved(name []byte) bool {
	return bytes.HasPrefix(name, []byte("__"))
}

// typeNamed resolves a name that has to be a type's.
func (u *Unit) typeNamed(n *syntax.Name) types.Declared {
	var e entity
	u.findAs(&e, n, typesOnly)
	u.applyArguments(&e, n)
	if e.Type != nil {
		return e.Declared
	}
	return types.Declared{Type: u.notAType(&e)}
}

func (u *Unit) notAType(e *entity) *types.Type {
	text := u.text.Bytes(e.name)
	format := "unknown type name %q"
	switch s, _, _ := types.NumericNamed(text, true); {
	case e.through != nil && e.through.Fault() != 0:
		return u.Types.Faulty(e.through.Fault())
	case string(text) == "auto", e.through != nil && (e.through.Kind == types.KindUnknown || isDependent(e.through)):
		return types.Unknown
	case s != types.NoScalar && e.qualifier == nil:
		format += ": it needs -enable-16bit-types"
	}
	u.missing(e, source.CodeUnknownType, format)
	return u.faulty(u.pos(e.at), source.CodeUnknownType, format, text)
}

// argumentTypes checks template arguments whose modifiers cannot matter.
func (u *Unit) argumentTypes(args []*syntax.Expr) []*types.Type {
	list := u.typeLists.Make(len(args))
	for i, arg := range args {
		list[i] = u.templateArgument(arg).Type
	}
	return list
}

// templateArgument gives a type, an integer as a type of KindValue, or a template.
func (u *Unit) templateArgument(arg *syntax.Expr) types.Declared {
	if !u.enter(arg.At) {
		return types.Declared{Type: types.Unknown}
	}
	defer u.text.Leave()
	var d types.Declared
	switch arg.Kind {
	case syntax.ExprType:
		d = u.typeOf(arg.Type)
	case syntax.ExprName:
		n := arg.Named()
		e := u.find(&n, anySymbol)
		if !n.HasArgs && u.needsArguments(e.sym) {
			return types.Declared{Type: u.asArgument(e.sym.index)}
		}
		u.applyArguments(&e, &n)
		switch {
		case e.Type != nil:
			d = e.Declared
		case e.sym == nil:
			return types.Declared{Type: u.notAType(&e)}
		default:
			u.undeclared = 0
			return types.Declared{Type: u.integerOf(u.valueOf(&e), arg, "a template argument")}
		}
	default:
		return types.Declared{Type: u.integer(arg, "a template argument")}
	}
	if order := d.Modifiers & orders; order != 0 && (order == types.RowMajor) != u.opts.RowMajor && !u.quiet && !u.isVulkan() {
		w := u.text.Warn(u.pos(arg.Start), source.CodeMatrixOrderDropped, "DXC drops the order of a matrix that is a template argument, and uses the default order")
		w.Fix = "make the matrix a member of a struct, and give the order there"
	}
	return d
}

// integer checks a constant expression, which a message is to call what. It gives a
// value, a template parameter that is to be deduced, or a fault.
func (u *Unit) integer(e *syntax.Expr, what string) *types.Type {
	u.undeclared = 0
	mark := u.uses.Mark()
	defer u.uses.Drop(mark)
	return u.integerOf(u.expr(e), e, what)
}

func (u *Unit) integerOf(x *Expr, e *syntax.Expr, what string) *types.Type {
	pos := u.pos(e.Start)
	c, ok := u.scalarValue(x)
	switch {
	case ok && c.Scalar.IsFloat():
		return u.faulty(pos, source.CodeInvalidType, "%s must be an integer, not a %s", what, x.Type.AppendName(nil))
	case ok:
		return u.Types.Value(c.Int())
	case x.Type.Kind == types.KindParameter, x.Type.Kind == types.KindUnknown && x.Type.Fault() != 0:
		return x.Type
	case u.undeclared != 0:
		return u.faulty(pos, source.CodeNotConstant, "%s must be constant, but %q is not declared: is a -D missing?", what, u.text.Bytes(u.undeclared))
	case x.Op == OpVariable && x.Var.Storage == Uniform && x.Var.Has(types.Const):
		return u.faulty(pos, source.CodeNotConstant, "%s must be constant, but %q is a uniform: declare it static const", what, u.text.Bytes(x.Var.Name))
	}
	return u.faulty(pos, source.CodeNotConstant, "%s must be a constant number", what)
}
