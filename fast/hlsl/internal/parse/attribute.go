package parse

import (
	"bytes"

	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// ParameterAttribute is [Parser.Attribute] for a function's parameter, by its index.
func (p *Parser) ParameterAttribute(fn *Function, index int, name string) Attribute {
	return p.attributeIn(fn.params[index].attributes, fn.scope, name)
}

// attributeIn gives the last attribute with a name among some that stand in a scope.
func (p *Parser) attributeIn(attributes span, in *scope, name string) Attribute {
	p.spend((attributes.end - attributes.start) / skippedPerStep)
	for at := attributes.end - 1; at > attributes.start; at-- {
		t, before := p.tokens[at], p.tokens[at-1].Kind
		if t.Kind != pp.Ident || before != pp.LBracket && before != pp.Comma || !bytes.EqualFold(p.text.Bytes(t.Sym), []byte(name)) {
			continue
		}
		if p.tokens[at+1].Kind == pp.LParen {
			return Attribute{t.Pos, p.constantList(at+1, in, pp.RParen)}
		}
		if before == pp.LBracket {
			return Attribute{Pos: t.Pos}
		}
	}
	return Attribute{}
}

// noteRecordAttributes keeps what the attributes between "struct" and its name say of it.
func (p *Parser) noteRecordAttributes(r *types.Record, attributes span) {
	r.RayPayload = p.attributeIn(attributes, p.scope, "raypayload").Pos != 0
	r.TrackSharing = p.attributeIn(attributes, p.scope, "NodeTrackRWInputSharing").Pos != 0
}

// ParameterAttributeName gives the bare name that an attribute of a parameter takes, as in
// [MaxRecordsSharedWith(other)], and where that attribute is.
func (p *Parser) ParameterAttributeName(fn *Function, index int, attribute string) (pp.Symbol, pp.Pos) {
	attributes := fn.params[index].attributes
	for at := attributes.start; at+2 < attributes.end; at++ {
		if t := p.tokens[at]; t.Kind == pp.Ident && p.tokens[at+1].Kind == pp.LParen && bytes.EqualFold(p.text.Bytes(t.Sym), []byte(attribute)) {
			return p.tokens[at+2].Sym, t.Pos
		}
	}
	return 0, 0
}
