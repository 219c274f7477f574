package rootslot

import (
	"fmt"

	"github.com/dxabi/dxabi/fast/abi"
)

// A Kind is the way a root signature binds registers.
type Kind uint8

// The kinds of slot.
const (
	Range Kind = iota
	Constants
	Descriptor
	StaticSampler
)

// A Slot is a table's range, a set of root constants, a root descriptor or a
// static sampler.
type Slot struct {
	Run
	Kind       Kind
	Visibility abi.Visibility
	Index      int // of the parameter, or of the static sampler
	Pos        abi.Position
}

// Slots lists the slots of rs in order, static samplers last. It leaves out
// ranges of no registers and parameters of no known type.
func Slots(rs *abi.RootSignature) []Slot {
	n := len(rs.Samplers)
	for i := range rs.Parameters {
		n += max(len(rs.Parameters[i].Ranges), 1)
	}
	slots := make([]Slot, 0, n)
	for i, p := range rs.Parameters {
		single := func(kind Kind, class abi.Class) {
			slots = append(slots, Slot{NewRun(class, p.Space, p.Register, 1), kind, p.Visibility, i, p.Pos})
		}
		switch p.Type {
		case abi.ParameterTable:
			for _, r := range p.Ranges {
				if r.Count != 0 {
					slots = append(slots, Slot{NewRun(r.Class, r.Space, r.Register, r.Count), Range, p.Visibility, i, r.Pos})
				}
			}
		case abi.ParameterConstants:
			single(Constants, abi.ClassCBV)
		case abi.ParameterCBV:
			single(Descriptor, abi.ClassCBV)
		case abi.ParameterSRV:
			single(Descriptor, abi.ClassSRV)
		case abi.ParameterUAV:
			single(Descriptor, abi.ClassUAV)
		}
	}
	for i, s := range rs.Samplers {
		slots = append(slots, Slot{NewRun(abi.ClassSampler, s.Space, s.Register, 1), StaticSampler, s.Visibility, i, s.Pos})
	}
	return slots
}

// String reads like "the range t0-t3 of parameter 2".
func (s Slot) String() string {
	switch s.Kind {
	case Range:
		return fmt.Sprintf("the range %v of parameter %d", s.Run, s.Index)
	case Constants:
		return fmt.Sprintf("the root constants at %v (parameter %d)", s.Run, s.Index)
	case Descriptor:
		return fmt.Sprintf("the root descriptor %v (parameter %d)", s.Run, s.Index)
	}
	return fmt.Sprintf("the static sampler %v", s.Run)
}

// MaxCost is the size in DWORDs of the largest global root signature.
const MaxCost = 64

// Cost gives the size in DWORDs of a global root signature.
func Cost(rs *abi.RootSignature) (dwords uint64) {
	for _, p := range rs.Parameters {
		switch p.Type {
		case abi.ParameterTable:
			dwords++
		case abi.ParameterConstants:
			dwords += uint64(p.Count)
		default:
			dwords += 2
		}
	}
	return dwords
}

// FitsDescriptor reports whether a root descriptor, which is a bare address, can
// stand for r. It cannot carry a format, dimensions or a counter.
func FitsDescriptor(r *abi.Resource) bool {
	switch r.Kind {
	case abi.KindCBuffer, abi.KindRawBuffer, abi.KindRTAccelerationStructure:
		return true
	case abi.KindStructuredBuffer:
		return !r.Counter
	}
	return false
}
