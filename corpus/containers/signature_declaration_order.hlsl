// dxc: -T ps_6_2 -E main
// Packing moves later inputs into earlier registers, but reflection lists them as declared.
// SV_Depth and SV_Coverage have no register.
struct Surface
{
    float3 normal : NORMAL;
    float2 uv[2] : TEXCOORD0;
    nointerpolation uint material : MATERIAL;
    float fog : FOG;
    nointerpolation bool lit : LIT;
    float4 position : SV_Position;
    float2 motion : MOTION;
};

float4 main(Surface s, out float depth : SV_Depth, out float4 extra : SV_Target2, out uint coverage : SV_Coverage) : SV_Target0
{
    depth = s.position.z;
    extra = float4(s.uv[1], s.motion);
    coverage = s.material;
    return float4(s.normal, s.lit ? s.fog : 0);
}
