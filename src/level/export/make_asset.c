#include "level/export/make_asset.h"

#include "base/assert.h"
#include "base/sort.h"
#include "base/vector.h"
#include "level/document/classes.h"
#include "level/export/materials.h"
#include "level/export/mend.h"
#include "level/export/names.h"
#include "level/export/numbering.h"
#include "level/export/primitive.h"
#include "level/worlds/sheets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NODE_NAME_SIZE = 160 };

/* A model makes about one convex fragment for each of its triangles. Past this many in a world, a
 * physics engine does better with the triangles themselves. */
enum { MAX_TRIANGLES_TO_SPLIT = 256 };

/* What decides the primitive that a triangle goes in. */
typedef struct surface {
    const char *name; /* of its material: one pointer for each name */
    uint32_t material;
    kerf_look look;
    uint32_t number; /* in the order that they were met */
} surface;

typedef struct asset_maker {
    kerf_context *context;
    const kerf_materials *materials;
    const kerf_asset_options *options;
    kerf_asset *asset;
    kerf_material_table table;
    kerf_lookup node_names;
    kerf_lookup targets; /* the first entity with each "targetname" */
    double opacity;      /* of the entity */

    /* The asset's order ends with the triangles that have been gathered, and are in no primitive
     * yet. The key of a drawn one is its surface's number. */
    uint32_t first_gathered;
    kerf_numbering surface_numbers; /* by material and contents */
    KERF_ARRAY(surface) surfaces;
    KERF_ARRAY(uint32_t) surface_ranks;
} asset_maker;

/* ---- Gathering triangles ---- */

/* Which of a mesh's triangles to take. Only those that are drawn get surfaces. */
typedef enum selection { DRAWN, ENCLOSING, ALL } selection;

static uint32_t count_gathered(const asset_maker *m)
{
    return m->asset->order.count - m->first_gathered;
}

static bool find_surface(asset_maker *m, uint32_t material, kerf_contents contents,
                         uint32_t *number)
{
    bool is_new;
    *number =
        kerf_numbering_add(&m->surface_numbers, (const uint32_t[2]){material, contents}, &is_new);
    if (!is_new) {
        return kerf_allocated(m->context, *number != KERF_NO_NUMBER);
    }
    const bool is_curve = contents == KERF_CURVE_WORLD;
    const kerf_look_query face = {material, .contents = is_curve ? KERF_SOLID : contents,
                                  .is_curve = is_curve};
    surface found = {kerf_materials_get(m->materials, material).name, material, .number = *number};
    return kerf_material_table_look(&m->table, face, m->opacity, &found.look) &&
           kerf_allocated(m->context, KERF_PUSH(m->context->allocator, &m->surfaces, found));
}

/* Mends the soup's triangles from `first` on, and gathers some. The others are mended with them, so
 * that the border between the two stays shut. */
static bool gather(asset_maker *m, uint32_t first, const kerf_world *world, kerf_contents contents,
                   selection taken)
{
    kerf_asset *asset = m->asset;
    kerf_soup *soup = &asset->soup;
    bool ok = kerf_allocated(
        m->context, kerf_mend(soup, first, world, m->materials, &asset->flawed_triangles) &&
                        KERF_RESERVE(m->context->allocator, &asset->order,
                                     (size_t)asset->order.count + (soup->count - first)));
    for (uint32_t i = first; ok && i < soup->count; i++) {
        const kerf_triangle face = kerf_soup_face(soup, i);
        if (kerf_soup_has(soup, i) && !(taken == DRAWN && face.material & KERF_MATERIAL_HIDDEN) &&
            !(taken == ENCLOSING && face.side & KERF_SHEET_SIDE)) {
            kerf_sorted_triangle *added = &asset->order.items[asset->order.count++];
            *added = (kerf_sorted_triangle){.triangle = i};
            ok = taken != DRAWN || find_surface(m, face.material, contents, &added->key);
        }
    }
    return ok;
}

static bool gather_world(asset_maker *m, const kerf_entity *entity, kerf_contents contents,
                         selection taken)
{
    const kerf_world *world = entity->worlds[contents];
    const uint32_t first = m->asset->soup.count;
    return !world || (kerf_allocated(m->context, kerf_soup_borrow_mesh(&m->asset->soup,
                                                                       kerf_world_mesh(world))) &&
                      gather(m, first, world, contents, taken));
}

static bool borrow_drawn_curve(void *soup, const kerf_curve *curve, const kerf_vertex *vertices,
                               const uint32_t indices[3])
{
    return curve->material & KERF_MATERIAL_HIDDEN ||
           kerf_soup_borrow_sheet_triangle(soup, vertices, indices, curve->material);
}

static bool borrow_solid_curve(void *soup, const kerf_curve *curve, const kerf_vertex *vertices,
                               const uint32_t indices[3])
{
    return curve->is_passable ||
           kerf_soup_borrow_sheet_triangle(soup, vertices, indices, curve->material);
}

static bool gather_curves(asset_maker *m, const kerf_entity *entity, kerf_curve_visitor *borrow,
                          selection taken)
{
    const uint32_t first = m->asset->soup.count;
    return kerf_allocated(m->context, kerf_visit_curves(entity, borrow, &m->asset->soup)) &&
           gather(m, first, NULL, KERF_CURVE_WORLD, taken);
}

/* Equal ones share a material. */
static int compare_surfaces(const void *left, const void *right)
{
    const surface *a = left, *b = right;
    if (a->name != b->name) {
        return strcmp(a->name, b->name);
    }
    if (a->look.mode != b->look.mode) {
        return (int)a->look.mode - (int)b->look.mode;
    }
    return (a->look.opacity > b->look.opacity) - (a->look.opacity < b->look.opacity);
}

/* Sorts the surfaces, and makes each triangle's key the place of the first that equals its own. */
static bool rank_surfaces(asset_maker *m)
{
    if (!KERF_RESERVE(m->context->allocator, &m->surface_ranks, m->surfaces.count)) {
        return kerf_allocated(m->context, false);
    }
    KERF_QSORT(&m->surfaces, compare_surfaces);
    const surface *sorted = m->surfaces.items;
    for (uint32_t i = 0, rank = 0; i < m->surfaces.count; i++) {
        rank = compare_surfaces(&sorted[i], &sorted[rank]) == 0 ? rank : i;
        m->surface_ranks.items[sorted[i].number] = rank;
    }
    for (uint32_t i = m->first_gathered; i < m->asset->order.count; i++) {
        m->asset->order.items[i].key = m->surface_ranks.items[m->asset->order.items[i].key];
    }
    return true;
}

static void sort_gathered(asset_maker *m)
{
    kerf_asset *asset = m->asset;
    if (count_gathered(m) > 0) {
        kerf_sort_triangles(&asset->soup, asset->is_y_up, asset->order.items + m->first_gathered,
                            count_gathered(m));
    }
}

/* ---- Primitives ---- */

/* Gives it the next `count` of the gathered triangles. */
static bool fill_primitive(asset_maker *m, uint32_t count, kerf_primitive *primitive)
{
    primitive->triangles = (kerf_range){m->first_gathered, count};
    m->first_gathered += count;
    return !m->options->is_gltf ||
           kerf_allocated(m->context, kerf_primitive_measure(m->asset, primitive));
}

static bool add_primitive(asset_maker *m)
{
    kerf_asset *asset = m->asset;
    const kerf_sorted_triangle *triangles = asset->order.items + m->first_gathered;
    const surface *on = &m->surfaces.items[triangles->key];
    uint32_t count = 1;
    while (count < count_gathered(m) && triangles[count].key == triangles->key) {
        count++;
    }
    asset->triangles += count;
    kerf_primitive primitive = {.has_material = true};
    return kerf_material_table_add(&m->table, on->material, on->look, &primitive.asset_material) &&
           fill_primitive(m, count, &primitive) &&
           kerf_allocated(m->context,
                          KERF_PUSH(m->context->allocator, &asset->primitives, primitive));
}

/* Both use up the gathered triangles. */
static bool add_primitives(asset_maker *m, kerf_range *primitives)
{
    primitives->first = m->asset->primitives.count;
    bool ok = rank_surfaces(m);
    sort_gathered(m);
    while (ok && count_gathered(m) > 0) {
        ok = add_primitive(m);
    }
    primitives->count = m->asset->primitives.count - primitives->first;
    m->surfaces.count = 0;
    kerf_numbering_release(&m->surface_numbers);
    return ok;
}

static bool add_volume(asset_maker *m, kerf_primitive *volume)
{
    sort_gathered(m);
    return fill_primitive(m, count_gathered(m), volume);
}

/* ---- Colliders ---- */

static bool encloses_volume(const asset_maker *m)
{
    const kerf_asset *asset = m->asset;
    double volume = 0;
    float at[3][3], apex[3] = {0};
    for (uint32_t i = m->first_gathered; i < asset->order.count; i++) {
        kerf_soup_positions(&asset->soup, asset->order.items[i].triangle, at);
        if (i == m->first_gathered) {
            memcpy(apex, at[0], sizeof apex);
        }
        double normal[3];
        triangle_normal(normal, at[0], at[1], at[2]);
        for (int k = 0; k < 3; k++) {
            volume += normal[k] * ((double)at[0][k] - apex[k]);
        }
    }
    return count_gathered(m) >= 4 && volume > 0;
}

/* Uses up the gathered triangles. */
static bool push_collider(asset_maker *m)
{
    kerf_primitive collider = {0};
    return add_volume(m, &collider) &&
           kerf_allocated(m->context,
                          KERF_PUSH(m->context->allocator, &m->asset->colliders, collider));
}

static bool add_collider(asset_maker *m, const kerf_fragment *fragment)
{
    const uint32_t first = m->asset->soup.count;
    if (!kerf_allocated(m->context, kerf_soup_add_fragment(&m->asset->soup, fragment)) ||
        !gather(m, first, NULL, KERF_SOLID, ALL)) {
        return false;
    }
    /* A sliver that rounds flat has no hull, and physics engines refuse it. */
    if (!encloses_volume(m)) {
        m->asset->order.count = m->first_gathered;
        return true;
    }
    m->asset->convex_colliders++;
    return push_collider(m);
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

static bool add_world_colliders(asset_maker *m, kerf_world *world)
{
    kerf_context *context = m->context;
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
        ok = add_collider(m, sorted[i]);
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
static bool gather_boundary(asset_maker *m, const kerf_entity *entity, kerf_contents contents)
{
    return kerf_succeeded(m->context, kerf_world_update(entity->worlds[contents], NULL, NULL)) &&
           gather_world(m, entity, contents, ALL);
}

/* Curves enclose no volume to split, so their collider is their triangles, drawn or not. */
static bool add_curve_collider(asset_maker *m, const kerf_entity *entity, kerf_asset_node *node)
{
    bool ok = gather_curves(m, entity, borrow_solid_curve, ALL);
    node->has_curve_collider = count_gathered(m) > 0;
    return ok && (!node->has_curve_collider || push_collider(m));
}

static bool add_colliders(asset_maker *m, const kerf_entity *entity, kerf_asset_node *node)
{
    if (!m->options->collision || kerf_entity_is(entity, "func_illusionary")) {
        return true;
    }
    node->colliders.first = m->asset->colliders.count;
    kerf_world *unsplit[KERF_CONTENTS_COUNT] = {NULL};
    bool ok = true;
    for (kerf_contents contents = 0; ok && contents < KERF_CONTENTS_COUNT; contents++) {
        kerf_world *world = kerf_contents_stop_players(contents) ? entity->worlds[contents] : NULL;
        unsplit[contents] = world && needs_triangles(entity, contents) ? world : NULL;
        ok = !world || unsplit[contents] || add_world_colliders(m, world);
    }
    for (kerf_contents contents = 0; ok && contents < KERF_CONTENTS_COUNT; contents++) {
        ok = !unsplit[contents] || gather_boundary(m, entity, contents);
    }
    node->has_model_collider = count_gathered(m) > 0;
    m->asset->model_colliders += node->has_model_collider;
    ok = ok && (!node->has_model_collider || push_collider(m)) &&
         add_curve_collider(m, entity, node);
    node->colliders.count = m->asset->colliders.count - node->colliders.first;
    return ok;
}

/* ---- Nodes ---- */

static const char *name_of(const kerf_entity *entity, bool is_world)
{
    static const char *const keys[] = {"targetname", "name", "classname"};
    for (size_t i = is_world ? 2 : 0; i < KERF_COUNT_OF(keys); i++) {
        if (*kerf_entity_get(entity, keys[i])) {
            return kerf_entity_get(entity, keys[i]);
        }
    }
    return is_world ? "worldspawn" : "entity";
}

/* It lasts until the next is added. */
static kerf_asset_node *add_node(asset_maker *m, const char *stem, const char *suffix)
{
    kerf_context *context = m->context;
    char wanted[NODE_NAME_SIZE];
    snprintf(wanted, sizeof wanted, "%.128s%.16s", stem, suffix);
    if (!kerf_allocated(context,
                        KERF_PUSH(context->allocator, &m->asset->nodes, (kerf_asset_node){0}))) {
        return NULL;
    }
    kerf_asset_node *node = &m->asset->nodes.items[m->asset->nodes.count - 1];
    node->name =
        kerf_export_name(context, &m->node_names, wanted, m->options->is_gltf ? "_entity" : NULL);
    return node->name ? node : NULL;
}

/* Gives the gathered triangles to the last node, and to more after it if one mesh cannot hold them.
 */
static bool add_meshes(asset_maker *m)
{
    kerf_asset_node *node = &m->asset->nodes.items[m->asset->nodes.count - 1];
    const char *name = node->name;
    if (!add_primitives(m, &node->primitives)) {
        return false;
    }
    while (node && m->options->is_gltf && node->primitives.count > KERF_MAX_NODE_PRIMITIVES) {
        const kerf_range rest = {node->primitives.first + KERF_MAX_NODE_PRIMITIVES,
                                 node->primitives.count - KERF_MAX_NODE_PRIMITIVES};
        node->primitives.count = KERF_MAX_NODE_PRIMITIVES;
        node = add_node(m, name, "_more");
        if (node) {
            node->primitives = rest;
        }
    }
    return node != NULL;
}

static bool find_targets(asset_maker *m, const kerf_document *document)
{
    KERF_EACH_ENTITY(entity, document)
    {
        const char *name = kerf_entity_get(entity, "targetname");
        if (!*name) {
            continue;
        }
        bool added;
        kerf_lookup_entry *entry =
            kerf_lookup_add(m->context->allocator, &m->targets, name, strlen(name), &added);
        if (!entry) {
            return kerf_allocated(m->context, false);
        }
        entry->pointer = added ? entity : entry->pointer;
    }
    return true;
}

static bool add_entity(asset_maker *m, const kerf_entity *entity, bool is_world)
{
    KERF_ASSERT(count_gathered(m) == 0);
    kerf_asset_node *node = add_node(m, name_of(entity, is_world), "");
    if (!node) {
        return false;
    }
    const char *name = node->name;
    const char *target = kerf_entity_get(entity, "target");
    const kerf_lookup_entry *found = kerf_lookup_find(&m->targets, target, strlen(target));
    node->entity = entity;
    node->target = found ? found->pointer : NULL;
    if (!is_world && m->options->is_gltf) {
        kerf_entity_origin(entity, node->origin);
    }
    for (int k = 0; k < 3; k++) {
        m->asset->soup.origin[k] = node->origin[k];
        node->origin[k] *= m->options->scale;
    }
    if (m->asset->is_y_up) {
        const double y = node->origin[1];
        node->origin[1] = node->origin[2];
        node->origin[2] = -y;
    }
    m->opacity = kerf_entity_opacity(entity);
    bool ok =
        !m->options->is_gltf || (gather_world(m, entity, KERF_TRIGGER, ENCLOSING) &&
                                 add_volume(m, &node->volume) && add_colliders(m, entity, node));
    for (kerf_contents contents = 0; ok && contents < KERF_DRAWN_CONTENTS; contents++) {
        ok = gather_world(m, entity, contents, DRAWN);
    }
    ok = ok && add_meshes(m) && gather_curves(m, entity, borrow_drawn_curve, DRAWN);
    return ok && (count_gathered(m) == 0 || (add_node(m, name, "_curves") && add_meshes(m)));
}

bool kerf_asset_make(kerf_context *context, const kerf_document *document,
                     const kerf_materials *materials, const kerf_asset_options *options,
                     kerf_asset *asset)
{
    *asset = (kerf_asset){.soup = {context->allocator, .scale = options->scale},
                          .is_y_up = options->is_gltf};
    asset_maker m = {context,
                     materials,
                     options,
                     asset,
                     .table = {context, materials, options, .asset = asset},
                     .surface_numbers = {context->allocator, .key_words = 2}};
    bool ok = kerf_material_table_begin(&m.table) && find_targets(&m, document);
    KERF_EACH_ENTITY(entity, document)
    {
        kerf_context_progress(context, "writing", 0, 0);
        ok = ok && add_entity(&m, entity, entity == kerf_document_world(document));
    }
    kerf_material_table_end(&m.table);
    kerf_lookup_release(context->allocator, &m.node_names);
    kerf_lookup_release(context->allocator, &m.targets);
    kerf_numbering_release(&m.surface_numbers);
    KERF_RELEASE(context->allocator, &m.surfaces);
    KERF_RELEASE(context->allocator, &m.surface_ranks);
    return ok;
}

void kerf_asset_release(const kerf_allocator *allocator, kerf_asset *asset)
{
    for (uint32_t i = 0; i < asset->sources.count; i++) {
        kerf_image_release(allocator, &asset->sources.items[i].image);
        for (int kind = 0; kind < KERF_MAP_KIND_COUNT; kind++) {
            kerf_image_release(allocator, &asset->sources.items[i].maps[kind]);
        }
    }
    for (uint32_t i = 0; i < asset->materials.count; i++) {
        kerf_text_free(allocator, asset->materials.items[i].name);
    }
    for (uint32_t i = 0; i < asset->nodes.count; i++) {
        kerf_text_free(allocator, asset->nodes.items[i].name);
    }
    KERF_RELEASE(allocator, &asset->sources);
    KERF_RELEASE(allocator, &asset->nodes);
    KERF_RELEASE(allocator, &asset->primitives);
    KERF_RELEASE(allocator, &asset->colliders);
    KERF_RELEASE(allocator, &asset->materials);
    KERF_RELEASE(allocator, &asset->images);
    KERF_RELEASE(allocator, &asset->order);
    kerf_soup_release(allocator, &asset->soup);
}
