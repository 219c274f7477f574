package parse

import (
	"bytes"
	"math"
	"strconv"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// A declarator is one variable of a declaration, with all that follows its name.
type declarator struct {
	types.Declared
	name       pp.Symbol
	at         int
	attributes span
	semantic   pp.Symbol
	registers  []register
	packoffset packoffset
	bits       *types.Type // a bitfield's width
	initial    int         // where its initializer starts, or 0
}

// A register is the annotation of that name.
type register struct {
	pos     pp.Pos
	profile pp.Symbol
	letter  byte // in lower case; 0 if only a space is given
	number  uint32
	space   abi.Space // NoSpace if not given
}

// A packoffset is the annotation of that name. Its pos is zero if there is none.
type packoffset struct {
	pos    pp.Pos
	offset uint32
}

// variableDeclarator reads what follows a variable's name, but passes over its initializer.
func (p *Parser) variableDeclarator(d *declarator) {
	d.Type = p.dimensions(d.Type)
	p.annotations(d)
	if p.accept(pp.Assign) {
		if p.sym != kwSamplerState {
			d.initial = p.at
		}
		p.skipExpression()
	} else if p.tok == pp.LBrace && (d.HasObjects() || d.Kind == types.KindUnknown) { // an effect's state block
		p.skipGroup()
	}
}

// annotations reads semantics, registers and the like.
func (p *Parser) annotations(d *declarator) {
	for {
		switch {
		case p.tok == pp.LBracket:
			p.skipAttributes()
		case p.accept(pp.Less): // an effect's annotations
			for p.tok != pp.Greater && p.tok != pp.GreaterEqual && p.tok != pp.EOF {
				p.skipRest()
				if p.tok == pp.RBrace {
					p.expected(`">"`)
				}
			}
			p.closeAngle()
		case p.accept(pp.Colon):
			p.annotation(d)
		default:
			return
		}
	}
}

func (p *Parser) annotation(d *declarator) {
	switch next := p.peek().Kind; {
	case p.sym == kwRegister:
		d.registers = append(d.registers, p.register())
	case p.sym == kwPackoffset:
		d.packoffset = p.packoffset()
	case p.tok == pp.Ident && next == pp.LParen && p.isPayloadAccess():
		p.next()
		p.skipGroup()
	case p.tok == pp.Ident && (p.scope.kind != recordScope || next == pp.Semicolon || next == pp.Comma || next == pp.Colon):
		d.semantic = p.identifier("a semantic") // even if a constant has that name, as in DXC
	case p.scope.kind == recordScope:
		d.bits = p.integerArgument("a bitfield's width")
	default:
		p.expected("a semantic, register or packoffset")
	}
}

func (p *Parser) isPayloadAccess() bool {
	word := p.text.Bytes(p.sym)
	return string(word) == "read" || string(word) == "write"
}

// register reads register([profile,] t3[offset] [, space1]) or register(space1).
func (p *Parser) register() register {
	r := register{pos: p.pos(), space: abi.NoSpace}
	p.next()
	p.expect(pp.LParen)
	if isProfile(p.text.Bytes(p.sym)) {
		r.profile = p.identifier("a profile")
		p.expect(pp.Comma)
	}
	if !bytes.HasPrefix(p.text.Bytes(p.sym), []byte("space")) {
		pos := p.pos()
		word := p.text.Bytes(p.identifier("a register such as t0"))
		if p.failed() {
			return r
		}
		if r.letter = word[0] | 0x20; !bytes.ContainsRune([]byte("bcistu"), rune(r.letter)) {
			p.text.Error(pos, source.CodeRegisterInvalid, "%q is not a register: expected b, t, u, s or c and a number", word)
			r.letter = 0
		} else if len(word) > 1 {
			r.number = p.numberAfter(word, 1, pos, source.CodeRegisterInvalid, "a register such as t0")
		}
		if p.tok == pp.LBracket {
			w := p.text.Warn(p.pos(), source.CodeRegisterIgnored, "DXC ignores the subscript of a register, so this is %s", word)
			w.Fix = "add the subscript to the register's number"
			p.skipGroup()
		}
		if !p.accept(pp.Comma) {
			p.expect(pp.RParen)
			return r
		}
	}
	pos := p.pos()
	word := p.text.Bytes(p.identifier("a space such as space1"))
	if bytes.HasPrefix(word, []byte("space")) {
		r.space = abi.Space(p.numberAfter(word, len("space"), pos, source.CodeRegisterInvalid, "a space such as space1"))
	} else if !p.failed() {
		p.text.Error(pos, source.CodeRegisterInvalid, "%q is not a space such as space1", word)
	}
	p.expect(pp.RParen)
	return r
}

// isProfile reports whether word is like ps or ps_5_0.
func isProfile(word []byte) bool {
	return len(word) >= 2 && word[1] == 's' && (len(word) == 2 || word[2] == '_')
}

// numberAfter gives the decimal number that ends a word, after a prefix of the given length.
func (p *Parser) numberAfter(word []byte, prefix int, pos pp.Pos, code abi.Code, what string) uint32 {
	n, err := strconv.ParseUint(string(word[prefix:]), 10, 32)
	if err != nil {
		p.text.Error(pos, code, "%q is not %s, with a decimal number below 2^32", word, what)
	}
	return uint32(n)
}

// packoffset reads packoffset(c3) or packoffset(c3.y).
func (p *Parser) packoffset() packoffset {
	annotation := p.pos()
	p.next()
	p.expect(pp.LParen)
	pos := p.pos()
	word := p.text.Bytes(p.identifier("a row such as c0"))
	var row, component uint32
	switch {
	case p.failed():
	case word[0]|0x20 != 'c':
		p.text.Error(pos, source.CodePackoffset, "%q is not a row such as c0", word)
	case len(word) > 1:
		row = p.numberAfter(word, 1, pos, source.CodePackoffset, "a row such as c0")
	}
	if p.accept(pp.Dot) {
		pos = p.pos()
		word = p.text.Bytes(p.identifier("x, y, z or w"))
		if i := bytes.Index([]byte("xyzwrgba"), word); i >= 0 && len(word) == 1 {
			component = uint32(i % 4)
		} else if !p.failed() {
			p.text.Error(pos, source.CodePackoffset, "%q is not one of the components x, y, z and w", word)
		}
	}
	p.expect(pp.RParen)
	return packoffset{annotation, rowOffset(row) + 4*component}
}

// rowOffset gives where a row starts, or an offset too large for any buffer.
func rowOffset(row uint32) uint32 { return min(row, math.MaxUint32/16-1) * 16 }
