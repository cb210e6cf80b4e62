/* The part of a job queue that runs on the frame's thread. workers.c has the rest.
 *
 * Work runs in any order, but its results are committed in the order of submission, as in a
 * reorder buffer: each job takes a ticket in a ring, and only the oldest ticket can finish. Jobs
 * with equal keys share one piece of work, which counts its waiters. Work that loses its last
 * waiter is cancelled if it has not begun. Otherwise it is an orphan, and is retired when it
 * finishes. */
#include "base/memory.h"
#include "pace/timer.h"
#include "pace/workers.h"

#include <kerf/meter.h>

#include <stdatomic.h>

enum { DEFAULT_CAPACITY = 256, MAX_CAPACITY = 65536 };

/* A submitted job's place in the order. */
typedef struct ticket {
    kerf_work *work; /* NULL once its owner has closed */
    void (*finish)(void *user, kerf_job_result result);
    void *user;
    const void *owner;
    const uint64_t *revision;
    uint64_t submitted_revision;
} ticket;

struct kerf_jobs {
    kerf_jobs_options options;
    kerf_workers workers;
    kerf_work *slots;
    const kerf_work *last_write;
    ticket *tickets;     /* a ring */
    uint64_t first, end; /* counting every place there has been */
    uint32_t next_slot, taken, orphans;
    kerf_jobs_counts counts;
    bool is_ending;
};

/* The gauge is set rather than added to, since the meter may have started after some jobs were
 * submitted. */
static void count_waiting(kerf_jobs *jobs, int32_t more)
{
    static atomic_int in_all_queues;
    int waiting = atomic_fetch_add(&in_all_queues, more) + more;
    jobs->counts.waiting += (uint32_t)more;
    KERF_GAUGE("jobs.waiting", "jobs", waiting);
    (void)waiting;
}

static ticket *ticket_at(const kerf_jobs *jobs, uint64_t number)
{
    return &jobs->tickets[number % jobs->options.capacity];
}

static bool is_stale(const ticket *entry)
{
    return entry->revision && *entry->revision != entry->submitted_revision;
}

static void release_memory(kerf_jobs *jobs)
{
    kerf_jobs_options options = jobs->options;
    kerf_free(&options.allocator, jobs->slots, options.capacity * sizeof *jobs->slots);
    kerf_free(&options.allocator, jobs->tickets, options.capacity * sizeof *jobs->tickets);
    kerf_free(&options.allocator, jobs, sizeof *jobs);
}

kerf_status kerf_jobs_create(const kerf_jobs_options *options, kerf_jobs **jobs)
{
    kerf_jobs_options chosen = options ? *options : (kerf_jobs_options){0};
    if (!jobs || chosen.capacity > MAX_CAPACITY) {
        return jobs ? KERF_TOO_LARGE : KERF_BAD_ARGUMENT;
    }
    chosen.capacity = chosen.capacity ? chosen.capacity : DEFAULT_CAPACITY;
    kerf_jobs *created = kerf_alloc_zeroed(&chosen.allocator, sizeof *created);
    if (!created) {
        return KERF_NO_MEMORY;
    }
    created->options = chosen;
    created->slots = kerf_alloc_zeroed(&chosen.allocator, chosen.capacity * sizeof *created->slots);
    created->tickets = kerf_alloc(&chosen.allocator, chosen.capacity * sizeof *created->tickets);
    if (!created->slots || !created->tickets) {
        release_memory(created);
        return KERF_NO_MEMORY;
    }
    kerf_workers_begin(&created->workers, &created->options, created->slots);
    *jobs = created;
    return KERF_OK;
}

/* ---- Letting go ---- */

/* Frees the slot of work that has finished and has no waiter. */
static void retire(kerf_jobs *jobs, kerf_work *work)
{
    KERF_ASSERT(work->is_taken && work->waiters == 0);
    const kerf_work old = {.release = work->release, .data = work->data, .status = work->status};
    work->is_taken = false;
    jobs->taken--;
    if (old.status != KERF_OK && !work->is_delivered) {
        jobs->counts.failed++;
        KERF_COUNT("jobs.failed", "jobs", 1);
        if (jobs->options.orphan_failed) {
            jobs->options.orphan_failed(jobs->options.user, old.data, old.status);
        }
    }
    if (old.release) {
        old.release(old.data);
    }
}

static void stop_waiting(kerf_jobs *jobs, kerf_work *work)
{
    KERF_ASSERT(work->waiters > 0);
    if (--work->waiters == 0) {
        if (kerf_workers_cancel(&jobs->workers, work)) {
            retire(jobs, work);
        } else {
            jobs->orphans++;
        }
    }
}

/* An orphan is work whose waiters left while it ran, or a write that has yet to run. */
static void retire_orphans(kerf_jobs *jobs, bool completes)
{
    for (uint32_t i = 0; jobs->orphans > 0 && i < jobs->options.capacity; i++) {
        kerf_work *work = &jobs->slots[i];
        if (!work->is_taken || work->waiters > 0) {
            continue;
        }
        if (completes) {
            kerf_workers_complete(&jobs->workers, work);
        }
        if (kerf_workers_have_finished(&jobs->workers, work)) {
            jobs->orphans--;
            retire(jobs, work);
        }
    }
}

static void finish(kerf_jobs *jobs, ticket *entry, kerf_job_outcome outcome)
{
    ticket finished = *entry;
    kerf_work *work = entry->work;
    bool is_discarded = outcome == KERF_JOB_DISCARDED;
    entry->work = NULL;
    while (jobs->first < jobs->end && !ticket_at(jobs, jobs->first)->work) {
        jobs->first++;
    }
    count_waiting(jobs, -1);
    jobs->counts.done += outcome == KERF_JOB_DONE;
    jobs->counts.discarded += is_discarded;
    work->is_delivered |= !is_discarded && finished.finish;
    jobs->counts.failed += outcome == KERF_JOB_FAILED && finished.finish;
    KERF_COUNT("jobs.failed", "jobs", outcome == KERF_JOB_FAILED && finished.finish);
    KERF_COUNT("jobs.discarded", "jobs", is_discarded);
    if (finished.finish) {
        finished.finish(finished.user, is_discarded
                                           ? (kerf_job_result){outcome, KERF_OK, NULL}
                                           : (kerf_job_result){outcome, work->status, work->data});
    }
    stop_waiting(jobs, work);
}

void kerf_jobs_close(kerf_jobs *jobs, const void *owner)
{
    for (uint64_t i = jobs->first; owner && i < jobs->end; i = KERF_MAX(i + 1, jobs->first)) {
        ticket *entry = ticket_at(jobs, i);
        if (entry->work && entry->owner == owner) {
            finish(jobs, entry, KERF_JOB_DISCARDED);
        }
    }
}

/* ---- Submitting ---- */

/* Only work that is still waited for is shared, so that a result is never an old one. Of
 * writes only the last is, since a later one may have undone any other. */
static kerf_work *find_equal(const kerf_jobs *jobs, const kerf_job *job)
{
    for (uint64_t i = jobs->first; job->key != 0 && i < jobs->end; i++) {
        const ticket *entry = ticket_at(jobs, i);
        if (entry->work && entry->work->key == job->key && entry->work->is_write == job->is_write &&
            (!job->is_write || entry->work == jobs->last_write) && !is_stale(entry)) {
            return entry->work;
        }
    }
    return NULL;
}

static kerf_work *take_slot(kerf_jobs *jobs, const kerf_job *job)
{
    KERF_ASSERT(jobs->taken < jobs->options.capacity);
    while (jobs->slots[jobs->next_slot].is_taken) {
        jobs->next_slot = (jobs->next_slot + 1) % jobs->options.capacity;
    }
    kerf_work *work = &jobs->slots[jobs->next_slot];
    jobs->taken++;
    work->prepare = job->prepare;
    work->release = job->release;
    work->data = job->data;
    work->is_write = job->is_write;
    work->key = job->key;
    work->is_taken = true;
    work->is_delivered = false;
    jobs->last_write = job->is_write ? work : jobs->last_write;
    return work;
}

kerf_status kerf_jobs_submit(kerf_jobs *jobs, const kerf_job *job)
{
    if (!jobs || !job || !job->prepare) {
        return KERF_BAD_ARGUMENT;
    }
    uint32_t capacity = jobs->options.capacity;
    kerf_work *equal = find_equal(jobs, job);
    if (jobs->end - jobs->first == capacity || (!equal && jobs->taken == capacity) ||
        (jobs->is_ending && !job->is_write)) {
        jobs->counts.rejected++;
        KERF_COUNT("jobs.rejected", "jobs", 1);
        return KERF_FULL;
    }
    kerf_work *work = equal ? equal : take_slot(jobs, job);
    work->waiters++;
    *ticket_at(jobs, jobs->end++) =
        (ticket){work,       job->finish,   job->user,
                 job->owner, job->revision, job->revision ? *job->revision : 0};
    count_waiting(jobs, 1);
    jobs->counts.shared += equal != NULL;
    if (!equal) {
        kerf_workers_queue(&jobs->workers, work);
    } else if (job->release && job->data != equal->data) {
        job->release(job->data);
    }
    return KERF_OK;
}

/* ---- Committing ---- */

/* A stale job is not waited for, unless it is a write, whose failure must be reported. */
static bool is_skipped(const kerf_jobs *jobs, const ticket *entry)
{
    return (is_stale(entry) || jobs->is_ending) && !entry->work->is_write;
}

/* False: it is not ready. */
static bool commit_first(kerf_jobs *jobs)
{
    KERF_ASSERT(jobs->first < jobs->end && ticket_at(jobs, jobs->first)->work);
    ticket *entry = ticket_at(jobs, jobs->first);
    bool skips = is_skipped(jobs, entry);
    if (!skips && (jobs->is_ending || kerf_workers_are_absent(&jobs->workers))) {
        kerf_workers_complete(&jobs->workers, entry->work);
    }
    bool is_finished = kerf_workers_have_finished(&jobs->workers, entry->work);
    if (is_finished && entry->work->status != KERF_OK) {
        finish(jobs, entry, KERF_JOB_FAILED);
    } else if (is_finished || skips) {
        finish(jobs, entry, skips || is_stale(entry) ? KERF_JOB_DISCARDED : KERF_JOB_DONE);
    }
    return is_finished || skips;
}

uint32_t kerf_jobs_commit(kerf_jobs *jobs, uint32_t max_count, uint64_t max_ns)
{
    if (jobs->taken == 0) {
        return 0;
    }
    KERF_ZONE_BEGIN_AS("jobs", "jobs.commit");
    const kerf_timer *timer = &jobs->options.timer;
    uint64_t start_ns = max_ns > 0 ? kerf_timer_now(timer) : 0;
    uint32_t count = 0;
    retire_orphans(jobs, kerf_workers_are_absent(&jobs->workers));
    /* What these jobs submit waits for the next call, so that this one ends. */
    for (uint64_t end = jobs->end; jobs->first < end && commit_first(jobs);) {
        if (++count == max_count ||
            (max_ns > 0 && kerf_elapsed(start_ns, kerf_timer_now(timer)) >= max_ns)) {
            break;
        }
    }
    KERF_ZONE_END();
    return count;
}

kerf_jobs_counts kerf_jobs_count(kerf_jobs *jobs)
{
    kerf_jobs_counts counts = jobs->counts;
    counts.is_ready = jobs->taken > 0 && kerf_workers_are_absent(&jobs->workers);
    if (jobs->first < jobs->end) {
        const ticket *entry = ticket_at(jobs, jobs->first);
        counts.is_ready |=
            is_skipped(jobs, entry) || kerf_workers_have_finished(&jobs->workers, entry->work);
    }
    for (uint32_t i = 0; jobs->orphans > 0 && i < jobs->options.capacity; i++) {
        const kerf_work *work = &jobs->slots[i];
        counts.is_ready |= work->is_taken && work->waiters == 0 &&
                           kerf_workers_have_finished(&jobs->workers, work);
    }
    return counts;
}

void kerf_jobs_destroy(kerf_jobs *jobs)
{
    if (!jobs) {
        return;
    }
    jobs->is_ending = true;
    while (jobs->taken > 0) {
        while (jobs->first < jobs->end) {
            commit_first(jobs);
        }
        retire_orphans(jobs, true);
    }
    kerf_workers_end(&jobs->workers);
    release_memory(jobs);
}
