package bench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/dxop"
	refdxop "github.com/dxabi/dxabi/ref/dxop"
)

type dxopRequest struct {
	opcode abi.Opcode
	fast   dxop.Type
	ref    *refdxop.Type
}

// dxopRequests lists every scalar and void overload of every opcode.
func dxopRequests(t testing.TB) (requests []dxopRequest) {
	for op := range dxop.All() {
		scalars, _, _ := strings.Cut(op.Overloads, "<")
		for _, letter := range strings.Trim(scalars, "uo") {
			fast, err := new(dxop.Module).Type(string(letter), dxop.Void)
			ref, refErr := new(refdxop.Module).Type(string(letter), refdxop.Void)
			if err != nil || refErr != nil {
				t.Fatal(err, refErr)
			}
			requests = append(requests, dxopRequest{op.Opcode, fast, ref})
		}
	}
	if len(requests) != 499 {
		t.Fatalf("%d overloads, where dxcprobe declares 499", len(requests))
	}
	return requests
}

func dxopDeclareAll(t testing.TB, m *dxop.Module, requests []dxopRequest) {
	m.Reset()
	for _, r := range requests {
		if _, err := m.Declare(r.opcode, r.fast); err != nil {
			t.Fatal(err)
		}
	}
}

func BenchmarkDeclare(b *testing.B) {
	requests := dxopRequests(b)
	b.Run("impl=ref", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			var m refdxop.Module
			for _, r := range requests {
				if _, err := m.Declare(r.opcode, r.ref); err != nil {
					b.Fatal(err)
				}
			}
		}
	})
	var m dxop.Module
	b.Run("impl=fast", warmLoop(func() { dxopDeclareAll(b, &m, requests) }))
}

// BenchmarkDeclareText also writes the module, with the names that Declare leaves unspelled.
func BenchmarkDeclareText(b *testing.B) {
	requests := dxopRequests(b)
	var m dxop.Module
	var text []byte
	b.Run("impl=fast", warmLoop(func() {
		dxopDeclareAll(b, &m, requests)
		text = m.AppendLLVM(text[:0])
	}))
}

// dxopDeclareOwn declares, for each name, a struct, a table's function over it, and
// a function of that name.
func dxopDeclareOwn(t testing.TB, m *dxop.Module, names []string) {
	for _, name := range names {
		payload, err1 := m.Struct(name, dxop.F32, dxop.I32)
		pointer, err2 := m.Pointer(payload, 0)
		_, err3 := m.DeclareName("TraceRay", pointer)
		_, err4 := m.Define(name, dxop.F32, payload, "i*OR", dxop.NoUnwind)
		if err1 != nil || err2 != nil || err3 != nil || err4 != nil {
			t.Fatal(err1, err2, err3, err4)
		}
	}
}

func dxopStructNames(n int) (names []string) {
	for i := range n {
		names = append(names, fmt.Sprint("struct.P", i))
	}
	return names
}

func BenchmarkDeclareGrowth(b *testing.B) {
	for _, n := range []int{30, 300, 3000} {
		b.Run(fmt.Sprintf("structs=%d/impl=fast", n), func(b *testing.B) {
			var m dxop.Module
			names := dxopStructNames(n)
			growthLoop(b, func() {
				m.Reset()
				dxopDeclareOwn(b, &m, names)
			})
		})
	}
}

func TestDeclareDoesNotAllocate(t *testing.T) {
	requests, names := dxopRequests(t), dxopStructNames(20)
	var m dxop.Module
	var text []byte
	noAllocs(t, func() {
		dxopDeclareAll(t, &m, requests)
		dxopDeclareOwn(t, &m, names)
		vector, err := m.Vector(dxop.F32, 8)
		if _, declareErr := m.DeclareName("Sin", vector); err != nil || declareErr != nil {
			t.Fatal(err, declareErr)
		}
		text = m.AppendLLVM(text[:0])
	})
}
