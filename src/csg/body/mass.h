/* Takes fragments, and gives their volume, centre of mass and inertia tensor. */
#ifndef KERF_CSG_BODY_MASS_H
#define KERF_CSG_BODY_MASS_H

#include "csg/exact/predicates.h"

#include <kerf/body.h>

/* False: out of memory, and `mass` is as it was. */
bool kerf_weigh(const kerf_allocator *allocator, kerf_grid grid,
                const kerf_fragment *const *fragments, uint32_t count, kerf_mass *mass);

#endif
