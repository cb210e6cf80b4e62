/* An expanding search. It looks within a small sphere, and makes that four times as large until it
 * holds some surface. Each point that is found shrinks the sphere to its own distance. So the cost
 * follows what is near to the answer, and not the limit that the caller gave.
 *
 * The nearest point of an outline is the foot of the perpendicular if the outline covers that, and
 * otherwise it is on an edge. The sign comes from classifying the given point. */
#include "csg/query/nearest.h"

#include "csg/query/face.h"
#include "csg/query/query.h"

enum { FIRST_RADIUS = 4096 }; /* in steps: a quarter of a unit, on the default grid */

typedef struct search {
    kerf_traversal traversal; /* its sphere reaches the nearest point so far */
    bool is_solid;
    kerf_surface_point nearest; /* with its face's normal */
} search;

static bool is_plane_near(kerf_traversal *t, double times[2])
{
    (void)times;
    return fabs(t->height) <= t->shape.radius + 1;
}

static void offer(search *s, double distance, kerf_surface_point found)
{
    const double least = s->traversal.shape.radius;
    if (distance < least || (distance == least && kerf_wins_tie(&found, &s->nearest))) {
        kerf_traversal_resize(&s->traversal, distance);
        s->nearest = found;
    }
}

static void try_outline(kerf_traversal *t, const kerf_outline *outline)
{
    search *s = (search *)t;
    const vector centre = t->shape.centre, foot = plus(centre, t->normal, -t->height);
    if (t->face.is_sheet && s->is_solid) { /* it is buried, and no way out */
        return;
    }
    if (kerf_outline_covers(t, outline, foot)) {
        offer(s, fabs(t->height), kerf_point_of_face(t, false, foot, t->normal));
        return;
    }
    for (uint32_t i = 0; i < outline->edge_count; i++) {
        const kerf_segment edge = kerf_edge_in_steps(t, outline, i);
        const vector gap = nearest_on_segment(minus(edge.from, centre), minus(edge.to, centre));
        offer(s, length_of(gap), kerf_point_of_face(t, true, plus(centre, gap, 1), t->normal));
    }
}

static kerf_nearest_point describe(const search *s)
{
    const kerf_traversal *t = &s->traversal;
    const kerf_surface_point *at = &s->nearest;
    const vector away = minus(t->shape.centre, at->point);
    const double distance = t->shape.radius, height = dot(away, at->normal);
    /* What was classified is the nearest grid point, which may be across so near a surface. */
    const double sign = (distance < 1 ? height < 0 : s->is_solid) ? -1 : 1;
    const vector direction = distance < 1     ? at->normal
                             : at->is_on_edge ? scaled(away, sign / distance)
                                              : scaled(at->normal, height < 0 ? -sign : sign);
    kerf_nearest_point nearest = {at->brush->id, at->side, kerf_material_at(at),
                                  .distance = sign * distance / t->grid + 0.0};
    store_vector(nearest.point, scaled(at->point, 1.0 / t->grid));
    store_vector(nearest.direction, direction);
    return nearest;
}

kerf_status kerf_query_nearest(kerf_queries *queries, vector point, double max_distance,
                               kerf_nearest_point *nearest)
{
    search s = {0};
    const kerf_convex sphere = kerf_convex_sphere(point, 0);
    kerf_status status = kerf_traversal_start(&s.traversal, queries, &sphere, point);
    if (status == KERF_OK) {
        status =
            kerf_query_point(queries, (const double[3]){point.x, point.y, point.z}, &s.is_solid);
    }
    /* The second of these reaches every corner of the grid. */
    const double limit = KERF_MIN(max_distance * s.traversal.grid,
                                  2 * (largest_part(s.traversal.shape.centre) + KERF_RANGE));
    double radius = FIRST_RADIUS;
    for (bool is_last = false; status == KERF_OK && !s.nearest.brush && !is_last; radius *= 4) {
        is_last = radius >= limit;
        kerf_traversal_resize(&s.traversal, KERF_MIN(radius, limit));
        status = kerf_traverse(&s.traversal, is_plane_near, try_outline);
    }
    if (status == KERF_OK) {
        *nearest = s.nearest.brush ? describe(&s) : (kerf_nearest_point){0};
    }
    return status;
}
