package abi

// A RayCall is a call by which a function passes data to other ray-tracing shaders,
// or reads what they passed.
type RayCall struct {
	Kind RayCallKind `json:"kind"`
	Size uint32      `json:"size"` // of the payload, the attributes or the parameter
	// Type is that struct, laid out as in a structured buffer. Only source has it.
	Type *Type    `json:"layout,omitzero"`
	Pos  Position `json:"position,omitzero"`
}

// A RayCallKind is the intrinsic of a [RayCall].
type RayCallKind uint8

// The kinds of call.
const (
	CallNone                   RayCallKind = iota
	CallTraceRay                           // passes a payload
	CallReportHit                          // passes attributes
	CallShader                             // passes a parameter
	CallHitObjectTraceRay                  // passes a payload
	CallHitObjectInvoke                    // passes a payload
	CallHitObjectFromRayQuery              // passes attributes
	CallHitObjectGetAttributes             // reads attributes
)

var rayCallKindNames = [...]string{
	"none", "TraceRay", "ReportHit", "CallShader", "HitObject::TraceRay", "HitObject::Invoke", "HitObject::FromRayQuery", "HitObject::GetAttributes",
}

// String gives the name used in JSON.
func (r RayCallKind) String() string { return enumName(rayCallKindNames[:], r) }

// MarshalText implements [encoding.TextMarshaler].
func (r RayCallKind) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (r *RayCallKind) UnmarshalText(text []byte) error {
	return parseEnum(rayCallKindNames[:], "kind of call", text, r)
}

// PassesAttributes reports whether the call's struct is hit attributes.
func (r RayCallKind) PassesAttributes() bool {
	return r == CallReportHit || r == CallHitObjectFromRayQuery || r == CallHitObjectGetAttributes
}
