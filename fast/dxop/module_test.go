package dxop

import (
	"errors"
	"testing"
)

func TestHandlesOfNoModuleAreRefused(t *testing.T) {
	var m Module
	const stale = firstDerived + 5
	second := func(_ any, err error) error { return err }
	for name, c := range map[string]struct{ got, want error }{
		"Declare": {second(m.Declare(13, stale)), ErrOverload},
		"Type":    {second(m.Type("O", stale)), ErrOverload},
		"Define":  {second(m.Define("f", Void, stale, "", 0)), ErrType},
		"Vector":  {second(m.Vector(stale, 2)), ErrType},
		"Pointer": {second(m.Pointer(stale, 0)), ErrType},
		"Struct":  {second(m.Struct("s", stale)), ErrType},
	} {
		if !errors.Is(c.got, c.want) {
			t.Errorf("%s: %v, want %v", name, c.got, c.want)
		}
	}
	if name, text := m.AppendName(nil, 1), m.AppendLLVM(nil); name != nil || text != nil || m.Signature(1).Params != nil {
		t.Errorf("an empty module has %q and %q", name, text)
	}
}

func TestMinPrecisionRowsHoldFour(t *testing.T) {
	m := Module{MinPrecision: true}
	_, err := m.Type("B", F16)
	if text := string(m.AppendLLVM(nil)); err != nil || text != "%dx.types.CBufRet.f16 = type { half, half, half, half }\n" {
		t.Errorf("%s (%v)", text, err)
	}
}

func TestNamesStayNames(t *testing.T) {
	var m Module
	object, _ := m.Struct("a\" = type {}\n\\", I8)
	_, err := m.DeclareName("CreateHandleForLib", object)
	const want = `%"a\22 = type {}\0A\5C" = type { i8 }
%dx.types.Handle = type { i8* }

declare %dx.types.Handle @"dx.op.createHandleForLib.a\22 = type {}\0A\5C"(i32, %"a\22 = type {}\0A\5C") nounwind readonly
`
	if text := string(m.AppendLLVM(nil)); err != nil || text != want {
		t.Errorf("%s (%v)", text, err)
	}
}

func TestOneNameHasOneAddressSpace(t *testing.T) {
	var m Module
	record, _ := m.Struct("struct.R", I32)
	shared, _ := m.Pointer(record, 6)
	local, _ := m.Pointer(record, 0)
	f, _ := m.DeclareName("GetNodeRecordPtr", shared)
	_, err := m.DeclareName("GetNodeRecordPtr", local)
	if got := string(m.AppendSignature(nil, f)); !errors.Is(err, ErrConflict) || got != "%struct.R addrspace(6)* (i32, %dx.types.NodeRecordHandle, i32)" {
		t.Errorf("%s, then %v", got, err)
	}
}

func TestDeclareNameTakesAWholeName(t *testing.T) {
	var m Module
	short, _ := m.DeclareName("dx.op.unary", F32)
	if whole, err := m.DeclareName("dx.op.unary.f32", F32); err != nil || whole != short {
		t.Errorf("got %d (%v), want %d", whole, err, short)
	}
	if _, err := m.DeclareName("dx.op.unary.f16", F32); !errors.Is(err, ErrUnknown) {
		t.Errorf("with another overload's suffix: %v", err)
	}
}
