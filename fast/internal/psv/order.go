package psv

import (
	"math/bits"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/wire"
)

// A Signature is the elements of one stage signature in order of declaration,
// an array or matrix being one element.
type Signature struct{ elements wire.Table }

// Order puts rows, which a signature part sorts by register, in order of
// declaration, as DXC's reflection lists them, and gives them their interpolation
// modes. Rows that s does not have stay at
// the end; it reports whether there are none. The orders mostly agree, so the
// search mostly ends where it starts.
func (s *Signature) Order(rows []abi.SignatureElement) (all bool) {
	for i := range s.elements.Len() {
		e := s.elements.Row(i)
		count, first, packing, stream := int(e.U8(8)), abi.Register(e.U8(9)), e.U8(10), uint32(e.U8(14)>>4&3)
		for n := range count {
			register := abi.NoRegister
			if packing&0x40 != 0 {
				register = first + abi.Register(n)
			}
			at := find(rows, stream, register, int(packing>>4&3))
			if at < 0 {
				break
			}
			if at > 0 {
				row := rows[at]
				copy(rows[1:], rows[:at])
				rows[0] = row
			}
			rows[0].Interpolation = abi.Interpolation(e.U8(13))
			rows = rows[1:]
		}
	}
	return len(rows) == 0
}

func find(rows []abi.SignatureElement, stream uint32, register abi.Register, column int) int {
	for i := range rows {
		row := &rows[i]
		if row.Register == register && row.Stream == stream &&
			(register == abi.NoRegister || bits.TrailingZeros8(uint8(row.Mask)) == column) {
			return i
		}
	}
	return -1
}
