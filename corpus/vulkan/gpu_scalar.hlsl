// dxc: -T cs_6_2 -E main -spirv -fspv-target-env=vulkan1.2 -enable-16bit-types -fvk-use-scalar-layout
#include "gpu_values.hlsli"
