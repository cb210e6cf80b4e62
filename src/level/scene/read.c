#include "level/scene/read.h"

#include "level/document/index.h"
#include "level/document/traits.h"
#include "level/scene/brush.h"

#include <string.h>

enum { FINEST_GRID = 1000000000 };

typedef struct scene_reader {
    kerf_context *context;
    kerf_materials *materials;
    kerf_document *document;
} scene_reader;

static bool read_brushes(const scene_reader *r, const kerf_json *list, kerf_entity *entity)
{
    const char *opened_as = r->document->reading.opened_as;
    const kerf_scene_scope scope = {r->document, r->materials,
                                    opened_as ? opened_as : r->context->file};
    bool ok = kerf_json_expect(r->context, list, KERF_JSON_ARRAY);
    for (const kerf_json *entry = ok ? list->first : NULL; ok && entry; entry = entry->next) {
        kerf_item *item =
            kerf_scene_file_read_brush(r->context, &scope, entry, &entity->root, NULL);
        if (item) {
            kerf_item_append(&entity->root, item);
        }
        ok = item && kerf_document_enter(r->context, r->document, item);
    }
    return ok;
}

/* ---- Curves ---- */

static uint32_t length_of(const kerf_json *value)
{
    return value && value->kind == KERF_JSON_ARRAY ? kerf_json_count(value) : 0;
}

static bool read_steps(kerf_context *context, const kerf_json *list, uint32_t steps[2])
{
    double checked[2];
    return kerf_json_numbers(context, list, checked, 2) &&
           kerf_json_whole(context, list->first, 0, KERF_MAX_CURVE_STEPS, &steps[0]) &&
           kerf_json_whole(context, list->first->next, 0, KERF_MAX_CURVE_STEPS, &steps[1]);
}

static bool read_rows(kerf_context *context, const kerf_json *rows, const kerf_curve *curve)
{
    double *values = curve->points;
    for (const kerf_json *row = rows->first; row; row = row->next) {
        if (length_of(row) != curve->size[1]) {
            return KERF_BAD(context, row->line, "each row of this curve needs %u points",
                            curve->size[1]);
        }
        for (const kerf_json *point = row->first; point; point = point->next) {
            if (!kerf_json_numbers(context, point, values, KERF_CURVE_VALUES)) {
                return false;
            }
            values += KERF_CURVE_VALUES;
        }
    }
    return true;
}

static bool read_curve(const scene_reader *r, const kerf_json *object, kerf_entity *entity)
{
    static const char *const keys[] = {KERF_MATERIAL_KEYS, "steps", "points", "passable", NULL};
    enum { STEPS = KERF_MATERIAL_KEY_COUNT, POINTS, PASSABLE, KEY_COUNT };
    const kerf_json *members[KEY_COUNT];
    kerf_curve shape = {.line = object->line};
    if (!kerf_json_members(r->context, object, "a curve", keys, members) ||
        !kerf_scene_file_read_material(r->context, r->materials, members, &shape.material) ||
        (members[STEPS] && !read_steps(r->context, members[STEPS], shape.steps)) ||
        (members[PASSABLE] &&
         !kerf_json_expect(r->context, members[PASSABLE], KERF_JSON_BOOLEAN))) {
        return false;
    }
    shape.is_passable = members[PASSABLE] && members[PASSABLE]->boolean;
    kerf_material_apply_rules(r->materials, &shape.material);
    const kerf_json *rows = members[POINTS];
    if (length_of(rows) == 0) {
        return KERF_BAD(r->context, object->line, "a curve needs \"points\": an array of rows");
    }
    shape.size[0] = length_of(rows);
    shape.size[1] = length_of(rows->first);
    const kerf_curve *curve = kerf_entity_add_curve(r->context, entity, shape);
    return curve && read_rows(r->context, rows, curve);
}

static bool read_curves(const scene_reader *r, const kerf_json *list, kerf_entity *entity)
{
    bool ok = true;
    for (const kerf_json *entry = list->first; ok && entry; entry = entry->next) {
        ok = read_curve(r, entry, entity);
    }
    return ok;
}

/* ---- Entities ---- */

/* A number, or an array of them, stands for the text that a .map would have. */
static bool read_numeric_key(kerf_context *context, const kerf_json *member, kerf_entity *entity)
{
    bool is_list = member->kind == KERF_JSON_ARRAY, ok = true;
    kerf_buffer text = {.allocator = context->allocator};
    for (const kerf_json *number = is_list ? member->first : member; ok && number;
         number = is_list ? number->next : NULL) {
        char digits[KERF_NUMBER_SIZE];
        ok = number->kind == KERF_JSON_NUMBER ||
             KERF_BAD(context, number->line, "an entity's \"%.64s\" needs a string or numbers",
                      member->key);
        kerf_buffer_add_text(&text, text.bytes.count > 0 ? " " : "");
        kerf_buffer_add_text(&text, ok ? kerf_format_double(digits, number->number) : "");
    }
    kerf_buffer_add(&text, "", 1);
    ok = ok && kerf_allocated(context, !text.failed) &&
         kerf_entity_set(context, entity, member->key, text.bytes.items, member->line);
    kerf_buffer_release(&text);
    return ok;
}

static bool read_entity_member(const scene_reader *r, const kerf_json *member, kerf_entity *entity)
{
    if (member->kind == KERF_JSON_STRING) {
        return kerf_entity_set(r->context, entity, member->key, member->string, member->line);
    }
    if (strcmp(member->key, "brushes") == 0) {
        return read_brushes(r, member, entity);
    }
    if (strcmp(member->key, "curves") == 0 && member->kind == KERF_JSON_ARRAY) {
        return read_curves(r, member, entity);
    }
    return read_numeric_key(r->context, member, entity);
}

static bool read_entity(const scene_reader *r, const kerf_json *object)
{
    if (!kerf_json_expect(r->context, object, KERF_JSON_OBJECT)) {
        return false;
    }
    kerf_entity *entity = kerf_document_add_entity(r->context, r->document, object->line);
    bool ok = entity;
    for (const kerf_json *member = object->first; ok && member; member = member->next) {
        ok = read_entity_member(r, member, entity);
    }
    return ok && (!kerf_entity_is(entity, "worldspawn") ||
                  kerf_document_merge_entity(r->context, r->document, entity));
}

/* ---- Scenes ---- */

static bool read_scene(const scene_reader *r, const kerf_json *root)
{
    static const char *const keys[] = {"kerf", "grid", "brushes", "entities", NULL};
    enum { VERSION, GRID, BRUSHES, ENTITIES, KEY_COUNT };
    const kerf_json *members[KEY_COUNT];
    kerf_context *context = r->context;
    if (!kerf_json_version(context, root, "a scene", keys[VERSION], 1) ||
        !kerf_json_members(context, root, "a scene", keys, members)) {
        return false;
    }
    const kerf_json *entities = members[ENTITIES];
    if (!members[BRUSHES]) {
        return KERF_BAD(context, root->line, "a scene needs \"brushes\"");
    }
    bool ok = (!members[GRID] ||
               kerf_json_whole(context, members[GRID], 1, FINEST_GRID, &r->document->grid)) &&
              read_brushes(r, members[BRUSHES], kerf_document_world(r->document)) &&
              (!entities || kerf_json_expect(context, entities, KERF_JSON_ARRAY));
    for (const kerf_json *entry = ok && entities ? entities->first : NULL; ok && entry;
         entry = entry->next) {
        ok = read_entity(r, entry);
    }
    return ok;
}

bool kerf_scene_file_read(kerf_context *context, const kerf_bytes *text, kerf_materials *materials,
                          kerf_document *document)
{
    const scene_reader r = {context, materials, document};
    kerf_json_tree tree;
    bool ok = kerf_json_parse_deferring(context, text->items, text->count, "brushes", &tree) &&
              read_scene(&r, tree.root);
    kerf_json_release(context->allocator, &tree);
    return ok;
}
