#include "level/map/key_edits.h"

#include "base/assert.h"

#include <string.h>

typedef struct lister {
    const kerf_map_writer *writer;
    const kerf_map_source *source;
    kerf_text_edits *edits;
} lister;

static bool add_edit(const lister *l, kerf_text_edit edit)
{
    kerf_context *context = l->writer->context;
    return (!edit.key || kerf_map_check_key(l->writer, edit.key->name, edit.key->value)) &&
           kerf_allocated(context, KERF_PUSH(context->allocator, l->edits, edit));
}

/* From `first` to `last`, with the end of the line if they have that line to themselves. */
static bool remove_text(const lister *l, uint32_t first, uint32_t last)
{
    const kerf_bytes *text = &l->source->text;
    bool is_whole_line = (first == 0 || text->items[first - 1] == '\n') && last + 1 < text->count &&
                         text->items[last + 1] == '\n';
    return add_edit(l, (kerf_text_edit){.removed = {first, last + 1 + is_whole_line - first}});
}

static bool is_named(const lister *l, const kerf_source_key *written, const char *name)
{
    return strlen(name) == written->name.count &&
           memcmp(l->source->text.items + written->name.first, name, written->name.count) == 0;
}

static const kerf_key *find_key(const lister *l, const kerf_entity *entity,
                                const kerf_source_key *written)
{
    for (uint32_t i = 0; i < entity->keys.count; i++) {
        if (is_named(l, written, entity->keys.items[i].name)) {
            return &entity->keys.items[i];
        }
    }
    return NULL;
}

static bool is_written(const lister *l, const kerf_source_entity *text, const char *name)
{
    bool is_found = false;
    for (uint32_t i = 0; !is_found && i < text->keys.count; i++) {
        is_found = is_named(l, &l->source->keys.items[text->keys.first + i], name);
    }
    return is_found;
}

static bool is_unchanged(const kerf_entity *was, const kerf_key *key)
{
    const kerf_key *old = kerf_entity_find_key(was, key->name);
    return old && strcmp(old->value, key->value) == 0;
}

/* `was` is what a reader makes of the text, which is not always what that says: an origin brush
 * gives its entity a key, for one. New keys follow the last. */
static bool list_changed_keys(const lister *l, const kerf_source_entity *text,
                              const kerf_entity *was, const kerf_entity *now)
{
    bool ok = true;
    uint32_t end_of_keys = text->start + 1;
    for (uint32_t i = 0; ok && i < text->keys.count; i++) {
        const kerf_source_key *written = &l->source->keys.items[text->keys.first + i];
        const kerf_key *key = find_key(l, now, written);
        uint32_t last_quote = written->value.first + written->value.count;
        if (!key) {
            ok = !find_key(l, was, written) || remove_text(l, written->name.first - 1, last_quote);
        } else if (!is_unchanged(was, key)) {
            ok = add_edit(l, (kerf_text_edit){written->value, .key = key});
        }
        end_of_keys = last_quote + 1;
    }
    end_of_keys += l->source->text.items[end_of_keys] == '\n';
    for (uint32_t i = 0; ok && i < now->keys.count; i++) {
        const kerf_key *key = &now->keys.items[i];
        ok = is_unchanged(was, key) || is_written(l, text, key->name) ||
             add_edit(l, (kerf_text_edit){{end_of_keys, 0}, key, .is_new = true});
    }
    return ok;
}

bool kerf_map_list_key_edits(const kerf_map_writer *writer, const kerf_map_plan *plan,
                             kerf_text_edits *edits)
{
    const kerf_allocator *allocator = writer->context->allocator;
    const kerf_document *document = writer->document;
    const lister l = {writer, &document->source, edits};
    uint32_t count = l.source->entities.count;
    /* By their sources, and so from 1. */
    const kerf_entity **held = kerf_alloc_zeroed(allocator, (count + 1) * sizeof(kerf_entity *));
    if (!kerf_allocated(writer->context, held)) {
        return false;
    }
    KERF_EACH_ENTITY(entity, document)
    {
        held[entity->root.source] = entity;
    }
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++) {
        const kerf_source_entity *text = &l.source->entities.items[i];
        const kerf_entity *was = kerf_map_plan_entity(plan, text->end);
        KERF_ASSERT(was);
        const kerf_entity *now =
            kerf_entity_is(was, "worldspawn") ? kerf_document_world(document) : held[i + 1];
        if (now && now->has_new_keys) {
            ok = list_changed_keys(&l, text, was, now);
        } else if (!now && text->is_held) {
            ok = remove_text(&l, text->start, text->end);
        }
    }
    kerf_free(allocator, (void *)held, (count + 1) * sizeof(kerf_entity *));
    return ok;
}

void kerf_map_write_key_edit(const kerf_map_writer *writer, const kerf_text_edit *edit)
{
    const kerf_bytes *written = &writer->out->bytes;
    if (edit->is_new) {
        bool starts_line = written->count == 0 || written->items[written->count - 1] == '\n';
        kerf_buffer_add_text(writer->out, starts_line ? "" : "\n");
        kerf_map_write_key(writer, edit->key->name, edit->key->value);
    } else if (edit->key) {
        kerf_buffer_add_text(writer->out, edit->key->value);
    }
}
