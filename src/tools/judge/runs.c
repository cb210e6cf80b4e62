#include "tools/judge/runs.h"

#include "tools/writing/wording.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SETTING "setting."

/* Runs differ greatly in length if one has over this many times another's frames, and time too.
 * One of the two alone is no sign: a test may run for so many frames, or for so many seconds. */
#define MAX_LENGTH_RATIO 1.5
/* The same, where it holds between every run of one side and every run of the other, and there
 * are too many such pairs for chance. */
#define MAX_SIDE_LENGTH_RATIO 1.1
enum { MIN_PAIRS = 9 };

/* ---- Reading ---- */

static bool note_start_up(kerf_runs *runs, const kerf_run *run)
{
    return run->evidence.guessed_frames == 0 ||
           kerf_sentences_add(
               runs->context, &runs->notes,
               "%s: Frames that look like start-up, which the figures leave out: %u.", run->file,
               run->evidence.guessed_frames);
}

static bool note_run(kerf_runs *runs, const kerf_log *log, kerf_run_side side)
{
    kerf_context *context = runs->context;
    bool ok = log->verdict != KERF_VERDICT_UNKNOWN ||
              kerf_sentences_add(context, &runs->notes,
                                 "Contention was not measured, so other programs may have "
                                 "changed these times.");
    for (uint32_t i = 0; ok && i < log->notes.count; i++) {
        ok =
            kerf_sentences_add(context, &runs->notes, "%s: %s", context->file, log->notes.items[i]);
    }
    for (uint32_t i = 0; ok && i < runs->all.count; i++) {
        const kerf_run *other = &runs->all.items[i];
        ok = other->side != side || strcmp(other->file, context->file) != 0 ||
             kerf_sentences_add(context, &runs->notes,
                                "%s is given more than once, which hides how much runs vary.",
                                other->file);
    }
    return ok;
}

static void measure_length(const kerf_profile *profile, kerf_run *run)
{
    const kerf_frame_profile *frames = &profile->frames;
    if (frames->stream) {
        const kerf_log_frame *first = &frames->stream->frames.items[frames->range.first];
        run->steps = frames->range.count;
        run->ms =
            (double)(first[frames->range.count - 1].end_ns - (first->end_ns - first->interval_ns)) /
            1e6;
        return;
    }
    for (uint32_t i = 0; i < profile->zones.count; i++) {
        kerf_cost cost = kerf_zone_cost(&profile->zones.items[i]);
        run->steps += (double)cost.count;
        run->ms += cost.self_ms;
    }
}

static bool keep_run(kerf_runs *runs, kerf_profile *profile, kerf_run_side side)
{
    kerf_context *context = runs->context;
    kerf_log *log = &profile->log;
    const char *rows = log->bench.count > 0      ? "bench records"
                       : log->streams.count == 0 ? "no frames"
                       : log->is_sampled         ? "samples"
                                                 : "frames";
    kerf_run run = {context->file, side, log->verdict, log->source,
                    .evidence = kerf_evidence_of(profile, &profile->frames)};
    measure_length(profile, &run);
    if (!KERF_APPEND(context, &runs->all, run)) {
        return false;
    }
    log->source = (kerf_source){0};
    runs->counts[side]++;
    kerf_source *facts = &runs->all.items[runs->all.count - 1].source;
    return kerf_allocated(context,
                          kerf_source_set_fact(context->allocator, facts, "contents", rows)) &&
           note_start_up(runs, &run);
}

bool kerf_runs_add(kerf_runs *runs, const char *file, kerf_run_side side, kerf_run_sink *sink,
                   void *user)
{
    kerf_profile profile;
    runs->context->file = file;
    /* A run that failed is never judged, so it need not be clear which of its streams is meant. */
    bool is_added = kerf_profile_read(&profile, runs->context, runs->options) &&
                    (kerf_log_ending(&profile.log) == KERF_ENDED_BADLY ||
                     kerf_log_expect_one_stream(&profile.log));
    bool has_guess = profile.frames.range.guessed > 0;
    is_added = is_added && sink(user, &profile, side, KERF_WITHOUT_GUESSED) &&
               (has_guess || sink(user, &profile, side, KERF_WITH_GUESSED)) &&
               note_run(runs, &profile.log, side) && keep_run(runs, &profile, side);
    kerf_profile_release(&profile);
    if (is_added && has_guess) {
        kerf_profile_options options = *runs->options;
        options.counts_guessed_start_up = true;
        is_added = kerf_profile_read(&profile, runs->context, &options) &&
                   sink(user, &profile, side, KERF_WITH_GUESSED);
        kerf_profile_release(&profile);
    }
    runs->context->file = NULL;
    return is_added;
}

void kerf_runs_release(kerf_runs *runs)
{
    const kerf_allocator *allocator = runs->context->allocator;
    for (uint32_t i = 0; i < runs->all.count; i++) {
        kerf_source_release(allocator, &runs->all.items[i].source);
    }
    KERF_RELEASE(allocator, &runs->all);
    kerf_sentences_release(allocator, &runs->notes);
}

const char *kerf_runs_fact(const kerf_runs *runs, kerf_run_side side, const char *key)
{
    for (uint32_t i = 0; i < runs->all.count; i++) {
        if (runs->all.items[i].side == side) {
            return kerf_source_fact(&runs->all.items[i].source, key);
        }
    }
    return NULL;
}

bool kerf_runs_mix_cpu_times(const kerf_runs *runs)
{
    bool has_first = false, has_later = false;
    for (uint32_t i = 0; i < runs->all.count; i++) {
        const kerf_source *facts = &runs->all.items[i].source;
        const char *version = kerf_source_fact(facts, "meter_version");
        bool is_later = version && strcmp(version, "1") != 0;
        has_first |= !is_later && kerf_source_fact(facts, "level");
        has_later |= is_later;
    }
    return has_first && has_later;
}

bool kerf_verdict_spoils_times(kerf_verdict verdict)
{
    return verdict == KERF_VERDICT_CONTENDED || verdict == KERF_VERDICT_INSTRUMENTED;
}

/* ---- Conditions ---- */

static bool is_condition(const char *key)
{
    static const char *const patterns[] = {"contents", "column",    "level",    "throttle",
                                           "preload",  "machine.%", "setting.%"};
    for (size_t i = 0; i < KERF_COUNT_OF(patterns); i++) {
        if (kerf_text_matches(key, patterns[i])) {
            return true;
        }
    }
    return false;
}

static const char *short_name(const char *key)
{
    return key + (kerf_text_matches(key, SETTING "%") ? strlen(SETTING) : 0);
}

static bool is_varied(const kerf_runs *runs, const char *key)
{
    for (const char *const *name = runs->varied; name && *name; name++) {
        if (strcmp(*name, key) == 0 || strcmp(*name, short_name(key)) == 0 ||
            (strcmp(*name, "machine") == 0 && kerf_text_matches(key, "machine.%"))) {
            return true;
        }
    }
    return false;
}

/* `other` is NULL where a run does not state it. */
static bool agree(const char *key, const char *value, const char *other)
{
    if (!other) {
        return strcmp(key, "throttle") == 0  ? strcmp(value, "1") == 0
               : strcmp(key, "preload") == 0 ? strcmp(value, "false") == 0
                                             : short_name(key) == key;
    }
    /* What the system keeps for itself changes from boot to boot. */
    if (strcmp(key, "machine.memory_bytes") == 0) {
        return fabs(strtod(value, NULL) - strtod(other, NULL)) <= strtod(value, NULL) / 20;
    }
    return strcmp(value, other) == 0;
}

static bool check_fact(const kerf_runs *runs, const kerf_run *run, const kerf_fact *fact,
                       kerf_sentences *mismatches)
{
    bool may_vary = is_varied(runs, fact->key);
    for (const kerf_run *other = runs->all.items; other < runs->all.items + runs->all.count;
         other++) {
        const char *value = kerf_source_fact(&other->source, fact->key);
        if ((other->side == run->side || !may_vary) && !agree(fact->key, fact->value, value)) {
            const char *name = short_name(fact->key);
            bool is_across = other->side != run->side;
            return (value && other < run) ||
                   kerf_sentences_add(runs->context, mismatches,
                                      "The runs differ in %.80s%s: %.200s against %.200s.%s%.80s%s",
                                      name, is_across ? "" : " within one side", fact->value,
                                      value ? value : "none stated",
                                      is_across ? " If that is the point, add --vary " : "",
                                      is_across ? name : "", is_across ? "." : "");
        }
    }
    return true;
}

bool kerf_runs_find_mismatches(const kerf_runs *runs, kerf_sentences *mismatches)
{
    for (uint32_t r = 0; r < runs->all.count; r++) {
        const kerf_run *run = &runs->all.items[r];
        for (uint32_t i = 0; i < run->source.facts.count; i++) {
            const kerf_fact *fact = &run->source.facts.items[i];
            if (is_condition(fact->key) && !check_fact(runs, run, fact, mismatches)) {
                return false;
            }
        }
    }
    return true;
}

/* ---- Evidence ---- */

static bool is_longer(const kerf_run *run, const kerf_run *other, double ratio)
{
    return run->steps > ratio * other->steps && run->ms > ratio * other->ms;
}

static void check_lengths(const kerf_runs *runs, kerf_evidence *evidence)
{
    const kerf_run *end = runs->all.items + runs->all.count;
    uint64_t pairs = (uint64_t)runs->counts[KERF_BASE] * runs->counts[KERF_NEW],
             leads[KERF_RUN_SIDES] = {0};
    for (const kerf_run *longer = runs->all.items; longer < end; longer++) {
        for (const kerf_run *shorter = runs->all.items; shorter < end; shorter++) {
            bool leads_side =
                longer->side != shorter->side && is_longer(longer, shorter, MAX_SIDE_LENGTH_RATIO);
            leads[longer->side] += leads_side;
            if (is_longer(longer, shorter, MAX_LENGTH_RATIO) ||
                (leads_side && leads[longer->side] == pairs && pairs >= MIN_PAIRS)) {
                kerf_evidence_add_flaw(
                    evidence, KERF_UNEVEN,
                    "the runs differ greatly in length: %.100s has %s, and %.100s has %s. "
                    "Give --to, or if that is the point, --vary length",
                    longer->file, kerf_format_ms(longer->ms).text, shorter->file,
                    kerf_format_ms(shorter->ms).text);
            }
        }
    }
}

kerf_evidence kerf_runs_evidence(const kerf_runs *runs)
{
    kerf_evidence all = {0};
    for (uint32_t i = 0; i < runs->all.count; i++) {
        const kerf_run *run = &runs->all.items[i];
        kerf_evidence_add_flaw(&all, run->evidence.flaw, "%.150s: %.240s", run->file,
                               run->evidence.reason);
        if (run->evidence.guessed_ms >= all.guessed_ms) {
            all.guessed_frames = run->evidence.guessed_frames;
            all.guessed_ms = run->evidence.guessed_ms;
        }
    }
    all.starts_with_file = true;
    if (runs->counts[KERF_BASE] > 0 && !is_varied(runs, "length")) {
        check_lengths(runs, &all);
    }
    return all;
}
