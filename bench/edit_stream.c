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

static bool edit_once(kerf_context *context, bench_subject *subject, bench_record *record,
                      uint64_t *nanoseconds)
{
    const kerf_update_budget budget = {.max_ns = subject->budget_ns};
    scenario_step edit;
    kerf_brush inserted = {0};
    scenario_step_at(subject->source, subject->source->brush_count + subject->edits_made++, &edit);
    const uint64_t start = kerf_now_ns();
    kerf_status status = scenario_edit(&edit, subject->world, subject->brushes.items, &inserted);
    uint64_t now = end_call(record, start);
    for (bool is_whole = false; status == KERF_OK && !is_whole;) {
        status = kerf_world_update(subject->world, budget.max_ns ? &budget : NULL, &record->update);
        now = end_call(record, now);
        is_whole = !record->update.is_unfinished;
    }
    *nanoseconds = now - start;
    return kerf_succeeded(context, status) &&
           (kerf_brush_is_none(inserted) ||
            kerf_allocated(context, KERF_PUSH(context->allocator, &subject->brushes, inserted)));
}

bool bench_time_edit_stream(kerf_context *context, bench_subject *subject, bench_record *record)
{
    const uint32_t count = subject->source->edit_count;
    KERF_ASSERT(count > 0);
    KERF_ASSERT(subject->edits_made == 0);
    uint64_t *times = kerf_alloc(context->allocator, count * sizeof *times);
    bool ok = kerf_allocated(context, times);
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = edit_once(context, subject, record, &times[i]);
    }
    if (ok) {
        record->times = bench_summarise(times, count);
        record->budget_ns = subject->budget_ns;
    }
    kerf_free(context->allocator, times, count * sizeof *times);
    return ok;
}
