/* The events are opened on the recorder itself, disabled. A child inherits them, and its exec
 * enables them, so the program is followed from its first instruction and the recorder never is.
 * perf_event_open(2) gives the layout of the records. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for syscall */

#include "tools/record/perf_events.h"

#include "base/system.h"
#include "meter/capture.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* Any user may lock the smaller ring for each CPU. The larger also needs room in RLIMIT_MEMLOCK. */
enum { STACK_BYTES = 32 << 10, SMALL_RING_BYTES = 512 << 10, LARGE_RING_BYTES = 4 << 20 };

/* A sample has ax, bx, cx, dx, si, di, bp, sp, ip and r8 to r15, which DWARF numbers like this. */
#define REGISTER_MASK 0xff01ff
static const uint8_t dwarf_numbers[KERF_REGISTER_COUNT] = {0, 3, 2,  1,  4,  5,  6,  7, 16,
                                                           8, 9, 10, 11, 12, 13, 14, 15};

/* A sample's words: its header, its ids, its time, the registers' ABI, the registers if there is
 * one, the room for the stack, the stack if there is room, and how much of that room is used. */
enum { IDS_WORD = 1, TIME_WORD, ABI_WORD, REGISTERS_WORD };
enum { ROOM_WORD = REGISTERS_WORD + KERF_REGISTER_COUNT, STACK_WORD, WORD_BYTES = 8 };

static int open_event(int cpu, bool includes_kernel)
{
    struct perf_event_attr event = {.type = PERF_TYPE_SOFTWARE,
                                    .size = sizeof event,
                                    .config = PERF_COUNT_SW_TASK_CLOCK,
                                    .sample_period = KERF_SAMPLE_PERIOD_NS,
                                    .sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
                                                   PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
                                    .disabled = true,
                                    .inherit = true,
                                    .exclude_kernel = !includes_kernel,
                                    .exclude_hv = true,
                                    .mmap = true,
                                    .comm = true,
                                    .enable_on_exec = true,
                                    .task = true,
                                    .sample_id_all = true,
                                    .comm_exec = true,
                                    .use_clockid = true,
                                    .sample_regs_user = REGISTER_MASK,
                                    .sample_stack_user = STACK_BYTES,
                                    .clockid = CLOCK_MONOTONIC};
    return (int)syscall(SYS_perf_event_open, &event, 0, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

static int open_rings(kerf_perf_events *events, bool includes_kernel, size_t ring_bytes)
{
    const size_t mapped_bytes = (size_t)sysconf(_SC_PAGESIZE) + ring_bytes;
    const long cpu_count = sysconf(_SC_NPROCESSORS_CONF);
    kerf_perf_close(events);
    for (int cpu = 0; cpu < cpu_count; cpu++) {
        if (!KERF_RESERVE(events->allocator, &events->rings, events->rings.count + 1)) {
            return ENOMEM;
        }
        const int descriptor = open_event(cpu, includes_kernel);
        if (descriptor < 0) {
            return errno;
        }
        void *page = mmap(NULL, mapped_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
        if (page == MAP_FAILED) {
            close(descriptor);
            return ENOBUFS;
        }
        events->rings.items[events->rings.count++] =
            (kerf_perf_ring){descriptor, page, mapped_bytes};
    }
    return 0;
}

int kerf_perf_open(kerf_perf_events *events, const kerf_allocator *allocator)
{
    *events = (kerf_perf_events){.allocator = allocator};
#ifdef __x86_64__
    const bool knows_registers = true;
#else
    const bool knows_registers = false;
#endif
    if (!knows_registers) {
        return ENOTSUP;
    }
    /* Sampling the kernel takes a privilege that most users lack. */
    const bool includes_kernel = open_rings(events, true, SMALL_RING_BYTES) == 0;
    const int error = open_rings(events, includes_kernel, LARGE_RING_BYTES);
    return error == ENOBUFS ? open_rings(events, includes_kernel, SMALL_RING_BYTES) : error;
}

void kerf_perf_close(kerf_perf_events *events)
{
    for (uint32_t i = 0; i < events->rings.count; i++) {
        munmap(events->rings.items[i].page, events->rings.items[i].mapped_bytes);
        close(events->rings.items[i].descriptor);
    }
    KERF_RELEASE(events->allocator, &events->rings);
}

/* ---- Draining ---- */

static const uint8_t *data_of(const struct perf_event_mmap_page *page)
{
    return (const uint8_t *)page + page->data_offset;
}

/* Records are aligned to words, so none of these wraps around. */
static const void *word_at(const struct perf_event_mmap_page *page, uint64_t record, size_t word)
{
    return data_of(page) + (record + word * WORD_BYTES) % page->data_size;
}

static size_t time_word_of(const struct perf_event_header *raw)
{
    return raw->type == PERF_RECORD_SAMPLE ? TIME_WORD : (size_t)raw->size / WORD_BYTES - 1;
}

/* The unused room for a stack, which is most of a sample, is left behind. */
static void copy_record(const struct perf_event_mmap_page *page, uint64_t at, kerf_buffer *records)
{
    struct perf_event_header header = *(const struct perf_event_header *)word_at(page, at, 0);
    if (header.type == PERF_RECORD_SAMPLE && header.size > (STACK_WORD + 1) * WORD_BYTES) {
        const uint64_t used = *(const uint64_t *)word_at(page, at, header.size / WORD_BYTES - 1u);
        header.size = (uint16_t)((STACK_WORD + used / WORD_BYTES) * WORD_BYTES);
    }
    const size_t size = header.size - sizeof header, start = (at + sizeof header) % page->data_size;
    const size_t before_wrap = KERF_MIN(size, page->data_size - start);
    kerf_buffer_add(records, &header, sizeof header);
    kerf_buffer_add(records, data_of(page) + start, before_wrap);
    kerf_buffer_add(records, data_of(page), size - before_wrap);
}

/* A record from after `now_ns` must wait: its cause may be in a ring that has just been read. */
void kerf_perf_drain(kerf_perf_events *events, kerf_buffer *records)
{
    const uint64_t now_ns = kerf_now_ns();
    for (uint32_t i = 0; i < events->rings.count; i++) {
        struct perf_event_mmap_page *page = events->rings.items[i].page;
        const uint64_t head = __atomic_load_n(&page->data_head, __ATOMIC_ACQUIRE);
        uint64_t tail = page->data_tail;
        while (tail < head) {
            const struct perf_event_header *raw = word_at(page, tail, 0);
            if (*(const uint64_t *)word_at(page, tail, time_word_of(raw)) > now_ns) {
                break;
            }
            copy_record(page, tail, records);
            tail += raw->size;
        }
        __atomic_store_n(&page->data_tail, tail, __ATOMIC_RELEASE);
    }
}

/* ---- Parsing ---- */

uint64_t kerf_perf_time_of(const struct perf_event_header *raw)
{
    return ((const uint64_t *)raw)[time_word_of(raw)];
}

static void parse_sample(const struct perf_event_header *raw, kerf_perf_record *record)
{
    const uint64_t *words = (const uint64_t *)raw;
    record->kind = KERF_PERF_SAMPLE;
    record->is_in_kernel = (raw->misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL;
    record->has_registers = words[ABI_WORD] != PERF_SAMPLE_REGS_ABI_NONE;
    for (size_t i = 0; record->has_registers && i < KERF_REGISTER_COUNT; i++) {
        record->registers[dwarf_numbers[i]] = words[REGISTERS_WORD + i];
    }
    if (words[ABI_WORD] == PERF_SAMPLE_REGS_ABI_64) {
        record->stack = (const uint8_t *)&words[STACK_WORD];
        record->size = raw->size - (size_t)STACK_WORD * WORD_BYTES;
    }
}

kerf_perf_record kerf_perf_parse(const struct perf_event_header *raw)
{
    const uint64_t *words = (const uint64_t *)raw;
    const uint32_t *ids = (const uint32_t *)&words[IDS_WORD];
    kerf_perf_record record = {KERF_PERF_OTHER, ids[0], ids[1], .time_ns = kerf_perf_time_of(raw)};
    switch (raw->type) {
    case PERF_RECORD_SAMPLE: parse_sample(raw, &record); break;
    case PERF_RECORD_MMAP:
        record.kind = KERF_PERF_MAPPING;
        record.start = words[2];
        record.size = words[3];
        record.offset = words[4];
        record.text = (const char *)&words[5];
        break;
    case PERF_RECORD_COMM:
        record.kind = raw->misc & PERF_RECORD_MISC_COMM_EXEC ? KERF_PERF_EXEC : KERF_PERF_NAME;
        record.text = (const char *)&words[2];
        break;
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT:
        record.kind = raw->type == PERF_RECORD_FORK ? KERF_PERF_FORK : KERF_PERF_EXIT;
        record.parent_process = ids[1];
        record.thread = ids[2];
        record.parent_thread = ids[3];
        break;
    case PERF_RECORD_LOST:
        record.kind = KERF_PERF_LOST;
        record.size = words[2];
        break;
    default: break;
    }
    return record;
}
