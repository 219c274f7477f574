package host_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl"
	"github.com/dxabi/dxabi/fast/host"
)

// need skips the test unless the programs are installed, or fails it in CI, which requires them.
func need(t *testing.T, programs ...string) {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out the compilers")
	}
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("DXABI_REQUIRE_COMPILERS") != "" {
			t.Fatal(err)
		} else if err != nil {
			t.Skip(err)
		}
	}
}

// folderWith gives a new folder that holds files, given as names and contents in turn.
func folderWith(t *testing.T, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		if err := os.WriteFile(filepath.Join(dir, files[i]), []byte(files[i+1]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// run runs commands, which are separated by semicolons, in dir.
func run(t *testing.T, dir, commands string) {
	t.Helper()
	for command := range strings.SplitSeq(commands, ";") {
		words := strings.Fields(command)
		need(t, words[0])
		cmd := exec.Command(words[0], words[1:]...)
		cmd.Dir = dir
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", command, err, output)
		}
	}
}

// compilers make the file "out" of host.cpp, in each format of debug information.
var compilers = map[string]string{
	"g++":      "g++ -g -w -c host.cpp -o out",
	"clang":    "clang++ -g -w -c host.cpp -o out",
	"codeview": "clang++ --target=x86_64-pc-windows-msvc -g -gcodeview -w -c host.cpp -o host.obj; lld-link /dll /noentry /nodefaultlib /force /debug /pdb:out host.obj",
}

func shaderOf(t *testing.T, source string, args ...string) *abi.Shader {
	t.Helper()
	files := fstest.MapFS{"a.hlsl": {Data: []byte(source + "\nvoid main() {}")}}
	s, err := hlsl.Reflect(files, "a.hlsl", append([]string{"-T", "ps_6_6", "-HV", "2021", "-enable-16bit-types"}, args...)...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func checkFile(c *host.Checker, path string) (*host.Report, error) {
	f, err := host.Open(path, &host.Compiler{})
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return c.Check(f)
}

func mustCheck(t *testing.T, c *host.Checker, path string) *host.Report {
	t.Helper()
	report, err := checkFile(c, path)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func checkerOf(shaders ...*abi.Shader) *host.Checker {
	c := new(host.Checker)
	for _, s := range shaders {
		c.Add(s)
	}
	return c
}
