/* Questions about the solid. Each answers for every edit so far, and leaves the patch cache as it
 * is. The other arguments are those of the public calls. */
#ifndef KERF_CSG_QUERY_QUERY_H
#define KERF_CSG_QUERY_QUERY_H

#include "csg/query/scratch.h"
#include "csg/volume/fragment.h"

typedef KERF_ARRAY(kerf_brush) kerf_brush_array;
typedef KERF_ARRAY(kerf_warning) kerf_warning_array;

/* Threads may ask this at once, as they may the questions of the other headers in this folder. */
kerf_status kerf_query_point(kerf_queries *queries, const double point[3], bool *is_solid);

kerf_status kerf_query_box(kerf_brushes *brushes, kerf_volume_scratch *scratch, const double low[3],
                           const double high[3], kerf_brush_array *found);

/* Every outline must be that of the latest view. False: out of memory. */
bool kerf_query_warnings(const kerf_brushes *brushes, kerf_classifier *classifier,
                         kerf_warning_array *warnings);

#endif
