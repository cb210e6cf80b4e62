#include "analysis/record/mapped.h"

#include "analysis/record/proc.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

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
    kerf_mapped *meter;
    int pid;
    bool is_found;
} search;

static void try_descriptor(void *user, int descriptor)
{
    search *at = user;
    char path[KERF_PATH_SIZE];
    if (at->is_found ||
        !strstr(kerf_proc_link(path, "/proc", at->pid, descriptor), KERF_MAPPING_NAME)) {
        return;
    }
    snprintf(path, sizeof path, "/proc/%d/fd/%d", at->pid, descriptor);
    at->is_found = kerf_mapped_open(at->meter, path);
    if (at->is_found && KERF_LOAD(&at->meter->view.mapping->has_stopped)) {
        kerf_mapped_close(at->meter);
        at->is_found = false;
    }
}

bool kerf_mapped_find(kerf_mapped *meter, kerf_context *context, int pid)
{
    search at = {meter, pid, false};
    int error = kerf_proc_visit(try_descriptor, &at, "/proc/%d/fd", pid);
    if (error) {
        return KERF_FAIL(context, KERF_IO_ERROR, 0, "cannot read process %d: %s", pid,
                         strerror(error == ENOENT ? ESRCH : error));
    }
    return at.is_found || KERF_FAIL(context, KERF_BAD_ARGUMENT, 0,
                                    "process %d runs no meter that this Kerf can read", pid);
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
