// dxc: -T lib_6_3 -spirv -fspv-target-env=vulkan1.2
// A shader record takes no binding.
struct Record { float3 tint; float weights[2]; };
[[vk::shader_record_ext]] ConstantBuffer<Record> record;
Buffer<float4> palette;
struct Payload { float4 color; };
[shader("miss")] void Miss(inout Payload p) { p.color = palette[0] * record.weights[1]; }
