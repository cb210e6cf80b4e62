/* A Vulkan layer, which ends a frame of a swap chain's stream at each present. The loader finds it
 * by vulkan_layer.json, and puts it in a chain between the program and the driver. Each link of
 * that chain is told how to look up the next one's functions, as an instance or a device is
 * created. */
#include "preload.h"
#include "vulkan_timer.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* What lies below this layer, for one instance or one device. */
typedef struct layer_link {
    struct layer_link *next;
    const void *key;
    VkInstance instance;
    PFN_vkGetInstanceProcAddr find_for_instance;
    PFN_vkGetDeviceProcAddr find_for_device;
    PFN_vkDestroyInstance destroy_instance;
    PFN_vkDestroyDevice destroy_device;
    PFN_vkCreateSwapchainKHR create_swapchain;
    PFN_vkDestroySwapchainKHR destroy_swapchain;
    PFN_vkQueuePresentKHR present;
    PFN_vkQueueSubmit submit;
    PFN_vkQueueSubmit2 submit2;
    vulkan_timer *timer;
} layer_link;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static layer_link *links;

/* A handle points to the loader's table, which an instance shares with its physical devices, and a
 * device with its queues. */
static const void *key_of(const void *handle)
{
    return *(const void *const *)handle;
}

static void add_link(layer_link *added, const void *handle)
{
    pthread_mutex_lock(&lock);
    added->key = key_of(handle);
    added->next = links;
    links = added;
    pthread_mutex_unlock(&lock);
}

/* The caller frees one that it takes. */
static layer_link *find_link(const void *handle, bool takes)
{
    pthread_mutex_lock(&lock);
    layer_link **place = &links;
    while ((*place)->key != key_of(handle)) {
        place = &(*place)->next;
    }
    layer_link *found = *place;
    *place = takes ? found->next : found;
    pthread_mutex_unlock(&lock);
    return found;
}

/* The loader's note to this layer, among a create info's extensions. Both kinds begin alike. */
static void *find_chain_info(const void *extensions, VkStructureType type, VkLayerFunction function)
{
    const VkLayerInstanceCreateInfo *info = extensions;
    while (info && !(info->sType == type && info->function == function)) {
        info = info->pNext;
    }
    return (void *)info;
}

/* ---- Swap chains ---- */

static VKAPI_ATTR VkResult VKAPI_CALL create_swapchain(VkDevice device,
                                                       const VkSwapchainCreateInfoKHR *info,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkSwapchainKHR *swapchain)
{
    forget_surface((uintptr_t)info->oldSwapchain); /* so that the new one continues its stream */
    return find_link(device, false)->create_swapchain(device, info, allocator, swapchain);
}

static VKAPI_ATTR void VKAPI_CALL destroy_swapchain(VkDevice device, VkSwapchainKHR swapchain,
                                                    const VkAllocationCallbacks *allocator)
{
    forget_surface((uintptr_t)swapchain);
    find_link(device, false)->destroy_swapchain(device, swapchain, allocator);
}

static VKAPI_ATTR VkResult VKAPI_CALL present(VkQueue queue, const VkPresentInfoKHR *info)
{
    const layer_link *below = find_link(queue, false);
    begin_swap(true);
    const VkResult result = below->present(queue, info);
    for (uint32_t i = 0; i < info->swapchainCount; i++) {
        if (i > 0) {
            begin_swap(true);
        }
        end_swap(true, (surface){(uintptr_t)info->pSwapchains[i], (uintptr_t)below->key});
    }
    return result;
}

/* ---- Devices ---- */

static VKAPI_ATTR VkResult VKAPI_CALL submit(VkQueue queue, uint32_t count,
                                             const VkSubmitInfo *batches, VkFence fence)
{
    const layer_link *below = find_link(queue, false);
    return submit_timed(below->timer, below->submit, queue, count, batches, fence);
}

static VKAPI_ATTR VkResult VKAPI_CALL submit2(VkQueue queue, uint32_t count,
                                              const VkSubmitInfo2 *batches, VkFence fence)
{
    const layer_link *below = find_link(queue, false);
    return submit2_timed(below->timer, below->submit2, queue, count, batches, fence);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_device(VkPhysicalDevice physical,
                                                    const VkDeviceCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkDevice *device)
{
    VkLayerDeviceCreateInfo *chain = find_chain_info(
        info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, VK_LAYER_LINK_INFO);
    layer_link *below = chain ? calloc(1, sizeof *below) : NULL;
    if (!below) {
        return VK_ERROR_INITIALIZATION_FAILED;
    }
    const layer_link *instance = find_link(physical, false);
    const VkLayerDeviceLink *next = chain->u.pLayerInfo;
    const PFN_vkGetDeviceProcAddr find = below->find_for_device = next->pfnNextGetDeviceProcAddr;
    const PFN_vkCreateDevice create =
        (PFN_vkCreateDevice)next->pfnNextGetInstanceProcAddr(instance->instance, "vkCreateDevice");
    chain->u.pLayerInfo = next->pNext;
    const VkResult result = create(physical, info, allocator, device);
    if (result != VK_SUCCESS) {
        free(below);
        return result;
    }
    below->destroy_device = (PFN_vkDestroyDevice)find(*device, "vkDestroyDevice");
    below->create_swapchain = (PFN_vkCreateSwapchainKHR)find(*device, "vkCreateSwapchainKHR");
    below->destroy_swapchain = (PFN_vkDestroySwapchainKHR)find(*device, "vkDestroySwapchainKHR");
    below->present = (PFN_vkQueuePresentKHR)find(*device, "vkQueuePresentKHR");
    below->submit = (PFN_vkQueueSubmit)find(*device, "vkQueueSubmit");
    const PFN_vkVoidFunction extension = find(*device, "vkQueueSubmit2KHR");
    below->submit2 = (PFN_vkQueueSubmit2)(extension ? extension : find(*device, "vkQueueSubmit2"));
    const VkLayerDeviceCreateInfo *loader = find_chain_info(
        info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, VK_LOADER_DATA_CALLBACK);
    below->timer = create_vulkan_timer(
        &(vulkan_device){instance->instance, physical, *device, info, instance->find_for_instance,
                         find, loader ? loader->u.pfnSetDeviceLoaderData : NULL});
    add_link(below, *device);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_device(VkDevice device,
                                                 const VkAllocationCallbacks *allocator)
{
    if (device) {
        layer_link *below = find_link(device, true);
        destroy_vulkan_timer(below->timer);
        below->destroy_device(device, allocator);
        free(below);
    }
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_for_device(VkDevice device, const char *name);

/* This layer's own function for a device, or else `real`. One that the driver lacks stays absent.
 */
static PFN_vkVoidFunction wrap_device_function(const char *name, PFN_vkVoidFunction real)
{
    static const struct {
        const char *name;
        PFN_vkVoidFunction function;
    } functions[] = {{"vkGetDeviceProcAddr", (PFN_vkVoidFunction)find_for_device},
                     {"vkDestroyDevice", (PFN_vkVoidFunction)destroy_device},
                     {"vkCreateSwapchainKHR", (PFN_vkVoidFunction)create_swapchain},
                     {"vkDestroySwapchainKHR", (PFN_vkVoidFunction)destroy_swapchain},
                     {"vkQueueSubmit", (PFN_vkVoidFunction)submit},
                     {"vkQueueSubmit2", (PFN_vkVoidFunction)submit2},
                     {"vkQueueSubmit2KHR", (PFN_vkVoidFunction)submit2},
                     {"vkQueuePresentKHR", (PFN_vkVoidFunction)present}};
    for (size_t i = 0; real && i < sizeof functions / sizeof *functions; i++) {
        if (strcmp(functions[i].name, name) == 0) {
            return functions[i].function;
        }
    }
    return real;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_for_device(VkDevice device, const char *name)
{
    const PFN_vkVoidFunction real = find_link(device, false)->find_for_device(device, name);
    return wrap_device_function(name, real);
}

/* ---- Instances ---- */

static VKAPI_ATTR VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo *info,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkInstance *instance)
{
    VkLayerInstanceCreateInfo *chain = find_chain_info(
        info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, VK_LAYER_LINK_INFO);
    layer_link *below = chain ? calloc(1, sizeof *below) : NULL;
    if (!below) {
        return VK_ERROR_INITIALIZATION_FAILED;
    }
    const PFN_vkGetInstanceProcAddr find = chain->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    chain->u.pLayerInfo = chain->u.pLayerInfo->pNext;
    const VkResult result =
        ((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"))(info, allocator, instance);
    if (result != VK_SUCCESS) {
        free(below);
        return result;
    }
    below->instance = *instance;
    below->find_for_instance = find;
    below->destroy_instance = (PFN_vkDestroyInstance)find(*instance, "vkDestroyInstance");
    add_link(below, *instance);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_instance(VkInstance instance,
                                                   const VkAllocationCallbacks *allocator)
{
    if (instance) {
        layer_link *below = find_link(instance, true);
        below->destroy_instance(instance, allocator);
        free(below);
    }
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_for_instance(VkInstance instance,
                                                                  const char *name)
{
    if (strcmp(name, "vkCreateInstance") == 0) {
        return (PFN_vkVoidFunction)create_instance;
    }
    if (strcmp(name, "vkCreateDevice") == 0) {
        return (PFN_vkVoidFunction)create_device;
    }
    if (strcmp(name, "vkDestroyInstance") == 0) {
        return (PFN_vkVoidFunction)destroy_instance;
    }
    if (strcmp(name, "vkGetInstanceProcAddr") == 0) {
        return (PFN_vkVoidFunction)find_for_instance;
    }
    const PFN_vkVoidFunction real =
        instance ? find_link(instance, false)->find_for_instance(instance, name) : NULL;
    return wrap_device_function(name, real);
}

EXPORTED VKAPI_ATTR VkResult VKAPI_CALL
kerf_negotiate_vulkan_layer(VkNegotiateLayerInterface *offer)
{
    enum { INTERFACE_VERSION = 2 };
    if (offer->loaderLayerInterfaceVersion < INTERFACE_VERSION) {
        return VK_ERROR_INITIALIZATION_FAILED;
    }
    offer->loaderLayerInterfaceVersion = INTERFACE_VERSION;
    offer->pfnGetInstanceProcAddr = find_for_instance;
    offer->pfnGetDeviceProcAddr = find_for_device;
    offer->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
