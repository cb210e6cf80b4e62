/* Searches for a few moves that leave a mesh less flawed than it was. */
#ifndef KERF_LEVEL_EXPORT_SEARCH_H
#define KERF_LEVEL_EXPORT_SEARCH_H

#include "level/export/stars.h"

typedef struct kerf_search_limits {
    uint32_t moves; /* in a row */
    uint32_t steps; /* of work, after which no more moves are tried */
    double reach;   /* of each move, in float spacings */
    bool may_pinch; /* it may leave more edges that four triangles share */
} kerf_search_limits;

typedef enum kerf_search_result {
    KERF_SEARCH_FAILED,
    KERF_SEARCH_WAITS, /* it failed, but has marked stars as wanted, and may succeed with those */
    KERF_SEARCH_SUCCEEDED,
    KERF_SEARCH_NO_MEMORY
} kerf_search_result;

/* The first move removes `triangle`. Unless it succeeds, the triangles stay as they were. */
kerf_search_result kerf_search_moves(kerf_stars *stars, uint32_t triangle,
                                     const kerf_search_limits *limits);

#endif
