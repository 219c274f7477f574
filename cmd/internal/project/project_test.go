package project

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/google/go-cmp/cmp"
	"github.com/pelletier/go-toml/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// filesOf makes a file system of names and texts in turn.
func filesOf(pairs ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for pair := range slices.Chunk(pairs, 2) {
		fsys[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return fsys
}

// describe gives a line for each shader of a project and for each warning, or else its errors.
func describe(p *Project, err error) (lines []string) {
	if err != nil {
		return strings.Split(err.Error(), "\n")
	}
	for _, s := range p.Shaders {
		line := strings.Join(slices.Concat([]string{s.Name + ":", s.File}, s.Common, s.Own), " ")
		if s.Refusal != nil {
			line = s.Refusal.Error()
		}
		lines = append(lines, line)
	}
	for _, d := range p.Warnings {
		lines = append(lines, d.Error())
	}
	return lines
}

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func version1(t testing.TB) string {
	text, err := os.ReadFile("testdata/version1.toml")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func engine(project string) fstest.MapFS {
	return filesOf("e/dxabi.toml", project, "e/lit.hlsl", "", "e/common/a.h", "", "e/all.cfg", "mesh.hlsl -T vs",
		"e/post/a.hlsl", "", "e/post/deep/b.hlsl", "", "e/post/.hidden/c.hlsl", "", "e/flags.rsp", "# flags\n-I inc -Zpr\n")
}

func TestVersion1Opens(t *testing.T) {
	utf16 := "\xff\xfe" + strings.Join(strings.Split(version1(t), ""), "\x00") + "\x00"
	for _, text := range []string{version1(t), "\ufeff" + strings.ReplaceAll(version1(t), "\n", "\r\n"), utf16} {
		p, err := Load(engine(text), `e\dxabi.toml`, Options{})
		const common = "lit: e/lit.hlsl -I e/common -HV 2021 -I e/extra -T ps_6_6 -E Shade -Zpr "
		expect(t, describe(p, err),
			common+"-DTAPS=1 -DMODE=fast", common+"-DTAPS=1 -DFOG=1 -DMODE=fast", common+"-DTAPS=4 -DFOG=1 -DMODE=fast",
			"mesh: e/mesh.hlsl -I e/common -HV 2021 -DX -T vs_6_0")
		if err != nil {
			return
		}
		pipeline, input, g := p.Pipelines[0], p.Pipelines[0].Inputs[0], p.Generate[0]
		expect(t, []string{
			fmt.Sprint(p.Shaders[0].Axes, p.Shaders[0].RootSignature, p.Shaders[0].Ignore),
			fmt.Sprint(p.Baseline, p.SharedHeaders, p.Host.Files, p.Host.Flags, p.Host.Pairs[0].Values, p.Vulkan, p.Device.Model.Text, p.Device.BindingTier),
			fmt.Sprintln(len(pipeline.Shaders[0]), len(pipeline.Shaders[1]), pipeline.RootSignature, pipeline.Subobjects, input.Slot, input.Offset, input.Instanced),
			fmt.Sprintln(g.Output, g.Select, g.Flags[0].Key, g.Flags[1].Values),
		},
			"[{TAPS 1 false} {FOG  true}]e/lit.rootsig[{not-covered e/dxabi.toml:25:10}]",
			"e/known.json[e/common/a.h] [e/build/engine.pdb] [-std=c++20] [gfx::Frame] [-fvk-t-shift 100 all]6.62",
			"1 3 e/opaque.rootsig e/host.hlsl 1 4 true\n",
			"e/src/shaders.h [opaque] {namespace e/dxabi.toml:53:1} [Frame=gfx::Frame]\n")
	}
}

func TestPatternsEntriesAndResponseFiles(t *testing.T) {
	expect(t, describe(Load(engine(`version = 1
[[shader]]
file = "post/**/*.hlsl"
exclude = ["post/a.*"]
args = ["@flags.rsp"]
[[shader]]
file = 'POST\a.hlsl'
entry = ["x", "y"]
[shader.defines]
N = 1_000`), "e/dxabi.toml", Options{})),
		"b: e/post/deep/b.hlsl -I e/inc -Zpr", "a_x: e/post/a.hlsl -E x -DN=1000", "a_y: e/post/a.hlsl -E y -DN=1000")
}

func TestMistakesHaveTheirLines(t *testing.T) {
	const shader = "version = 1\n[[shader]]\nfile = 'lit.hlsl'\n"
	axes := ""
	for i := range 70 {
		axes += fmt.Sprintf("defines.A%d = [0, 1]\n", i)
	}
	for text, want := range map[string]string{
		"":                                                       `1: error: the file has no "version"`,
		"version = 2\nnew = 1":                                   `1:11: error: the file has version 2`,
		"version = 1":                                            ` error: the file lists no shader`,
		"version = 1\nversion = 1":                               `2:1: error: `,
		"version = 1\nvulkan = ['-U', 'X']":                      `2:1: error: unknown compiler flag "-U"`,
		"version = 1\n[[shaders]]":                               `2:3: error: unknown key "shaders"`,
		"version = 1\n[[shader]]\nfil = 'a'":                     `3:1: error: unknown key "fil"`,
		"version = 1\nargs = '-I x'":                             `2:8: error: "args" takes a list`,
		"version = 1\nshader.file = '*.fx'":                      `2:15: error: "*.fx" matches no file`,
		"version = 1\nshader.file = 'post'":                      `2:15: error: "post" is a folder`,
		"version = 1\nimport.file = 'a.cfg'":                     `2:15: error: there is no file "a.cfg"`,
		shader + axes:                                            `2:3: error: the project has more than 250000 permutations`,
		shader + "defines.A = []":                                `4:9: error: the axis A has no value`,
		shader + "defines.A = [[1]]":                             `error: a macro's value is`,
		shader + "defines.A = [0, 1]\nexclude = [{A = 2}]":       `5:13: error: no permutation has this value of A`,
		shader + "defines.A = [0, 1]\nexclude = [{A = [0, 1]}]":  `2:3: error: every permutation of this shader is excluded`,
		shader + "[[pipeline]]\nname = 'p'":                      `4:3: error: the pipeline "p" names no shader`,
		shader + "[[pipeline]]\nname = 'p'\nshaders = ['lt']":    `6:12: error: the pipeline "p" names "lt", which is no shader`,
		shader + "[[generate]]\noutput = 'a.h'\nselect = 'none'": `6:10: error: e/dxabi.toml has no shader or pipeline called "none"`,
		"version = 1\n#" + strings.Repeat("-", maxProjectSize):   `is larger than 2 MB`,
		"version = 1\n" + strings.Repeat("a.", 100) + "a = 1":    `2:33: error: a table has more than 2000 keys, or a key more than 16 parts`,
	} {
		if got := describe(Load(engine(text), "e/dxabi.toml", Options{})); !strings.HasPrefix(got[0], "e/dxabi.toml:") || !strings.Contains(got[0], want) {
			t.Errorf("%.80q gives %q, want %q", text, got, want)
		}
	}
}

func TestTheSchemaHasTheKeysThatAreRead(t *testing.T) {
	const path = "../../../docs/dxabi.schema.json"
	var document map[string]any
	if err := toml.Unmarshal([]byte(version1(t)), &document); err != nil {
		t.Fatal(err)
	}
	schema := jsonschema.NewCompiler().MustCompile(path)
	if err := schema.Validate(document); err != nil {
		t.Error(err)
	}
	document["profile"] = "ps_6_6"
	if schema.Validate(document) == nil {
		t.Error("the schema accepts an unknown key")
	}

	type object struct {
		Properties map[string]any
		Defs       map[string]object `json:"$defs"`
	}
	var top object
	text, _ := os.ReadFile(path)
	if err := json.Unmarshal(text, &top); err != nil {
		t.Fatal(err)
	}
	for header, o := range map[string]object{
		"": top, "[device]": top.Defs["device"], "[[shader]]": top.Defs["shader"], "[[import]]": top.Defs["import"],
		"[[pipeline]]": top.Defs["pipeline"], "[[pipeline]]\n[[pipeline.inputs]]": top.Defs["input"],
	} {
		_, err := Load(engine("version = 1\n"+header+"\nzzzzzzzzzzzz = 1"), "e/dxabi.toml", Options{})
		list, _ := errors.AsType[abi.Diagnostics](err)
		i := slices.IndexFunc(list, func(d abi.Diagnostic) bool { return strings.Contains(d.Message, "zzzz") })
		read := strings.Split(strings.TrimPrefix(list[i].Fix, "the keys here are "), ", ")
		slices.Sort(read)
		expect(t, slices.Sorted(maps.Keys(o.Properties)), read...)
	}
}

const config = `// The passes.
blur.hlsl -T cs -E {across,down} -D WIDE={0,1} -m 6_0
#ifdef EDITOR
#if 0
retired.hlsl -T ps
#else
	"my shaders\pick.hlsl"  --profile=ps -O3 -o "out dir" -s _id -DID --compilerOptionsDXIL "-Zpr -I inc"
#endif
#else
game.hlsl -Tlib --shaderModel 6_1
#endif
bad.hlsl -E main
bad.hlsl -T ps -X
bad.hlsl -T ps -D A={0,1
`

func TestShaderMake(t *testing.T) {
	fsys := filesOf("s/all.cfg", config)
	p, err := Load(fsys, "s/all.cfg", Options{Args: []string{"-D", "EDITOR"}})
	expect(t, describe(p, err),
		"blur_across: s/blur.hlsl -T cs_6_0 -E across -DWIDE=0", "blur_across: s/blur.hlsl -T cs_6_0 -E across -DWIDE=1",
		"blur_down: s/blur.hlsl -T cs_6_0 -E down -DWIDE=0", "blur_down: s/blur.hlsl -T cs_6_0 -E down -DWIDE=1",
		"pick_id: s/my shaders/pick.hlsl -I s/inc -enable-16bit-types -T ps_6_5 -DID -Zpr",
		"s/all.cfg:12:1: error: the line has no profile, such as -T ps",
		`s/all.cfg:13:1: error: "-X" is no option of a line of a ShaderMake config`,
		"s/all.cfg:14:1: error: a '{' is not closed")
	expect(t, []string{fmt.Sprint(p.Shaders[1].Axes, p.Shaders[4].Axes)}, "[{WIDE 1 false}] []")
	if selected, err := p.Select([]string{"blur"}); err != nil || len(selected.Shaders) != 4 {
		t.Errorf("the stem selects %v", describe(selected, err))
	}
	expect(t, describe(Load(fsys, "s/all.cfg", Options{}))[4:5], "game: s/game.hlsl -T lib_6_1")
	expect(t, describe(Load(filesOf("a.cfg", "a.hlsl -T ps"+strings.Repeat(" -D A={0,1}", 40)), "a.cfg", Options{})),
		"a.cfg:1:1: error: the project has more than 250000 permutations, which is the limit: this adds 1.09951162778e+12 to 0")
}

func TestShaderMakeConditionsCompareTheWholeMacro(t *testing.T) {
	fsys := filesOf("a.cfg", "#ifdef A\nplain.hlsl -T ps -m 6_0\n#endif// A\n#ifdef A=0\nzero.hlsl -T ps -m 6_0\n#else/* A=0 */\nother.hlsl -T ps -m 6_0\n#endif")
	expect(t, describe(Load(fsys, "a.cfg", Options{Args: []string{"-DA=0"}})), "zero: zero.hlsl -T ps_6_0")
	expect(t, describe(Load(fsys, "a.cfg", Options{Args: []string{"-DA"}})), "plain: plain.hlsl -T ps_6_0", "other: other.hlsl -T ps_6_0")
}

func TestAnImportedListCountsFromTheProject(t *testing.T) {
	fsys := filesOf("e/dxabi.toml", "version = 1\nimport.file = 'lists/all.txt'", "e/lists/all.txt", "# all\r\ns\\a.hlsl -I inc -DA\r\ndxc /T ps_6_0 /E pick s/a.hlsl\r\n")
	expect(t, describe(Load(fsys, "e/dxabi.toml", Options{})), "a: e/s/a.hlsl -I e/inc -DA", "a_pick: e/s/a.hlsl /T ps_6_0 /E pick")
}

func TestSplitLine(t *testing.T) {
	words, err := splitLine([]byte(`"my shaders\a.hlsl"` + "\t" + ` -I C:\inc -I "dir\\" \\server\x  -DS=\"x\" -DT="a b" ""`))
	if err != nil {
		t.Fatal(err)
	}
	expect(t, words, `my shaders\a.hlsl`, "-I", `C:\inc`, "-I", `dir\`, `\\server\x`, `-DS="x"`, "-DT=a b", "")
}

// holdsTogether checks what must be true of the result of any Load.
func holdsTogether(t *testing.T, fsys fstest.MapFS, name string) {
	p, err := Load(fsys, name, Options{})
	if list, ok := errors.AsType[abi.Diagnostics](err); err != nil && (!ok || list.Err() == nil || list[len(list)-1].Pos.File == "") {
		t.Fatalf("the error has no place: %v", err)
	}
	if again := describe(Load(fsys, name, Options{})); !slices.Equal(describe(p, err), again) {
		t.Fatal("two loads differ")
	}
	if err != nil {
		return
	}
	if len(p.Shaders) == 0 || len(p.Shaders) > abi.MaxShadersInFile {
		t.Fatalf("%d shaders", len(p.Shaders))
	}
	for _, s := range p.Shaders {
		if s.File == "" || s.Pos.Line < 1 {
			t.Fatalf("a shader has no file or line: %+v", s)
		}
		if text := strings.Join(slices.Concat(s.Common, s.Own), " "); strings.HasSuffix(name, ".vcxproj") && strings.ContainsAny(text, resolved+unknownMark) && !strings.Contains(string(fsys[name].Data), "%0") {
			t.Fatalf("a mark is left in %q", text)
		}
	}
	for _, pipeline := range p.Pipelines {
		for _, shaders := range pipeline.Shaders {
			if len(shaders) == 0 || !slices.Contains(p.Shaders, shaders[0]) {
				t.Fatalf("%q has a shader that the project lacks", pipeline.Name)
			}
		}
	}
}

func FuzzProjectFile(f *testing.F) {
	f.Add(version1(f))
	f.Add("version = 1\nshader = [{ file = '**/*.hlsl', defines.A = [1, 2] }]\npipeline = [{ name = 'p', shaders = '*', args = ['-Zpr'] }]")
	f.Fuzz(func(t *testing.T, text string) { holdsTogether(t, engine(text), "e/dxabi.toml") })
}

func FuzzShaderMake(f *testing.F) {
	f.Add(config)
	f.Fuzz(func(t *testing.T, text string) { holdsTogether(t, filesOf("a.cfg", text), "a.cfg") })
}

func TestTooMuchWorkIsRefusedBeforeItIsDone(t *testing.T) {
	var keys strings.Builder
	for i := range maxKeys - 1 {
		fmt.Fprintf(&keys, "k%d=1\n", i)
	}
	items := func(item string) string {
		return "<Project><PropertyGroup><A>" + strings.Repeat("a;", 9000) + "</A></PropertyGroup><ItemGroup>" + item + "</ItemGroup></Project>"
	}
	for _, c := range []struct{ file, text, want string }{
		{"dxabi.toml", "version = 1\n" + strings.Repeat("[[t]]\n"+keys.String(), 10), "pairs of keys"},
		{"a.cfg", strings.Repeat("a.hlsl -T ps"+strings.Repeat(" -D A={0,1}", 16)+"\n", 4), "a.cfg:4:1: error: the project has more than 250000 permutations, which is the limit: this adds 262144 to 0"},
		{"a.vcxproj", items(`<FxCompile Include="$(A)">` + strings.Repeat("<M/>", 200) + "</FxCompile>"), "files and metadata"},
		{"a.vcxproj", items(`<FxCompile Include="$(A)" Exclude="$(A)" />`), "Exclude, Remove and Update"},
	} {
		if got := describe(Load(filesOf(c.file, c.text), c.file, Options{})); !strings.Contains(got[0], c.want) {
			t.Errorf("got %.200q, want %q", got[0], c.want)
		}
	}
}
