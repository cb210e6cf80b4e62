#include "tools/judge/evidence.h"

#include "tools/capture/stall.h"
#include "tools/writing/wording.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Missing frames are strays if they are few, and never more than two in a row. */
enum { LONGEST_STRAY_GAP = 2 };

/* A program has stalled if it does one thing for this long, and for several of its usual frames.
 * One that ends in good order is given longer, since it may be shutting down. */
#define STALL_MS 500.0
#define STALL_FRAMES 4
#define SHUT_DOWN_MS 2000.0

void kerf_evidence_add_flaw(kerf_evidence *evidence, kerf_flaw flaw, const char *format, ...)
{
    if (flaw > evidence->flaw) {
        va_list arguments;
        va_start(arguments, format);
        /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): started just above */
        vsnprintf(evidence->reason, sizeof evidence->reason, format, arguments);
        va_end(arguments);
        evidence->flaw = flaw;
        evidence->starts_with_file = false;
    }
}

/* ---- How the run ended ---- */

static void check_ending(const kerf_log *log, kerf_evidence *evidence)
{
    if (kerf_log_ending(log) == KERF_ENDED_BADLY) {
        const char *signal = kerf_source_fact(&log->source, "signal");
        bool has_died = signal && strcmp(signal, "0") != 0;
        kerf_evidence_add_flaw(evidence, KERF_RUN_FAILED, "the program %s %.20s",
                               has_died ? "died of signal" : "failed with status",
                               has_died ? signal : kerf_source_fact(&log->source, "exit_status"));
    }
}

/* A wrapper script can exit with 0 whatever became of the program that it started. */
static void check_child(const kerf_log *log, kerf_evidence *evidence)
{
    const char *root = kerf_source_fact(&log->source, "root_pid");
    if (root && !kerf_source_fact_is(&log->source, "pid", root) &&
        kerf_source_fact_is(&log->source, "stopped", "false") &&
        kerf_source_fact_is(&log->source, "exit_status", "0")) {
        kerf_evidence_add_flaw(
            evidence, KERF_PARTIAL,
            "the program may have crashed: it neither exited nor stopped its meter, "
            "and the status is that of the command that started it");
    }
}

/* The innermost zone that the frames' thread never ended, or NULL. */
static const kerf_open_thread *open_on_frame_thread(const kerf_profile *profile,
                                                    const kerf_stream *stream)
{
    for (uint32_t i = 0; i < profile->open_threads.count; i++) {
        const kerf_open_thread *open = &profile->open_threads.items[i];
        if (open->program == stream->program &&
            open->thread == stream->frames.items[stream->frames.count - 1].thread) {
            return open;
        }
    }
    return NULL;
}

/* A program that hangs ends no more frames, so the frames that it did end look fine. */
static void check_last_frame(const kerf_profile *profile, const kerf_frame_profile *frames,
                             kerf_evidence *evidence)
{
    const kerf_log *log = &profile->log;
    const kerf_open_thread *open = open_on_frame_thread(profile, frames->stream);
    if (open && kerf_is_idle_zone(open->name->text, open->name->tag)) {
        return;
    }
    const kerf_times *times = &frames->ms[KERF_INTERVAL];
    int64_t last_ns = frames->stream->frames.items[frames->stream->frames.count - 1].end_ns;
    double stall_ms = fmin((double)log->stall_ns + (double)log->silent_ns,
                           (double)frames->range.end_ns - (double)last_ns) /
                      1e6;
    bool is_stuck = open && (double)(open->end_ns - open->alone_since_ns) / 1e6 >= STALL_MS;
    bool is_orderly = kerf_log_ending(log) == KERF_ENDED_WELL ||
                      kerf_source_fact_is(&log->source, "stopped", "true");
    double least_ms = fmax(is_orderly && !is_stuck ? SHUT_DOWN_MS : STALL_MS,
                           STALL_FRAMES * kerf_times_percentile(times, 50));
    if (stall_ms >= least_ms) {
        /* A program that has had so long a frame before may have been in another. */
        bool is_sure = kerf_log_ending(log) == KERF_INTERRUPTED && !is_orderly &&
                       stall_ms > 2 * kerf_times_percentile(times, 100);
        kerf_evidence_add_flaw(evidence, is_sure ? KERF_RUN_FAILED : KERF_PARTIAL,
                               "the program %s: it drew no frame in its last %s",
                               is_sure ? "hung" : "may have hung", kerf_format_ms(stall_ms).text);
    }
}

/* In a log with no frames, only a zone can show it. */
static void check_open_zones(const kerf_profile *profile, kerf_evidence *evidence)
{
    for (uint32_t i = 0; i < profile->zones.count; i++) {
        const kerf_zone_profile *zone = &profile->zones.items[i];
        if (zone->open.self_ms >= fmax(STALL_MS, 2 * zone->longest_call_ms) &&
            !kerf_is_wait(zone->name->tag)) {
            kerf_evidence_add_flaw(evidence, KERF_PARTIAL,
                                   "the program may have hung: %.100s was still open after %s",
                                   zone->name->text, kerf_format_ms(zone->longest_open_ms).text);
        }
    }
}

/* ---- What the log lacks ---- */

static void check_frames(const kerf_profile *profile, const kerf_frame_profile *frames,
                         kerf_evidence *evidence)
{
    const kerf_log *log = &profile->log;
    if (log->is_sampled) {
        kerf_evidence_add_flaw(evidence, KERF_SAMPLED,
                               "the log is sampled, so it can miss any frame");
    }
    uint64_t all = frames->range.count + frames->missing_count;
    if (frames->longest_gap > LONGEST_STRAY_GAP ||
        100 * frames->missing_count > KERF_MAX_STRAY_PERCENT * all) {
        kerf_evidence_add_flaw(evidence, KERF_PARTIAL,
                               "the times of %s of its %s frames are missing",
                               kerf_format_count((double)frames->missing_count).text,
                               kerf_format_count((double)all).text);
    }
    uint32_t overwritten = log->has_lost_events ? frames->stream->frames.items[0].number : 0;
    if (overwritten > 0 && isnan(profile->options.from_s)) {
        kerf_evidence_add_flaw(evidence, KERF_PARTIAL,
                               "its first %s frames were lost: --from 0 judges the rest",
                               kerf_format_count(overwritten).text);
    }
}

kerf_evidence kerf_evidence_of(const kerf_profile *profile, const kerf_frame_profile *frames)
{
    const kerf_log *log = &profile->log;
    const kerf_frame_range *range = &frames->range;
    kerf_evidence evidence = {.guessed_frames = range->guessed};
    for (uint32_t i = range->first - range->guessed; i < range->first; i++) {
        evidence.guessed_ms += kerf_interval_ms(frames->stream, i);
    }
    check_ending(log, &evidence);
    check_child(log, &evidence);

    /* What follows --to does not matter. A capture can also lack blocks in its middle. */
    bool counts_to_end = frames->stream
                             ? range->first + range->count == frames->stream->frames.count
                             : range->end_ns >= log->end_ns;
    if (!log->is_complete && (counts_to_end || log->is_from_meter)) {
        kerf_evidence_add_flaw(&evidence, KERF_PARTIAL, "the log is incomplete");
    }
    if (frames->stream) {
        check_frames(profile, frames, &evidence);
        check_last_frame(profile, frames, &evidence);
    } else if (log->has_lost_events) {
        kerf_evidence_add_flaw(&evidence, KERF_PARTIAL, "events were lost");
    } else if (kerf_log_ending(log) != KERF_ENDED_WELL) {
        check_open_zones(profile, &evidence);
    }
    return evidence;
}

/* ---- The rule ---- */

kerf_judgement kerf_judge(const kerf_evidence *evidence, bool is_good, bool holds_either_way)
{
    kerf_judgement judgement = {.outcome = is_good ? KERF_PASSED : KERF_FAILED};
    if (evidence->flaw != KERF_RUN_FAILED && !holds_either_way) {
        judgement.outcome = KERF_UNDECIDED;
        snprintf(judgement.reason, sizeof judgement.reason,
                 "the result depends on %s frame%s (%s) that only look%s like start-up: mark its "
                 "end with "
                 "KERF_STARTED(), or give --from or --all",
                 kerf_format_count(evidence->guessed_frames).text,
                 evidence->guessed_frames == 1 ? "" : "s",
                 kerf_format_ms(evidence->guessed_ms).text,
                 evidence->guessed_frames == 1 ? "s" : "");
    } else if (evidence->flaw == KERF_RUN_FAILED || (is_good && evidence->flaw != KERF_FLAWLESS)) {
        judgement.outcome = evidence->flaw == KERF_RUN_FAILED ? KERF_FAILED : KERF_UNDECIDED;
        memcpy(judgement.reason, evidence->reason, sizeof judgement.reason);
        judgement.starts_with_file = evidence->starts_with_file;
    }
    return judgement;
}

/* Stray frames that are missing count as late. */
static bool holds_budget(const kerf_frame_profile *frames, double budget_ms, uint64_t missing)
{
    return frames->late_count + missing <= (frames->range.count + missing) / 100 &&
           kerf_times_mean(&frames->ms[KERF_INTERVAL]) <= 1.01 * budget_ms;
}

bool kerf_judge_budget(const kerf_profile *profile, const kerf_frame_profile *frames,
                       kerf_judgement *judgement)
{
    KERF_ASSERT(frames->stream);
    kerf_profile_options options = profile->options;
    kerf_evidence evidence = kerf_evidence_of(profile, frames);
    bool holds = holds_budget(frames, options.budget_ms, 0), holds_with_guessed = holds, ok = true;
    if (!holds_budget(frames, options.budget_ms, frames->missing_count)) {
        kerf_evidence_add_flaw(&evidence, KERF_PARTIAL,
                               "the frames that are missing could be late");
    }
    if (evidence.guessed_frames > 0) {
        kerf_frame_profile all;
        options.counts_guessed_start_up = true;
        ok = kerf_frames_profile(&profile->log, frames->stream, &options, &all);
        holds_with_guessed = holds_budget(&all, options.budget_ms, 0);
        kerf_frames_release(profile->log.context->allocator, &all);
    }
    *judgement = kerf_judge(&evidence, holds, holds == holds_with_guessed);
    return ok;
}
