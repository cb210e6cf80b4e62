#include "level/document/index.h"

#include "base/assert.h"

#include <string.h>

kerf_item *kerf_document_item(const kerf_document *document, uint32_t serial)
{
    if (serial < document->file_items.count) {
        return document->file_items.items[serial];
    }
    const kerf_lookup_entry *entry =
        kerf_lookup_find(&document->later_items, &serial, sizeof serial);
    return entry ? entry->pointer : NULL;
}

kerf_item *kerf_document_find_id(const kerf_document *document, const char *id)
{
    const kerf_lookup_entry *entry = kerf_lookup_find(&document->ids, id, strlen(id));
    return entry ? entry->pointer : NULL;
}

/* ---- The file's items ---- */

static size_t count_items(const kerf_sequence *items)
{
    size_t count = 0;
    KERF_EACH_ITEM(item, items)
    {
        count += 1 + count_items(&item->children);
    }
    return count;
}

bool kerf_document_reserve_serials(kerf_context *context, kerf_document *document)
{
    size_t count = 1 + count_items(&document->entities);
    return kerf_allocated(context, KERF_RESERVE(context->allocator, &document->file_items, count));
}

static void number_items(kerf_document *document, const kerf_sequence *items)
{
    KERF_EACH_ITEM(item, items)
    {
        KERF_ASSERT(document->next_serial < document->file_items.capacity);
        item->serial = document->next_serial++;
        document->file_items.items[item->serial] = item;
        number_items(document, &item->children);
    }
}

void kerf_document_number(kerf_document *document)
{
    KERF_ASSERT(document->next_serial == 0);
    document->file_items.items[document->next_serial++] = NULL;
    number_items(document, &document->entities);
    document->file_items.count = document->next_serial;
}

/* ---- Edits ---- */

static bool enter_id(kerf_context *context, kerf_document *document, kerf_item *item)
{
    bool added;
    kerf_lookup_entry *entry =
        kerf_lookup_add(context->allocator, &document->ids, item->id, strlen(item->id), &added);
    if (!kerf_allocated(context, entry)) {
        return false;
    }
    if (!added) {
        return KERF_BAD(context, item->line, "the id \"%.64s\" is already in use", item->id);
    }
    entry->pointer = item;
    return true;
}

static bool enter_serial(kerf_context *context, kerf_document *document, kerf_item *item)
{
    item->serial = item->serial ? item->serial : document->next_serial;
    if (item->serial == UINT32_MAX) {
        return KERF_FAIL(context, KERF_TOO_LARGE, item->line,
                         "the level has used all of its serials: save it, and load it again");
    }
    KERF_ASSERT(!kerf_document_item(document, item->serial));
    document->next_serial = KERF_MAX(document->next_serial, item->serial + 1);
    if (item->serial < document->file_items.count) {
        document->file_items.items[item->serial] = item;
        return true;
    }
    bool added;
    kerf_lookup_entry *entry = kerf_lookup_add(context->allocator, &document->later_items,
                                               &item->serial, sizeof item->serial, &added);
    if (entry) {
        entry->pointer = item;
    }
    return kerf_allocated(context, entry);
}

bool kerf_document_enter(kerf_context *context, kerf_document *document, kerf_item *item)
{
    bool ok = (!item->id || enter_id(context, document, item)) &&
              (document->next_serial == 0 || enter_serial(context, document, item));
    KERF_EACH_CHILD(child, item)
    {
        ok = ok && kerf_document_enter(context, document, child);
    }
    if (!ok) {
        kerf_document_forget(document, item);
    }
    return ok;
}

/* Only if it leads to this item, and not to a copy of it. */
static void forget_key(kerf_lookup *table, const void *key, size_t size, const kerf_item *item)
{
    kerf_lookup_entry *entry = kerf_lookup_find(table, key, size);
    if (entry && entry->pointer == item) {
        kerf_lookup_remove(table, entry);
    }
}

void kerf_document_forget(kerf_document *document, const kerf_item *item)
{
    if (item->id) {
        forget_key(&document->ids, item->id, strlen(item->id), item);
    }
    if (item->serial >= document->file_items.count) {
        forget_key(&document->later_items, &item->serial, sizeof item->serial, item);
    } else if (document->file_items.items[item->serial] == item) {
        document->file_items.items[item->serial] = NULL;
    }
    KERF_EACH_CHILD(child, item)
    {
        kerf_document_forget(document, child);
    }
}
