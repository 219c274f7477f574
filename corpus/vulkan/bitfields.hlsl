// dxc: -T cs_6_0 -E main -spirv
// Bitfields share an integer only if their types are the same.
struct Bits { uint a : 4; uint b : 20; int c : 4; uint d : 30; uint e : 3; float after; };
RWStructuredBuffer<Bits> list;
[numthreads(1, 1, 1)] void main() { list[0].b = list[1].e; }
