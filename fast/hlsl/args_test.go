package hlsl_test

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl"
)

func ExampleParseArgs() {
	opts, err := hlsl.ParseArgs(strings.Fields("dxc /T ps_6_6 -EShade -DTAPS=9 -D FOG -Zi -Fo lit.dxil lit.hlsl"), nil)
	fmt.Println(opts.Stage, opts.Model, opts.Entry, opts.Defines, opts.File, err)

	_, err = hlsl.ParseArgs([]string{"-metal"}, nil)
	fmt.Println(errors.Is(err, hlsl.ErrUnsupportedFlag))
	// Output:
	// pixel 6.6 Shade [{TAPS 9} {FOG 1}] lit.hlsl <nil>
	// true
}

var responseFiles = fstest.MapFS{
	"a.rsp":     {Data: []byte("\ufeff# flags\r\n-I \"C:\\My Shaders\\\\\" -I..\\inc\r\n\r\n-D S=\\\"a\\\" @b.rsp")},
	"b.rsp":     {Data: []byte("\xff\xfe-\x00Z\x00p\x00r\x00")},
	"cr.rsp":    {Data: []byte("# flags\r-Zpr\r")},
	"self.rsp":  {Data: []byte("@self.rsp")},
	"quote.rsp": {Data: []byte(`-I "a`)},
	"many.rsp":  {Data: []byte(strings.Repeat("@row.rsp ", 400))},
	"row.rsp":   {Data: []byte(strings.Repeat("-Zi ", 400))},
}

func TestParseArgs(t *testing.T) {
	model := func(minor uint8) abi.Model { return abi.Model{Major: 6, Minor: minor} }
	for line, want := range map[string]hlsl.Options{
		"": {},
		"-Tvs_6_0 /T cs_6_2 /Emain -enable-16bit-types -HV 202x": {
			Stage: abi.StageCompute, Model: model(2), Entry: "main", Enable16BitTypes: true, Language: hlsl.HLSL202x,
		},
		"-T ps_5_0":                 {Stage: abi.StagePixel, Model: model(0), LegacyResourceReservation: true},
		"-T hs_5_1":                 {Stage: abi.StageHull, Model: model(0)},
		"-T lib_6_x -E main":        {Stage: abi.StageLibrary, Model: model(15), SkipValidation: true},
		"-T rootsig_1_0 -E RS":      {RootSignatureDefine: "RS", RootSignatureVersion: abi.RootVersion10},
		"-DA -D B= /DC=a/b -DF(x)=": {Defines: []hlsl.Define{{"A", "1"}, {"B", ""}, {"C", "a/b"}, {"F(x)", ""}}},
		"-T lib_6_3 -exports a;b,c=d -exports e -export-shaders-only -default-linkage External": {
			Stage: abi.StageLibrary, Model: model(3), ExportShadersOnly: true, DefaultLinkage: hlsl.LinkageExternal,
			Exports: []hlsl.Export{{"a", "a"}, {"b", "d"}, {"c", "d"}, {"e", "e"}},
		},
		"-auto-binding-space 0 -import-binding-table t.csv -binding-table-define T -flegacy-resource-reservation": {
			HasAutoBindingSpace: true, BindingTable: "t.csv", BindingTableDefine: "T", LegacyResourceReservation: true,
		},
		"-rootsig-define RS /force_rootsig_ver rootsig_1_1": {RootSignatureDefine: "RS", RootSignatureVersion: abi.RootVersion11},
		"-Gec -O3 -Od -Gis -Vd -pack_optimized -flegacy-macro-expansion -ignore-line-directives": {
			BackwardCompatible: true, Language: hlsl.HLSL2016, StrictFloats: true, Unoptimized: true, SkipValidation: true, PackOptimized: true,
			LegacyMacroExpansion: true, IgnoreLineDirectives: true,
		},
		`C:\SDK\DXC.exe -Od -O1 -Zpc -WX -Wno-conversion -Fre r -Fdx.pdb -fvk-t-shift 0 all -vkbr t0 0 1 1 --version a.hlsl`: {File: "a.hlsl"},
		"-Qunused-arguments -new":       {},
		"/Data/a.hlsl /I/usr/inc":       {File: "/Data/a.hlsl", IncludeDirs: []string{"/usr/inc"}},
		"-Zi /usr/bin/dxc /home/a.hlsl": {File: "/home/a.hlsl"},
		"@cr.rsp":                       {RowMajor: true},
		"-T ps_6_10":                    {Stage: abi.StagePixel, Model: model(10)},
		"@a.rsp":                        {IncludeDirs: []string{`C:\My Shaders\`, `..\inc`}, Defines: []hlsl.Define{{"S", `"a"`}}, RowMajor: true},
	} {
		got, err := hlsl.ParseArgs(strings.Fields(line), responseFiles.ReadFile)
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", line, err, diff)
		}
	}
}

func TestParseArgsRefuses(t *testing.T) {
	for _, c := range []struct {
		line    string
		want    error
		mention string
	}{
		{"-zpr", hlsl.ErrUnknownFlag, "-zpr"},
		{"/Zprx", hlsl.ErrUnknownFlag, "/Zprx"},
		{"-HV2021", hlsl.ErrUnknownFlag, "-HV2021"},
		{"-T ps_6_0 -metal", hlsl.ErrUnsupportedFlag, "-metal"},
		{"-T ps_6_0 -spirv -pack-optimized", hlsl.ErrUnsupportedFlag, "-pack-optimized"},
		{"-spirv -fvk-t-shift x 0", hlsl.ErrBadArgument, "-fvk-t-shift"},
		{"-spirv -fvk-t-shift 1 all -fvk-t-shift 2 0", hlsl.ErrBadArgument, "-fvk-t-shift"},
		{"-spirv -fvk-t-shift 1 0 -vkbr t0 0 0 0", hlsl.ErrBadArgument, "-fvk-bind-register"},
		{"-spirv -fspv-target-env=vulkan9", hlsl.ErrBadArgument, "vulkan9"},
		{"-link", hlsl.ErrUnsupportedFlag, "-link"},
		{"-setrootsignature a", hlsl.ErrUnsupportedFlag, "-setrootsignature"},
		{"-T", hlsl.ErrBadArgument, "lacks its value"},
		{"-opt-select a", hlsl.ErrBadArgument, "lacks its value"},
		{"-T ms_6_4", hlsl.ErrBadArgument, "ms_6_4"},
		{"-T ps_6_x", hlsl.ErrBadArgument, "ps_6_x"},
		{"-T ps_3_0", hlsl.ErrBadArgument, "ps_3_0"},
		{"-T rootsig_1_1", hlsl.ErrBadArgument, "-E"},
		{"-force-rootsig-ver 1.0", hlsl.ErrBadArgument, `"1.0"`},
		{"-HV 2015", hlsl.ErrBadArgument, "2015"},
		{"-auto-binding-space -1", hlsl.ErrBadArgument, "-1"},
		{"-T lib_6_3 -exports a=", hlsl.ErrBadArgument, `"a="`},
		{"-T lib_6_3 -default-linkage x", hlsl.ErrBadArgument, `"x"`},
		{"-T ps_6_0 -exports a", hlsl.ErrBadArgument, "library"},
		{"-Zpr -Zpc", hlsl.ErrBadArgument, "together"},
		{"-pack-optimized -pack-prefix-stable", hlsl.ErrBadArgument, "together"},
		{"-Gec -HV 2021", hlsl.ErrBadArgument, "2016"},
		{"-T ps_6_1 -enable-16bit-types", hlsl.ErrBadArgument, "6.2"},
		{"-HV 2017 -enable-16bit-types", hlsl.ErrBadArgument, "2018"},
		{"a.hlsl b.hlsl", hlsl.ErrBadArgument, "b.hlsl"},
		{"@none.rsp", fs.ErrNotExist, "none.rsp"},
		{"@self.rsp", hlsl.ErrBadArgument, "itself"},
		{"@quote.rsp", hlsl.ErrBadArgument, "quotes"},
		{"@many.rsp", hlsl.ErrBadArgument, "limit"},
	} {
		_, err := hlsl.ParseArgs(strings.Fields(c.line), responseFiles.ReadFile)
		if !errors.Is(err, c.want) || !strings.Contains(err.Error(), c.mention) {
			t.Errorf("%s: got %v, want %v that mentions %s", c.line, err, c.want, c.mention)
		}
	}
	if _, err := hlsl.ParseArgs([]string{"@a.rsp"}, nil); !errors.Is(err, hlsl.ErrBadArgument) {
		t.Errorf("without readFile: %v", err)
	}
}
