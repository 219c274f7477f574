package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/shape"
)

// optional applies the rules that the user has opted in to.
func (c *checker) optional(s *abi.Shader, opts Options) {
	if !isVulkan(s) {
		c.device(s, cmp.Or(opts.RootSignature, s.RootSignature), opts.Device)
	}
	if slices.Contains(opts.Rules, CodeImplicitPadding) {
		c.implicitPadding(s)
	}
	if slices.Contains(opts.Rules, CodeSDL) {
		c.sdlConvention(s)
	}
}

// implicitPadding finds the bytes of a buffer that the packing rules skip, which is where a
// host's struct written by hand goes wrong. It visits each struct once.
func (c *checker) implicitPadding(s *abi.Shader) {
	if s.Missing&abi.MissingLayouts != 0 {
		c.notChecked(s, "the file does not give the members of its buffers, so their padding was not checked")
	}
	p := paddingCheck{c, s, map[*abi.Struct]bool{}}
	for i := range s.Resources {
		if buffer, known := shape.OfResource(&s.Resources[i]); known && !s.Resources[i].Unused {
			p.members(buffer.Type.Struct, s.Resources[i].Name, s.Resources[i].Pos)
		}
	}
	for i := range s.Types {
		if !s.Types[i].Unused {
			p.members(s.Types[i].Type.Struct, s.Types[i].Name, abi.Position{})
		}
	}
}

type paddingCheck struct {
	*checker
	s    *abi.Shader
	seen map[*abi.Struct]bool
}

func (p paddingCheck) members(of *abi.Struct, name string, home abi.Position) {
	if of == nil || p.seen[of] {
		return
	}
	p.seen[of], name = true, cmp.Or(of.Name, name)
	var end uint64
	for i := range of.Fields {
		f, t := &of.Fields[i], &of.Fields[i].Type
		pos := in(p.s, place(f.Pos, home))
		if uint64(f.Offset) > end && !f.Placed {
			p.warn(CodeImplicitPadding, pos, "%d bytes of padding come before %q in %q, which is at offset %d", uint64(f.Offset)-end, f.Name, name, f.Offset).
				fix("reorder the members, or declare the padding")
		}
		end = max(end, uint64(f.Offset)+uint64(t.Size))
		if n := uint64(t.Elements()); n > 1 && n*uint64(t.Stride) > uint64(t.Size) {
			p.warn(CodeImplicitPadding, pos, "%d bytes of padding come between the elements of %v %q in %q", n*uint64(t.Stride)-uint64(t.Size), t, f.Name, name).
				fix("make an element a multiple of 16 bytes")
		} else if gap := matrixGap(t); gap != 0 {
			p.warn(CodeImplicitPadding, pos, "%d bytes of padding come between the vectors of %v %q in %q", gap, t, f.Name, name).
				fix("use a matrix whose vectors have four components")
		}
		p.members(t.Struct, f.Name, pos)
	}
}

// matrixGap gives the bytes between one of a matrix's rows or columns and the next.
func matrixGap(t *abi.Type) uint32 {
	vectors, length := t.Columns, t.Rows
	if t.Major == abi.MajorRow {
		vectors, length = length, vectors
	}
	if t.Major == abi.MajorNone || vectors < 2 {
		return 0
	}
	return t.MatrixStride - min(uint32(length)*t.Scalar.Size(), t.MatrixStride)
}

// sdlSpaces are the register spaces, or descriptor sets, in which SDL_GPU binds each class
// of resource for a stage (SDL_CreateGPUShader and SDL_CreateGPUComputePipeline).
var sdlSpaces = map[abi.Stage]map[abi.Class]uint32{
	abi.StageVertex:  {abi.ClassSRV: 0, abi.ClassSampler: 0, abi.ClassCBV: 1},
	abi.StagePixel:   {abi.ClassSRV: 2, abi.ClassSampler: 2, abi.ClassCBV: 3},
	abi.StageCompute: {abi.ClassSRV: 0, abi.ClassSampler: 0, abi.ClassUAV: 1, abi.ClassCBV: 2},
}

// sdlUniformBuffers is how many SDL_GPU has for a stage.
const sdlUniformBuffers = 4

// An sdlSlot is a resource at the place where SDL_GPU would look for it.
type sdlSlot struct {
	*abi.Resource
	space, first uint32
}

func (s sdlSlot) isBuffer() bool {
	return s.Kind == abi.KindTypedBuffer || s.Kind == abi.KindRawBuffer || s.Kind == abi.KindStructuredBuffer || s.Kind == abi.KindTBuffer
}

// sdlConvention checks that a shader has the spaces, order and semantics that SDL_GPU assumes.
func (c *checker) sdlConvention(s *abi.Shader) {
	spaces, supported := sdlSpaces[s.Stage]
	if !supported {
		if s.Stage != abi.StageNone {
			c.warn(CodeSDL, fileOf(s), "SDL_GPU has no %v shaders", s.Stage).fix("use vertex, pixel and compute shaders only")
		}
		return
	}
	byClass := map[abi.Class][]sdlSlot{}
	for i := range s.Resources {
		r := &s.Resources[i]
		slot := sdlSlot{r, uint32(r.Space), uint32(r.Register)}
		if isVulkan(s) {
			slot.space, slot.first = r.Vulkan.Set, r.Vulkan.Binding
		}
		switch space, bindable := spaces[r.Class]; {
		case bindable && slot.space == space && slot.first != uint32(abi.NoRegister):
			byClass[r.Class] = append(byClass[r.Class], slot)
		case r.Unused:
		case !bindable:
			c.warn(CodeSDL, in(s, r.Pos), "SDL_GPU cannot bind %v to a %v shader", named{r}, s.Stage).fix("write to it from a compute shader")
		default:
			c.warn(CodeSDL, in(s, r.Pos), "%v is in space %d, but SDL_GPU binds a %v shader's %c registers in space %d", named{r}, slot.space, s.Stage, r.Class.Letter(), space).
				fix("declare it with register(%cN, space%d)", r.Class.Letter(), space)
		}
	}
	for _, class := range [...]abi.Class{abi.ClassCBV, abi.ClassSRV, abi.ClassUAV, abi.ClassSampler} {
		slices.SortStableFunc(byClass[class], func(a, b sdlSlot) int { return cmp.Compare(a.first, b.first) })
		c.sdlOrder(s, byClass[class])
	}
	for _, sampler := range byClass[abi.ClassSampler] {
		views := byClass[abi.ClassSRV]
		i, found := slices.BinarySearchFunc(views, sampler.first, func(v sdlSlot, first uint32) int { return cmp.Compare(v.first, first) })
		if found && views[i].isBuffer() && !sampler.Unused {
			c.warn(CodeSDL, in(s, sampler.Pos), "SDL_GPU pairs %v with the texture of the same number, but that is %v", named{sampler.Resource}, named{views[i].Resource}).
				fix("give each sampled texture a sampler with its own number, and put buffers after them")
		}
	}
	for i := range s.Inputs {
		if e := &s.Inputs[i]; s.Stage == abi.StageVertex && !isVulkan(s) && e.SystemValue == abi.SystemNone && !strings.EqualFold(e.Semantic, "TEXCOORD") {
			c.warn(CodeSDL, in(s, e.Pos), "the vertex shader takes %v, but SDL_GPU names every vertex attribute TEXCOORD", semanticOf(e)).
				fix("use TEXCOORD with the attribute's location as its index")
		}
	}
}

// sdlOrder checks the resources of one class, which are sorted. Only source shows a gap, since
// a compiler drops what is unused.
func (c *checker) sdlOrder(s *abi.Shader, slots []sdlSlot) {
	var next uint64
	for i, slot := range slots {
		pos := in(s, slot.Pos)
		switch {
		case slot.Unused:
		case i > 0 && slots[i-1].isBuffer() && !slot.isBuffer():
			c.warn(CodeSDL, pos, "%v comes after %v, but SDL_GPU binds all textures before the buffers", named{slot.Resource}, named{slots[i-1].Resource}).
				fix("number sampled textures first, then storage textures, then storage buffers")
		case slot.Class == abi.ClassCBV && uint64(slot.first)+uint64(slot.Count) > sdlUniformBuffers:
			c.warn(CodeSDL, pos, "%v is past the %d uniform buffers that SDL_GPU has for a stage", named{slot.Resource}, sdlUniformBuffers).
				fix("merge some, or use a storage buffer")
		case s.Origin == abi.OriginSource && uint64(slot.first) > next:
			c.warn(CodeSDL, pos, "%v leaves a gap, but SDL_GPU numbers each kind of resource from 0 without one", named{slot.Resource}).
				fix("give it the register %c%d", slot.Class.Letter(), next)
		}
		next = max(next, uint64(slot.first)+uint64(slot.Count))
	}
}
