// dxc: -T ps_6_0 -E main -spirv
// $Globals takes its binding where its first member is, and members with a register come first.
Texture2D before;
float loose;
float2 high : register(c4);
namespace inner { float3 low : register(c1); }
cbuffer Holder { Texture2D inside; float gain : packoffset(c1.y); float2 next; };
cbuffer Empty { Texture2D alone; };
float4 main() : SV_Target { return before.Load(0) + inside.Load(0) + alone.Load(0) + loose + gain; }
