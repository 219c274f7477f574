package input

import (
	"fmt"
	"strings"
	"testing"
)

var headerCases = []struct{ what, text, want string }{
	{"dxc", "#if 0\n; it's { 1, 2 } \"x\n%0 = type { [4 x i32] }\n#endif\n\nconst unsigned char g_main[] = {\n 0x44, 0x58, 0x42, 0x43, 0x01,\n 0xff\n};", "g_main=44584243 01ff"},
	{"fxc", "#if 0\n// 68, 88, 66, 67, 1\ndcl_immediateConstantBuffer { { 1.5, 0, 0, 0} }\nmov r0.x, cb0[1].y\n#endif\r\nconst BYTE g_PS[] =\r\n{\r\n     68,  88,  66,  67,   0, \r\n    255\r\n};", "g_PS=44584243 00ff"},
	{"xxd", "unsigned char a_dxil[] = {\n  0x44, 0x58, 0x42, 0x43, 0x07\n};\nunsigned int a_dxil_len = 5;\n", "a_dxil=44584243 07"},
	{"xxd from a pipe", "  0x44, 0x58, 0x42, 0x43, 0x07\n", "=44584243 07"},
	{"words", "static const DWORD ps[2] = {0x43425844u, /* x */ 0X0A0B0C0DUL,};", "ps=44584243 0d0c0b0a"},
	{"plain and other spellings mixed", "char m[] = {68,88,66,67,0x0A,010,10,0x1,0xfFu,255 ,0,0,0};", "m=44584243 0a080a01ffff000000"},
	{"signed", "const char s[] = {68, 88, 66, 67, -1};", "s=44584243 ff"},
	{"other bases", "char o[] = {0104, 0b1011000, 66ull, /**/67, 0, 0L}; // /*", "o=44584243 0000"},
	{"not a number", "char a[] = {68, 88, 66, 67, 1, 09};\nchar b[] = {68, 88, 66, 67, 1, 0xg};", "a=f.h:1:34: error: the array does not go on with a number, a comma or '}' here;b=f.h:2:35: error: the array does not go on with a number, a comma or '}' here"},
	{"several", "int n[] = {1, 2, 3, 4, 5};\nchar a[SIZE] = {68,88,66,67,1}, b[] = {0x53,0x54,0x41,0x54,2};", "a=44584243 01;b=53544154 02"},
	{"std::array", "constexpr std::array<uint8_t, 5> code{{68, 88, 66, 67, 9}};", "code=44584243 09"},
	{"only the magic number", "#define MAGIC 0x43425844\nchar m[] = {68, 88, 66, 67};", ""},
	{"a part of a damaged container", "char a[] = {69, 88, 66, 67, 0, 83, 84, 65, 84, 1};", ""},
	{"cut short", "char a[] = {68, 88, 66, 67, 1,\n 2,", "a=f.h:2:4: error: the array does not go on with a number, a comma or '}' here"},
	{"a macro inside", "char a[] = {68, 88, 66, 67, 1, MORE};", "a=f.h:1:32: error: the array does not go on with a number, a comma or '}' here"},
	{"not a byte", "char a[] = {68, 88, 66, 67, 1, 256};", "a=f.h:1:35: error: 256 does not fit in an element of this array"},
}

func TestArraysIn(t *testing.T) {
	for _, c := range headerCases {
		var got []string
		arrays, _ := arraysIn("f.h", []byte(c.text))
		for _, a := range arrays {
			if a.err != nil {
				got = append(got, fmt.Sprintf("%s=%v", a.name, a.err))
			} else {
				got = append(got, fmt.Sprintf("%s=%x %x", a.name, a.data[:4], a.data[4:]))
			}
		}
		if got := strings.Join(got, ";"); got != c.want {
			t.Errorf("%s: got %q, want %q", c.what, got, c.want)
		}
	}
}

// FuzzHeader checks that an array is found whole after any text that leaves no comment open.
func FuzzHeader(f *testing.F) {
	for _, c := range headerCases {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, before string) {
		arrays, _ := arraysIn("f.h", []byte(before+"\n*/;\nchar last[] = {68, 88, 66, 67, 5};"))
		if len(arrays) == 0 || arrays[len(arrays)-1].name != "last" || string(arrays[len(arrays)-1].data) != "DXBC\x05" {
			t.Errorf("got %+v", arrays)
		}
	})
}

func BenchmarkHeader(b *testing.B) {
	text := []byte("char a[] = {68, 88, 66, 67, " + strings.Repeat("0x1f, 0xa0, 0x00,\n", 100_000) + "};")
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if arrays, _ := arraysIn("f.h", text); len(arrays[0].data) != 300_004 {
			b.Fatal(arrays[0].err)
		}
	}
}
