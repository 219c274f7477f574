package check

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/rootslot"
	"github.com/dxabi/dxabi/fast/rootsig"
)

// A signature is a root signature under the name and place that messages give it.
type signature struct {
	*prepared
	name string
	pos  abi.Position
}

// prepared is what is worked out once about a root signature, however many
// subobjects share it.
type prepared struct {
	*abi.RootSignature
	valid        bool
	blob         string // equal for equal root signatures
	slots        []rootslot.Slot
	narrowed     *rootslot.Slot // the first that is not visible to all
	argumentSize uint64
	indexes      [abi.VisibilityMesh + 1]*rootslot.Index
}

func prepare(rs *abi.RootSignature, valid bool) *prepared {
	blob, _ := rootsig.Encode(rs) // nil only for what is not valid
	p := &prepared{RootSignature: rs, valid: valid, blob: string(blob), slots: rootslot.Slots(rs), argumentSize: argumentSize(rs)}
	if i := slices.IndexFunc(p.slots, func(s rootslot.Slot) bool { return s.Visibility != abi.VisibilityAll }); i >= 0 {
		p.narrowed = &p.slots[i]
	}
	return p
}

// signature validates rs the first time it is met. Its faults are at most as
// severe as worst.
func (c *checker) signature(rs *abi.RootSignature, home abi.Position, name string, worst abi.Severity) *signature {
	sig := &signature{c.prepared[rs], name, place(rs.Pos, home)}
	if sig.prepared != nil {
		return sig
	}
	faults := rootsig.Validate(rs)
	sig.prepared = prepare(rs, faults.Err() == nil)
	for _, d := range faults {
		d.Severity = max(d.Severity, worst)
		c.adopt(d, sig.pos)
	}
	if cost := rootslot.Cost(rs); cost > rootslot.MaxCost && rs.Flags&abi.RootLocal == 0 {
		c.add(worst, CodeRootTooLarge, sig.pos, "%s takes %d DWORDs, and the runtime allows %d", name, cost, rootslot.MaxCost).
			fix("move root constants (1 DWORD each) or root descriptors (2 each) into a table (1)")
	}
	if n := len(samplerStates{}.add(rs)); n > maxStaticSamplers {
		c.tooManySamplers(worst, sig.pos, name+" has", n)
	}
	c.deniedParameters(sig)
	if c.prepared == nil {
		c.prepared = map[*abi.RootSignature]*prepared{}
	}
	c.prepared[rs] = sig.prepared
	return sig
}

// deniedParameters finds parameters that no stage can see, since the only one that they are
// visible to is denied all access.
func (c *checker) deniedParameters(sig *signature) {
	for i, p := range sig.Parameters {
		for _, stage := range stageOrder {
			if visibility, deny := rootslot.Access(stage); visibility == p.Visibility && sig.Flags&deny != 0 {
				c.warn(CodeDeniedParameter, place(p.Pos, sig.pos), "parameter %d of %s is visible only to the %v stage, which its flags deny all access", i, sig.name, stage).
					fix("remove the parameter, or DENY_%s_SHADER_ROOT_ACCESS", upper(stage))
			}
		}
	}
}

// maxStaticSamplers is how many different static samplers a device can have at once.
const maxStaticSamplers = 2032

// samplerStates are static samplers without their registers, since samplers that differ only
// in those count as one.
type samplerStates map[abi.StaticSampler]bool

func (states samplerStates) add(rs *abi.RootSignature) samplerStates {
	for _, s := range rs.Samplers {
		s.Register, s.Space, s.Visibility, s.Pos = 0, 0, abi.VisibilityAll, abi.Position{}
		states[s] = true
	}
	return states
}

func (c *checker) tooManySamplers(severity abi.Severity, pos abi.Position, subject string, n int) {
	c.add(severity, CodeRootTooLarge, pos, "%s %d different static samplers, and a device allows %d", subject, n, maxStaticSamplers).
		fix("put some of them in a sampler heap")
}

func (c *checker) hostSignature(rs *abi.RootSignature) *signature {
	if rs == nil {
		return nil
	}
	if sig := c.preparedSignature(rs); sig != nil {
		return sig
	}
	return c.signature(rs, abi.Position{}, "the host's root signature", abi.SeverityError)
}

func (sig *signature) equal(other *signature) bool {
	return other != nil && sig.blob == other.blob
}

func (sig *signature) index(v abi.Visibility) *rootslot.Index {
	if sig.indexes[v] == nil {
		sig.indexes[v] = rootslot.NewIndex(sig.slots, v)
	}
	return sig.indexes[v]
}

// emptyTables reports the descriptor tables without ranges that DXC refuses in a source. DXC
// reads its own serialized root signature back, and then demands room for one range after each
// table.
func (c *checker) emptyTables(s *abi.Shader) {
	rs := s.RootSignature
	if s.Origin != abi.OriginSource || s.Stage == abi.StageLibrary || len(rs.Samplers) > 0 {
		return
	}
	descriptorSize, rangeSize := 12, 24
	if rs.Version == abi.RootVersion10 {
		descriptorSize, rangeSize = 8, 20
	}
	after := 0 // bytes that follow the parameter in the blob
	for _, p := range slices.Backward(rs.Parameters) {
		switch p.Type {
		case abi.ParameterTable:
			if len(p.Ranges) == 0 && after < rangeSize {
				c.escalate(rootsig.CodeEmptyTable, in(s, place(p.Pos, rs.Pos)))
			}
			after += 8 + rangeSize*len(p.Ranges)
		case abi.ParameterConstants:
			after += 12
		default:
			after += descriptorSize
		}
	}
}

// escalate makes an error of the warning at pos.
func (c *checker) escalate(code abi.Code, pos abi.Position) {
	for i := range c.list {
		if c.list[i].Code == code && c.list[i].Pos == pos {
			c.list[i].Severity = abi.SeverityError
		}
	}
}
