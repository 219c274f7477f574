// dxc: -T hs_6_0 -E main -spirv
// A hull shader's outputs are sorted by semantic, patch constants included.
struct Corner { float2 uv : UV; float3x2 basis : BASIS; float4 position : SV_Position; uint layer : SV_RenderTargetArrayIndex; };
struct Patch { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; double3 centre : CENTRE; };
Patch Constants(InputPatch<Corner, 3> corners) { return (Patch)corners[0].uv.x; }
[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)] [patchconstantfunc("Constants")]
Corner main(InputPatch<Corner, 3> corners, uint i : SV_OutputControlPointID) { return corners[i]; }
