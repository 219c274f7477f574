package diff_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
)

// vulkanCase gives a source of the corpus, and the module that DXC made of it.
func vulkanCase(t *testing.T, name string) (string, *abi.Shader) {
	t.Helper()
	source, err := os.ReadFile("../../corpus/vulkan/" + name + ".hlsl")
	if err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile("../../corpus/vulkan/" + name + ".spv")
	if err != nil {
		t.Fatal(err)
	}
	module, err := fast.Reflect(data)
	if err != nil {
		t.Fatal(err)
	}
	return string(source), module
}

func changesOnly(list []string) []string {
	return slices.DeleteFunc(list, func(line string) bool { return strings.HasPrefix(line, "?") })
}

func TestASourceEqualsItsModule(t *testing.T) {
	text, module := vulkanCase(t, "spelled_differently")
	for _, source := range []*abi.Shader{
		reflectSource(t, text, "-T vs_6_0 -spirv -fspv-flatten-resource-arrays"),
		reflectSource(t, strings.NewReplacer("styles[2]", "styles", "styles[0]", "styles", "styles[1]", "styles").Replace(text), "-T vs_6_0"),
	} {
		if source.Target == abi.TargetDirect3D { // Buffers are matched by name.
			source.Resources[0].Name, source.Resources[0].Fields[0].Name = "styles[0]", "styles[0]"
		}
		if got := changesOnly(append(lines(t, source, module), lines(t, module, source)...)); len(got) > 0 {
			t.Errorf("for %v: %q", source.Target, got)
		}
	}
}

func TestABitfieldThatVulkanDoesNotPackHasMoved(t *testing.T) {
	text, module := vulkanCase(t, "bitfields")
	got := lines(t, reflectSource(t, text, "-T cs_6_0"), module)
	if !strings.Contains(got[0], "list[].c") || !strings.Contains(got[0], "moved from offset 0, bit 24 to 4") {
		t.Errorf("got %q", got)
	}
}
