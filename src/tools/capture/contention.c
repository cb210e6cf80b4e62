/* Decides whether other processes slowed a run.
 *
 * Time that the program's threads spent in a run queue is not proof, since they may have been
 * waiting for each other. So in each stretch of the run, that wait is blamed on other processes
 * only up to the CPU time that those used. Time that a hypervisor stole is lost too. The run is
 * contended if all this comes to over CONTENDED_PERCENT of the CPU time that it asked for. */
#include "tools/capture/contention.h"

#include "base/memory.h"

/* Other processes count only if they use more than an idle desktop does, as a share of one CPU,
 * and more than the error of the 10 ms ticks in which their time is kept. */
enum { BACKGROUND_PERCENT = 15, TICK_ERROR_NS = 30000000 };

/* One tick of stolen time may have built up long before the stretch. */
enum { MIN_STOLEN_NS = 15000000 };

enum { CONTENDED_PERCENT = 5, MIN_LOST_NS = 5000000 };

void kerf_contention_add(kerf_contention *contention, const kerf_load *stretch)
{
    contention->total.elapsed_ns += stretch->elapsed_ns;
    contention->total.run_ns += stretch->run_ns;
    contention->total.wait_ns += stretch->wait_ns;
    contention->total.others_ns += stretch->others_ns;
    contention->total.stolen_ns += stretch->stolen_ns;
    contention->lost_ns += stretch->stolen_ns >= MIN_STOLEN_NS ? stretch->stolen_ns : 0;
    uint64_t background_ns = stretch->elapsed_ns / 100 * BACKGROUND_PERCENT;
    if (stretch->others_ns > KERF_MAX(background_ns, TICK_ERROR_NS)) {
        /* They cannot have cost more than they used. The rest is the program's own threads. */
        contention->lost_ns += KERF_MIN(stretch->wait_ns, stretch->others_ns);
    }
}

double kerf_contention_lost_share(const kerf_contention *contention)
{
    double lost = (double)contention->lost_ns;
    return lost > 0 ? lost / (lost + (double)contention->total.run_ns) : 0;
}

kerf_verdict kerf_contention_verdict(const kerf_contention *contention, bool is_instrumented)
{
    if (is_instrumented) {
        return KERF_VERDICT_INSTRUMENTED;
    }
    if (contention->total.elapsed_ns == 0) {
        return KERF_VERDICT_UNKNOWN;
    }
    bool is_contended = contention->lost_ns >= MIN_LOST_NS &&
                        kerf_contention_lost_share(contention) * 100 > CONTENDED_PERCENT;
    return is_contended ? KERF_VERDICT_CONTENDED : KERF_VERDICT_CLEAN;
}

const char *kerf_verdict_text(kerf_verdict verdict)
{
    static const char *const texts[] = {"unknown", "clean", "contended", "instrumented"};
    return texts[verdict];
}
