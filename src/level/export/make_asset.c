#include "level/export/make_asset.h"

#include "base/assert.h"
#include "level/document/classes.h"
#include "level/document/facing.h"
#include "level/document/lights.h"
#include "level/export/colliders.h"
#include "level/export/lightmap.h"
#include "level/export/names.h"
#include "level/export/primitive.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { NODE_NAME_SIZE = 192 };

typedef struct asset_maker {
    kerf_context *context;
    const kerf_document *document;
    const kerf_asset_options *options;
    kerf_asset *asset;
    kerf_gatherer gatherer;
    kerf_lookup node_names;
    kerf_lookup targets; /* the first entity with each "targetname" */
} asset_maker;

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

static char *make_name(asset_maker *m, const char *stem, const char *suffix)
{
    char wanted[NODE_NAME_SIZE];
    snprintf(wanted, sizeof wanted, "%.128s%.60s", stem, suffix);
    return kerf_export_name(m->context, &m->node_names, wanted,
                            m->options->is_gltf ? "_entity" : NULL);
}

/* It lasts until the next is added. */
static kerf_asset_node *add_node(asset_maker *m, const char *stem, const char *suffix)
{
    const kerf_asset_node added = {.rotation = {0, 0, 0, 1}};
    if (!kerf_allocated(m->context, KERF_PUSH(m->context->allocator, &m->asset->nodes, added))) {
        return NULL;
    }
    kerf_asset_node *node = &m->asset->nodes.items[m->asset->nodes.count - 1];
    node->name = make_name(m, stem, suffix);
    return node->name ? node : NULL;
}

static kerf_asset_node *add_chunk_node(asset_maker *m, const char *stem,
                                       const kerf_chunk_key *chunk)
{
    char cube[60];
    snprintf(cube, sizeof cube, "_chunk_%" PRId32 "_%" PRId32 "_%" PRId32, chunk->cube[0],
             chunk->cube[1], chunk->cube[2]);
    return add_node(m, stem,
                    chunk->kind == KERF_CUBE_CHUNK  ? cube
                    : chunk->kind == KERF_SKY_CHUNK ? "_sky"
                                                    : "_more");
}

/* Gives the gathered triangles to the last node. Each chunk gets a node after it, and so does what
 * one mesh cannot hold. */
static bool add_meshes(asset_maker *m)
{
    kerf_asset *asset = m->asset;
    kerf_asset_node *node = &asset->nodes.items[asset->nodes.count - 1];
    const char *name = node->name;
    kerf_chunk_key chunk = {KERF_NO_CHUNK, .cube = {0}};
    kerf_range all;
    if (!kerf_make_primitives(&m->gatherer, &all)) {
        return false;
    }
    node->primitives.first = all.first;
    for (uint32_t i = all.first; i < all.first + all.count; i++) {
        const kerf_chunk_key *own = &asset->primitives.items[i].chunk;
        if (memcmp(own, &chunk, sizeof chunk) != 0 ||
            (m->options->is_gltf && node->primitives.count == KERF_MAX_NODE_PRIMITIVES)) {
            chunk = *own;
            node = add_chunk_node(m, name, own);
            if (!node) {
                return false;
            }
            node->primitives.first = i;
        }
        node->primitives.count++;
    }
    return true;
}

/* ---- Entities ---- */

static bool find_targets(asset_maker *m)
{
    KERF_EACH_ENTITY(entity, m->document)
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

static const kerf_entity *target_of(const asset_maker *m, const kerf_entity *entity)
{
    const char *name = kerf_entity_get(entity, "target");
    const kerf_lookup_entry *found = kerf_lookup_find(&m->targets, name, strlen(name));
    return found ? found->pointer : NULL;
}

/* Only glTF has nodes with places. An entity with brushes or curves has them turned already, and
 * its angles say how it moves. */
static void place_node(asset_maker *m, kerf_asset_node *node, bool is_world)
{
    const kerf_entity *entity = node->entity;
    double *origin = m->asset->soup.origin, turn[4];
    memset(origin, 0, sizeof m->asset->soup.origin);
    if (is_world || !m->options->is_gltf) {
        return;
    }
    kerf_entity_origin(entity, origin);
    const double scale = m->options->scale;
    memcpy(node->origin,
           (const double[3]){origin[0] * scale, origin[2] * scale, -origin[1] * scale},
           sizeof node->origin);
    node->is_turned =
        !entity->root.children.top && entity->curves.count == 0 &&
        !kerf_entity_is(entity, "worldspawn") &&
        (kerf_light_aim(entity, target_of(m, entity), turn) || kerf_entity_facing(entity, turn));
    if (node->is_turned) { /* Adding zero turns -0 into 0. */
        memcpy(node->rotation,
               (const double[4]){turn[0] + 0.0, turn[2] + 0.0, 0.0 - turn[1], turn[3] + 0.0},
               sizeof node->rotation);
    }
}

static bool add_light(asset_maker *m, const kerf_asset_node *node)
{
    kerf_asset *asset = m->asset;
    const kerf_asset_light added = {.node = (uint32_t)(node - asset->nodes.items),
                                    .light = kerf_light_of(node->entity, target_of(m, node->entity),
                                                           m->options->units_per_metre)};
    if (added.light.kind == KERF_NO_LIGHT) {
        return true;
    }
    if (!kerf_allocated(m->context, KERF_PUSH(m->context->allocator, &asset->lights, added))) {
        return false;
    }
    char **name = &asset->lights.items[asset->lights.count - 1].name;
    *name = make_name(m, node->name, added.light.kind == KERF_SUN ? "_sun" : "_lamp");
    return *name != NULL;
}

static bool borrow_drawn_curve(void *soup, const kerf_curve *curve, const kerf_vertex *vertices,
                               const uint32_t indices[3])
{
    return curve->material & KERF_MATERIAL_HIDDEN ||
           kerf_soup_borrow_sheet_triangle(soup, vertices, indices, curve->material);
}

static bool add_entity(asset_maker *m, const kerf_entity *entity)
{
    kerf_gatherer *g = &m->gatherer;
    KERF_ASSERT(kerf_count_gathered(g) == 0);
    const bool is_world = entity == kerf_document_world(m->document);
    kerf_asset_node *node = add_node(m, name_of(entity, is_world), "");
    if (!node) {
        return false;
    }
    const char *name = node->name;
    node->entity = entity;
    place_node(m, node, is_world);
    g->opacity = kerf_entity_opacity(entity);
    g->is_static = is_world || kerf_class_is_static(entity);
    bool ok = !m->options->is_gltf ||
              (kerf_gather_world(g, entity, KERF_TRIGGER, KERF_TAKE_ENCLOSING) &&
               kerf_make_volume(g, &node->volume) && kerf_add_colliders(g, entity, node) &&
               (!m->options->has_lights || add_light(m, node)));
    for (kerf_contents contents = 0; ok && contents < KERF_DRAWN_CONTENTS; contents++) {
        ok = kerf_gather_world(g, entity, contents, KERF_TAKE_DRAWN);
    }
    ok = ok && add_meshes(m) && kerf_gather_curves(g, entity, borrow_drawn_curve, KERF_TAKE_DRAWN);
    return ok && (kerf_count_gathered(g) == 0 || (add_node(m, name, "_curves") && add_meshes(m)));
}

/* ---- The asset ---- */

/* The lightmap comes first, since it parts vertices that would otherwise be one. */
static bool finish_vertices(asset_maker *m)
{
    const kerf_asset_options *options = m->options;
    kerf_asset *asset = m->asset;
    bool ok = !options->has_lightmap || kerf_add_lightmap(m->context, asset, options->lightmap_size,
                                                          options->units_per_metre);
    for (uint32_t i = 0; ok && i < asset->primitives.count; i++) {
        ok = kerf_allocated(m->context, kerf_primitive_measure(asset, &asset->primitives.items[i]));
    }
    return ok && (asset->primitives.count == 0 || kerf_meshopt_load(m->context, &asset->meshopt));
}

bool kerf_asset_make(kerf_context *context, const kerf_document *document,
                     const kerf_materials *materials, const kerf_asset_options *options,
                     kerf_asset *asset)
{
    *asset = (kerf_asset){.soup = {context->allocator, .scale = options->scale},
                          .is_y_up = options->is_gltf};
    asset_maker m = {context, document, options, .asset = asset};
    bool ok =
        kerf_gatherer_begin(&m.gatherer, context, materials, options, asset) && find_targets(&m);
    KERF_EACH_ENTITY(entity, document)
    {
        kerf_context_progress(context, "writing", 0, 0);
        ok = ok && add_entity(&m, entity);
    }
    kerf_gatherer_release(&m.gatherer);
    kerf_lookup_release(context->allocator, &m.node_names);
    kerf_lookup_release(context->allocator, &m.targets);
    return ok && (!options->is_gltf || finish_vertices(&m));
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
    for (uint32_t i = 0; i < asset->lights.count; i++) {
        kerf_text_free(allocator, asset->lights.items[i].name);
    }
    KERF_RELEASE(allocator, &asset->lights);
    KERF_RELEASE(allocator, &asset->lightmap.maps);
    KERF_RELEASE(allocator, &asset->lightmap.chart_of);
    KERF_RELEASE(allocator, &asset->sources);
    KERF_RELEASE(allocator, &asset->nodes);
    KERF_RELEASE(allocator, &asset->primitives);
    KERF_RELEASE(allocator, &asset->colliders);
    KERF_RELEASE(allocator, &asset->materials);
    KERF_RELEASE(allocator, &asset->images);
    KERF_RELEASE(allocator, &asset->order);
    kerf_soup_release(allocator, &asset->soup);
}
