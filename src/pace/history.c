/* A history, and the background job that computes its plot. The job works on a snapshot, so
 * samples can be added meanwhile. The last finished plot is shown until the next is ready. */
#include "base/memory.h"
#include "pace/samples.h"

#include <math.h>

typedef struct plot_job {
    kerf_allocator allocator;
    kerf_snapshot *snapshot;
    kerf_plot plot;
} plot_job;

struct kerf_history {
    kerf_history_options options;
    kerf_snapshot live;
    kerf_plot shown;
    bool is_plotting;
};

kerf_status kerf_history_create(const kerf_history_options *options, kerf_history **history)
{
    kerf_history_options chosen = options ? *options : (kerf_history_options){0};
    if (!history) {
        return KERF_BAD_ARGUMENT;
    }
    kerf_history *created = kerf_alloc(&chosen.allocator, sizeof *created);
    if (!created) {
        return KERF_NO_MEMORY;
    }
    *created =
        (kerf_history){chosen, .live.allocator = chosen.allocator, .shown.bounds = {NAN, NAN}};
    *history = created;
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
    if (history->is_plotting) {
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
    kerf_snapshot *created = kerf_samples_share(&history->live);
    *snapshot = created ? created : *snapshot;
    return created ? KERF_OK : KERF_NO_MEMORY;
}

/* ---- The plot ---- */

static kerf_status compute_plot(void *data)
{
    kerf_plot *plot = &((plot_job *)data)->plot;
    kerf_snapshot_decimate(((plot_job *)data)->snapshot, plot->samples,
                           (kerf_extent *)plot->columns, plot->width);
    for (uint32_t i = 0; i < plot->width; i++) {
        plot->bounds = kerf_extent_join(plot->bounds, plot->columns[i]);
    }
    return KERF_OK;
}

/* The old plot goes into the job, to be released with it. */
static void show(void *user, kerf_job_result result)
{
    kerf_history *history = user;
    plot_job *work = result.data;
    history->is_plotting = false;
    if (result.outcome == KERF_JOB_DONE) {
        kerf_plot old = history->shown;
        history->shown = work->plot;
        work->plot = old;
    }
}

static void release_plot_job(void *data)
{
    plot_job *work = data;
    kerf_allocator allocator = work->allocator;
    free_columns(&allocator, &work->plot);
    kerf_snapshot_release(work->snapshot);
    kerf_free(&allocator, work, sizeof *work);
}

/* Whatever fails, the last plot stays on show, and the next call tries again. */
static void start_plot_job(kerf_history *history, kerf_samples samples, uint32_t width)
{
    KERF_ASSERT(!history->is_plotting && width > 0);
    const kerf_allocator *allocator = &history->options.allocator;
    plot_job *work = kerf_alloc(allocator, sizeof *work);
    if (!work) {
        return;
    }
    *work = (plot_job){
        *allocator,
        kerf_samples_share(&history->live),
        {samples, width, kerf_alloc(allocator, width * sizeof(kerf_extent)), {NAN, NAN}}};
    kerf_job job = {compute_plot, release_plot_job, work, show, history, .owner = history};
    history->is_plotting = work->snapshot && work->plot.columns &&
                           kerf_jobs_submit(history->options.jobs, &job) == KERF_OK;
    if (!history->is_plotting) {
        release_plot_job(work);
    }
}

kerf_plot kerf_history_plot(kerf_history *history, kerf_samples samples, uint32_t width)
{
    /* Samples never change. So once the request is clipped to those that are held, it identifies
     * the plot. */
    const kerf_samples *held = &history->live.samples, *shown = &history->shown.samples;
    uint64_t first = KERF_MAX(samples.first, held->first), end = held->first + held->count;
    end = KERF_MIN(end, samples.first + KERF_MIN(samples.count, UINT64_MAX - samples.first));
    samples = (kerf_samples){first, end > first ? end - first : 0};
    width = (uint32_t)KERF_MIN(KERF_MIN(width, KERF_MAX_PLOT_WIDTH), samples.count);
    bool is_shown = shown->first == samples.first && shown->count == samples.count &&
                    history->shown.width == width;
    if (width > 0 && !is_shown && !history->is_plotting) {
        start_plot_job(history, samples, width);
    }
    return history->shown;
}
