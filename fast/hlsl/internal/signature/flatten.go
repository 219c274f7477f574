package signature

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// maxVisits bounds the walk over structs that hold nothing but other structs.
const maxVisits = 64 * abi.MaxSignatureElements

// flatten makes an element of each member of v that is not a struct. An array of structs
// becomes an array of each member: copies is the length of the arrays around v. The element
// outer has the properties that v inherits from the values that enclose it.
func (b *builder) flatten(v *Value, outer element, copies uint64, depth int) {
	if !b.visit(v, depth) {
		return
	}
	if v.Interpolation != 0 {
		outer.modifiers = v.Interpolation
	}
	// The outermost semantic overrides those within it.
	first, names := len(b.elements), outer.name == "" && v.Semantic != ""
	var index uint32
	if names {
		outer.name, index = splitSemantic(v.Semantic)
	}
	total := min(copies*uint64(max(v.Count, 1)), maxVisits)
	outer.usedComponents = within(outer.usedComponents, v)
	if v.Scalar != abi.ScalarNone {
		b.addElement(v, outer, total)
	}
	for i := range v.Members {
		b.flatten(&v.Members[i], outer, total, depth+1)
	}
	if names && b.problems == nil && len(b.elements) > first {
		for range copies {
			b.number(v, first, &index)
		}
		b.splitTargets(first)
	}
}

func (b *builder) visit(v *Value, depth int) bool {
	b.visits++
	if b.visits <= maxVisits && depth <= abi.MaxTypeDepth {
		return true
	}
	if b.problems == nil {
		b.fail(v, "the entry point's parameters have more than %d members, or nest more deeply than %d", maxVisits, abi.MaxTypeDepth)
	}
	return false
}

// splitSemantic splits TEXCOORD3 into its name and index.
func splitSemantic(semantic string) (name string, index uint32) {
	name = strings.TrimRight(semantic, "0123456789")
	n, _ := strconv.ParseUint(semantic[len(name):], 10, 32) // 0 without digits, the largest if too many
	return name, uint32(n)
}

func (b *builder) addElement(v *Value, e element, copies uint64) {
	b.rows += int(copies) * int(v.Rows)
	switch {
	case e.name == "":
		b.fail(v, "'%s' needs a semantic, as do all inputs and outputs of an entry point", v.Name)
	case v.Rows == 0 || v.Columns == 0 || v.Columns > components:
		b.fail(v, "'%s' does not fit in registers of %d components", v.Name, components)
	case b.rows > abi.MaxSignatureElements:
		b.fail(v, "the signatures have more than the limit of %d rows", abi.MaxSignatureElements)
		b.visits = maxVisits
	default:
		e.value = v
		b.elements = append(b.elements, &e)
	}
}

// number gives consecutive semantic indexes to the registers of v in the order of
// memory. Its elements begin at b.elements[first]; it returns where they end.
func (b *builder) number(v *Value, first int, index *uint32) (end int) {
	for range max(v.Count, 1) {
		end = first
		if !b.visit(v, 0) {
			break
		}
		for i := range v.Members {
			end = b.number(&v.Members[i], end, index)
		}
		if v.Scalar != abi.ScalarNone {
			for range v.Rows {
				b.elements[end].indexes = append(b.elements[end].indexes, *index)
				*index++
			}
			end++
		}
		if end == first {
			break
		}
	}
	return end
}

// splitTargets makes each render target of an array an element of its own. DXC
// lists them last first.
func (b *builder) splitTargets(first int) {
	if !strings.EqualFold(b.elements[first].name, "SV_Target") {
		return
	}
	var targets []*element
	for _, e := range b.elements[first:] {
		for i := range slices.Backward(e.indexes) {
			target := *e
			target.indexes = e.indexes[i : i+1]
			target.usedComponents = slices.DeleteFunc(slices.Clone(e.usedComponents), func(t usedComponent) bool { return e.value.register(t) != uint32(i) })
			targets = append(targets, &target)
		}
	}
	b.elements = append(b.elements[:first], targets...)
}
