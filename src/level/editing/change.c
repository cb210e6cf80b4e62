#include "level/editing/change.h"

#include "base/assert.h"
#include "level/document/index.h"
#include "level/worlds/edit.h"

bool kerf_change_fits(const kerf_document *document, const kerf_change *change)
{
    const kerf_item *old = kerf_document_item(document, change->serial);
    const kerf_item *parent = kerf_document_item(document, change->parent);
    const kerf_level_brush_desc *desc = change->desc;
    if (change->serial == 0 || change->serial > document->next_serial || (old && !old->parent) ||
        (desc && desc->source > document->source.brushes.count)) {
        return false;
    }
    if (change->parent == 0) {
        return old && !old->children.top && !desc;
    }
    if (old && desc) {
        return (old->desc.shape == KERF_GROUP) == (desc->brush.shape == KERF_GROUP);
    }
    for (const kerf_item *outer = parent; outer; outer = outer->parent) {
        if (outer == old) {
            return false;
        }
    }
    return (old || desc) && parent && parent->desc.shape == KERF_GROUP &&
           change->index <= kerf_sequence_count(&parent->children) - (old && old->parent == parent);
}

bool kerf_change_make(kerf_context *context, kerf_document *document, const kerf_change *change)
{
    KERF_ASSERT(kerf_change_fits(document, change));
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
