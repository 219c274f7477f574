package fuzz

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/container"
	refcontainer "github.com/dxabi/dxabi/ref/container"
	"pgregory.net/rapid"
)

// builderTwins applies each edit to both builders.
type builderTwins struct {
	plain *refcontainer.Builder
	fast  *container.Builder
}

var usedBuilder container.Builder

func loadBuilders(data []byte) (builderTwins, error) {
	var file container.File
	plain, err := refcontainer.Parse(data)
	if err := errors.Join(err, file.Reset(data)); err != nil {
		return builderTwins{}, err
	}
	usedBuilder.Load(&file)
	return builderTwins{plain.Edit(), &usedBuilder}, nil
}

func (b builderTwins) set(tag string, contents []byte) {
	b.plain.Set(tag, contents)
	b.fast.Set(tag, contents)
}

func (b builderTwins) remove(t failer, tag string) bool {
	removed := b.fast.Remove(tag)
	agree(t, b.plain.Remove(tag), removed)
	return removed
}

func (b builderTwins) bytes(t failer) ([]byte, error) {
	t.Helper()
	want, wantErr := b.plain.Bytes()
	got, err := b.fast.Append([]byte("before"))
	agree(t, fmt.Sprint(wantErr), fmt.Sprint(err))
	if !bytes.Equal(append([]byte("before"), want...), got) {
		t.Fatalf("ref wrote %x, fast wrote %x", want, got)
	}
	return want, err
}

func signTwins(t failer, data []byte) error {
	t.Helper()
	plain := slices.Clone(data)
	err := container.Sign(data)
	agree(t, refcontainer.Sign(plain), err)
	agree(t, string(plain), string(data))
	return err
}

func digestOf(t failer, data []byte) abi.Digest {
	var file container.File
	agree(t, nil, file.Reset(data))
	return file.Digest()
}

func TestEveryCorpusContainerIsRebuiltExactly(t *testing.T) {
	for i, data := range corpusFiles(t, "*/*.dxil") {
		b, err := loadBuilders(data)
		agree(t, nil, err)
		rebuilt, _ := b.bytes(t)
		if !bytes.Equal(rebuilt, data) {
			t.Fatalf("container %d changed when it was loaded and written", i)
		}
		if digestOf(t, data) != abi.DigestSigned {
			continue
		}
		var fresh container.Builder
		for _, p := range containerParts(t, data) {
			fresh.Set(p.Tag, p.Data)
		}
		rebuilt, err = fresh.Append(nil)
		agree(t, nil, errors.Join(err, container.Sign(rebuilt)))
		if !bytes.Equal(rebuilt, data) {
			t.Fatalf("container %d changed when it was built from its parts and signed", i)
		}
	}
}

func TestEditsOfAContainerAreReadBack(t *testing.T) {
	tags := rapid.SampledFrom([]string{"PRIV", "STAT", "RTS0", "DXIL", "ODD\x00"})
	original := corpusFiles(t, "layout/struct_nested.dxil")[0]
	rapid.Check(t, func(t *rapid.T) {
		b, _ := loadBuilders(original)
		model, digest := map[string]string{}, abi.DigestSigned
		for _, p := range containerParts(t, original) {
			model[p.Tag] = string(p.Data)
		}
		for range rapid.IntRange(0, 6).Draw(t, "edits") {
			tag := tags.Draw(t, "tag")
			_, present := model[tag]
			if rapid.Bool().Draw(t, "remove") {
				agree(t, present, b.remove(t, tag))
				delete(model, tag)
			} else {
				contents := rapid.SliceOfN(rapid.Byte(), 0, 70).Draw(t, "contents")
				b.set(tag, contents)
				model[tag], present = string(contents), true
			}
			if present {
				digest = abi.DigestUnsigned
			}
		}
		data, err := b.bytes(t)
		agree(t, nil, err)
		agree(t, digest, digestOf(t, data))
		parts, got := containerParts(t, data), map[string]string{}
		for i, p := range parts {
			got[p.Tag] = string(p.Data)
			if p.Tag == "PRIV" && i != len(parts)-1 {
				t.Fatalf("private data is part %d of %d", i, len(parts))
			}
		}
		agree(t, model, got)
		agree(t, nil, signTwins(t, data))
		agree(t, abi.DigestSigned, digestOf(t, data))
	})
}

func TestAnEditKeepsABypassDigest(t *testing.T) {
	for _, fill := range []byte{1, 2} {
		data := corpusFiles(t, "layout/struct_nested.dxil")[0]
		copy(data[4:], bytes.Repeat([]byte{fill}, 16))
		b, _ := loadBuilders(data)
		b.remove(t, "STAT")
		edited, _ := b.bytes(t)
		agree(t, data[4:20], edited[4:20])
	}
}

func TestBuilderRefusals(t *testing.T) {
	b := builderTwins{new(refcontainer.Builder), new(container.Builder)}
	for i := range abi.MaxParts + 1 {
		b.set(fmt.Sprintf("%04d", i), nil)
	}
	if _, err := b.bytes(t); !errors.Is(err, abi.ErrLimit) {
		t.Errorf("too many parts: %v", err)
	}
	b.set("RTS", nil)
	if _, err := b.bytes(t); !errors.Is(err, container.ErrTag) {
		t.Errorf("a short tag: %v", err)
	}
	if signTwins(t, corpusFiles(t, "containers/struct_nested_reflection_only.dxil")[0]) == nil {
		t.Error("bare parts were signed")
	}
}

func FuzzContainerBuilder(f *testing.F) {
	for _, data := range corpusFiles(f, "containers/struct_nested_[ru]*.dxil") {
		f.Add(data, "STAT", "PRIV", []byte("private"))
	}
	f.Fuzz(func(t *testing.T, data []byte, remove, set string, contents []byte) {
		signTwins(t, slices.Clone(data))
		b, err := loadBuilders(data)
		if err != nil {
			return
		}
		b.bytes(t)
		b.remove(t, remove)
		b.set(set, contents)
		edited, _ := b.bytes(t)
		signTwins(t, edited)
	})
}
