// run MODULE UNIFORMS ITEMS PUSH runs a compute shader once on Vulkan's first CPU device. The
// files are its uniform buffer at binding 0, its storage buffer at 1, and its push constants.
// It prints the numbers that the shader writes to binding 2, after their count.
#include <vulkan/vulkan.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iterator>
#include <vector>

namespace {

using Bytes = std::vector<char>;
constexpr int kNoDevice = 77;
constexpr uint32_t kBindings = 3;
constexpr uint32_t kMostValues = 1023;

void must(VkResult result, const char* what) {
    if (result == VK_SUCCESS) return;
    std::fprintf(stderr, "%s failed with %d\n", what, result);
    std::exit(1);
}

template <class T> T info(VkStructureType type) {
    T value{};
    value.sType = type;
    return value;
}

Bytes read(const char* path) {
    std::ifstream in(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(in), {}};
}

VkPhysicalDevice findDevice() {
    auto application = info<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
    application.apiVersion = VK_API_VERSION_1_2;
    auto create = info<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
    create.pApplicationInfo = &application;
    VkInstance instance;
    VkPhysicalDevice devices[16];
    uint32_t count = 16;
    if (vkCreateInstance(&create, nullptr, &instance) != VK_SUCCESS || vkEnumeratePhysicalDevices(instance, &count, devices) < 0) std::exit(kNoDevice);
    for (uint32_t i = 0; i < count; ++i) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(devices[i], &properties);
        if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) return devices[i];
    }
    std::exit(kNoDevice);
}

// openDevice turns on every feature that the device has, such as scalar layout and 16-bit storage.
VkDevice openDevice(VkPhysicalDevice physical) {
    auto features12 = info<VkPhysicalDeviceVulkan12Features>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    auto features11 = info<VkPhysicalDeviceVulkan11Features>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);
    auto features = info<VkPhysicalDeviceFeatures2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
    features11.pNext = &features12;
    features.pNext = &features11;
    vkGetPhysicalDeviceFeatures2(physical, &features);
    const float priority = 1;
    auto queue = info<VkDeviceQueueCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO);
    queue.queueCount = 1;
    queue.pQueuePriorities = &priority;
    auto create = info<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO);
    create.pNext = &features;
    create.queueCreateInfoCount = 1;
    create.pQueueCreateInfos = &queue;
    VkDevice device;
    must(vkCreateDevice(physical, &create, nullptr, &device), "vkCreateDevice");
    return device;
}

// bindBuffer puts a copy of data at a binding, and gives where it is mapped. The software
// driver has one type of memory, which the host can see.
void* bindBuffer(VkDevice device, VkDescriptorSet set, const VkDescriptorSetLayoutBinding& binding, const Bytes& data) {
    auto create = info<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
    create.size = data.size();
    create.usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    VkDescriptorBufferInfo range{VK_NULL_HANDLE, 0, VK_WHOLE_SIZE};
    must(vkCreateBuffer(device, &create, nullptr, &range.buffer), "vkCreateBuffer");
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, range.buffer, &needs);
    auto allocate = info<VkMemoryAllocateInfo>(VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO);
    allocate.allocationSize = needs.size;
    VkDeviceMemory memory;
    void* mapped;
    must(vkAllocateMemory(device, &allocate, nullptr, &memory), "vkAllocateMemory");
    must(vkBindBufferMemory(device, range.buffer, memory, 0), "vkBindBufferMemory");
    must(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &mapped), "vkMapMemory");
    std::memcpy(mapped, data.data(), data.size());
    auto write = info<VkWriteDescriptorSet>(VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET);
    write.dstSet = set;
    write.dstBinding = binding.binding;
    write.descriptorCount = 1;
    write.descriptorType = binding.descriptorType;
    write.pBufferInfo = &range;
    vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
    return mapped;
}

VkDescriptorSet makeSet(VkDevice device, VkDescriptorSetLayout layout) {
    const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1}, {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 2}};
    auto create = info<VkDescriptorPoolCreateInfo>(VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO);
    create.maxSets = 1;
    create.poolSizeCount = 2;
    create.pPoolSizes = sizes;
    auto allocate = info<VkDescriptorSetAllocateInfo>(VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO);
    must(vkCreateDescriptorPool(device, &create, nullptr, &allocate.descriptorPool), "vkCreateDescriptorPool");
    allocate.descriptorSetCount = 1;
    allocate.pSetLayouts = &layout;
    VkDescriptorSet set;
    must(vkAllocateDescriptorSets(device, &allocate, &set), "vkAllocateDescriptorSets");
    return set;
}

VkPipeline makePipeline(VkDevice device, VkPipelineLayout layout, const Bytes& code) {
    auto module = info<VkShaderModuleCreateInfo>(VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    module.codeSize = code.size();
    module.pCode = reinterpret_cast<const uint32_t*>(code.data());
    auto create = info<VkComputePipelineCreateInfo>(VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO);
    create.stage = info<VkPipelineShaderStageCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO);
    create.stage.stage = VK_SHADER_STAGE_COMPUTE_BIT;
    create.stage.pName = "main";
    create.layout = layout;
    must(vkCreateShaderModule(device, &module, nullptr, &create.stage.module), "vkCreateShaderModule");
    VkPipeline pipeline;
    must(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &create, nullptr, &pipeline), "vkCreateComputePipelines");
    return pipeline;
}

void dispatch(VkDevice device, VkPipeline pipeline, VkPipelineLayout layout, VkDescriptorSet set, const Bytes& push) {
    const auto pool = info<VkCommandPoolCreateInfo>(VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO);
    auto allocate = info<VkCommandBufferAllocateInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO);
    must(vkCreateCommandPool(device, &pool, nullptr, &allocate.commandPool), "vkCreateCommandPool");
    allocate.commandBufferCount = 1;
    VkCommandBuffer commands;
    must(vkAllocateCommandBuffers(device, &allocate, &commands), "vkAllocateCommandBuffers");
    const auto begin = info<VkCommandBufferBeginInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO);
    must(vkBeginCommandBuffer(commands, &begin), "vkBeginCommandBuffer");
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, nullptr);
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, uint32_t(push.size()), push.data());
    vkCmdDispatch(commands, 1, 1, 1);
    must(vkEndCommandBuffer(commands), "vkEndCommandBuffer");
    auto submit = info<VkSubmitInfo>(VK_STRUCTURE_TYPE_SUBMIT_INFO);
    submit.commandBufferCount = 1;
    submit.pCommandBuffers = &commands;
    VkQueue queue;
    vkGetDeviceQueue(device, 0, 0, &queue);
    must(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE), "vkQueueSubmit");
    must(vkQueueWaitIdle(queue), "vkQueueWaitIdle");
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 5) return 2;
    const VkDevice device = openDevice(findDevice());
    const Bytes push = read(argv[4]);

    VkDescriptorSetLayoutBinding bindings[kBindings];
    for (uint32_t i = 0; i < kBindings; ++i)
        bindings[i] = {i, i == 0 ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr};
    auto createSetLayout = info<VkDescriptorSetLayoutCreateInfo>(VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO);
    createSetLayout.bindingCount = kBindings;
    createSetLayout.pBindings = bindings;
    VkDescriptorSetLayout setLayout;
    must(vkCreateDescriptorSetLayout(device, &createSetLayout, nullptr, &setLayout), "vkCreateDescriptorSetLayout");

    const VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0, uint32_t(push.size())};
    auto createLayout = info<VkPipelineLayoutCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO);
    createLayout.setLayoutCount = 1;
    createLayout.pSetLayouts = &setLayout;
    createLayout.pushConstantRangeCount = 1;
    createLayout.pPushConstantRanges = &range;
    VkPipelineLayout layout;
    must(vkCreatePipelineLayout(device, &createLayout, nullptr, &layout), "vkCreatePipelineLayout");

    const VkDescriptorSet set = makeSet(device, setLayout);
    bindBuffer(device, set, bindings[0], read(argv[2]));
    bindBuffer(device, set, bindings[1], read(argv[3]));
    const auto* values = static_cast<const uint32_t*>(bindBuffer(device, set, bindings[2], Bytes(sizeof(uint32_t) * (1 + kMostValues))));
    dispatch(device, makePipeline(device, layout, read(argv[1])), layout, set, push);
    for (uint32_t i = 1; i <= values[0] && i <= kMostValues; ++i) std::printf("%u ", values[i]);
}
