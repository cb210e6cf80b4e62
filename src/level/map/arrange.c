#include "level/map/map.h"

#include "level/document/classes.h"
#include "level/map/layers.h"
#include "level/worlds/build.h"
#include "text/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* ---- Origin brushes ---- */

static void centre_of_bounds(const kerf_mesh *mesh, float centre[3])
{
    for (int k = 0; k < 3; k++) {
        float low = INFINITY, high = -INFINITY;
        for (uint32_t i = 0; i < mesh->triangle_count * 3; i++) {
            if (!kerf_brush_is_none(mesh->triangles[i / 3].brush)) {
                low = fminf(low, mesh->vertices[mesh->indices[i]].position[k]);
                high = fmaxf(high, mesh->vertices[mesh->indices[i]].position[k]);
            }
        }
        centre[k] = (low + high) / 2;
    }
}

bool kerf_map_set_origin(kerf_context *context, kerf_entity *entity, const kerf_item *brush)
{
    kerf_world *world;
    float centre[3] = {NAN};
    kerf_status status = KERF_OUT_OF_RANGE;
    for (uint32_t grid = KERF_DEFAULT_GRID;
         status == KERF_OUT_OF_RANGE && grid >= KERF_COARSEST_MAP_GRID; grid /= 2) {
        status = kerf_world_of_one_brush(context->allocator, grid, &brush->desc, &world);
    }
    if (status == KERF_OK) {
        centre_of_bounds(kerf_world_mesh(world), centre);
        kerf_world_destroy(world);
    }
    if (isnan(centre[0])) {
        /* A bad brush is reported with the rest, when the level is built. */
        return kerf_allocated(context, status != KERF_NO_MEMORY);
    }
    char digits[3][KERF_NUMBER_SIZE], origin[sizeof digits];
    snprintf(origin, sizeof origin, "%s %s %s", kerf_format_float(digits[0], centre[0]),
             kerf_format_float(digits[1], centre[1]), kerf_format_float(digits[2], centre[2]));
    return kerf_entity_set(context, entity, "origin", origin, brush->line);
}

/* ---- TrenchBroom's layers ---- */

static bool drop_omitted_layers(kerf_context *context, kerf_document *document)
{
    kerf_layers layers = {0};
    KERF_ARRAY(kerf_entity *) omitted = {0};
    bool ok = true;
    KERF_EACH_ENTITY(entity, document)
    {
        ok = ok && kerf_layers_note(context, &layers, entity);
    }
    for (kerf_entity *entity = kerf_entity_next(kerf_document_world(document)); ok && entity;
         entity = kerf_entity_next(entity)) {
        ok = !kerf_layers_omit(&layers, entity) ||
             kerf_allocated(context, KERF_PUSH(context->allocator, &omitted, entity));
    }
    for (uint32_t i = 0; i < omitted.count; i++) {
        if (kerf_entity_is(omitted.items[i], "worldspawn")) {
            kerf_entity_clear(context->allocator, omitted.items[i]);
        } else {
            kerf_document_remove_entity(context->allocator, document, omitted.items[i]);
        }
    }
    KERF_RELEASE(context->allocator, &omitted);
    kerf_layers_release(context->allocator, &layers);
    return ok;
}

/* ---- Classes ---- */

kerf_contents kerf_map_contents_in(const kerf_entity *entity, kerf_contents own)
{
    return kerf_contents_under(kerf_class_contents(entity), own);
}

static void add_flags(uint32_t *material, uint32_t flags)
{
    *material |= *material & KERF_MATERIAL_HIDDEN ? 0 : flags;
}

static void apply_class(kerf_entity *entity)
{
    kerf_contents contents = kerf_class_contents(entity);
    uint32_t flags = kerf_class_flags(entity);
    KERF_EACH_CHILD(brush, &entity->root)
    {
        brush->contents = kerf_contents_under(contents, brush->contents);
        for (uint32_t i = 0; i < brush->desc.side_count; i++) {
            add_flags(&kerf_item_side(brush, i)->material, flags);
        }
    }
    for (uint32_t i = 0; i < entity->curves.count; i++) {
        add_flags(&entity->curves.items[i].material,
                  contents < KERF_DRAWN_CONTENTS ? flags : KERF_MATERIAL_HIDDEN);
        entity->curves.items[i].is_passable |= !kerf_contents_stop_players(contents);
    }
}

/* ---- Smoothing ---- */

/* As ericw-tools has them: "_phong" alone means this angle, and an angle needs no "_phong". */
#define USUAL_PHONG_ANGLE 89

/* It also smooths faces that meet at just that angle, where `smooth` needs less. */
#define PHONG_MARGIN 0.01

static void apply_phong(kerf_entity *entity)
{
    double angle = 0;
    bool has_angle =
        kerf_parse_numbers(kerf_entity_get(entity, "_phong_angle"), &angle, 1) && angle > 0;
    if (!has_angle && !kerf_entity_has_set(entity, "_phong")) {
        return;
    }
    KERF_EACH_CHILD(brush, &entity->root)
    {
        brush->desc.smooth =
            has_angle ? fmin(angle + PHONG_MARGIN, KERF_MAX_SMOOTH) : USUAL_PHONG_ANGLE;
    }
}

/* ---- Cutters ---- */

/* Editors leave a key out while it has the default that editor/kerf.fgd gives it. */
static const char *op_name(const kerf_entity *entity)
{
    const char *name = kerf_entity_get(entity, "_kerf_op");
    return *name ? name : kerf_entity_is(entity, "func_kerf") ? "subtract" : "add";
}

bool kerf_map_entity_cuts(const kerf_entity *entity)
{
    return !kerf_text_matches(op_name(entity), "add");
}

static bool read_op(kerf_context *context, const kerf_entity *entity, kerf_op *op)
{
    const char *name = op_name(entity);
    *op = kerf_text_matches(name, "subtract")    ? KERF_SUBTRACT
          : kerf_text_matches(name, "intersect") ? KERF_INTERSECT
                                                 : KERF_ADD;
    if (*op == KERF_ADD && kerf_map_entity_cuts(entity)) {
        return KERF_BAD(context, entity->root.line,
                        "\"_kerf_op\" cannot be \"%.64s\"; it is one of: add, subtract, intersect",
                        name);
    }
    return *op == KERF_ADD || !kerf_entity_is(entity, "worldspawn") ||
           KERF_BAD(context, entity->root.line, "worldspawn cannot have \"_kerf_op\"");
}

/* Designers give a cutter a tool's texture to see through it. What it cuts must still be drawn. */
static void paint_cutter(kerf_item *brush)
{
    for (uint32_t i = 0; brush->contents >= KERF_DRAWN_CONTENTS && i < brush->desc.side_count;
         i++) {
        kerf_item_side(brush, i)->material &= KERF_MATERIAL_TEXELS;
    }
    brush->contents = KERF_SOLID;
}

/* Moves the entity's brushes to the end of `cutters`. */
static bool take_cutters(kerf_context *context, kerf_item *cutters, kerf_entity *entity, kerf_op op)
{
    KERF_EACH_CHILD(brush, &entity->root)
    {
        paint_cutter(brush);
        brush->desc.op = op == KERF_SUBTRACT ? KERF_SUBTRACT : KERF_ADD;
    }
    /* What is kept lies in any of an intersecting entity's brushes, not in all of them. */
    if (op == KERF_INTERSECT && entity->root.children.top) {
        return kerf_item_take_as_group(context, cutters, &entity->root, op);
    }
    kerf_item_take_children(cutters, &entity->root);
    return true;
}

static bool arrange_entity(kerf_context *context, kerf_document *document, kerf_entity *entity,
                           kerf_item *cutters)
{
    kerf_op op;
    if (!read_op(context, entity, &op)) {
        return false;
    }
    bool is_literal = document->reading.is_literal;
    if (!context->options->is_all_solid && !is_literal &&
        kerf_entity_has_set(entity, "_omitbrushes")) {
        kerf_entity_clear(context->allocator, entity);
    }
    apply_phong(entity);
    if (op == KERF_ADD) {
        apply_class(entity);
        bool stays = !kerf_class_is_static(entity) ||
                     (is_literal && kerf_entity_is(entity, "func_illusionary_visblocker"));
        return stays || kerf_document_merge_entity(context, document, entity);
    }
    if (entity->curves.count > 0) {
        kerf_context_warn(context, entity->curves.items[0].line,
                          "skipped the curves of a cutting entity: they enclose no volume");
    }
    bool ok = take_cutters(context, cutters, entity, op);
    kerf_document_remove_entity(context->allocator, document, entity);
    return ok;
}

bool kerf_map_arrange(kerf_context *context, kerf_document *document)
{
    bool all_solid = context->options->is_all_solid;
    kerf_entity *world = kerf_document_world(document);
    kerf_item cutters = {.desc.shape = KERF_GROUP};
    bool ok = (all_solid || drop_omitted_layers(context, document)) &&
              kerf_entity_set(context, world, "classname", "worldspawn", 0);
    for (kerf_entity *entity = kerf_entity_next(world), *next; ok && entity; entity = next) {
        next = kerf_entity_next(entity);
        ok = arrange_entity(context, document, entity, &cutters);
    }
    ok = ok && (!all_solid || kerf_document_unite(context, document));
    if (all_solid) {
        kerf_item_make_solid(&cutters);
    }
    kerf_item_take_children(&world->root, &cutters);
    return ok;
}

void kerf_map_hold_sources(kerf_document *document)
{
    KERF_EACH_ENTITY(entity, document)
    {
        if (entity->root.source > 0) {
            document->source.entities.items[entity->root.source - 1].is_held = true;
        }
        KERF_EACH_BRUSH(brush, &entity->root)
        {
            if (brush->source > 0) {
                kerf_source_brush *was = &document->source.brushes.items[brush->source - 1];
                was->is_held = true;
                was->is_in_world = entity == kerf_document_world(document);
                was->op = kerf_item_outermost(brush)->desc.op;
                was->contents = (uint8_t)kerf_item_outermost(brush)->contents;
            }
        }
    }
}
