/* The figures of a run by name, such as frame.p95_ms. docs/gate.md lists them. */
#ifndef KERF_TOOLS_JUDGE_FIGURES_H
#define KERF_TOOLS_JUDGE_FIGURES_H

#include "tools/judge/evidence.h"
#include "tools/writing/wording.h"

typedef struct kerf_measure {
    double value;       /* NAN: it is absent */
    const char *caveat; /* why it is absent, or may be too small; or NULL */
    double worst;       /* that it could be, if the stray frames or calls that lack a time were the
                           slowest */
    double per_call;    /* of a sum of calls in a log with no frames, or else 0 */
} kerf_measure;

/* What is wrong with the name, or NULL. `subject` may be NULL. */
const char *kerf_figure_mistake(const char *figure, const char *subject);

/* Whether a busy machine would change it. */
bool kerf_figure_is_timing(const char *figure);
/* Whether it is a percentile of the frames other than their maximum. */
bool kerf_figure_is_frame_percentile(const char *figure);
/* Whether it is of a file, and of no run. */
bool kerf_figure_is_size(const char *figure);

/* For both, kerf_figure_mistake must have accepted the name. */
kerf_measure kerf_measure_run(const kerf_profile *profile, const char *figure, const char *subject);
kerf_measure kerf_measure_file(const kerf_allocator *allocator, const char *figure,
                               const char *path);

kerf_formatted kerf_format_figure(const char *figure, double value);

#endif
