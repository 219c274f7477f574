package report

import (
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/dxop"
)

func (p *page) signature(title string, elements []abi.SignatureElement) {
	place := ">register"
	if slices.ContainsFunc(elements, func(e abi.SignatureElement) bool { return e.Location.Valid }) {
		place = ">location"
	}
	t := newTable("semantic", ">index", place, "mask", "type", "interpolation", ">stream")
	for _, e := range elements {
		register := "-"
		if e.Register != abi.NoRegister {
			register = number(e.Register)
		}
		mode := ""
		if e.Interpolation != abi.InterpolationNone {
			mode = e.Interpolation.String()
		}
		t.add(e.Semantic, number(e.Index), register, e.Mask.String(), e.Type.String(), mode, unlessZero(e.Stream))
	}
	p.section(title, "", t)
}

func (p *page) functions(functions []abi.Function) {
	t := newTable("name", "stage", ">payload", ">attributes", "group", "state", "passes", "resources", "calls", "needs")
	for i := range functions {
		f := &functions[i]
		stage, size := f.Stage.String(), ""
		if f.Stage == abi.StageLibrary {
			stage = "function"
		}
		if f.Internal {
			stage = "internal"
		}
		var callees []string
		for _, callee := range f.Callees {
			if uint64(callee) < uint64(len(functions)) {
				callees = append(callees, functions[callee].Name)
			}
		}
		if f.Threads != [3]uint32{} {
			size = threads(f.Threads)
		}
		t.add(f.Name, stage, unlessZero(f.PayloadSize), unlessZero(f.AttributeSize), size,
			strings.Join(stateFacts(&f.StageState), ", "), callFacts(f.Calls),
			strings.Join(f.Resources, ", "), strings.Join(callees, ", "), strings.Join(plainNames(f.Dependencies), ", "))
	}
	p.section("Functions", "", t)
}

func plainNames(names []string) (plain []string) {
	for _, name := range names {
		plain = append(plain, abi.PlainName(name))
	}
	return plain
}

func (p *page) ops(ops []abi.Op) {
	t := newTable(">opcode", "name", "function")
	for _, op := range ops {
		t.add(number(op.Opcode), dxop.Name(op.Opcode), op.Function)
	}
	p.section("Operations", "", t)
}
