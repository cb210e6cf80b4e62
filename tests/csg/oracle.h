/* A random scene kept twice: in a world, and in plain doubles that share no code with the kernel.
 */
#ifndef KERF_TEST_ORACLE_H
#define KERF_TEST_ORACLE_H

#include "meshes.h"

typedef enum oracle_style {
    ON_GRID, /* coarse, so that faces, edges and corners coincide */
    TURNED,
    NESTED,  /* both kinds, in groups that move */
    CROWDED, /* a few large brushes and many small ones, so that sides are tiled */
    PILED,   /* a block and a deep pile of cutters, so that some are redundant */
    STYLE_COUNT
} oracle_style;

enum { ORACLE_NODES = 160, ORACLE_WORLDS = 3 };

typedef struct oracle_node {
    bool exists;
    kerf_brush_desc desc;
    int parent; /* 0 is the top level */
    int children[ORACLE_NODES], child_count;
    kerf_brush ids[ORACLE_WORLDS];
} oracle_node;

/* Every edit goes to each of its worlds. */
typedef struct oracle {
    uint64_t seed;
    oracle_style style;
    kerf_world *worlds[ORACLE_WORLDS];
    int world_count;
    oracle_node nodes[ORACLE_NODES];
    /* Either all or none. The last is the large box with which two of the styles start. */
    kerf_model *models[SOUP_KINDS + 1];
    soup soups[SOUP_KINDS + 1];
} oracle;

oracle *oracle_create(uint64_t seed, oracle_style style, const kerf_world_options *options,
                      int world_count);

/* The same, in a style that follows from the seed. One scene in three has models. */
oracle *oracle_for(uint64_t seed, const kerf_world_options *options, int world_count);

/* From now on, some of its new brushes place models, and some are smooth. */
void oracle_add_models(oracle *m);

void oracle_destroy(oracle *m);

void oracle_populate(oracle *m);

/* Both leave the oracle as it was if the first world refuses. */
kerf_status oracle_insert(oracle *m);
kerf_status oracle_edit(oracle *m);

/* Well over what snapping moves a plane by, even in groups that scale. */
#define ORACLE_MARGIN 2e-3

/* 1 in the solid, 0 outside, and -1 within `margin` of a plane of some brush. */
int oracle_holds(const oracle *m, const double point[3], double margin);

void oracle_random_point(oracle *m, double point[3]);

/* How many seeds to try: the usual number, times test_share, and at least one for each style, with
 * models and without. */
uint64_t rounds(uint32_t usual);

#endif
