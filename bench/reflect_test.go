package bench

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/container"
	"github.com/dxabi/dxabi/ref"
	refcontainer "github.com/dxabi/dxabi/ref/container"
)

// reflectFiles gives the .dxil files in the folder that DXABI_CONTAINERS names, or
// else the containers in layout and resources that DXC can reflect too.
func reflectFiles(t testing.TB) (files [][]byte) {
	paths := corpusPaths(t, "layout/*.json", "resources/*.json")
	if folder := os.Getenv("DXABI_CONTAINERS"); folder != "" {
		if paths, _ = filepath.Glob(filepath.Join(folder, "*.dxil")); len(paths) == 0 {
			t.Fatalf("%s has no .dxil files", folder)
		}
	}
	for _, path := range paths {
		data, err := os.ReadFile(strings.TrimSuffix(path, filepath.Ext(path)) + ".dxil")
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, data)
	}
	return files
}

// reflectPass gives the work of reading each file once.
func reflectPass[T any](t testing.TB, files [][]byte, read func([]byte) (T, error)) func() {
	return func() {
		for _, data := range files {
			if _, err := read(data); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func reflectBench[T any](files [][]byte, read func([]byte) (T, error)) func(*testing.B) {
	return func(b *testing.B) {
		pass := reflectPass(b, files, read)
		pass()
		b.SetBytes(int64(len(slices.Concat(files...))))
		b.ReportAllocs()
		for b.Loop() {
			pass()
		}
	}
}

func reflectTwins(b *testing.B, files [][]byte, opts abi.Options) {
	var r fast.Reflector
	b.Run("impl=ref", reflectBench(files, func(data []byte) (*abi.Shader, error) { return ref.ReflectWith(data, opts) }))
	b.Run("impl=fast", reflectBench(files, func(data []byte) (*abi.Shader, error) { return r.ReflectWith(data, opts) }))
}

func BenchmarkReflect(b *testing.B) { reflectTwins(b, reflectFiles(b), abi.Options{}) }

// BenchmarkReflectAll adds the dx.op calls, the heap views, usage and the digest.
func BenchmarkReflectAll(b *testing.B) {
	reflectTwins(b, reflectFiles(b), abi.Options{Ops: true, Heap: true, Usage: true, Digest: true})
}

// BenchmarkReflectFirstCall gives each container a Reflector of its own.
func BenchmarkReflectFirstCall(b *testing.B) {
	b.Run("impl=fast", reflectBench(reflectFiles(b), func(data []byte) (*abi.Shader, error) { return new(fast.Reflector).Reflect(data) }))
}

// BenchmarkReflectNewNames has the Reflector forget the names before each pass,
// by showing it more others than it remembers.
func BenchmarkReflectNewNames(b *testing.B) {
	b.Run("impl=fast", func(b *testing.B) {
		var r fast.Reflector
		pass, forget := reflectPass(b, reflectFiles(b), r.Reflect), reflectPass(b, [][]byte{reflectFXC(1 << 16)}, r.Bindings)
		pass()
		b.ReportAllocs()
		for b.Loop() {
			b.StopTimer()
			forget()
			b.StartTimer()
			pass()
		}
	})
}

func BenchmarkBindings(b *testing.B) {
	files := reflectFiles(b)
	b.Run("impl=ref", reflectBench(files, ref.Bindings))
	b.Run("impl=fast", reflectBench(files, new(fast.Reflector).Bindings))
}

// BenchmarkReflectFXCGrowth grows a shader of model 4 in resources and in members.
func BenchmarkReflectFXCGrowth(b *testing.B) {
	for _, n := range []int{10, 100, 1000} {
		b.Run(fmt.Sprint("buffers=", n, "/impl=fast"), func(b *testing.B) {
			growthLoop(b, reflectPass(b, [][]byte{reflectFXC(n)}, new(fast.Reflector).Reflect))
		})
	}
}

func BenchmarkDigest(b *testing.B) {
	files := reflectFiles(b)
	b.Run("impl=ref", reflectBench(files, func(data []byte) (abi.Digest, error) {
		f, err := refcontainer.Parse(data)
		return f.Digest(), err
	}))
	var f container.File
	b.Run("impl=fast", reflectBench(files, func(data []byte) (abi.Digest, error) {
		err := f.Reset(data)
		return f.Digest(), err
	}))
}

// words appends 32-bit words.
func words(data []byte, values ...int) []byte {
	for _, v := range values {
		data = binary.LittleEndian.AppendUint32(data, uint32(v))
	}
	return data
}

// reflectFXC writes a pixel shader with n constant buffers, each holding a struct
// of one float4. The last 8n bytes are their names.
func reflectFXC(n int) []byte {
	const typesAt, bindingsAt = 28, 72
	buffersAt, variablesAt, namesAt := bindingsAt+32*n, bindingsAt+56*n, bindingsAt+80*n
	var code, bindings, buffers, variables, names []byte
	for i := range n {
		name := namesAt + 8*i
		code = words(code, 89|4<<24, 8<<12|2<<20, i, 1)
		bindings = words(bindings, name, 0, 0, 0, 0, i, 1, 0)
		buffers = words(buffers, name, 1, variablesAt+24*i, 16, 0, 0)
		variables = words(variables, name, 0, 16, 0, typesAt, 0)
		names = fmt.Appendf(names, "%07d\x00", i)
	}
	code = append(words(nil, 0x40, 2+4*n), code...)
	rdef := slices.Concat(words(nil, n, buffersAt, n, bindingsAt, 0x400, 0, 0),
		words(nil, 5, 1|4<<16, 1<<16, typesAt+16, namesAt, typesAt+28, 0, 1|3<<16, 1|4<<16, 0, 0), bindings, buffers, variables, names)
	return slices.Concat([]byte("DXBC"), words(make([]byte, 16), 1, 56+len(code)+len(rdef), 2, 40, 48+len(code)),
		words([]byte("SHDR"), len(code)), code, words([]byte("RDEF"), len(rdef)), rdef)
}

func TestReflectorDoesNotAllocate(t *testing.T) {
	files := append(corpusFiles(t, "*/*.dxil"), reflectFXC(20))
	pair := corpusFiles(t, "containers/library_raytracing_stripped.dxil", "containers/library_raytracing_reflection_only.dxil")
	var r fast.Reflector
	with := func(opts abi.Options) func([]byte) (*abi.Shader, error) {
		return func(data []byte) (*abi.Shader, error) { return r.ReflectWith(data, opts) }
	}
	noAllocs(t, reflectPass(t, files, r.Bindings))
	noAllocs(t, reflectPass(t, files, r.Reflect))
	noAllocs(t, reflectPass(t, files, with(abi.Options{Ops: true, Heap: true, Usage: true, Digest: true})))
	noAllocs(t, reflectPass(t, pair[:1], with(abi.Options{Reflection: pair[1]})))
}

func TestMillionDistinctShadersStayFlat(t *testing.T) {
	var r fast.Reflector
	data := reflectFXC(1)
	name := data[len(data)-8 : len(data)-1]
	heapAfter := func(from, to int) int64 {
		for i := from; i < to; i++ {
			for digit, rest := 0, i; digit < len(name); digit, rest = digit+1, rest/10 {
				name[digit] = '0' + byte(rest%10)
			}
			if s, err := r.Reflect(data); err != nil || s.Resources[0].Fields[0].Name != string(name) {
				t.Fatalf("shader %d: %v", i, err)
			}
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	early, late := heapAfter(0, 200_000), heapAfter(200_000, 1_000_000)
	if late-early > 1<<20 { // the names alone come to five times that
		t.Errorf("the heap grew from %d to %d bytes", early, late)
	}
	runtime.KeepAlive(&r)
}

// BenchmarkJSON writes what dxabi reflect --json prints of each container.
func BenchmarkJSON(b *testing.B) {
	var shaders []*abi.Shader
	for _, data := range reflectFiles(b) {
		s, err := new(fast.Reflector).ReflectWith(data, abi.Options{Ops: true, Heap: true, Usage: true, Digest: true})
		if err != nil {
			b.Fatal(err)
		}
		shaders = append(shaders, s)
	}
	b.Run("impl=fast", warmLoop(func() {
		for _, s := range shaders {
			if _, err := s.MarshalJSON(); err != nil {
				b.Fatal(err)
			}
		}
	}))
}
