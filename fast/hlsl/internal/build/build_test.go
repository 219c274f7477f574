package build

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/syntax"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// checked gives a text and its unit, whatever errors they have.
func checked(t *testing.T, code string) (*source.Text, *sema.Unit) {
	t.Helper()
	text, unit := &source.Text{Preprocessor: pp.New(syntax.Words())}, new(sema.Unit)
	tokens, found := text.Run(fstest.MapFS{"a": {Data: []byte(code)}}, "a", pp.Config{})
	if found != nil {
		t.Fatal(found)
	}
	text.Reset("a")
	unit.Check(text, tokens, sema.Options{Version: 2021})
	return text, unit
}

func listed(s *abi.Shader) string {
	var list []string
	for _, r := range s.Resources {
		item := r.Name
		if r.Register != abi.NoRegister {
			item += fmt.Sprintf("@%c%d", r.Class.Letter(), r.Register)
		}
		if r.Size != 0 {
			item += fmt.Sprintf("[%d]", r.Size)
		}
		if r.Unused {
			item += "?"
		}
		list = append(list, item)
	}
	return strings.Join(list, " ")
}

func TestResourcesAreOrderedAndBoundAsInAContainer(t *testing.T) {
	const code = `RWBuffer<float> u; tbuffer T { float b; } struct M { Texture2D inner; float f; }; M m;
		Texture2D idle, late : register(t0), t; SamplerState s;
		float4 main() : SV_Target { u[0] = b; return t.Sample(s, m.f) + late[uint2(0, 0)] + m.inner[uint2(0, 0)]; }`
	model := abi.Model{Major: 6, Minor: 3}
	for _, c := range []struct {
		opts Options
		want string
	}{
		{Options{Stage: abi.StagePixel, Model: model}, "$Globals@b0[16] s@s0 idle? late@t0 t@t1 m.inner@t2 T@t3[16] u@u0"},
		{Options{}, "$Globals[16] s idle late@t0 t m.inner T[16] u"},
	} {
		text, unit := checked(t, code)
		if got := listed(new(Builder).Build(text, unit, c.opts)); got != c.want || text.Failed() {
			t.Errorf("%v: want %s\ngot %s %v", c.opts.Stage, c.want, got, text.Diagnostics())
		}
	}
}

func TestPartialEndsABufferAtItsFirstBadMember(t *testing.T) {
	text, unit := checked(t, "cbuffer C : register(b1) { float2 a; Unknown b; float4 c; } cbuffer D { float d; }")
	if got := listed(new(Builder).Partial(text, unit, Options{Stage: abi.StagePixel})); got != "C@b1[16] D[16]" {
		t.Errorf("got %s", got)
	}
}

func TestNumbersAreSpelledExactly(t *testing.T) {
	for _, c := range []struct {
		value  types.Constant
		stored abi.Scalar
		want   abi.Number
	}{
		{types.Real(types.Float, 0.1), abi.ScalarFloat32, "0.1"},
		{types.Real(types.Double, 1.0/3), abi.ScalarFloat64, "0.3333333333333333"},
		{types.Integer(types.Int, -1), abi.ScalarInt32, "-1"},
		{types.Integer(types.Int, -1), abi.ScalarUint32, "4294967295"},
		{types.Truth(true), abi.ScalarBool, "true"},
	} {
		if got := number(c.value, c.stored); got != c.want {
			t.Errorf("want %s, got %s", c.want, got)
		}
	}
}
