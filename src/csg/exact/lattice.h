/* Makes and shares lattices, and carries positions and planes out of them. */
#ifndef KERF_CSG_EXACT_LATTICE_H
#define KERF_CSG_EXACT_LATTICE_H

#include "csg/exact/lattice_map.h"

/* It takes a share of `outer`, and the caller gets one of it. NULL: out of memory. */
const kerf_lattice *kerf_lattice_create(const kerf_allocator *allocator,
                                        const kerf_lattice_axis axes[3], const kerf_lattice *outer);

/* A lattice is freed with its last share. Both take NULL. */
void kerf_lattice_share(const kerf_lattice *lattice);
void kerf_lattice_unshare(const kerf_lattice *shared);

/* Carries a position into the world, in steps. Returns the most that a coordinate is off by, given
 * that those of `own` have had eight roundings. */
double kerf_lattice_position(const kerf_lattice *lattice, const double own[3], double at[3]);

/* Carries a narrow plane of the lattice into the world. It stays narrow if it can. */
void kerf_carry_exactly(kerf_derived_plane *plane, const kerf_lattice *lattice,
                        const kerf_plane *own);

/* Sets the doubles of a wide plane that has its lattice and its exact form, and has this normal in
 * the lattice. `through` is a point of it in the lattice's steps. */
void kerf_describe_in_lattice(kerf_derived_plane *plane, const double normal[3],
                              const double through[3]);

/* A point whose three planes are narrow ones of one lattice, as it is in that lattice. If `lattice`
 * is not NULL, it must be that one. Returns the lattice, or NULL if there is none. */
const kerf_lattice *kerf_own_point(const kerf_point *point, const kerf_lattice *lattice,
                                   kerf_point *own);

#endif
