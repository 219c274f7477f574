package abi

import "slices"

// Clone returns a copy that shares nothing but strings with s, and so outlives
// the next call of whatever produced s. Structs shared within s stay shared.
func (s *Shader) Clone() *Shader {
	c, structs := *s, structCopies{}
	c.Args = slices.Clone(s.Args)
	c.Inputs = slices.Clone(s.Inputs)
	c.Outputs = slices.Clone(s.Outputs)
	c.PatchConstants = slices.Clone(s.PatchConstants)
	c.Ops = slices.Clone(s.Ops)
	c.Heap = slices.Clone(s.Heap)
	c.SpecConstants = slices.Clone(s.SpecConstants)
	c.Parts = slices.Clone(s.Parts)
	c.Payload = structs.cloneType(s.Payload)
	c.RootSignature = s.RootSignature.Clone()
	c.Resources = cloneEach(s.Resources, func(r *Resource) {
		r.Fields = structs.fields(r.Fields)
		r.Element = structs.cloneType(r.Element)
	})
	c.Functions = cloneEach(s.Functions, func(f *Function) {
		f.Resources = slices.Clone(f.Resources)
		f.ResourceIndexes = slices.Clone(f.ResourceIndexes)
		f.Callees = slices.Clone(f.Callees)
		f.Dependencies = slices.Clone(f.Dependencies)
		f.Payload, f.Attributes = structs.cloneType(f.Payload), structs.cloneType(f.Attributes)
		f.Calls = cloneEach(f.Calls, func(call *RayCall) { call.Type = structs.cloneType(call.Type) })
		if f.Node != nil {
			f.Node = new(*f.Node)
			f.Node.Input.Type = structs.cloneType(f.Node.Input.Type)
			f.Node.Outputs = cloneEach(f.Node.Outputs, func(o *NodeOutput) { o.Type = structs.cloneType(o.Type) })
		}
	})
	c.Subobjects = cloneEach(s.Subobjects, func(o *Subobject) {
		o.RootSignature = o.RootSignature.Clone()
		o.Exports = slices.Clone(o.Exports)
	})
	c.Types = cloneEach(s.Types, func(t *DataType) {
		structs.detach(&t.Type)
		t.Uses = slices.Clone(t.Uses)
	})
	c.Enums = cloneEach(s.Enums, func(e *Enum) { e.Values = slices.Clone(e.Values) })
	c.Constants = cloneEach(s.Constants, func(k *Constant) { k.Dims, k.Values = slices.Clone(k.Dims), slices.Clone(k.Values) })
	return &c
}

// Clone returns a copy that shares nothing with rs, or nil if rs is nil.
func (rs *RootSignature) Clone() *RootSignature {
	if rs == nil {
		return nil
	}
	c := *rs
	c.Parameters = cloneEach(rs.Parameters, func(p *RootParameter) { p.Ranges = slices.Clone(p.Ranges) })
	c.Samplers = slices.Clone(rs.Samplers)
	return &c
}

// cloneEach copies list and lets detach replace what each item still shares.
func cloneEach[T any](list []T, detach func(*T)) []T {
	list = slices.Clone(list)
	for i := range list {
		detach(&list[i])
	}
	return list
}

// structCopies maps each struct to its one copy, which keeps cloning linear.
type structCopies map[*Struct]*Struct

func (m structCopies) fields(list []Field) []Field {
	return cloneEach(list, func(f *Field) {
		m.detach(&f.Type)
		if f.Source != nil {
			f.Source = new(*f.Source)
		}
	})
}

func (m structCopies) cloneType(t *Type) *Type {
	if t != nil {
		t = new(*t)
		m.detach(t)
	}
	return t
}

func (m structCopies) detach(t *Type) {
	t.Dims = slices.Clone(t.Dims)
	if t.Struct == nil {
		return
	}
	if m[t.Struct] == nil {
		c := *t.Struct
		m[t.Struct] = &c
		c.Fields = m.fields(c.Fields)
		if c.Source != nil {
			c.Source = new(*c.Source)
		}
	}
	t.Struct = m[t.Struct]
}
