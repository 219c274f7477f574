package check

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/bufferlimit"
	"github.com/dxabi/dxabi/fast/internal/rootslot"
	"github.com/dxabi/dxabi/fast/resource"
)

// The limits of DXC's validator, in bytes.
const (
	maxTypedElement = 16
	maxMeshPayload  = 16384
)

// linkingModel is that of lib_6_x, which is only for DXC's linker. That assigns the registers.
var linkingModel = abi.Model{Major: 6, Minor: 15}

// shader checks s by itself, apart from its subobjects, and gives its own root signature if it has one.
func (c *checker) shader(s *abi.Shader) *signature {
	c.digest(s)
	c.gaps(s)
	c.threads(s, s.Entry, s.Stage, s.Threads, fileOf(s))
	for _, f := range s.Functions {
		c.threads(s, f.Name, f.Stage, f.Threads, in(s, f.Pos))
	}
	if s.PayloadSize > maxMeshPayload {
		c.fail(CodeMeshPayload, fileOf(s), "the %v shader's payload takes %d bytes, and the most is %d", s.Stage, s.PayloadSize, maxMeshPayload).
			fix("pass indexes into a buffer instead of the data")
	}
	layouts := layoutCheck{c, s, map[*abi.Struct]bool{}}
	for i := range s.Resources {
		r := &s.Resources[i]
		c.element(s, r)
		if !r.Unused {
			c.resource(s, r)
			layouts.fields(r, r.Fields, 0)
		}
	}
	c.overlaps(s)
	c.unwrittenSystemValues(s)
	c.ops(s)
	if s.RootSignature == nil {
		return nil
	}
	own := c.signature(s.RootSignature, fileOf(s), "the root signature", abi.SeverityError)
	c.emptyTables(s)
	c.bind(s, own)
	return own
}

// gaps reports what the reader of s could not understand or find.
func (c *checker) gaps(s *abi.Shader) {
	for _, what := range s.NotUnderstood() {
		c.warn(CodeNotUnderstood, fileOf(s), "%s, which this release of dxabi does not know, so the rules for it were not checked", what).
			fix("use a later release of dxabi")
	}
	if s.Missing&abi.MissingFunctions != 0 {
		c.warn(CodeNotChecked, fileOf(s), "the library has no RDAT part, so its functions and subobjects are not known and were not checked").
			fix("compile it with DXC, or check its source")
	}
}

func (c *checker) digest(s *abi.Shader) {
	switch s.Digest {
	case abi.DigestUnsigned:
		c.warn(CodeUnsigned, fileOf(s), "the container is not signed, so the runtime refuses it outside developer mode").
			fix("compile without -Vd, or run it through dxv")
	case abi.DigestCorrupt:
		c.warn(CodeCorruptDigest, fileOf(s), "the container's digest does not match its contents, so the runtime takes it for unsigned").
			fix("compile it again, or sign it again after changing it")
	}
}

func (c *checker) threads(s *abi.Shader, name string, stage abi.Stage, size [3]uint32, pos abi.Position) {
	most, deepest := uint64(1024), uint32(64)
	if stage == abi.StageMesh || stage == abi.StageAmplification {
		most, deepest = 128, 128
	}
	if size == [3]uint32{} || s.Digest == abi.DigestSigned {
		return
	}
	if total := min(uint64(size[0])*uint64(size[1]), most+1) * uint64(size[2]); total == 0 || total > most || size[2] > deepest {
		c.fail(CodeThreadGroup, pos, "%q has groups of %d x %d x %d threads, and the %v stage allows 1 to %d in all, at most %d deep",
			name, size[0], size[1], size[2], stage, most, deepest).fix("change numthreads")
	}
}

func (c *checker) resource(s *abi.Shader, r *abi.Resource) {
	// Without an entry point no resource is known to be used, and DXC checks only the used ones.
	severity, pos := errorIf(s.Stage != abi.StageNone), in(s, r.Pos)
	for _, fault := range bufferlimit.Check(r) {
		c.add(severity, fault.Code, pos, "%v %s", named{r}, fault.Problem).fix("%s", fault.Fix)
	}
	if _, bound := rootslot.OfResource(r); !bound && s.Stage == abi.StageLibrary && s.Model != linkingModel {
		c.warn(CodeUnboundResource, pos, "%v has no register, and DXC assigns none in a library, so no root signature can bind it", named{r}).
			fix("give it a register, or compile with -auto-binding-space")
	}
}

// element checks a texture or typed buffer, as DXC does even of an unused one.
func (c *checker) element(s *abi.Shader, r *abi.Resource) {
	if r.Element == nil || r.Kind == abi.KindStructuredBuffer {
		return
	}
	if size := r.Element.Scalar.Size() * uint32(max(r.Element.Columns, 1)); size > maxTypedElement {
		c.fail(CodeElementTooLarge, in(s, r.Pos), "an element of %v takes %d bytes, and a texture or typed buffer allows at most %d", named{r}, size, maxTypedElement).
			fix("use fewer components, or a StructuredBuffer")
	}
}

// overlaps finds resources that share a register. The front end has done so for
// source, and a compiler for FXC's containers and signed ones.
func (c *checker) overlaps(s *abi.Shader) {
	if s.Origin == abi.OriginSource || s.Origin == abi.OriginDXBC || s.Digest == abi.DigestSigned || s.Stage == abi.StageLibrary {
		return
	}
	used := usedResources(nil, s)
	for i, j := range rootslot.Overlaps(len(used), func(i int) (rootslot.Run, abi.Visibility) { return used[i].run, abi.VisibilityAll }) {
		c.fail(resource.CodeOverlap, in(s, used[j].Pos), "%v overlaps %v", named{used[j].Resource}, named{used[i].Resource}).
			fix("move one of them to other registers or another space")
	}
}

// A usedResource is a resource that a shader reaches, and that has registers.
type usedResource struct {
	*abi.Resource
	shader *abi.Shader
	run    rootslot.Run
}

func usedResources(list []usedResource, s *abi.Shader) []usedResource {
	list = slices.Grow(list, len(s.Resources))
	for i := range s.Resources {
		if run, bound := rootslot.OfResource(&s.Resources[i]); bound && !s.Resources[i].Unused {
			list = append(list, usedResource{&s.Resources[i], s, run})
		}
	}
	return list
}

// named prints a resource like: Texture2D<float4> "albedo" (t0 in space 1).
type named struct{ r *abi.Resource }

func (n named) String() string {
	text := clip(n.r.TypeName())
	if n.r.Kind == abi.KindInvalid {
		text = "resource"
	}
	if n.r.Name != "" {
		text += sprintf(" %q", n.r.Name)
	}
	if run, bound := rootslot.OfResource(n.r); bound {
		text += " (" + run.String() + ")"
	}
	return text
}
