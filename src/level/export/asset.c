#include "level/export/asset.h"

#include "base/vector.h"
#include "level/document/classes.h"
#include "level/export/materials.h"
#include "level/export/names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NODE_NAME_SIZE = 160 };

/* All zero is for triangles that have only positions. */
typedef struct surface {
    const char *name; /* of its material: one pointer for each name */
    uint32_t material;
    kerf_look look;
} surface;

typedef struct facet {
    surface surface;
    kerf_vertex corners[3];
} facet;

typedef struct maker {
    kerf_context *context;
    const kerf_materials *materials;
    const kerf_model_options *options;
    kerf_model *model;
    kerf_finisher finisher;
    kerf_lookup node_names;
    kerf_lookup targets;      /* the first entity with each "targetname" */
    KERF_ARRAY(facet) facets; /* gathered for the node being made */
    double origin[3];         /* that their positions count from */
    double opacity;           /* of their entity */
} maker;

/* ---- Gathering triangles ---- */

static void to_file_axes(const maker *m, double v[3])
{
    if (m->options->is_gltf) {
        double y = v[1];
        v[1] = v[2];
        v[2] = -y;
    }
}

static kerf_vertex place_vertex(const maker *m, const kerf_vertex *vertex)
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

static bool gather_triangle(maker *m, const kerf_vertex *vertices, const uint32_t indices[3],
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
    const facet added = {on, {placed[lowest], placed[(lowest + 1) % 3], placed[(lowest + 2) % 3]}};
    return kerf_allocated(m->context, KERF_PUSH(m->context->allocator, &m->facets, added));
}

/* `material` has its hints. */
static bool find_surface(maker *m, uint32_t material, surface *found)
{
    *found = (surface){kerf_materials_get(m->materials, material).name, .material = material};
    return kerf_finisher_look(&m->finisher, material, m->opacity, &found->look);
}

static bool gather_world(maker *m, const kerf_entity *entity, kerf_contents contents)
{
    const kerf_mesh *mesh =
        entity->worlds[contents] ? kerf_world_mesh(entity->worlds[contents]) : NULL;
    bool ok = true;
    for (uint32_t i = 0; ok && mesh && i < mesh->triangle_count; i++) {
        uint32_t material = mesh->triangles[i].material | kerf_look_hints(contents);
        bool is_volume = contents == KERF_TRIGGER;
        surface on = {0};
        if (!kerf_brush_is_none(mesh->triangles[i].brush) &&
            (is_volume || !(material & KERF_MATERIAL_HIDDEN))) {
            ok = (is_volume || find_surface(m, material, &on)) &&
                 gather_triangle(m, mesh->vertices, &mesh->indices[3 * i], on);
        }
    }
    return ok;
}

static bool gather_curves(maker *m, const kerf_entity *entity)
{
    bool ok = true;
    for (uint32_t i = 0; i < entity->curves.count; i++) {
        const kerf_curve *curve = &entity->curves.items[i];
        bool is_drawn = !(curve->material & KERF_MATERIAL_HIDDEN);
        surface on = {0};
        ok = ok && (!is_drawn || find_surface(m, curve->material | KERF_LOOK_BY_IMAGE, &on));
        for (uint32_t at = 0; ok && is_drawn && at < curve->indices.count; at += 3) {
            ok = gather_triangle(m, curve->vertices.items, &curve->indices.items[at], on);
        }
    }
    return ok;
}

/* Equal ones share a finish. */
static int compare_surfaces(const surface *a, const surface *b)
{
    if (a->name != b->name) {
        return strcmp(a->name, b->name);
    }
    return a->look.mode != b->look.mode ? (int)a->look.mode - (int)b->look.mode
                                        : compare_floats(&a->look.opacity, &b->look.opacity, 1);
}

static int compare_facets(const void *left, const void *right)
{
    const facet *a = left, *b = right;
    int order = compare_surfaces(&a->surface, &b->surface);
    for (int i = 0; order == 0 && i < 3; i++) {
        order = compare_floats(a->corners[i].position, b->corners[i].position, 3);
    }
    return order;
}

static void sort_facets(maker *m)
{
    if (m->facets.count > 0) {
        qsort(m->facets.items, m->facets.count, sizeof(facet), compare_facets);
    }
}

/* ---- Parts ---- */

/* Adds the facets' corners to the model, each distinct one once. */
static bool weld(maker *m, const facet *facets, uint32_t count, kerf_model_part *part)
{
    const kerf_allocator *allocator = m->context->allocator;
    kerf_model *model = m->model;
    kerf_lookup seen = {0};
    part->vertices = (kerf_range){model->vertices.count, 0};
    part->indices = (kerf_range){model->indices.count, count * 3};
    bool ok = true;
    for (size_t i = 0; ok && i < (size_t)count * 3; i++) {
        const kerf_vertex *corner = &facets[i / 3].corners[i % 3];
        bool added;
        kerf_lookup_entry *entry =
            kerf_lookup_add(allocator, &seen, corner, sizeof *corner, &added);
        if (entry && added) {
            entry->number = part->vertices.count++;
        }
        ok = entry && (!added || KERF_PUSH(allocator, &model->vertices, *corner)) &&
             KERF_PUSH(allocator, &model->indices, entry->number);
    }
    kerf_lookup_release(allocator, &seen);
    return kerf_allocated(m->context, ok);
}

static bool add_part(maker *m, facet *facets, uint32_t count)
{
    kerf_model *model = m->model;
    kerf_model_part part = {0};
    if (!kerf_finisher_add(&m->finisher, facets->surface.material, facets->surface.look,
                           &part.finish)) {
        return false;
    }
    const int *size = model->finishes.items[part.finish].source->image.size;
    for (uint32_t i = 0; i < count; i++) {
        for (int k = 0; facets[i].surface.material & KERF_MATERIAL_TEXELS && k < 6; k++) {
            facets[i].corners[k / 2].uv[k % 2] /= (float)size[k % 2];
        }
    }
    model->triangles += count;
    return weld(m, facets, count, &part) &&
           kerf_allocated(m->context, KERF_PUSH(m->context->allocator, &model->parts, part));
}

/* Both use up the gathered facets. */
static bool add_parts(maker *m, kerf_range *parts)
{
    sort_facets(m);
    facet *facets = m->facets.items;
    parts->first = m->model->parts.count;
    bool ok = true;
    for (uint32_t first = 0, end = 0; ok && first < m->facets.count; first = end) {
        while (end < m->facets.count &&
               compare_surfaces(&facets[end].surface, &facets[first].surface) == 0) {
            end++;
        }
        ok = add_part(m, facets + first, end - first);
    }
    parts->count = m->model->parts.count - parts->first;
    m->facets.count = 0;
    return ok;
}

static bool add_volume(maker *m, kerf_model_part *volume)
{
    sort_facets(m);
    uint32_t count = m->facets.count;
    for (size_t i = 0; i < (size_t)count * 3; i++) {
        kerf_vertex *corner = &m->facets.items[i / 3].corners[i % 3];
        memset(corner->normal, 0, sizeof corner->normal);
        memset(corner->uv, 0, sizeof corner->uv);
    }
    m->facets.count = 0;
    return weld(m, m->facets.items, count, volume);
}

/* ---- Colliders ---- */

static bool gather_fragment(maker *m, const kerf_fragment *fragment)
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

static bool encloses_volume(const maker *m)
{
    double volume = 0;
    for (uint32_t i = 0; i < m->facets.count; i++) {
        const kerf_vertex *corners = m->facets.items[i].corners;
        double normal[3];
        triangle_normal(normal, corners[0].position, corners[1].position, corners[2].position);
        for (int k = 0; k < 3; k++) {
            volume += normal[k] *
                      ((double)corners[0].position[k] - m->facets.items->corners->position[k]);
        }
    }
    return m->facets.count >= 4 && volume > 0;
}

/* Uses up the gathered facets. */
static bool push_collider(maker *m)
{
    kerf_model_part collider = {0};
    return add_volume(m, &collider) &&
           kerf_allocated(m->context,
                          KERF_PUSH(m->context->allocator, &m->model->colliders, collider));
}

static bool add_collider(maker *m, const kerf_fragment *fragment)
{
    if (!gather_fragment(m, fragment)) {
        return false;
    }
    /* A sliver that rounds flat has no hull, and physics engines refuse it. */
    if (!encloses_volume(m)) {
        m->facets.count = 0;
        return true;
    }
    m->model->convex_colliders++;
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

static bool add_world_colliders(maker *m, kerf_world *world)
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

/* Curves enclose no volume to split, so their collider is their triangles, drawn or not. */
static bool add_curve_collider(maker *m, const kerf_entity *entity, kerf_node *node)
{
    bool ok = true;
    for (uint32_t i = 0; i < entity->curves.count; i++) {
        const kerf_curve *curve = &entity->curves.items[i];
        for (uint32_t at = 0; ok && !curve->is_passable && at < curve->indices.count; at += 3) {
            ok = gather_triangle(m, curve->vertices.items, &curve->indices.items[at], (surface){0});
        }
    }
    node->has_curve_collider = m->facets.count > 0;
    return ok && (!node->has_curve_collider || push_collider(m));
}

static bool add_colliders(maker *m, const kerf_entity *entity, kerf_node *node)
{
    if (!m->options->collision || kerf_entity_is(entity, "func_illusionary")) {
        return true;
    }
    node->colliders.first = m->model->colliders.count;
    bool ok = true;
    for (kerf_contents contents = 0; ok && contents < KERF_CONTENTS_COUNT; contents++) {
        kerf_world *world = kerf_contents_stop_players(contents) ? entity->worlds[contents] : NULL;
        ok = !world || add_world_colliders(m, world);
    }
    ok = ok && add_curve_collider(m, entity, node);
    node->colliders.count = m->model->colliders.count - node->colliders.first;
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
static kerf_node *add_node(maker *m, const char *stem, const char *suffix)
{
    kerf_context *context = m->context;
    char wanted[NODE_NAME_SIZE];
    snprintf(wanted, sizeof wanted, "%.128s%.16s", stem, suffix);
    if (!kerf_allocated(context, KERF_PUSH(context->allocator, &m->model->nodes, (kerf_node){0}))) {
        return NULL;
    }
    kerf_node *node = &m->model->nodes.items[m->model->nodes.count - 1];
    node->name =
        kerf_export_name(context, &m->node_names, wanted, m->options->is_gltf ? "_entity" : NULL);
    return node->name ? node : NULL;
}

/* Gives the gathered facets to the last node, and to more after it if one mesh cannot hold them. */
static bool add_meshes(maker *m)
{
    kerf_node *node = &m->model->nodes.items[m->model->nodes.count - 1];
    const char *name = node->name;
    if (!add_parts(m, &node->parts)) {
        return false;
    }
    while (node && m->options->is_gltf && node->parts.count > KERF_MAX_NODE_PARTS) {
        const kerf_range rest = {node->parts.first + KERF_MAX_NODE_PARTS,
                                 node->parts.count - KERF_MAX_NODE_PARTS};
        node->parts.count = KERF_MAX_NODE_PARTS;
        node = add_node(m, name, "_more");
        if (node) {
            node->parts = rest;
        }
    }
    return node != NULL;
}

static bool find_targets(maker *m, const kerf_document *document)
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

static bool add_entity(maker *m, const kerf_entity *entity, bool is_world)
{
    kerf_node *node = add_node(m, name_of(entity, is_world), "");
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
    ok = ok && add_meshes(m) && gather_curves(m, entity);
    return ok && (m->facets.count == 0 || (add_node(m, name, "_curves") && add_meshes(m)));
}

bool kerf_model_make(kerf_context *context, const kerf_document *document,
                     const kerf_materials *materials, const kerf_model_options *options,
                     kerf_model *model)
{
    *model = (kerf_model){0};
    maker m = {context, materials, options, model,
               .finisher = {context, materials, options, .model = model}};
    bool ok = kerf_finisher_begin(&m.finisher) && find_targets(&m, document);
    KERF_EACH_ENTITY(entity, document)
    {
        kerf_context_progress(context, "writing", 0, 0);
        ok = ok && add_entity(&m, entity, entity == kerf_document_world(document));
    }
    kerf_finisher_end(&m.finisher);
    kerf_lookup_release(context->allocator, &m.node_names);
    kerf_lookup_release(context->allocator, &m.targets);
    KERF_RELEASE(context->allocator, &m.facets);
    return ok;
}

void kerf_model_release(const kerf_allocator *allocator, kerf_model *model)
{
    for (uint32_t i = 0; i < model->sources.count; i++) {
        kerf_image_release(allocator, &model->sources.items[i].image);
    }
    for (uint32_t i = 0; i < model->finishes.count; i++) {
        kerf_text_free(allocator, model->finishes.items[i].name);
    }
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        kerf_text_free(allocator, model->nodes.items[i].name);
    }
    KERF_RELEASE(allocator, &model->sources);
    KERF_RELEASE(allocator, &model->nodes);
    KERF_RELEASE(allocator, &model->parts);
    KERF_RELEASE(allocator, &model->colliders);
    KERF_RELEASE(allocator, &model->finishes);
    KERF_RELEASE(allocator, &model->vertices);
    KERF_RELEASE(allocator, &model->indices);
}
