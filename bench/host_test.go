package bench

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	fastcv "github.com/dxabi/dxabi/fast/codeview"
	"github.com/dxabi/dxabi/fast/hlsl"
	"github.com/dxabi/dxabi/fast/host"
	refcv "github.com/dxabi/dxabi/ref/codeview"
)

// readingPDB gives the work of decoding every struct of the recorded PDB.
func readingPDB(t testing.TB, read func([]byte, abi.HostFilter) ([]*abi.HostType, error)) func() {
	pdb, err := os.ReadFile("../corpus/host/renderer.pdb")
	if err != nil {
		t.Fatal(err)
	}
	all := func([]byte, [][]byte) bool { return true }
	return func() {
		if structs, err := read(pdb, all); err != nil || len(structs) == 0 {
			t.Fatal(len(structs), err)
		}
	}
}

func BenchmarkCodeView(b *testing.B) {
	b.Run("impl=ref", warmLoop(readingPDB(b, refcv.PDB)))
	b.Run("impl=fast", warmLoop(readingPDB(b, new(fastcv.Reader).PDB)))
}

func TestCodeViewDoesNotAllocate(t *testing.T) { noAllocs(t, readingPDB(t, new(fastcv.Reader).PDB)) }

// BenchmarkHostFile checks a shader against the file that DXABI_HOST_FILE names, or
// else the recorded PDB. Beside that it has llvm-pdbutil or pahole list the file's types.
func BenchmarkHostFile(b *testing.B) {
	path := os.Getenv("DXABI_HOST_FILE")
	if path == "" {
		path = "../corpus/host/renderer.pdb"
	}
	shader, err := hlsl.Reflect(nil, "../corpus/host/renderer.hlsl", "-T", "ps_6_6")
	if err != nil {
		b.Fatal(err)
	}
	b.Run("impl=fast", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			var c host.Checker
			c.Add(shader)
			f, err := host.Open(path, nil)
			if err != nil {
				b.Fatal(err)
			}
			if _, err := c.Check(f); err != nil {
				b.Fatal(err)
			}
			f.Close()
		}
	})
	peer := []string{"pahole", "--sizes", path}
	if filepath.Ext(path) == ".pdb" {
		peer = []string{"llvm-pdbutil", "dump", "--types", path}
	}
	b.Run("impl="+peer[0], func(b *testing.B) {
		if _, err := exec.LookPath(peer[0]); err != nil {
			b.Skip(err)
		}
		for b.Loop() {
			if err := exec.Command(peer[0], peer[1:]...).Run(); err != nil {
				b.Fatal(err)
			}
		}
	})
}
