package bench

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
)

// spirvFiles gives the modules under the folder DXABI_MODULES, or else those of the corpus.
func spirvFiles(t testing.TB) (files [][]byte) {
	folder := os.Getenv("DXABI_MODULES")
	if folder == "" {
		return corpusFiles(t, "vulkan/*.spv")
	}
	err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".spv" {
			return err
		}
		data, err := os.ReadFile(path)
		files = append(files, data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func BenchmarkSPIRV(b *testing.B) { reflectTwins(b, spirvFiles(b), abi.Options{}) }

func TestSPIRVDoesNotAllocate(t *testing.T) {
	var r fast.Reflector
	noAllocs(t, reflectPass(t, spirvFiles(t), r.Reflect))
}
