/* Splices a level's brushes into the text that it was read from. */
#include "level/map/write.h"

#include "base/assert.h"
#include "level/map/brush.h"
#include "level/map/entities.h"
#include "level/map/external.h"
#include "level/map/key_edits.h"
#include "level/map/spent_cutters.h"

#include <stdio.h>
#include <string.h>

typedef struct splicer {
    const kerf_map_writer *writer;
    const kerf_map_plan *plan;
    const kerf_map_source *source;
    uint32_t written; /* brushes of the plan's queue */
    uint32_t copied;  /* bytes of the source */
    uint32_t named;   /* external maps of the source */
    kerf_text_edits edits;
    uint32_t edited;      /* of those */
    uint32_t removed_end; /* the source is left out up to here, for the last of them */
} splicer;

static void copy_unedited(splicer *s, uint32_t end)
{
    KERF_ASSERT(s->copied <= end && end <= s->source->text.count);
    uint32_t first = KERF_MIN(KERF_MAX(s->copied, s->removed_end), end);
    kerf_buffer_add(s->writer->out, s->source->text.items + first, end - first);
    s->copied = end;
}

static void copy_bytes(splicer *s, uint32_t end)
{
    for (; s->edited < s->edits.count && s->edits.items[s->edited].removed.first <= end;
         s->edited++) {
        const kerf_text_edit *edit = &s->edits.items[s->edited];
        copy_unedited(s, edit->removed.first);
        kerf_map_write_key_edit(s->writer, edit);
        s->removed_end = KERF_MAX(s->removed_end, edit->removed.first + edit->removed.count);
    }
    copy_unedited(s, end);
}

/* A file that is saved in another folder must still find its external maps. */
static void copy_text(splicer *s, uint32_t end)
{
    const kerf_map_writer *writer = s->writer;
    const kerf_range *places = s->source->external_names.items;
    for (; s->named < s->source->external_names.count && places[s->named].first < end; s->named++) {
        const kerf_range place = places[s->named];
        char name[KERF_PATH_SIZE];
        snprintf(name, sizeof name, "%.*s", (int)place.count, s->source->text.items + place.first);
        copy_bytes(s, place.first);
        if (s->removed_end <= place.first &&
            kerf_map_rename_external(writer->context, writer->path, name, writer->out)) {
            s->copied += place.count;
        }
    }
    copy_bytes(s, end);
}

/* With the new brushes that are left over at the end of each entity on the way. */
static bool copy_until(splicer *s, uint32_t end)
{
    const kerf_keyed_array *queue = &s->plan->queue;
    bool ok = true;
    for (; ok && s->written < queue->count && queue->items[s->written].key <= end; s->written++) {
        copy_text(s, (uint32_t)queue->items[s->written].key);
        ok = kerf_map_write_new_brush(s->writer, queue->items[s->written].pointer);
    }
    copy_text(s, end);
    return ok;
}

static bool holds_a_place(const splicer *s, const kerf_item *brush)
{
    return brush->source > 0 && s->plan->holders.items[brush->source - 1] == brush;
}

/* In Doom 3 these keys place an entity's brushes, whose text is wrong once they change. */
static bool has_new_frame(const splicer *s, const kerf_item *brush, const kerf_source_brush *was)
{
    static const char *const keys[] = {"classname", "origin", "rotation", "angle", "movedir"};
    const kerf_entity *now = kerf_entity_of(brush->parent);
    bool may_differ = now->has_new_keys && !was->is_in_world && !was->is_external &&
                      s->source->game == KERF_DOOM_3,
         differs = false;
    for (size_t i = 0; may_differ && i < KERF_COUNT_OF(keys); i++) {
        const kerf_entity *old = kerf_map_plan_entity(s->plan, was->entity_end);
        differs |= strcmp(kerf_entity_get(old, keys[i]), kerf_entity_get(now, keys[i])) != 0;
    }
    return differs;
}

/* An entity's places are filled in the order that its brushes now have, so each takes the next
 * brush that holds any of them, and the new ones before that. */
static bool fill_place(splicer *s)
{
    KERF_ASSERT(s->written < s->plan->queue.count);
    const kerf_item *brush = s->plan->queue.items[s->written++].pointer;
    while (!holds_a_place(s, brush)) {
        if (!kerf_map_write_new_brush(s->writer, brush)) {
            return false;
        }
        brush = s->plan->queue.items[s->written++].pointer;
    }
    const kerf_source_brush *was = &s->source->brushes.items[brush->source - 1];
    if (!kerf_map_is_untouched(s->writer->document, brush) || has_new_frame(s, brush, was)) {
        const kerf_source_brush like = kerf_map_model_for(s->writer->document, brush);
        return kerf_map_write_brush(s->writer, brush, &like);
    }
    kerf_buffer_add(s->writer->out, s->source->text.items + was->bytes.first, was->bytes.count);
    return true;
}

static bool splice(const kerf_map_writer *writer, const kerf_map_plan *plan)
{
    const kerf_map_source *source = &writer->document->source;
    splicer s = {writer, plan, .source = source};
    bool ok = kerf_map_list_key_edits(writer, plan, &s.edits);
    for (uint32_t i = 0; ok && i < source->brushes.count; i++) {
        const kerf_source_brush *was = &source->brushes.items[i];
        if (was->is_held) {
            ok = copy_until(&s, was->bytes.first) && (!plan->holders.items[i] || fill_place(&s));
            s.copied += was->bytes.count;
        }
    }
    ok = ok && copy_until(&s, source->text.count);
    kerf_buffer_add_text(writer->out,
                         source->text.items[source->text.count - 1] == '\n' ? "" : "\n");
    KERF_RELEASE(writer->context->allocator, &s.edits);
    return ok;
}

bool kerf_map_write_text(const kerf_map_writer *writer)
{
    bool has_source = writer->document->source.text.count > 0;
    kerf_map_plan plan;
    bool ok = kerf_map_plan_make(writer, &plan) &&
              (has_source ? splice : kerf_map_write_entities)(writer, &plan) &&
              kerf_map_write_appended(writer, &plan) && kerf_map_drop_spent_cutters(writer, &plan);
    kerf_map_plan_release(writer->context->allocator, &plan);
    return ok;
}
