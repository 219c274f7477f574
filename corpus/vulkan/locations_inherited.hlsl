// dxc: -T vs_6_0 -E main -spirv -fvk-stage-io-order=alpha
// A struct's semantic numbers its members, and a system value that a stage lacks takes a location.
struct Pair { float2 a; float3 b; };
float4 main(Pair pair : TEXCOORD9, float4 p : SV_Position, uint id : SV_InstanceID, out uint passed : SV_InstanceID, out Pair copy : COPY) : SV_Position {
    passed = id;
    copy = pair;
    return p;
}
