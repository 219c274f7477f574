package corpus

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/dxop"
	refdxop "github.com/dxabi/dxabi/ref/dxop"
	"github.com/google/go-cmp/cmp"
)

// A dxopTwin declares an operation for an overload, named as in opcodes.tsv, and
// gives the last three columns of that file.
type dxopTwin struct {
	declare func(abi.Opcode, string) (string, error)
	llvm    func() string
}

var dxopScalars = []string{"f16", "f32", "f64", "i1", "i8", "i16", "i32", "i64"}

func dxopFast() dxopTwin {
	var m dxop.Module
	payload, _ := m.Struct("struct.T", dxop.F32)
	types := map[string]dxop.Type{"void": dxop.Void}
	types["udt"], _ = m.Pointer(payload, 0)
	types["object"], _ = m.Type("@", dxop.Void)
	for i, t := range []dxop.Type{dxop.F16, dxop.F32, dxop.F64, dxop.I1, dxop.I8, dxop.I16, dxop.I32, dxop.I64} {
		types[dxopScalars[i]] = t
		types["v8"+dxopScalars[i]], _ = m.Vector(t, 8)
	}
	return dxopTwin{func(opcode abi.Opcode, overload string) (string, error) {
		f, err := m.Declare(opcode, types[overload])
		return fmt.Sprintf("%s\t%s\t%s", m.AppendName(nil, f), m.AppendSignature(nil, f), m.Signature(f).Attributes), err
	}, func() string { return string(m.AppendLLVM(nil)) }}
}

func dxopRef() dxopTwin {
	var m refdxop.Module
	payload, _ := m.Struct("struct.T", refdxop.F32)
	types := map[string]*refdxop.Type{"void": refdxop.Void}
	types["udt"], _ = refdxop.Pointer(payload, 0)
	types["object"], _ = m.Type("@", refdxop.Void)
	for i, t := range []*refdxop.Type{refdxop.F16, refdxop.F32, refdxop.F64, refdxop.I1, refdxop.I8, refdxop.I16, refdxop.I32, refdxop.I64} {
		types[dxopScalars[i]] = t
		types["v8"+dxopScalars[i]], _ = refdxop.Vector(t, 8)
	}
	return dxopTwin{func(opcode abi.Opcode, overload string) (string, error) {
		f, err := m.Declare(opcode, types[overload])
		if err != nil {
			return "", err
		}
		return fmt.Sprintf("%s\t%s\t%s", f.Name, f.Signature(), f.Attributes), nil
	}, m.LLVM}
}

func dxopLines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
}

// TestDeclarationsAreDXCs tries every overload of every opcode in one module.
func TestDeclarationsAreDXCs(t *testing.T) {
	overloads := append([]string{"void"}, dxopScalars...)
	for _, name := range dxopScalars {
		overloads = append(overloads, "v8"+name)
	}
	overloads = append(overloads, "udt", "object")
	for name, twin := range map[string]dxopTwin{"fast": dxopFast(), "ref": dxopRef()} {
		var rows []string
		functions := map[string]bool{}
		for opcode := range abi.Opcode(400) {
			op, _ := dxop.Lookup(opcode)
			for _, overload := range overloads {
				if columns, err := twin.declare(opcode, overload); err == nil {
					rows = append(rows, fmt.Sprintf("%d\t%s\t%s\t%s\t%s\t%s", opcode, op.Name, op.Model, op.Stages, overload, columns))
					functions[columns] = true
				}
			}
		}
		if diff := cmp.Diff(dxopLines(string(readFile(t, "dxop/opcodes.tsv")))[1:], rows); diff != "" {
			t.Errorf("%s: declarations (-DXC +ours):\n%s", name, diff)
		}
		text := twin.llvm()
		if got := strings.Count(text, "declare "); got != len(functions) {
			t.Errorf("%s: %d declarations of %d functions", name, got, len(functions))
		}
		structs := slices.DeleteFunc(dxopLines(text), func(line string) bool { return !strings.HasPrefix(line, "%dx.") })
		slices.Sort(structs)
		if diff := cmp.Diff(dxopLines(string(readFile(t, "dxop/types.txt"))), structs); diff != "" {
			t.Errorf("%s: types (-DXC +ours):\n%s", name, diff)
		}
	}
}

// TestCalledOpsFitTheTable holds the table against the calls that DXC emitted.
func TestCalledOpsFitTheTable(t *testing.T) {
	var reflector fast.Reflector
	eachCase(t, "ops/*.dxil", func(t *testing.T, path string) {
		s, err := reflector.ReflectWith(readFile(t, path), abi.Options{Ops: true})
		if err != nil || len(s.Ops) == 0 {
			t.Fatalf("no calls (%v)", err)
		}
		for _, call := range s.Ops {
			op, _ := dxop.Lookup(call.Opcode)
			if !strings.HasPrefix(call.Function+".", op.Function+".") || !s.Model.AtLeast(op.Model.Major, op.Model.Minor) ||
				s.Stage != abi.StageLibrary && !op.Stages.Has(s.Stage) {
				t.Errorf("a %s shader of model %s calls %+v, but the table has %+v", s.Stage, s.Model, call, op)
			}
		}
	})
}
