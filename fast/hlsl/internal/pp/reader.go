package pp

import "github.com/dxabi/dxabi/fast/abi"

// A reader is the state of reading files, beneath macro expansion.
type reader struct {
	inclusions []inclusion // in the order entered, which is that of their positions
	nextBase   Pos
	frames     []frame // the files being read, innermost last
	conditions []condition
	run        []Token // the text between two directives
	line       []Token // the operands of a directive
	deferred   []deferredBody
}

// A frame is a file being read.
type frame struct {
	*file
	inclusion  int
	base       Pos
	at         int // the offset at which reading goes on
	searched   int // how far a search for the end of a body went in vain
	nextSpan   int // of a cached file: the first that reading has not passed
	conditions int // how many were open when it was entered

	// A file is guarded if all it holds is one #ifndef, without #else.
	items      int // directives and runs of text outside every condition
	maybeGuard Symbol
}

func (r *reader) reset() {
	clear(r.inclusions)
	r.inclusions, r.frames, r.conditions, r.nextBase = r.inclusions[:0], r.frames[:0], r.conditions[:0], 1
	r.deferred = r.deferred[:0]
}

func (r *reader) top() *frame { return &r.frames[len(r.frames)-1] }

// enter begins to read a file, before the rest of the current one.
func (p *Preprocessor) enter(f *file, from Pos) {
	if len(p.inclusions) > 0 && int(p.nextBase)+f.size() > abi.MaxSourceSize {
		p.fatalf(from, CodeLimit, "%v", errTooLarge)
		return
	}
	p.frames = append(p.frames, frame{file: f, inclusion: len(p.inclusions), base: p.nextBase, conditions: len(p.conditions)})
	p.inclusions = append(p.inclusions, inclusion{file: f, base: p.nextBase, from: from})
	p.nextBase += Pos(f.size() + 1)
}

// refill executes directives up to the next text, and makes that the input. It fails
// at the end of the main file, or of any file within a macro's arguments.
func (p *Preprocessor) refill() bool {
	for len(p.frames) > 0 && !p.stopped {
		switch f := p.top(); {
		case f.at >= f.size():
			if p.inArguments {
				return false
			}
			p.leave(f)
		case f.text[f.at] == '#':
			p.countItem(f)
			p.directive(f)
		case f.at > 0 && f.text[f.at-1] == '{' && p.deferBody(f):
			return true
		default:
			p.run, f.at = p.tokens(p.run[:0], f, f.at, toDirective)
			if len(p.run) > 0 {
				p.countItem(f)
				p.in = p.run
				return !p.stopped
			}
		}
	}
	return false
}

func (p *Preprocessor) countItem(f *frame) {
	if len(p.conditions) == f.conditions {
		f.items++
	}
}

// tokens appends the tokens of f from an offset, and returns where they end.
func (p *Preprocessor) tokens(dst []Token, f *frame, at int, until extent) ([]Token, int) {
	from := at
	if s := f.cachedSpan(at, until); s != nil {
		dst, at = p.replay(dst, f, s), int(s.end)
	} else {
		dst, at = p.lex(dst, f.text, at, f.base, until)
	}
	if len(f.swallowed) > 0 {
		p.warnOfSwallowedLines(f, from, at)
	}
	p.checkLength(dst, f.base+Pos(at))
	return dst, at
}

// checkLength stops the run at pos if a list, or the table of spellings, has grown too long.
func (p *Preprocessor) checkLength(tokens []Token, pos Pos) {
	if len(tokens) > abi.MaxTokens || len(p.entries) > abi.MaxSpellings {
		p.refuseLength(pos)
	}
}

func (p *Preprocessor) refuseLength(pos Pos) {
	p.fatalf(pos, CodeLimit, "the source has more than the limit of %d tokens, or of %d different names and literals", abi.MaxTokens, abi.MaxSpellings)
}

func (p *Preprocessor) leave(f *frame) {
	for _, c := range p.conditions[f.conditions:] {
		p.errorf(c.pos, CodeBadDirective, "unterminated conditional directive")
		if p.stopped {
			break
		}
	}
	p.conditions = p.conditions[:f.conditions]
	if f.items == 1 {
		f.guard = f.maybeGuard
	}
	p.frames = p.frames[:len(p.frames)-1]
}
