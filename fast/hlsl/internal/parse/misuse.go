package parse

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

const (
	orders = types.RowMajor | types.ColumnMajor
	norms  = types.Unorm | types.Snorm
)

// qualified gives t if the modifiers written with it suit it, and otherwise a fault.
func (p *Parser) qualified(t *types.Type, written types.Modifiers, pos pp.Pos) *types.Type {
	switch inner := t.Innermost(); {
	case p.tok == pp.Semicolon: // nothing is declared for them to apply to
	case written&types.Dependent != 0, inner.Kind == types.KindUnknown, isDependent(inner):
	case written&orders == orders:
		return p.faulty(pos, source.CodeInvalidType, "a matrix cannot be both row_major and column_major")
	case written&norms == norms:
		return p.faulty(pos, source.CodeInvalidType, "a type cannot be both unorm and snorm")
	case written&orders != 0 && t.Kind != types.KindMatrix:
		return p.faulty(pos, source.CodeInvalidType, "only a matrix can be row_major or column_major, not %s", t.AppendName(nil))
	case written&norms != 0 && !t.Scalar.IsFloat():
		return p.faulty(pos, source.CodeInvalidType, "only a floating type can be unorm or snorm, not %s", t.AppendName(nil))
	}
	return t
}

// refusesCoherence reports whether t is known to be something that cannot be globallycoherent.
func refusesCoherence(t *types.Type) bool {
	if t = t.Innermost(); t.Kind == types.KindUnknown || isDependent(t) || t.Role() == types.RoleEffect {
		return false
	}
	return (t.Role() != types.RoleResource || t.Object.Traits().Class != abi.ClassUAV) && t.Object != types.RWDispatchNodeInputRecord
}

// aliased gives d with the modifiers that an alias of it keeps.
func aliased(d types.Declared) types.Declared {
	if d.Modifiers &= types.Qualifiers; d.Has(types.GloballyCoherent) && refusesCoherence(d.Type) {
		d.Modifiers &^= types.GloballyCoherent // DXC lets it pass here
	}
	return d
}

// checkCoherence refuses a globallycoherent variable that is not a UAV. DXC lets a struct's member pass.
func (p *Parser) checkCoherence(d *declarator) {
	if d.Has(types.GloballyCoherent) && p.scope.kind != recordScope && refusesCoherence(d.Type) {
		p.text.Error(p.tokens[d.at].Pos, source.CodeInvalidType, "only a UAV can be globallycoherent, not %s", d.Innermost().AppendName(nil))
	}
}

// checkGlobalOnly refuses a string or subobject that is not a plain variable of
// the global scope, and reports whether d is fine.
func (p *Parser) checkGlobalOnly(d *declarator, isGlobal bool) bool {
	what, code := "string", source.CodeInvalidType
	switch t := d.Innermost(); {
	case d.Has(types.Dependent):
		return true
	case t.Role() == types.RoleSubobject:
		what, code = "subobject", source.CodeSubobject
	case t.Kind != types.KindString:
		return true
	}
	switch pos := p.tokens[d.at].Pos; {
	case !isGlobal:
		p.text.Error(pos, code, "a %s must be declared at global scope", what)
	case d.Kind == types.KindArray:
		p.text.Error(pos, code, "there cannot be an array of %ss", what)
	case d.Has(types.Extern):
		p.text.Error(pos, code, "a %s cannot be extern", what)
	default:
		return true
	}
	return false
}
