/* Reads the body of damage, and trusts none of it. */
#ifndef KERF_CSG_DAMAGE_DECODE_H
#define KERF_CSG_DAMAGE_DECODE_H

#include "base/sort.h"
#include "csg/damage/flat_desc.h"
#include "csg/damage/listing.h"
#include "csg/damage/wire.h"

typedef KERF_ARRAY(kerf_range) kerf_list_ranges;

/* All of a body but its brushes, which take far more room once they are decoded. */
typedef struct kerf_damage_body {
    const kerf_allocator *allocator;
    const kerf_listing *baseline;
    KERF_ARRAY(bool) is_removed; /* for each node of the baseline */
    KERF_ARRAY(double) values;
    KERF_ARRAY(kerf_side) sides;
    kerf_list_ranges value_lists, side_lists; /* within those two */
    kerf_keyed_array models; /* the keys are their hashes. The caller fills in the pointers */
    uint32_t brush_count;
    kerf_wire_reader brushes;
} kerf_damage_body;

/* The body has its allocator and baseline, and is to be released whatever the result. */
kerf_status kerf_read_damage_body(kerf_damage_body *body, kerf_wire_reader reader);
void kerf_damage_body_release(kerf_damage_body *body);

/* Reads a body's brushes one at a time. Start with its `body` and `reader`, and the rest zero. */
typedef struct kerf_damage_decoder {
    const kerf_damage_body *body;
    kerf_wire_reader reader;
    uint32_t count; /* so far */
    kerf_listed_place place;
    kerf_shape shape;
    kerf_flat_desc last_of_shape[KERF_SHAPE_COUNT];
} kerf_damage_decoder;

/* `desc` points into the body. The place's ordinals are in range, but may be of any node. False:
 * the bytes are wrong. */
bool kerf_decode_brush(kerf_damage_decoder *decoder, kerf_brush_desc *desc,
                       kerf_listed_place *place);

/* Reads every brush, to check all that can be without building it. Every model has been found. */
kerf_status kerf_check_damage_brushes(const kerf_damage_body *body);

#endif
