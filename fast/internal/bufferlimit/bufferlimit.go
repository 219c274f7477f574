// Package bufferlimit holds the rules by which DXC's validator refuses a buffer that a shader
// uses. Package hlsl applies them to source, and package check to any shader.
package bufferlimit

import (
	"fmt"

	"github.com/dxabi/dxabi/fast/abi"
)

// The sizes in bytes past which a buffer is refused.
const (
	maxBufferSize = 65536
	maxStride     = 2048
)

// The codes of the faults.
const (
	CodeBufferTooLarge  abi.Code = "cbuffer-too-large"
	CodeStrideTooLarge  abi.Code = "stride-too-large"
	CodeCoherentCounter abi.Code = "coherent-counter"
)

// A Fault is a rule that a buffer breaks. Its Problem is the rest of a sentence that starts
// with the buffer's name.
type Fault struct {
	Code         abi.Code
	Problem, Fix string
}

// Check gives the rules that r breaks.
func Check(r *abi.Resource) (faults []Fault) {
	switch {
	case r.Kind == abi.KindCBuffer && r.Size > maxBufferSize:
		faults = append(faults, Fault{CodeBufferTooLarge,
			fmt.Sprintf("takes %d bytes, and a constant buffer holds at most %d", r.Size, maxBufferSize),
			"split it, or move its arrays to a StructuredBuffer"})
	case r.Kind == abi.KindStructuredBuffer && r.Stride > maxStride:
		faults = append(faults, Fault{CodeStrideTooLarge,
			fmt.Sprintf("has elements of %d bytes, and a structured buffer allows at most %d", r.Stride, maxStride),
			"split the element, or use a ByteAddressBuffer"})
	}
	if r.Counter && r.GloballyCoherent {
		faults = append(faults, Fault{CodeCoherentCounter,
			"is globallycoherent and has a counter, which cannot be combined",
			"remove globallycoherent, or count with InterlockedAdd on another buffer"})
	}
	return faults
}
