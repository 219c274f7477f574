package fuzz

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/resource"
	refresource "github.com/dxabi/dxabi/ref/resource"
	"pgregory.net/rapid"
)

func TestResourceTraits(t *testing.T) {
	// DXC's four tables, a digit for each kind from Texture1D on.
	const (
		coordinates   = "122332334112001023"
		dimensions    = "122321223112001022"
		lodDimensions = "122331223112001022"
		offsets       = "122301220000001022"
	)
	for n := range 256 {
		kind := abi.Kind(n)
		got, err := resource.TraitsOf(kind)
		plain, plainErr := refresource.TraitsOf(kind)
		var want resource.Traits
		valid := 1 <= n && n <= len(coordinates)
		if valid {
			want = resource.Traits{
				Coordinates: coordinates[n-1] - '0', Dimensions: dimensions[n-1] - '0',
				LODDimensions: lodDimensions[n-1] - '0', Offsets: offsets[n-1] - '0',
			}
		}
		if got != want || resource.Traits(plain) != want {
			t.Errorf("%v: fast %v, ref %v, want %v", kind, got, plain, want)
		}
		if errors.Is(err, resource.ErrInvalidKind) == valid || errors.Is(plainErr, refresource.ErrInvalidKind) == valid {
			t.Errorf("%v: errors %v and %v", kind, err, plainErr)
		}
	}
}

func TestResourcePredicates(t *testing.T) {
	for _, test := range []struct {
		fast, ref   func(abi.Kind) bool
		first, last abi.Kind
	}{
		{resource.IsAnyTexture, refresource.IsAnyTexture, abi.KindTexture1D, abi.KindTextureCubeArray},
		{resource.IsTypedBuffer, refresource.IsTypedBuffer, abi.KindTypedBuffer, abi.KindTypedBuffer},
		{resource.IsRawBuffer, refresource.IsRawBuffer, abi.KindRawBuffer, abi.KindRawBuffer},
		{resource.IsStructuredBuffer, refresource.IsStructuredBuffer, abi.KindStructuredBuffer, abi.KindStructuredBuffer},
		{resource.IsTBuffer, refresource.IsTBuffer, abi.KindTBuffer, abi.KindTBuffer},
		{resource.IsFeedbackTexture, refresource.IsFeedbackTexture, abi.KindFeedbackTexture2D, abi.KindFeedbackTexture2DArray},
	} {
		for k := range abi.Kind(255) {
			if want := test.first <= k && k <= test.last; test.fast(k) != want || test.ref(k) != want {
				t.Errorf("the predicate for %v is wrong about %v", test.first, k)
			}
		}
	}
	for c := range abi.Class(5) {
		srv, uav := c == abi.ClassSRV, c == abi.ClassUAV
		agree(t, []bool{srv, srv, uav, uav},
			[]bool{resource.IsReadOnly(c), refresource.IsReadOnly(c), resource.IsReadWrite(c), refresource.IsReadWrite(c)})
	}
}

// assignInput reads a byte of options and then four bytes for each resource,
// favouring few spaces, small gaps and the ends of the register range.
func assignInput(data []byte) (resources []abi.Resource, opts resource.Options) {
	if len(data) == 0 {
		return nil, opts
	}
	spaces := [...]abi.Space{abi.NoSpace, 0, 0, 1}
	opts = resource.Options{
		Library: data[0]&7 == 7, HasAutoBindingSpace: data[0]&8 != 0,
		AutoBindingSpace: spaces[data[0]>>4&3], LegacyResourceReservation: data[0]>>6 == 3,
	}
	for rest := data[1:min(len(data), 1000)]; len(rest) >= 4; rest = rest[4:] {
		r := abi.Resource{
			Pos:     abi.Position{Line: int32(len(resources) % 2)},
			Class:   [...]abi.Class{5: abi.ClassUAV, abi.ClassCBV, abi.ClassSampler}[rest[0]&7],
			Space:   spaces[rest[0]>>3&3],
			Unused:  rest[0]>>5 > 5,
			Kind:    [...]abi.Kind{3: abi.KindTBuffer}[rest[1]&3],
			Binding: abi.Binding(rest[1] >> 2 % 5),
		}
		if r.Kind == abi.KindTBuffer {
			r.Class = abi.ClassSRV
		}
		switch n := rest[2]; {
		case n&1 == 0:
			r.Register = abi.NoRegister
		case n >= 244:
			r.Register = abi.NoRegister - abi.Register(256-int(n))/2 - 1
		default:
			r.Register = abi.Register(n / 4)
		}
		switch n := rest[3]; {
		case n == 200:
			r.Count = 0
		case n == 201:
			r.Class, r.Count = 4, 1
		case n >= 240:
			r.Count = abi.Unbounded - abi.Count(max(int(n)-248, 0))
		default:
			r.Count = abi.Count(1 + n%5)
		}
		resources = append(resources, r)
	}
	return resources, opts
}

func assignAgrees(t failer, used *resource.Assigner, data []byte) ([]abi.Resource, resource.Options, []resource.Conflict) {
	want, opts := assignInput(data)
	got := slices.Clone(want)
	var wantConflicts []resource.Conflict
	for _, c := range refresource.Assign(want, refresource.Options(opts)) {
		wantConflicts = append(wantConflicts, resource.Conflict(c))
	}
	conflicts := used.Assign(got, opts)
	agree(t, wantConflicts, conflicts)
	for i := range want {
		if w, g := want[i], got[i]; w.Register != g.Register || w.Space != g.Space || w.Binding != g.Binding {
			agree(t, w, g)
		}
	}
	for _, c := range conflicts {
		if d := c.Diagnostic(got); d.Message == "" || (len(d.Notes) == 1) != (c.Other >= 0 && got[c.Other].Pos != abi.Position{}) {
			t.Fatalf("%v is worded as %+v", c, d)
		}
	}
	return got, opts, conflicts
}

func FuzzAssign(f *testing.F) {
	f.Add([]byte("\x00\x08\x00\x09\x01\x00\x00\x00\x02\x00\x00\x00\xf0\x00\x03\x00\x00"))
	f.Add(bytes.Repeat([]byte("\xc8 registers \xf5\xf9"), 9))
	var used resource.Assigner
	f.Fuzz(func(t *testing.T, data []byte) { assignAgrees(t, &used, data) })
}

func TestAssignProperties(t *testing.T) {
	var used resource.Assigner
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			n := rapid.IntRange(0, 30).Draw(t, "resources")
			data := rapid.SliceOfN(rapid.Byte(), 1+4*n, 1+4*n).Draw(t, "data")
			for i := range data {
				data[i] *= 167 // rapid favours small bytes
			}
			before, _ := assignInput(data)
			after, opts, conflicts := assignAgrees(t, &used, data)
			assignKeepsItsPromises(t, before, after, opts, conflicts)
		}
	})
}

func assignKeepsItsPromises(t *rapid.T, before, after []abi.Resource, opts resource.Options, conflicts []resource.Conflict) {
	assigns := !opts.Library || opts.HasAutoBindingSpace && opts.AutoBindingSpace != abi.NoSpace
	var bound []abi.Resource
	for i, r := range after {
		if was := before[i]; (was.Register != abi.NoRegister || was.Unused || !assigns) && (r.Register != was.Register || r.Space != was.Space) {
			t.Fatalf("resource %d moved", i)
		}
		if !assigns || r.Unused || slices.ContainsFunc(conflicts, func(c resource.Conflict) bool { return c.Resource == i }) {
			continue
		}
		if r.Register == abi.NoRegister {
			t.Fatalf("resource %d has no register and no conflict", i)
		}
		for _, o := range bound {
			if o.Class == r.Class && o.Space == r.Space &&
				uint64(o.Register) < uint64(r.Register)+uint64(r.Count) && uint64(r.Register) < uint64(o.Register)+uint64(o.Count) {
				t.Fatalf("resource %d overlaps another", i)
			}
		}
		bound = append(bound, r)
	}
}
