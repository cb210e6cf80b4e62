#include "tools/capture/zones.h"

enum { DEPTHS = KERF_MAX_ZONE_DEPTH + 1, MAX_STACKS = 4096 };

struct kerf_zone_stack {
    uint64_t thread;
    uint64_t open; /* a bit for each depth. 0: any thread may take this stack */
    uint64_t starts[DEPTHS], inner_ns[DEPTHS];
    uint32_t names[DEPTHS];
    uint32_t source;
};

static kerf_zone_stack *find_stack(const kerf_zone_pairer *pairer, const kerf_record *record)
{
    for (uint32_t i = 0; i < pairer->stacks.count; i++) {
        kerf_zone_stack *stack = &pairer->stacks.items[i];
        if (stack->thread == record->thread && stack->source == record->source) {
            return stack;
        }
    }
    return NULL;
}

static kerf_zone_stack *take_stack(kerf_zone_pairer *pairer, const kerf_record *record)
{
    uint32_t index = 0;
    while (index < pairer->stacks.count && pairer->stacks.items[index].open) {
        index++;
    }
    if (index == MAX_STACKS) {
        index = (uint32_t)(record->thread % MAX_STACKS); /* most are of threads long dead */
    } else if (index == pairer->stacks.count) {
        kerf_context *context = pairer->context;
        if (!kerf_allocated(context,
                            KERF_RESERVE(context->allocator, &pairer->stacks, index + 1))) {
            return NULL;
        }
        pairer->stacks.count++;
    }
    kerf_zone_stack *stack = &pairer->stacks.items[index];
    stack->thread = record->thread;
    stack->source = record->source;
    stack->open = 0;
    return stack;
}

static kerf_paired_zone close_zone(kerf_zone_stack *stack, const kerf_record *end)
{
    kerf_paired_zone zone = {stack->starts[end->depth], stack->inner_ns[end->depth], false};
    for (uint32_t depth = 0; depth < end->depth; depth++) {
        zone.is_recursive |= (stack->open >> depth & 1) && stack->names[depth] == end->name;
    }
    if (end->depth > 0 && end->time > zone.start) {
        stack->inner_ns[end->depth - 1] += end->time - zone.start;
    }
    return zone;
}

bool kerf_zones_pair(kerf_zone_pairer *pairer, const kerf_record *record, kerf_paired_zone *zone)
{
    if (record->follows_gap) {
        pairer->stacks.count = 0;
    }
    kerf_zone_stack *stack = find_stack(pairer, record);
    if (!stack && record->tag == KERF_RECORD_BEGIN) {
        stack = take_stack(pairer, record);
    }
    if (!stack) {
        return false;
    }
    KERF_ASSERT(record->depth < DEPTHS);
    uint64_t bit = UINT64_C(1) << record->depth;
    bool is_paired = false;
    if (record->tag == KERF_RECORD_BEGIN) {
        stack->open = (stack->open & (bit - 1)) | bit;
        stack->starts[record->depth] = record->time;
        stack->inner_ns[record->depth] = 0;
        stack->names[record->depth] = record->name;
    } else if (record->tag == KERF_RECORD_END) {
        is_paired = (stack->open & bit) && stack->names[record->depth] == record->name;
        *zone = is_paired ? close_zone(stack, record) : (kerf_paired_zone){0};
        stack->open &= bit - 1;
    } else if (record->tag == KERF_RECORD_LOST || record->tag == KERF_RECORD_OPEN) {
        stack->open = 0;
    }
    return is_paired;
}

void kerf_zones_release(kerf_zone_pairer *pairer)
{
    KERF_RELEASE(pairer->context->allocator, &pairer->stacks);
}
