/* A world's copy of a brush's description. Most of a description is zero, so the copy keeps only
 * the words that are not. It never changes, and the versions of a node share it. */
#ifndef KERF_CSG_WORLD_PACKED_DESC_H
#define KERF_CSG_WORLD_PACKED_DESC_H

#include <kerf/csg.h>

typedef struct kerf_packed_desc kerf_packed_desc;

/* It copies the arrays, and takes a share of the model. The caller gets one share of the result.
 * NULL: out of memory. */
kerf_packed_desc *kerf_pack_desc(const kerf_allocator *allocator, const kerf_brush_desc *desc);

/* NULL stands for a group with every default. The pointers last as long as the copy. */
void kerf_unpack_desc(const kerf_packed_desc *packed, kerf_brush_desc *desc);

/* The first returns its argument. The copy is freed with its last share, and may be NULL. */
kerf_packed_desc *kerf_packed_desc_share(kerf_packed_desc *packed);
void kerf_packed_desc_unshare(const kerf_allocator *allocator, kerf_packed_desc *packed);

#endif
