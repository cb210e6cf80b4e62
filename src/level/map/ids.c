#include "level/map/ids.h"

#include "level/document/index.h"
#include "text/text.h"

#include <string.h>

/* An item holds its id in its own block, so a copy takes its place. */
static bool give_id(kerf_context *context, kerf_document *document, kerf_item *brush,
                    const char *id)
{
    kerf_item named = *brush;
    named.id = id;
    kerf_item *copy = kerf_item_copy(context, &named);
    if (!copy) {
        return false;
    }
    kerf_item_attach(brush->parent, copy, kerf_link_index(&brush->link));
    kerf_item_destroy(context->allocator, brush);
    return kerf_document_enter(context, document, copy);
}

static bool read_id(kerf_context *context, kerf_document *document, kerf_item *brush)
{
    const kerf_map_source *source = &document->source;
    const kerf_range bytes = source->brushes.items[brush->source - 1].bytes;
    const char *text = source->text.items + bytes.first, *opening = "{" KERF_ID_COMMENT;
    if (bytes.count == 0 || strncmp(text, opening, strlen(opening)) != 0) {
        return true;
    }
    text += strlen(opening);
    size_t length = strcspn(text, "\n");
    if (kerf_lookup_find(&document->ids, text, length)) {
        return true;
    }
    kerf_buffer id = {.allocator = context->allocator};
    kerf_buffer_add(&id, text, length);
    kerf_buffer_add(&id, "", 1);
    bool ok =
        kerf_allocated(context, !id.failed) && give_id(context, document, brush, id.bytes.items);
    kerf_buffer_release(&id);
    return ok;
}

static bool read_ids_in(kerf_context *context, kerf_document *document, const kerf_item *group)
{
    bool ok = true;
    for (kerf_item *item = kerf_item_at(group, 0), *next; ok && item; item = next) {
        next = kerf_item_next(item);
        ok = item->source > 0 ? read_id(context, document, item)
                              : read_ids_in(context, document, item);
    }
    return ok;
}

bool kerf_map_read_ids(kerf_context *context, kerf_document *document)
{
    bool ok = true;
    KERF_EACH_ITEM(root, &document->entities)
    {
        ok = ok && read_ids_in(context, document, root);
    }
    return ok;
}
