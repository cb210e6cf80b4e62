#include "level/journal/steps.h"

#include "level/editing/entity_change.h"
#include "level/scene/brush.h"

#include <string.h>

static const char *const change_keys[] = {"item",   "parent", "at",   "brush",
                                          "source", "line",   "keys", NULL};
enum { ITEM, PARENT, AT, BRUSH, SOURCE, LINE, KEYS, KEY_COUNT };

#define MOVE_KEY "opened_as"
#define MOVE_START "{\"" MOVE_KEY "\":"

/* ---- Writing ---- */

static void put_change(kerf_json_writer *json, const kerf_scene_names *names,
                       const kerf_change *change)
{
    const kerf_item item = change->desc ? kerf_item_described(change->desc) : (kerf_item){0};
    const uint32_t numbers[KEY_COUNT] = {[ITEM] = change->serial,
                                         [PARENT] = change->parent,
                                         [AT] = change->index,
                                         [SOURCE] =
                                             change->entity ? change->entity->source : item.source,
                                         [LINE] = item.line};
    kerf_json_open_object(json, NULL);
    for (int key = 0; key < KEY_COUNT; key++) {
        if (numbers[key] > 0) {
            kerf_json_put_count(json, change_keys[key], numbers[key]);
        }
    }
    if (change->desc) {
        kerf_scene_file_put_brush(json, change_keys[BRUSH], names, &item);
    }
    if (change->entity) {
        kerf_json_open_object(json, change_keys[KEYS]);
        for (uint32_t i = 0; i < change->entity->key_count; i++) {
            kerf_json_put_string(json, change->entity->keys[i].name, change->entity->keys[i].value);
        }
        kerf_json_close_object(json);
    }
    kerf_json_close_object(json);
}

void kerf_steps_write(const kerf_scene_names *names, const kerf_change *changes, uint32_t count,
                      kerf_buffer *out)
{
    kerf_json_writer json;
    kerf_json_writer_begin(&json, out);
    json.keeps_bytes = true;
    kerf_json_open_array(&json, NULL);
    for (uint32_t i = 0; i < count; i++) {
        put_change(&json, names, &changes[i]);
    }
    kerf_json_close_array(&json);
    kerf_json_writer_end(&json);
    kerf_buffer_add_text(out, "\n");
}

void kerf_steps_write_move(const char *name, kerf_buffer *out)
{
    kerf_json_writer json;
    kerf_json_writer_begin(&json, out);
    json.keeps_bytes = true;
    kerf_json_open_object(&json, NULL);
    kerf_json_put_string(&json, MOVE_KEY, name);
    kerf_json_close_object(&json);
    kerf_json_writer_end(&json);
    kerf_buffer_add_text(out, "\n");
}

/* ---- Reading ---- */

static bool is_move(const char *line, const char *end)
{
    return (size_t)(end - line) > strlen(MOVE_START) &&
           memcmp(line, MOVE_START, strlen(MOVE_START)) == 0;
}

bool kerf_steps_find_move(kerf_context *context, const char *text, size_t size, kerf_buffer *name)
{
    const char *last = NULL, *last_end = NULL;
    for (const char *end; size > 0 && (end = memchr(text, '\n', size)); text = end + 1) {
        if (is_move(text, end)) {
            last = text;
            last_end = end;
        }
        size -= (size_t)(end - text) + 1;
    }
    if (!last) {
        return true;
    }
    kerf_json_tree tree;
    bool ok = kerf_json_parse_bytes(context, last, (size_t)(last_end - last), 0, &tree) &&
              kerf_json_expect(context, tree.root->first, KERF_JSON_STRING);
    if (ok) {
        kerf_buffer_add(name, tree.root->first->string, strlen(tree.root->first->string) + 1);
    }
    kerf_json_release(context->allocator, &tree);
    return ok && kerf_allocated(context, !name->failed);
}

typedef KERF_ARRAY(kerf_key) key_array;

/* They point into the object. */
static bool read_keys(kerf_context *context, const kerf_json *object, key_array *keys)
{
    bool ok = kerf_json_expect(context, object, KERF_JSON_OBJECT);
    for (const kerf_json *key = ok ? object->first : NULL; ok && key; key = key->next) {
        ok = kerf_json_expect(context, key, KERF_JSON_STRING) &&
             kerf_allocated(context,
                            KERF_PUSH(context->allocator, keys, (kerf_key){key->key, key->string}));
    }
    return ok;
}

static bool replay_change(kerf_context *context, const kerf_step_target *target,
                          const kerf_json *object)
{
    const kerf_json *members[KEY_COUNT];
    uint32_t numbers[KEY_COUNT] = {0};
    bool ok = kerf_json_members(context, object, "a change", change_keys, members);
    for (int key = 0; ok && key < KEY_COUNT; key++) {
        ok = key == BRUSH || key == KEYS || !members[key] ||
             kerf_json_whole(context, members[key], 0, UINT32_MAX, &numbers[key]);
    }
    key_array keys = {0};
    ok = ok && (!members[KEYS] || read_keys(context, members[KEYS], &keys));
    const kerf_entity_desc entity = {keys.items, keys.count, numbers[SOURCE]};
    kerf_change change = {numbers[ITEM], numbers[PARENT], numbers[AT],
                          .entity = ok && members[KEYS] ? &entity : NULL};
    kerf_level_brush_desc desc;
    kerf_item *brush = NULL;
    if (ok && members[BRUSH]) {
        const kerf_scene_scope scope = {target->document, target->materials, target->path};
        brush = kerf_scene_file_read_brush(context, &scope, members[BRUSH],
                                           &kerf_document_world(target->document)->root, NULL);
        ok = brush != NULL;
    }
    if (brush) {
        desc = kerf_item_describe(brush);
        desc.source = numbers[SOURCE];
        desc.line = numbers[LINE];
        change.desc = &desc;
    }
    ok = ok &&
         (!brush || !brush->children.top ||
          KERF_BAD(context, object->line, "a group in a change cannot have children")) &&
         kerf_check_change(context, target->document, &change, object->line) &&
         (!target->on_change || !kerf_is_entity_change(target->document, &change) ||
          KERF_BAD(context, object->line, "a journal of version 1 cannot change an entity")) &&
         kerf_change_make(context, target->document, &change) &&
         (!target->on_change || target->on_change(target->user, &change));
    kerf_item_destroy(context->allocator, brush);
    KERF_RELEASE(context->allocator, &keys);
    return ok;
}

static bool replay_line(kerf_context *context, const kerf_step_target *target, const char *text,
                        size_t size, uint32_t line)
{
    kerf_json_tree tree;
    bool ok = kerf_json_parse_bytes(context, text, size, line, &tree) &&
              (tree.root->kind == KERF_JSON_ARRAY ||
               KERF_BAD(context, line, "a step is an array of changes"));
    for (const kerf_json *change = ok ? tree.root->first : NULL; ok && change;
         change = change->next) {
        ok = replay_change(context, target, change);
    }
    kerf_json_release(context->allocator, &tree);
    return ok;
}

static bool is_step(const char *line, const char *end)
{
    while (line < end && (*line == ' ' || *line == '\t')) {
        line++;
    }
    return line < end && !is_move(line, end);
}

bool kerf_steps_replay(kerf_context *context, const kerf_step_target *target, const char *text,
                       size_t size, uint32_t line)
{
    bool ok = true;
    for (const char *end; ok && size > 0 && (end = memchr(text, '\n', size)); line++) {
        ok = !is_step(text, end) || replay_line(context, target, text, (size_t)(end - text), line);
        if (!ok) {
            kerf_context_blame_line(context, line);
        }
        if (!ok && target->refused_step) {
            *target->refused_step = text;
        }
        size -= (size_t)(end - text) + 1;
        text = end + 1;
    }
    return ok;
}

uint32_t kerf_steps_count_unsaved(const char *text, size_t size)
{
    uint32_t count = 0;
    for (const char *end; size > 0 && (end = memchr(text, '\n', size)); text = end + 1) {
        bool marks_a_save = end == text + 2 && memcmp(text, "[]", 2) == 0;
        count = marks_a_save ? 0 : count + is_step(text, end);
        size -= (size_t)(end - text) + 1;
    }
    return count;
}
