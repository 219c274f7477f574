package diagram

import (
	"encoding/xml"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/cmd/internal/display"
	"github.com/dxabi/dxabi/fast/abi"
)

// drawComparisons gives them as text and as SVG, which must parse.
func drawComparisons(t *testing.T, list []Comparison) (text, svg string) {
	t.Helper()
	var plain, image strings.Builder
	if err1, err2 := WriteComparisonText(display.NewWriter(&plain, display.Plain), list), WriteComparisonSVG(&image, list); err1 != nil || err2 != nil {
		t.Fatal(err1, err2)
	}
	if err := xml.Unmarshal([]byte(image.String()), new(struct{})); err != nil {
		t.Fatal(err)
	}
	return plain.String(), image.String()
}

func TestComparisonMarksWhatMoved(t *testing.T) {
	vector := abi.Type{Scalar: abi.ScalarFloat32, Columns: 3, Size: 12}
	left := bufferOf(16, abi.Field{Name: "range", Type: float}, abi.Field{Name: "color", Offset: 4, Type: vector})
	right := bufferOf(28, abi.Field{Name: "range", Type: float}, abi.Field{Name: "color", Offset: 16, Type: vector})
	list, err := Compare(left, right, "Direct3D", "Vulkan")
	if err != nil {
		t.Fatal(err)
	}
	text, svg := drawComparisons(t, list)
	const want = `cbuffer B (b0): the layouts differ
      Direct3D: 16 bytes                                  Vulkan: 28 bytes
    0 │ range     │ color float3                      │ ! │ range     │░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░│ color
   16                                                   ! │ color float3                      │             color
  color (float3) is at 4 in Direct3D and at 16 in Vulkan.
`
	if text != want || strings.Count(svg, `stroke="#dc2626"`) != 2 {
		t.Errorf("got:\n%s\n%s", text, svg)
	}
	list, _ = Compare(left, left, "a", "<b>\x1b")
	if text, svg := drawComparisons(t, list); !strings.Contains(text, "the layouts agree") || strings.ContainsAny(text, "!\x1b") || strings.Contains(svg, "#dc2626") {
		t.Errorf("got:\n%s\n%s", text, svg)
	}
}

func TestComparisonLinesUpFoldsOfDifferentLength(t *testing.T) {
	array := func(stride uint32) *abi.Shader {
		typ := abi.Type{Scalar: abi.ScalarFloat32, Dims: []uint32{64}, Stride: stride, Size: 63*stride + 4}
		return bufferOf(64*stride, abi.Field{Name: "w", Type: typ})
	}
	list, _ := Compare(array(16), array(4), "wide", "tight")
	text, _ := drawComparisons(t, list)
	if strings.Count(text, "\n") != 8 || !strings.Contains(text, "  240 │ ⋮ ") || !strings.Contains(text, "w[1] (float) is at 16 in wide and at 4 in tight.") {
		t.Error(text)
	}
}

func TestUnusedMembersAreDimmed(t *testing.T) {
	inner := abi.Type{Size: 4, Struct: &abi.Struct{Size: 4, Fields: []abi.Field{{Name: "idle", Type: float}}}}
	s := bufferOf(32, abi.Field{Name: "busy", Type: float}, abi.Field{Name: "outer", Offset: 16, Type: inner, Unused: true})
	var text strings.Builder
	if err := WriteText(display.NewWriter(&text, display.ANSI), []*abi.Shader{s}); err != nil {
		t.Fatal(err)
	}
	_, svg, _ := draw(t, s)
	if !strings.Contains(text.String(), display.ANSI(display.Dim, " .idle")) || strings.Contains(text.String(), display.ANSI(display.Dim, " busy")) || strings.Count(svg, "opacity") != 1 {
		t.Errorf("got:\n%q\n%s", text.String(), svg)
	}
}
