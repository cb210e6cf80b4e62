/* The recorder's thread only copies records out of the kernel's rings, and writes finished blocks.
 * Another thread unwinds them: reading a large file's symbols takes longer than a ring takes to
 * fill. */
#include "tools/record/sampler.h"

#include "base/sort.h"
#include "base/system.h"
#include "tools/record/resolver.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <sys/resource.h>

enum { PAUSE_NS = 20000000, BLOCK_NS = 250000000 };

/* Past this, records stay in the rings, and the kernel counts those that it has to drop. */
enum { MAX_WAITING_BYTES = 256 << 20 };

struct kerf_sampler {
    kerf_context *context;
    kerf_capture_writer *writer;
    kerf_perf_events events;
    pthread_t thread;
    bool has_thread;
    struct rlimit open_files; /* as it was */

    pthread_mutex_t lock;
    kerf_buffer records;            /* raw, and waiting to be unwound */
    KERF_ARRAY(kerf_buffer) blocks; /* waiting to be written */
    bool is_stopping;

    /* The unwinding thread's own. */
    kerf_resolver resolver;
    kerf_buffer batch;
    KERF_ARRAY(const struct perf_event_header *) order;
};

/* ---- Unwinding ---- */

static void end_block(kerf_sampler *self)
{
    kerf_buffer *block = &self->resolver.block;
    pthread_mutex_lock(&self->lock);
    if (block->bytes.count > 0 && !block->failed &&
        KERF_PUSH(block->allocator, &self->blocks, *block)) {
        *block = (kerf_buffer){.allocator = block->allocator};
    }
    pthread_mutex_unlock(&self->lock);
    kerf_resolver_clear_block(&self->resolver);
}

static int earlier_first(const void *a, const void *b)
{
    const struct perf_event_header *const *x = a, *const *y = b;
    const uint64_t x_ns = kerf_perf_time_of(*x), y_ns = kerf_perf_time_of(*y);
    return x_ns != y_ns ? (x_ns > y_ns) - (x_ns < y_ns) : (*x > *y) - (*x < *y);
}

/* Each CPU has its own ring, so a sample may come before the notice of the code that it ran. */
static void resolve_batch(kerf_sampler *self)
{
    const kerf_bytes *bytes = &self->batch.bytes;
    self->order.count = 0;
    for (uint32_t at = 0; at < bytes->count && !self->batch.failed;) {
        const struct perf_event_header *raw = (const void *)(bytes->items + at);
        self->batch.failed = !KERF_PUSH(self->batch.allocator, &self->order, raw);
        at += raw->size;
    }
    KERF_QSORT(&self->order, earlier_first);
    for (uint32_t i = 0; i < self->order.count; i++) {
        const kerf_perf_record record = kerf_perf_parse(self->order.items[i]);
        if (!kerf_resolver_take(&self->resolver, &record)) {
            end_block(self);
        }
    }
    self->resolver.lost_count += self->batch.failed;
    self->batch.bytes.count = 0;
    self->batch.failed = false;
}

static void *resolve_until_stopped(void *user)
{
    kerf_sampler *self = user;
    for (uint64_t due_ns = 0;; kerf_sleep_ns(PAUSE_NS)) {
        pthread_mutex_lock(&self->lock);
        const kerf_buffer empty = self->batch;
        self->batch = self->records;
        self->records = empty;
        const bool is_last = self->is_stopping;
        pthread_mutex_unlock(&self->lock);
        resolve_batch(self);
        if (is_last || kerf_now_ns() >= due_ns) {
            end_block(self);
            due_ns = kerf_now_ns() + BLOCK_NS;
        }
        if (is_last) {
            return NULL;
        }
    }
}

/* ---- The recorder's side ---- */

static const char *advice_for(int error)
{
    switch (error) {
    case EACCES:
    case EPERM:
        return "the system forbids it. Run `sysctl kernel.perf_event_paranoid=2` as root. A "
               "container must also allow perf_event_open, as with Docker's --cap-add PERFMON";
    case ENOBUFS: return "too little memory may be locked. Raise kernel.perf_event_mlock_kb";
    case ENOSYS: return "this system has no perf_event_open";
    case ENOTSUP: return "that needs Linux on x86-64";
    default: return strerror(error);
    }
}

kerf_sampler *kerf_sampler_create(kerf_context *context, kerf_capture_writer *writer)
{
    const kerf_allocator *allocator = context->allocator;
    kerf_perf_events events;
    const int error = kerf_perf_open(&events, allocator);
    kerf_sampler *self = error ? NULL : kerf_alloc(allocator, sizeof *self);
    if (!self) {
        kerf_context_warn(context, 0, "no stacks are sampled, and the rest is recorded: %s",
                          advice_for(error ? error : ENOMEM));
        kerf_perf_close(&events);
        return NULL;
    }
    *self = (kerf_sampler){context, writer, events, .records.allocator = allocator,
                           .batch.allocator = allocator};
    getrlimit(RLIMIT_NOFILE, &self->open_files);
    pthread_mutex_init(&self->lock, NULL);
    kerf_resolver_begin(&self->resolver, allocator);
    kerf_capture_put_fact(writer, "sample_period_ns", "%d", KERF_SAMPLE_PERIOD_NS);
    return self;
}

void kerf_sampler_start(kerf_sampler *self)
{
    if (self) {
        /* Each process keeps its files open. The program itself has the limit that it was given. */
        const rlim_t most = self->open_files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){most, most});
        self->has_thread = pthread_create(&self->thread, NULL, resolve_until_stopped, self) == 0;
    }
}

void kerf_sampler_drain(kerf_sampler *self)
{
    if (!self) {
        return;
    }
    pthread_mutex_lock(&self->lock);
    if (self->records.bytes.count < MAX_WAITING_BYTES) {
        kerf_perf_drain(&self->events, &self->records);
    }
    for (uint32_t i = 0; i < self->blocks.count; i++) {
        kerf_buffer *block = &self->blocks.items[i];
        kerf_capture_put_block(self->writer, KERF_BLOCK_SAMPLES, 0, block->bytes.items,
                               block->bytes.count);
        kerf_buffer_release(block);
    }
    self->blocks.count = 0;
    pthread_mutex_unlock(&self->lock);
}

uint64_t kerf_sampler_finish(kerf_sampler *self)
{
    if (!self) {
        return 0;
    }
    const kerf_allocator *allocator = self->context->allocator;
    kerf_sampler_drain(self);
    kerf_perf_close(&self->events);
    pthread_mutex_lock(&self->lock);
    self->is_stopping = true;
    pthread_mutex_unlock(&self->lock);
    if (self->has_thread) {
        pthread_join(self->thread, NULL);
    } else {
        resolve_until_stopped(self);
    }
    kerf_sampler_drain(self);
    const uint64_t count = self->resolver.sample_count, lost = self->resolver.lost_count;
    kerf_capture_put_fact(self->writer, "lost_samples", "%" PRIu64, lost);
    if (lost > 0) {
        kerf_context_warn(self->context, 0, "samples lost to a full ring: %" PRIu64, lost);
    }
    kerf_resolver_release(&self->resolver);
    setrlimit(RLIMIT_NOFILE, &self->open_files);
    kerf_buffer_release(&self->records);
    kerf_buffer_release(&self->batch);
    KERF_RELEASE(allocator, &self->blocks);
    KERF_RELEASE(allocator, &self->order);
    pthread_mutex_destroy(&self->lock);
    kerf_free(allocator, self, sizeof *self);
    return count;
}
