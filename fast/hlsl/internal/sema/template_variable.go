package sema

import (
	"github.com/dxabi/dxabi/fast/hlsl/internal/syntax"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// staticMemberTemplate notes the initializer of a static member of a template, or of one instance.
func (u *Unit) staticMemberTemplate(header *template, member *syntax.Declarator) {
	switch e := u.find(&member.Name, anySymbol); {
	case member.Init == nil:
	case e.through != nil && e.through.Kind == types.KindPattern && e.through.Record.Template > 0:
		owner := u.templates[e.through.Record.Template]
		owner.outsideStatics = append(owner.outsideStatics, outsideStatic{outsideOwner{header, e.through.Record.Args}, member})
	case e.sym != nil && e.sym.variable != nil && e.sym.variable.Storage == Static:
		u.initializeStatic(e.sym.variable, member.Init, e.qualifier)
	}
}

// defineStaticMember gives a static member of an instance the initializer, if any,
// that was written for it after the template.
func (u *Unit) defineStaticMember(v *Variable, in *scope) {
	r := in.record.Record
	for _, outside := range u.templates[r.Template].outsideStatics {
		if !u.text.Spend(v.Pos, 1) || outside.member.Name.Sym != v.Name {
			continue
		}
		if bound := u.bindOutside(outside.outsideOwner, r, in); bound != nil {
			v.initial = u.newInitializer(outside.member.Init, bound)
			return
		}
	}
}

// variableTemplate declares the template of a static, or a specialization of one.
func (u *Unit) variableTemplate(t *template, d *syntax.Decl) {
	n := &d.Declarators[0].Name
	t.name, t.at, t.variable = n.Sym, n.At, d
	switch sym := u.own(t.scope, t.name); {
	case !n.HasArgs:
		u.addTemplate(t)
	case sym != nil && sym.kind == templateSymbol && u.templates[sym.index].variable != nil:
		t.arguments, t.pattern = n.Args, u.argumentTypes(n.Args)
		primary := u.templates[sym.index]
		primary.specializations = append(primary.specializations, t)
	}
}

// variableInstance gives the static that a template stands for with the arguments of
// a name, or a constant without a type if they are not known.
func (u *Unit) variableInstance(t *template, n *syntax.Name) *symbol {
	args := u.typeLists.Make(len(t.params))
	copy(args, u.argumentTypes(n.Args))
	unknown := symbol{kind: constantSymbol, Declared: types.Declared{Type: types.Unknown}}
	if !u.deeper(n.At) {
		return u.symbols.New(unknown)
	}
	defer u.shallower()
	if len(n.Args) > len(args) || u.bindAll(t, t.scope, args) == nil || u.dependentInstance(0, args, n.At) != nil {
		return u.symbols.New(unknown)
	}
	known := u.instanceOf(t, args)
	if known.variable == nil {
		chosen, own := u.specialization(t, args)
		decl := chosen.variable
		saved := u.visit(chosen.at, u.bindAll(chosen, t.scope, own))
		in := u.scope
		d := u.declarator(decl, &decl.Declarators[0], u.typeOf(decl.Type))
		u.scope = u.newScope(argumentScope, in, in.name) // so that in its initializer the name is still the template's
		v := u.newGlobal(&d, Static)
		if d.syntax.Init != nil {
			u.initializeStatic(v, d.syntax.Init, in)
		}
		known.variable, u.context = u.own(u.scope, t.name), saved
	}
	return known.variable
}
