#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for sched_getaffinity */

#include "tools/record/process_scan.h"

#include "base/sort.h"
#include "base/system.h"

#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Of /proc/PID/stat, counted from the first number after the name. */
enum {
    PARENT = 0,
    USER = 10,
    SYSTEM,
    CHILDREN_USER,
    CHILDREN_SYSTEM,
    START_TIME = 18,
    FIELD_COUNT
};

enum { MAX_GENERATIONS = 256 };

static void read_numbers(const char *text, uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtoull(text, &end, 10);
        text = end;
    }
}

static uint64_t ticks_to_ns(uint64_t ticks)
{
    return ticks * (uint64_t)(1000000000 / sysconf(_SC_CLK_TCK));
}

/* For any struct that begins with its id. */
static int compare_ids(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

#define FIND(array, id)                                                                            \
    ((array).count ? bsearch(id, (array).items, (array).count, sizeof *(array).items, compare_ids) \
                   : NULL)

static void add_process(void *user, int id)
{
    kerf_process_scan *scan = user;
    char text[512];
    kerf_proc_read(text, sizeof text, "/proc/%d/stat", id);
    const char *open = strchr(text, '('), *close = strrchr(text, ')');
    if (!open || !close || strlen(close) < sizeof ") S") {
        return;
    }
    uint64_t fields[FIELD_COUNT];
    read_numbers(close + sizeof ") S", fields, FIELD_COUNT);
    kerf_process process = {.id = id,
                            .parent = (int)fields[PARENT],
                            .started_ns = ticks_to_ns(fields[START_TIME]),
                            .cpu_ns = ticks_to_ns(fields[USER] + fields[SYSTEM]),
                            .reaped_ns =
                                ticks_to_ns(fields[CHILDREN_USER] + fields[CHILDREN_SYSTEM])};
    kerf_proc_copy_name(process.name, open + 1, (size_t)(close - open - 1));
    scan->is_out_of_memory |= !KERF_PUSH(scan->allocator, &scan->processes, process);
}

static bool descends_from(const kerf_process_scan *scan, const kerf_process *process, int ancestor)
{
    for (int generation = 0; process && generation < MAX_GENERATIONS; generation++) {
        if (process->parent == ancestor) {
            return true;
        }
        process = FIND(scan->processes, &process->parent);
    }
    return false;
}

static void add_thread(void *user, int id)
{
    kerf_process_scan *scan = user;
    char text[128];
    if (kerf_proc_read(text, sizeof text, "/proc/%d/task/%d/schedstat", id, id)) {
        uint64_t times[2];
        read_numbers(text, times, KERF_COUNT_OF(times));
        kerf_task_times thread = {id, times[0], times[1]};
        scan->is_out_of_memory |= !KERF_PUSH(scan->allocator, &scan->threads, thread);
    }
}

static void allow_cpus_of(kerf_process_scan *scan, int id)
{
    cpu_set_t cpus;
    if (sched_getaffinity(id, sizeof cpus, &cpus) == 0) {
        for (size_t cpu = 0; cpu < KERF_MAX_CPUS; cpu++) {
            scan->is_allowed[cpu] |= CPU_ISSET(cpu, &cpus) != 0;
        }
    }
}

/* These sums also see processes too short-lived to be caught, and those of other containers. */
static void read_busy_times(kerf_process_scan *scan)
{
    FILE *file = fopen("/proc/stat", "re");
    if (!file) {
        return;
    }
    for (char line[256]; fgets(line, sizeof line, file) && strncmp(line, "cpu", 3) == 0;) {
        uint64_t fields[9]; /* its number, then user, nice and system, and last of all steal */
        read_numbers(line + 3, fields, KERF_COUNT_OF(fields));
        if (line[3] != ' ' && fields[0] < KERF_MAX_CPUS) {
            scan->busy_ns[fields[0]] = ticks_to_ns(fields[1] + fields[2] + fields[3]);
            scan->stolen_ns[fields[0]] = ticks_to_ns(fields[8]);
        }
    }
    fclose(file);
}

void kerf_process_scan_list(kerf_process_scan *scan, int ancestor)
{
    scan->processes.count = 0;
    kerf_proc_visit(add_process, scan, "/proc");
    KERF_QSORT(&scan->processes, compare_ids);
    for (uint32_t i = 0; i < scan->processes.count; i++) {
        kerf_process *process = &scan->processes.items[i];
        process->is_descendant = descends_from(scan, process, ancestor);
    }
}

void kerf_process_scan_take(kerf_process_scan *scan)
{
    int self = getpid();
    scan->threads.count = 0;
    scan->own_ns = 0;
    memset(scan->is_allowed, 0, sizeof scan->is_allowed);
    kerf_process_scan_list(scan, self);
    read_busy_times(scan);
    scan->time_ns = kerf_now_ns();
    for (uint32_t i = 0; i < scan->processes.count; i++) {
        kerf_process *process = &scan->processes.items[i];
        if (process->is_descendant) {
            kerf_proc_visit(add_thread, scan, "/proc/%d/task", process->id);
            allow_cpus_of(scan, process->id);
        }
        if (process->is_descendant || process->id == self) {
            scan->own_ns += process->cpu_ns + process->reaped_ns;
        }
    }
    KERF_QSORT(&scan->threads, compare_ids);
}

void kerf_process_scan_release(kerf_process_scan *scan)
{
    KERF_RELEASE(scan->allocator, &scan->processes);
    KERF_RELEASE(scan->allocator, &scan->threads);
}

/* A count that has fallen belongs to a new owner of the id. */
static uint64_t growth(uint64_t before, uint64_t after)
{
    return after >= before ? after - before : after;
}

int64_t kerf_process_scan_compare(const kerf_process_scan *before, const kerf_process_scan *after,
                                  kerf_load *load, kerf_competitors *competitors)
{
    const uint64_t earlier_run_ns = load->run_ns;
    load->elapsed_ns += after->time_ns - before->time_ns;
    for (uint32_t i = 0; i < after->threads.count; i++) {
        const kerf_task_times *now = &after->threads.items[i];
        const kerf_task_times *old = FIND(before->threads, &now->id);
        load->run_ns += growth(old ? old->run_ns : 0, now->run_ns);
        load->wait_ns += growth(old ? old->wait_ns : 0, now->wait_ns);
    }
    int self = getpid();
    for (uint32_t i = 0; i < after->processes.count; i++) {
        const kerf_process *now = &after->processes.items[i];
        const kerf_process *old = FIND(before->processes, &now->id);
        if (!now->is_descendant && now->id != self) {
            kerf_competitors_add(competitors, now->name,
                                 growth(old ? old->cpu_ns : 0, now->cpu_ns));
        }
    }
    uint64_t busy_ns = 0, stolen_ns = 0;
    for (size_t cpu = 0; cpu < KERF_MAX_CPUS; cpu++) {
        busy_ns += after->is_allowed[cpu] ? after->busy_ns[cpu] - before->busy_ns[cpu] : 0;
        stolen_ns +=
            after->is_allowed[cpu] ? growth(before->stolen_ns[cpu], after->stolen_ns[cpu]) : 0;
    }
    /* Time is stolen from whatever runs, so the program loses its share. */
    const double run_ns = (double)(load->run_ns - earlier_run_ns);
    load->stolen_ns += (uint64_t)((double)stolen_ns * run_ns / fmax((double)busy_ns, run_ns + 1));
    return (int64_t)(busy_ns - (after->own_ns - before->own_ns));
}
