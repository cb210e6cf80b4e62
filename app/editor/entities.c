#include "editor/entities.h"

#include "editor/commands.h"
#include "editor/entity_motion.h"
#include "editor/markers.h"

#include <math.h>
#include <string.h>

/* ---- Point entities ---- */

/* In a .map's units. A light that lay on a surface would only graze it. */
enum { LIGHT_CLEARANCE = 24 };

static bool place(editor *ed, key_list list, const pick *at, double grid)
{
    const kerf_entity_desc keys = {list.keys.items, .key_count = list.keys.count};
    const marker_kind kind = marker_kind_of(&keys);
    const marker shape = marker_at_origin(ed, kind);
    double unit = kerf_level_units_per_metre(ed->level) / KERF_MAP_UNITS_PER_METRE, origin[3];
    for (int k = 0; k < 3; k++) {
        double reach = marker_is_light(kind) ? LIGHT_CLEARANCE * unit
                       : at->normal[k] > 0   ? -shape.low[k]
                                             : shape.high[k];
        origin[k] = at->point[k] + at->normal[k] * reach;
        if (grid > 0 && fabs(at->normal[k]) < 0.999) { /* it stays flush with a square face */
            origin[k] = round(origin[k] / grid) * grid;
        }
    }
    const numbers_text value = spell_numbers(origin, 3);
    serial_array made = {0};
    key_list_set(&list, "origin", value.text);
    editor_begin(ed, "Place an entity");
    return editor_end_selecting(ed, editor_note_made(ed, &made, key_list_insert(&list)), &made);
}

static key_list keys_of_class(editor *ed, const char *class_name)
{
    return key_list_of(ed,
                       &(kerf_entity_desc){&(kerf_key){"classname", class_name}, .key_count = 1});
}

bool editor_place_entity(editor *ed, const char *class_name, const pick *at, double grid)
{
    return place(ed, keys_of_class(ed, class_name), at, grid);
}

bool editor_place_stock_entity(editor *ed, stock_entity kind, const pick *at, double grid,
                               double yaw)
{
    const double whole_yaw = fmod(fmod(round(yaw), 360) + 360, 360);
    const numbers_text angle = spell_numbers(&whole_yaw, 1);
    key_list list = keys_of_class(ed, kind == STOCK_START ? "info_player_start" : "light");
    if (kind == STOCK_START) {
        key_list_set(&list, "angle", angle.text);
    } else {
        key_list_set(&list, "light", "300");
        key_list_set(&list, "_color", "1 0.93 0.8");
    }
    if (kind == STOCK_SPOT_LIGHT) { /* as Quake's light compilers have one */
        key_list_set(&list, "mangle", "0 -90 0");
        key_list_set(&list, "angle", "60");
    }
    return place(ed, list, at, grid);
}

/* ---- Brush entities ---- */

static bool has_solid(const editor *ed)
{
    bool any_adds = false;
    for (uint32_t i = 0; i < ed->selection.count; i++) {
        any_adds |= editor_item(ed, ed->selection.items[i]).desc.brush.op == KERF_ADD;
    }
    return any_adds;
}

bool editor_make_entity(editor *ed, const char *class_name)
{
    serial_array made = {0};
    uint32_t root = 0;
    bool ok = editor_begin_on_brushes(ed, "Make an entity") &&
              (has_solid(ed) || EDITOR_REFUSE(ed, "an entity needs a brush that adds"));
    if (ok) {
        key_list list = keys_of_class(ed, class_name);
        root = key_list_insert(&list);
    }
    ok = ok && editor_note_made(ed, &made, root);
    for (uint32_t i = 0; ok && i < ed->selection.count; i++) {
        ok = editor_transfer(ed, ed->selection.items[i], root, i);
    }
    return editor_end_selecting(ed, ok, &made);
}

static bool return_item(editor *ed, uint32_t serial, serial_array *returned)
{
    return editor_transfer(ed, serial, WORLD_ROOT, editor_item(ed, WORLD_ROOT).child_count) &&
           editor_note_made(ed, returned, serial);
}

bool editor_return_to_world(editor *ed)
{
    serial_array returned = {0};
    bool ok = editor_begin_on_selection(ed, "Return to the world");
    for (uint32_t i = 0; ok && i < ed->selection.count; i++) {
        const level_item each = editor_item(ed, ed->selection.items[i]);
        if (!is_root(&each)) {
            ok = each.entity.index == 0 || return_item(ed, each.serial, &returned);
            continue;
        }
        for (uint32_t left = each.child_count; ok && left > 0; left--) {
            ok = return_item(ed, child_of(ed->level, each.serial, 0), &returned);
        }
    }
    ok = ok && (returned.count > 0 || EDITOR_REFUSE(ed, "no brush of an entity is selected"));
    return editor_end_selecting(ed, ok, &returned);
}

/* ---- Keys ---- */

/* A new class may make triggers of the entity's brushes, or give their faces holes. */
static bool follow_class(editor *ed, uint32_t root, kerf_contents old_class)
{
    const kerf_entity_id entity = editor_item(ed, root).entity;
    bool is_other = kerf_level_class_contents(ed->level, entity) != old_class, ok = true;
    EACH_CHILD(child, ed->level, root)
    {
        level_item brush = editor_item(ed, child);
        kerf_contents old = brush.desc.contents;
        brush.desc.contents =
            is_other ? editor_contents_in(ed, brush.desc, old_class, entity) : old;
        ok = ok && (brush.desc.contents == old || editor_replace(ed, child, &brush.desc)) &&
             editor_renew_paint(ed, child);
    }
    return ok;
}

static bool end_with_keys(editor *ed, uint32_t root, key_list *list)
{
    const kerf_entity_id entity = editor_item(ed, root).entity;
    const kerf_entity_desc old = keys_of(ed->level, root);
    const kerf_entity_desc keys = {list->keys.items, .key_count = list->keys.count};
    const kerf_contents old_class = kerf_level_class_contents(ed->level, entity);
    bool is_drawn_alike = have_same_value(&old, &keys, "rendermode");
    bool has_same_class = have_same_value(&old, &keys, "classname");
    bool ok = key_list_apply(list, root);
    bool acts_alike = root == WORLD_ROOT ||
                      (is_drawn_alike && kerf_level_class_contents(ed->level, entity) == old_class);
    ok = ok &&
         (acts_alike || !editor_entity_pose(ed, root).has_curves ||
          EDITOR_REFUSE(ed, "that would change the entity's curves, which Builder cannot edit"));
    return editor_end(ed, ok && (root == WORLD_ROOT || (acts_alike && has_same_class) ||
                                 follow_class(ed, root, old_class)));
}

bool editor_set_key(editor *ed, uint32_t root, const char *name, const char *value)
{
    KERF_ASSERT(item_exists(ed->level, root) && !parent_of(ed->level, root));
    editor_begin(ed, value ? "Set a key" : "Remove a key");
    const kerf_entity_desc old = keys_of(ed->level, root);
    bool is_bare_world = root == WORLD_ROOT && old.key_count == 0 && value;
    key_list list = is_bare_world ? keys_of_class(ed, "worldspawn") : key_list_of(ed, &old);
    key_list_set(&list, name, value);
    return end_with_keys(ed, root, &list);
}

bool editor_add_key(editor *ed, uint32_t root, const char *name, const char *value)
{
    const kerf_entity_desc old = keys_of(ed->level, root);
    return editor_report(ed,
                         !find_value(&old, name) ||
                             EDITOR_REFUSE(ed, "the entity has the key \"%.64s\" already", name)) &&
           editor_set_key(ed, root, name, value);
}

bool editor_rename_key(editor *ed, uint32_t root, const char *name, const char *new_name)
{
    KERF_ASSERT(item_exists(ed->level, root) && !parent_of(ed->level, root));
    editor_begin(ed, "Rename a key");
    const kerf_entity_desc old = keys_of(ed->level, root);
    key_list list = key_list_of(ed, &old);
    for (uint32_t i = 0; i < list.keys.count; i++) {
        kerf_key *key = &list.keys.items[i];
        key->name = strcmp(key->name, name) == 0 ? new_name : key->name;
    }
    return end_with_keys(ed, root, &list);
}
