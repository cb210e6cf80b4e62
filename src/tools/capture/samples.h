/* A capture's sampled call stacks, held in memory. */
#ifndef KERF_TOOLS_CAPTURE_SAMPLES_H
#define KERF_TOOLS_CAPTURE_SAMPLES_H

#include "tools/capture/interned.h"
#include "tools/capture/reader.h"

enum { KERF_MAX_SAMPLES = 50000000, KERF_MAX_STACKS = 10000000 };

/* A node of the call tree. Its caller has a lower number, or is KERF_NO_INDEX. */
typedef struct kerf_stack {
    uint32_t caller, function;
} kerf_stack;

typedef struct kerf_stack_sample {
    int64_t time_ns;
    uint32_t thread, stack;
} kerf_stack_sample;

typedef struct kerf_sampled_thread {
    uint32_t process, id;
    uint32_t name;       /* its latest, among the texts */
    uint32_t first, end; /* of its samples */
} kerf_sampled_thread;

/* All zero: there are none. */
typedef struct kerf_stack_samples {
    KERF_ARRAY(kerf_stack_sample) all; /* by thread, and then by time */
    KERF_ARRAY(kerf_sampled_thread) threads;
    kerf_interned texts; /* a function is the number of its name */
    kerf_interned stacks, thread_ids;
    double period_ms; /* the time on a processor that one stands for */
} kerf_stack_samples;

/* Keeps those of `process`, or of all if that is 0. Their times are put on the clock of `meter`,
 * which may be NULL. The reader is rewound. Release them even after a failure. */
bool kerf_stack_samples_read(kerf_stack_samples *samples, kerf_reader *reader,
                             const kerf_source *meter, uint64_t process);
void kerf_stack_samples_release(const kerf_allocator *allocator, kerf_stack_samples *samples);

/* NULL: that thread has no samples. */
const kerf_sampled_thread *kerf_sampled_thread_with(const kerf_stack_samples *samples, uint32_t id);

/* The thread's first sample at `time_ns` or later, or its end. */
uint32_t kerf_sample_at(const kerf_stack_samples *samples, const kerf_sampled_thread *thread,
                        int64_t time_ns);

static inline kerf_stack kerf_stack_at(const kerf_stack_samples *samples, uint32_t stack)
{
    return *(const kerf_stack *)samples->stacks.keys.items[stack];
}

static inline const char *kerf_sampled_text(const kerf_stack_samples *samples, uint32_t text)
{
    return samples->texts.keys.items[text];
}

/* Lists a stack's functions from the outermost, and returns their count. */
uint32_t kerf_stack_functions(const kerf_stack_samples *samples, uint32_t stack,
                              uint32_t functions[KERF_MAX_STACK_DEPTH]);

#endif
