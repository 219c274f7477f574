package hostgen

import (
	"fmt"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// An entryKey tells the entry points of a file apart.
type entryKey struct {
	name  string
	stage abi.Stage
}

func (s *scope) entryKey() entryKey { return entryKey{s.Entry, s.Stage} }

// entryStem starts the names of what belongs to one entry point of a source, so
// that another entry point of the file renames nothing.
func (s *scope) entryStem() string {
	if s.Entry == "" || s.Entry == "main" || s.Origin != abi.OriginSource {
		return ""
	}
	return pascal(s.Entry)
}

// usedResources are the names of the resources that some permutation uses.
type usedResources struct {
	byEntry map[entryKey]nameSet
	byAny   nameSet
}

func findUsed(u *unit) usedResources {
	used := usedResources{map[entryKey]nameSet{}, nameSet{}}
	for _, s := range u.scopes {
		if used.byEntry[s.entryKey()] == nil {
			used.byEntry[s.entryKey()] = nameSet{}
		}
		for i := range s.bindings {
			if b := &s.bindings[i]; !b.Unused {
				used.byEntry[s.entryKey()][b.Name], used.byAny[b.Name] = true, true
			}
		}
	}
	return used
}

// listInterface lists all that u has besides types.
func (a *arranger) listInterface(u *unit) {
	used, rows := findUsed(u), map[*scope][]tableRow{}
	for _, s := range u.scopes {
		stem := s.entryStem()
		rows[s] = a.listBindings(u, s, used)
		if s.Threads != [3]uint32{} {
			a.listValue(u, s, stem+"Threads", a.threadsValue(s.Threads), "")
		}
		for i := range s.Functions {
			if f := &s.Functions[i]; f.Threads != [3]uint32{} {
				a.listValue(u, s, pascal(f.Name)+"Threads", a.threadsValue(f.Threads), "")
			}
		}
		if len(s.inputs) > 0 && s.Target == abi.TargetVulkan {
			a.listValue(u, s, stem+"VertexAttributes", attributeTable(s.inputs, a.vertexAttribute), "")
		} else if len(s.inputs) > 0 {
			a.listValue(u, s, stem+"InputElements", inputTable(s.inputs, a.vertexElement), "")
		}
		for _, k := range s.SpecConstants {
			a.listValue(u, s, pascal(k.Name)+"ConstantID", unsignedValue(k.ID), describeSpecConstant(k))
		}
		if counts := s.sdlCounts(); a.SDL && counts != nil && !u.isPipeline {
			a.listValue(u, s, stem+"Counts", a.sdlCounts.of(counts...), "")
		}
		a.listRayTracing(u, s)
		a.listRootSignature(u, s)
	}
	a.listTables(u, rows)
}

func (a *arranger) threadsValue(threads [3]uint32) value {
	return a.threadGroup.of(unsignedValue(threads[0]), unsignedValue(threads[1]), unsignedValue(threads[2]))
}

// constantVariant is variantOf for a constant whose name the generator makes up.
func (a *arranger) constantVariant(u *unit, s *scope, kind subjectKind, at origin, name, content string) (*variant, bool) {
	return u.variantOf(s, kind, at, name, content, func(suffix string) string { return a.dialect.constantName(name + suffix) })
}

// listValue lists a constant of the unit's own.
func (a *arranger) listValue(u *unit, s *scope, name string, content value, comment string) {
	v, isNew := a.constantVariant(u, s, subjectEntry, origin{file: u.file}, name, content.fingerprint())
	if isNew {
		v.build = func(d *declaration) { d.setConstant(content, prose(comment)...) }
	}
}

// listBindings lists the resources of s, and returns those that its entry point uses
// in any permutation.
func (a *arranger) listBindings(u *unit, s *scope, used usedResources) (rows []tableRow) {
	for i := range s.bindings {
		b := &s.bindings[i]
		inTable := used.byEntry[s.entryKey()][b.Name]
		at, stem := a.homeOfBinding(u, s, b)
		switch {
		case !b.onVulkan() && b.Register == abi.NoRegister:
		case b.isPushConstants() && inTable:
			offset, size := b.PushConstantRange()
			content := a.pushConstantRange.of(vulkanStageFlags(s.Shader), unsignedValue(offset), unsignedValue(size))
			a.listValue(u, s, s.entryStem()+"PushConstants", content, b.describe(true))
		case b.isPushConstants():
		case inTable:
			rows = append(rows, tableRow{b, a.listBinding(u, s, b, at, stem)})
		case !used.byAny[b.Name] && !u.isPipeline && at == a.originOf(s, b.Pos):
			a.listBinding(u, s, b, at, stem).unused = true
		}
	}
	return rows
}

func references(variants []*variant) (values []value) {
	for _, v := range variants {
		values = append(values, value{kind: valueReference, target: v.decl.constant})
	}
	return values
}

// homeOfBinding gives the file whose namespace holds b, and the start of its name.
// That is the file that declares it, unless the shader decides part of its value.
func (a *arranger) homeOfBinding(u *unit, s *scope, b *binding) (at origin, stem string) {
	if u.isPipeline {
		return origin{file: u.file}, ""
	}
	at = a.originOf(s, b.Pos)
	switch {
	case b.Binding == abi.BindingPredicted: // the register depends on what the entry point uses
		return origin{file: u.file, line: at.line}, s.entryStem()
	case at.relation == relationHeader && a.hasOwnRoot(s): // the root parameter comes from there
		return a.originOf(s, s.root.Pos), ""
	}
	return at, ""
}

// hasOwnRoot reports whether the root signature of s is not the one for all shaders.
func (a *arranger) hasOwnRoot(s *scope) bool {
	return s.root != nil && s.root != a.RootSignature && s.root != a.loneRoot
}

func (a *arranger) listBinding(u *unit, s *scope, b *binding, at origin, stem string) *variant {
	content := a.bindingValue(b)
	name := stem + pascal(b.Name)
	fingerprint := content.fingerprint()
	if b.data != nil { // since its comment names the struct
		fingerprint += fmt.Sprint(b.data.id)
	}
	v, isNew := u.variantOf(s, subjectBinding, at, stem+" "+b.Name, fingerprint, func(suffix string) string {
		return a.dialect.bindingName(name + suffix)
	})
	if !isNew {
		return v
	}
	data := u.records[b.data]
	v.build = func(d *declaration) {
		comment := b.describe(false)
		if b.Kind == abi.KindCBuffer && b.data != nil && b.data.role == roleStruct {
			comment = strings.Replace(comment, "cbuffer", "ConstantBuffer<"+commentText(b.data.hlsl)+">", 1)
		}
		comment += b.describeSpaceAndRoot()
		if data != nil && (data.moved || data.suffix != "" || data.name != a.dialect.typeName(b.data.hlsl)) {
			comment += "; fill it with " + a.pathFrom(d.home, data.decl.symbol)
		}
		if v.unused && at.relation == relationOwn {
			comment += " (unused)"
		}
		d.setConstant(content, comment)
	}
	return v
}

// describeSpaceAndRoot gives in words the numbers that describe leaves out.
func (b *binding) describeSpaceAndRoot() (text string) {
	if b.Space != 0 && !b.onVulkan() {
		text = fmt.Sprint(", space", uint32(b.Space))
	}
	if b.root.parameter.Valid {
		text += fmt.Sprint(", root parameter ", b.root.parameter.Value)
	}
	return text
}

// pathFrom spells target for a comment in the namespace here.
func (a *arranger) pathFrom(here *namespace, target symbol) string {
	if target.home == nil || target.home == here || a.dialect.flat() {
		return target.name
	}
	return target.home.name + a.dialect.separator + target.name
}

func (a *arranger) bindingValue(b *binding) value {
	name, count, size := textValue(valueText, clip(b.Name)), countValue(b.Count), unsignedValue(b.size)
	if v := b.Vulkan; b.onVulkan() {
		return a.vulkanBinding.of(name, a.descriptorType.of(vulkanDescriptorType(v.Type)), unsignedValue(v.Set), unsignedValue(v.Binding),
			count, size, optionalValue(v.CounterBinding))
	}
	return a.binding.of(name, a.bindType.of(uint32(b.Class)), unsignedValue(uint32(b.Register)), unsignedValue(uint32(b.Space)),
		count, size, optionalValue(b.root.parameter), optionalValue(b.root.tableOffset), unsignedValue(b.root.constants.Value))
}

const rootSignatureComment = "Serialized, for CreateRootSignature."

// rootSignatureBytes gives nil, after a warning, for one that has no binary form.
func (a *arranger) rootSignatureBytes(rs *abi.RootSignature, file string) []byte {
	data, err := serialize(rs)
	if err != nil {
		a.warn(CodeLeftOut, abi.Position{File: file}, "the bytes of the root signature are left out: %v", err)
		return nil
	}
	return data
}

// listRootSignature lists the shader's own root signature. One that an included
// file spells is written there once, and the shader refers to it.
func (a *arranger) listRootSignature(u *unit, s *scope) {
	if !a.hasOwnRoot(s) || s.Target != abi.TargetDirect3D {
		return
	}
	data := a.rootSignatureBytes(s.root, s.File)
	if data == nil {
		return
	}
	own, name, at := s.entryStem()+"RootSignature", "RootSignature", origin{}
	if !u.isPipeline {
		at = a.originOf(s, s.root.Pos)
	}
	if at.relation == relationOwn {
		name, at = own, origin{file: u.file}
	}
	bytes, isNew := a.constantVariant(u, s, subjectEntry, at, name, string(data))
	if isNew {
		bytes.build = func(d *declaration) { d.setConstant(bytesValue(data), rootSignatureComment) }
	}
	if at.relation == relationOwn {
		return
	}
	alias, isNew := a.constantVariant(u, s, subjectTable, origin{file: u.file}, own, fmt.Sprintf("%p", bytes))
	if isNew {
		alias.needs = []*variant{bytes}
		alias.build = func(d *declaration) { d.setConstant(references(alias.needs)[0]) }
	}
}

// hostRootSignature declares, at the top, the root signature for all shaders.
func (a *arranger) hostRootSignature() []*declaration {
	rs := a.RootSignature
	if rs == nil {
		rs = a.loneRoot
	}
	if rs == nil {
		return nil
	}
	data := a.rootSignatureBytes(rs, rs.Pos.File)
	if data == nil {
		return nil
	}
	v := &variant{subject: &subject{subjectKey: subjectKey{kind: subjectEntry}}}
	v.build = func(d *declaration) { d.setConstant(bytesValue(data), rootSignatureComment) }
	name := a.claimIn(nil, a.dialect.constantName("RootSignature"))
	return []*declaration{{symbol: symbol{name: name}, first: v, part: &sourcePart{title: "the host's root signature", stem: "RootSignature"}}}
}

func (a *arranger) listRayTracing(u *unit, s *scope) {
	if s.rayTracing == nil {
		return
	}
	for _, e := range s.rayTracing.exports {
		a.listValue(u, s, pascal(e.name)+"Name", textValue(valueWideText, e.name), e.kind)
	}
	if sizes := s.rayTracing.sizes; sizes != nil {
		a.listValue(u, s, "PayloadSize", unsignedValue(sizes.PayloadSize), "the least MaxPayloadSizeInBytes")
		a.listValue(u, s, "AttributeSize", unsignedValue(sizes.AttributeSize), "the least MaxAttributeSizeInBytes")
	}
}
