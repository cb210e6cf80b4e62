/* The edits that a caller makes from C. */
#include "base/float_mode.h"
#include "level/document/index.h"
#include "level/document/traits.h"
#include "level/editing/change.h"
#include "level/editing/new_brush.h"
#include "level/state.h"
#include "level/worlds/build.h"
#include "level/worlds/edit.h"

#include <string.h>

/* ---- Places ---- */

static bool refuse(kerf_context *context, const char *cause)
{
    return KERF_FAIL(context, KERF_BAD_ARGUMENT, 0, "%s", cause);
}

static bool find_item(kerf_context *context, const kerf_level *level, kerf_level_brush brush,
                      kerf_item **item)
{
    *item = kerf_level_find_item(level, brush);
    return *item || KERF_FAIL(context, KERF_STALE_ID, 0,
                              "the brush has been removed, or is not of the level's last load");
}

/* Sets the edit's `old`. */
static bool find_edited(kerf_context *context, const kerf_level *level, kerf_level_brush brush,
                        kerf_edit *edit)
{
    return find_item(context, level, brush, &edit->old) &&
           (edit->old->parent || refuse(context, "an entity's root cannot be edited"));
}

/* Finds the group, or the entity's root, that a place is in. `before` is NULL at its end. */
static bool find_place(kerf_context *context, const kerf_level *level, kerf_level_place place,
                       kerf_item **parent, kerf_item **before)
{
    kerf_entity *entity = kerf_level_find_entity(level, place.entity);
    if (!entity) {
        return KERF_FAIL(context, KERF_STALE_ID, 0, "the entity is not of the level's last load");
    }
    *before = NULL;
    if (place.before.serial && !find_item(context, level, place.before, before)) {
        return false;
    }
    bool names_entity = place.entity.generation != 0;
    *parent = *before && !names_entity ? &kerf_entity_of(*before)->root : &entity->root;
    if (place.parent.serial && !find_item(context, level, place.parent, parent)) {
        return false;
    }
    if ((*parent)->desc.shape != KERF_GROUP) {
        return refuse(context, "the parent is a brush, not a group");
    }
    if (names_entity && kerf_entity_of(*parent) != entity) {
        return refuse(context, "the parent is in another entity");
    }
    return !*before || (*before)->parent == *parent ||
           refuse(context, "the brush to go before is not a child of the parent");
}

/* Sets the edit's parent and index. Its `old` is the item that moves, or NULL. */
static bool read_place(kerf_context *context, const kerf_level *level,
                       const kerf_level_place *place, kerf_edit *edit)
{
    kerf_item *before;
    if (!find_place(context, level, place ? *place : (kerf_level_place){0}, &edit->parent,
                    &before)) {
        return false;
    }
    for (const kerf_item *outer = edit->parent; outer; outer = outer->parent) {
        if (outer == edit->old) {
            return refuse(context, "a group cannot move into itself");
        }
    }
    edit->index =
        before ? kerf_link_index(&before->link) : kerf_sequence_count(&edit->parent->children);
    /* An edit's index counts once the item has left its old place. */
    edit->index -= edit->old && edit->old->parent == edit->parent &&
                   kerf_link_index(&edit->old->link) < edit->index;
    return kerf_check_entity_is_editable(context, &level->document, kerf_entity_of(edit->parent),
                                         0);
}

/* ---- Descriptions ---- */

/* Sets the edit's `fresh`, once it has its parent. */
static bool read_brush(kerf_context *context, kerf_level *level, const kerf_level_brush_desc *desc,
                       kerf_edit *edit)
{
    if (!kerf_check_brush_desc(context, &level->models, &level->materials, desc)) {
        return false;
    }
    if (desc->contents != KERF_SOLID && edit->parent->parent && !edit->old) {
        return refuse(context, "contents belong to the outermost group");
    }
    if (desc->id && kerf_utf8_size(desc->id) != strlen(desc->id)) {
        return refuse(context, "the brush's id is not UTF-8");
    }
    const kerf_item *holder = desc->id ? kerf_document_find_id(&level->document, desc->id) : NULL;
    if (holder && holder != edit->old) {
        return KERF_FAIL(context, KERF_BAD_ARGUMENT, 0, "the id \"%.64s\" is already in use",
                         desc->id);
    }
    const char *id = desc->id || !edit->old ? desc->id : edit->old->id;
    kerf_item *given = kerf_item_create(context, &desc->brush, id, 0);
    if (!given) {
        return false;
    }
    const kerf_new_brush_site site = {&level->document,
                                      &level->materials,
                                      level->units_per_metre,
                                      edit->parent,
                                      kerf_entity_of(edit->parent),
                                      desc->contents != KERF_SOLID || edit->parent->parent};
    given->contents = desc->contents;
    kerf_item_normalise(given);
    kerf_item_apply_rules(&level->materials, given, site.keeps_contents);
    edit->fresh = kerf_fit_new_brush(context, given, &site);
    return edit->fresh;
}

/* ---- Edits ---- */

static kerf_status insert_brush(kerf_level *level, const kerf_level_brush_desc *desc,
                                const kerf_level_place *place, kerf_level_brush *brush,
                                kerf_message *error)
{
    kerf_context context = kerf_context_begin(&level->options, NULL, error);
    kerf_edit edit = {0};
    if (!read_place(&context, level, place, &edit) || !read_brush(&context, level, desc, &edit)) {
        return context.status;
    }
    uint32_t serial = level->document.next_serial;
    if (kerf_edit_make(&context, &level->document, edit) && brush) {
        *brush = kerf_level_brush_at(level, serial);
    }
    return context.status;
}

kerf_status kerf_level_insert(kerf_level *level, const kerf_level_brush_desc *desc,
                              const kerf_level_place *place, kerf_level_brush *brush,
                              kerf_message *error)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, insert_brush(level, desc, place, brush, error));
}

static kerf_status replace_brush(kerf_level *level, kerf_level_brush brush,
                                 const kerf_level_brush_desc *desc, kerf_message *error)
{
    kerf_context context = kerf_context_begin(&level->options, NULL, error);
    kerf_edit edit = {0};
    if (!find_edited(&context, level, brush, &edit)) {
        return context.status;
    }
    edit.parent = edit.old->parent;
    edit.index = kerf_link_index(&edit.old->link);
    if (read_brush(&context, level, desc, &edit)) {
        edit.is_verbatim = edit.fresh->desc.shape == KERF_GROUP;
        kerf_edit_make(&context, &level->document, edit);
    }
    return context.status;
}

kerf_status kerf_level_replace(kerf_level *level, kerf_level_brush brush,
                               const kerf_level_brush_desc *desc, kerf_message *error)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, replace_brush(level, brush, desc, error));
}

/* The outermost group decides what its brushes hold, so water would turn to stone in most. */
static bool check_keeps_contents(kerf_context *context, const kerf_edit *edit)
{
    if (!edit->parent->parent || edit->old->desc.op != KERF_ADD) {
        return true;
    }
    const kerf_item *from = kerf_item_outermost(edit->old), *to = kerf_item_outermost(edit->parent);
    return from->desc.op != KERF_ADD || to->desc.op != KERF_ADD || from->contents == to->contents ||
           refuse(context, "the brush has other contents than the group that it would move into");
}

static kerf_status move_brush(kerf_level *level, kerf_level_brush brush,
                              const kerf_level_place *place, kerf_message *error)
{
    kerf_context context = kerf_context_begin(&level->options, NULL, error);
    kerf_edit edit = {0};
    if (find_edited(&context, level, brush, &edit) && read_place(&context, level, place, &edit) &&
        check_keeps_contents(&context, &edit)) {
        kerf_edit_make(&context, &level->document, edit);
    }
    return context.status;
}

kerf_status kerf_level_move(kerf_level *level, kerf_level_brush brush,
                            const kerf_level_place *place, kerf_message *error)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, move_brush(level, brush, place, error));
}

static kerf_status remove_brush(kerf_level *level, kerf_level_brush brush, kerf_message *error)
{
    kerf_context context = kerf_context_begin(&level->options, NULL, error);
    kerf_edit edit = {0};
    if (find_edited(&context, level, brush, &edit)) {
        kerf_edit_make(&context, &level->document, edit);
    }
    return context.status;
}

kerf_status kerf_level_remove(kerf_level *level, kerf_level_brush brush, kerf_message *error)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, remove_brush(level, brush, error));
}

static kerf_status apply_change(kerf_level *level, const kerf_change *change, kerf_message *error)
{
    kerf_context context = kerf_context_begin(&level->options, NULL, error);
    if (!kerf_is_given(&context, change) ||
        (change->desc &&
         !kerf_check_brush_desc(&context, &level->models, &level->materials, change->desc))) {
        return context.status;
    }
    kerf_item *parent = kerf_document_item(&level->document, change->parent);
    if (kerf_check_change(&context, &level->document, change, 0) &&
        (!parent ||
         kerf_check_entity_is_editable(&context, &level->document, kerf_entity_of(parent), 0))) {
        kerf_change_make(&context, &level->document, change);
    }
    return context.status;
}

size_t kerf_desc_size(const kerf_level_brush_desc *desc)
{
    if (!desc) {
        return 0;
    }
    return sizeof *desc + kerf_value_count(&desc->brush) * sizeof(double) +
           desc->brush.side_count * sizeof(kerf_side) + (desc->id ? strlen(desc->id) + 1 : 0);
}

kerf_level_brush_desc *kerf_desc_copy(const kerf_level_brush_desc *desc, void *memory)
{
    kerf_level_brush_desc *copy = memory;
    if (!desc || !copy) {
        return NULL;
    }
    const kerf_brush_desc *brush = &desc->brush;
    char *end = (char *)(copy + 1);
    *copy = *desc;
    copy->brush.values =
        kerf_append_bytes(&end, brush->values, kerf_value_count(brush) * sizeof(double));
    copy->brush.sides =
        kerf_append_bytes(&end, brush->sides, brush->side_count * sizeof(kerf_side));
    copy->id = desc->id ? kerf_append_bytes(&end, desc->id, strlen(desc->id) + 1) : NULL;
    return copy;
}

kerf_status kerf_level_apply(kerf_level *level, const kerf_change *change, kerf_message *error)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, apply_change(level, change, error));
}
