package diagram

import (
	"bytes"
	"encoding/xml"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/cmd/internal/display"
	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
)

const root = "../../.."

func reflectFile(t *testing.T, path string) *abi.Shader {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	s, err := new(fast.Reflector).Reflect(data)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// draw gives a shader as text and as SVG, with the words in the SVG, which must parse.
func draw(t *testing.T, s *abi.Shader) (text, svg, words string) {
	t.Helper()
	var plain, image bytes.Buffer
	out := display.NewWriter(&plain, display.Plain)
	if err1, err2 := WriteText(out, []*abi.Shader{s}), WriteSVG(&image, []*abi.Shader{s}); err1 != nil || err2 != nil {
		t.Fatal(err1, err2)
	}
	var found strings.Builder
	for d := xml.NewDecoder(bytes.NewReader(image.Bytes())); ; {
		token, err := d.Token()
		if err == io.EOF {
			return plain.String(), image.String(), found.String()
		} else if err != nil {
			t.Fatal(err)
		}
		if chars, ok := token.(xml.CharData); ok {
			found.Write(chars)
		}
	}
}

func bufferOf(size uint32, fields ...abi.Field) *abi.Shader {
	return &abi.Shader{Resources: []abi.Resource{{Name: "B", Class: abi.ClassCBV, Kind: abi.KindCBuffer, Count: 1, Size: size, Fields: fields}}}
}

var float = abi.Type{Scalar: abi.ScalarFloat32, Size: 4}

func TestTheManualsImageIsCurrent(t *testing.T) {
	want, err := os.ReadFile(root + "/docs/layout.svg")
	if err != nil {
		t.Fatal(err)
	}
	if _, svg, _ := draw(t, reflectFile(t, root+"/corpus/examples/frame.dxil")); svg != strings.ReplaceAll(string(want), "\r\n", "\n") {
		t.Error("run: dxabi layout --svg -o docs/layout.svg corpus/examples/frame.dxil")
	}
}

// TestRowsAccountForEveryByte adds up the cells of real buffers, to hold them
// against the totals, which are worked out apart.
func TestRowsAccountForEveryByte(t *testing.T) {
	paths, _ := filepath.Glob(root + "/corpus/[lr]a*/*.dxil")
	orders := 0
	for _, path := range paths {
		advice := newAdviser()
		for _, sub := range subjects(reflectFile(t, path)) {
			checkRows(t, path, sub.fields, sub.size)
			for _, o := range advice.orders(sub) {
				if o.fields == nil {
					continue
				}
				orders++
				checkRows(t, path, o.fields, o.size)
				if used := (usedBytes{}); o.size >= sub.size || len(o.fields) != len(sub.fields) || used.ofFields(o.fields) > used.ofFields(sub.fields) {
					t.Errorf("%s: %s in the order %v is not the same members in less room", path, sub.name, o.names)
				}
			}
		}
	}
	if orders == 0 {
		t.Error("no buffer has a smaller order")
	}
}

func checkRows(t *testing.T, path string, fields []abi.Field, size uint32) {
	t.Helper()
	rows := newDrawing().spans(fields, nil).rows(size)
	var drawn [elided + 1]uint64
	for i, r := range rows {
		end := uint64(size)
		if i+1 < len(rows) {
			end = rows[i+1].offset
		}
		at := r.offset
		for _, c := range r.cells {
			n := uint64(c.to - c.from)
			if r.fold != "" {
				n = end - at
			}
			drawn[c.kind], at = drawn[c.kind]+n, at+n
		}
		if at != end {
			t.Errorf("%s: the row at %d ends at %d, not %d", path, r.offset, at, end)
		}
	}
	if used := (usedBytes{}).ofFields(fields); used < drawn[value] || used > drawn[value]+drawn[elided] {
		t.Errorf("%s: %d bytes are used, but %d are drawn and %d folded", path, used, drawn[value], drawn[elided])
	}
}

func TestNamesStayText(t *testing.T) {
	const name = "</text><a>&\x1b[2J\u202e\xff"
	inner := abi.Type{Size: 4, Struct: &abi.Struct{Name: name, Size: 4, Fields: []abi.Field{{Name: name, Type: float}}}}
	s := bufferOf(48, abi.Field{Name: name, Type: float}, abi.Field{Name: name, Offset: 16, Type: inner}, abi.Field{Name: name, Offset: 32, BitWidth: 1, Type: float})
	s.Resources[0].Name, s.Types = name, []abi.DataType{{Name: name, Type: inner}}
	text, svg, words := draw(t, s)
	if strings.ContainsAny(text+svg, "\x1b\u202e") || strings.Contains(svg, "<a>") || !strings.Contains(words, display.Safe(name)) {
		t.Errorf("a name got out:\n%s\n%s", text, svg)
	}
}

func TestHugeTypesAreFolded(t *testing.T) {
	array := abi.Type{Scalar: abi.ScalarFloat32, Dims: []uint32{1 << 10, 1 << 10}, Stride: 16, Size: 1<<24 - 12}
	text, _, _ := draw(t, bufferOf(1<<30, abi.Field{Name: "big", Type: array}, abi.Field{Name: "far", Offset: 1<<30 - 4, Type: float}))
	if strings.Count(text, "\n") > 10 || !strings.Contains(text, "big[0][2] to [1023][1022]: 1048573 more elements") || !strings.Contains(text, "66060287 rows of padding") {
		t.Error(text)
	}
}

func TestDrawingStopsAtTheLimit(t *testing.T) {
	typ := float
	for range 17 { // 3¹⁷ floats, none of them in a long array
		inner := &abi.Struct{Size: typ.Size, Fields: []abi.Field{{Name: "m", Type: typ}}}
		typ = abi.Type{Struct: inner, Dims: []uint32{3}, Stride: typ.Size, Size: 3 * typ.Size}
	}
	s := &abi.Shader{Types: slices.Repeat([]abi.DataType{{Name: "T", Type: typ}}, 50)}
	var text bytes.Buffer
	out := display.NewWriter(&text, display.Plain)
	if err := WriteText(out, []*abi.Shader{s}); err != nil {
		t.Fatal(err)
	}
	if lines, notes := strings.Count(text.String(), "\n"), strings.Count(text.String(), "past the limit of 20000 values"); lines > abi.MaxDrawnValues || notes != 50 {
		t.Errorf("%d lines with %d notes of the limit", lines, notes)
	}
}

// Saved JSON may say anything.
func TestNonsenseOffsetsAreDrawnWithinTheBuffer(t *testing.T) {
	s := bufferOf(32,
		abi.Field{Name: "late", Offset: math.MaxUint32, Type: float},
		abi.Field{Name: "flat", Type: abi.Type{Scalar: abi.ScalarFloat32, Dims: []uint32{0, math.MaxUint32}, Size: 8}},
		abi.Field{Name: "same", Type: abi.Type{Scalar: abi.ScalarFloat64, Dims: []uint32{math.MaxUint32}, Size: math.MaxUint32}},
		abi.Field{Name: "vast", Offset: 3, Type: abi.Type{Scalar: abi.ScalarFloat32, Major: abi.MajorRow, Rows: 65535, Columns: 65535, Size: 1}})
	if text, _, _ := draw(t, s); strings.Count(text, "\n") != 4+2 { // the last two tell of overlaps
		t.Error(text)
	}
}

func TestAHiddenMemberIsNamed(t *testing.T) {
	pair := abi.Type{Scalar: abi.ScalarFloat32, Columns: 2, Size: 8}
	text, _, words := draw(t, bufferOf(16, abi.Field{Name: "y", Offset: 4, Type: float}, abi.Field{Name: "xy", Type: pair}))
	for _, drawn := range []string{text, words} {
		if !strings.Contains(drawn, "y (4 bytes at 4) overlaps xy.") || strings.Contains(drawn, "4 of them padding") {
			t.Errorf("got:\n%s", drawn)
		}
	}
}
