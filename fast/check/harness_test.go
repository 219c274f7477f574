package check_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/check"
	"github.com/dxabi/dxabi/fast/hlsl"
	"github.com/dxabi/dxabi/fast/rootsig"
)

const (
	fails = abi.SeverityError
	warns = abi.SeverityWarning
)

// A rule is input that draws one kind of finding, and a near miss that draws none.
type rule struct {
	severity abi.Severity
	code     abi.Code
	says     string
	// Each input is "PROFILE: HLSL", "host: HLSL" for the host's subobjects,
	// "rootsig: TEXT", or "collection:". <<A~B>> is A where the rule is broken and
	// B in the near miss.
	inputs []string
}

var alternatives = regexp.MustCompile(`(?s)<<(.*?)~(.*?)>>`)

// A setup is the arguments of one check.
type setup struct {
	shaders []*abi.Shader
	options check.Options
}

func load(t *testing.T, inputs ...string) (s setup) {
	t.Helper()
	for i, input := range inputs {
		switch kind, text, _ := strings.Cut(input, ":"); kind {
		case "":
		case "collection":
			s.options.Collection = true
		case "host":
			s.options.Subobjects = reflect(t, "host.hlsl", "lib_6_3", text).Subobjects
		case "rootsig":
			var err error
			if s.options.RootSignature, err = rootsig.Parse(text, rootsig.ParseOptions{}); err != nil {
				t.Fatal(err)
			}
		default:
			s.shaders = append(s.shaders, reflect(t, fmt.Sprint(i, ".hlsl"), kind, text))
		}
	}
	return s
}

func reflect(t *testing.T, name, profile, text string) *abi.Shader {
	t.Helper()
	var args []string
	if profile != "header" {
		args = strings.Fields("-T " + profile)
	}
	options, err := hlsl.ParseArgs(args, nil)
	if err != nil {
		t.Fatal(err)
	}
	s, diagnostics, _ := new(hlsl.Reflector).Reflect(fstest.MapFS{name: {Data: []byte(text)}}, name, options)
	if s == nil {
		t.Fatalf("%s\n%v", text, diagnostics)
	}
	s.File = name
	return s
}

func (s setup) alone() abi.Diagnostics { return check.Shader(s.shaders[0], s.options) }

func (s setup) together() abi.Diagnostics {
	_, findings := check.Pipeline(s.shaders, s.options)
	return findings
}

func runRules(t *testing.T, run func(setup) abi.Diagnostics, rules []rule) {
	for _, r := range rules {
		t.Run(string(r.code), func(t *testing.T) {
			var broken, near []string
			for _, input := range r.inputs {
				broken, near = append(broken, alternatives.ReplaceAllString(input, "$1")), append(near, alternatives.ReplaceAllString(input, "$2"))
			}
			expect(t, run(load(t, broken...)), r.severity, r.code, r.says)
			if got := run(load(t, near...)); len(got) > 0 {
				t.Errorf("the near miss of %q draws:\n%v", r.says, got)
			}
		})
	}
}

// expect fails unless a finding matches, with a fix, and nothing is more severe.
func expect(t *testing.T, got abi.Diagnostics, severity abi.Severity, code abi.Code, says string) {
	t.Helper()
	matches := func(d abi.Diagnostic) bool {
		return d.Code == code && d.Severity == severity && d.Fix != "" && strings.Contains(fmt.Sprint(d.Error(), d.Notes, d.Fix), says)
	}
	if !slices.ContainsFunc(got, matches) || severity == warns && got.Err() != nil {
		t.Errorf("want the %v %s, saying %q; got:\n%v", severity, code, says, got)
	}
}
