/* Finds a slowdown that contention cannot explain.
 *
 * Time on a processor leaves out the wait for one. Other processes still lengthen it, by sharing
 * the caches and the core, so it must grow by more than they could have caused. That of the
 * top-level zones covers every thread, so it decides only if the run itself took longer too. A
 * frame's whole time can also decide, once all that the new runs lost has been taken off it. */
#include "tools/judge/compare.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* How much CPU time may grow by chance on a busy machine, and how much more if the new runs lost
 * all their time and the base runs none. Two threads on one core each run at about 60% speed. */
#define CPU_SLACK 0.10
#define SHARED_CORE_SLACK 0.70

/* A share of the frame. Cold caches alone can double the CPU time of a thread that mostly waits. */
#define MIN_CPU_GROWTH 0.02

/* NAN if the run does not state it. */
static double number_of(const kerf_run *run, const char *key)
{
    const char *text = kerf_source_fact(&run->source, key);
    return text ? strtod(text, NULL) : NAN;
}

/* The mean share of a side's elapsed time that was lost. `unknown` stands in for a run that does
 * not say. */
static double lost_share(const kerf_runs *runs, kerf_run_side side, double unknown)
{
    double sum = 0;
    for (const kerf_run *run = runs->all.items; run < runs->all.items + runs->all.count; run++) {
        const double share =
            number_of(run, "contention.lost_ns") / number_of(run, "contention.elapsed_ns");
        const bool has_lost = run->side == side && run->verdict == KERF_VERDICT_CONTENDED;
        sum += !has_lost ? 0 : share >= 0 ? fmin(share, 1) : unknown;
    }
    return sum / runs->counts[side];
}

/* Version 1 of the meter counted the wait for a processor as CPU time. */
static bool have_processor_times(const kerf_runs *runs)
{
    bool all_have = true;
    for (uint32_t i = 0; i < runs->all.count; i++) {
        all_have &= number_of(&runs->all.items[i], "meter_version") >= 2;
    }
    return all_have;
}

/* That figure of the whole run, if it has clearly grown by at least `factor`. */
static const kerf_change *find_growth(const kerf_runs *runs, const kerf_change_set *set,
                                      const char *figure, double factor)
{
    for (uint32_t i = 0; i < set->changes.count; i++) {
        const kerf_change *change = &set->changes.items[i];
        const kerf_sample *base = &change->sides[KERF_BASE], *now = &change->sides[KERF_NEW];
        if (strcmp(change->figure, figure) == 0 && !*change->subject &&
            base->count + now->count == runs->all.count && kerf_change_is_clear(change) &&
            change->difference >= MIN_CPU_GROWTH * set->frame_ms.mean && base->mean > 0 &&
            now->mean >= factor * base->mean) {
            return change;
        }
    }
    return NULL;
}

const kerf_change *kerf_find_unexplained_slowdown(const kerf_comparison *comparison,
                                                  kerf_start_up_case start_up)
{
    const kerf_runs *runs = &comparison->runs;
    const kerf_change_set *set = &comparison->cases[start_up];
    const double least = 1 + fmax(comparison->min_change, CPU_SLACK);
    const double lost = lost_share(runs, KERF_NEW, 1);
    const double sharing = 1 + SHARED_CORE_SLACK * fmax(lost - lost_share(runs, KERF_BASE, 0), 0);
    const kerf_change *by_cpu =
        have_processor_times(runs) ? find_growth(runs, set, "cpu.mean_ms", least * sharing) : NULL;
    const bool took_longer = find_growth(runs, set, "frame.mean_ms", least) ||
                             find_growth(runs, set, "zones.self_ms", least);
    if (!by_cpu && took_longer) {
        by_cpu = find_growth(runs, set, "zones.cpu_ms", least * sharing);
    }
    return by_cpu || lost >= 1
               ? by_cpu
               : find_growth(runs, set, "frame.mean_ms", least * sharing / (1 - lost));
}
