/* Random scenes for the tests of bodies, and what those tests ask of every body. */
#ifndef KERF_TEST_BODY_CHECKS_H
#define KERF_TEST_BODY_CHECKS_H

#include "checks.h"

#include <kerf/body.h>

enum { SCENE_NODES = 14 };

typedef struct random_scene {
    kerf_world *world;
    kerf_brush nodes[SCENE_NODES]; /* its brushes and groups */
    uint32_t count;
} random_scene;

/* Of choices.h, with groups, turned groups and models. Its mesh is closed but for any sheets. */
random_scene make_random_scene(uint64_t seed);

/* From its fragments, and so in doubles. */
double volume_of_world(kerf_world *world);

/* Asserts that its mesh is closed but for its sheets, and agrees with its colliders and its mass.
 * Returns its volume. It may be NULL, and then has none. */
double checked_volume(const kerf_body *body);
void assert_closed_but_for_sheets(const kerf_mesh *mesh);

/* What a surface looks like, however it is triangulated: for each material, integrals over its area
 * of 1, of u and v, and of their products with the position. Sheets are included. */
enum { LOOK_MATERIALS = 16, LOOK_TERMS = 9 };

typedef struct look {
    double sums[LOOK_MATERIALS][LOOK_TERMS];
} look;

void add_look(look *to, const kerf_mesh *mesh);

/* For every material but one, which may be LOOK_MATERIALS. */
void assert_same_look(const look *a, const look *b, uint32_t but, double tolerance);

typedef struct tree_size {
    uint32_t brushes, depth;
} tree_size;

tree_size size_of_tree(const kerf_world *world);

bool holds(kerf_world *world, double x, double y, double z);

/* The only part that a cutter has severed. */
kerf_body *take_only_part(kerf_world *world, kerf_brush cutter, kerf_brush anchor);

void destroy_bodies(kerf_body **bodies, uint32_t count);

#endif
