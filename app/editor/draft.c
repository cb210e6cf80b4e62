#include "editor/draft.h"

#include "level/scene/scene.h"
#include "level/worlds/edit.h"

#include <string.h>

static bool number(draft *made, const kerf_allocator *allocator, kerf_item *item)
{
    item->serial = made->items.count;
    bool ok = KERF_PUSH(allocator, &made->items, item);
    KERF_EACH_CHILD(child, item)
    {
        ok = ok && number(made, allocator, child);
    }
    return ok;
}

bool draft_begin(draft *made, kerf_context *context, kerf_level *level)
{
    *made = (draft){.level = level};
    bool ok = KERF_PUSH(context->allocator, &made->items, NULL);
    KERF_EACH_ITEM(root, &level->document.entities)
    {
        ok = ok && number(made, context->allocator, root);
    }
    return kerf_allocated(context, ok);
}

void draft_release(draft *made, const kerf_allocator *allocator)
{
    KERF_RELEASE(allocator, &made->items);
}

/* An edit may leave copies where its items were. */
static void enter(draft *of, kerf_item *item)
{
    of->items.items[item->serial] = item;
    KERF_EACH_CHILD(child, item)
    {
        enter(of, child);
    }
}

bool draft_set(draft *of, kerf_context *context, uint32_t serial, const standing *to)
{
    kerf_edit edit = {draft_item(of, serial), NULL, draft_item(of, to->parent), to->index, true};
    if (!kerf_allocated(context,
                        KERF_RESERVE(context->allocator, &of->items, (size_t)serial + 1))) {
        return false;
    }
    if (to->look && edit.old) {
        edit.parent = edit.old->parent;
        edit.index = kerf_link_index(&edit.old->link);
    }
    if (to->look) {
        edit.fresh = kerf_item_copy(context, to->look);
        if (!edit.fresh) {
            return false;
        }
        edit.fresh->serial = serial;
    }
    if (!kerf_edit_place(context, &of->level->document, edit)) {
        return false;
    }
    of->items.count = KERF_MAX(of->items.count, serial + 1);
    of->items.items[serial] = NULL;
    if (edit.parent) {
        enter(of, kerf_item_at(edit.parent, edit.index));
    }
    return true;
}

/* ---- Text ---- */

static const char *const change_keys[] = {"item", "parent", "at", "brush", "source", "line", NULL};
enum { ITEM, PARENT, AT, BRUSH, SOURCE, LINE, KEY_COUNT };

void draft_put_change(const draft *of, kerf_json_writer *json, uint32_t serial, const standing *to)
{
    const uint32_t numbers[KEY_COUNT] = {serial,
                                         to->parent,
                                         to->index,
                                         0,
                                         to->look ? to->look->source : 0,
                                         to->look ? to->look->line : 0};
    kerf_json_open_object(json, NULL);
    for (int key = 0; key < KEY_COUNT; key++) {
        if (numbers[key] > 0) {
            kerf_json_put_count(json, change_keys[key], numbers[key]);
        }
    }
    if (to->look) {
        kerf_scene_file_put_brush(json, change_keys[BRUSH], &of->level->materials, to->look);
    }
    kerf_json_close_object(json);
}

static bool is_possible(const draft *of, uint32_t serial, const standing *to)
{
    const kerf_item *old = draft_item(of, serial), *parent = draft_item(of, to->parent);
    if (serial == 0 || (old && !old->parent) || (to->look && to->look->children.top)) {
        return false;
    }
    if (to->parent == 0) {
        return old && !old->children.top && !to->look;
    }
    if (old && to->look) {
        return is_group(old) == is_group(to->look);
    }
    for (const kerf_item *outer = parent; outer; outer = outer->parent) {
        if (outer == old) {
            return false;
        }
    }
    return (old || to->look) && parent && is_group(parent) &&
           to->index <= kerf_sequence_count(&parent->children) - (old && old->parent == parent);
}

static bool replay_change(draft *of, kerf_context *context, const kerf_json *change)
{
    const kerf_document *document = &of->level->document;
    const uint32_t limits[KEY_COUNT] = {
        of->items.count, UINT32_MAX, UINT32_MAX, 0, document->source.brushes.count, UINT32_MAX};
    const kerf_json *members[KEY_COUNT];
    uint32_t numbers[KEY_COUNT] = {0};
    bool ok = kerf_json_members(context, change, "a change", change_keys, members);
    for (int key = 0; ok && key < KEY_COUNT; key++) {
        ok = key == BRUSH || !members[key] ||
             kerf_json_whole(context, members[key], 0, limits[key], &numbers[key]);
    }
    standing to = {numbers[PARENT], numbers[AT], NULL};
    if (ok && members[BRUSH]) {
        to.look = kerf_scene_file_read_brush(context, &of->level->materials, members[BRUSH],
                                             &kerf_document_world(document)->root, NULL);
        ok = to.look != NULL;
    }
    if (to.look) {
        to.look->source = numbers[SOURCE];
        to.look->line = numbers[LINE];
    }
    ok = ok &&
         (is_possible(of, numbers[ITEM], &to) ||
          KERF_BAD(context, change->line, "the change does not fit the level")) &&
         draft_set(of, context, numbers[ITEM], &to) &&
         (!of->on_replayed || of->on_replayed(of->user, numbers[ITEM], to.look != NULL));
    kerf_item_destroy(context->allocator, to.look);
    return ok;
}

static bool replay_line(draft *of, kerf_context *context, const char *text, size_t size,
                        uint32_t line)
{
    kerf_json_tree tree;
    bool ok = kerf_json_parse_bytes(context, text, size, line, &tree) &&
              kerf_json_expect(context, tree.root, KERF_JSON_ARRAY);
    for (const kerf_json *change = ok ? tree.root->first : NULL; ok && change;
         change = change->next) {
        ok = replay_change(of, context, change);
    }
    kerf_json_release(context->allocator, &tree);
    return ok;
}

bool draft_line_is_blank(const char *line)
{
    return line[strspn(line, " \t")] == '\n';
}

bool draft_replay(draft *of, kerf_context *context, const char *text, size_t size, uint32_t line)
{
    bool ok = true;
    for (const char *end; ok && size > 0 && (end = memchr(text, '\n', size)); line++) {
        ok =
            draft_line_is_blank(text) || replay_line(of, context, text, (size_t)(end - text), line);
        if (!ok && context->error) {
            context->error->line = line;
        }
        size -= (size_t)(end - text) + 1;
        text = end + 1;
    }
    return ok;
}
