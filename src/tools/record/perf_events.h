/* Linux's perf_event_open: a timer that copies a running thread's registers and the top of its
 * stack, and notices of what each process maps. */
#ifndef KERF_TOOLS_RECORD_PERF_EVENTS_H
#define KERF_TOOLS_RECORD_PERF_EVENTS_H

#include "text/text.h"

#include <linux/perf_event.h>

/* By their numbers in x86-64's DWARF. */
enum { KERF_STACK_POINTER = 7, KERF_PROGRAM_COUNTER = 16, KERF_REGISTER_COUNT };

typedef struct kerf_perf_ring {
    int descriptor;
    struct perf_event_mmap_page *page; /* the data follows it */
    size_t mapped_bytes;
} kerf_perf_ring;

typedef struct kerf_perf_events {
    const kerf_allocator *allocator;
    KERF_ARRAY(kerf_perf_ring) rings; /* one for each CPU */
} kerf_perf_events;

typedef enum kerf_perf_record_kind {
    KERF_PERF_SAMPLE,
    KERF_PERF_MAPPING, /* of code */
    KERF_PERF_FORK,    /* a new thread, which may begin a new process */
    KERF_PERF_EXEC,
    KERF_PERF_NAME,
    KERF_PERF_EXIT, /* of a thread */
    KERF_PERF_LOST,
    KERF_PERF_OTHER
} kerf_perf_record_kind;

/* A field that its kind lacks is zero. The pointers lead into the raw record. */
typedef struct kerf_perf_record {
    kerf_perf_record_kind kind;
    uint32_t process, thread, parent_process, parent_thread;
    uint64_t time_ns;
    const char *text;             /* a mapping's path, or a thread's name */
    uint64_t start, size, offset; /* of a mapping. A stack and a loss have only a size */
    bool is_in_kernel, has_registers;
    uint64_t registers[KERF_REGISTER_COUNT];
    const uint8_t *stack;
} kerf_perf_record;

/* Follows each program that the calling thread starts from now on, and its descendants. Returns 0
 * or an errno value. Close it even after a failure. */
int kerf_perf_open(kerf_perf_events *events, const kerf_allocator *allocator);
void kerf_perf_close(kerf_perf_events *events);

/* Appends raw records, each of which begins with a perf_event_header. None of them is later than
 * one that a later call appends and that it could have caused. */
void kerf_perf_drain(kerf_perf_events *events, kerf_buffer *records);

uint64_t kerf_perf_time_of(const struct perf_event_header *raw);
kerf_perf_record kerf_perf_parse(const struct perf_event_header *raw);

#endif
