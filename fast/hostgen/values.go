package hostgen

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/dxabi/dxabi/fast/abi"
)

func unsignedValue(n uint32) value {
	return value{scalar: abi.ScalarUint32, text: strconv.FormatUint(uint64(n), 10)}
}

// countValue writes the count of an unbounded array in hexadecimal, where it is
// recognizable as Direct3D's UINT_MAX.
func countValue(n abi.Count) value {
	if n == abi.Unbounded {
		return value{scalar: abi.ScalarUint32, text: "0xffffffff"}
	}
	return unsignedValue(uint32(n))
}

// optionalValue gives -1 for a number that is absent.
func optionalValue(n abi.Optional) value {
	if !n.Valid {
		return value{scalar: abi.ScalarInt32, text: "-1"}
	}
	return value{scalar: abi.ScalarInt32, text: strconv.Itoa(int(int32(n.Value)))}
}

func textValue(kind valueKind, text string) value { return value{kind: kind, text: text} }

func listValue(items []value) value { return value{kind: valueList, items: items} }

func bytesValue(data []byte) value {
	items := make([]value, len(data))
	for i, b := range data {
		items[i] = value{scalar: abi.ScalarUint8, text: strconv.Itoa(int(b))}
	}
	return listValue(items)
}

func (e *enum) of(n uint32) value {
	v := unsignedValue(n)
	v.enum = e
	return v
}

func (t *tuple) of(fields ...value) value { return value{kind: valueTuple, tuple: t, items: fields} }

// fingerprint is equal for two values only if they are written alike. It does not
// follow references.
func (v value) fingerprint() string {
	text := fmt.Appendf(nil, "%d %d %q(", v.kind, v.scalar, v.text)
	for _, item := range v.items {
		text = append(text, item.fingerprint()...)
	}
	return string(text) + ")"
}

// helpers are the types of the constants that describe a shader's interface.
type helpers struct {
	bindType, descriptorType                  *enum
	binding, vulkanBinding, pushConstantRange *tuple
	threadGroup, inputElement, vertexElement  *tuple
	vertexAttribute, sdlCounts                *tuple
}

// helperNames are those of the helpers of the compact form.
const helperNames = "BindType DescriptorType Binding VulkanBinding PushConstantRange ThreadGroup VertexElement VertexAttribute SdlCounts SharedConstants"

func (p *plan) newHelpers() *helpers {
	zero, none := unsignedValue(0), optionalValue(abi.Optional{})
	required := func(name string, initial value, comment string) tupleField {
		return tupleField{name: name, initial: initial, comment: comment}
	}
	optional := func(name string, initial value, comment string) tupleField {
		return tupleField{name: name, initial: initial, optional: true, comment: comment}
	}
	name := required("name", textValue(valueText, ""), "as in the shader")
	count := optional("count", unsignedValue(1), "of descriptors; 0xffffffff for an unbounded array")
	size := optional("size", zero, "in bytes, of a constant buffer or of one element of a structured buffer")
	semantic, index := required("semantic", textValue(valueCText, ""), ""), required("index", zero, "")
	format, offset := required("format", zero, "a DXGI_FORMAT"), required("offset", zero, "")

	h := &helpers{
		bindType: p.helperEnum("BindType", "A D3D12_DESCRIPTOR_RANGE_TYPE: the registers t, u, b and s.",
			[]enumerator{{name: "SRV"}, {name: "UAV"}, {name: "CBV"}, {name: "Sampler"}}),
		descriptorType: p.helperEnum("DescriptorType", "A VkDescriptorType.", descriptorEnumerators()),
	}
	h.binding = p.helperTuple("Binding", "where Direct3D binds a resource",
		name, required("bindType", h.bindType.of(0), ""), required("shaderRegister", zero, ""), optional("space", zero, ""), count, size,
		optional("rootParameter", none, "its index, or -1 if no known root parameter covers the resource"),
		optional("tableOffset", none, "in that parameter's descriptor table, or -1"),
		optional("rootConstants", zero, "the number of 32-bit values, if that parameter is root constants"))
	h.vulkanBinding = p.helperTuple("VulkanBinding", "where Vulkan binds a resource",
		name, required("descriptorType", h.descriptorType.of(0), ""), required("set", zero, ""), required("binding", zero, ""), count, size,
		optional("counterBinding", none, "of a structured buffer's counter, in the same set, or -1"))
	h.pushConstantRange = p.helperTuple("PushConstantRange", "a VkPushConstantRange",
		required("stageFlags", zero, ""), offset, required("size", zero, ""))
	h.threadGroup = p.helperTuple("ThreadGroup", "the size of a thread group",
		required("x", zero, ""), required("y", zero, ""), required("z", zero, ""))
	h.inputElement = p.helperTuple("InputElement", "the part of a D3D12_INPUT_ELEMENT_DESC that follows from the shader",
		semantic, index, format, offset)
	h.vertexElement = p.helperTuple("VertexElement", "the contents of a D3D12_INPUT_ELEMENT_DESC",
		semantic, index, format, offset, optional("slot", zero, ""),
		optional("perInstance", zero, "1 for data that steps once for each instance, 0 for per-vertex data"))
	h.vertexAttribute = p.helperTuple("VertexAttribute", "a VkVertexInputAttributeDescription",
		required("location", zero, ""), required("binding", zero, ""), required("format", zero, "a VkFormat"), offset)
	h.inputElement.vertexInput, h.vertexElement.vertexInput = true, true
	var counts []tupleField
	for _, name := range sdlCountNames {
		counts = append(counts, required(name, zero, ""))
	}
	h.sdlCounts = p.helperTuple("SdlCounts", "what SDL_CreateGPUShader and SDL_CreateGPUComputePipeline ask for", counts...)
	return h
}

func (p *plan) helperTuple(name, summary string, fields ...tupleField) *tuple {
	return &tuple{symbol: symbol{p.Prefix + name, p.helperHome}, summary: summary, fields: fields, guard: shout(name)}
}

// helperEnum numbers the enumerators that have no number by their position.
func (p *plan) helperEnum(name, comment string, enumerators []enumerator) *enum {
	e := &enum{symbol: symbol{p.Prefix + name, p.helperHome}, scoped: true, scalar: abi.ScalarUint32, comment: []string{comment}}
	for i, v := range enumerators {
		e.enumerators = append(e.enumerators, enumerator{name: p.dialect.enumeratorName(e, v.name), number: cmp.Or(v.number, strconv.Itoa(i))})
	}
	return e
}

// listHelpers finds the helper types that the constants of the model need.
func (p *plan) listHelpers() {
	var visit func(v value)
	visit = func(v value) {
		if v.kind == valueList {
			visit(v.items[0])
		} else if v.kind == valueTuple && !slices.Contains(p.helperTuples, v.tuple) {
			p.helperTuples = append(p.helperTuples, v.tuple)
		}
	}
	for _, part := range p.parts {
		for _, b := range part.blocks {
			for _, it := range b.items {
				if it.group == nil {
					continue
				}
				for _, k := range it.group.constants {
					visit(k.value)
				}
			}
		}
	}
	slices.SortFunc(p.helperTuples, func(a, b *tuple) int { return cmp.Compare(a.name, b.name) })
	for _, t := range p.helperTuples {
		for _, f := range t.fields {
			if f.initial.enum != nil {
				p.helperEnums = append(p.helperEnums, f.initial.enum)
			}
		}
	}
}
