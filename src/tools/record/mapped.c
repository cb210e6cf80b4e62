#include "tools/record/mapped.h"

#include "base/system.h"
#include "tools/record/proc.h"
#include "tools/record/process_scan.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { START_UP_NS = 2000000000, RETRY_NS = 50000000 };

bool kerf_mapped_open(kerf_mapped *meter, const char *path)
{
    struct stat info;
    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode)) {
        return false;
    }
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return false;
    }
    meter->bytes = (size_t)info.st_size;
    meter->memory = mmap(NULL, meter->bytes, PROT_READ, MAP_SHARED, descriptor, 0);
    close(descriptor);
    if (meter->memory == MAP_FAILED) {
        return false;
    }
    bool is_meter = kerf_view_open(&meter->view, meter->memory, meter->bytes);
    if (!is_meter) {
        kerf_mapped_close(meter);
    }
    return is_meter;
}

void kerf_mapped_close(const kerf_mapped *meter)
{
    munmap(meter->memory, meter->bytes);
}

typedef struct search {
    kerf_mapped *best;
    int pid; /* whose files are being tried */
    bool is_found;
} search;

static uint64_t frames_of(const kerf_mapped *meter)
{
    kerf_summary last;
    kerf_view_read(&meter->view, KERF_LAST_FRAME, &last, NULL, 0);
    return last.last_frame + last.frames;
}

static void try_descriptor(void *user, int descriptor)
{
    search *at = user;
    char path[KERF_PATH_SIZE];
    if (!strstr(kerf_proc_link(path, "/proc", at->pid, descriptor), KERF_MAPPING_NAME)) {
        return;
    }
    snprintf(path, sizeof path, "/proc/%d/fd/%d", at->pid, descriptor);
    kerf_mapped meter;
    if (!kerf_mapped_open(&meter, path)) {
        return;
    }
    if (KERF_LOAD(&meter.view.mapping->has_stopped) ||
        (at->is_found && frames_of(&meter) <= frames_of(at->best))) {
        kerf_mapped_close(&meter);
        return;
    }
    if (at->is_found) {
        kerf_mapped_close(at->best);
    }
    *at->best = meter;
    at->is_found = true;
}

/* Returns 0 or an errno value. */
static int try_process(search *at, int pid)
{
    at->pid = pid;
    return kerf_proc_visit(try_descriptor, at, "/proc/%d/fd", pid);
}

/* Returns how long the ancestor has run. */
static uint64_t try_descendants(search *at, const kerf_allocator *allocator, int ancestor)
{
    kerf_process_scan scan = {.allocator = allocator};
    kerf_process_scan_list(&scan, ancestor);
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    uint64_t age_ns = UINT64_MAX;
    for (uint32_t i = 0; i < scan.processes.count; i++) {
        const kerf_process *process = &scan.processes.items[i];
        if (process->is_descendant) {
            try_process(at, process->id);
        } else if (process->id == ancestor) {
            age_ns =
                (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec - process->started_ns;
        }
    }
    kerf_process_scan_release(&scan);
    return age_ns;
}

bool kerf_mapped_find(kerf_mapped *meter, kerf_context *context, int pid)
{
    search at = {.best = meter};
    int error = try_process(&at, pid);
    while (!at.is_found && try_descendants(&at, context->allocator, pid) < START_UP_NS &&
           !at.is_found) {
        kerf_sleep_ns(RETRY_NS);
        error = try_process(&at, pid);
    }
    if (!at.is_found && error) {
        return KERF_FAIL(context, KERF_IO_ERROR, 0, "cannot read process %d: %s", pid,
                         strerror(error == ENOENT ? ESRCH : error));
    }
    return at.is_found ||
           KERF_FAIL(
               context, KERF_BAD_ARGUMENT, 0,
               "process %d runs no meter that this Kerf can read, and nor does any that it started",
               pid);
}

/* A zombie has died, unless it is only the first of several threads. */
static bool is_alive(uint32_t pid)
{
    char status[4096];
    kerf_proc_read(status, sizeof status, "/proc/%u/status", pid);
    const char *state = kerf_proc_field(status, "\nState");
    const char *threads = kerf_proc_field(status, "\nThreads");
    return state && (*state != 'Z' || (threads && strncmp(threads, "1\n", 2) != 0));
}

bool kerf_mapped_is_running(const kerf_mapped *meter)
{
    const kerf_mapping *mapping = meter->view.mapping;
    return !KERF_LOAD(&mapping->has_stopped) && is_alive(mapping->process_id);
}

bool kerf_mapped_is_instrumented(const kerf_mapped *meter)
{
    const kerf_mapping *mapping = meter->view.mapping;
    return KERF_LOAD(&mapping->is_instrumented) || KERF_LOAD(&mapping->level) >= KERF_METER_DETAIL;
}
