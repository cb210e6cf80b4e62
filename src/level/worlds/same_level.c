/* Two levels are the same if each entity has the same surface for each kind of contents, with the
 * same materials and texture coordinates on it. Three tests run in turn, each on what the last
 * left:
 *
 * 1. An entity whose brushes are described alike is the same, since the kernel is history-free.
 * 2. Triangles that both meshes have, bit for bit, are set aside.
 * 3. For each other triangle, of either mesh, a short ray is cast at the other world through its
 *    centre. So a face may be triangulated differently, or lie up to a grid step away. */
#include "level/worlds/same_level.h"

#include "base/bits.h"
#include "base/sort.h"
#include "base/vector.h"
#include "csg/inspect.h"
#include "level/worlds/build.h"

#include <float.h>
#include <stdio.h>

/* A plane that is snapped again moves by little more than half a step. */
#define STEPS_OF_TOLERANCE 2

/* A triangle's centre must be this many tolerances from its edges, or it may lie on a neighbour. */
#define MARGIN 4

/* The sine of an angle between normals that rounding to floats cannot make. */
#define LEAST_ANGLE 1e-5

/* In texels or in images: far less than shows, and far more than doubles lose. */
#define LEAST_TEXTURE_SHIFT 1e-5

enum { ORIGINAL, COPY };

/* One entity's world of one kind of contents, in both levels. */
typedef struct comparison {
    kerf_context *context;
    const kerf_level_pair *pair;
    const kerf_entity *entity; /* the original's */
    kerf_contents contents;
    kerf_world *worlds[2]; /* either may be NULL */
} comparison;

/* ---- Saying where ---- */

static const kerf_item *item_of(const kerf_item *group, kerf_contents contents, kerf_brush brush)
{
    KERF_EACH_CHILD(child, group)
    {
        const kerf_item *found = child->brushes[contents].serial == brush.serial
                                     ? child
                                     : item_of(child, contents, brush);
        if (found) {
            return found;
        }
    }
    return NULL;
}

/* `brush` is the original's, or none. */
static bool refuse(const comparison *c, kerf_brush brush, const double at[3], const char *change)
{
    const kerf_item *item =
        kerf_brush_is_none(brush) ? NULL : item_of(&c->entity->root, c->contents, brush);
    char name[KERF_ITEM_NAME_SIZE] = "the level";
    if (item) {
        kerf_item_name(c->pair->original, item, name);
    }
    return KERF_FAIL(c->context, KERF_BAD_ARGUMENT, item ? item->line : 0,
                     "a %s cannot hold %s: near (%g %g %g), %s",
                     c->pair->copy->is_map ? ".map" : "scene", name, at[0], at[1], at[2], change);
}

/* ---- Casting at the other world ---- */

/* What shows of a material. Of one that is not drawn, nothing does. */
static uint32_t look_of(const comparison *c, uint32_t material)
{
    if (c->contents >= KERF_DRAWN_CONTENTS || material & KERF_MATERIAL_HIDDEN) {
        return KERF_MATERIAL_HIDDEN;
    }
    bool is_placeholder = (material & KERF_MATERIAL_NAME) == c->pair->placeholder;
    return material & (KERF_MATERIAL_MEANING | (is_placeholder ? 0 : KERF_MATERIAL_NAME));
}

/* A triangle of either mesh, in the original's units. */
typedef struct probe {
    double corners[3][3], centre[3], normal[3];
    double tolerance;
    bool is_smooth; /* then its corners do not have its normal, and `normal` is a rough one */
} probe;

/* False: it is too thin to tell anything by. */
static bool make_probe(const comparison *c, int level, uint32_t triangle, probe *made)
{
    const kerf_mesh *mesh = kerf_world_mesh(c->worlds[level]);
    double scale = level == COPY ? c->pair->scale : 1, farthest = 0, longest = 0, edges[3][3];
    *made = (probe){0};
    for (int i = 0; i < 9; i++) {
        const kerf_vertex *vertex =
            &mesh->vertices[mesh->indices[3 * (size_t)triangle + (size_t)i / 3]];
        made->corners[i / 3][i % 3] = vertex->position[i % 3] / scale;
        made->centre[i % 3] += made->corners[i / 3][i % 3] / 3;
        made->is_smooth |= i >= 3 && made->normal[i % 3] != vertex->normal[i % 3];
        made->normal[i % 3] = vertex->normal[i % 3];
        farthest = fmax(farthest, fabs(made->corners[i / 3][i % 3]));
    }
    for (int i = 0; i < 3; i++) {
        subtract3(edges[i], made->corners[(i + 1) % 3], made->corners[i]);
        longest = fmax(longest, length3(edges[i]));
    }
    double grid = fmin(c->pair->original->grid, c->pair->copy->grid * c->pair->scale), across[3];
    made->tolerance = STEPS_OF_TOLERANCE / grid + FLT_EPSILON * farthest;
    cross3(across, edges[0], edges[1]);
    for (int k = 0; k < 3 && made->is_smooth; k++) {
        made->normal[k] = across[k] / fmax(length3(across), DBL_MIN);
    }
    /* The centre lies at a third of the height above the longest edge. */
    return length3(across) > 3 * MARGIN * made->tolerance * longest;
}

static bool cast_at(const comparison *c, int level, const probe *through, kerf_hit *hit)
{
    double scale = level == COPY ? c->pair->scale : 1, from[3], to[3];
    for (int k = 0; k < 3; k++) {
        from[k] = (through->centre[k] + through->tolerance * through->normal[k]) * scale;
        to[k] = (through->centre[k] - through->tolerance * through->normal[k]) * scale;
    }
    *hit = (kerf_hit){0};
    return !c->worlds[level] ||
           kerf_succeeded(c->context, kerf_world_cast_ray(c->worlds[level], from, to, hit));
}

/* Two functions that agree on the plane may not agree off it, where a float corner lies. */
static bool agree_on(const probe *where, const double original[4], const double copy[4],
                     double scale)
{
    double slope[3];
    for (int k = 0; k < 3; k++) {
        slope[k] = original[k] - copy[k] * scale;
    }
    double allowed = LEAST_TEXTURE_SHIFT + length3(original) * where->tolerance +
                     fabs(dot3(slope, where->normal)) * where->tolerance;
    bool agrees = true;
    for (int i = 0; i < 3; i++) {
        agrees &= fabs(dot3(slope, where->corners[i]) + original[3] - copy[3]) <= allowed;
    }
    return agrees;
}

static bool check_sides(const comparison *c, const probe *where, const kerf_triangle faces[2])
{
    kerf_brush brush = faces[ORIGINAL].brush;
    uint32_t look = look_of(c, faces[ORIGINAL].material);
    uint32_t differences = look ^ look_of(c, faces[COPY].material);
    if (differences) {
        return refuse(
            c, brush, where->centre,
            differences & KERF_MATERIAL_NAME && !(differences & KERF_MATERIAL_HIDDEN)
                ? "another material would show, as where the order of flush faces changes"
                : "a face would be drawn differently: hidden or not, as sky, or with other "
                  "transparency");
    }
    if (look & KERF_MATERIAL_HIDDEN) {
        return true;
    }
    kerf_brush_desc descs[2] = {0};
    kerf_brush_describe(c->worlds[ORIGINAL], brush, &descs[ORIGINAL]);
    kerf_brush_describe(c->worlds[COPY], faces[COPY].brush, &descs[COPY]);
    if (descs[ORIGINAL].shape == KERF_MODEL || descs[COPY].shape == KERF_MODEL) {
        return descs[ORIGINAL].model == descs[COPY].model ||
               refuse(c, brush, where->centre, "another model would show");
    }
    kerf_side original = kerf_world_side(c->worlds[ORIGINAL], brush, faces[ORIGINAL].side);
    kerf_side copy = kerf_world_side(c->worlds[COPY], faces[COPY].brush, faces[COPY].side);
    return kerf_convert_mapping(c->context, c->pair->images, copy.material & KERF_MATERIAL_TEXELS,
                                &original) &&
           ((agree_on(where, original.u, copy.u, c->pair->scale) &&
             agree_on(where, original.v, copy.v, c->pair->scale)) ||
            refuse(c, brush, where->centre, "a texture would lie differently"));
}

/* Whether the triangle is a side of a crack or of a sheet that is within the tolerance. */
static bool is_hairline(const comparison *c, int level, const probe *where)
{
    probe behind = *where;
    kerf_hit hit;
    for (int k = 0; k < 3; k++) {
        behind.normal[k] = -where->normal[k];
    }
    return cast_at(c, level, &behind, &hit) && !kerf_brush_is_none(hit.brush);
}

static bool check_triangle(const comparison *c, int level, uint32_t triangle)
{
    kerf_triangle faces[2] = {0};
    faces[level] = kerf_world_mesh(c->worlds[level])->triangles[triangle];
    probe where;
    kerf_hit hit;
    if (!make_probe(c, level, triangle, &where)) {
        return true;
    }
    if (where.is_smooth && !cast_at(c, level, &where, &hit)) {
        return false;
    }
    if (where.is_smooth && !kerf_brush_is_none(hit.brush)) {
        memcpy(where.normal, hit.normal, sizeof where.normal);
    }
    if (!cast_at(c, !level, &where, &hit)) {
        return false;
    }
    if (kerf_brush_is_none(hit.brush)) {
        return (c->pair->is_baked && is_hairline(c, level, &where)) ||
               (c->context->status == KERF_OK &&
                refuse(c, faces[ORIGINAL].brush, where.centre,
                       level == ORIGINAL ? "a face would be missing"
                                         : "there would be another face"));
    }
    /* Where two faces meet at a shallow angle, a small shift of one moves their edge far. */
    double across[3];
    cross3(across, hit.normal, where.normal);
    faces[!level] = (kerf_triangle){hit.brush, hit.side, hit.material};
    return length3(across) > LEAST_ANGLE || check_sides(c, &where, faces);
}

/* ---- Triangles that both have ---- */

static uint64_t hash_corner(const kerf_vertex *vertex)
{
    return kerf_mix(kerf_hash_position(vertex->position) +
                    3 * kerf_hash_position((const float[3]){vertex->uv[0], vertex->uv[1], 0}));
}

/* A sum over the directed edges, and so the same whichever corner comes first. */
static uint64_t hash_triangle(const kerf_vertex *vertices, const uint32_t indices[3],
                              uint32_t material)
{
    const uint64_t corners[3] = {hash_corner(&vertices[indices[0]]),
                                 hash_corner(&vertices[indices[1]]),
                                 hash_corner(&vertices[indices[2]])};
    uint64_t sum = material;
    for (int i = 0; i < 3; i++) {
        sum += kerf_mix(corners[i] + 3 * corners[(i + 1) % 3]);
    }
    return kerf_mix(sum);
}

static bool list_triangles(kerf_context *context, kerf_world *world, kerf_keyed_array *list)
{
    if (!world) {
        return true;
    }
    /* The meshes of clip and marker brushes are not kept up to date. */
    bool ok = kerf_succeeded(context, kerf_world_update(world, NULL, NULL));
    const kerf_mesh *mesh = kerf_world_mesh(world);
    ok =
        ok && kerf_allocated(context, KERF_RESERVE(context->allocator, list, mesh->triangle_count));
    for (uint32_t i = 0; ok && i < mesh->triangle_count; i++) {
        if (!kerf_brush_is_none(mesh->triangles[i].brush)) {
            list->items[list->count++] =
                (kerf_keyed){hash_triangle(mesh->vertices, &mesh->indices[3 * (size_t)i],
                                           mesh->triangles[i].material),
                             .index = i};
        }
    }
    return ok && kerf_allocated(context, kerf_sort(context->allocator, list));
}

/* Walks two sorted lists together, and checks the triangles that only that level has. */
static bool check_unmatched(const comparison *c, int level, const kerf_keyed_array lists[2])
{
    const kerf_keyed_array *own = &lists[level], *other = &lists[!level];
    bool ok = true;
    for (uint32_t i = 0, j = 0; ok && i < own->count; i++) {
        while (j < other->count && other->items[j].key < own->items[i].key) {
            j++;
        }
        bool is_matched =
            c->pair->scale == 1 && j < other->count && other->items[j].key == own->items[i].key;
        ok = is_matched || check_triangle(c, level, own->items[i].index);
    }
    return ok;
}

static bool check_worlds(const comparison *c)
{
    kerf_keyed_array lists[2] = {0};
    bool ok = list_triangles(c->context, c->worlds[ORIGINAL], &lists[ORIGINAL]) &&
              list_triangles(c->context, c->worlds[COPY], &lists[COPY]) &&
              check_unmatched(c, ORIGINAL, lists) && check_unmatched(c, COPY, lists);
    KERF_RELEASE(c->context->allocator, &lists[ORIGINAL]);
    KERF_RELEASE(c->context->allocator, &lists[COPY]);
    return ok;
}

/* ---- Entities ---- */

static bool have_same_children(const kerf_item *group, const kerf_item *other)
{
    const kerf_item *match = kerf_item_at(other, 0);
    KERF_EACH_CHILD(child, group)
    {
        if (!match || (!group->parent && child->contents != match->contents) ||
            !kerf_is_same_desc(&child->desc, &match->desc) || !have_same_children(child, match)) {
            return false;
        }
        match = kerf_item_next(match);
    }
    return !match;
}

static uint64_t hash_curves(const kerf_entity *entity)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < entity->curves.count; i++) {
        const kerf_curve *curve = &entity->curves.items[i];
        for (uint32_t at = 0; at < curve->indices.count; at += 3) {
            sum +=
                hash_triangle(curve->vertices.items, &curve->indices.items[at], curve->material) +
                curve->is_passable;
        }
    }
    return sum;
}

static bool check_entity(kerf_context *context, const kerf_level_pair *pair,
                         const kerf_entity *entity, const kerf_entity *match)
{
    if (hash_curves(entity) != hash_curves(match)) {
        return KERF_FAIL(context, KERF_BAD_ARGUMENT, entity->root.line,
                         "once saved, this entity's curves would not be the same");
    }
    if (pair->scale == 1 && pair->original->grid == pair->copy->grid &&
        have_same_children(&entity->root, &match->root)) {
        return true;
    }
    bool ok = true;
    for (kerf_contents contents = 0; ok && contents < KERF_CONTENTS_COUNT; contents++) {
        ok = check_worlds(&(comparison){
            context, pair, entity, contents, {entity->worlds[contents], match->worlds[contents]}});
    }
    return ok;
}

bool kerf_check_same_level(kerf_context *context, const kerf_level_pair *pair)
{
    uint32_t count = kerf_sequence_count(&pair->original->entities);
    uint32_t saved_count = kerf_sequence_count(&pair->copy->entities);
    if (count != saved_count) {
        return KERF_FAIL(
            context, KERF_BAD_ARGUMENT, 0,
            "once saved, the level would have %u entities, and it has %u: a class or a "
            "key would mean something else in the file",
            saved_count, count);
    }
    const kerf_entity *match = kerf_document_world(pair->copy);
    KERF_EACH_ENTITY(entity, pair->original)
    {
        kerf_context_progress(context, "checking the saved level", 0, 0);
        if (!check_entity(context, pair, entity, match)) {
            return false;
        }
        match = kerf_entity_next(match);
    }
    return true;
}
