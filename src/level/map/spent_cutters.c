#include "level/map/spent_cutters.h"

#include "level/map/map.h"
#include "level/map/scan.h"

static bool has_lost_a_cutter(const kerf_map_source *source, const kerf_map_plan *plan)
{
    bool has = false;
    for (uint32_t i = 0; i < source->brushes.count; i++) {
        const kerf_source_brush *was = &source->brushes.items[i];
        has |= was->is_held && was->op != KERF_ADD && !plan->holders.items[i];
    }
    return has;
}

/* A layer or a group of TrenchBroom's stays, since other entities may name it. */
static bool is_spent(const kerf_entity *entity)
{
    return kerf_map_entity_cuts(entity) && !entity->root.children.top &&
           entity->curves.count == 0 && !kerf_entity_find_key(entity, "_tb_type") &&
           !kerf_entity_is(entity, "misc_external_map");
}

/* `file` is what the text reads as. Comments between the entities stay. */
static void drop_entities(const kerf_document *file, kerf_bytes *out)
{
    char *text = file->source.text.items;
    uint32_t read = 0;
    out->count = 0;
    const kerf_entity *before = kerf_entity_next(kerf_document_world(file));
    for (const kerf_entity *entity; (entity = kerf_entity_next(before)); before = entity) {
        if (is_spent(entity)) {
            kerf_scanner scan = {.at = text + before->source_end + 1,
                                 .end = text + file->source.text.count};
            kerf_scan_peek(&scan);
            KERF_ASSERT(*scan.at == '{');
            const uint32_t kept = (uint32_t)(scan.at - text) - read;
            memcpy(out->items + out->count, text + read, kept);
            out->count += kept;
            read = entity->source_end + 1;
            read += text[read] == '\n';
        }
    }
    memcpy(out->items + out->count, text + read, file->source.text.count - read);
    out->count += file->source.text.count - read;
}

/* A text that does not read is left for the save's check to refuse. */
bool kerf_map_drop_spent_cutters(const kerf_map_writer *writer, const kerf_map_plan *plan)
{
    if (writer->out->failed || !has_lost_a_cutter(&writer->document->source, plan)) {
        return true;
    }
    const kerf_level_options quiet = kerf_quiet_options(writer->context);
    kerf_context context = kerf_context_begin(&quiet, NULL, NULL);
    kerf_materials materials = {0};
    kerf_document file = {0};
    kerf_buffer text = {.allocator = context.allocator};
    kerf_buffer_add(&text, writer->out->bytes.items, writer->out->bytes.count);
    kerf_buffer_add(&text, "", 1);
    bool ok = kerf_allocated(&context, !text.failed) && kerf_document_begin(&context, &file);
    file.reading.is_literal = true; /* external maps are of no interest */
    if (ok && kerf_map_read(&context, text.bytes.items, &materials, &file)) {
        drop_entities(&file, &writer->out->bytes);
    }
    kerf_document_release(context.allocator, &file);
    kerf_materials_release(context.allocator, &materials);
    kerf_buffer_release(&text);
    return kerf_allocated(writer->context, context.status != KERF_NO_MEMORY);
}
