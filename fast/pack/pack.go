package pack

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"unsafe"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/shape"
)

// The errors of this package. Each comes wrapped with the name involved.
var (
	// ErrNoLayout is for a buffer that does not exist, or whose members are not
	// known or do not fit together.
	ErrNoLayout = errors.New("no usable layout")
	// ErrMissing is for a member without a Go field, or the reverse.
	ErrMissing = errors.New("missing member")
	// ErrType is for a Go type or tag that does not suit its member.
	ErrType = errors.New("wrong type")
	// ErrShort is for a destination that is too small.
	ErrShort = errors.New("short destination")
)

// constantAlignment is D3D12_CONSTANT_BUFFER_DATA_PLACEMENT_ALIGNMENT.
const constantAlignment = 256

// A Plan writes values of type T in the layout of one buffer. Get one from
// [Compile], [CompileResource] or [CompileType].
type Plan[T any] struct{ program program }

// Compile makes a plan for what s calls name: a constant, texture or structured
// buffer, or else an entry of [abi.Shader.Types].
func Compile[T any](s *abi.Shader, name string) (*Plan[T], error) {
	resource, resources := find(s.Resources, func(r *abi.Resource) bool { return r.Name == name && shape.HasLayout(r.Kind) })
	data, types := find(s.Types, func(d *abi.DataType) bool { return d.Name == name })
	switch {
	case resources == 1:
		return CompileResource[T](resource)
	case resources == 0 && types == 1:
		return CompileType[T](data)
	case resources+types > 1:
		return nil, fmt.Errorf("pack: %w: the shader has several called %q; pass one to CompileResource or CompileType", ErrNoLayout, name)
	case s.Missing&(abi.MissingNames|abi.MissingResources) != 0:
		return nil, fmt.Errorf("pack: %w: %q cannot be found in a shader stripped of its reflection", ErrNoLayout, name)
	}
	return nil, fmt.Errorf("pack: %w: the shader has no buffer or type called %q", ErrNoLayout, name)
}

// find gives the last item that matches, and how many do.
func find[E any](items []E, matches func(*E) bool) (found *E, count int) {
	for i := range items {
		if matches(&items[i]) {
			found, count = &items[i], count+1
		}
	}
	return found, count
}

// CompileResource makes a plan for a constant or texture buffer, or for the
// elements of a structured buffer. For ConstantBuffer<S>, T matches S.
func CompileResource[T any](r *abi.Resource) (*Plan[T], error) {
	buffer, ok := shape.OfResource(r)
	if !ok {
		return nil, fmt.Errorf("pack: %w: the members of %v %q are not known", ErrNoLayout, r.Kind, r.Name)
	}
	return compile[T](r.Name, buffer)
}

// CompileType makes a plan for data that a shader reaches through a descriptor
// heap or Load<T>.
func CompileType[T any](d *abi.DataType) (*Plan[T], error) {
	return compile[T](d.Name, shape.OfDataType(d))
}

func compile[T any](name string, buffer shape.Buffer) (*Plan[T], error) {
	p := &Plan[T]{program{name: name}}
	if err := p.program.compile(buffer, reflect.TypeFor[T]()); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *program) compile(buffer shape.Buffer, t reflect.Type) error {
	alone := abi.Shader{Types: []abi.DataType{{Name: p.name, Type: buffer.Type}}}
	if err := alone.Printable(); err != nil {
		return fmt.Errorf("pack: %w: %w", ErrNoLayout, err)
	}
	if buffer.Size > math.MaxInt32-constantAlignment {
		return fmt.Errorf("pack: %w: %q takes 2 GiB or more", ErrNoLayout, p.name)
	}
	moves, err := match(p.name, buffer, t)
	if err != nil {
		return err
	}
	p.size, p.stride = int(buffer.Size), int(buffer.Size)
	if buffer.Rules == abi.RulesCBuffer {
		p.stride = (p.size + constantAlignment - 1) &^ (constantAlignment - 1)
	}
	if err := p.assemble(moves, int(t.Size())); err != nil {
		return err
	}
	p.link()
	return nil
}

// Size gives the number of bytes that [Plan.Write] writes.
func (p *Plan[T]) Size() int { return p.program.size }

// Stride gives the number of bytes that [Plan.WriteSlice] writes for each value:
// a structured buffer's stride, or a constant buffer's size rounded up to 256,
// so that each value starts where a view may.
func (p *Plan[T]) Stride() int { return p.program.stride }

// Write fills the first [Plan.Size] bytes of dst from *v, which must not overlap
// them. If dst is shorter it writes nothing and returns [ErrShort].
func (p *Plan[T]) Write(dst []byte, v *T) error {
	if len(dst) < p.program.size {
		return p.program.short(len(dst), 1, p.program.size)
	}
	run(p.program.first, unsafe.Pointer(unsafe.SliceData(dst)), unsafe.Pointer(v))
	return nil
}

// WriteSlice fills [Plan.Stride] bytes of dst for each of values, which must not
// overlap them. If dst is shorter it writes nothing and returns [ErrShort].
func (p *Plan[T]) WriteSlice(dst []byte, values []T) error {
	size, stride := p.program.size, p.program.stride
	if stride == 0 || len(values) == 0 {
		return nil
	}
	if len(dst)/stride < len(values) {
		return p.program.short(len(dst), len(values), stride)
	}
	if o, ok := p.program.forSlice(len(values), int(unsafe.Sizeof(values[0]))); ok {
		run(&o, unsafe.Pointer(&dst[0]), unsafe.Pointer(&values[0]))
		return nil
	}
	for i := range values {
		slot := dst[i*stride:][:stride]
		run(p.program.first, unsafe.Pointer(&slot[0]), unsafe.Pointer(&values[i]))
		if size < stride {
			clear(slot[size:])
		}
	}
	return nil
}

func (p *program) short(have, count, each int) error {
	return fmt.Errorf("pack: %w: %q needs %d bytes, and there are %d", ErrShort, p.name, int64(count)*int64(each), have)
}
