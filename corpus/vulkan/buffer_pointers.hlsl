// dxc: -T ps_6_0 -E main -spirv -fspv-target-env=vulkan1.3
// A pointer takes 8 bytes, and may lead to the struct that holds it.
typedef struct Node NodeType;
struct Node { float3 value; vk::BufferPointer<NodeType> next; };
struct Push { float gain; vk::BufferPointer<Node, 16> head; };
[[vk::push_constant]] Push push;
vk::SampledTexture2D<float4> image;
Texture2D stored;
float4 main() : SV_Target {
    push.head.Get().value = stored.Load(0).xyz;
    return push.head.Get().next.Get().value.x * image.Sample(0);
}
