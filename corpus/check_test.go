package corpus

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/check"
	"github.com/dxabi/dxabi/fast/hlsl"
	"github.com/dxabi/dxabi/fast/rootsig"
)

// checkLoad reflects a container or a case's source. The shader is nil if the
// front end refuses it.
func checkLoad(t *testing.T, path string) (*abi.Shader, abi.Diagnostics) {
	t.Helper()
	if filepath.Ext(path) == ".dxil" {
		s, err := new(fast.Reflector).ReflectWith(readFile(t, path), abi.Options{Ops: true, Usage: true, Digest: true})
		if err != nil {
			t.Fatal(err)
		}
		return s, nil
	}
	options, err := hlsl.ParseArgs(dxcArgs(t, path), nil)
	if err != nil {
		t.Fatal(err)
	}
	shader, said, _ := new(hlsl.Reflector).Reflect(os.DirFS(filepath.Dir(path)), filepath.Base(path), options)
	return shader, said
}

func codesOf(findings abi.Diagnostics, severity abi.Severity) (codes []abi.Code) {
	for _, f := range findings {
		if f.Severity == severity {
			codes = append(codes, f.Code)
		}
	}
	return codes
}

func TestCheckAcceptsWhatDXCCompiled(t *testing.T) {
	// DXC compiles these, and the runtime is certain to refuse them.
	refused := map[string][]abi.Code{
		"heap_without_flag.dxil":        {check.CodeHeapFlag, check.CodeHeapFlag},
		"root_constants_unchecked.dxil": {check.CodeRootTooLarge},
	}
	for _, path := range append(glob(t, "*/*.dxil"), glob(t, "pipelines/*/*.dxil")...) {
		inputs := []string{path}
		if source := sibling(path, ".hlsl"); exists(source) {
			inputs = append(inputs, source)
		}
		for _, input := range inputs {
			s, findings := checkLoad(t, input)
			if s != nil {
				findings = check.Shader(s, check.Options{})
			}
			want := refused[filepath.Base(path)]
			if !slices.Equal(codesOf(findings, abi.SeverityError), want) {
				t.Errorf("%s: want the errors %v, got:\n%v", input, want, findings)
			}
		}
	}
}

func TestCheckRefusesWhatDXCRefused(t *testing.T) {
	eachCase(t, "rejected*/*.hlsl", func(t *testing.T, path string) {
		s, findings := checkLoad(t, path)
		if s != nil {
			findings = check.Shader(s, check.Options{})
		}
		if findings.Err() == nil {
			t.Fatalf("no error, though DXC says:\n%s", readFile(t, sibling(path, ".txt")))
		}
		for _, d := range findings {
			if d.Code == "" || d.Pos.Column == 0 && d.Code != "entry-point" {
				t.Errorf("no code or no position: %v", d)
			}
		}
	})
}

// The verdict must be the same from the containers and from their sources.
func TestCheckPipelines(t *testing.T) {
	eachCase(t, "pipelines/*/expect.txt", func(t *testing.T, path string) {
		lines := strings.Split(strings.ReplaceAll(string(readFile(t, path)), "\r", ""), "\n")
		for _, pattern := range []string{"*.dxil", "*.hlsl"} {
			var shaders []*abi.Shader
			for _, file := range glob(t, filepath.Join(filepath.Dir(path), pattern)) {
				s, diagnostics := checkLoad(t, file)
				if s == nil {
					t.Fatal(diagnostics)
				}
				shaders = append(shaders, s)
			}
			_, findings := check.Pipeline(shaders, check.Options{})
			var warnings []abi.Code
			if strings.Contains(path, "at_the_limits") { // Its callable shader indexes local root constants.
				warnings = []abi.Code{check.CodeConstantsIndexed}
			}
			right := findings.Err() != nil && strings.Contains(findings.Error(), lines[1])
			if lines[0] == "valid" {
				right = len(findings) == len(warnings) && slices.Equal(codesOf(findings, abi.SeverityWarning), warnings)
			}
			if !right {
				t.Errorf("%s: want %s, got:\n%v", pattern, strings.Join(lines, " "), findings)
			}
		}
	})
}

// Each root signature must encode to bytes that are in DXC's container: as read
// from there, as parsed from the source, and after a trip through its text.
func TestRootSignaturesAreByteIdentical(t *testing.T) {
	count := 0
	for _, pattern := range []string{"rootsig/*.dxil", "subobjects/*.dxil", "pipelines/*/*.dxil"} {
		for _, path := range glob(t, pattern) {
			data := readFile(t, path)
			for _, input := range []string{path, sibling(path, ".hlsl")} {
				s, diagnostics := checkLoad(t, input)
				if s == nil {
					t.Fatal(diagnostics)
				}
				for _, o := range append(s.Subobjects, abi.Subobject{RootSignature: s.RootSignature}) {
					if o.RootSignature != nil {
						count++
						checkEncodesInto(t, input, o.RootSignature, data)
					}
				}
			}
		}
	}
	if count < 100 {
		t.Errorf("only %d root signatures were compared", count)
	}
}

func checkEncodesInto(t *testing.T, name string, rs *abi.RootSignature, container []byte) {
	t.Helper()
	text, err := rootsig.Format(rs)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	again, err := rootsig.Parse(text, rootsig.ParseOptions{Version: rs.Version})
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	for _, rs := range []*abi.RootSignature{rs, again} {
		if blob, err := rootsig.Encode(rs); err != nil || !bytes.Contains(container, blob) {
			t.Errorf("%s: the blob of %s is not in the container (%v)", name, text, err)
		}
	}
}

func TestProposalsCoverTheCorpus(t *testing.T) {
	for _, path := range glob(t, "*/*.dxil") {
		s, _ := checkLoad(t, path)
		rs, err := rootsig.Propose([]*abi.Shader{s})
		if err != nil {
			if !strings.Contains(err.Error(), "has no register") {
				t.Errorf("%s: %v", path, err)
			}
			continue
		}
		s.RootSignature = nil
		if before, after := check.Shader(s, check.Options{}), check.Shader(s, check.Options{RootSignature: rs}); len(after) != len(before) {
			t.Errorf("%s:\n%v", path, after)
		}
	}
}
