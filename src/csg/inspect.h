/* What the layers above the kernel need to know of a world, beyond its public calls. */
#ifndef KERF_CSG_INSPECT_H
#define KERF_CSG_INSPECT_H

#include "csg/volume/contact.h"

/* A side as the mesh shows it: with its material, and its mapping in the world's frame. The brush
 * must exist. */
kerf_side kerf_world_side(const kerf_world *world, kerf_brush brush, uint32_t side);

/* Of a brush that exists and is no group, in steps. */
kerf_box kerf_world_brush_box(const kerf_world *world, kerf_brush brush);

/* The world's fragments must be up to date for these two. The first replaces `found` with those
 * whose boxes overlap a box. False: out of memory. */
bool kerf_world_find_fragments(kerf_world *world, const kerf_box *box, kerf_record_array *found);
void kerf_world_start_contact_test(const kerf_world *world, kerf_contact_test *test);

/* Of the area that kerf_share_area has just found, in steps: the mean of its corners, and its
 * width. That is twice the area over the perimeter, which is right for a narrow strip. */
double kerf_measure_contact(const kerf_contact_test *test, double centre[3]);

#endif
