/* Takes a chart, and gives the texels that it needs, as runs along rows. */
#ifndef KERF_LEVEL_EXPORT_FOOTPRINT_H
#define KERF_LEVEL_EXPORT_FOOTPRINT_H

#include "base/sort.h"
#include "level/export/charts.h"

/* Each chart keeps this many texels free all round it, so two charts are twice as far apart. */
#define KERF_CHART_MARGIN 1.0

typedef struct kerf_texel_run {
    uint32_t row, first, end;
} kerf_texel_run;

/* All zero is empty. */
typedef struct kerf_footprint {
    double axes[2][4]; /* from a position to texels */
    uint32_t size[2];
    KERF_ARRAY(kerf_texel_run) runs; /* none touches another in its row */
    kerf_keyed_array sorted;         /* scratch memory */
} kerf_footprint;

/* `density` is in texels to the unit. False: out of memory. */
bool kerf_footprint_draw(kerf_footprint *footprint, const kerf_allocator *allocator,
                         const kerf_charts *charts, const kerf_chart *chart, double density,
                         int quarter_turns);

void kerf_footprint_release(kerf_footprint *footprint, const kerf_allocator *allocator);

#endif
