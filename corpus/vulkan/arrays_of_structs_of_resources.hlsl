// dxc: -T ps_6_0 -E main -spirv -fspv-flatten-resource-arrays -fspv-preserve-bindings
// Arrays of arrays get one index, an array inside a struct stays whole, and counters are flattened too.
struct Material { Texture2D albedo; Texture2D layers[2]; };
Material materials[2][2];
RWStructuredBuffer<float4> lists[2];
float4 main() : SV_Target {
    float4 sum = lists[0][lists[0].IncrementCounter()] + lists[1][lists[1].IncrementCounter()];
    sum += materials[0][0].albedo.Load(0) + materials[0][0].layers[0].Load(0) + materials[0][1].albedo.Load(0) + materials[0][1].layers[1].Load(0);
    sum += materials[1][0].albedo.Load(0) + materials[1][0].layers[0].Load(0) + materials[1][1].albedo.Load(0) + materials[1][1].layers[1].Load(0);
    return sum;
}
