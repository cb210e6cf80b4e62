/* Decodes the payload of a block. Numbers are LEB128: seven bits to a byte, the lowest first.
 * Signed ones are zigzag-coded, and each time is the difference from the one before. */
#include "tools/capture/payload.h"

#include <string.h>

static uint32_t give_up(kerf_payload *payload)
{
    payload->is_malformed = true;
    payload->at = payload->end;
    return 0;
}

uint64_t kerf_payload_number(kerf_payload *payload)
{
    uint64_t number = 0;
    for (uint32_t shift = 0; shift < 64 && payload->at < payload->end; shift += 7) {
        uint8_t byte = *payload->at++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            return number;
        }
    }
    return give_up(payload);
}

static uint32_t number_below(kerf_payload *payload, uint32_t limit)
{
    uint64_t number = kerf_payload_number(payload);
    return number < limit ? (uint32_t)number : give_up(payload);
}

uint32_t kerf_payload_slot(kerf_payload *payload)
{
    return number_below(payload, 1 << KERF_NAME_BITS);
}

const char *kerf_payload_text(kerf_payload *payload)
{
    const uint8_t *text = payload->at, *zero = memchr(text, 0, (size_t)(payload->end - text));
    if (!zero) {
        give_up(payload);
        return "";
    }
    payload->at = zero + 1;
    return (const char *)text;
}

static int64_t signed_number(kerf_payload *payload)
{
    uint64_t zigzag = kerf_payload_number(payload);
    return (int64_t)(zigzag >> 1) ^ -(int64_t)(zigzag & 1);
}

uint64_t kerf_payload_time(kerf_payload *payload)
{
    return payload->time += (uint64_t)signed_number(payload);
}

static void read_frame(kerf_payload *payload, kerf_record *record)
{
    record->time = kerf_payload_time(payload);
    record->flags = number_below(payload, UINT32_MAX);
    record->frame = kerf_payload_number(payload);
    record->length_ns = kerf_payload_number(payload);
    record->cpu_ns = kerf_payload_number(payload);
    record->thread = kerf_payload_number(payload);
    record->queued_ns = kerf_payload_number(payload);
}

/* These all begin with a name and a time. */
static void read_named(kerf_payload *payload, kerf_record *record)
{
    record->name = kerf_payload_slot(payload);
    record->time = kerf_payload_time(payload);
    switch (record->tag) {
    case KERF_RECORD_BEGIN:
    case KERF_RECORD_END: break;
    case KERF_RECORD_COUNTER:
        record->flags = number_below(payload, UINT32_MAX);
        record->value = signed_number(payload);
        record->peak = signed_number(payload);
        break;
    case KERF_RECORD_GPU:
        record->frame = kerf_payload_number(payload);
        record->length_ns = kerf_payload_number(payload);
        break;
    case KERF_RECORD_SPAN: record->length_ns = kerf_payload_number(payload); break;
    case KERF_RECORD_OPEN: record->depth = number_below(payload, KERF_MAX_ZONE_DEPTH + 1); break;
    default: give_up(payload);
    }
}

bool kerf_payload_record(kerf_payload *payload, kerf_record *record)
{
    if (payload->at == payload->end) {
        return false;
    }
    uint32_t tag = *payload->at++, depth = tag < KERF_RECORD_BEGIN ? 0 : tag % KERF_RECORD_BEGIN;
    *record = (kerf_record){
        .tag = (kerf_record_tag)(tag - depth), .depth = depth, .thread = payload->thread};
    switch (record->tag) {
    case KERF_RECORD_THREAD:
        record->thread = payload->thread = kerf_payload_number(payload);
        record->name = kerf_payload_slot(payload);
        break;
    case KERF_RECORD_WINDOW_FRAME:
        record->tag = KERF_RECORD_FRAME;
        record->window = number_below(payload, KERF_MAX_WINDOWS + 1);
        read_frame(payload, record);
        break;
    case KERF_RECORD_FRAME: read_frame(payload, record); break;
    case KERF_RECORD_LOST: record->lost_events = kerf_payload_number(payload); break;
    default: read_named(payload, record);
    }
    return !payload->is_malformed;
}
