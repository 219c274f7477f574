// dxc: -T vs_6_0 -E main -spirv -fspv-flatten-resource-arrays
// A module has no enums, bools or unread inputs, and names each element of a flattened array.
enum Mode { Off, On };
struct Style { Mode mode; bool lit; uint low : 4; uint high : 4; float gain; row_major int2x4 m; };
ConstantBuffer<Style> styles[2];
float4 main(float4 p : POSITION, float2 unread : TEXCOORD, uint id : SV_VertexID) : SV_Position { return p * styles[0].gain + styles[1].high; }
