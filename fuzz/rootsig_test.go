package fuzz

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/container"
	"github.com/dxabi/dxabi/fast/rootsig"
	refrootsig "github.com/dxabi/dxabi/ref/rootsig"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"
)

func rootsigCorpusBlobs(t testing.TB) (blobs [][]byte) {
	for _, data := range corpusFiles(t, "rootsig/*.dxil") {
		var file container.File
		if err := file.Reset(data); err != nil {
			t.Fatal(err)
		}
		if blob, found := file.Find("RTS0"); found {
			blobs = append(blobs, blob)
		}
	}
	return blobs
}

// rootsigAgree compares the twins on blob, with a decoder that holds stale data,
// and checks whatever they accept against the writers.
func rootsigAgree(t failer, blob []byte, stale [][]byte) {
	t.Helper()
	var d rootsig.Decoder
	for _, old := range stale {
		d.Decode(old)
	}
	d.Reset()
	want, wantErr := refrootsig.Decode(blob)
	got, err := d.Decode(blob)
	d.Decode(stale[0]) // must leave the earlier result alone
	agree(t, wantErr, err)
	agree(t, want, got)
	if err == nil {
		rootsig.Validate(got)
		rootsigRoundTrip(t, got)
	}
}

// rootsigRoundTrip checks that rs comes back from its blob and, if it has one, from its text.
func rootsigRoundTrip(t failer, rs *abi.RootSignature) (sayable bool) {
	t.Helper()
	blob, err := rootsig.Encode(rs)
	if err != nil {
		t.Fatalf("Encode: %v", err)
	}
	decoded, err := refrootsig.Decode(blob)
	agree(t, nil, err)
	agree(t, rs, decoded, cmpopts.IgnoreTypes(abi.Position{}))

	text, err := rootsig.Format(rs)
	if errors.Is(err, rootsig.ErrInexpressible) {
		return false
	}
	parsed, err := rootsig.Parse(text, rootsig.ParseOptions{Version: rs.Version})
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	again, _ := rootsig.Encode(parsed)
	agree(t, blob, again)
	return true
}

func FuzzRootSignature(f *testing.F) {
	blobs := rootsigCorpusBlobs(f)
	for _, blob := range blobs {
		f.Add(blob)
	}
	f.Fuzz(func(t *testing.T, blob []byte) { rootsigAgree(t, blob, blobs) })
}

func FuzzRootSignatureText(f *testing.F) {
	for _, blob := range rootsigCorpusBlobs(f) {
		rs, err := refrootsig.Decode(blob)
		agree(f, nil, err)
		text, err := rootsig.Format(rs)
		agree(f, nil, err)
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rs, err := rootsig.Parse(text, rootsig.ParseOptions{Locate: func(offset int) abi.Position {
			if offset < 0 || offset > len(text) {
				t.Fatalf("offset %d is outside the text", offset)
			}
			return abi.Position{}
		}})
		if list, _ := errors.AsType[abi.Diagnostics](err); err != nil && list.Err() == nil {
			t.Fatalf("the error %#v lists nothing", err)
		}
		if err == nil && !rootsigRoundTrip(t, rs) {
			t.Fatal("what was parsed cannot be formatted")
		}
	})
}

// rootsigNumber favours small numbers, which collide, and those near the top.
func rootsigNumber(t *rapid.T, label string) uint32 {
	return rapid.OneOf(rapid.Uint32Range(0, 3), rapid.Uint32Range(0, 8), rapid.Uint32Range(math.MaxUint32-17, math.MaxUint32)).Draw(t, label)
}

// rootsigDraw gives a root signature that the text language can express.
func rootsigDraw(t *rapid.T) *abi.RootSignature {
	rs := &abi.RootSignature{Version: abi.RootVersion(rapid.IntRange(1, 3).Draw(t, "version")), Flags: abi.RootFlags(rapid.IntRange(0, 0xfff).Draw(t, "flags"))}
	upTo := func(n uint32) uint32 { return rapid.Uint32Range(0, n).Draw(t, "value") }
	flags := func(known abi.DescriptorFlags) abi.DescriptorFlags {
		if rs.Version == abi.RootVersion10 {
			return 0
		}
		return abi.DescriptorFlags(upTo(15)|upTo(1)<<16) & known
	}
	lod := func() abi.LOD {
		return abi.LOD(math.Float32frombits(upTo(1)<<31 | upTo(math.Float32bits(math.MaxFloat32))))
	}
	for range upTo(5) {
		p := abi.RootParameter{Type: abi.ParameterType(upTo(4)), Visibility: abi.Visibility(upTo(7))}
		switch p.Type {
		case abi.ParameterTable:
			for range upTo(3) {
				p.Ranges = append(p.Ranges, abi.DescriptorRange{
					Class: abi.Class(upTo(3)), Space: upTo(1), Register: rootsigNumber(t, "register"), Flags: flags(0x1000f),
					Count: abi.Count(rootsigNumber(t, "count")), Offset: abi.Count(rootsigNumber(t, "offset")),
				})
			}
		case abi.ParameterConstants:
			p.Register, p.Space, p.Count = upTo(3), rootsigNumber(t, "space"), rootsigNumber(t, "count")
		default:
			p.Register, p.Space, p.Flags = rootsigNumber(t, "register"), upTo(1), flags(0xe)
		}
		rs.Parameters = append(rs.Parameters, p)
	}
	for range upTo(2) {
		sampling := rapid.SampledFrom([]uint32{0, 1, 4, 5, 0x10, 0x11, 0x14, 0x15, 0x55}).Draw(t, "filter")
		rs.Samplers = append(rs.Samplers, abi.StaticSampler{
			Space: upTo(1), Register: upTo(3), Visibility: abi.Visibility(upTo(7)), Filter: abi.Filter(upTo(3)<<7 | sampling),
			AddressU: abi.AddressMode(1 + upTo(4)), AddressV: abi.AddressMode(1 + upTo(4)), AddressW: abi.AddressMode(1 + upTo(4)),
			MipLODBias: lod(), MinLOD: lod(), MaxLOD: lod(), MaxAnisotropy: upTo(17),
			ComparisonFunc: abi.ComparisonFunc(upTo(8)), BorderColor: abi.BorderColor(upTo(4)),
		})
	}
	return rs
}

func TestRootSignatureRoundTrips(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rs := rootsigDraw(t)
		if !rootsigRoundTrip(t, rs) {
			t.Fatal("Format refused it")
		}
		// Letter case and spaces make no difference, and registers are in lower case already.
		text, _ := rootsig.Format(rs)
		respelt := strings.NewReplacer(", ", ",", "=", " = ", "(", " (  ").Replace(strings.ToLower(text))
		parsed, err := rootsig.Parse(respelt, rootsig.ParseOptions{Version: rs.Version})
		agree(t, nil, err)
		agree(t, rs, parsed, cmpopts.IgnoreTypes(abi.Position{}))
	})
}

func TestRootSignatureTwinsAgreeOnDamagedBlobs(t *testing.T) {
	stale := rootsigCorpusBlobs(t)
	rapid.Check(t, func(t *rapid.T) {
		blob, err := rootsig.Encode(rootsigDraw(t))
		agree(t, nil, err)
		rootsigAgree(t, blob, stale)
		cut := blob[:rapid.IntRange(0, len(blob)-1).Draw(t, "length")]
		if _, err := refrootsig.Decode(cut); err == nil {
			t.Fatalf("%d of %d bytes were taken for a root signature", len(cut), len(blob))
		}
		rootsigAgree(t, cut, stale)
		binary.LittleEndian.PutUint32(blob[4*rapid.IntRange(0, len(blob)/4-1).Draw(t, "word"):], rootsigNumber(t, "value"))
		rootsigAgree(t, blob, stale)
	})
}

func TestRootSignatureSizeIsBounded(t *testing.T) {
	table := abi.RootParameter{Ranges: make([]abi.DescriptorRange, 100)}
	aliased, _ := rootsig.Encode(&abi.RootSignature{Version: abi.RootVersion11, Parameters: []abi.RootParameter{table, {}}})
	copy(aliased[24+12:], aliased[24:24+12]) // the second parameter becomes the first again
	tooMany, _ := rootsig.Encode(&abi.RootSignature{Version: abi.RootVersion10, Parameters: slices.Repeat([]abi.RootParameter{{}}, abi.MaxRootEntries+1)})
	for want, blob := range map[abi.Fault][]byte{abi.FaultCorrupt: aliased, abi.FaultLimit: tooMany} {
		rootsigAgree(t, blob, [][]byte{nil})
		_, err := new(rootsig.Decoder).Decode(blob)
		if e, ok := errors.AsType[*abi.FormatError](err); !ok || e.Fault != want {
			t.Errorf("got %v, want the fault %q", err, want)
		}
	}
}

// The validator's sweep must find an overlap exactly when comparing every pair does.
func TestRootSignatureOverlapsMatchAllPairs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rs, want := &abi.RootSignature{Version: abi.RootVersion11}, false
		for range rapid.IntRange(2, 6).Draw(t, "tables") {
			upTo := func(n uint32) uint32 { return rapid.Uint32Range(0, n).Draw(t, "value") }
			v, r := abi.Visibility(upTo(3)), abi.DescriptorRange{Class: abi.Class(upTo(1)), Space: upTo(1), Register: upTo(12), Count: abi.Count(1 + upTo(6))}
			for _, p := range rs.Parameters {
				o := p.Ranges[0]
				want = want || (v == p.Visibility || v*p.Visibility == 0) && o.Class == r.Class && o.Space == r.Space &&
					o.Register < r.Register+uint32(r.Count) && r.Register < o.Register+uint32(o.Count)
			}
			rs.Parameters = append(rs.Parameters, abi.RootParameter{Visibility: v, Ranges: []abi.DescriptorRange{r}})
		}
		agree(t, want, rootsig.Validate(rs) != nil)
	})
}
