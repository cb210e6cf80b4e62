/* Estimates what each frame of a log cost, which may be less than how long it lasted. */
#ifndef KERF_CLI_GOVERN_COSTS_H
#define KERF_CLI_GOVERN_COSTS_H

#include "tools/logs/log.h"

typedef struct kerf_logged_cost {
    double ms;
    bool includes_waiting; /* for the display, so that a cheaper tier would not shorten it */
} kerf_logged_cost;

/* Fills `costs`, which has a place for each frame of the chosen stream. With `uses_busy_time` a
 * frame costs its CPU or GPU time wherever the log has one. It replays the log, and may add a note.
 */
bool kerf_find_frame_costs(kerf_log *log, double refresh_hz, bool uses_busy_time,
                           kerf_logged_cost *costs);

#endif
