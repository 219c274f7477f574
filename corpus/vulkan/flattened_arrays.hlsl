// dxc: -T ps_6_0 -E main -spirv -fspv-flatten-resource-arrays
// Each element has a binding of its own.
Texture2D grid[2][1];
SamplerState filter : register(s1);
float4 main() : SV_Target { return grid[0][0].Sample(filter, 0) + grid[1][0].Load(0); }
