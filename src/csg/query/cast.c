/* Moves a convex shape, or a point, until it touches an outline.
 *
 * Wherever the first touch is, some face there faces the mover, so only those are tested. The shape
 * reaches a face's plane with its support point. If that lands within the outline, it is the first
 * touch. If it does not, the first touch can only be on an edge. Each hit shortens the path. */
#include "csg/query/cast.h"

#include "csg/query/edges.h"
#include "csg/query/query.h"

typedef struct cast {
    kerf_traversal traversal; /* its path ends at the first touch so far */
    vector velocity;
    double speed;
    bool is_ray;
    enum { NOT_ASKED, STARTS_EMPTY, STARTS_SOLID } start;
    double closing, arrival; /* its speed towards the current plane, and when it touches that */
    kerf_surface_point touch;
} cast;

static vector centre_at(const cast *c, double time)
{
    return plus(c->traversal.shape.centre, c->velocity, time);
}

static bool is_solid_at(cast *c, double time)
{
    kerf_traversal *t = &c->traversal;
    double centre[3];
    bool is_solid = false;
    store_vector(centre, scaled(centre_at(c, time), 1.0 / t->grid));
    t->failed |= kerf_query_point(t->queries, centre, &is_solid) == KERF_NO_MEMORY;
    return is_solid;
}

/* An edge has no front, so a shape that started in the solid is asked whether it is out yet. */
static bool is_still_within(cast *c, double time)
{
    if (c->start == NOT_ASKED) {
        c->start = is_solid_at(c, 0) ? STARTS_SOLID : STARTS_EMPTY;
    }
    return c->start == STARTS_SOLID && is_solid_at(c, time);
}

static void offer(cast *c, double time, kerf_surface_point touch)
{
    kerf_path *path = &c->traversal.path;
    /* Just reaching an edge at the very end of the way is no hit. */
    const bool wins_tie = (c->touch.brush || !touch.is_on_edge) && kerf_wins_tie(&touch, &c->touch);
    if ((time < path->end || (time == path->end && wins_tie)) &&
        !(touch.is_on_edge && is_still_within(c, time))) {
        path->end = time;
        c->touch = touch;
    }
}

static bool comes_at_plane(kerf_traversal *t, double times[2])
{
    cast *c = (cast *)t;
    c->closing = -dot(t->normal, c->velocity);
    if (!(c->closing > (c->is_ray ? 0 : KERF_SLIDING * c->speed))) {
        return false;
    }
    const double extent = kerf_convex_extent(&t->shape, t->normal);
    times[0] = c->arrival = KERF_MAX(t->height - extent, 0) / c->closing;
    if (c->arrival > t->path.end || t->height < -extent - KERF_ERROR_BOUND) {
        return false;
    }
    times[1] = KERF_MIN((t->height + extent + 1) / c->closing, t->path.end);
    return true;
}

static void try_edges(cast *c, const kerf_outline *outline)
{
    kerf_traversal *t = &c->traversal;
    /* A shape that only grazes an edge passes it, so that it does not catch on a seam or a flush
     * rim. But if it comes at the face at a shallow angle, it would go on sinking into that. */
    const double most_slack = c->closing > c->speed / 16 ? kerf_inner_radius(&t->shape) / 4 : 0;
    for (uint32_t i = 0; i < outline->edge_count; i++) {
        const kerf_segment edge = kerf_edge_in_steps(t, outline, i);
        kerf_impact impact;
        if (kerf_is_edge_near(t, edge) &&
            kerf_edge_impact(&t->shape, c->velocity, edge,
                             KERF_MIN(kerf_slack_of(t, edge), most_slack), t->path.end, &impact)) {
            offer(c, impact.time, kerf_point_of_face(t, true, impact.point, impact.normal));
        }
    }
}

static void try_outline(kerf_traversal *t, const kerf_outline *outline)
{
    cast *c = (cast *)t;
    if (c->arrival > t->path.end) {
        return;
    }
    const vector point =
        plus(centre_at(c, c->arrival), kerf_convex_section(&t->shape, t->normal, t->height), 1);
    if (t->height >= -KERF_ERROR_BOUND && kerf_outline_covers(t, outline, point)) {
        offer(c, c->arrival, kerf_point_of_face(t, false, point, t->normal));
    } else if (!c->is_ray) {
        try_edges(c, outline);
    }
}

kerf_status kerf_query_sweep(kerf_queries *queries, const kerf_convex *shape, vector to,
                             kerf_hit *hit)
{
    cast c;
    kerf_status status = kerf_traversal_start(&c.traversal, queries, shape, to);
    if (status != KERF_OK) {
        return status;
    }
    c.velocity = vector_of(c.traversal.path.along);
    c.speed = length_of(c.velocity);
    c.is_ray = shape->radius == 0 && shape->axis_count == 0;
    c.start = NOT_ASKED;
    c.touch = (kerf_surface_point){0};
    status = kerf_traverse(&c.traversal, comes_at_plane, try_outline);
    if (status != KERF_OK) {
        return status;
    }
    *hit = (kerf_hit){.fraction = c.traversal.path.end};
    if (c.touch.brush) {
        hit->brush = c.touch.brush->id;
        hit->side = c.touch.side;
        hit->material = kerf_material_at(&c.touch);
        store_vector(hit->point, scaled(c.touch.point, 1.0 / c.traversal.grid));
        store_vector(hit->normal, normalised(c.touch.normal));
    }
    return KERF_OK;
}
