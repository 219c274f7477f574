package syntax

import (
	"slices"

	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
)

// neverClosed gives up the whole parse, which starts again on repaired tokens.
func (p *Parser) neverClosed() {
	if len(p.inserted) > 0 || p.place == inFunction {
		p.expected(`"}"`)
	} else if !p.failed() {
		p.unclosed = true
		p.stop()
	}
}

// closeBraces reports each "{" that is never closed, and gives tokens in which all
// are. Nothing says where one ends, so that is guessed from the indentation: before
// the next declaration that starts a line.
func (p *Parser) closeBraces(tokens []pp.Token) []pp.Token {
	unclosed := unclosedBraces(tokens)
	repaired := make([]pp.Token, 0, len(tokens)+2*len(unclosed))
	open, depth := 0, 0 // unclosed braces, and others within the last of them
	for i, t := range tokens {
		for open > 0 && depth == 0 && (t.Kind == pp.EOF || p.startsDeclaration(tokens[i-1], t)) {
			p.inserted = append(p.inserted, Index(len(repaired)), Index(len(repaired)+1))
			repaired = append(repaired, pp.Token{Kind: pp.RBrace, Pos: t.Pos}, pp.Token{Kind: pp.Semicolon, Pos: t.Pos})
			open--
		}
		repaired = append(repaired, t)
		switch {
		case len(unclosed) > 0 && unclosed[0] == i:
			if !p.text.Full() {
				p.text.Error(t.Pos, source.CodeSyntax, `this "{" is never closed`)
			}
			unclosed, open = unclosed[1:], open+1
		case t.Kind == pp.LBrace:
			depth++
		case t.Kind == pp.RBrace && depth > 0:
			depth--
		}
	}
	p.inserted = append(p.inserted, Index(len(repaired))) // marks the tokens as repaired, even if nothing was added
	return repaired
}

func unclosedBraces(tokens []pp.Token) (open []int) {
	for i, t := range tokens {
		if t.Kind == pp.LBrace {
			open = append(open, i)
		} else if t.Kind == pp.RBrace && len(open) > 0 {
			open = open[:len(open)-1]
		}
	}
	return open
}

func (p *Parser) startsDeclaration(before, t pp.Token) bool {
	follows := before.Kind == pp.Semicolon || before.Kind == pp.RBrace || before.Kind == pp.LBrace
	return follows && (t.Kind == pp.Ident || t.Kind == pp.LBracket) && p.text.Position(t.Pos).Column == 1
}

// beforeMending gives the place that a token had among those of the preprocessor.
func (p *Parser) beforeMending(at Index) int {
	added, _ := slices.BinarySearch(p.inserted, at)
	return int(at) - added
}
