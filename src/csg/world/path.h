/* An axis-aligned box, or a point, that moves along a straight line. */
#ifndef KERF_CSG_WORLD_PATH_H
#define KERF_CSG_WORLD_PATH_H

#include "csg/exact/box.h"

#include <math.h>

/* In grid steps. At time t the centre is at from + t * along. */
typedef struct kerf_path {
    double from[3], along[3];
    double reach[3]; /* from the centre along each axis, with a margin for rounding */
    double end;      /* the time beyond which nothing matters */
} kerf_path;

/* When the path first comes within reach of a box, by the slab method. It is infinite if that is
 * not before its end. */
static inline double kerf_path_enters(const kerf_path *path, const kerf_box *box)
{
    double first = 0, last = path->end;
    for (int k = 0; k < 3; k++) {
        double low = box->low[k] - path->reach[k] - path->from[k],
               high = box->high[k] + path->reach[k] - path->from[k];
        if (path->along[k] != 0) {
            double a = low / path->along[k], b = high / path->along[k];
            first = KERF_MAX(first, path->along[k] > 0 ? a : b);
            last = KERF_MIN(last, path->along[k] > 0 ? b : a);
        } else if (low > 0 || high < 0) {
            return INFINITY;
        }
    }
    return first <= last ? first : INFINITY;
}

#endif
