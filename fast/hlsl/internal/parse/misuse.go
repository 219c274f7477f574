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
	case written&orders == orders:
		return p.faulty(pos, source.CodeInvalidType, "a matrix cannot be both row_major and column_major")
	case written&norms == norms:
		return p.faulty(pos, source.CodeInvalidType, "a type cannot be both unorm and snorm")
	case written&types.Dependent != 0, inner.Kind == types.KindUnknown, isDependent(inner):
	case written&orders != 0 && inner.Kind != types.KindMatrix:
		return p.faulty(pos, source.CodeInvalidType, "only a matrix can be row_major or column_major, not %s", t.AppendName(nil))
	case written&norms != 0 && !inner.Scalar.IsFloat():
		return p.faulty(pos, source.CodeInvalidType, "only a floating type can be unorm or snorm, not %s", t.AppendName(nil))
	}
	return t
}

// checkCoherence makes a fault of a variable that is globallycoherent and cannot be written.
func (p *Parser) checkCoherence(d *declarator) {
	t := d.Innermost()
	if !d.Has(types.GloballyCoherent) || t.Kind == types.KindUnknown || isDependent(t) {
		return
	}
	traits := t.Object.Traits()
	if (traits.Role != types.RoleResource || traits.Class != abi.ClassUAV) && t.Object != types.RWDispatchNodeInputRecord {
		d.Type = p.faulty(p.tokens[d.at].Pos, source.CodeInvalidType, "only a UAV can be globallycoherent, not %s", t.AppendName(nil))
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
