/* Steps that change which items there are, their order, and their operations. */
#include "editor/editor.h"

#include "level/editing/texel_density.h"

#include <stdio.h>
#include <string.h>

static uint32_t index_of(const kerf_item *item)
{
    return kerf_link_index(&item->link);
}

static uint32_t child_count(const kerf_item *group)
{
    return kerf_sequence_count(&group->children);
}

static kerf_item *selected(const editor *of, uint32_t i)
{
    return editor_item(of, of->selection.items[i]);
}

static bool begin_on_selection(editor *of, const char *name)
{
    editor_begin(of, name);
    return editor_settle_selection(of) &&
           (of->selection.count > 0 || EDITOR_REFUSE(of, "nothing is selected"));
}

/* Ends the step, and selects what it made. */
static bool end_selecting(editor *of, bool ok, serial_array *made)
{
    ok = editor_end(of, ok);
    if (ok) {
        editor_select_none(of);
    }
    for (uint32_t i = 0; ok && i < made->count; i++) {
        editor_select(of, made->items[i], true);
    }
    KERF_RELEASE(of->context.allocator, made);
    return ok;
}

static bool note(editor *of, serial_array *made, uint32_t serial)
{
    return serial != 0 &&
           kerf_allocated(&of->context, KERF_PUSH(of->context.allocator, made, serial));
}

/* ---- Making and deleting ---- */

/* In a .map's units, its textures get the scale of those around it. */
static bool texture_new_brush(editor *of, kerf_brush_desc *desc, const char *material,
                              kerf_side_array *sides)
{
    kerf_level *level = of->draft.level;
    kerf_context *context = &of->context;
    return level->units_per_metre == 1 ||
           (kerf_materials_add(context, &level->materials, material, 0, &desc->material) &&
            kerf_allocated(context, kerf_project_like_neighbours(
                                        context->allocator, kerf_level_world(level),
                                        kerf_usual_density(&level->document), NULL, desc, sides)));
}

/* It comes last, so that no cutter that is there already can take it away. */
bool editor_spawn(editor *of, const kerf_brush_desc *desc, const char *material)
{
    const kerf_item *world = editor_world(of);
    kerf_item look = {.desc = *desc};
    kerf_side_array sides = {0};
    serial_array made = {0};
    editor_begin(of, "Spawn");
    uint32_t serial = texture_new_brush(of, &look.desc, material, &sides)
                          ? editor_insert(of, &look, world->serial, child_count(world))
                          : 0;
    KERF_RELEASE(of->context.allocator, &sides);
    return end_selecting(
        of, note(of, &made, serial) && editor_paint_item(of, serial, material, WHOLE_BRUSH), &made);
}

/* "door" gives "door 2", and that "door 3". */
static const char *unused_id(const editor *of, const char *id, char text[KERF_MAX_NAME_BYTES])
{
    const char *space = strrchr(id, ' ');
    bool is_numbered = space && space[1] && strspn(space + 1, "0123456789") == strlen(space + 1);
    size_t length = KERF_MIN(is_numbered ? (size_t)(space - id) : strlen(id), 200);
    for (uint32_t number = 2;; number++) {
        snprintf(text, KERF_MAX_NAME_BYTES, "%.*s %u", (int)length, id, number);
        if (!kerf_lookup_find(&of->draft.level->document.ids, text, strlen(text))) {
            return text;
        }
    }
}

/* Returns the copy's serial, or 0. */
static uint32_t insert_copy(editor *of, kerf_item look, uint32_t parent, uint32_t index)
{
    char id[KERF_MAX_NAME_BYTES];
    const kerf_item *original = editor_item(of, look.serial);
    look.id = look.id ? unused_id(of, look.id, id) : NULL;
    uint32_t serial = editor_insert(of, &look, parent, index), count = 0;
    KERF_EACH_CHILD(child, original)
    {
        serial = serial && insert_copy(of, *child, serial, count++) ? serial : 0;
    }
    return serial;
}

/* What the item's transform must be under `parent`, for it to stand where `moved` takes it. */
static bool carry(editor *of, kerf_item *look, affine moved, const kerf_item *parent)
{
    affine local = affine_after(affine_inverse(affine_of_item(parent)),
                                affine_after(moved, affine_of_item(editor_item(of, look->serial))));
    return affine_to_transform(local, &look->desc.transform) ||
           EDITOR_REFUSE(of, "a turned brush cannot enter or leave a group that is stretched");
}

bool editor_duplicate(editor *of, const double offset[3])
{
    serial_array made = {0};
    bool ok = begin_on_selection(of, "Duplicate");
    /* Copies of siblings follow the last of them, so that they cut each other as those do. */
    for (uint32_t i = 0, last = 0, index = 0; ok && i < of->selection.count; i++) {
        kerf_item look = *selected(of, i);
        if (i == 0 || i > last) {
            for (last = i;
                 last + 1 < of->selection.count && selected(of, last + 1)->parent == look.parent;) {
                last++;
            }
            index = index_of(selected(of, last));
        }
        ok = carry(of, &look, affine_shift(offset), look.parent) &&
             note(of, &made, insert_copy(of, look, look.parent->serial, ++index));
    }
    return end_selecting(of, ok, &made);
}

bool editor_delete(editor *of)
{
    bool ok = begin_on_selection(of, "Delete");
    for (uint32_t i = of->selection.count; ok && i-- > 0;) {
        ok = editor_remove(of, of->selection.items[i]);
    }
    return editor_end(of, ok);
}

/* ---- Groups and order ---- */

static kerf_contents contents_of(const kerf_item *item)
{
    return kerf_item_outermost(item)->contents;
}

static bool check_mix(editor *of, bool is_mixed)
{
    return !is_mixed || EDITOR_REFUSE(of, "a group cannot mix solid, liquid and other contents");
}

/* `index` counts once it has moved. */
static bool move_in_place(editor *of, uint32_t serial, uint32_t parent, uint32_t index)
{
    const kerf_item *item = editor_item(of, serial);
    kerf_item look = *item;
    look.contents = contents_of(item);
    if (item->parent->serial == parent) {
        return index == index_of(item) || editor_move(of, serial, parent, index);
    }
    kerf_item *target = editor_item(of, parent);
    const kerf_entity *entity = kerf_entity_of(target);
    if (entity != kerf_entity_of(editor_item(of, serial))) {
        look.contents = editor_contents_in(of, &look, entity);
    }
    bool is_mixed =
        target->parent && look.desc.op == KERF_ADD && look.contents != contents_of(target);
    if (!check_mix(of, is_mixed) || !carry(of, &look, AFFINE_IDENTITY, target)) {
        return false;
    }
    /* One that stays as it is keeps its text in a .map. */
    bool is_same = look.contents == item->contents &&
                   /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bits are meant */
                   memcmp(&look.desc.transform, &item->desc.transform, sizeof(kerf_transform)) == 0;
    return (is_same || editor_replace(of, serial, &look)) && editor_move(of, serial, parent, index);
}

static bool set_op(editor *of, uint32_t serial, kerf_op op)
{
    kerf_item look = *editor_item(of, serial);
    if (look.desc.op == op) {
        return true;
    }
    look.desc.op = op;
    bool has_contents = op == KERF_ADD && !look.parent->parent;
    look.contents =
        has_contents ? editor_contents_in(of, &look, kerf_entity_of(look.parent)) : KERF_SOLID;
    return editor_reshape(of, &look);
}

/* Cutters alone would cut nothing within a group, so a group of them does the cutting. */
static bool describe_group(editor *of, kerf_item *look)
{
    const kerf_item *adding = NULL;
    bool all_subtract = true, is_mixed = false, are_siblings = true;
    for (uint32_t i = 0; i < of->selection.count; i++) {
        const kerf_item *item = selected(of, i);
        adding = !adding && item->desc.op == KERF_ADD ? item : adding;
        all_subtract &= item->desc.op == KERF_SUBTRACT;
        is_mixed |= item->desc.op == KERF_ADD && contents_of(item) != contents_of(adding);
        are_siblings &= item->parent == selected(of, 0)->parent;
    }
    *look = (kerf_item){.desc = {all_subtract ? KERF_SUBTRACT : KERF_ADD, .shape = KERF_GROUP},
                        .contents = adding ? contents_of(adding) : KERF_SOLID};
    return (are_siblings ||
            EDITOR_REFUSE(of, "the selection is in more than one group or entity")) &&
           check_mix(of, is_mixed);
}

bool editor_group(editor *of)
{
    serial_array made = {0};
    kerf_item look;
    uint32_t group = 0;
    bool ok = begin_on_selection(of, "Group") && describe_group(of, &look);
    if (ok) {
        const kerf_item *at = selected(of, look.desc.op == KERF_ADD ? 0 : of->selection.count - 1);
        group = editor_insert(of, &look, at->parent->serial, index_of(at));
    }
    ok = ok && note(of, &made, group);
    for (uint32_t i = 0; ok && i < of->selection.count; i++) {
        uint32_t serial = of->selection.items[i];
        ok = editor_move(of, serial, group, i) &&
             (look.desc.op == KERF_ADD || set_op(of, serial, KERF_ADD));
    }
    return end_selecting(of, ok, &made);
}

static bool dissolve(editor *of, uint32_t serial, serial_array *freed)
{
    const kerf_item *group = editor_item(of, serial);
    bool ok = true;
    while (ok && group->children.top) {
        const kerf_item *child = kerf_item_at(group, 0);
        uint32_t member = child->serial;
        kerf_op op = group->desc.op == KERF_ADD ? child->desc.op : group->desc.op;
        bool is_plain =
            group->desc.op == KERF_ADD ||
            (child->desc.op == KERF_ADD && (op == KERF_SUBTRACT || child_count(group) == 1));
        ok = (is_plain || EDITOR_REFUSE(of, "its brushes make that cut only as a group")) &&
             move_in_place(of, member, group->parent->serial, index_of(group)) &&
             set_op(of, member, op) && note(of, freed, member);
    }
    return ok && editor_remove(of, serial);
}

bool editor_ungroup(editor *of)
{
    serial_array freed = {0};
    bool ok = begin_on_selection(of, "Ungroup");
    for (uint32_t i = 0; ok && i < of->selection.count; i++) {
        uint32_t serial = of->selection.items[i];
        ok = is_group(selected(of, i)) ? dissolve(of, serial, &freed) : note(of, &freed, serial);
    }
    return end_selecting(of, ok, &freed);
}

bool editor_reorder(editor *of, int direction)
{
    bool ok = begin_on_selection(of, "Reorder");
    for (uint32_t i = 0, count = of->selection.count; ok && i < count; i++) {
        const kerf_item *item = selected(of, direction > 0 ? count - 1 - i : i);
        uint32_t index = direction > 0 ? index_of(item) + 1 : index_of(item) - 1;
        const kerf_item *passed = kerf_item_at(item->parent, index);
        ok = !passed || of->nodes.items[passed->serial].is_selected ||
             editor_move(of, item->serial, item->parent->serial, index);
    }
    return editor_end(of, ok);
}

bool editor_reparent(editor *of, uint32_t parent, uint32_t index)
{
    bool ok = begin_on_selection(of, "Reorder");
    for (const kerf_item *outer = editor_item(of, parent); ok && outer; outer = outer->parent) {
        ok = !of->nodes.items[outer->serial].is_selected ||
             EDITOR_REFUSE(of, "a group cannot move into itself");
    }
    for (uint32_t i = 0; ok && i < of->selection.count; i++) {
        const kerf_item *item = selected(of, i);
        index -= item->parent->serial == parent && index_of(item) < index;
        uint32_t serial = item->serial;
        ok = move_in_place(of, serial, parent, index++) && editor_renew_paint(of, serial);
    }
    return editor_end(of, ok);
}

/* ---- Operation and name ---- */

bool editor_set_op(editor *of, kerf_op op)
{
    const kerf_item *world = editor_world(of);
    bool ok = begin_on_selection(of, "Change operation");
    for (uint32_t i = 0; ok && i < of->selection.count; i++) {
        const kerf_item *item = selected(of, i);
        uint32_t serial = item->serial;
        /* A .map's brushes are in no order that its designer chose, so a cutter cuts them all. */
        bool goes_last = item->parent == world && kerf_text_matches(of->path, "%.map") &&
                         item->desc.op == KERF_ADD && op != KERF_ADD;
        ok = (!goes_last || move_in_place(of, serial, world->serial, child_count(world) - 1)) &&
             set_op(of, serial, op) && editor_renew_paint(of, serial);
    }
    return editor_end(of, ok);
}

bool editor_rename(editor *of, const char *id)
{
    if (!begin_on_selection(of, "Rename")) {
        return editor_end(of, false);
    }
    kerf_item look = *selected(of, 0);
    bool is_same = strcmp(look.id ? look.id : "", id) == 0;
    look.id = *id ? id : NULL;
    return editor_end(of, is_same || editor_replace(of, look.serial, &look));
}
