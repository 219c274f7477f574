// Writes each number of three buffers, in the order of their declarations. TestGPUReadsEveryValue
// runs it under each of DXC's layouts.
struct Base { float2 origin; };
struct Inner { float3 color; uint16_t flag; };
struct Uniforms : Base {
    float first;
    float3 direction;
    float2 taps[2];
    float3x2 columns;
    bool enabled;
    Inner inner[2];
    float afterArray;
    row_major float2x3 rows;
    double wide;
    int16_t3 shorts;
    float3 single[1];
};
struct Item { float3 position; float3 velocity; float2x3 turn; uint64_t id; row_major int2x3 cells; float16_t last; };
struct Push { uint index; float2 scale; float weights[2]; float3 tint; };

[[vk::binding(0)]] ConstantBuffer<Uniforms> uniforms;
[[vk::binding(1)]] StructuredBuffer<Item> items;
[[vk::binding(2)]] RWStructuredBuffer<uint> values;
[[vk::push_constant]] ConstantBuffer<Push> push;

static uint count = 0;
void put(uint v) { values[++count] = v; }
void put2(uint2 v) { put(v.x); put(v.y); }
void put3(uint3 v) { put2(v.xy); put(v.z); }

[numthreads(1, 1, 1)]
void main() {
    put2(uniforms.origin); put(uniforms.first); put3(uniforms.direction);
    put2(uniforms.taps[0]); put2(uniforms.taps[1]);
    put2(uniforms.columns[0]); put2(uniforms.columns[1]); put2(uniforms.columns[2]);
    put(uniforms.enabled ? count + 1 : 0);
    for (uint i = 0; i < 2; i++) { put3(uniforms.inner[i].color); put(uniforms.inner[i].flag); }
    put(uniforms.afterArray); put3(uniforms.rows[0]); put3(uniforms.rows[1]);
    put((uint)uniforms.wide); put3(uniforms.shorts); put3(uniforms.single[0]);
    for (uint k = 0; k < 2; k++) {
        put3(items[k].position); put3(items[k].velocity); put3(items[k].turn[0]); put3(items[k].turn[1]);
        put((uint)items[k].id); put3(items[k].cells[0]); put3(items[k].cells[1]); put((uint)items[k].last);
    }
    put(push.index); put2(push.scale); put(push.weights[0]); put(push.weights[1]); put3(push.tint);
    values[0] = count;
}
