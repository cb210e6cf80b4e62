#include "tools/export/export.h"

#include "tools/capture/contention.h"

/* Only `kerf record` states one, but any meter says whether it was instrumented. */
static const char *verdict_of(const kerf_reader *reader)
{
    for (uint32_t i = 0; i < reader->sources.count; i++) {
        if (kerf_source_is_instrumented(&reader->sources.items[i])) {
            return kerf_verdict_text(KERF_VERDICT_INSTRUMENTED);
        }
    }
    return kerf_source_fact(&reader->sources.items[0], "verdict");
}

bool kerf_export_summarise(kerf_reader *reader, kerf_export_summary *summary)
{
    kerf_context *context = reader->blocks.context;
    *summary = (kerf_export_summary){.verdict = verdict_of(reader)};
    for (uint32_t i = 0; i < reader->sources.count; i++) {
        if (!KERF_APPEND(context, &summary->meters, (kerf_meter_summary){0})) {
            return false;
        }
    }
    const kerf_losses before = reader->losses;
    for (kerf_record record; kerf_reader_next(reader, &record);) {
        kerf_meter_summary *meter = &summary->meters.items[record.source];
        kerf_stall_follow(&meter->stall, &reader->sources.items[record.source], &record);
        if (record.tag == KERF_RECORD_FRAME) {
            meter->last_frames[record.window] = record.frame;
        }
    }
    summary->losses = reader->losses;
    reader->losses = before;
    kerf_reader_rewind(reader, "Exporting");
    return context->status == KERF_OK;
}
