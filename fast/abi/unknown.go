package abi

import "fmt"

// NotUnderstood lists the values in s that this release has no name for, such as a kind
// of resource from a later compiler. Each reads like: "Grid" is a resource of kind 19.
// Such values are kept as numbers, and the rest of the shader is sound.
func (s *Shader) NotUnderstood() (list []string) {
	add := func(format string, args ...any) { list = append(list, fmt.Sprintf(format, args...)) }
	if s.Stage > StageNode {
		add("the shader is of kind %d", s.Stage-1)
	}
	for i := range s.Resources {
		if r := &s.Resources[i]; int(r.Kind) >= len(kindNames) {
			add("%.200q is a resource of kind %d", r.Name, r.Kind)
		}
	}
	for _, view := range s.Heap {
		if int(view.Kind) >= len(kindNames) {
			add("a descriptor heap view is of kind %d", view.Kind)
		}
	}
	for _, rows := range [...][]SignatureElement{s.Inputs, s.Outputs, s.PatchConstants} {
		for i := range rows {
			if rows[i].Type == ScalarNone && (s.Origin == OriginDXIL || s.Origin == OriginDXBC) {
				add("the signature element %.200q is of some other type", rows[i].Semantic)
			}
		}
	}
	for i := range s.Functions {
		switch f := &s.Functions[i]; {
		case f.Stage > StageNode:
			add("%.200q is a shader of kind %d", f.Name, f.Stage-1)
		case f.Node != nil && f.Node.Launch > LaunchMesh:
			add("%.200q is a node of launch type %d", f.Name, f.Node.Launch)
		}
	}
	for i := range s.Subobjects {
		switch o := &s.Subobjects[i]; {
		case uint64(o.Kind) >= uint64(len(subobjectKindNames)) || subobjectKindNames[o.Kind] == "":
			add("%.200q is a subobject of kind %d", o.Name, o.Kind)
		case o.Type > HitGroupProcedural:
			add("%.200q is a hit group of type %d", o.Name, o.Type-1)
		}
	}
	return list
}
