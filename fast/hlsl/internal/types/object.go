package types

import (
	"sync"

	"github.com/dxabi/dxabi/fast/abi"
)

// An Object is one of the language's built-in classes.
type Object uint8

// The objects that are referred to by name; the rest are known by their traits.
const (
	NoObject Object = iota
	HeapItem
	ConstantBuffer
	TextureBuffer
	SamplerState
	SamplerComparisonState
	InputPatch
	OutputPatch
	HitObject
	RWDispatchNodeInputRecord
	BufferPointer
)

// A Role is what an object is for.
type Role uint8

// The roles.
const (
	RoleOpaque    Role = iota // nothing that the interface shows
	RoleResource              // takes a register
	RoleStream                // a geometry shader's output
	RolePatch                 // control points
	RoleSubobject             // part of a ray-tracing state object
	RoleEffect                // Direct3D 9 to 11 effect state, which DXC ignores
)

// Arguments says what template arguments an object takes.
type Arguments uint8

// The forms of argument list.
const (
	TakesNothing Arguments = iota
	TakesTexel             // a scalar or vector, and perhaps a sample count
	TakesType              // any type, and perhaps a count
	TakesFlags             // integers
)

// Traits describe an object.
type Traits struct {
	Name      string
	Role      Role
	Arguments Arguments
	Class     abi.Class
	Kind      abi.Kind
	Letters   string // the registers that DXC lets it be given; any if empty
	Ordered   bool   // rasterizer-ordered
}

// Traits gives the description of o.
func (o Object) Traits() *Traits { return &objects[o] }

// HasDefaultTexel reports whether o is of float4 when it is given no arguments.
func (o Object) HasDefaultTexel() bool {
	t := o.Traits()
	return t.Arguments == TakesTexel && t.Class == srv && (t.Kind != abi.KindTexture2DMS && t.Kind != abi.KindTexture2DMSArray || o.IsVulkanOnly())
}

// ObjectNamed gives the object with a given name, or NoObject.
func ObjectNamed(name []byte) Object { return objectsByName()[string(name)] }

var objectsByName = sync.OnceValue(func() map[string]Object {
	byName := make(map[string]Object, len(objects))
	for o := ConstantBuffer; int(o) < len(objects); o++ {
		byName[objects[o].Name] = o
	}
	return byName
})

// Role gives the role of t, which is RoleOpaque if it is not an object.
func (t *Type) Role() Role { return objects[t.Object].Role }

// IsBufferView reports whether t is ConstantBuffer<T> or TextureBuffer<T>.
func (t *Type) IsBufferView() bool { return t.Object == ConstantBuffer || t.Object == TextureBuffer }

// IsStructuredBuffer reports whether t is a structured buffer of any class.
func (t *Type) IsStructuredBuffer() bool { return objects[t.Object].Kind == abi.KindStructuredBuffer }

const (
	srv = abi.ClassSRV
	uav = abi.ClassUAV
)

var objects = [...]Traits{
	HeapItem:               {Name: "descriptor"},
	ConstantBuffer:         {"ConstantBuffer", RoleResource, TakesType, abi.ClassCBV, abi.KindCBuffer, "b", false},
	TextureBuffer:          {"TextureBuffer", RoleResource, TakesType, srv, abi.KindTBuffer, "t", false},
	SamplerState:           {"SamplerState", RoleResource, TakesNothing, abi.ClassSampler, abi.KindSampler, "st", false},
	SamplerComparisonState: {"SamplerComparisonState", RoleResource, TakesNothing, abi.ClassSampler, abi.KindSampler, "st", false},
	InputPatch:             {Name: "InputPatch", Role: RolePatch, Arguments: TakesType},
	OutputPatch:            {Name: "OutputPatch", Role: RolePatch, Arguments: TakesType},
	HitObject:              {Name: "dx::HitObject"},

	RWDispatchNodeInputRecord: {Name: "RWDispatchNodeInputRecord", Arguments: TakesType},
	BufferPointer:             {Name: "vk::BufferPointer", Arguments: TakesType},

	{"Texture1D", RoleResource, TakesTexel, srv, abi.KindTexture1D, "ts", false},
	{"Texture1DArray", RoleResource, TakesTexel, srv, abi.KindTexture1DArray, "ts", false},
	{"Texture2D", RoleResource, TakesTexel, srv, abi.KindTexture2D, "ts", false},
	{"Texture2DArray", RoleResource, TakesTexel, srv, abi.KindTexture2DArray, "ts", false},
	{"Texture3D", RoleResource, TakesTexel, srv, abi.KindTexture3D, "ts", false},
	{"TextureCube", RoleResource, TakesTexel, srv, abi.KindTextureCube, "ts", false},
	{"TextureCubeArray", RoleResource, TakesTexel, srv, abi.KindTextureCubeArray, "ts", false},
	{"Texture2DMS", RoleResource, TakesTexel, srv, abi.KindTexture2DMS, "ts", false},
	{"Texture2DMSArray", RoleResource, TakesTexel, srv, abi.KindTexture2DMSArray, "ts", false},
	{"Buffer", RoleResource, TakesTexel, srv, abi.KindTypedBuffer, "t", false},
	{"ByteAddressBuffer", RoleResource, TakesNothing, srv, abi.KindRawBuffer, "t", false},
	{"StructuredBuffer", RoleResource, TakesType, srv, abi.KindStructuredBuffer, "t", false},

	{"RWTexture1D", RoleResource, TakesTexel, uav, abi.KindTexture1D, "u", false},
	{"RWTexture1DArray", RoleResource, TakesTexel, uav, abi.KindTexture1DArray, "u", false},
	{"RWTexture2D", RoleResource, TakesTexel, uav, abi.KindTexture2D, "u", false},
	{"RWTexture2DArray", RoleResource, TakesTexel, uav, abi.KindTexture2DArray, "u", false},
	{"RWTexture3D", RoleResource, TakesTexel, uav, abi.KindTexture3D, "u", false},
	{"RWBuffer", RoleResource, TakesTexel, uav, abi.KindTypedBuffer, "u", false},
	{"RWByteAddressBuffer", RoleResource, TakesNothing, uav, abi.KindRawBuffer, "u", false},
	{"RWStructuredBuffer", RoleResource, TakesType, uav, abi.KindStructuredBuffer, "u", false},

	{"RasterizerOrderedTexture1D", RoleResource, TakesTexel, uav, abi.KindTexture1D, "u", true},
	{"RasterizerOrderedTexture1DArray", RoleResource, TakesTexel, uav, abi.KindTexture1DArray, "u", true},
	{"RasterizerOrderedTexture2D", RoleResource, TakesTexel, uav, abi.KindTexture2D, "u", true},
	{"RasterizerOrderedTexture2DArray", RoleResource, TakesTexel, uav, abi.KindTexture2DArray, "u", true},
	{"RasterizerOrderedTexture3D", RoleResource, TakesTexel, uav, abi.KindTexture3D, "u", true},
	{"RasterizerOrderedBuffer", RoleResource, TakesTexel, uav, abi.KindTypedBuffer, "u", true},
	{"RasterizerOrderedByteAddressBuffer", RoleResource, TakesNothing, uav, abi.KindRawBuffer, "u", true},
	{"RasterizerOrderedStructuredBuffer", RoleResource, TakesType, uav, abi.KindStructuredBuffer, "u", true},

	{"RWTexture2DMS", RoleResource, TakesTexel, uav, abi.KindTexture2DMS, "", false},
	{"RWTexture2DMSArray", RoleResource, TakesTexel, uav, abi.KindTexture2DMSArray, "", false},
	{"AppendStructuredBuffer", RoleResource, TakesType, uav, abi.KindStructuredBuffer, "u", false},
	{"ConsumeStructuredBuffer", RoleResource, TakesType, uav, abi.KindStructuredBuffer, "u", false},
	{"FeedbackTexture2D", RoleResource, TakesFlags, uav, abi.KindFeedbackTexture2D, "u", false},
	{"FeedbackTexture2DArray", RoleResource, TakesFlags, uav, abi.KindFeedbackTexture2DArray, "u", false},
	{"RaytracingAccelerationStructure", RoleResource, TakesNothing, srv, abi.KindRTAccelerationStructure, "", false},

	{"SubpassInput", RoleResource, TakesTexel, srv, abi.KindTexture2D, "", false},
	{"SubpassInputMS", RoleResource, TakesTexel, srv, abi.KindTexture2DMS, "", false},
	{"vk::SampledTexture1D", RoleResource, TakesTexel, srv, abi.KindTexture1D, "ts", false},
	{"vk::SampledTexture1DArray", RoleResource, TakesTexel, srv, abi.KindTexture1DArray, "ts", false},
	{"vk::SampledTexture2D", RoleResource, TakesTexel, srv, abi.KindTexture2D, "ts", false},
	{"vk::SampledTexture2DArray", RoleResource, TakesTexel, srv, abi.KindTexture2DArray, "ts", false},
	{"vk::SampledTexture2DMS", RoleResource, TakesTexel, srv, abi.KindTexture2DMS, "ts", false},
	{"vk::SampledTexture2DMSArray", RoleResource, TakesTexel, srv, abi.KindTexture2DMSArray, "ts", false},
	{"vk::SampledTexture3D", RoleResource, TakesTexel, srv, abi.KindTexture3D, "ts", false},
	{"vk::SampledTextureCUBE", RoleResource, TakesTexel, srv, abi.KindTextureCube, "ts", false},
	{"vk::SampledTextureCUBEArray", RoleResource, TakesTexel, srv, abi.KindTextureCubeArray, "ts", false},

	{Name: "PointStream", Role: RoleStream, Arguments: TakesType},
	{Name: "LineStream", Role: RoleStream, Arguments: TakesType},
	{Name: "TriangleStream", Role: RoleStream, Arguments: TakesType},
	{Name: "RayQuery", Arguments: TakesFlags},
	{Name: "DispatchNodeInputRecord", Arguments: TakesType},
	{Name: "GroupNodeInputRecords", Arguments: TakesType},
	{Name: "RWGroupNodeInputRecords", Arguments: TakesType},
	{Name: "ThreadNodeInputRecord", Arguments: TakesType},
	{Name: "RWThreadNodeInputRecord", Arguments: TakesType},
	{Name: "NodeOutput", Arguments: TakesType},
	{Name: "NodeOutputArray", Arguments: TakesType},
	{Name: "ThreadNodeOutputRecords", Arguments: TakesType},
	{Name: "GroupNodeOutputRecords", Arguments: TakesType},
	{Name: "EmptyNodeInput"},
	{Name: "EmptyNodeOutput"},
	{Name: "EmptyNodeOutputArray"},
	{Name: "__builtin_LinAlgMatrix"},

	{Name: "StateObjectConfig", Role: RoleSubobject},
	{Name: "GlobalRootSignature", Role: RoleSubobject},
	{Name: "LocalRootSignature", Role: RoleSubobject},
	{Name: "SubobjectToExportsAssociation", Role: RoleSubobject},
	{Name: "RaytracingShaderConfig", Role: RoleSubobject},
	{Name: "RaytracingPipelineConfig", Role: RoleSubobject},
	{Name: "RaytracingPipelineConfig1", Role: RoleSubobject},
	{Name: "TriangleHitGroup", Role: RoleSubobject},
	{Name: "ProceduralPrimitiveHitGroup", Role: RoleSubobject},

	{Name: "texture", Role: RoleEffect},
	{Name: "Texture", Role: RoleEffect},
	{Name: "pixelshader", Role: RoleEffect},
	{Name: "PixelShader", Role: RoleEffect},
	{Name: "vertexshader", Role: RoleEffect},
	{Name: "VertexShader", Role: RoleEffect},
	{Name: "pixelfragment", Role: RoleEffect},
	{Name: "vertexfragment", Role: RoleEffect},
	{Name: "ComputeShader", Role: RoleEffect},
	{Name: "DomainShader", Role: RoleEffect},
	{Name: "GeometryShader", Role: RoleEffect},
	{Name: "HullShader", Role: RoleEffect},
	{Name: "BlendState", Role: RoleEffect},
	{Name: "DepthStencilState", Role: RoleEffect},
	{Name: "DepthStencilView", Role: RoleEffect},
	{Name: "RasterizerState", Role: RoleEffect},
	{Name: "RenderTargetView", Role: RoleEffect},
}
