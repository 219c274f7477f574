package dxbc

import (
	"math"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/wire"
)

// A bufferType is a D3D_CBUFFER_TYPE.
type bufferType uint32

const (
	constantBuffer   bufferType = 0
	textureBuffer    bufferType = 1
	structuredBuffer bufferType = 3
)

// A bufferKey ties a buffer to its binding. Those of one key come in the same order.
type bufferKey struct {
	typ  bufferType
	name string
}

// sameKeyBuffers are the buffers of one key that have not been matched to a binding yet. The
// last stays, since the elements of an array may share it.
type sameKeyBuffers struct{ next, last int }

// keyOf drops the subscripts that FXC gives to some of an array's records.
func keyOf(typ bufferType, name string) bufferKey {
	for strings.HasSuffix(name, "]") {
		name = name[:max(strings.LastIndexByte(name, '['), 0)]
	}
	return bufferKey{typ, name}
}

// AddLayouts adds sizes and members to what Bindings has just given, and reports
// whether the part describes every buffer.
func (d *definitions) AddLayouts() (complete bool, err error) {
	d.structArena.Reset()
	d.fieldArena.Reset()
	d.dimArena.Reset()
	d.structs = emptied(d.structs)
	d.indexBuffers()
	complete = true
	for i := 0; i < len(d.bound) && d.part.OK(); i++ {
		switch res := &d.bound[i]; res.Kind {
		case abi.KindCBuffer:
			complete = d.addLayout(res, constantBuffer) && complete
		case abi.KindTBuffer:
			complete = d.addLayout(res, textureBuffer) && complete
		case abi.KindStructuredBuffer:
			complete = d.addLayout(res, structuredBuffer) && complete
		}
	}
	return complete, d.part.Err()
}

func (d *definitions) indexBuffers() {
	d.buffers = d.table(d.header.U32(4), d.header.U32(0), d.sizes.buffer, wire.Shape{What: "buffers", MinSize: firstSizes.buffer})
	d.byName, d.nextSame = emptied(d.byName), d.nextSame[:0]
	for i := 0; i < d.buffers.Len() && d.part.OK(); i++ {
		row := d.buffers.Row(i)
		key := keyOf(bufferType(row.U32(20)), d.name(row.U32(0)))
		d.nextSame = append(d.nextSame, i)
		same, found := d.byName[key]
		if found {
			d.nextSame[same.last] = i
		} else {
			same.next = i
		}
		d.byName[key] = sameKeyBuffers{same.next, i}
	}
}

func (d *definitions) addLayout(res *abi.Resource, typ bufferType) bool {
	key := keyOf(typ, res.Name)
	same, found := d.byName[key]
	if !found {
		return false
	}
	d.byName[key] = sameKeyBuffers{d.nextSame[same.next], same.last}
	buffer := d.buffers.Row(same.next)
	if typ == structuredBuffer {
		fields := d.variables(buffer, abi.RulesStructured)
		if len(fields) > 0 {
			res.Element = &fields[0].Type
		}
		return res.Element != nil
	}
	res.Fields = d.variables(buffer, abi.RulesCBuffer)
	res.Size = d.fit(buffer.At, roundUp(uint64(buffer.U32(12)), rowSize))
	if len(res.Fields) == 1 { // For an array of ConstantBuffer<T>, RDEF records T as an array of one element.
		if f := &res.Fields[0]; f.Name == key.name && f.Type.Struct != nil && f.Type.Elements() == 1 {
			f.Type.Dims, f.Type.Stride = nil, 0
		}
	}
	return true
}

// variableUsed is D3D_SVF_USED.
const variableUsed = 2

func (d *definitions) variables(buffer wire.Record, rules abi.Rules) []abi.Field {
	table := d.table(buffer.U32(8), buffer.U32(4), d.sizes.variable, wire.Shape{What: "variables", MinSize: firstSizes.variable})
	fields := d.fieldArena.Make(table.Len())
	n := 0
	for i := 0; i < table.Len() && d.part.OK(); i++ {
		row := table.Row(i)
		if offset := row.U32(4); offset != math.MaxUint32 { // which a struct of textures has
			f := &fields[n]
			f.Name, f.Offset = d.name(row.U32(0)), offset
			f.Unused = row.U32(12)&variableUsed == 0
			_, isData := d.readType(row.U32(16), rules, 0, &f.Type)
			if isData {
				n++
			}
		}
	}
	return fields[:n:n]
}
