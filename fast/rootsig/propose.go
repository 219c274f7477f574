package rootsig

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/rootslot"
)

// ErrUncoverable is what [Propose] wraps when no root signature can serve the shaders.
var ErrUncoverable = errors.New("no root signature can cover it")

// Propose gives a version 1.1 root signature of at most 64 DWORDs that covers
// every resource the shaders use.
//
// Each resource is visible to the one stage that uses it, or else to all, and
// graphics stages that need nothing are denied. Single constant buffers become
// root descriptors while there is room. The rest go in up to four tables for
// each visibility: views and samplers, bounded and unbounded. The unbounded
// ranges of a table all start at its offset 0. What a library's local root
// signatures bind is left to them.
func Propose(shaders []*abi.Shader) (*abi.RootSignature, error) {
	var uses []use
	locals := rootslot.Locals(shaders...)
	for _, s := range shaders {
		var err error
		uses, err = appendUses(uses, s, locals)
		if err != nil {
			return nil, err
		}
	}
	rs := &abi.RootSignature{Version: abi.RootVersion11, Flags: proposeFlags(shaders), Parameters: arrange(mergeUses(uses))}
	if faults := Validate(rs); faults.Err() != nil {
		return nil, fmt.Errorf("%s: %w", faults[0].Message, ErrUncoverable)
	}
	return rs, nil
}

// A use is registers that a stage needs.
type use struct {
	rootslot.Run
	visibility abi.Visibility
	resource   *abi.Resource
}

func appendUses(uses []use, s *abi.Shader, locals *rootslot.Index) ([]use, error) {
	if s.Missing&abi.MissingResources != 0 && s.Origin != abi.OriginRootSignature {
		return nil, fmt.Errorf("%s does not list its resources: %w", s.File, ErrUncoverable)
	}
	globalOnly := map[uint32]bool{}
	for _, f := range s.Functions {
		for _, i := range f.ResourceIndexes {
			globalOnly[i] = globalOnly[i] || !rootslot.TakesLocals(f.Stage)
		}
	}
	visibility, _ := rootslot.Access(s.Stage)
	for i := range s.Resources {
		r := &s.Resources[i]
		switch run, bound := rootslot.OfResource(r); {
		case r.Unused:
		case !bound:
			return nil, fmt.Errorf("%s: %q has no register: %w", s.File, r.Name, ErrUncoverable)
		case s.Stage != abi.StageLibrary || globalOnly[uint32(i)] || locals.Covering(rootslot.Needed(run)) == nil:
			uses = append(uses, use{run, visibility, r})
		}
	}
	return uses, nil
}

// mergeUses merges uses so that no stage sees two that overlap. Stages share one binding where
// they agree on what the registers hold, and keep their own where they do not.
func mergeUses(uses []use) (merged []use) {
	slices.SortStableFunc(uses, func(a, b use) int { return a.Compare(b.Run) })
	for len(uses) > 0 {
		head, n := uses[0], 0
		span, alike, spread, forAll := head.Run, true, false, false
		for ; n < len(uses) && span.Overlaps(uses[n].Run); n++ {
			u := uses[n]
			span.Last = max(span.Last, u.Last)
			alike = alike && u.Run == head.Run && u.resource.Kind == head.resource.Kind && u.resource.Name == head.resource.Name
			spread = spread || u.visibility != head.visibility
			forAll = forAll || u.visibility == abi.VisibilityAll
		}
		if forAll || alike && spread {
			merged = append(merged, use{Run: span})
		} else {
			merged = appendPerStage(merged, uses[:n])
		}
		uses = uses[n:]
	}
	slices.SortStableFunc(merged, func(a, b use) int { return cmp.Compare(a.visibility, b.visibility) })
	return merged
}

// appendPerStage joins the overlapping runs of each stage in a sorted cluster.
func appendPerStage(merged, cluster []use) []use {
	latest := map[abi.Visibility]int{}
	for _, u := range cluster {
		if i, ok := latest[u.visibility]; ok && merged[i].Overlaps(u.Run) {
			merged[i].Last = max(merged[i].Last, u.Last)
		} else {
			latest[u.visibility] = len(merged)
			merged = append(merged, u)
		}
	}
	return merged
}

// A tableKey is what the ranges of one proposed table have in common.
type tableKey struct {
	visibility         abi.Visibility
	sampler, unbounded bool
}

func (u use) table() tableKey {
	return tableKey{u.visibility, u.Class == abi.ClassSampler, u.Last == uint32(abi.Unbounded)}
}

// arrange turns merged uses into root descriptors and then tables.
func arrange(uses []use) []abi.RootParameter {
	tableAt := map[tableKey]int{}
	for _, u := range uses {
		tableAt[u.table()] = -1
	}
	room := (rootslot.MaxCost - len(tableAt)) / 2
	var descriptors, tables []abi.RootParameter
	for _, u := range uses {
		key := u.table()
		if u.Class == abi.ClassCBV && u.First == u.Last && len(descriptors) < room {
			descriptors = append(descriptors, abi.RootParameter{Type: abi.ParameterCBV, Visibility: u.visibility, Space: u.Space, Register: u.First})
			continue
		}
		if tableAt[key] < 0 {
			tableAt[key] = len(tables)
			tables = append(tables, abi.RootParameter{Type: abi.ParameterTable, Visibility: u.visibility})
		}
		table := &tables[tableAt[key]]
		table.Ranges = appendRange(table.Ranges, u.Run)
	}
	return append(descriptors, tables...)
}

// appendRange adds run to a table, as part of the last range if it follows on.
func appendRange(ranges []abi.DescriptorRange, run rootslot.Run) []abi.DescriptorRange {
	r := abi.DescriptorRange{Class: run.Class, Space: run.Space, Register: run.First, Count: abi.Count(run.Last - run.First + 1), Offset: abi.OffsetAppend}
	if run.Last == uint32(abi.Unbounded) {
		// A heap that large is never all valid, which version 1.1 otherwise assumes.
		r.Count, r.Offset, r.Flags = abi.Unbounded, 0, abi.DescriptorsVolatile
	} else if len(ranges) > 0 {
		if last := &ranges[len(ranges)-1]; last.Class == r.Class && last.Space == r.Space && last.Register+uint32(last.Count) == r.Register {
			last.Count += r.Count
			return ranges
		}
	}
	return append(ranges, r)
}

func proposeFlags(shaders []*abi.Shader) (flags abi.RootFlags) {
	var denied, needed abi.RootFlags
	for _, s := range shaders {
		heaps := rootslot.HeapFlags(s.Features)
		for _, f := range s.Functions {
			heaps |= rootslot.HeapFlags(f.Features)
			_, deny := rootslot.Access(f.Stage)
			needed |= deny
		}
		flags |= heaps
		if rootslot.FirstVertexInput(s) != nil || s.Stage == abi.StageVertex && s.Missing&abi.MissingSignatures != 0 {
			flags |= abi.RootAllowInputLayout
		}
		_, deny := rootslot.Access(s.Stage)
		if heaps != 0 || slices.ContainsFunc(s.Resources, func(r abi.Resource) bool { return !r.Unused }) {
			needed |= deny
		}
		// Runtimes from before mesh shaders refuse those stages' flags.
		if deny != 0 {
			denied |= abi.RootDenyVertex | abi.RootDenyHull | abi.RootDenyDomain | abi.RootDenyGeometry | abi.RootDenyPixel
		}
		if s.Stage == abi.StageMesh || s.Stage == abi.StageAmplification {
			denied |= abi.RootDenyAmplification | abi.RootDenyMesh
		}
	}
	return flags | denied&^needed
}
