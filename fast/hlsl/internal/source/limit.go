package source

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
)

// The front end's limits that package abi does not export. docs/limits.md lists them.
const (
	// MaxChain is how many binary or postfix operators, or else-ifs, may follow one another.
	MaxChain = 1 << 16
	// MaxNodes is the size of the trees of one translation unit, before and after
	// they are checked: an expression counts for one, a statement or declaration for two.
	MaxNodes = 1 << 22
)

// A budget bounds the recursion and the work of the passes together.
type budget struct {
	depth  int
	steps  int // that are left
	nodes  int // in all trees
	halted bool
}

// Allow raises the limit on work by enough for a few passes over that many tokens.
func (t *Text) Allow(tokens int) { t.steps += 8 * tokens }

// Enter guards a recursion. If it succeeds, the caller must call [Text.Leave].
// Otherwise a limit has been passed, which it reports at pos.
func (t *Text) Enter(pos pp.Pos) bool {
	if t.depth >= abi.MaxSourceNesting || t.halted {
		t.tooDeep(pos)
		return false
	}
	t.depth++
	return true
}

// Leave ends what [Text.Enter] began.
func (t *Text) Leave() { t.depth-- }

func (t *Text) tooDeep(pos pp.Pos) {
	t.Halt(pos, "expressions, blocks, declarations and calls nest more than %d deep, which is the limit", abi.MaxSourceNesting)
}

// Spend counts work, and reports whether to go on.
func (t *Text) Spend(pos pp.Pos, steps int) bool {
	t.steps -= steps
	if t.steps < 0 {
		t.tooLong(pos)
	}
	return !t.halted
}

func (t *Text) tooLong(pos pp.Pos) {
	t.steps = 0
	t.Halt(pos, "templates, overloads and constants take more than %d steps to work out, which is the limit", abi.MaxParseSteps)
}

// Grow counts new nodes of a tree, and reports whether to go on.
func (t *Text) Grow(pos pp.Pos, nodes int) bool {
	t.nodes += nodes
	if t.nodes > MaxNodes {
		t.tooLarge(pos)
	}
	return !t.halted
}

func (t *Text) tooLarge(pos pp.Pos) {
	t.nodes = 0
	t.Halt(pos, "the declarations and the reached code come to more than %d nodes, which is the limit", MaxNodes)
}

// TooManyNames reports that the limit on declared names is passed.
func (t *Text) TooManyNames(pos pp.Pos) {
	t.Halt(pos, "more than %d names are declared, which is the limit", abi.MaxSourceNames)
}

// Halt reports that a limit is passed, and ends all further work.
func (t *Text) Halt(pos pp.Pos, format string, args ...any) {
	if !t.halted {
		t.Error(pos, CodeSourceLimit, format, args...)
	}
	t.halted = true
}

// Halted reports whether a limit has been passed.
func (t *Text) Halted() bool { return t.halted }
