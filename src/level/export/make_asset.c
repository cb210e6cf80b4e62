#include "level/export/make_asset.h"

#include "base/assert.h"
#include "base/vector.h"
#include "level/document/classes.h"
#include "level/export/materials.h"
#include "level/export/names.h"
#include "level/worlds/sheets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NODE_NAME_SIZE = 160 };

/* A model makes about one convex fragment for each of its triangles. Past this many in a world, a
 * physics engine does better with the triangles themselves. */
enum { MAX_TRIANGLES_TO_SPLIT = 256 };

/* All zero is for triangles that have only positions. */
typedef struct surface {
    const char *name; /* of its material: one pointer for each name */
    uint32_t material;
    kerf_look look;
} surface;

typedef struct triangle {
    surface surface;
    kerf_vertex corners[3];
} triangle;

typedef struct asset_maker {
    kerf_context *context;
    const kerf_materials *materials;
    const kerf_asset_options *options;
    kerf_asset *asset;
    kerf_material_table table;
    kerf_lookup node_names;
    kerf_lookup targets;            /* the first entity with each "targetname" */
    KERF_ARRAY(triangle) triangles; /* gathered for the node being made */
    double origin[3];               /* that their positions count from */
    double opacity;                 /* of their entity */
} asset_maker;

/* ---- Gathering triangles ---- */

static void to_file_axes(const asset_maker *m, double v[3])
{
    if (m->options->is_gltf) {
        double y = v[1];
        v[1] = v[2];
        v[2] = -y;
    }
}

static kerf_vertex place_vertex(const asset_maker *m, const kerf_vertex *vertex)
{
    kerf_vertex placed;
    double position[3], normal[3];
    for (int k = 0; k < 3; k++) {
        position[k] = (vertex->position[k] - m->origin[k]) * m->options->scale;
        normal[k] = vertex->normal[k];
    }
    to_file_axes(m, position);
    to_file_axes(m, normal);
    /* Adding zero turns -0 into 0, so that equal values have equal bytes. */
    for (int k = 0; k < 3; k++) {
        placed.position[k] = (float)position[k] + 0.0f;
        placed.normal[k] = (float)normal[k] + 0.0f;
    }
    for (int k = 0; k < 2; k++) {
        placed.uv[k] = isfinite(vertex->uv[k]) ? vertex->uv[k] + 0.0f : 0;
    }
    return placed;
}

static int compare_floats(const float *a, const float *b, int count)
{
    for (int k = 0; k < count; k++) {
        if (a[k] != b[k]) {
            return a[k] < b[k] ? -1 : 1;
        }
    }
    return 0;
}

static bool gather_triangle(asset_maker *m, const kerf_vertex *vertices, const uint32_t indices[3],
                            surface on)
{
    kerf_vertex placed[3];
    int lowest = 0;
    for (int i = 0; i < 3; i++) {
        placed[i] = place_vertex(m, &vertices[indices[i]]);
        lowest = compare_floats(placed[i].position, placed[lowest].position, 3) < 0 ? i : lowest;
    }
    /* Scaling may round two corners together. The neighbours then close the gap. */
    if (triangle_is_collapsed(placed[0].position, placed[1].position, placed[2].position)) {
        return true;
    }
    const triangle added = {on,
                            {placed[lowest], placed[(lowest + 1) % 3], placed[(lowest + 2) % 3]}};
    return kerf_allocated(m->context, KERF_PUSH(m->context->allocator, &m->triangles, added));
}

static bool find_surface(asset_maker *m, kerf_look_query face, surface *found)
{
    *found =
        (surface){kerf_materials_get(m->materials, face.material).name, .material = face.material};
    return kerf_material_table_look(&m->table, face, m->opacity, &found->look);
}

static bool gather_world(asset_maker *m, const kerf_entity *entity, kerf_contents contents)
{
    const kerf_mesh *mesh =
        entity->worlds[contents] ? kerf_world_mesh(entity->worlds[contents]) : NULL;
    bool ok = true;
    for (uint32_t i = 0; ok && mesh && i < mesh->triangle_count; i++) {
        uint32_t material = mesh->triangles[i].material;
        bool is_volume = contents == KERF_TRIGGER;
        surface on = {0};
        if (!kerf_brush_is_none(mesh->triangles[i].brush) &&
            (is_volume ? !(mesh->triangles[i].side & KERF_SHEET_SIDE)
                       : !(material & KERF_MATERIAL_HIDDEN))) {
            ok = (is_volume ||
                  find_surface(m, (kerf_look_query){material, .contents = contents}, &on)) &&
                 gather_triangle(m, mesh->vertices, &mesh->indices[3 * i], on);
        }
    }
    return ok;
}

static bool gather_drawn_curve(void *maker, const kerf_curve *curve, const kerf_vertex *vertices,
                               const uint32_t indices[3])
{
    surface on = {0};
    return curve->material & KERF_MATERIAL_HIDDEN ||
           (find_surface(maker, (kerf_look_query){curve->material, .is_curve = true}, &on) &&
            gather_triangle(maker, vertices, indices, on));
}

/* Equal ones share a material. */
static int compare_surfaces(const surface *a, const surface *b)
{
    if (a->name != b->name) {
        return strcmp(a->name, b->name);
    }
    return a->look.mode != b->look.mode ? (int)a->look.mode - (int)b->look.mode
                                        : compare_floats(&a->look.opacity, &b->look.opacity, 1);
}

static int compare_triangles(const void *left, const void *right)
{
    const triangle *a = left, *b = right;
    int order = compare_surfaces(&a->surface, &b->surface);
    for (int i = 0; order == 0 && i < 3; i++) {
        order = compare_floats(a->corners[i].position, b->corners[i].position, 3);
    }
    /* Only sheets can coincide. */
    for (int i = 0; order == 0 && i < 3; i++) {
        order = compare_floats(a->corners[i].uv, b->corners[i].uv, 2);
        order = order ? order : compare_floats(a->corners[i].normal, b->corners[i].normal, 3);
    }
    return order;
}

static void sort_triangles(asset_maker *m)
{
    if (m->triangles.count > 0) {
        qsort(m->triangles.items, m->triangles.count, sizeof(triangle), compare_triangles);
    }
}

/* ---- Primitives ---- */

/* Adds the triangles' corners to the asset, each distinct one once. */
static bool weld(asset_maker *m, const triangle *triangles, uint32_t count,
                 kerf_primitive *primitive)
{
    const kerf_allocator *allocator = m->context->allocator;
    kerf_asset *asset = m->asset;
    kerf_lookup seen = {0};
    primitive->vertices = (kerf_range){asset->vertices.count, 0};
    primitive->indices = (kerf_range){asset->indices.count, count * 3};
    bool ok = true;
    for (size_t i = 0; ok && i < (size_t)count * 3; i++) {
        const kerf_vertex *corner = &triangles[i / 3].corners[i % 3];
        bool added;
        kerf_lookup_entry *entry =
            kerf_lookup_add(allocator, &seen, corner, sizeof *corner, &added);
        if (entry && added) {
            entry->number = primitive->vertices.count++;
        }
        ok = entry && (!added || KERF_PUSH(allocator, &asset->vertices, *corner)) &&
             KERF_PUSH(allocator, &asset->indices, entry->number);
    }
    kerf_lookup_release(allocator, &seen);
    return kerf_allocated(m->context, ok);
}

static bool add_primitive(asset_maker *m, triangle *triangles, uint32_t count)
{
    kerf_asset *asset = m->asset;
    kerf_primitive primitive = {0};
    if (!kerf_material_table_add(&m->table, triangles->surface.material, triangles->surface.look,
                                 &primitive.asset_material)) {
        return false;
    }
    const int *size = asset->materials.items[primitive.asset_material].source->image.size;
    for (uint32_t i = 0; i < count; i++) {
        for (int k = 0; triangles[i].surface.material & KERF_MATERIAL_TEXELS && k < 6; k++) {
            triangles[i].corners[k / 2].uv[k % 2] /= (float)size[k % 2];
        }
    }
    asset->triangles += count;
    return weld(m, triangles, count, &primitive) &&
           kerf_allocated(m->context,
                          KERF_PUSH(m->context->allocator, &asset->primitives, primitive));
}

/* Both use up the gathered triangles. */
static bool add_primitives(asset_maker *m, kerf_range *primitives)
{
    sort_triangles(m);
    triangle *triangles = m->triangles.items;
    primitives->first = m->asset->primitives.count;
    bool ok = true;
    for (uint32_t first = 0, end = 0; ok && first < m->triangles.count; first = end) {
        while (end < m->triangles.count &&
               compare_surfaces(&triangles[end].surface, &triangles[first].surface) == 0) {
            end++;
        }
        ok = add_primitive(m, triangles + first, end - first);
    }
    primitives->count = m->asset->primitives.count - primitives->first;
    m->triangles.count = 0;
    return ok;
}

static bool add_volume(asset_maker *m, kerf_primitive *volume)
{
    sort_triangles(m);
    uint32_t count = m->triangles.count;
    for (size_t i = 0; i < (size_t)count * 3; i++) {
        kerf_vertex *corner = &m->triangles.items[i / 3].corners[i % 3];
        memset(corner->normal, 0, sizeof corner->normal);
        memset(corner->uv, 0, sizeof corner->uv);
    }
    m->triangles.count = 0;
    return weld(m, m->triangles.items, count, volume);
}

/* ---- Colliders ---- */

static bool gather_fragment(asset_maker *m, const kerf_fragment *fragment)
{
    bool ok = true;
    for (size_t i = 0; ok && i < fragment->triangle_count; i++) {
        kerf_vertex corners[3] = {0};
        for (size_t k = 0; k < 3; k++) {
            memcpy(corners[k].position, &fragment->points[3 * fragment->indices[3 * i + k]],
                   sizeof corners[k].position);
        }
        ok = gather_triangle(m, corners, (const uint32_t[3]){0, 1, 2}, (surface){0});
    }
    return ok;
}

static bool encloses_volume(const asset_maker *m)
{
    double volume = 0;
    for (uint32_t i = 0; i < m->triangles.count; i++) {
        const kerf_vertex *corners = m->triangles.items[i].corners;
        double normal[3];
        triangle_normal(normal, corners[0].position, corners[1].position, corners[2].position);
        for (int k = 0; k < 3; k++) {
            volume += normal[k] *
                      ((double)corners[0].position[k] - m->triangles.items->corners->position[k]);
        }
    }
    return m->triangles.count >= 4 && volume > 0;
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
    if (!gather_fragment(m, fragment)) {
        return false;
    }
    /* A sliver that rounds flat has no hull, and physics engines refuse it. */
    if (!encloses_volume(m)) {
        m->triangles.count = 0;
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
static bool gather_boundary(asset_maker *m, kerf_world *world)
{
    bool ok = kerf_succeeded(m->context, kerf_world_update(world, NULL, NULL));
    const kerf_mesh *mesh = kerf_world_mesh(world);
    for (uint32_t i = 0; ok && i < mesh->triangle_count; i++) {
        ok = kerf_brush_is_none(mesh->triangles[i].brush) ||
             gather_triangle(m, mesh->vertices, &mesh->indices[3 * (size_t)i], (surface){0});
    }
    return ok;
}

static bool gather_solid_curve(void *maker, const kerf_curve *curve, const kerf_vertex *vertices,
                               const uint32_t indices[3])
{
    return curve->is_passable || gather_triangle(maker, vertices, indices, (surface){0});
}

/* Curves enclose no volume to split, so their collider is their triangles, drawn or not. */
static bool add_curve_collider(asset_maker *m, const kerf_entity *entity, kerf_asset_node *node)
{
    bool ok = kerf_visit_curves(entity, gather_solid_curve, m);
    node->has_curve_collider = m->triangles.count > 0;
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
        ok = !unsplit[contents] || gather_boundary(m, unsplit[contents]);
    }
    node->has_model_collider = m->triangles.count > 0;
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
    KERF_ASSERT(m->triangles.count == 0);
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
        m->origin[k] = node->origin[k];
        node->origin[k] *= m->options->scale;
    }
    to_file_axes(m, node->origin);
    m->opacity = kerf_entity_opacity(entity);
    bool ok = gather_world(m, entity, KERF_TRIGGER) && add_volume(m, &node->volume) &&
              add_colliders(m, entity, node);
    for (kerf_contents contents = 0; ok && contents < KERF_DRAWN_CONTENTS; contents++) {
        ok = gather_world(m, entity, contents);
    }
    ok = ok && add_meshes(m) && kerf_visit_curves(entity, gather_drawn_curve, m);
    return ok && (m->triangles.count == 0 || (add_node(m, name, "_curves") && add_meshes(m)));
}

bool kerf_asset_make(kerf_context *context, const kerf_document *document,
                     const kerf_materials *materials, const kerf_asset_options *options,
                     kerf_asset *asset)
{
    *asset = (kerf_asset){0};
    asset_maker m = {context, materials, options, asset,
                     .table = {context, materials, options, .asset = asset}};
    bool ok = kerf_material_table_begin(&m.table) && find_targets(&m, document);
    KERF_EACH_ENTITY(entity, document)
    {
        kerf_context_progress(context, "writing", 0, 0);
        ok = ok && add_entity(&m, entity, entity == kerf_document_world(document));
    }
    kerf_material_table_end(&m.table);
    kerf_lookup_release(context->allocator, &m.node_names);
    kerf_lookup_release(context->allocator, &m.targets);
    KERF_RELEASE(context->allocator, &m.triangles);
    return ok;
}

void kerf_asset_release(const kerf_allocator *allocator, kerf_asset *asset)
{
    for (uint32_t i = 0; i < asset->sources.count; i++) {
        kerf_image_release(allocator, &asset->sources.items[i].image);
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
    KERF_RELEASE(allocator, &asset->vertices);
    KERF_RELEASE(allocator, &asset->indices);
}
