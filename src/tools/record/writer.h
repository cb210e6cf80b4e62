/* Writes a capture's blocks as they come, compressed. */
#ifndef KERF_TOOLS_RECORD_WRITER_H
#define KERF_TOOLS_RECORD_WRITER_H

#include "base/raw_output.h"
#include "base/staged_file.h"
#include "meter/capture.h"
#include "text/context.h"

typedef struct kerf_capture_writer {
    kerf_raw_output output;
    int error; /* the first errno value. Nothing is written after it */
    bool is_staged;
    kerf_staged_file staged;
    struct ZSTD_CCtx_s *zstd;
    uint8_t *block;
    uint32_t sequence;
    uint64_t bytes;
} kerf_capture_writer;

/* Close it even after a failure. An older file of that name stays
 * until kerf_capture_commit. */
bool kerf_capture_create(kerf_capture_writer *writer, kerf_context *context, const char *path);
void kerf_capture_commit(kerf_capture_writer *writer);
void kerf_capture_close(kerf_capture_writer *writer);

void kerf_capture_put_block(kerf_capture_writer *writer, kerf_block_type type, uint32_t source,
                            const void *payload, uint32_t size);

/* A fact about the run as a whole. */
void kerf_capture_put_fact(kerf_capture_writer *writer, const char *key, const char *format, ...)
    KERF_PRINTF(3);

#endif
