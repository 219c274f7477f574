struct Surface
{
    float2 tiling;
    float4 tint;
    float  roughness;
#if EMISSIVE
    float3 emissive;
#endif
};
