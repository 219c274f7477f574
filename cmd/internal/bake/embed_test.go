package bake

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/container"
	"github.com/dxabi/dxabi/fast/diff"
)

func read(t *testing.T, path string) ([]byte, *abi.Shader) {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	s, err := new(fast.Reflector).ReflectWith(data, abi.Options{Digest: true})
	if err != nil {
		t.Fatal(path, err)
	}
	return data, s
}

// eachEmbedded embeds and strips every whole container of the corpus that matches a pattern.
func eachEmbedded(t *testing.T, pattern string, visit func(path string, original *abi.Shader, edited []byte)) {
	paths, _ := filepath.Glob("../../../corpus/" + pattern)
	if len(paths) == 0 {
		t.Fatal("no containers")
	}
	for _, path := range paths {
		data, s := read(t, path)
		if s.Digest == abi.DigestUnchecked {
			continue
		}
		edited, err := Embed(data, s, true)
		if err != nil {
			t.Fatal(path, err)
		}
		visit(path, s, edited)
	}
}

func TestStrippingLosesNothingOnceTheInterfaceIsEmbedded(t *testing.T) {
	var r fast.Reflector
	eachEmbedded(t, "*/*.dxil", func(path string, want *abi.Shader, edited []byte) {
		got, err := r.ReflectWith(edited, abi.Options{Digest: true})
		if err != nil {
			t.Fatal(path, err)
		}
		report, err := diff.Shaders(want, got)
		if err != nil || len(report.Changes) > 0 || got.Missing != want.Missing || got.Digest != want.Digest {
			t.Errorf("%s: %v, %v; missing %v, want %v; digest %v", path, report, err, got.Missing, want.Missing, got.Digest)
		}
	})
}

// DXC's validator is run on a few containers, or on all with DXABI_VALIDATE_ALL set.
func TestDXCsValidatorAcceptsTheResult(t *testing.T) {
	if _, err := exec.LookPath("dxv"); err != nil {
		t.Skip("dxv is not on the PATH")
	}
	pattern, file, validated := "containers/[ls]*.dxil", filepath.Join(t.TempDir(), "edited.dxil"), 0
	if os.Getenv("DXABI_VALIDATE_ALL") != "" {
		pattern = "*/*.dxil"
	}
	validate := func(path string) error {
		out, err := exec.Command("dxv", path).CombinedOutput()
		if err != nil || !strings.Contains(string(out), "Validation succeeded") {
			return errors.New(string(out))
		}
		return nil
	}
	eachEmbedded(t, pattern, func(path string, _ *abi.Shader, edited []byte) {
		err := errors.Join(os.WriteFile(file, edited, 0o666), validate(file))
		switch {
		case err == nil:
			validated++
		case validate(path) == nil:
			t.Errorf("%s: %v", path, err)
		}
	})
	t.Log(validated, "containers were accepted")
	if validated == 0 {
		t.Error("nothing was validated")
	}
}

func TestEmbedRefusesToLoseDataOrToSignDamage(t *testing.T) {
	data, s := read(t, "../../../corpus/layout/struct_nested.dxil")
	var file container.File
	var b container.Builder
	err := file.Reset(data)
	b.Load(&file)
	b.Set("PRIV", []byte("the engine's own"))
	private, _ := b.Append(nil)
	if _, refusal := Embed(private, s, false); err != nil || refusal == nil || !strings.Contains(refusal.Error(), "private data") {
		t.Errorf("private data: %v, %v", err, refusal)
	}
	data[len(data)-1] ^= 1
	if _, err := Embed(data, s, false); err == nil || !strings.Contains(err.Error(), "checksum") {
		t.Errorf("damage: %v", err)
	}
}
