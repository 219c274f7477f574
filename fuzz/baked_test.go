package fuzz

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/baked"
	"github.com/dxabi/dxabi/fuzz/internal/build"
	refbaked "github.com/dxabi/dxabi/ref/baked"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

// notBaked are the fields of the model that the baked form leaves out. A new field
// fails the tests until it is either stored or listed here.
var notBaked = []string{
	"Field.Joined",
	"Pos", "Source", "Shader.Args", "Shader.Enums", "Shader.Constants", "Shader.Ops", "Shader.Heap", "Shader.Parts",
	"Shader.Digest", "DataType.Uses",
}

func isBaked(parent reflect.Type, field string) bool {
	return !slices.Contains(notBaked, field) && !slices.Contains(notBaked, parent.Name()+"."+field)
}

var ignoreWhatIsNotBaked = cmp.FilterPath(func(p cmp.Path) bool {
	field, isField := p.Last().(cmp.StructField)
	return isField && !isBaked(p.Index(-2).Type(), field.Name())
}, cmp.Ignore())

// These have handled every earlier input of the process, good or bad.
var (
	usedBakedWriter baked.Writer
	usedBakedReader baked.Reader
)

// bakeTwins writes by both twins, which must give the same bytes. Shader i is called "shader i".
func bakeTwins(t failer, shaders ...*abi.Shader) ([]byte, error) {
	t.Helper()
	var entries []refbaked.Entry
	usedBakedWriter.Reset()
	for i, s := range shaders {
		entries = append(entries, refbaked.Entry{Name: fmt.Sprint("shader ", i), Shader: s})
		usedBakedWriter.Add(entries[i].Name, s) // Append repeats any error.
	}
	want, wantErr := refbaked.Write(entries...)
	got, err := usedBakedWriter.Append(nil)
	agree(t, wantErr != nil, err != nil)
	if !bytes.Equal(want, got) {
		t.Fatalf("ref wrote\n%x\nfast wrote\n%x", want, got)
	}
	return got, err
}

// unbakeTwins reads by both twins, which must agree. A shader that is refused by itself is nil.
func unbakeTwins(t failer, data []byte) (shaders []*abi.Shader, err error) {
	t.Helper()
	agree(t, refbaked.Detect(data), baked.Detect(data))
	plain, wantErr := refbaked.Parse(data)
	err = usedBakedReader.Reset(data)
	agree(t, wantErr, err)
	if err != nil {
		return nil, err
	}
	agree(t, plain.Len(), usedBakedReader.Len())
	for i := range plain.Len() {
		want, wantErr := plain.Shader(i)
		got, err := usedBakedReader.Shader(i)
		agree(t, wantErr, err)
		if plain.Name(i) != usedBakedReader.Name(i) {
			t.Fatalf("the names of shader %d differ", i)
		}
		agree(t, want, got)
		shaders = append(shaders, want)
	}
	return shaders, nil
}

func bakedComesBack(t failer, shaders ...*abi.Shader) []byte {
	t.Helper()
	data, err := bakeTwins(t, shaders...)
	agree(t, nil, err)
	got, err := unbakeTwins(t, data)
	agree(t, nil, err)
	for i, s := range shaders {
		want := *s
		want.Missing |= abi.MissingOps | abi.MissingHeap
		agree(t, &want, got[i], ignoreWhatIsNotBaked)
	}
	return data
}

// anyShader fills every field of the model by reflection, so that it follows the model as that grows.
var anyShader = rapid.Custom(func(t *rapid.T) *abi.Shader {
	f := shaderFiller{t: t}
	for range rapid.IntRange(0, 4).Draw(t, "structs") { // Each may contain the earlier ones.
		s := new(abi.Struct)
		f.fill(reflect.ValueOf(s).Elem())
		f.structs = append(f.structs, s)
	}
	s := new(abi.Shader)
	f.fill(reflect.ValueOf(s).Elem())
	for i := range s.Functions {
		function := &s.Functions[i]
		function.Resources, function.ResourceIndexes = nil, function.ResourceIndexes[:min(len(function.ResourceIndexes), len(s.Resources))]
		for j := range function.ResourceIndexes {
			function.ResourceIndexes[j] %= uint32(len(s.Resources))
			function.Resources = append(function.Resources, s.Resources[function.ResourceIndexes[j]].Name)
		}
		for j := range function.Callees {
			function.Callees[j] %= uint32(len(s.Functions))
		}
	}
	return s
})

type shaderFiller struct {
	t       *rapid.T
	structs []*abi.Struct
}

func (f *shaderFiller) upTo(n int) int { return rapid.IntRange(0, n).Draw(f.t, "choice") }

func (f *shaderFiller) fill(v reflect.Value) {
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(f.upTo(1) == 1)
	case reflect.String:
		v.SetString([]string{"", "a", "b", "color", "Light", "größe"}[f.upTo(5)])
	case reflect.Float32:
		v.SetFloat(float64(f.upTo(100)) / 4)
	case reflect.Int32:
		v.SetInt(int64(f.upTo(3) - 1))
	case reflect.Slice, reflect.Array:
		if v.Kind() == reflect.Slice {
			n := f.upTo(3)
			v.Set(reflect.MakeSlice(v.Type(), n, n))
		}
		for i := range v.Len() {
			f.fill(v.Index(i))
		}
	case reflect.Pointer:
		switch {
		case f.upTo(2) == 0:
		case v.Type() != reflect.TypeFor[*abi.Struct]():
			v.Set(reflect.New(v.Type().Elem()))
			f.fill(v.Elem())
		case len(f.structs) > 0:
			v.Set(reflect.ValueOf(f.structs[f.upTo(len(f.structs)-1)]))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if isBaked(v.Type(), v.Type().Field(i).Name) {
				f.fill(v.Field(i))
			}
		}
		makeConsistent(v.Addr().Interface())
	default:
		v.SetUint(rapid.Uint64Max(1<<v.Type().Bits()-2).Draw(f.t, "number"))
	}
}

// makeConsistent clears the values that mean nothing while another field is not set.
func makeConsistent(value any) {
	switch v := value.(type) {
	case *abi.Optional:
		if !v.Valid {
			v.Value = 0
		}
	case *abi.NodeOutput:
		if !v.SharesMaxRecords {
			v.MaxRecordsOf = 0
		}
	case *abi.Struct:
		makeBaseFirst(v.Fields)
	case *abi.Resource:
		makeBaseFirst(v.Fields)
	case *abi.Type:
		for i := range v.Dims {
			v.Dims[i] = v.Dims[i]%4 + uint32(min(i, 1)) // Only the first may be set at run time.
		}
	}
}

func makeBaseFirst(fields []abi.Field) {
	for i := 1; i < len(fields); i++ {
		fields[i].Base = false
	}
}

func TestAnyShadersComeBackFromTheBakedForm(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { bakedComesBack(t, rapid.SliceOfN(anyShader, 0, 2).Draw(t, "shaders")...) })
}

func reflectedCorpus(t testing.TB, pattern string) (shaders []*abi.Shader) {
	var r fast.Reflector
	for _, data := range corpusFiles(t, pattern) {
		s, err := r.ReflectWith(data, abi.Options{Usage: true})
		agree(t, nil, err)
		shaders = append(shaders, s.Clone())
	}
	return shaders
}

func TestContainersComeBackFromTheBakedForm(t *testing.T) {
	for _, pattern := range []string{"layout/[bs]*.dxil", "stages/*.dxil", "subobjects/[a-h]*.dxil", "rootsig/[r-t]*.dxil"} {
		bakedComesBack(t, reflectedCorpus(t, pattern)...)
	}
}

func TestAnArchiveStoresWhatIsSharedOnce(t *testing.T) {
	s := reflectedCorpus(t, "layout/struct_nested.dxil")[0]
	moved := s.Clone()
	moved.Resources[0].Register++
	one, _ := bakeTwins(t, s)
	two, _ := bakeTwins(t, s, moved)
	const shader, resource, name = 184, 76, 12
	if extra := len(two) - len(one); extra > shader+resource+name {
		t.Errorf("a permutation with the same structs takes %d more bytes", extra)
	}
}

func TestWhatCannotBeBaked(t *testing.T) {
	buffer := func(t abi.Type) *abi.Shader {
		return &abi.Shader{Resources: []abi.Resource{{Fields: []abi.Field{{Name: "a", Type: t}}}}}
	}
	doubling := func(depth int) (t abi.Type) {
		for range depth {
			t = abi.Type{Struct: &abi.Struct{Fields: []abi.Field{{Name: "a", Type: t}, {Name: "b", Type: t}}}}
		}
		return t
	}
	cycle := new(abi.Struct)
	cycle.Fields = []abi.Field{{Type: abi.Type{Struct: cycle}}, {Type: abi.Type{Struct: cycle}}}
	bakedComesBack(t, buffer(doubling(abi.MaxTypeDepth)))
	for name, c := range map[string]struct {
		shader *abi.Shader
		want   error
	}{
		"a zero byte":         {&abi.Shader{Entry: "a\x00b"}, baked.ErrInvalid},
		"a missing resource":  {&abi.Shader{Functions: []abi.Function{{ResourceIndexes: []uint32{0}}}}, baked.ErrInvalid},
		"too many dimensions": {buffer(abi.Type{Dims: make([]uint32, abi.MaxArrayDims+1)}), abi.ErrLimit},
		"too deep":            {buffer(doubling(abi.MaxTypeDepth + 1)), abi.ErrLimit},
		"a cycle":             {buffer(abi.Type{Struct: cycle}), abi.ErrLimit},
	} {
		if _, err := bakeTwins(t, c.shader); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestASharedNameCannotExpandWithoutLimit(t *testing.T) {
	s := &abi.Shader{Functions: []abi.Function{{Dependencies: slices.Repeat([]string{strings.Repeat("n", 1<<18)}, 257)}}}
	var w baked.Writer
	agree(t, nil, w.Add("", s))
	data, _ := w.Append(nil)
	shaders, err := unbakeTwins(t, data)
	agree(t, nil, err)
	if _, err := usedBakedReader.Shader(0); shaders[0] != nil || !errors.Is(err, abi.ErrLimit) {
		t.Errorf("got %v", err)
	}
}

// storedArchive was written by the first release with the baked form. It must never be changed.
func storedArchive(t testing.TB) []byte {
	data, err := os.ReadFile("testdata/baked/version1.abi")
	agree(t, nil, err)
	return data
}

func TestVersion1StillOpens(t *testing.T) {
	shaders, err := unbakeTwins(t, storedArchive(t))
	agree(t, nil, err)
	var got strings.Builder
	for _, s := range shaders {
		got.WriteString(strings.Join(describeShader(s), "\n") + "\n\n")
	}
	want, err := os.ReadFile("testdata/baked/version1.txt")
	agree(t, nil, err)
	agree(t, string(want), got.String())
}

// withExtraTable gives the file as a later release might write it.
func withExtraTable(data []byte) []byte {
	const tables, shaderSize = 20, 184
	le := binary.LittleEndian
	data = slices.Insert(slices.Clone(data), 16+8*tables, make([]byte, 8)...)
	add := func(at, n uint32) { le.PutUint32(data[at:], le.Uint32(data[at:])+n) }
	add(8, 8)
	add(12, 1)
	for i := range uint32(tables) {
		add(16+8*i, 8)
	}
	for i := range le.Uint32(data[12+8*tables:]) {
		add(le.Uint32(data[8+8*tables:])+i*shaderSize+12, 8)
	}
	return data
}

func TestATableFromALaterReleaseIsIgnored(t *testing.T) {
	want, _ := unbakeTwins(t, storedArchive(t))
	got, err := unbakeTwins(t, withExtraTable(storedArchive(t)))
	agree(t, nil, err)
	agree(t, want, got)
}

func TestAnEmbeddedInterfaceStandsInForStrippedReflection(t *testing.T) {
	full := reflectedCorpus(t, "layout/struct_nested.dxil")[0]
	stripped := containerParts(t, corpusFiles(t, "containers/struct_nested_stripped.dxil")[0])
	read := func(private []byte) (*abi.Shader, error) {
		return containerTwins(t, build.Container(append(slices.Clone(stripped), build.Part{Tag: "PRIV", Data: private})...), abi.Options{})
	}
	data, _ := bakeTwins(t, full)
	got, err := read(append([]byte{0, 0, 0}, data...))
	agree(t, nil, err)
	agree(t, full.Resources, got.Resources)
	agree(t, abi.Missing(0), got.Missing&(abi.MissingNames|abi.MissingLayouts))

	got, err = read([]byte("DXAB is somebody else's data"))
	agree(t, nil, err)
	agree(t, abi.MissingNames, got.Missing&abi.MissingNames)

	two, _ := bakeTwins(t, full, full)
	full.Resources[0].Register++
	moved, _ := bakeTwins(t, full)
	for name, private := range map[string][]byte{"truncated": data[:200], "an archive": two, "another register": moved} {
		if _, err := read(private); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

func addBakedSeeds(f *testing.F) {
	for seed := range 8 {
		data, _ := bakeTwins(f, anyShader.Example(seed))
		f.Add(data)
	}
	data, _ := bakeTwins(f, reflectedCorpus(f, "layout/struct_nested.dxil")...)
	f.Add(data)
	f.Add(withExtraTable(data))
}

func FuzzBaked(f *testing.F) {
	addBakedSeeds(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		shaders, _ := unbakeTwins(t, data)
		for _, s := range shaders {
			if s != nil {
				bakeTwins(t, s)
			}
		}
	})
}
