// Edit this, or drop a shader or a folder on the page.
#define MAX_LIGHTS 2

struct Light
{
    float  range;
    float3 position;
    float3 color;
};

cbuffer Frame : register(b0)
{
    float    time;       // in seconds
    float4   fogColor;
    float2   jitter;
    float3   cameraPosition;
    float    weights[2]; // Each element starts a row.
    Light    lights[MAX_LIGHTS];
    float2x3 decalTransform;
};

struct Particle
{
    float3 position;
    float3 velocity;
    uint2  seed;
};

StructuredBuffer<Particle> particles : register(t0);
