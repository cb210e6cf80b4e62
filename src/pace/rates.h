/* The frame rates that a display can show evenly. */
#ifndef KERF_PACE_RATES_H
#define KERF_PACE_RATES_H

#include <kerf/base.h>

enum { KERF_MAX_RATES = 48 };

typedef struct kerf_rates {
    double fps[KERF_MAX_RATES]; /* falling, from the display's own */
    uint32_t count;
    /* The lowest that is at least 60, or else the first. Quality is worth more than a rate above
     * this one, and less than a rate up to it. */
    uint32_t smooth;
} kerf_rates;

/* `least_hz` is the bottom of a variable refresh rate's range, or 0 if the rate is fixed. */
kerf_rates kerf_rates_of(double refresh_hz, double least_hz);

#endif
