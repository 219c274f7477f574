package corpus

import (
	"bytes"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/layout"
	reflayout "github.com/dxabi/dxabi/ref/layout"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// TestLayoutOfEveryContainer takes the types out of each container, lays them out
// again in both twins, and expects every offset, size and stride that DXC gave.
func TestLayoutOfEveryContainer(t *testing.T) {
	var reflector fast.Reflector
	eachCase(t, "*/*.dxil", func(t *testing.T, path string) {
		shader, err := reflector.Reflect(readFile(t, path))
		if err != nil {
			t.Fatal(err)
		}
		source := layoutSourceOf(t, sibling(path, ".hlsl"))
		for i := range shader.Resources {
			r := &shader.Resources[i]
			switch {
			case len(r.Fields) > 0:
				source.checkBuffer(t, r)
			case r.Kind == abi.KindStructuredBuffer && r.Element != nil:
				source.checkElement(t, r)
			case shader.Missing&abi.MissingLayouts == 0 && r.Size+r.Stride > 0:
				t.Errorf("%s has a size but no types to lay out", r.Name)
			}
		}
	})
}

// A layoutSource is what moves members and yet is not in a container: two flags,
// explicit offsets, and the resources among a struct's members.
type layoutSource struct {
	opts layout.Options
	text []byte
}

func layoutSourceOf(t *testing.T, path string) layoutSource {
	text, err := os.ReadFile(path)
	if err != nil {
		return layoutSource{opts: layout.Options{Rules: layout.CBuffer}}
	}
	args := dxcArgs(t, path)
	return layoutSource{layout.Options{Rules: layout.CBuffer, Enable16BitTypes: slices.Contains(args, "-enable-16bit-types"), RowMajor: slices.Contains(args, "-Zpr")}, text}
}

func (s layoutSource) isPlaced(buffer, member string) bool {
	if !bytes.Contains(s.text, []byte("packoffset")) && buffer != "$Globals" {
		return false
	}
	annotation := `packoffset\s*\(`
	if buffer == "$Globals" {
		annotation = `register\s*\(`
	}
	return regexp.MustCompile(`\b` + regexp.QuoteMeta(member) + `\s*(\[[^;]*\])?\s*:\s*` + annotation).Match(s.text)
}

var (
	layoutDeclaration = regexp.MustCompile(`(\w+)\s*(?:<\s*(\w+)\s*>)?\s+(\w+)\s*(\[\w+\])?\s*;`)
	layoutResource    = regexp.MustCompile(`^(RW)?(Texture\w+|SamplerState|\w*Buffer)$`)
)

// restoreResources puts back those members of a struct that are resources.
func (s layoutSource) restoreResources(t *testing.T, into *reflayout.Type) {
	body := regexp.MustCompile(`struct\s+` + regexp.QuoteMeta(into.Name) + `\s*\{([^{}]*)\}`).FindSubmatch(s.text)
	if body == nil || len(into.Members) == 0 {
		return
	}
	for i, d := range layoutDeclaration.FindAllStringSubmatch(string(body[1]), -1) {
		keyword, argument, name, dims := d[1], d[2], d[3], d[4]
		if !layoutResource.MatchString(keyword) {
			continue
		}
		typ := &reflayout.Type{Kind: reflayout.Resource}
		if keyword == "StructuredBuffer" {
			var element abi.Type
			if err := element.UnmarshalJSON([]byte(`{"type":"` + argument + `"}`)); err != nil {
				t.Fatal(err)
			}
			typ.Element = reflayout.Importer{}.Type(element)
		}
		if dims != "" { // The length makes no difference.
			typ = &reflayout.Type{Kind: reflayout.Array, Element: typ, Length: 2}
		}
		into.Members = slices.Insert(into.Members, i, reflayout.Member{Name: name, Type: typ})
	}
}

// layoutMirror builds members of ref's types among fast's.
func layoutMirror(types *layout.Types, members []reflayout.Member) (mirrored []layout.Member) {
	var typeOf func(*reflayout.Type) layout.Type
	typeOf = func(t *reflayout.Type) layout.Type {
		switch {
		case t == nil:
			return 0
		case t.Kind == reflayout.Struct:
			return types.Struct(t.Name, layoutMirror(types, t.Members))
		case t.Kind == reflayout.Array:
			return types.Array(typeOf(t.Element), t.Length)
		case t.Kind == reflayout.Resource:
			return types.Resource(typeOf(t.Element))
		}
		return types.Import(abi.Type{Scalar: t.Scalar, Major: t.Major, Rows: uint16(t.Rows), Columns: uint16(t.Columns)})
	}
	for _, m := range members {
		mirrored = append(mirrored, layout.Member{
			Name: m.Name, Type: typeOf(m.Type), Base: m.Base, Bitfield: m.Bitfield, Bits: m.Bits, Placed: m.Placed, Offset: m.Offset,
		})
	}
	return mirrored
}

func (s layoutSource) checkBuffer(t *testing.T, r *abi.Resource) {
	want, importer := slices.Clone(r.Fields), reflayout.Importer{}
	for i := range want {
		want[i].Placed = s.isPlaced(r.Name, want[i].Name)
	}
	members := importer.Fields(want)
	for _, imported := range importer {
		s.restoreResources(t, imported)
	}
	fields, size, err := reflayout.New(reflayout.Options{Rules: reflayout.CBuffer, Enable16BitTypes: s.opts.Enable16BitTypes, RowMajor: s.opts.RowMajor}).Fields(members)
	layoutExpect(t, "ref: "+r.Name, want, fields, r.Size, size, err)

	var types layout.Types
	var l layout.Layouter
	l.Reset(&types, s.opts)
	fields, size, err = l.Fields(layoutMirror(&types, members))
	layoutExpect(t, "fast: "+r.Name, want, fields, r.Size, size, err)
}

func (s layoutSource) checkElement(t *testing.T, r *abi.Resource) {
	got, err := reflayout.New(reflayout.Options{Rules: reflayout.Structured, Enable16BitTypes: s.opts.Enable16BitTypes}).Describe(reflayout.Importer{}.Type(*r.Element))
	layoutExpect(t, "ref: "+r.Name, *r.Element, got, r.Stride, got.Size, err)

	var types layout.Types
	var l layout.Layouter
	l.Reset(&types, layout.Options{Rules: layout.Structured, Enable16BitTypes: s.opts.Enable16BitTypes})
	got, err = l.Describe(types.Import(*r.Element))
	layoutExpect(t, "fast: "+r.Name, *r.Element, got, r.Stride, got.Size, err)
}

func layoutExpect(t *testing.T, name string, want, got any, wantSize, gotSize uint32, err error) {
	t.Helper()
	if err != nil {
		t.Errorf("%s: %v", name, err)
	} else if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.IgnoreFields(abi.Field{}, "Unused")); diff != "" || wantSize != gotSize {
		t.Errorf("%s: size %d, want %d; members (-DXC +ours):\n%s", name, gotSize, wantSize, diff)
	}
}
