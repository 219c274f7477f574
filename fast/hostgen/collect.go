package hostgen

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/shape"
)

// A scope is one permutation of one shader, with what the output needs of it.
type scope struct {
	*abi.Shader
	stem        string   // the start of its names
	folder      string   // the end of its folder's path, if others of its name lie elsewhere
	permutation []string // in the plain form, the entry point and macros that tell it from others of its file

	root       *abi.RootSignature
	bindings   []binding
	dataTypes  []dataType
	inputs     []inputElement
	vertexSize uint32
	rayTracing *rayTracing
	uses       []structUse // each after those of the structs that it contains
	notes      []string    // what the output cannot show

	// The rest serves the compact form.
	file       *sourceFile
	enums      map[string]*abi.Enum // by name
	entryFiles nameSet              // the paths of the files that define its entry points
	origins    map[string]origin    // by the path as it spells it
	repeats    map[subjectKey]int   // how often it has had another subject of one name
	settings   []setting
}

// A binding is a resource with its data and its place in the root signature.
type binding struct {
	*abi.Resource
	contents
	root rootPlace
}

// A dataType is a struct that is reached without a declared resource.
type dataType struct {
	*abi.DataType
	contents
}

// contents describe what a buffer holds.
type contents struct {
	known   bool
	uniform bool    // it is one constant buffer's data, not one element of many
	data    *record // nil if it needs no struct
	size    uint32
}

func (s *scope) fileTitle() string {
	return commentText(cmp.Or(path.Join(s.folder, baseName(s.File)), s.Entry, "the shader"))
}

// title names the shader in comments and messages.
func (s *scope) title() string {
	if len(s.permutation) == 0 {
		return s.fileTitle()
	}
	return s.fileTitle() + " (" + commentText(strings.Join(s.permutation, " ")) + ")"
}

// baseName leaves out the folders, so that the output does not depend on where
// it is made.
func baseName(file string) string { return file[strings.LastIndexAny(file, `/\`)+1:] }

// collect fills in the scopes, and gives each distinct struct one record.
func (c *collector) collect() {
	for _, s := range c.scopes {
		c.begin(s)
		c.addShader()
		if c.members > abi.MaxGeneratedFields {
			c.failOnMembers(s.File)
			return
		}
	}
}

func (p *plan) failOnMembers(file string) {
	p.fail(CodeTooLarge, abi.Position{File: file}, "the output needs more than %d struct members, which is the limit", abi.MaxGeneratedFields)
}

// usable reports whether s tells all that the output needs.
func (p *plan) usable(s *abi.Shader) bool {
	pos := abi.Position{File: s.File}
	if err := s.Printable(); err != nil {
		p.fail(CodeTooLarge, pos, "%v", err)
		return false
	}
	stripped := s.Missing&abi.MissingResources != 0 || s.Missing&abi.MissingNames != 0 && len(s.Resources) > 0
	for i := range s.Resources {
		r := &s.Resources[i]
		_, known := shape.OfResource(r)
		if shape.HasLayout(r.Kind) {
			stripped = stripped || s.Missing&abi.MissingLayouts != 0 || !known && (r.Size != 0 || r.Stride != 0)
		}
	}
	if stripped {
		d := p.fail(CodeNoLayouts, pos, "the container is stripped of its reflection, so the names or members of its resources are not known")
		d.Fix = "give the source, a build without -Qstrip_reflect, or with --reflection the file that -Fre wrote"
	}
	return !stripped
}

func (c *collector) addShader() {
	s := c.scope
	s.root = cmp.Or(c.RootSignature, rootSignatureOf(s.Shader), c.loneRoot)
	root := c.rootIndex(s.root, s.Stage)
	for i := range s.Resources {
		r := &s.Resources[i]
		b := binding{Resource: r, root: root.find(r)}
		if buffer, ok := shape.OfResource(r); ok {
			b.contents = c.addContents(r.Name, buffer)
		}
		s.bindings = append(s.bindings, b)
	}
	for i := range s.Types {
		d := &s.Types[i]
		s.dataTypes = append(s.dataTypes, dataType{d, c.addContents(d.Name, shape.OfDataType(d))})
	}
	c.addEntryRecords()
	if s.Stage == abi.StageVertex && !c.laidOut[s.Shader] {
		c.addInputs()
	}
	if s.Stage == abi.StageLibrary && c.Compact && s.Target == abi.TargetDirect3D {
		c.addRayTracing([]*abi.Shader{s.Shader}, nil)
	}
	c.warnOfHeap()
}

func (c *collector) addContents(name string, b shape.Buffer) contents {
	result := contents{known: true, uniform: b.Block || isUniform(b.Rules), size: b.Size}
	switch {
	case c.Compact && b.Type.Struct == nil: // a struct around one number or vector is only noise
	case shape.Empty(b.Type) && !hasRuntimeArray(b.Type):
		c.scope.notes = append(c.scope.notes, commentText(name)+" holds no data, so it has no struct.")
	default:
		result.data = c.addBuffer(name, b)
	}
	return result
}

// addEntryRecords adds the input records of a work graph's entry points: the nodes
// that are marked as such, and those that no other node sends to.
func (c *collector) addEntryRecords() {
	s := c.scope
	targets := map[string]bool{}
	for i := range s.Functions {
		if node := s.Functions[i].Node; node != nil {
			for _, out := range node.Outputs {
				targets[out.To.Name] = targets[out.To.Name] || out.To.Name != node.ID.Name
			}
		}
	}
	for i := range s.Functions {
		f := &s.Functions[i]
		if f.Node == nil || f.Node.Input.Size == 0 || !f.Node.ProgramEntry && targets[f.Node.ID.Name] {
			continue
		}
		if t := f.Node.Input.Type; t != nil {
			c.addBuffer(f.Name+"_record", shape.Buffer{Type: *t, Rules: abi.RulesStructured, Size: f.Node.Input.Size})
			continue
		}
		d := c.warn(CodeUnseenMembers, abi.Position{File: s.File}, "the members of the input record of the node %q are unseen, since a container does not hold them", f.Name)
		d.Fix = "generate from the source, which shows them"
	}
}

// warnOfHeap says which data a container reaches without showing its members.
func (c *collector) warnOfHeap() {
	s := c.scope
	var views []string
	for _, v := range s.Heap {
		switch {
		case v.Kind == abi.KindRawBuffer:
			views = append(views, v.Kind.String())
		case shape.HasLayout(v.Kind):
			views = append(views, fmt.Sprintf("%v of %d bytes", v.Kind, cmp.Or(v.Stride, v.Size)))
		}
	}
	unread := s.Missing&abi.MissingHeap != 0 && s.Features&abi.FeatureResourceHeapIndexing != 0
	if s.Origin == abi.OriginSource || len(views) == 0 && !unread {
		return
	}
	what := "any buffers"
	if len(views) > 0 {
		slices.Sort(views)
		what = "the buffers (" + strings.Join(slices.Compact(views), ", ") + ")"
	}
	d := c.warn(CodeUnseenMembers, abi.Position{File: s.File},
		"the members of %s reached through the descriptor heap are unseen, since a container does not hold them", what)
	d.Fix = "generate from the source, which shows them"
	s.notes = append(s.notes, "The buffers that "+s.title()+" takes from the descriptor heap are unseen; its source would show them.")
}

// describe says what b is and where it is bound.
func (b *binding) describe(withName bool) string {
	text := commentText(b.TypeName())
	if withName {
		text += " " + commentText(b.Name)
	}
	switch {
	case b.isPushConstants():
		text += " as push constants"
	case b.onVulkan():
		text += " at " + b.Vulkan.String()
	case b.Register == abi.NoRegister:
		text += ", with no register"
	default:
		text += " at " + b.Registers()
	}
	if b.Binding == abi.BindingPredicted {
		text += " (predicted: the source does not say)"
	}
	return text
}
