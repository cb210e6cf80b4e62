/* Writes one brush of any shape as a .map's faces. */
#ifndef KERF_LEVEL_MAP_BRUSH_H
#define KERF_LEVEL_MAP_BRUSH_H

#include "level/document.h"
#include "text/text.h"

typedef struct kerf_map_writer {
    kerf_context *context;
    const kerf_document *document;
    const kerf_materials *materials;
    kerf_buffer *out;
} kerf_map_writer;

/* What a brush was made from, if it is still in that one's entity. Otherwise NULL. */
const kerf_source_brush *kerf_map_source_at_home(const kerf_document *document,
                                                 const kerf_item *brush);

/* `like` gives the dialect and the origin, and the faces' tails if it has as many. */
bool kerf_map_write_brush(const kerf_map_writer *writer, const kerf_item *brush,
                          const kerf_source_brush *like);

/* For text in quotes. A last backslash would escape the quote, but at the end of a line. */
bool kerf_map_can_quote(const char *text, bool may_end_in_backslash);
#define KERF_UNQUOTABLE "has a quote, a line break or a last backslash"

bool kerf_map_write_name(const kerf_map_writer *writer, const kerf_item *owner, uint32_t material,
                         bool is_quoted);
void kerf_map_write_numbers(kerf_buffer *out, const char *before, const double *numbers,
                            uint32_t count, const char *after);

/* "cannot be saved as a .map: NAME `reason`". */
bool kerf_map_refuse(const kerf_map_writer *writer, const kerf_item *item, const char *reason);

/* In the world. False: a failure that the context has. */
bool kerf_map_brush_bounds(const kerf_map_writer *writer, const kerf_item *brush, double low[3],
                           double high[3]);

#endif
