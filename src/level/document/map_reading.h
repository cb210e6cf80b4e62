/* How an editor has a .map read, so that the same text always gives it the same items. */
#ifndef KERF_LEVEL_DOCUMENT_MAP_READING_H
#define KERF_LEVEL_DOCUMENT_MAP_READING_H

#include "text/text.h"

/* The text that an external map had when it was first read. */
typedef struct kerf_kept_map {
    uint32_t within; /* the kept map that names it, from 1; 0 if the level's own file does */
    char *name;      /* as that file gives it */
    char *text;
} kerf_kept_map;

typedef struct kerf_kept_maps {
    const kerf_allocator *allocator;
    KERF_ARRAY(kerf_kept_map) list;
} kerf_kept_maps;

/* All zero reads every file as it now is. */
typedef struct kerf_map_reading {
    /* Its texts stand in for the files, and it takes a copy of each file that it lacks. */
    kerf_kept_maps *kept;
    bool needs_files; /* even those whose text is kept must be there */
    /* The level holds the very brushes that the file has, as a journal of version 1 counts them:
     * misc_external_map and func_illusionary_visblocker are entities like any other, and
     * "_omitbrushes" is a key like any other. */
    bool is_literal;
} kerf_map_reading;

/* Its place from 1, or 0 if there is none. */
uint32_t kerf_kept_maps_find(const kerf_kept_maps *maps, uint32_t within, const char *name);
/* Copies both strings. */
bool kerf_kept_maps_add(kerf_context *context, kerf_kept_maps *maps, uint32_t within,
                        const char *name, const char *text);
/* They may be all zero. */
void kerf_kept_maps_release(kerf_kept_maps *maps);

#endif
