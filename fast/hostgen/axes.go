package hostgen

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/hlsl"
)

// An axis is one way in which the permutations of a file may differ.
type axis struct {
	kind axisKind
	name string // of a macro or flag
}

// An axisKind orders the axes, from the worst for a name to the best.
type axisKind uint8

const (
	axisArguments axisKind = iota // all of them, as a checksum
	axisFlag
	axisModel
	axisEntry
	axisStage
	axisMacro
)

// A setting is one permutation's value on one axis.
type setting struct {
	axis
	text string
	hash uint64
}

// spell gives s as part of a name.
func (s setting) spell() string {
	if s.kind == axisArguments {
		return s.text
	}
	return spellMacro(s.text)
}

// axisSettings gives the settings of s. An axis on which it has none is left out.
func (s *scope) axisSettings() []setting {
	if s.settings != nil {
		return s.settings
	}
	add := func(kind axisKind, name, text string) {
		// The hashes are added up. With a weak one such as FNV, A=1 B=0 sums to the same as A=0 B=1.
		sum := sha256.Sum256(append([]byte{byte(kind)}, text...))
		s.settings = append(s.settings, setting{axis{kind, name}, text, binary.LittleEndian.Uint64(sum[:])})
	}
	add(axisStage, "", s.Stage.String())
	add(axisEntry, "", s.Entry)
	for _, macro := range hlsl.Macros(s.Shader) {
		name, _, _ := strings.Cut(macro, "=")
		add(axisMacro, name, macro)
	}
	add(axisModel, "", "sm"+s.Model.String())
	for _, flag := range slices.Compact(slices.Sorted(slices.Values(s.Args))) {
		if strings.HasPrefix(flag, "-") && !strings.HasPrefix(flag, "-D") {
			add(axisFlag, flag, flag)
		}
	}
	add(axisArguments, "", checksum(path.Ext(baseName(s.File))+" "+s.Arguments))
	return s.settings
}

// decidingAxes gives axes that together decide which of variants a permutation has,
// and of which none can be spared. variants lists the permutations that have each.
//
// It starts with all axes, and drops each one without which the others still
// decide. A permutation is summed up by adding the hashes of its settings, so that
// trying an axis takes time only for the permutations that have a value on it.
func decidingAxes(variants [][]*scope) map[axis]bool {
	type point struct {
		sum     uint64
		variant int
	}
	type holder struct {
		*point
		hash uint64 // of its setting on the axis
	}
	type cell struct{ variant, points int }
	holders, values, cells := map[axis][]holder{}, map[axis]nameSet{}, map[uint64]cell{}
	count := func(p *point, change int) { cells[p.sum] = cell{p.variant, cells[p.sum].points + change} }
	for variant, scopes := range variants {
		for _, s := range scopes {
			p := &point{variant: variant}
			for _, setting := range s.axisSettings() {
				if values[setting.axis] == nil {
					values[setting.axis] = nameSet{}
				}
				p.sum += setting.hash
				holders[setting.axis] = append(holders[setting.axis], holder{p, setting.hash})
				values[setting.axis][setting.text] = true
			}
			count(p, 1)
		}
	}
	// An axis with many values may decide by chance, so it is tried first.
	order := slices.SortedFunc(maps.Keys(holders), func(a, b axis) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(len(values[b]), len(values[a])), strings.Compare(b.name, a.name))
	})
	deciding := map[axis]bool{}
	for _, a := range order {
		for _, h := range holders[a] {
			count(h.point, -1)
		}
		moved := map[uint64]int{}
		for _, h := range holders[a] {
			sum := h.sum - h.hash
			variant, occupied := moved[sum]
			if occupied && variant != h.variant || cells[sum].points > 0 && cells[sum].variant != h.variant {
				deciding[a] = true
			}
			moved[sum] = h.variant
		}
		for _, h := range holders[a] {
			if !deciding[a] {
				h.sum -= h.hash
			}
			count(h.point, 1)
		}
	}
	return deciding
}

// A label is the settings of a permutation on the deciding axes.
type label struct{ suffix, text string }

// labelVariant gives the end of the name for the variant that scopes have, and a
// sentence that says which permutations it is for. The name comes from the first
// of their labels, so it always means the variant that this permutation has.
func labelVariant(scopes []*scope, deciding map[axis]bool) (suffix, sentence string) {
	const mostListed = 4
	distinct := map[label]bool{}
	for _, s := range scopes {
		distinct[s.label(deciding)] = true
	}
	labels := slices.SortedFunc(maps.Keys(distinct), func(a, b label) int {
		return cmp.Or(cmp.Compare(len(a.text), len(b.text)), strings.Compare(a.text, b.text))
	})
	var texts []string
	for _, l := range labels[:min(len(labels), mostListed)] {
		texts = append(texts, cmp.Or(commentText(l.text), "none of the others' macros or flags"))
	}
	if len(labels) > mostListed {
		texts = append(texts, fmt.Sprint(len(labels)-mostListed, " more"))
	}
	return shorten(labels[0].suffix), "For " + strings.Join(texts, ", or ") + "."
}

func (s *scope) label(deciding map[axis]bool) label {
	var suffix strings.Builder
	var texts []string
	for _, setting := range s.axisSettings() {
		if deciding[setting.axis] {
			suffix.WriteString(setting.spell())
			texts = append(texts, setting.text)
		}
	}
	if len(texts) == 0 && len(deciding) == 1 {
		for a := range deciding {
			return label{"No" + spellMacro(a.name), "no " + a.name}
		}
	}
	return label{cmp.Or(suffix.String(), "Plain"), strings.Join(texts, " ")}
}
