/* Splices a level's brushes into the text that it was read from. */
#include "level/map/write.h"

#include "base/assert.h"
#include "level/map/brush.h"
#include "level/map/entities.h"
#include "level/map/external.h"
#include "level/map/spent_cutters.h"

#include <stdio.h>

typedef struct splicer {
    const kerf_map_writer *writer;
    const kerf_map_plan *plan;
    const kerf_map_source *source;
    uint32_t written; /* brushes of the plan's queue */
    uint32_t copied;  /* bytes of the source */
    uint32_t named;   /* external maps of the source */
} splicer;

static void copy_bytes(splicer *s, uint32_t end)
{
    KERF_ASSERT(s->copied <= end && end <= s->source->text.count);
    kerf_buffer_add(s->writer->out, s->source->text.items + s->copied, end - s->copied);
    s->copied = end;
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
        if (kerf_map_rename_external(writer->context, writer->path, name, writer->out)) {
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
    if (!kerf_map_is_untouched(s->writer->document, brush)) {
        return kerf_map_write_brush(s->writer, brush, was);
    }
    kerf_buffer_add(s->writer->out, s->source->text.items + was->bytes.first, was->bytes.count);
    return true;
}

static bool splice(const kerf_map_writer *writer, const kerf_map_plan *plan)
{
    const kerf_map_source *source = &writer->document->source;
    splicer s = {writer, plan, .source = source};
    bool ok = true;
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
