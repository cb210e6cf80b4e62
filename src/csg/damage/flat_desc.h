/* A description as a row of 64-bit words with no pointer and no padding, which can be hashed,
 * compared and coded in one loop. Its order is part of the stored format. */
#ifndef KERF_CSG_DAMAGE_FLAT_DESC_H
#define KERF_CSG_DAMAGE_FLAT_DESC_H

#include <kerf/csg.h>

/* The first word of each field. Those that tell one shot from the next come first. */
enum {
    KERF_FLAT_POSITION = 0,
    KERF_FLAT_ROTATION = 3,
    KERF_FLAT_QUATERNION = 6,
    KERF_FLAT_RADIUS = 10,
    KERF_FLAT_SIZE = 11,
    KERF_FLAT_HEIGHT = 14,
    KERF_FLAT_SCALE = 15,
    KERF_FLAT_SMOOTH = 18,

    KERF_FLAT_MATERIAL, /* the rest are integers */
    KERF_FLAT_USER_DATA,
    KERF_FLAT_OP,
    KERF_FLAT_COUNT,

    /* These stand for what the description points to, and are 0 where it has none. They are hashes
     * of the contents, but in a stored brush they are places in the tables, counted from 1. */
    KERF_FLAT_VALUES,
    KERF_FLAT_SIDES,
    KERF_FLAT_MODEL,
    KERF_FLAT_WORDS
};

typedef struct kerf_flat_desc {
    uint64_t words[KERF_FLAT_WORDS];
} kerf_flat_desc;

typedef struct kerf_flat_field {
    uint8_t first;
    uint8_t reals;   /* how many. 0: it is one integer */
    uint16_t offset; /* of the reals, in a kerf_brush_desc */
} kerf_flat_field;

enum { KERF_FLAT_FIELDS = 15 };
extern const kerf_flat_field kerf_flat_fields[KERF_FLAT_FIELDS];

/* The mask before a stored brush says what differs from the brush before. Field i has the bit
 * KERF_FIRST_FIELD_DIFFERS << i. */
enum { KERF_PLACE_DIFFERS = 1, KERF_SHAPE_DIFFERS = 2, KERF_FIRST_FIELD_DIFFERS = 4 };

/* It holds all but the shape. */
kerf_flat_desc kerf_flatten_desc(const kerf_brush_desc *desc);

/* The way back, for all but the pointers and `side_count`. False: an integer is out of range. */
bool kerf_unflatten_desc(const kerf_flat_desc *flat, kerf_shape shape, kerf_brush_desc *desc);

/* Of all but `user_data`, and the same on every platform. */
uint64_t kerf_hash_desc(const kerf_brush_desc *desc);

#endif
