package diff

import (
	"fmt"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// A Kind is the stable name of a kind of change.
type Kind string

// The kinds of change.
const (
	Added   Kind = "added"
	Removed Kind = "removed"
	Renamed Kind = "renamed"
	Moved   Kind = "moved"   // to another offset or register
	Retyped Kind = "retyped" // another type, kind, count or matrix order
	Resized Kind = "resized" // another size or stride
	Changed Kind = "changed" // anything else
)

// A Change is one difference between two shaders.
type Change struct {
	Breaking bool   `json:"breaking"`
	Kind     Kind   `json:"kind"`
	Path     string `json:"path"`            // such as Frame.lights[].range
	Struct   string `json:"struct,omitzero"` // the named struct that declares the member, if it is in one
	Old      string `json:"old,omitzero"`    // empty for what is added
	New      string `json:"new,omitzero"`    // empty for what is removed
	Message  string `json:"message"`         // the change in words, with the old and new values
	Cause    string `json:"cause,omitzero"`  // the Path of the earlier change that this one follows from
}

// String reads like: Frame.time: moved from offset 12 to 16, because of Frame.scale.
func (c Change) String() string {
	text := c.Path
	if c.Struct != "" {
		text += " (in struct " + c.Struct + ")"
	}
	text += ": " + c.Message
	if c.Cause != "" {
		text += ", because of " + c.Cause
	}
	return text
}

// A Report is what [Shaders] found.
type Report struct {
	// Changes has each cause before its consequences.
	Changes []Change `json:"changes,omitempty"`
	// Unseen says in words what could not be compared. Unless it is empty, having
	// no changes does not mean that nothing changed.
	Unseen []string `json:"unseen,omitempty"`
}

// Breaking reports whether any change breaks a host.
func (r *Report) Breaking() bool {
	return slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Breaking })
}

// Shaders compares the interfaces of old and new. It fails only if one of them
// is not [abi.Shader.Printable]. Between a Direct3D shader and a Vulkan one it
// compares only the layouts of buffers.
func Shaders(old, new *abi.Shader) (*Report, error) {
	if err := old.Printable(); err != nil {
		return nil, fmt.Errorf("old shader: %w", err)
	}
	if err := new.Printable(); err != nil {
		return nil, fmt.Errorf("new shader: %w", err)
	}
	c := &comparison{old: old, new: new}
	if old.Target != new.Target {
		c.acrossTargets()
		return &c.Report, nil
	}
	entries := hasNoEntry(old) == hasNoEntry(new)
	if entries {
		c.stage()
	}
	c.resources()
	c.dataTypes()
	c.heap()
	c.signatures()
	c.specConstants()
	if entries && c.sees(abi.MissingRootSignature) {
		c.rootSignature("root signature", old.RootSignature, new.RootSignature)
	}
	if entries && c.sees(abi.MissingFunctions) {
		c.functions()
		c.subobjects()
	}
	c.noteUnseen()
	return &c.Report, nil
}

type comparison struct {
	old, new *abi.Shader
	Report
	rootConstants map[slot]uint32 // the fewest bytes bound as root constants at each register; made when first needed
}

// A verdict says whether a change breaks a host.
type verdict bool

const (
	breaks   verdict = true
	harmless verdict = false
)

// sees reports whether both shaders hold what.
func (c *comparison) sees(what abi.Missing) bool { return (c.old.Missing|c.new.Missing)&what == 0 }

// both reports whether both shaders have the given origin.
func (c *comparison) both(origin abi.Origin) bool {
	return c.old.Origin == origin && c.new.Origin == origin
}

// sameProducer reports whether both shaders' use of things was decided in the same way,
// so that a difference comes from the shaders and not from how they were read.
func (c *comparison) sameProducer() bool {
	return c.old.Origin == c.new.Origin && !c.old.Approximate && !c.new.Approximate
}

// record adds a change and returns it, valid until the next is added.
func (c *comparison) record(v verdict, kind Kind, path, old, new, message string) *Change {
	c.Changes = append(c.Changes, Change{Breaking: bool(v), Kind: kind, Path: path, Old: old, New: new, Message: message})
	return &c.Changes[len(c.Changes)-1]
}

// compare records a change of the named property if its values differ.
func compare[T comparable](c *comparison, v verdict, kind Kind, path, property string, old, new T) (changed bool) {
	if old != new {
		was, is := fmt.Sprint(old), fmt.Sprint(new)
		c.record(v, kind, path, was, is, fmt.Sprintf("%s changed from %s to %s", property, was, is))
	}
	return old != new
}

// maxCause is the length of the longest path given as a cause. One path may be the
// cause of every other change, so a longer one would multiply the report's size.
const maxCause = 256

// blame gives c a cause, which may be empty.
func (c *Change) blame(cause string) {
	if len(cause) <= maxCause {
		c.Cause = cause
	}
}
