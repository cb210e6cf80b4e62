/* Steps that change which items there are, their order, and their operations. */
#include "editor/commands.h"

#include "editor/entity_motion.h"

#include <stdio.h>
#include <string.h>

static level_item selected(const editor *ed, uint32_t i)
{
    return editor_item(ed, ed->selection.items[i]);
}

bool editor_begin_on_selection(editor *ed, const char *name)
{
    editor_begin(ed, name);
    return editor_settle_selection(ed) &&
           (ed->selection.count > 0 || EDITOR_REFUSE(ed, "nothing is selected"));
}

bool editor_begin_on_brushes(editor *ed, const char *name)
{
    /* Entities come first in a settled selection. */
    return editor_begin_on_selection(ed, name) &&
           (selected(ed, 0).parent ||
            EDITOR_REFUSE(ed, "that is for brushes, and an entity is selected. Click it again to "
                              "select one of its brushes"));
}

bool editor_end_selecting(editor *ed, bool ok, serial_array *made)
{
    ok = editor_end(ed, ok);
    if (ok) {
        editor_select_none(ed);
    }
    for (uint32_t i = 0; ok && i < made->count; i++) {
        editor_select(ed, made->items[i], true);
    }
    KERF_RELEASE(ed->context.allocator, made);
    return ok;
}

bool editor_note_made(editor *ed, serial_array *made, uint32_t serial)
{
    return serial != 0 &&
           kerf_allocated(&ed->context, KERF_PUSH(ed->context.allocator, made, serial));
}

/* ---- Making and deleting ---- */

/* In a .map's units, its textures get the scale of those around it. */
static bool texture_new_brush(editor *ed, kerf_brush_desc *brush, const char *material)
{
    const kerf_projection like_neighbours = {.neighbours = kerf_level_world(ed->level)};
    return kerf_level_units_per_metre(ed->level) == 1 ||
           (kerf_succeeded(&ed->context,
                           kerf_level_add_material(ed->level, material, &brush->material)) &&
            kerf_succeeded(&ed->context, kerf_level_project(ed->level, &like_neighbours, brush)));
}

/* It comes last, so that no cutter that is there already can take it away. */
bool editor_spawn(editor *ed, const kerf_brush_desc *brush, const char *material)
{
    kerf_level_brush_desc desc = {.brush = *brush};
    serial_array made = {0};
    bool has_materials = brush->shape == KERF_MODEL && brush->side_count > 0;
    editor_begin(ed, "Spawn");
    uint32_t serial =
        has_materials || texture_new_brush(ed, &desc.brush, material)
            ? editor_insert(ed, &desc, WORLD_ROOT, editor_item(ed, WORLD_ROOT).child_count)
            : 0;
    bool ok = editor_note_made(ed, &made, serial) &&
              (has_materials || editor_paint_item(ed, serial, material, KERF_ALL_SIDES));
    return editor_end_selecting(ed, ok, &made);
}

/* "door" gives "door 2", and that "door 3". */
static const char *unused_id(const editor *ed, const char *id, char text[KERF_MAX_NAME_BYTES])
{
    const char *space = strrchr(id, ' ');
    bool is_numbered = space && space[1] && strspn(space + 1, "0123456789") == strlen(space + 1);
    size_t length = KERF_MIN(is_numbered ? (size_t)(space - id) : strlen(id), 200);
    for (uint32_t number = 2;; number++) {
        snprintf(text, KERF_MAX_NAME_BYTES, "%.*s %u", (int)length, id, number);
        if (!kerf_level_find_brush(ed->level, text).serial) {
            return text;
        }
    }
}

/* With copies of all that it holds. Returns the copy's serial, or 0. */
static uint32_t insert_copy(editor *ed, level_item original, uint32_t parent, uint32_t index)
{
    char id[KERF_MAX_NAME_BYTES];
    original.desc.id = original.desc.id ? unused_id(ed, original.desc.id, id) : NULL;
    uint32_t serial = editor_insert(ed, &original.desc, parent, index), count = 0;
    EACH_CHILD(child, ed->level, original.serial)
    {
        serial = serial && insert_copy(ed, editor_item(ed, child), serial, count++) ? serial : 0;
    }
    return serial;
}

/* Gives it the transform that it needs under `parent`, to stand where `motion` takes it. */
static bool place_under(editor *ed, level_item *moved, kerf_matrix motion, uint32_t parent)
{
    const kerf_matrix in_world = matrix_product(motion, item_to_world(ed->level, moved->serial));
    const kerf_matrix local =
        matrix_product(matrix_inverse(item_to_world(ed->level, parent)), in_world);
    return kerf_transform_from_matrix(&local, &moved->desc.brush.transform) == KERF_OK ||
           EDITOR_REFUSE(ed, "a turned brush cannot enter or leave a group that is stretched");
}

static bool check_has_no_curve(editor *ed, const level_item *root)
{
    kerf_entity_info entity;
    kerf_level_describe_entity(ed->level, root->entity, &entity);
    return entity.curve_count == 0 ||
           EDITOR_REFUSE(ed, "the entity has curves, which Builder cannot edit");
}

/* Returns the copy's serial, or 0. */
static uint32_t copy_entity(editor *ed, const level_item *original, kerf_matrix motion)
{
    kerf_entity_desc keys = keys_of(ed->level, original->serial);
    const entity_pose pose = editor_entity_pose(ed, original->serial);
    keys.source = 0;
    uint32_t root = check_has_no_curve(ed, original) && editor_check_keys(ed, 0, &keys)
                        ? editor_insert_entity(ed, &keys)
                        : 0;
    bool ok = root && editor_move_entity(ed, root, &keys, &pose, motion, false);
    EACH_CHILD(child, ed->level, original->serial)
    {
        level_item brush = editor_item(ed, child);
        ok = ok && place_under(ed, &brush, motion, root) &&
             insert_copy(ed, brush, root, brush.index);
    }
    return ok ? root : 0;
}

bool editor_duplicate(editor *ed, const double offset[3])
{
    serial_array made = {0};
    bool ok = editor_begin_on_selection(ed, "Duplicate");
    /* Copies of siblings follow the last of them, so that they cut each other as those do. */
    for (uint32_t i = 0, last = 0, index = 0; ok && i < ed->selection.count; i++) {
        level_item original = selected(ed, i);
        if (is_root(&original)) {
            ok =
                editor_note_made(ed, &made, copy_entity(ed, &original, matrix_translation(offset)));
            last = i;
            continue;
        }
        if (i == 0 || i > last) {
            last = i;
            while (last + 1 < ed->selection.count &&
                   selected(ed, last + 1).parent == original.parent) {
                last++;
            }
            index = selected(ed, last).index;
        }
        ok = place_under(ed, &original, matrix_translation(offset), original.parent) &&
             editor_note_made(ed, &made, insert_copy(ed, original, original.parent, ++index));
    }
    return editor_end_selecting(ed, ok, &made);
}

/* A game cannot make a door that has no brush. */
static bool remove_if_emptied(editor *ed, uint32_t group)
{
    const level_item left = editor_item(ed, group);
    kerf_entity_info entity;
    kerf_level_describe_entity(ed->level, left.entity, &entity);
    return !is_root(&left) || group == WORLD_ROOT || left.child_count > 0 ||
           entity.curve_count > 0 || editor_remove(ed, group);
}

bool editor_delete(editor *ed)
{
    bool ok = editor_begin_on_selection(ed, "Delete");
    for (uint32_t i = ed->selection.count; ok && i-- > 0;) {
        const level_item each = selected(ed, i);
        ok = (!is_root(&each) || check_has_no_curve(ed, &each)) && editor_remove(ed, each.serial) &&
             remove_if_emptied(ed, each.parent);
    }
    return editor_end(ed, ok);
}

/* ---- Groups and order ---- */

/* The outermost group decides for all that it holds. */
static kerf_contents contents_of(const editor *ed, uint32_t serial)
{
    while (!is_top_level(ed->level, serial)) {
        serial = parent_of(ed->level, serial);
    }
    return editor_item(ed, serial).desc.contents;
}

static bool check_mix(editor *ed, bool is_mixed)
{
    return !is_mixed || EDITOR_REFUSE(ed, "a group cannot mix solid, liquid and other contents");
}

kerf_contents editor_contents_in(const editor *ed, kerf_level_brush_desc desc,
                                 kerf_contents old_class, kerf_entity_id entity)
{
    desc.contents = desc.contents == old_class ? KERF_SOLID : desc.contents;
    if (kerf_level_is_map(ed->level)) {
        /* Contents of its own may come from Quake 2's bits. As a group, it keeps them whatever its
         * names say. */
        desc.brush.shape = desc.contents == KERF_SOLID ? desc.brush.shape : KERF_GROUP;
        return kerf_level_contents_in(ed->level, &desc, entity);
    }
    /* A scene's classes decide nothing when it is read, so its brushes must say what they are. */
    return desc.brush.op == KERF_ADD && desc.contents == KERF_SOLID
               ? kerf_level_class_contents(ed->level, entity)
               : desc.contents;
}

/* It stays where it is in the world. `index` counts once it has moved. */
static bool move_in_place(editor *ed, uint32_t serial, uint32_t parent, uint32_t index)
{
    const level_item old = editor_item(ed, serial), target = editor_item(ed, parent);
    if (old.parent == parent) {
        return index == old.index || editor_move(ed, serial, parent, index);
    }
    level_item moved = old;
    kerf_level_brush_desc *desc = &moved.desc;
    desc->contents = contents_of(ed, serial);
    if (target.entity.index != old.entity.index) {
        desc->contents = editor_contents_in(
            ed, *desc, kerf_level_class_contents(ed->level, old.entity), target.entity);
    }
    bool is_mixed =
        target.parent && desc->brush.op == KERF_ADD && desc->contents != contents_of(ed, parent);
    if (!check_mix(ed, is_mixed) || !place_under(ed, &moved, IDENTITY_MATRIX, parent)) {
        return false;
    }
    /* One that stays as it is keeps its text in a .map. */
    bool is_same =
        desc->contents == old.desc.contents &&
        /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bits are meant */
        memcmp(&desc->brush.transform, &old.desc.brush.transform, sizeof(kerf_transform)) == 0;
    return (is_same || editor_replace(ed, serial, desc)) && editor_move(ed, serial, parent, index);
}

bool editor_transfer(editor *ed, uint32_t serial, uint32_t parent, uint32_t index)
{
    uint32_t old_parent = parent_of(ed->level, serial);
    return move_in_place(ed, serial, parent, index) && editor_renew_paint(ed, serial) &&
           remove_if_emptied(ed, old_parent);
}

static bool set_op(editor *ed, uint32_t serial, kerf_op op)
{
    level_item changed = editor_item(ed, serial);
    kerf_level_brush_desc *desc = &changed.desc;
    if (desc->brush.op == op) {
        return true;
    }
    desc->brush.op = op;
    bool has_contents = op == KERF_ADD && is_top_level(ed->level, serial);
    desc->contents =
        has_contents ? kerf_level_contents_in(ed->level, desc, changed.entity) : KERF_SOLID;
    return editor_reshape(ed, serial, desc);
}

/* Cutters alone would cut nothing within a group, so a group of them does the cutting. */
static bool describe_group(editor *ed, kerf_level_brush_desc *group)
{
    bool any_adds = false, all_subtract = true, is_mixed = false, are_siblings = true;
    *group = (kerf_level_brush_desc){.brush.shape = KERF_GROUP};
    for (uint32_t i = 0; i < ed->selection.count; i++) {
        const level_item member = selected(ed, i);
        if (member.desc.brush.op == KERF_ADD) {
            kerf_contents contents = contents_of(ed, member.serial);
            is_mixed |= any_adds && contents != group->contents;
            group->contents = contents;
            any_adds = true;
        }
        all_subtract &= member.desc.brush.op == KERF_SUBTRACT;
        are_siblings &= member.parent == parent_of(ed->level, ed->selection.items[0]);
    }
    group->brush.op = all_subtract ? KERF_SUBTRACT : KERF_ADD;
    return (are_siblings ||
            EDITOR_REFUSE(ed, "the selection is in more than one group or entity")) &&
           check_mix(ed, is_mixed);
}

bool editor_group(editor *ed)
{
    serial_array made = {0};
    kerf_level_brush_desc desc;
    uint32_t group = 0;
    bool ok = editor_begin_on_brushes(ed, "Group") && describe_group(ed, &desc);
    if (ok) {
        const level_item at = selected(ed, desc.brush.op == KERF_ADD ? 0 : ed->selection.count - 1);
        group = editor_insert(ed, &desc, at.parent, at.index);
    }
    ok = ok && editor_note_made(ed, &made, group);
    for (uint32_t i = 0; ok && i < ed->selection.count; i++) {
        uint32_t serial = ed->selection.items[i];
        ok = editor_move(ed, serial, group, i) &&
             (desc.brush.op == KERF_ADD || set_op(ed, serial, KERF_ADD));
    }
    return editor_end_selecting(ed, ok, &made);
}

static bool dissolve(editor *ed, uint32_t serial, serial_array *freed)
{
    bool ok = true;
    for (level_item group = editor_item(ed, serial); ok && group.child_count > 0;
         group = editor_item(ed, serial)) {
        uint32_t member = child_of(ed->level, serial, 0);
        kerf_op own = editor_item(ed, member).desc.brush.op, outer = group.desc.brush.op;
        bool stands_alone = outer == KERF_ADD ||
                            (own == KERF_ADD && (outer == KERF_SUBTRACT || group.child_count == 1));
        ok = (stands_alone || EDITOR_REFUSE(ed, "its brushes make that cut only as a group")) &&
             move_in_place(ed, member, group.parent, group.index) &&
             set_op(ed, member, outer == KERF_ADD ? own : outer) &&
             editor_note_made(ed, freed, member);
    }
    return ok && editor_remove(ed, serial);
}

bool editor_ungroup(editor *ed)
{
    serial_array freed = {0};
    bool ok = editor_begin_on_brushes(ed, "Ungroup");
    for (uint32_t i = 0; ok && i < ed->selection.count; i++) {
        const level_item each = selected(ed, i);
        ok = is_group(&each) ? dissolve(ed, each.serial, &freed)
                             : editor_note_made(ed, &freed, each.serial);
    }
    return editor_end_selecting(ed, ok, &freed);
}

bool editor_reorder(editor *ed, int direction)
{
    bool ok = editor_begin_on_brushes(ed, "Reorder");
    for (uint32_t i = 0, count = ed->selection.count; ok && i < count; i++) {
        const level_item each = selected(ed, direction > 0 ? count - 1 - i : i);
        uint32_t index = direction > 0 ? each.index + 1 : each.index - 1;
        uint32_t passed = child_of(ed->level, each.parent, index);
        ok = !passed || ed->states.items[passed].is_selected ||
             editor_move(ed, each.serial, each.parent, index);
    }
    return editor_end(ed, ok);
}

bool editor_reparent(editor *ed, uint32_t parent, uint32_t index)
{
    bool ok = editor_begin_on_brushes(ed, "Reorder") &&
              (!editor_covers(ed, parent) || EDITOR_REFUSE(ed, "a group cannot move into itself"));
    for (uint32_t i = 0; ok && i < ed->selection.count; i++) {
        const level_item each = selected(ed, i);
        index -= each.parent == parent && each.index < index;
        ok = editor_transfer(ed, each.serial, parent, index++);
    }
    return editor_end(ed, ok);
}

/* ---- Operation and name ---- */

bool editor_set_op(editor *ed, kerf_op op)
{
    uint32_t last = editor_item(ed, WORLD_ROOT).child_count - 1;
    bool ok = editor_begin_on_brushes(ed, "Change operation");
    for (uint32_t i = 0; ok && i < ed->selection.count; i++) {
        const level_item each = selected(ed, i);
        /* A .map's brushes are in no order that its designer chose, so a cutter cuts them all. */
        bool goes_last = each.parent == WORLD_ROOT && kerf_text_matches(ed->path, "%.map") &&
                         each.desc.brush.op == KERF_ADD && op != KERF_ADD;
        ok = (!goes_last || move_in_place(ed, each.serial, WORLD_ROOT, last)) &&
             set_op(ed, each.serial, op) && editor_renew_paint(ed, each.serial);
    }
    return editor_end(ed, ok);
}

bool editor_rename(editor *ed, const char *id)
{
    if (!editor_begin_on_brushes(ed, "Rename")) {
        return editor_end(ed, false);
    }
    level_item named = selected(ed, 0);
    bool is_same = strcmp(named.desc.id ? named.desc.id : "", id) == 0;
    named.desc.id = *id ? id : NULL;
    return editor_end(ed, is_same || editor_replace(ed, named.serial, &named.desc));
}
