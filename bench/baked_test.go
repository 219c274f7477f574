package bench

import (
	"testing"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/baked"
	refbaked "github.com/dxabi/dxabi/ref/baked"
)

// bakedWork is writing each of the benchmarks' containers as a baked file, and reading those files.
type bakedWork struct {
	t       testing.TB
	shaders []*abi.Shader
	files   [][]byte
}

func newBakedWork(t testing.TB) *bakedWork {
	w := &bakedWork{t: t}
	for _, data := range append(reflectFiles(t), corpusFiles(t, "subobjects/[a-h]*.dxil")...) {
		s, err := fast.Reflect(data)
		w.check(err)
		file, err := refbaked.Write(refbaked.Entry{Shader: s})
		w.check(err)
		w.shaders, w.files = append(w.shaders, s), append(w.files, file)
	}
	return w
}

func (w *bakedWork) check(err error) {
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *bakedWork) writeWithFast() func() {
	var writer baked.Writer
	var file []byte
	return func() {
		for _, s := range w.shaders {
			writer.Reset()
			w.check(writer.Add("", s))
			var err error
			file, err = writer.Append(file[:0])
			w.check(err)
		}
	}
}

func readBakedWithFast() func([]byte) (*abi.Shader, error) {
	var r baked.Reader
	return func(data []byte) (*abi.Shader, error) {
		if err := r.Reset(data); err != nil {
			return nil, err
		}
		return r.Shader(0)
	}
}

func BenchmarkBake(b *testing.B) {
	w := newBakedWork(b)
	run := func(pass func()) func(*testing.B) {
		return func(b *testing.B) {
			pass()
			b.ReportAllocs()
			for b.Loop() {
				pass()
			}
		}
	}
	b.Run("impl=ref", run(func() {
		for _, s := range w.shaders {
			_, err := refbaked.Write(refbaked.Entry{Shader: s})
			w.check(err)
		}
	}))
	b.Run("impl=fast", run(w.writeWithFast()))
}

func BenchmarkReadBaked(b *testing.B) {
	files := newBakedWork(b).files
	b.Run("impl=ref", reflectBench(files, func(data []byte) (*abi.Shader, error) {
		file, err := refbaked.Parse(data)
		if err != nil {
			return nil, err
		}
		return file.Shader(0)
	}))
	b.Run("impl=fast", reflectBench(files, readBakedWithFast()))
}

func TestTheBakedFormDoesNotAllocate(t *testing.T) {
	w := newBakedWork(t)
	noAllocs(t, w.writeWithFast())
	noAllocs(t, reflectPass(t, w.files, readBakedWithFast()))
}
