/* A dense array of values by id, with dirty flags and a list of the dirty ids. A drain visits
 * only that list, so it costs as much as what has changed. */
#include "base/memory.h"

#include <kerf/pace.h>

#include <string.h>

enum { IS_PRESENT = 1, IS_DIRTY = 2, MAX_VALUE_BYTES = 1 << 16 };

struct kerf_store {
    kerf_allocator allocator;
    size_t value_bytes;
    kerf_revisions revisions;
    char *values;
    uint32_t value_capacity;
    KERF_ARRAY(uint8_t) flags;
    /* With room for every id twice, so that marking one cannot fail, even during a drain. */
    KERF_ARRAY(uint32_t) dirty;
};

kerf_status kerf_store_create(const kerf_store_options *options, kerf_store **store)
{
    if (!store || !options || options->value_bytes == 0 || options->value_bytes > MAX_VALUE_BYTES) {
        return store && options && options->value_bytes > 0 ? KERF_TOO_LARGE : KERF_BAD_ARGUMENT;
    }
    kerf_store *created = kerf_alloc(&options->allocator, sizeof *created);
    if (!created) {
        return KERF_NO_MEMORY;
    }
    *created = (kerf_store){options->allocator, .value_bytes = options->value_bytes};
    *store = created;
    return KERF_OK;
}

void kerf_store_destroy(kerf_store *store)
{
    if (store) {
        kerf_allocator allocator = store->allocator;
        kerf_free(&allocator, store->values, store->value_capacity * store->value_bytes);
        KERF_RELEASE(&allocator, &store->flags);
        KERF_RELEASE(&allocator, &store->dirty);
        kerf_free(&allocator, store, sizeof *store);
    }
}

static bool make_room(kerf_store *store, uint32_t count)
{
    const kerf_allocator *allocator = &store->allocator;
    if (!KERF_RESERVE(allocator, &store->flags, count) ||
        !KERF_RESERVE(allocator, &store->dirty, 2 * (size_t)count) ||
        (count > store->value_capacity &&
         !kerf_array_grow(allocator, (void *)&store->values, &store->value_capacity, count,
                          store->value_bytes))) {
        return false;
    }
    while (store->flags.count < count) {
        store->flags.items[store->flags.count++] = 0;
    }
    return true;
}

static void mark(kerf_store *store, uint32_t id, uint8_t presence)
{
    if (!(store->flags.items[id] & IS_DIRTY)) {
        KERF_ASSERT(store->dirty.count < store->dirty.capacity);
        store->dirty.items[store->dirty.count++] = id;
    }
    store->flags.items[id] = presence | IS_DIRTY;
}

const void *kerf_store_get(const kerf_store *store, uint32_t id)
{
    bool is_present = id < store->flags.count && (store->flags.items[id] & IS_PRESENT);
    return is_present ? store->values + id * store->value_bytes : NULL;
}

kerf_status kerf_store_set(kerf_store *store, uint32_t id, const void *value)
{
    if (!value || id > KERF_MAX_STORE_ID) {
        return value ? KERF_TOO_LARGE : KERF_BAD_ARGUMENT;
    }
    const void *old = kerf_store_get(store, id);
    if (old && memcmp(old, value, store->value_bytes) == 0) {
        return KERF_OK;
    }
    /* The value may be another id's, which moves when the store grows. */
    size_t offset = (uintptr_t)value - (uintptr_t)store->values;
    bool is_own = offset < store->flags.count * store->value_bytes;
    if (!make_room(store, id + 1)) {
        return KERF_NO_MEMORY;
    }
    /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): it has just made room */
    memcpy(store->values + id * store->value_bytes, is_own ? store->values + offset : value,
           store->value_bytes);
    ++*(old ? &store->revisions.values : &store->revisions.structure);
    mark(store, id, IS_PRESENT);
    return KERF_OK;
}

void kerf_store_remove(kerf_store *store, uint32_t id)
{
    if (kerf_store_get(store, id)) {
        store->revisions.structure++;
        mark(store, id, 0);
    }
}

const kerf_revisions *kerf_store_revisions(const kerf_store *store)
{
    return &store->revisions;
}

uint32_t kerf_store_drain(kerf_store *store, kerf_store_reader *reader, void *user)
{
    uint32_t count = store->dirty.count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t id = store->dirty.items[i];
        store->flags.items[id] &= IS_PRESENT;
        if (reader) {
            reader(user, id, kerf_store_get(store, id));
        }
    }
    store->dirty.count -= count;
    for (uint32_t i = 0; i < store->dirty.count; i++) {
        store->dirty.items[i] = store->dirty.items[count + i];
    }
    return count;
}
