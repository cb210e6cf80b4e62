#include "bench.h"

#include "launch.h"
#include "reference.h"

#include <string.h>

typedef struct run {
    const bench_plan *plan;
    bench_table *table;
    kerf_context context;
    bench_subject subject;
    kerf_buffer line;
} run;

static bool print_line(run *r)
{
    if (!r->line.failed) {
        r->plan->print(r->plan->options.user, r->line.bytes.items, r->line.bytes.count);
    }
    r->line.bytes.count = 0;
    return kerf_allocated(&r->context, !r->line.failed);
}

static bool print_record(run *r, const bench_record *record)
{
    bench_record_write(record, &r->line);
    return print_line(r);
}

/* ---- The reference ---- */

/* NULL: all of them. */
static const char *wanted_mode(const bench_plan *plan)
{
    return plan->health ? BENCH_HEALTH_MODE : plan->mode ? plan->mode->name : NULL;
}

static void compare(run *r, const bench_answer *answer)
{
    for (bench_row *row = r->table->rows; row < r->table->rows + r->table->count; row++) {
        if (row->kerf.scenario == r->subject.name && strcmp(row->kerf.mode, answer->mode) == 0) {
            row->reference_p50_ns = answer->p50_ns;
        }
    }
}

static bool print_answers(run *r, const bench_answers *answers)
{
    const char *mode = wanted_mode(r->plan);
    bool ok = true, any = false;
    for (uint32_t i = 0; ok && !r->plan->health && i < answers->count; i++) {
        const bench_answer *answer = &answers->items[i];
        if (!mode || strcmp(answer->mode, mode) == 0) {
            compare(r, answer);
            kerf_buffer_add(&r->line, answer->line, answer->length);
            kerf_buffer_add_text(&r->line, "\n");
            ok = any = print_line(r);
        }
    }
    const bench_record verdict = {.kernel = answers->items[0].kernel,
                                  .mode = mode,
                                  .scenario = r->subject.name,
                                  .status = r->plan->health ? "ok" : "unsupported"};
    return ok && (any || print_record(r, &verdict));
}

static bool consult_reference(run *r)
{
    kerf_context context = kerf_context_begin(&r->plan->options, "reference", r->context.error);
    kerf_bytes output = {0};
    bench_answers answers = {0};
    bool ok =
        bench_launch(&context, r->plan->reference, &r->subject, wanted_mode(r->plan), &output) &&
        bench_read_answers(&context, &r->subject, output.items, &answers) &&
        print_answers(r, &answers);
    KERF_RELEASE(context.allocator, &answers);
    KERF_RELEASE(context.allocator, &output);
    return ok;
}

/* ---- Kerf ---- */

static bool open_subject(run *r, const scenario *source)
{
    return source ? bench_subject_of_scenario(&r->context, source, &r->subject)
                  : bench_subject_of_level(&r->context, r->plan->level, &r->subject);
}

static bool runs_by_default(const bench_subject *subject, const bench_mode *mode)
{
    if (subject->source && subject->source->step) {
        return mode == &bench_modes[FRESH_MODE] ||
               (mode == &bench_modes[EDITS_MODE] && subject->source->edit_count > 0);
    }
    /* A model has about a fragment for each triangle, which no game would ask for. */
    return mode < bench_modes + STANDARD_MODES &&
           !(subject->has_models && mode == bench_mode_named("fragments"));
}

static bool measure_modes(run *r)
{
    r->subject.budget_ns = r->plan->budget_ns;
    for (const bench_mode *mode = bench_modes; mode < bench_modes + MODE_COUNT; mode++) {
        if (r->plan->mode ? mode != r->plan->mode : !runs_by_default(&r->subject, mode)) {
            continue;
        }
        bench_record record;
        if (!bench_measure(&r->context, mode, &r->subject, &record) || !print_record(r, &record)) {
            return false;
        }
        r->table->rows[r->table->count++] = (bench_row){.kerf = record};
    }
    return true;
}

/* A NULL `source` is the plan's level. */
static bool run_subject(run *r, const scenario *source)
{
    bool ok = open_subject(r, source) && (r->plan->health || measure_modes(r));
    if (ok && r->plan->reference) {
        ok = bench_subject_restore(&r->context, &r->subject) && consult_reference(r);
    }
    bench_subject_release(r->context.allocator, &r->subject);
    return ok;
}

static bool run_hard_scenes(run *r)
{
    _Static_assert(2 * (size_t)HARD_SCENE_COUNT <= KERF_COUNT_OF(r->table->rows), "two modes each");
    bool ok = true;
    for (uint32_t i = 0; ok && i < HARD_SCENE_COUNT; i++) {
        const scenario source = hard_scene(i);
        if (source.edit_count > 0 || !bench_needs_edits(r->plan->mode)) {
            ok = run_subject(r, &source);
        }
    }
    return ok;
}

static bool run_subjects(run *r)
{
    if (r->plan->is_hard) {
        return run_hard_scenes(r);
    }
    if (r->plan->scenario || r->plan->level) {
        return run_subject(r, r->plan->scenario);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < STANDARD_SCENARIOS; i++) {
        ok = run_subject(r, &scenarios[i]);
    }
    return ok;
}

bool bench_run(const bench_plan *plan, bench_table *table, kerf_message *error)
{
    static const bench_record missing = {.kernel = "reference", .status = "missing"};
    run r = {.plan = plan,
             .table = table,
             .context = kerf_context_begin(&plan->options, NULL, error),
             .line = {.allocator = &plan->options.allocator}};
    table->count = 0;
    bool ok;
    if (plan->health && !plan->reference) {
        ok = print_record(&r, &missing) &&
             KERF_FAIL(&r.context, KERF_BAD_ARGUMENT, 0,
                       "there is no reference to check: name one with --reference");
    } else {
        ok = run_subjects(&r) && (plan->reference || print_record(&r, &missing));
    }
    kerf_buffer_release(&r.line);
    return ok;
}
