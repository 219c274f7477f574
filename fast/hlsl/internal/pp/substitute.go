package pp

// An invocation holds the arguments given to a macro with parameters.
type invocation struct {
	tokens   []Token
	first    int  // the index of its first argument in expander.arguments
	noVarArg bool // the variadic argument is left out, comma and all
	surplus  bool // there are more arguments than parameters
}

// An argument is a range of an invocation's tokens.
type argument struct {
	start, end int
	expanded   []Token // nil until it is needed and differs
}

// invoke reads the arguments of a macro whose name and then ( are next, and
// expands it.
func (p *Preprocessor) invoke(id macroID, name Token) {
	call := invocation{tokens: p.take(), first: len(p.arguments)}
	outer := p.inArguments
	p.inArguments = true
	end := p.readArguments(&call, p.macros[id])
	p.inArguments = outer

	if end.Kind == EOF {
		p.argumentError(id, name.Pos, "unterminated")
	} else if p.charge(name.Pos, listWork(0, len(call.tokens))) && p.countArguments(&call, id, name.Pos) {
		p.substitute(id, name, end.Pos, call)
	}
	for _, arg := range p.arguments[call.first:] {
		p.give(arg.expanded)
	}
	p.arguments = p.arguments[:call.first]
	p.give(call.tokens)
}

// readArguments reads up to the closing parenthesis, and returns that or EOF.
func (p *Preprocessor) readArguments(call *invocation, m macro) Token {
	p.next()
	for start, depth := 0, 0; p.more(); {
		pos := p.in[0].Pos
		call.tokens, depth = p.readArgument(call.tokens, depth)
		p.checkLength(call.tokens, pos)
		if len(p.in) == 0 {
			continue
		}
		t := p.next()
		// Commas after the last parameter stay: they are variadic, or an error.
		if t.Kind == Comma && len(p.arguments)-call.first+1 >= int(m.params) {
			call.tokens, call.surplus = append(call.tokens, t), !m.variadic
			continue
		}
		p.arguments = append(p.arguments, argument{start: start, end: len(call.tokens)})
		start = len(call.tokens)
		if t.Kind == RParen {
			return t
		}
	}
	return Token{Kind: EOF}
}

// readArgument moves tokens from p.in to dst, up to a comma or a closing
// parenthesis outside all others. Depth is how many are open.
func (p *Preprocessor) readArgument(dst []Token, depth int) ([]Token, int) {
	for i, t := range p.in {
		switch {
		case t.Kind == Ident:
			if p.macros[p.macroOf(t.Sym)].expanding {
				t.flags |= painted
			}
		case t.Kind == LParen:
			depth++
		case t.Kind == RParen && depth > 0:
			depth--
		case (t.Kind == RParen || t.Kind == Comma) && depth == 0:
			p.in = p.in[i:]
			return dst, 0
		}
		dst = append(dst, t)
	}
	p.in = nil
	return dst, depth
}

// countArguments checks that there is an argument for each parameter.
func (p *Preprocessor) countArguments(call *invocation, id macroID, pos Pos) bool {
	m, given := &p.macros[id], len(p.arguments)-call.first
	switch {
	case call.surplus || m.params == 0 && len(call.tokens) > 0:
		p.argumentError(id, pos, "too many arguments in")
		return false
	case m.variadic && given == int(m.params)-1:
		p.arguments = append(p.arguments, argument{})
		call.noVarArg = true
	case given < int(m.params):
		p.argumentError(id, pos, "too few arguments in")
		return false
	case m.variadic && m.params == 1:
		call.noVarArg = len(call.tokens) == 0
	}
	return p.charge(pos, listWork(0, 4*given))
}

func (p *Preprocessor) argumentError(id macroID, pos Pos, problem string) {
	m := p.macros[id]
	d := p.errorf(pos, CodeMacroArguments, "%s invocation of macro '%s'", problem, p.brief(m.name))
	d.Notes = append(d.Notes, p.Note(m.pos, "the macro is defined here"))
}

// argument gives an argument as written, or with its macros expanded.
func (p *Preprocessor) argument(call *invocation, index Symbol, expanded bool) []Token {
	arg := p.arguments[call.first+int(index)]
	written := call.tokens[arg.start:arg.end]
	switch {
	case expanded && arg.expanded != nil:
		return arg.expanded
	case !expanded || p.plainPrefix(written) == len(written):
		return written
	}
	result := p.take()
	p.preExpanding++
	p.expandAlone(&result, written)
	p.preExpanding--
	p.arguments[call.first+int(index)].expanded = result
	return result
}

// substitute puts a macro's body, with its arguments, at the front of the input.
func (p *Preprocessor) substitute(id macroID, name Token, end Pos, call invocation) {
	body := p.body(id)
	if !p.charge(name.Pos, expansionWork+2*listWork(0, len(body))) {
		return
	}
	base, result := p.nextPos, p.take()
	if len(body) > 0 {
		p.expansions = append(p.expansions, expansion{base: base, site: name.Pos, end: end, macro: id})
		p.nextPos += Pos(len(body))
	}
	if m := &p.macros[id]; m.params > 0 || m.pastes {
		result = p.fillIn(result, id, base, &call)
	} else {
		result = append(result, body...)
		for i := range result {
			result[i].Pos = base + Pos(i)
		}
	}
	if len(result) == 0 {
		p.give(result)
		p.gap = name.flags & spaced
		return
	}
	result[0].flags = result[0].flags&^spaced | name.flags&spaced
	p.macros[id].expanding = true
	p.push(result, context{owned: result, macro: id})
}

// fillIn appends a macro's body, with parameters replaced and ## applied.
func (p *Preprocessor) fillIn(dst []Token, id macroID, base Pos, call *invocation) []Token {
	m, body := p.macros[id], p.body(id)
	var gap flags
	chain := 0 // where the result of the current run of operands joined by ## begins
	for i := 0; i < len(body) && !p.stopped; i++ {
		t := body[i]
		if t.Kind == HashHash {
			continue
		}
		if t.Kind == Comma && call.noVarArg && i+2 < len(body) && body[i+1].Kind == HashHash && m.isVarArg(body[i+2]) {
			i += 2 // The comma goes before it can be pasted to anything.
			continue
		}
		t.Pos = base + Pos(i)
		pasted := i > 0 && body[i-1].Kind == HashHash
		if !pasted {
			chain, gap = len(dst), gap|t.flags
		}
		at := len(dst)
		switch t.Kind {
		case parameter:
			operand := pasted || i+1 < len(body) && body[i+1].Kind == HashHash
			arg := p.argument(call, t.Sym, !operand || p.config.LegacyMacroExpansion)
			if p.charge(t.Pos, listWork(len(dst), len(arg))) {
				dst = append(dst, arg...)
			}
			if pasted && m.isVarArg(t) && at > chain && dst[at-1].Kind == Comma {
				// The extension ", ## __VA_ARGS__" pastes nothing, and drops a needless comma.
				if call.noVarArg {
					dst = dst[:at-1]
				}
				continue
			}
		case stringized:
			dst = append(dst, p.stringize(p.argument(call, t.Sym, false), t.Pos))
		default:
			dst = append(dst, t)
		}
		switch {
		case at == len(dst): // an empty argument
		case at == chain:
			dst[at].flags, gap = dst[at].flags&^spaced|gap, 0
		default:
			dst = p.paste(dst, at, t.Pos-1)
		}
	}
	return dst
}

// paste joins list[at-1] and list[at] into one token.
func (p *Preprocessor) paste(list []Token, at int, pos Pos) []Token {
	p.scratch = p.appendSpelling(p.appendSpelling(p.scratch[:0], list[at-1]), list[at])
	if !p.charge(pos, expansionWork+len(p.scratch)) {
		return list
	}
	size := len(list)
	list = p.lexScratch(list, pos)
	if len(list) != size+1 || list[size].Kind == Invalid {
		p.errorf(pos, CodeBadMacro, "pasting formed '%s', an invalid preprocessing token", shorten(p.scratch))
		return list[:size]
	}
	list[size].flags = list[at-1].flags & spaced
	list[at-1] = list[size]
	return append(list[:at], list[at+1:size]...)
}

// stringize applies # to an argument.
func (p *Preprocessor) stringize(arg []Token, pos Pos) Token {
	p.scratch = append(p.scratch[:0], '"')
	for i, t := range arg {
		if !p.charge(pos, 2+len(p.bytes(t.Sym))) {
			break
		}
		if i > 0 && t.flags&spaced != 0 {
			p.scratch = append(p.scratch, ' ')
		}
		if t.Kind == String || t.Kind == Char {
			p.scratch = appendEscaped(p.scratch, p.bytes(t.Sym))
		} else {
			p.scratch = p.appendSpelling(p.scratch, t)
		}
	}
	p.scratch = append(p.scratch, '"')
	return Token{Kind: String, Sym: p.internScratch(), Pos: pos}
}

// appendEscaped appends text as it is written inside a string literal.
func appendEscaped(dst, text []byte) []byte {
	for _, c := range text {
		if c == '"' || c == '\\' {
			dst = append(dst, '\\')
		}
		dst = append(dst, c)
	}
	return dst
}
