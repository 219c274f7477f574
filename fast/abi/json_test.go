package abi

import (
	"encoding"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// filled returns a shader in which every field, at every depth, is set. A field
// that is added to the model is thereby tested too.
func filled() *Shader {
	var fill func(v reflect.Value, structs int)
	fill = func(v reflect.Value, structs int) {
		switch v.Kind() {
		case reflect.String:
			v.SetString("name")
		case reflect.Bool:
			v.SetBool(true)
		case reflect.Int32:
			v.SetInt(3)
		case reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
			v.SetUint(2)
		case reflect.Float32:
			v.SetFloat(0.1)
		case reflect.Pointer:
			if v.Type() == reflect.TypeFor[*Struct]() {
				if structs++; structs > 2 {
					return
				}
			}
			v.Set(reflect.New(v.Type().Elem()))
			fill(v.Elem(), structs)
		case reflect.Slice:
			v.Set(reflect.MakeSlice(v.Type(), 3, 3))
			fallthrough
		case reflect.Array:
			for i := range v.Len() {
				fill(v.Index(i), structs)
			}
		case reflect.Struct:
			for i := range v.NumField() {
				fill(v.Field(i), structs)
			}
			if t, ok := v.Addr().Interface().(*Type); ok && t.Struct != nil {
				t.Scalar, t.Rows, t.Columns = ScalarNone, 0, 0
			}
		default:
			panic(v.Type())
		}
	}
	s := new(Shader)
	fill(reflect.ValueOf(s).Elem(), 0)
	return s
}

func TestJSONKeepsEveryField(t *testing.T) {
	want := filled()
	want.Resources[0].Register, want.Resources[0].Space, want.Resources[0].Count = NoRegister, NoSpace, Unbounded
	want.Resources[1].Element.Struct.Fields = []Field{}
	want.Features |= 1 << 63
	want.Stage = 200
	want.RootSignature.Samplers[0].MaxLOD = LOD(math.Inf(1))
	text, err := json.Marshal(want)
	if err != nil {
		t.Fatal(err)
	}
	for _, piece := range []string{`{"version":1,`, `"space":-1,"register":-1,"count":-1`, `"maxLOD":"+Inf"`, `"stage":"200"`, `"fields":[]`} {
		if !strings.Contains(string(text), piece) {
			t.Errorf("the JSON lacks %s", piece)
		}
	}
	got := new(Shader)
	if err := json.Unmarshal(text, got); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestOlderJSONDoesNotClaimWhatItNeverHeld(t *testing.T) {
	for text, want := range map[string]string{
		`{"version":1,"missing":["ops"]}`:              "ops, usage, nestedUsage, state, groupShared, calls",
		`{"version":1,"revision":1,"missing":["ops"]}`: "ops",
	} {
		var s Shader
		if err := json.Unmarshal([]byte(text), &s); err != nil || s.Missing.String() != want {
			t.Errorf("%s lacks %q (%v), want %q", text, s.Missing, err, want)
		}
		if again, _ := json.Marshal(s); string(again) != text {
			t.Errorf("%s is written back as %s", text, again)
		}
	}
}

func TestUsageLeavesTheLayoutHashAlone(t *testing.T) {
	r := Resource{Size: 16, Fields: []Field{{Name: "a"}, {Name: "b", Offset: 4}}}
	want := r.LayoutHash()
	r.DynamicIndex, r.Fields[0].Unused, r.Fields[1].DynamicIndex = true, true, true
	if got := r.LayoutHash(); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestJSONRefusals(t *testing.T) {
	field := func(text string) string { return `{"version":1,"resources":[{"fields":[{"name":"f",` + text + `}]}]}` }
	for text, want := range map[string]string{
		`{"stage":"pixel"}`:                                              `no format "version"`,
		`{"version":2,"stage":{"new":"form"}}`:                           "format version 2 is newer than version 1",
		`{"version":1,"stage":"fragment"}`:                               `unknown stage "fragment"`,
		`{"version":1,"stage":"256"}`:                                    `unknown stage "256"`,
		`{"version":1,"model":"6"}`:                                      `shader model "6"`,
		`{"version":1,"missing":["32"]}`:                                 `unknown missing item "32"`,
		`{"version":1,"parts":[{"tag":"PSV"}]}`:                          `"PSV" is not a part's tag`,
		`{"version":1,"resources":[{"register":-2}]}`:                    "neither -1 nor",
		`{"version":1,"functions":[{"name":"f","resourceIndexes":[0]}]}`: `"f" uses resource 0, but there are 0`,
		field(`"type":"vec3"`):                                           `in "f": unknown type "vec3"`,
		field(`"type":"float3x"`):                                        `unknown type "float3x"`,
		field(`"type":"float0"`):                                         `unknown type "float0"`,
		field(`"type":"float","elements":4`):                             `"elements" is 4`,
	} {
		if err := json.Unmarshal([]byte(text), new(Shader)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestEveryEnumValueReadsBack(t *testing.T) {
	for _, zero := range []any{
		Stage(0), Class(0), Kind(0), Component(0), Feedback(0), Binding(0), Scalar(0), Major(0), Rules(0), SystemValue(0), RootVersion(0),
		ParameterType(0), Visibility(0), SubobjectKind(0), HitGroupType(0), Origin(0), Digest(0), Severity(0), LayoutHash(0),
		Primitive(0), Domain(0), Partitioning(0), Topology(0), Interpolation(0), Launch(0), RayCallKind(0),
	} {
		for n := range uint64(256) {
			want, got := reflect.New(reflect.TypeOf(zero)), reflect.New(reflect.TypeOf(zero))
			want.Elem().SetUint(n)
			text, _ := want.Interface().(encoding.TextMarshaler).MarshalText()
			if err := got.Interface().(encoding.TextUnmarshaler).UnmarshalText(text); err != nil || got.Elem().Uint() != n {
				t.Errorf("%T(%d) is written %q and read as %d (%v)", zero, n, text, got.Elem().Uint(), err)
			}
		}
	}
}

func TestCloneSharesNothing(t *testing.T) {
	original := filled()
	clone := original.Clone()
	var wipe func(v reflect.Value)
	wipe = func(v reflect.Value) {
		switch v.Kind() {
		case reflect.Pointer:
			if !v.IsNil() {
				wipe(v.Elem())
			}
		case reflect.Slice:
			for i := range v.Len() {
				wipe(v.Index(i))
			}
		case reflect.Struct:
			for i := range v.NumField() {
				wipe(v.Field(i))
			}
		}
		v.SetZero()
	}
	wipe(reflect.ValueOf(original).Elem())
	if diff := cmp.Diff(filled(), clone); diff != "" {
		t.Errorf("overwriting the original changed its clone:\n%s", diff)
	}
}

// nested returns a shader with structs depth deep, each holding width of the next.
func nested(depth, width int) *Shader {
	typ := Type{Scalar: ScalarFloat32, Size: 4}
	for range depth {
		s := new(Struct)
		for i := range width {
			s.Fields = append(s.Fields, Field{Name: fmt.Sprint("m", i), Type: typ})
		}
		typ = Type{Struct: s}
	}
	return &Shader{Resources: []Resource{{Name: "deep", Kind: KindStructuredBuffer, Element: &typ}}}
}

func TestOnlyPrintingIsBounded(t *testing.T) {
	doubling := nested(100, 2).Clone()
	if fields := doubling.Resources[0].Element.Struct.Fields; fields[0].Type.Struct != fields[1].Type.Struct {
		t.Error("a shared struct was copied twice")
	}
	if doubling.Resources[0].LayoutHash() == nested(99, 2).Resources[0].LayoutHash() {
		t.Error("two depths have one hash")
	}
	cyclic := nested(1, 1)
	cyclic.Resources[0].Element.Struct.Fields[0].Type = *cyclic.Resources[0].Element
	for _, c := range []struct {
		shader *Shader
		want   string
	}{
		{doubling, "more than 250000 members"},
		{nested(MaxTypeDepth+1, 1), "more than 128 deep"},
		{cyclic, "more than 128 deep"},
	} {
		for _, value := range []any{c.shader, c.shader.Resources[0].Element, Field{Type: *c.shader.Resources[0].Element}} {
			if _, err := json.Marshal(value); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%T: got %v, want %s", value, err, c.want)
			}
		}
	}
	if _, err := json.Marshal(nested(MaxTypeDepth, 1)); err != nil {
		t.Errorf("at the limit: %v", err)
	}
}

// One long name, used in many places, makes as much to print as many names do.
func TestRepeatedNamesAreBounded(t *testing.T) {
	long := strings.Repeat("x", MaxPrintedText/500)
	many := slices.Repeat([]string{long}, 1000)
	innermost := func(s *Shader) *Struct {
		inner := s.Resources[0].Element.Struct
		for inner.Fields[0].Type.Struct != nil {
			inner = inner.Fields[0].Type.Struct
		}
		return inner
	}
	for what, edit := range map[string]func(*Shader){
		"a member":      func(s *Shader) { innermost(s).Fields[0].Name = long },
		"a struct":      func(s *Shader) { innermost(s).Name = long },
		"a file":        func(s *Shader) { innermost(s).Fields[0].Pos.File = long },
		"a path's head": func(s *Shader) { s.Resources[0].Name = long },
		"a semantic":    func(s *Shader) { s.Inputs = slices.Repeat([]SignatureElement{{Semantic: long}}, 1000) },
		"a resource":    func(s *Shader) { s.Functions = []Function{{Resources: many}} },
		"a function":    func(s *Shader) { s.Functions = []Function{{Name: long, Dependencies: make([]string, 1000)}} },
		"an export":     func(s *Shader) { s.Subobjects = []Subobject{{Exports: many}} },
		"a subobject": func(s *Shader) {
			s.Subobjects = []Subobject{{Name: long, RootSignature: &RootSignature{Samplers: make([]StaticSampler, 1000)}}}
		},
	} {
		s := nested(11, 2)
		if err := s.Printable(); err != nil {
			t.Fatal(err)
		}
		edit(s)
		if err := s.Printable(); err == nil || !strings.Contains(err.Error(), "32 MB of names") {
			t.Errorf("%s: got %v", what, err)
		}
	}
}

func TestSavedJSONIsBounded(t *testing.T) {
	const depth = 4000
	for _, c := range []struct{ what, lists, want string }{
		{"items", `"resources":[` + strings.Repeat("{},", MaxSavedItems) + "{}]", "524288 items"},
		{"size", `"file":"` + strings.Repeat("x", MaxSavedSize) + `"`, "64 MB"},
		{"depth", `"resources":[{` + strings.Repeat(`"fields":[{`, depth) + strings.Repeat("}]", depth) + "}]", "128 deep"},
		{"commas in a name", `"resources":[{"name":"\"[` + strings.Repeat(",", MaxSavedItems) + `"}]`, "<nil>"},
	} {
		err := new(Shader).UnmarshalJSON([]byte(`{"version":1,` + c.lists + "}"))
		if got := fmt.Sprint(err); !strings.Contains(got, c.want) || len(got) > 2000 {
			t.Errorf("%s: got %.200s", c.what, got)
		}
	}
}

// byTags is what package json makes of a shader by its struct tags, which define the format.
func byTags(t *testing.T, s *Shader) string {
	type plain Shader
	text, err := json.Marshal(struct {
		Version  int `json:"version"`
		Revision int `json:"revision"`
		*plain
	}{FormatVersion, formatRevision, (*plain)(s)})
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// leaves yields the numbers, booleans and strings in v, and its pointers and slices too.
func leaves(v reflect.Value, yield func(reflect.Value)) {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			leaves(v.Field(i), yield)
		}
		return
	case reflect.Pointer:
		if !v.IsNil() {
			leaves(v.Elem(), yield)
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			leaves(v.Index(i), yield)
		}
	}
	yield(v)
}

func TestWriterFollowsTheStructTags(t *testing.T) {
	odd := []string{"", "<", ">", "&", `"`, `\`, "\t", "\x7f", "é", "\u2028", "\xff"}
	lods := []float64{0, math.Copysign(0, -1), math.MaxFloat32, math.Inf(-1), 1e-7}
	for seed := range uint64(40) {
		s, random := filled(), rand.New(rand.NewPCG(seed, 0))
		leaves(reflect.ValueOf(s).Elem(), func(v reflect.Value) {
			switch {
			case random.Uint64N(40) >= seed: // the first shader stays full, and later ones are sparse
			case v.Kind() == reflect.String:
				v.SetString(odd[random.IntN(len(odd))])
			case v.Kind() == reflect.Float32:
				v.SetFloat(lods[random.IntN(len(lods))])
			case v.CanUint() && random.IntN(2) == 0:
				v.SetUint(random.Uint64() | -random.Uint64N(2))
			case v.CanUint(), v.CanInt(), v.Kind() == reflect.Bool, random.IntN(4) == 0:
				v.SetZero()
			}
		})
		s.Missing &= 7
		got, err := s.MarshalJSON()
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(strings.SplitAfter(byTags(t, s), ","), strings.SplitAfter(string(got), ",")); diff != "" {
			t.Fatalf("seed %d (-by tags +written):\n%s", seed, diff)
		}
	}
}
