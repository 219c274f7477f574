package corpus

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/diff"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func reflectWhole(t *testing.T, path string) *abi.Shader {
	t.Helper()
	shader, err := new(fast.Reflector).ReflectWith(readFile(t, path), abi.Options{Ops: true, Heap: true, Usage: true, Digest: true})
	if err != nil {
		t.Fatal(err)
	}
	return shader
}

func diffsClean(t *testing.T, a, b *abi.Shader) {
	t.Helper()
	for _, pair := range [][2]*abi.Shader{{a, b}, {b, a}} {
		report, err := diff.Shaders(pair[0], pair[1])
		if err != nil {
			t.Fatal(err)
		}
		for _, change := range report.Changes {
			t.Errorf("from %v to %v: %v", pair[0].Origin, pair[1].Origin, change)
		}
	}
}

func TestSavedJSONReadsBackWholeAndDiffsClean(t *testing.T) {
	eachCase(t, "*/*.dxil", func(t *testing.T, path string) {
		shader, saved := reflectWhole(t, path), new(abi.Shader)
		text, err := json.Marshal(shader)
		if err == nil {
			err = json.Unmarshal(text, saved)
		}
		if err != nil {
			t.Fatal(err)
		}
		if d := cmp.Diff(shader, saved, cmpopts.EquateEmpty()); d != "" {
			t.Errorf("read back differently:\n%s", d)
		}
		diffsClean(t, shader, saved)
	})
}

// Every build of a shader, stripped or not, has the same interface.
func TestBuildsDiffClean(t *testing.T) {
	eachCase(t, "containers/*_unsigned.dxil", func(t *testing.T, path string) {
		for _, other := range glob(t, strings.TrimSuffix(path, "unsigned.dxil")+"*.dxil") {
			t.Log(other)
			build := reflectWhole(t, other)
			if build.Stage == abi.StageLibrary && strings.Contains(other, "validator_1_") {
				build.Features ^= abi.FeatureUAVsAtEveryStage // which older validators ask of a library with a UAV
			}
			diffsClean(t, reflectWhole(t, path), build)
		}
	})
}

func TestSourceDiffsCleanAgainstItsContainer(t *testing.T) {
	eachCompiledSource(t, func(t *testing.T, path string, source *abi.Shader) {
		diffsClean(t, reflectWhole(t, sibling(path, ".dxil")), source)
	})
}
