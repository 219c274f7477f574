package spirv

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// stages are by execution model (3.3). The task and mesh models exist for NVIDIA and for all vendors.
var stages = map[uint32]abi.Stage{
	0: abi.StageVertex, 1: abi.StageHull, 2: abi.StageDomain, 3: abi.StageGeometry, 4: abi.StagePixel, 5: abi.StageCompute,
	5267: abi.StageAmplification, 5268: abi.StageMesh, 5364: abi.StageAmplification, 5365: abi.StageMesh,
	5313: abi.StageRayGeneration, 5314: abi.StageIntersection, 5315: abi.StageAnyHit, 5316: abi.StageClosestHit,
	5317: abi.StageMiss, 5318: abi.StageCallable,
}

// Read gives the interface of a module that [Detect] has accepted. entryName picks one
// of several entry points, and may be empty.
func Read(data []byte, entryName string) (*abi.Shader, error) {
	m := parse(data)
	m.checkComplete()
	if m.err != nil {
		return nil, m.err
	}
	s := &abi.Shader{Origin: abi.OriginSPIRV, Target: abi.TargetVulkan}
	s.Missing = abi.MissingOps | abi.MissingHeap | abi.MissingTypes | abi.MissingFeatures | abi.MissingUsage |
		abi.MissingNestedUsage | abi.MissingState | abi.MissingGroupShared | abi.MissingCalls
	entries, variables := m.entries, m.variables
	if len(entries) > 1 && entryName != "" {
		entries = slices.DeleteFunc(slices.Clone(entries), func(e instruction) bool { return m.entryName(e) != entryName })
		if len(entries) != 1 {
			m.fail(abi.FaultWrongKind, m.entries[0].at, "%d entry points are named %q", len(entries), entryName)
			return nil, m.err
		}
		used := m.usedBy(entries[0])
		variables = slices.DeleteFunc(variables, func(v *object) bool { return !used[v] })
	}
	s.Resources, variables = m.resources(variables)
	if slices.ContainsFunc(s.Resources, func(r abi.Resource) bool { return r.Name == "" }) {
		s.Missing |= abi.MissingNames
	}
	// As for Direct3D, a ray-tracing shader is a function of a library.
	s.Stage = m.stage(entries[0])
	if len(entries) > 1 || s.Stage >= abi.StageRayGeneration && s.Stage <= abi.StageCallable {
		s.Stage = abi.StageLibrary
		m.addFunctions(s, entries, variables)
	} else {
		s.Entry, s.Threads = m.entryName(entries[0]), m.threads(entries[0])
		s.Inputs, s.Outputs = m.signature(entries[0], s.Stage, input), m.signature(entries[0], s.Stage, output)
	}
	for i := 0; i < len(m.dataTypes); i++ { // Describing one may add others.
		described := m.structOf(m.dataTypes[i])
		s.Types = append(s.Types, abi.DataType{Name: described.Name, Rules: abi.RulesDecorated, Type: abi.Type{Size: described.Size, Struct: described}})
	}
	for _, c := range m.specConstants {
		if c.has(specID) {
			s.SpecConstants = append(s.SpecConstants, m.specConstant(c))
		}
	}
	if m.err != nil {
		return nil, m.err
	}
	return s, nil
}

// checkComplete refuses a module that lacks a function. Nothing states a module's
// size, so that is the only sign of one that was cut off between instructions.
func (m *module) checkComplete() {
	for _, entry := range m.entries {
		if m.object(entry.operands[1]).op != "Function" {
			m.fail(abi.FaultTruncated, entry.at, "an entry point is not defined")
		}
	}
	for _, call := range m.calls {
		if m.object(call.operands[2]).op != "Function" {
			m.fail(abi.FaultTruncated, call.at, "a function that is called is not defined")
		}
	}
	if len(m.entries) == 0 {
		m.fail(abi.FaultTruncated, m.size, "there is no entry point")
	} else if len(m.entries) > maxEntryPoints || int64(len(m.entries))*int64(m.size) > maxScanned {
		m.fail(abi.FaultLimit, m.entries[0].at, "too many entry points")
	}
}

func (m *module) entryName(entry instruction) string {
	name, _ := m.text(entry, 2)
	return name
}

func (m *module) stage(entry instruction) abi.Stage {
	stage := stages[entry.operands[0]]
	if stage == abi.StageNone {
		m.fail(abi.FaultUnsupported, entry.at, "unknown execution model")
	}
	return stage
}

// threads gives the size of a workgroup. A constant decorated as WorkgroupSize takes
// precedence over the execution modes.
func (m *module) threads(entry instruction) [3]uint32 {
	const localSize, localSizeID = 17, 38
	constants := func(in instruction) [3]uint32 {
		return [3]uint32{m.constant(in.operands[2], in.at), m.constant(in.operands[3], in.at), m.constant(in.operands[4], in.at)}
	}
	if !slices.Contains([]abi.Stage{abi.StageCompute, abi.StageMesh, abi.StageAmplification}, m.stage(entry)) {
		return [3]uint32{}
	}
	if m.workgroupSize != nil {
		return constants(m.workgroupSize.instruction)
	}
	for _, mode := range m.modes {
		switch {
		case mode.operands[0] != entry.operands[1] || len(mode.operands) < 5:
		case mode.operands[1] == localSize:
			return [3]uint32(mode.operands[2:])
		case mode.operands[1] == localSizeID:
			return constants(mode)
		}
	}
	return [3]uint32{}
}

// references gives the operands of an instruction in a function that may be a global
// variable or another function.
func references(in instruction) []uint32 {
	first, end := 0, 0
	switch in.opcode {
	case 62, 63: // OpStore, OpCopyMemory
		first, end = 0, 2
	case 60, 61, 65, 66, 67, 68, 83: // OpImageTexelPointer, OpLoad, the access chains, OpArrayLength, OpCopyObject
		first, end = 2, 3
	case opFunctionCall, 169, 245: // and OpSelect, OpPhi
		first, end = 2, len(in.operands)
	}
	end = min(end, len(in.operands))
	return in.operands[min(first, end):end]
}

// usedBy gives all that an entry point refers to, directly or through its calls.
func (m *module) usedBy(entry instruction) map[*object]bool {
	pending := []*object{m.object(entry.operands[1])}
	used := map[*object]bool{pending[0]: true}
	for ; len(pending) > 0; pending = pending[1:] {
		for _, in := range pending[0].body {
			for _, id := range references(in) {
				if o := m.object(id); !used[o] {
					used[o], pending = true, append(pending, o)
				}
			}
		}
	}
	return used
}

// addFunctions lists the entry points of a library. variables are those of its resources.
func (m *module) addFunctions(s *abi.Shader, entries []instruction, variables []*object) {
	uses := 0
	for _, entry := range entries {
		f := abi.Function{Name: m.entryName(entry), Stage: m.stage(entry), Threads: m.threads(entry)}
		used := m.usedBy(entry)
		for i, v := range variables {
			if used[v] {
				f.Resources, f.ResourceIndexes = append(f.Resources, s.Resources[i].Name), append(f.ResourceIndexes, uint32(i))
			}
		}
		uses += len(f.Resources)
		if uses > maxDeclarations {
			m.fail(abi.FaultLimit, entry.at, "the entry points use too many resources")
			return
		}
		s.Functions = append(s.Functions, f)
	}
}
