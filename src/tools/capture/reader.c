/* Reads a capture in two passes. The first collects the names and facts of every source, since
 * they may come after the events that use them. The second streams the records. */
#include "tools/capture/reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SOURCES = 1 << 16 };

/* How many sources have a lower number. */
static uint32_t rank_of(const kerf_reader *reader, uint32_t number)
{
    uint32_t low = 0;
    for (uint32_t high = reader->by_number.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (reader->sources.items[reader->by_number.items[middle]].number < number) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Returns the source's index, or the count of sources if none has that number. */
static uint32_t find_source(const kerf_reader *reader, uint32_t number)
{
    uint32_t rank = rank_of(reader, number), count = reader->sources.count;
    uint32_t index = rank < reader->by_number.count ? reader->by_number.items[rank] : count;
    return index < count && reader->sources.items[index].number == number ? index : count;
}

static bool add_source(kerf_reader *reader, uint32_t number)
{
    kerf_context *context = reader->blocks.context;
    if (reader->sources.count == MAX_SOURCES) {
        return KERF_FAIL(context, KERF_TOO_LARGE, 0, "it has more than %d sources", MAX_SOURCES);
    }
    kerf_source source = {.number = number};
    uint32_t index = reader->sources.count, rank = rank_of(reader, number);
    if (!KERF_RESERVE(context->allocator, &reader->by_number, index + 1) ||
        !KERF_PUSH(context->allocator, &reader->sources, source)) {
        return kerf_allocated(context, false);
    }
    uint32_t *place = reader->by_number.items + rank;
    memmove(place + 1, place, (reader->by_number.count++ - rank) * sizeof *place);
    *place = index;
    return true;
}

kerf_payload kerf_reader_unpack(kerf_reader *reader)
{
    kerf_block_reader *blocks = &reader->blocks;
    const uint8_t *bytes = kerf_blocks_unpack(blocks);
    return bytes ? (kerf_payload){.at = bytes, .end = bytes + blocks->block.unpacked_bytes}
                 : (kerf_payload){.is_malformed = true};
}

static bool index_block(kerf_reader *reader)
{
    kerf_context *context = reader->blocks.context;
    const kerf_block *block = &reader->blocks.block;
    reader->losses.is_cut_short = block->type != KERF_BLOCK_END;
    reader->has_samples |= block->type == KERF_BLOCK_SAMPLES;
    uint32_t index = find_source(reader, block->source);
    if (index == reader->sources.count && !add_source(reader, block->source)) {
        return false;
    }
    if (block->type != KERF_BLOCK_NAMES && block->type != KERF_BLOCK_INFO) {
        return true;
    }
    kerf_payload payload = kerf_reader_unpack(reader);
    bool ok = (block->type == KERF_BLOCK_NAMES ? kerf_source_read_names : kerf_source_read_facts)(
        context->allocator, &reader->sources.items[index], &payload);
    reader->losses.unreadable_blocks += payload.is_malformed;
    return kerf_allocated(context, ok);
}

void kerf_reader_rewind(kerf_reader *reader, const char *activity)
{
    reader->activity = activity;
    reader->is_after_gap = false;
    kerf_blocks_rewind(&reader->blocks);
}

bool kerf_reader_open(kerf_reader *reader, kerf_context *context, FILE *file)
{
    *reader = (kerf_reader){.losses.is_cut_short = true};
    if (!kerf_blocks_open(&reader->blocks, context, file) || !add_source(reader, 0)) {
        return false;
    }
    while (kerf_blocks_next(&reader->blocks) && index_block(reader)) {
    }
    reader->losses.skipped_bytes = reader->blocks.skipped_bytes;
    reader->losses.missing_blocks = reader->blocks.missing_blocks;
    kerf_reader_rewind(reader, "Reading");
    return context->status == KERF_OK;
}

void kerf_reader_close(kerf_reader *reader)
{
    const kerf_allocator *allocator = reader->blocks.context->allocator;
    for (uint32_t i = 0; i < reader->sources.count; i++) {
        kerf_source_release(allocator, &reader->sources.items[i]);
    }
    KERF_RELEASE(allocator, &reader->sources);
    KERF_RELEASE(allocator, &reader->by_number);
    kerf_blocks_close(&reader->blocks);
}

static bool next_events_block(kerf_reader *reader)
{
    kerf_block_reader *blocks = &reader->blocks;
    uint64_t missing_before = blocks->missing_blocks;
    while (kerf_blocks_next(blocks)) {
        reader->source = find_source(reader, blocks->block.source);
        /* A source is unknown only if the file has changed since it was opened. */
        if (blocks->block.type == KERF_BLOCK_EVENTS && reader->source < reader->sources.count) {
            reader->is_after_gap |= blocks->missing_blocks != missing_before;
            reader->payload = kerf_reader_unpack(reader);
            kerf_context_progress(blocks->context, reader->activity,
                                  (uint32_t)(blocks->offset >> 12),
                                  (uint32_t)(blocks->file_bytes >> 12));
            return true;
        }
    }
    return false;
}

bool kerf_reader_next(kerf_reader *reader, kerf_record *record)
{
    while (!kerf_payload_record(&reader->payload, record)) {
        reader->losses.unreadable_blocks += reader->payload.is_malformed;
        reader->is_after_gap |= reader->payload.is_malformed;
        reader->payload.is_malformed = false;
        if (!next_events_block(reader)) {
            return false;
        }
    }
    record->source = reader->source;
    record->follows_gap = reader->is_after_gap;
    reader->is_after_gap = false;
    reader->losses.lost_events += record->lost_events;
    return true;
}

uint32_t kerf_reader_meter_number(const kerf_reader *reader, uint32_t source)
{
    uint32_t meters = reader->sources.count - 1; /* the first source is the run */
    return meters > 1 ? reader->sources.items[source].number : 0;
}

uint64_t kerf_reader_start_ns(const kerf_reader *reader)
{
    uint64_t earliest = UINT64_MAX;
    for (uint32_t i = 0; i < reader->sources.count; i++) {
        const char *text = kerf_source_fact(&reader->sources.items[i], "start_ns");
        uint64_t start = text ? strtoull(text, NULL, 10) : UINT64_MAX;
        earliest = KERF_MIN(earliest, start);
    }
    return earliest == UINT64_MAX ? 0 : earliest;
}

bool kerf_capture_is_complete(const kerf_losses *losses)
{
    return !losses->is_cut_short && losses->skipped_bytes == 0 && losses->missing_blocks == 0 &&
           losses->unreadable_blocks == 0;
}

void kerf_losses_warn(const kerf_losses *losses, const kerf_context *context)
{
    if (losses->is_cut_short) {
        kerf_context_warn(context, 0, "the capture was cut short: its end is missing");
    }
    const struct {
        const char *what;
        uint64_t count;
    } counts[] = {{"damaged bytes skipped", losses->skipped_bytes},
                  {"blocks missing", losses->missing_blocks},
                  {"blocks not understood", losses->unreadable_blocks},
                  {"events lost to a full ring", losses->lost_events}};
    for (size_t i = 0; i < KERF_COUNT_OF(counts); i++) {
        if (counts[i].count > 0) {
            kerf_context_warn(context, 0, "%s: %" PRIu64, counts[i].what, counts[i].count);
        }
    }
}
