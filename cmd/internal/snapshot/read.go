package snapshot

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dxabi/dxabi/cmd/internal/jsonlist"
	"github.com/dxabi/dxabi/fast/abi"
)

var start = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*\{\s*"dxabiSnapshot"`) })

// Detect reports whether text begins as a snapshot does.
func Detect(text []byte) bool { return start().Match(text) }

func checkSize(text []byte) error {
	if len(text) > maxSize || bytes.Count(text, []byte("{")) > maxObjects {
		return fmt.Errorf("a snapshot may have at most %d MB and %d objects", maxSize>>20, maxObjects)
	}
	if size := jsonlist.Measure(text, "resources", "types", "args"); size.Keyed > maxItems || max(size.Longest, size.Items-size.Keyed) > maxObjects {
		return fmt.Errorf("a snapshot may have at most %d items in one list, %d in its lists of resources, types and arguments, and %[1]d in all others", maxObjects, maxItems)
	}
	return nil
}

func checkCounts(shaders, references int) error {
	if shaders > abi.MaxShadersInFile || references > maxReferences {
		return fmt.Errorf("a snapshot may have at most %d shaders, whose interfaces list %d resources and types in all", abi.MaxShadersInFile, maxReferences)
	}
	return nil
}

// Read gives the shaders of a snapshot. They share memory, so they must not be changed.
func Read(text []byte) ([]*abi.Shader, error) {
	doc, err := decode(text)
	if err != nil {
		return nil, err
	}
	references := 0
	for i := range doc.Interfaces {
		references += len(doc.Interfaces[i].Resources) + len(doc.Interfaces[i].Types)
	}
	if err := checkCounts(len(doc.Shaders), references); err != nil {
		return nil, err
	}
	r := newReader(doc)
	shaders := make([]*abi.Shader, len(doc.Shaders))
	for i, saved := range doc.Shaders {
		s := *r.interfaces.get(r, saved.Interface)
		s.File, s.Arguments, s.Args = saved.File, saved.Arguments, saved.Args
		if s.Args == nil {
			s.Args = strings.Fields(s.Arguments)
		}
		shaders[i] = &s
	}
	if r.err != nil {
		return nil, r.err
	}
	return shaders, nil
}

func decode(text []byte) (*document, error) {
	if err := checkSize(text); err != nil {
		return nil, err
	}
	var head struct {
		Version int `json:"dxabiSnapshot"`
	}
	err := json.Unmarshal(text, &head)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
	}
	if err == nil && (head.Version < 1 || head.Version > version) {
		return nil, fmt.Errorf("format version %d is not known: version %d is the latest that this dxabi reads", head.Version, version)
	}
	if err := cmp.Or(err, checkEntries(text)); err != nil {
		return nil, err
	}
	doc := new(document)
	return doc, json.Unmarshal(text, doc)
}

// checkEntries refuses an entry that is not an object, before it is given the memory of one.
func checkEntries(text []byte) error {
	var lists struct{ Structs, Resources, Types, Signatures, RootSignatures, Interfaces, Shaders []*struct{} }
	err := json.Unmarshal(text, &lists)
	all := slices.Concat(lists.Structs, lists.Resources, lists.Types, lists.Signatures, lists.RootSignatures, lists.Interfaces, lists.Shaders)
	if err != nil || slices.Contains(all, nil) {
		return errors.New("each part of a snapshot must be a list of objects")
	}
	return nil
}

// A reader follows IDs. After an error it gives empty values, and keeps the first error.
type reader struct {
	structs        list[savedStruct, abi.Struct]
	resources      list[savedResource, abi.Resource]
	types          list[savedDataType, abi.DataType]
	signatures     list[savedSignature, []abi.SignatureElement]
	rootSignatures list[savedRootSignature, abi.RootSignature]
	interfaces     list[savedInterface, abi.Shader]
	depth          int // of the IDs being followed
	err            error
}

func (r *reader) fail(err error) { r.err = cmp.Or(r.err, err) }

// A list turns each of its saved entries into a value once, when that is first needed.
type list[Saved, Value any] struct {
	noun    string
	saved   map[string]*Saved
	values  map[string]*Value
	convert func(*Saved) Value
}

func newList[Saved, Value any](r *reader, noun string, entries []Saved, idOf func(*Saved) id, convert func(*Saved) Value) list[Saved, Value] {
	l := list[Saved, Value]{noun, map[string]*Saved{}, map[string]*Value{}, convert}
	for i := range entries {
		key := idOf(&entries[i])
		if key == nil || l.saved[*key] != nil {
			r.fail(fmt.Errorf("%s number %d has no ID of its own", noun, i+1))
			break
		}
		l.saved[*key] = &entries[i]
	}
	return l
}

func (l *list[Saved, Value]) get(r *reader, key id) *Value {
	switch {
	case r.err != nil:
	case key == nil:
		r.fail(fmt.Errorf("the ID of a %s is missing", l.noun))
	case l.values[*key] != nil:
		return l.values[*key]
	case l.saved[*key] == nil:
		r.fail(fmt.Errorf("no %s has the ID %.200q", l.noun, *key))
	case r.depth > abi.MaxTypeDepth+2: // an interface and a resource come before the structs
		r.fail(fmt.Errorf("%s %.200q contains itself, or is nested more than %d deep", l.noun, *key, abi.MaxTypeDepth))
	default:
		r.depth++
		l.values[*key] = new(l.convert(l.saved[*key]))
		r.depth--
		return l.values[*key]
	}
	return new(Value)
}

func newReader(doc *document) *reader {
	r := new(reader)
	r.structs = newList(r, "struct", doc.Structs, func(s *savedStruct) id { return s.ID }, func(s *savedStruct) abi.Struct {
		return abi.Struct{Name: s.Name, Size: s.Size, Fields: r.fields(s.Members)}
	})
	r.resources = newList(r, "resource", doc.Resources, func(s *savedResource) id { return s.ID }, func(s *savedResource) abi.Resource {
		resource := abi.Resource(s.plainResource)
		resource.Fields = nil
		eachPart(&resource, r.replaceStub)
		resource.Fields = r.fields(s.Members)
		return resource
	})
	r.types = newList(r, "type", doc.Types, func(s *savedDataType) id { return s.ID }, func(s *savedDataType) abi.DataType {
		d := abi.DataType(s.plainDataType)
		r.replaceStub(&d.Type)
		if s.Used {
			d.Uses = []abi.Position{{}}
		}
		return d
	})
	r.signatures = newList(r, "signature", doc.Signatures, func(s *savedSignature) id { return s.ID },
		func(s *savedSignature) []abi.SignatureElement { return s.Elements })
	r.rootSignatures = newList(r, "root signature", doc.RootSignatures, func(s *savedRootSignature) id { return s.ID },
		func(s *savedRootSignature) abi.RootSignature { return *cmp.Or(s.RootSignature, new(abi.RootSignature)) })
	r.interfaces = newList(r, "interface", doc.Interfaces, func(s *savedInterface) id { return s.ID }, r.shader)
	return r
}

func (r *reader) shader(saved *savedInterface) abi.Shader {
	s := abi.Shader(saved.plainShader)
	eachPart(&s, r.replaceStub)
	s.Missing |= notKept
	for _, key := range saved.Resources {
		s.Resources = append(s.Resources, *r.resources.get(r, key))
	}
	for _, key := range saved.Types {
		s.Types = append(s.Types, *r.types.get(r, key))
	}
	s.Inputs, s.Outputs, s.PatchConstants = r.signature(saved.Inputs), r.signature(saved.Outputs), r.signature(saved.PatchConstants)
	if saved.RootSignature != nil {
		s.RootSignature = r.rootSignatures.get(r, saved.RootSignature)
	}
	for _, f := range s.Functions {
		for _, index := range f.ResourceIndexes {
			if uint64(index) >= uint64(len(s.Resources)) {
				r.fail(fmt.Errorf("function %.200q uses resource %d, but there are %d", f.Name, index, len(s.Resources)))
			}
		}
	}
	return s
}

func (r *reader) signature(key id) []abi.SignatureElement {
	if key == nil {
		return nil
	}
	return *r.signatures.get(r, key)
}

func (r *reader) replaceStub(t *abi.Type) {
	if t.Struct != nil {
		t.Struct = r.structs.get(r, &t.Struct.Name)
	}
}

func (r *reader) fields(members []savedMember) (fields []abi.Field) {
	var end int64
	for _, m := range members {
		var t abi.Type
		var err error
		if m.Struct != nil {
			t.Struct = r.structs.get(r, m.Struct)
		} else {
			t, err = numericType(m.Type)
		}
		t.Major, t.Dims, t.Stride, t.MatrixStride = m.Major, m.Dims, m.Stride, m.MatrixStride
		t.Size = *cmp.Or(m.Size, new(usualSize(&t)))
		offset := end + m.Gap
		if offset < 0 || offset > math.MaxUint32 || len(m.Dims) > abi.MaxArrayDims {
			err = errors.New("its offset or its number of dimensions is out of range")
		}
		if err != nil {
			r.fail(fmt.Errorf("member %.200q: %w", m.Name, err))
			return nil
		}
		fields = append(fields, abi.Field{Name: m.Name, Offset: uint32(offset), BitOffset: m.BitOffset, BitWidth: m.BitWidth, Joined: m.Joined, Base: m.Base, Type: t})
		end = offset + int64(t.Size)
	}
	return fields
}
