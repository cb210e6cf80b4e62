/* A history, and the job that keeps its plot. */
#include "base/memory.h"
#include "pace/samples.h"

#include <math.h>

typedef struct drawing {
    kerf_allocator allocator;
    kerf_snapshot *snapshot;
    kerf_plot plot;
} drawing;

struct kerf_history {
    kerf_history_options options;
    kerf_snapshot live;
    kerf_plot shown;
    bool is_drawing;
};

kerf_status kerf_history_create(const kerf_history_options *options, kerf_history **history)
{
    kerf_history_options chosen = options ? *options : (kerf_history_options){0};
    if (!history) {
        return KERF_BAD_ARGUMENT;
    }
    kerf_history *made = kerf_alloc(&chosen.allocator, sizeof *made);
    if (!made) {
        return KERF_NO_MEMORY;
    }
    *made = (kerf_history){chosen, .live.allocator = chosen.allocator, .shown.bounds = {NAN, NAN}};
    *history = made;
    return KERF_OK;
}

static void free_columns(const kerf_allocator *allocator, const kerf_plot *plot)
{
    kerf_free(allocator, (void *)plot->columns, plot->width * sizeof *plot->columns);
}

void kerf_history_destroy(kerf_history *history)
{
    if (!history) {
        return;
    }
    kerf_allocator allocator = history->options.allocator;
    if (history->is_drawing) {
        kerf_jobs_close(history->options.jobs, history);
    }
    free_columns(&allocator, &history->shown);
    kerf_samples_release(&history->live);
    kerf_free(&allocator, history, sizeof *history);
}

kerf_status kerf_history_add(kerf_history *history, float sample)
{
    return kerf_samples_add(&history->live, sample, history->options.kept_samples) ? KERF_OK
                                                                                   : KERF_NO_MEMORY;
}

kerf_samples kerf_history_samples(const kerf_history *history)
{
    return history->live.samples;
}

kerf_status kerf_history_snapshot(kerf_history *history, kerf_snapshot **snapshot)
{
    kerf_snapshot *made = kerf_samples_share(&history->live);
    *snapshot = made ? made : *snapshot;
    return made ? KERF_OK : KERF_NO_MEMORY;
}

/* ---- The plot ---- */

static kerf_status draw(void *data)
{
    kerf_plot *plot = &((drawing *)data)->plot;
    kerf_snapshot_decimate(((drawing *)data)->snapshot, plot->samples, (kerf_extent *)plot->columns,
                           plot->width);
    for (uint32_t i = 0; i < plot->width; i++) {
        plot->bounds = kerf_extent_join(plot->bounds, plot->columns[i]);
    }
    return KERF_OK;
}

/* The old plot goes into the job, to be released with it. */
static void show(void *user, kerf_job_result result)
{
    kerf_history *history = user;
    drawing *made = result.data;
    history->is_drawing = false;
    if (result.outcome == KERF_JOB_DONE) {
        kerf_plot old = history->shown;
        history->shown = made->plot;
        made->plot = old;
    }
}

static void release_drawing(void *data)
{
    drawing *made = data;
    kerf_allocator allocator = made->allocator;
    free_columns(&allocator, &made->plot);
    kerf_snapshot_release(made->snapshot);
    kerf_free(&allocator, made, sizeof *made);
}

/* Whatever fails, the last plot stays on show, and the next call tries again. */
static void start_drawing(kerf_history *history, kerf_samples samples, uint32_t width)
{
    const kerf_allocator *allocator = &history->options.allocator;
    drawing *made = kerf_alloc(allocator, sizeof *made);
    if (!made) {
        return;
    }
    *made =
        (drawing){*allocator,
                  kerf_samples_share(&history->live),
                  {samples, width, kerf_alloc(allocator, width * sizeof(kerf_extent)), {NAN, NAN}}};
    kerf_job job = {draw, release_drawing, made, show, history, .owner = history};
    history->is_drawing = made->snapshot && made->plot.columns &&
                          kerf_jobs_submit(history->options.jobs, &job) == KERF_OK;
    if (!history->is_drawing) {
        release_drawing(made);
    }
}

kerf_plot kerf_history_plot(kerf_history *history, kerf_samples samples, uint32_t width)
{
    /* Samples never change, so within those that there are, the request is all the key it needs. */
    const kerf_samples *held = &history->live.samples, *shown = &history->shown.samples;
    uint64_t first = KERF_MAX(samples.first, held->first), end = held->first + held->count;
    end = KERF_MIN(end, samples.first + KERF_MIN(samples.count, UINT64_MAX - samples.first));
    samples = (kerf_samples){first, end > first ? end - first : 0};
    width = (uint32_t)KERF_MIN(KERF_MIN(width, KERF_MAX_PLOT_WIDTH), samples.count);
    bool is_shown = shown->first == samples.first && shown->count == samples.count &&
                    history->shown.width == width;
    if (width > 0 && !is_shown && !history->is_drawing) {
        start_drawing(history, samples, width);
    }
    return history->shown;
}
