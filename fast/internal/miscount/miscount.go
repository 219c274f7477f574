// Package miscount predicts where DXC's reflection miscounts an array's elements, so
// that readers of containers and of source can agree on [abi.Type.Uncounted]. It keeps
// no state.
package miscount

import "github.com/dxabi/dxabi/fast/abi"

// Dims gives t.Uncounted for a shader compiled with 16-bit types. DXC takes innermost
// dimensions that hold as many matrices as one matrix holds numbers for the matrix
// itself: one dimension, or two if the matrix has several major vectors.
func Dims(t *abi.Type) uint8 {
	n := len(t.Dims)
	if t.Major == abi.MajorNone || n == 0 {
		return 0
	}
	numbers, last, vectors := uint64(t.Rows)*uint64(t.Columns), uint64(t.Dims[n-1]), t.Columns
	if t.Major == abi.MajorRow {
		vectors = t.Rows
	}
	switch {
	case n > 1 && vectors > 1 && uint64(t.Dims[n-2])*last == numbers:
		return 2
	case last == numbers:
		return 1
	}
	return 0
}
