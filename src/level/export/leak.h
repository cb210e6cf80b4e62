/* Tells the user what the flood fill of a level's air found. */
#ifndef KERF_LEVEL_EXPORT_LEAK_H
#define KERF_LEVEL_EXPORT_LEAK_H

#include "level/export/air.h"
#include "text/text.h"

/* Warns of a leak, or of a level in which no entity stands. For a leak, `points` gets the contents
 * of the point file that the warning names. */
void kerf_report_leak(const kerf_context *context, const kerf_air *air, const char *point_file,
                      kerf_buffer *points);

#endif
