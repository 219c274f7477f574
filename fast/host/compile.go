package host

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A Compiler says how [Open] compiles a header or source. The program is that of the
// environment variable CXX, or else the first of c++, g++, clang++, clang-cl and cl
// that is on the PATH. The words of CXXFLAGS come before its flags.
type Compiler struct {
	// Flags are the compiler's arguments, such as -I and -D. They can make it run
	// any program, so they need the same trust as a build script.
	Flags []string
	// Dir is the folder in which the compiler runs, and from which the paths in Flags
	// count. If it is empty, that is the current folder.
	Dir string
}

var (
	usualCompilers = []string{"c++", "g++", "clang++", "clang-cl", "cl"}
	sourceEndings  = []string{".h", ".hh", ".hpp", ".hxx", ".h++", ".inl", ".hlsli", ".c", ".cc", ".cpp", ".cxx", ".c++"}
)

// maxCompilerOutput is how much of a compiler's messages is passed on.
const maxCompilerOutput = 16 << 10

func isSource(path string) bool {
	return slices.Contains(sourceEndings, strings.ToLower(filepath.Ext(path)))
}

// findCompiler gives the program and its first arguments, as in "ccache g++".
func findCompiler() ([]string, error) {
	chosen := strings.TrimSpace(os.Getenv("CXX"))
	choices := [][]string{{chosen}, strings.Fields(chosen)} // A path may have spaces in it.
	if chosen == "" {
		choices = slices.Collect(slices.Chunk(usualCompilers, 1))
	}
	for _, command := range choices {
		if program, err := exec.LookPath(command[0]); err == nil {
			program, err = filepath.Abs(program)
			return append([]string{program}, command[1:]...), err
		}
	}
	return nil, &fixableError{fmt.Sprintf("no C++ compiler was found under the name %s", cmp.Or(chosen, strings.Join(usualCompilers, ", "))),
		"set CXX to a compiler, or give a file with debug information"}
}

// A compileError is a failure of the compiler, with what it printed.
type compileError struct {
	program, output string
	status          error
}

func (e *compileError) Error() string {
	return fmt.Sprintf("%s could not compile the file (%v)", e.program, e.status)
}

// compile gives the object that the compiler makes of a file.
func (c *Compiler) compile(path string) ([]byte, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	command, err := findCompiler()
	if err != nil {
		return nil, err
	}
	source, err := filepath.Abs(path) // This also keeps a name from being taken for a flag.
	if err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "dxabi-host-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	object := filepath.Join(folder, "host.obj")
	cmd := exec.Command(command[0], slices.Concat(command[1:], strings.Fields(os.Getenv("CXXFLAGS")), c.Flags, debugFlags(command, source, object))...)
	cmd.Dir = c.Dir
	if output, err := cmd.CombinedOutput(); err != nil {
		return nil, &compileError{filepath.Base(command[0]), string(output[:min(len(output), maxCompilerOutput)]), err}
	}
	data, err := os.ReadFile(object)
	if err != nil {
		return nil, fmt.Errorf("%s wrote no object with these flags", filepath.Base(command[0]))
	}
	return data, nil
}

// debugFlags gives the arguments that compile source to object with all its types.
// They follow the user's, so that they win over -g0 or -flto among those.
func debugFlags(command []string, source, object string) []string {
	const keepUnused = "-fno-eliminate-unused-debug-types"
	isC := filepath.Ext(source) == ".c"
	is := func(names ...string) bool {
		return slices.ContainsFunc(command, func(word string) bool {
			return slices.Contains(names, strings.TrimSuffix(strings.ToLower(filepath.Base(word)), ".exe"))
		})
	}
	language, clLanguage := "c++", "/Tp"
	if isC {
		language, clLanguage = "c", "/Tc"
	}
	clFlags := []string{"/nologo", "/c", "/Z7", "/Fo" + object, clLanguage + source}
	switch {
	case is("cl"):
		return clFlags
	case is("clang-cl", "--driver-mode=cl"):
		return append(clFlags, "/clang:"+keepUnused)
	}
	return []string{"-g", keepUnused, "-fno-lto", "-w", "-c", "-o", object, "-x", language, source}
}
