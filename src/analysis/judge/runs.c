#include "analysis/judge/runs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SETTING "setting."

/* As Linux numbers them, where captures with a signal are recorded. */
enum { INTERRUPT_SIGNAL = 2, TERMINATE_SIGNAL = 15 };

/* ---- Reading ---- */

const char *kerf_early_end(const kerf_log *log)
{
    const char *stated = kerf_source_info(&log->facts, "signal");
    long number = stated ? strtol(stated, NULL, 10) : 0;
    /* These two are how people end a run. */
    if (number != 0 && number != INTERRUPT_SIGNAL && number != TERMINATE_SIGNAL) {
        return "the program died of a signal";
    }
    /* Other tools' logs end abruptly as a matter of course. An exported trace names its level. */
    bool is_capture = strcmp(log->format, "capture") == 0 || kerf_source_info(&log->facts, "level");
    bool is_cut = !log->is_complete && is_capture;
    return is_cut ? "the capture is incomplete" : NULL;
}

/* A guess that can hide an early hitch must be seen. A meter's first frame alone is no guess. */
static bool note_start_up(kerf_runs *runs, const kerf_profile *profile)
{
    const kerf_window *window = &profile->frames.window;
    return strcmp(window->origin, "found") != 0 ||
           window->first <= (profile->log.names.count > 0) ||
           kerf_sentences_add(runs->context, &runs->notes,
                              "%s: Frames taken for start-up, which only --all counts: %u.",
                              runs->context->file, window->first);
}

static bool note_run(kerf_runs *runs, const kerf_log *log, kerf_party party)
{
    kerf_context *context = runs->context;
    bool fits = log->verdict != KERF_VERDICT_UNKNOWN ||
                kerf_sentences_add(context, &runs->notes,
                                   "Contention was not measured, so other programs may have "
                                   "changed these times.");
    for (uint32_t i = 0; fits && i < log->notes.count; i++) {
        fits =
            kerf_sentences_add(context, &runs->notes, "%s: %s", context->file, log->notes.items[i]);
    }
    for (uint32_t i = 0; fits && i < runs->all.count; i++) {
        const kerf_run *other = &runs->all.items[i];
        fits = other->party != party || strcmp(other->file, context->file) != 0 ||
               kerf_sentences_add(context, &runs->notes,
                                  "%s is given more than once, which hides how much runs vary.",
                                  other->file);
    }
    return fits;
}

static bool keep_run(kerf_runs *runs, kerf_log *log, kerf_party party)
{
    kerf_context *context = runs->context;
    const kerf_allocator *allocator = context->allocator;
    const char *rows = log->bench.count > 0      ? "bench records"
                       : log->streams.count == 0 ? "no frames"
                       : log->is_sampled         ? "samples"
                                                 : "frames";
    kerf_run run = {context->file, party, log->verdict, log->facts, kerf_early_end(log)};
    if (!run.flaw && log->has_lost_events && log->streams.count == 0) {
        run.flaw = "events were lost";
    }
    if (!kerf_allocated(context, KERF_PUSH(allocator, &runs->all, run))) {
        return false;
    }
    log->facts = (kerf_source){0};
    runs->counts[party]++;
    return kerf_allocated(context, kerf_source_set_info(allocator,
                                                        &runs->all.items[runs->all.count - 1].facts,
                                                        "contents", rows));
}

bool kerf_runs_add(kerf_runs *runs, const char *file, kerf_party party, kerf_run_sink *sink,
                   void *user)
{
    kerf_profile profile;
    runs->context->file = file;
    bool is_added = kerf_profile_read(&profile, runs->context, runs->options) &&
                    kerf_log_expect_one_stream(&profile.log) && sink(user, &profile, party) &&
                    note_run(runs, &profile.log, party) && note_start_up(runs, &profile) &&
                    keep_run(runs, &profile.log, party);
    kerf_profile_release(&profile);
    runs->context->file = NULL;
    return is_added;
}

void kerf_runs_release(kerf_runs *runs)
{
    const kerf_allocator *allocator = runs->context->allocator;
    for (uint32_t i = 0; i < runs->all.count; i++) {
        kerf_source_release(allocator, &runs->all.items[i].facts);
    }
    KERF_RELEASE(allocator, &runs->all);
    kerf_sentences_release(allocator, &runs->notes);
}

const char *kerf_runs_fact(const kerf_runs *runs, kerf_party party, const char *key)
{
    for (uint32_t i = 0; i < runs->all.count; i++) {
        if (runs->all.items[i].party == party) {
            return kerf_source_info(&runs->all.items[i].facts, key);
        }
    }
    return NULL;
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
        const char *value = kerf_source_info(&other->facts, fact->key);
        if ((other->party == run->party || !may_vary) && !agree(fact->key, fact->value, value)) {
            const char *name = short_name(fact->key);
            bool is_across = other->party != run->party;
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
        for (uint32_t i = 0; i < run->facts.info.count; i++) {
            const kerf_fact *fact = &run->facts.info.items[i];
            if (is_condition(fact->key) && !check_fact(runs, run, fact, mismatches)) {
                return false;
            }
        }
    }
    return true;
}
