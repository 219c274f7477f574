package subobject

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
)

func must(t *testing.T) func(Subobject, error) Subobject {
	return func(s Subobject, err error) Subobject {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
}

func TestNamesAndBlobsAreStoredOnce(t *testing.T) {
	var s Store
	a := must(t)(s.AddLocalRootSignature("A", []byte("blob"), "text"))
	must(t)(s.AddGlobalRootSignature("B", []byte("blob"), "text"))
	must(t)(s.AddAssociation("C", "A", "B", "B"))
	must(t)(s.Clone(a, "D"))
	_, nameErr := s.AddHitGroup("A", abi.HitGroupTriangle, "x", "y", "z")
	_, flagsErr := s.AddStateObjectConfig("E", 1<<31)
	if nameErr == nil || flagsErr == nil || s.bytes.Len() != 6 {
		t.Errorf("errors %v and %v, and %d entries, want A to D, a blob and a text", nameErr, flagsErr, s.bytes.Len())
	}
}

func TestHandlesEndAtReset(t *testing.T) {
	var s Store
	old := must(t)(s.AddStateObjectConfig("Old", 1))
	if s.Remove("Old"); string(old.Name()) != "Old" {
		t.Errorf("a removed subobject is named %q", old.Name())
	}
	s.Reset()
	must(t)(s.AddStateObjectConfig("New", 2))
	for _, handle := range []Subobject{old, {}} {
		flags, ok := handle.StateObjectConfig()
		if _, err := s.Clone(handle, "Copy"); ok || flags != 0 || handle.Name() != nil || !errors.Is(err, ErrNoSubobject) {
			t.Errorf("a dead handle gives %q, %v, %v and clones with %v", handle.Name(), flags, ok, err)
		}
	}
}

func TestLoopMayChangeTheStore(t *testing.T) {
	var s Store
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		must(t)(s.AddPipelineConfig(name, 1))
	}
	var seen string
	for sub := range s.All() {
		name := string(sub.Name())
		seen += name
		s.Remove(name)
		s.Remove("b")
		must(t)(s.Clone(sub, name))
	}
	for sub := range s.All() {
		seen += string(sub.Name())
		s.Reset()
	}
	if seen != "acdea" {
		t.Errorf("the loops saw %s", seen)
	}
}

func TestListReadsARootSignatureInAContainer(t *testing.T) {
	data, err := os.ReadFile("../../corpus/rootsig/table_offsets.dxil")
	if err != nil {
		t.Fatal(err)
	}
	var s Store
	must(t)(s.AddGlobalRootSignature("Global", data, ""))
	if list, err := s.List(); err != nil || len(list[0].RootSignature.Parameters) == 0 {
		t.Errorf("got %v (%v)", list, err)
	}
}

func TestLoadingTwiceBlamesNoFile(t *testing.T) {
	data, err := os.ReadFile("../../corpus/subobjects/material_library.dxil")
	if err != nil {
		t.Fatal(err)
	}
	var s Store
	first, second := s.Load(data), s.Load(data)
	if first != nil || !errors.Is(second, ErrNameInUse) || strings.Contains(second.Error(), "corrupt") {
		t.Errorf("got %v, then %.200v", first, second)
	}
}
