/* The meter's background thread. It polls the rings, and sleeps longer while they stay nearly
 * empty. The blocks that it collects go to the capture file, to the flight recorder, or to both. */
#include "meter/recorder.h"

#include "base/file_system.h"
#include "base/process.h"
#include "base/raw_output.h"
#include "base/staged_file.h"
#include "base/system.h"
#include "base/thread.h"
#include "meter/flight.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MIN_SLEEP_NS = 100000,
    MAX_SLEEP_NS = 4000000,
    FLUSH_NS = 50000000, /* the most that a kill loses */
    DEFAULT_FLIGHT_BYTES = 16 << 20,
    MIN_FLIGHT_BYTES = 256 << 10
};

/* A capture being written: to a file, or to memory. */
typedef struct output {
    kerf_raw_output file;
    kerf_bytes bytes;
    uint32_t sequence;
    kerf_status status; /* of the first failure. Nothing is written after it */
} output;

struct kerf_recorder {
    kerf_thread thread;
    kerf_lock lock; /* for all but the last two fields */
    kerf_collector *collector;
    output capture;
    output *saving;             /* while it is set, names and info go there */
    const char *requested_path; /* of a save that a caller waits for */
    kerf_status requested_status;
    kerf_flight flight;
    uint64_t flight_ns, hitch_ns, next_hitch_ns;
    char hitch_path[KERF_PATH_SIZE];
    bool hitch_failed;
    uint64_t hitch_frame, is_stopping; /* 0: none */
};

static const kerf_allocator heap = {0};

static void put(output *out, const void *data, size_t size)
{
    if (out->status != KERF_OK || size == 0) {
        return;
    }
    if (out->file.is_open) {
        out->status = kerf_raw_output_write(&out->file, data, size) == 0 ? KERF_OK : KERF_IO_ERROR;
    } else if (KERF_RESERVE(&heap, &out->bytes, out->bytes.count + size)) {
        memcpy(out->bytes.items + out->bytes.count, data, size);
        out->bytes.count += (uint32_t)size;
    } else {
        out->status = KERF_NO_MEMORY;
    }
}

static void put_start(output *out)
{
    uint8_t header[KERF_CAPTURE_HEADER_BYTES];
    kerf_put_capture_header(header);
    put(out, header, sizeof header);
}

static void put_block(void *user, kerf_block_type type, const uint8_t *payload, uint32_t size)
{
    output *out = user;
    uint8_t header[KERF_BLOCK_HEADER_BYTES];
    kerf_block block = {type, KERF_PLAIN, type != KERF_BLOCK_END, out->sequence++, size, size};
    kerf_put_block_header(header, &block, payload);
    put(out, header, sizeof header);
    put(out, payload, size);
}

static void take_block(void *user, kerf_block_type type, const uint8_t *payload, uint32_t size)
{
    kerf_recorder *r = user;
    if (r->saving) {
        put_block(r->saving, type, payload, size);
    }
    if (r->capture.file.is_open) {
        put_block(&r->capture, type, payload, size);
    }
    if (r->flight.bytes && type == KERF_BLOCK_EVENTS) {
        kerf_flight_add(&r->flight, kerf_now_ns(), payload, size);
    }
}

/* Saves the flight recorder's `flight_ns` before `end_ns`. The caller holds the lock. */
static kerf_status save(kerf_recorder *r, const char *path, uint64_t end_ns)
{
    output out = {0};
    kerf_collector_drain(r->collector);
    kerf_collector_flush(r->collector);
    put_start(&out);
    r->saving = &out;
    kerf_collector_resend_metadata(r->collector);
    r->saving = NULL;
    kerf_flight_replay(&r->flight, end_ns - KERF_MIN(r->flight_ns, end_ns), put_block, &out);
    put_block(&out, KERF_BLOCK_END, NULL, 0);
    if (out.status == KERF_OK && kerf_file_replace(path, out.bytes.items, out.bytes.count) != 0) {
        out.status = KERF_IO_ERROR;
    }
    KERF_RELEASE(&heap, &out.bytes);
    return out.status;
}

/* Hands the request to the recorder's thread, and waits. That thread does the writing because it
 * blocks the signals that a failed write raises. Only one thread may call this at a time. */
kerf_status kerf_recorder_save(kerf_recorder *r, const char *path)
{
    if (!r || !r->flight.bytes || !path) {
        return KERF_BAD_ARGUMENT;
    }
    kerf_lock_acquire(&r->lock);
    for (r->requested_path = path; r->requested_path; kerf_lock_acquire(&r->lock)) {
        kerf_lock_release(&r->lock);
        kerf_sleep_ns(MIN_SLEEP_NS);
    }
    kerf_lock_release(&r->lock);
    return r->requested_status;
}

/* "runs/hitch.kerf" becomes "runs/hitch-7.kerf". False: that is too long. */
static bool number_path(char numbered[KERF_PATH_SIZE], const char *path, uint64_t number)
{
    const char *dot = strrchr(path, '.');
    dot = dot && !strpbrk(dot, KERF_FOLDER_ENDS) ? dot : path + strlen(path);
    return snprintf(numbered, KERF_PATH_SIZE, "%.*s-%" PRIu64 "%s", (int)(dot - path), path, number,
                    dot) < KERF_PATH_SIZE;
}

void kerf_recorder_note_frame(kerf_recorder *r, uint64_t number, uint64_t interval_ns)
{
    uint64_t none = 0;
    if (r->hitch_ns > 0 && interval_ns > r->hitch_ns) {
        KERF_COMPARE_EXCHANGE(&r->hitch_frame, &none, number);
    }
}

static void save_hitch(kerf_recorder *r, uint64_t now)
{
    uint64_t frame = KERF_LOAD(&r->hitch_frame);
    char path[KERF_PATH_SIZE];
    if (frame > 0 && now >= r->next_hitch_ns) {
        r->hitch_failed |=
            !number_path(path, r->hitch_path, frame) || save(r, path, now) != KERF_OK;
        r->next_hitch_ns = now + KERF_MIN(r->flight_ns, UINT64_MAX / 2);
    }
    if (frame > 0) {
        KERF_STORE(&r->hitch_frame, 0);
    }
}

static void record(void *argument)
{
    kerf_recorder *r = argument;
    uint64_t sleep_ns = MIN_SLEEP_NS, flushed_ns = 0;
    for (bool is_last = false; !is_last;) {
        kerf_sleep_ns(sleep_ns);
        is_last = KERF_LOAD(&r->is_stopping);
        kerf_lock_acquire(&r->lock);
        uint64_t now = kerf_now_ns();
        double fullness = kerf_collector_drain(r->collector);
        sleep_ns =
            fullness > 0.125 ? MIN_SLEEP_NS : KERF_MIN(sleep_ns + sleep_ns / 4, MAX_SLEEP_NS);
        if (now - flushed_ns >= FLUSH_NS) {
            kerf_collector_flush(r->collector);
            flushed_ns = now;
        }
        save_hitch(r, now);
        if (r->requested_path) {
            r->requested_status = save(r, r->requested_path, now);
            r->requested_path = NULL;
        }
        if (is_last && r->capture.file.is_open) {
            kerf_collector_finish(r->collector);
            put_block(&r->capture, KERF_BLOCK_END, NULL, 0);
        }
        kerf_lock_release(&r->lock);
    }
}

/* A child that inherits KERF_CAPTURE finds the file in use, and adds its process id to the name. */
static int open_capture(kerf_raw_output *file, const char *path)
{
    char numbered[KERF_PATH_SIZE];
    int error = kerf_raw_output_open(file, path);
    return error == EBUSY && number_path(numbered, path, kerf_process_id())
               ? kerf_raw_output_open(file, numbered)
               : error;
}

void kerf_recorder_abandon(kerf_recorder *r)
{
    kerf_raw_output_close(&r->capture.file);
    kerf_collector_destroy(r->collector);
    free(r->flight.bytes);
    free(r);
}

static kerf_status configure(kerf_recorder *r, const kerf_view *view, const kerf_meter_options *o)
{
    if (o->hitch_ns > 0 && (!o->flight_ns || !o->hitch_path ||
                            !number_path(r->hitch_path, o->hitch_path, UINT64_MAX))) {
        return KERF_BAD_ARGUMENT;
    }
    (void)snprintf(r->hitch_path, sizeof r->hitch_path, "%s", o->hitch_ns > 0 ? o->hitch_path : "");
    r->hitch_ns = o->hitch_ns;
    r->flight_ns = o->flight_ns;
    r->flight.capacity =
        o->flight_bytes ? KERF_MAX(o->flight_bytes, MIN_FLIGHT_BYTES) : DEFAULT_FLIGHT_BYTES;
    r->flight.bytes = o->flight_ns > 0 ? malloc(r->flight.capacity) : NULL;
    r->collector = kerf_collector_create(view, take_block, r);
    if (!r->collector || (o->flight_ns > 0 && !r->flight.bytes)) {
        return KERF_NO_MEMORY;
    }
    if (o->capture_path) {
        if (open_capture(&r->capture.file, o->capture_path) != 0) {
            return KERF_IO_ERROR;
        }
        put_start(&r->capture);
    }
    return KERF_OK;
}

kerf_status kerf_recorder_start(const kerf_view *view, const kerf_meter_options *options,
                                kerf_recorder **recorder)
{
    kerf_recorder *r = calloc(1, sizeof *r);
    if (!r) {
        return KERF_NO_MEMORY;
    }
    kerf_lock_init(&r->lock);
    kerf_status status = configure(r, view, options);
    if (status == KERF_OK && !kerf_thread_start_without_signals(&r->thread, record, r)) {
        status = KERF_NO_MEMORY;
    }
    if (status != KERF_OK) {
        kerf_lock_destroy(&r->lock);
        kerf_recorder_abandon(r);
        return status;
    }
    *recorder = r;
    return KERF_OK;
}

kerf_status kerf_recorder_stop(kerf_recorder *r)
{
    KERF_STORE(&r->is_stopping, 1);
    kerf_thread_join(&r->thread);
    kerf_lock_destroy(&r->lock);
    bool failed = kerf_raw_output_close(&r->capture.file) != 0 || r->capture.status != KERF_OK ||
                  r->hitch_failed;
    kerf_recorder_abandon(r);
    return failed ? KERF_IO_ERROR : KERF_OK;
}
