package source

import (
	"testing"
	"testing/fstest"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
)

// twoWords gives a text, and the positions of the words on its two lines.
func twoWords() (text *Text, first, second pp.Pos) {
	text = &Text{Preprocessor: pp.New(nil)}
	tokens, _ := text.Run(fstest.MapFS{"a.hlsl": {Data: []byte("one\n  two")}}, "a.hlsl", pp.Config{})
	text.Reset("a.hlsl")
	return text, tokens[0].Pos, tokens[1].Pos
}

func TestAFaultIsShownOnceAtItsWorst(t *testing.T) {
	text, first, second := twoWords()
	text.Fault(first, CodeSyntax, "never shown")
	fault := text.Fault(second, CodeSyntax, "shown")
	if again := text.Fault(second, CodeSyntax, "from another instance"); again != fault || text.Diagnostics() != nil {
		t.Fatalf("faults %d and %d, with the diagnostics %v", fault, again, text.Diagnostics())
	}
	text.Mention(fault)
	if got := text.Diagnostics(); text.Failed() || len(got) != 1 || got[0].Severity != abi.SeverityWarning {
		t.Fatalf("after Mention: %v", got)
	}
	text.Raise(fault)
	text.Mention(fault)
	got := text.Diagnostics()
	if !text.Failed() || len(got) != 1 || got[0].Severity != abi.SeverityError || got[0].Message != "shown" ||
		got[0].Pos != (abi.Position{File: "a.hlsl", Line: 2, Column: 3}) || got[0].Excerpt != "  two" {
		t.Errorf("after Raise: %+v", got)
	}
}

func TestErrorsStopAtTheirLimit(t *testing.T) {
	text, _, _ := twoWords()
	for range abi.MaxSourceDiagnostics + 5 {
		text.Error(0, CodeSyntax, "again")
	}
	if n := len(text.Diagnostics()); !text.Full() || n != abi.MaxSourceDiagnostics {
		t.Errorf("%d diagnostics", n)
	}
}

func TestEachBudgetHaltsOnePastItsLimit(t *testing.T) {
	for name, c := range map[string]struct {
		limit int
		use   func(text *Text, pos pp.Pos, n int) bool
	}{
		"steps": {abi.MaxParseSteps, (*Text).Spend},
		"nodes": {MaxNodes, (*Text).Grow},
		"depth": {abi.MaxSourceNesting, func(text *Text, pos pp.Pos, n int) (ok bool) {
			for range n {
				ok = text.Enter(pos)
			}
			return ok
		}},
	} {
		text, pos, _ := twoWords()
		if !c.use(text, pos, c.limit) || c.use(text, pos, 1) || c.use(text, pos, 1) {
			t.Errorf("%s: the limit is not at %d", name, c.limit)
		}
		if got := text.Diagnostics(); !text.Halted() || len(got) != 1 || got[0].Code != CodeSourceLimit {
			t.Errorf("%s: %v", name, got)
		}
		text.Reset("a.hlsl")
		if text.Halted() || text.Failed() || !c.use(text, pos, c.limit) {
			t.Errorf("%s: Reset leaves the budget spent", name)
		}
	}
}
