package input

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/dxabi/dxabi/fast/abi"
)

func TestARunWorksOnAnyFileSystemAndQuotesWhatItRead(t *testing.T) {
	fsys := fstest.MapFS{
		"s/a.hlsl": {Data: []byte("#include \"a.h\"\nfloat4 main() : SV_Target { return a; }")},
		"s/a.h":    {Data: []byte("// one\rcbuffer C { float4 a; };")},
		"s/b.h":    {Data: []byte("// nothing includes this")},
	}
	var progress []int
	l := Loader{Files: &Files{FS: fsys}, Args: []string{"-T", "ps_6_0"}, Progress: func(done, total int) { progress = append(progress, total-done) }}
	results, summary, err := l.All([]string{"./s/"})
	if err != nil || summary.Shaders != 1 || summary.PassedOver != 2 {
		t.Fatal(summary, err)
	}
	fsys["s/a.h"].Data = []byte("changed\nsince")
	list := abi.Diagnostics{{Pos: results[0].Shader.Resources[0].Pos}, {Pos: abi.Position{File: "s/b.h", Line: 1, Column: 1}}}
	l.Files.Quote(list)
	if list[0].Excerpt != "cbuffer C { float4 a; };" || list[1].Excerpt != "" {
		t.Errorf("the excerpts are %q and %q", list[0].Excerpt, list[1].Excerpt)
	}
	if inputs := l.Files.Inputs(); !slices.Equal(inputs, []string{"s/a.h", "s/a.hlsl"}) || len(progress) < 2 || progress[len(progress)-1] != 0 {
		t.Errorf("the inputs are %q, and the progress %v", inputs, progress)
	}
}

func TestAForkSharesStandardInput(t *testing.T) {
	files := &Files{FS: fstest.MapFS{}, Stdin: strings.NewReader("text")}
	for _, f := range []*Files{files.Fork(files.FS), files} {
		if data, err := f.Read("-"); string(data) != "text" {
			t.Errorf("got %q, %v", data, err)
		}
	}
}
