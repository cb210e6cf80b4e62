/* Reads bytes as a sequence of kernel calls on a degenerate scene: planes that coincide or nearly
 * do, shared edges and corners, and slivers a grid step thick. After every edit it asserts that the
 * mesh is closed, and equal to a full rebuild's in a second world. */
#ifndef KERF_TEST_CALLS_H
#define KERF_TEST_CALLS_H

#include <kerf/csg.h>

typedef struct call_options {
    uint32_t most_brushes; /* at most MOST_BRUSHES */
    uint64_t most_edits;   /* it also ends with the bytes */
    bool is_wild;          /* also any grid, any double, queries and fragments */
    bool has_models;       /* heaps of boxes, and any triangles at all */
    /* If it is given, it sees the edited world and its options after each call. */
    void (*watch)(void *user, kerf_world *world, const kerf_world_options *options);
    void *user;
} call_options;

/* Two numbers of brushes also shape the scene. */
enum {
    CROWDED_BRUSHES = 48, /* small ones on a large one, so that its sides are tiled */
    MOST_BRUSHES = 96     /* a deep pile of cutters, so that some are redundant */
};

typedef struct call_counts {
    uint64_t edits, refusals; /* a refused call is no edit */
    uint64_t local_updates, triangles;
} call_counts;

/* Adds to `counts`. */
void make_calls(const uint8_t *bytes, size_t size, call_options options, call_counts *counts);

#endif
