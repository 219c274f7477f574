package build

import (
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/rootsig"
)

func (b *Builder) subobjects() {
	if b.opts.Vulkan != nil {
		return
	}
	for _, declared := range b.unit.Subobjects {
		out := abi.Subobject{Name: declared.Name, Pos: b.text.Position(declared.Pos)}
		var wanted int
		out.Kind, out.Type, wanted = subobjectForm(declared.TypeName)
		if len(declared.Items) != wanted {
			b.text.Error(declared.ListPos, source.CodeSubobject, "a %s takes %d values, not %d", declared.TypeName, wanted, len(declared.Items))
			continue
		}
		b.fillSubobject(&out, declared.Items)
		b.shader.Subobjects = append(b.shader.Subobjects, out)
	}
}

// subobjectForm gives what a type of subobject is recorded as, and how many values it takes.
func subobjectForm(typeName string) (abi.SubobjectKind, abi.HitGroupType, int) {
	switch typeName {
	case "StateObjectConfig":
		return abi.SubobjectStateObjectConfig, 0, 1
	case "GlobalRootSignature":
		return abi.SubobjectGlobalRootSignature, 0, 1
	case "LocalRootSignature":
		return abi.SubobjectLocalRootSignature, 0, 1
	case "SubobjectToExportsAssociation":
		return abi.SubobjectAssociation, 0, 2
	case "RaytracingShaderConfig":
		return abi.SubobjectShaderConfig, 0, 2
	case "RaytracingPipelineConfig":
		return abi.SubobjectPipelineConfig, 0, 1
	case "RaytracingPipelineConfig1":
		return abi.SubobjectPipelineConfig1, 0, 2
	case "TriangleHitGroup":
		return abi.SubobjectHitGroup, abi.HitGroupTriangle, 2
	}
	return abi.SubobjectHitGroup, abi.HitGroupProcedural, 3
}

func (b *Builder) fillSubobject(out *abi.Subobject, items []sema.Argument) {
	switch out.Kind {
	case abi.SubobjectStateObjectConfig:
		out.Flags = abi.SubobjectFlags(b.number(items[0]))
	case abi.SubobjectGlobalRootSignature, abi.SubobjectLocalRootSignature:
		scope := rootsig.ScopeGlobal
		if out.Kind == abi.SubobjectLocalRootSignature {
			scope = rootsig.ScopeLocal
		}
		if b.filledString(items[0], `a root signature; write " " for one without parameters`) != "" {
			out.RootSignature = b.rootSignature(items[0].Text, scope)
		}
	case abi.SubobjectAssociation:
		out.Subobject = b.filledString(items[0], "the name of a subobject")
		out.Exports = strings.FieldsFunc(b.string(items[1]), func(r rune) bool { return r == ';' })
	case abi.SubobjectShaderConfig:
		out.MaxPayloadSize, out.MaxAttributeSize = b.number(items[0]), b.number(items[1])
	case abi.SubobjectPipelineConfig:
		out.MaxRecursionDepth = b.number(items[0])
	case abi.SubobjectPipelineConfig1:
		out.MaxRecursionDepth, out.Flags = b.number(items[0]), abi.SubobjectFlags(b.number(items[1]))
	case abi.SubobjectHitGroup:
		out.AnyHit, out.ClosestHit = b.string(items[0]), b.string(items[1])
		if out.Type == abi.HitGroupProcedural {
			out.Intersection = b.filledString(items[2], "the name of an intersection shader")
		}
	}
}

// filledString gives an argument that has to be a string that is not empty.
func (b *Builder) filledString(arg sema.Argument, what string) string {
	text := b.string(arg)
	if text == "" && arg.Text != nil {
		b.text.Error(arg.Pos, source.CodeSubobject, "this string is empty, and must be %s", what)
	}
	return text
}
