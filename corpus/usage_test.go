package corpus

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/dxabi/dxabi/fast/hlsl"
)

func TestSourceUsesWhatDXCKeeps(t *testing.T) {
	type usage struct{ UsedResources, UsedMembers, UnusedMembers []string }
	var r hlsl.Reflector
	for _, path := range glob(t, "usage/*.hlsl") {
		var want, got usage
		if err := json.Unmarshal(readFile(t, sibling(path, ".used")), &want); err != nil {
			t.Fatal(err)
		}
		s, diags := reflectSource(t, &r, path)
		if s == nil || s.Approximate {
			t.Fatalf("%s is refused or approximate: %v", path, diags)
		}
		for _, resource := range s.Resources {
			if resource.Unused {
				continue
			}
			got.UsedResources = append(got.UsedResources, resource.Name)
			for _, f := range resource.Fields {
				list := &got.UsedMembers
				if f.Unused {
					list = &got.UnusedMembers
				}
				*list = append(*list, resource.Name+"."+f.Name)
			}
		}
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.SortSlices(func(a, b string) bool { return a < b })); diff != "" {
			t.Errorf("%s (-want +got):\n%s", path, diff)
		}
	}
}
