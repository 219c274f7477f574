// dxc: -T cs_6_2 -enable-16bit-types
// Members of 2, 4 and 8 bytes that are read in loops and branches, and an index that starts before its array.
struct Mixed { float16_t a, b, c, d; double wide, idle; uint low : 4; uint high : 28; float last; };
cbuffer Constants { Mixed first; Mixed second; uint count; float4 weights[8]; row_major float4x4 turn; float4 never[2]; };
struct Ladder { float4 floor; float4 steps[4]; float4 spare; };
ConstantBuffer<Ladder> ladder;
RWBuffer<float> result;
groupshared float16_t lanes[5];
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
  float sum = first.c + (float)first.wide + second.last;
  [loop] for (uint j = 0; j < count; j++) sum += weights[j].y;
  [branch] if (i > 0) sum += ladder.steps[i - 1].x + ladder.floor.w;
  lanes[i] = (float16_t)turn[i].x;
  GroupMemoryBarrierWithGroupSync();
  result[i] = sum + lanes[4 - i];
}
