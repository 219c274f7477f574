package pp

import "slices"

// fileTokens are the answers to the calls of the lexer that reading a file is likely to make, in
// every branch of its conditions (BenchmarkSourceCached). Any other call goes to the lexer itself.
// A token's Pos is its offset, and its Sym is one of spellings.
type fileTokens struct {
	spans     []span // in the order of the text
	tokens    []Token
	spellings symbols
}

// A span is one call of the lexer. One that goes to a closing brace is a body that
// can be deferred, and has no tokens.
type span struct {
	start, end  uint32 // in the text
	first, last uint32 // in fileTokens.tokens
	until       extent
}

// size gives about how many bytes t takes.
func (t *fileTokens) size() int {
	return 20*cap(t.spans) + 12*cap(t.tokens) + 24*cap(t.spellings.entries) + cap(t.spellings.text)
}

// tokenizeFile goes through text as [Preprocessor.refill] would.
func tokenizeFile(text []byte) *fileTokens {
	l, t := lexer{symbols: newSymbols(1024)}, new(fileTokens)
	add := func(start int, until extent) (end int) {
		first := len(t.tokens)
		t.tokens, end = l.lex(t.tokens, text, start, 0, until)
		t.spans = append(t.spans, span{uint32(start), uint32(end), uint32(first), uint32(len(t.tokens)), until})
		return end
	}
	for at, searched := 0, 0; at < len(text)-len(lineEnd); {
		if text[at] == '#' {
			at = add(identifierEnd(text, blankEnd(text, at+1)), toLineEnd)
		} else if at > searched && text[at-1] == '{' {
			var ok bool
			if searched, ok = closingBrace(text, at); ok {
				t.spans = append(t.spans, span{start: uint32(at), end: uint32(searched), until: toClosingBrace})
				at = searched
			}
		}
		at = add(at, toDirective)
	}
	l.slots, l.text = nil, append(l.text, lineEnd...)
	t.tokens, t.spellings = slices.Clone(t.tokens), l.symbols
	return t
}

// cachedSpan gives what the cache knows of a call of the lexer, or nil. The offsets that it
// is asked about never go down.
func (f *frame) cachedSpan(at int, until extent) *span {
	if f.tokens == nil {
		return nil
	}
	spans := f.tokens.spans
	for f.nextSpan < len(spans) && int(spans[f.nextSpan].start) < at {
		f.nextSpan++
	}
	for i := f.nextSpan; i < len(spans) && int(spans[i].start) == at; i++ {
		if spans[i].until == until {
			return &spans[i]
		}
	}
	return nil
}

// replay appends the tokens of a span, and renumbers each spelling when this run first meets it.
func (p *Preprocessor) replay(dst []Token, f *frame, s *span) []Token {
	spellings := &f.tokens.spellings
	if len(f.renumbered) == 0 {
		f.renumbered = append(f.renumbered, make([]Symbol, len(spellings.entries))...)
	}
	first, renumbered, base := len(dst), f.renumbered, f.base
	dst = append(dst, f.tokens.tokens[s.first:s.last]...)
	for i := first; i < len(dst); i++ {
		t := &dst[i]
		sym := renumbered[t.Sym]
		if sym == 0 && t.Sym != 0 {
			e := &spellings.entries[t.Sym]
			sym = p.intern(spellings.text, int(e.start), int(e.start+e.size))
			renumbered[t.Sym] = sym
			p.sawInvalid = p.sawInvalid || t.Kind == Invalid
		}
		t.Sym, t.Pos = sym, t.Pos+base
	}
	return dst
}
