// The root signature leaves out a texture, and a default value never reaches the GPU.
cbuffer Blur : register(b0)
{
    float2 direction;
    float  strength = 1.0;
};

Texture2D<float4> source : register(t0);
Texture2D<float> mask : register(t1);
RWTexture2D<float4> target : register(u0);

[RootSignature("CBV(b0), DescriptorTable(SRV(t0), UAV(u0))")]
[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID)
{
    target[pixel] = source[pixel + direction] * mask[pixel] * strength;
}
