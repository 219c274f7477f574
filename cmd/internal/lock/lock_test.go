package lock

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/bindtable"
	"github.com/dxabi/dxabi/fast/resource"
)

// randomShader declares some of a few shared names, and is one that DXC accepts.
func randomShader(random *rand.Rand) *abi.Shader {
	for {
		var s abi.Shader
		for _, n := range random.Perm(12)[:random.IntN(8)] {
			r := abi.Resource{
				Name: fmt.Sprint("r", n), Class: abi.Class(n % 2), Register: abi.NoRegister, Unused: random.IntN(4) == 0,
				Count: []abi.Count{1, 1, 1, 1, 2, 5, abi.Unbounded}[random.IntN(7)],
				Space: []abi.Space{abi.NoSpace, abi.NoSpace, 1}[random.IntN(3)],
			}
			if random.IntN(4) == 0 {
				r.Register, r.Space, r.Unused = abi.Register(random.IntN(8)), abi.Space(random.IntN(2)), false
			}
			s.Resources = append(s.Resources, r)
		}
		if new(resource.Assigner).Assign(s.Resources, resource.Options{}) == nil {
			return &s
		}
	}
}

func pinAll(table *bindtable.Table, shaders []*abi.Shader) abi.Diagnostics {
	var summaries []Shader
	for i, s := range shaders {
		summaries = append(summaries, Summarize(fmt.Sprint(i), s))
	}
	return Pin(table, summaries, 0)
}

func TestEveryPermutationCompilesWithTheTable(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 1000 {
		shaders := make([]*abi.Shader, 1+random.IntN(4))
		for i := range shaders {
			shaders[i] = randomShader(random)
		}
		var table bindtable.Table
		if err := pinAll(&table, shaders).Err(); err != nil {
			t.Fatalf("round %d: %v", round, err)
		}
		for _, s := range shaders {
			resources := slices.Clone(s.Resources)
			for i := range resources {
				if resources[i].Unused = false; resources[i].Binding != abi.BindingExplicit {
					resources[i].Register = abi.NoRegister
				}
			}
			table.Apply(resources)
			if conflicts := new(resource.Assigner).Assign(resources, resource.Options{}); conflicts != nil {
				t.Fatalf("round %d: %v", round, conflicts[0].Diagnostic(resources))
			}
			for i, r := range resources {
				was := s.Resources[i]
				moved := len(shaders) == 1 && !was.Unused && (r.Register != was.Register || r.Space != was.Space)
				if r.Binding == abi.BindingPredicted || moved {
					t.Fatalf("round %d: %+v was %+v", round, r, was)
				}
			}
		}
		before, _ := table.AppendCSV(nil)
		slices.Reverse(shaders)
		diagnostics := pinAll(&table, shaders)
		if after, _ := table.AppendCSV(nil); string(after) != string(before) || diagnostics.Err() != nil {
			t.Fatalf("round %d: a second run turns\n%s\ninto\n%s\n%v", round, before, after, diagnostics)
		}
	}
}

func TestNamesThatATableCannotHold(t *testing.T) {
	var table bindtable.Table
	diagnostics := pinAll(&table, []*abi.Shader{{Resources: []abi.Resource{{Name: "=1+1", Count: 1}, {Name: "a;b", Register: 1, Count: 1}}}})
	if len(diagnostics) != 2 || diagnostics[0].Code != CodeCannotPin || table.Len() != 0 {
		t.Errorf("%d rows, and %v", table.Len(), diagnostics)
	}
}
