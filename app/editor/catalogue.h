/* The meter's figures as a tree: zones by owner, and the rest by what precedes a name's dot. */
#ifndef KERF_EDITOR_CATALOGUE_H
#define KERF_EDITOR_CATALOGUE_H

#include <kerf/meter.h>

enum { MAX_FIGURES = 512, FIGURES_IN_A_PATCH = 16, NO_FIGURE = UINT16_MAX };

/* Links are indexes, and 0 is none. Entry 0 is the root. */
typedef struct catalogue_entry {
    const char *name; /* which need not end at `length` */
    uint16_t length, first_child, next;
    uint16_t figure; /* in the meter's order. A branch has NO_FIGURE */
} catalogue_entry;

/* All zero is empty. */
typedef struct catalogue {
    catalogue_entry entries[2 * MAX_FIGURES + 8];
    uint16_t last_entry;
    uint32_t known; /* the meter only ever adds figures, so these are its first */
    uint64_t patches;
} catalogue;

/* Adds at most FIGURES_IN_A_PATCH that it lacks, in the order of their names. True: it lacks more.
 */
bool catalogue_patch(catalogue *tree, const kerf_figure *figures, uint32_t count);

#endif
