package bench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/check"
	"github.com/dxabi/dxabi/fast/container"
	"github.com/dxabi/dxabi/fast/rootsig"
	refrootsig "github.com/dxabi/dxabi/ref/rootsig"
)

func rootsigBlobs(t testing.TB) (blobs [][]byte) {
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

func rootsigDecodeAll(t testing.TB, decode func([]byte) (*abi.RootSignature, error), blobs [][]byte) {
	for _, blob := range blobs {
		if _, err := decode(blob); err != nil {
			t.Fatal(err)
		}
	}
}

// BenchmarkRootSignature decodes the root signatures in corpus/rootsig.
func BenchmarkRootSignature(b *testing.B) {
	blobs := rootsigBlobs(b)
	b.Run("impl=ref", func(b *testing.B) {
		for b.Loop() {
			rootsigDecodeAll(b, refrootsig.Decode, blobs)
		}
	})
	b.Run("impl=fast", func(b *testing.B) {
		var d rootsig.Decoder
		for b.Loop() {
			d.Reset()
			rootsigDecodeAll(b, d.Decode, blobs)
		}
	})
}

func TestRootSignatureAllocatesNothing(t *testing.T) {
	blobs := rootsigBlobs(t)
	var d rootsig.Decoder
	noAllocs(t, func() {
		d.Reset()
		rootsigDecodeAll(t, d.Decode, blobs)
	})
}

// rootsigGrowth runs what prepare gives at 1, 10 and 100 times the usual size.
func rootsigGrowth(b *testing.B, name string, prepare func(n int) func() error) {
	for _, n := range []int{100, 1000, 10000} {
		b.Run(fmt.Sprintf("of=%s/n=%d/impl=fast", name, n), func(b *testing.B) {
			work := prepare(n)
			growthLoop(b, func() {
				if err := work(); err != nil {
					b.Fatal(err)
				}
			})
		})
	}
}

// rootsigTextures gives a shader with n textures in descending registers, and the
// text of a root signature with a range for each.
func rootsigTextures(n int) (*abi.Shader, string) {
	s, ranges := &abi.Shader{Stage: abi.StagePixel}, make([]string, n)
	for i := range n {
		s.Resources = append(s.Resources, abi.Resource{Kind: abi.KindTexture2D, Register: abi.Register(2 * (n - i)), Count: 1})
		ranges[i] = fmt.Sprintf("SRV(t%d, numDescriptors=2)", 2*(n-i))
	}
	return s, "DescriptorTable(" + strings.Join(ranges, ", ") + ")"
}

func BenchmarkRootSignatureGrowth(b *testing.B) {
	rootsigGrowth(b, "text", func(n int) func() error {
		_, text := rootsigTextures(n)
		return func() error {
			rs, err := rootsig.Parse(text, rootsig.ParseOptions{})
			if err != nil {
				return err
			}
			return rootsig.Validate(rs).Err()
		}
	})
	rootsigGrowth(b, "proposal", func(n int) func() error {
		s, _ := rootsigTextures(n)
		return func() error {
			_, err := rootsig.Propose([]*abi.Shader{s, s})
			return err
		}
	})
}

// checkMaterials gives a library of n hit groups, each with a shader, a buffer, a
// local root signature and an association of its own.
func checkMaterials(n int) *abi.Shader {
	s := &abi.Shader{Stage: abi.StageLibrary, Subobjects: []abi.Subobject{
		{Name: "sizes", Kind: abi.SubobjectShaderConfig}, {Name: "depth", Kind: abi.SubobjectPipelineConfig},
	}}
	global, _ := rootsigTextures(n)
	rs, _ := rootsig.Propose([]*abi.Shader{{Resources: global.Resources}})
	s.Subobjects = append(s.Subobjects, abi.Subobject{Name: "global", Kind: abi.SubobjectGlobalRootSignature, RootSignature: rs})
	for i := range n {
		name := fmt.Sprint("material", i)
		local := &abi.RootSignature{Version: abi.RootVersion11, Flags: abi.RootLocal, Parameters: []abi.RootParameter{{Type: abi.ParameterCBV, Register: uint32(i)}}}
		s.Resources = append(s.Resources, abi.Resource{Class: abi.ClassCBV, Kind: abi.KindCBuffer, Register: abi.Register(i), Count: 1})
		s.Functions = append(s.Functions, abi.Function{Name: name, Stage: abi.StageClosestHit, ResourceIndexes: []uint32{uint32(i)}})
		s.Subobjects = append(s.Subobjects,
			abi.Subobject{Name: name + "Group", Kind: abi.SubobjectHitGroup, Type: abi.HitGroupTriangle, ClosestHit: name},
			abi.Subobject{Name: name + "Local", Kind: abi.SubobjectLocalRootSignature, RootSignature: local},
			abi.Subobject{Name: name + "Link", Kind: abi.SubobjectAssociation, Subobject: name + "Local", Exports: []string{name + "Group"}})
	}
	return s
}

func BenchmarkCheckGrowth(b *testing.B) {
	rootsigGrowth(b, "coverage", func(n int) func() error {
		s, text := rootsigTextures(n)
		s.RootSignature, _ = rootsig.Parse(text, rootsig.ParseOptions{})
		return func() error { return check.Shader(s, check.Options{}).Err() }
	})
	rootsigGrowth(b, "associations", func(n int) func() error {
		libraries := []*abi.Shader{checkMaterials(n)}
		return func() error {
			_, findings := check.Pipeline(libraries, check.Options{})
			return findings.Err()
		}
	})
}
