package hostgen

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/check"
	"github.com/dxabi/dxabi/fast/internal/shape"
)

// The sizes that Direct3D gives the pieces of a shader record, in bytes.
const (
	shaderIdentifierSize  = 32
	shaderRecordAlignment = 32
	rootDescriptorSize    = 8 // an address, or the handle of a descriptor table
	rootConstantSize      = 4
)

// rayTracing is what a host needs to build a state object and its shader tables.
type rayTracing struct {
	exports []rayExport
	sizes   *check.StateObject // nil if the libraries make no valid state object
}

type rayExport struct{ name, kind string }

func isRayStage(stage abi.Stage) bool {
	return stage >= abi.StageRayGeneration && stage <= abi.StageCallable
}

// addRayTracing gives the scope the exports of libraries, and a struct for each
// one's shader record. host are the subobjects that the host adds.
func (c *collector) addRayTracing(libraries []*abi.Shader, host []abi.Subobject) {
	var exports []rayExport
	locals := map[string]*abi.RootSignature{}
	for _, s := range append(slices.Clip(libraries), &abi.Shader{Subobjects: host}) {
		for i := range s.Functions {
			if f := &s.Functions[i]; isRayStage(f.Stage) {
				exports = append(exports, rayExport{f.Name, "the " + f.Stage.String() + " shader"})
			}
		}
		for i := range s.Subobjects {
			switch o := &s.Subobjects[i]; o.Kind {
			case abi.SubobjectHitGroup:
				exports = append(exports, rayExport{o.Name, "the " + o.Type.String() + " hit group"})
			case abi.SubobjectLocalRootSignature:
				locals[o.Name] = o.RootSignature
			}
		}
	}
	if len(exports) == 0 {
		return
	}
	// As a collection, the libraries may leave configs and root signatures to the host.
	state, findings := check.Pipeline(libraries, check.Options{Collection: true, Subobjects: host})
	c.scope.rayTracing = &rayTracing{exports, state}
	if state == nil {
		first := findings[slices.IndexFunc(findings, func(d abi.Diagnostic) bool { return d.Severity == abi.SeverityError })]
		d := c.warn(CodeLeftOut, abi.Position{File: c.scope.File}, "the shader records and payload sizes are left out, since the state object has an error")
		d.Notes, d.Fix = []abi.Note{{Pos: first.Pos, Message: first.Message}}, "run dxabi check --pipeline --collection to see every error"
		return
	}
	resources := map[rootKey]*abi.Resource{}
	for _, s := range libraries {
		for i := range s.Resources {
			r := &s.Resources[i]
			key := rootKey{r.Class, uint32(r.Space), uint32(r.Register)}
			if _, shared := resources[key]; shared {
				r = nil // exports may use one register for different things
			}
			resources[key] = r
		}
	}
	for _, e := range state.Exports {
		if e.RecordSize != 0 {
			c.addShaderRecord(e, locals[e.LocalRootSignature], resources)
		}
	}
}

// addShaderRecord lays out the arguments of a local root signature, which may be
// nil, by "Shader table memory initialization" in the DXR specification.
func (c *collector) addShaderRecord(e check.Export, local *abi.RootSignature, resources map[rootKey]*abi.Resource) {
	bytes := abi.Type{Scalar: abi.ScalarUint8, Stride: 1, Dims: []uint32{shaderIdentifierSize}}
	s := &abi.Struct{Size: shaderIdentifierSize, Fields: []abi.Field{commented(abi.Field{Name: "identifier", Type: bytes}, "from GetShaderIdentifier")}}
	r := &record{role: roleShaderRecord, rules: abi.RulesCBuffer, stem: pascal(e.Name) + "Record"}
	r.about = "the shader record of " + commentText(e.Name) + ", for which the shaders give no local root signature"
	if local != nil {
		r.about = "the shader record of " + commentText(e.Name) + ", with the arguments of " + commentText(e.LocalRootSignature)
		for i := range local.Parameters {
			f, size := rootArgument(&local.Parameters[i], resources)
			f.Offset = s.Size
			if local.Parameters[i].Type != abi.ParameterConstants {
				f.Offset = uint32(roundUp(int64(s.Size), rootDescriptorSize))
			}
			s.Fields, s.Size = append(s.Fields, f), f.Offset+size
		}
	}
	s.Size = uint32(roundUp(int64(s.Size), shaderRecordAlignment))
	r = c.addStruct(s, r)
	r.exactSize, r.buffer = int64(s.Size), e.Name
}

// rootArgument gives the field for p, named after the resource that it binds.
func rootArgument(p *abi.RootParameter, resources map[rootKey]*abi.Resource) (f abi.Field, size uint32) {
	key := rootKey{classOf(p.Type), p.Space, p.Register}
	if len(p.Ranges) > 0 {
		key = rootKey{p.Ranges[0].Class, p.Ranges[0].Space, p.Ranges[0].Register}
	}
	r := resources[key]
	if r == nil {
		r = &abi.Resource{Class: key.class, Space: abi.Space(key.space), Register: abi.Register(key.register), Count: 1}
		r.Name = snake(r.Registers())
	}
	f = abi.Field{Name: r.Name, Type: abi.Type{Scalar: abi.ScalarUint64}}
	switch p.Type {
	case abi.ParameterTable:
		f.Name += "Table"
		return commented(f, "a D3D12_GPU_DESCRIPTOR_HANDLE"), rootDescriptorSize
	case abi.ParameterConstants:
		return rootConstantsField(r, p.Count), p.Count * rootConstantSize
	}
	return commented(f, "a D3D12_GPU_VIRTUAL_ADDRESS"), rootDescriptorSize
}

// rootConstantsField gives the members of r as a base, which puts them directly in
// the record. If they are unknown or do not fit, it gives an array of integers.
func rootConstantsField(r *abi.Resource, count uint32) abi.Field {
	b, known := shape.OfResource(r)
	fits := known && b.Type.Struct != nil && !slices.ContainsFunc(b.Type.Struct.Fields, func(f abi.Field) bool {
		return uint64(f.Offset)+uint64(f.Type.Size) > uint64(count)*rootConstantSize
	})
	if fits {
		return abi.Field{Name: r.Name, Base: true, Type: b.Type}
	}
	return commented(abi.Field{Name: r.Name, Type: abi.Type{Scalar: abi.ScalarUint32, Stride: rootConstantSize, Dims: []uint32{count}}}, "root constants")
}

// commented gives a field that the generator makes up a comment, as if from source.
func commented(f abi.Field, comment string) abi.Field {
	f.Source = &abi.FieldSource{Comment: comment}
	return f
}
