package subobject_test

import (
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/subobject"
)

func ExampleStore() {
	var store subobject.Store
	_, groupErr := store.AddHitGroup("Glass", abi.HitGroupTriangle, "GlassAnyHit", "GlassClosestHit", "")
	_, configErr := store.AddShaderConfig("Config", 32, 8)
	_, associationErr := store.AddAssociation("GlassConfig", "Config", "Glass")
	if err := errors.Join(groupErr, configErr, associationErr); err != nil {
		log.Fatal(err)
	}
	_, err := store.AddPipelineConfig("Config", 2)
	fmt.Println(err, errors.Is(err, subobject.ErrNameInUse))

	store.Remove("Config")
	for sub := range store.All() {
		fmt.Printf("%s: %v\n", sub.Name(), sub.Kind())
		if group, ok := sub.HitGroup(); ok {
			fmt.Printf("  closest hit %s\n", group.ClosestHit)
		}
	}
	// Output:
	// "Config": the name is in use true
	// Glass: HitGroup
	//   closest hit GlassClosestHit
	// GlassConfig: SubobjectToExportsAssociation
}

func ExampleStore_Load() {
	library, err := os.ReadFile("../../corpus/subobjects/material_library.dxil")
	if err != nil {
		log.Fatal(err)
	}
	var store subobject.Store
	if err := store.Load(library); err != nil {
		log.Fatal(err)
	}
	found, _ := store.Find("BrickShadowBinding")
	locals, exports, _ := found.Association()
	fmt.Printf("%d subobjects; %s serves %s\n", store.Len(), locals, exports.At(0))
	// Output: 110 subobjects; BrickLocals serves BrickShadowGroup
}

func ExampleStore_Clone() {
	var library, pipeline subobject.Store
	original, err := library.AddLocalRootSignature("Locals", []byte{1, 2, 3}, "SRV(t0)")
	if err != nil {
		log.Fatal(err)
	}
	clone, err := pipeline.Clone(original, "StoneLocals")
	if err != nil {
		log.Fatal(err)
	}
	library.Reset()
	blob, text, _ := clone.LocalRootSignature()
	fmt.Printf("%s %v %s\n", clone.Name(), blob, text)
	// Output: StoneLocals [1 2 3] SRV(t0)
}

func ExampleStore_List() {
	var host subobject.Store
	if _, err := host.AddPipelineConfig1("Pipeline", 2, abi.SkipProceduralPrimitives); err != nil {
		log.Fatal(err)
	}
	list, err := host.List()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(list[0].Name, list[0].Kind, list[0].MaxRecursionDepth)
	// Output: Pipeline RaytracingPipelineConfig1 2
}
