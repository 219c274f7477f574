package fuzz

import (
	"errors"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/dxop"
	refdxop "github.com/dxabi/dxabi/ref/dxop"
	"pgregory.net/rapid"
)

// A dxopPair is one type in both twins.
type dxopPair struct {
	ref  *refdxop.Type
	fast dxop.Type
}

// A dxopMachine makes the same calls on both twins.
type dxopMachine struct {
	ref   refdxop.Module
	fast  dxop.Module
	types []dxopPair
	funcs map[*refdxop.Func]dxop.Func
}

func (m *dxopMachine) reset(t *rapid.T) {
	m.fast.Reset()
	m.fast.MinPrecision = rapid.Bool().Draw(t, "minPrecision")
	m.ref, m.funcs = refdxop.Module{MinPrecision: m.fast.MinPrecision}, map[*refdxop.Func]dxop.Func{}
	m.types = []dxopPair{
		{refdxop.Void, dxop.Void}, {refdxop.F32, dxop.F32}, {refdxop.I32, dxop.I32}, {refdxop.F16, dxop.F16}, {refdxop.I16, dxop.I16},
		{refdxop.F64, dxop.F64}, {refdxop.I64, dxop.I64}, {refdxop.I8, dxop.I8}, {refdxop.I1, dxop.I1},
	}
}

func (m *dxopMachine) anyType(t *rapid.T) dxopPair {
	if rapid.Bool().Draw(t, "latest") {
		return m.types[len(m.types)-1]
	}
	return rapid.SampledFrom(m.types).Draw(t, "type")
}

func dxopFault(err error) string {
	for _, kind := range []error{dxop.ErrUnknown, dxop.ErrOverload, dxop.ErrDescriptor, dxop.ErrType, dxop.ErrName, dxop.ErrAttributes, dxop.ErrConflict} {
		if errors.Is(err, kind) {
			return kind.Error()
		}
	}
	if err != nil {
		return "no sentinel: " + err.Error()
	}
	return ""
}

// keepType compares a new type, and sees that it has a known handle exactly if it has known text.
func (m *dxopMachine) keepType(t *rapid.T, want *refdxop.Type, wantErr error, got dxop.Type, err error) {
	if agree(t, dxopFault(wantErr), dxopFault(err)); err != nil {
		return
	}
	agree(t, want.String(), string(m.fast.AppendType(nil, got)))
	for _, old := range m.types {
		agree(t, old.ref.String() == want.String(), old.fast == got)
	}
	m.types = append(m.types, dxopPair{want, got})
}

func (m *dxopMachine) keepFunc(t *rapid.T, want *refdxop.Func, wantErr error, got dxop.Func, err error) {
	if agree(t, dxopFault(wantErr), dxopFault(err)); err != nil {
		return
	}
	if m.funcs[want] == 0 {
		m.funcs[want] = dxop.Func(len(m.funcs) + 1)
	}
	s := m.fast.Signature(got)
	agree(t,
		[]any{m.funcs[want], want.Name, want.Signature(), len(want.Params), want.Attributes},
		[]any{got, string(m.fast.AppendName(nil, got)), string(m.fast.AppendSignature(nil, got)), len(s.Params), s.Attributes})
}

var (
	dxopNames = rapid.SampledFrom([]string{
		"f", "f.f32", "struct.T", "Sin", "TraceRay", "GetNodeRecordPtr", "dx.op.unary", "dx.op.wavePrefixOp", "dx.op.unary.f32", "dx.op.unaryNew", "dx.op",
		"dx.types.Handle", "dx.types.", "dx.types.New", "dx.types.fouri64", "dx.types.ResRet.f32", "", "a\x00", "1 \"\\\n\xff$",
	})
	dxopDescriptors = rapid.OneOf(
		rapid.StringOfN(rapid.RuneFrom([]rune("*O@RBPIEFifbchlegDGSKAHNnQq24C")), 0, 4, -1),
		rapid.SampledFrom([]string{"v", "*v", "u", "i*", "\xff", "é", strings.Repeat("*", abi.MaxTypeDepth) + "O", strings.Repeat("*", abi.MaxTypeDepth+1) + "i"}),
		rapid.SampledFrom([]string{"O", "R", "B", "*O", "i@*R", "PI"}))
)

func dxopTwinsAgree(t *rapid.T) {
	var m dxopMachine
	m.reset(t)
	t.Repeat(map[string]func(*rapid.T){
		"declare": func(t *rapid.T) {
			first, o := rapid.Uint32Range(0, 320).Draw(t, "opcode"), m.anyType(t)
			for step := range rapid.Uint32Range(1, 12).Draw(t, "count") {
				opcode := abi.Opcode((first + 37*step) % 321)
				want, wantErr := m.ref.Declare(opcode, o.ref)
				got, err := m.fast.Declare(opcode, o.fast)
				m.keepFunc(t, want, wantErr, got, err)
			}
		},
		"declare name": func(t *rapid.T) {
			name, o := dxopNames.Draw(t, "name"), m.anyType(t)
			want, wantErr := m.ref.DeclareName(name, o.ref)
			got, err := m.fast.DeclareName(name, o.fast)
			m.keepFunc(t, want, wantErr, got, err)
		},
		"define": func(t *rapid.T) {
			name, o, result := dxopNames.Draw(t, "name"), m.anyType(t), m.anyType(t)
			attributes := dxop.Attributes(rapid.Uint8Range(0, 70).Draw(t, "attributes"))
			for _, params := range rapid.SliceOfN(dxopDescriptors, 1, 2).Draw(t, "params") {
				want, wantErr := m.ref.Define(name, o.ref, result.ref, params, attributes)
				got, err := m.fast.Define(name, o.fast, result.fast, params, attributes)
				m.keepFunc(t, want, wantErr, got, err)
			}
		},
		"type": func(t *rapid.T) {
			descriptor, o := dxopDescriptors.Draw(t, "descriptor"), m.anyType(t)
			want, wantErr := m.ref.Type(descriptor, o.ref)
			got, err := m.fast.Type(descriptor, o.fast)
			m.keepType(t, want, wantErr, got, err)
		},
		"vector": func(t *rapid.T) {
			element, n := m.anyType(t), rapid.SampledFrom([]int{8, 2, 1, 1024, 0, 1025}).Draw(t, "length")
			want, wantErr := refdxop.Vector(element.ref, n)
			got, err := m.fast.Vector(element.fast, n)
			m.keepType(t, want, wantErr, got, err)
		},
		"pointer": func(t *rapid.T) {
			target, space := m.anyType(t), rapid.SampledFrom([]uint32{0, 6, 1<<24 - 1, 1 << 24}).Draw(t, "space")
			want, wantErr := refdxop.Pointer(target.ref, space)
			got, err := m.fast.Pointer(target.fast, space)
			m.keepType(t, want, wantErr, got, err)
		},
		"struct": func(t *rapid.T) {
			name, a, b, n := dxopNames.Draw(t, "name"), m.anyType(t), m.anyType(t), rapid.IntRange(0, 2).Draw(t, "fields")
			want, wantErr := m.ref.Struct(name, []*refdxop.Type{a.ref, b.ref}[:n]...)
			got, err := m.fast.Struct(name, []dxop.Type{a.fast, b.fast}[:n]...)
			m.keepType(t, want, wantErr, got, err)
		},
		"reset": func(t *rapid.T) {
			if rapid.IntRange(0, 3).Draw(t, "really") == 3 {
				m.reset(t)
			}
		},
		"": func(t *rapid.T) {
			agree(t, []any{m.ref.LLVM(), len(m.funcs)}, []any{string(m.fast.AppendLLVM(nil)), m.fast.Len()})
		},
	})
}

func TestDeclareTwinsAgree(t *testing.T) { rapid.Check(t, dxopTwinsAgree) }

func FuzzDeclare(f *testing.F) {
	for seed := range byte(4) {
		f.Add(layoutNoise(seed))
	}
	f.Fuzz(rapid.MakeFuzz(dxopTwinsAgree))
}

// FuzzDescriptor gives the twins any text as a function's name and parameters.
func FuzzDescriptor(f *testing.F) {
	f.Add("dx.op.mine", "i*f*@**OR", uint8(7))
	f.Add("a \"b\"", "PIEBF4", uint8(9))
	f.Fuzz(func(t *testing.T, name, params string, overload uint8) {
		var ref refdxop.Module
		var fast dxop.Module
		letter := string("vbchilefg@"[overload%10])
		refOverload, _ := ref.Type(letter, refdxop.Void)
		fastOverload, _ := fast.Type(letter, dxop.Void)
		_, wantErr := ref.Define(name, refOverload, refdxop.Void, params, dxop.NoUnwind)
		f, err := fast.Define(name, fastOverload, dxop.Void, params, dxop.NoUnwind)
		agree(t, []string{dxopFault(wantErr), ref.LLVM()}, []string{dxopFault(err), string(fast.AppendLLVM(nil))})
		if err == nil { // A pointer is one parameter, with its target.
			agree(t, len(params)-strings.Count(params, "*"), len(fast.Signature(f).Params))
		}
	})
}
