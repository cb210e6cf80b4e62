/* Who has used the GPU, where its driver says so in /proc/PID/fdinfo. */
#ifndef KERF_TOOLS_RECORD_GPU_H
#define KERF_TOOLS_RECORD_GPU_H

#include "tools/record/process_scan.h"

enum { KERF_MAX_GPU_CLIENTS = 256 };

typedef struct kerf_gpu_client {
    uint64_t id, used_ns;
    char name[KERF_PROCESS_NAME_SIZE];
} kerf_gpu_client;

typedef struct kerf_gpu_clients {
    kerf_gpu_client items[KERF_MAX_GPU_CLIENTS];
    uint32_t count;
} kerf_gpu_clients;

/* Those of the scan that are not descendants. `root` is where /proc is. */
void kerf_gpu_list(const char *root, const kerf_process_scan *scan, kerf_gpu_clients *clients);
void kerf_gpu_compare(const kerf_gpu_clients *before, const kerf_gpu_clients *after,
                      kerf_competitors *competitors);

#endif
