// dxc: -T ps_6_0 -E main -spirv
// A struct of resources takes a run of bindings, and then so does every array.
struct Maps { Texture2D layers[2]; SamplerState filter; };
Maps pair[2] : register(t1);
Texture2D many[3];
Texture2D last;
float4 main() : SV_Target { return pair[1].layers[1].Sample(pair[0].filter, 0) + many[2].Load(0) + last.Load(0); }
