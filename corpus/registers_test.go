package corpus

import (
	"slices"
	"testing"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl"
	refbindtable "github.com/dxabi/dxabi/ref/bindtable"
	refresource "github.com/dxabi/dxabi/ref/resource"
)

// The front end assigns registers with fast/, and is held to DXC elsewhere. This
// takes away the registers that it gave, and holds ref/ to DXC's containers.
func TestRefAssignsRegistersAsDXCDoes(t *testing.T) {
	for _, folder := range []string{"bindings", "resources"} {
		eachCase(t, folder+"/*.hlsl", func(t *testing.T, path string) {
			opts, err := hlsl.ParseArgs(dxcArgs(t, path), nil)
			if err != nil {
				t.Fatal(err)
			}
			declared, diagnostics := reflectSource(t, new(hlsl.Reflector), path)
			compiled, err := new(fast.Reflector).Reflect(readFile(t, sibling(path, ".dxil")))
			if declared == nil || err != nil {
				t.Fatal(diagnostics, err)
			}
			resources := declared.Resources
			for i := range resources {
				if b := resources[i].Binding; b == abi.BindingPredicted || b == abi.BindingTable && opts.BindingTable != "" {
					resources[i].Register = abi.NoRegister
				}
			}
			if opts.BindingTable != "" {
				table, _ := refbindtable.Parse("", readFile(t, folder+"/"+opts.BindingTable), refbindtable.Strict)
				table.Apply(resources)
			}
			conflicts := refresource.Assign(resources, refresource.Options{
				Library: opts.Stage == abi.StageLibrary, LegacyResourceReservation: opts.LegacyResourceReservation,
				AutoBindingSpace: opts.AutoBindingSpace, HasAutoBindingSpace: opts.HasAutoBindingSpace,
			})
			for _, want := range compiled.Resources {
				if len(conflicts) > 0 || !slices.ContainsFunc(resources, func(r abi.Resource) bool {
					return r.Name == want.Name && r.Class == want.Class && r.Space == want.Space && r.Register == want.Register
				}) {
					t.Errorf("%s is not at %s, space %d; conflicts: %v", want.Name, want.Registers(), want.Space, conflicts)
				}
			}
		})
	}
}
