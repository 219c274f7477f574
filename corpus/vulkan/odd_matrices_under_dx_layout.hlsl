// dxc: -T ps_6_0 -E main -spirv -fvk-use-dx-layout
// Matrices that SPIR-V has no type for.
struct Odd { float lead; row_major float1x3 row; float1x3 columns; float1x1 one; row_major int2x3 cells[2]; };
ConstantBuffer<Odd> odd;
StructuredBuffer<Odd> list;
StructuredBuffer<row_major float2x3> turns;
float4 main() : SV_Target { return odd.lead + list[0].lead + turns[0][0].x; }
