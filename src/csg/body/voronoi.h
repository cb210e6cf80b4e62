/* Takes a body's box and where it was struck, and gives Voronoi cells that fill that box exactly.
 */
#ifndef KERF_CSG_BODY_VORONOI_H
#define KERF_CSG_BODY_VORONOI_H

#include "csg/body/selector.h"

#include <kerf/body.h>

typedef struct kerf_sites {
    kerf_box box;
    int64_t spacing;                /* of their lattice, in steps. It starts at the box's corner */
    int16_t at[KERF_MAX_SHARDS][3]; /* on that lattice. No two are the same */
    uint32_t count;
} kerf_sites;

/* Tells which points, in units, are in the body. */
typedef struct kerf_solid_test {
    kerf_status (*contains)(void *user, const double point[3], bool *is_solid);
    void *user;
} kerf_solid_test;

/* The options have been checked, and have their count. It prefers sites in the solid, and may find
 * room for fewer than were asked for. */
kerf_status kerf_scatter_sites(const kerf_box *box, kerf_grid grid, kerf_solid_test solid,
                               const kerf_shatter_options *options, kerf_sites *sites);

/* Adds the cell of one site to a selector. False: out of memory. */
bool kerf_add_cell(kerf_selector *selector, const kerf_sites *sites, uint32_t site);

#endif
