package corpus

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/check"
	"github.com/dxabi/dxabi/fast/hlsl"
	"github.com/dxabi/dxabi/ref"
)

// A vulkanAnswer is the contents of a .vk file.
type (
	vulkanAnswer struct {
		Resources       []vulkanResource
		Inputs, Outputs map[string]uint32
	}
	vulkanResource struct {
		Name    string
		Vulkan  abi.VulkanBinding
		Stride  uint32
		Element *vulkanField
		Fields  []vulkanField
	}
	vulkanField struct {
		Name                         string
		Offset, Stride, MatrixStride uint32
		Fields                       []vulkanField
	}
)

func vulkanFields(fields []abi.Field) (list []vulkanField) {
	for _, f := range fields {
		out := vulkanField{Name: f.Name, Offset: f.Offset, Stride: f.Type.Stride, MatrixStride: f.Type.MatrixStride}
		if f.Base {
			out.Name = ""
		}
		if f.Type.Struct != nil {
			out.Fields = vulkanFields(f.Type.Struct.Fields)
		}
		if !f.Joined { // A module has one member for the bitfields that share an integer.
			list = append(list, out)
		}
	}
	return list
}

func matchVulkanAnswer(t *testing.T, path string, shader *abi.Shader) {
	t.Helper()
	var want, got vulkanAnswer
	err := json.Unmarshal(readFile(t, sibling(path, ".vk")), &want)
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range shader.Resources {
		if r.Unused || r.Class == abi.ClassSampler && r.Vulkan.Type == abi.DescriptorCombinedImageSampler {
			continue
		}
		out := vulkanResource{Name: r.Name, Vulkan: r.Vulkan, Stride: r.Stride, Fields: vulkanFields(r.Fields)}
		out.Vulkan.InputAttachment = abi.Optional{}
		if len(r.Fields) == 1 && r.Fields[0].Name == r.Name {
			out.Fields = out.Fields[0].Fields
		}
		if r.Kind == abi.KindStructuredBuffer {
			out.Element = &vulkanFields([]abi.Field{{Type: *r.Element}})[0]
			out.Element.MatrixStride = 0
		}
		got.Resources = append(got.Resources, out)
	}
	byName := cmpopts.SortSlices(func(a, b vulkanResource) bool { return a.Name < b.Name })
	if diff := cmp.Diff(want.Resources, got.Resources, byName, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	matchLocations(t, want.Inputs, shader.Inputs)
	matchLocations(t, want.Outputs, shader.Outputs)
}

func matchLocations(t *testing.T, want map[string]uint32, rows []abi.SignatureElement) {
	t.Helper()
	got := map[string]abi.Optional{}
	for _, row := range rows {
		got[fmt.Sprint(row.Semantic, row.Index)] = row.Location
	}
	for semantic, location := range want {
		if strings.TrimRight(semantic, "0123456789") == semantic {
			semantic += "0"
		}
		if got[semantic] != abi.Some(location) {
			t.Errorf("%s is at %v, want location %d", semantic, got[semantic], location)
		}
	}
}

func TestSPIRVModules(t *testing.T) {
	eachCase(t, "vulkan/*.spv", func(t *testing.T, path string) {
		for _, reflect := range []func([]byte) (*abi.Shader, error){ref.Reflect, fast.Reflect} {
			shader, err := reflect(readFile(t, path))
			if err != nil {
				t.Fatal(err)
			}
			matchVulkanAnswer(t, path, shader)
		}
	})
}

// TestVulkanSources holds each source to DXC's answer, and its buffers to all that the
// reader of modules finds in DXC's.
func TestVulkanSources(t *testing.T) {
	eachCase(t, "vulkan/*.hlsl", func(t *testing.T, path string) {
		source, err := hlsl.Reflect(nil, path, dxcArgs(t, path)...)
		if err != nil {
			t.Fatal(err)
		}
		matchVulkanAnswer(t, path, source)
		module, err := fast.Reflect(readFile(t, sibling(path, ".spv")))
		if err != nil {
			t.Fatal(err)
		}
		for _, want := range module.Resources {
			got := source.FindResource(want.Name)
			if got == nil || got.Class != want.Class || got.Kind != want.Kind || got.Count != want.Count || got.Size != want.Size || got.Vulkan != want.Vulkan {
				t.Errorf("got %+v, want %+v", got, want)
			}
		}
		for _, d := range check.Shader(source, check.Options{}) {
			if d.Code == check.CodeVulkanLayout {
				t.Errorf("DXC's validation accepts the module, but: %v", d.Message)
			}
		}
	})
}
