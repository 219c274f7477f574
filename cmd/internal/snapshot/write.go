package snapshot

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// A Builder gathers shaders into a snapshot. Its memory grows with the distinct
// interfaces, not with the shaders. The zero value is empty.
type Builder struct {
	structs        table[savedStruct]
	resources      table[savedResource]
	types          table[savedDataType]
	signatures     table[savedSignature]
	rootSignatures table[savedRootSignature]
	interfaces     table[savedInterface]
	shaders        []savedShader

	// A stub stands for a struct in an [abi.Type]. Its Name is the struct's ID.
	stubs      map[id]*abi.Struct
	stubOf     map[*abi.Struct]*abi.Struct // for the shader being added
	file       string                      // likewise
	references int
	err        error
}

// Add takes in a shader. It changes s, which must be a copy that [Used] gave.
func (b *Builder) Add(s *abi.Shader) error {
	if err := s.Printable(); err != nil {
		return err
	}
	if b.stubs == nil {
		b.stubs = map[id]*abi.Struct{}
	}
	b.file, b.stubOf = strings.ReplaceAll(s.File, `\`, "/"), map[*abi.Struct]*abi.Struct{}
	shader := savedShader{File: b.file, Arguments: s.Arguments}
	if !slices.Equal(s.Args, strings.Fields(s.Arguments)) {
		shader.Args = s.Args
	}
	shader.Interface = b.addInterface(s)
	b.shaders = append(b.shaders, shader)
	return b.err
}

func (b *Builder) addInterface(s *abi.Shader) id {
	members := make([][]savedMember, len(s.Resources))
	for i := range s.Resources {
		r := &s.Resources[i]
		members[i], r.Fields, r.DynamicIndex = b.members(r.Fields), nil, false
	}
	eachPart(s, func(p *abi.Position) { *p = abi.Position{} })
	eachPart(s, func(e *abi.SignatureElement) { e.Used = 0 })
	eachPart(s, func(t *abi.Type) { t.Struct = b.stub(t.Struct) })

	var saved savedInterface
	for i, r := range s.Resources {
		value := savedResource{plainResource: plainResource(r), Members: members[i]}
		saved.Resources = append(saved.Resources, b.resources.add(b, value, new(string), cmp.Or(r.Name, r.Registers())).id)
	}
	for _, d := range s.Types {
		value := savedDataType{plainDataType: plainDataType(d), Used: len(d.Uses) > 0}
		value.Uses = nil
		saved.Types = append(saved.Types, b.types.add(b, value, new(string), d.Name).id)
	}
	saved.Inputs = b.signature("inputs", s.Inputs)
	saved.Outputs = b.signature("outputs", s.Outputs)
	saved.PatchConstants = b.signature("patch constants", s.PatchConstants)
	if s.RootSignature != nil {
		saved.RootSignature = b.rootSignatures.add(b, savedRootSignature{RootSignature: s.RootSignature}, new(string), "root").id
	}
	s.File, s.Arguments, s.Args, s.Ops, s.Digest = "", "", nil, nil, abi.DigestUnchecked
	s.Parts, s.Missing = keptParts(s.Parts), s.Missing&^notKept
	saved.plainShader = plainShader(*s)
	e := b.interfaces.add(b, saved, new(string), b.file)
	if e.uses == 1 {
		b.references += len(saved.Resources) + len(saved.Types)
	}
	return e.id
}

func (b *Builder) signature(role string, elements []abi.SignatureElement) id {
	if len(elements) == 0 {
		return nil
	}
	return b.signatures.add(b, savedSignature{Elements: elements}, new(string), role).id
}

// stub adds a struct, which may be nil, and gives what stands for it.
func (b *Builder) stub(s *abi.Struct) *abi.Struct {
	if s == nil || b.stubOf[s] != nil {
		return b.stubOf[s]
	}
	stub := new(abi.Struct)
	e := b.structs.add(b, savedStruct{Name: s.Name, Size: s.Size, Members: b.members(s.Fields)}, &stub.Name, cmp.Or(s.Name, "struct"))
	if b.stubs[e.id] == nil {
		b.stubs[e.id] = stub
	}
	b.stubOf[s] = b.stubs[e.id]
	return b.stubOf[s]
}

func (b *Builder) members(fields []abi.Field) (members []savedMember) {
	var end int64
	for _, f := range fields {
		t := &f.Type
		m := savedMember{
			Name: f.Name, Gap: int64(f.Offset) - end, BitOffset: f.BitOffset, BitWidth: f.BitWidth, Joined: f.Joined, Base: f.Base,
			Major: t.Major, Dims: t.Dims, Stride: t.Stride, MatrixStride: t.MatrixStride,
		}
		if t.Struct != nil {
			m.Struct = &b.stub(t.Struct).Name
		} else {
			m.Type = t.Name()
		}
		if t.Size != usualSize(t) {
			m.Size = new(t.Size)
		}
		members, end = append(members, m), int64(f.Offset)+int64(t.Size)
	}
	return members
}

// Bytes gives the snapshot, which is JSON with one item to a line. The Builder
// must not be used afterwards.
func (b *Builder) Bytes() ([]byte, error) {
	b.structs.assignIDs()
	b.resources.assignIDs()
	b.types.assignIDs()
	b.signatures.assignIDs()
	b.rootSignatures.assignIDs()
	b.interfaces.assignIDs()
	slices.SortStableFunc(b.shaders, func(x, y savedShader) int {
		return cmp.Or(strings.Compare(x.File, y.File), strings.Compare(x.Arguments, y.Arguments))
	})

	w := &writer{err: b.err}
	fmt.Fprintf(w, `{"dxabiSnapshot":%d`, version)
	writeList(w, "structs", b.structs.entries, func(e *entry[savedStruct]) {
		writeWithMembers(w, savedStruct{ID: e.id, Name: e.value.Name, Size: e.value.Size}, e.value.Members)
	})
	writeList(w, "resources", b.resources.entries, func(e *entry[savedResource]) {
		writeWithMembers(w, savedResource{ID: e.id, plainResource: e.value.plainResource}, e.value.Members)
	})
	writeList(w, "types", b.types.entries, func(e *entry[savedDataType]) {
		writeValue(w, savedDataType{e.id, e.value.plainDataType, e.value.Used})
	})
	writeList(w, "signatures", b.signatures.entries, func(e *entry[savedSignature]) {
		writeValue(w, savedSignature{e.id, e.value.Elements})
	})
	writeList(w, "rootSignatures", b.rootSignatures.entries, func(e *entry[savedRootSignature]) {
		writeValue(w, savedRootSignature{e.id, e.value.RootSignature})
	})
	writeList(w, "interfaces", b.interfaces.entries, func(e *entry[savedInterface]) {
		e.value.ID = e.id
		writeValue(w, e.value)
	})
	writeList(w, "shaders", b.shaders, func(s savedShader) { writeValue(w, s) })
	w.WriteString("}\n")
	// What is written must read back.
	return w.Bytes(), cmp.Or(w.err, checkSize(w.Bytes()), checkCounts(len(b.shaders), b.references))
}

// A writer keeps its first error.
type writer struct {
	bytes.Buffer
	err error
}

func writeValue[T any](w *writer, value T) {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		w.err = cmp.Or(w.err, err)
		return
	}
	w.Truncate(w.Len() - len("\n"))
}

// writeList writes a further key of an object, with each item on a line of its own.
func writeList[T any](w *writer, key string, items []T, write func(T)) {
	if len(items) == 0 {
		return
	}
	fmt.Fprintf(w, ",%q:[\n", key)
	for i, item := range items {
		if i > 0 {
			w.WriteString(",\n")
		}
		write(item)
	}
	w.WriteString("\n]")
}

func writeWithMembers[T any](w *writer, object T, members []savedMember) {
	writeValue(w, object)
	w.Truncate(w.Len() - len("}"))
	writeList(w, "members", members, func(m savedMember) {
		w.WriteString("  ")
		writeValue(w, m)
	})
	w.WriteString("}")
}
