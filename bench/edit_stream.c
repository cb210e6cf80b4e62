#include "edit_stream.h"

#include "base/system.h"

/* Counts a call that began at `start`, and returns when it ended. */
static uint64_t end_call(bench_record *record, uint64_t start)
{
    uint64_t now = kerf_now_ns();
    record->calls++;
    record->call_max_ns = KERF_MAX(record->call_max_ns, now - start);
    return now;
}

/* Each of these repeats a call until it has finished. `now` is when the last call ended. */

static kerf_status finish_update(const bench_subject *subject, bench_record *record, uint64_t *now)
{
    const kerf_update_budget budget = {.max_ns = subject->budget_ns};
    kerf_status status;
    do {
        status = kerf_world_update(subject->world, &budget, &record->update);
        *now = end_call(record, *now);
    } while (status == KERF_OK && record->update.is_unfinished);
    return status;
}

static kerf_status finish_fragments(const bench_subject *subject, bench_record *record,
                                    uint64_t *now, kerf_fragments *fragments)
{
    const kerf_update_budget budget = {.max_ns = subject->budget_ns};
    kerf_status status;
    do {
        status = kerf_world_fragments_within(subject->world, &budget, fragments);
        *now = end_call(record, *now);
    } while (status == KERF_OK && fragments->is_unfinished);
    return status;
}

static kerf_status finish_parts(const bench_subject *subject, bench_record *record, uint64_t *now,
                                kerf_brush cutter)
{
    const kerf_update_budget budget = {.max_ns = subject->budget_ns};
    kerf_parts parts;
    kerf_status status;
    do {
        status = kerf_brush_loose_parts_within(subject->world, cutter, (kerf_brush){0, 0}, &budget,
                                               &parts);
        *now = end_call(record, *now);
    } while (status == KERF_OK && parts.is_unfinished);
    return status;
}

/* Unless `fragments` is NULL, it also gets those, and the parts that a new cutter has severed. */
static bool edit_once(kerf_context *context, bench_subject *subject, bench_record *record,
                      kerf_fragments *fragments, uint64_t *nanoseconds)
{
    scenario_step edit;
    kerf_brush inserted = {0};
    scenario_step_at(subject->source, subject->source->brush_count + subject->edits_made++, &edit);
    const uint64_t start = kerf_now_ns();
    kerf_status status = scenario_edit(&edit, subject->world, subject->brushes.items, &inserted);
    uint64_t now = end_call(record, start);
    status = status == KERF_OK ? finish_update(subject, record, &now) : status;
    if (status == KERF_OK && fragments) {
        status = finish_fragments(subject, record, &now, fragments);
    }
    if (status == KERF_OK && fragments && !kerf_brush_is_none(inserted) &&
        edit.desc.op != KERF_ADD) {
        status = finish_parts(subject, record, &now, inserted);
    }
    *nanoseconds = now - start;
    return kerf_succeeded(context, status) &&
           (kerf_brush_is_none(inserted) ||
            kerf_allocated(context, KERF_PUSH(context->allocator, &subject->brushes, inserted)));
}

static bool time_edits(kerf_context *context, bench_subject *subject, bench_record *record,
                       kerf_fragments *fragments)
{
    const uint32_t count = subject->source->edit_count;
    KERF_ASSERT(count > 0);
    KERF_ASSERT(subject->edits_made == 0);
    uint64_t *times = kerf_alloc(context->allocator, count * sizeof *times);
    bool ok = kerf_allocated(context, times);
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = edit_once(context, subject, record, fragments, &times[i]);
    }
    if (ok) {
        record->times = bench_summarise(times, count);
        record->budget_ns = subject->budget_ns;
    }
    kerf_free(context->allocator, times, count * sizeof *times);
    return ok;
}

bool bench_time_edit_stream(kerf_context *context, bench_subject *subject, bench_record *record)
{
    return time_edits(context, subject, record, NULL);
}

bool bench_time_destruction(kerf_context *context, bench_subject *subject, bench_record *record)
{
    kerf_fragments fragments;
    uint64_t now = kerf_now_ns();
    const bool ok = kerf_succeeded(context, finish_fragments(subject, record, &now, &fragments)) &&
                    time_edits(context, subject, record, &fragments);
    if (ok) {
        bench_note_fragments(record, &fragments);
    }
    return ok;
}
