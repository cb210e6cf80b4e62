/* Takes an asset's drawn triangles, and gives charts: sets of them that lie nearly flat, and do not
 * overlap when they are projected onto one plane. */
#ifndef KERF_LEVEL_EXPORT_CHARTS_H
#define KERF_LEVEL_EXPORT_CHARTS_H

#include "level/export/asset.h"

typedef struct kerf_chart {
    kerf_range triangles; /* among the members */
    /* Position p goes to (axes[0] . p + axes[0][3], axes[1] . p + axes[1][3]). That is within a
     * rectangle from the origin to `size`, which is at least as wide as it is high. */
    double axes[2][4], size[2];
    double area, perimeter;
} kerf_chart;

typedef struct kerf_chart_member {
    uint32_t place; /* in the asset's order */
    float corners[3][3];
} kerf_chart_member;

typedef struct kerf_charts {
    KERF_ARRAY(kerf_chart) list;
    KERF_ARRAY(kerf_chart_member) members;
} kerf_charts;

/* No chart of several triangles has more than `largest_share` of the area. Release them whatever
 * the result. False: out of memory. */
bool kerf_find_charts(const kerf_asset *asset, double largest_share, kerf_charts *charts);
void kerf_charts_release(const kerf_allocator *allocator, kerf_charts *charts);

static inline double kerf_chart_coordinate(const double axis[4], const float at[3])
{
    return axis[0] * at[0] + axis[1] * at[1] + axis[2] * at[2] + axis[3];
}

#endif
