#include "level/editing/change.h"

#include "level/document/index.h"
#include "level/editing/entity_change.h"
#include "level/worlds/edit.h"

/* These return why the change does not fit, or NULL. */

static const char *check_removal(const kerf_item *old, const kerf_change *change)
{
    if (change->desc) {
        return "a description needs a parent";
    }
    return old->children.top ? "a group must be empty to be removed" : NULL;
}

static const char *check_place(const kerf_item *old, const kerf_item *parent, uint32_t index)
{
    if (!parent || parent->desc.shape != KERF_GROUP) {
        return parent ? "its parent is a brush, not a group" : "no group has its parent's serial";
    }
    for (const kerf_item *outer = parent; outer; outer = outer->parent) {
        if (outer == old) {
            return "a group cannot move into itself";
        }
    }
    uint32_t siblings = kerf_sequence_count(&parent->children) - (old && old->parent == parent);
    return index > siblings ? "its index is past the end of its parent" : NULL;
}

static const char *check_change(const kerf_document *document, const kerf_item *old,
                                const kerf_change *change)
{
    const kerf_level_brush_desc *desc = change->desc;
    if (change->serial == 0) {
        return "serials count from 1";
    }
    if (change->entity || (old && !old->parent)) {
        return kerf_entity_change_fault(document, change);
    }
    if (desc && desc->source > document->source.brushes.count) {
        return "its source is past the last brush of the level's .map";
    }
    if (change->parent == 0) {
        return check_removal(old, change);
    }
    if (old && desc) {
        bool keeps_kind = (old->desc.shape == KERF_GROUP) == (desc->brush.shape == KERF_GROUP);
        return keeps_kind ? NULL : "a brush and a group cannot replace each other";
    }
    return check_place(old, kerf_document_item(document, change->parent), change->index);
}

bool kerf_check_change(kerf_context *context, const kerf_document *document,
                       const kerf_change *change, uint32_t line)
{
    const kerf_item *old = kerf_document_item(document, change->serial);
    bool is_stale = !old && !change->desc && !change->entity;
    const char *cause = is_stale ? "no brush has that serial" : check_change(document, old, change);
    const kerf_status status = line > 0   ? KERF_BAD_FILE
                               : is_stale ? KERF_STALE_ID
                                          : KERF_BAD_ARGUMENT;
    return !cause ||
           KERF_FAIL(context, status, line, "the change to serial %u does not fit the level: %s",
                     change->serial, cause);
}

bool kerf_change_make(kerf_context *context, kerf_document *document, const kerf_change *change)
{
    if (kerf_is_entity_change(document, change)) {
        return kerf_entity_change_make(context, document, change);
    }
    kerf_edit edit = {.old = kerf_document_item(document, change->serial),
                      .parent = kerf_document_item(document, change->parent),
                      .index = change->index,
                      .is_verbatim = true};
    if (change->desc && edit.old) {
        edit.parent = edit.old->parent;
        edit.index = kerf_link_index(&edit.old->link);
    }
    if (change->desc) {
        const kerf_item described = kerf_item_described(change->desc);
        edit.fresh = kerf_item_copy(context, &described);
        if (!edit.fresh) {
            return false;
        }
        edit.fresh->serial = change->serial;
        kerf_item_normalise(edit.fresh);
    }
    return kerf_edit_make(context, document, edit);
}
