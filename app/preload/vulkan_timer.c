/* Times each submission to the first graphics queue, and adds up those of a frame. Two command
 * buffers that write timestamps are put around the program's own, and within its batches, so that a
 * wait for the display's semaphore is not counted. A fence tells when the times can be read, and
 * nothing ever waits for one. A program may not use a queue from two threads at once, so this needs
 * no lock. */
#include "vulkan_timer.h"

#include "preload.h"

#include <stdlib.h>
#include <string.h>

/* A frame has no time if it has a larger submission, or if more are unfinished. */
enum { SLOT_COUNT = 128, MAX_BATCHES = 32, MAX_BUFFERS = 128, MAX_FAMILIES = 32 };

#define EACH_FUNCTION(entry)                                                                       \
    entry(GetDeviceQueue) entry(QueueSubmit) entry(CreateCommandPool) entry(DestroyCommandPool)    \
        entry(AllocateCommandBuffers) entry(BeginCommandBuffer) entry(EndCommandBuffer)            \
            entry(CmdResetQueryPool) entry(CmdWriteTimestamp) entry(CreateQueryPool)               \
                entry(DestroyQueryPool) entry(GetQueryPoolResults) entry(CreateFence)              \
                    entry(DestroyFence) entry(GetFenceStatus) entry(ResetFences)                   \
                        entry(WaitForFences)

typedef struct slot {
    VkCommandBuffer stamps[2]; /* before and after */
    VkFence fence;
    uint64_t frame;
} slot;

struct vulkan_timer {
#define DECLARE(name) PFN_vk##name name;
    EACH_FUNCTION(DECLARE)
    VkDevice device;
    VkQueue queue;
    VkCommandPool commands;
    VkQueryPool queries;
    uint64_t tick_mask;
    double ns_per_tick;
    slot slots[SLOT_COUNT];
    uint64_t submitted, read;      /* counts of slots */
    uint64_t frame, frame_ticks;   /* being added up */
    uint64_t first_complete_frame; /* an earlier one may have a submission that was not timed */
    bool has_failed;
};

/* ---- Creating ---- */

/* The family of the first graphics queue that has timestamps, or UINT32_MAX. */
static uint32_t choose_family(vulkan_timer *timer, const vulkan_device *device)
{
    VkPhysicalDeviceProperties properties;
    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t count = MAX_FAMILIES;
    ((PFN_vkGetPhysicalDeviceProperties)device->find_for_instance(
        device->instance, "vkGetPhysicalDeviceProperties"))(device->physical, &properties);
    ((PFN_vkGetPhysicalDeviceQueueFamilyProperties)device->find_for_instance(
        device->instance, "vkGetPhysicalDeviceQueueFamilyProperties"))(device->physical, &count,
                                                                       families);
    for (uint32_t i = 0; i < device->info->queueCreateInfoCount; i++) {
        const VkDeviceQueueCreateInfo *queues = &device->info->pQueueCreateInfos[i];
        const uint32_t family = queues->queueFamilyIndex;
        if (family < count && queues->flags == 0 && families[family].timestampValidBits > 0 &&
            (families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT)) {
            timer->tick_mask = UINT64_MAX >> (64 - families[family].timestampValidBits);
            timer->ns_per_tick = properties.limits.timestampPeriod;
            return family;
        }
    }
    return UINT32_MAX;
}

static bool record_stamp(vulkan_timer *timer, VkCommandBuffer buffer, uint32_t query)
{
    const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    if (timer->BeginCommandBuffer(buffer, &info) != VK_SUCCESS) {
        return false;
    }
    timer->CmdResetQueryPool(buffer, timer->queries, query, 1);
    timer->CmdWriteTimestamp(buffer, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timer->queries, query);
    return timer->EndCommandBuffer(buffer) == VK_SUCCESS;
}

static bool create_slot(vulkan_timer *timer, const vulkan_device *device, uint32_t index)
{
    slot *made = &timer->slots[index];
    const VkCommandBufferAllocateInfo buffers = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                 .commandPool = timer->commands,
                                                 .commandBufferCount = 2};
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    bool ok = timer->CreateFence(timer->device, &fence, NULL, &made->fence) == VK_SUCCESS &&
              timer->AllocateCommandBuffers(timer->device, &buffers, made->stamps) == VK_SUCCESS;
    for (uint32_t i = 0; ok && i < 2; i++) {
        ok = device->adopt(timer->device, made->stamps[i]) == VK_SUCCESS &&
             record_stamp(timer, made->stamps[i], 2 * index + i);
    }
    return ok;
}

vulkan_timer *create_vulkan_timer(const vulkan_device *device)
{
    vulkan_timer *timer = device->adopt ? calloc(1, sizeof *timer) : NULL;
    const uint32_t family = timer ? choose_family(timer, device) : UINT32_MAX;
    if (family == UINT32_MAX) {
        free(timer);
        return NULL;
    }
#define FIND(name) timer->name = (PFN_vk##name)device->find(device->handle, "vk" #name);
    EACH_FUNCTION(FIND)
    timer->device = device->handle;
    timer->GetDeviceQueue(timer->device, family, 0, &timer->queue);
    const VkCommandPoolCreateInfo commands = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                              .queueFamilyIndex = family};
    const VkQueryPoolCreateInfo queries = {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                           .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                           .queryCount = 2 * SLOT_COUNT};
    bool ok =
        timer->CreateCommandPool(timer->device, &commands, NULL, &timer->commands) == VK_SUCCESS &&
        timer->CreateQueryPool(timer->device, &queries, NULL, &timer->queries) == VK_SUCCESS;
    for (uint32_t i = 0; ok && i < SLOT_COUNT; i++) {
        ok = create_slot(timer, device, i);
    }
    if (!ok) {
        destroy_vulkan_timer(timer);
    }
    return ok ? timer : NULL;
}

/* ---- Reading ---- */

static void report_frame(vulkan_timer *timer)
{
    if (timer->frame_ticks > 0 && timer->frame >= timer->first_complete_frame) {
        report_gpu_time(timer->frame, (uint64_t)((double)timer->frame_ticks * timer->ns_per_tick));
    }
    timer->frame_ticks = 0;
}

static void read_finished(vulkan_timer *timer)
{
    for (; timer->read < timer->submitted; timer->read++) {
        const uint32_t index = timer->read % SLOT_COUNT;
        const slot *oldest = &timer->slots[index];
        uint64_t ticks[2];
        if (timer->GetFenceStatus(timer->device, oldest->fence) != VK_SUCCESS ||
            timer->GetQueryPoolResults(timer->device, timer->queries, 2 * index, 2, sizeof ticks,
                                       ticks, sizeof *ticks,
                                       VK_QUERY_RESULT_64_BIT) != VK_SUCCESS ||
            timer->ResetFences(timer->device, 1, &oldest->fence) != VK_SUCCESS) {
            return;
        }
        if (oldest->frame != timer->frame) {
            report_frame(timer);
        }
        timer->frame = oldest->frame;
        timer->frame_ticks += (ticks[1] - ticks[0]) & timer->tick_mask;
    }
}

/* The program's own work has finished by now, but the fence after it may not yet have signalled. */
void destroy_vulkan_timer(vulkan_timer *timer)
{
    enum { LONGEST_WAIT_NS = 1000000000 };
    if (!timer) {
        return;
    }
    if (timer->read < timer->submitted) {
        const slot *last = &timer->slots[(timer->submitted - 1) % SLOT_COUNT];
        timer->WaitForFences(timer->device, 1, &last->fence, VK_TRUE, LONGEST_WAIT_NS);
    }
    read_finished(timer);
    report_frame(timer);
    for (uint32_t i = 0; i < SLOT_COUNT; i++) {
        timer->DestroyFence(timer->device, timer->slots[i].fence, NULL);
    }
    timer->DestroyCommandPool(timer->device, timer->commands, NULL);
    timer->DestroyQueryPool(timer->device, timer->queries, NULL);
    free(timer);
}

/* ---- Submitting ---- */

/* The batches of a submission that have command buffers. */
typedef struct extent {
    uint32_t first, last, batch_count;
    bool is_unfit; /* no buffer can be added to one of them */
} extent;

static void extend(extent *found, uint32_t batch, uint32_t buffer_count, bool is_unfit)
{
    if (buffer_count > 0) {
        found->first = found->batch_count++ == 0 ? batch : found->first;
        found->last = batch;
        found->is_unfit |= is_unfit || buffer_count > MAX_BUFFERS;
    }
}

/* NULL: the submission is to be passed on as it is. */
static const slot *take_slot(vulkan_timer *timer, VkQueue queue, extent found, uint32_t count)
{
    if (!timer || queue != timer->queue || timer->has_failed || found.batch_count == 0) {
        return NULL;
    }
    read_finished(timer);
    if (found.is_unfit || count > MAX_BATCHES || timer->submitted - timer->read == SLOT_COUNT) {
        timer->first_complete_frame = frame_under_way() + 1;
        return NULL;
    }
    slot *taken = &timer->slots[timer->submitted % SLOT_COUNT];
    taken->frame = frame_under_way();
    return taken;
}

static VkResult follow_with_fence(vulkan_timer *timer, const slot *taken, VkResult result)
{
    timer->has_failed = result != VK_SUCCESS ||
                        timer->QueueSubmit(timer->queue, 0, NULL, taken->fence) != VK_SUCCESS;
    timer->submitted += !timer->has_failed;
    return result;
}

/* Copies `count` items to `to`, with `added` before or after them. Returns `to`. */
static void *insert(void *to, const void *items, uint32_t count, const void *added, size_t size,
                    bool is_first)
{
    memcpy((char *)to + (is_first ? size : 0), items, count * size);
    memcpy((char *)to + (is_first ? 0 : count * size), added, size);
    return to;
}

/* These extensions say something of each command buffer. */
static bool describes_buffers(const VkBaseInStructure *extension)
{
    while (extension && extension->sType != VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO &&
           extension->sType != VK_STRUCTURE_TYPE_PROTECTED_SUBMIT_INFO) {
        extension = extension->pNext;
    }
    return extension != NULL;
}

VkResult submit_timed(vulkan_timer *timer, PFN_vkQueueSubmit submit, VkQueue queue, uint32_t count,
                      const VkSubmitInfo *batches, VkFence fence)
{
    extent found = {0};
    for (uint32_t i = 0; i < count; i++) {
        extend(&found, i, batches[i].commandBufferCount, describes_buffers(batches[i].pNext));
    }
    const slot *taken = take_slot(timer, queue, found, count);
    if (!taken) {
        return submit(queue, count, batches, fence);
    }
    VkSubmitInfo copies[MAX_BATCHES];
    VkCommandBuffer buffers[2][MAX_BUFFERS + 2];
    memcpy(copies, batches, count * sizeof *batches);
    for (int i = 0; i < 2; i++) {
        VkSubmitInfo *batch = &copies[i == 0 ? found.first : found.last];
        batch->pCommandBuffers =
            insert(buffers[i], batch->pCommandBuffers, batch->commandBufferCount++,
                   &taken->stamps[i], sizeof(VkCommandBuffer), i == 0);
    }
    return follow_with_fence(timer, taken, submit(queue, count, copies, fence));
}

VkResult submit2_timed(vulkan_timer *timer, PFN_vkQueueSubmit2 submit, VkQueue queue,
                       uint32_t count, const VkSubmitInfo2 *batches, VkFence fence)
{
    extent found = {0};
    for (uint32_t i = 0; i < count; i++) {
        extend(&found, i, batches[i].commandBufferInfoCount, batches[i].flags != 0);
    }
    const slot *taken = take_slot(timer, queue, found, count);
    if (!taken) {
        return submit(queue, count, batches, fence);
    }
    VkSubmitInfo2 copies[MAX_BATCHES];
    VkCommandBufferSubmitInfo buffers[2][MAX_BUFFERS + 2];
    memcpy(copies, batches, count * sizeof *batches);
    for (int i = 0; i < 2; i++) {
        VkSubmitInfo2 *batch = &copies[i == 0 ? found.first : found.last];
        const VkCommandBufferSubmitInfo stamp = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                                 .commandBuffer = taken->stamps[i]};
        batch->pCommandBufferInfos =
            insert(buffers[i], batch->pCommandBufferInfos, batch->commandBufferInfoCount++, &stamp,
                   sizeof stamp, i == 0);
    }
    return follow_with_fence(timer, taken, submit(queue, count, copies, fence));
}
