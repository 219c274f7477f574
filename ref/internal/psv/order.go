package psv

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/wire"
)

// A Signature is the elements of one stage signature in order of declaration.
type Signature []element

// element is DXC's PSVSignatureElement0. An array or matrix is one element.
type element struct {
	Name, Indexes                              uint32
	Rows, StartRow                             uint8
	Packing                                    uint8 // columns:4 startColumn:2 allocated:1
	SemanticKind, ComponentType, Interpolation uint8
	MaskAndStream                              uint8 // dynamicMask:4 stream:2
}

func (r *reader) signature(count uint8, stride uint32) Signature {
	if r.at == r.All().End { // naga counts elements that it does not write.
		return nil
	}
	var s Signature
	for _, row := range r.table(uint32(count), stride, "signature elements") {
		s = append(s, wire.Decode[element](&r.Part, row))
	}
	return s
}

// hasRow reports whether row can be the nth of e. Rows without a register are in
// order of declaration already, so any of them can.
func (e element) hasRow(n uint8, row abi.SignatureElement) bool {
	allocated, startColumn := e.Packing>>6%2 == 1, e.Packing>>4%4
	switch {
	case row.Stream != uint32(e.MaskAndStream>>4%4):
		return false
	case !allocated:
		return row.Register == abi.NoRegister
	}
	lowest := row.Mask & -row.Mask
	return row.Register == abi.Register(e.StartRow)+abi.Register(n) && lowest == 1<<startColumn
}

// Order gives rows, which a signature part sorts by register, in order of
// declaration, as DXC's reflection lists them, with their interpolation modes.
// Rows that s does not have come last;
// it reports whether there are none.
func (s Signature) Order(rows []abi.SignatureElement) (ordered []abi.SignatureElement, all bool) {
	rest := slices.Clone(rows)
	for _, e := range s {
		for n := range e.Rows {
			i := slices.IndexFunc(rest, func(row abi.SignatureElement) bool { return e.hasRow(n, row) })
			if i < 0 {
				break
			}
			rest[i].Interpolation = abi.Interpolation(e.Interpolation)
			ordered = append(ordered, rest[i])
			rest = slices.Delete(rest, i, i+1)
		}
	}
	return append(ordered, rest...), len(rest) == 0
}
