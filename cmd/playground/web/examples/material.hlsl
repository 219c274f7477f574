// Try -DEMISSIVE=0 in the flags. Members that the shader never reads are dimmed.
#include "surface.hlsli"

ConstantBuffer<Surface> surface : register(b0);
Texture2D albedo : register(t0);
Texture2D unusedDetail;
SamplerState linearWrap : register(s0);

[RootSignature("CBV(b0), DescriptorTable(SRV(t0)), StaticSampler(s0)")]
float4 main(float4 position : SV_Position, float2 uv : TEXCOORD0) : SV_Target
{
    float4 color = albedo.Sample(linearWrap, uv * surface.tiling) * surface.tint;
#if EMISSIVE
    color.rgb += surface.emissive;
#endif
    return color;
}
