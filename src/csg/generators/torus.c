/* A torus: a regular polygon with a corner away from the axis, turned about z. */
#include "csg/exact/box.h"
#include "csg/generators/generators.h"
#include "csg/generators/revolve.h"
#include "csg/shapes/frame.h"

#include <math.h>

static kerf_status check(const kerf_torus *torus, uint32_t grid)
{
    if (!isfinite(torus->radius) || !isfinite(torus->tube)) {
        return KERF_NOT_FINITE;
    }
    if (torus->radius <= 0 || torus->tube <= 0) {
        return KERF_EMPTY_BRUSH;
    }
    if (torus->tube >= torus->radius || torus->sides < 3 || torus->tube_sides < 3) {
        return KERF_BAD_ARGUMENT;
    }
    if (torus->tube_sides > KERF_MAX_SIDES ||
        2 * (uint64_t)torus->sides * torus->tube_sides > KERF_MAX_MODEL_TRIANGLES) {
        return KERF_TOO_LARGE;
    }
    return (torus->radius + torus->tube) * grid < KERF_RANGE ? KERF_OK : KERF_OUT_OF_RANGE;
}

static void add_torus(kerf_shape_builder *builder, const kerf_torus *torus)
{
    size_t bytes = torus->tube_sides * sizeof(double[2]);
    double *points = kerf_alloc(builder->allocator, bytes);
    if (!points) {
        kerf_builder_accept(builder, KERF_NO_MEMORY);
        return;
    }
    for (uint32_t i = 0; i < torus->tube_sides; i++) {
        double sine, cosine;
        kerf_sin_cos(360.0 * i / torus->tube_sides, &sine, &cosine);
        points[2 * i] = torus->radius + torus->tube * cosine;
        points[2 * i + 1] = torus->tube * sine;
    }
    const kerf_revolution revolution = {.outline = {points, torus->tube_sides},
                                        .steps = torus->sides,
                                        .degrees = 360,
                                        .is_all_smooth = true};
    kerf_revolve(builder, &revolution);
    kerf_free(builder->allocator, points, bytes);
}

void kerf_generate_torus(kerf_shape_builder *builder, const kerf_torus *torus)
{
    kerf_torus filled = *torus;
    filled.sides = torus->sides ? torus->sides : KERF_DEFAULT_SIDES;
    filled.tube_sides = torus->tube_sides ? torus->tube_sides : KERF_DEFAULT_SIDES;
    if (kerf_builder_accept(builder, check(&filled, builder->options.grid))) {
        add_torus(builder, &filled);
    }
}
