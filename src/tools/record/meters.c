#include "tools/record/meters.h"

#include "base/system.h"
#include "meter/state.h"
#include "tools/capture/payload.h"
#include "tools/record/mapped.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define MEMORY_FOLDER "/dev/shm"
enum { MIN_ROOM_BYTES = 32 << 20 };

/* A meter that seems to drift further does not use the cycle counter. */
#define MAX_DRIFT 0.001

struct kerf_attached_meter {
    kerf_attached_meter *next;
    kerf_meters *meters;
    kerf_mapped mapped;
    kerf_collector *collector;
    uint32_t source;
    uint64_t lost_events;
    uint64_t last_event_ns, last_running_ns; /* when each was last seen */
};

static bool make_folder_in(kerf_meters *meters, const char *parent)
{
    snprintf(meters->folder, sizeof meters->folder, "%s/kerf-record-XXXXXX", parent);
    return mkdtemp(meters->folder) != NULL;
}

bool kerf_meters_open(kerf_meters *meters, kerf_context *context, kerf_capture_writer *writer)
{
    *meters = (kerf_meters){.writer = writer};
    /* On a disk, each write-back would cost the program a fault for every page of its rings. */
    struct statvfs room;
    if (statvfs(MEMORY_FOLDER, &room) == 0 && room.f_bavail * room.f_frsize >= MIN_ROOM_BYTES &&
        make_folder_in(meters, MEMORY_FOLDER)) {
        return true;
    }
    const char *parent = getenv("TMPDIR");
    return make_folder_in(meters, parent && *parent == '/' ? parent : "/tmp") ||
           kerf_file_succeeded(context, errno, meters->folder, "make it");
}

static void note_losses(kerf_attached_meter *meter, const uint8_t *bytes, uint32_t size)
{
    for (kerf_payload info = {.at = bytes, .end = bytes + size}; info.at < info.end;) {
        const char *key = kerf_payload_text(&info);
        const char *value = kerf_payload_text(&info);
        if (strcmp(key, "lost_events") == 0) {
            meter->lost_events = strtoull(value, NULL, 10);
        }
    }
}

static void write_block(void *user, kerf_block_type type, const uint8_t *payload, uint32_t size)
{
    kerf_attached_meter *meter = user;
    if (type == KERF_BLOCK_INFO) {
        note_losses(meter, payload, size);
    }
    kerf_capture_put_block(meter->meters->writer, type, meter->source, payload, size);
}

static const char *path_of(const kerf_meters *meters, const char *name, char path[KERF_PATH_SIZE])
{
    snprintf(path, KERF_PATH_SIZE, "%s/%s", meters->folder, name);
    return path;
}

/* A file that is not ready stays for the next look. The others go, so that none is read twice. */
static void follow(void *user, const char *name)
{
    kerf_meters *meters = user;
    char path[KERF_PATH_SIZE];
    kerf_attached_meter *meter = calloc(1, sizeof *meter);
    if (!meter || !kerf_mapped_open(&meter->mapped, path_of(meters, name, path))) {
        free(meter);
        return;
    }
    meter->meters = meters;
    meter->source = meters->count + 1;
    meter->last_event_ns = kerf_now_ns();
    meter->collector = kerf_collector_create(&meter->mapped.view, write_block, meter);
    if (!meter->collector) {
        kerf_mapped_close(&meter->mapped);
        free(meter);
        return;
    }
    unlink(path);
    meter->next = meters->attached;
    meters->attached = meter;
    meters->count++;
}

double kerf_meters_drain(kerf_meters *meters)
{
    kerf_folder_visit(meters->folder, follow, meters);
    double busiest = 0;
    for (kerf_attached_meter *meter = meters->attached; meter; meter = meter->next) {
        double share = kerf_collector_drain(meter->collector);
        busiest = KERF_MAX(busiest, share);
        if (share > 0) {
            meter->last_event_ns = kerf_now_ns();
        }
    }
    return busiest;
}

static void write_fact(kerf_attached_meter *meter, const char *key, int64_t value)
{
    char info[48];
    int length = snprintf(info, sizeof info, "%s%c%" PRId64, key, 0, value);
    write_block(meter, KERF_BLOCK_INFO, (const uint8_t *)info, (uint32_t)length + 1);
}

/* A program that hangs records nothing, so only the recorder knows how long it went on. */
static void write_silence(kerf_attached_meter *meter)
{
    uint64_t end_ns = KERF_MAX(meter->last_running_ns, meter->last_event_ns);
    write_fact(meter, "silent_ns", (int64_t)(end_ns - meter->last_event_ns));
}

/* A meter counts cycles, at a rate that it measured in a moment. So its clock drifts from the
 * system's, which the samples are on, by up to some milliseconds in a minute. */
static void write_drift(kerf_attached_meter *meter)
{
    const kerf_mapping *mapping = meter->mapped.view.mapping;
    const double meter_s =
        (double)(KERF_CYCLES() - mapping->start_tick) / (double)mapping->ticks_per_second;
    const double drift = meter_s * 1e9 / (double)(kerf_now_ns() - mapping->start_ns) - 1;
    if (meter->meters->measures_drift && fabs(drift) < MAX_DRIFT) {
        write_fact(meter, "drift_ppb", llround(drift * 1e9));
    }
}

static void finish_one(kerf_meters *meters, kerf_attached_meter **link)
{
    kerf_attached_meter *meter = *link;
    *link = meter->next;
    if (kerf_collector_drain(meter->collector) > 0) {
        meter->last_event_ns = kerf_now_ns();
    }
    kerf_collector_resend_metadata(meter->collector);
    kerf_collector_finish(meter->collector);
    write_silence(meter);
    write_drift(meter);
    kerf_collector_destroy(meter->collector);
    meters->is_instrumented |= kerf_mapped_is_instrumented(&meter->mapped);
    meters->lost_events += meter->lost_events;
    kerf_mapped_close(&meter->mapped);
    free(meter);
}

void kerf_meters_flush(kerf_meters *meters, bool resends)
{
    for (kerf_attached_meter **link = &meters->attached; *link;) {
        uint64_t now_ns = kerf_now_ns();
        if (!kerf_mapped_is_running(&(*link)->mapped)) {
            finish_one(meters, link);
            continue;
        }
        (*link)->last_running_ns = now_ns;
        if (resends) {
            kerf_collector_resend_metadata((*link)->collector);
            write_drift(*link);
        }
        kerf_collector_flush((*link)->collector);
        link = &(*link)->next;
    }
}

static void remove_unreadable(void *user, const char *name)
{
    kerf_meters *meters = user;
    char path[KERF_PATH_SIZE];
    unlink(path_of(meters, name, path));
    meters->unreadable++;
}

void kerf_meters_finish(kerf_meters *meters)
{
    kerf_meters_drain(meters);
    while (meters->attached) {
        finish_one(meters, &meters->attached);
    }
    kerf_folder_visit(meters->folder, remove_unreadable, meters);
    rmdir(meters->folder);
}
