// dxc: -T lib_6_6 -auto-binding-space 0
// What a library's functions pass, read and share, also through one that is not inlined.
struct Color { float3 value; bool hit; };
struct Shadow { float seen; };
struct Sphere { float3 normal; };
struct Material { double weight; float roughness; };
struct Lamp { float3 color; float radius; };
struct Scene { float exposure; float spare; Lamp lamps[4]; row_major float4x4 view; };
ConstantBuffer<Scene> scenes[2];
cbuffer Frame { float time; float idle; Lamp sun; };
RaytracingAccelerationStructure world;
RWBuffer<float> result;
groupshared float scratch[10];
groupshared double total;

[noinline] float Occluded(float at) {
  Shadow shadow = { at };
  TraceRay(world, 0, 255, 0, 0, 1, (RayDesc)1, shadow);
  return shadow.seen * sun.radius;
}

[shader("raygeneration")] void Camera() {
  uint i = DispatchRaysIndex().x;
  Color color = (Color)0;
  TraceRay(world, 0, 255, 0, 0, 0, (RayDesc)1, color);
  Material material = { 1, time };
  CallShader(0, material);
  result[i] = Occluded(color.value.x) * scenes[i & 1].lamps[i].color.y * material.roughness;
}

[shader("intersection")] void Intersect() { Sphere sphere = (Sphere)1; ReportHit(scenes[0].exposure, 0, sphere); }

[shader("compute")] [numthreads(10, 1, 1)] void Sum(uint i : SV_GroupIndex) {
  scratch[i] = result[i];
  GroupMemoryBarrierWithGroupSync();
  result[i] = scratch[3];
}

[shader("compute")] [numthreads(2, 1, 1)] void Total(uint i : SV_GroupIndex) {
  if (i == 0) total = result[0];
  GroupMemoryBarrierWithGroupSync();
  result[i] = (float)total;
}

struct Fragment { sample float2 uv : UV; };
[shader("pixel")] [earlydepthstencil] float4 Resolve(Fragment f, uint view : SV_ViewID) : SV_Target { return f.uv.x + view; }
