/* How a level is read for a journal, so that the same text always gives the same items. */
#ifndef KERF_LEVEL_DOCUMENT_READING_H
#define KERF_LEVEL_DOCUMENT_READING_H

#include "text/text.h"

/* The text that an external map had when it was first read. */
typedef struct kerf_kept_map {
    uint32_t within; /* the kept map that names it, from 1; 0 if the level's own file does */
    char *name;      /* as that file gives it */
    char *text;
} kerf_kept_map;

typedef KERF_ARRAY(kerf_kept_map) kerf_kept_maps;

/* All zero reads every file as it now is. */
typedef struct kerf_reading {
    /* The document keeps the text of each external map, and messages call a brush by its serial. */
    bool is_for_journal;
    bool needs_files; /* even those whose text is kept must be there */
    /* The level holds the very brushes that the file has, as a journal of version 1 counts them:
     * misc_external_map and func_illusionary_visblocker are entities like any other, and
     * "_omitbrushes" is a key like any other. */
    bool is_literal;
    /* During the load: the path from whose folder a scene's models count, if it is not its own. */
    const char *opened_as;
} kerf_reading;

/* Its place from 1, or 0 if there is none. */
uint32_t kerf_kept_maps_find(const kerf_kept_maps *maps, uint32_t within, const char *name);
/* Copies both strings. */
bool kerf_kept_maps_add(kerf_context *context, kerf_kept_maps *maps, uint32_t within,
                        const char *name, const char *text);
/* `from` may be NULL. */
bool kerf_kept_maps_copy(kerf_context *context, kerf_kept_maps *maps, const kerf_kept_maps *from);

void kerf_kept_maps_release(const kerf_allocator *allocator, kerf_kept_maps *maps);

#endif
