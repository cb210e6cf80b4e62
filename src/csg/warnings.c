/* Finds thin sheets: two patches back to back, with solid less than two steps thick between them.
 */
#include "csg/world.h"

#define THIN 2.0

/* Sides that were meant to be flush may snap to normals that differ a little. */
#define BACK_TO_BACK (-0.9999)

typedef struct sheet_side {
    const kerf_node *brush;
    const kerf_outline *outline;
    double outward; /* scales the face's normal to an outward one of length 1 */
} sheet_side;

typedef struct search {
    kerf_world *world;
    sheet_side first;
    uint32_t first_warning; /* of that side's brush */
} search;

static sheet_side side_of(const kerf_surface *surface, const kerf_patch *patch)
{
    double sign = kerf_node_is_negative(surface->brush, NULL) ? -1 : 1;
    return (sheet_side){surface->brush, patch->outline,
                        sign / kerf_plane_length(patch->outline->face)};
}

static bool are_back_to_back(const sheet_side *a, const sheet_side *b)
{
    const int32_t *m = a->outline->face->normal, *n = b->outline->face->normal;
    double dot = (double)m[0] * n[0] + (double)m[1] * n[1] + (double)m[2] * n[2];
    return dot * a->outward * b->outward < BACK_TO_BACK;
}

static void corners_of(const kerf_outline *outline, uint32_t triangle, kerf_point corners[3])
{
    for (int i = 0; i < 3; i++) {
        kerf_outline_point(outline, kerf_outline_triangles(outline)[triangle].corners[i],
                           &corners[i]);
    }
}

/* Seen along the normal's axis. */
static bool covers(const kerf_outline *outline, const double at[3])
{
    kerf_axes axes = kerf_plane_axes(outline->face);
    bool inside = false;
    for (uint32_t i = 0; i < outline->edge_count; i++) {
        kerf_outline_edge edge = kerf_outline_edges(outline)[i];
        kerf_point a, b;
        kerf_outline_point(outline, edge.from, &a);
        kerf_outline_point(outline, edge.to, &b);
        double au = a.at[axes.u] - at[axes.u], av = a.at[axes.v] - at[axes.v];
        double bu = b.at[axes.u] - at[axes.u], bv = b.at[axes.v] - at[axes.v];
        inside ^= (av > 0) != (bv > 0) && (au * bv > av * bu) == (bv > 0);
    }
    return inside;
}

/* Tries the middle of each of one side's triangles. */
static bool find_thin_spot(const sheet_side *a, const sheet_side *b, double at[3])
{
    for (uint32_t i = 0; i < a->outline->triangle_count; i++) {
        kerf_point corners[3];
        corners_of(a->outline, i, corners);
        for (int k = 0; k < 3; k++) {
            at[k] = (corners[0].at[k] + corners[1].at[k] + corners[2].at[k]) / 3;
        }
        double depth = -kerf_plane_height(b->outline->face, at) * b->outward;
        if (depth > KERF_DOUBT && depth < THIN - KERF_DOUBT && covers(b->outline, at)) {
            return true;
        }
    }
    return false;
}

static bool is_known(const search *s, kerf_brush second)
{
    for (uint32_t i = s->first_warning; i < s->world->answers.warnings.count; i++) {
        if (s->world->answers.warnings.items[i].brushes[1].serial == second.serial) {
            return true;
        }
    }
    return false;
}

static bool try_second(void *user, const kerf_surface *surface, kerf_patch *patch)
{
    search *s = user;
    sheet_side second = side_of(surface, patch);
    kerf_warning warning = {KERF_THIN_SHEET, {s->first.brush->id, second.brush->id}, {0}};
    if (!are_back_to_back(&s->first, &second) || is_known(s, second.brush->id) ||
        !(find_thin_spot(&s->first, &second, warning.position) ||
          find_thin_spot(&second, &s->first, warning.position))) {
        return true;
    }
    for (int k = 0; k < 3; k++) {
        warning.position[k] /= s->world->grid;
    }
    return KERF_PUSH(&s->world->allocator, &s->world->answers.warnings, warning);
}

static bool try_first(void *user, const kerf_surface *surface, kerf_patch *patch)
{
    search *s = user;
    kerf_worker *worker = &s->world->workers[0];
    kerf_box near = kerf_box_grown(patch->outline->box, (int32_t)THIN);
    s->first = side_of(surface, patch);
    bool ok = kerf_find_neighbours(worker, &near, false);
    for (uint32_t i = 0; i < worker->neighbours.count && ok; i++) {
        const kerf_node *other = worker->neighbours.items[i].pointer;
        ok = other->order < surface->brush->order ||
             kerf_surface_visit(other->surface, &near, try_second, s);
    }
    return ok;
}

static bool find_warnings(kerf_world *world)
{
    bool ok = kerf_route_all(world);
    world->answers.warnings.count = 0;
    for (kerf_node *node = &world->tree.root; node && ok; node = kerf_node_after(node, NULL)) {
        search s = {world, .first_warning = world->answers.warnings.count};
        ok = kerf_surface_visit(node->surface, &node->box, try_first, &s);
    }
    return ok;
}

kerf_status kerf_world_warnings(kerf_world *world, const kerf_warning **warnings, uint32_t *count)
{
    if (world->answers.warnings_generation != world->generation && !find_warnings(world)) {
        return KERF_NO_MEMORY;
    }
    world->answers.warnings_generation = world->generation;
    if (warnings) {
        *warnings = world->answers.warnings.items;
    }
    if (count) {
        *count = world->answers.warnings.count;
    }
    return KERF_OK;
}
