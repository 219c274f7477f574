package pp

import "github.com/dxabi/dxabi/fast/abi"

// An expander is the state of macro expansion: a stack of token lists, of which
// the bottom one comes from the files.
type expander struct {
	in         []Token // what is left of the top list
	contexts   []context
	expansions []expansion // in the order of their positions
	nextPos    Pos
	work       int   // charged to abi.MaxMacroWork
	gap        flags // spaced, if a macro that vanished had space before it
	free       [][]Token
	arguments  []argument // of the invocations in progress

	inArguments  bool // an invocation's arguments are being collected from a file
	inHasInclude bool // the operand of __has_include is being read
	preExpanding int  // how many arguments are being expanded ahead of substitution
}

// A context is a token list being read in place of another.
type context struct {
	resume []Token // the list beneath
	owned  []Token // to be given back at the end
	macro  macroID // whose expansion it is; 0 for a list that is expanded alone, and never read past
}

func (e *expander) reset() {
	*e = expander{
		contexts: e.contexts[:0], expansions: e.expansions[:0], arguments: e.arguments[:0],
		free: e.free, nextPos: firstExpanded,
	}
}

// take gives an empty token list from a pool, and give returns it, so that expansion allocates
// nothing once warm.
func (e *expander) take() []Token {
	if len(e.free) == 0 {
		return make([]Token, 0, 32)
	}
	list := e.free[len(e.free)-1]
	e.free = e.free[:len(e.free)-1]
	return list
}

func (e *expander) give(list []Token) {
	if list != nil && cap(list) <= 2*longestKeptList && len(e.free) < mostKeptLists {
		e.free = append(e.free, list[:0])
	}
}

// What is charged to abi.MaxMacroWork, in steps of about the time that copying a
// token takes. A byte that is pasted or made into a string is one step.
const (
	directiveWork = 32
	operandWork   = 8 // for each token of a directive
	expansionWork = 16
	pathWork      = 256 // trying a path, beside its bytes
	longListWork  = 8   // for each token of a list too long for its memory to be used again

	longestKeptList = 4096
	mostKeptLists   = 256
)

// listWork is the charge for copying n tokens to the end of a list of some length.
func listWork(length, n int) int {
	if length+n > longestKeptList {
		return n * longListWork
	}
	return n
}

// charge counts work against abi.MaxMacroWork, and reports whether it is still within that limit.
func (p *Preprocessor) charge(pos Pos, work int) bool {
	p.work += work
	if p.work > abi.MaxMacroWork {
		p.refuseWork(pos)
	}
	return !p.stopped
}

func (p *Preprocessor) refuseWork(pos Pos) {
	p.work = abi.MaxMacroWork
	p.fatalf(pos, CodeLimit, "preprocessing takes more than the limit of %d steps", abi.MaxMacroWork)
}

func (p *Preprocessor) push(list []Token, c context) {
	c.resume = p.in
	p.contexts = append(p.contexts, c)
	p.in = list
}

func (p *Preprocessor) pop() (wasAlone bool) {
	c := &p.contexts[len(p.contexts)-1]
	p.contexts = p.contexts[:len(p.contexts)-1]
	p.macros[c.macro].expanding = false
	p.give(c.owned)
	p.in = c.resume
	return c.macro == 0
}

// beginAlone makes list the whole input until endAlone.
func (p *Preprocessor) beginAlone(list []Token) { p.push(list, context{}) }

func (p *Preprocessor) endAlone() {
	for !p.pop() {
	}
	p.gap = 0
}

// expandAlone appends the full expansion of list, without regard to what follows.
func (p *Preprocessor) expandAlone(dst *[]Token, list []Token) {
	p.beginAlone(list)
	p.drain(dst)
	p.endAlone()
}

// ready leaves the expansions that have ended, and reports whether a token can be
// read without going on in the file.
func (p *Preprocessor) ready() bool {
	for len(p.in) == 0 {
		if len(p.contexts) == 0 || p.contexts[len(p.contexts)-1].macro == 0 {
			return false
		}
		p.pop()
	}
	return true
}

// more reports whether p.in can be made to hold a token.
func (p *Preprocessor) more() bool {
	return !p.stopped && (p.ready() || len(p.contexts) == 0 && p.refill())
}

// next reads a token without expanding it. At the end it gives EOF.
func (p *Preprocessor) next() Token {
	if len(p.in) == 0 && !p.more() {
		return Token{Kind: EOF}
	}
	t := p.in[0]
	p.in = p.in[1:]
	t.flags |= p.gap
	p.gap = 0
	return t
}

// nextIs reports whether a token of the kind comes before any directive.
func (p *Preprocessor) nextIs(kind Kind) bool { return p.ready() && p.in[0].Kind == kind }

// nextExpanded reads a token that is not a macro to expand.
func (p *Preprocessor) nextExpanded() Token {
	for !p.stopped {
		if t := p.next(); !p.expand(&t) {
			return t
		}
	}
	return Token{Kind: EOF}
}

// drain appends the rest of the input, expanded. Most tokens are not macros, and
// are copied in bulk.
func (p *Preprocessor) drain(dst *[]Token) {
	for p.more() {
		pos := p.in[0].Pos
		if plain := p.plainPrefix(p.in); plain > 0 {
			*dst = append(*dst, p.in[:plain]...)
			(*dst)[len(*dst)-plain].flags |= p.gap
			p.in, p.gap = p.in[plain:], 0
		} else if t := p.next(); !p.expand(&t) {
			*dst = append(*dst, t)
		}
		p.checkLength(*dst, pos)
	}
}

// plainPrefix counts the tokens before the first that names a macro, or once did.
func (p *Preprocessor) plainPrefix(list []Token) int {
	entries := p.entries
	for i := range list {
		if entries[list[i].Sym].macro != 0 {
			return i
		}
	}
	return len(list)
}

// expand replaces t, which was just read, by its expansion in the input. If t is
// not to be expanded it returns false, and may have changed t.
func (p *Preprocessor) expand(t *Token) bool {
	id := p.macroOf(t.Sym)
	switch m := &p.macros[id]; {
	case id == 0 || t.flags&painted != 0:
		return false
	case m.expanding:
		t.flags |= painted
		return false
	case len(p.contexts) >= abi.MaxMacroDepth:
		p.fatalf(t.Pos, CodeLimit, "macros nest more deeply than the limit of %d", abi.MaxMacroDepth)
	case id < firstDefinedMacro:
		return p.expandBuiltin(id, t)
	case !m.function:
		p.substitute(id, *t, t.Pos, invocation{})
	case !p.nextIs(LParen):
		return false
	default:
		p.invoke(id, *t)
	}
	return true
}
