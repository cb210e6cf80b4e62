/* A large span of addresses that gets its memory part by part. On Linux it is a file, which other
 * processes can map. */
#ifndef KERF_BASE_REGION_H
#define KERF_BASE_REGION_H

#include <kerf/base.h>

/* All zero holds none. One that is retired can be created again. */
typedef struct kerf_region {
    char *bytes; /* NULL: it holds none */
    size_t size;
    int file;
    bool has_file;
    uint32_t files_named;
    char *retired; /* in WebAssembly, which cannot give memory back */
} kerf_region;

/* The file's name starts with `name`. It is in `folder`, where it outlives the process, or if that
 * is NULL in none. False: there is no room. */
bool kerf_region_create(kerf_region *region, size_t size, const char *folder, const char *name);

/* Makes a part ready for use, and zero. False: there is no memory, or no disk, for it. */
bool kerf_region_prepare(const kerf_region *region, void *part, size_t size);

/* Gives up the contents. The prepared addresses stay valid, for a thread that is still writing. */
void kerf_region_retire(kerf_region *region);

#endif
