package bench

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/dxabi/dxabi/fast/hlsl"
)

// sourceFolder reads files from disk, as DXC does. Unlike os.DirFS it takes
// paths that are absolute or have "..".
type sourceFolder string

func (dir sourceFolder) Open(name string) (fs.File, error) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(string(dir), name)
	}
	return os.Open(name)
}

// sourceLines gives lines of a source and its dxc arguments, and the folder that
// their paths count from: those of the file that DXABI_SOURCE_LIST names, or else
// corpus/frontend.
func sourceLines(b *testing.B) (lines []string, dir sourceFolder) {
	if list := os.Getenv("DXABI_SOURCE_LIST"); list != "" {
		text, err := os.ReadFile(list)
		if err != nil {
			b.Fatal(err)
		}
		for line := range strings.Lines(string(text)) {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' { // as in dxcprobe
				lines = append(lines, line)
			}
		}
		if len(lines) == 0 {
			b.Fatalf("%s lists no sources", list)
		}
		return lines, sourceFolder(filepath.Dir(list))
	}
	paths := corpusPaths(b, "frontend/*.hlsl")
	for i, text := range corpusFiles(b, "frontend/*.hlsl") {
		first, _, _ := strings.Cut(string(text), "\n")
		_, args, _ := strings.Cut(first, "dxc:")
		lines = append(lines, filepath.Base(paths[i])+args)
	}
	return lines, sourceFolder(filepath.Dir(paths[0]))
}

// benchSources reflects every source in each op, from its arguments and its files
// on disk. It calls newCache once an op and newReflector once a source.
func benchSources(b *testing.B, newCache func() *hlsl.Cache, newReflector func() *hlsl.Reflector) {
	lines, dir := sourceLines(b)
	b.ReportAllocs()
	for b.Loop() {
		cache := newCache()
		for _, line := range lines {
			opts, err := hlsl.ParseArgs(strings.Fields(line), nil)
			if err != nil {
				b.Fatal(line, ": ", err)
			}
			opts.Cache = cache
			if shader, diags, _ := newReflector().Reflect(dir, opts.File, opts); shader == nil {
				b.Fatal(diags)
			}
		}
	}
	b.ReportMetric(b.Elapsed().Seconds()/float64(b.N*len(lines)), "sec/shader")
}

func noSourceCache() *hlsl.Cache { return nil }

func oneSourceReflector() func() *hlsl.Reflector {
	r := new(hlsl.Reflector)
	return func() *hlsl.Reflector { return r }
}

// BenchmarkSource remembers nothing from one source to the next.
func BenchmarkSource(b *testing.B) {
	b.Run("impl=fast", func(b *testing.B) { benchSources(b, noSourceCache, oneSourceReflector()) })
}

// BenchmarkSourceCached is a build: its sources share a cache that starts empty.
func BenchmarkSourceCached(b *testing.B) {
	b.Run("impl=fast", func(b *testing.B) {
		benchSources(b, func() *hlsl.Cache { return new(hlsl.Cache) }, oneSourceReflector())
	})
}

// BenchmarkSourceFirstCall gives each source a new Reflector.
func BenchmarkSourceFirstCall(b *testing.B) {
	b.Run("impl=fast", func(b *testing.B) {
		benchSources(b, noSourceCache, func() *hlsl.Reflector { return new(hlsl.Reflector) })
	})
}

// benchSourceGrowth reflects a shader with 1, 10 and 100 times as many copies of a
// piece of text, in which each @ stands for the copy's number.
func benchSourceGrowth(b *testing.B, usual int, piece string) {
	for _, times := range []int{1, 10, 100} {
		var text []byte
		for i := range usual * times {
			text = append(text, strings.ReplaceAll(piece, "@", fmt.Sprint(i))...)
		}
		fsys := fstest.MapFS{"a.hlsl": {Data: append(text, "float4 main() : SV_Target { return Shade0(1); }"...)}}
		opts, err := hlsl.ParseArgs([]string{"-T", "ps_6_0"}, nil)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(fmt.Sprintf("size=%dx/impl=fast", times), func(b *testing.B) {
			var r hlsl.Reflector
			b.SetBytes(int64(len(text)))
			growthLoop(b, func() {
				if shader, diags, _ := r.Reflect(fsys, "a.hlsl", opts); shader == nil {
					b.Fatal(diags)
				}
			})
		})
	}
}

func BenchmarkMacrosGrowth(b *testing.B) {
	benchSourceGrowth(b, 100, `
#define SCALE@ (@ + 1)
#define DECLARE@(name, type) type name##@(type x) { return x * SCALE@; }
#if SCALE@ > 0 && defined(DECLARE@)
DECLARE@(Shade, float4)
#endif
`)
}

func BenchmarkSourceLengthGrowth(b *testing.B) {
	benchSourceGrowth(b, 200, `
// Lights one sample.
float4 Shade@(float3 normal)
{
    const float facing = saturate(dot(normal, float3(0.5, 0.5, @.0)));
#ifdef TINTED
    return float4(facing, 0, 0, 1); /* never read */
#endif
    return facing.xxxx;
}
`)
}
