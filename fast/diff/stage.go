package diff

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

func (c *comparison) stage() {
	const path = "shader"
	old, new := c.old, c.new
	if !compare(c, breaks, Changed, path, "stage", old.Stage, new.Stage) {
		c.state(path, &old.StageState, &new.StageState)
	}
	if !c.oneIsSPIRV() { // a module has none
		compare(c, harmless, Changed, path, "shader model", old.Model, new.Model)
	}
	if !alike(old.Entry, new.Entry) {
		compare(c, harmless, Renamed, path, "entry point", old.Entry, new.Entry)
	}
	c.threads(path, old.Threads, new.Threads)
	c.passedData(harmless, "payload", old.Payload, new.Payload)
	compare(c, breaks, Resized, path, "payload size", old.PayloadSize, new.PayloadSize)
	if needed := new.Features &^ old.Features; needed != 0 && listsFeatures(old) && listsFeatures(new) {
		c.record(harmless, Changed, path, old.Features.String(), new.Features.String(), "now needs "+needed.String())
	}
}

// listsFeatures reports whether s has the part that lists them, which source and -Fre files lack.
func listsFeatures(s *abi.Shader) bool {
	return slices.ContainsFunc(s.Parts, func(p abi.Part) bool { return string(p.Tag[:]) == "SFI0" })
}

func (c *comparison) threads(path string, old, new [3]uint32) {
	compare(c, breaks, Changed, path, "thread group size", gridText(old), gridText(new))
}

func (c *comparison) signatures() {
	if !c.sees(abi.MissingSignatures) || c.old.Stage != c.new.Stage {
		return
	}
	c.signature("input", c.old.Inputs, c.new.Inputs, c.new.Stage == abi.StageVertex)
	c.signature("output", c.old.Outputs, c.new.Outputs, false)
	c.signature("patch constant", c.old.PatchConstants, c.new.PatchConstants, false)
}

// signature compares the elements of one signature. Only those that the host
// feeds can break it; the others are between two shaders.
func (c *comparison) signature(role string, old, new []abi.SignatureElement, fromHost bool) {
	path := func(e *abi.SignatureElement) string {
		if e.Semantic == "" && e.Location.Valid {
			return fmt.Sprintf("%s at location %d", role, e.Location.Value)
		}
		text := fmt.Sprintf("%s %s%d", role, strings.ToUpper(e.Semantic), e.Index)
		if e.Stream != 0 {
			text += fmt.Sprint(" of stream ", e.Stream)
		}
		return text
	}
	hosted := func(e *abi.SignatureElement) verdict { return verdict(fromHost && e.SystemValue == abi.SystemNone) }
	m := newMatching(old, new)
	pairBy(m, path)
	if c.new.Target == abi.TargetVulkan { // which links by location, whatever the name
		pairBy(m, func(e *abi.SignatureElement) string {
			if e.Location.Valid {
				return fmt.Sprint(e.Location.Value)
			}
			return path(e)
		})
	}
	for e := range m.added {
		if role == "input" && c.droppedFromModule(c.new, e) {
			continue
		}
		c.record(hosted(e), Added, path(e), "", elementType(e), "added as "+elementType(e))
	}
	for e := range m.removed {
		if role == "input" && c.droppedFromModule(c.old, e) {
			continue
		}
		// The host goes on to use a render target that is no longer written.
		c.record(e.SystemValue == abi.SystemTarget, Removed, path(e), elementType(e), "", "removed, was "+elementType(e))
	}
	for old, new := range m.pairs {
		compare(c, hosted(new) || new.SystemValue == abi.SystemTarget, Moved, path(new), "location", optionalText(old.Location), optionalText(new.Location))
		if c.sees(abi.MissingState) && !alike(old.Interpolation, new.Interpolation) {
			compare(c, harmless, Changed, path(new), "interpolation", old.Interpolation, new.Interpolation)
		}
		if was, is := elementType(old), elementType(new); was != is {
			// A render target's format must be of the same sort as what is written to it.
			v := hosted(new) || new.SystemValue == abi.SystemTarget && sortOf(old.Type) != sortOf(new.Type)
			c.record(v, Retyped, path(new), was, is, fmt.Sprintf("retyped from %s to %s", was, is))
		} else if c.new.Target == abi.TargetDirect3D && (old.Register != new.Register || old.Mask != new.Mask) { // an input layout goes by semantic, so this breaks none
			was, is := fmt.Sprintf("%d.%s", int32(old.Register), old.Mask), fmt.Sprintf("%d.%s", int32(new.Register), new.Mask)
			c.record(harmless, Moved, path(new), was, is, fmt.Sprintf("moved from register %s to %s", was, is))
		}
	}
}

func elementType(e *abi.SignatureElement) string {
	t := abi.Type{Scalar: e.Type}
	if n := bits.OnesCount8(uint8(e.Mask)); n > 1 {
		t.Columns = uint16(n)
	}
	return t.Name()
}

// sortOf gives the 32-bit type of the same sort as s: float, signed or unsigned.
func sortOf(s abi.Scalar) abi.Scalar {
	switch s {
	case abi.ScalarFloat16, abi.ScalarMin16Float:
		return abi.ScalarFloat32
	case abi.ScalarInt16, abi.ScalarMin16Int:
		return abi.ScalarInt32
	case abi.ScalarUint16, abi.ScalarMin16Uint:
		return abi.ScalarUint32
	}
	return s
}
