package check

import "github.com/dxabi/dxabi/fast/abi"

// A StateObject is what the host needs to know of a ray-tracing state object.
type StateObject struct {
	// PayloadSize and AttributeSize are the least that a shader config must
	// allow, in bytes, for what shaders take and for what their callers pass.
	PayloadSize   uint32 `json:"payloadSize"`
	AttributeSize uint32 `json:"attributeSize"`
	// CallsUnknown is set if some library has [abi.MissingCalls]. What its functions call and
	// pass was then neither checked nor counted.
	CallsUnknown bool     `json:"callsUnknown,omitzero"`
	Exports      []Export `json:"exports"` // shaders and functions in order, then hit groups
}

// An Export is a shader, function or hit group, with the names of the subobjects
// that it ends up with. A name is empty where it has none.
type Export struct {
	Name     string    `json:"name"`
	File     string    `json:"file,omitzero"`
	Stage    abi.Stage `json:"stage,omitzero"` // none for a hit group, library for a plain function
	HitGroup bool      `json:"hitGroup,omitzero"`

	GlobalRootSignature string `json:"globalRootSignature,omitzero"`
	LocalRootSignature  string `json:"localRootSignature,omitzero"`
	ShaderConfig        string `json:"shaderConfig,omitzero"`
	PipelineConfig      string `json:"pipelineConfig,omitzero"`

	// RecordSize is the bytes of its shader record: the identifier and the local
	// arguments, rounded up to 32. It is zero for what has no record of its own:
	// a plain function, a node, or a shader that belongs in a hit group.
	RecordSize uint32 `json:"recordSize,omitzero"`
}

func (s *state) summary() *StateObject {
	summary := &StateObject{Exports: make([]Export, 0, len(s.exports)+len(s.hitGroups))}
	for _, e := range s.exports {
		summary.CallsUnknown = summary.CallsUnknown || e.scope.library.Missing&abi.MissingCalls != 0
		summary.PayloadSize = max(summary.PayloadSize, payloadOf(e).size)
		summary.AttributeSize = max(summary.AttributeSize, attributesOf(e).size)
		x := summarize(e.has)
		x.Name, x.File, x.Stage = e.Name, e.scope.library.File, e.Stage
		if e.Stage != abi.StageRayGeneration && e.Stage != abi.StageMiss && e.Stage != abi.StageCallable {
			x.RecordSize = 0
		}
		if e.Stage == abi.StageNode {
			x.ShaderConfig, x.PipelineConfig = "", ""
		}
		summary.Exports = append(summary.Exports, x)
	}
	for _, g := range s.hitGroups {
		var has [roleCount]*part
		for r := range roleCount {
			has[r], _ = groupHas(g, r)
		}
		x := summarize(has)
		x.Name, x.File, x.HitGroup = g.Name, g.pos.File, true
		summary.Exports = append(summary.Exports, x)
	}
	for _, x := range summary.Exports {
		s.step((len(x.GlobalRootSignature) + len(x.LocalRootSignature) + len(x.ShaderConfig) + len(x.PipelineConfig)) / bytesInStep)
	}
	return summary
}

func summarize(has [roleCount]*part) Export {
	name := func(r role) string {
		if has[r] == nil {
			return ""
		}
		return has[r].Name
	}
	size := uint64(identifierSize)
	if local := has[roleLocal]; local != nil && local.signature != nil {
		size += local.signature.argumentSize
	}
	return Export{
		GlobalRootSignature: name(roleGlobal), LocalRootSignature: name(roleLocal),
		ShaderConfig: name(roleShaderConfig), PipelineConfig: name(rolePipelineConfig),
		RecordSize: uint32((size + recordAlignment - 1) &^ (recordAlignment - 1)),
	}
}
