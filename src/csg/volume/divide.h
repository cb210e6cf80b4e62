/* Takes convex pieces of a volume and a brush, and gives the pieces inside it and those outside. */
#ifndef KERF_CSG_VOLUME_DIVIDE_H
#define KERF_CSG_VOLUME_DIVIDE_H

#include "csg/volume/splitter.h"

/* Starts afresh, and returns a list of what the box shares with the solid. Of a convex one, that is
 * one piece or none. */
uint32_t kerf_splitter_start(kerf_splitter *splitter, const kerf_box *box, const kerf_solid *solid);

/* The same, but it takes a model to be the box around it. */
uint32_t kerf_splitter_start_convex(kerf_splitter *splitter, const kerf_box *box,
                                    const kerf_solid *solid);

/* The same for the inside of some planes, which must outlive the pieces. */
uint32_t kerf_splitter_start_within(kerf_splitter *splitter, const kerf_box *box,
                                    const kerf_plane *const *planes, uint32_t count);

/* Whether one of the solid's planes has the whole piece outside it. */
bool kerf_is_plainly_apart(const kerf_volume_piece *piece, const kerf_solid *solid);

/* For the classifier; `user` is the splitter. */
kerf_divide kerf_splitter_divide;

#endif
