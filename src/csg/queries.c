/* The public calls for casts, containment and warnings. */
#include "csg/query/cast.h"
#include "csg/shapes/frame.h"
#include "csg/state.h"

KERF_NOT_INLINED static kerf_status sweep_sphere(const kerf_world *world, const double from[3],
                                                 const double to[3], double radius, kerf_hit *hit)
{
    if (!from || !to || !hit || radius < 0) {
        return KERF_BAD_ARGUMENT;
    }
    if (!kerf_all_finite(from, 3) || !kerf_all_finite(to, 3) || !isfinite(radius)) {
        return KERF_NOT_FINITE;
    }
    const kerf_convex sphere = kerf_convex_sphere(vector_of(from), radius);
    return kerf_query_sweep(kerf_queries_of(world), &sphere, vector_of(to), hit);
}

kerf_status kerf_world_sweep_sphere(const kerf_world *world, const double from[3],
                                    const double to[3], double radius, kerf_hit *hit)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, sweep_sphere(world, from, to, radius, hit));
}

kerf_status kerf_world_cast_ray(const kerf_world *world, const double from[3], const double to[3],
                                kerf_hit *hit)
{
    return kerf_world_sweep_sphere(world, from, to, 0, hit);
}

kerf_status kerf_world_contains(const kerf_world *world, const double point[3], bool *is_solid)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status,
                                      kerf_query_point(kerf_queries_of(world), point, is_solid));
}

static kerf_status list_brushes_in(kerf_world *world, const double low[3], const double high[3],
                                   const kerf_brush **brushes, uint32_t *count)
{
    if (!brushes || !count) {
        return KERF_BAD_ARGUMENT;
    }
    kerf_status status =
        kerf_query_box(&world->brushes, &world->scratch, low, high, &world->brushes_in_box);
    if (status == KERF_OK) {
        *brushes = world->brushes_in_box.items;
        *count = world->brushes_in_box.count;
    }
    return status;
}

kerf_status kerf_world_brushes_in(kerf_world *world, const double low[3], const double high[3],
                                  const kerf_brush **brushes, uint32_t *count)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status,
                                      list_brushes_in(world, low, high, brushes, count));
}

static kerf_status list_warnings(kerf_world *world, const kerf_warning **warnings, uint32_t *count)
{
    if (world->warnings_generation != world->brushes.generation &&
        !(kerf_provide_outlines(world) &&
          kerf_query_warnings(&world->brushes, &world->scratch.classifier, &world->warnings))) {
        return KERF_NO_MEMORY;
    }
    world->warnings_generation = world->brushes.generation;
    kerf_classifier_release(&world->scratch.classifier);
    if (warnings) {
        *warnings = world->warnings.items;
    }
    if (count) {
        *count = world->warnings.count;
    }
    return KERF_OK;
}

kerf_status kerf_world_warnings(kerf_world *world, const kerf_warning **warnings, uint32_t *count)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, list_warnings(world, warnings, count));
}
