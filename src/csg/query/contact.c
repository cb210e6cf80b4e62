/* A convex shape meets a polygon if an edge passes through the shape, or else if the shape's whole
 * section by the plane is within the polygon. So one point of that section is tested against the
 * outline, and then each edge against the shape.
 *
 * Only faces that have the centre in front of them count. If the shape holds any solid, the line to
 * that from the centre enters through such a face, so no overlap is missed. It also makes a sheet
 * one-sided, as it is for sweeps. */
#include "csg/query/contact.h"

#include "csg/query/edges.h"

typedef struct search {
    kerf_traversal traversal;
    double plane_depth; /* of the shape below the current face's plane */
    kerf_penetration deepest;
} search;

/* A sweep lets a shape graze by the slack, and what it leaves must count as free. */
static double tolerance_of(const kerf_traversal *t, kerf_segment edge)
{
    return 2 * kerf_slack_of(t, edge);
}

static bool crosses_plane(kerf_traversal *t, double times[2])
{
    (void)times;
    search *s = (search *)t;
    const vector centre = t->shape.centre;
    s->plane_depth = kerf_convex_extent(&t->shape, t->normal) - t->height;
    /* The centre was classified at the nearest grid point, which is under a step away. */
    return t->height > -1 && s->plane_depth > tolerance_of(t, (kerf_segment){centre, centre});
}

static void offer(search *s, kerf_penetration contact)
{
    if (contact.depth > s->deepest.depth ||
        (contact.depth == s->deepest.depth &&
         compare_vectors(contact.normal, s->deepest.normal) > 0)) {
        s->deepest = contact;
    }
}

static void try_outline(kerf_traversal *t, const kerf_outline *outline)
{
    search *s = (search *)t;
    const kerf_penetration off_plane = {t->normal, s->plane_depth};
    const vector point =
        plus(t->shape.centre, kerf_convex_section(&t->shape, t->normal, t->height), 1);
    if (kerf_outline_covers(t, outline, point)) {
        offer(s, off_plane);
        return;
    }
    for (uint32_t i = 0; i < outline->edge_count; i++) {
        const kerf_segment edge = kerf_edge_in_steps(t, outline, i);
        kerf_penetration off_edge = {t->normal, 0};
        if (kerf_is_edge_near(t, edge)) {
            off_edge.depth = kerf_edge_depth(&t->shape, edge, &off_edge.normal);
        }
        if (off_edge.depth > tolerance_of(t, edge)) {
            offer(s, off_edge.depth < off_plane.depth ? off_edge : off_plane);
        }
    }
}

kerf_status kerf_query_contact(kerf_queries *queries, const kerf_convex *shape,
                               kerf_penetration *contact)
{
    search s = {0};
    kerf_status status = kerf_traversal_start(&s.traversal, queries, shape, shape->centre);
    if (status == KERF_OK) {
        status = kerf_traverse(&s.traversal, crosses_plane, try_outline);
    }
    if (status == KERF_OK) {
        *contact = (kerf_penetration){s.deepest.normal, s.deepest.depth / s.traversal.grid};
    }
    return status;
}
