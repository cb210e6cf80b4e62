/* What the readers of each format share. */
#ifndef KERF_TOOLS_LOGS_FORMATS_H
#define KERF_TOOLS_LOGS_FORMATS_H

#include "tools/logs/log.h"

#include <stdio.h>

enum { KERF_LOG_CHUNK_BYTES = 1 << 16, KERF_LOG_NAME_BYTES = 512 };

/* An uptime in microseconds, taken for milliseconds, must still fit. */
#define KERF_LONGEST_FRAME_MS 2e12

/* Only `read` is needed. It finds the frames, the facts and, unless there is `name`, the names. */
typedef struct kerf_log_format {
    bool (*read)(kerf_log *log);
    bool (*name)(kerf_log *log); /* once a stream is chosen */
    bool (*replay)(kerf_log *log, kerf_log_sink *sink, void *user);
    void (*release)(kerf_log *log);
    size_t state_bytes;
    bool opens_its_file; /* it reads by path and not by chunks, so it cannot be gzipped */
} kerf_log_format;

extern const kerf_log_format kerf_capture_format, kerf_dump_format, kerf_table_format,
    kerf_capframex_format, kerf_trace_format, kerf_bench_format;

typedef struct kerf_log_reader {
    const kerf_log_format *format;
    void *state; /* the format's, which begins as zeros */
    FILE *file;
    struct kerf_gzip *gzip; /* NULL unless the file is gzipped */
    kerf_bytes converted;   /* all of its text in UTF-8, if the file is in UTF-16 */
    uint64_t file_bytes, bytes_read;
    char chunk[KERF_LOG_CHUNK_BYTES + 1]; /* at first the file's start. A NUL follows it */
    size_t chunk_bytes;
    kerf_lookup names, streams;
    KERF_ARRAY(uint32_t) programs; /* that first used each name */
    uint32_t frame_count;
} kerf_log_reader;

/* By the reader's chunk. NULL: it is no log, and the context says why. */
const kerf_log_format *kerf_log_recognise(kerf_log *log);

/* ---- The file (input.c) ---- */

/* Opens the context's file, and reads its first chunk. Close it even after a failure. */
bool kerf_log_open_file(kerf_log *log);
void kerf_log_close_file(kerf_log *log);

/* False: the end, or a failure that the context has. */
bool kerf_log_next_chunk(kerf_log *log);

/* ---- Filling a log (contents.c). False is a failure that the context has. ---- */

/* Each of these finds or adds. With `is_tag_loose`, a name keeps the first tag that it had. */
bool kerf_log_name_index(kerf_log *log, kerf_figure_kind kind, const char *text, const char *tag,
                         bool is_tag_loose, uint32_t *index);
bool kerf_log_stream_index(kerf_log *log, const char *name, uint32_t program, uint32_t *index);

/* A counter that another program has too gets `label` added to its name. */
bool kerf_log_counter_index(kerf_log *log, kerf_figure_kind kind, const char *text,
                            const char *unit, uint32_t program, const char *label, uint32_t *index);

/* Adds one with no frames. A reader adds to `frameless` each program that has zones or counters. */
bool kerf_streams_add(kerf_context *context, kerf_streams *streams, const char *name,
                      uint32_t program);

bool kerf_log_add_frame(kerf_log *log, uint32_t stream, const kerf_log_frame *frame);

/* For logs with no clock: a frame that begins where the stream's last one ended. */
kerf_log_frame kerf_stream_next_frame(const kerf_stream *stream, double ms);

/* Says that at least so many frames are missing just before this one. */
void kerf_frame_set_missing(kerf_log_frame *frame, double count);

#define KERF_LOG_NOTE(log, ...) kerf_sentences_add((log)->context, &(log)->notes, __VA_ARGS__)
/* "WHAT: COUNT.", unless that is 0. */
bool kerf_log_note_count(kerf_log *log, const char *what, uint64_t count);
bool kerf_log_set_fact(kerf_log *log, const char *key, const char *value);
/* The same, unless the value is empty. */
bool kerf_log_set_machine(kerf_log *log, const char *key, const char *value);

bool kerf_log_copy_facts(kerf_log *log, const kerf_source *from);

/* Widens the log to hold this time. */
void kerf_log_reach(kerf_log *log, int64_t time);

/* What --stream picks from. */
#define KERF_LOG_CHOICES(log) ((log)->streams.count > 0 ? &(log)->streams : &(log)->frameless)

/* Whether the user's choice of stream leaves this program in. */
bool kerf_log_keeps(const kerf_log *log, uint32_t program);

void kerf_stream_release(const kerf_allocator *allocator, kerf_stream *stream);
void kerf_log_release_contents(kerf_log *log);

/* Turns the context's file, a raw dump, into a capture in a temporary file. NULL: a failure. */
FILE *kerf_dump_to_capture(kerf_context *context);

#endif
