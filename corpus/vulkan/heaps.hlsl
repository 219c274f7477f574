// dxc: -T ps_6_6 -E main -spirv -fvk-bind-sampler-heap 5 2
// A heap is an unbounded array at the first free binding, unless a flag binds it.
cbuffer Indexes { uint first, second; };
float4 main() : SV_Target {
    Texture2D image = ResourceDescriptorHeap[first];
    SamplerState filter = SamplerDescriptorHeap[second];
    return image.Sample(filter, 0);
}
