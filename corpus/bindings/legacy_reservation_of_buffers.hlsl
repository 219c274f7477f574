// dxc: -T ps_6_0 -E main -flegacy-resource-reservation
// A tbuffer's register is also kept from constant buffers, and an array of
// ConstantBuffer<T> may be unbounded, which no other resource may with this flag.

struct Tint { float4 color; };

tbuffer Palette : register(t0) { float4 paletteColor; };
tbuffer Spare : register(t2) { float4 spareColor; };
cbuffer Frame { float4 frameColor; };
ConstantBuffer<Tint> pair[2];
ConstantBuffer<Tint> tints[];

float4 main(uint i : INDEX) : SV_Target {
  return paletteColor * frameColor * pair[1].color * tints[i].color;
}
