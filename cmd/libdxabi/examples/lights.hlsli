struct Light
{
    float3 position;
    float3 color;
};
