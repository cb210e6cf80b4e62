/* A lathe: the caller's outline, checked and then turned about z. */
#include "csg/generators/generators.h"
#include "csg/generators/polygon.h"
#include "csg/generators/revolve.h"

#include <math.h>

static kerf_status check(const kerf_revolution *revolution, uint32_t grid)
{
    const kerf_contour *outline = &revolution->outline;
    kerf_status status = kerf_contours_check(outline, NULL, 0);
    if (status != KERF_OK) {
        return status;
    }
    double degrees = revolution->degrees;
    if (!isfinite(degrees)) {
        return KERF_NOT_FINITE;
    }
    /* A step of 180 degrees or more would be flat, or inside out. */
    if (degrees < 0 || degrees > 360 || degrees >= 180.0 * revolution->steps) {
        return KERF_BAD_ARGUMENT;
    }
    for (uint32_t i = 0; i < outline->count; i++) {
        /* A computed zero may be slightly negative, and still snaps to the axis. */
        if (outline->points[2 * i] * grid < -0.5) {
            return KERF_BAD_ARGUMENT;
        }
    }
    return KERF_OK;
}

void kerf_generate_lathe(kerf_shape_builder *builder, const kerf_lathe *lathe)
{
    const kerf_revolution revolution = {.outline = lathe->outline,
                                        .steps = lathe->sides ? lathe->sides : KERF_DEFAULT_SIDES,
                                        .degrees = lathe->degrees == 0 ? 360 : lathe->degrees};
    if (kerf_builder_accept(builder, check(&revolution, builder->options.grid))) {
        kerf_revolve(builder, &revolution);
    }
}
