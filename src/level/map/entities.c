#include "level/map/entities.h"

#include "level/document/classes.h"
#include "level/map/brush.h"
#include "level/map/late.h"
#include "level/map/map.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* ---- Brushes and keys ---- */

kerf_source_brush kerf_map_model_for(const kerf_document *document, const kerf_item *brush)
{
    const kerf_source_brush *original = kerf_map_source_of(document, brush);
    const kerf_entity *entity = kerf_entity_of((kerf_item *)brush);
    kerf_source_brush like = original ? *original : (kerf_source_brush){.dialect = KERF_VALVE};
    if (!original && document->source.brushes.count > 0) {
        const kerf_source_brush *model =
            &document->source.brushes.items[KERF_MAX(brush->source, 1) - 1];
        like.dialect = model->dialect;
        like.tails = model->tails;
    }
    if (entity != kerf_document_world(document)) {
        like.class_contents = (uint8_t)kerf_class_contents(entity);
        like.class_flags = kerf_class_flags(entity);
        kerf_entity_origin(entity, like.origin);
    }
    return like;
}

bool kerf_map_write_new_brush(const kerf_map_writer *writer, const kerf_item *brush)
{
    kerf_source_brush like = kerf_map_model_for(writer->document, brush);
    if (kerf_map_needs_illusionary_class(writer, brush)) {
        like.class_contents = KERF_ILLUSIONARY;
        like.class_flags = 0;
    }
    bool ok = kerf_map_write_brush(writer, brush, &like);
    kerf_buffer_add_text(writer->out, "\n");
    return ok;
}

/* `patterns` end with NULL. */
static bool is_among(const char *name, const char *const *patterns)
{
    while (*patterns && !kerf_text_matches(name, *patterns)) {
        patterns++;
    }
    return *patterns != NULL;
}

static bool write_scaled_origin(const kerf_map_writer *writer, const double origin[3])
{
    char digits[3][KERF_NUMBER_SIZE], text[sizeof digits];
    for (int k = 0; k < 3; k++) {
        kerf_format_double(digits[k], origin[k] * writer->scale);
    }
    snprintf(text, sizeof text, "%s %s %s", digits[0], digits[1], digits[2]);
    return kerf_map_write_key(writer, "origin", text);
}

static bool write_keys_but(const kerf_map_writer *writer, const kerf_entity *entity,
                           const char *const *left_out)
{
    double origin[3];
    bool moves = writer->scale != 1 && kerf_entity_origin(entity, origin), ok = true;
    for (uint32_t i = 0; ok && i < entity->keys.count; i++) {
        const kerf_key *key = &entity->keys.items[i];
        ok = is_among(key->name, left_out) ||
             (moves && strcmp(key->name, "origin") == 0
                  ? write_scaled_origin(writer, origin)
                  : kerf_map_write_key(writer, key->name, key->value));
    }
    return ok;
}

/* ---- A level that no .map was behind ---- */

static bool check_entity(const kerf_map_writer *writer, const kerf_entity *entity)
{
    bool is_world = entity == kerf_document_world(writer->document);
    if (entity->curves.count > 0) {
        return KERF_FAIL(writer->context, KERF_BAD_ARGUMENT, entity->curves.items[0].line,
                         "a new .map is in Valve's dialect, which cannot hold a curve");
    }
    const char *fate = kerf_map_entity_cuts(entity)
                           ? "func_kerf or \"_kerf_op\" would make it a cutter"
                       : !is_world && kerf_class_is_static(entity)
                           ? "its class would make it part of the static world"
                           : NULL;
    return !fate || KERF_FAIL(writer->context, KERF_BAD_ARGUMENT, entity->root.line,
                              "a .map cannot hold this entity: there %s", fate);
}

/* A scene that was once a .map may still have the keys that left its worldspawn's brushes out. */
static bool write_world(const kerf_map_writer *writer, const kerf_map_plan *plan)
{
    static const char *const left_out[] = {"classname", "mapversion", KERF_OMIT_LAYER_KEY,
                                           "_omitbrushes", NULL};
    bool ok = kerf_map_write_key(writer, "classname", "worldspawn") &&
              kerf_map_write_key(writer, "mapversion", "220") &&
              write_keys_but(writer, kerf_document_world(writer->document), left_out);
    for (uint32_t i = 0; ok && i < plan->queue.count; i++) {
        ok = kerf_map_write_new_brush(writer, plan->queue.items[i].pointer);
    }
    return ok;
}

static bool write_entity(const kerf_map_writer *writer, const kerf_entity *entity)
{
    bool ok = write_keys_but(writer, entity, (const char *const[]){NULL});
    KERF_EACH_BRUSH(brush, &entity->root)
    {
        ok = ok && kerf_map_write_new_brush(writer, brush);
    }
    return ok;
}

bool kerf_map_write_entities(const kerf_map_writer *writer, const kerf_map_plan *plan)
{
    bool ok = true;
    kerf_buffer_add_text(writer->out, "// Game: Generic\n// Format: Valve\n");
    KERF_EACH_ENTITY(entity, writer->document)
    {
        bool is_world = entity == kerf_document_world(writer->document);
        kerf_buffer_add_text(writer->out, "{\n");
        ok = ok && check_entity(writer, entity) &&
             (is_world ? write_world(writer, plan) : write_entity(writer, entity));
        kerf_buffer_add_text(writer->out, "}\n");
    }
    return ok;
}

/* ---- Appended entities ---- */

static bool is_layer(const kerf_entity *entity)
{
    return strcmp(kerf_entity_get(entity, "_tb_type"), "_tb_layer") == 0;
}

/* If the default layer is left out of builds, what is new needs another: the first that is built,
 * or else a new one. Otherwise `id` is empty. */
static bool provide_layer(const kerf_map_writer *writer, const kerf_map_plan *plan,
                          char id[KERF_NUMBER_SIZE])
{
    double highest = 0, number;
    *id = '\0';
    if (writer->document->source.text.count == 0 ||
        !kerf_entity_has_set(kerf_document_world(writer->document), KERF_OMIT_LAYER_KEY)) {
        return true;
    }
    KERF_EACH_ENTITY(entity, &plan->file)
    {
        const char *own = kerf_entity_get(entity, "_tb_id");
        if (*own && is_layer(entity) && !kerf_entity_has_set(entity, KERF_OMIT_LAYER_KEY)) {
            snprintf(id, KERF_NUMBER_SIZE, "%s", own);
            return true;
        }
        highest = kerf_parse_numbers(own, &number, 1) ? fmax(highest, number) : highest;
    }
    kerf_buffer_add_text(writer->out, "{\n");
    bool ok = kerf_map_write_key(writer, "classname", "func_group") &&
              kerf_map_write_key(writer, "_tb_type", "_tb_layer") &&
              kerf_map_write_key(writer, "_tb_name", "Kerf") &&
              kerf_map_write_key(writer, "_tb_id", kerf_format_double(id, floor(highest) + 1));
    kerf_buffer_add_text(writer->out, "}\n");
    return ok;
}

/* The entity that an appended brush has had to leave, unless that was worldspawn or it is new. */
static const kerf_entity *former_entity(const kerf_map_writer *writer, const kerf_map_plan *plan,
                                        const kerf_item *brush)
{
    const kerf_source_brush *original = kerf_map_source_of(writer->document, brush);
    const kerf_entity *entity = original ? kerf_map_plan_entity(plan, original->entity_end) : NULL;
    bool suits = entity && !kerf_entity_is(entity, "worldspawn") &&
                 !kerf_map_needs_illusionary_class(writer, brush);
    return suits ? entity : NULL;
}

/* The brush keeps its entity's class and keys, and stays in the same layer or group. */
static bool write_keys_like(const kerf_map_writer *writer, const kerf_entity *former)
{
    static const char *const of_any[] = {"name", KERF_LATE_KEY, NULL};
    static const char *const of_a_group[] = {"name", KERF_LATE_KEY, "_tb_%", NULL};
    const char *type = kerf_entity_get(former, "_tb_type");
    return write_keys_but(writer, former, *type ? of_a_group : of_any) &&
           (!*type || kerf_map_write_key(writer, type, kerf_entity_get(former, "_tb_id")));
}

static bool open_entity(const kerf_map_writer *writer, const kerf_entity *former,
                        const kerf_item *brush, const char *layer)
{
    kerf_op op = kerf_item_outermost(brush)->desc.op;
    const char *class_name = op != KERF_ADD ? "func_kerf"
                             : kerf_map_needs_illusionary_class(writer, brush)
                                 ? "func_detail_illusionary"
                                 : "func_group";
    kerf_buffer_add_text(writer->out, "{\n");
    bool ok = former ? write_keys_like(writer, former)
                     : kerf_map_write_key(writer, "classname", class_name);
    if (op == KERF_ADD) {
        ok = ok && kerf_map_write_key(writer, KERF_LATE_KEY, "1");
    } else if (!former) {
        ok = ok &&
             kerf_map_write_key(writer, "_kerf_op", op == KERF_SUBTRACT ? "subtract" : "intersect");
    }
    return ok && (former || !*layer || kerf_map_write_key(writer, "_tb_layer", layer));
}

/* Each cutter or group of cutters is an entity. Brushes that add share one where they can. */
static bool share_an_entity(const kerf_map_writer *writer, const kerf_map_plan *plan,
                            const kerf_item *a, const kerf_item *b)
{
    const kerf_item *top_a = kerf_item_outermost(a), *top_b = kerf_item_outermost(b);
    return (top_a == top_b || (top_a->desc.op == KERF_ADD && top_b->desc.op == KERF_ADD)) &&
           former_entity(writer, plan, a) == former_entity(writer, plan, b) &&
           kerf_map_needs_illusionary_class(writer, a) ==
               kerf_map_needs_illusionary_class(writer, b);
}

/* Whether it is to be added to a source. The static world is, only for the sake of its keys. */
static bool is_new(const kerf_document *document, const kerf_entity *entity)
{
    return document->source.text.count > 0 &&
           (entity == kerf_document_world(document)
                ? entity->has_new_keys && document->source.world_end == 0
                : entity->root.source == 0);
}

static bool write_new_entity(const kerf_map_writer *writer, const kerf_entity *entity,
                             const char *layer)
{
    bool is_world = entity == kerf_document_world(writer->document);
    bool needs_layer = *layer && !is_world && !kerf_entity_find_key(entity, "_tb_layer") &&
                       !kerf_entity_find_key(entity, "_tb_group");
    kerf_buffer_add_text(writer->out, "{\n");
    bool ok = (!needs_layer || kerf_map_write_key(writer, "_tb_layer", layer)) &&
              (is_world ? write_keys_but(writer, entity, (const char *const[]){NULL})
                        : check_entity(writer, entity) && write_entity(writer, entity));
    kerf_buffer_add_text(writer->out, "}\n");
    return ok;
}

bool kerf_map_write_appended(const kerf_map_writer *writer, const kerf_map_plan *plan)
{
    const kerf_item *const *brushes = plan->appended.items;
    uint32_t count = plan->appended.count;
    char layer[KERF_NUMBER_SIZE] = "";
    bool has_any = count > 0;
    KERF_EACH_ENTITY(entity, writer->document)
    {
        has_any |= is_new(writer->document, entity);
    }
    bool ok = !has_any || provide_layer(writer, plan, layer);
    KERF_EACH_ENTITY(entity, writer->document)
    {
        ok = ok && (!is_new(writer->document, entity) || write_new_entity(writer, entity, layer));
    }
    for (uint32_t i = 0; ok && i < count; i++) {
        if (i == 0 || !share_an_entity(writer, plan, brushes[i - 1], brushes[i])) {
            ok = open_entity(writer, former_entity(writer, plan, brushes[i]), brushes[i], layer);
        }
        ok = ok && kerf_map_write_new_brush(writer, brushes[i]);
        if (i + 1 == count || !share_an_entity(writer, plan, brushes[i], brushes[i + 1])) {
            kerf_buffer_add_text(writer->out, "}\n");
        }
    }
    return ok;
}
