// These are 16-bit types, bitfields and explicit offsets. Try it without -enable-16bit-types.
struct Instance
{
    row_major float3x4 world;
    half3 tint;
    uint  material : 20;
    uint  lod : 4;
    uint  flags : 8;
    half  fade;
};

StructuredBuffer<Instance> instances : register(t0);

cbuffer View : register(b0)
{
    float4x4 viewProjection : packoffset(c0);
    float    fadeScale : packoffset(c5.w);
};

float4 main(float3 position : POSITION, uint id : SV_InstanceID, out float fade : FADE) : SV_Position
{
    fade = instances[id].fade * fadeScale;
    return mul(viewProjection, float4(mul(instances[id].world, float4(position, 1)), 1));
}
