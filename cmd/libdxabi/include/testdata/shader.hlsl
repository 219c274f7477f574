struct Base { float inherited; };
struct Material : Base {
    uint bits : 3;
    float weights[3];
    row_major float2x3 byRows;
    column_major float2x3 byColumns;
    float2 grid[2][2];
};
ConstantBuffer<Material> material : register(b1);
Texture2D normals : register(t6);
SamplerState smooth : register(s0);

[RootSignature("CBV(b0), CBV(b1), DescriptorTable(UAV(u0, numDescriptors=3), SRV(t4, numDescriptors=4), visibility=SHADER_VISIBILITY_PIXEL), StaticSampler(s0)")]
float4 main() : SV_Target { return normals.Sample(smooth, material.grid[1][1]); }
