/* Decodes the blocks of samples, and merges their stacks into one call tree. */
#include "tools/capture/samples.h"

#include "base/sort.h"

#include <math.h>

#define MAX_TIME_NS 0x1p61

typedef struct decoder {
    kerf_context *context;
    kerf_stack_samples *samples;
    uint64_t process;
    double start_ns, drift; /* the meter's clock gains `drift` ns in each ns since its start */
    kerf_payload payload;
    KERF_ARRAY(uint32_t) texts; /* by their numbers in the block */
} decoder;

/* KERF_NO_INDEX: the block is malformed, or memory has run out. */
static uint32_t read_text(decoder *self)
{
    const uint64_t number = kerf_payload_number(&self->payload);
    if (number == self->texts.count && !self->payload.is_malformed) {
        const uint32_t text = kerf_intern_text(self->context->allocator, &self->samples->texts,
                                               kerf_payload_text(&self->payload));
        if (!kerf_allocated(self->context, text != KERF_NO_INDEX) ||
            !KERF_APPEND(self->context, &self->texts, text)) {
            return KERF_NO_INDEX;
        }
    }
    self->payload.is_malformed |= number >= self->texts.count;
    return self->payload.is_malformed ? KERF_NO_INDEX : self->texts.items[number];
}

static uint32_t read_stack(decoder *self)
{
    const uint64_t depth = kerf_payload_number(&self->payload);
    self->payload.is_malformed |= depth == 0 || depth > KERF_MAX_STACK_DEPTH;
    uint32_t stack = KERF_NO_INDEX;
    for (uint64_t i = 0; i < depth; i++) {
        const kerf_stack node = {stack, read_text(self)};
        if (node.function == KERF_NO_INDEX) {
            return KERF_NO_INDEX;
        }
        stack = kerf_intern(self->context->allocator, &self->samples->stacks, &node, sizeof node);
        if (!kerf_allocated(self->context, stack != KERF_NO_INDEX)) {
            break;
        }
    }
    return stack;
}

static bool add_sample(decoder *self, uint64_t time, kerf_sampled_thread thread, uint32_t stack)
{
    kerf_stack_samples *samples = self->samples;
    kerf_context *context = self->context;
    if (samples->all.count == KERF_MAX_SAMPLES || samples->stacks.keys.count > KERF_MAX_STACKS) {
        return KERF_FAIL(context, KERF_TOO_LARGE, 0, "it has more than %d samples or %d stacks",
                         KERF_MAX_SAMPLES, KERF_MAX_STACKS);
    }
    const uint32_t index =
        kerf_intern(context->allocator, &samples->thread_ids, &thread.id, sizeof thread.id);
    if (!kerf_allocated(context, index != KERF_NO_INDEX) ||
        (index == samples->threads.count && !KERF_APPEND(context, &samples->threads, thread))) {
        return false;
    }
    samples->threads.items[index].name = thread.name;
    const double on_meter = (double)time + ((double)time - self->start_ns) * self->drift;
    const kerf_stack_sample sample = {(int64_t)fmax(fmin(on_meter, MAX_TIME_NS), 0), index, stack};
    return KERF_APPEND(context, &samples->all, sample);
}

/* False: the block has no more. */
static bool read_sample(decoder *self)
{
    kerf_payload *payload = &self->payload;
    if (payload->at == payload->end) {
        return false;
    }
    const uint64_t time = kerf_payload_time(payload);
    kerf_sampled_thread thread = {.process = (uint32_t)kerf_payload_number(payload)};
    thread.id = (uint32_t)kerf_payload_number(payload);
    thread.name = read_text(self);
    const uint32_t stack = thread.name == KERF_NO_INDEX ? KERF_NO_INDEX : read_stack(self);
    const bool is_kept = self->process == 0 || self->process == thread.process;
    return stack != KERF_NO_INDEX && (!is_kept || add_sample(self, time, thread, stack));
}

static int by_thread_and_time(const void *a, const void *b)
{
    const kerf_stack_sample *x = a, *y = b;
    return x->thread != y->thread ? (x->thread > y->thread) - (x->thread < y->thread)
                                  : (x->time_ns > y->time_ns) - (x->time_ns < y->time_ns);
}

static void group_by_thread(kerf_stack_samples *samples)
{
    KERF_QSORT(&samples->all, by_thread_and_time);
    for (uint32_t i = 0; i < samples->all.count; i++) {
        kerf_sampled_thread *thread = &samples->threads.items[samples->all.items[i].thread];
        thread->first = thread->end == 0 ? i : thread->first;
        thread->end = i + 1;
    }
}

bool kerf_stack_samples_read(kerf_stack_samples *samples, kerf_reader *reader,
                             const kerf_source *meter, uint64_t process)
{
    const uint64_t period_ns = kerf_source_count(&reader->sources.items[0], "sample_period_ns");
    *samples = (kerf_stack_samples){
        .period_ms = (double)(period_ns > 0 ? period_ns : KERF_SAMPLE_PERIOD_NS) / 1e6};
    kerf_block_reader *blocks = &reader->blocks;
    decoder self = {blocks->context, samples, .process = process};
    const char *drift = meter ? kerf_source_fact(meter, "drift_ppb") : NULL;
    if (drift) {
        self.start_ns = (double)kerf_source_count(meter, "start_ns");
        self.drift = (double)strtoll(drift, NULL, 10) / 1e9;
    }
    kerf_blocks_rewind(blocks);
    while (reader->has_samples && self.context->status == KERF_OK && kerf_blocks_next(blocks)) {
        if (blocks->block.type == KERF_BLOCK_SAMPLES) {
            self.payload = kerf_reader_unpack(reader);
            self.texts.count = 0;
            while (read_sample(&self)) {
            }
            reader->losses.unreadable_blocks += self.payload.is_malformed;
        }
    }
    kerf_blocks_rewind(blocks);
    KERF_RELEASE(self.context->allocator, &self.texts);
    if (self.context->status == KERF_OK) {
        group_by_thread(samples);
    }
    return self.context->status == KERF_OK;
}

void kerf_stack_samples_release(const kerf_allocator *allocator, kerf_stack_samples *samples)
{
    KERF_RELEASE(allocator, &samples->all);
    KERF_RELEASE(allocator, &samples->threads);
    kerf_interned_release(allocator, &samples->texts);
    kerf_interned_release(allocator, &samples->stacks);
    kerf_interned_release(allocator, &samples->thread_ids);
}

const kerf_sampled_thread *kerf_sampled_thread_with(const kerf_stack_samples *samples, uint32_t id)
{
    const kerf_lookup_entry *entry = kerf_lookup_find(&samples->thread_ids.numbers, &id, sizeof id);
    return entry ? &samples->threads.items[entry->number] : NULL;
}

uint32_t kerf_sample_at(const kerf_stack_samples *samples, const kerf_sampled_thread *thread,
                        int64_t time_ns)
{
    uint32_t low = thread->first;
    for (uint32_t high = thread->end; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (samples->all.items[middle].time_ns < time_ns) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

uint32_t kerf_stack_functions(const kerf_stack_samples *samples, uint32_t stack,
                              uint32_t functions[KERF_MAX_STACK_DEPTH])
{
    uint32_t depth = 0;
    for (; stack != KERF_NO_INDEX; stack = kerf_stack_at(samples, stack).caller) {
        KERF_ASSERT(depth < KERF_MAX_STACK_DEPTH);
        functions[KERF_MAX_STACK_DEPTH - ++depth] = kerf_stack_at(samples, stack).function;
    }
    memmove(functions, functions + KERF_MAX_STACK_DEPTH - depth, depth * sizeof *functions);
    return depth;
}
