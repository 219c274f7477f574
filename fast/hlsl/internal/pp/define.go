package pp

import (
	"math"
	"slices"
)

// A macroID is an index into definitions.macros. 0 is no macro, and the built-in
// ones come first.
type macroID uint32

// A macro is one #define or #undef. It stays after the next, since positions and deferred bodies refer to it.
type macro struct {
	name       Symbol
	pos        Pos    // of the name
	start, end uint32 // its body in definitions.bodies
	params     int32  // with the variadic one
	history
	undefined bool
	function  bool
	variadic  bool
	pastes    bool // the body has a ##
	expanding bool
}

// A history links a macro to the earlier ones of its name. The links are those of Myers's
// applicative random-access stack, which reaches any of them in logarithmic time.
type history struct {
	previous, jump macroID
	depth          uint32
}

// isVarArg reports whether a token of the body is the variadic parameter.
func (m *macro) isVarArg(t Token) bool {
	return m.variadic && t.Kind == parameter && int32(t.Sym) == m.params-1
}

type definitions struct {
	macros  []macro
	bodies  []Token
	params  []Symbol // of the macro being defined
	paramOf []int32  // by Symbol: its index in params plus one

	visibleMacros  macroID // those from this one on come after the text being expanded
	sawUnsafeMacro bool    // see [Preprocessor.isSafeToDefer]
}

const allMacros macroID = math.MaxUint32

func (d *definitions) reset() {
	d.macros = append(d.macros[:0], make([]macro, firstDefinedMacro)...)
	d.bodies, d.visibleMacros, d.sawUnsafeMacro = d.bodies[:0], allMacros, false
}

func (d *definitions) body(id macroID) []Token { return d.bodies[d.macros[id].start:d.macros[id].end] }

func (p *Preprocessor) isDefined(name Symbol) bool { return p.macroOf(name) != 0 }

// macroOf gives what a name is defined as in the text being expanded, or 0.
func (p *Preprocessor) macroOf(name Symbol) macroID {
	id := p.entries[name].macro
	for id >= p.visibleMacros {
		if h := p.macros[id].history; h.jump >= p.visibleMacros {
			id = h.jump
		} else {
			id = h.previous
		}
	}
	if p.macros[id].undefined {
		return 0
	}
	return id
}

// record makes m the latest of its name.
func (p *Preprocessor) record(m macro) macroID {
	id, previous := macroID(len(p.macros)), p.entries[m.name].macro
	near := p.macros[previous].history
	m.history = history{previous, previous, near.depth + 1}
	if far := p.macros[near.jump].history; near.depth-far.depth == far.depth-p.macros[far.jump].depth {
		m.jump = far.jump
	}
	p.macros, p.entries[m.name].macro = append(p.macros, m), id
	return id
}

// define executes #define.
func (p *Preprocessor) define(d directive, operands []Token) {
	name, ok := p.macroName(d, operands)
	if !ok {
		return
	}
	if name.Sym == p.words.defined {
		p.errorf(name.Pos, CodeBadMacro, "'defined' cannot be used as a macro name")
		return
	}
	if missing := len(p.entries) - len(p.paramOf); missing > 0 {
		p.paramOf = append(p.paramOf, make([]int32, missing)...)
	}
	m, body := macro{name: name.Sym, pos: name.Pos}, operands[1:]
	if len(body) > 0 && body[0].Kind == LParen && body[0].flags&spaced == 0 {
		body, ok = p.readParameters(&m, body)
	}
	ok = ok && p.readBody(&m, body)
	for _, param := range p.params {
		p.paramOf[param] = 0
	}
	p.params = p.params[:0]
	if ok {
		p.install(m)
	}
}

// readParameters reads a list in parentheses into p.params, and returns the rest.
func (p *Preprocessor) readParameters(m *macro, tokens []Token) (body []Token, ok bool) {
	m.function = true
	next := func() Token {
		if len(tokens) == 0 {
			return Token{Kind: EOF, Pos: m.pos}
		}
		t := tokens[0]
		tokens = tokens[1:]
		return t
	}
	next()
	for t := next(); t.Kind != RParen || len(p.params) > 0; t = next() {
		name := t.Sym
		switch {
		case t.Kind == Ellipsis:
			name = p.words.vaArgs
		case t.Kind != Ident:
			p.errorf(t.Pos, CodeBadMacro, "expected a parameter name in the macro's parameter list")
			return nil, false
		case p.paramOf[name] != 0:
			p.errorf(t.Pos, CodeBadMacro, "duplicate macro parameter name '%s'", p.brief(name))
			return nil, false
		default:
			t = next()
		}
		p.params = append(p.params, name)
		m.params++
		p.paramOf[name] = m.params
		m.variadic = t.Kind == Ellipsis
		if m.variadic {
			t = next()
		}
		if t.Kind == RParen {
			break
		}
		if t.Kind != Comma || m.variadic {
			p.errorf(t.Pos, CodeBadMacro, "missing ')' in macro parameter list")
			return nil, false
		}
	}
	return tokens, true
}

// readBody stores a macro's body, with its parameters turned into indexes.
func (p *Preprocessor) readBody(m *macro, body []Token) bool {
	m.start = uint32(len(p.bodies))
	for i := 0; i < len(body); i++ {
		t := body[i]
		switch {
		case p.paramOf[t.Sym] != 0:
			t.Kind, t.Sym = parameter, Symbol(p.paramOf[t.Sym]-1)
		case t.Kind == Hash && m.function:
			i++
			if i == len(body) || p.paramOf[body[i].Sym] == 0 {
				p.errorf(t.Pos, CodeBadMacro, "'#' is not followed by a macro parameter")
				return false
			}
			t.Kind, t.Sym = stringized, Symbol(p.paramOf[body[i].Sym]-1)
		case t.Kind == HashHash:
			if i == 0 || i == len(body)-1 {
				p.errorf(t.Pos, CodeBadMacro, "'##' cannot appear at either end of a macro expansion")
				return false
			}
			m.pastes = true
		}
		p.bodies = append(p.bodies, t)
	}
	m.end = uint32(len(p.bodies))
	if m.end > m.start {
		p.bodies[m.start].flags &^= spaced
	}
	return true
}

// install makes m the meaning of its name, with a warning if that changes it.
func (p *Preprocessor) install(m macro) {
	old := p.macroOf(m.name)
	id := p.record(m)
	p.sawUnsafeMacro = p.sawUnsafeMacro || !p.isSafeToDefer(p.body(id))
	if old == 0 || p.warnings == maxWarnings || old >= firstDefinedMacro && p.sameMacro(old, id) {
		return
	}
	d := p.warnf(m.pos, CodeMacroRedefined, "'%s' macro redefined", p.brief(m.name))
	if d != nil && old >= firstDefinedMacro {
		d.Notes = append(d.Notes, p.Note(p.macros[old].pos, "previous definition is here"))
	}
}

func (p *Preprocessor) sameMacro(a, b macroID) bool {
	x, y := &p.macros[a], &p.macros[b]
	return x.function == y.function && x.variadic == y.variadic && x.params == y.params &&
		slices.EqualFunc(p.body(a), p.body(b), func(s, t Token) bool { return s.Kind == t.Kind && s.Sym == t.Sym })
}
