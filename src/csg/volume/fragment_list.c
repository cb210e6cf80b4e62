/* Each record knows its place in one of two arrays, so that taking it out is a swap. */
#include "csg/volume/fragment_list.h"

static void append(kerf_fragment_array *array, kerf_fragment_record *record)
{
    KERF_ASSERT(array->count < array->capacity);
    record->place = array->count;
    array->items[array->count++] = &record->fragment;
}

static void take_out(kerf_fragment_array *array, const kerf_fragment_record *record)
{
    KERF_ASSERT(array->items[record->place] == &record->fragment);
    kerf_fragment_record *last = (kerf_fragment_record *)array->items[--array->count];
    array->items[record->place] = &last->fragment;
    last->place = record->place;
}

/* The caller may still hold one that it has been given. */
static void drop(kerf_fragment_list *list, kerf_fragment_record *record)
{
    list->has_lost_visited |= record->search == list->search;
    if (record->fragment.id <= list->last_published_id) {
        record->next = list->dropped;
        list->dropped = record;
        list->dropped_count++;
    } else {
        take_out(&list->waiting, record);
        kerf_free_fragment(list->allocator, record);
    }
}

void kerf_drop_fragments(kerf_fragment_list *list, kerf_fragment_record *records)
{
    for (kerf_fragment_record *record = records, *next; record; record = next) {
        next = record->next;
        drop(list, record);
    }
}

/* Takes from the sorted records the one that is the same as another, if there is one. */
static kerf_fragment_record *take_same(kerf_keyed_array *sorted, const kerf_fragment_record *other)
{
    uint32_t low = 0;
    for (uint32_t high = sorted->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        low = sorted->items[middle].key < other->hash ? middle + 1 : low;
        high = sorted->items[middle].key < other->hash ? high : middle;
    }
    for (; low < sorted->count && sorted->items[low].key == other->hash; low++) {
        kerf_fragment_record *record = sorted->items[low].pointer;
        if (record && kerf_is_same_fragment(record, other)) {
            sorted->items[low].pointer = NULL;
            return record;
        }
    }
    return NULL;
}

bool kerf_replace_fragments(kerf_fragment_list *list, kerf_fragment_record **records,
                            kerf_fragment_record *made)
{
    kerf_keyed_array *old = &list->sorted;
    size_t waiting = list->waiting.count;
    bool ok = true;
    old->count = 0;
    for (kerf_fragment_record *record = *records; record && ok; record = record->next) {
        ok = KERF_PUSH(list->allocator, old, (kerf_keyed){record->hash, .pointer = record});
    }
    for (const kerf_fragment_record *record = made; record; record = record->next) {
        waiting++;
    }
    if (!ok || !kerf_sort(list->allocator, old) ||
        !KERF_RESERVE(list->allocator, &list->waiting, waiting)) {
        kerf_free_fragments(list->allocator, made);
        return false;
    }
    *records = NULL;
    for (kerf_fragment_record *record = made, *next; record; record = next) {
        next = record->next;
        kerf_fragment_record *same = take_same(old, record);
        if (same) {
            kerf_free_fragment(list->allocator, record);
            record = same;
        } else {
            record->fragment.id = ++list->last_id;
            append(&list->waiting, record);
        }
        record->next = *records;
        *records = record;
    }
    for (uint32_t i = 0; i < old->count; i++) {
        if (old->items[i].pointer) {
            drop(list, old->items[i].pointer);
        }
    }
    return true;
}

bool kerf_publish_fragments(kerf_fragment_list *list, kerf_fragments *fragments)
{
    const uint32_t removed = list->dropped_count, added = list->waiting.count;
    const uint32_t kept = list->published.count - removed;
    KERF_TRIM(list->allocator, &list->removed_ids, removed);
    if (!KERF_RESERVE(list->allocator, &list->removed_ids, removed) ||
        !KERF_RESERVE(list->allocator, &list->published, kept > 0 ? (size_t)kept + added : 0)) {
        return false;
    }
    list->removed_ids.count = list->dropped_count = 0;
    for (kerf_fragment_record *record; (record = list->dropped) != NULL;) {
        list->dropped = record->next;
        list->removed_ids.items[list->removed_ids.count++] = record->fragment.id;
        take_out(&list->published, record);
        kerf_free_fragment(list->allocator, record);
    }
    if (kept == 0) { /* so the first time takes no longer in a large world */
        const kerf_fragment_array empty = list->published;
        list->published = list->waiting;
        list->waiting = empty;
    }
    for (uint32_t i = 0; i < list->waiting.count; i++) {
        append(&list->published, (kerf_fragment_record *)list->waiting.items[i]);
    }
    list->waiting.count = 0;
    list->last_published_id = list->last_id;
    KERF_TRIM(list->allocator, &list->waiting, 0);
    KERF_TRIM(list->allocator, &list->published, list->published.count);
    *fragments = (kerf_fragments){list->published.items,
                                  list->published.count,
                                  added,
                                  list->removed_ids.items,
                                  removed,
                                  false};
    return true;
}

void kerf_fragment_list_release(kerf_fragment_list *list)
{
    kerf_free_fragments(list->allocator, list->dropped);
    KERF_RELEASE(list->allocator, &list->published);
    KERF_RELEASE(list->allocator, &list->waiting);
    KERF_RELEASE(list->allocator, &list->removed_ids);
    KERF_RELEASE(list->allocator, &list->sorted);
}
