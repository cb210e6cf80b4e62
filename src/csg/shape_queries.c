/* The public calls of <kerf/query.h>. */
#include "csg/query/cast.h"
#include "csg/query/character.h"
#include "csg/query/escape.h"
#include "csg/query/nearest.h"
#include "csg/shapes/frame.h"
#include "csg/state.h"

static kerf_status sweep(const kerf_world *world, const kerf_query_shape *shape, const double to[3],
                         kerf_hit *hit)
{
    kerf_convex convex;
    const kerf_status status = !to || !hit               ? KERF_BAD_ARGUMENT
                               : !kerf_all_finite(to, 3) ? KERF_NOT_FINITE
                                                         : kerf_convex_of(shape, &convex);
    if (status != KERF_OK) {
        return status;
    }
    const vector motion = minus(vector_of(to), vector_of(shape->position));
    const vector end =
        shape->kind == KERF_QUERY_CAPSULE ? plus(convex.centre, motion, 1) : vector_of(to);
    return kerf_query_sweep(kerf_queries_of(world), &convex, end, hit);
}

kerf_status kerf_world_sweep(const kerf_world *world, const kerf_query_shape *shape,
                             const double to[3], kerf_hit *hit)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, sweep(world, shape, to, hit));
}

static kerf_queries *queries_in_list(const void *worlds, uint32_t index)
{
    return kerf_queries_of(((const kerf_world *const *)worlds)[index]);
}

static kerf_status find_overlap(const kerf_world *world, const kerf_query_shape *shape,
                                kerf_overlap *overlap)
{
    kerf_convex convex;
    kerf_obstacles obstacles = {queries_in_list, &world, 1,
                                overlap ? kerf_convex_of(shape, &convex) : KERF_BAD_ARGUMENT};
    if (obstacles.status != KERF_OK) {
        return obstacles.status;
    }
    const vector escape = kerf_find_escape(&obstacles, &convex);
    if (obstacles.status == KERF_OK) {
        const double depth = length_of(escape);
        *overlap = (kerf_overlap){depth > 0, .depth = depth};
        store_vector(overlap->direction, depth > 0 ? normalised(escape) : escape);
    }
    return obstacles.status;
}

kerf_status kerf_world_overlap(const kerf_world *world, const kerf_query_shape *shape,
                               kerf_overlap *overlap)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, find_overlap(world, shape, overlap));
}

KERF_NOT_INLINED static kerf_status find_nearest(const kerf_world *world, const double point[3],
                                                 double max_distance, kerf_nearest_point *nearest)
{
    if (!point || !nearest || max_distance < 0) {
        return KERF_BAD_ARGUMENT;
    }
    if (!kerf_all_finite(point, 3) || isnan(max_distance)) {
        return KERF_NOT_FINITE;
    }
    return kerf_query_nearest(kerf_queries_of(world), vector_of(point), max_distance, nearest);
}

kerf_status kerf_world_nearest(const kerf_world *world, const double point[3], double max_distance,
                               kerf_nearest_point *nearest)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status,
                                      find_nearest(world, point, max_distance, nearest));
}

static kerf_status check_move(const double motion[3], const kerf_character_options *options)
{
    const double amounts[4] = {options->skin, options->step_height, options->snap_distance,
                               options->max_slope};
    if (!kerf_all_finite(motion, 3) || !kerf_all_finite(options->up, 3) ||
        !kerf_all_finite(amounts, 4)) {
        return KERF_NOT_FINITE;
    }
    if (options->skin < 0 || options->step_height < 0 || options->snap_distance < 0 ||
        options->max_slope < 0 || options->max_slope >= 90) {
        return KERF_BAD_ARGUMENT;
    }
    const double longest =
        KERF_MAX(largest_part(vector_of(motion)), largest_part(vector_of(amounts)));
    return longest > KERF_FARTHEST_QUERY ? KERF_OUT_OF_RANGE : KERF_OK;
}

static kerf_status move_character(const kerf_world *const *worlds, uint32_t world_count,
                                  const kerf_query_shape *shape, const double motion[3],
                                  const kerf_character_options *options, kerf_character_move *move)
{
    if (!motion || !move || (!worlds && world_count > 0)) {
        return KERF_BAD_ARGUMENT;
    }
    for (uint32_t i = 0; i < world_count; i++) {
        if (!worlds[i]) {
            return KERF_BAD_ARGUMENT;
        }
    }
    const kerf_character_options given = options ? *options : (kerf_character_options){0};
    kerf_convex convex;
    kerf_status status = kerf_convex_of(shape, &convex);
    status = status == KERF_OK ? check_move(motion, &given) : status;
    if (status != KERF_OK) {
        return status;
    }
    kerf_obstacles obstacles = {queries_in_list, worlds, world_count, KERF_OK};
    kerf_character_move made =
        kerf_character_advance(&obstacles, &convex, vector_of(motion), &given);
    /* Adding the change leaves a character that did not move at the very same position. */
    const vector change = minus(vector_of(made.position), convex.centre);
    store_vector(made.position, plus(vector_of(shape->position), change, 1));
    if (obstacles.status == KERF_OK) {
        *move = made;
    }
    return obstacles.status;
}

kerf_status kerf_move_character(const kerf_world *const *worlds, uint32_t world_count,
                                const kerf_query_shape *shape, const double motion[3],
                                const kerf_character_options *options, kerf_character_move *move)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(
        kerf_status, move_character(worlds, world_count, shape, motion, options, move));
}
