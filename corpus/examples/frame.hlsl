// dxc: -T ps_6_6 -E main
// The constant buffer that the manual draws.
struct Light
{
    float3 position;
    float  range;
    float3 color;
};

cbuffer Frame : register(b0)
{
    float    time;
    float4x3 view;
    float2   jitter;
    float3   sunDirection;
    Light    lights[16];
    uint     lightCount;
    float2   viewport;
    float3   fogColor;
};

float4 main() : SV_Target { return float4(lights[lightCount].color * time, 1); }
