#include "level/export/leak.h"

/* The point file of the Quake compilers: a line of x, y and z for each point, in the level's units.
 */
static void add_points(const kerf_air *air, kerf_buffer *out)
{
    for (uint32_t i = 0; i < air->leak.count; i++) {
        char digits[KERF_NUMBER_SIZE];
        kerf_buffer_add_text(out, kerf_format_float(digits, (float)air->leak.items[i]));
        kerf_buffer_add_text(out, i % 3 == 2 ? "\n" : " ");
    }
}

void kerf_report_leak(const kerf_context *context, const kerf_air *air, const char *point_file,
                      kerf_buffer *points)
{
    if (!air->has_inside) {
        kerf_context_warn(context, 0,
                          "no entity stands in the open, so nothing says which side is the inside, "
                          "and every face "
                          "is kept: add a start or a light");
    } else if (air->leaking) {
        const double *from = air->leak.items;
        add_points(air, points);
        kerf_context_warn(
            context, air->leaking->root.line,
            "the level leaks%s: %.60s at (%.6g %.6g %.6g) reaches the void. The point file %.200s "
            "shows the way",
            air->is_hairline ? ", but only through hairline cracks, so its outside is left out"
                             : ", so its outside is kept",
            kerf_entity_get(air->leaking, "classname"), from[0], from[1], from[2], point_file);
    }
}
