#include "csg/query/obstacles.h"

#include "csg/query/cast.h"
#include "csg/query/nearest.h"
#include "csg/query/query.h"

/* NULL after the last world, or after a failure. */
static kerf_queries *queries_at(const kerf_obstacles *obstacles, uint32_t index)
{
    return index < obstacles->count && obstacles->status == KERF_OK
               ? obstacles->queries_at(obstacles->user, index)
               : NULL;
}

bool kerf_move_until_hit(kerf_obstacles *obstacles, kerf_convex *shape, vector motion,
                         kerf_obstacle_hit *first)
{
    const vector to = plus(shape->centre, motion, 1);
    *first = (kerf_obstacle_hit){.hit.fraction = 1};
    kerf_queries *queries;
    for (uint32_t i = 0; (queries = queries_at(obstacles, i)) != NULL; i++) {
        kerf_hit hit = {0};
        obstacles->status = kerf_query_sweep(queries, shape, to, &hit);
        if (!kerf_brush_is_none(hit.brush) &&
            (hit.fraction < first->hit.fraction || kerf_brush_is_none(first->hit.brush))) {
            *first = (kerf_obstacle_hit){hit, i};
        }
    }
    shape->centre = plus(shape->centre, motion, first->hit.fraction);
    return !kerf_brush_is_none(first->hit.brush);
}

static bool holds(kerf_obstacles *obstacles, kerf_queries *queries, vector point)
{
    bool is_solid = false;
    obstacles->status =
        kerf_query_point(queries, (const double[3]){point.x, point.y, point.z}, &is_solid);
    return is_solid;
}

static kerf_penetration surface_contact(kerf_obstacles *obstacles, kerf_queries *queries,
                                        const kerf_convex *shape)
{
    kerf_penetration contact = {0};
    if (obstacles->status == KERF_OK) {
        obstacles->status = kerf_query_contact(queries, shape, &contact);
    }
    return contact;
}

static kerf_penetration buried_contact(kerf_obstacles *obstacles, kerf_queries *queries,
                                       const kerf_convex *shape)
{
    kerf_nearest_point nearest = {0};
    obstacles->status = kerf_query_nearest(queries, shape->centre, INFINITY, &nearest);
    const vector out = vector_of(nearest.direction);
    return kerf_brush_is_none(nearest.brush)
               ? (kerf_penetration){0}
               : (kerf_penetration){out, kerf_convex_extent(shape, out) - nearest.distance};
}

bool kerf_is_free(kerf_obstacles *obstacles, const kerf_convex *shape)
{
    kerf_queries *queries;
    for (uint32_t i = 0; (queries = queries_at(obstacles, i)) != NULL; i++) {
        if (holds(obstacles, queries, shape->centre) ||
            surface_contact(obstacles, queries, shape).depth > 0) {
            return false;
        }
    }
    return true;
}

kerf_penetration kerf_deepest_contact(kerf_obstacles *obstacles, const kerf_convex *shape)
{
    kerf_penetration deepest = {0};
    kerf_queries *queries;
    for (uint32_t i = 0; (queries = queries_at(obstacles, i)) != NULL; i++) {
        const kerf_penetration contact = holds(obstacles, queries, shape->centre)
                                             ? buried_contact(obstacles, queries, shape)
                                             : surface_contact(obstacles, queries, shape);
        deepest = contact.depth > deepest.depth ? contact : deepest;
    }
    return deepest;
}
