package check

import (
	"fmt"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/rootslot"
)

// A miss is the reason why a slot does not cover some registers. The values are ordered from
// the nearest miss to the farthest.
type miss uint8

const (
	missPartial miss = iota
	missVisibility
	missSpace
	missRegister
	missUnrelated
)

// nearness classifies a slot that does not serve need, and gives its distance
// among those that miss in the same way.
func nearness(s rootslot.Slot, need rootslot.Run, visibility abi.Visibility) (miss, uint32) {
	moved := need
	moved.Space = s.Space
	switch {
	case s.Overlaps(need) && s.Serves(visibility):
		return missPartial, s.First
	case s.Overlaps(need):
		return missVisibility, s.First
	case s.Overlaps(moved):
		return missSpace, max(s.Space, need.Space) - min(s.Space, need.Space)
	case s.Beside(need):
		return missRegister, max(s.First, need.First) - min(s.Last, need.Last)
	}
	return missUnrelated, 0
}

// explain ends f's message with the slot that comes nearest to serving need and
// the reason why it does not, and gives the fix. It reads every slot, which
// [abi.MaxFindings] keeps from being quadratic.
func explain(f finding, need rootslot.Run, visibility abi.Visibility, sigs []*signature) {
	var (
		nearest  rootslot.Slot
		owner    *signature
		how      = missUnrelated
		distance uint32
	)
	for _, sig := range sigs {
		for _, s := range sig.slots {
			if h, d := nearness(s, need, visibility); h < how || h == how && d < distance {
				nearest, owner, how, distance = s, sig, h, d
			}
		}
	}
	reason := ""
	f.fix("add %s to the root signature, or move the resource", bindingText(need))
	switch how {
	case missPartial:
		reason = fmt.Sprintf("%v holds only part of it, and an array must lie whole in one range", nearest)
		whole := need
		whole.First, whole.Last = min(need.First, nearest.First), max(need.Last, nearest.Last)
		f.fix("bind it with the one range %s", rangeText(whole))
	case missVisibility:
		reason = fmt.Sprintf("%v is visible only to %s", nearest, rootslot.Audience(nearest.Visibility))
		f.fix("give it visibility=SHADER_VISIBILITY_ALL")
		if visibility != abi.VisibilityAll {
			f.fix("give it visibility=SHADER_VISIBILITY_%s, or _ALL if both stages use it", upper(visibility))
		}
	case missSpace:
		reason = fmt.Sprintf("the nearest is %v, whose space is %d, not %d", nearest, nearest.Space, need.Space)
		f.fix("make the spaces agree, or add %s", bindingText(need))
	case missRegister:
		reason = fmt.Sprintf("the nearest is %v", nearest)
	case missUnrelated:
		if len(sigs) > 0 {
			f.d.Message += fmt.Sprintf(": no %c register in space %d is bound", need.Class.Letter(), need.Space)
			f.also(sigs[0].pos, "%s is here", sigs[0].name)
		}
		return
	}
	f.d.Message += ": " + reason
	f.also(place(nearest.Pos, owner.pos), "the nearest binding is here, in %s", owner.name)
}

// bindingText spells a parameter that binds run, whatever resource is there.
func bindingText(run rootslot.Run) string {
	if run.Class == abi.ClassCBV && run.First == run.Last {
		return rangeText(run)
	}
	return "DescriptorTable(" + rangeText(run) + ")"
}

// rangeText spells run as a range of a descriptor table.
func rangeText(run rootslot.Run) string {
	head := upper(run.Class)
	if run.Class == abi.ClassSampler {
		head = "Sampler"
	}
	text := fmt.Sprintf("%s(%c%d", head, run.Class.Letter(), run.First)
	if run.Last == uint32(abi.Unbounded) {
		text += ", numDescriptors=unbounded"
	} else if run.Last > run.First {
		text += fmt.Sprintf(", numDescriptors=%d", run.Last-run.First+1)
	}
	if run.Space != 0 {
		text += fmt.Sprintf(", space=%d", run.Space)
	}
	return text + ")"
}

func upper(name fmt.Stringer) string { return strings.ToUpper(name.String()) }
