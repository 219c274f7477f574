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
	Coordinates   uint8 // that address an element, an array slice included
	Dimensions    uint8 // of its size
	LODDimensions uint8 // the coordinates that a level of detail is calculated from
	Offsets       uint8 // the immediate texel offsets of a load or sample
}

var traits = [...]Traits{
	abi.KindTexture1D:               {1, 1, 1, 1},
	abi.KindTexture2D:               {2, 2, 2, 2},
	abi.KindTexture2DMS:             {2, 2, 2, 2},
	abi.KindTexture3D:               {3, 3, 3, 3},
	abi.KindTextureCube:             {3, 2, 3, 0},
	abi.KindTexture1DArray:          {2, 1, 1, 1},
	abi.KindTexture2DArray:          {3, 2, 2, 2},
	abi.KindTexture2DMSArray:        {3, 2, 2, 2},
	abi.KindTextureCubeArray:        {4, 3, 3, 0},
	abi.KindTypedBuffer:             {1, 1, 1, 0},
	abi.KindRawBuffer:               {1, 1, 1, 0},
	abi.KindStructuredBuffer:        {2, 2, 2, 0},
	abi.KindCBuffer:                 {0, 0, 0, 0},
	abi.KindSampler:                 {0, 0, 0, 0},
	abi.KindTBuffer:                 {1, 1, 1, 1},
	abi.KindRTAccelerationStructure: {0, 0, 0, 0},
	abi.KindFeedbackTexture2D:       {2, 2, 2, 2},
	abi.KindFeedbackTexture2DArray:  {3, 2, 2, 2},
}

// TraitsOf gives the traits of k, or [ErrInvalidKind].
func TraitsOf(k abi.Kind) (Traits, error) {
	if k == abi.KindInvalid || int(k) >= len(traits) {
		return Traits{}, fmt.Errorf("%w %d", ErrInvalidKind, uint8(k))
	}
	return traits[k], nil
}

// IsReadOnly reports whether c is the class of shader resource views. As in DXC,
// constant buffers and samplers are neither read-only nor read-write.
func IsReadOnly(c abi.Class) bool { return c == abi.ClassSRV }

// IsReadWrite reports whether c is the class of unordered access views.
func IsReadWrite(c abi.Class) bool { return c == abi.ClassUAV }

// IsAnyTexture reports whether k is a texture other than a feedback texture.
func IsAnyTexture(k abi.Kind) bool { return abi.KindTexture1D <= k && k <= abi.KindTextureCubeArray }

// IsStructuredBuffer reports whether k is a structured buffer, with or without a counter.
func IsStructuredBuffer(k abi.Kind) bool { return k == abi.KindStructuredBuffer }

// IsTypedBuffer reports whether k is a Buffer<T>, in any class.
func IsTypedBuffer(k abi.Kind) bool { return k == abi.KindTypedBuffer }

// IsRawBuffer reports whether k is a ByteAddressBuffer, in any class.
func IsRawBuffer(k abi.Kind) bool { return k == abi.KindRawBuffer }

// IsTBuffer reports whether k is a tbuffer or TextureBuffer<T>.
func IsTBuffer(k abi.Kind) bool { return k == abi.KindTBuffer }

// IsFeedbackTexture reports whether k is a sampler-feedback texture or texture array.
func IsFeedbackTexture(k abi.Kind) bool {
	return k == abi.KindFeedbackTexture2D || k == abi.KindFeedbackTexture2DArray
}
