#include "tools/judge/figures.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <zstd.h>

enum { ZSTD_LEVEL = 19 };

static const kerf_measure absent = {NAN, "the run does not have it", .worst = NAN};

static bool equal(const char *text, const char *other)
{
    return strcmp(text, other) == 0;
}

static kerf_measure known(double value)
{
    return isnan(value) ? absent : (kerf_measure){value, .worst = value};
}

static kerf_measure unknown(const char *why)
{
    return (kerf_measure){NAN, why, .worst = NAN};
}

/* Of "pNN" or "max", followed by `unit`. NAN: it is neither. */
static double percent_of(const char *field, const char *unit)
{
    double percent = 100;
    const char *end = strncmp(field, "max", 3) == 0 ? field + 3 : NULL;
    if (*field == 'p') {
        end = kerf_parse_number(field + 1, field + strlen(field), &percent);
    }
    return end && equal(end, unit) && percent > 0 && percent <= 100 ? percent : NAN;
}

/* ---- Each family: `field` is what follows the dot ---- */

/* The frames that lack this time, and the log says should have it. A meter has no GPU time for a
 * frame in which the GPU did nothing. */
static uint64_t count_missing(const kerf_profile *profile, kerf_clock_kind clock)
{
    const kerf_frame_profile *frames = &profile->frames;
    uint32_t empty_cells = frames->range.count - frames->ms[clock].sorted.count;
    return frames->missing_count + (profile->log.is_from_meter ? 0 : empty_cells);
}

static kerf_measure measure_clock(const kerf_profile *profile, kerf_clock_kind clock,
                                  const char *field)
{
    const kerf_times *times = &profile->frames.ms[clock];
    uint32_t count = times->sorted.count;
    if (count == 0) {
        return absent;
    }
    uint64_t missing = count_missing(profile, clock);
    double percent = percent_of(field, "_ms");
    kerf_measure measured =
        known(isnan(percent) ? kerf_times_mean(times) : kerf_times_percentile(times, percent));
    if (!isnan(percent)) {
        uint64_t rank = kerf_rank_of(percent, count + missing);
        measured.worst = rank <= count ? times->sorted.items[rank - 1] : INFINITY;
    }
    /* The evidence speaks for whole frames that are missing. */
    uint64_t empty_cells = missing - profile->frames.missing_count;
    bool is_sparse =
        empty_cells > 1 && 100 * empty_cells > KERF_MAX_STRAY_PERCENT * (count + empty_cells);
    measured.caveat = is_sparse ? "too many frames do not have it" : NULL;
    return measured;
}

static kerf_measure measure_frame(const kerf_profile *profile, const char *field,
                                  const char *subject)
{
    (void)subject;
    const kerf_times *times = &profile->frames.ms[KERF_INTERVAL];
    double missing = (double)profile->frames.missing_count;
    if (!profile->frames.stream) {
        return absent;
    }
    if (equal(field, "count")) {
        return known(profile->frames.range.count);
    }
    if (equal(field, "hitches")) {
        return (kerf_measure){profile->hitch_count, .worst = profile->hitch_count + missing};
    }
    bool is_rate = equal(field, "low_1_percent_fps");
    if (!is_rate && !kerf_text_matches(field, "slowest%")) {
        return measure_clock(profile, KERF_INTERVAL, field);
    }
    kerf_measure slowest = known(
        is_rate ? kerf_times_low_fps(times, 1)
                : kerf_times_slowest_mean(times, equal(field, "slowest_5_percent_ms") ? 5 : 1));
    slowest.worst = missing == 0 ? slowest.value : is_rate ? 0 : INFINITY;
    return slowest;
}

static kerf_measure measure_cpu(const kerf_profile *profile, const char *field, const char *subject)
{
    (void)subject;
    return measure_clock(profile, KERF_CPU, field);
}

static kerf_measure measure_gpu(const kerf_profile *profile, const char *field, const char *subject)
{
    (void)subject;
    return measure_clock(profile, KERF_GPU, field);
}

/* If the log shows the program's end, the open zones ended with it. Otherwise they may have gone
 * on. */
static const char *zone_caveat(const kerf_profile *profile, const kerf_zone_profile *zone)
{
    bool may_go_on = zone->open.count > 0 && kerf_log_ending(&profile->log) == KERF_ENDING_UNKNOWN;
    return may_go_on ? "a call was still open when the log ended" : NULL;
}

static double zone_percentile(const kerf_zone_profile *zone, double percent)
{
    double ms = kerf_histogram_percentile(kerf_zone_histogram(zone), percent, 1);
    /* A zone may run both in frames and on workers. The slower counts, unless it is too rare. */
    const kerf_histogram *calls = &zone->elsewhere_call_ms;
    if (100 * (double)calls->count >
        (100 - percent) * (double)(calls->count + zone->frame_total_ms.count)) {
        ms = fmax(ms, kerf_histogram_percentile(calls, percent, 1));
    }
    uint64_t ended = kerf_zone_histogram(zone)->count;
    if (kerf_rank_of(percent, ended + zone->open.count) > ended) {
        ms = fmax(ms, zone->longest_open_ms);
    }
    return percent == 100 ? fmax(ms, zone->longest_call_ms) : ms;
}

/* A percentile is in doubt only if it would fall on an open call, were those the slowest. */
static kerf_measure measure_zone_percentile(const kerf_profile *profile,
                                            const kerf_zone_profile *zone, double percent)
{
    kerf_measure measured = known(zone_percentile(zone, percent));
    double ended = (double)kerf_zone_histogram(zone)->count;
    double raised = percent * (ended + (double)zone->open.count) / ended;
    if (zone_caveat(profile, zone) && raised <= 100) {
        measured.worst = zone_percentile(zone, raised);
    } else {
        measured.caveat = zone_caveat(profile, zone);
    }
    return measured;
}

static kerf_measure measure_zone_sum(const kerf_profile *profile, const kerf_zone_profile *zone,
                                     const char *field)
{
    kerf_cost cost = kerf_zone_cost(zone);
    double calls = (double)(cost.count + zone->open.count);
    double sum = equal(field, "calls")     ? calls
                 : equal(field, "self_ms") ? cost.self_ms + zone->open.self_ms
                                           : cost.total_ms + zone->open.total_ms;
    kerf_measure measured = known(kerf_per_frame(profile, sum));
    measured.caveat = zone_caveat(profile, zone);
    measured.per_call = profile->frames.stream || calls == 0 ? 0 : sum / calls;
    return measured;
}

/* Zones of one name with different owners add up, and their slowest percentile counts. */
static kerf_measure measure_zone(const kerf_profile *profile, const char *field,
                                 const char *subject)
{
    kerf_measure all = absent;
    double percent = percent_of(field, "_ms");
    for (uint32_t i = 0; i < profile->zones.count; i++) {
        const kerf_zone_profile *zone = &profile->zones.items[i];
        if (!equal(zone->name->text, subject) || (!kerf_zone_ran(zone) && zone->open.count == 0)) {
            continue;
        }
        kerf_measure one = isnan(percent) ? measure_zone_sum(profile, zone, field)
                                          : measure_zone_percentile(profile, zone, percent);
        if (!isnan(all.value)) {
            one.value = isnan(percent) ? one.value + all.value : fmax(one.value, all.value);
            one.worst = isnan(percent) ? one.value : fmax(one.worst, all.worst);
            one.caveat = one.caveat ? one.caveat : all.caveat;
        }
        all = one;
    }
    return all;
}

static kerf_measure measure_owner(const kerf_profile *profile, const char *field,
                                  const char *subject)
{
    (void)field;
    double sum = NAN;
    const char *caveat = NULL;
    for (uint32_t i = 0; i < profile->zones.count; i++) {
        const kerf_zone_profile *zone = &profile->zones.items[i];
        if (kerf_text_same(zone->name->tag, subject, SIZE_MAX)) {
            sum = fmax(sum, 0) +
                  kerf_per_frame(profile, kerf_zone_cost(zone).self_ms + zone->open.self_ms);
            caveat = caveat ? caveat : zone_caveat(profile, zone);
        }
    }
    return isnan(sum) ? absent : (kerf_measure){sum, caveat, .worst = sum};
}

static kerf_measure measure_timed(const kerf_timed_profile *timed, uint32_t count,
                                  const char *field, const char *subject)
{
    for (const kerf_timed_profile *at = timed; count-- > 0; at++) {
        if (equal(at->name->text, subject)) {
            return known(equal(field, "first_ms") ? at->first_ms
                         : equal(field, "mean_ms")
                             ? kerf_histogram_mean(&at->ms)
                             : kerf_histogram_percentile(&at->ms, percent_of(field, "_ms"), 0));
        }
    }
    return absent;
}

static kerf_measure measure_span(const kerf_profile *profile, const char *field,
                                 const char *subject)
{
    return measure_timed(profile->spans.items, profile->spans.count, field, subject);
}

static kerf_measure measure_pass(const kerf_profile *profile, const char *field,
                                 const char *subject)
{
    return measure_timed(profile->passes.items, profile->passes.count, field, subject);
}

/* What a program frees as it exits must not hide what it piled up in its frames. */
static double growth_of(const kerf_counter_profile *gauge)
{
    return fmax(gauge->change, gauge->at_last_frame - gauge->held.first);
}

static kerf_measure read_counter(const kerf_counter_profile *counter, const char *field)
{
    if (counter->availability == KERF_UNAVAILABLE) {
        return unknown("it was unavailable");
    }
    bool is_gauge = counter->name->kind == KERF_FIGURE_GAUGE;
    if (is_gauge ? equal(field, "count") : equal(field, "alive") || equal(field, "growth_bytes")) {
        return unknown(is_gauge ? "it is a gauge, and no count" : "it is no gauge");
    }
    bool is_change = equal(field, "total") || equal(field, "change") || equal(field, "alive") ||
                     equal(field, "growth_bytes");
    if (is_gauge && is_change && isnan(counter->change) && !isnan(counter->last)) {
        return unknown("it was read only once: mark frames to see it change");
    }
    double percent = percent_of(field, "");
    kerf_measure read =
        known(!isnan(percent)         ? kerf_histogram_percentile(&counter->per_frame, percent, 0)
              : equal(field, "mean")  ? kerf_histogram_mean(&counter->per_frame)
              : equal(field, "peak")  ? counter->peak
              : equal(field, "last")  ? counter->last
              : equal(field, "count") ? (isnan(counter->change) ? NAN : counter->quiet_sum)
              : equal(field, "growth_bytes") ? growth_of(counter)
                                             : counter->change);
    read.caveat = counter->is_saturated ? "it saturated" : read.caveat;
    return read;
}

static kerf_measure measure_counter(const kerf_profile *profile, const char *field,
                                    const char *subject)
{
    for (uint32_t i = 0; i < profile->counters.count; i++) {
        if (equal(profile->counters.items[i].name->text, subject)) {
            return read_counter(&profile->counters.items[i], field);
        }
    }
    return absent;
}

static kerf_measure measure_quiet(const kerf_profile *profile, const char *field,
                                  const char *subject)
{
    if (profile->frames.quiet_count == 0) {
        return unknown("the run has no quiet frame");
    }
    if (equal(field, "count")) {
        return measure_counter(profile, field, subject);
    }
    double sum = NAN;
    for (uint32_t i = 0; i < profile->zones.count; i++) {
        const kerf_zone_profile *zone = &profile->zones.items[i];
        if (subject ? equal(zone->name->text, subject) : !kerf_is_wait(zone->name->tag)) {
            sum = fmax(sum, 0) + (equal(field, "calls")
                                      ? (double)zone->quiet.count
                                      : zone->quiet.self_ms / profile->frames.quiet_count);
        }
    }
    return known(sum);
}

static kerf_measure measure_heap(const kerf_profile *profile, const char *field,
                                 const char *subject)
{
    kerf_measure sum = unknown("no gauge has \"heap\" in its name");
    for (uint32_t i = 0; !subject && i < profile->counters.count; i++) {
        const kerf_counter_profile *gauge = &profile->counters.items[i];
        if (gauge->name->kind == KERF_FIGURE_GAUGE &&
            kerf_text_matches(gauge->name->text, "%heap%")) {
            kerf_measure one = read_counter(gauge, field);
            sum = isnan(sum.value) || one.value > sum.value ? one : sum;
        }
    }
    return subject ? measure_counter(profile, field, subject) : sum;
}

/* `subject` is SCENARIO, SCENARIO/MODE or SCENARIO/MODE/KERNEL. The kernel is Kerf unless it says.
 */
static kerf_measure measure_bench(const kerf_profile *profile, const char *field,
                                  const char *subject)
{
    kerf_measure found = absent;
    size_t length = strlen(subject);
    for (uint32_t i = 0; i < profile->log.bench.count; i++) {
        const kerf_bench_field *at = &profile->log.bench.items[i];
        if (!equal(at->key, field) || strncmp(at->record, subject, length) != 0) {
            continue;
        }
        if (at->record[length] == 0) {
            return known(at->value);
        }
        if (at->record[length] == '/' && kerf_text_matches(at->record, "%/kerf")) {
            if (!isnan(found.value)) {
                return unknown("it fits several records: say SCENARIO/MODE");
            }
            found = known(at->value);
        }
    }
    return found;
}

/* ---- By name ---- */

typedef enum subject_rule { NO_SUBJECT, MAY_HAVE_SUBJECT, NEEDS_SUBJECT } subject_rule;

typedef struct figure_family {
    const char *prefix;
    const char *fields;    /* each between spaces. NULL: any */
    const char *rank_unit; /* of its percentiles. NULL: it has none */
    subject_rule subject;
    kerf_measure (*measure)(const kerf_profile *profile, const char *field, const char *subject);
} figure_family;

static const figure_family families[] = {
    {"frame.",
     " mean_ms count hitches low_1_percent_fps slowest_1_percent_ms slowest_5_percent_ms ", "_ms",
     NO_SUBJECT, measure_frame},
    {"cpu.", " mean_ms ", "_ms", NO_SUBJECT, measure_cpu},
    {"gpu.", " mean_ms ", "_ms", NO_SUBJECT, measure_gpu},
    {"zone.", " self_ms total_ms calls ", "_ms", NEEDS_SUBJECT, measure_zone},
    {"owner.", " self_ms ", NULL, NEEDS_SUBJECT, measure_owner},
    {"span.", " first_ms mean_ms ", "_ms", NEEDS_SUBJECT, measure_span},
    {"pass.", " mean_ms ", "_ms", NEEDS_SUBJECT, measure_pass},
    {"counter.", " total change mean peak last ", "", NEEDS_SUBJECT, measure_counter},
    {"quiet.", " self_ms calls ", NULL, MAY_HAVE_SUBJECT, measure_quiet},
    {"quiet.", " count ", NULL, NEEDS_SUBJECT, measure_quiet},
    {"heap.", " growth_bytes ", NULL, MAY_HAVE_SUBJECT, measure_heap},
    {"objects.", " alive ", NULL, NEEDS_SUBJECT, measure_counter},
    {"bench.", NULL, NULL, NEEDS_SUBJECT, measure_bench},
    {"file.", " bytes compressed_bytes ", NULL, NEEDS_SUBJECT, NULL}};

static bool has_field(const figure_family *family, const char *field)
{
    size_t length = strlen(field);
    for (const char *at = family->fields; at && at[1]; at = strchr(at + 1, ' ')) {
        if (strcspn(at + 1, " ") == length && strncmp(at + 1, field, length) == 0) {
            return true;
        }
    }
    return !family->fields || (family->rank_unit && !isnan(percent_of(field, family->rank_unit)));
}

static const figure_family *family_of(const char *figure)
{
    for (const figure_family *family = families; family < families + KERF_COUNT_OF(families);
         family++) {
        size_t length = strlen(family->prefix);
        if (strncmp(figure, family->prefix, length) == 0 && has_field(family, figure + length)) {
            return family;
        }
    }
    return NULL;
}

const char *kerf_figure_mistake(const char *figure, const char *subject)
{
    const figure_family *family = family_of(figure);
    return !family                                        ? "there is no such figure"
           : family->subject == NEEDS_SUBJECT && !subject ? "it must say what it is of"
           : family->subject == NO_SUBJECT && subject ? "it is of the whole run, and takes no name"
                                                      : NULL;
}

bool kerf_figure_is_timing(const char *figure)
{
    return kerf_text_matches(figure, "%_ms") || kerf_text_matches(figure, "%_ns") ||
           kerf_text_matches(figure, "%_fps") || equal(figure, "frame.hitches");
}

bool kerf_figure_is_frame_percentile(const char *figure)
{
    return family_of(figure)->subject == NO_SUBJECT &&
           percent_of(strchr(figure, '.') + 1, "_ms") < 100;
}

bool kerf_figure_is_size(const char *figure)
{
    return kerf_text_matches(figure, "file.%");
}

kerf_measure kerf_measure_run(const kerf_profile *profile, const char *figure, const char *subject)
{
    const figure_family *family = family_of(figure);
    KERF_ASSERT(family && family->measure);
    kerf_measure measured = family->measure(profile, figure + strlen(family->prefix), subject);
    const kerf_log *log = &profile->log;
    bool is_of_frames = family->subject == NO_SUBJECT;
    if (!measured.caveat && log->has_lost_events && !is_of_frames) {
        measured.caveat = "events were lost";
    }
    return measured;
}

static double compressed_size(const kerf_allocator *allocator, const kerf_bytes *bytes)
{
    size_t room = ZSTD_compressBound(bytes->count);
    void *packed = kerf_alloc(allocator, room);
    size_t size = packed ? ZSTD_compress(packed, room, bytes->items, bytes->count, ZSTD_LEVEL) : 0;
    kerf_free(allocator, packed, room);
    return packed && !ZSTD_isError(size) ? (double)size : NAN;
}

kerf_measure kerf_measure_file(const kerf_allocator *allocator, const char *figure,
                               const char *path)
{
    kerf_file_facts facts;
    int error = kerf_file_inspect(path, &facts);
    if (error) {
        return unknown(strerror(error));
    }
    if (facts.kind != KERF_REGULAR_FILE) {
        return unknown("it is no regular file");
    }
    if (equal(figure, "file.bytes")) {
        return known((double)facts.bytes);
    }
    kerf_bytes bytes = {0};
    error = kerf_file_read(allocator, path, KERF_MAX_FILE_BYTES, &bytes);
    double size = error ? NAN : compressed_size(allocator, &bytes);
    KERF_RELEASE(allocator, &bytes);
    return isnan(size) ? unknown(strerror(error ? error : ENOMEM)) : known(size);
}

kerf_formatted kerf_format_figure(const char *figure, double value)
{
    return kerf_text_matches(figure, "%_ms")   ? kerf_format_ms(value)
           : kerf_text_matches(figure, "%_ns") ? kerf_format_ms(value / 1e6)
                                               : kerf_format_count(value);
}
