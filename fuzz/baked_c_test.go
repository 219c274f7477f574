package fuzz

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fuzz/internal/build"
	"pgregory.net/rapid"
)

// A cReader is testdata/baked/describe.c, running under AddressSanitizer.
type cReader struct {
	in     io.Writer
	out    *bufio.Reader
	errors bytes.Buffer
	cmd    *exec.Cmd
}

func needCompiler(t testing.TB, name string) {
	_, err := exec.LookPath(name)
	switch {
	case testing.Short():
		t.Skip("this compiles C")
	case err != nil && os.Getenv("DXABI_REQUIRE_COMPILERS") != "":
		t.Fatal(err)
	case err != nil:
		t.Skip(err)
	}
}

func compileDescriber(t testing.TB, compiler string, flags ...string) string {
	needCompiler(t, compiler)
	program := filepath.Join(t.TempDir(), "describe")
	flags = append(flags, "-std=c99", "-g", "-fno-sanitize-recover=all", "-I../cmd/libdxabi/include", "-o", program, "testdata/baked/describe.c")
	out, err := exec.Command(compiler, flags...).CombinedOutput()
	if err != nil && os.Getenv("DXABI_REQUIRE_COMPILERS") == "" && (bytes.Contains(out, []byte("asan")) || bytes.Contains(out, []byte("libclang_rt"))) {
		t.Skipf("%s has no sanitizer: %s", compiler, out)
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return program
}

func startCReader(t testing.TB) *cReader {
	c := &cReader{cmd: exec.Command(compileDescriber(t, "gcc", "-Wall", "-Wextra", "-Werror", "-fsanitize=address,undefined"))}
	in, _ := c.cmd.StdinPipe()
	out, _ := c.cmd.StdoutPipe()
	c.in, c.out, c.cmd.Stderr = in, bufio.NewReader(out), &c.errors
	agree(t, nil, c.cmd.Start())
	t.Cleanup(func() {
		in.Close()
		c.cmd.Wait()
	})
	return c
}

// describe gives the sorted lines for each shader, and "refused" or "too large" if C says so.
func (c *cReader) describe(t failer, data []byte, paths []string) (shaders [][]string, verdict string) {
	t.Helper()
	var request []byte
	for _, block := range [][]byte{data, []byte(strings.Join(paths, "\x00") + "\x00")} {
		request = append(binary.LittleEndian.AppendUint32(request, uint32(len(block))), block...)
	}
	c.in.Write(request) // If the program has died, reading says so.
	for {
		line, err := c.out.ReadString('\n')
		if err != nil {
			t.Fatalf("the C reader stopped: %v\n%s", c.cmd.Wait(), &c.errors)
		}
		switch line = strings.TrimSuffix(line, "\n"); line {
		case ".":
			for _, lines := range shaders {
				slices.Sort(lines)
			}
			return shaders, verdict
		case "refused", "too large":
			verdict = line
		case "shader":
			shaders = append(shaders, nil)
		default:
			shaders[len(shaders)-1] = append(shaders[len(shaders)-1], line)
		}
	}
}

// describeShader gives the sorted lines that describe.c prints of a shader's values.
func describeShader(s *abi.Shader) (lines []string) {
	var visit func(string, reflect.Value)
	visit = func(path string, v reflect.Value) {
		switch {
		case v.Kind() == reflect.Struct:
			for i := range v.NumField() {
				switch field := v.Type().Field(i); {
				case field.Anonymous:
					visit(path, v.Field(i))
				case isBaked(v.Type(), field.Name):
					visit(path+"."+field.Name, v.Field(i))
				}
			}
		case v.Kind() == reflect.Slice, v.Kind() == reflect.Array:
			for i := range v.Len() {
				visit(fmt.Sprintf("%s[%d]", path, i), v.Index(i))
			}
		case v.Kind() == reflect.Float32:
			visit(path, reflect.ValueOf(math.Float32bits(float32(v.Interface().(abi.LOD)))))
		case v.IsZero():
		case v.Kind() == reflect.Pointer:
			visit(path, v.Elem())
		case v.Kind() == reflect.String:
			lines = append(lines, fmt.Sprintf("%s=%x", path, v.String()))
		case v.Kind() == reflect.Bool:
			lines = append(lines, path+"=1")
		case v.CanInt():
			lines = append(lines, fmt.Sprint(path, "=", uint32(v.Int())))
		default:
			lines = append(lines, fmt.Sprint(path, "=", v.Uint()))
		}
	}
	visit("", reflect.ValueOf(s))
	slices.Sort(lines)
	return lines
}

// describeLookups gives the lines that describe.c prints of what it finds by name, from abi's own lookups.
func describeLookups(s *abi.Shader, paths []string) []string {
	lines := []string{"find.self=1"}
	for _, list := range []string{"Resources", "Types", "SpecConstants", "Functions", "Subobjects"} {
		items, first := reflect.ValueOf(*s).FieldByName(list), map[string]int{}
		for i := range items.Len() {
			name := items.Index(i).FieldByName("Name").String()
			if first[name] == 0 {
				first[name] = i + 1
			}
			lines = append(lines, fmt.Sprintf("find.%s[%d]=%d", list, i, first[name]))
		}
	}
	for i := range s.Types {
		lines = append(lines, fmt.Sprintf("find.Types[%d].hash=%d", i, s.Types[i].LayoutHash()))
	}
	for i := range s.Resources {
		r := &s.Resources[i]
		if r.LayoutHash() != 0 {
			lines = append(lines, fmt.Sprintf("find.Resources[%d].hash=%d", i, r.LayoutHash()))
		}
		if offset, _ := r.PushConstantRange(); offset != 0 && s.Origin == abi.OriginSPIRV && s.Target == abi.TargetVulkan && r.Vulkan.Type == abi.DescriptorPushConstant {
			lines = append(lines, fmt.Sprintf("find.Resources[%d].push=%d", i, offset))
		}
		for _, path := range paths {
			m, found := r.FindMember(path)
			if !found {
				continue
			}
			unused := len(r.Fields) == 1 && r.Fields[0].Unused
			for inner := &m; inner != nil; inner = inner.Parent {
				unused = unused || inner.Unused
			}
			lines = append(lines, fmt.Sprintf("find.Resources[%d] %s=%d %d %d %d", i, path, m.Offset, m.Type.Size, m.Type.Elements(), map[bool]int{true: 1}[unused]))
		}
	}
	return lines
}

// pathsOf gives the path of each member, with variants that name other elements or nothing at all.
func pathsOf(s *abi.Shader) []string {
	paths := []string{"", ".", "a.", "[0]", "a[", "a[]", "a[-1]", "a[+1]", "a[01]", "a[1]b", "a[4294967296]", "a[18446744073709551616]", "a..b"}
	for i := range s.Resources {
		for m := range s.Resources[i].Members() {
			path := m.Path()
			paths = append(paths, path, s.Resources[i].Name+"."+path, strings.ReplaceAll(path, "[0]", "[1]"), strings.ReplaceAll(path, "[0]", ""))
			for _, dim := range m.Type.Dims {
				paths = append(paths, fmt.Sprintf("%s[%d]", path, dim))
				path = fmt.Sprintf("%s[%d]", path, dim-1)
				paths = append(paths, path)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (c *cReader) agreesOn(t failer, s *abi.Shader, morePaths ...string) []string {
	t.Helper()
	usedBakedWriter.Reset()
	agree(t, nil, usedBakedWriter.Add("", s))
	data, _ := usedBakedWriter.Append(nil)
	paths := append(pathsOf(s), morePaths...)
	got, verdict := c.describe(t, data, paths)
	agree(t, "", verdict)
	whole := *s
	whole.Missing |= abi.MissingOps | abi.MissingHeap
	want := append(describeShader(&whole), describeLookups(s, paths)...)
	slices.Sort(want)
	if !slices.Equal(want, got[0]) {
		agree(t, want, got[0])
	}
	return got[0]
}

// agreesOnBytes is for bytes that may be damaged, whose hash tables may then mislead C.
func (c *cReader) agreesOnBytes(t failer, data []byte) {
	t.Helper()
	got, verdict := c.describe(t, data, []string{"a", "b[1]", "a.b", "terrain.detail[1].scroll"})
	if bytes.HasPrefix(data, []byte("DXBC")) { // Only C looks inside a container here.
		return
	}
	agree(t, usedBakedReader.Reset(data) != nil, verdict == "refused")
	for i := 0; verdict == "" && i < usedBakedReader.Len(); i++ {
		s, err := usedBakedReader.Shader(i)
		values := slices.DeleteFunc(got[i], func(line string) bool { return strings.HasPrefix(line, "find.") })
		if err != nil {
			continue
		}
		for _, f := range s.Functions {
			for j, callee := range f.Callees {
				if callee >= uint32(len(s.Functions)) {
					f.Callees[j] = 0 // C gives NULL for it, and so prints nothing.
				}
			}
		}
		if !slices.Equal(describeShader(s), values) {
			agree(t, describeShader(s), values)
		}
	}
}

// An answerField is a member as DXC's reflection gave it, in the corpus's JSON.
type answerField struct {
	Name   string
	Offset uint32
	Fields []answerField
}

func TestTheCReader(t *testing.T) {
	c := startCReader(t)
	t.Run("any shader", func(t *testing.T) {
		rapid.Check(t, func(t *rapid.T) { c.agreesOn(t, anyShader.Draw(t, "shader")) })
	})
	t.Run("the corpus", func(t *testing.T) {
		files, _ := filepath.Glob("../corpus/*/*.dxil")
		var r fast.Reflector
		members := 0
		for _, file := range files {
			data, _ := os.ReadFile(file)
			s, err := r.ReflectWith(data, abi.Options{Usage: true})
			agree(t, nil, err)
			lines := c.agreesOn(t, s)
			if s.Missing&abi.MissingLayouts == 0 {
				members += agreesWithDXC(t, file, s, lines)
			}
		}
		if members < 1000 {
			t.Errorf("only %d members were compared with DXC's answers", members)
		}
	})
	t.Run("SPIR-V", func(t *testing.T) {
		for _, s := range reflectedCorpus(t, "vulkan/*.spv") {
			c.agreesOn(t, s)
		}
	})
	t.Run("in a container", func(t *testing.T) {
		data, _ := bakeTwins(t, oneOfEachRecord())
		want, _ := c.describe(t, data, nil)
		for odd := range 4 {
			whole := build.Container(build.Part{Tag: "ISG1", Data: make([]byte, odd)}, build.Part{Tag: "PRIV", Data: append(make([]byte, -odd&3), data...)})
			got, _ := c.describe(t, whole, nil)
			agree(t, want, got)
			for _, size := range []int{4, 31, 36, 47, 57, 60, len(whole) - 1} {
				_, verdict := c.describe(t, whole[:size], nil)
				agree(t, "refused", verdict)
			}
		}
	})
	t.Run("a stored file", func(t *testing.T) {
		c.agreesOnBytes(t, storedArchive(t))
		c.agreesOnBytes(t, withExtraTable(storedArchive(t)))
	})
	t.Run("each word damaged", func(t *testing.T) {
		data, _ := bakeTwins(t, oneOfEachRecord())
		for at := 0; at < len(data); at += 4 {
			c.agreesOnBytes(t, data[:at])
			original := binary.LittleEndian.Uint32(data[at:])
			for _, value := range []uint32{0, original + 1, 1 << 20, math.MaxUint32 - 1, math.MaxUint32, original} {
				binary.LittleEndian.PutUint32(data[at:], value)
				c.agreesOnBytes(t, data)
			}
		}
	})
}

// agreesWithDXC compares the offsets that C found by name with those in the JSON beside a container.
func agreesWithDXC(t *testing.T, file string, s *abi.Shader, lines []string) (compared int) {
	text, err := os.ReadFile(strings.TrimSuffix(file, ".dxil") + ".json")
	if err != nil {
		return 0
	}
	var answer struct{ Resources []answerField }
	agree(t, nil, json.Unmarshal(text, &answer))
	for _, r := range answer.Resources {
		index := slices.IndexFunc(s.Resources, func(ours abi.Resource) bool {
			return ours.Name == r.Name && len(ours.Fields) == len(r.Fields) && len(r.Fields) > 1 && ours.Fields[0].Name == r.Fields[0].Name
		})
		for i, f := range r.Fields {
			if index < 0 || slices.ContainsFunc(r.Fields[:i], func(earlier answerField) bool { return earlier.Name == f.Name }) {
				continue
			}
			prefix := fmt.Sprintf("find.Resources[%d] %s=%d ", index, f.Name, f.Offset)
			at, _ := slices.BinarySearch(lines, prefix)
			if at == len(lines) || !strings.HasPrefix(lines[at], prefix) {
				t.Errorf("%s: C does not give %s", file, prefix)
			}
			compared++
		}
	}
	return compared
}

func oneOfEachRecord() *abi.Shader {
	number := abi.Type{Scalar: abi.ScalarFloat32, Size: 20, Stride: 16, Dims: []uint32{2}}
	outer := abi.Type{Struct: &abi.Struct{Name: "S", Fields: []abi.Field{{Name: "b", Type: number}}}}
	root := &abi.RootSignature{Parameters: []abi.RootParameter{{Ranges: make([]abi.DescriptorRange, 1)}}, Samplers: make([]abi.StaticSampler, 1)}
	return &abi.Shader{
		RootSignature: root, Inputs: []abi.SignatureElement{{Semantic: "UV"}}, Types: []abi.DataType{{Type: outer}},
		Resources:     []abi.Resource{{Name: "r", Fields: []abi.Field{{Name: "a", Type: outer}}}},
		SpecConstants: make([]abi.SpecConstant, 1), Subobjects: []abi.Subobject{{RootSignature: root, Exports: []string{"f"}}},
		Functions: []abi.Function{{ResourceIndexes: []uint32{0}, Callees: []uint32{0}, Calls: []abi.RayCall{{Type: &number}}, Node: &abi.Node{Outputs: make([]abi.NodeOutput, 1)}}},
	}
}

func TestTheGoReadersAgreeOnEachDamagedWord(t *testing.T) {
	data, _ := bakeTwins(t, oneOfEachRecord())
	for at := 0; at < len(data); at += 4 {
		original := binary.LittleEndian.Uint32(data[at:])
		for _, value := range []uint32{original + 1, math.MaxUint32 - 1} {
			binary.LittleEndian.PutUint32(data[at:], value)
			unbakeTwins(t, data)
		}
		binary.LittleEndian.PutUint32(data[at:], original)
	}
}

// FuzzBakedInC holds the C reader equal to the Go one. It is guided by the Go reader's coverage.
func FuzzBakedInC(f *testing.F) {
	c := startCReader(f)
	addBakedSeeds(f)
	f.Fuzz(func(t *testing.T, data []byte) { c.agreesOnBytes(t, data) })
}

// TestTheCReaderUnderLibFuzzer is guided by the C reader's own coverage. It runs for
// the number of seconds in DXABI_LIBFUZZER_SECONDS.
func TestTheCReaderUnderLibFuzzer(t *testing.T) {
	seconds := os.Getenv("DXABI_LIBFUZZER_SECONDS")
	if seconds == "" {
		t.Skip("DXABI_LIBFUZZER_SECONDS is not set")
	}
	program, seeds := compileDescriber(t, "clang", "-O1", "-DLIBFUZZER", "-fsanitize=fuzzer,address,undefined"), t.TempDir()
	for i, s := range []*abi.Shader{oneOfEachRecord(), anyShader.Example(1), anyShader.Example(2), reflectedCorpus(t, "layout/struct_nested.dxil")[0]} {
		data, _ := bakeTwins(t, s)
		agree(t, nil, os.WriteFile(filepath.Join(seeds, fmt.Sprint("baked", i)), data, 0o666))
		usedBuilder.Reset()
		usedBuilder.Set("PRIV", data)
		data, _ = usedBuilder.Append(nil)
		agree(t, nil, os.WriteFile(filepath.Join(seeds, fmt.Sprint("embedded", i)), data, 0o666))
	}
	out, err := exec.Command(program, "-max_total_time="+seconds, "-timeout=10", "-artifact_prefix=testdata/baked/", seeds).CombinedOutput()
	t.Logf("%s", out[max(0, len(out)-3000):])
	agree(t, nil, err)
}
