/* Writes the body of damage, whose layout is in docs/damage.md. */
#ifndef KERF_CSG_DAMAGE_ENCODE_H
#define KERF_CSG_DAMAGE_ENCODE_H

#include "csg/damage/flat_desc.h"
#include "csg/damage/listing.h"
#include "csg/damage/wire.h"

/* One part of the body, which is stored as a count and then that many entries. */
typedef struct kerf_damage_section {
    kerf_wire_writer writer;
    uint32_t count;
} kerf_damage_section;

typedef struct kerf_table_slot {
    uint64_t hash;
    uint32_t number; /* from 1. 0: the slot is free */
} kerf_table_slot;

/* A section in which no entry comes twice. */
typedef struct kerf_damage_table {
    kerf_damage_section section;
    kerf_table_slot *slots; /* a hash table of the entries */
    uint32_t slot_count;
} kerf_damage_table;

typedef struct kerf_damage_encoder {
    kerf_damage_section removals, brushes;
    kerf_damage_table values, sides, models;
    uint32_t first_new; /* the ordinal of the first new node */

    /* What the next entries are coded against. */
    uint32_t last_removed;
    kerf_listed_place place;
    kerf_shape shape;
    kerf_flat_desc last_of_shape[KERF_SHAPE_COUNT];
    const double *last_values;
    size_t last_value_count;
    kerf_side last_side;
} kerf_damage_encoder;

/* The sections take their allocator and grid from `output`. */
void kerf_encoder_start(kerf_damage_encoder *encoder, const kerf_wire_writer *output,
                        uint32_t baseline_count);

/* In ascending order. A group takes all that is in it along. */
void kerf_encode_removal(kerf_damage_encoder *encoder, uint32_t ordinal);

/* In preorder. What `desc` points to must last until the end. Returns the new node's ordinal. */
uint32_t kerf_encode_brush(kerf_damage_encoder *encoder, const kerf_brush_desc *desc,
                           kerf_listed_place place);

/* Appends the body, and releases the encoder. If memory ran out at any point, `output` fails. */
void kerf_encoder_finish(kerf_damage_encoder *encoder, kerf_wire_writer *output);

#endif
