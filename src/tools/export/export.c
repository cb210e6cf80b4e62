#include "tools/export/export.h"

#include "base/staged_file.h"
#include "text/text.h"

#include <inttypes.h>

kerf_exporter *kerf_exporter_for(const char *path)
{
    return kerf_text_matches(path, "%.speedscope.json") ? kerf_export_speedscope
           : kerf_text_matches(path, "%.json")          ? kerf_export_trace
           : kerf_text_matches(path, "%.csv")           ? kerf_export_csv
           : kerf_text_matches(path, "%.folded")        ? kerf_export_folded
                                                        : NULL;
}

const char *kerf_format_time(char digits[KERF_TIME_SIZE], uint64_t nanoseconds, int decimals)
{
    uint64_t unit = 1;
    for (int i = 0; i < decimals; i++) {
        unit *= 10;
    }
    snprintf(digits, KERF_TIME_SIZE, "%" PRIu64 ".%0*" PRIu64, nanoseconds / unit, decimals,
             nanoseconds % unit);
    return digits;
}

bool kerf_export_flush(kerf_bytes *bytes, FILE *file)
{
    size_t size = bytes->count;
    bytes->count = 0;
    return size == 0 || fwrite(bytes->items, 1, size, file) == size;
}

static bool replace(const char *path, kerf_exporter *exporter, kerf_reader *reader,
                    kerf_export_report *report)
{
    kerf_context *context = reader->blocks.context;
    if (kerf_is_same_file(path, context->file)) {
        return KERF_FAIL(context, KERF_BAD_ARGUMENT, 0, "the output would replace the capture");
    }
    kerf_staged_file file;
    if (!kerf_file_succeeded(context, kerf_file_stage(&file, path, "", 0), path, "write it")) {
        return false;
    }
    FILE *out;
    int error = kerf_file_open(file.temporary, KERF_FILE_REWRITE, &out);
    if (!error) {
        exporter(reader, out, report);
        error = kerf_file_finish(out);
    }
    if (context->status != KERF_OK || !kerf_file_succeeded(context, error, path, "write it")) {
        kerf_file_discard(&file);
        return false;
    }
    return kerf_file_succeeded(context, kerf_file_commit(&file), path, "write it");
}

bool kerf_export(kerf_context *context, kerf_exporter *exporter, const char *path,
                 kerf_export_report *report)
{
    *report = (kerf_export_report){0};
    kerf_reader reader;
    bool done =
        kerf_reader_open(&reader, context, NULL) && replace(path, exporter, &reader, report);
    if (done) {
        report->losses = reader.losses;
        kerf_losses_warn(&reader.losses, context);
    }
    kerf_reader_close(&reader);
    return done;
}
