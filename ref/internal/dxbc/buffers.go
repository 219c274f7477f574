package dxbc

import (
	"math"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/wire"
)

// buffer is a D3D12_SHADER_BUFFER_DESC.
type buffer struct {
	Name        uint32
	Variables   list
	Size, Flags uint32
	Type        uint32 // a D3D_CBUFFER_TYPE
}

// variable is the start of a D3D12_SHADER_VARIABLE_DESC.
type variable struct{ Name, Offset, Size, Flags, Type uint32 }

// variableUsed is D3D_SVF_USED.
const variableUsed = 2

// A bufferKey ties a buffer to its binding.
type bufferKey struct {
	kind abi.Kind
	name string
}

// ReadDefinitions reads the resources of an RDEF part with their layouts, and
// reports whether it describes every buffer.
func ReadDefinitions(data []byte) (resources []abi.Resource, complete bool, err error) {
	d := open(data)
	resources, complete = d.bindings(), true
	buffers := d.buffers()
	for i := range resources {
		res := &resources[i]
		if res.Kind != abi.KindCBuffer && res.Kind != abi.KindTBuffer && res.Kind != abi.KindStructuredBuffer {
			continue
		}
		key := bufferKey{res.Kind, withoutSubscripts(res.Name)}
		rows := buffers[key]
		if len(rows) == 0 || !d.addLayout(res, rows[0]) {
			complete = false
		}
		if len(rows) > 1 { // Buffers of one name come in their bindings' order; an array's elements may share the last.
			buffers[key] = rows[1:]
		}
	}
	return resources, complete, d.Err
}

func (d *definitions) buffers() map[bufferKey][]wire.Span {
	kinds := map[uint32]abi.Kind{0: abi.KindCBuffer, 1: abi.KindTBuffer, 3: abi.KindStructuredBuffer}
	buffers := map[bufferKey][]wire.Span{}
	for _, row := range d.table(d.header.Buffers, d.sizes.Buffer, model4Sizes.Buffer, "buffers") {
		b := wire.Decode[buffer](&d.Part, row)
		key := bufferKey{kinds[b.Type], withoutSubscripts(d.name(b.Name))}
		buffers[key] = append(buffers[key], row)
	}
	return buffers
}

// withoutSubscripts makes lights of lights[0][1].
func withoutSubscripts(name string) string {
	for strings.HasSuffix(name, "]") {
		open := strings.LastIndex(name, "[")
		if open < 0 {
			return ""
		}
		name = name[:open]
	}
	return name
}

func (d *definitions) addLayout(res *abi.Resource, row wire.Span) bool {
	b := wire.Decode[buffer](&d.Part, row)
	if res.Kind == abi.KindStructuredBuffer { // It has one variable, $Element.
		fields := d.variables(b, abi.RulesStructured)
		if len(fields) == 0 {
			return false
		}
		res.Element = &fields[0].Type
		return true
	}
	res.Fields = d.variables(b, abi.RulesCBuffer)
	res.Size = d.size(row.Start, roundUp(uint64(b.Size), rowSize))
	// RDEF records ConstantBuffer<T> x[n] as holding T x[1].
	if len(res.Fields) == 1 && res.Fields[0].Name == withoutSubscripts(res.Name) {
		if t := &res.Fields[0].Type; t.Struct != nil && slices.Equal(t.Dims, []uint32{1}) {
			*t = abi.Type{Struct: t.Struct, Size: t.Size}
		}
	}
	return true
}

func (d *definitions) variables(b buffer, rules abi.Rules) []abi.Field {
	var fields []abi.Field
	for _, row := range d.table(b.Variables, d.sizes.Variable, model4Sizes.Variable, "variables") {
		v := wire.Decode[variable](&d.Part, row)
		if v.Offset == math.MaxUint32 { // A struct of textures has no place.
			continue
		}
		name := d.name(v.Name)
		if l := d.layout(v.Type, rules, 0); l != nil {
			fields = append(fields, abi.Field{Name: name, Offset: v.Offset, Type: l.Type, Unused: v.Flags&variableUsed == 0})
		}
	}
	return fields
}
