package abi_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
)

func terrain(r *fast.Reflector) *abi.Shader {
	data, err := os.ReadFile("../../corpus/layout/struct_nested.dxil")
	if err != nil {
		log.Fatal(err)
	}
	shader, err := r.Reflect(data)
	if err != nil {
		log.Fatal(err)
	}
	return shader
}

func ExampleShader_Clone() {
	var r fast.Reflector
	kept := terrain(&r).Clone()
	r.Reflect(nil) // ends the life of the first result, but not of its clone
	for _, resource := range kept.Resources {
		fmt.Println(resource.Registers(), resource.TypeName(), resource.Name)
	}
	// Output: b0 cbuffer TerrainMaterial
}

func ExampleShader_MarshalJSON() {
	text, err := json.Marshal(abi.Shader{Stage: abi.StageCompute, Threads: [3]uint32{8, 8, 1}})
	fmt.Println(string(text), err)
	// Output: {"version":1,"revision":1,"stage":"compute","threads":[8,8,1]} <nil>
}

func ExampleShader_UnmarshalJSON() {
	var shader abi.Shader
	if err := json.Unmarshal([]byte(`{"version":1,"stage":"pixel","model":"6.6"}`), &shader); err != nil {
		log.Fatal(err)
	}
	fmt.Println(shader.Stage, shader.Model.AtLeast(6, 2))

	err := json.Unmarshal([]byte(`{"version":99}`), &shader)
	fmt.Println(errors.Is(err, abi.ErrFormatVersion))
	// Output:
	// pixel true
	// true
}

func ExampleShader_Printable() {
	t := abi.Type{Scalar: abi.ScalarFloat32}
	for range 20 { // a million members as a tree
		t = abi.Type{Struct: &abi.Struct{Fields: []abi.Field{{Name: "a", Type: t}, {Name: "b", Type: t}}}}
	}
	shader := abi.Shader{Types: []abi.DataType{{Name: "Huge", Type: t}}}
	err := shader.Printable()
	fmt.Println(errors.Is(err, abi.ErrLimit), err)
	// Output: true with "Huge" there are more than 250000 members to write out, which is the limit
}

// A host can keep the hash of the layout that it was built for, and compare it on loading a shader.
func ExampleResource_LayoutHash() {
	buffer := &terrain(new(fast.Reflector)).Resources[0]
	builtFor := buffer.LayoutHash()
	buffer.Register++
	fmt.Println(buffer.LayoutHash() == builtFor)
	buffer.Fields[0].Offset += 4
	fmt.Println(buffer.LayoutHash() == builtFor)
	// Output:
	// true
	// false
}

func ExampleDiagnostics_Err() {
	pos := abi.Position{File: "sky.hlsl", Line: 3, Column: 7}
	list := abi.Diagnostics{{Severity: abi.SeverityWarning, Pos: pos, Message: "doubtful"}}
	fmt.Println(list.Err())

	list = append(list, abi.Diagnostic{Severity: abi.SeverityError, Pos: pos, Message: "wrong"})
	fmt.Println(list.Err())
	// Output:
	// <nil>
	// sky.hlsl:3:7: warning: doubtful
	// sky.hlsl:3:7: error: wrong
}

func ExampleFormatError() {
	var err error = &abi.FormatError{Fault: abi.FaultLimit, Part: abi.FourCC{'R', 'D', 'A', 'T'}, Offset: 8, Detail: "too many names"}
	fmt.Println(err)
	fmt.Println(errors.Is(err, abi.ErrLimit))
	// Output:
	// RDAT+0x8: over the limit: too many names
	// true
}
