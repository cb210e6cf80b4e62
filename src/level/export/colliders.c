#include "level/export/colliders.h"

#include "base/vector.h"

#include <stdlib.h>
#include <string.h>

/* A model makes about one convex fragment for each of its triangles. Past this many in a world, a
 * physics engine does better with the triangles themselves. */
enum { MAX_TRIANGLES_TO_SPLIT = 256 };

static bool encloses_volume(const kerf_gatherer *g)
{
    const kerf_asset *asset = g->asset;
    double volume = 0;
    float at[3][3], apex[3] = {0};
    for (uint32_t i = g->first_gathered; i < asset->order.count; i++) {
        kerf_soup_positions(&asset->soup, asset->order.items[i].triangle, at);
        if (i == g->first_gathered) {
            memcpy(apex, at[0], sizeof apex);
        }
        double normal[3];
        triangle_normal(normal, at[0], at[1], at[2]);
        for (int k = 0; k < 3; k++) {
            volume += normal[k] * ((double)at[0][k] - apex[k]);
        }
    }
    return kerf_count_gathered(g) >= 4 && volume > 0;
}

/* Uses up the gathered triangles. */
static bool push_collider(kerf_gatherer *g)
{
    kerf_primitive collider = {0};
    return kerf_make_volume(g, &collider) &&
           kerf_allocated(g->context,
                          KERF_PUSH(g->context->allocator, &g->asset->colliders, collider));
}

static bool add_collider(kerf_gatherer *g, const kerf_fragment *fragment)
{
    const uint32_t first = g->asset->soup.count;
    if (!kerf_allocated(g->context, kerf_soup_add_fragment(&g->asset->soup, fragment)) ||
        !kerf_gather(g, first, NULL, KERF_SOLID, KERF_TAKE_ALL)) {
        return false;
    }
    /* A sliver that rounds flat has no hull, and physics engines refuse it. */
    if (!encloses_volume(g)) {
        g->asset->order.count = g->first_gathered;
        return true;
    }
    g->asset->convex_colliders++;
    return push_collider(g);
}

/* Fragments are disjoint and convex, so no two have one centre. */
static int compare_fragments(const void *left, const void *right)
{
    const kerf_fragment *a = *(const kerf_fragment *const *)left;
    const kerf_fragment *b = *(const kerf_fragment *const *)right;
    for (int k = 0; k < 3; k++) {
        if (a->center[k] != b->center[k]) {
            return a->center[k] < b->center[k] ? -1 : 1;
        }
    }
    return 0;
}

static bool add_world_colliders(kerf_gatherer *g, kerf_world *world)
{
    kerf_context *context = g->context;
    kerf_fragments fragments;
    if (!kerf_succeeded(context, kerf_world_fragments(world, &fragments))) {
        return false;
    }
    if (fragments.count == 0) {
        return true;
    }
    size_t bytes = fragments.count * sizeof *fragments.list;
    const kerf_fragment **sorted = kerf_alloc(context->allocator, bytes);
    if (!sorted) {
        return kerf_allocated(context, false);
    }
    qsort(memcpy(sorted, fragments.list, bytes), fragments.count, sizeof *sorted,
          compare_fragments);
    bool ok = true;
    for (uint32_t i = 0; ok && i < fragments.count; i++) {
        ok = add_collider(g, sorted[i]);
    }
    kerf_free(context->allocator, sorted, bytes);
    return ok;
}

/* A large model would make too many convex colliders, and a sheet would make none. */
static bool needs_triangles(const kerf_entity *entity, kerf_contents contents)
{
    uint64_t triangles = 0;
    KERF_EACH_BRUSH(brush, &entity->root)
    {
        if (brush->desc.shape == KERF_MODEL && !kerf_brush_is_none(brush->brushes[contents])) {
            triangles += kerf_model_describe(brush->desc.model).triangle_count;
        }
    }
    const kerf_mesh *mesh = kerf_world_mesh(entity->worlds[contents]);
    bool has_sheet = false;
    for (uint32_t i = 0; triangles > 0 && i < mesh->triangle_count; i++) {
        has_sheet |= (mesh->triangles[i].side & KERF_SHEET_SIDE) != 0;
    }
    return has_sheet || triangles > MAX_TRIANGLES_TO_SPLIT;
}

/* Drawn or not. The mesh of clips is not kept up to date. */
static bool gather_boundary(kerf_gatherer *g, const kerf_entity *entity, kerf_contents contents)
{
    return kerf_succeeded(g->context, kerf_world_update(entity->worlds[contents], NULL, NULL)) &&
           kerf_gather_world(g, entity, contents, KERF_TAKE_ALL);
}

static bool borrow_solid_curve(void *soup, const kerf_curve *curve, const kerf_vertex *vertices,
                               const uint32_t indices[3])
{
    return curve->is_passable ||
           kerf_soup_borrow_sheet_triangle(soup, vertices, indices, curve->material);
}

/* Curves enclose no volume to split, so their collider is their triangles, drawn or not. */
static bool add_curve_collider(kerf_gatherer *g, const kerf_entity *entity, kerf_asset_node *node)
{
    bool ok = kerf_gather_curves(g, entity, borrow_solid_curve, KERF_TAKE_ALL);
    node->has_curve_collider = kerf_count_gathered(g) > 0;
    return ok && (!node->has_curve_collider || push_collider(g));
}

bool kerf_add_colliders(kerf_gatherer *g, const kerf_entity *entity, kerf_asset_node *node)
{
    if (!g->options->collision || kerf_entity_is(entity, "func_illusionary")) {
        return true;
    }
    node->colliders.first = g->asset->colliders.count;
    kerf_world *unsplit[KERF_CONTENTS_COUNT] = {NULL};
    bool ok = true;
    for (kerf_contents contents = 0; ok && contents < KERF_CONTENTS_COUNT; contents++) {
        kerf_world *world = kerf_contents_stop_players(contents) ? entity->worlds[contents] : NULL;
        unsplit[contents] = world && needs_triangles(entity, contents) ? world : NULL;
        ok = !world || unsplit[contents] || add_world_colliders(g, world);
    }
    for (kerf_contents contents = 0; ok && contents < KERF_CONTENTS_COUNT; contents++) {
        ok = !unsplit[contents] || gather_boundary(g, entity, contents);
    }
    node->has_model_collider = kerf_count_gathered(g) > 0;
    g->asset->model_colliders += node->has_model_collider;
    ok = ok && (!node->has_model_collider || push_collider(g)) &&
         add_curve_collider(g, entity, node);
    node->colliders.count = g->asset->colliders.count - node->colliders.first;
    return ok;
}
