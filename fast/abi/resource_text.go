package abi

import "fmt"

// Registers gives the registers that r takes, without their space: "t3",
// "t3-t6", "t3+" if it is unbounded, or "t?" if it has none.
func (r *Resource) Registers() string {
	letter := r.Class.Letter()
	switch {
	case r.Register == NoRegister:
		return fmt.Sprintf("%c?", letter)
	case r.Count == Unbounded:
		return fmt.Sprintf("%c%d+", letter, r.Register)
	case r.Count > 1:
		return fmt.Sprintf("%c%d-%c%d", letter, r.Register, letter, uint64(r.Register)+uint64(r.Count)-1)
	}
	return fmt.Sprintf("%c%d", letter, r.Register)
}

// TypeName gives r's type much as HLSL spells it, such as "RWTexture2D<float4>[4]".
func (r *Resource) TypeName() string {
	name := r.Kind.String()
	switch r.Kind {
	case KindTypedBuffer:
		name = "Buffer"
	case KindRawBuffer:
		name = "ByteAddressBuffer"
	case KindCBuffer:
		name = "cbuffer"
	case KindTBuffer:
		name = "tbuffer"
		if r.Class == ClassUAV { // Only GLSL has a writable block of members.
			return "buffer" + r.arraySuffix()
		}
	case KindRTAccelerationStructure:
		name = "RaytracingAccelerationStructure"
	case KindSampler:
		name = "SamplerState"
		if r.Comparison {
			name = "SamplerComparisonState"
		}
	}
	switch {
	case r.RasterizerOrdered:
		name = "RasterizerOrdered" + name
	case r.Class == ClassUAV && r.Kind != KindFeedbackTexture2D && r.Kind != KindFeedbackTexture2DArray:
		name = "RW" + name
	}
	switch {
	case r.Feedback != FeedbackNone:
		name += "<" + r.Feedback.String() + ">"
	case r.Element != nil && r.Component >= ComponentSNormF16 && r.Component <= ComponentUNormF64:
		name += "<" + r.Component.String()[:len("snorm")] + " " + r.Element.String() + ">"
	case r.Element != nil:
		name += "<" + r.Element.String() + ">"
	case r.Component != ComponentInvalid:
		name += "<" + r.Component.String() + ">"
	}
	return name + r.arraySuffix()
}

func (r *Resource) arraySuffix() string {
	switch r.Count {
	case 1:
		return ""
	case Unbounded:
		return "[]"
	}
	return fmt.Sprintf("[%d]", r.Count)
}
