/* Checks of a baked .map. They share no code with the bake, or with the check that a save makes. */
#ifndef KERF_TEST_BAKED_H
#define KERF_TEST_BAKED_H

#include "../level/fixture.h"
#include "likeness.h"

/* Saves the fixture's level as "baked.map" with its cuts baked, and loads that as a new level,
 * which the caller destroys. It has no cutter, and each entity has the same volumes and areas. */
kerf_level *save_baked(fixture *f, kerf_bake_report *report);

/* In the cube around a point, sampled points are in the same solids, and rays meet the same
 * textures on all but liquids. Returns how many rays met a face. */
uint32_t assert_same_near(kerf_level *cut, kerf_level *baked, const double centre[3], double reach,
                          uint64_t *seed);

#endif
