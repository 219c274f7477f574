package signature

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
)

func floats(semantic string, columns uint8) Value {
	return Value{Name: "v", Semantic: semantic, Scalar: abi.ScalarFloat32, Rows: 1, Columns: columns}
}

func uints(semantic string) Value {
	return Value{Name: "v", Semantic: semantic, Scalar: abi.ScalarUint32, Rows: 1, Columns: 1}
}

func array(v Value, count uint32) Value { v.Count = count; return v }

func with(v Value, modifiers Interpolation) Value { v.Interpolation = modifiers; return v }

func group(semantic string, members ...Value) Value {
	return Value{Semantic: semantic, Members: members}
}

func as(role Role, values ...Value) []Parameter {
	return []Parameter{{Role: role, Value: group("", values...)}}
}

func entry(stage abi.Stage) Entry { return Entry{Stage: stage, Model: abi.Model{Major: 6, Minor: 6}} }

func describe(s Signatures) string {
	var rows []string
	for side, list := range [][]abi.SignatureElement{s.Inputs, s.Outputs, s.PatchConstants} {
		for _, e := range list {
			row := fmt.Sprintf("%s%d=%c%d.%v", e.Semantic, e.Index, "iop"[side], int32(e.Register), e.Mask)
			if e.SystemValue != abi.SystemNone && !strings.EqualFold("SV_"+e.SystemValue.String(), e.Semantic) {
				row += ":" + e.SystemValue.String()
			}
			rows = append(rows, row)
		}
	}
	return strings.Join(rows, " ")
}

func TestBuild(t *testing.T) {
	model := entry(abi.StageVertex).Model
	mixed := []Value{floats("A", 2), floats("SV_ClipDistance", 1), floats("B", 3), floats("sv_position", 4), uints("C"), floats("D", 1), floats("SV_CullDistance", 2)}
	distances := []Value{floats("A", 3), floats("SV_ClipDistance", 1), array(floats("SV_CullDistance", 1), 2), floats("B", 2)}
	for _, c := range []struct {
		name   string
		entry  Entry
		params []Parameter
		want   string
	}{
		{"the input assembler does not pack", entry(abi.StageVertex),
			as(Input, floats("A", 1), array(floats("B3", 2), 2), uints("SV_VertexID"), uints("SV_ViewID")),
			"A0=i0.x B3=i1.xy B4=i2.xy SV_VertexID0=i3.x"},
		{"prefix-stable", entry(abi.StageVertex), as(Output, mixed...),
			"A0=o0.xy SV_ClipDistance0=o1.x B0=o2.xyz SV_Position0=o3.xyzw C0=o4.x D0=o0.z SV_CullDistance0=o1.yz"},
		{"optimized", Entry{Stage: abi.StageVertex, Model: model, PackOptimized: true}, as(Output, mixed...),
			"A0=o3.xy SV_ClipDistance0=o4.z B0=o2.xyz SV_Position0=o0.xyzw C0=o1.x D0=o2.w SV_CullDistance0=o4.xy"},
		{"an array of distances", entry(abi.StageVertex), as(Output, distances...),
			"A0=o0.xyz SV_ClipDistance0=o1.x SV_CullDistance0=o1.y SV_CullDistance1=o2.y B0=o3.xy"},
		{"an array of distances, optimized", Entry{Stage: abi.StageVertex, Model: model, PackOptimized: true}, as(Output, distances...),
			"A0=o0.xyz SV_ClipDistance0=o1.z SV_CullDistance0=o0.w SV_CullDistance1=o1.w B0=o1.xy"},
		{"modes do not mix, and generated values go right", entry(abi.StagePixel),
			as(Input, uints("SV_PrimitiveID"), with(floats("A", 1), NoInterpolation), with(floats("B", 1), Centroid), uints("C"), uints("SV_IsFrontFace"), uints("SV_SampleIndex")),
			"SV_PrimitiveID0=i0.x A0=i1.x B0=i2.x C0=i1.y SV_IsFrontFace0=i0.y SV_SampleIndex0=i-1.x"},
		{"an outer semantic numbers an array of structs", entry(abi.StageVertex),
			as(Output, array(group("T1", floats("X", 2), floats("", 2)), 2)),
			"T1=o0.xy T3=o1.xy T2=o0.zw T4=o1.zw"},
		{"targets", Entry{Stage: abi.StagePixel, Model: model, BackwardCompatible: true},
			as(Output, array(floats("SV_Target2", 4), 2), floats("COLOR", 3), floats("DEPTH", 1)),
			"SV_Target3=o3.xyzw SV_Target2=o2.xyzw SV_Target0=o0.xyz SV_Depth0=o-1.x"},
		{"tessellation factors", Entry{Stage: abi.StageHull, Model: model, Domain: "isoline"},
			as(PatchConstant, array(floats("SV_TessFactor", 1), 2), floats("A", 3)),
			"SV_TessFactor0=p0.w:lineDensityTessFactor SV_TessFactor1=p1.w:lineDetailTessFactor A0=p0.xyz"},
		{"what is in no signature may repeat", entry(abi.StageCompute), as(Input, uints("SV_GroupID"), uints("SV_GroupID")), ""},
		{"clip planes", Entry{Stage: abi.StageVertex, Model: model, ClipPlanes: 2}, as(Output, floats("SV_Position", 4)),
			"SV_Position0=o0.xyzw SV_ClipDistance0=o1.x SV_ClipDistance1=o1.y"},
	} {
		got, problems := Build(c.entry, c.params)
		if describe(got) != c.want || problems != nil {
			t.Errorf("%s:\n got %s %v\nwant %s", c.name, describe(got), problems, c.want)
		}
	}
}

func TestProblems(t *testing.T) {
	empty := group("")
	for range 60 {
		empty = group("", empty, empty)
	}
	for want, params := range map[string][]Parameter{
		"needs a semantic":       as(Input, floats("", 1)),
		"not a system value":     as(Input, floats("SV_Colour", 1)),
		"cannot be an output":    as(Output, floats("SV_Target", 4)),
		"needs shader model 6.8": as(Input, uints("SV_StartVertexLocation")),
		"given twice":            as(Output, floats("SV_Position", 4), floats("SV_POSITION0", 4)),
		"signature's registers":  as(Output, array(floats("A", 4), 33)),
		"4 components":           as(Input, floats("A", 5)),
		"limit of":               as(Input, array(group("A", array(floats("", 1), 1<<31)), 1<<31)),
		"members":                as(Input, empty),
		"cannot have":            as(Primitives, floats("A", 1)),
	} {
		if _, problems := Build(entry(abi.StageVertex), params); len(problems) != 1 || !strings.Contains(problems[0].Message, want) {
			t.Errorf("got %v, want a problem with %q", problems, want)
		}
	}
}
