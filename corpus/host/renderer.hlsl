// -T ps_6_6
cbuffer FrameConstants : register(b0) {
    float4x4 viewProjection;
    float3 eyePosition;
    float unused;
    uint mode;
    uint flags;
};
struct Weather {
    float2 wind;
    float4 rainColor;
    float wetness;
};
struct Particle {
    float3 position;
    bool alive;
};
ConstantBuffer<Weather> weather : register(b1);
cbuffer BlurConstants : register(b2) { float weights[3]; float3 pad; uint tapCount; };
cbuffer Debug : register(b3) { float4 overlay; };
StructuredBuffer<Particle> particles : register(t0);

float4 main() : SV_Target {
    return weather.rainColor * weights[tapCount] * particles[mode].position.x + overlay;
}
