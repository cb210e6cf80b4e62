/* Takes the slots of the mesh as they come and go, and gives the mesh in spatial chunks. */
#ifndef KERF_CSG_OUTPUT_CHUNKS_H
#define KERF_CSG_OUTPUT_CHUNKS_H

#include "csg/output/buffers.h"

/* A list of slots, by their first vertices. */
typedef struct kerf_slot_list {
    uint32_t first;
    uint64_t hash; /* the sum of theirs */
} kerf_slot_list;

typedef struct kerf_chunk_record {
    int32_t cell[3];
    bool is_listed;          /* in `changed` */
    kerf_slot_list lists[2]; /* in the mesh, and in a layout that is under way */
    uint64_t published_hash;
} kerf_chunk_record;

typedef struct kerf_chunks {
    const kerf_allocator *allocator;
    double size; /* in units. 0: the world has no chunks */
    KERF_ARRAY(kerf_chunk_record) records;
    uint32_t published;         /* so many of those */
    KERF_ARRAY(uint32_t) table; /* a hash table of them, by their cells */
    KERF_ARRAY(uint32_t) changed;
    kerf_buffers copy; /* the last chunk that was read */
} kerf_chunks;

void kerf_chunks_release(kerf_chunks *chunks);

/* Makes sure that so many slots can be added. False: out of memory. */
bool kerf_chunks_reserve(kerf_chunks *chunks, size_t slots);

/* Call before the slots of the mesh change. */
void kerf_chunks_begin(kerf_chunks *chunks);

/* The slot has been written, and its ranges are those in use. Both do nothing if there are no
 * chunks, or no vertices. */
void kerf_chunks_add(kerf_chunks *chunks, const kerf_buffers *buffers, kerf_mesh_slot slot,
                     bool is_layout);
void kerf_chunks_remove(kerf_chunks *chunks, const kerf_buffers *buffers, kerf_range vertices);

/* The first empties the lists of the layout. The second makes them those of the mesh. */
void kerf_chunks_start_layout(kerf_chunks *chunks);
void kerf_chunks_end_layout(kerf_chunks *chunks);

/* Call once the mesh has changed. It leaves in `changed` the chunks that now draw something else.
 */
void kerf_chunks_publish(kerf_chunks *chunks);

/* `index` is below `published`. False: out of memory. */
bool kerf_chunks_read(kerf_chunks *chunks, const kerf_buffers *buffers, uint32_t index,
                      kerf_chunk *chunk);

#endif
