package build

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

type dataKey struct {
	t     *types.Type
	rules abi.Rules
}

// dataTypes lists the types that were asked for, then by name those that reached
// code uses, and last, as with unused resources, those that are only declared.
func (b *Builder) dataTypes() {
	if len(b.opts.Types)+len(b.uses)+len(b.unit.Wrapped) == 0 {
		return
	}
	index := map[dataKey]int{}
	entry := func(t *types.Type, rules abi.Rules, name string, pos pp.Pos) *abi.DataType {
		i, ok := index[dataKey{t, rules}]
		if !ok {
			i, index[dataKey{t, rules}] = len(b.shader.Types), len(b.shader.Types)
			described, _ := b.layOut(t, rules, pos)
			b.shader.Types = append(b.shader.Types, abi.DataType{Name: name, Rules: rules, Type: described})
		}
		return &b.shader.Types[i]
	}
	for _, request := range b.opts.Types {
		if t := b.unit.TypeNamed(request.Name); t != nil {
			entry(t, b.requestedRules(request.Rules), dataName(t, request.Name), 0)
			continue
		}
		report, code := b.text.Error, source.CodeUnknownType
		if request.Optional {
			report, code = b.text.Warn, source.CodeAbsentType
		}
		report(0, code, "no type is named %q", request.Name).Fix = didYouMean(request.Name, b.unit.TypeNames())
	}
	slices.SortStableFunc(b.uses, func(x, y sema.Use) int {
		return cmp.Or(strings.Compare(x.Type.Record.Name, y.Type.Record.Name), cmp.Compare(x.Rules, y.Rules), b.text.Compare(x.Pos, y.Pos))
	})
	for _, use := range b.uses {
		data := entry(use.Type, use.Rules, dataName(use.Type, "struct"), use.Pos)
		if pos := b.text.Position(use.Pos); len(data.Uses) == 0 || !sameLine(data.Uses[len(data.Uses)-1], pos) {
			data.Uses = append(data.Uses, pos)
		}
	}
	for _, use := range b.unit.Wrapped {
		_, listed := index[dataKey{use.Type, use.Rules}]
		if _, sound := b.unit.Layouts.SizeOf(use.Type); sound && !listed {
			entry(use.Type, use.Rules, dataName(use.Type, "struct"), use.Pos).Unused = !b.isHeader
		}
	}
}

func sameLine(a, b abi.Position) bool { return a.File == b.File && a.Line == b.Line }

func dataName(t *types.Type, otherwise string) string {
	if t.Kind == types.KindStruct && t.Record.Name != "" {
		return t.Record.Name
	}
	return otherwise
}

// didYouMean suggests the few names that are most like a wrong one, if any are.
func didYouMean(wrong string, names iter.Seq[string]) string {
	type scored struct {
		name  string
		score float64
	}
	var near []scored
	want := letterPairs(wrong)
	for name := range names {
		own := name[strings.LastIndexByte(name, ':')+1:]
		if score := max(likeness(want, letterPairs(name)), likeness(want, letterPairs(own))); score >= 0.4 {
			near = append(near, scored{name, score})
		}
	}
	slices.SortFunc(near, func(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), strings.Compare(a.name, b.name)) })
	near = slices.Compact(near)
	var quoted []string
	for _, n := range near[:min(len(near), 3)] {
		quoted = append(quoted, strconv.Quote(n.name))
	}
	if len(quoted) == 0 {
		return ""
	}
	return "did you mean " + strings.Join(quoted, " or ") + "?"
}

// letterPairs gives the neighbouring letters of a name and of its ends, in lower case.
func letterPairs(name string) map[string]bool {
	name = " " + strings.ToLower(name) + " "
	pairs := map[string]bool{}
	for i := range len(name) - 1 {
		pairs[name[i:i+2]] = true
	}
	return pairs
}

// likeness is the share of their pairs that two names have in common, from 0 to 1.
func likeness(a, b map[string]bool) float64 {
	common := 0
	for pair := range b {
		if a[pair] {
			common++
		}
	}
	return float64(2*common) / float64(len(a)+len(b))
}
