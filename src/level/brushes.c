/* A level's brushes, as a game walks and edits them from C.
 *
 * An edit may put a new item in the place of an old one, so a caller holds a handle and not a
 * pointer. An item gets its handle only when a caller first meets it, so that loading pays nothing
 * for them. The level never uses a handle twice. */
#include "base/float_mode.h"
#include "level/document/traits.h"
#include "level/editing/new_brush.h"
#include "level/worlds/build.h"
#include "level/worlds/direct_edits.h"
#include "level/worlds/edit.h"

#include <string.h>

/* ---- Handles ---- */

static kerf_item *item_of(const kerf_level *level, kerf_level_brush brush)
{
    const kerf_lookup_entry *entry =
        kerf_lookup_find(&level->document.handles, &brush.serial, sizeof brush.serial);
    return entry ? entry->pointer : NULL;
}

static bool find_item(kerf_context *context, const kerf_level *level, kerf_level_brush brush,
                      kerf_item **item)
{
    *item = item_of(level, brush);
    return *item || KERF_FAIL(context, KERF_STALE_ID, 0,
                              "the brush has been removed, or is not of the level's last load");
}

static kerf_status give_handle(kerf_level *level, kerf_item *item, kerf_level_brush *brush)
{
    kerf_context context = kerf_context_begin(&level->options, NULL, NULL);
    if (!item->handle) {
        item->handle = ++level->last_handle;
        if (!kerf_document_add_handle(&context, &level->document, item)) {
            return context.status;
        }
    }
    brush->serial = item->handle;
    return KERF_OK;
}

/* ---- Places ---- */

static bool refuse(kerf_context *context, const char *cause)
{
    return KERF_FAIL(context, KERF_BAD_ARGUMENT, 0, "%s", cause);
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
    return kerf_check_entity_is_editable(context, level, kerf_entity_of(edit->parent), 0);
}

/* ---- Descriptions ---- */

static bool is_material_of(const kerf_level *level, uint32_t material)
{
    const uint32_t known_bits = KERF_MATERIAL_NAME | KERF_MATERIAL_TEXELS | KERF_MATERIAL_MEANING;
    return !(material & ~known_bits) &&
           kerf_material_index(material) <= level->materials.names.count;
}

static bool check_desc(kerf_context *context, const kerf_level *level,
                       const kerf_level_brush_desc *desc, const kerf_item *parent)
{
    if (!desc) {
        return refuse(context, "the brush needs a description");
    }
    if (!kerf_check_brush_desc(context, &desc->brush)) {
        return false;
    }
    if ((unsigned)desc->contents >= KERF_CONTENTS_COUNT) {
        return refuse(context, "the brush's contents are no kerf_contents");
    }
    if (desc->contents != KERF_SOLID && parent->parent) {
        return refuse(context, "contents belong to the outermost group");
    }
    if (desc->id && kerf_utf8_size(desc->id) != strlen(desc->id)) {
        return refuse(context, "the brush's id is not UTF-8");
    }
    bool is_known = is_material_of(level, desc->brush.material);
    for (uint32_t i = 0; i < desc->brush.side_count; i++) {
        is_known &= is_material_of(level, desc->brush.sides[i].material);
    }
    return is_known || refuse(context, "a material number is not this level's: take one from a "
                                       "triangle, a hit or kerf_level_add_material");
}

/* Puts a brush in the form that the scene reader would give it, so that it saves as it is. */
static void normalise(kerf_item *item)
{
    kerf_brush_desc *desc = &item->desc;
    const double *q = desc->transform.quaternion;
    if (q[0] != 0 || q[1] != 0 || q[2] != 0 || q[3] != 0) {
        memset(desc->transform.rotation, 0, sizeof desc->transform.rotation);
    }
    desc->material = desc->shape == KERF_GROUP ? 0 : desc->material;
    for (uint32_t i = 0; i < desc->side_count; i++) {
        kerf_side *side = kerf_item_side(item, i);
        side->material = side->material ? side->material : desc->material;
    }
}

/* Sets the edit's `fresh`, once it has its parent. */
static bool read_brush(kerf_context *context, kerf_level *level, const kerf_level_brush_desc *desc,
                       kerf_edit *edit)
{
    if (!check_desc(context, level, desc, edit->parent)) {
        return false;
    }
    const kerf_lookup_entry *holder =
        desc->id ? kerf_lookup_find(&level->document.ids, desc->id, strlen(desc->id)) : NULL;
    if (holder && holder->pointer != edit->old) {
        return KERF_FAIL(context, KERF_BAD_ARGUMENT, 0, "the id \"%.64s\" is already in use",
                         desc->id);
    }
    const char *id = desc->id || !edit->old ? desc->id : edit->old->id;
    kerf_item *given = kerf_item_create(context, &desc->brush, id, 0);
    if (!given) {
        return false;
    }
    const kerf_new_brush_site site = {edit->parent, kerf_entity_of(edit->parent),
                                      desc->contents != KERF_SOLID || edit->parent->parent};
    given->contents = desc->contents;
    normalise(given);
    kerf_item_apply_rules(&level->materials, given, site.keeps_contents);
    edit->fresh = kerf_fit_new_brush(context, level, given, &site);
    return edit->fresh;
}

/* ---- Edits ---- */

/* Only the entities that it touches are looked at, so an edit costs no more in a large level. */
static bool apply(kerf_context *context, kerf_level *level, kerf_edit edit)
{
    kerf_entity *from = kerf_entity_of(edit.old ? edit.old : edit.parent);
    kerf_entity *to = edit.parent ? kerf_entity_of(edit.parent) : from;
    if (!kerf_check_entity_unedited(context, from, "edited") ||
        !kerf_check_entity_unedited(context, to, "edited")) {
        kerf_item_destroy(context->allocator, edit.fresh);
        return false;
    }
    bool ok = kerf_edit_place(context, &level->document, edit);
    kerf_note_entity_worlds(from);
    kerf_note_entity_worlds(to);
    return ok;
}

static kerf_status insert_brush(kerf_level *level, const kerf_level_brush_desc *desc,
                                const kerf_level_place *place, kerf_level_brush *brush,
                                kerf_message *error)
{
    kerf_context context = kerf_context_begin(&level->options, NULL, error);
    kerf_edit edit = {0};
    if (!read_place(&context, level, place, &edit) || !read_brush(&context, level, desc, &edit)) {
        return context.status;
    }
    edit.fresh->handle = brush ? ++level->last_handle : 0;
    if (apply(&context, level, edit) && brush) {
        brush->serial = level->last_handle;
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
    if (!find_item(&context, level, brush, &edit.old)) {
        return context.status;
    }
    edit.parent = edit.old->parent;
    edit.index = kerf_link_index(&edit.old->link);
    if (read_brush(&context, level, desc, &edit)) {
        edit.is_verbatim = edit.fresh->desc.shape == KERF_GROUP;
        apply(&context, level, edit);
    }
    return context.status;
}

kerf_status kerf_level_replace(kerf_level *level, kerf_level_brush brush,
                               const kerf_level_brush_desc *desc, kerf_message *error)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, replace_brush(level, brush, desc, error));
}

static kerf_status move_brush(kerf_level *level, kerf_level_brush brush,
                              const kerf_level_place *place, kerf_message *error)
{
    kerf_context context = kerf_context_begin(&level->options, NULL, error);
    kerf_edit edit = {0};
    if (find_item(&context, level, brush, &edit.old) && read_place(&context, level, place, &edit)) {
        apply(&context, level, edit);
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
    if (find_item(&context, level, brush, &edit.old)) {
        apply(&context, level, edit);
    }
    return context.status;
}

kerf_status kerf_level_remove(kerf_level *level, kerf_level_brush brush, kerf_message *error)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, remove_brush(level, brush, error));
}

/* ---- Walking ---- */

kerf_status kerf_level_child(kerf_level *level, kerf_entity_id entity, kerf_level_brush group,
                             uint32_t index, kerf_level_brush *brush)
{
    kerf_context context = kerf_context_begin(&level->options, NULL, NULL);
    const kerf_level_place place = {.entity = entity, .parent = group};
    kerf_item *parent, *before;
    if (!find_place(&context, level, place, &parent, &before)) {
        return context.status;
    }
    kerf_item *child = kerf_item_at(parent, index);
    return child && brush ? give_handle(level, child, brush) : KERF_BAD_ARGUMENT;
}

kerf_status kerf_level_find_brush(kerf_level *level, const char *id, kerf_level_brush *brush)
{
    if (!id || !brush) {
        return KERF_BAD_ARGUMENT;
    }
    const kerf_lookup_entry *entry = kerf_lookup_find(&level->document.ids, id, strlen(id));
    return entry ? give_handle(level, entry->pointer, brush) : KERF_STALE_ID;
}

kerf_status kerf_level_describe_brush(const kerf_level *level, kerf_level_brush brush,
                                      kerf_level_brush_info *info)
{
    kerf_item *item = item_of(level, brush);
    if (!item || !info) {
        return info ? KERF_STALE_ID : KERF_BAD_ARGUMENT;
    }
    bool is_nested = item->parent->parent;
    *info = (kerf_level_brush_info){
        .desc = {item->desc, is_nested ? KERF_SOLID : item->contents, item->id},
        .entity = kerf_level_entity(level, kerf_link_index(&kerf_entity_of(item)->root.link)),
        .index = kerf_link_index(&item->link),
        .child_count = kerf_sequence_count(&item->children),
        .line = item->line};
    memcpy(info->in_worlds, item->brushes, sizeof info->in_worlds);
    return KERF_OK;
}
