// Package resource is the plain twin of fast/resource: the traits of each kind
// of resource, and register assignment, as rules. It keeps no state.
package resource

import (
	"errors"
	"fmt"

	"github.com/dxabi/dxabi/fast/abi"
)

// ErrInvalidKind is the error for [abi.KindInvalid] and for values past the last kind.
var ErrInvalidKind = errors.New("invalid resource kind")

// Traits are the numbers of operands that DXIL operations take for one kind of resource.
type Traits struct {
	Coordinates, Dimensions, LODDimensions, Offsets uint8
}

// TraitsOf gives the traits of k, or [ErrInvalidKind]. DXC: DxilResource::GetNumCoords
// and the three functions after it.
func TraitsOf(k abi.Kind) (Traits, error) {
	// A flat texture has as many of each as it has axes, and an array of them
	// takes one more coordinate, the slice.
	flat := func(axes, slice uint8) Traits {
		return Traits{Coordinates: axes + slice, Dimensions: axes, LODDimensions: axes, Offsets: axes}
	}
	switch k {
	case abi.KindTexture1D, abi.KindTBuffer:
		return flat(1, 0), nil
	case abi.KindTexture1DArray:
		return flat(1, 1), nil
	case abi.KindTexture2D, abi.KindTexture2DMS, abi.KindFeedbackTexture2D:
		return flat(2, 0), nil
	case abi.KindTexture2DArray, abi.KindTexture2DMSArray, abi.KindFeedbackTexture2DArray:
		return flat(2, 1), nil
	case abi.KindTexture3D:
		return flat(3, 0), nil
	case abi.KindTextureCube: // A cube is addressed by a direction, which takes no offset.
		return Traits{Coordinates: 3, Dimensions: 2, LODDimensions: 3}, nil
	case abi.KindTextureCubeArray:
		return Traits{Coordinates: 4, Dimensions: 3, LODDimensions: 3}, nil
	case abi.KindTypedBuffer, abi.KindRawBuffer:
		return Traits{Coordinates: 1, Dimensions: 1, LODDimensions: 1}, nil
	case abi.KindStructuredBuffer: // An element, and an offset in it.
		return Traits{Coordinates: 2, Dimensions: 2, LODDimensions: 2}, nil
	case abi.KindCBuffer, abi.KindSampler, abi.KindRTAccelerationStructure:
		return Traits{}, nil
	}
	return Traits{}, fmt.Errorf("%w %d", ErrInvalidKind, uint8(k))
}

// IsReadOnly reports whether c is the class of shader resource views.
func IsReadOnly(c abi.Class) bool { return c == abi.ClassSRV }

// IsReadWrite reports whether c is the class of unordered access views.
func IsReadWrite(c abi.Class) bool { return c == abi.ClassUAV }

// IsAnyTexture reports whether k is a texture other than a feedback texture.
func IsAnyTexture(k abi.Kind) bool {
	switch k {
	case abi.KindTexture1D, abi.KindTexture1DArray, abi.KindTexture2D, abi.KindTexture2DArray,
		abi.KindTexture2DMS, abi.KindTexture2DMSArray, abi.KindTexture3D,
		abi.KindTextureCube, abi.KindTextureCubeArray:
		return true
	}
	return false
}

// IsStructuredBuffer reports whether k is a structured buffer.
func IsStructuredBuffer(k abi.Kind) bool { return k == abi.KindStructuredBuffer }

// IsTypedBuffer reports whether k is a Buffer<T>.
func IsTypedBuffer(k abi.Kind) bool { return k == abi.KindTypedBuffer }

// IsRawBuffer reports whether k is a ByteAddressBuffer.
func IsRawBuffer(k abi.Kind) bool { return k == abi.KindRawBuffer }

// IsTBuffer reports whether k is a texture buffer.
func IsTBuffer(k abi.Kind) bool { return k == abi.KindTBuffer }

// IsFeedbackTexture reports whether k is a sampler-feedback texture or texture array.
func IsFeedbackTexture(k abi.Kind) bool {
	return k == abi.KindFeedbackTexture2D || k == abi.KindFeedbackTexture2DArray
}
