/* A capture, in the formats that other tools read. */
#ifndef KERF_TOOLS_EXPORT_EXPORT_H
#define KERF_TOOLS_EXPORT_EXPORT_H

#include "text/text.h"
#include "tools/capture/reader.h"
#include "tools/capture/stall.h"

typedef struct kerf_export_report {
    uint64_t frames, samples; /* a format has one or the other */
    kerf_losses losses;
} kerf_export_report;

/* Failures to read go to the reader's context, and failures to write stay in `out`. */
typedef void kerf_exporter(kerf_reader *reader, FILE *out, kerf_export_report *report);
kerf_exporter kerf_export_trace, kerf_export_csv, kerf_export_speedscope, kerf_export_folded;

/* By the extension. NULL: no format has it. */
kerf_exporter *kerf_exporter_for(const char *path);

/* Reads the context's file, replaces `path` whole or not at all, and warns of what is missing. */
bool kerf_export(kerf_context *context, kerf_exporter *exporter, const char *path,
                 kerf_export_report *report);

/* ---- For the exporters ---- */

/* What a capture shows only as a whole: how its run and each of its meters ended. */
typedef struct kerf_meter_summary {
    uint64_t last_frames[KERF_MAX_WINDOWS + 1]; /* their numbers, by window */
    kerf_stall stall;
} kerf_meter_summary;

typedef struct kerf_export_summary {
    kerf_losses losses;
    const char *verdict;                   /* NULL: the capture does not say */
    KERF_ARRAY(kerf_meter_summary) meters; /* by source */
} kerf_export_summary;

/* Reads every record, and leaves the reader as it was. Release the array even after a failure. */
bool kerf_export_summarise(kerf_reader *reader, kerf_export_summary *summary);

/* Writes the bytes and empties them. False: the write failed. */
bool kerf_export_flush(kerf_bytes *bytes, FILE *file);

/* `nanoseconds` in a unit of 10 to the `decimals` of them, exactly. Returns `digits`. */
#define KERF_TIME_SIZE 32
const char *kerf_format_time(char digits[KERF_TIME_SIZE], uint64_t nanoseconds, int decimals);

static inline uint64_t kerf_time_since(uint64_t start, uint64_t time)
{
    return time > start ? time - start : 0;
}

#endif
