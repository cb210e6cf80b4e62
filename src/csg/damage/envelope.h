/* The header before the body of damage, and the checksum after it. */
#ifndef KERF_CSG_DAMAGE_ENVELOPE_H
#define KERF_CSG_DAMAGE_ENVELOPE_H

#include "csg/damage/wire.h"

enum {
    KERF_DAMAGE_VERSION = 1,

    /* Where each part of the header begins. The magic comes first. */
    KERF_DAMAGE_VERSION_AT = 4,
    KERF_DAMAGE_SIZE_AT = 5,
    KERF_DAMAGE_GRID_AT = 9,
    KERF_DAMAGE_FINGERPRINT_AT = 13,
    KERF_DAMAGE_BODY_AT = 21,

    KERF_DAMAGE_CHECKSUM_BYTES = 4
};

/* The writer is empty at first, and gets the body between these two calls. */
void kerf_begin_envelope(kerf_wire_writer *writer, uint64_t fingerprint);
void kerf_end_envelope(kerf_wire_writer *writer);

/* Checks that the bytes are whole, and gives a reader of the body that has the header's grid. */
kerf_status kerf_open_envelope(const uint8_t *bytes, size_t size, kerf_wire_reader *body,
                               uint64_t *fingerprint);

#endif
