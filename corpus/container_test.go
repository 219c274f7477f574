package corpus

import (
	"testing"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
)

func TestContainerAnswers(t *testing.T) {
	var r fast.Reflector
	for _, pattern := range []string{"*/*.dxil", "*/*/*.dxil"} {
		eachCase(t, pattern, func(t *testing.T, path string) {
			s, err := r.ReflectWith(readFile(t, path), abi.Options{Ops: true, Heap: true})
			if err != nil {
				t.Fatal(err)
			}
			if exists(sibling(path, ".json")) {
				matchAnswer(t, path, s)
			}
		})
	}
}
