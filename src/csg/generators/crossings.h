/* Decides exactly whether contours make a simple polygon with holes. */
#ifndef KERF_CSG_GENERATORS_CROSSINGS_H
#define KERF_CSG_GENERATORS_CROSSINGS_H

#include "csg/generators/polygon.h"

/* KERF_BAD_CONTOUR if two edges have any point in common but the corner that joins them, or if a
 * hole lies outside the outline or within another hole. */
kerf_status kerf_polygon_check_simple(const kerf_polygon *polygon);

#endif
