/* Triangle meshes for tests, and a point test for them that shares no code with the kernel. */
#ifndef KERF_TEST_MESHES_H
#define KERF_TEST_MESHES_H

#include "support/support.h"

#include <kerf/model.h>

/* Triangles that share no vertices. All zero is empty. */
typedef struct soup {
    double (*triangles)[3][3];
    uint32_t count, capacity;
} soup;

void soup_release(soup *mesh);
void soup_add(soup *mesh, const double a[3], const double b[3], const double c[3]);

/* Each side is split into `cuts` by `cuts` squares. Side i is left out if `open_sides` has bit i.
 */
void soup_add_box(soup *mesh, const double low[3], const double high[3], int cuts,
                  uint32_t open_sides);

/* About the origin, with 4 rings^2 triangles or nearly. Its radius is 1, give or take `bumps`. */
void soup_add_ball(soup *mesh, int rings, double bumps);

/* Turns the triangles from `first` on inside out. */
void soup_turn_over(soup *mesh, uint32_t first);

kerf_model_desc soup_desc(const soup *mesh);
kerf_model *model_of(const soup *mesh);

/* The sum of the solid angles, for a closed mesh. `nearest` comes down to no more than the distance
 * to its surface. */
int soup_winding(const soup *mesh, const double point[3], double *nearest);

typedef enum soup_kind {
    VOXEL_HEAP, /* boxes whose faces coincide, some twice over */
    OPEN_BOXES, /* the same with sides missing */
    INSIDE_OUT, /* a box with a cavity, turned inside out as a whole */
    TANGLE,     /* a closed surface that cuts through itself */
    BALL,       /* of several clusters */
    SOUP_KINDS
} soup_kind;

/* `given` is for the kernel, and `meant` is closed and the right way out. The first three kinds
 * have their corners at multiples of a half. */
void random_soup(uint64_t *seed, soup_kind kind, soup *given, soup *meant);

#endif
