/* What the two halves of the .map reader share: read.c has entities, brushes and curves, and
 * face.c has faces. */
#ifndef KERF_LEVEL_MAP_READER_H
#define KERF_LEVEL_MAP_READER_H

#include "level/document/traits.h"
#include "level/map/external.h"
#include "level/map/layers.h"
#include "level/map/scan.h"

/* The traits that a name last had, and the bits that it had them with. */
typedef struct kerf_known_traits {
    uint32_t traits; /* 0 until the name is met */
    bool has_bits;
    kerf_face_bits bits;
} kerf_known_traits;

typedef struct kerf_map_reader {
    kerf_scanner scan;
    kerf_context *context;
    kerf_map_file file;
    KERF_ARRAY(kerf_known_traits) known; /* by the index of the name */

    const char *text;
    kerf_map_source *source; /* NULL: the file is not to be kept */

    kerf_layers layers; /* of those read so far */
    kerf_entity *entity;
    const kerf_item *origin_brush;

    /* Of the brush being read. */
    kerf_shape shape;
    kerf_dialect dialect;
    uint32_t traits;
    KERF_ARRAY(double) values;
    KERF_ARRAY(kerf_side) sides;
} kerf_map_reader;

static inline uint32_t kerf_map_place(const kerf_map_reader *r)
{
    return (uint32_t)(r->scan.at - r->text);
}

/* A name, as a material with no flags. */
bool kerf_map_read_material(kerf_map_reader *r, uint32_t *material);

/* kerf_face_traits, for the file being read. */
bool kerf_map_find_traits(kerf_map_reader *r, uint32_t material, const kerf_face_bits *bits,
                          uint32_t *traits);

/* After its first bracket. It joins the brush being read. */
bool kerf_map_read_face(kerf_map_reader *r);

#endif
