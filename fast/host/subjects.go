package host

import (
	"cmp"
	"maps"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/shape"
)

// A subject is a struct that shaders expect the host to fill.
type subject struct {
	subjectKey
	aliases []string // the names of the buffers that hold it
	members *abi.Struct
	pos     abi.Position
	shader  string // the first shader that has it, with its arguments
	file    string // that shader's file
	target  abi.Target
	module  bool // the shader is a SPIR-V module
	nested  bool
	pushed  bool // it holds Vulkan's push constants
}

// A subjectKey is the same for the subjects that need to be checked only once.
type subjectKey struct {
	name   string
	layout abi.LayoutHash
	first  string // the name of the first member, which the hash leaves out if it is alone
	stride uint32 // the size that the host's struct must have, or 0
}

func keyOf(name string, s *abi.Struct, stride uint32) subjectKey {
	whole := abi.DataType{Type: abi.Type{Struct: s}}
	return subjectKey{name, whole.LayoutHash(), s.Fields[0].Name, stride}
}

// Add notes the structs of a shader: its constant buffers, which include root and
// push constants, the elements of its structured buffers, and its bindless types.
// It keeps copies of those that are new, so the caller may reuse s.
func (c *Checker) Add(s *abi.Shader) {
	found := subjectsOf(s)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if s.Missing&abi.MissingLayouts != 0 && slices.ContainsFunc(s.Resources, lacksMembers) {
		if c.blind == 0 || s.File < c.firstBlind {
			c.firstBlind = s.File
		}
		c.blind++
	}
	if c.subjects == nil {
		c.subjects = map[subjectKey]*subject{}
	}
	for _, sub := range found {
		known := c.subjects[sub.subjectKey]
		if known != nil {
			sub.aliases = slices.Compact(slices.Sorted(slices.Values(append(sub.aliases, known.aliases...))))
			known.aliases = sub.aliases
		}
		// The report must not depend on the order in which goroutines add shaders.
		if known == nil || compareUses(sub, known) < 0 {
			holder := abi.Shader{Types: []abi.DataType{{Type: abi.Type{Struct: sub.members}}}}
			sub.members = holder.Clone().Types[0].Type.Struct
			c.subjects[sub.subjectKey] = sub
		}
	}
}

func compareUses(a, b *subject) int {
	return cmp.Or(cmp.Compare(a.target, b.target), cmp.Compare(a.shader, b.shader))
}

func lacksMembers(r abi.Resource) bool {
	return shape.HasLayout(r.Kind) && len(r.Fields) == 0 && r.Element == nil
}

func subjectsOf(s *abi.Shader) (list []*subject) {
	add := func(t abi.Type, holder string, stride uint32, pos abi.Position) *subject {
		if t.Struct == nil || len(t.Struct.Fields) == 0 {
			return nil
		}
		sub := &subject{members: t.Struct, aliases: []string{holder}, pos: pos, file: s.File, shader: s.File, target: s.Target, module: s.Origin == abi.OriginSPIRV}
		name := cmp.Or(t.Struct.Name, holder)
		for stride == 0 && wrapsOneStruct(sub.members) {
			only := &sub.members.Fields[0]
			sub.aliases = append(sub.aliases, name, only.Name)
			sub.members, name = only.Type.Struct, cmp.Or(only.Type.Struct.Name, name)
		}
		if s.Arguments != "" {
			sub.shader += " " + s.Arguments
		}
		sub.pos.File = cmp.Or(pos.File, s.File)
		sub.subjectKey = keyOf(name, sub.members, stride)
		list = append(list, sub)
		return sub
	}
	for i := range s.Resources {
		r := &s.Resources[i]
		b, known := shape.OfResource(r)
		switch {
		case !known:
		case r.Kind == abi.KindStructuredBuffer && r.Element != nil:
			add(b.Type, r.Name, elementStride(b.Type, r.Stride), r.Pos)
		case b.Block && len(r.Fields) == 1 && isRuntimeArray(&r.Fields[0].Type): // a GLSL storage block
			add(r.Fields[0].Type, r.Name, r.Fields[0].Type.Stride, r.Pos)
		default:
			if sub := add(b.Type, r.Name, 0, r.Pos); sub != nil {
				sub.pushed = r.Vulkan.Type == abi.DescriptorPushConstant
			}
		}
	}
	_, vulkanStorage := s.VulkanLayout.Rules()
	for i := range s.Types {
		d := &s.Types[i]
		var pos abi.Position
		if len(d.Uses) > 0 {
			pos = d.Uses[0]
		}
		// Under the scalar layout one set of rules serves all buffers, so a stride is not certain.
		if d.Rules == abi.RulesStructured || d.Rules == vulkanStorage && d.Rules != abi.RulesScalar && d.Rules != abi.RulesDecorated {
			add(d.Type, d.Name, elementStride(d.Type, d.Type.Size), pos)
		} else {
			add(d.Type, d.Name, 0, pos)
		}
	}
	return list
}

// elementStride gives the distance between the structs in a buffer whose elements
// have type t, which may be an array of them.
func elementStride(t abi.Type, stride uint32) uint32 {
	if len(t.Dims) > 0 {
		return t.Stride
	}
	return stride
}

func isRuntimeArray(t *abi.Type) bool { return len(t.Dims) > 0 && t.Dims[0] == 0 }

// wrapsOneStruct reports whether all of s is one member that is a struct.
func wrapsOneStruct(s *abi.Struct) bool {
	only := &s.Fields[0]
	return len(s.Fields) == 1 && !only.Base && only.Offset == 0 && len(only.Type.Dims) == 0 &&
		only.Type.Struct != nil && len(only.Type.Struct.Fields) > 0
}

// sortedSubjects gives those that are not excluded, in an order that depends only on them.
func (c *Checker) sortedSubjects() []*subject {
	list := slices.SortedFunc(maps.Values(c.subjects), func(a, b *subject) int {
		return cmp.Or(cmp.Compare(a.name, b.name), compareUses(a, b), cmp.Compare(a.layout, b.layout),
			cmp.Compare(a.stride, b.stride), cmp.Compare(a.first, b.first))
	})
	return slices.DeleteFunc(list, func(s *subject) bool {
		return c.excludes(s.name) || !slices.ContainsFunc(s.aliases, func(alias string) bool { return !c.excludes(alias) })
	})
}

// wrappedElement gives the element if all of buffer s is one array of structs, or else
// nil. A host without a struct for such a buffer copies an array of its own into it.
func (s *subject) wrappedElement() *subject {
	only, inner := &s.members.Fields[0], s.inner()
	if s.nested || s.stride != 0 || len(s.members.Fields) != 1 || only.Type.Elements() < 2 || len(inner) != 1 {
		return nil
	}
	inner[0].nested, inner[0].stride = false, only.Type.Stride
	return inner[0]
}

// inner gives the structs that are members of s, or elements of its arrays.
func (s *subject) inner() (list []*subject) {
	for i := range s.members.Fields {
		f := &s.members.Fields[i]
		if t := f.Type.Struct; t != nil && t.Name != "" && len(t.Fields) > 0 {
			sub := *s
			sub.subjectKey, sub.aliases, sub.members, sub.nested = keyOf(t.Name, t, 0), nil, t, true
			if f.Pos.Line > 0 {
				sub.pos = f.Pos
			}
			list = append(list, &sub)
		}
	}
	return list
}
