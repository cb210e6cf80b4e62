/* The GPU's time in each frame of a Vulkan device. */
#ifndef KERF_PRELOAD_VULKAN_TIMER_H
#define KERF_PRELOAD_VULKAN_TIMER_H

#include <vulkan/vk_layer.h>

typedef struct vulkan_timer vulkan_timer;

/* A device that has just been created, and how to reach the layer below. */
typedef struct vulkan_device {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice handle;
    const VkDeviceCreateInfo *info;
    PFN_vkGetInstanceProcAddr find_for_instance;
    PFN_vkGetDeviceProcAddr find;
    PFN_vkSetDeviceLoaderData adopt; /* makes a command buffer usable by other layers */
} vulkan_device;

/* NULL: the device cannot be timed. The functions below take NULL, and only pass the call on. */
vulkan_timer *create_vulkan_timer(const vulkan_device *device);
void destroy_vulkan_timer(vulkan_timer *timer);

VkResult submit_timed(vulkan_timer *timer, PFN_vkQueueSubmit submit, VkQueue queue, uint32_t count,
                      const VkSubmitInfo *batches, VkFence fence);
VkResult submit2_timed(vulkan_timer *timer, PFN_vkQueueSubmit2 submit, VkQueue queue,
                       uint32_t count, const VkSubmitInfo2 *batches, VkFence fence);

#endif
