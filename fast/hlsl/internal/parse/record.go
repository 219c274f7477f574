package parse

import (
	"math"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

func (p *Parser) newRecord(in *scope, name string, pos pp.Pos) *types.Type {
	s := p.newScope(recordScope, in, name)
	s.record = p.types.New(types.KindStruct, types.Record{Name: name, Pos: pos, Scope: s.id})
	return s.record
}

// record reads what starts with struct, class or interface.
func (p *Parser) record() *types.Type {
	keyword, pos := p.sym, p.pos()
	p.next()
	attributes := p.skipAttributes()
	var t *types.Type
	switch next := p.peek(); {
	case p.tok != pp.Ident:
		t = p.newRecord(p.scope, "", pos)
	case next.Kind == pp.LBrace || next.Kind == pp.Colon || next.Kind == pp.Semicolon || next.Sym == kwFinal:
		t = p.declareRecord()
	default:
		if t = p.typeName().Type; p.tok != pp.LBrace && p.tok != pp.Colon || t.Kind != types.KindStruct || t.Record.Complete {
			return t
		}
	}
	p.acceptWord(kwFinal)
	if p.tok != pp.Semicolon {
		t.Record.Interface, t.Record.Class = keyword == kwInterface, keyword == kwClass
		p.noteRecordAttributes(t.Record, attributes)
		p.define(t)
	}
	return t
}

// declareRecord reads a struct's name, which may have been declared before.
func (p *Parser) declareRecord() *types.Type {
	name, at, pos := p.sym, p.at, p.pos()
	p.next()
	for old := p.own(p.scope, name); old != nil && p.scope.kind != functionScope && p.spend(1); old = old.next {
		if old.kind != typeSymbol || old.Kind != types.KindStruct || old.Type == p.scope.record {
			continue
		}
		if !old.Record.Complete || p.tok == pp.Semicolon {
			return old.Type
		}
		p.redefined(name, pos, old.Record.Pos)
		break
	}
	t := p.newRecord(p.scope, p.qualify(p.scope, name), pos)
	p.declare(symbol{kind: typeSymbol, name: name, at: at, Declared: types.Declared{Type: t}})
	return t
}

// define reads the bases and members of a struct.
func (p *Parser) define(t *types.Type) {
	base, outer, buffer := len(p.fields), p.scope, p.buffer
	p.scope, p.buffer = p.scopes[t.Record.Scope], nil
	outerFields := p.frame.fields
	p.frame.fields = base
	for more := p.accept(pp.Colon); more; more = p.accept(pp.Comma) {
		p.baseClass()
	}
	p.block()
	if p.failure != 0 && t.Record.Fault == 0 {
		t.Record.Fault = p.failure
	}
	if !t.Record.Finish(p.fieldArena.Copy(p.fields[base:])) {
		p.halt("structs nest more than %d deep, which is the limit", abi.MaxTypeDepth)
	}
	p.fields, p.scope, p.buffer, p.frame.fields = p.fields[:base], outer, buffer, outerFields
}

func (p *Parser) baseClass() {
	if p.sym >= kwPublic && p.sym <= kwProtected {
		p.next()
	}
	pos := p.pos()
	t := p.sized(p.typeName().Type, pos)
	if t.Kind == types.KindStruct {
		p.scope.also = append(p.scope.also, p.scopeOf(t))
		if t.Record.Interface {
			return
		}
	} else if t.Kind != types.KindUnknown {
		t = p.faulty(pos, source.CodeInvalidType, "a base must be a struct or class, not %s", t.AppendName(nil))
	}
	p.fields = append(p.fields, types.Field{Declared: types.Declared{Type: t}, Pos: pos, Base: true})
}

// sized gives t if a variable can have that type, and otherwise a fault.
func (p *Parser) sized(t *types.Type, pos pp.Pos) *types.Type {
	p.complete(t)
	switch inner := t.Innermost(); {
	case inner.Kind == types.KindVoid, inner.Kind == types.KindStruct && !inner.Record.Complete:
		return p.faulty(pos, source.CodeInvalidType, "the type %q is incomplete here", inner.AppendName(nil))
	case inner.Kind == types.KindUnknown && inner.Fault() == 0, isDependent(inner), inner.Kind == types.KindValue:
		return p.types.Faulty(p.text.Fault(pos, source.CodeUnknownType, "cannot work out this type"))
	}
	return t
}

// field adds a member to the struct being defined.
func (p *Parser) field(d *declarator) {
	f := types.Field{Declared: d.Declared, Name: d.name, Semantic: d.semantic, Pos: p.tokens[d.at].Pos}
	f.Type = p.sized(f.Type, f.Pos)
	switch {
	case len(d.registers) > 0:
		f.Type = p.faulty(d.registers[0].pos, source.CodeRegisterInvalid, "a member of a struct cannot have a register")
	case d.packoffset.pos != 0:
		f.Type = p.faulty(d.packoffset.pos, source.CodePackoffset, "packoffset is only allowed in a cbuffer or tbuffer")
	case f.Kind == types.KindArray && f.Length == types.Unsized:
		p.text.Error(f.Pos, source.CodeInvalidType, "an array that is a member of a struct must have a size")
	case d.bits == nil:
	case d.bits.Kind != types.KindValue:
		f.Type = p.sized(d.bits, f.Pos)
	case p.opts.Version < 2021:
		f.Type = p.faulty(f.Pos, source.CodeInvalidType, "bitfields need HLSL 2021")
	default:
		f.Bitfield, f.Bits = true, uint32(min(uint64(d.bits.Length), math.MaxUint32))
	}
	if d.name != 0 {
		p.declare(symbol{kind: fieldSymbol, name: d.name, at: d.at, Declared: f.Declared, scope: p.scope, index: int32(len(p.fields) - p.frame.fields)})
	} else if f.Kind == types.KindStruct { // anonymous, so its members are found as a base's are
		p.scope.also = append(p.scope.also, p.scopeOf(f.Type))
	}
	p.fields = append(p.fields, f)
}

// enum reads what starts with that word.
func (p *Parser) enum() *types.Type {
	p.next()
	scoped := p.acceptWord(kwClass) || p.acceptWord(kwStruct)
	p.skipAttributes()
	at, name, full := p.at, pp.Symbol(0), ""
	if p.tok == pp.Ident {
		if next := p.peek().Kind; next != pp.LBrace && next != pp.Colon && next != pp.Semicolon {
			return p.typeName().Type
		}
		name = p.identifier("a name")
		full = p.qualify(p.scope, name)
	}
	s := p.newScope(recordScope, p.scope, full)
	r := types.Record{Name: full, Pos: p.tokens[at].Pos, Scope: s.id, Complete: true}
	underlying := types.Int
	if r.Unsigned = !scoped && p.tok != pp.Colon; p.accept(pp.Colon) {
		if t := p.specifiers(); t.Kind == types.KindScalar && !t.Scalar.IsFloat() {
			underlying = t.Scalar
		} else if r.Fault = t.Fault(); r.Fault == 0 {
			r.Fault = p.faulty(r.Pos, source.CodeInvalidType, "an enum's underlying type must be an integer").Fault()
		}
	}
	s.record = p.types.NewEnum(underlying, r)
	if old := p.own(p.scope, name); old != nil && old.kind == typeSymbol && old.Kind == types.KindEnum && p.scope.kind != functionScope {
		s = p.scopes[old.Record.Scope] // declared ahead
	} else {
		p.declare(symbol{kind: typeSymbol, name: name, at: at, Declared: types.Declared{Type: s.record}})
	}
	if p.accept(pp.LBrace) {
		p.enumerators(s, scoped)
	}
	return s.record
}

func (p *Parser) enumerators(s *scope, scoped bool) {
	outer, t := p.scope, s.record
	for value := p.types.Value(0); p.tok != pp.RBrace && p.tok != pp.EOF; {
		at := p.at
		name := p.identifier("an enumerator")
		if p.skipAttributes(); p.accept(pp.Assign) {
			p.scope = s
			value = p.integerArgument("an enumerator's value")
			p.scope = outer
		}
		x := operand{typ: value}
		if value.Kind == types.KindValue {
			x = operand{typ: t, value: p.scalar(types.Integer(t.Scalar, value.Length)).value}
			t.Record.Unsigned = t.Record.Unsigned && value.Length >= 0
			value = p.types.Value(value.Length + 1)
		}
		if p.add(s, constant(name, at, x)); !scoped {
			p.declare(constant(name, at, x))
		}
		if !p.accept(pp.Comma) {
			break
		}
	}
	p.expect(pp.RBrace)
}
