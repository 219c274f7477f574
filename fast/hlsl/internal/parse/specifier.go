package parse

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// atModifier reports whether the word at hand is a modifier and not a name.
func (p *Parser) atModifier() bool {
	if p.sym == 0 || p.sym >= kwStruct {
		return false
	}
	if p.sym < kwGloballycoherent {
		return true
	}
	if p.peek().Kind != pp.Ident {
		return false
	}
	sym, _ := p.lookup(p.sym, typesOnly)
	return sym == nil
}

func (p *Parser) atTag() bool { return p.sym >= kwStruct && p.sym <= kwEnum }

// specifiers reads a type with its modifiers, up to the first declarator.
func (p *Parser) specifiers() types.Declared {
	pos, named := p.pos(), p.argumentsNamed
	var d types.Declared
	mods, sign := p.modifiers()
	switch {
	case p.sym == kwEnum:
		d.Type = p.enum()
	case p.atTag():
		d.Type = p.record()
	case sign != 0 && !p.atInteger():
		d.Type = p.types.Scalar(types.Int)
	case p.sym == kwOperator && p.opts.Version >= 2021:
		d.Type = types.Unknown // of a conversion
	default:
		d = p.typeName()
	}
	if sign == kwUnsigned && d.IsNumeric() {
		d.Type = p.types.Like(d.Type, d.Scalar.Unsigned())
		if d.Kind == types.KindUnknown {
			d.Type = p.faulty(pos, source.CodeInvalidType, "only an integer type can be unsigned")
		}
	}
	if p.argumentsNamed != named {
		mods |= types.Dependent
	}
	return p.finishSpecifiers(d, mods, pos)
}

func (p *Parser) atInteger() bool {
	if p.tok != pp.Ident {
		return false
	}
	sym := p.builtin(p.sym)
	return sym != nil && sym.kind >= typeSymbol
}

// modifiers also gives the word "signed" or "unsigned" if it is among them.
func (p *Parser) modifiers() (mods types.Modifiers, sign pp.Symbol) {
	for {
		if p.tok == pp.LBracket && p.peek().Kind == pp.LBracket {
			p.skipAttributes()
		}
		if !p.atModifier() {
			return mods, sign
		}
		if mods |= modifiers[p.sym]; p.sym == kwSigned || p.sym == kwUnsigned {
			sign = p.sym
		}
		p.next()
	}
}

// finishSpecifiers reads the modifiers after a type, and adds those before it.
func (p *Parser) finishSpecifiers(d types.Declared, before types.Modifiers, pos pp.Pos) types.Declared {
	after, _ := p.modifiers()
	written := before | after
	if written&(orders|norms) != 0 {
		d.Type = p.qualified(d.Type, written, pos)
	}
	if written&orders != 0 {
		d.Modifiers &^= orders
	}
	d.Modifiers |= written
	return d
}

// ordered applies #pragma pack_matrix to a declaration at a given token. DXC does
// that as it parses, when it cannot tell that a dependent type is a matrix.
func (p *Parser) ordered(d types.Declared, at int) types.Declared {
	if d.Innermost().Kind == types.KindMatrix && !d.Has(types.RowMajor|types.ColumnMajor|types.Dependent) {
		switch p.text.MajorAt(at) {
		case abi.MajorRow:
			d.Modifiers |= types.RowMajor
		case abi.MajorColumn:
			d.Modifiers |= types.ColumnMajor
		}
	}
	return d
}

// tryType reads specifiers, if that is what is at hand rather than an expression.
func (p *Parser) tryType() (types.Declared, bool) {
	if p.tok != pp.Ident && p.tok != pp.ColonColon {
		return types.Declared{}, false
	}
	start := p.cursor
	if p.atModifier() || p.atTag() {
		if d := p.specifiers(); p.tok != pp.LParen {
			return d, true
		}
		p.rewind(start)
		return types.Declared{}, false
	}
	if p.tok == pp.Ident && p.peek().Kind != pp.ColonColon {
		if sym, _ := p.lookup(p.sym, anySymbol); sym == nil || sym.kind < typeSymbol {
			return types.Declared{}, false
		}
	}
	if e := p.name(anySymbol); e.Type != nil && p.tok != pp.LParen {
		return p.finishSpecifiers(e.Declared, 0, p.tokens[start.at].Pos), true
	}
	p.rewind(start)
	return types.Declared{}, false
}

// typeID reads a type that declares no name, as in a cast.
func (p *Parser) typeID() types.Declared {
	d := p.specifiers()
	d.Type = p.dimensions(d.Type)
	return d
}

// dimensions reads any "[n]" after a declarator, and gives the array of elem.
func (p *Parser) dimensions(elem *types.Type) *types.Type {
	if p.tok != pp.LBracket {
		return elem
	}
	pos, outside := p.pos(), p.inAngles
	lengths := make([]*types.Type, 0, 4)
	p.inAngles = false
	for p.tok == pp.LBracket && p.peek().Kind != pp.LBracket {
		p.next()
		length := p.types.Value(types.Unsized)
		if p.tok != pp.RBracket {
			length = p.integerArgument("an array's size")
		}
		lengths = append(lengths, length)
		p.expect(pp.RBracket)
	}
	p.inAngles = outside
	count := len(lengths)
	for inner := elem; inner.Kind == types.KindArray; inner = inner.Elem {
		count++
	}
	if count > abi.MaxArrayDims {
		return p.faulty(pos, source.CodeSourceLimit, "an array has more than %d dimensions, which is the limit", abi.MaxArrayDims)
	}
	for i := len(lengths) - 1; i >= 0; i-- {
		elem = p.array(elem, lengths[i], pos)
	}
	return elem
}

func (p *Parser) array(elem, length *types.Type, pos pp.Pos) *types.Type {
	if t := p.dependentInstance(arrayTemplate, []*types.Type{elem, length}); t != nil {
		return t
	}
	if elem.Kind == types.KindArray && elem.Length == types.Unsized {
		return p.faulty(pos, source.CodeInvalidType, "only an array's first dimension may be left without a size")
	}
	return p.types.Array(elem, length.Length)
}
