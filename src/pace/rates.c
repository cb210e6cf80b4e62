#include "pace/rates.h"

#include "base/assert.h"

#include <math.h>

/* A display of 119.88 Hz counts as one of 120. */
#define TOLERANCE 0.99
#define SMOOTH_FPS 60.0
#define LEAST_FPS 40.0

/* Each rate is at least this much above the next, so that a step buys something. From the limit of
 * 10,000 Hz, that makes at most 42 rates. */
#define STEP 1.15

/* At a fixed refresh rate, every frame must last the same whole number of refreshes. */
static double next_divisor(double refresh_hz, double fps)
{
    return refresh_hz / ceil(round(refresh_hz / fps) * STEP);
}

static double next_in_range(double least_hz, double fps)
{
    return fmax(fmax(fps / STEP, least_hz), fps > SMOOTH_FPS ? SMOOTH_FPS : LEAST_FPS);
}

kerf_rates kerf_rates_of(double refresh_hz, double least_hz)
{
    kerf_rates rates = {.count = 0};
    for (double fps = refresh_hz, last = INFINITY; fps < last;) {
        KERF_ASSERT(rates.count < KERF_MAX_RATES);
        rates.smooth = fps >= TOLERANCE * SMOOTH_FPS ? rates.count : rates.smooth;
        last = rates.fps[rates.count++] = fps;
        fps = least_hz > 0 ? next_in_range(least_hz, fps) : next_divisor(refresh_hz, fps);
        fps = fps >= TOLERANCE * LEAST_FPS ? fps : last;
    }
    return rates;
}
