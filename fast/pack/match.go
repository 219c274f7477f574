package pack

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/shape"
)

// A member is a place in the buffer, and a value is one in the Go value.
type (
	member struct {
		path   string
		typ    abi.Type
		offset int64
	}
	value struct {
		path   string
		typ    reflect.Type
		offset int
		order  abi.Major // of the matrices in it, if a tag says
	}
)

func (v value) field(f reflect.StructField) value {
	return value{path: v.path + "." + f.Name, typ: f.Type, offset: v.offset + int(f.Offset)}
}

// parts gives the elements of an array or the fields of a struct, if there are
// exactly n.
func (v value) parts(n int) []value {
	var parts []value
	switch {
	case v.typ.Kind() == reflect.Array && v.typ.Len() == n && v.typ.Size() > 0:
		for i := range n {
			parts = append(parts, v.element(i))
		}
	case v.typ.Kind() == reflect.Struct && v.typ.NumField() == n:
		for f := range v.typ.Fields() {
			parts = append(parts, v.field(f))
		}
	}
	return parts
}

func (v value) element(i int) value {
	v.typ = v.typ.Elem()
	v.offset += i * int(v.typ.Size())
	return v
}

// withoutUnitArrays gives v as if it had no arrays of length 1, so that [1][3]T is [3]T.
func (v value) withoutUnitArrays() value {
	var squeeze func(t reflect.Type) reflect.Type
	squeeze = func(t reflect.Type) reflect.Type {
		switch {
		case t.Kind() != reflect.Array:
			return t
		case t.Len() == 1:
			return squeeze(t.Elem())
		}
		return reflect.ArrayOf(t.Len(), squeeze(t.Elem()))
	}
	v.typ = squeeze(v.typ)
	return v
}

// mayHaveBeenMatrix reports whether t is what DXC makes of a matrix with one row or
// column for Vulkan. The Go value that suits the matrix for Direct3D suits t too.
func mayHaveBeenMatrix(t abi.Type) bool {
	return t.Struct == nil && t.Rows == 0 && (len(t.Dims) == 0 || len(t.Dims) == 1 && t.Dims[0] > 1 && t.Columns == 0)
}

// A move brings one number, or one whole matrix, from the value to the buffer.
type move struct {
	member string
	kind   opKind
	dst    int64
	src    int
	size   int      // in the buffer
	bits   bitfield // of opBits
}

// A matcher walks a member and a value together and lists the moves.
type matcher struct {
	moves  []move
	vulkan bool
}

func match(name string, buffer shape.Buffer, t reflect.Type) ([]move, error) {
	w := matcher{vulkan: buffer.Vulkan}
	v := value{path: t.Name(), typ: t}
	if v.path == "" {
		v.path = "T"
	}
	err := w.member(member{path: name, typ: buffer.Type}, v)
	return w.moves, err
}

func mismatch(m member, v value, want string) error {
	return fmt.Errorf("pack: %w: %q is %q, which takes %s, but %s is %v", ErrType, m.path, m.typ, want, v.path, v.typ)
}

func (w *matcher) member(m member, v value) error {
	if w.vulkan && mayHaveBeenMatrix(m.typ) {
		v = v.withoutUnitArrays()
	}
	switch t := m.typ; {
	case w.vulkan && v.order == abi.MajorColumn && t.Rows == 0 && t.Columns > 1 && len(t.Dims) > 0:
		return mismatch(m, v, "its rows, since Vulkan has no matrices of integers")
	case shape.Empty(t):
		return nil
	case len(t.Dims) > 0:
		return w.array(m, v)
	case t.Struct != nil:
		return w.structure(m, v)
	case t.Rows != 0:
		return w.matrix(m, v)
	case t.Columns != 0:
		return w.vector(m, v)
	}
	return w.scalar(m, v, m.offset)
}

// array matches one element, then repeats its moves for the others.
func (w *matcher) array(m member, v value) error {
	first, ok := firstElement(m.typ, v)
	if !ok {
		return mismatch(m, v, "an array of the same length")
	}
	element := m
	element.typ.Dims = nil
	start := len(w.moves)
	if err := w.member(element, first); err != nil {
		return err
	}
	pattern := slices.Clone(w.moves[start:])
	for i := 1; len(pattern) > 0 && int64(i) < int64(m.typ.Elements()); i++ {
		for _, next := range pattern {
			next.dst += int64(i) * int64(m.typ.Stride)
			next.src += i * int(first.typ.Size())
			w.moves = append(w.moves, next)
		}
	}
	return nil
}

// firstElement goes into the Go arrays that stand for the dimensions of t. Either
// side may have them flattened into one.
func firstElement(t abi.Type, v value) (value, bool) {
	var dims []uint32
	count, want := uint64(1), uint64(t.Elements())
	for v.typ.Kind() == reflect.Array && (count < want || len(dims) == 0 || len(dims) < len(t.Dims) && v.typ.Len() == 1) {
		if uint64(v.typ.Len()) > want {
			return v, false
		}
		dims = append(dims, uint32(v.typ.Len()))
		count *= uint64(v.typ.Len())
		v = v.element(0)
	}
	return v, len(dims) > 0 && count == want && (len(dims) == 1 || len(t.Dims) == 1 || slices.Equal(dims, t.Dims))
}

func (w *matcher) structure(m member, v value) error {
	if v.typ.Kind() != reflect.Struct {
		return mismatch(m, v, "a struct")
	}
	set, err := fieldsOf(v, m.typ.Struct)
	if err != nil {
		return err
	}
	if err := w.members(m, set); err != nil {
		return err
	}
	return set.checkTaken(m)
}

// members matches each member of a struct. A base class without a Go field of its own
// has its members matched in its place.
func (w *matcher) members(parent member, set *fieldSet) (err error) {
	abi.Walk(parent.typ.Struct.Fields, func(f abi.Member) (enter bool) {
		if err != nil {
			return false
		}
		m := member{parent.path + "." + f.Name, f.Type, parent.offset + int64(f.Offset)}
		var found *goField
		found, err = set.take(m, f.Name)
		switch {
		case err == nil && len(f.Type.Dims) > 0 && f.Type.Dims[0] == 0 && w.vulkan:
			err = fmt.Errorf("pack: %w: %q is an array whose length is set at run time", ErrNoLayout, m.path)
		case err != nil || shape.Empty(f.Type):
		case found == nil && f.Base && f.Type.Struct != nil:
			return true
		case found == nil:
			err = fmt.Errorf("pack: %w: no Go field matches %q, which is %q", ErrMissing, m.path, m.typ)
		case found.name == "_":
		case f.BitWidth != 0:
			err = w.bitfield(m, found.value, &f.Field)
		default:
			err = w.member(m, found.value)
		}
		return false
	})
	return err
}

func (w *matcher) vector(m member, v value) error {
	parts := v.parts(int(m.typ.Columns))
	if parts == nil && m.typ.Columns == 1 {
		parts = []value{v}
	}
	if parts == nil {
		return mismatch(m, v, fmt.Sprintf("an array or struct of %d numbers", m.typ.Columns))
	}
	for i, part := range parts {
		if err := w.scalar(m, part, m.offset+int64(i)*int64(m.typ.Scalar.Size())); err != nil {
			return err
		}
	}
	return nil
}

func (w *matcher) matrix(m member, v value) error {
	held := m.typ // as the Go value stores it
	held.Major = v.order
	if v.order == abi.MajorNone {
		held.Major = abi.MajorRow
	}
	count, length := shape.Vectors(held)
	numbers, err := matrixNumbers(m, v, count, length)
	if err != nil {
		return err
	}
	start := len(w.moves)
	for i, number := range numbers {
		vector, component := i/length, i%length
		if (held.Major == abi.MajorRow) != (m.typ.Major == abi.MajorRow) {
			vector, component = component, vector
		}
		dst := m.offset + int64(vector)*int64(m.typ.MatrixStride) + int64(component)*int64(m.typ.Scalar.Size())
		if err := w.scalar(m, number, dst); err != nil {
			return err
		}
	}
	if first := w.moves[start]; isTransposition(w.moves[start:]) {
		first.kind, first.size = opTranspose, blockSize
		w.moves = append(w.moves[:start], first)
	}
	return nil
}

// matrixNumbers lists the numbers of v, which holds count vectors of a length.
func matrixNumbers(m member, v value, count, length int) ([]value, error) {
	var numbers []value
	for _, vector := range v.parts(count) {
		numbers = append(numbers, vector.parts(length)...)
	}
	if len(numbers) > 0 && len(numbers) == count*length {
		return numbers, nil
	}
	numbers = v.parts(count * length)
	switch {
	case numbers == nil:
		return nil, mismatch(m, v, fmt.Sprintf("[%d][%d] numbers", count, length))
	case v.order == abi.MajorNone && count > 1 && length > 1:
		return nil, fmt.Errorf("pack: %w: %s is a flat matrix for %q; tag it `hlsl:\",rows\"` or `hlsl:\",columns\"` to say which it holds", ErrType, v.path, m.path)
	}
	return numbers, nil
}

// isTransposition reports whether moves do just what opTranspose does.
func isTransposition(moves []move) bool {
	for i, m := range moves {
		if m.kind != opCopy || m.size != 4 || m.src != moves[0].src+4*i || m.dst != moves[0].dst+int64(i%4*16+i/4*4) {
			return false
		}
	}
	return len(moves) == 16
}

// goKinds gives the kind of Go type that has the same bytes as each scalar.
var goKinds = [...]reflect.Kind{
	abi.ScalarBool:  reflect.Uint32,
	abi.ScalarInt16: reflect.Int16, abi.ScalarUint16: reflect.Uint16, abi.ScalarFloat16: reflect.Uint16,
	abi.ScalarInt32: reflect.Int32, abi.ScalarUint32: reflect.Uint32, abi.ScalarFloat32: reflect.Float32,
	abi.ScalarInt64: reflect.Int64, abi.ScalarUint64: reflect.Uint64, abi.ScalarFloat64: reflect.Float64,
	abi.ScalarMin16Int: reflect.Int32, abi.ScalarMin16Uint: reflect.Uint32, abi.ScalarMin16Float: reflect.Float32,
	abi.ScalarPackedInt8: reflect.Uint32, abi.ScalarPackedUint8: reflect.Uint32,
	abi.ScalarInt8: reflect.Int8, abi.ScalarUint8: reflect.Uint8,
}

// scalar moves v to the number of m that is at dst.
func (w *matcher) scalar(m member, v value, dst int64) error {
	s, kind := m.typ.Scalar, v.typ.Kind()
	next := move{member: m.path, kind: opCopy, dst: dst, src: v.offset, size: int(s.Size())}
	switch {
	case s == abi.ScalarNone || int(s) >= len(goKinds):
		return fmt.Errorf("pack: %w: the type of %q is not known", ErrNoLayout, m.path)
	case kind == goKinds[s], s == abi.ScalarBool && kind == reflect.Int32:
	case kind == reflect.Bool && (s == abi.ScalarBool || s == abi.ScalarUint32 && w.vulkan): // A module has no bool in a buffer.
		next.kind = opBool
	case s == abi.ScalarFloat16 && kind == reflect.Float32:
		next.kind = opHalf
	case s == abi.ScalarBool:
		return mismatch(m, v, "bool, uint32 or int32")
	case s == abi.ScalarFloat16:
		return mismatch(m, v, "float32 or uint16")
	default:
		return mismatch(m, v, goKinds[s].String())
	}
	w.moves = append(w.moves, next)
	return nil
}

func (w *matcher) bitfield(m member, v value, f *abi.Field) error {
	kind, size := v.typ.Kind(), int(m.typ.Scalar.Size())
	switch {
	case kind < reflect.Bool || kind > reflect.Uint64:
		return mismatch(m, v, "an integer or bool")
	case int(f.BitOffset)+int(f.BitWidth) > 8*size:
		return fmt.Errorf("pack: %w: the bits of %q do not fit its type", ErrNoLayout, m.path)
	}
	w.moves = append(w.moves, move{member: m.path, kind: opBits, dst: m.offset, src: v.offset, size: size, bits: bitfield{
		size: int(v.typ.Size()), signed: reflect.Int <= kind && kind <= reflect.Int64,
		shift: f.BitOffset, mask: 1<<f.BitWidth - 1,
	}})
	return nil
}
