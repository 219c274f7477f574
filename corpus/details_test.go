package corpus

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/check"
)

func TestStageStateAndUsedMembers(t *testing.T) {
	containerTwins(t, func(t *testing.T, r containerReader) {
		for line := range bytes.Lines(readFile(t, "details.ndjson")) {
			var c struct {
				Path     string
				Expected struct {
					abi.StageState
					UsedMembers, UnusedMembers []string
				}
			}
			if err := json.Unmarshal(line, &c); err != nil {
				t.Fatal(err)
			}
			want := c.Expected
			for _, opts := range []abi.Options{{}, {Usage: true}} {
				s := r.read(t, c.Path, opts)
				if got := (abi.StageState{Geometry: s.Geometry, Tessellation: s.Tessellation, Mesh: s.Mesh, WaveSize: s.WaveSize}); got != want.StageState {
					t.Errorf("%s has the state %+v, want %+v", c.Path, got, want.StageState)
				}
				for _, buffer := range s.Resources {
					for _, f := range buffer.Fields {
						name := buffer.Name + "." + f.Name
						used, unused := slices.Contains(want.UsedMembers, name), slices.Contains(want.UnusedMembers, name)
						if opts.Usage && name == "Decals.decalColors" { // The code shows that DXC's flag is wrong.
							used, unused = true, false
						}
						if used && f.Unused || unused && !f.Unused {
							t.Errorf("%s with %+v: %s is unused: %v", c.Path, opts, name, f.Unused)
						}
					}
				}
			}
		}
	})
}

func TestMembersInsideStructs(t *testing.T) {
	containerTwins(t, func(t *testing.T, r containerReader) {
		scene := r.read(t, "stages/members_of_struct.dxil", abi.Options{Usage: true}).Resources[0]
		var unused, indexed []string
		for m := range scene.Members() {
			if m.Unused {
				unused = append(unused, m.Path())
			}
			if m.DynamicIndex {
				indexed = append(indexed, m.Path())
			}
		}
		containerEqual(t, []string{"spare", "sun.angle", "lamps[0].radius"}, unused)
		containerEqual(t, []string{"lamps"}, indexed)
		containerEqual(t, true, scene.DynamicIndex)
	})
}

func TestFunctionsThatAreNotInlined(t *testing.T) {
	containerTwins(t, func(t *testing.T, r containerReader) {
		findings := func(names ...string) abi.Diagnostics {
			var libraries []*abi.Shader
			for _, name := range names {
				libraries = append(libraries, r.read(t, "stages/noinline_"+name+".dxil", abi.Options{Usage: true}))
			}
			_, list := check.Pipeline(libraries, check.Options{})
			return list
		}
		if got := findings("first", "second"); len(got) > 0 {
			t.Errorf("internal functions of one name draw:\n%v", got)
		}
		if got := findings("uncovered"); len(got) != 1 || got[0].Code != check.CodeNotCovered {
			t.Errorf("a resource of an internal function draws:\n%v", got)
		}
	})
}
