/* What a command needs beyond kerf_level_write. */
#ifndef KERF_LEVEL_OUTPUT_H
#define KERF_LEVEL_OUTPUT_H

#include "text/text.h"

/* A file of the caller's own, to write together with the level's. A NULL `path` is none. */
typedef struct kerf_extra_file {
    const char *path;
    kerf_buffer contents;
} kerf_extra_file;

/* Refuses an output, the .mtl and `extra` included, that is the same file as another or as one of
 * the inputs. An input may be NULL. */
bool kerf_output_spares(kerf_context *context, const kerf_output *output, const char *extra,
                        const char *const *inputs, size_t input_count);

kerf_status kerf_level_write_with(kerf_level *level, const kerf_output *output,
                                  const kerf_extra_file *extra, kerf_write_report *report,
                                  kerf_message *error);

#endif
