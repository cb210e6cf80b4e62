/* Compares two levels by their meshes alone, and shares no code with the check that a save makes.
 */
#ifndef KERF_TEST_LIKENESS_H
#define KERF_TEST_LIKENESS_H

#include "level/state.h"

/* Each entity has the same volume of each kind of contents. */
void assert_same_solids(kerf_level *shown, kerf_level *loaded);

/* Rays that cross the cube around a point meet the same contents and materials at the same places,
 * with the same texture coordinates. Returns how many met anything. */
uint32_t assert_same_look(kerf_level *shown, kerf_level *loaded, const double centre[3],
                          double reach, uint64_t *seed);

/* The same for some kinds of contents, a bit for each. */
uint32_t assert_same_look_of(uint32_t kinds, kerf_level *shown, kerf_level *loaded,
                             const double centre[3], double reach, uint64_t *seed);

#endif
