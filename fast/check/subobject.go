package check

import "github.com/dxabi/dxabi/fast/abi"

// The limits of the DXR specification.
const (
	maxRecursionDepth = 31
	maxAttributeSize  = 32
	identifierSize    = 32 // a shader record starts with a shader identifier
	recordAlignment   = 32
	maxRecordSize     = 4096

	// Besides those that HLSL names, the specifications define 0x8, 0x80 and 0x100 for partial
	// graphics programs, 0x40 for work graphs, and 0x200 and 0x400 for debug breaks.
	stateObjectFlags = abi.AllowLocalDependenciesOnExternalDefinitions | abi.AllowExternalDependenciesOnLocalDefinitions | abi.AllowStateObjectAdditions | 0x7c8
	// 0x800 allows clustered geometry, and has no name in HLSL yet.
	pipelineFlags = abi.SkipTriangles | abi.SkipProceduralPrimitives | abi.AllowOpacityMicromaps | 0x800
)

// subobject checks the values of one subobject, which DXC does not. For a root
// signature it gives that, ready for searching.
func (c *checker) subobject(o *abi.Subobject, home abi.Position, severity abi.Severity) *signature {
	pos := place(o.Pos, home)
	unknownFlags := func(known abi.SubobjectFlags) {
		if unknown := o.Flags &^ known; unknown != 0 {
			c.add(severity, CodeConfigValue, pos, "%q has the unknown flags %#x", o.Name, uint32(unknown)).fix("clear them")
		}
	}
	switch o.Kind {
	case abi.SubobjectStateObjectConfig:
		unknownFlags(stateObjectFlags)
	case abi.SubobjectShaderConfig:
		if o.MaxAttributeSize > maxAttributeSize {
			c.add(severity, CodeConfigValue, pos, "%q allows %d bytes of attributes, and the most is %d", o.Name, o.MaxAttributeSize, maxAttributeSize).
				fix("lower its second value to the size of the largest attribute struct")
		}
	case abi.SubobjectPipelineConfig, abi.SubobjectPipelineConfig1:
		unknownFlags(pipelineFlags)
		if o.Flags&abi.SkipTriangles != 0 && o.Flags&abi.SkipProceduralPrimitives != 0 {
			c.add(severity, CodeConfigValue, pos, "%q skips both triangles and procedural primitives, which cannot be combined", o.Name).fix("remove one of the two flags")
		}
		if o.MaxRecursionDepth > maxRecursionDepth {
			c.add(severity, CodeRecursionDepth, pos, "%q sets a recursion depth of %d, and the most is %d", o.Name, o.MaxRecursionDepth, maxRecursionDepth).
				fix("lower it to the depth that the shaders reach")
		}
	case abi.SubobjectHitGroup:
		c.hitGroupType(o, pos, severity)
	case abi.SubobjectGlobalRootSignature, abi.SubobjectLocalRootSignature:
		if o.RootSignature != nil {
			return c.signatureSubobject(o, pos, severity)
		}
	}
	return nil
}

func (c *checker) hitGroupType(o *abi.Subobject, pos abi.Position, severity abi.Severity) {
	switch {
	case o.Type == abi.HitGroupTriangle && o.Intersection != "":
		c.add(severity, CodeHitGroup, pos, "%q is for triangles, but has the intersection shader %q", o.Name, o.Intersection).
			fix("remove the shader, or make the group procedural")
	case o.Type == abi.HitGroupProcedural && o.Intersection == "":
		c.add(severity, CodeHitGroup, pos, "%q is procedural, but has no intersection shader", o.Name).
			fix("name one, or make it a triangle group")
	case o.Type == abi.HitGroupNone: // A higher type is reported as not understood.
		c.add(severity, CodeHitGroup, pos, "%q has the unknown type %v", o.Name, o.Type).fix("make it a triangle or a procedural group")
	}
}

func (c *checker) signatureSubobject(o *abi.Subobject, pos abi.Position, severity abi.Severity) *signature {
	name := sprintf("the root signature %q", o.Name)
	sig := c.signature(o.RootSignature, pos, name, severity)
	local, flagged := o.Kind == abi.SubobjectLocalRootSignature, sig.Flags&abi.RootLocal != 0
	switch {
	case !local && flagged:
		c.add(severity, CodeRootScope, pos, "%s is used as a global one, but has the flag LOCAL_ROOT_SIGNATURE", name).fix("remove the flag")
	case !local:
	case !flagged:
		c.add(severity, CodeRootScope, pos, "%s is used as a local one, but lacks the flag LOCAL_ROOT_SIGNATURE", name).fix("add the flag")
	case sig.Flags != abi.RootLocal:
		c.add(severity, CodeRootScope, pos, "%s is local, so it can have no other root flags", name).fix("remove them; the heap flags belong in the global root signature")
	case sig.narrowed != nil:
		c.add(severity, CodeRootScope, place(sig.narrowed.Pos, pos), "%s is local, so all of it must be visible to all, but %v is for the %v stage", name, sig.narrowed, sig.narrowed.Visibility).
			fix("remove the visibility")
	}
	if local && sig.argumentSize > maxRecordSize-identifierSize {
		c.add(severity, CodeRecordTooLarge, pos, "the arguments of %s take %d bytes, and a shader record has room for %d", name, sig.argumentSize, maxRecordSize-identifierSize).
			fix("move constants to a buffer, and bind that with CBV")
	}
	return sig
}

// argumentSize gives the bytes that a local root signature takes in a shader
// record: 4 for each constant, and 8 at a multiple of 8 for anything else.
func argumentSize(rs *abi.RootSignature) (size uint64) {
	for _, p := range rs.Parameters {
		if p.Type == abi.ParameterConstants {
			size += 4 * uint64(p.Count)
		} else {
			size = (size+7)&^7 + 8
		}
	}
	return size
}
