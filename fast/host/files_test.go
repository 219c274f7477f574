package host_test

import (
	"bytes"
	"debug/dwarf"
	"debug/elf"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl"
	"github.com/dxabi/dxabi/fast/host"
)

func recorded(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("../../corpus/host/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func rendererChecker(t *testing.T) *host.Checker {
	t.Helper()
	s, err := hlsl.Reflect(nil, "../../corpus/host/renderer.hlsl", "-T", "ps_6_6")
	if err != nil {
		t.Fatal(err)
	}
	return checkerOf(s)
}

// wantRendererFindings holds a report to the two faults of renderer.cpp, at their lines.
func wantRendererFindings(t *testing.T, r *host.Report, lines ...int32) {
	t.Helper()
	paired, total := r.Coverage()
	if paired != 4 || total != 5 || len(r.Findings) != 2 || r.Findings[0].Code != host.CodeType || r.Findings[1].Code != host.CodeOffset {
		t.Fatalf("%d of %d are paired, with:\n%v", paired, total, r.Findings)
	}
	for i, d := range r.Findings {
		if !strings.HasSuffix(d.Pos.File, "renderer.cpp") || d.Pos.Line != lines[i] || d.Notes[0].Pos.Line != [...]int32{16, 11}[i] {
			t.Errorf("the finding is at %v and %v", d.Pos, d.Notes[0].Pos)
		}
	}
}

func TestRecordedFiles(t *testing.T) {
	for name, lines := range map[string][]int32{"renderer.o": {27, 21}, "renderer.obj": {25, 19}, "renderer.pdb": {25, 19}} {
		report, err := rendererChecker(t).Check(host.NewFile(name, recorded(t, name)))
		if err != nil {
			t.Fatal(err)
		}
		wantRendererFindings(t, report, lines...)
	}
}

func TestEveryKindOfFile(t *testing.T) {
	const (
		object  = " -c -fno-rtti renderer.cpp -o a.o"
		shared  = " -shared -fPIC -nostdlib -fno-rtti renderer.cpp -o out"
		windows = "clang++ --target=x86_64-pc-windows-msvc -g -gcodeview"
		mingw   = "clang++ --target=x86_64-w64-mingw32 -g"
		apple   = "clang++ --target=arm64-apple-macos11 -g"
	)
	if runtime.GOOS != "linux" {
		t.Skip("the commands are written for Linux")
	}
	for name, c := range map[string]struct{ commands, file, refusal string }{
		"DWARF 2":           {"g++ -gdwarf-2 -gstrict-dwarf" + object, "a.o", ""},
		"DWARF 4, 32 bits":  {"clang++ --target=i386-linux-gnu -gdwarf-4" + object, "a.o", ""},
		"DWARF 64":          {"g++ -g -gdwarf64" + shared, "out", ""},
		"compressed":        {"g++ -g -gz" + shared, "out", ""},
		"type units":        {"clang++ -gdwarf-5 -fdebug-types-section" + shared, "out", ""},
		"static library":    {"g++ -g" + object + "; g++ -c -x c /dev/null -o a_name_too_long_for_its_field.o; llvm-ar rc out a_name_too_long_for_its_field.o a.o", "out", ""},
		"Mach-O":            {apple + object, "a.o", ""},
		"BSD library":       {apple + object + "; llvm-ar --format=darwin rc out a.o", "out", ""},
		"dSYM":              {apple + object + "; clang++ --target=arm64-apple-macos11 -fuse-ld=lld -nostdlib -shared -Wl,-undefined,dynamic_lookup a.o -o out; dsymutil out", "out.dSYM", ""},
		"MinGW object":      {mingw + object, "a.o", ""},
		"MinGW image":       {mingw + object + "; lld-link /dll /noentry /nodefaultlib /lldmingw /debug:dwarf /out:out a.o", "out", ""},
		"COFF library":      {windows + object + "; lld-link /lib /out:out a.o", "out", ""},
		"header":            {"g++ --version", "renderer.cpp", ""},
		"no -g":             {"g++" + object, "a.o", "no debug information.*compile with -g"},
		"line tables only":  {"clang++ -gline-tables-only" + object, "a.o", "describes no structs"},
		"split":             {"g++ -g -gsplit-dwarf" + object, "a.o", "-gsplit-dwarf"},
		"type sections":     {"g++ -gdwarf-4 -fdebug-types-section" + shared, "out", "-fdebug-types-section"},
		"bitcode":           {"clang++ -g -flto" + object, "a.o", "link-time"},
		"big-endian":        {"clang++ --target=powerpc64-linux-gnu -g" + object, "a.o", "big-endian"},
		"image with a PDB":  {windows + object + "; lld-link /dll /noentry /nodefaultlib /debug /out:out a.o", "out", "give its PDB"},
		"PDB without types": {"clang++ --target=x86_64-pc-windows-msvc" + object + "; lld-link /dll /noentry /nodefaultlib /debug /pdb:out a.o", "out", "holds no types"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := folderWith(t, "renderer.cpp", string(recorded(t, "renderer.cpp")))
			run(t, dir, c.commands)
			report, err := checkFile(rendererChecker(t), filepath.Join(dir, c.file))
			if c.refusal != "" {
				wantRefusal(t, err, strings.Split(c.refusal, ".*")...)
			} else if err != nil {
				t.Fatal(err)
			} else {
				wantRendererFindings(t, report, 27, 21)
			}
		})
	}
}

func wantRefusal(t *testing.T, err error, phrases ...string) {
	t.Helper()
	list, ok := errors.AsType[abi.Diagnostics](err)
	if !ok || list[0].Code != host.CodeUnreadable || list[0].Pos.File == "" {
		t.Fatalf("got %v, want a refusal", err)
	}
	text := list[0].Message + list[0].Fix
	for _, note := range list[0].Notes {
		text += note.Message
	}
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q does not say %q", text, phrase)
		}
	}
}

// TestBigObject rewrites the header of the recorded object as /bigobj has it.
func TestBigObject(t *testing.T) {
	small := recorded(t, "renderer.obj")
	count := binary.LittleEndian.Uint16(small[2:])
	big := append([]byte("\x00\x00\xff\xff\x02\x00\x64\x86\x00\x00\x00\x00\xc7\xa1\xba\xd1\xee\xba\xa9\x4b\xaf\x20\xfa\xf6\x6a\xa4\xdc\xb8"), make([]byte, 28)...)
	binary.LittleEndian.PutUint32(big[44:], uint32(count))
	big = append(big, small[20:]...)
	for i := range int(count) {
		start := big[56+40*i+20:]
		binary.LittleEndian.PutUint32(start, binary.LittleEndian.Uint32(start)+36)
	}
	report, err := rendererChecker(t).Check(host.NewFile("big.obj", big))
	if err != nil {
		t.Fatal(err)
	}
	wantRendererFindings(t, report, 25, 19)
}

func TestOtherLanguages(t *testing.T) {
	shader := shaderOf(t, "cbuffer Weather { float2 wind; float4 rainColor; };")
	for _, c := range []struct{ file, source, command, fix string }{
		{"a.c", "typedef struct { float wind[2], rain_color[4]; } Weather; Weather w;", "gcc -g -c a.c -o out", "float pad_rain_color[2];"},
		{"a.rs", "#[repr(C)] pub struct Weather { wind: [f32; 2], rain_color: [f32; 4] } #[no_mangle] pub fn f(w: &Weather) -> f32 { w.wind[0] + w.rain_color[0] }",
			"rustc -g --crate-type=rlib a.rs -o out", "pad_rain_color: [f32; 2],"},
		{"a.go", "package main\ntype Weather struct { Wind [2]float32; RainColor [4]float32 }\nvar W Weather\nfunc main() { println(&W) }", "go build -o out a.go", "pad_RainColor [2]float32"},
	} {
		t.Run(c.file, func(t *testing.T) {
			dir := folderWith(t, c.file, c.source)
			run(t, dir, c.command)
			if list := mustCheck(t, checkerOf(shader), filepath.Join(dir, "out")).Findings; len(list) != 1 || !strings.HasSuffix(list[0].Fix, ": "+c.fix) {
				t.Errorf("got %+v", []abi.Diagnostic(list))
			}
		})
	}
}

func TestRustEnumsAndGoBools(t *testing.T) {
	shader := shaderOf(t, "cbuffer Light { uint lightKind; float range; };")
	for _, c := range []struct{ file, source, command, want string }{
		{"a.rs", "#[repr(C)] pub struct Light { light_kind: Option<std::num::NonZeroU32>, range: f32 } #[no_mangle] pub fn f(_: &Light) {}",
			"rustc -g --crate-type=rlib a.rs -o out", "paired"},
		{"a.go", "package main\ntype Light struct { LightKind bool; Range float32 }\nvar L Light\nfunc main() { println(&L) }", "go build -o out a.go", ": LightKind uint32"},
	} {
		t.Run(c.file, func(t *testing.T) {
			dir := folderWith(t, c.file, c.source)
			run(t, dir, c.command)
			if got := summary(mustCheck(t, checkerOf(shader), filepath.Join(dir, "out"))); !strings.HasSuffix(got, c.want) {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestAFindingHasTheColumnThatClangLeavesOut(t *testing.T) {
	dir := folderWith(t, "host.cpp", "struct Weather {\n  float wind[2];\n  float tint[4];\n} w;")
	run(t, dir, compilers["clang"])
	list := mustCheck(t, checkerOf(shaderOf(t, "cbuffer Weather { float2 wind; float4 tint; };")), filepath.Join(dir, "out")).Findings
	if len(list) != 1 || list[0].Pos.Line != 3 || list[0].Pos.Column != 9 {
		t.Errorf("got %v", list)
	}
}

// Clang describes a class only in the unit that has its constructor.
func TestATypeThatAnotherUnitDefines(t *testing.T) {
	const vector = "namespace m { struct V { V(); int x, y; }; } namespace other { struct V { float x, y; }; }\n"
	dir := folderWith(t, "a.cpp", vector+"struct Weather { m::V wind; float wetness; } w; other::V v;", "b.cpp", vector+"m::V::V() {}")
	run(t, dir, "clang++ --target=x86_64-linux-gnu -g -Xclang -debug-info-kind=constructor -fPIC -c a.cpp b.cpp; ld.lld -shared a.o b.o -o out")
	for file, want := range map[string]abi.Code{"a.o": host.CodeNotChecked, "out": host.CodeType} {
		list := mustCheck(t, checkerOf(shaderOf(t, "cbuffer Weather { float2 wind; float wetness; };")), filepath.Join(dir, file)).Findings
		if len(list) != 1 || list[0].Code != want {
			t.Errorf("%s: got %v, want %s", file, list, want)
		}
	}
}

func TestAnEarlierLayoutInAPDBDoesNotHideTheCurrentOne(t *testing.T) {
	const compile = "clang++ --target=x86_64-pc-windows-msvc -g -gcodeview -c host.cpp "
	dir := folderWith(t, "host.cpp", "struct Fog { float density, height;\n#ifdef NOW\nfloat added;\n#endif\nfloat falloff; };\nFog NAME;")
	run(t, dir, compile+"-DNAME=a -o a.obj;"+compile+"-DNAME=b -DNOW -o b.obj; lld-link /dll /noentry /nodefaultlib /debug /pdb:out a.obj b.obj")
	shader := shaderOf(t, "struct Fog { float density, height, falloff; }; ConstantBuffer<Fog> fog;")
	for file, want := range map[string]int{"a.obj": 1, "out": 0} {
		if paired, _ := mustCheck(t, checkerOf(shader), filepath.Join(dir, file)).Coverage(); paired != want {
			t.Errorf("%s: %d structs are paired, want %d", file, paired, want)
		}
	}
}

func TestDamagedFiles(t *testing.T) {
	c := rendererChecker(t)
	for _, name := range []string{"renderer.o", "renderer.obj", "renderer.pdb"} {
		data := recorded(t, name)
		for size := 0; size < len(data); size += 1 + size/4 {
			_, err := c.Check(host.NewFile(name, data[:size]))
			wantRefusal(t, err)
		}
	}
	// The first member of Weather gets Weather as its type.
	object := recorded(t, "renderer.o")
	f, _ := elf.NewFile(bytes.NewReader(object))
	info, _ := f.DWARF()
	r := info.Reader()
	e, _ := r.Next()
	for e.Val(dwarf.AttrName) != "Weather" {
		e, _ = r.Next()
	}
	member, _ := r.Next()
	rest := object[f.Section(".debug_info").Offset+uint64(member.Offset):]
	at := bytes.Index(rest, binary.LittleEndian.AppendUint32(nil, uint32(member.Val(dwarf.AttrType).(dwarf.Offset))))
	binary.LittleEndian.PutUint32(rest[at:], uint32(e.Offset))
	_, err := c.Check(host.NewFile("cyclic.o", object))
	wantRefusal(t, err, "contains itself")
}

func TestCompilingAHeader(t *testing.T) {
	need(t, "g++", "clang++")
	dir := folderWith(t, "a.h", "#pragma once\n#include <v.h>\nstruct Weather { V wind; float tint[4]; };", "v.h", "struct V { V(); float v[SIZE]; };")
	c, header := checkerOf(shaderOf(t, "cbuffer Weather { float2 wind; float4 tint; };")), filepath.Join(dir, "a.h")
	for _, compiler := range []string{"", "clang++ -O1", "clang++ --driver-mode=cl"} {
		t.Setenv("CXX", compiler)
		t.Setenv("CXXFLAGS", "-DSIZE=2")
		f, err := host.Open(header, &host.Compiler{Flags: []string{"-I."}, Dir: dir})
		if err != nil {
			t.Fatalf("%s: %+v", compiler, []abi.Diagnostic(err.(abi.Diagnostics)))
		}
		if report, err := c.Check(f); err != nil || len(report.Findings) != 1 || report.Findings[0].Code != host.CodeOffset {
			t.Errorf("%s: got %v and %v", compiler, report, err)
		}
	}
	t.Setenv("CXX", "")
	_, err := checkFile(c, header)
	wantRefusal(t, err, "could not compile", "a.h:2", "v.h")
	_, err = host.Open(header, nil)
	wantRefusal(t, err, "compiled first")
	t.Setenv("CXX", filepath.Join(dir, "absent"))
	_, err = checkFile(c, header)
	wantRefusal(t, err, "set CXX")
}

func TestAFileOlderThanItsSource(t *testing.T) {
	for name, commands := range compilers {
		t.Run(name, func(t *testing.T) {
			dir := folderWith(t, "host.cpp", "#include \"v.h\"\nstruct Weather { V wind; } w;", "v.h", "struct V { float x, y; };")
			run(t, dir, commands)
			c, out := checkerOf(shaderOf(t, "cbuffer Weather { float2 wind; };")), filepath.Join(dir, "out")
			if list := mustCheck(t, c, out).Findings; len(list) != 0 {
				t.Error(list)
			}
			if err := os.Chtimes(filepath.Join(dir, "v.h"), time.Time{}, time.Now().Add(time.Hour)); err != nil {
				t.Fatal(err)
			}
			if list := mustCheck(t, c, out).Findings; len(list) != 1 || list[0].Code != host.CodeStale || list.Err() != nil || !strings.Contains(list[0].Message, "v.h") {
				t.Errorf("got %v", list)
			}
		})
	}
}

func TestPairingAndExcludingByHand(t *testing.T) {
	check := func(pairs map[string][]string, exclude ...string) string {
		c := rendererChecker(t)
		c.Pairs, c.Exclude = pairs, exclude
		report, err := c.Check(host.NewFile("a.pdb", recorded(t, "renderer.pdb")))
		if err != nil {
			return err.Error()
		}
		paired, total := report.Coverage()
		text := string(rune('0'+paired)) + "/" + string(rune('0'+total))
		for _, d := range report.Findings {
			text += " " + string(d.Code)
		}
		return text
	}
	for _, c := range [][2]string{
		{check(nil, "Weather", "particles"), "2/3"},
		{check(nil, "gfx::Part*", "Debug"), "3/4 host-offset"},
		{check(map[string][]string{"Debug": {"Vec4", "gfx::Vec3"}}, "Weather", "Particle"), "3/3 host-missing-member"},
		{check(map[string][]string{"Debug": {"Vec5"}}, "Weather", "Particle"), "2/3 host-pair"},
		{check(nil, "["), `error: the pattern "[" of structs to exclude is malformed`},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestWhatCouldNotBeCheckedIsSaid(t *testing.T) {
	stripped := &abi.Shader{File: "a.dxil", Missing: abi.MissingLayouts, Resources: []abi.Resource{{Kind: abi.KindCBuffer}}}
	for _, s := range []*abi.Shader{stripped, shaderOf(t, "cbuffer Unheard { float of; };")} {
		report, err := checkerOf(s).Check(host.NewFile("a.pdb", recorded(t, "renderer.pdb")))
		if err != nil || len(report.Findings) != 1 || report.Findings[0].Code != host.CodeNotChecked {
			t.Errorf("got %v and %v", report, err)
		}
	}
}

func TestUniversalBinary(t *testing.T) {
	dir := folderWith(t, "renderer.cpp", string(recorded(t, "renderer.cpp")))
	run(t, dir, "clang++ --target=arm64-apple-macos11 -g -c -fno-rtti renderer.cpp -o a.o")
	object, err := os.ReadFile(filepath.Join(dir, "a.o"))
	if err != nil {
		t.Fatal(err)
	}
	header, _ := binary.Append(nil, binary.BigEndian, [8]uint32{0xcafebabe, 1, 0x100000c, 0, 32, uint32(len(object)), 3})
	report, err := rendererChecker(t).Check(host.NewFile("universal", append(header, object...)))
	if err != nil {
		t.Fatal(err)
	}
	wantRendererFindings(t, report, 27, 21)
}
