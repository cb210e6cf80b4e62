/* Pacing: a frame clock that sleeps, a quality governor, and work off the frame. Each part stands
 * alone, belongs to one thread, and reports to the meter if that is running.
 * Times are on any clock of the caller's. base.h has the rules that every header follows. */
#ifndef KERF_PACE_H
#define KERF_PACE_H

#include <kerf/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Where Kerf must time something itself. All zero: the system's monotonic clock. */
typedef struct kerf_timer {
    uint64_t (*now_ns)(void *user);
    void *user;
} kerf_timer;

/* ---- The clock ---- */

#define KERF_NEVER UINT64_MAX
#define KERF_MAX_SYSTEMS 64

typedef struct kerf_clock kerf_clock;

typedef struct kerf_clock_options {
    kerf_allocator allocator;
    uint32_t step_hz;   /* 60, and at most 100,000. Also the frame rate, until that is set */
    uint32_t max_steps; /* 5: of those that lateness adds to a turn; the rest are dropped */
} kerf_clock_options;

/* What the loop should do now. All zero: nothing. */
typedef struct kerf_turn {
    uint32_t steps; /* of the simulation, each 1 / step_hz seconds */
    uint64_t dropped_steps;
    uint64_t ticks; /* a bit for each system whose background tick is due */
    bool draws;
    double fraction;      /* of a step not yet simulated, from 0 to 1, to interpolate by */
    uint64_t interval_ns; /* since the last drawing; 0 if the clock has rested since */
    bool is_late;         /* by half a frame or more */
} kerf_turn;

/* A new clock is idle. */
KERF_API kerf_status kerf_clock_create(const kerf_clock_options *options, kerf_clock **clock);
KERF_API void kerf_clock_destroy(kerf_clock *clock);

/* A `system` is any number of the caller's below KERF_MAX_SYSTEMS. While one has work pending, the
 * clock steps and draws. While one asks for ticks it steps, but draws nothing; 0 ends them. */
KERF_API void kerf_clock_set_pending(kerf_clock *clock, uint32_t system, bool is_pending);
KERF_API void kerf_clock_set_ticks(kerf_clock *clock, uint32_t system, uint64_t interval_ns);
/* One frame, with no step. */
KERF_API void kerf_clock_redraw(kerf_clock *clock);

/* Paused, it only redraws on request. Hidden, it does nothing, and redraws once it is shown. */
KERF_API void kerf_clock_set_paused(kerf_clock *clock, bool is_paused);
KERF_API void kerf_clock_set_hidden(kerf_clock *clock, bool is_hidden);

/* `swap_waits`: the display holds the loop to this rate, so the clock need not. */
KERF_API void kerf_clock_set_rate(kerf_clock *clock, double fps, bool swap_waits);

/* When the loop must next take a turn: a time, which may have passed, or KERF_NEVER. */
KERF_API uint64_t kerf_clock_next(kerf_clock *clock);
/* It may be called early, and then does nothing. */
KERF_API kerf_turn kerf_clock_turn(kerf_clock *clock, uint64_t now_ns);

/* ---- The governor ---- */

#define KERF_MAX_TIERS 8

typedef struct kerf_governor kerf_governor;

typedef struct kerf_tier {
    const char *name;
    double scale; /* of the budgets */
} kerf_tier;

typedef struct kerf_tier_budget {
    const char *name;
    double full;           /* what each tier scales */
    const double *by_tier; /* or else NULL: a value for each tier, in place of that */
} kerf_tier_budget;

/* The governor borrows the arrays and their names. */
typedef struct kerf_governor_options {
    kerf_allocator allocator;
    double refresh_hz; /* 60 */
    /* From the top. By default "high", "balanced" and "low", which scale by 1, 0.7 and 0.4. */
    const kerf_tier *tiers;
    const kerf_tier_budget *budgets;
    uint32_t tier_count, budget_count;

    /* The first tier is chosen by these. The first two are by default the system's. */
    uint64_t memory_bytes;
    uint32_t cores;
    bool saves; /* power or data, at the user's wish */

    bool is_off; /* the top tier, and no reports */
    /* Names of tiers. */
    const char *first_tier, *floor_tier;
    const char *fixed_tier; /* it never adapts, but still reports */

    /* Of a display whose refresh rate varies, from this up to `refresh_hz`. 0: the rate is fixed,
     * and the target is that or a whole fraction of it. */
    double min_refresh_hz;
} kerf_governor_options;

typedef struct kerf_frame_cost {
    /* The program's own work: how long the frame took up to its swap. A time that includes the wait
     * for vsync is recognised, but hides how much room there is. */
    uint64_t cpu_ns;
    uint64_t gpu_ns; /* of a recent frame; 0 if it is not known */
    bool is_late;
} kerf_frame_cost;

typedef struct kerf_decision {
    uint32_t tier; /* from 0, the top */
    const char *tier_name;
    double target_fps;
    const char *reason; /* a constant */
} kerf_decision;

KERF_API kerf_status kerf_governor_create(const kerf_governor_options *options,
                                          kerf_governor **governor);
KERF_API void kerf_governor_destroy(kerf_governor *governor);

/* After each frame that was drawn. True: there is a new decision. */
KERF_API bool kerf_governor_observe(kerf_governor *governor, uint64_t now_ns, kerf_frame_cost cost);
KERF_API kerf_decision kerf_governor_decision(const kerf_governor *governor);

/* At the present tier. NAN: there is no such budget. */
KERF_API double kerf_governor_budget(const kerf_governor *governor, const char *name);

typedef struct kerf_probe_result {
    bool is_affordable;
    uint64_t cost_ns;
} kerf_probe_result;

/* Times an optional path, which must wait for its own work, as the best of three runs. A run that
 * is far over the limit ends the trial once the path is warm. `timer` may be NULL. */
KERF_API kerf_probe_result kerf_probe(const char *name, void (*path)(void *user), void *user,
                                      uint64_t limit_ns, const kerf_timer *timer);

/* ---- Jobs ---- */

typedef struct kerf_jobs kerf_jobs;

typedef struct kerf_jobs_options {
    kerf_allocator allocator;
    uint32_t capacity; /* 256 jobs at once, and at most 65,536 */
    /* Threads of its own. With none and no `dispatch`, jobs are prepared as they are committed. */
    uint32_t threads;
    /* The caller's workers: it must call task(data, index) once, on any thread, even during
     * kerf_jobs_destroy. */
    void (*dispatch)(void *user, kerf_task *task, void *data, uint32_t index);
    /* Called on a worker when a job is ready, to end the loop's sleep. */
    void (*wake)(void *user);
    /* Gets the failure of a job that nobody waits for any more. */
    void (*orphan_failed)(void *user, void *data, kerf_status status);
    void *user;
    kerf_timer timer;
} kerf_jobs_options;

typedef enum kerf_job_outcome {
    KERF_JOB_DONE,
    KERF_JOB_FAILED,
    KERF_JOB_DISCARDED
} kerf_job_outcome;

typedef struct kerf_job_result {
    kerf_job_outcome outcome;
    kerf_status status; /* that `prepare` returned */
    void *data;         /* that was prepared, perhaps an equal job's. NULL if it is discarded */
} kerf_job_result;

/* Only `prepare` is needed, and only it runs on a worker. */
typedef struct kerf_job {
    kerf_status (*prepare)(void *data);
    void (*release)(void *data); /* once nothing needs it, prepared or not */
    void *data;
    /* Exactly once. It may submit jobs and close owners. */
    void (*finish)(void *user, kerf_job_result result);
    void *user;
    uint64_t key;             /* jobs with an equal key, other than 0, share one `prepare` */
    const void *owner;        /* for kerf_jobs_close */
    const uint64_t *revision; /* the job is discarded if this has changed by its turn */
    bool is_write;            /* it runs whatever happens, after all earlier writes */
} kerf_job;

typedef struct kerf_jobs_counts {
    uint32_t waiting; /* submitted, and not yet finished */
    bool is_ready;    /* kerf_jobs_commit has something to do */
    uint64_t done, failed, discarded, shared, rejected;
} kerf_jobs_counts;

KERF_API kerf_status kerf_jobs_create(const kerf_jobs_options *options, kerf_jobs **jobs);
/* Finishes pending writes, delivers failures, and discards the rest. */
KERF_API void kerf_jobs_destroy(kerf_jobs *jobs);

/* KERF_FULL: there is no room now, and `data` stays the caller's. */
KERF_API kerf_status kerf_jobs_submit(kerf_jobs *jobs, const kerf_job *job);

/* Finishes jobs in the order submitted, until one is not ready or a budget is spent. 0 is no limit.
 * The first is never refused for time. Returns how many it finished. */
KERF_API uint32_t kerf_jobs_commit(kerf_jobs *jobs, uint32_t max_count, uint64_t max_ns);

/* Discards all of an owner's jobs now. Their `user` and `revision` are not touched again. */
KERF_API void kerf_jobs_close(kerf_jobs *jobs, const void *owner);

KERF_API kerf_jobs_counts kerf_jobs_count(kerf_jobs *jobs);

/* ---- A store: values that know when they have changed ---- */

#define KERF_MAX_STORE_ID 16777215

typedef struct kerf_store kerf_store;

/* Each rises with every change of its kind. */
typedef struct kerf_revisions {
    uint64_t structure; /* which ids there are */
    uint64_t values;    /* of ids that were there already */
} kerf_revisions;

typedef struct kerf_store_options {
    kerf_allocator allocator;
    size_t value_bytes; /* which has no default, and is at most 65,536 */
} kerf_store_options;

/* Values are compared byte by byte, padding included. Memory grows with the largest id. */
KERF_API kerf_status kerf_store_create(const kerf_store_options *options, kerf_store **store);
KERF_API void kerf_store_destroy(kerf_store *store);

/* Writing an equal value, or removing what is not there, changes nothing. */
KERF_API kerf_status kerf_store_set(kerf_store *store, uint32_t id, const void *value);
KERF_API void kerf_store_remove(kerf_store *store, uint32_t id);

/* NULL: there is none. It lasts until the next kerf_store_set. */
KERF_API const void *kerf_store_get(const kerf_store *store, uint32_t id);
/* It lasts as long as the store, so a job can watch one of them. */
KERF_API const kerf_revisions *kerf_store_revisions(const kerf_store *store);

/* Passes each id that changed since the last drain, once, with NULL if it is gone. What the reader
 * itself changes waits for the next drain, unless that id is yet to be passed. Returns how many it
 * passed. */
typedef void kerf_store_reader(void *user, uint32_t id, const void *value);
KERF_API uint32_t kerf_store_drain(kerf_store *store, kerf_store_reader *reader, void *user);

/* ---- A history, for live plots ---- */

#define KERF_MAX_PLOT_WIDTH 65536

typedef struct kerf_history kerf_history;
typedef struct kerf_snapshot kerf_snapshot;

/* The allocator must last until `jobs` is destroyed and every snapshot is released. */
typedef struct kerf_history_options {
    kerf_allocator allocator;
    uint64_t kept_samples; /* at least this many of the latest; by default all */
    kerf_jobs *jobs;       /* for kerf_history_plot. It must outlive the history */
} kerf_history_options;

/* Samples are numbered from 0 as they are added. */
typedef struct kerf_samples {
    uint64_t first, count;
} kerf_samples;

/* Both NAN where there is no sample. */
typedef struct kerf_extent {
    float least, most;
} kerf_extent;

typedef struct kerf_plot {
    kerf_samples samples;
    uint32_t width; /* 0 until the first is ready. Never more than the samples */
    const kerf_extent *columns;
    kerf_extent bounds; /* of them all */
} kerf_plot;

KERF_API kerf_status kerf_history_create(const kerf_history_options *options,
                                         kerf_history **history);
KERF_API void kerf_history_destroy(kerf_history *history);

/* NAN is a gap. */
KERF_API kerf_status kerf_history_add(kerf_history *history, float sample);
KERF_API kerf_samples kerf_history_samples(const kerf_history *history);

/* The last plot that was finished, which lasts until the next commit of the jobs. If that is not
 * the one asked for, and none is under way, a job starts on it. */
KERF_API kerf_plot kerf_history_plot(kerf_history *history, kerf_samples samples, uint32_t width);

/* A snapshot never changes, may outlive its history, and may be read on any thread. Take and
 * release it on the history's. Until then it keeps newer samples from being freed, too. */
KERF_API kerf_status kerf_history_snapshot(kerf_history *history, kerf_snapshot **snapshot);
KERF_API void kerf_snapshot_release(kerf_snapshot *snapshot);

/* Fills `width` columns, each with the extent of its share of the samples. */
KERF_API void kerf_snapshot_decimate(const kerf_snapshot *snapshot, kerf_samples samples,
                                     kerf_extent *columns, uint32_t width);

#ifdef __cplusplus
}
#endif

#endif
