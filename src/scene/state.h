/* What a kerf_scene holds, and what its parts ask of each other. */
#ifndef KERF_SCENE_STATE_H
#define KERF_SCENE_STATE_H

#include "base/sort.h"
#include "scene/frustum.h"

#define KERF_NO_INDEX UINT32_MAX
#define KERF_SCENE_OWNER "scene"

enum { KERF_SCENE_COUNTERS = KERF_POOL_BYTES + 1, KERF_RUN_TRIANGLES = 64, KERF_VACANCIES = 4 };

/* Neighbouring triangles of a source that share a side and a chunk, and so their vertices. They
 * enter and leave a batch together. */
typedef struct kerf_triangle_run {
    uint32_t batch;          /* or, of a free one, the next free */
    uint32_t first_triangle; /* in the source */
    uint32_t place;          /* in the batch's list of runs */
    uint16_t triangle_count, vertex_count, first_index, first_vertex;
} kerf_triangle_run;

typedef struct kerf_batch_record {
    kerf_batch exposed;        /* what the public API hands out */
    uint32_t chunk;            /* KERF_NO_INDEX: it is free */
    uint32_t next;             /* in its chunk, or the next free */
    uint32_t triangle_count;   /* vacant ones left out */
    KERF_ARRAY(uint32_t) runs; /* in order; KERF_NO_INDEX where one has left */
    bool is_paged;             /* its arrays are the pool's */
    /* What has been uploaded to the renderer, and what has yet to be. */
    bool is_queued, is_resized;
    uint64_t retained_bytes;
    uint32_t sent_vertices, sent_indices, vacancy_count;
    kerf_range vacancies[KERF_VACANCIES];
} kerf_batch_record;

/* A cell of the grid, or a page. Its triangles have their centres in it, and may reach outside. */
typedef struct kerf_scene_chunk {
    kerf_bounds bounds; /* which only grow */
    uint64_t cell;
    uint32_t first_batch;
    uint32_t missing_triangles; /* of a page that is not loaded */
} kerf_scene_chunk;

typedef struct kerf_scene_source {
    KERF_ARRAY(uint32_t) runs; /* by triangle */
    uint32_t material;
    bool is_whole;
} kerf_scene_source;

typedef struct kerf_visibility kerf_visibility;
typedef struct kerf_objects kerf_objects;
typedef struct kerf_pager kerf_pager;

struct kerf_scene {
    kerf_scene_options options;
    const kerf_allocator *allocator;
    KERF_ARRAY(kerf_scene_source) sources;
    KERF_ARRAY(kerf_triangle_run) runs;
    KERF_ARRAY(kerf_batch_record) batches;
    KERF_ARRAY(kerf_scene_chunk) chunks;
    KERF_ARRAY(uint32_t) cells; /* a hash table of chunks */
    uint32_t free_run, free_batch;
    uint64_t revision;
    kerf_bounds bounds;
    /* These have room for every batch or chunk, so that using them cannot fail. */
    KERF_ARRAY(uint32_t) queued;
    KERF_ARRAY(const kerf_batch *) listed;
    kerf_keyed_array sorted, near_chunks;
    bool has_waiting_batches, has_freed_room; /* within the budget for retention */
    uint32_t view_triangles;
    kerf_visibility *visibility;
    kerf_objects *objects;
    kerf_pager *pager;
    uint64_t counts[KERF_SCENE_COUNTERS], reported[KERF_SCENE_COUNTERS];
};

/* ---- batches.c. False and NULL are a lack of memory. ---- */

bool kerf_chunk_add(kerf_scene *scene, const kerf_bounds *bounds, uint64_t cell);
kerf_batch_record *kerf_batch_add(kerf_scene *scene, uint32_t chunk, uint32_t material);
void kerf_batch_remove(kerf_scene *scene, kerf_batch_record *batch);

typedef struct kerf_run_contents {
    kerf_vertex vertices[3 * KERF_RUN_TRIANGLES];
    uint16_t indices[3 * KERF_RUN_TRIANGLES];
    uint32_t vertex_count, triangle_count, first_triangle, material, chunk;
} kerf_run_contents;

bool kerf_run_add(kerf_scene *scene, const kerf_run_contents *contents, uint32_t *run);
void kerf_run_remove(kerf_scene *scene, uint32_t run);

/* Closes the batch's gaps if they make up over half of it. */
void kerf_batch_compact(kerf_scene *scene, kerf_batch_record *batch);

/* ---- retention.c ---- */

void kerf_batch_changed(kerf_scene *scene, kerf_batch_record *batch);
void kerf_batch_vacated(kerf_batch_record *batch, kerf_range indices);
void kerf_batch_release_buffers(kerf_scene *scene, kerf_batch_record *batch);
void kerf_scene_upload(kerf_scene *scene);
uint64_t kerf_batch_bytes(uint32_t vertex_count, uint32_t index_count);

/* ---- visibility.c ---- */

/* A bit for each of the first `*count` chunks that the camera may see. NULL: no row serves it. */
const uint64_t *kerf_visibility_row(kerf_visibility *table, const kerf_frustum *view,
                                    uint32_t *count);
/* For a chunk that has outgrown the bounds that the table was built from. It is then in every
 * row. */
void kerf_visibility_invalidate(kerf_visibility *table, uint32_t chunk);

/* ---- objects.c and pager.c ---- */

bool kerf_objects_create(kerf_scene *scene);
void kerf_objects_destroy(kerf_scene *scene);
void kerf_objects_admit(kerf_scene *scene);

void kerf_pager_close(kerf_scene *scene);

#endif
