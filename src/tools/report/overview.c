/* The start of a report: the verdict, the budget, where the time went, and the findings. */
#include "tools/report/report.h"
#include "tools/writing/wording.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { NAMED_OWNERS = 4 };

const char *kerf_report_owner(const char *owner)
{
    return *owner ? owner : "(no owner)";
}

const char *kerf_report_file_name(const kerf_profile *profile)
{
    return kerf_file_name(profile->log.context->file);
}

const char *kerf_report_budget_word(kerf_outcome outcome)
{
    static const char *const words[] = {"held", "inconclusive", "missed"};
    return words[outcome];
}

static void put_verdict(const kerf_log *log, kerf_printer *printer)
{
    static const char *const meanings[] = {
        [KERF_VERDICT_UNKNOWN] = "Whether other programs slowed this run was not measured",
        [KERF_VERDICT_CLEAN] = "No other program slowed this run",
        [KERF_VERDICT_CONTENDED] =
            "Other programs took CPU time from this run, so its times are too long",
        [KERF_VERDICT_INSTRUMENTED] =
            "The meter was at its detail level or also fed Tracy, so the times are too long"};
    const char *competitors = kerf_source_fact(&log->source, "contention.cpu_users");
    const char *throttle = kerf_source_fact(&log->source, "throttle");
    bool has_competitors = log->verdict == KERF_VERDICT_CONTENDED && competitors && *competitors;
    bool is_throttled = throttle && strcmp(throttle, "1") != 0;
    const char *meaning = kerf_source_fact(&log->source, "sample_period_ns")
                              ? "Its stacks were sampled, so the times are a little too long"
                              : meanings[log->verdict];
    kerf_print(printer, KERF_BULLET, "Verdict: %s. %s%s%s.%s%s%s%s",
               kerf_verdict_text(log->verdict), meaning, has_competitors ? ": " : "",
               has_competitors ? competitors : "", is_throttled ? " It was throttled " : "",
               is_throttled ? throttle : "", is_throttled ? " times." : "",
               log->is_complete ? "" : " It is incomplete.");
}

static void put_budget(const kerf_profile *profile, const kerf_judgement *budget,
                       kerf_printer *printer)
{
    const kerf_frame_profile *frames = &profile->frames;
    const kerf_times *times = &frames->ms[KERF_INTERVAL];
    kerf_print(
        printer, KERF_BULLET,
        "Budget of %s: %s%s%s. %s of %s %s were late; the mean is %s, and p99 %s.",
        kerf_format_ms(profile->options.budget_ms).text, kerf_report_budget_word(budget->outcome),
        *budget->reason ? ", since " : "", budget->reason,
        kerf_format_count(frames->late_count).text, kerf_format_count(frames->range.count).text,
        profile->log.is_sampled ? "samples" : "frames", kerf_format_ms(kerf_times_mean(times)).text,
        kerf_format_ms(kerf_times_percentile(times, 99)).text);
}

static void add_share(char *text, size_t size, const char *name, double share)
{
    size_t used = strlen(text);
    if (share >= 0.005) {
        snprintf(text + used, size - used, "%s%.60s %s", used > 0 ? ", " : "", name,
                 kerf_format_percent(share).text);
    }
}

static void put_owners(const kerf_profile *profile, kerf_printer *printer)
{
    bool has_frames = profile->frames.stream != NULL;
    double whole_ms = profile->frames.ms[KERF_INTERVAL].sum;
    for (uint32_t i = 0; !has_frames && i < profile->owners.count; i++) {
        whole_ms += profile->owners.items[i].elsewhere_ms;
    }
    char text[512] = "";
    for (uint32_t i = 0; i < KERF_MIN(profile->owners.count, NAMED_OWNERS); i++) {
        const kerf_owner_profile *owner = &profile->owners.items[i];
        add_share(text, sizeof text, kerf_report_owner(owner->name),
                  (has_frames ? owner->in_frames_ms : owner->elsewhere_ms) / whole_ms);
    }
    add_share(text, sizeof text, "in no zone", profile->no_zone_ms / whole_ms);
    if (*text) {
        kerf_print(printer, KERF_BULLET, "%s: %s.", has_frames ? "The frame's time" : "Self time",
                   text);
    }
}

static void put_functions(const kerf_profile *profile, kerf_printer *printer)
{
    char text[512] = "";
    for (uint32_t i = 0; i < KERF_MIN(profile->functions.count, NAMED_OWNERS); i++) {
        const kerf_function_profile *function = &profile->functions.items[i];
        add_share(text, sizeof text, function->name, kerf_sample_share(profile, function->self));
    }
    if (*text) {
        kerf_print(printer, KERF_BULLET, "Time on a processor: %s.", text);
    }
}

static void put_range(const kerf_profile *profile, kerf_printer *printer)
{
    const kerf_frame_profile *frames = &profile->frames;
    const kerf_frame_range *range = &frames->range;
    if (profile->log.streams.count > 1) {
        kerf_print(printer, KERF_BULLET,
                   "This is about %s, one of %u streams. Pick another with --stream.",
                   frames->stream->name, profile->log.streams.count);
    }
    bool is_given = strcmp(range->origin, "given") == 0;
    if ((is_given ? 0 : range->first) + range->count < frames->stream->frames.count) {
        kerf_print(printer, KERF_BULLET, "Only the frames from %.3f s to %.3f s are counted.",
                   kerf_frame_time_s(frames->stream, range->first),
                   kerf_frame_time_s(frames->stream, range->first + range->count - 1));
    }
    if (!is_given && range->first > 0) {
        kerf_print(printer, KERF_BULLET,
                   "Start-up is left out: %s frame%s in %s, %s. --all counts it.",
                   kerf_format_count(range->first).text, range->first == 1 ? "" : "s",
                   kerf_format_ms(frames->start_up_ms).text,
                   strcmp(range->origin, "marked") == 0 ? "as the program marked it"
                   : range->guessed > 0                 ? "guessed from the frame times"
                                                        : "which began with the meter");
    }
}

void kerf_report_overview(const kerf_profile *profile, const kerf_judgement *budget,
                          kerf_printer *printer)
{
    const kerf_log *log = &profile->log;
    put_verdict(log, printer);
    if (profile->frames.stream) {
        put_budget(profile, budget, printer);
    } else if (log->bench.count == 0) {
        kerf_print(printer, KERF_BULLET, "It has no frames, and covers %s.",
                   kerf_format_ms((double)(log->end_ns - log->start_ns) / 1e6).text);
        kerf_evidence evidence = kerf_evidence_of(profile, &profile->frames);
        if (evidence.flaw != KERF_FLAWLESS) {
            kerf_print(printer, KERF_BULLET, "No limit can pass on it, since %s.", evidence.reason);
        }
    }
    put_owners(profile, printer);
    put_functions(profile, printer);
    if (profile->frames.stream) {
        put_range(profile, printer);
    } else if (log->frameless.count > 1) {
        kerf_print(printer, KERF_BULLET,
                   "The figures of %u programs are added up. Pick one with --stream.",
                   log->frameless.count);
    }
    kerf_sentences_print(&log->notes, printer);
    if (profile->findings.count > 0) {
        kerf_print(printer, KERF_HEADING, "What to mend, the costliest first");
        kerf_print_table(printer, ">Cost|Finding");
    }
    for (uint32_t i = 0; i < profile->findings.count; i++) {
        kerf_print_cell(printer, kerf_format_ms(profile->findings.items[i].cost_ms).text);
        kerf_print_cell(printer, profile->findings.items[i].text);
    }
}
