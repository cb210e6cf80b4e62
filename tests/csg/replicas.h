/* What the tests of damage share. */
#ifndef KERF_TEST_REPLICAS_H
#define KERF_TEST_REPLICAS_H

#include "checks.h"

#include <kerf/damage.h>
#include <kerf/model.h>

kerf_baseline *baseline_of(const kerf_world *world);
kerf_damage *damage_since(const kerf_world *world, const kerf_baseline *baseline);
uint64_t fingerprint_of(const kerf_world *world);

/* The same tree of the same descriptions, bit for bit. It uses none of the code for damage. */
void assert_same_brushes(const kerf_world *a, const kerf_world *b);

/* Updates both, and compares their triangles, with materials, normals and texture coordinates. */
void assert_same_mesh(kerf_world *a, kerf_world *b);

/* A floor, a group with a wall and its door, a post, and a ring that is a model, in that order. */
kerf_world *new_courtyard(kerf_allocator allocator);

/* Makes edits that need every part of the format, and no model but the courtyard's. */
void wreck_courtyard(kerf_world *world);

/* Makes the size and the checksum true, so that a change gets to the parser. */
void seal_damage(uint8_t *bytes, size_t size);

#endif
