/* The text that a .map was read from, and where each brush stands in it. A save changes only the
 * brushes that were edited, so it keeps what Kerf does not model: layers, groups and comments. */
#ifndef KERF_LEVEL_DOCUMENT_MAP_SOURCE_H
#define KERF_LEVEL_DOCUMENT_MAP_SOURCE_H

#include "text/context.h"

typedef enum kerf_dialect {
    KERF_VALVE,
    KERF_STANDARD,
    KERF_BRUSH_DEF,
    KERF_BRUSH_DEF_3
} kerf_dialect;

/* Each stands for the games that share its compiler's rules. */
typedef enum kerf_game {
    KERF_UNKNOWN_GAME, /* nothing tells, and no face has bits */
    KERF_QUAKE,
    KERF_HALF_LIFE,
    KERF_QUAKE_2,
    KERF_QUAKE_3,
    KERF_DOOM_3
} kerf_game;

typedef struct kerf_source_brush {
    kerf_range bytes;    /* from its opening brace to its closing one */
    kerf_range tails;    /* of its faces */
    uint32_t entity_end; /* the place of its entity's closing brace */
    kerf_dialect dialect;
    kerf_op op;
    uint8_t contents; /* a kerf_contents */
    bool is_held;     /* by the level, once that was loaded. The others are never touched */
    bool is_in_world; /* then: its entity was worldspawn, joined that, or cut it */
    /* It is in the file that a misc_external_map names. Its `bytes` are then none, at the start of
     * that entity, so a save has nothing to copy for it and no place to put a change to it. */
    bool is_external;
    /* As classes.h has them for its entity in the file, which may since have joined the world. */
    uint8_t class_contents;
    uint32_t class_flags;
    double origin[3]; /* that its planes count from */
} kerf_source_brush;

/* Both ranges lie within the quotes. */
typedef struct kerf_source_key {
    kerf_range name, value;
} kerf_source_key;

typedef struct kerf_source_entity {
    uint32_t start, end; /* the places of its braces */
    kerf_range keys;
    bool is_held; /* by the level, once that was loaded, as an entity of its own */
} kerf_source_entity;

/* All zero: the level is from no .map. */
typedef struct kerf_map_source {
    kerf_bytes text;
    KERF_ARRAY(kerf_source_brush) brushes;
    KERF_ARRAY(kerf_source_entity) entities;
    KERF_ARRAY(kerf_source_key) keys;
    KERF_ARRAY(kerf_range) tails; /* what follows a face's texture: contents, flags and value */
    KERF_ARRAY(kerf_range) external_names; /* the values of "_external_map", within their quotes */
    uint32_t world_end; /* the place of worldspawn's closing brace; 0 if there is none */
    kerf_game game;
} kerf_map_source;

#endif
