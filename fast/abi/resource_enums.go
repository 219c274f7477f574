package abi

// A Class is one of the four register files. The values are DXIL's.
type Class uint8

// The classes.
const (
	ClassSRV     Class = iota // t registers
	ClassUAV                  // u registers
	ClassCBV                  // b registers
	ClassSampler              // s registers
)

var classNames = [...]string{
	"srv", "uav", "cbv", "sampler",
}

// String gives the name used in JSON.
func (c Class) String() string { return enumName(classNames[:], c) }

// MarshalText implements [encoding.TextMarshaler].
func (c Class) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (c *Class) UnmarshalText(text []byte) error {
	return parseEnum(classNames[:], "resource class", text, c)
}

// Letter gives the letter of the class's registers, or '?' for an invalid class.
func (c Class) Letter() byte { return "tubs?"[min(c, ClassSampler+1)] }

// A Kind is the shape of a resource. The values are DXIL's. A counter and a
// comparison sampler are flags of [Resource], not kinds.
type Kind uint8

// The kinds.
const (
	KindInvalid Kind = iota
	KindTexture1D
	KindTexture2D
	KindTexture2DMS
	KindTexture3D
	KindTextureCube
	KindTexture1DArray
	KindTexture2DArray
	KindTexture2DMSArray
	KindTextureCubeArray
	KindTypedBuffer
	KindRawBuffer
	KindStructuredBuffer
	KindCBuffer
	KindSampler
	KindTBuffer
	KindRTAccelerationStructure
	KindFeedbackTexture2D
	KindFeedbackTexture2DArray
)

var kindNames = [...]string{
	"Invalid", "Texture1D", "Texture2D", "Texture2DMS", "Texture3D", "TextureCube",
	"Texture1DArray", "Texture2DArray", "Texture2DMSArray", "TextureCubeArray", "TypedBuffer",
	"RawBuffer", "StructuredBuffer", "CBuffer", "Sampler", "TBuffer", "RTAccelerationStructure",
	"FeedbackTexture2D", "FeedbackTexture2DArray",
}

// String gives the name used in JSON.
func (k Kind) String() string { return enumName(kindNames[:], k) }

// MarshalText implements [encoding.TextMarshaler].
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (k *Kind) UnmarshalText(text []byte) error {
	return parseEnum(kindNames[:], "resource kind", text, k)
}

// A Component is the type of each channel of a texture or typed buffer. The
// values are DXIL's.
type Component uint8

// The component types.
const (
	ComponentInvalid Component = iota
	ComponentI1
	ComponentI16
	ComponentU16
	ComponentI32
	ComponentU32
	ComponentI64
	ComponentU64
	ComponentF16
	ComponentF32
	ComponentF64
	ComponentSNormF16
	ComponentUNormF16
	ComponentSNormF32
	ComponentUNormF32
	ComponentSNormF64
	ComponentUNormF64
	ComponentPackedI8
	ComponentPackedU8
)

var componentNames = [...]string{
	"invalid", "i1", "i16", "u16", "i32", "u32", "i64", "u64", "f16", "f32", "f64", "snorm_f16",
	"unorm_f16", "snorm_f32", "unorm_f32", "snorm_f64", "unorm_f64", "p32i8", "p32u8",
}

// String gives the name used in JSON.
func (c Component) String() string { return enumName(componentNames[:], c) }

// MarshalText implements [encoding.TextMarshaler].
func (c Component) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (c *Component) UnmarshalText(text []byte) error {
	return parseEnum(componentNames[:], "component type", text, c)
}

// Feedback is what a sampler-feedback texture records: DXIL's value plus one.
type Feedback uint8

// The sampler-feedback types.
const (
	FeedbackNone Feedback = iota
	FeedbackMinMip
	FeedbackMipRegionUsed
)

var feedbackNames = [...]string{
	"none", "minMip", "mipRegionUsed",
}

// String gives the name used in JSON.
func (f Feedback) String() string { return enumName(feedbackNames[:], f) }

// MarshalText implements [encoding.TextMarshaler].
func (f Feedback) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (f *Feedback) UnmarshalText(text []byte) error {
	return parseEnum(feedbackNames[:], "sampler feedback type", text, f)
}

// A Binding says where a resource's register came from.
type Binding uint8

// The origins of a register.
const (
	BindingCompiled  Binding = iota // read from a container
	BindingExplicit                 // written in the source
	BindingTable                    // given by a binding table
	BindingPredicted                // what DXC is expected to assign
	BindingNone                     // no register
)

var bindingNames = [...]string{
	"compiled", "explicit", "table", "predicted", "none",
}

// String gives the name used in JSON.
func (b Binding) String() string { return enumName(bindingNames[:], b) }

// MarshalText implements [encoding.TextMarshaler].
func (b Binding) MarshalText() ([]byte, error) { return []byte(b.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (b *Binding) UnmarshalText(text []byte) error {
	return parseEnum(bindingNames[:], "binding", text, b)
}
