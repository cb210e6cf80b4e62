/* What every part of the .map writer is given, and the pieces of text that they all need. */
#ifndef KERF_LEVEL_MAP_WRITER_H
#define KERF_LEVEL_MAP_WRITER_H

#include "level/document/document.h"
#include "level/images/sizes.h"
#include "text/text.h"

typedef struct kerf_map_writer {
    kerf_context *context;
    const kerf_document *document;
    const kerf_materials *materials;
    kerf_image_sizes *images;
    double scale; /* from the level's units to the file's */
    /* A new brush goes after every brush that precedes it in the level, even if that keeps it out
     * of worldspawn. */
    bool keeps_order;
    const char *path; /* that the text is for. The context has the level's own */
    kerf_buffer *out;
} kerf_map_writer;

/* Fails with "a .map cannot hold NAME: `reason`". */
bool kerf_map_refuse(const kerf_map_writer *writer, const kerf_item *item, const char *reason);

/* Each number has a blank before it. */
void kerf_map_write_numbers(kerf_buffer *out, const char *before, const double *numbers,
                            uint32_t count, const char *after);

/* For text in quotes. A last backslash would escape the quote, but at the end of a line. */
bool kerf_map_can_quote(const char *text, bool may_end_in_backslash);
#define KERF_UNQUOTABLE "has a quote, a line break or a last backslash"

/* Both refuse a key that cannot stand in quotes. The second writes it as a line. */
bool kerf_map_check_key(const kerf_map_writer *writer, const char *name, const char *value);
bool kerf_map_write_key(const kerf_map_writer *writer, const char *name, const char *value);

#endif
