/* A confidence interval for the difference of two means, by a two-sample t-test.
 *
 * Means and variances are accumulated by Welford's method. Samples of unequal size get Welch's
 * test, whose degrees of freedom come from the Welch-Satterthwaite equation. Samples of equal
 * size get Student's. The quantile of the t distribution is found by integrating its density
 * with the midpoint rule. */
#include "tools/judge/statistics.h"

#include "base/assert.h"

#include <math.h>

#define RIGHT_ANGLE 1.5707963267948966

enum { STEPS = 1024 };

void kerf_sample_add(kerf_sample *sample, double value)
{
    double smaller = fmin(sample->most, value);
    sample->second_most = sample->count > 1 ? fmax(sample->second_most, smaller) : smaller;
    sample->least = sample->count > 0 ? fmin(sample->least, value) : value;
    sample->most = sample->count > 0 ? fmax(sample->most, value) : value;
    double lead = value - sample->mean;
    sample->mean += lead / ++sample->count;
    sample->squares += lead * (value - sample->mean);
}

/* With t = sqrt(freedom) tan(angle), the density is cos(angle)^(freedom - 1) over a finite range.
 */
double kerf_student_t(double confidence, double freedom)
{
    KERF_ASSERT(confidence > 0 && confidence < 1);
    double step = fmin(RIGHT_ANGLE, 10 / sqrt(freedom)) / STEPS, sums[STEPS + 1] = {0};
    for (int i = 0; i < STEPS; i++) {
        sums[i + 1] = sums[i] + pow(cos((i + 0.5) * step), freedom - 1);
    }
    double wanted = confidence * sums[STEPS];
    int i = 0;
    while (i + 1 < STEPS && sums[i + 1] < wanted) {
        i++;
    }
    return sqrt(freedom) * tan((i + (wanted - sums[i]) / (sums[i + 1] - sums[i])) * step);
}

double kerf_difference_margin(const kerf_sample *a, const kerf_sample *b, double confidence)
{
    if (a->count < 2 || b->count < 2) {
        return NAN;
    }
    double x = a->squares / (a->count - 1) / a->count, y = b->squares / (b->count - 1) / b->count;
    if (!(x + y > 0)) {
        return 0;
    }
    double share = x / (x + y);
    double freedom =
        1 / (share * share / (a->count - 1) + (1 - share) * (1 - share) / (b->count - 1));
    /* Between equal counts Student's own test holds up, and Welch's misses more. */
    freedom = a->count == b->count ? 2.0 * (a->count - 1) : freedom;
    return kerf_student_t(confidence, freedom) * sqrt(x + y);
}
