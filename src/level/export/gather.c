#include "level/export/gather.h"

#include "base/sort.h"
#include "base/vector.h"
#include "level/export/inside.h"
#include "level/export/mend.h"
#include "level/export/primitive.h"

#include <string.h>

#define FARTHEST_CHUNK 1e9

/* What decides the primitive that a triangle goes in. */
struct kerf_surface {
    const char *name; /* of its material: one pointer for each name */
    uint32_t material;
    kerf_look look;
    kerf_chunk_key chunk;
    uint32_t number; /* in the order that they were met */
};

bool kerf_gatherer_begin(kerf_gatherer *g, kerf_context *context, const kerf_materials *materials,
                         const kerf_asset_options *options, kerf_asset *asset)
{
    *g = (kerf_gatherer){context,
                         materials,
                         options,
                         asset,
                         .table = {context, materials, options, .asset = asset},
                         .surface_numbers = {context->allocator, .key_words = 5}};
    return kerf_material_table_begin(&g->table);
}

void kerf_gatherer_release(kerf_gatherer *g)
{
    kerf_material_table_end(&g->table);
    kerf_numbering_release(&g->surface_numbers);
    KERF_RELEASE(g->context->allocator, &g->surfaces);
    KERF_RELEASE(g->context->allocator, &g->surface_ranks);
}

/* ---- Gathering triangles ---- */

/* A triangle is not split, and belongs to the cube that holds its centroid. */
static kerf_chunk_key chunk_of(const kerf_gatherer *g, uint32_t triangle)
{
    if (!g->is_static || g->options->chunk_size == 0) {
        return (kerf_chunk_key){KERF_NO_CHUNK, .cube = {0}};
    }
    const kerf_soup *soup = &g->asset->soup;
    kerf_chunk_key chunk = {KERF_CUBE_CHUNK, .cube = {0}};
    float at[3][3];
    kerf_soup_positions(soup, triangle, at);
    for (int k = 0; k < 3; k++) {
        const double centroid =
            ((double)at[0][k] + at[1][k] + at[2][k]) / 3 + soup->origin[k] * soup->scale;
        chunk.cube[k] = (int32_t)fmin(
            fmax(floor(centroid / g->options->chunk_size), -FARTHEST_CHUNK), FARTHEST_CHUNK);
    }
    return chunk;
}

static bool find_surface(kerf_gatherer *g, uint32_t material, kerf_contents contents,
                         kerf_chunk_key chunk, uint32_t *number)
{
    uint32_t key[5] = {material, contents};
    memcpy(key + 2, chunk.cube, sizeof chunk.cube);
    bool is_new;
    *number = kerf_numbering_add(&g->surface_numbers, key, &is_new);
    if (!is_new) {
        return kerf_allocated(g->context, *number != KERF_NO_NUMBER);
    }
    const bool is_curve = contents == KERF_CURVE_WORLD;
    const kerf_look_query face = {material, .contents = is_curve ? KERF_SOLID : contents,
                                  .is_curve = is_curve};
    kerf_surface found = {kerf_materials_get(g->materials, material).name, material, .chunk = chunk,
                          .number = *number};
    if (!kerf_material_table_look(&g->table, face, g->opacity, &found.look)) {
        return false;
    }
    /* glTF cannot say that a face casts no shadow, but none falls from one that is masked out. */
    const kerf_material_source *source = &g->asset->sources.items[kerf_material_index(material)];
    if (!g->options->draws_sky && (material & KERF_MATERIAL_SKY || source->hints.is_sky)) {
        found.look = (kerf_look){KERF_MASK, 0};
        found.chunk = (kerf_chunk_key){KERF_SKY_CHUNK, .cube = {0}};
    }
    return kerf_allocated(g->context, KERF_PUSH(g->context->allocator, &g->surfaces, found));
}

/* Adds the area of a triangle that is not seen to the asset's count. False: out of memory. */
static bool cull(kerf_gatherer *g, uint32_t triangle, bool is_sheet, bool *is_seen)
{
    const kerf_soup *soup = &g->asset->soup;
    float placed[3][3];
    double corners[3][3], normal[3];
    kerf_soup_positions(soup, triangle, placed);
    for (int i = 0; i < 9; i++) {
        corners[i / 3][i % 3] = placed[i / 3][i % 3] / soup->scale + soup->origin[i % 3];
    }
    if (!kerf_faces_inside(g->options->air, corners, is_sheet, is_seen)) {
        return false;
    }
    triangle_normal(normal, placed[0], placed[1], placed[2]);
    g->asset->outside_area += *is_seen ? 0 : length3(normal) / (2 * soup->scale * soup->scale);
    return true;
}

static bool gather_drawn(kerf_gatherer *g, uint32_t triangle, kerf_triangle face,
                         kerf_contents contents)
{
    bool is_seen = !(face.material & KERF_MATERIAL_HIDDEN);
    if (is_seen && g->is_static && g->options->air &&
        !kerf_allocated(g->context, cull(g, triangle, face.side & KERF_SHEET_SIDE, &is_seen))) {
        return false;
    }
    if (!is_seen) {
        return true;
    }
    kerf_sorted_triangle *added = &g->asset->order.items[g->asset->order.count++];
    added->triangle = triangle;
    return find_surface(g, face.material, contents, chunk_of(g, triangle), &added->key);
}

bool kerf_gather(kerf_gatherer *g, uint32_t first, const kerf_world *world, kerf_contents contents,
                 kerf_selection taken)
{
    kerf_asset *asset = g->asset;
    kerf_soup *soup = &asset->soup;
    bool ok = kerf_allocated(
        g->context, kerf_mend(soup, first, world, g->materials, &asset->flawed_triangles) &&
                        KERF_RESERVE(g->context->allocator, &asset->order,
                                     (size_t)asset->order.count + (soup->count - first)));
    for (uint32_t i = first; ok && i < soup->count; i++) {
        if (!kerf_soup_has(soup, i)) {
            continue;
        }
        const kerf_triangle face = kerf_soup_face(soup, i);
        if (taken == KERF_TAKE_DRAWN) {
            ok = gather_drawn(g, i, face, contents);
        } else if (taken == KERF_TAKE_ALL || !(face.side & KERF_SHEET_SIDE)) {
            asset->order.items[asset->order.count++] = (kerf_sorted_triangle){.triangle = i};
        }
    }
    return ok;
}

bool kerf_gather_world(kerf_gatherer *g, const kerf_entity *entity, kerf_contents contents,
                       kerf_selection taken)
{
    const kerf_world *world = entity->worlds[contents];
    const uint32_t first = g->asset->soup.count;
    return !world || (kerf_allocated(g->context, kerf_soup_borrow_mesh(&g->asset->soup,
                                                                       kerf_world_mesh(world))) &&
                      kerf_gather(g, first, world, contents, taken));
}

bool kerf_gather_curves(kerf_gatherer *g, const kerf_entity *entity, kerf_curve_visitor *borrow,
                        kerf_selection taken)
{
    const uint32_t first = g->asset->soup.count;
    return kerf_allocated(g->context, kerf_visit_curves(entity, borrow, &g->asset->soup)) &&
           kerf_gather(g, first, NULL, KERF_CURVE_WORLD, taken);
}

/* Equal ones share a primitive. */
static int compare_surfaces(const void *left, const void *right)
{
    const kerf_surface *a = left, *b = right;
    if (a->chunk.kind != b->chunk.kind) {
        return (int)a->chunk.kind - (int)b->chunk.kind;
    }
    for (int k = 0; k < 3; k++) {
        if (a->chunk.cube[k] != b->chunk.cube[k]) {
            return a->chunk.cube[k] < b->chunk.cube[k] ? -1 : 1;
        }
    }
    if (a->name != b->name) {
        return strcmp(a->name, b->name);
    }
    if (a->look.mode != b->look.mode) {
        return (int)a->look.mode - (int)b->look.mode;
    }
    return (a->look.opacity > b->look.opacity) - (a->look.opacity < b->look.opacity);
}

/* Sorts the surfaces, and makes each triangle's key the place of the first that equals its own. */
static bool rank_surfaces(kerf_gatherer *g)
{
    if (!KERF_RESERVE(g->context->allocator, &g->surface_ranks, g->surfaces.count)) {
        return kerf_allocated(g->context, false);
    }
    KERF_QSORT(&g->surfaces, compare_surfaces);
    const kerf_surface *sorted = g->surfaces.items;
    for (uint32_t i = 0, rank = 0; i < g->surfaces.count; i++) {
        rank = compare_surfaces(&sorted[i], &sorted[rank]) == 0 ? rank : i;
        g->surface_ranks.items[sorted[i].number] = rank;
    }
    for (uint32_t i = g->first_gathered; i < g->asset->order.count; i++) {
        g->asset->order.items[i].key = g->surface_ranks.items[g->asset->order.items[i].key];
    }
    return true;
}

static void sort_gathered(kerf_gatherer *g)
{
    kerf_asset *asset = g->asset;
    if (kerf_count_gathered(g) > 0) {
        kerf_sort_triangles(&asset->soup, asset->is_y_up, asset->order.items + g->first_gathered,
                            kerf_count_gathered(g));
    }
}

/* ---- Primitives ---- */

static kerf_range take_gathered(kerf_gatherer *g, uint32_t count)
{
    g->first_gathered += count;
    return (kerf_range){g->first_gathered - count, count};
}

static bool add_primitive(kerf_gatherer *g)
{
    kerf_asset *asset = g->asset;
    const kerf_sorted_triangle *triangles = asset->order.items + g->first_gathered;
    const kerf_surface *on = &g->surfaces.items[triangles->key];
    uint32_t count = 1;
    while (count < kerf_count_gathered(g) && triangles[count].key == triangles->key) {
        count++;
    }
    asset->triangles += count;
    kerf_primitive primitive = {
        .has_material = true, .chunk = on->chunk, .triangles = take_gathered(g, count)};
    return kerf_material_table_add(&g->table, on->material, on->look, &primitive.asset_material) &&
           kerf_allocated(g->context,
                          KERF_PUSH(g->context->allocator, &asset->primitives, primitive));
}

bool kerf_make_primitives(kerf_gatherer *g, kerf_range *primitives)
{
    primitives->first = g->asset->primitives.count;
    bool ok = rank_surfaces(g);
    sort_gathered(g);
    while (ok && kerf_count_gathered(g) > 0) {
        ok = add_primitive(g);
    }
    primitives->count = g->asset->primitives.count - primitives->first;
    g->surfaces.count = 0;
    kerf_numbering_release(&g->surface_numbers);
    return ok;
}

bool kerf_make_volume(kerf_gatherer *g, kerf_primitive *volume)
{
    sort_gathered(g);
    volume->triangles = take_gathered(g, kerf_count_gathered(g));
    return kerf_allocated(g->context, kerf_primitive_measure(g->asset, volume));
}
