/* A large reserved range of addresses, whose memory is committed part by part. On Linux it is
 * backed by a file, which other processes can map. */
#ifndef KERF_BASE_REGION_H
#define KERF_BASE_REGION_H

#include <kerf/base.h>

/* All zero is a new one. Its addresses, once it has them, last as long as the process. */
typedef struct kerf_region {
    char *bytes;
    size_t size; /* of the addresses */
    bool has_file;
    int file;
    uint64_t file_device, file_inode;
} kerf_region;

/* The file's name starts with `name`. It is made in `folder`, where it outlives the process. If
 * `folder` is NULL the file is anonymous. A region that was retired can be created again at the
 * same addresses, with the same size or less. False: out of memory. */
bool kerf_region_create(kerf_region *region, size_t size, const char *folder, const char *name);

/* Makes a part ready for use, and zero. False: there is no memory, or no disk, for it. */
bool kerf_region_prepare(const kerf_region *region, void *part, size_t size);

/* Gives up the contents. The prepared addresses stay valid, for a thread that is still writing. */
void kerf_region_retire(kerf_region *region);

#endif
