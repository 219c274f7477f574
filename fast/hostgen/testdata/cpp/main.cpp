#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>

template <class T>
void ones(T& value) {
    std::memset(static_cast<void*>(&value), 0xff, sizeof value);
}

void report(void* value, int size) {
    const unsigned char* data = static_cast<unsigned char*>(value);
    int first = -1, count = 0;
    for (int bit = 8 * size - 1; bit >= 0; --bit) {
        if ((data[bit / 8] >> bit % 8) & 1) {
            first = bit;
            ++count;
        }
    }
    std::memset(value, 0, size);
    std::printf("%d %d %d\n", first, count, size);
}

#include "probes.h"

struct InputElementDesc {
    const char* SemanticName;
    unsigned SemanticIndex;
    enum { Unknown, Last = 255 } Format;
    unsigned AlignedByteOffset;
};

struct FullInputElementDesc {
    const char* SemanticName;
    unsigned SemanticIndex;
    enum { Unknown, Last = 255 } Format;
    unsigned InputSlot, AlignedByteOffset;
    enum { PerVertex, PerInstance } InputSlotClass;
    unsigned InstanceDataStepRate;
};

int main() {
    usage::Frame frame{};
    const decltype(frame.weights) halved = {0.5f, 1};
    std::copy(halved.begin(), halved.end(), frame.weights.begin());
    for (float& weight : frame.weights) {
        weight *= 2;
    }
    frame.time = 0.5;
    frame.lit = true;
    frame.halves = {1.5f, -0.1f, 65520.0f, 1e-7f};
    frame.more = {NAN, -1e-5f};
    frame.set_bias(-3);
    frame.set_mesh(0xfabc);
    for (std::size_t i = 0; i < sizeof frame; ++i) {
        std::printf("%02x", reinterpret_cast<unsigned char*>(&frame)[i]);
    }
    const auto uv = dxabi::inputLayout<InputElementDesc>(usage::scene::kInputElements)[1];
    const double time = frame.time;
    std::printf(" %u %d %g %u %s %u %d %u\n", frame.mesh(), frame.bias(), time, usage::scene::kFrameRegister,
                uv.SemanticName, uv.SemanticIndex, uv.Format, uv.AlignedByteOffset);

    kit::Lamp lamp{};
    lamp.kind = kit::LampKind::Spot;
    lamp.flags = kit::LAMP_LIT | kit::LAMP_SHADOWS;
    std::printf("%u %u %u %g %d", unsigned(lamp.kind), lamp.flags, kit::MAX_LAMPS, kit::GAIN, int(sizeof(kit::blur::ParamsTaps8)));
    for (const dxabi::Binding& binding : kit::tone::kBindings) {
        std::printf(" %s:%u:%d", binding.name, binding.shaderRegister, binding.rootParameter);
    }
    const auto normal = dxabi::inputLayout<FullInputElementDesc>(kit::opaque_pipeline::kInputElements)[1];
    std::printf(" %d %u %d %d %d\n", normal.Format, normal.InputSlot, int(sizeof(kit::opaque_pipeline::VertexSlot1)),
                int(sizeof(kit::rays::HitRecord)), kit::tone::kRootSignature[0]);
    probes();
}
