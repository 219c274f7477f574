package corpus

import (
	"bytes"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/subobject"
	refsubobject "github.com/dxabi/dxabi/ref/subobject"
)

func TestSubobjectStores(t *testing.T) {
	type store interface {
		Load([]byte) error
		List() ([]abi.Subobject, error)
	}
	eachCase(t, "subobjects/*.dxil", func(t *testing.T, path string) {
		for _, s := range []store{new(refsubobject.Store), new(subobject.Store)} {
			if err := s.Load(readFile(t, path)); err != nil {
				t.Fatalf("%T: %v", s, err)
			}
			list, err := s.List()
			if err != nil {
				t.Fatalf("%T: %v", s, err)
			}
			answer := sibling(path, ".json")
			if !exists(answer) {
				if len(list) == 0 {
					t.Errorf("%T: no subobjects", s)
				}
			} else if bytes.Contains(readFile(t, answer), []byte(`"subobjects"`)) || len(list) > 0 {
				matchAnswer(t, path, map[string]any{"subobjects": list}, "stage", "model", "resources", "functions", "ops", "heap")
			}
		}
	})
}
