#include "tools/record/gpu.h"

#include <stdlib.h>
#include <string.h>

#define DEVICE_FOLDER "/dev/dri/"
#define ENGINE_KEY "drm-engine-"

typedef struct search {
    const char *root;
    const kerf_process *process;
    kerf_gpu_clients *clients;
} search;

static const kerf_gpu_client *find_client(const kerf_gpu_clients *clients, uint64_t id)
{
    for (uint32_t i = 0; i < clients->count; i++) {
        if (clients->items[i].id == id) {
            return &clients->items[i];
        }
    }
    return NULL;
}

/* The unit tells an engine's time from its capacity. */
static uint64_t sum_engines(const char *info)
{
    uint64_t sum = 0;
    while ((info = kerf_proc_field(info, ENGINE_KEY)) != NULL) {
        char *unit;
        uint64_t number = strtoull(info, &unit, 10);
        sum += strncmp(unit, " ns", 3) == 0 ? number : 0;
    }
    return sum;
}

static void add_client(void *user, int descriptor)
{
    const search *at = user;
    char text[KERF_PATH_SIZE];
    kerf_proc_link(text, at->root, at->process->id, descriptor);
    if (strncmp(text, DEVICE_FOLDER, strlen(DEVICE_FOLDER)) != 0) {
        return;
    }
    kerf_proc_read(text, sizeof text, "%s/%d/fdinfo/%d", at->root, at->process->id, descriptor);
    const char *id = kerf_proc_field(text, "drm-client-id");
    if (!id || !strstr(text, ENGINE_KEY) || at->clients->count == KERF_MAX_GPU_CLIENTS) {
        return;
    }
    kerf_gpu_client client = {.id = strtoull(id, NULL, 10), .used_ns = sum_engines(text)};
    memcpy(client.name, at->process->name, sizeof client.name);
    if (!find_client(at->clients, client.id)) { /* descriptors can share one */
        at->clients->items[at->clients->count++] = client;
    }
}

void kerf_gpu_list(const char *root, const kerf_process_scan *scan, kerf_gpu_clients *clients)
{
    clients->count = 0;
    for (uint32_t i = 0; i < scan->processes.count; i++) {
        search at = {root, &scan->processes.items[i], clients};
        if (!at.process->is_descendant) {
            kerf_proc_visit(add_client, &at, "%s/%d/fd", root, at.process->id);
        }
    }
}

void kerf_gpu_compare(const kerf_gpu_clients *before, const kerf_gpu_clients *after,
                      kerf_competitors *competitors)
{
    for (uint32_t i = 0; i < after->count; i++) {
        const kerf_gpu_client *now = &after->items[i], *old = find_client(before, now->id);
        uint64_t earlier_ns = old ? KERF_MIN(old->used_ns, now->used_ns) : 0;
        kerf_competitors_add(competitors, now->name, now->used_ns - earlier_ns);
    }
}
