package snapshot

import (
	"reflect"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// Used gives a copy of s without the resources and types that it declares but does
// not use. In an engine with common headers those are most of a shader's memory.
func Used(s *abi.Shader) *abi.Shader {
	used := *s
	used.Resources, used.Enums, used.Constants = nil, nil, nil
	renumbered := make([]uint32, len(s.Resources))
	for i, r := range s.Resources {
		renumbered[i] = uint32(len(used.Resources))
		if !r.Unused {
			used.Resources = append(used.Resources, r)
		}
	}
	used.Types = slices.DeleteFunc(slices.Clone(s.Types), func(d abi.DataType) bool { return d.Unused })
	clone := used.Clone()
	for i := range clone.Functions {
		f := &clone.Functions[i]
		f.ResourceIndexes = slices.DeleteFunc(f.ResourceIndexes, func(index uint32) bool { return s.Resources[index].Unused })
		for j, index := range f.ResourceIndexes {
			f.ResourceIndexes[j] = renumbered[index]
		}
	}
	return clone
}

// eachPart calls visit for every value of type T in what root points to. It does not
// look inside an [abi.Type]. Going by reflection, it cannot miss a field added to the model.
func eachPart[T, Root any](root *Root, visit func(*T)) {
	var walk func(v reflect.Value)
	walk = func(v reflect.Value) {
		switch {
		case v.Type() == reflect.TypeFor[T]():
			visit(v.Addr().Interface().(*T))
		case v.Type() == reflect.TypeFor[abi.Type]():
		case v.Kind() == reflect.Pointer && !v.IsNil():
			walk(v.Elem())
		case v.Kind() == reflect.Slice:
			for i := range v.Len() {
				walk(v.Index(i))
			}
		case v.Kind() == reflect.Struct:
			for i := range v.NumField() {
				walk(v.Field(i))
			}
		}
	}
	walk(reflect.ValueOf(root))
}

// keptParts gives the one part of a container whose presence affects a diff: the
// part that lists the hardware features.
func keptParts(parts []abi.Part) []abi.Part {
	for _, p := range parts {
		if string(p.Tag[:]) == "SFI0" {
			return []abi.Part{{Tag: p.Tag}}
		}
	}
	return nil
}
