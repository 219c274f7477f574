#include "lights.hlsli"

cbuffer Material : register(b0)
{
    float3 tint;
#ifdef SAFE_EDIT
    float roughness; // This fills padding, so nothing moves.
#endif
#ifdef BREAKING_EDIT
    float4 emissive; // This moves everything after it.
#endif
    Light lights[2];
};

float4 main() : SV_Target { return float4(tint * lights[1].color, 1); }
