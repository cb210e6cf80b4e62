/* What a report opens with. */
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

kerf_ruling kerf_report_budget(const kerf_profile *profile, const kerf_frame_profile *frames,
                               kerf_buffer *out)
{
    kerf_ruling ruling;
    out->failed |= !kerf_rule_on_budget(profile, frames, &ruling);
    return ruling;
}

const char *kerf_report_budget_word(kerf_outcome outcome)
{
    static const char *const words[] = {"held", "inconclusive", "missed"};
    return words[outcome];
}

static void put_verdict(const kerf_log *log, kerf_sheet *sheet)
{
    static const char *const meanings[] = {
        [KERF_VERDICT_UNKNOWN] = "Whether other programs slowed this run was not measured",
        [KERF_VERDICT_CLEAN] = "No other program slowed this run",
        [KERF_VERDICT_CONTENDED] =
            "Other programs took CPU time from this run, so its times are too long",
        [KERF_VERDICT_INSTRUMENTED] =
            "The meter was at its detail level or also fed Tracy, so the times are too long"};
    const char *competitors = kerf_source_info(&log->facts, "contention.cpu_users");
    const char *throttle = kerf_source_info(&log->facts, "throttle");
    bool has_competitors = log->verdict == KERF_VERDICT_CONTENDED && competitors && *competitors;
    bool is_throttled = throttle && strcmp(throttle, "1") != 0;
    kerf_sheet_item(sheet, "Verdict: %s. %s%s%s.%s%s%s%s", kerf_verdict_text(log->verdict),
                    meanings[log->verdict], has_competitors ? ": " : "",
                    has_competitors ? competitors : "", is_throttled ? " It was throttled " : "",
                    is_throttled ? throttle : "", is_throttled ? " times." : "",
                    log->is_complete ? "" : " It is incomplete.");
}

static void put_budget(const kerf_profile *profile, kerf_sheet *sheet)
{
    const kerf_frame_profile *frames = &profile->frames;
    const kerf_times *times = &frames->ms[KERF_INTERVAL];
    kerf_ruling ruling = kerf_report_budget(profile, frames, sheet->out);
    kerf_sheet_item(
        sheet, "Budget of %s: %s%s%s. %s of %s %s were late; the mean is %s, and p99 %s.",
        kerf_say_ms(profile->options.budget_ms).text, kerf_report_budget_word(ruling.outcome),
        *ruling.reason ? ", since " : "", ruling.reason, kerf_say_count(frames->late_count).text,
        kerf_say_count(frames->window.count).text, profile->log.is_sampled ? "samples" : "frames",
        kerf_say_ms(kerf_times_mean(times)).text,
        kerf_say_ms(kerf_times_percentile(times, 99)).text);
}

static void add_share(char *text, size_t size, const char *name, double share)
{
    size_t used = strlen(text);
    if (share >= 0.005) {
        snprintf(text + used, size - used, "%s%.60s %s", used > 0 ? ", " : "", name,
                 kerf_say_percent(share).text);
    }
}

static void put_owners(const kerf_profile *profile, kerf_sheet *sheet)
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
        kerf_sheet_item(sheet, "%s: %s.", has_frames ? "The frame's time" : "Self time", text);
    }
}

static void put_window(const kerf_profile *profile, kerf_sheet *sheet)
{
    const kerf_frame_profile *frames = &profile->frames;
    const kerf_window *window = &frames->window;
    if (profile->log.streams.count > 1) {
        kerf_sheet_item(sheet, "This is about %s, one of %u streams. Pick another with --stream.",
                        frames->stream->name, profile->log.streams.count);
    }
    bool is_given = strcmp(window->origin, "given") == 0;
    if ((is_given ? 0 : window->first) + window->count < frames->stream->frames.count) {
        kerf_sheet_item(sheet, "Only the frames from %.3f s to %.3f s are counted.",
                        kerf_frame_time_s(frames->stream, window->first),
                        kerf_frame_time_s(frames->stream, window->first + window->count - 1));
    }
    if (!is_given && window->first > 0) {
        kerf_sheet_item(sheet, "Start-up is left out: %s frame%s in %s, %s. --all counts it.",
                        kerf_say_count(window->first).text, window->first == 1 ? "" : "s",
                        kerf_say_ms(frames->start_up_ms).text,
                        strcmp(window->origin, "marked") == 0 ? "as the program marked it"
                        : window->guessed > 0                 ? "guessed from the frame times"
                                                              : "which began with the meter");
    }
}

void kerf_report_answer(const kerf_profile *profile, kerf_sheet *sheet)
{
    const kerf_log *log = &profile->log;
    put_verdict(log, sheet);
    if (profile->frames.stream) {
        put_budget(profile, sheet);
    } else if (log->bench.count == 0) {
        kerf_sheet_item(sheet, "It has no frames, and covers %s.",
                        kerf_say_ms((double)(log->end_ns - log->start_ns) / 1e6).text);
        kerf_evidence evidence = kerf_evidence_of(profile, &profile->frames);
        if (evidence.flaw != KERF_FLAWLESS) {
            kerf_sheet_item(sheet, "No limit can pass on it, since %s.", evidence.reason);
        }
    }
    put_owners(profile, sheet);
    if (profile->frames.stream) {
        put_window(profile, sheet);
    } else if (log->frameless.count > 1) {
        kerf_sheet_item(sheet, "The figures of %u programs are added up. Pick one with --stream.",
                        log->frameless.count);
    }
    kerf_sentences_list(&log->notes, sheet);
    if (profile->findings.count > 0) {
        kerf_sheet_heading(sheet, "What to mend, the costliest first");
        kerf_sheet_table(sheet, ">Cost|Finding");
    }
    for (uint32_t i = 0; i < profile->findings.count; i++) {
        kerf_sheet_cell(sheet, kerf_say_ms(profile->findings.items[i].cost_ms).text);
        kerf_sheet_cell(sheet, profile->findings.items[i].text);
    }
}
