#include "level/document/models.h"

kerf_model_record *kerf_models_find(const kerf_models *models, const kerf_bytes *key)
{
    const kerf_lookup_entry *entry = kerf_lookup_find(&models->by_key, key->items, key->count);
    return entry ? entry->pointer : NULL;
}

const kerf_model_record *kerf_models_record(const kerf_models *models, const kerf_model *model)
{
    const kerf_lookup_entry *entry =
        kerf_lookup_find(&models->by_model, (const void *)&model, sizeof(kerf_model *));
    return entry ? entry->pointer : NULL;
}

static bool enter(const kerf_allocator *allocator, kerf_lookup *table, const void *key, size_t size,
                  kerf_model_record *record)
{
    bool added;
    kerf_lookup_entry *entry = kerf_lookup_add(allocator, table, key, size, &added);
    if (entry) {
        entry->pointer = record;
    }
    return entry;
}

static bool index_record(const kerf_allocator *allocator, kerf_models *models,
                         kerf_model_record *record)
{
    return enter(allocator, &models->by_model, (const void *)&record->model, sizeof(kerf_model *),
                 record) &&
           enter(allocator, &models->by_key, record->key.items, record->key.count, record);
}

static void empty_table(kerf_lookup *table)
{
    for (size_t i = 0; i < table->capacity; i++) {
        table->slots[i] = (kerf_lookup_entry){0};
    }
    table->count = 0;
}

/* The tables have held all of these before, so they have room. */
static void index_again(const kerf_allocator *allocator, kerf_models *models)
{
    empty_table(&models->by_key);
    empty_table(&models->by_model);
    for (uint32_t i = 0; i < models->records.count; i++) {
        index_record(allocator, models, models->records.items[i]);
    }
}

bool kerf_models_add(kerf_context *context, kerf_models *models, kerf_model_record *record)
{
    const kerf_allocator *allocator = context->allocator;
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers */
    if (index_record(allocator, models, record) && KERF_PUSH(allocator, &models->records, record)) {
        return true;
    }
    index_again(allocator, models);
    return kerf_allocated(context, false);
}

void kerf_models_begin_load(kerf_models *models)
{
    models->is_loading = true;
    models->earlier_count = models->records.count;
    for (uint32_t i = 0; i < models->records.count; i++) {
        models->records.items[i]->is_placed = false;
    }
}

void kerf_models_end_load(const kerf_allocator *allocator, kerf_models *models, bool is_accepted)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < models->records.count; i++) {
        kerf_model_record *record = models->records.items[i];
        if (is_accepted ? record->is_placed : i < models->earlier_count) {
            models->records.items[kept++] = record;
        } else {
            kerf_model_record_destroy(allocator, record);
        }
    }
    models->records.count = kept;
    models->is_loading = false;
    index_again(allocator, models);
}

void kerf_model_record_destroy(const kerf_allocator *allocator, kerf_model_record *record)
{
    if (!record) {
        return;
    }
    kerf_model_destroy(record->model);
    for (uint32_t i = 0; i < record->inputs.count; i++) {
        kerf_text_free(allocator, record->inputs.items[i].path);
    }
    kerf_text_free(allocator, record->location);
    KERF_RELEASE(allocator, &record->inputs);
    KERF_RELEASE(allocator, &record->key);
    KERF_RELEASE(allocator, &record->holes);
    KERF_RELEASE(allocator, &record->sides);
    kerf_free(allocator, record, sizeof *record);
}

void kerf_models_release(const kerf_allocator *allocator, kerf_models *models)
{
    for (uint32_t i = 0; i < models->records.count; i++) {
        kerf_model_record_destroy(allocator, models->records.items[i]);
    }
    KERF_RELEASE(allocator, &models->records); /* NOLINT(bugprone-sizeof-expression): pointers */
    kerf_lookup_release(allocator, &models->by_key);
    kerf_lookup_release(allocator, &models->by_model);
}
